#!/usr/bin/env bats
# shellcheck disable=SC2016 # the scripts are expanded by the shell that runs them
# Each shortcut of the builds gives what the long way gives.

load ../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# same_definitions CELL: compares the cell's configured headers with those of a configure run that has no
# earlier results and no folder hidden from it.
same_definitions() {
    mkdir "$1"
    with_library '
        cd "$1"
        tree=$(fixed_tree "${1%%-*}")
        configured=$(configured_cell "$1" "$tree")
        headers=$(cell_headers "$1" "$configured" "$tree")
        index=$(tree_index "$tree" "${1%%-*}")
        pmix=$(cell_pmix "${1%%-*}" "$tree" "$index" "$(toolchain "$CC")")
        flags=$(cell_flags "$1")
        ln -s "$tree/src" src
        run_configure "${flags//@PMIX@/$pmix}" CC="$CC" CFLAGS="$CELL_CFLAGS" --prefix=/usr >log 2>&1
        for file in opal/include/opal_config.h ompi/include/mpi{,-ext}.h; do
            diff "build/$file" "$headers/build/$file"
        done
        flags=$(make_variable "\$(CFLAGS)")
        [[ $flags == "$(head -n 1 "$headers/cflags")" ]]
        rm -rf build
    ' "$1"
}

# same_abi CELL PMIX: compares the cell's ABI with that of a plain configure, make and make install.
same_abi() {
    with_library '
        tree=$(fixed_tree "${1%%-*}")
        configured=$(configured_cell "$1" "$tree")
        headers=$(cell_headers "$1" "$configured" "$tree")
        library=$(cell_library "$1" "$configured" "$tree" "$headers")
        flags=$(cell_flags "$1")
        ln -s "$tree/src" src
        {
            run_configure "${flags//@PMIX@/$2}" CC="$CC" CFLAGS="$CELL_CFLAGS" --prefix="$PWD/inst"
            hermetic make -C build -j "$JOBS" install
        } >log 2>&1
        options=(-c "$CONFIG" --header mpi.h --header mpi-ext.h)
        "$ABIGATE" dump inst/lib/libmpi.so "${options[@]}" -I inst/include -o long.abi
        "$ABIGATE" dump "$library/libmpi.so" "${options[@]}" -I "$headers/include" -o short.abi
    ' "$@"
    grep -q PMPI_Send long.abi
    # That object holds a path under the prefix, which is another for each of the two builds.
    diff -I '^object MPIR_dll_name size=' long.abi short.abi
}

@test "shortcuts: with shared configure results, every cell has the definitions of a run of its own" {
    for cell in $("$ROOT/ci/gate" cells); do
        same_definitions "$cell"
    done
}

@test "shortcuts: 4.1.4's libmpi, compiled in batches and with no bundled libraries, is that of a full build" {
    same_abi 4.1.4-debug-peruse "$(with_library system_pmix)"
}

@test "shortcuts: 5.0.7's libmpi, compiled in batches and with a shared PMIx, is that of a full build" {
    same_abi 5.0.7-debug-ulfm-peruse internal
}

@test "shortcuts: a fixed install that takes over stock's configure run gets the files of a run of its own" {
    with_library '
        stock=$(stock_tree 5.0.7)
        fixed=$(fixed_tree 5.0.7)
        configured=$(configured_install 5.0.7 basic "$stock")
        copy_configured "$configured" "$fixed"
        (cd build && hermetic ./config.status) >log
        mv build shared
        run_configure "$(install_flags 5.0.7 basic)" CC="$CC" {C,CXX,FC}FLAGS="-g -O2" --prefix="$PWD/inst" >log 2>&1
    '
    diff -r --no-dereference -x 'config.*' -I 'CONFIGURE_\(CLI\|DATE\)' build shared
}
