#!/usr/bin/env bats
# The group and coll/tuned fixes in a build with debug checks and sparse groups, under valgrind, and
# on more ranks than the quick tests use.

bats_require_minimum_version 1.5.0
load ../mpi
load ../groups/build
load ../groups/events
load ../tuned/run

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# memcheck INSTALL PROGRAM ARGUMENT...: writes valgrind's findings to the file ./report.
memcheck() {
    MPI_TIMEOUT=600 mpi_run "$1" 1 valgrind --log-file=report --leak-check=full --num-callers=4 "${@:2}"
    grep -q 'ERROR SUMMARY' report
}

@test "groups: a real --enable-sparse-groups build equals the plain scan, with and without memory" {
    for release in "${RELEASES[@]}"; do
        build_group_program "$release-fixed-extras" differential differential \
            "$GROUPS_DIR/failing_malloc.c" -DSPARE_MALLOC
        run -0 mpi_run "$release-fixed-extras" 1 ./differential 200 aliased no-memory
        assert_differs ""
        assert_saw_all_formats
        assert_all_recovered
    done
}

@test "groups: valgrind finds stock's stray reads in sparse groups, and no fault in the fixed code" {
    local group_code='(group|group_(plist|bitmap|sporadic|strided|init))\.c:'
    for release in "${RELEASES[@]}"; do
        for install in "$release"-{stock,fixed}; do
            build_sparse_program "$install" "$install" differential "$GROUPS_DIR/failing_malloc.c"
        done
        memcheck "$release-stock" "./$release-stock" 5 >/dev/null
        grep -qE "$group_code" report
        run -0 memcheck "$release-fixed" "./$release-fixed" 20 aliased
        assert_differs ""
        run -1 grep -E -B3 "$group_code" report
    done
}

@test "tuned: valgrind finds no fault or leak in the reader, wherever a file is cut off" {
    local clean=$TUNED_DIR/alltoall.rules
    for ((length = 0; length <= $(wc -c <"$clean"); length++)); do
        head -c "$length" "$clean" >"cut-$length"
    done
    for release in "${RELEASES[@]}"; do
        mpi_compile_internal "$release-fixed" dump "$TUNED_DIR/dump.c"
        run -0 --separate-stderr memcheck "$release-fixed" --keep-debuginfo=yes ./dump cut-*
        [[ ${#lines[@]} == "$length" && $output == *loaded* && $output != *silently* ]]
        run -1 grep -E -B3 'coll_tuned_dynamic_(file|rules)\.c:' report
    done
}

@test "tuned: a debug build bounds requests and reports a bad file in the same way" {
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-fixed-extras" 6 "rules=$TUNED_DIR/alltoall.rules" requests alltoall:6:1000
        printed 3/3
        run_tuned "$release-fixed-extras" 4 rules=missing requests alltoall:4:100
        [[ $status == 0 && $(grep -c 'missing: No such file' <<<"${stderr?}") == 1 ]]
    done
}

# Below 32 ranks, the fixed decision for allgather does not depend on the message size.
@test "tuned: the fixed decision for an in-place allgather ignores the send count" {
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-stock" 32 ignored misleading allgather
        printed allgather differs
        run_tuned "$release-fixed" 32 ignored misleading allgather
        printed allgather same
    done
}
