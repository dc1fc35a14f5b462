#!/usr/bin/env bats
# Extreme libraries get the right answer on a small stack, so nothing recurses on their types.

load helpers

# finds SHAPE RULE SUBJECT
finds() {
    for changed in 0 1; do
        "$REPO_ROOT/checker/bench/generate" -v "shape=$1" -v count=10000 -v "changed=$changed" >lib.c
        (ulimit -s "$(ulimit -H -s)" && gcc -g -fPIC -shared lib.c -o "lib$changed.so")
    done
    ulimit -s 256
    abigate dump lib0.so -o lib0.abi
    run -1 abigate diff lib0.abi lib1.so --format json
    [[ $(jq -r '.findings[] | "\(.rule) \(.subject) \(.affected)"' <<<"$output") == "$2 $3 1" ]]
}

@test "many symbols and types" {
    finds wide member-type-changed "struct s10000.b"
}

@test "a long chain of types" {
    finds chain member-type-changed "struct s0.b"
}

@test "one huge cycle" {
    finds cycle member-type-changed "struct s10000.b"
}

@test "a struct with very many members" {
    finds members member-inserted "struct s.inserted"
}

@test "a declaration past the limit of nesting is refused" {
    library lib.so "int $(printf '*%.0s' {1..1001})pointer;"
    run -2 abigate dump lib.so
    says "limit of 1000 levels"
}

@test "a union whose many members all change has a finding for each" {
    library old.so "union u { $(seq -f 'int a%g;' 20000) } *object;"
    library new.so "union u { $(seq -f 'float b%g;' 20000) } *object;"
    run -1 abigate diff old.so new.so
    says "20000 breaks"
    library renamed.so "union u { $(seq -f 'int b%g;' 20000) } *object;"
    run -0 abigate diff old.so renamed.so
}
