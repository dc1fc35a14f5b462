# Runs the programs that are written with info/scenario.h. A test names one with `program`.
# shellcheck disable=SC2154 # bats sets status and output

load "$(dirname "${BASH_SOURCE[0]}")/mpi"

SCENARIO_SOURCES=$REPO_ROOT/core-fixes/tests
RELEASES=(4.1.4 5.0.7)

# program SOURCE RANKS [MPIRUN-OPTION...]: SOURCE is as info/comm.
program() {
    PROGRAM=$1
    LAUNCH=("${@:2}")
}

# scenario_binary INSTALL: compiles the program, once per test file, and prints its path.
scenario_binary() {
    local source=$SCENARIO_SOURCES/$PROGRAM.c binary=$BATS_FILE_TMPDIR/$1-${PROGRAM//\//-}
    local compile=mpi_compile
    ! grep -q ompi_config.h "$source" || compile=mpi_compile_internal
    [[ -x $binary ]] || $compile "$1" "$binary" "$source" -pthread -D_GNU_SOURCE= >&2 || return
    echo "$binary"
}

# run_scenario INSTALL SCENARIO: sets status and output.
run_scenario() {
    local binary
    binary=$(scenario_binary "$1") || return
    cd "$BATS_TEST_TMPDIR" || return
    # The two variables spare a failing job its wait for ranks that are already gone.
    OMPI_MCA_odls_base_sigkill_timeout=0 PRTE_MCA_odls_base_sigkill_timeout=0 \
        run mpi_run "$1" "${LAUNCH[@]}" "$binary" "$2"
    printf '== %s %s: exit %s\n%s\n' "$1" "$2" "$status" "$output"
}

# passes INSTALL SCENARIO
passes() {
    run_scenario "$1" "$2" || return
    [[ $status == 0 && $output == *passed* && $output != *FAIL* ]]
}

# fails INSTALL SCENARIO MESSAGE: it must fail, and for that reason.
fails() {
    local patience=0
    [[ $3 != hung ]] || patience=2
    HUNG_AFTER=$patience run_scenario "$1" "$2" || return
    [[ $status != 0 && $output == *"FAIL: "$3* ]]
}

# fixed_in RELEASE SCENARIO MESSAGE: stock fails with the message, and the fixed build passes.
fixed_in() {
    fails "$1-stock" "$2" "$3" && passes "$1-fixed" "$2"
}

# fixed_in_both SCENARIO MESSAGE [MESSAGE-OF-5.0.7]
fixed_in_both() {
    fixed_in 4.1.4 "$1" "$2" && fixed_in 5.0.7 "$1" "${3:-$2}"
}

# holds_in_both SCENARIO: for what the fixes must not break.
holds_in_both() {
    local release
    for release in "${RELEASES[@]}"; do
        passes "$release-fixed" "$1" || return
    done
}
