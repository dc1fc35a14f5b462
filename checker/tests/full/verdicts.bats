#!/usr/bin/env bats
# The cases of ../verdicts.bats give the same findings under clang.

load ../helpers

@test "every case under clang" {
    # Otherwise it leaves out each class that a case does not construct.
    printf '#!/bin/sh\nexec clang++ -fstandalone-debug "$@"\n' >clang++
    chmod +x clang++
    for cases in "$REPO_ROOT"/checker/tests/verdicts/*.cases; do
        CASE_CC=clang CASE_CXX="$BATS_TEST_TMPDIR/clang++" \
            "$REPO_ROOT/checker/tests/verdicts/run-cases" "$ABIGATE" "$(mktemp -dp .)" "$cases"
    done
}
