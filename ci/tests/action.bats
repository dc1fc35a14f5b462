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
