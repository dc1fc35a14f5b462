#!/usr/bin/env bats
# One binary, built against stock 4.1.4, on each library that claims to be libmpi.so.40.

bats_require_minimum_version 1.5.0
load mpi

setup_file() {
    export PROGRAM=$BATS_FILE_TMPDIR/collectives PROFILER=$BATS_FILE_TMPDIR/profiler.so
    mpi_compile 4.1.4-stock "$PROGRAM" "$BATS_TEST_DIRNAME/mpix/collectives.c"
    mpi_compile 4.1.4-stock "$PROFILER" "$BATS_TEST_DIRNAME/mpix/profiler.c" -shared -fPIC
}

# persistent_exports INSTALL: prints the binding and name of each MPIX_ and PMPIX_ *_init function.
persistent_exports() {
    nm -D --defined-only "$(mpi_prefix "$1")/lib/libmpi.so" | awk '/ P?MPIX_.*_init$/ { print $2, $3 }'
}

# Each function that 4.1.4 exports must have been run and found right.
assert_all_22_right() {
    [ "$(grep '^ok ' <<<"$output" | sort)" = \
        "$(persistent_exports 4.1.4-stock | sed -n 's/^W MPIX_\(.*\)_init$/ok \1/p' | sort)" ]
    [ "$(grep -c '^ok ' <<<"$output")" -eq 22 ]
}

@test "mpix: the program is right on the release it was built with" {
    run -0 mpi_run 4.1.4-stock 4 "$PROGRAM"
    assert_all_22_right
}

@test "mpix: the 4.1.4 binary dies on stock 5.0.7" {
    run ! mpi_run 5.0.7-stock 4 "$PROGRAM"
    [[ $output == *"undefined symbol: MPIX_"* ]]
}

@test "mpix: the 4.1.4 binary gets all 22 collectives right on fixed 5.0.7, with no loader warning" {
    run -0 mpi_env 5.0.7-fixed ldd -r "$PROGRAM"
    [[ $output == *"libmpi.so.40 => $(mpi_prefix 5.0.7-fixed)/lib/"* ]]
    run -0 --separate-stderr mpi_run 5.0.7-fixed 4 -x LD_BIND_NOW=1 "$PROGRAM"
    assert_all_22_right
    [ -z "${stderr?}" ]
}

@test "mpix: fixed 5.0.7 exports the 44 names with the bindings that 4.1.4 gave them" {
    [ "$(persistent_exports 4.1.4-stock | wc -l)" -eq 44 ]
    [ "$(persistent_exports 5.0.7-fixed)" = "$(persistent_exports 4.1.4-stock)" ]
    [ -z "$(persistent_exports 5.0.7-stock)" ]
}

@test "mpix: a 4.1.4 profiler sees each call once on fixed 5.0.7" {
    run -0 mpi_run 5.0.7-fixed 4 -x LD_PRELOAD="$PROFILER" "$PROGRAM"
    assert_all_22_right
    [ "$(grep -c 'intercepted MPIX_Bcast_init' <<<"$output")" -eq 4 ]
    [[ $output != *"intercepted MPI_Bcast_init"* ]]
}

@test "mpix: a library with its own MPIX_ function compiles and is called on fixed 5.0.7" {
    cd "$BATS_TEST_TMPDIR"
    mpi_compile 5.0.7-fixed libown.so "$BATS_TEST_DIRNAME/mpix/own-names.c" -shared -fPIC
    mpi_compile 5.0.7-fixed program "$BATS_TEST_DIRNAME/mpix/own-names.c" -DPROGRAM "$PWD/libown.so"
    [ "$(mpi_run 5.0.7-fixed 1 ./program)" = "the library's own" ]
}

@test "mpix: fixed 5.0.7 installs the mpi.h and mpi-ext.h of stock" {
    for header in mpi.h mpi-ext.h; do
        cmp "$(mpi_prefix 5.0.7-stock)/include/$header" "$(mpi_prefix 5.0.7-fixed)/include/$header"
    done
}

# The reason that abi-baselines/waivers.ini gives. Error 16 is MPI_ERR_OTHER, and key 12 became MPI_FT.
@test "mpix: the waived IMPI_ keys fail in the same way in both releases" {
    mpi_compile 4.1.4-stock "$BATS_TEST_TMPDIR/keys" "$BATS_TEST_DIRNAME/mpix/impi-keys.c"
    [ "$(mpi_run 4.1.4-stock 1 "$BATS_TEST_TMPDIR/keys" | xargs)" = "12:16 13:16 14:16 15:16" ]
    [ "$(mpi_run 5.0.7-fixed 1 "$BATS_TEST_TMPDIR/keys" | xargs)" = "12:0 13:16 14:16 15:16" ]
}
