#!/usr/bin/env bats
# coll/tuned: every algorithm gives the right data. full/tuned-algorithms.bats has more sizes.

bats_require_minimum_version 1.5.0
load mpi
load tuned/run

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "tuned: every algorithm is right in place, with junk in ignored arguments and unlike types" {
    for release in "${RELEASES[@]}"; do
        list_algorithms "$release-fixed"
        run_tuned "$release-fixed" 4 algorithms 2,3,4 3,1500 "$EVERY_STYLE" "${ALGORITHMS[@]}"
        printed "${#ALGORITHMS[@]}" checked
    done
}

@test "tuned: stock's sparbit is wrong in place, and 4.1.4's bruck with unlike types" {
    run_tuned 4.1.4-stock 4 algorithms 4 3 plain,unlike alltoall:3:modified_bruck
    printed alltoall:3:modified_bruck unlike 1 checked
    run_tuned 5.0.7-stock 4 algorithms 4 3 plain,in-place allgather:7:sparbit
    printed allgather:7:sparbit in-place 1 checked
}

# Stock sizes this call as 0 bytes, and so never leaves the first rule.
@test "tuned: an in-place allgather is right, whichever algorithm its true size selects" {
    local algorithm number rules sizes
    for release in "${RELEASES[@]}"; do
        list_algorithms "$release-fixed"
        rules=('0 1 0 0') sizes=()
        # The list of the other release is longer or shorter, so one more number is tried too.
        for algorithm in $(printf '%s\n' "${ALGORITHMS[@]}" | grep ^allgather:) more; do
            number=${#sizes[@]}
            sizes+=($((3 << number)))
            rules+=("$((48 << number)) $number 0 0 # $algorithm")
        done
        printf '%s\n' "1 0 1 1 ${#rules[@]}" "${rules[@]}" >rules
        for install in "$release"-{stock,fixed}; do
            run_tuned "$install" 4 rules=rules algorithms 4 "$(IFS=, && echo "${sizes[*]}")" \
                in-place allgather:0:by-rules
            printed 1 checked
        done
    done
}
