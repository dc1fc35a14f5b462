#!/bin/bash
# Sweeps linear_sync's max_requests, set through a rules file, over message sizes on RANKS ranks.
# With more ranks than cores, the times mostly show scheduling.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=core-fixes/tests/mpi.bash
source "$here/../tests/mpi.bash"
: "${RANKS:=8}"
SIZES=(8 1024 16384 262144 1048576)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# row INSTALL LABEL [MAX-REQUESTS]: without the last, a file that stock reads too.
row() {
    printf '%s\n' ${3:+rule-file-version-2} '1 3 1 2 1' "0 4 0 0 ${3-}" >"$work/rules"
    printf '%-12s %-13s' "$1" "$2"
    mpi_run "$1" "$RANKS" --mca coll_tuned_use_dynamic_rules 1 \
        --mca coll_tuned_dynamic_rules_filename "$work/rules" "$work/$1" "${SIZES[@]}"
}

echo "Microseconds an MPI_Alltoall, $RANKS ranks on $(nproc) cores, by bytes a peer"
printf '%-12s %-13s%s\n' install max_requests "$(printf ' %9s' "${SIZES[@]}")"
for release in 4.1.4 5.0.7; do
    for install in "$release"-{stock,fixed}; do
        mpi_compile "$install" "$work/$install" "$here/alltoall.c" -lm
    done
    row "$release-stock" unlimited
    row "$release-fixed" unlimited 0
    for ((limit = 1; limit < RANKS - 1; limit *= 2)); do
        row "$release-fixed" "$limit" "$limit"
    done
done
