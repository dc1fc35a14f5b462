#!/usr/bin/env bats
# The cross-check must object to each kind of wrong figure.

load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make -s -C "$ROOT" build/dwarf-layouts
    gcc -g -shared -x c -o lib.so - <<<'
        typedef struct { int low : 3, high : 7; union { int i; char text[5]; }; void (*call)(int); } shape;
        shape one;
        enum colour { RED } colour;'
    "$ABIGATE" dump lib.so -o lib.abi
}

# disputing SED-SCRIPT: prints the readers that object to the baseline after that edit.
disputing() {
    sed "$1" "$BATS_FILE_TMPDIR/lib.abi" >"$BATS_TEST_TMPDIR/lib.abi"
    run -1 "$ROOT/ci/cross-check/compare" "$BATS_TEST_TMPDIR/lib.abi" "$BATS_FILE_TMPDIR/lib.so"
    sed -n 's/^lib: \(.*\) does not confirm:/\1/p' <<<"$output" | xargs
}

@test "cross-check: all three readers confirm a true baseline" {
    run -0 "$ROOT/ci/cross-check/compare" "$BATS_FILE_TMPDIR"/lib.{abi,so}
    [ "$(grep -c 'confirms [0-9]* sizes and 6 offsets' <<<"$output")" -eq 3 ]
}

@test "cross-check: a wrong offset or size is disputed by each reader that can know it" {
    [ "$(disputing 's/call at=16/call at=12/')" = "libdwarf pahole abidw" ]
    [ "$(disputing 's/bit=3/bit=4/')" = "libdwarf pahole abidw" ]
    [ "$(disputing '/^union/ s/size=8/size=5/')" = "libdwarf pahole abidw" ]
    [ "$(disputing 's/width=7/width=6/')" = "libdwarf pahole" ]
    [ "$(disputing 's/^enum colour size=4/enum colour size=2/')" = libdwarf ]
    [ "$(disputing 's/^object one size=24/object one size=32/')" = abidw ]
}
