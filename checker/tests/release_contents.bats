#!/usr/bin/env bats
# Which of a release's libraries and headers `diff`, `app` and `scan` take.

load helpers
load app

BOTH='int f, g;'

# user NAME [FLAG...]: a program under site/ that needs f and g.
user() {
    mkdir -p site
    gcc -x c - -x none "${@:2}" -o "site/$1" <<<'extern int f, g; int main(void) { return f + g; }'
}

# header PATH LINE...
header() {
    mkdir -p "${1%/*}"
    printf '%s\n' "${@:2}" >"$1"
}

pack_both() {
    tar -C old -cf old.tar . && tar -C new -cf new.tar .
}

@test "a package's C header hides neither its Fortran nor the C++ that it declares" {
    local side type kind
    while read -r side type kind; do
        header "$side/usr/include/x.h" 'int plain(void);' '#ifdef __cplusplus' "namespace x { int run($type); }" '#endif'
        echo "extern \"C\" int plain() { return 0; }
              namespace x { int run($type) { return 0; } int hidden($type) { return 0; } }" >x.cpp
        echo "subroutine solve(a); integer($kind) :: a; end" >x.f90
        mkdir "$side/usr/lib"
        gcc -g -shared -fPIC x.cpp x.f90 -o "$side/usr/lib/libx.so.1"
    done <<<$'old int 4\nnew long 8'
    pack_both
    run -1 abigate diff old.tar new.tar --format json
    [[ $(jq -r '[.findings[] | select(.fails) | .subject] | join(", ")' <<<"$output") == \
        "_ZN1x3runEi, solve_ parameter 1" ]]
}

@test "a package's headers include those in the folders of its pkg-config files" {
    for side in old:int new:double; do
        shared "${side%:*}/usr/lib/libx.so.1" "int f; int scale(${side#*:} n) { return 0; }"
        header "${side%:*}/usr/include/x.h" 'extern int f;'
        header "${side%:*}/usr/lib/x/include/scale.h" "int scale(${side#*:});"
        header "${side%:*}/usr/lib/pkgconfig/x.pc" 'Cflags: -I/usr/lib/x/include'
    done
    pack_both
    run -1 abigate diff old.tar new.tar
    says parameter-type-changed
}

@test "an enum in a header that stops compiling is not checked, rather than removed" {
    for side in old new; do
        shared $side/usr/lib/libx.so.1 'int f;'
        header $side/usr/include/x.h 'extern int f;'
        header $side/usr/include/kinds.h 'enum kind { SMALL, LARGE };'
    done
    echo '#include <absent.h>' >>new/usr/include/kinds.h
    pack_both
    run -2 abigate diff old.tar new.tar
    says "kinds.h does not compile"
}

@test "scan takes each package's own headers, for constants and for what is opaque" {
    shared old/usr/lib/libx.so.1 'struct h { int a; } *make(void) { return 0; }'
    shared new/usr/lib/libx.so.1 'struct h { long z; int a; } *make(void) { return 0; }'
    for side in old new; do header $side/usr/include/x.h 'struct h *make(void);' '#define X_MODE 1'; done
    mkdir site
    gcc -x c - -x none old/usr/lib/libx.so.1 -o site/p <<<'void *make(void); int main(void) { return !!make(); }'
    pack_both
    run -0 abigate scan site --with new.tar --old old.tar
    run -0 abigate app site/p new --old old --header x.h
    run -1 abigate scan site --with new.tar --old old.tar --no-headers
    says "constants were not compared"
    header new/usr/include/x.h 'struct h *make(void);' '#define X_MODE 2'
    pack_both
    run -1 abigate scan site --with new.tar --old old.tar
    says X_MODE
}

@test "--used-by finds the program among several libraries of one soname" {
    shared old/lib/libx.so.1 "$BOTH"
    shared new/lib/libx.so.1 'int f;'
    for side in old new; do shared $side/lib32/libx.so.1 "$BOTH" -m32 -nostdlib; done
    user p old/lib/libx.so.1
    run -1 abigate diff old new --used-by site
    says site/p
}

@test "--used-by finds a program that links what looks like a plug-in" {
    for side in old new; do shared $side/lib/libx.so.1 'int f;'; done
    shared old/lib/x/libextra.so 'int g;'
    user p old/lib/libx.so.1 old/lib/x/libextra.so
    run -0 abigate diff old new --used-by site
    says site/p
}

@test "a function that the program defines in the library's place is one that it uses" {
    shared old/libx.so.1 'int hook(int a) { return 0; } int go(void) { return hook(1); }'
    shared new/libx.so.1 'int hook(int z, int a) { return 0; } int go(void) { return hook(7, 1); }'
    program 'int go(void); int hook(int a) { return a != 1; } int main(void) { return go(); }'
    breaks parameter-count-changed --old old
}

@test "of two new libraries with one soname, the one in a subfolder is not taken" {
    shared old/lib/libx.so.1 "$BOTH"
    shared new/lib/libx.so.1 'int f;'
    shared new/lib/compat/libx.so.1 "$BOTH"
    user p old/lib/libx.so.1
    run -1 abigate app site/p new
    says symbol-removed
}

@test "a library that only the old install has is removed, also if that is stripped or given as baselines" {
    shared old/lib/libx.so.1 'int f;'
    shared old/lib/libextra.so.1 'int g;'
    shared new/lib/libx.so.1 'int f;'
    cp -a old installed
    strip installed/lib/*.1
    user p old/lib/*.1 "-Wl,-rpath,$PWD/installed/lib"
    mkdir baselines
    for name in x extra; do abigate dump old/lib/lib$name.so.1 -o baselines/$name.abi; done
    for old in old baselines; do
        run -1 abigate scan site --with new --old $old
        says library-removed
    done
}

@test "what the loader might not find, and packages that were passed over, are named" {
    shared old/lib/libx.so.1 "$BOTH"
    shared moved/lib/private/libx.so.1 "$BOTH"
    run -0 abigate diff old moved
    says "it moved to lib/private/libx.so.1"
    mkdir -p new/lib new/debs
    cp old/lib/libx.so.1 new/lib/libx.so.1.1
    ln -s libx.so.1.0 new/lib/libx.so.1
    user p old/lib/libx.so.1
    run -0 abigate app site/p new
    says "new/lib/libx.so.1 leads nowhere"
    rm new/lib/libx.so.1
    tar -C old -cf new/debs/x.tar .
    run -0 abigate diff old new
    says "new/debs/x.tar was not unpacked"
}

@test "--only takes either soname of a pair, and refuses a glob that matches nothing" {
    shared old/libx.so.1 "$BOTH"
    shared new/libx.so.2 'int f;'
    for glob in libx.so.1 libx.so.2; do
        run -0 abigate diff old new --allow-soname-bump --only $glob
        says symbol-removed
    done
    run -2 abigate diff old new --only 'libx*' --only 'libz*'
    says 'libz*'
}

@test "in an archive the strong definition counts, and a member with bytecode is named" {
    gcc -g -c -x c - -o weak.o <<<'__attribute__((weak)) int g(int a) { return 0; }'
    for side in old:int new:double; do
        gcc -g -c -x c - -o strong.o <<<"int g(${side#*:} a) { return 1; }"
        ar rc "${side%:*}.a" weak.o strong.o
    done
    run -1 abigate diff old.a new.a
    gcc -g -flto -c -x c - -o slim.o <<<'int h;'
    ar r new.a slim.o
    run -2 abigate dump new.a
    says "slim.o: holds only LTO bytecode"
}
