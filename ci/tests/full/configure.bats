#!/usr/bin/env bats
# Trees share a configure run when configure_inputs agrees, so it must cover all that configure reads.

load ../helpers

# unkeyed_reads CELL: runs a real configure, and prints the source files that it read, going by
# their access times, but that are not in its key. mpi.h.in is processed anew for each tree.
unkeyed_reads() {
    cd "$BATS_TEST_TMPDIR" || return
    # shellcheck disable=SC2016 # the inner shell expands these
    with_library '
        tree=$(stock_tree "${1%%-*}")
        inputs=$(configure_inputs "$tree" "${1%%-*}")
        cp -a "$tree/src" src
        find src -type f -exec touch -a -d 2000-01-01 {} +
        run_configure "$(cell_flags "$1")" >log 2>&1
        (cd src && find . -type f -newerat 2000-01-02) | sort >read
        grep -qx ./VERSION read
        { cut -c 67- "$inputs"; echo ./ompi/include/mpi.h.in; } | sort -u | comm -23 read -
    ' "$1"
}

@test "configure of 4.1.4 reads only what its key covers" {
    run -0 --separate-stderr unkeyed_reads 4.1.4-debug-peruse
    [ -z "$output" ]
}

@test "configure of 5.0.7 reads only what its key covers" {
    run -0 --separate-stderr unkeyed_reads 5.0.7-debug-ulfm-peruse
    [ -z "$output" ]
}
