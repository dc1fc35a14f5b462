#!/usr/bin/env bats
# The gate on the real sources, where it needs builds beyond those of `make abi-check`.

load ../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

copy_pristine() {
    cp -a "$(with_library "stock_tree $1")/src" source
}

@test "gate: in all 12 cells, libmpi agrees with its baseline, and is the same in batches and file by file" {
    run -0 gate check
    mv output/measured batches
    run -0 gate check FULL=1
    [ "$(grep -l '^part exports' output/measured/*.abi | wc -l)" -eq 12 ]
    for dump in batches/*.abi; do diff "$dump" "output/measured/${dump##*/}"; done
}

@test "gate: the stock baselines are those of the unpatched releases" {
    gate stock BASELINES=stock
    "$ABIGATE" diff "$ROOT/abi-baselines/v4-bindings" stock/v4-bindings --fail-on any
    for baseline in "$ROOT"/abi-baselines/stock-*.abi; do
        "$ABIGATE" diff "$baseline" "stock/${baseline##*/}" --fail-on any
    done
}

@test "gate: the pads hold on i686, aarch64 and s390x, each measured for its own machine" {
    run -0 gate check CROSS=1 CELLS='*-debug-ulfm-peruse 4.1.4-debug-peruse' HEADERS_ONLY=1
    [ "$(jq '[.pads[].target] | unique | length' output/reports/abi-check-cross.json)" -eq 5 ]
    grep '^architecture .* 32-bit little-endian' output/measured/4.1.4-debug-peruse-i686.abi
    [ "$(cat output/measured/*-s390x.abi | grep -c '^architecture .* 64-bit big-endian')" -eq 2 ]
}

@test "gate: a pad that overflows only on a 32-bit target fails with CROSS=1" {
    add_patch 4.1.4 ompi/communicator/communicator.h \
        '/^struct ompi_communicator_t \{/,/^\};/ s/^\};/    char c_wide[8 == sizeof(void *) ? 0 : 512];\n&/'
    run -1 gate check CROSS=1 CELLS=4.1.4-debug-peruse HEADERS_ONLY=1
    [ "$(jq -r '.findings[] | select(.rule == "pad-exceeded") | .target' output/reports/abi-check-cross.json)" = \
        4.1.4-debug-peruse-i686 ]
}

@test "gate: an overflow that stops libmpi's compile is still measured" {
    add_patch 4.1.4 ompi/communicator/communicator.h \
        '/^struct ompi_communicator_t \{/,/^\};/ s/^\};/    char c_big[200];\n&/'
    run -1 gate check CELLS=4.1.4-plain
    [ "$(failing pad-exceeded '"\(.old) -> \(.new)"')" = "512 -> 552" ]
    [[ $(failing pad-exceeded .cause) == *"c_big (new, 200 bytes)"* ]]
}

@test "gate: without its patches, 5.0.7 breaks the v4 promise by 44 collectives and the C++ callback" {
    add_patch 5.0.7 README.md '1s/$/ /'
    : >"$CORE_FIXES/5.0.7/series"
    run -1 gate check CELLS=5.0.7-plain
    [ "$(failing symbol-removed '.subjects[]' | wc -w)" -eq 45 ]
}

@test "gate: a tree that is configured in place is checked, and left as it was" {
    copy_pristine 5.0.7
    (cd source && ./configure --disable-mpi-fortran --without-prrte --disable-sphinx --disable-io-romio \
        --enable-debug --disable-dependency-tracking >configure.out 2>&1 && rm configure.out)
    touch before
    run -0 gate check OMPI_SRC=source CELLS=5.0.7-plain
    [ "$(report '.pads[] | select(.pad == "communicator") | .used')" -eq 352 ]
    [ -z "$(find source -newer before)" ]
}

# As upstream's: nothing that autogen.pl writes is committed, and the bundled PMIx is a submodule.
@test "gate: a git clone, which has no configure, is checked once it has its submodules" {
    export GIT_CONFIG_GLOBAL=$PWD/gitconfig
    printf '[user]\nname=test\nemail=test@example.invalid\n[protocol "file"]\nallow=always\n' >gitconfig
    copy_pristine 5.0.7
    find source -path source/3rd-party/romio341 -prune -o \
        \( -name configure -o -name Makefile.in -o -name aclocal.m4 \) -type f -exec rm {} +
    mv source/3rd-party/openpmix .
    git -C openpmix init -q
    git -C openpmix add --force .
    git -C openpmix commit -qm pmix
    git -C source init -q
    git -C source submodule add -q "$PWD/openpmix" 3rd-party/openpmix
    git -C source add --force .
    git -C source commit -qm ompi

    git clone -q source clone
    run -2 gate check OMPI_SRC=clone CELLS=5.0.7-plain
    [[ $output == *"git submodule update --init --recursive"* ]]
    git -C clone submodule update -q --init --recursive
    run -0 gate check OMPI_SRC=clone CELLS=5.0.7-plain
    [ "$(report '.pads[] | select(.pad == "communicator") | .used')" -eq 352 ]
    [ -z "$(git -C clone status --porcelain --ignored)" ]
}
