#!/usr/bin/env bats
# What --header and --layout-header learn, with real compilers and real headers.

load helpers
load headers

@test "every form of declaration is found, and nothing else" {
    run -0 abigate dump --header "$SAMPLES/declarations.h"
    mapfile -t names < <(grep -oE 'shown_[a-z_]+\b' "$SAMPLES/declarations.h" | grep -vx shown_caf)
    has "${names[@]}" shown_label 'shown_caf%C3%A9'
    lacks printf EOF ptrdiff_t
    # Programs compile these in, though they are no symbols.
    run -0 grep -Ev '^(inline "?hidden_(old_style|static)|bytes hidden_table )' <<<"$output"
    never_says hidden_
}

@test "constants are recorded by value on any target" {
    sed -En 's|^#define (\w+).*// = (.*)|\1 \2|p; s|^static.* (\w+) = .*// = (.*)|\1 \2|p' \
        "$SAMPLES/constants.h" | sort >expected
    for compiler in gcc clang i686-linux-gnu-gcc s390x-linux-gnu-gcc; do
        CC=$compiler abigate dump --header "$SAMPLES/constants.h" -o dump
        sed -En 's/^constant (\S+) (= )?/\1 /p' dump | sort | diff expected -
    done
}

@test "the dump does not depend on the compiler, its flags or the folder" {
    local headers=(--header declarations.h --header constants.h)
    abigate dump -I "$SAMPLES" "${headers[@]}" -o expected
    CC=clang abigate dump -I "$SAMPLES" "${headers[@]}" | diff expected -

    mkdir 'odd "föl\der' scratch
    cp "$SAMPLES"/*.h 'odd "föl\der'
    local flags="-O2 -g0 -flto -gsplit-dwarf -gdwarf-2 -Wall -Werror -pedantic-errors -MD -MF deps
        -fvisibility=hidden -fsanitize=address -fdiagnostics-color=always -DQUOTED='a b' -o out"
    TMPDIR=scratch CC="env gcc -pipe" CFLAGS=$flags abigate dump -I 'odd "föl\der' "${headers[@]}" |
        diff expected -
    [[ ! -e deps && ! -e out && -z $(ls scratch) ]]
}

@test "a header with a byte order mark and CRLF reads like a clean one" {
    abigate dump --header "$SAMPLES/constants.h" -o expected
    sed '1s/^/\xef\xbb\xbf/; s/$/\r/' "$SAMPLES/constants.h" >constants.h
    abigate dump --header constants.h | diff expected -
}

@test "the library's own headers are public, and its dependencies' are not" {
    write include/api.h '#include "beside.h"' '#include <x/part.h>' '#include <dependency.h>' \
        '#include <zlib.h>' '#include "stdlib.h"' 'int api(z_stream *);'
    write include/beside.h '#pragma GCC system_header' '#include "deeper.h"' 'int beside(void);'
    write include/deeper.h '#define DEEPER 1'
    write include/x/part.h 'int part(void);'
    write other/dependency.h 'int dependency(void);'
    for compiler in gcc clang; do
        CC=$compiler CFLAGS="-isystem other" run -0 abigate dump --header api.h -I include -D FLAG=1
        has api beside DEEPER part z_stream
        lacks dependency deflate Z_OK malloc FLAG
    done
}

@test "an installed header is public, by name or by path, with the rest of its library" {
    run -0 abigate dump --header zlib.h
    has deflate MAX_WBITS Z_VERSION_ERROR
    lacks read SEEK_HOLE ZLIB_VERNUM ZLIB_VER_MAJOR
    abigate dump --header /usr/include/zlib.h -I /usr/include | diff - <(echo "$output")

    run -0 abigate dump --header hwloc.h
    has hwloc_topology_init hwloc_bitmap_alloc
    lacks strlen HWLOC_API_VERSION
    run -0 abigate dump --header event2/event.h
    has event_base_new evutil_snprintf
    lacks socket AF_INET
    run -0 abigate dump --header gelf.h
    has gelf_getsym elf_begin
    lacks EM_386
}

@test "every function that gcc sees in real headers is found" {
    for header in jansson.h hwloc.h elfutils/libdwfl.h; do
        gcc -fsyntax-only -aux-info seen -include $header -x c /dev/null
        mapfile -t names < <(sed -En "s|^/\* \S*/$header:.*\*/ extern [^(]*\b(\w+) \(.*|\1|p" seen)
        ((${#names[@]} > 40))
        run -0 abigate dump --header $header
        has "${names[@]}"
        CC=clang abigate dump --header $header | diff - <(echo "$output")
    done
}

@test "an installed copy is not mistaken for the library's own header" {
    write include/api.h '#include <zconf.h>'
    write include/zconf.h '#define OWN 1'
    run -2 abigate dump --header include/api.h
    says "add -I $PWD/include"
    run -0 abigate dump --header include/api.h -I include
    has OWN
}

@test "a symbol that only an inline function declares is public" {
    write api.h 'static inline int f(void) { extern int impl(int), count; return impl(count); }'
    library old.so 'int count; int impl(int a) { return a; } int internal;'
    library kept.so 'int count; int impl(int a) { return a; }'
    library retyped.so 'int count; int impl(double a) { return a; }'
    library lost.so 'int impl(int a) { return a; }'
    abigate dump old.so --header api.h -o old.abi
    run -0 abigate diff old.abi kept.so --header api.h --fail-on any
    run -1 abigate diff old.abi retyped.so --header api.h
    run -1 abigate diff old.abi lost.so --header api.h
}

@test "packing is seen where no offset shows it" {
    changes 1 'struct s { int a; };' 'struct __attribute__((packed)) s { int a; };'
    says type-alignment-changed
    changes 1 'typedef struct { int a; } first; typedef struct { int a; } second;' \
        'typedef struct { int a; } first; typedef struct __attribute__((packed)) { int a; } second;'
    says second
    never_says first
}

@test "gcc's calling conventions are probed" {
    local ms='__attribute__((ms_abi))' declaration
    for declaration in '@ int f(int);' 'typedef int (@ *callback)(int);' \
        'struct s { struct { int (@ *hooks[2])(int); } inner; };'; do
        changes 1 "int same(int); ${declaration/@/}" "int same(int); ${declaration/@/$ms}"
        says calling-convention-changed
        never_says "same "
        CC=clang abigate dump --header new/api.h | diff new.abi -
    done
    CC=i686-linux-gnu-gcc changes 1 '__attribute__((regparm(1))) int f(int, int);' \
        '__attribute__((regparm(2))) int f(int, int);'
}

@test "a header that does not compile is an error, in the compiler's words" {
    for compiler in gcc clang; do
        export CC=$compiler
        write api.h 'int fine(void);' 'unknown_t f(void);'
        run -2 abigate dump --header api.h
        says "api.h:2:1: error: unknown type name"
        for text in 'struct s { int a;' 'int f(void)' 'int f(int' '#error not this way' '} ) "'; do
            write api.h "$text"
            run -2 abigate dump --header api.h
            says "the headers do not compile"
            never_says abigate-probe
        done
    done
}

@test "a missing header or compiler is named" {
    write api.h ''
    run -0 abigate dump --header api.h
    run -2 abigate dump --header absent.h
    says "absent.h: No such file"
    mkdir empty
    run -2 abigate dump --header empty
    says "empty has no headers"
    CC=no-such-compiler run -2 abigate dump --header api.h
    says "cannot run no-such-compiler"
    CC=true run -2 abigate dump --header api.h
    says "set CC"
    CFLAGS=--no-such-flag run -2 abigate dump --header api.h
    says no-such-flag
}

@test "a struct that has outgrown its pad is still measured" {
    write abigate.ini '[pad s]' 'type = s' 'limit = PAD' 'padded = padded' 'size = 32'
    write private.h '#define PAD (4 * 8)' 'typedef struct s { char bytes[SIZE]; } s_t;' \
        'struct padded { s_t s; char padding[PAD - sizeof(s_t)]; };' \
        '_Static_assert(sizeof(struct s) <= PAD, "too large");'
    for compiler in gcc clang; do
        for size in 8 40; do
            CC=$compiler abigate dump -c abigate.ini --layout-header private.h -D SIZE=$size -o dump
            run -0 abigate layout dump s padded --format json
            [[ $(jq -c '[.types[].size] | sort' <<<"$output") == "[$size,$((size > 32 ? size : 32))]" ]]
        done
    done

    echo 'struct other { char padding[1 - sizeof(long)]; };' >>private.h
    run -2 abigate dump -c abigate.ini --layout-header private.h -D SIZE=8
    says "private.h:5"
}
