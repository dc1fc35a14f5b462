# mpi4py's tests, a suite that knows nothing of the fixes: what passes on stock passes on fixed.

load ../mpi

export MPI_TIMEOUT=3600

# run_suite INSTALL MPI4PY RANKS: prints "RANK TEST" for each test that passed there.
run_suite() {
    local log=$BATS_TEST_TMPDIR/$1-$3 rank
    # Spawning and joining need a network transport. The shell gives each rank its own log.
    # shellcheck disable=SC2016 # that shell expands these
    PYTHONPATH=$2/src PYTHONDONTWRITEBYTECODE=1 MPI4PY_TEST_SPAWN=false TMPDIR=$BATS_TEST_TMPDIR \
        mpi_run "$1" "$3" sh -c 'exec "$@" 2>"$0.$OMPI_COMM_WORLD_RANK"' "$log" \
        /usr/bin/python3 "$2/test/main.py" --verbose -e spawn -e util_pool -x '*.testJoin' >&2 || true
    for ((rank = 0; rank < $3; rank++)); do
        if ! grep -q '^Ran [0-9]* tests' "$log.$rank"; then
            tail -n 30 "$log.$rank" >&2
            return 1
        fi
        sed -n "s/^[^ ]* (\(.*\)) \.\.\. ok\$/$rank \1/p" "$log.$rank"
    done
}

# nothing_newly_fails RELEASE: one build of mpi4py, made for stock, runs on both.
nothing_newly_fails() {
    local mpi4py ranks kind
    mpi4py=$("$BATS_TEST_DIRNAME/downloads.sh" mpi4py "$(mpi_prefix "$1-stock")")
    cd "$BATS_TEST_TMPDIR" || return
    for ranks in 1 3; do
        for kind in stock fixed; do
            run_suite "$1-$kind" "$mpi4py" "$ranks" >"$kind"
            sort -o "$kind" "$kind"
            echo "# $1-$kind, -n $ranks: $(grep -c '^0 ' "$kind") pass on rank 0;" \
                "$(tail -n 1 "$1-$kind-$ranks.0")" >&3
        done
        (($(grep -c '^0 ' stock) > 1000))
        diff /dev/null <(comm -23 stock fixed)
    done
}

@test "mpi4py's tests that pass on stock 4.1.4 pass on fixed" {
    nothing_newly_fails 4.1.4
}

@test "mpi4py's tests that pass on stock 5.0.7 pass on fixed" {
    nothing_newly_fails 5.0.7
}
