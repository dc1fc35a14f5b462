#!/usr/bin/env bats
# The package set-up, with stand-ins for apt-get and sudo, and the test runner.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin suite
    printf '#!/bin/sh\necho "apt-get $*"\n' >bin/apt-get
    printf '#!/bin/sh\nshift "%s"\nexec "$@"\n' "\$(echo \"\$1\" | grep -c '^--')" >bin/sudo
    chmod +x bin/*
    export PATH=$PWD/bin:$PATH PACKAGE_LIST=$PWD/packages
    printf '# a comment\r\nbash\r\n\r\nabigate-test-extra extra' >packages
}

@test "setup: with nothing missing, apt is not run" {
    run -0 "$ROOT/ci/setup" test
    [ -z "$output" ]
}

@test "setup: it names and installs only what is missing, and a group only on request" {
    run -0 "$ROOT/ci/setup" test extra
    [ "${lines[0]}" = "Installing with apt-get: abigate-test-extra" ]
    [[ ${lines[-1]} == "apt-get "*" install --yes --no-install-recommends abigate-test-extra" ]]
}

@test "setup: without root or sudo, it prints what to install" {
    printf '#!/bin/sh\nexit 1\n' >bin/sudo
    run -2 env EUID=1000 "$ROOT/ci/setup" extra </dev/null
    [ "$output" = "error: packages are missing. As root, run: apt-get install abigate-test-extra" ]
}

@test "run-tests: it counts passes and failures, and a suite that runs nothing fails" {
    printf '@test "%s" { %s; }\n' good true bad false >suite/one.bats
    PATH=${PATH//"$BATS_LIBEXEC":/} run -1 "$ROOT/ci/run-tests" "bats:$PWD/suite" "bats:$PWD/bin" step:no-such-target step:help
    [ "${lines[-1]}" = "2 passed, 3 failed" ]
}
