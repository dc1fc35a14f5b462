# shellcheck shell=bash
# Every script in ci/ starts by sourcing this file.

set -euo pipefail
shopt -s inherit_errexit nullglob

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
: "${ABIGATE:=$ROOT/build/abigate}"
: "${CORE_FIXES:=$ROOT/core-fixes}"
# shellcheck disable=SC2034 # for the scripts that run abigate
CONFIG=${ABIGATE_CONFIG:-$ROOT/abigate.ini}
: "${JOBS:=$(nproc)}"
: "${CC:=gcc}"

say() {
    printf '%s\n' "$*" >&2
}

# Status 2 is "could not check", as for abigate itself.
die() {
    say "error: $*"
    exit 2
}

# contains WORD LIST...
contains() {
    [[ " ${*:2} " == *" $1 "* ]]
}

# is_on NAME: whether a switch such as FULL=1 is on. A value that is neither on nor off is refused.
is_on() {
    local value=${!1:-0}
    case ${value,,} in
    1 | y | yes | true | on) return 0 ;;
    0 | n | no | false | off) return 1 ;;
    *) die "$1=$value: use $1=1 or $1=0" ;;
    esac
}

# scratch_folder: sets SCRATCH to a new folder, which is removed when the script ends.
scratch_folder() {
    SCRATCH=$(mktemp -d)
    trap 'rm -rf "$SCRATCH"' EXIT
}

[[ $JOBS =~ ^[1-9][0-9]*$ ]] || die "JOBS=$JOBS: use a number of processes, such as JOBS=4"

source "$ROOT/ci/matrix.sh"
source "$ROOT/ci/lib/cells.sh"
source "$ROOT/ci/lib/progress.sh"
source "$ROOT/ci/lib/cache.sh"
source "$ROOT/ci/lib/debian.sh"
source "$ROOT/ci/lib/source.sh"
source "$ROOT/ci/lib/build.sh"
source "$ROOT/ci/lib/cell-build.sh"
source "$ROOT/ci/lib/cell-library.sh"
source "$ROOT/ci/lib/install.sh"
