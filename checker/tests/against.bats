#!/usr/bin/env bats
# check --against: a branch cannot pass by changing what it is checked against.

load helpers
load gate

commit_as_main() {
    git init -q -b main
    git add -A
    git -c user.name=test -c user.email=test@example.invalid commit -q -m main
}

# The project is in a folder of the repository, as paths in a commit start from the top.
setup_file() {
    export GIT_CONFIG_GLOBAL=/dev/null
    mkdir -p "$BATS_FILE_TMPDIR/repository/project"
    cd "$BATS_FILE_TMPDIR/repository/project" || return
    padded_project
    measure debug -DEXTRA=24
    measure plain
    mkdir abi-baselines
    cp measured/plain.abi abi-baselines/v1.abi
    add_config '[promise stable]' 'baseline = v1' 'targets = debug'
    abigate accept
    cd ..
    commit_as_main
}

setup() {
    cp -r "$BATS_FILE_TMPDIR/repository/." "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR/project" || return
}

# rewrite TARGET: makes the plain check pass by starting the target's baseline afresh.
rewrite() {
    rm "abi-baselines/$1.abi"
    abigate accept >/dev/null
    abigate check >/dev/null
}

@test "an addition fails until it is accepted, and then merges" {
    run -0 abigate check --against main
    echo 'int private_helper(void);' >>api.h
    measure plain -DHELPER
    run -1 abigate check --against main
    run -0 abigate accept
    run -0 abigate check --against main
    cd ..
    run -0 abigate check -c project/abigate.ini --against main
}

@test "a new target merges" {
    cp measured/plain.abi measured/fresh.abi
    run -0 abigate accept
    run -0 abigate check --against main
}

@test "a break cannot pass by rewriting its baseline" {
    measure plain -DNO_RANK
    rewrite plain
    run -1 abigate check --against main
    says symbol-removed
    says main:plain
    measure_headers plain -DNO_RANK
    run -1 abigate check --against main
    says symbol-removed
}

@test "a break cannot pass by dropping a part of its baseline" {
    measure_headers plain
    rewrite plain
    run -1 abigate check --against main
    says "check-removed  target plain exports"
}

@test "a waived break merges, and its waiver is listed" {
    measure plain -DNO_RANK
    waive symbol-removed comm_rank function none
    run -0 abigate accept
    run -0 abigate check --against main
    says "nobody uses it"
    run -0 abigate check --against main --format json
    [ "$(jq -r '.added_waivers[].subject' <<<"$output")" = comm_rank ]
    git -c user.name=test -c user.email=test@example.invalid commit -qam waived
    run -0 abigate check --against main --format json
    [ "$(jq '.added_waivers | length' <<<"$output")" = 0 ]
}

@test "accept --against records a waiver that only the other commit needs" {
    measure plain -DTAG=8
    rewrite plain
    waive constant-value-changed API_TAG 7 8
    run -1 abigate check
    says waiver-stale
    run -0 abigate accept --against main
    run -0 abigate check
    run -0 abigate check --against main
}

@test "a break cannot pass by rewriting or deleting a promise" {
    measure debug -DEXTRA=24 -DTAG=8
    cp measured/debug.abi abi-baselines/v1.abi
    rewrite debug
    run -1 abigate check --against main --no-drift
    says main:v1
    says constant-value-changed

    git checkout -q .
    sed -i '/promise/,$d' abigate.ini
    rm abi-baselines/v1.abi
    run -0 abigate check
    run -1 abigate check --against main
    says "check-removed  promise stable"
}

@test "an overflow cannot pass by raising or deleting its budget" {
    sed -i 's/size = 64/size = 128/' abigate.ini
    measure_headers plain -DPAD=128 -DEXTRA=60
    run -0 abigate check --only plain --no-drift
    run -1 abigate check --only plain --no-drift --against main
    says pad-size-changed
    says "12 bytes over PAD"
    says "extra (new, 60 bytes)"

    git checkout -q .
    sed -i '/pad comm/,/^size/d' abigate.ini
    abigate dump libcomm.so -c abigate.ini --header api.h -o measured/plain.abi
    run -1 abigate check --only plain --no-drift --against main
    says "check-removed  pad comm"
    paste_waivers
    run -0 abigate check --only plain --no-drift --against main
}

@test "renaming a pad or a promise removes no check" {
    sed -i 's/pad comm/pad communicator/; s/promise stable/promise first/' abigate.ini
    run -0 abigate accept
    run -0 abigate check --against main
}

@test "a break cannot pass by ignoring its constant" {
    sed -i 's/= TAG/= TAG API_*/' abigate.ini
    measure plain -DTAG=8
    run -0 abigate accept
    run -0 abigate check
    run -1 abigate check --against main
    says "check-removed  ignore-constants API_*"
    paste_waivers
    run -0 abigate check --against main
    run -0 abigate check
}

@test "a target cannot vanish, nor hide as a promised release" {
    rm measured/plain.abi
    add_config '[promise hiding]' 'baseline = plain'
    run -0 abigate check
    run -1 abigate check --against main
    says "check-removed  target plain"
    git checkout -q abigate.ini
    rm abi-baselines/plain.abi
    run -1 abigate check --against main --only debug
    says "check-removed  target plain"
}

@test "a target cannot lose its library, a header, a define or its types" {
    mkdir ../other
    cd ../other
    library libx.so 'int f(void) { return 0; }'
    echo 'int f(void);' >f.h
    echo '#define G 1' >g.h
    abigate init libx.so --header f.h --header g.h -D WIDE
    commit_as_main
    run -0 abigate check --against main
    sed -i '/^library/d; /^define/d; s/^header = g.h/symbols-only = yes/' abigate.ini
    run -1 abigate check --against main --verbose
    says "check-removed  target libx library"
    says "check-removed  target libx header g.h"
    says "check-removed  target libx types"
    says "check-removed  target libx define WIDE"
    git checkout -q abigate.ini
    sed -i 's|libx.so|abi-baselines/libx.abi|' abigate.ini
    run -2 abigate check --against main
    says "not an ELF library"
}

@test "a commit that is unknown, or lacks the config, is no pass" {
    run -2 abigate check --against nowhere
    says "no such commit"
    run -2 abigate check --against ''
    run -2 abigate check --against=--all
    mv abigate.ini renamed.ini
    run -2 abigate check -c renamed.ini --against main
    says "needs a commit that has the config"
}
