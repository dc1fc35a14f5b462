#!/usr/bin/env bats
# Group operations: the same results as a plain scan, in linear time.

bats_require_minimum_version 1.5.0
load mpi
load groups/build
load groups/events

RELEASES=(4.1.4 5.0.7)

# run_program INSTALL RANKS {group,sparse} NAME ARGUMENT...: builds the program once, and runs it.
run_program() {
    local binary=$BATS_FILE_TMPDIR/$1-$3-$4 allocator=()
    [[ $4 != differential ]] || allocator=("$GROUPS_DIR/failing_malloc.c")
    [[ -x $binary ]] || "build_$3_program" "$1" "$binary" "$4" "${allocator[@]}"
    run mpi_run "$1" "$2" "$binary" "${@:5}"
    printf '== %s: exit %s\n%s\n' "$*" "$status" "$output"
}

@test "groups: stock equals the plain scan, apart from its known faults" {
    run_program 4.1.4-stock 1 group differential 20 aliased
    assert_differs "overlap-sentinel translate-empty"
    run_program 5.0.7-stock 1 group differential 20 aliased
    assert_differs translate-empty
}

@test "groups: dense, sentinel, multi-job, empty and MPI_PROC_NULL inputs equal the plain scan" {
    for release in "${RELEASES[@]}"; do
        run_program "$release-fixed" 1 group differential 100 aliased
        assert_differs ""
        [ "$(events saw)" = "dense empty" ]
    done
}

@test "groups: sparse groups equal the plain scan, and now also when translated in place" {
    for release in "${RELEASES[@]}"; do
        run_program "$release-stock" 1 sparse differential 20 aliased
        [[ " $(events differs) " == *" translate "* ]]
        run_program "$release-fixed" 1 sparse differential 100 aliased
        assert_differs ""
        assert_saw_all_formats
    done
}

@test "groups: without memory for the index, every answer is still right" {
    for release in "${RELEASES[@]}"; do
        for storage in group sparse; do
            run_program "$release-fixed" 1 "$storage" differential 100 no-memory
            assert_differs ""
            assert_all_recovered
        done
    done
}

# Exit 3 is an operation that used up its CPU time. A quadratic one would need hours.
@test "groups: every operation finishes on a million ranks, where stock gives up on 200,000" {
    for release in "${RELEASES[@]}"; do
        run_program "$release-stock" 1 group scale 1 1 shuffled 200000
        [ "$status" -eq 3 ]
        for shape in shuffled disjoint two-job; do
            run_program "$release-fixed" 1 group scale 20 1 "$shape" 1000000
            [[ $status == 0 && ${#lines[@]} == 9 ]]
        done
    done
}

@test "groups: bitmap and sporadic groups are not quadratic either" {
    for release in "${RELEASES[@]}"; do
        for shape in bitmap sporadic; do
            run_program "$release-stock" 1 sparse scale 1 1 "$shape" 100000
            [ "$status" -eq 3 ]
            run_program "$release-fixed" 1 sparse scale 5 1 "$shape" 100000
            [[ $status == 0 && ${#lines[@]} == 9 ]]
        done
    done
}

# In a half-full table, linear probing reads 1.5 slots for a hit and 2.5 for a miss.
@test "groups: probes per lookup do not grow from a thousand ranks to a million" {
    for release in "${RELEASES[@]}"; do
        run_program "$release-fixed" 1 group probes
        [[ $status == 0 && ${#lines[@]} == 12 ]]
        awk '$3 < 1 || $3 > ($1 == "disjoint" ? 2.7 : 1.6) { exit 1 }' <<<"$output"
    done
}

@test "groups: MPI_PROC_NULL stays itself, and repeated or out-of-range ranks are refused" {
    local cases=(null-to-empty excl-repeat excl-all-repeat {ex,in}cl-at-size {ex,in}cl-over-size)
    for release in "${RELEASES[@]}"; do
        run_program "$release-stock" 4 group arguments "${cases[@]}"
        [[ $status == 0 && ${#lines[@]} == 7 && $output != *MPI_PROC_NULL* && $output != *MPI_ERR* ]]
        run_program "$release-fixed" 4 group arguments "${cases[@]}"
        [ "$output" = "null-to-empty: MPI_PROC_NULL
excl-repeat: MPI_ERR_RANK
excl-all-repeat: MPI_ERR_RANK
excl-at-size: MPI_ERR_RANK
incl-at-size: MPI_ERR_RANK
excl-over-size: 2 members
incl-over-size: 2 members" ]
    done
}

@test "groups: a stride of INT_MAX selects one rank" {
    for release in "${RELEASES[@]}"; do
        run_program "$release-stock" 4 group arguments excl-long-stride
        [[ $output == *"Segmentation fault"* ]]
        run_program "$release-fixed" 4 group arguments {ex,in}cl-long-stride
        [ "$output" = $'excl-long-stride: 3 members\nincl-long-stride: 1 members' ]
    done
}
