#!/usr/bin/env bats
# The cases of ../verdicts.bats give the same findings under clang.

load ../helpers

@test "every case under clang" {
    for cases in "$REPO_ROOT"/checker/tests/verdicts/*.cases; do
        CASE_CC=clang "$REPO_ROOT/checker/tests/verdicts/run-cases" "$ABIGATE" "$(mktemp -dp .)" "$cases"
    done
}
