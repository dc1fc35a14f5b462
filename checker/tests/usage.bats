#!/usr/bin/env bats
# The command line itself.

load helpers

@test "--version gives the release" {
    run -0 abigate --version
    [[ $output == "abigate $(cat "$REPO_ROOT/checker/VERSION")" ]]
}

@test "every command has help with an example" {
    for command in dump diff layout check accept init import app scan explain; do
        run -0 abigate --help
        says "  $command "
        run -0 abigate "$command" --help
        says $'Example:\n  abigate '"$command"
    done
}

@test "wrong usage is 2, and a slip gets a suggestion" {
    run -2 abigate
    run -2 abigate dmup
    says "did you mean 'dump'?"
    run -2 abigate diff a b --fromat json
    says "did you mean --format?"
    run -2 abigate diff a
    says "too few operands"
    run -2 abigate diff a b --fail-on sometimes
    says "break, caution or any"
    run -2 abigate dump a --jobs 0
    says "from 1 to"
    run -2 abigate dump a -o
    says "-o needs a value"
}

@test "--fail-on sets the least that fails" {
    library old.so 'struct s { int a; }; int f(struct s *p) { return p->a; }'
    library renamed.so 'struct s { int b; }; int f(struct s *p) { return p->b; }'
    library added.so 'struct s { int a; }; int f(struct s *p) { return p->a; } int g;'
    run -0 abigate diff old.so renamed.so
    run -1 abigate diff old.so renamed.so --fail-on caution
    run -0 abigate diff old.so added.so --fail-on caution
    run -1 abigate diff old.so added.so --fail-on any
}

@test "diff --header describes the library, against a baseline that has its own" {
    library lib.so 'int f(void) { return 1; }'
    printf '#define LIMIT 1\nint f(void);\n' >api.h
    abigate dump lib.so --header api.h -o old.abi
    sed -i 's/LIMIT 1/LIMIT 2/' api.h
    run -1 abigate diff old.abi lib.so --header api.h
    says constant-value-changed
    run -0 abigate diff old.abi lib.so
    says "headers were not compared"
    run -2 abigate diff lib.so lib.so --header api.h
}

@test "work of over a second shows progress on a terminal, and only there" {
    library lib.so 'int f(void) { return 1; }'
    abigate dump lib.so -o lib.abi
    slow_dump="(sleep 1.5; cat lib.abi) | '$ABIGATE' dump /dev/stdin -o copy.abi"
    run -0 script -qec "$slow_dump" /dev/null
    says "abigate: reading"
    run -0 bash -c "$slow_dump"
    [[ -z $output ]]
}
