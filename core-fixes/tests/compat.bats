#!/usr/bin/env bats
# C and C++ programs of 4.1.4 on 5.0.7 with the add-on. full/v4.bats has Fortran and OpenSHMEM.

load v4/programs

setup_file() {
    use_old_mpi
    old_build g++ c-api "$V4_SOURCES/c-api.cc"
    old_build g++ bindings "$V4_SOURCES/bindings.cc"
    old_build gcc collectives "$BATS_TEST_DIRNAME/mpix/collectives.c"
    old_build gcc traps "$V4_SOURCES/traps.c" -lm
    STOCK=5.0.7-stock:$(add_on 5.0.7-stock "$PWD/stock")
    FIXED=5.0.7-fixed:$(add_on 5.0.7-fixed "$PWD/fixed")
    export STOCK FIXED
}

# refuses TEXT VARIABLE=VALUE...
refuses() {
    run -2 env -u PREFIX "${@:2}" "$REPO_ROOT/core-fixes/compat/add-on"
    [[ $output == *"$1"* ]]
}

@test "compat: the programs are right on the 4.1.4 that built them" {
    prints 'sum of ranks: 6' 4.1.4 4 c-api
    scenarios_pass 4.1.4 "${CXX_SCENARIOS[@]}"
}

@test "compat: C++ that calls only the C API needs the add-on" {
    dies_with 'libmpi_cxx.so.40: cannot open' 5.0.7-stock 1 c-api
    prints 'sum of ranks: 6' "$STOCK" 4 c-api
    prints 'sum of ranks: 6' "$FIXED" 4 c-api
}

@test "compat: the MPI:: bindings work on stock and on fixed" {
    scenarios_pass "$STOCK" "${CXX_SCENARIOS[@]}" exceptions
    scenarios_pass "$FIXED" "${CXX_SCENARIOS[@]}" exceptions
}

@test "compat: a copy of ERRORS_THROW_EXCEPTIONS from before MPI::Init throws only on fixed" {
    scenarios_pass "$FIXED" early-exceptions
    run ! launch "$STOCK" 1 bindings early-exceptions
    # The exit status is the error, MPI_ERR_RANK.
    ((status == 6))
}

@test "compat: the 257th function for error handlers raises an error" {
    scenarios_pass "$STOCK" too-many-handlers
}

@test "compat: the add-on gives stock the 22 MPIX_ collectives" {
    prints "$(all_collectives)" "$STOCK" 4 collectives
}

@test "compat: a patched Open MPI gets only libmpi_cxx" {
    [[ $(ls "$BATS_FILE_TMPDIR/fixed/lib") == libmpi_cxx.so.40 ]]
}

@test "compat: a wrong PREFIX or MPICC is refused, and nothing is written" {
    cd "$BATS_TEST_TMPDIR"
    stock=$(mpi_prefix 5.0.7-stock)
    refuses 'PREFIX=folder'
    refuses 'cannot name a folder' PREFIX=a:b
    refuses "cannot find 'no-mpicc'" PREFIX=new MPICC=no-mpicc
    refuses 'not the mpicc of an Open MPI 5.0' PREFIX=new MPICC="$(mpi_prefix 4.1.4-stock)/bin/mpicc"
    mkdir -p other/lib
    touch other/lib/libmpi.so.40.30.4
    refuses 'holds another MPI' PREFIX=other MPICC="$stock/bin/mpicc"
    [[ ! -e new && $(ls other/lib) == libmpi.so.40.30.4 ]]
}

@test "compat: a program that traps floating-point exceptions gets through MPI_Init only on fixed" {
    prints 'raised 0, still trapped 1' 4.1.4 1 traps
    # Otherwise it is left to chance whether the topology comes through shared memory or as XML.
    export PMIX_MCA_pmix_hwloc_hole_kind=none
    dies_with 'Floating point exception' 5.0.7-stock 1 traps
    prints 'raised 0, still trapped 1' 5.0.7-fixed 1 traps
}
