#!/usr/bin/env bats
# Every kind of change gets its exact findings. The cases are in verdicts/*.cases.

load helpers
load gate

CASES=$BATS_TEST_DIRNAME/verdicts

run_cases() {
    "$CASES/run-cases" "$ABIGATE" . "$CASES/$1.cases"
}

@test "changes to symbols" { run_cases symbols; }
@test "changes to functions" { run_cases functions; }
@test "changes to structs and unions" { run_cases records; }
@test "changes to enumerators and macros" { run_cases values; }
@test "changes to what is private" { run_cases privacy; }
@test "changes that headers show or hide" { run_cases headers; }

@test "check takes even a compatible change for drift, and a missing baseline too" {
    plain_project 'struct s { char a; int z; }; int get(struct s *p) { return p->z; }'
    library libx.so 'struct s { char a, pad[3]; int z; }; int get(struct s *p) { return p->z; }'
    run -1 abigate check
    says type-respelled
    abigate accept
    run -0 abigate check
    rm abi-baselines/x.abi
    run -1 abigate check
    says baseline-outdated
}

@test "the runner rejects a wrong finding, a missing one, and a witness that proves nothing" {
    cat >wrong.cases <<'END'
== wrong
? symbol-added | get
c int other; `int get(void) { return 1; }~`
== missing
c int other; `int get(void) { return 1; }~`
== idle
? symbol-removed | get
d extern int other;
c int other; `int get(void) { return 1; }~`
w CHECK(other == 0);
END
    run -1 "$CASES/run-cases" "$ABIGATE" . wrong.cases
    says "not ok 1 wrong"
    says "not ok 2 missing"
    says "not ok 3 idle"
    says "the witness contradicts the verdict"
}

# A witness speaks for a break only if that is the one break of its case, and for any other rule
# only if its case has none.
witnessed_rules() {
    awk '
        function end_case(    rule) {
            for (rule in found)
                if (has_witness && breaks == (verdict[rule] == "break")) print rule
            split("", found)
            has_witness = breaks = 0
        }
        NR == FNR { verdict[$1] = $2; next }
        $1 == "==" { end_case() }
        $1 == "?" && !($2 in found) { found[$2]; breaks += verdict[$2] == "break" }
        $1 == "w" { has_witness = 1 }
        END { end_case() }' verdicts "$CASES"/*.cases
}

@test "every rule about a library has a witness, and every other rule has a test" {
    local others=" library-removed library-added tracked-layout-changed pad-exceeded pad-size-changed
                   baseline-outdated waiver-expired waiver-stale check-removed library-unloadable
                   symbol-in-dependency plugin-removed dependency-dropped "
    sed -n 's/^RULE([A-Z_]*, "\([a-z-]*\)", \([A-Z]*\),$/\1 \L\2/p' \
        "$REPO_ROOT"/checker/src/compare/rules/*.def >verdicts
    [ "$(wc -l <verdicts)" = "$(cat "$REPO_ROOT"/checker/src/compare/rules/*.def | grep -c "^RULE(")" ]
    witnessed_rules >witnessed
    while read -r rule _; do
        if [[ $others == *[[:space:]]"$rule"[[:space:]]* ]]; then
            grep -hv -e never_says -e '^ *! ' -e 'run !' "$BATS_TEST_DIRNAME"/*.bats |
                grep -E -- "(says|jq|grep|\[).*\b$rule\b" >/dev/null || echo "$rule"
        else
            grep -qx -- "$rule" witnessed || echo "$rule"
        fi
    done <verdicts >untested
    cat untested
    [ ! -s untested ]
}
