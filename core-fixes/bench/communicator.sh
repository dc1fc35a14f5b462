#!/bin/bash
# Times ping-pong latency, and MPI_Comm_dup, MPI_Comm_create_group and MPI_Intercomm_create with
# MPI_Comm_free, stock beside fixed, with no hints set.
# The two take turns for RUNS runs each. The range of the runs shows the noise.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=core-fixes/tests/mpi.bash
source "$here/../tests/mpi.bash"
: "${RUNS:=11}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# summary INSTALL MEASURE: prints the median, the least and the most.
summary() {
    sed -n "s/^$2 //p" "$work/$1" | sort -g |
        awk '{ runs[NR] = $1 } END { print runs[int((NR + 1) / 2)], runs[1], runs[NR] }'
}

printf '%-7s %-10s %26s %26s %12s\n' release measure 'stock ns (range)' 'fixed ns (range)' fixed/stock
for release in 4.1.4 5.0.7; do
    for install in "$release"-{stock,fixed}; do
        mpi_compile "$install" "$work/$install.bin" "$here/communicator.c"
    done
    for ((run = 0; run < RUNS; run++)); do
        for install in "$release"-{stock,fixed}; do
            OMPI_MCA_mpi_yield_when_idle=0 mpi_env "$install" \
                mpirun -n 2 --map-by hwthread --bind-to hwthread "$work/$install.bin" >>"$work/$install"
        done
    done
    for measure in ping-pong {dup,group,inter}+free; do
        echo "$release $measure $(summary "$release-stock" "$measure") $(summary "$release-fixed" "$measure")"
    done | awk '{ printf "%-7s %-10s %26s %26s %12.2f\n", $1, $2,
        sprintf("%.0f (%.0f-%.0f)", $3, $4, $5), sprintf("%.0f (%.0f-%.0f)", $6, $7, $8), $6 / $3 }'
done
