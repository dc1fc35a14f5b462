#!/usr/bin/env bats
# check and accept: pad budgets, drift and promises.

load helpers
load gate

setup_file() {
    mkdir "$BATS_FILE_TMPDIR/project"
    cd "$BATS_FILE_TMPDIR/project" || return
    padded_project
    measure plain
    measure debug -DEXTRA=24
    abigate accept
}

setup() {
    cp -r "$BATS_FILE_TMPDIR/project/." "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
}

promise_v1() {
    cp abi-baselines/plain.abi abi-baselines/v1.abi
    add_config '[promise stable]' 'baseline = v1' "$@"
}

@test "an accepted project passes, with the use of each pad" {
    run -0 abigate check --format json
    [ "$(jq -c '[.pads[] | [.target, .used, .limit]]' <<<"$output")" = '[["debug",40,64],["plain",16,64]]' ]
    cmp measured/plain.abi abi-baselines/plain.abi
    grep -q extra layouts/debug.txt
}

@test "an overflow names the target, the excess and the members that grew" {
    measure_headers debug -DEXTRA=24 -DNAME_LENGTH=40
    run -1 abigate check
    says pad-exceeded
    says debug
    says "8 bytes over PAD"
    says "super.name (8 -> 40 bytes)"
    says "does not fit is extra"
    says "Undo or waive each break"

    measure_headers plain -DEXTRA=52
    run -1 abigate check --only plain
    says "extra (new, 52 bytes)"
}

@test "a struct that fills its pad exactly fits" {
    measure_headers plain -DEXTRA=48
    run -0 abigate check --no-drift
}

@test "an overflow without a baseline names the largest members" {
    measure_headers fresh -DEXTRA=52
    run -1 abigate check --only fresh --no-drift
    says "largest members are extra (52 bytes), super (8 bytes)"
}

@test "a raised pad breaks the promised size, with or without a library" {
    measure_headers plain -DPAD=128
    run -1 abigate check --no-drift
    says pad-size-changed
    says "64 -> 128"
    says "PAD is 128"
    measure plain -DPAD=128
    run -1 abigate accept
    says pad-size-changed
}

@test "an exported object must have the promised size, whatever its type says" {
    sed -i 's/^object world size=64/object world size=72/' measured/plain.abi
    run -1 abigate check --no-drift
    says "pad-size-changed  world"
    says "64 -> 72"
}

@test "a pad whose type, macro or padded type is missing is no pass" {
    local name
    cp abigate.ini good.ini
    for name in comm_t PAD padded_comm; do
        sed "s/= $name\$/= gone/" good.ini >abigate.ini
        run -2 abigate check --no-drift
        says "[pad comm]"
        says gone
    done
}

@test "a pad applies only to its targets" {
    add_config '[pad other]' 'type = missing' 'limit = 8' 'targets = debug'
    run -0 abigate check --only plain
    run -2 abigate check --only debug
}

@test "an entry that matches nothing is no pass" {
    cp abigate.ini good.ini
    add_config 'targets = plain debug dbeug'
    run -2 abigate check
    says "dbeug, which matches no target"

    cp good.ini abigate.ini
    add_config '[track]' 'types = ba* nothing_*'
    run -2 abigate check
    says "nothing_*, which matches no type"
    never_says "ba*"

    cp good.ini abigate.ini
    promise_v1 'except = *'
    run -2 abigate check
    says "[promise stable] excepts every target"
    run -2 abigate check --promise unstable
    says "--promise unstable matches no promise"
}

@test "no targets, or a target without a measurement, is no pass" {
    run -2 abigate check --only plian
    says "the nearest is plain"
    rm measured/debug.abi
    run -2 abigate check
    says "no measurement"
    run -2 abigate check --only debug
    run -0 abigate check --only plain
    says "left out: debug"
    rm measured/plain.abi
    run -2 abigate check
    says "nothing to check"
    run -2 abigate check --measured abi-baselines
    says "cannot be the measured folder"
}

@test "a proven break is 1 although another target cannot be read" {
    echo rubbish >measured/debug.abi
    run -2 abigate check
    [ "${#lines[@]}" = 1 ]
    says measured/debug.abi:1
    run -2 abigate check --report json:report.json
    grep -q measured/debug.abi report.json
    measure_headers plain -DTAG=8
    run -1 abigate check
    says constant-value-changed
    says measured/debug.abi
}

@test "a change to a tracked layout is drift until it is accepted" {
    measure plain -DSWAP
    run -1 abigate check
    says tracked-layout-changed
    says "make accept"
    run -0 abigate check --no-drift
    run -0 abigate accept
    run -0 abigate check
}

@test "a layout file must show the build, in any line ending" {
    sed -i 's/$/ \r/' layouts/plain.txt abi-baselines/plain.abi
    run -0 abigate check
    sed -i 's/rank/rink/' layouts/plain.txt
    run -1 abigate check
    says "does not show this build"
    rm layouts/plain.txt
    run -1 abigate check
    says "is missing"
    run -0 abigate accept
    run -0 abigate check
}

@test "a new target is drift" {
    cp measured/plain.abi measured/fresh.abi
    run -1 abigate check
    says "no baseline"
    says fresh
}

@test "a private export is no drift, and is recorded all the same" {
    measure plain -DHELPER
    run -0 abigate check
    run -0 abigate accept
    grep -q private_helper abi-baselines/plain.abi
    measure plain
    run -0 abigate check
}

@test "accept writes nothing if any target has a break or cannot be checked" {
    local before
    before=$(recorded)
    measure debug -DEXTRA=16
    measure plain -DNO_RANK
    run -1 abigate accept
    says symbol-removed
    rm measured/plain.abi
    run -2 abigate accept
    [ "$(recorded)" = "$before" ]
}

@test "unmeasured exports are named, and accept leaves them alone" {
    local exports
    exports=$(sed -n '/^part exports/,$p' abi-baselines/plain.abi)
    [[ $exports == *comm_rank* ]]
    measure_headers plain -DSWAP
    run -0 abigate accept
    says "wrote abi-baselines/plain.abi"
    [ "$(sed -n '/^part exports/,$p' abi-baselines/plain.abi)" = "$exports" ]
    run -0 abigate check
    says "exports were not compared"
    measure plain -DSWAP
    run -0 abigate check
    never_says "exports were not compared"
}

@test "a part that the baseline lacks is drift" {
    measure_headers fresh
    run -0 abigate accept --only fresh
    cp measured/plain.abi measured/fresh.abi
    run -1 abigate check
    says "lacks this part"
}

@test "accepting headers alone does not let a function vanish from the library" {
    measure_headers plain -DNO_RANK
    run -0 abigate accept
    measure plain -DNO_RANK
    run -1 abigate accept
    says symbol-removed
    says comm_rank
}

@test "a promise holds although the target's baseline is rewritten" {
    promise_v1 'except = debug'
    run -0 abigate check
    measure plain -DNO_RANK
    cp measured/plain.abi abi-baselines/
    run -1 abigate check
    says symbol-removed
    says "[promise stable]"
    run -1 abigate accept
    run -0 abigate check --no-promises
}

@test "a promise that cannot be compared is no pass" {
    promise_v1
    abigate dump libcomm.so -o abi-baselines/v1.abi
    measure_headers plain
    run -2 abigate check
    says "in common"
    rm abi-baselines/v1.abi
    run -2 abigate check
    says "[promise stable]"
    says v1.abi
}

@test "other folders of baselines and layouts leave the config's alone" {
    local before
    promise_v1
    before=$(recorded)
    measure plain -DSWAP
    run -0 abigate accept --baselines mine --layouts mine/layouts
    run -0 abigate check --baselines mine --layouts mine/layouts
    [ "$(recorded)" = "$before" ]
}

@test "a write that fails leaves the old baseline whole" {
    local before
    before=$(recorded)
    measure plain -DSWAP
    # shellcheck disable=SC2016 # for the inner shell
    run -2 bash -c 'trap "" XFSZ; ulimit -f 0; "$1" accept 2>&1 | cat; exit "${PIPESTATUS[0]}"' - "$ABIGATE"
    [ "$(recorded)" = "$before" ]
}

@test "paths are relative to the config" {
    cd /
    run -0 abigate check -c "$BATS_TEST_TMPDIR/abigate.ini"
}
