#!/usr/bin/env bats
# Trees share a configure run when configure_inputs agrees, so it must cover all that configure reads.

load ../helpers

# unkeyed_reads CELL: traces a real configure, and prints the source files that it read but that
# are not in its key (other than mpi.h.in, which is processed anew for each tree).
unkeyed_reads() {
    cd "$BATS_TEST_TMPDIR" || return
    # shellcheck disable=SC2016 # the inner shell expands these
    with_library '
        tree=$(stock_tree "${1%%-*}")
        inputs=$(configure_inputs "$tree" "${1%%-*}")
        ln -s "$tree/src" src
        hermetic() { strace -f -qq -y -z --seccomp-bpf -e trace=open,openat -e signal=none -o ../trace "$@"; }
        run_configure "$(cell_flags "$1")" >log 2>&1
        grep -v O_DIRECTORY trace | sed -n "s|.* = [0-9]*<$tree/src/\(.*\)>\$|./\1|p" | sort -u >read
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
