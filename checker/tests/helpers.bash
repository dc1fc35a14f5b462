# Shared by the command-line tests. Each test starts in an empty folder of its own.

bats_require_minimum_version 1.5.0

REPO_ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
ABIGATE=$(realpath "${ABIGATE:-$REPO_ROOT/build/abigate}")

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

abigate() {
    "$ABIGATE" "$@"
}

# library OUTPUT SOURCE-TEXT [FLAG...]
library() {
    printf '%s\n' "$2" >"$1.c"
    "${LIBRARY_CC:-gcc}" -g -O2 -fPIC -shared "$1.c" "${@:3}" -o "$1"
}

# says TEXT: the output of the last `run` has the text in it.
# shellcheck disable=SC2154 # bats sets $output
says() {
    [[ $output == *"$1"* ]] || {
        printf 'expected: %s\nin:\n%s\n' "$1" "$output"
        return 1
    }
}

# shellcheck disable=SC2154
never_says() {
    [[ $output != *"$1"* ]] || {
        printf 'unexpected: %s\nin:\n%s\n' "$1" "$output"
        return 1
    }
}
