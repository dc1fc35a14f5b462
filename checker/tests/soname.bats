#!/usr/bin/env bats
# What a new soname does to the verdict.

load helpers
load gate
load reports

# release FILE SONAME SOURCE-TEXT
release() {
    library "$1" "$3" "-Wl,-soname,$2"
}

said_once() {
    [ "$(grep -cF -- "$1" <<<"$output")" = 1 ]
}

commit_as_main() {
    GIT_CONFIG_GLOBAL=/dev/null git init -q -b main
    git add -A
    git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -q -m main
}

@test "a correct bump lists the breaks, and passes only when that is asked for" {
    release old.so libx.so.1 'int f, g;'
    release new.so libx.so.2 'int f;'
    run -1 abigate diff old.so new.so
    says "symbol-removed  g"
    said_once "and have one: libx.so.2"
    says --allow-soname-bump
    never_says "fix:"
    never_says "[waiver"
    run -0 abigate diff old.so new.so --allow-soname-bump --report json:report.json
    says "PASS: 2 breaks under a new soname"
    says "symbol-removed  g"
    holds '.sections[0].soname_bump == "correct" and all(.findings[]; .fails | not)' report.json
    follows_schema report report.json
}

@test "breaks without a bump, and a bump without a break, are each said once" {
    release old.so libx.so.1 'int f, g; char h[1];'
    release new.so libx.so.1 'int f; char h[2];'
    run -1 abigate diff old.so new.so --allow-soname-bump
    said_once soname
    says "such as libx.so.2"
    release new.so libx.so.2 'int f, g, more; char h[1];'
    run -1 abigate diff old.so new.so --allow-soname-bump
    said_once "could have stayed libx.so.1"
    never_says "Keep the soname"
}

@test "a bump goes forward, in whichever way the soname is numbered" {
    local step
    for step in "0 libx.so.9 libx.so.10" "0 libx-1.2.so libx-1.3.so" "0 libx.so libx.so.1" \
        "0 libx.so.3 libx2.so.0" "1 libx.so.2 libx.so.1" "1 libx.so.1 libx.so" "1 libx.so.1.1 libx.so.1"; do
        read -r status old new <<<"$step"
        release old.so "$old" 'int f, g;'
        release new.so "$new" 'int f;'
        run "-$status" abigate diff old.so new.so --allow-soname-bump
    done
}

@test "one library's bump does not excuse another" {
    mkdir old new
    release old/libx.so.1 libx.so.1 'int f, g;'
    release new/libx.so.2 libx.so.2 'int f;'
    release old/liby.so.1 liby.so.1 'int a, b;'
    release new/liby.so.1 liby.so.1 'int a;'
    run -1 abigate diff old new --allow-soname-bump --report json:report.json
    holds '[.findings[] | select(.fails) | .subject] == ["b"]' report.json
}

@test "after a correct bump, accept and the merge need no waiver, but a promise does" {
    add_config '[target x]' 'library = libx.so'
    release libx.so libx.so.1 'int f, g;'
    abigate accept
    cp abi-baselines/x.abi v1.abi
    commit_as_main
    release libx.so libx.so.1 'int f;'
    run -1 abigate accept
    said_once "or give the library a new soname"
    release libx.so libx.so.2 'int f, g;'
    run -1 abigate accept
    said_once "could have stayed"

    release libx.so libx.so.2 'int f;'
    run -1 abigate check
    says "need no waiver. Run \`abigate accept\`"
    run -0 abigate accept
    says "symbol-removed  g"
    run -0 abigate check --against main

    cp abigate.ini bumped.ini
    add_config '[public]' 'private-symbols = f'
    run -1 abigate check --against main
    says "check-removed  private-symbols f"
    cp bumped.ini abigate.ini
    cp v1.abi abi-baselines/
    add_config '[promise v1]' 'baseline = v1'
    run -1 abigate check
    says "[promise v1]"
}
