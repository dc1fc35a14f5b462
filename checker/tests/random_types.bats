#!/usr/bin/env bats
# Random types and mutations, with the compiler's own measurements as the oracle.
# SEED and FAMILIES choose another sample.

load helpers

SEED=${SEED:-1}
FAMILIES=${FAMILIES:-300}

# build SIDE COMPILER DWARF-VERSION
build() {
    ./random_types "$SEED" "$FAMILIES" "$1" >"$1.h"
    "$2" -w -g "-gdwarf-$3" -fPIC -shared -DLIBRARY -x c "$1.h" -o "$1.so"
    "$2" -w -DORACLE -include "$BATS_TEST_DIRNAME/verdicts/oracle.h" -x c "$1.h" -o oracle
    ./oracle | sort >"$1.facts"
    CC=$2 abigate dump "$1.so" --header "./$1.h" -o "$1.abi"
} 2> >(grep -v 'note: offset of packed bit-field' >&2)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gcc -Wall -Wextra -Werror "$BATS_TEST_DIRNAME/verdicts/random_types.c" -o random_types
    build old gcc 4
    build new clang 5
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# layout_agrees FILE: without a header, the alignment of a packed type cannot be known.
layout_agrees() {
    local facts=${1%.*}.facts types
    mapfile -t types < <(awk '$2 == "-" { print $1 }' "$facts")
    ((${#types[@]} >= FAMILIES))
    abigate layout "$1" "${types[@]}" --format json | jq -r '
        .types[] | "\(.tag) - \(.size) \(.alignment)", (.tag as $tag | .members[] |
            "\($tag) \(.name) \(.bit_offset // 8 * .offset) \(.bit_size // 8 * .size)")' | sort >reported
    paste -d ' ' reported "$facts" | awk -v file="$1" '
        $1 != $5 || $2 != $6 || $3 != $7 || ($4 != $8 && !($9 == "packed" && file ~ /so$/)) {
            print "reported, then measured:", $0
            wrong = 1
        }
        END { exit wrong }'
}

# A family is broken if a type or member is not as it was. A name may go if its bits keep their
# meaning under a new name, or under one that shared them.
expected_verdicts() {
    awk '
        function family() { return substr($1, 1, index($1, "_") - 1) }
        { key = $1 " " $2; fact = $2 == "-" ? $3 " " $4 : $3 " " $4 " " $5 }
        FNR == 1 { pass++ }
        pass == 1 { old[key] = fact; verdict[family()] = "ok" }
        pass == 2 {
            new[key] = fact
            if (!(key in old) || old[key] == fact) heirs[$1 " " fact]
            if ($2 == "-") { size[$1] = $3; packing[family()] = $5 }
        }
        pass < 3 || (key in new ? new[key] == fact : ($1 " " fact) in heirs) { next }
        $2 != "-" || size[$1] != $3 { verdict[family()] = "break" }
        verdict[family()] == "ok" { verdict[family()] = "realigned" }
        END { for (name in verdict) print name, verdict[name], packing[name] }
    ' old.facts new.facts old.facts
}

# verdicts_agree so|abi: without a header, the alignment of a packed type cannot be known.
verdicts_agree() {
    run -1 abigate diff "old.$1" "new.$1" --format json -o report.json
    jq -r '.findings[] | select(.verdict == "break") | "\(.subject | match("t[0-9]+").string) \(.rule)"' \
        report.json >broken
    expected_verdicts | awk -v kind="$1" -v families="$FAMILIES" '
        NR == FNR { broken[$1]; if ($2 != "type-alignment-changed") reshaped[$1]; next }
        { count[$2]++; guessed = kind == "so" && $3 == "packed" && $2 != "break" }
        guessed ? $1 in reshaped : ($2 != "ok") != ($1 in broken) {
            print $1, "should be", $2
            wrong = 1
        }
        END { exit wrong || count["ok"] < families / 5 || count["break"] < families / 5 }' broken -
}

@test "layouts from gcc's debug information are the compiler's own" { layout_agrees old.so; }
@test "layouts from clang's debug information are the compiler's own" { layout_agrees new.so; }

@test "layouts from headers are the compiler's own, with the alignment of packed types" {
    abigate dump --header ./old.h -o old.headers
    layout_agrees old.headers
}

@test "a mutation is a break just if the compiler measures a difference" { verdicts_agree so; }
@test "the same holds with headers, for changes in packing too" { verdicts_agree abi; }
