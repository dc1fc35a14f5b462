#!/usr/bin/env bats
# Each break that the v4 promise had in C++, Fortran and OpenSHMEM fails the gate when it is put back.

load ../tests/helpers

setup_file() {
    CORE_DIR=$BATS_FILE_TMPDIR "$ROOT/ci/core" 5.0.7-{stock,fixed}-all
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir install
    cp -rs "$BATS_FILE_TMPDIR"/5.0.7-fixed-all/{include,lib} install
}

# put_back LIBRARY: replaces the fixed library with the stock one, or with nothing if stock has none.
put_back() {
    rm "install/lib/$1".so*
    find "$BATS_FILE_TMPDIR/5.0.7-stock-all/lib/" -name "$1.so*" -exec ln -s -t install/lib {} +
}

check_install() {
    gate check CELLS=5.0.7-plain BINDINGS_PREFIX=install
}

# broken RULE: prints the subjects of the bindings' failing findings of that rule, one a line.
broken() {
    jq -r --arg rule "$1" '.findings[] | select(.fails and .rule == $rule) | .subjects[]' \
        output/reports/abi-check-bindings.json | sort -u
}

@test "drill: the fixed install keeps the promise in every library" {
    run -0 check_install
    [[ $output == *"also holds for:"*libmpi_cxx*libmpi_mpifh*libmpi_usempif08*liboshmem* && $output != *"Left out"* ]]
}

@test "drill: libmpi_cxx gone" {
    put_back libmpi_cxx
    run -1 check_install
    [ "$(broken library-removed)" = libmpi_cxx.so.40 ]
}

@test "drill: libmpi without what mpi.h calls from C++" {
    put_back libmpi
    run -1 check_install
    broken symbol-removed | grep -x ompi_op_set_cxx_callback
}

@test "drill: mpif.h's persistent collectives gone" {
    put_back libmpi_mpifh
    run -1 check_install
    broken symbol-removed | grep -x mpix_allreduce_init_
}

@test "drill: mpi_f08's handles and operators gone" {
    put_back libmpi_usempif08
    run -1 check_install
    broken symbol-removed | grep ompi_f08_mpi_comm_world
    broken symbol-moved | grep ompi_comm_op_eq
}

@test "drill: OpenSHMEM's four functions gone" {
    put_back liboshmem
    run -1 check_install
    [ "$(broken symbol-removed | xargs)" = "$(echo {p,}shmem{_sync,x_malloc_with_hint})" ]
}
