#!/usr/bin/env bats
# Sources that are compiled together export what they would export apart.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p src/x objects
}

# source_file NAME LINE...
source_file() {
    printf '%s\n' "${@:2}" >"src/x/$1"
}

# exports APART FLAG...: builds src/x/*.c as a cell's libmpi is built, and prints its exports.
exports() {
    local source
    rm -f objects/* ./*.members
    for source in src/x/*.c; do
        (IFS=$'\t' && printf '%s\tx\tgcc\t%s\n' "$source" "${*:2}")
    done | awk -v apart="$1" -f "$ROOT/ci/libmpi/batches.awk"
    printf '%s\n' ./*.members | cut -c 3- | xargs -n 1 "$ROOT/ci/libmpi/compile" || return
    gcc -shared objects/*.o -o library.so
    nm -D --defined-only --just-symbols library.so | xargs
}

# exports_are NAMES FLAG...
exports_are() {
    [ "$(exports 1 -g "${@:2}")" = "$1" ]
    [ "$(exports 0 -g "${@:2}")" = "$1" ]
}

@test "batches: sources become one object, with types but no code for their bodies" {
    source_file own.h 'struct local { int kept; };' 'int called(struct local *);'
    source_file a.c '#include "own.h"' 'static const char FUNC_NAME[] = "a";' \
        'int a(void)' '{' '    struct local local = {0};' '    return called(&local);' '}'
    source_file b.c 'static const char FUNC_NAME[] = "b";' 'int b(void) {' '    return called(0);' '}'
    exports_are 'a b'
    [ "$(find objects -name '*.o' | wc -l)" -eq 1 ]
    [[ $(nm -D library.so) != *called* && $(readelf --debug-dump=info library.so) == *kept* ]]
}

@test "batches: no source sees the macros of another" {
    source_file common.h '#pragma once' '#ifdef EARLY' '#define WANTED' '#endif' '#define SHARED'
    source_file a.c '#include "common.h"' '#define LEAK' 'int a;'
    source_file b.c '#include "common.h"' '#undef SHARED' '#ifndef LEAK' 'int b;' '#endif'
    source_file c.c '#include "common.h"' '#ifdef SHARED' 'int c;' '#endif'
    source_file d.c '#define EARLY' '#include "common.h"' '#ifdef WANTED' 'int d;' '#endif'
    exports_are 'a b c d'
}

@test "batches: a pragma or a declaration in one source neither hides nor exports another's symbol" {
    source_file a.c '#pragma GCC visibility push(hidden)' 'int a;'
    source_file b.c '__attribute__((visibility("default"))) extern int b, c;' 'int b;'
    source_file c.c 'int c;'
    exports_are 'b c'
    exports_are b -fvisibility=hidden
}

@test "batches: sources that clash are kept apart, and a real error is the source's own" {
    source_file a.c 'enum { SAME }; static int same = 1;' 'int a;'
    source_file b.c 'int b;'
    source_file c.c 'enum { SAME };' 'int c;'
    source_file d.c 'static int same = 2;' 'struct __attribute__((packed)) {' '    int i;' '} d;'
    exports_are 'a b c d'
    source_file b.c 'int b(void) {' '    return undeclared;' '}'
    run ! exports 0 -g
    [[ $output == *"src/x/b.c:2:"*undeclared* ]]
}
