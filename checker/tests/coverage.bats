#!/usr/bin/env bats
# Which symbols are checked by type, which by name only, and when the answer is "could not check".

load helpers
load toolchains

# cannot_check LIB TEXT [OPTION...]: neither diff nor dump passes, and both give the cause.
cannot_check() {
    run -2 abigate diff "$1" "$1" "${@:3}"
    says "$2"
    run -2 abigate dump "$1" -o never.abi "${@:3}"
    says "$2"
    [[ ! -e never.abi ]]
}

assembly() {
    printf '.text\n.globl %s\n.type %s,@function\n%s: ret\n.size %s,1\n' "$1" "$1" "$1" "$1"
    printf '.data\n.globl %s_data\n.type %s_data,@object\n%s_data: .long 1\n.size %s_data,4\n' "$1" "$1" "$1" "$1"
    printf '.section .note.GNU-stack,"",@progbits\n'
}

@test "a stripped library cannot be checked, unless only symbols are asked for" {
    build . gcc -g -O2 -s
    cannot_check lib.so "build it with -g"
    run -0 abigate diff lib.so lib.so --symbols-only
    says "0 public symbols by type and 12 by name only"
    abigate dump lib.so --symbols-only -o names.abi
    run -2 abigate diff names.abi names.abi
    run -0 abigate diff names.abi lib.so --symbols-only
}

@test "a proven break is 1 even without debug information" {
    library old.so 'int f(void) { return 1; } int g(void) { return 2; }' -s
    library new.so 'int f(void) { return 1; }' -s
    run -1 abigate diff old.so new.so
    says symbol-removed
    says "no debug information"
}

@test "line tables alone are not types" {
    for compiler in "gcc -g1" "gcc -g1 -flto" "gcc -g1 -gno-record-gcc-switches" "gcc -g -femit-struct-debug-baseonly" \
        "clang -gline-tables-only"; do
        echo "$compiler"
        read -ra compiler <<<"$compiler"
        build . "${compiler[@]}" -O2
        cannot_check lib.so "without full debug information"
    done
}

@test "a unit that has no types because its source has none is complete" {
    for compiler in gcc clang; do
        LIBRARY_CC=$compiler library lib.so 'void old_style() {}'
        run -0 abigate dump lib.so
        says "function old_style : () -> void"
    done
}

@test "one file without -g is named, and a private symbol in it does no harm" {
    echo 'int plain(int a) { return a; }' >plain.c
    gcc -O2 -fPIC -c plain.c
    library lib.so 'int typed(int a) { return a; }' plain.o
    cannot_check lib.so "plain has no type: plain.c was compiled without"
    echo 'int typed(int);' >api.h
    abigate dump lib.so --header api.h -o lib.abi
    run -0 abigate diff lib.abi lib.abi
}

@test "a file without -g is not taken for assembly when the symbol table hides its name" {
    echo 'int plain(int a) { return a; }' >plain.c
    gcc -O2 -fPIC -c plain.c
    strip --strip-unneeded plain.o
    library lib.so 'int typed(int a) { return a; }' plain.o -Wl,--discard-all
    cannot_check lib.so "plain has no type"
}

@test "a missing or stale .dwo file is named" {
    build . gcc -g -gsplit-dwarf
    build other gcc -g -gsplit-dwarf -DBREAK
    mkdir away
    mv second.dwo away
    cannot_check lib.so "second.dwo was not found"
    run -0 abigate diff lib.so lib.so --debug-dir away
    cp other/second.dwo .
    cannot_check lib.so "second.dwo is from another build"
}

@test "a missing dwz file is named" {
    build . gcc -g
    cp lib.so twin.so
    dwz -m shared.debug lib.so twin.so
    rm shared.debug
    cannot_check lib.so "dwz file shared.debug was not found"
}

@test "a debug file from another build is rejected, by build-id and by checksum" {
    for id in sha1 none; do
        build . gcc -g "-Wl,--build-id=$id"
        build other gcc -g -DBREAK "-Wl,--build-id=$id"
        objcopy --only-keep-debug lib.so lib.debug
        objcopy --strip-debug --add-gnu-debuglink lib.debug lib.so
        run -0 abigate diff lib.so lib.so
        objcopy --only-keep-debug other/lib.so lib.debug
        cannot_check lib.so "lib.debug does not match"
        rm lib.debug
        cannot_check lib.so "lib.debug was not found"
    done
}

@test "zstd sections are read" {
    build . gcc -g
    build broken gcc -g -DBREAK
    objcopy --compress-debug-sections=zstd broken/lib.so
    run -1 abigate diff lib.so broken/lib.so
    says member-moved
}

@test "assembly is checked by name, with or without -g" {
    assembly raw >raw.s
    for flag in -g -g0; do
        gcc "$flag" -c raw.s
        library lib.so 'int typed(int a) { return a; }' raw.o
        run -0 abigate diff lib.so lib.so
        says "1 public symbol by type and 2 by name only"
    done
}

@test "a name for the middle of an object is assembly, even beside a file with no debug entries" {
    echo 'static int unused(void) { return 0; }' >empty.c
    library lib.so '__attribute__((used)) static long tables[4] = {1};
        int typed(int a) { return a; }
        __asm__(".globl second; .type second, @object; .size second, 8; .set second, tables + 8");' empty.c
    run -0 abigate dump lib.so
    says "object second size=8 name-only"

    echo 'long whole[4] = {1}; extern long twin[4] __attribute__((alias("whole")));' >plain.c
    gcc -fPIC -c plain.c
    library lib.so 'int typed(int a) { return a; }' plain.o
    cannot_check lib.so "twin and 1 more public symbol"
}

@test "an IFUNC has the type that its resolver returns, or else only a name" {
    library lib.so 'static int real(long a) { return a; }
        static int (*pick(void))(long) { return real; }
        static void *pick_blindly(void) { return real; }
        int typed(long) __attribute__((ifunc("pick")));
        int blind(long) __attribute__((ifunc("pick_blindly")));'
    run -0 abigate dump lib.so
    says "ifunc typed : (long) -> int"
    says "ifunc blind name-only"
}

@test "each version of a symbol has the type of its own code" {
    echo 'V1 { global: f; local: *; }; V2 { global: f; } V1;' >versions
    library lib.so '__asm__(".symver old_f, f@V1"); __asm__(".symver new_f, f@@V2");
        int old_f(int a) { return a; }
        int new_f(double a) { return a; }' -Wl,--version-script=versions
    run -0 abigate dump lib.so
    says "function f@V1 : (int) -> int"
    says "function f@@V2 : (double) -> int"
    never_says "object V1"
}

@test "C++ is checked by type, and its C interface too" {
    cat >lib.cc <<'END'
#include <string>
namespace a { struct state { int x; }; }
namespace b { struct state { a::state inner; std::string name; virtual ~state(); }; state::~state() {} long sized[COUNT]; }
int method(b::state &s, int b::state::*) { return s.inner.x; }
extern "C" int plain(b::state *s, NUMBER n) { return s->inner.x + n; }
END
    for compiler in g++ "g++ -fdebug-types-section" clang++; do
        read -ra compiler <<<"$compiler"
        "${compiler[@]}" -g -O1 -fPIC -shared -DCOUNT=1 -DNUMBER=int lib.cc -o old.so
        "${compiler[@]}" -g -O1 -fPIC -shared -DCOUNT=2 -DNUMBER=double lib.cc -o new.so
        run -0 abigate diff old.so old.so --fail-on any
        [ "$(abigate diff old.so old.so --format json | jq .checked_by_name)" = 0 ]
        run -1 abigate diff old.so new.so
        says "b::sized"
        says "plain parameter 2"
    done
}

@test "Fortran is checked by type, common blocks too" {
    cat >lib.F90 <<'END'
module solver
    real :: grid(COUNT)
contains
    subroutine step(n)
        integer :: n, cells
        common /shared/ cells(COUNT)
        cells(1) = n
    end subroutine
end module
subroutine outside()
end subroutine
END
    gfortran -g -fPIC -shared -DCOUNT=4 lib.F90 -o old.so
    gfortran -g -fPIC -shared -DCOUNT=8 lib.F90 -o new.so
    run -0 abigate diff old.so old.so
    [ "$(abigate diff old.so old.so --format json | jq -c '[.checked_by_type, .checked_by_name]')" = "[4,0]" ]
    run -1 abigate diff old.so new.so --verbose
    says "solver::grid"
    says "shared_"
}

@test "a tag that two units define differently is two types, and so is what holds it" {
    for unit in a b; do
        echo "struct inner { ${unit^^}_MEMBERS; }; struct outer { struct inner *inner; };
              int use_$unit(struct outer *o) { return sizeof *o->inner; }" >"$unit.c"
    done
    gcc -g -fPIC -shared a.c b.c -DA_MEMBERS='int a' -DB_MEMBERS='long b' -o old.so
    gcc -g -fPIC -shared b.c a.c -DA_MEMBERS='int a' -DB_MEMBERS='long b' -o reordered.so
    gcc -g -fPIC -shared a.c b.c -DA_MEMBERS='int a' -DB_MEMBERS='double b' -o new.so
    diff <(abigate dump old.so) <(abigate dump reordered.so)
    run -1 abigate diff old.so new.so --format json
    [[ $(jq -r '.findings[] | "\(.subject) \(.affected) \(.path[:5])"' <<<"$output") == "struct inner.b 1 use_b" ]]
}

@test "a tag that an export only declares means the definition that other exports use, or else any" {
    echo 'struct ctx; int get(struct ctx *c) { return !c; }' >api.c
    echo 'struct ctx { REAL a; }; VISIBILITY int set(struct ctx *c) { return c->a; }' >real.c
    echo 'struct ctx { OTHER b; }; static struct ctx own; int other(void) { return own.b++; }' >other.c
    variant() {
        gcc -g -fPIC -shared api.c real.c other.c "-DREAL=$2" "-DOTHER=$3" "-DVISIBILITY=${4:-}" -o "$1"
    }
    variant old.so int int
    variant private.so int long
    variant public.so long int
    run -0 abigate diff old.so private.so --fail-on any
    run -1 abigate diff old.so public.so
    says "affects 2 public symbols"
    hidden='__attribute__((visibility("hidden")))'
    variant old.so int int "$hidden"
    variant public.so long int "$hidden"
    run -1 abigate diff old.so public.so
    says "struct ctx.a"
}

@test "a symbol that had a type and now has only a name is not checked, unless the config says so" {
    library old.so 'int keep; int sum(int a) { return a; }'
    printf '%s\n' '.globl sum' '.type sum, @function' 'sum: ret' '.section .note.GNU-stack, ""' >sum.s
    gcc -c sum.s
    library new.so 'int keep;' sum.o
    run -2 abigate diff old.so new.so
    says "sum had a type"
    printf '[public]\nuntyped-symbols = sum\n' >abigate.ini
    run -0 abigate diff old.so new.so -c abigate.ini
    run -0 abigate diff new.so old.so
}

@test "a unit that link-time optimisation took in without -g has lost its types" {
    echo 'static int total; int scale(int n) { return total += n; }' >scale.c
    gcc -O2 -flto -fPIC -c scale.c
    echo 'int keep;' | gcc -g -fPIC -x c -c - -o keep.o
    gcc -O2 -shared keep.o scale.o -o lib.so
    run -2 abigate dump lib.so
    says "scale has no type"
}

@test "such a unit without local symbols leaves no trace, but cannot replace a typed one" {
    echo 'int scale(int n) { return 3 * n; }' >scale.c
    library old.so 'int keep;' scale.c
    gcc -O2 -flto -fPIC -c scale.c
    echo 'int keep;' | gcc -g -fPIC -x c -c - -o keep.o
    gcc -O2 -shared keep.o scale.o -o new.so
    run -2 abigate diff old.so new.so
    says "scale had a type"
}
