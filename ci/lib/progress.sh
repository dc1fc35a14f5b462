# shellcheck shell=bash
# One line for each step that takes a while.

PROGRESS_PREFIX='' PROGRESS_QUIET=false

progress() {
    "$PROGRESS_QUIET" || say "  $PROGRESS_PREFIX$1"
}

# quietly COMMAND...: for a step of a few seconds.
quietly() {
    PROGRESS_QUIET=true "$@"
}

# step_kind NAME: the steps of one release, such as configure-5.0.7-*, take about as long as each other.
step_kind() {
    cut -d - -f 1,2 <<<"$1"
}

# record_time NAME SECONDS
record_time() {
    mkdir -p "$CACHE/times"
    echo "$2" | tee "$CACHE/times/$1" >"$CACHE/times/$(step_kind "$1")"
}

# expected_time NAME: prints how long that step took last time, or else the last of its kind, if known.
expected_time() {
    local seconds
    seconds=$(cat "$CACHE/times/$1" 2>/dev/null || cat "$CACHE/times/$(step_kind "$1")" 2>/dev/null) || return 0
    if ((seconds >= 90)); then
        echo ", about $(((seconds + 30) / 60)) min"
    elif ((seconds > 0)); then
        echo ", about $seconds s"
    fi
}
