#!/usr/bin/env bats
# Programs of 4.1.4, in every language, on 5.0.7-fixed-all and on its stock twin with the add-on.

load ../v4/programs

FIXED=5.0.7-fixed-all STOCK=5.0.7-stock-all
LIBRARIES=(libmpi_mpifh libmpi_usempi_ignore_tkr libmpi_usempif08 liboshmem libmpi_cxx)
KEEP_ARRAYS=(Ireduce_scatter Reduce_scatter_init Ineighbor_alltoallv Ineighbor_alltoallw)

# mpif.h declares no interfaces, and 4.1.4's lacks some that the modules have.
old_fortran() {
    old_build gfortran "$@" -ffree-line-length-none -fallow-argument-mismatch -w
}

setup_file() {
    local binding
    CORE_DIR=$CORE_DIR "$REPO_ROOT/ci/core" "$STOCK" "$FIXED"
    use_old_mpi
    old_build g++ c-api "$V4_SOURCES/c-api.cc"
    old_build g++ bindings "$V4_SOURCES/bindings.cc"
    old_build gcc shmem "$V4_SOURCES/shmem.c"
    old_fortran handles "$V4_SOURCES/handles.F90"
    for binding in MPIFH USEMPI F08; do
        old_fortran "collectives-$binding" "-D$binding" "$V4_SOURCES/collectives.F90"
        old_fortran "arrays-$binding" "-D$binding" "$V4_SOURCES/arrays.F90"
    done
    ADD_ON=$STOCK:$(add_on "$STOCK" "$PWD/add-on")
    export ADD_ON
}

# respell BINDING SED-SCRIPT: builds "respelled", which imports each collective by another name.
# The script gets lines such as "Bcast_init", and prints the old and the new symbol.
respell() {
    cd "$BATS_FILE_TMPDIR" || return
    [[ -e $1.o ]] || old_fortran "$1.o" -c "-D$1" "$V4_SOURCES/collectives.F90" 2>/dev/null
    objcopy --redefine-syms=<(all_collectives | sed -E "s/^ok (.*)/\1_init/; $2") "$1.o" respelled.o
    old_fortran respelled respelled.o
}

# exported LIBRARY...: prints each name, with the size of a variable.
exported() {
    nm -DS --defined-only "$@" | awk 'NF == 4 { print $4, ($3 ~ /[BDRV]/ ? $2 : "") }' | sort -u
}

@test "v4: C++ runs on fixed, and does not load on stock" {
    dies_with 'libmpi_cxx.so.40: cannot open' "$STOCK" 1 c-api
    prints 'sum of ranks: 6' "$FIXED" 4 c-api
    scenarios_pass "$FIXED" "${CXX_SCENARIOS[@]}" exceptions early-exceptions
}

@test "v4: with EXCEPTIONS=0 an error is printed and noted, as in Debian's 4.1.4" {
    quiet=$STOCK:$(add_on "$STOCK" "$BATS_TEST_TMPDIR/add-on" EXCEPTIONS=0)
    run -0 launch 4.1.4 1 bindings no-exceptions
    [[ $output == *'throwing is disabled'* ]]
    expected=$(sort <<<"$output")
    run -0 launch "$quiet" 1 bindings no-exceptions
    [[ $(sort <<<"$output") == "$expected" ]]
}

@test "v4: the persistent collectives are right through each Fortran binding" {
    [[ $(all_collectives | wc -l) == 22 ]]
    for binding in MPIFH USEMPI F08; do
        dies_with 'undefined symbol: ' "$STOCK" 1 "collectives-$binding"
        for mpi in 4.1.4 "$FIXED" "$ADD_ON"; do
            prints "$(all_collectives)" "$mpi" 4 "collectives-$binding"
        done
    done
}

@test "v4: the persistent collectives are right in every other spelling" {
    for name in '\Lmpix_&' '\Lmpix_&__' '\Lpmpix_&'{,_,__} '\U'{,P}'MPIX_&' '\E'{,P}'MPIX_&_f'{,08} '\Lompix_&_f'; do
        respell MPIFH "s/.*/\\Lmpix_&_ $name/"
        prints "$(all_collectives)" "$FIXED" 4 respelled
    done
    respell F08 's/.*/\Lmpix_&_f08_ pmpix_&_f08_/'
    [[ $(nm -u respelled | grep -c ' pmpix_') == 22 ]]
    prints "$(all_collectives)" "$FIXED" 4 respelled
}

@test "v4: mpi_f08 handles compare, and live in class(*)" {
    dies_with 'undefined symbol: __mpi_f08_types_MOD_' "$STOCK" 1 handles
    for mpi in 4.1.4 "$FIXED" "$ADD_ON"; do
        prints 'ok handles' "$mpi" 1 handles
    done
}

@test "v4: mpi_f08's handle variables and type hashes have 4.1.4's values" {
    cd "$BATS_TEST_TMPDIR"
    mapfile -t names < <(exported "$OLD_LIB/libmpi_usempif08.so.40" | grep -oE '^(ompi_f08_|.*_types_MOD___vtab_)\w+')
    ((${#names[@]} == 117))
    old_build gcc values "$V4_SOURCES/values.c"
    expected=$(LD_LIBRARY_PATH=$OLD_LIB ./values libmpi_usempif08.so.40 "${names[@]}")
    [[ $expected == *'ompi_f08_mpi_comm_self 1'* ]]
    diff <(echo "$expected") <(mpi_env "$FIXED" ./values libmpi_usempif08.so.40 "${names[@]}")
}

@test "v4: Fortran collectives leave the caller's arrays alone, where stock frees them" {
    for name in "${KEEP_ARRAYS[@]}"; do
        dies_with 'Program received signal' "$ADD_ON" 4 arrays-F08 "$name"
        for mpi in 4.1.4 "$FIXED"; do
            for binding in MPIFH F08; do
                prints "$(printf "ok $name\\n%.0s" 1 2 3 4)" "$mpi" 4 "arrays-$binding" "$name"
            done
        done
    done
}

@test "v4: the four lost OpenSHMEM functions work" {
    dies_with 'undefined symbol: ' "$STOCK" 1 shmem
    for mpi in 4.1.4 "$FIXED" "$ADD_ON"; do
        prints "$(printf 'ok %s\n' {,p}shmem{,})" "$mpi" 2 shmem
    done
}

@test "v4: fixed exports all that 4.1.4's bindings did, with the same sizes, but two internal names" {
    new=$(mpi_prefix "$FIXED")/lib
    for library in "${LIBRARIES[@]}"; do
        comm -23 <(exported "$OLD_LIB/$library.so.40") <(exported "$new/$library.so.40")
    done | grep -vE '^(mca|oshmem)_' | cut -d ' ' -f 1 >"$BATS_TEST_TMPDIR/lost"
    diff "$BATS_TEST_TMPDIR/lost" <(printf '%s\n' mpiext_pcollreq_mpifh_dummy ompi_cxx_intercept_file_extra_state_item_t_class)
}

@test "v4: fixed installs the headers and Fortran modules of stock" {
    cd "$(mpi_prefix "$STOCK")"
    for file in include/*.h include/*.fh lib/*.mod; do
        cmp "$file" "$(mpi_prefix "$FIXED")/$file"
    done
}

@test "v4: the add-on goes into the Open MPI's own folder without replacing a file" {
    cd "$BATS_TEST_TMPDIR"
    cp -a "$(mpi_prefix "$STOCK")" site
    run -0 env OPAL_PREFIX="$PWD/site" PREFIX=site "$REPO_ROOT/core-fixes/compat/add-on"
    path=${output##*LD_LIBRARY_PATH=}
    diff <(diff -r --no-dereference "$(mpi_prefix "$STOCK")" site) <(printf 'Only in site/lib: %s\n' libmpi_cxx.so.40 v4)
    prints 'ok handles' "$STOCK:$path" 1 handles
    prints 'sum of ranks: 6' "$STOCK:$path" 4 c-api
}
