#!/usr/bin/env bats
# init, and projects whose targets check measures itself.

load helpers
load gate

@test "after init, check gates the library" {
    mkdir build
    echo 'struct point { int x, y; }; int norm(struct point *);' >point.h
    library build/libpoint.so.1 '#include "../point.h"
int norm(struct point *p) { return p->x; }'
    run -0 abigate init build/libpoint.so.1 --header point.h
    says abi-baselines/libpoint.abi
    run -0 abigate check

    sed -i 's/x, y/y, x/' point.h
    gcc -g -fPIC -shared build/libpoint.so.1.c -o build/libpoint.so.1
    run -1 abigate check
    says member-moved
}

@test "the config works after the project moves, whatever its names" {
    mkdir -p "my project/in clude;#" "my project/abi"
    cd "my project"
    printf '#if N == 2\nint f(void);\n#define N2 F(1)\n#endif\n' >"in clude;#/x.h"
    library libx.so 'int f(void) { return 0; }'
    run -0 abigate init "$PWD/libx.so" -c abi/x.ini --header x.h -I "in clude;#" -D N=2 -D 'F(a)=(a + 1)'
    grep -q N2 abi/abi-baselines/libx.abi
    cd "$BATS_TEST_TMPDIR"
    mv "my project" moved
    run -0 abigate check -c moved/abi/x.ini
}

@test "a pad budget is three more lines" {
    echo 'typedef struct { char name[40]; } item; void put(item *);' >item.h
    library libx.so '#include "item.h"
void put(item *i) {}'
    run -0 abigate init libx.so --header item.h
    add_config '[pad item]' 'type = item' 'limit = 48'
    run -0 abigate accept
    run -0 abigate check
    sed -i 's/limit = 48/limit = 39/' abigate.ini
    run -1 abigate check
    says "1 byte over"

    echo '#define ITEM_LIMIT 32' >>item.h
    sed -i 's/limit = 39/limit = ITEM_LIMIT/' abigate.ini
    run -1 abigate check
    says "8 bytes over ITEM_LIMIT"
}

@test "init names the exports that it will not guard" {
    echo 'int f(void);' >x.h
    library libx.so 'int f(void) { return 0; } int forgotten;'
    run -0 abigate init libx.so --header x.h
    says "1 of the 2 exports"
    says forgotten
}

@test "init overwrites nothing" {
    library libx.so 'int v;'
    echo '# mine' >abigate.ini
    run -2 abigate init libx.so
    [ "$(cat abigate.ini)" = '# mine' ]
    rm abigate.ini
    run -0 abigate init libx.so
    rm abigate.ini
    run -2 abigate init libx.so
    says "libx.abi exists already"
}

@test "init leaves nothing behind if the library has no debug information" {
    library libx.so 'int f(void) { return 0; }' -g0
    run -2 abigate init libx.so
    [ ! -e abigate.ini ]
    [ ! -e abi-baselines ]
    run -0 abigate init libx.so --symbols-only
    run -0 abigate check
}

@test "a library that is missing, or has lost its types, is no pass" {
    plain_project 'int f(void) { return 0; }'
    strip -g libx.so
    run -2 abigate check
    run -2 abigate accept
    run -0 abigate check --symbols-only
    run -2 abigate accept --symbols-only
    says "has types"
    rm libx.so
    run -2 abigate check
    says libx.so
}

@test "without a config, check points to init" {
    run -2 abigate check
    says "abigate init"
}

@test "an init that is killed, or cannot say that it is done, leaves nothing behind" {
    library libx.so 'int f(void) { return 0; }'
    echo 'int f(void);' >x.h
    # shellcheck disable=SC2016 # for the compiler's own shell
    printf '#!/bin/sh\nkill -KILL $PPID\n' >fatal-cc
    chmod +x fatal-cc
    local before
    before=$(ls)
    CC=$PWD/fatal-cc run -137 "$ABIGATE" init libx.so --header x.h
    [ "$(ls)" = "$before" ]
    # shellcheck disable=SC2016 # for the inner shell
    run -2 bash -c '"$1" init libx.so >/dev/full' - "$ABIGATE"
    [ "$(ls)" = "$before" ]
    run -0 abigate init libx.so --header x.h
}

@test "init writes the language, and a define with commas, so that check measures the same" {
    LIBRARY_CC=g++ library libx.so 'namespace x { int f() { return 0; } }'
    printf 'namespace x { int f(); enum { FIRST = LIST }; }\n' >x.h
    run -0 abigate init libx.so --header x.h --language c++ -D LIST=1,SECOND
    grep -q SECOND abi-baselines/libx.abi
    run -0 abigate check
}
