#!/bin/bash
# Times the group operations, stock beside fixed.
# Times are the least CPU time of several runs. Stock takes most of the three minutes.
set -euo pipefail
# shellcheck source=core-fixes/tests/mpi.bash
source "$(dirname "$0")/../tests/mpi.bash"
# shellcheck source=core-fixes/tests/groups/build.bash
source "$REPO_ROOT/core-fixes/tests/groups/build.bash"
: "${RUNS:=7}"
SHAPES=(shuffled disjoint two-job)
MPI_TIMEOUT=1200
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure INSTALL BATCHES SIZE...: prints "{stock,fixed} SHAPE SIZE OPERATION SECONDS" lines.
measure() {
    local shape
    for shape in "${SHAPES[@]}"; do
        mpi_run "$1" 1 "$work/$1" 0 "$2" "$shape" "${@:3}" | sed "s/^/${1#*-} /"
    done
}

for release in 4.1.4 5.0.7; do
    for install in "$release"-{stock,fixed}; do
        build_group_program "$install" "$work/$install" scale
    done
    {
        for ((run = 0; run < RUNS; run++)); do
            measure "$release-stock" 10 2 4 8 16 32 64
            measure "$release-fixed" 10 2 4 8 16 32 64
        done
        measure "$release-stock" 1 20000
        measure "$release-fixed" 20 20000
        measure "$release-fixed" 3 1000000
    } >"$work/times"
    echo "Open MPI $release"
    awk -v shape_list="${SHAPES[*]}" -f "$(dirname "$0")/groups.awk" "$work/times"

    printf '\nprobes per lookup %10s %10s %10s %10s\n' 1,000 10,000 100,000 1,000,000
    build_group_program "$release-fixed" "$work/probes" probes
    mpi_run "$release-fixed" 1 "$work/probes" |
        awk '$2 == 1000 { printf "%-17s", $1 } { printf " %10s", $3 } $2 == 1000000 { print "" }'
    echo
done
