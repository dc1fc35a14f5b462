#!/usr/bin/env bats
# The life of a waiver: pasted, used, recorded, expired and stale.

load helpers
load gate

@test "a pasted waiver lets accept record a break, and is not stale afterwards" {
    plain_project 'struct s { int a; char b[4]; }; int f(struct s *s) { return s->a; } int g;'
    library libx.so 'struct s { float a; char b[4]; }; int f(struct s *s) { return s->a; }'
    run -1 abigate check
    paste_waivers
    run -1 abigate check
    says "abigate accept"
    never_says "[waiver"
    run -0 abigate accept
    run -0 abigate check

    library libx.so 'struct s { float a; char b[4]; }; int f(struct s *s) { return s->a; } int h;'
    run -0 abigate accept
    run -0 abigate check
}

@test "a waiver without a reason is refused" {
    plain_project 'char table[8];'
    library libx.so 'char table[16];'
    run -1 abigate check
    sed -n '/\[waiver/,/reason =/p' <<<"$output" >>abigate.ini
    run -2 abigate accept
    says "abigate.ini:8: reason: say why"
}

@test "a waiver hides no other change to its subject" {
    plain_project 'char table[8];'
    waive object-size-changed table 8 16
    library libx.so 'char table[32];'
    run -1 abigate accept
    run -1 abigate check
    says waiver-stale
    says "but the change is object-size-changed, 8 -> 32"
    library libx.so 'char table[16];'
    run -0 abigate accept
    library libx.so 'char table[32];'
    run -1 abigate accept
}

@test "a glob covers a family, and only that family" {
    plain_project 'void old_a(void) {} void old_b(int n) {} void kept(void) {} int v;'
    waive symbol-removed 'old_*' function none
    library libx.so 'int v;'
    run -1 abigate accept
    says kept
    library libx.so 'void kept(void) {} int v;'
    run -0 abigate accept
    run -0 abigate check
}

@test "a finding about several objects needs a waiver for each" {
    plain_project 'struct t { char c[8]; } a, b;'
    library libx.so 'struct t { char c[16]; } a, b;'
    run -1 abigate check
    paste_waivers
    cp abigate.ini both.ini
    sed -i 's/subject = a, b/subject = a/' abigate.ini
    run -1 abigate accept
    run -0 abigate accept -c both.ini
}

@test "a waiver holds through its last day, and then fails check and waives nothing" {
    plain_project 'char table[8];'
    library libx.so 'char table[16];'
    # A minute ahead, in case midnight passes during the test.
    waive object-size-changed table 8 16 "expires = $(date -u -d '1 minute' +%F)"
    cp abigate.ini current.ini
    sed -i "s/^expires.*/expires = $(date -u -d yesterday +%F)/" abigate.ini
    run -1 abigate accept
    run -0 abigate accept -c current.ini
    run -0 abigate check -c current.ini
    run -1 abigate check
    says waiver-expired
    says abigate.ini:3
}

@test "a waiver that nothing uses is stale" {
    plain_project 'char table[8];'
    cp abigate.ini clean.ini
    waive object-size-changed table 8 16
    run -1 abigate check
    says waiver-stale
    cp clean.ini abigate.ini
    waive symbol-removed never_existed function none
    run -1 abigate check
    says waiver-stale
}

@test "a waiver goes stale when its recorded change is undone" {
    plain_project 'void f(void) {} int v;'
    waive symbol-removed f function none
    library libx.so 'int v;'
    run -0 abigate accept
    library libx.so 'void f(void) {} int v;'
    run -0 abigate accept
    run -1 abigate check
    says waiver-stale
}

@test "the record of accepted changes waives nothing, and forgets deleted waivers" {
    plain_project 'void f(void) {} int v;'
    cp abi-baselines/x.abi old.abi
    cp abigate.ini clean.ini
    waive symbol-removed f function none
    library libx.so 'int v;'
    run -0 abigate accept
    grep -q 'subject = f' abi-baselines/accepted.ini
    cp clean.ini abigate.ini
    cp abi-baselines/x.abi new.abi
    cp old.abi abi-baselines/x.abi
    run -1 abigate accept
    cp new.abi abi-baselines/x.abi
    run -0 abigate accept
    run -1 grep 'subject = f' abi-baselines/accepted.ini
}

@test "a waiver that an unmeasured part or target needs is not stale" {
    padded_project
    measure old
    measure new -DNO_RANK
    mkdir abi-baselines
    cp measured/old.abi abi-baselines/v1.abi
    add_config '[promise stable]' 'baseline = v1'
    waive symbol-removed comm_rank function none
    run -0 abigate accept
    run -0 abigate check
    run -0 abigate check --only old
    run -0 abigate check --no-promises
    measure_headers new -DNO_RANK
    run -0 abigate check

    waive symbol-removed comm_size function none
    run -0 abigate check --only new
    run -1 abigate check
    says waiver-stale
    says comm_size
}

@test "waivers may have a file of their own, which holds nothing else" {
    plain_project 'char table[8];'
    library libx.so 'char table[16];'
    mv abigate.ini main.ini
    touch abigate.ini
    waive object-size-changed table 8 16
    printf '[abigate]\nwaivers = abigate.ini\n' >>main.ini
    run -0 abigate accept -c main.ini
    add_config '[public]'
    run -2 abigate check -c main.ini
    says "abigate.ini:7: this file is for [waiver] sections alone"
}

@test "the values that hold a hash are those that 0.1.0 printed" {
    local use='int use(struct moved *m, struct bits *b, enum renumbered r) { return 0; }'
    library old.so "struct moved { int a, b, c, d, e, f; }; enum renumbered { R_A, R_B, R_C, R_D, R_E };
        struct bits { unsigned a : 4, b : 3, c : 2, d : 1, e : 5; }; $use"
    library new.so "struct moved { int f, e, d, c, b, a; }; enum renumbered { R_A = 10, R_B, R_C, R_D, R_E };
        struct bits { unsigned d : 1, c : 2, b : 3, a : 4, e : 5; }; $use"
    waive member-moved 'struct bits.a' 'a at 0, b at 0 bit 4, c at 0 bit 7 and 1 more (75c2158e)' \
        'a at 0 bit 6, b at 0 bit 3, c at 0 bit 1 and 1 more (4e3ed7f3)'
    waive member-moved 'struct moved.a' 'a at 0, b at 4, c at 8 and 3 more (bb57c1b3)' \
        'a at 20, b at 16, c at 12 and 3 more (4176b15c)'
    waive enumerator-value-changed R_A 'R_A = 0, R_B = 1, R_C = 2 and 2 more (7cd5fd28)' \
        'R_A = 10, R_B = 11, R_C = 12 and 2 more (44f150f4)'
    run -0 abigate diff old.so new.so -c abigate.ini
    says "PASS: 3 waived"
    run -1 abigate diff old.so new.so --verbose --report sarif:report.sarif
    says "[waiver struct-moved-a-2a404f]"
    [ "$(jq -r '[.runs[0].results[].partialFingerprints[]] | sort | join(" ")' report.sarif)" = \
        "539cd4d8e2979b18 58ace73698259fbd 69b0e1820c4e5129" ]
}

cxx_project() {
    LIBRARY_CC=g++ plain_project 'int keep; namespace ns { struct T { T(); }; T::T() {}
        int f(int, char *) { return 0; } int f(int, char const *) { return 1; } }'
}

@test "a C++ waiver is printed demangled, and works when it is pasted" {
    cxx_project
    LIBRARY_CC=g++ library libx.so 'int keep;'
    run -1 abigate check --verbose
    says "ns::f(int, char*)"
    paste_waivers
    run ! grep _Z abigate.ini
    run -0 abigate accept
    run -0 abigate check
    never_says "note:"
}

@test "a C++ subject may be mangled or spaced in any way, and covers no other overload" {
    cxx_project
    cp abigate.ini clean.ini
    cp -r abi-baselines clean
    LIBRARY_CC=g++ library libx.so 'int keep; namespace ns { struct T { T(); }; T::T() {} }'
    waive symbol-removed 'ns::f(int,char *)' function none
    run -1 abigate accept
    says "subject = ns::f(int, char const*)"$'\n'
    local subjects
    for subjects in 'ns::f(int, const char *), ns::f(int, char*)' '_ZN2ns1fEiPc, _ZN2ns1fEiPKc' 'ns::f(*)'; do
        cp clean.ini abigate.ini
        cp clean/x.abi abi-baselines/
        waive symbol-removed "$subjects" function none
        run -0 abigate accept
        run -0 abigate check
    done
}

@test "a waiver for a removal covers a Fortran procedure that moved, and a copy that went" {
    local side
    for side in old new; do
        printf 'module %s\ncontains\nsubroutine s()\nend subroutine\nend module\n' "$side" >m.f90
        gfortran -g -fPIC -shared m.f90 -o "$side.so"
    done
    waive symbol-removed old::s function none
    run -0 abigate diff old.so new.so -c abigate.ini
    says "waived  symbol-moved"

    LIBRARY_CC=g++ library old.so '__attribute__((used)) inline int copy() { return 1; } int f() { return 0; }'
    LIBRARY_CC=g++ plain_project 'int f() { return 0; }'
    abigate dump old.so -o abi-baselines/v1.abi
    add_config '[promise v1]' 'baseline = v1'
    waive symbol-removed _Z4copyv function none
    run -0 abigate check
}

@test "a waiver that does not apply is pointed out by accept and diff" {
    plain_project 'char table[8]; int g;'
    cp libx.so old.so
    library libx.so 'char table[16];'
    waive object-size-changed table '*' 16
    waive symbol-removed g object none 'expires = 2001-01-01'
    waive symbol-removed tabel object none
    run -1 abigate accept
    says "abigate.ini:3: [waiver w2] does not apply"
    says "old and new are literal values, not globs"
    says "does not apply: it expired on 2001-01-01"
    run -1 abigate diff old.so libx.so -c abigate.ini
    says "[waiver w2] does not apply"
    says "no finding here uses the waiver w15"
}

@test "a subject that a waiver does not need is pointed out" {
    plain_project 'int f, g;'
    library libx.so 'int f;'
    waive symbol-removed 'g, h' object none
    run -0 abigate accept
    run -0 abigate check
    says "[waiver w2] is not needed for h"
}

@test "tens of thousands of waivers are recorded and read back" {
    exports() {
        printf '%s\n' 'abigate-baseline 1' 'architecture x86-64 64-bit little-endian' 'part exports'
        seq -f 'function a_name_that_is_cut_short_in_a_waiver_%g name-only' 0 "$1"
        echo end
    }
    mkdir measured abi-baselines
    exports 20000 >abi-baselines/x.abi
    exports 0 >measured/x.abi
    printf '[abigate]\nmeasured = measured\n' >abigate.ini
    seq 20000 | sed 's/.*/[waiver w&]\nrule=symbol-removed\nsubject=*_&\nold=function\nnew=none\nreason=x/' >>abigate.ini
    run -0 abigate accept
    run -0 abigate check
    says "PASS: no findings"
}
