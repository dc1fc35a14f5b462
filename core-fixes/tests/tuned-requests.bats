#!/usr/bin/env bats
# coll/tuned: how many requests are really outstanding, and which rule a call selects.

bats_require_minimum_version 1.5.0
load mpi
load tuned/run

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # linear_sync for alltoall, a pipeline of 64-byte segments for reduce, linear_nb for scatter.
    printf '3\n3 1 1 1\n0 4 0 0\n11 1 1 1\n0 3 0 64\n15 1 1 1\n0 3 0 0\n' >four-columns
    sed '1i rule-file-version-2
        /^0/s/$/ 2/' four-columns >five-columns
    THREE=(requests {alltoall,reduce,scatter}:6:4096)
    IGNORING=(alltoall allgather allgatherv allgatherv-types gather scatter)
}

@test "tuned: the fifth column bounds requests by communicator size and message size" {
    local job=(6 "rules=$TUNED_DIR/alltoall.rules" requests alltoall:4:100
        alltoall:6:{996,1000,10000,100000})
    run_tuned 4.1.4-stock "${job[@]}"
    [[ $status == 0 && ${lines[0]} == 3/3 && ${lines[1]} == 5/5 ]]
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-fixed" "${job[@]}"
        printed 1/1 2/2 3/3 5/5 5/5
    done
}

@test "tuned: the variable applies only where the column is absent, and a column of 0 lifts it" {
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-fixed" 6 "rules=$TUNED_DIR/alltoall.rules" \
            alltoall_algorithm_max_requests=4 requests alltoall:6:{100,10000,100000}
        printed 2/2 4/4 5/5
    done
}

# Of scatter's five sends, every second one blocks.
@test "tuned: a forced algorithm, a column and a rule with the variable give the same bound" {
    local limits=({alltoall,reduce,scatter}_algorithm_max_requests=2)
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-fixed" 6 alltoall_algorithm=4 reduce_algorithm=3 scatter_algorithm=3 \
            reduce_algorithm_segmentsize=64 "${limits[@]}" "${THREE[@]}"
        printed 2/2 2 3
        run_tuned "$release-fixed" 6 rules=five-columns "${THREE[@]}"
        printed 2/2 2 3
        run_tuned "$release-fixed" 6 rules=four-columns "${limits[@]}" "${THREE[@]}"
        printed 2/2 2 3
    done
    run_tuned 4.1.4-stock 6 rules=four-columns "${limits[@]}" "${THREE[@]}"
    printed 5/5 0 3
    run_tuned 5.0.7-stock 6 rules=five-columns "${THREE[@]}"
    printed 2/2 2 5
}

# Without a limit, reduce uses blocking sends and so has none outstanding.
@test "tuned: alltoall's variable does not throttle reduce" {
    local job=(6 rules=four-columns alltoall_algorithm_max_requests=3 "${THREE[@]}")
    run_tuned 5.0.7-stock "${job[@]}"
    printed 3/3 3 5
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-fixed" "${job[@]}"
        printed 3/3 0 5
    done
}

@test "tuned: a file still beats a forced algorithm in 4.1.4, and loses to it in 5.0.7" {
    local job=(6 rules=five-columns alltoall_algorithm=4 alltoall_algorithm_max_requests=3
        requests alltoall:6:4096)
    run_tuned 4.1.4-fixed "${job[@]}"
    printed 2/2
    run_tuned 5.0.7-fixed "${job[@]}"
    printed 3/3
}

@test "tuned: with a rules file, stock crashes on a null type that MPI ignores" {
    for release in "${RELEASES[@]}"; do
        for collective in alltoall allgather allgatherv gather scatter; do
            run_tuned "$release-stock" 4 "rules=$TUNED_DIR/by-size.rules" ignored null "$collective"
            [[ $status != 0 && ${stderr?} == *"${collective}_intra_dec_dynamic"* ]]
        done
    done
}

@test "tuned: ignored arguments change no rule, for any algorithm" {
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-stock" 4 "rules=$TUNED_DIR/by-size.rules" ignored misleading \
            allgatherv allgatherv-types
        printed allgatherv differs allgatherv-types differs
        for values in null misleading; do
            run_tuned "$release-fixed" 4 "rules=$TUNED_DIR/by-size.rules" ignored "$values" \
                "${IGNORING[@]}"
            printed "${IGNORING[@]/%/ same}"
        done
    done
}

@test "tuned: nor do they change the fixed decisions" {
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-stock" 4 ignored misleading allgatherv-types
        printed allgatherv-types differs
        run_tuned "$release-fixed" 4 ignored misleading "${IGNORING[@]}"
        printed "${IGNORING[@]/%/ same}"
    done
}
