#!/usr/bin/env bats
# The GitHub action's script, on a small project.

load helpers

build() {
    echo "$1" >x.h
    echo '#include "x.h"
        int area(struct box *box) { return box->width; }' | gcc -g -shared -x c -I. -o libx.so -
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export CONFIG=abigate.ini REPORTS=reports AGAINST='' GITHUB_STEP_SUMMARY=$PWD/summary
    build 'struct box { int width, height; }; int area(struct box *);'
    "$ABIGATE" init libx.so --header x.h
    git init -q
    git add .
    git -c user.name=test -c user.email=test@example.invalid commit -qm first
}

@test "action: an unchanged project passes, and has every report" {
    AGAINST=HEAD run -0 "$ROOT/ci/github/action/check"
    [ "$(echo reports/*)" = "$(echo reports/abi-check.{html,json,md,sarif,xml})" ]
}

@test "action: a break fails, and reaches the job summary" {
    build 'struct box { int height, width; }; int area(struct box *);'
    run -1 "$ROOT/ci/github/action/check"
    grep -q 'struct box' summary
}

commit() {
    git -c user.name=test -c user.email=test@example.invalid commit -qam "$1"
}

@test "action: the SARIF for GitHub has the open findings, and not the waived ones" {
    build $'#define KEPT 1\n#define WAIVED 1\nstruct box { int width, height; }; int area(struct box *);'
    "$ABIGATE" accept
    commit constants
    sed -i 's/WAIVED 1/WAIVED 2/' x.h
    printf '%s\n' '[waiver w]' rule=constant-value-changed subject=WAIVED old=1 new=2 reason=test >>abigate.ini
    "$ABIGATE" accept
    sed -i 's/KEPT 1/KEPT 2/' x.h
    run -1 "$ABIGATE" check --against HEAD --format sarif -o plain.sarif
    [ "$(jq '[.runs[].results[] | select(.suppressions)] | length' plain.sarif)" -eq 1 ]
    AGAINST=HEAD run -1 "$ROOT/ci/github/action/check"
    jq -e '[.runs[].results[] | select(.suppressions | not)] == input.runs[0].results' plain.sarif reports/abi-check.sarif
    grep -q KEPT reports/abi-check.sarif
}

@test "action: a pull request is compared with the commit that it merges into, not with a stale base.sha" {
    stale=$(git rev-parse HEAD)
    build 'struct box { int width, height; }; int area(struct box *); enum { ADDED = 1 };'
    "$ABIGATE" accept
    commit 'the target moves on'
    target=$(git rev-parse HEAD)
    git checkout -q "$stale" -- .
    commit 'the request takes ADDED away again, baseline and all'
    head=$(git rev-parse HEAD)
    git checkout -q --detach "$target"
    git -c user.name=test -c user.email=test@example.invalid merge -q --no-ff -m merge "$head"
    jq -n --arg base "$stale" --arg head "$head" '{pull_request: {base: {sha: $base}, head: {sha: $head}}}' >event
    AGAINST=$stale GITHUB_EVENT_PATH='' run -0 "$ROOT/ci/github/action/check"
    AGAINST=$stale GITHUB_EVENT_PATH=event run -1 "$ROOT/ci/github/action/check"
    [[ $output == *ADDED* ]]
    # A commit that the user chose, and a checkout of the branch itself, are left alone.
    [ "$(GITHUB_EVENT_PATH=event "$ROOT/ci/github/merge-target" v1.0)" = v1.0 ]
    git checkout -q "$head"
    [ "$(GITHUB_EVENT_PATH=event "$ROOT/ci/github/merge-target" "$stale")" = "$stale" ]
}

@test "action: a checkout that belongs to another user, as in a container, is checked" {
    export GIT_TEST_ASSUME_DIFFERENT_OWNER=1 HOME=$PWD GITHUB_WORKSPACE=$PWD
    run -2 "$ABIGATE" check --against HEAD
    AGAINST=HEAD run -0 "$ROOT/ci/github/action/check"
    [ ! -e .gitconfig ]
}
