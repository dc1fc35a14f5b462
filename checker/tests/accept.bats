#!/usr/bin/env bats
# accept loses nothing: not another run's work, nor a type.

load helpers
load gate

# while_measuring COMMAND: an accept in which the command runs after y is compared, as x is measured.
while_measuring() {
    printf '#!/bin/sh\nmkdir once 2>/dev/null && CC=gcc %s\nexec gcc "$@"\n' "$1" >meddling-cc
    chmod +x meddling-cc
    CC=$PWD/meddling-cc "$ABIGATE" accept
}

two_targets() {
    echo 'extern int keep, a;' >x.h
    library libx.so 'int keep, a;'
    library liby.so 'int keep, b;'
    add_config '[target y]' 'library = liby.so' '[target x]' 'library = libx.so' 'header = x.h'
    abigate accept
    library libx.so 'int keep;'
    library liby.so 'int keep;'
    waive symbol-removed a object none
    waive symbol-removed b object none
}

@test "two runs of accept keep each other's records, and take turns to write" {
    two_targets
    flock abi-baselines sh -c 'touch locked; until [ -e go ]; do sleep 0.05; done; cp -r abi-baselines seen' 3>&- &
    until [ -e locked ]; do sleep 0.05; done
    "$ABIGATE" accept --only x 3>&- &
    local x=$!
    "$ABIGATE" accept --only y 3>&- &
    local y=$!
    # The kernel lists those that wait for a lock with an arrow.
    timeout 120 sh -c "until [ \$(grep -cE -- '-> FLOCK .* ($x|$y) ' /proc/locks) = 2 ]; do sleep 0.05; done" || touch late
    touch go
    wait "$x"
    wait "$y"
    [ ! -e late ]
    [ ! -e seen/accepted.ini ]
    run -0 abigate check
}

@test "accept does not replace a baseline that changed under it" {
    two_targets
    run -2 while_measuring "cp abi-baselines/x.abi abi-baselines/y.abi"
    says "y.abi has changed since this run read it"
    cmp abi-baselines/{x,y}.abi
}

@test "accept says when the config lets it drop a type" {
    plain_project 'int f(int a) { return a; }'
    strip -g libx.so
    add_config 'symbols-only = yes'
    run -0 abigate accept
    says "the baseline no longer has the type of f"
}

@test "a symbol that moves to a needed library is no break, and stays in the gate" {
    plain_project 'int start(void) { return 0; } int sum(int n) { return n; }'
    # shellcheck disable=SC2016 # for the loader
    local needs_core=('-Wl,--no-as-needed' libcore.so '-Wl,-rpath,$ORIGIN')
    library libcore.so 'int sum(int n) { return n; }' -Wl,-soname,libcore.so
    library libx.so 'int start(void) { return 0; }' "${needs_core[@]}"
    run -0 abigate accept
    says symbol-in-dependency
    run -0 abigate check
    library libcore.so 'int sum(double n) { return n; }' -Wl,-soname,libcore.so
    run -1 abigate accept
    says "parameter-type-changed  sum"
}

@test "a baseline from before C++ had types passes, and accept gives it them" {
    LIBRARY_CC=g++ library libx.so 'int f(int a) { return a; }'
    add_config '[target x]' 'library = libx.so'
    mkdir abi-baselines
    printf '%s\n' 'abigate-baseline 1' 'architecture x86-64 64-bit little-endian' 'part exports' \
        'function _Z1fi name-only' end >abi-baselines/x.abi
    run -0 abigate check
    says "and 1 by name only"
    says accept
    run -0 abigate accept
    LIBRARY_CC=g++ library libx.so 'double f(int a) { return a; }'
    run -1 abigate check
    says "return-type-changed  f(int)"
}
