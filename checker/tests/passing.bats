#!/usr/bin/env bats
# How values travel: conventions, switches, and the oracle's quick sample. See docs/oracle.md.

load helpers

ORACLE=${ABIGATE%/*}/oracle/oracle
WIDE='typedef float v __attribute__((vector_size(32))); float first(v x) { return x[0]; }'

@test "changes to conventions, switches and register classes" {
    "$BATS_TEST_DIRNAME/verdicts/run-cases" "$ABIGATE" . "$BATS_TEST_DIRNAME/passing/calls.cases"
}

@test "a baseline that did not look at passing still passes, and says so" {
    library libx.so "$WIDE
        struct s { float a; int : 32; double b; }; long take(struct s s, long n) { return n + 1; }
        __attribute__((ms_abi)) int far(int a) { return a; } long double wide;" \
        -mavx -mlong-double-128 -Wno-psabi
    abigate dump libx.so -o new.abi
    grep -q 'first .* convention=' new.abi
    grep -q 'far .* convention=' new.abi
    grep -q 'unnamed-bits-low' new.abi
    grep -q 'ieee long double' new.abi
    sed -E '1s/2/1/; /^#measured/d; s/ convention=[0-9]+| unnamed-bits-low|ieee //' new.abi >old.abi
    run -0 abigate diff old.abi libx.so --fail-on any
    says "the baseline is older"
    run -0 abigate diff new.abi libx.so --fail-on any
    never_says "the baseline is older"
}

@test "what the debug information leaves open is listed as a limit" {
    LIBRARY_CC=clang library clang.so 'typedef float v __attribute__((vector_size(32))); v make(void) { return (v){1}; }'
    run -0 abigate diff clang.so clang.so
    says "wide vectors"
    local source='struct s { float a; int : 32; double b; }; long take(struct s s, long n) { return n + 1; }'
    library plain.so "$source" -O0
    library optimised.so "$source"
    run -0 abigate diff plain.so optimised.so
    says "unnamed bit-fields"
}

@test "a function without code, whose parameters clang drops, is not checked rather than broken" {
    local source='void never(int a, char *b) { __builtin_unreachable(); } int get(void) { return 1; }'
    library old.so "$source"
    LIBRARY_CC=clang library new.so "$source"
    run -2 abigate diff old.so new.so
    says never
    never_says parameter-count-changed
}

@test "each processor has the vector registers that gcc gives it" {
    local processor count=0 flags
    echo 'typedef char v8 __attribute__((vector_size(8))), v16 __attribute__((vector_size(16))),
              v32 __attribute__((vector_size(32))), v64 __attribute__((vector_size(64)));
          v8 (*MMX)(void); v16 (*SSE)(void); v32 (*AVX)(void); v64 (*AVX512F)(void);' >callbacks.c
    for processor in $(LC_ALL=C gcc -m32 -march=unknown -c callbacks.c 2>&1 |
        sed -n 's/.*switch are: \([^;]*\).*/\1/p'); do
        [ "$processor" != native ] || continue
        flags=(-m32 "-march=$processor" -w)
        gcc "${flags[@]}" -g -c callbacks.c
        abigate dump callbacks.o | awk '/convention=/ { print $2 }' | sort >deduced
        gcc "${flags[@]}" -dM -E callbacks.c |
            sed -nE 's/^#define __(MMX|SSE|AVX|AVX512F)__ .*/\1/p' | sort | diff - deduced ||
            { echo "$processor" && false; }
        count=$((count + 1))
    done
    ((count > 50))
}

@test "no old program misbehaves under a pass, on six targets, with gcc, clang and switches" {
    run -0 "$ORACLE" "$ABIGATE" --pairs 300 --batch-size 20
    never_says "fails with its own library"
    local pairs misbehaving false_passes false_alarms
    read -r _ pairs misbehaving false_passes false_alarms _ <<<"${lines[-1]}"
    ((pairs == 300 && false_passes == 0 && misbehaving > 75 && false_alarms < 45))
}

@test "the oracle catches a checker that passes everything" {
    printf '#!/bin/sh\necho {}\n' >lenient
    chmod +x lenient
    run -1 "$ORACLE" lenient --pairs 20
    says "false-pass with headers"
}

@test "a pair has the same verdicts alone as in its batch" {
    local pair
    "$ORACLE" "$ABIGATE" --abidiff abidiff --only 0 --batch-size 6 --verbose | grep '^0:' >together
    for pair in 0 1 2 3 4 5; do
        "$ORACLE" "$ABIGATE" --abidiff abidiff --only "0:$pair" --verbose | grep '^0:'
    done >alone
    diff together alone
    grep -q ': break with' alone
    grep -q ': pass with' alone
}

@test "a struct that leaves its registers on AArch64 is a break" {
    # -fpcc-struct-return, and under clang a bit-field of no width in a struct of floats.
    for pair in 86:3 128:54 152:48; do
        run -0 "$ORACLE" "$ABIGATE" --only $pair --verbose
        says ": break with headers"
    done
}
