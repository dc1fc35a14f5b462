#!/usr/bin/env bats
# Random class hierarchies and mutations, with the compilers' own code as the oracle.
# SEED and FAMILIES choose another sample.

load helpers

SEED=${SEED:-1}
FAMILIES=${FAMILIES:-100}

# build SIDE COMPILER FLAG...
build() {
    ./random_classes "$SEED" "$FAMILIES" "$1" >"$1.cpp"
    "${@:2}" -w -g -fPIC -shared -DLIBRARY "$1.cpp" -o "$1.$2.so"
    abigate dump "$1.$2.so" -o "$1.$2.abi"
}

measure() {
    clang++ -w -std=c++17 -fno-access-control -include "$BATS_TEST_DIRNAME/verdicts/class_oracle.hpp" "$1.cpp" -o oracle
    ./oracle | sort >"$1.facts"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gcc -Wall -Wextra -Werror "$BATS_TEST_DIRNAME/verdicts/random_classes.c" -o random_classes
    build old g++ -femit-class-debug-always -gdwarf-4
    build old clang++ -fstandalone-debug
    build new g++ -femit-class-debug-always
    measure old
    measure new
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# Overrides are left out, since the oracle asks each method of the class that introduces it.
recorded_facts() {
    awk '
        function value_of(key,    i) { for (i = 2; i <= NF; i++) if (index($i, key "=") == 1) return substr($i, length(key) + 2) }
        /^struct t/ { class = $2; print class, "size", value_of("size"); print class, "by-reference", / by-reference/ }
        $1 == "member" { print class, $2, value_of("at") }
        $1 == "virtual" && substr($2, 3, 1) == substr(class, length(class)) && $2 ~ /^"m/ { print class, substr($2, 2, 4), value_of("slot") }
    ' "$1" | sort
}

@test "sizes, offsets, slots and passing are the compiler's own, from gcc and from clang" {
    grep -E ' (size|by-reference|[fm][0-9]_[0-9]+) ' old.facts >wanted
    (($(grep -c 'by-reference 0' wanted) > FAMILIES / 2 && $(grep -c ' m[0-9]' wanted) > FAMILIES))
    diff wanted <(recorded_facts old.g++.abi)
    diff wanted <(recorded_facts old.clang++.abi)
}

@test "the two compilers give the same classes no finding" {
    run -0 abigate diff old.g++.abi old.clang++.abi --fail-on caution
    run -0 abigate diff old.clang++.abi old.g++.abi --fail-on caution
}

# A class may use less of its tail than before. All else that was measured must stay.
@test "a mutation is a break just if the compiler measures a difference" {
    run -1 abigate diff old.clang++.abi new.g++.abi --format json -o report.json
    jq -r '.findings[] | select(.verdict == "break") | .subject | match("t[0-9]+").string' report.json >broken
    awk -v families="$FAMILIES" '
        FNR == 1 { file++ }
        file == 1 { broken[$1]; next }
        file == 2 { new[$1 " " $2] = $3; next }
        { family = substr($1, 1, index($1, "_") - 1); all[family]; key = $1 " " $2 }
        !(key in new) || ($2 == "data" ? new[key] > $3 : new[key] != $3) { differs[family] = key }
        END {
            for (family in all) {
                count[family in differs]++
                if ((family in differs) != (family in broken)) {
                    print family, family in broken ? "is no break" : "is a break: " differs[family]
                    wrong = 1
                }
            }
            exit wrong || count[0] < families / 5 || count[1] < families / 5
        }' broken new.facts old.facts
}
