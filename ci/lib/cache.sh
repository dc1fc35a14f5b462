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

# recipe_code FUNCTION: prints its code without comments, that of every function that it names, and
# so on, and the hash of each file or folder that any of them names under $ROOT.
recipe_code() {
    local names=$1 known='' code path
    while [[ $names != "$known" ]]; do
        known=$names
        # shellcheck disable=SC2086 # one name a word
        code=$(declare -f $known)
        names=$(grep -oE '[[:alnum:]_./-]+' <<<"$code" | grep -xFf <(compgen -A function) | LC_ALL=C sort -u)
    done
    echo "$code"
    while read -r path; do
        (cd "$ROOT" && find "$path" -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sed 's/^/# /')
    done < <(grep -oP '[$]ROOT/\K[\w./-]+' <<<"$code" | LC_ALL=C sort -u)
}

# cached NAME RECIPE [ARGUMENT...] [-- LOCATION...]: prints the folder that the function RECIPE fills,
# and runs it there first unless a finished one exists.
#
# The recipe runs as a script of its own, whose hash is the key. So it can use only what is in the
# key: its code, its arguments and other entries. It also sees ROOT, CACHE and JOBS. A LOCATION is a
# further argument that is not in the key, and says where to find what the others describe.
cached() {
    local name=$1 call=() script entry
    shift
    while (($# > 0)) && [[ $1 != -- ]]; do
        call+=("$1")
        shift
    done
    script=$(
        recipe_code "${call[0]}"
        LC_ALL=C printf '%q ' "${call[@]}"
        echo '"$@"'
    )
    entry=$CACHE/$name-$(digest <<<"$script")
    if [[ ! -e $entry/.complete ]]; then
        mkdir -p "$CACHE"
        locked "$entry.lock" "$name" fill_entry "$entry" "$name" "$script" "${@:2}"
    fi
    touch -c "$entry/.complete"
    echo "$entry"
}

# locked FILE WHAT COMMAND...: the command's children inherit the lock, so it outlasts a killed
# parent for as long as any of them could still write.
locked() (
    exec {lock}>"$1"
    if ! flock --nonblock "$lock"; then
        progress "$2: waiting for another run"
        flock "$lock"
    fi
    "${@:3}"
)

# One mistake fails every cell alike. FIRST_FAILURE is a path that the steps of a run share.
is_first_failure() {
    [[ ! ${FIRST_FAILURE:-} ]] || mkdir "$FIRST_FAILURE" 2>/dev/null
}

# fill_entry ENTRY NAME SCRIPT [LOCATION...]
fill_entry() {
    local started=$SECONDS
    [[ ! -e $1/.complete ]] || return 0
    progress "$2$(expected_time "$2")"
    rm -rf "$1"
    mkdir "$1"
    echo "$3" >"$1.sh"
    if ! env -C "$1" ROOT="$ROOT" CACHE="$CACHE" JOBS="$JOBS" \
        bash -euo pipefail -O inherit_errexit -O nullglob "$1.sh" "${@:4}" </dev/null >"$1.log" 2>&1; then
        if is_first_failure; then say "$(tail -n 20 "$1.log" | sed 's/^/    | /')"; fi
        die "$2 failed. The whole log is $1.log"
    fi
    touch "$1/.complete"
    record_time "$2" $((SECONDS - started))
}
