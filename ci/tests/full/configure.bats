#!/usr/bin/env bats
# shellcheck disable=SC2016 # the scripts are expanded by the shell that runs them
# Trees share a configure run when their tree_index agrees, so that must cover all that configure reads.

load ../helpers

# unkeyed_reads RELEASE COMMAND-THAT-PRINTS-FLAGS...: runs a real configure, and prints the source files
# that it read, going by their access times, but that are not in its key.
unkeyed_reads() {
    cd "$BATS_TEST_TMPDIR" || return
    with_library '
        tree=$(stock_tree "$1")
        index=$(tree_index "$tree" "$1")
        flags=$("${@:2}")
        cp -a "$tree/src" src
        find src -type f -exec touch -a -d 2000-01-01 {} +
        run_configure "${flags//@PMIX@/$(system_pmix)}" --no-create >log 2>&1
        (cd src && find . -type f -newerat 2000-01-02) | sort >read
        grep -qx ./VERSION read
        cut -c 67- "$index/configure" | sort -u | comm -23 read -
    ' "$@"
}

@test "configure of a cell reads only what its key covers" {
    run -0 --separate-stderr unkeyed_reads 5.0.7 cell_flags 5.0.7-debug-ulfm-peruse
    [ -z "$output" ]
}

@test "configure of 4.1.4, with Fortran and ROMIO, reads only what its key covers" {
    run -0 --separate-stderr unkeyed_reads 4.1.4 install_flags 4.1.4 extras
    [ -z "$output" ]
}

@test "configure of 5.0.7, with Fortran, ROMIO and its runtime, reads only what its key covers" {
    run -0 --separate-stderr unkeyed_reads 5.0.7 install_flags 5.0.7 extras
    [ -z "$output" ]
}
