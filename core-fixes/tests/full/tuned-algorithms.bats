#!/usr/bin/env bats
# coll/tuned: every algorithm gives the right data, on more ranks and sizes, and in segments.

bats_require_minimum_version 1.5.0
load ../mpi
load ../tuned/run

export MPI_TIMEOUT=1800

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "tuned: every algorithm is right on 2 to 9 ranks, from empty blocks to rendezvous sizes" {
    for release in "${RELEASES[@]}"; do
        list_algorithms "$release-fixed"
        run_tuned "$release-fixed" 9 algorithms 2,3,4,5,6,7,8,9 0,3,300,30000 "$EVERY_STYLE" \
            "${ALGORITHMS[@]}"
        printed "${#ALGORITHMS[@]}" checked
    done
}

# Each rank cuts segments to whole elements of its own type, so the size suits every type here.
@test "tuned: every algorithm is right in segments, with few requests" {
    local limits
    for release in "${RELEASES[@]}"; do
        list_algorithms "$release-fixed"
        limits=({allreduce,bcast,gather,reduce}_algorithm_segmentsize=96
            {alltoall,reduce,scatter}_algorithm_max_requests=2)
        run_tuned "$release-fixed" 6 "${limits[@]}" algorithms 2,5,6 3,300 "$EVERY_STYLE" \
            "${ALGORITHMS[@]}"
        printed "${#ALGORITHMS[@]}" checked
    done
}
