#!/usr/bin/env bats
# shellcheck disable=SC2016 # the stand-ins are expanded by the shell that runs them
# The package set-up, with stand-ins for apt-get and sudo, and the test runner.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin suite
    printf '#!/bin/sh\necho "apt-get $*" | tee -a calls\nexit "${APT_STATUS:-0}"\n' >bin/apt-get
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
    [ "$output" = "Installing with apt-get: abigate-test-extra" ]
    [[ $(tail -n 1 calls) == "apt-get "*" install --yes --no-install-recommends abigate-test-extra" ]]
}

@test "setup: apt's own output is shown when it fails" {
    APT_STATUS=100 run -2 "$ROOT/ci/setup" extra
    [[ $output == *"apt-get "*" install "*"could not be installed" ]]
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

@test "run-tests: a step that runs aside counts too, whether it passes or fails" {
    run -1 "$ROOT/ci/run-tests" aside:no-such-target aside:help step:cells
    [ "${lines[-1]}" = "2 passed, 1 failed" ]
    [[ ${lines[-2]} == FAILED:*no-such-target* ]]
}

@test "standard-exports: it names each export that is not the standard's" {
    gcc -shared -x c -o clean.so - <<<'void MPI_Init(void) {} void PMPI_Init(void) {} static int hidden;'
    gcc -shared -x c -o leaky.so - <<<'void MPI_Init(void) {} int ompi_MPI_leak;'
    run -0 "$ROOT/ci/standard-exports" clean.so
    run -1 "$ROOT/ci/standard-exports" leaky.so
    [ "${lines[*]:1}" = ompi_MPI_leak ]
    run -2 "$ROOT/ci/standard-exports" packages
}
