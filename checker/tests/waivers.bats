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
