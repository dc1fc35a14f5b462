#!/usr/bin/env bats
# The gate on the real sources. It needs no configure run beyond those of `make abi-check`.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

without_exports() {
    report '[.sections[] | select(any(.limits[]; test("^exports were not compared"))) | .target] | unique[]'
}

@test "gate: a pass gives each cell's headroom, repeats without building, and says where exports went unchecked" {
    run -0 gate check CELLS='4.1.4-plain 4.1.4-debug'
    [ "$(report '.pads[] | select(.pad == "communicator") | "\(.target) \(.used) \(.limit)"' | sort | xargs)" = \
        "4.1.4-debug 440 512 4.1.4-plain 352 512" ]
    [ -z "$(without_exports)" ]
    run -0 gate check CELLS='4.1.4-plain 4.1.4-debug'
    [[ $output != *configure-* && $output != *libmpi-* ]]
    run -0 gate check CELLS=4.1.4-debug HEADERS_ONLY=1
    [ "$(without_exports)" = 4.1.4-debug ]
}

@test "gate: an export that is lost with one mix of options only is found" {
    add_patch 5.0.7 ompi/mpi/c/send.c 's/^#pragma weak MPI_Send .*/#if OPAL_ENABLE_FT_MPI || !OPAL_ENABLE_DEBUG\n&\n#endif/'
    run -1 gate check CELLS='5.0.7-debug 5.0.7-debug-ulfm'
    [ "$(failing symbol-removed '"\(.target) \(.subjects[])"')" = "5.0.7-debug MPI_Send" ]
}

@test "gate: a baseline with no exports, as 0.1.0 wrote for most cells, passes until accept adds them" {
    mine=(OMPI_SRC="$(with_library 'tarball 5.0.7')/source.tar.xz" CELLS=5.0.7-plain BASELINES=mine)
    run -0 gate accept "${mine[@]}" HEADERS_ONLY=1
    run -0 gate check "${mine[@]}"
    [[ $output == *"5.0.7-plain: libmpi is left out until"* && $(without_exports) == 5.0.7-plain ]]
    run -0 gate accept "${mine[@]}"
    run -0 gate check "${mine[@]}"
    [ -z "$(without_exports)" ]
}

@test "gate: the stock baselines show the 44 lost collectives and the C++ callback, and no other lost symbol" {
    run -1 "$ABIGATE" diff "$ROOT"/abi-baselines/stock-{4.1.4,5.0.7}-plain.abi --format json
    lost=$(jq -r '.findings[] | select(.rule == "symbol-removed" and .fails) | .subjects[]' <<<"$output")
    [ "$(grep -vE '^P?MPIX_.*_init$' <<<"$lost")" = ompi_op_set_cxx_callback ]
    [ "$(grep -cE '^P?MPIX_.*_init$' <<<"$lost")" -eq 44 ]
}

@test "gate: an addition fails until it is accepted, and accepting headers keeps the exports" {
    cp -r "$ROOT"/{abigate.ini,abi-baselines,layouts} .
    export ABIGATE_CONFIG=$PWD/abigate.ini
    add_patch 5.0.7 ompi/include/mpi.h.in 's/^#define MPI_ANY_TAG .*/&\n#define MPI_FRESH 77/'
    run -1 gate check CELLS=5.0.7-debug
    [[ $output == *MPI_FRESH* && $output == *"make abi-accept"* ]]
    run -0 gate accept CELLS=5.0.7-debug HEADERS_ONLY=1
    run -0 gate check CELLS=5.0.7-debug
    run -1 diff -r "$ROOT/abi-baselines" abi-baselines
    [ "$(grep -c '^[<>]' <<<"$output")" -eq 1 ]
}

@test "gate: accept refuses a break, and writes nothing" {
    cp -r "$ROOT"/{abigate.ini,abi-baselines,layouts} .
    add_patch 5.0.7 ompi/include/mpi.h.in 's/(define MPI_ANY_TAG +)-1/\1-7/'
    run -1 gate accept CELLS=5.0.7-plain ABIGATE_CONFIG="$PWD/abigate.ini"
    diff -r "$ROOT/abi-baselines" abi-baselines
}

@test "gate: a library that does not compile is no pass, though its headers are in order" {
    add_patch 4.1.4 ompi/proc/proc.c '1i #error broken on purpose'
    run -2 gate check CELLS='4.1.4-plain 4.1.4-debug'
    [ "$(grep -c 'proc.c:1:.*broken on purpose' <<<"$output")" -eq 1 ]
    [ "$(grep -c 'The whole log is' <<<"$output")" -eq 2 ]
    [ "$(report .status)" = unchecked ]
}

@test "gate: the promise covers mpif.h's parameters and mpi.h in C++, and says which libraries it left out" {
    run -0 gate check CELLS=5.0.7-plain
    [[ $output == *"also holds for: mpi.h-as-c++ mpif.h"*"Left out"*libmpi_cxx*liboshmem* ]]
    add_patch 5.0.7 ompi/include/mpif-constants.h 's/\(MPI_ANY_TAG=-1\)/(MPI_ANY_TAG=-7)/'
    run -1 gate check CELLS=5.0.7-plain
    [[ $output == *"constant-value-changed  MPI_ANY_TAG"*"-1 -> -7"* ]]
    rm -r "$CORE_FIXES"
    unset CORE_FIXES
    add_patch 5.0.7 ompi/include/mpi.h.in 's/^#define MPI_ANY_TAG .*/#ifdef __cplusplus\n#define MPI_ANY_TAG -7\n#else\n&\n#endif/'
    run -1 gate check CELLS=5.0.7-plain
    [ "$(report .status)" = pass ]
    [[ $output == *"constant-value-changed  MPI_ANY_TAG"*"-1 -> -7"* ]]
}

@test "gate: a pad with no budget in the config is an error" {
    add_patch 5.0.7 ompi/win/win.h 's/^#define PREDEFINED_WIN_PAD.*/&\n#define PREDEFINED_FRESH_PAD 64/'
    run -2 gate check CELLS=5.0.7-plain
    [[ $output == *"ompi/win/win.h defines PREDEFINED_FRESH_PAD, which has no [pad]"* ]]
}

@test "gate: cells measured apart are checked together, and a missing one fails" {
    mkdir merged
    for cell in 4.1.4-debug 5.0.7-debug; do
        gate measure CELLS=$cell
        cp output/measured/* merged
    done
    run -0 gate check MEASURED=merged CELLS='*-debug'
    run -2 gate check MEASURED=merged CELLS='*-debug 5.0.7-ulfm'
    [[ $output == *5.0.7-ulfm* ]]
}

@test "gate: pristine 5.0.7 passes against its own series, with none of our patches" {
    run -0 gate check OMPI_SRC="$(with_library 'tarball 5.0.7')/source.tar.xz" CELLS='*-plain *-debug-ulfm-peruse' HEADERS_ONLY=1
    [ "$(report '.pads[] | select(.pad == "communicator") | .used' | sort | xargs)" = "352 472" ]
    [ "$(report '[.sections[] | select(.kind == "promise")] | length')" -eq 2 ]
}

@test "gate: a user's tree drifts from the user's own baselines" {
    cp -r "$(with_library 'stock_tree 5.0.7')/src" 'my source'
    touch 'my source/configure'
    mine=(OMPI_SRC='my source' CELLS=5.0.7-plain)
    run -2 gate accept "${mine[@]}"
    [[ $output == *BASELINES=folder* ]]
    run -0 gate accept "${mine[@]}" BASELINES='my baselines'
    run -0 gate check "${mine[@]}" BASELINES='my baselines'
    sed -i 's/^#define MPI_ANY_TAG .*/&\n#define MPI_FRESH 77/' 'my source/ompi/include/mpi.h.in'
    run -1 gate check "${mine[@]}" BASELINES='my baselines'
    [[ $output == *MPI_FRESH* ]]
    run -0 gate check "${mine[@]}"
}

@test "gate: in a repository with its own baselines, one run checks drift, the promise and the target" {
    cp -r "$(with_library 'stock_tree 5.0.7')/src" ompi
    touch ompi/configure
    header=ompi/ompi/include/mpi.h.in
    mine=(OMPI_SRC=ompi BASELINES=ompi/contrib/abi CELLS=5.0.7-plain)
    sed -i 's/^#define MPI_ANY_TAG .*/&\n#define MPI_FRESH 77/' $header
    run -0 gate accept "${mine[@]}"
    git -C ompi init -q
    git -C ompi add contrib/abi
    git -C ompi -c user.name=test -c user.email=test@example.invalid commit -qm baselines
    run -0 gate check "${mine[@]}" AGAINST=HEAD
    [[ $output != *source-user* && $output != *configure-* ]]

    # A branch that rewrites its own baselines.
    sed -i -E 's/(define MPI_FRESH) 77/\1 78/; s/(define MPI_ANY_TAG +)-1/\1-7/' $header
    sed -i -E '/ MPI_FRESH /s/77/78/; / MPI_ANY_TAG /s/-1/-7/' ompi/contrib/abi/5.0.7-plain.abi
    run -1 gate check "${mine[@]}"
    [ "$(failing constant-value-changed .subject)" = MPI_ANY_TAG ]
    run -1 gate check "${mine[@]}" AGAINST=HEAD
    [ "$(failing constant-value-changed .subject)" = "MPI_ANY_TAG MPI_FRESH" ]

    # Baselines with no config beside them are judged by ours, which no commit of theirs has.
    rm ompi/contrib/abi/{abigate.ini,stock-*}
    run -1 gate check "${mine[@]}"
    [ "$(failing constant-value-changed .subject)" = MPI_ANY_TAG ]
    run -2 gate check "${mine[@]}" AGAINST=HEAD
    [[ $output == *"AGAINST needs ompi/contrib/abi/abigate.ini"* ]]
}

@test "gate: layout-diff works from the baselines alone, and lists the cells for a wrong name" {
    export ABIGATE_CACHE=$PWD/cache
    run -0 make -C "$ROOT" layout-diff OLD=5.0.7-plain NEW=5.0.7-ulfm TYPE=ompi_communicator_t
    [[ $output == *comm_revoked* ]]
    run -2 make -C "$ROOT" layout-diff OLD=5.0.7-plain NEW=5.0.7-ft
    [[ $output == *'no cell is called "5.0.7-ft"'*5.0.7-ulfm* ]]
    [ ! -e cache ]
}

@test "gate: a stale report is found" {
    export REPORTS=$PWD/reports PICTURE=$PWD/picture.svg
    "$ROOT/ci/report" write
    "$ROOT/ci/report" check
    echo >>reports/v4-to-v5-fixed.md
    run -1 "$ROOT/ci/report" check
    [[ $output == *v4-to-v5-fixed.md*"make report"* ]]
}
