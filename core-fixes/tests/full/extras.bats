# The info and communicator fixes on the builds with debug checks, Fortran and ROMIO.

load ../scenario

# all_pass RELEASE [SCENARIO-TO-LEAVE-OUT...]: each scenario that the program has in that release.
all_pass() {
    local names name
    names=$(mpi_env "$1-fixed-extras" "$(scenario_binary "$1-fixed-extras")" --list)
    [[ $names ]]
    for name in $names; do
        [[ " ${*:2} " == *" $name "* ]] || passes "$1-fixed-extras" "$name"
    done
}

@test "a communicator with debug and ULFM takes at most 320 bytes" {
    # PERUSE's member is there in every configuration.
    program communicator/cold 1
    passes 5.0.7-fixed-extras size
    [[ $output == *'debug=1 ulfm=1'* ]]
}

@test "first use of a communicator passes the debug checks" {
    program communicator/cold 1
    all_pass 5.0.7
    passes 5.0.7-fixed-extras sessions
}

@test "hints pass the debug checks" {
    # The scenarios that are left out need other options, or hang on purpose.
    for release in "${RELEASES[@]}"; do
        program info/comm 2 && all_pass "$release"
        program info/constructors 2 && all_pass "$release" split-type-unguided
        program info/internals 1 && all_pass "$release"
        program info/overtaking 2 && all_pass "$release"
        program info/buffering 2 && all_pass "$release" unsafe-exchange
        program info/win 2 && all_pass "$release" no-locks-from-mca
        program info/file 4 --mca io ompio --mca fcoll_vulcan_async_io 2
        all_pass "$release" defaults buffering-forced-{on,off} romio romio-buffer-grows
    done
}

@test "File_set_info and File_get_info reach ROMIO" {
    program info/file 4 --mca io ^ompio
    for install in "${RELEASES[@]/%/-fixed-extras}"; do
        passes "$install" romio
        passes "$install" romio-buffer-grows
    done
}

@test "buffering=none makes Fortran's standard sends synchronous" {
    cd "$BATS_TEST_TMPDIR"
    for install in "${RELEASES[@]/%/-fixed-extras}"; do
        for module in -UF08 -DF08; do
            mpi_env "$install" mpifort -Wall -Werror "$module" -o buffering \
                "$SCENARIO_SOURCES/info/buffering.F90"
            diff <(printf '%s synchronous\n' send isend send_init sendrecv) \
                <(mpi_run "$install" 2 ./buffering none)
            diff <(printf '%s buffered\n' send isend send_init sendrecv) \
                <(mpi_run "$install" 2 ./buffering default)
        done
    done
}
