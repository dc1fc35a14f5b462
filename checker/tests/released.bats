#!/usr/bin/env bats
# The baselines, layout file and configs in formats/0.1.0 were written by that release, from the
# sources beside them. They never change, and every later release must pass them.

load helpers

setup() {
    cp -r "$BATS_TEST_DIRNAME/formats/0.1.0/." "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
    gcc -g -fPIC -shared shelf.c -o libshelf.so
    g++ -g -O2 -fPIC -shared -DWIDTH=int paint.cpp -o libpaint.so
    gfortran -g -fPIC -shared heat.f90 -o libheat.so
}

@test "unchanged libraries pass the released baselines, and accept upgrades those" {
    run -0 abigate check
    says "C++ is checked by name"
    says "Fortran is checked by name"
    for target in paint heat; do
        run -0 abigate diff "abi-baselines/$target.abi" "lib$target.so" --fail-on any
    done
    for baseline in abi-baselines/*.abi; do
        abigate dump "$baseline" | diff - "$baseline"
    done
    abigate accept
    [ "$(head -qn 1 abi-baselines/*.abi | sort -u)" = "abigate-baseline 2" ]
    run -0 abigate check
    never_says "is checked by name"
}

@test "what the released baselines and waivers did hold still counts" {
    g++ -g -O2 -fPIC -shared -DWIDTH=float paint.cpp -o libpaint.so
    run -1 abigate diff abi-baselines/paint.abi libpaint.so
    says "struct paint::Size.width"
    run -0 abigate diff abi-baselines/paint.abi libpaint.so -c waivers.ini
    gcc -g -fPIC -shared -DREORDERED shelf.c -o libshelf.so
    run -1 abigate diff abi-baselines/shelf.abi libshelf.so --header shelf.h -DREORDERED
    run -0 abigate diff abi-baselines/shelf.abi libshelf.so --header shelf.h -DREORDERED -c waivers.ini
}

@test "a waiver for a false alarm of the release is only noted, until accept upgrades the baselines" {
    cd false-alarm
    gcc -g -fPIC -shared state.c -o libstate.so
    run -0 abigate check
    says "nothing needs [waiver ticks]"
    abigate accept
    run -1 abigate check
    says waiver-stale
}
