# shellcheck shell=bash
# A cache of folders, each named after a hash of all that went into it.

CACHE=$(realpath -m "${ABIGATE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/abigate}")
[[ $CACHE =~ ^[[:alnum:]/._+-]+$ ]] ||
    die "Open MPI cannot be built under '$CACHE': set ABIGATE_CACHE to a path" \
        "with no spaces or special characters"

# Prints a short hash of standard input.
digest() {
    sha256sum | cut -c 1-20
}

# cached NAME INPUTS RECIPE [ARGUMENT...]: prints the folder that the function RECIPE fills, and
# runs it there first unless a finished one exists. The key covers INPUTS, the arguments and the
# recipe's code (without its comments).
#
# A recipe stops at its first error through `set -e`, which bash ignores under `if`, `||` and `&&`:
# so never call this, or a function that calls it, in a condition.
cached() {
    local entry
    entry=$CACHE/$1-$(printf '%s\n' "${@:2}" "$(declare -f "$3")" | digest)
    if [[ ! -e $entry/.complete ]]; then
        mkdir -p "$CACHE"
        locked "$entry.lock" "$1" fill_entry "$entry" "$1" "${@:3}"
    fi
    touch -c "$entry/.complete"
    echo "$entry"
}

# locked FILE WHAT COMMAND...: the command's children inherit the lock, so it outlasts a killed
# parent for as long as any of them could still write.
locked() (
    exec {lock}>"$1"
    if ! flock --nonblock "$lock"; then
        say "  $2: waiting for another run"
        flock "$lock"
    fi
    "${@:3}"
)

# fill_entry ENTRY NAME RECIPE [ARGUMENT...]
fill_entry() {
    local started=$SECONDS status
    [[ ! -e $1/.complete ]] || return 0
    say "  $2: started"
    rm -rf "$1"
    mkdir "$1"
    set +e
    (
        set -e
        cd "$1"
        "${@:3}"
    ) </dev/null >"$1.log" 2>&1
    status=$?
    set -e
    if ((status != 0)); then
        say "$(tail -n 20 "$1.log" | sed 's/^/    | /')"
        die "$2 failed. The whole log is $1.log"
    fi
    touch "$1/.complete"
    say "  $2: done in $((SECONDS - started)) s"
}
