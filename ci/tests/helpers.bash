bats_require_minimum_version 1.5.0

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export ABIGATE=${ABIGATE:-$ROOT/build/abigate}

# The caller's settings, as in `make test CELLS=...`, must not change what is tested.
unset CELLS FULL CROSS HEADERS_ONLY OMPI_SRC BASELINES MEASURED AGAINST BINDINGS BINDINGS_PREFIX MAKEFLAGS

# with_library SCRIPT ARGUMENT...: runs shell code as a script in ci/ would run it.
with_library() {
    bash -c "source \"\$0/ci/lib/common.sh\"; source \"\$0/ci/lib/user-source.sh\"; $1" "$ROOT" "${@:2}" 3>&-
}

# gate ACTION [VARIABLE=VALUE...]: runs ci/gate with its output in the test's folder.
gate() {
    env ABIGATE_OUTPUT="$BATS_TEST_TMPDIR/output" "${@:2}" "$ROOT/ci/gate" "$1" 3>&-
}

# report JQ-FILTER: reads the last gate run's JSON report.
report() {
    jq -r "$1" "$BATS_TEST_TMPDIR/output/reports/abi-check.json"
}

# failing RULE JQ-FILTER: prints, sorted on one line, the distinct values that the filter gives for
# the failing findings of that rule.
failing() {
    report "[.findings[] | select(.fails and .rule == \"$1\") | $2] | unique | join(\" \")"
}

# add_patch RELEASE FILE SED-SCRIPT: ends a private copy of the series with a patch for that edit.
add_patch() {
    local tree
    # shellcheck disable=SC2016 # the inner shell expands this
    tree=$(with_library 'fixed_tree "$1"' "$1")
    export CORE_FIXES=$BATS_TEST_TMPDIR/core-fixes
    if [[ ! -d $CORE_FIXES ]]; then
        mkdir "$CORE_FIXES"
        cp -r "$ROOT"/core-fixes/[0-9]* "$CORE_FIXES"
    fi
    # diff exits 1 when the edit changed something.
    sed -E "$3" "$tree/src/$2" |
        diff -u --label "a/$2" --label "b/$2" "$tree/src/$2" - >"$CORE_FIXES/$1/edit.patch" && return 1
    printf '\nedit.patch\n' >>"$CORE_FIXES/$1/series"
}
