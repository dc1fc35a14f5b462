#!/usr/bin/env bats
# Strings, floating values, addresses, macros and inline functions in headers.

load helpers
load headers

@test "changes to what programs compile in" { header_cases headers_macros; }

@test "values read the same from any compiler, target and language" {
    sed -En 's|^#define (\w+).* // (\w+) (.*)|\2 \1 = \3|p' "$SAMPLES/values.h" | sort >expected
    for compiler in gcc clang {i686,s390x,powerpc64le,aarch64,riscv64}-linux-gnu-gcc; do
        CC=$compiler abigate dump --header "$SAMPLES/values.h" -o dump
        grep -E '^\w+ \w+ = ' dump | sort | diff expected -
    done
    for compiler in g++ clang++; do
        CXX=$compiler abigate dump --header "$SAMPLES/values.h" --language c++ -o dump
        grep -E '^\w+ \w+ = ' dump | sort | diff expected -
    done
    abigate dump dump | diff dump -
}

@test "a change beyond a double's precision is seen on each target" {
    for compiler in gcc {s390x,powerpc64le}-linux-gnu-gcc; do
        CC=$compiler changes 1 '#define E (1 + 0x1p-60L)' '#define E (1 + 0x1p-61L)'
    done
}

@test "long text is cut short, and still compared whole" {
    local start
    start=$(printf 'word %.0s' {1..100})
    changes 1 "#define TEXT \"${start}a\"" "#define TEXT \"${start}b\""
    run -1 grep '.\{160\}' old.abi
}

@test "a function that a macro defines does not change with its place" {
    local definer='#include <assert.h>
#define GETTER(n) static inline int get_##n(int *p) { assert(p); return p[n]; }'
    changes 0 "$definer"$'\nGETTER(1)' "$definer"$'\n\n\nGETTER(1)'
    says "no findings"
    grep -q get_1 old.abi
}

@test "a baseline without macros passes an unchanged library, and accept adds them" {
    write x.h '#define KEY "a"' '#define WIDE ((__int128)3 << 63)' '#define MODE 4' \
        '#define X_VERSION 2' '#define X_RELEASE (X_VERSION + 1)' \
        '#pragma push_macro("MODE")' '#undef MODE' '#pragma pop_macro("MODE")' \
        '#define FAST(x) ({ extern int slow(int); slow(x); })' \
        '#pragma redefine_extname seek seek64' 'void seek(void);'
    library libx.so 'void seek64(void) {} void slow(void) {}'
    write abigate.ini '[target x]' 'library = libx.so' 'header = x.h'
    # As the first release wrote it.
    write abi-baselines/x.abi 'abigate-baseline 1' 'architecture x86-64 64-bit little-endian' \
        'part headers' 'constant WIDE = 9223372036854775808' 'constant X_RELEASE = 3' \
        'function seek : () -> void' 'part exports' 'unknown calling-convention' 'function seek64 : () -> void' \
        'function slow : () -> void' end
    run -0 abigate check
    says "accept adds them"
    abigate accept
    grep -qx 'string KEY = "a"' abi-baselines/x.abi
    sed -i 's/"a"/"b"/' x.h
    run -1 abigate check
    says constant-value-changed
}

@test "a damaged line of a constant is refused" {
    for line in 'string KEY' 'string KEY =' $'macro M = a\eb' 'constant C = 1 again'; do
        write x.abi 'abigate-baseline 2' 'architecture x86-64 64-bit little-endian' \
            'part headers' "$line" end
        run -2 abigate dump x.abi
        says x.abi:4
    done
}
