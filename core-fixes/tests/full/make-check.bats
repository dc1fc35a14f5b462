# Open MPI's own tests give the same results before and after the series.

load ../mpi

export MPI_TIMEOUT=3600

# results INSTALL: runs `make check` in the install's build tree, and prints a line for each test.
results() {
    local log=$BATS_TEST_TMPDIR/$1.log status=0
    MAKEFLAGS='' mpi_env "$1" make -C "$(mpi_prefix "$1")/../build" -k -j "$(nproc)" check \
        >"$log" 2>&1 || status=$?
    grep -E '^(PASS|SKIP|X?FAIL|XPASS|ERROR): ' "$log" | sort
    echo "make exits $status"
}

same_results() {
    results "$1-stock" >"$BATS_TEST_TMPDIR/stock"
    results "$1-fixed" >"$BATS_TEST_TMPDIR/fixed"
    diff "$BATS_TEST_TMPDIR"/{stock,fixed}
    cut -d : -f 1 "$BATS_TEST_TMPDIR/fixed" | uniq -c | sed 's/^/# /' >&3
    # Two runs that fail to build anything would agree too.
    grep -qx 'PASS: predefined_gap_test' "$BATS_TEST_TMPDIR/fixed"
    grep -qx 'PASS: opal_hash_table' "$BATS_TEST_TMPDIR/fixed"
}

@test "make check is unchanged in 4.1.4" {
    same_results 4.1.4
}

@test "make check is unchanged in 5.0.7" {
    same_results 5.0.7
}
