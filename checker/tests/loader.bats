#!/usr/bin/env bats
# Which files `abigate app` takes the loader to load, held against the loader itself.
# shellcheck disable=SC2016,SC2030,SC2031 # the loader expands $ORIGIN; each test has its own path

load helpers
load app

# agrees STATUS [LIB...]: with this LD_LIBRARY_PATH the program works (0) or not, as abigate says.
agrees() {
    local works=0
    LD_BIND_NOW=1 ./program || works=1
    ((works == ($1 != 0)))
    run "-$1" abigate app program new/libx.so.1 "${@:2}"
}

# The program needs libx, which is given, and g from liby, which is searched for.
needs_two() {
    shared old/libx.so.1 "$F"
    shared new/libx.so.1 "$F"
    shared good/liby.so.1 "$G"
    shared bad/liby.so.1 'int other;'
    program 'int f(void), g(void); int main(void) { return f() + g(); }' \
        -Wl,-rpath,"$PWD/good" good/liby.so.1
    gcc program.c old/libx.so.1 good/liby.so.1 "$@" -o program
}

@test "LD_LIBRARY_PATH may have semicolons, empty folders and tokens" {
    needs_two
    LD_LIBRARY_PATH='new;good;bad' agrees 0
    LD_LIBRARY_PATH='new:none;bad;good' agrees 1
    LD_LIBRARY_PATH='new:${ORIGIN}/good' agrees 0
    LD_LIBRARY_PATH='new:/.$ORIGIN/good' agrees 0
    LD_LIBRARY_PATH='new:$ORIGINAL/../good' agrees 2
    cp good/liby.so.1 .
    LD_LIBRARY_PATH='new:' agrees 0
    LD_LIBRARY_PATH='new::bad' agrees 0
}

@test "a run path has no semicolons, but has \$LIB, and folders for the processor" {
    export LD_LIBRARY_PATH=new
    needs_two -Wl,-rpath,'bad;good'
    agrees 2
    needs_two -Wl,-rpath,'$ORIGIN/$LIB'
    local lib
    lib=lib/$(gcc -print-multiarch)
    mkdir -p "$lib/glibc-hwcaps/x86-64-v2"
    cp good/liby.so.1 "$lib"
    agrees 0
    cp bad/liby.so.1 "$lib/glibc-hwcaps/x86-64-v2"
    agrees 1
}

@test "DT_RPATH comes before LD_LIBRARY_PATH and the given folder, and DT_RUNPATH after" {
    needs_two -Wl,--disable-new-dtags,-rpath,'$ORIGIN/bad'
    LD_LIBRARY_PATH=new:good agrees 1
    cp good/liby.so.1 new
    LD_LIBRARY_PATH=new agrees 1
    LD_LIBRARY_PATH=new run -0 abigate app program new
    says "DT_RPATH leads the loader to $PWD/bad/liby.so.1"
    needs_two -Wl,--enable-new-dtags,-rpath,'$ORIGIN/bad'
    LD_LIBRARY_PATH=new agrees 0
    LD_LIBRARY_PATH=bad:new agrees 1
}

@test "only DT_RPATH serves a library's own needs, and \$ORIGIN follows the program's link" {
    shared old/libx.so.1 "$F"
    shared private/liby.so.1 "$G"
    shared new/libx.so.1 'int g(void); int f(void) { return g(); }' private/liby.so.1
    export LD_LIBRARY_PATH=new
    program "$CALLS_F" -Wl,--enable-new-dtags,-rpath,'$ORIGIN/private'
    agrees 2
    program "$CALLS_F" -Wl,--disable-new-dtags,-rpath,'$ORIGIN/private'
    agrees 0
    mkdir away
    mv program private away
    ln -s away/program .
    agrees 0
}

@test "a library that is loaded answers to its soname, and nodefaultlib hides the system's" {
    shared old/libx.so.1 "$F"
    shared new/libx.so.1 "$F" -Wl,--no-as-needed -lm
    program "$CALLS_F"
    export LD_LIBRARY_PATH=new
    agrees 0
    shared new/libx.so.1 "$F" -Wl,-z,nodefaultlib,--no-as-needed -lelf
    agrees 2

    library first.so "$G"
    program "$CALLS_F" -Wl,--no-as-needed ./first.so
    library first.so "$G" -Wl,-soname,liby.so.1
    shared new/libx.so.1 'int g(void); int f(void) { return g(); }' ./first.so
    agrees 0
}

@test "the search passes over another machine's library" {
    needs_two
    for machine in i686 aarch64 s390x; do
        LIBRARY_CC=$machine-linux-gnu-gcc shared other/liby.so.1 'int other;'
        LD_LIBRARY_PATH=new:other:good agrees 0
    done
}

@test "the search stops at a file that is no library" {
    needs_two
    mkdir script empty folder object executable pie debug system
    echo 'INPUT(liby.so.2) /* and enough text for a whole ELF header */' >script/liby.so.1
    touch empty/liby.so.1
    mkdir folder/liby.so.1
    gcc -c good/liby.so.1.c -o object/liby.so.1
    gcc -x c - -no-pie -rdynamic -o executable/liby.so.1 <<<"$G int main(void) {}"
    gcc -x c - -pie -rdynamic -o pie/liby.so.1 <<<"$G int main(void) {}"
    objcopy --only-keep-debug good/liby.so.1 debug/liby.so.1
    cp good/liby.so.1 system
    printf '\11' | dd of=system/liby.so.1 bs=1 seek=7 conv=notrunc status=none
    for folder in script empty folder object executable pie debug system; do
        LD_LIBRARY_PATH=new:$folder:good agrees 1
        says library-unloadable
        says "$folder/liby.so.1"
        LD_LIBRARY_PATH=new:good:$folder agrees 0
    done
    head -c 200 good/liby.so.1 >empty/liby.so.1
    LD_LIBRARY_PATH=new:empty:good agrees 2
    says truncated
}

@test "a dangling link is passed over, but a loop of links ends its list" {
    needs_two
    mkdir dangling loop
    ln -s nowhere dangling/liby.so.1
    ln -s liby.so.1 loop/liby.so.1
    LD_LIBRARY_PATH=new:dangling:good agrees 0
    LD_LIBRARY_PATH=new:loop:good agrees 2
    needs_two -Wl,--enable-new-dtags,-rpath,'$ORIGIN/good'
    LD_LIBRARY_PATH=new:loop:bad agrees 0
}

@test "a filter needs its filtee, and an auxiliary filter does not" {
    shared old/libx.so.1 "$F"
    program "$CALLS_F"
    export LD_LIBRARY_PATH=new
    shared new/libx.so.1 "$F" -Wl,--filter=libimpl.so.1
    agrees 2
    says libimpl.so.1
    shared new/libx.so.1 "$F" -Wl,--auxiliary=libimpl.so.1
    agrees 0
    echo 'not a library, though long enough to hold the header of an ELF file' >new/libimpl.so.1
    agrees 0
}

@test "a filtee's definitions come first, and its own needs count" {
    shared old/libx.so.1 'int f(int a) { return a; }'
    program 'int f(int); int main(void) { return f(7) != 7; }'
    export LD_LIBRARY_PATH=new
    for kind in filter auxiliary; do
        shared new/libx.so.1 "$G" "-Wl,--$kind=libimpl.so.1"
        shared new/libimpl.so.1 'int f(int a) { return a; }'
        agrees 0 --old old/libx.so.1
        shared new/libx.so.1 'int f(int a) { return a; }' "-Wl,--$kind=libimpl.so.1"
        shared new/libimpl.so.1 'int f(double a) { return a; }'
        agrees 1 --old old/libx.so.1
        shared new/libimpl.so.1 'int lost(void); int f(int a) { return lost(); }'
        agrees 1
    done
}

COUNTS='int count, unused; const int limit = 3; void bump(void) { count++; }'
USES_COUNT='extern int count, unused; extern const int limit; void bump(void);
    int main(void) { bump(); return count + unused + limit != 4; }'

@test "a library must ask the loader for an object that the program copies, with any linker" {
    shared old/libx.so.1 "$COUNTS"
    program "$USES_COUNT" -fno-pie -no-pie
    echo '{ bump; };' >without
    echo '{ count; };' >with
    for linker in bfd gold lld; do
        for flag in -Bsymbolic-functions --dynamic-list=with; do
            shared new/libx.so.1 "$COUNTS" -fuse-ld=$linker "-Wl,$flag"
            works
        done
        shared new/libx.so.1 "$COUNTS" -fuse-ld=$linker -Wl,-Bsymbolic
        breaks object-became-protected
        never_says unused
    done
    for flags in -fuse-ld=bfd -fuse-ld=lld -Wl,--no-relax; do
        shared new/libx.so.1 "$COUNTS" $flags -Wl,--dynamic-list=without -s
        breaks "object-became-protected  count"
    done
    program 'void bump(void); int main(void) { bump(); }'
    works --old old/libx.so.1 --symbols-only
}

@test "an object that the old library kept to itself too is no change" {
    shared old/libx.so.1 "$COUNTS" -Wl,-Bsymbolic
    shared new/libx.so.1 "$COUNTS" -Wl,-Bsymbolic
    program 'extern int count; int main(void) { return count; }' -fno-pie -no-pie
    works --old old/libx.so.1
}

@test "a library must not write to an object of which the program has a read-only copy" {
    shared old/libx.so.1 "const int limit = 3; $F"
    shared new/libx.so.1 'int limit = 3; int f(void) { limit = 4; return 0; }'
    local source='extern const int limit; int f(void); int main(void) { return f() + !limit; }'
    program "$source" -fno-pie -no-pie
    breaks object-became-writable
    program "$source" -fPIC
    works --old old/libx.so.1
}

@test "a library that goes is a finding" {
    shared old/libx.so.1 "$F"
    shared new/libx.so.1 "$F"
    for name in libx_cxx.so.1 liby.so.1; do
        shared old/$name "$G"
        program 'int f(void), g(void); int main(void) { return f() + g(); }' old/$name
        breaks "library-removed  $name" --old old
        never_says symbol-removed
        run -1 abigate app program new
        says "library-removed  $name"
    done
    program 'int g(void); int main(void) { return g(); }' old/libx_cxx.so.1
    breaks library-removed
}

@test "the old release's own file does not stand in for one that goes" {
    shared old/libx.so.1 "$F"
    shared old/liby.so.1 "$G"
    shared new/libx.so.1 "$F"
    program 'int f(void), g(void); int main(void) { return f() + g(); }' old/liby.so.1 \
        -Wl,-rpath,"$PWD/old"
    run -1 abigate app program new --old old
    says "only the old release has it"
    run -0 abigate app program new/libx.so.1 --old old
    shared elsewhere/liby.so.1 "$G int a, b, c;"
    LD_LIBRARY_PATH=elsewhere run -0 abigate app program new --old old
}

@test "each folder's and package's own debug files are used" {
    local side id
    for side in old:int new:double; do
        shared "${side%:*}/lib/libx.so.1" "int f(${side#*:} a) { return a; }" -Wl,--build-id
        side=${side%:*}
        id=$(readelf -n "$side/lib/libx.so.1" | awk '/Build ID/ { print $3 }')
        mkdir -p "$side/lib/debug/.build-id/${id:0:2}"
        objcopy --only-keep-debug "$side/lib/libx.so.1" "$side/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
        strip "$side/lib/libx.so.1"
        tar -C "$side" -czf "$side.tar.gz" lib
    done
    gcc -x c - -x none old/lib/libx.so.1 -o program <<<'int f(int); int main(void) { return f(0); }'
    run -1 abigate app program new --old old
    says parameter-type-changed
    run -1 abigate app program new.tar.gz --old old.tar.gz
    says parameter-type-changed
}
