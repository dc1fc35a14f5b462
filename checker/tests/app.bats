#!/usr/bin/env bats
# `abigate app`, held against what the dynamic loader does with the same files.

load helpers
load app

@test "only the symbols that the program uses count, and no debug information is needed" {
    shared old/libx.so.1 "$F $G"
    program "$CALLS_F" -s
    shared new/libx.so.1 "$F" -s
    works
    shared new/libx.so.1 "$G" -s
    breaks symbol-removed
    shared new/libx.so.1 "__attribute__((visibility(\"hidden\"))) $F"
    breaks symbol-removed
}

@test "a weak reference may stay unresolved" {
    shared old/libx.so.1 "$F $G"
    program 'int f(void), g(void) __attribute__((weak)); int main(void) { return g ? g() : f(); }'
    shared new/libx.so.1 "$F"
    works
    works --old old/libx.so.1
}

@test "a symbol may move to a dependency, or to the C library" {
    shared old/libx.so.1 "$F int getpagesize(void) { return 1; }"
    program 'int f(void), getpagesize(void); int main(void) { return f() + !getpagesize(); }'
    shared new/libcore.so.1 "$F"
    shared new/libx.so.1 "$G" -Wl,--no-as-needed new/libcore.so.1
    works
    works --old old/libx.so.1
}

@test "the type of a symbol that moved is still compared" {
    shared old/libx.so.1 'int f(int a) { return a; }'
    program 'int f(int); int main(void) { return f(7) != 7; }'
    shared new/libcore.so.1 'int f(double a) { return a; }'
    shared new/libx.so.1 "$G" -Wl,--no-as-needed new/libcore.so.1
    breaks parameter-type-changed --old old/libx.so.1
}

@test "a library that only defines the symbol, and is not loaded, does not help" {
    shared old/libx.so.1 "$F"
    program "$CALLS_F"
    shared new/libx.so.1 "$G"
    shared new/libcore.so.1 "$F"
    breaks symbol-removed new/libcore.so.1
}

@test "the library's own imports must resolve, in the program if need be" {
    shared old/libx.so.1 'int hook(void); int f(void) { return hook(); }'
    program "int hook(void) { return 0; } $CALLS_F"
    shared new/libx.so.1 'int hook(void); int f(void) { return 2 * hook(); }'
    works
    shared new/libx.so.1 'int other_hook(void); int f(void) { return other_hook(); }'
    breaks other_hook
}

@test "a version must be kept, as the default or not" {
    shared old/libx.so.1 "$F" "$(versions 'V1 { f; };')"
    program "$CALLS_F"
    shared new/libx.so.1 '__attribute__((symver("f@V1"))) int f1(void) { return 0; }
        __attribute__((symver("f@@V2"))) int f2(int a) { return 1; }' "$(versions 'V1 {}; V2 {};')"
    works
    works --old old/libx.so.1
    shared new/libx.so.1 "$F" "$(versions 'V2 { f; };')"
    breaks version-removed
    shared new/libx.so.1 "$F $G" "$(versions 'V1 { g; }; V2 { f; };')"
    breaks f@V1
    shared new/libx.so.1 "$F $G" "$(versions 'V1 { g; };')"
    works
}

@test "a library that drops all versions is forgiven only if it has a version table" {
    shared old/libx.so.1 "$F" "$(versions 'V1 { f; };')"
    program "$CALLS_F"
    shared new/libx.so.1 "$F" -nostdlib
    breaks version-removed
    shared new/libx.so.1 'int getpid(void); int f(void) { return !getpid(); }'
    run -0 env LD_LIBRARY_PATH=new ./program
    says "no version information available"
    run -0 abigate app program new/libx.so.1
    says "the loader warns"
}

@test "a program from before there were versions gets the first or the default" {
    local hidden='__attribute__((symver("f@V1"))) int f1(void) { return 0; }'
    shared old/libx.so.1 "$F"
    program "$CALLS_F"
    shared new/libx.so.1 "$F $G" "$(versions 'V0 { g; }; V1 { f; };')"
    works
    shared new/libx.so.1 "$hidden" "$(versions 'V1 {};')"
    works
    shared new/libx.so.1 "$hidden $G" "$(versions 'V0 { g; }; V1 {};')"
    breaks symbol-removed
}

TABLE='int f(void) { return table[sizeof table / sizeof *table - 1] != 7; }'
USES_TABLE='extern int table[]; int f(void); int main(void) { return table[0] + f(); }'

@test "a copied object must keep its size" {
    shared old/libx.so.1 "int table[4] = {[3] = 7}; $TABLE"
    program "$USES_TABLE" -fno-pie -no-pie
    shared new/libx.so.1 "int table[8] = {[7] = 7}; $TABLE" -s
    breaks object-size-changed
    says "16 -> 32"
}

@test "an object that is not copied may grow, but not change its elements" {
    shared old/libx.so.1 "int table[4] = {0, 1, 2, 7}; $TABLE"
    program 'extern int table[]; int f(void); int main(void) { return table[1] != 1 || f(); }' -fPIC
    shared new/libx.so.1 "int table[8] = {0, 1, [7] = 7}; $TABLE"
    works
    works --old old/libx.so.1
    shared new/libx.so.1 "long table[4] = {0, 1, 2, 7}; $TABLE"
    breaks table --old old/libx.so.1
}

@test "a copied object must not become protected" {
    local source='int v; int f(void) { return v; }'
    shared old/libx.so.1 "$source"
    program 'extern int v; int f(void); int main(void) { v = 1; return !f(); }' -fno-pie -no-pie
    shared new/libx.so.1 "$source" -fvisibility=protected -Wl,-Bsymbolic
    breaks object-became-protected
}

@test "a symbol must keep its kind" {
    shared old/libx.so.1 "$F int v = 5;"
    program 'extern int v; int f(void); int main(void) { return f() + (v != 5); }'
    shared new/libx.so.1 "$F __thread int v = 5;"
    breaks symbol-kind-changed
    shared new/libx.so.1 'int f = 1, v = 5;'
    breaks symbol-kind-changed
    shared new/libx.so.1 "static $G static void *pick(void) { return g; }
        int f(void) __attribute__((ifunc(\"pick\"))); int v = 5;"
    works
}

@test "another soname is a break, even if the program's run path still has the old one" {
    shared old/libx.so.1 "$F"
    shared new/libx.so.2 "$F"
    program "$CALLS_F"
    breaks soname-changed
    program "$CALLS_F" -Wl,-rpath,"$PWD/old"
    run -1 abigate app program new/libx.so.2
    run -0 abigate app program new/libx.so.2 old/libx.so.1
}

@test "a library for another machine is a break" {
    shared old/libx.so.1 "$F"
    program "$CALLS_F"
    shared new/libx.so.1 "$F" -m32 -nostdlib
    breaks architecture-changed
}

@test "a library that is not found leaves the question open" {
    shared old/libx.so.1 "$F"
    shared old/liby.so.1 "$G"
    program 'int f(void), g(void); int main(void) { return f() + g(); }' old/liby.so.1
    shared new/libx.so.1 "$F"
    run -2 abigate app program new/libx.so.1
    says "liby.so.1, which was not found"
    LD_LIBRARY_PATH=old run -0 abigate app program new/libx.so.1

    shared new/libx.so.1 'int h;'
    run -2 abigate app program new/libx.so.1
    run -1 abigate app program new/libx.so.1 --old old/libx.so.1
}

@test "libraries that are not given are found through the run path" {
    shared old/libx.so.1 "$F"
    shared private/liby.so.1 "$G"
    shared new/libx.so.1 "$F"
    for tags in --enable-new-dtags --disable-new-dtags; do
        program 'int f(void), g(void); int main(void) { return f() + g(); }' private/liby.so.1 \
            -Wl,-rpath,"/nowhere:\$ORIGIN/private",$tags
        works
    done
}

@test "with --old, only changes that the program reaches count" {
    local used='int f(struct used *p) { return p->a; }' other='int g(struct other *p) { return p->a; }'
    shared old/libx.so.1 "struct used { int a, b; }; struct other { int a; }; $used $other int h;"
    program 'int f(void *); int main(void) { return f((int[]){0, 1}); }'
    shared new/libx.so.1 "struct used { int a, b; }; struct other { long z, a; }; $used $other"
    run -1 abigate diff old/libx.so.1 new/libx.so.1
    works --old old/libx.so.1 --fail-on any
    shared new/libx.so.1 "struct used { int b, a; }; struct other { long z, a; }; $used $other"
    abigate dump old/libx.so.1 -o old.abi
    breaks "struct used" --old old.abi
    never_says "struct other"
}

@test "with --old, a change that another library feels counts too" {
    shared old/libx.so.1 "$F int g(int a) { return a; }"
    shared user/liby.so.1 'int g(int); int h(void) { return g(7) != 7; }' old/libx.so.1
    program 'int f(void), h(void); int main(void) { return f() + h(); }' user/liby.so.1 \
        -Wl,-rpath,"$PWD/user"
    shared new/libx.so.1 "$F int g(double a) { return a; }"
    breaks parameter-type-changed --old old/libx.so.1
}

@test "headers make types opaque, but hide no symbol or constant that the program may use" {
    echo '#define MODE 1
        struct s; extern struct s handle; int f(int);' >api.h
    shared old/libx.so.1 'struct s { int a; } handle; int f(int m) { return m != 1; }
        int g(int a) { return a; }'
    abigate dump old/libx.so.1 --header api.h -o old.abi
    program '#include "api.h"
        void *volatile h = &handle; int g(int); int main(void) { return f(MODE) || g(7) != 7; }' -fPIC
    local grown='struct s { long z, a; } handle;'
    shared new/libx.so.1 "$grown int f(int m) { return m != 1; } int g(int a) { return a; }"
    works --old old.abi --header api.h
    shared new/libx.so.1 "$grown int f(int m) { return m != 1; } int g(double a) { return a; }"
    breaks parameter-type-changed --old old.abi --header api.h
    shared new/libx.so.1 "$grown int f(int m) { return m != 2; } int g(int a) { return a; }"
    sed -i 's/MODE 1/MODE 2/' api.h
    breaks constant-value-changed --old old.abi --header api.h
}

@test "with --old, missing types are never a pass" {
    shared old/libx.so.1 "$F"
    program "$CALLS_F"
    shared new/libx.so.1 "$F" -s
    run -2 abigate app program new/libx.so.1 --old old/libx.so.1
    works --old old/libx.so.1 --symbols-only
}

@test "a folder stands for its libraries" {
    shared old/libx.so.1 'int f(int a) { return a; }'
    program 'int f(int); int main(void) { return f(0); }'
    shared new/lib/libx.so.1 'int f(double a) { return a; }'
    shared new/lib/liby.so.1 "$G"
    run -0 abigate app program new
    run -1 abigate app program new --old old
}

@test "libraries without a soname are paired by their file names" {
    library old.so "$F"
    library kept.so "$F $G"
    library lost.so "$G"
    gcc -x c - -x none ./old.so -o program <<<"$CALLS_F"
    run -0 abigate app program kept.so
    run -1 abigate app program lost.so
}

@test "a plug-in's missing symbol may be its host's" {
    shared old/libx.so.1 "$F"
    shared new/libx.so.1 "$G"
    library plugin.so 'int f(void); int run(void) { return f(); }' old/libx.so.1
    run -2 abigate app plugin.so new/libx.so.1
    run -1 abigate app plugin.so new/libx.so.1 --old old/libx.so.1
}

@test "programs for other machines are checked without their C library" {
    for machine in i686 s390x; do
        LIBRARY_CC=$machine-linux-gnu-gcc
        shared old/libx.so.1 "int table[4]; $TABLE"
        shared new/libx.so.1 "int table[8]; $TABLE"
        "$LIBRARY_CC" -fno-pie -no-pie -x c - -x none old/libx.so.1 -o program <<<"$USES_TABLE"
        run -0 abigate app program old/libx.so.1
        run -1 abigate app program new/libx.so.1
        says "16 -> 32"
        shared new/libx.so.1 "int table[4];"
        run -1 abigate app program new/libx.so.1
        says symbol-removed
    done
}

@test "the wrong files are an error, never a pass" {
    shared old/libx.so.1 "$F"
    shared old/libunrelated.so.1 "$F"
    program "$CALLS_F"
    run -2 abigate app program old/libunrelated.so.1
    says "loads none of the libraries given; it needs libx.so.1"
    run -2 abigate app old/libx.so.1 program
    says "the program goes first"
    gcc -c program.c
    run -2 abigate app program.o old/libx.so.1
    says "not a dynamically linked program"
    head -c 2000 program >partial
    run -2 abigate app partial old/libx.so.1
    says "partial: truncated"
}
