# Times commands for the benchmarks.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure RUNS COMMAND...: sets `seconds` to the median time, and `megabytes` to the peak memory.
# The run that measures memory also warms the page cache.
# shellcheck disable=SC2034 # the callers read both
measure() {
    local status=0
    /usr/bin/time --quiet --format %M --output "$work/memory" "${@:2}" >/dev/null 2>"$work/errors" || status=$?
    # A difference is status 1 from abigate, and 4, 8 or 12 from abidiff.
    if ((status > 1 && status % 4 != 0)); then
        echo "${*:2} failed with status $status: $(cat "$work/errors")" >&2
        return 1
    fi
    hyperfine --shell none --ignore-failure --runs "$1" --export-json "$work/times" "$(printf '%q ' "${@:2}")" &>/dev/null
    seconds=$(jq '.results[0].median' "$work/times")
    megabytes=$(jq '. / 1024' "$work/memory")
}
