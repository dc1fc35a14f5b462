#!/usr/bin/env bats

load helpers
load gate
load reports

FORMATS=(text json sarif junit markdown html)

# all_formats STATUS ARGUMENT...: one run writes report.FORMAT for every format.
all_formats() {
    local format reports=()
    for format in "${FORMATS[@]}"; do
        reports+=(--report "$format:report.$format")
    done
    run "-$1" abigate "${@:2}" "${reports[@]}"
}

xpath() {
    xmllint --xpath "$1" report.junit
}

three_targets() {
    padded_project
    measure a
    measure b
    measure c -DNAME_LENGTH=52
    abigate accept >/dev/null
    measure_headers c -DNAME_LENGTH=52
}

on_terminal() {
    TERM=xterm script -qec "$*" /dev/null </dev/null
}

@test "text has the verdict first, then the worst findings, with a family as one" {
    changed_library
    run -1 abigate diff old.so new.so
    [[ ${lines[0]} == "FAIL: "*" breaks, 1 caution, 1 compatible change (old.so -> new.so)" ]]
    [ "$(grep -oE '^(break|caution|compatible)' <<<"$output" | uniq | xargs)" = "break caution compatible" ]
    says "break  symbol-removed  shape_*_init (6)"
    says "Checked 8 public symbols by type and 0 by name only."
    run -1 abigate diff old.so new.so --verbose
    says "break  symbol-removed  shape_hexagon_init"
    never_says "shape_*"
}

@test "the printed waivers, once they have reasons, make the diff pass" {
    changed_library
    run -1 abigate diff old.so new.so
    sed -n '/^\[waiver/,/^reason/p' <<<"$output" | sed 's/^reason =.*/reason = agreed/' >waivers.ini
    run ! grep -F '*' <(grep ^subject waivers.ini)
    all_formats 0 diff old.so new.so -c waivers.ini
    says "waived  symbol-removed"
    says ": agreed"
    holds '[.runs[0].results[] | select(.properties.verdict == "break")]
           | length > 6 and all(.suppressions[0].justification == "agreed")' report.sarif
    [ "$(xpath 'count(//skipped)')" -gt 6 ]
    [ "$(xpath 'count(//failure)')" = 0 ]
}

@test "a long report is cut to one screen and to GitHub's limit, and says so" {
    many_changes 700
    all_formats 1 diff old.so new.so
    [ "$(wc -l <report.text)" -le 40 ]
    says "--verbose"
    local rule
    for rule in $(jq -r '[.findings[].rule] | unique[]' report.json); do
        says "  $rule  "
    done
    [ "$(wc -c <report.markdown)" -le 65536 ]
    grep -q 'more findings left out for size' report.markdown
    grep -q '600 more are drawn with --verbose' report.html
    run -1 abigate diff old.so new.so --verbose
    [ "$(grep -c '^break' <<<"$output")" = "$(jq '.findings | length' report.json)" ]
}

@test "colour is for a terminal, unless NO_COLOR is set" {
    changed_library
    run -1 on_terminal "$ABIGATE diff old.so new.so --report text:file"
    says $'\e[1;31mFAIL'
    run ! grep $'\e' file
    NO_COLOR=1 run -1 on_terminal "$ABIGATE diff old.so new.so"
    never_says $'\e'
    run -1 abigate diff old.so new.so
    never_says $'\e'
}

@test "C++ names are demangled, and keep their symbol" {
    echo 'namespace n { int f(int) { return 0; } int g() { return 1; } }' >old.cc
    echo 'namespace n { int g() { return 1; } }' >new.cc
    g++ -g -fPIC -shared old.cc -o old.so
    g++ -g -fPIC -shared new.cc -o new.so
    all_formats 1 diff old.so new.so
    says "symbol-removed  n::f(int)"
    says "symbol: _ZN1n1fEi"
    holds '.findings[0] | .subject == "_ZN1n1fEi" and .demangled == "n::f(int)"' report.json
}

@test "JSON follows its schema, and JUnit and SARIF agree with it" {
    changed_library
    all_formats 1 diff old.so new.so
    follows_schema report report.json
    holds '.status == "fail" and .exit_status == 1' report.json
    local all failing
    all=$(jq '.findings | length' report.json)
    failing=$(jq '[.findings[] | select(.fails)] | length' report.json)
    [ "$(xpath 'count(//failure)') $(xpath 'string(/testsuites/@failures)')" = "$failing $failing" ]
    [ "$(xpath 'count(//testcase)')" = "$(xpath 'string(/testsuites/@tests)')" ]
    holds ".version == \"2.1.0\" and (.runs[0].results | length == $all)" report.sarif
    holds "[.runs[0].results[] | select(.level == \"error\")] | length == $failing" report.sarif
    # shellcheck disable=SC2016
    holds '.runs[0] | .tool.driver.rules as $rules | .results | all($rules[.ruleIndex].id == .ruleId)' \
        report.sarif
    jq '.findings[0].verdict = "fine"' report.json >wrong.json
    run ! follows_schema report wrong.json
}

places() {
    jq -r '[.runs[0].results[].locations[0].physicalLocation
            | "\(.artifactLocation.uri):\(.region.startLine // "-")"] | unique | join(" ")' "$1"
}

@test "SARIF has the new build's source lines, however its debug information is kept" {
    local flags expected="include/shape.h:2 new.so:- shape.c:4 shape.c:5"
    for flags in -gdwarf-4 -gdwarf-5 -gsplit-dwarf -fdebug-types-section -gz; do
        changed_library "$flags"
        run -1 abigate diff old.so new.so --format sarif -o report.sarif
        [ "$flags $(places report.sarif)" = "$flags $expected" ]
    done
    clang -g -fPIC -shared -DNEW shape.c -o new.so
    objcopy --only-keep-debug new.so new.debug
    objcopy --strip-debug --add-gnu-debuglink=new.debug new.so
    run -1 abigate diff old.so new.so --format sarif -o report.sarif
    [ "$(places report.sarif)" = "$expected" ]
}

@test "an alias has the line of its function, and a gate's finding without one has the config" {
    library old.so 'int f(void) { return 0; }'
    library new.so $'\nint f(void) { return 0; }\n#pragma weak g = f'
    abigate diff old.so new.so --format sarif -o report.sarif
    [ "$(places report.sarif)" = "new.so.c:2" ]
    three_targets
    measure a -DTAG=8
    mv abigate.ini 'my gate.ini'
    run -1 abigate check -c 'my gate.ini' --format sarif -o report.sarif
    [ "$(places report.sarif)" = "my%20gate.ini:-" ]
}

@test "a diff of two baselines draws their tracked structs, which are no findings" {
    padded_project
    measure_headers old
    measure_headers new -DEXTRA=8
    run -0 abigate diff measured/old.abi measured/new.abi --format html
    says "<code>struct comm</code> 16 -&gt; 24 bytes (+8) in a pad of 64"
    never_says "struct padded_comm"
}

@test "the same source gives the same reports in any folder" {
    local folder format
    for folder in one "another one"; do
        mkdir -p "$folder/source" "$folder/run"
        (cd "$folder/source" && changed_library && mv ./*.so ../run)
        (cd "$folder/run" && all_formats 1 diff old.so new.so)
    done
    for format in "${FORMATS[@]}"; do
        cmp {one,"another one"}/run/"report.$format"
    done
    holds 'any(.findings[]; .source.file == "include/shape.h")' one/run/report.json
}

@test "every format says what could not be checked, and how much was" {
    library old.so 'int f(int x) { return x; }'
    library new.so 'int f(int x) { return x; }' -s
    all_formats 2 diff old.so new.so
    [[ ${lines[0]} == "COULD NOT CHECK"* ]]
    local format
    for format in "${FORMATS[@]}"; do
        grep -q 'debug information' "report.$format"
        grep -qE 'by name only|checked_by_name' "report.$format"
    done
    [ "$(xpath 'count(//error)')" = 1 ]
    holds '.runs[0].invocations[0].executionSuccessful == false' report.sarif
}

@test "a passing gate ends with the pads, the unchecked exports and the verdict" {
    three_targets
    all_formats 0 check
    grep -qE '^a +16/64/48$' report.text
    grep -qE '^c +60/64/4$' report.text
    [ "$(grep -c 'exports' report.text)" = 1 ]
    says "in: c"
    [ "${lines[0]}" = "PASS: no findings (3 targets)" ]
    [ "${lines[-1]}" = "${lines[0]}" ]
    follows_schema report report.json
    grep -qF '| c | **60/64/4** |' report.markdown
}

@test "a finding that several targets have is shown once, with the targets" {
    three_targets
    measure a -DTAG=8
    measure b -DTAG=8
    all_formats 1 check
    [ "$(grep -c '^break' report.text)" = 1 ]
    says "fails in: a, b, against the accepted baseline"
    holds '[.findings[].target] == ["a", "b"]' report.json
    measure_headers c -DNAME_LENGTH=52 -DTAG=8
    run -1 abigate check
    says "fails in: all 3 targets"
}

@test "an overflow is drawn against its pad" {
    three_targets
    measure_headers a -DEXTRA=56
    all_formats 1 check
    grep -qE '^a +72/64/-8$' report.text
    grep -qF '8 past</b> the pad of 64' report.html
    follows_schema report report.json
}

@test "hostile names stay text in every format" {
    hostile_library
    all_formats 1 diff old.so new.so
    abigate layout old.so >layout.txt
    abigate layout --sizes old.so >sizes.txt
    abigate layout --diff old.so new.so >diff.txt
    abigate layout --diff old.so new.so --format json >layout.json
    local file
    for file in report.* ./*.txt layout.json; do
        grep -q 'onerror' "$file"
        iconv -f UTF-8 -t UTF-8 "$file" >/dev/null
        run ! env LC_ALL=C grep -nP '[\x00-\x09\x0b-\x1f\x7f]|\xe2\x80\xae|^# h' "$file"
    done
    follows_schema report report.json
    holds 'all(.runs[0].results[].message.text; test("[^\\\\]\\]\\(|[^{]\\{0") | not)' report.sarif
    [ "$(xpath 'count(//img)')" = 0 ]
    run ! grep -F '<img' report.html
    [ "$(grep -c '</script>' report.html)" = 1 ]

    cmark-gfm --unsafe -e autolink -e table -e strikethrough report.markdown >rendered.html
    run ! grep -E '<(img|a|h1|/script)[ >]|<strong>b<' rendered.html
    grep -qF '<code>@all</code>' rendered.html
}

@test "a waiver's reason stays text" {
    library old.so 'int f(void) { return 0; } int g(void) { return 0; }'
    library new.so 'int g(void) { return 0; }'
    abigate diff old.so new.so | sed -n '/^\[waiver/,/^new/p' >waivers.ini
    printf 'reason = <img src=x> \xc2\x9b31m [a](b)\n' >>waivers.ini
    all_formats 0 diff old.so new.so -c waivers.ini
    says '<img src=x> \u009b31m'
    run ! grep -E '(^|[^\\])<img' report.html report.junit report.markdown
}

@test "a slip in --format or --report is caught before anything is read" {
    run -2 abigate diff missing.so missing.so --format jsno
    says "did you mean 'json'?"
    run -2 abigate diff missing.so missing.so --report report.html
    says "FORMAT:FILE"
    run -2 abigate diff missing.so missing.so --report html:x --report json:x
    says "x is named for two reports"
}

@test "a report that cannot be written is an error, and the others are still written" {
    library old.so 'int f(void) { return 0; }'
    run -2 abigate diff old.so old.so --report html:old.so/report.html --report json:report.json
    says "old.so/report.html"
    holds '.status == "pass"' report.json
}

@test "explain gives a rule's reason, example and fix" {
    run -0 abigate explain object-size-changed
    [ "${lines[0]}" = "break  object-size-changed" ]
    says "Example: char table[512];"
    says "Fix: Restore the size."
    run -2 abigate explain symbol-remove
    says "did you mean 'symbol-removed'?"
    run -0 abigate explain
    [ "$(grep -c '^  ' <<<"$output")" = "$(cat "$REPO_ROOT"/checker/src/compare/rules/*.def | grep -c "^RULE(")" ]
}

@test "docs/rules.md is current (make docs/rules.md renews it)" {
    abigate explain --format markdown | diff "$REPO_ROOT/docs/rules.md" -
}

@test "no name is a command to a CI service" {
    local name
    printf '%s\n' 'abigate-baseline 1' 'architecture x86-64 64-bit little-endian' 'part exports' end >new.abi
    library old.so 'int a, b, c, d, e, f;'
    gcc -g -c old.so.c
    for name in 'a=::error::x' 'b=##[error]x' 'c=x##vso[task.complete]' 'd=##teamcity[x]' \
        "e=$(printf 'n%.0s' {1..86})::error::x" $'f=\xe3\x80\x80::error::x'; do
        objcopy --redefine-sym "$name" old.so.o
    done
    gcc -shared old.so.o -o old.so
    all_formats 1 diff old.so new.abi --verbose
    echo 'int g(void);' >x.h
    abigate init old.so --header x.h --symbols-only >report.init
    run ! env LC_ALL=C grep -P '^(\s|\xe3\x80\x80)*::|##[a-z]*\[' report.*
    holds 'any(.findings[]; .subject == "##[error]x")' report.json
    sed -n '/^\[waiver/,/^reason/p' report.text | sed 's/^reason =.*/reason = agreed/' >waivers.ini
    run -0 abigate diff old.so new.abi -c waivers.ini
}

@test "a long list of names wraps between them" {
    library old.so "struct s { char c[1]; } $(seq -s, -f 'object_%g' 100);"
    library new.so "struct s { char c[2]; } $(seq -s, -f 'object_%g' 100);"
    run -1 abigate diff old.so new.so --verbose
    [ "$(wc -L <<<"$output")" -le 120 ]
    [ "$(sed -n '/ all: /,/^$/p' <<<"$output" | grep -oE 'object_[0-9]+' | sort -u | wc -l)" = 100 ]
}

@test "a family's name takes no piece of a version or of a parameter list" {
    echo 'WIDGET_7.3 { global: *; };' >map
    library old.so "int keep, $(echo widget_{open,close,read,write,seek}_now | tr ' ' ,);" -Wl,--version-script=map
    library new.so 'int keep;' -Wl,--version-script=map
    run -1 abigate diff old.so new.so
    says "symbol-removed  widget_*_now@@WIDGET_7.3 (5)"
    LIBRARY_CC=g++ library old.so "namespace ns { struct a_t; $(printf 'void method_%s(a_t *) {} ' {a..f}) }"
    run -1 abigate diff old.so new.so
    says "symbol-removed  ns::method_* (6)"
}

@test "every format says which languages a pass covered" {
    echo 'int c(void) { return 0; }' >c.c
    echo 'int cxx() { return 0; } int more() { return 1; }' >cxx.cc
    printf 'subroutine s()\nend subroutine\n' >f.f90
    gcc -g -fPIC -shared c.c cxx.cc f.f90 -o lib.so
    all_formats 0 diff lib.so lib.so
    local format
    for format in text sarif junit markdown html; do
        grep -qF 'By type: 1 C, 2 C++, 1 Fortran.' "report.$format"
    done
    holds '.languages == {"C": 1, "C++": 2, "Fortran": 1} and .not_checked == 0' report.json
    follows_schema report report.json
}

@test "a passing gate of many targets and pads takes at most 25 lines" {
    padded_project
    local i
    for i in {1..11}; do add_config "[pad a-long-name-$i]" 'type = comm_t' "limit = $((64 + i))"; done
    measure_headers old
    measure_headers a -DEXTRA=8
    for i in {1..10}; do cp measured/old.abi "measured/target-$i.abi"; done
    abigate accept
    run -0 abigate check
    [ "$(wc -l <<<"$output")" -le 25 ]
    grep -qE 'a-long-name-11 +24/75/51  a$' <<<"$output"
    run -0 abigate check --verbose
    grep -qE '^target-7 +16/64/48' <<<"$output"
}

@test "many libraries that are alike share their notes" {
    mkdir old
    echo 'int f(void) { return 0; }' | gcc -g -fPIC -c -x c - -o f.o
    local i
    for i in {10..29}; do gcc -shared f.o "-Wl,-soname,libname$i.so.1" -o "old/libname$i.so.1"; done
    run -0 abigate diff old old
    says "20 libraries keep their sonames"
    [ "${#lines[@]}" -le 6 ]
    run -0 abigate diff old old --verbose
    says "the soname stays libname29.so.1"
}
