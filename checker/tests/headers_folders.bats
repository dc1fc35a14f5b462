#!/usr/bin/env bats
# --header with a folder.

load helpers
load headers

@test "every header under a folder is read, whatever order and guards they need" {
    write include/x/a_user.h 'b_t uses_b(size_t, uint8_t);'
    write include/x/b_middle.h 'typedef c_t b_t;'
    write include/x/c_base.h 'typedef int c_t;'
    write include/x/main.h '#define X_INSIDE' '#include <x/detail/inner.h>' '#include <time.h>' \
        '#define CODE(name) X_##name,' 'enum {' '#include "codes.h"' '};' \
        '#ifdef X_EXTRAS' '#include "extras.h"' '#endif' 'time_t now(void);'
    write include/x/codes.h 'CODE(FINE)'
    write include/x/extras.h 'int extra(void);'
    write include/x/time.h 'int own_time(void);'
    write include/x/detail/inner.h '#ifndef X_INSIDE' '#error include main.h' '#endif' \
        'struct inner { int a; };'
    write include/x/notes.txt 'not a header'
    write include/x/.old/main.h 'int hidden(void);'
    ln -s .. include/x/detail/loop
    abigate dump --header include/x -o expected
    for compiler in gcc clang; do
        for folder in include ./include/x/; do
            CC=$compiler run -0 abigate dump --header $folder
            diff expected - <<<"$output"
        done
    done
    has uses_b X_FINE now extra own_time inner
    lacks unread hidden printf
}

@test "an export that only a header which is left out names stays public" {
    write include/api.h 'int api(void);'
    write include/gl.h '#include <no/such/file.h>' 'int draw(int);'
    library old.so 'int api(void) { return 0; } int draw(int a) { return a; } int internal;'
    library new.so 'int api(void) { return 0; }'
    abigate dump old.so --header include -o old.abi
    run -1 abigate diff old.abi new.so --header include
    says "symbol-removed  draw"
    never_says "symbol-removed  internal"
}

@test "a header that cannot be compiled is left out, and every report says so" {
    write old/api.h '#define SLOTS 4'
    write old/other.h 'int other(void);'
    write old/windows_only.h '#include <no/such/file.h>'
    write old/broken.h 'unknown_t broken(void);'
    abigate dump --header old -o old.abi
    run -0 abigate diff old.abi old.abi
    says "left out: broken.h, windows_only.h"

    cp -r old new
    write new/api.h '#include <no/such/file.h>' '#define SLOTS 8'
    abigate dump --header new -o new.abi
    run -2 abigate diff old.abi new.abi
    says "api.h does not compile in the new build"
}

@test "a folder is refused if none of it compiles, or if a header named with it does not" {
    write only/broken.h 'unknown_t broken(void);'
    run -2 abigate dump --header only
    says "broken.h:1:1: error"
    write only/fine.h 'int fine(void);'
    run -2 abigate dump --header only/broken.h --header only
    says "broken.h:1:1: error"
}

@test "a folder with C++ in it is read as C++" {
    write include/c_api.h 'struct plain { int a; };'
    write include/wrapper.h 'namespace x { class Wrapper { int b; }; }'
    run -0 abigate dump --header include
    has plain x::Wrapper
    lacks unread
}
