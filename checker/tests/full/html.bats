#!/usr/bin/env bats
# The HTML report in headless Chromium.

load ../helpers
load ../gate
load ../reports

# in_browser SCENARIO: runs a scenario of html/scenarios.js on report.html.
in_browser() {
    node "$BATS_TEST_DIRNAME/html/scenarios.js" "$1" report.html
}

overflowing_gate() {
    padded_project
    measure a-target-with-a-rather-long-name
    measure b
    abigate accept >/dev/null
    measure_headers b -DEXTRA=56 -DTAG=8
    run -1 abigate check --report html:report.html
}

@test "the findings can be filtered by text and by verdict" {
    changed_library
    run -1 abigate diff old.so new.so --report html:report.html
    in_browser filters
}

@test "byte maps are drawn to scale against the pad" {
    overflowing_gate
    in_browser toScale
}

@test "the page is legible in light and dark, and fits a phone" {
    overflowing_gate
    in_browser legible
}

@test "a printed page has what was folded away on screen" {
    changed_library
    run -1 abigate diff old.so new.so --report html:report.html
    in_browser print
    run -0 pdftotext report.html.pdf -
    says shape_hexagon_init
    says "shifted +12"
}

@test "hostile names are shown as text, and run nothing" {
    hostile_library
    run -1 abigate diff old.so new.so --report html:report.html
    in_browser hostileNames
}
