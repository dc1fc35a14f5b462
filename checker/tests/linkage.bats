#!/usr/bin/env bats
# Symbols that move to a needed library, and exports that are not public.

load helpers
load app

SUM='struct pair { int a, b; }; int sum(struct pair *p) { return p->a + p->b; } int total = 3;'
USES_SUM='extern int total; int sum(void *), f(void); int main(void) { return f() + (sum((int[]){1, 2}) != total); }'

# moved SOURCE-OF-CORE [FLAG...]: new/libx.so.1 leaves sum and total to libcore.
moved() {
    shared new/libcore.so.1 "$1 int core_only;" "${@:2}"
    shared new/libx.so.1 "$F" -Wl,--no-as-needed new/libcore.so.1
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    shared old/libx.so.1 "$F $SUM"
    echo 'struct pair { int a, b; }; int f(void), sum(struct pair *); extern int total;' >api.h
}

@test "a symbol that moves to a needed library is no break, and keeps its type" {
    program "$USES_SUM"
    moved "$SUM"
    LD_LIBRARY_PATH=new ./program
    run -0 abigate diff old/libx.so.1 new/libx.so.1 --format json
    [[ $(jq -r '.checked_by_type, (.findings[] | "\(.rule) \(.subject) \(.new)")' <<<"$output") == "3
symbol-in-dependency sum libcore.so.1
symbol-in-dependency total libcore.so.1" ]]
    run -0 abigate diff old new
    abigate dump old/libx.so.1 -o old.abi
    run -0 abigate diff old.abi new/libx.so.1

    moved "${SUM/int a, b/long a, b}"
    run ! env LD_LIBRARY_PATH=new ./program
    for pair in 'old/libx.so.1 new/libx.so.1' 'old new' 'old.abi new/libx.so.1'; do
        # shellcheck disable=SC2086 # two operands
        run -1 abigate diff $pair
        says "struct pair"
    done
    moved "$SUM" -s
    run -2 abigate diff old/libx.so.1 new/libx.so.1
    says "it is now in new/libcore.so.1"
    run -0 abigate diff old/libx.so.1 new/libx.so.1 --symbols-only
}

@test "it may move further down, and to another folder of the release" {
    shared new/private/libdeep.so.1 "$SUM"
    moved '' -Wl,--no-as-needed new/private/libdeep.so.1
    run -0 abigate diff old new
    run -1 abigate diff old/libx.so.1 new/libx.so.1
    LD_LIBRARY_PATH=new/private run -0 abigate diff old/libx.so.1 new/libx.so.1
    tar -C old -cf old.tar . && tar -C new -cf new.tar .
    run -0 abigate diff old.tar new.tar
    run -0 abigate diff old/libx.so.1 new.tar
}

@test "a library that is not needed, another version, and the C library do not stand in" {
    shared new/libcore.so.1 "$SUM"
    shared new/libx.so.1 "$F"
    run -1 abigate diff old new
    says symbol-removed

    shared old/libx.so.1 "$F $SUM" "$(versions 'X_1 { *; };')"
    program "$USES_SUM"
    for version in X_1:0 CORE_1:1; do
        shared new/libcore.so.1 "$SUM" "$(versions "${version%:*} { *; };")"
        shared new/libx.so.1 "$F" "$(versions 'X_1 { *; };')" -Wl,--no-as-needed new/libcore.so.1
        local fails=0
        LD_LIBRARY_PATH=new ./program || fails=1
        ((fails == ${version#*:}))
        run "-${version#*:}" abigate diff old/libx.so.1 new/libx.so.1
    done

    shared old/libx.so.1 "$F int getpagesize(void) { return 1; }"
    shared new/libx.so.1 "$F" -Wl,--no-as-needed -lc
    run -1 abigate diff old/libx.so.1 new/libx.so.1
}

@test "a dump records what the headers declare or the config names" {
    moved "$SUM"
    abigate dump old/libx.so.1 --header api.h -o old.abi
    abigate dump new/libx.so.1 --header api.h -o new.abi
    grep 'function sum .*from=libcore.so.1' new.abi
    run ! grep core_only new.abi
    run -0 abigate diff old.abi new.abi
    run -0 abigate diff new.abi new.abi --fail-on any
    moved "${SUM/int sum/long sum}"
    sed 's/, sum/; long sum/' api.h >changed.h
    abigate dump new/libx.so.1 --header changed.h -o changed.abi
    run -1 abigate diff old.abi changed.abi
    run -1 abigate diff new.abi changed.abi

    printf '[public]\nsymbols = sum total\n' >config.ini
    abigate dump old/libx.so.1 -o old.abi
    abigate dump new/libx.so.1 -c config.ini -o changed.abi
    run -1 abigate diff old.abi changed.abi
    never_says symbol-removed
    moved "$SUM"
    abigate dump new/libx.so.1 -c config.ini -o new.abi
    run -0 abigate diff old.abi new.abi
}

@test "a dump records the members of the headers' classes" {
    echo 'struct box { int a; int get(); virtual ~box(); }; int f();' >api.hpp
    echo 'int f() { return 0; }' >f.cpp
    echo 'int box::get() { return a; } box::~box() {}' >box.cpp
    local build=(g++ -g -fPIC -shared -include api.hpp)
    mkdir new
    "${build[@]}" f.cpp box.cpp -o old/libx.so
    "${build[@]}" box.cpp -Wl,-soname,libcore.so -o new/libcore.so
    "${build[@]}" f.cpp -Wl,--no-as-needed new/libcore.so -o new/libx.so
    abigate dump old/libx.so --header api.hpp -o old.abi
    abigate dump new/libx.so --header api.hpp -o new.abi
    run -0 abigate diff old.abi new.abi
    says "and 0 by name only"
}

@test "what a needed library always had is not this one's" {
    moved "$SUM"
    abigate dump new/libx.so.1 --header api.h -o before.abi
    shared new/libx.so.1 "$F"
    run -0 abigate diff before.abi new/libx.so.1 --header api.h --fail-on any
}

@test "a symbol that moved stays in the gate" {
    mkdir new
    cp old/libx.so.1 new
    abigate init new/libx.so.1
    moved "$SUM"
    run -1 abigate check
    says symbol-in-dependency
    run -0 abigate accept
    run -0 abigate check
    moved "${SUM/int sum/long sum}"
    run -1 abigate accept
    says "sum result"
    moved 'int total = 3;'
    run -1 abigate accept
    says "symbol-removed  sum"
}

@test "exports that are not public are counted when they come or go" {
    abigate dump old/libx.so.1 --header api.h -o old.abi
    shared new/libx.so.1 "$F $SUM int hook_a, hook_b;"
    run -0 abigate diff old.abi new/libx.so.1 --header api.h --fail-on any
    says "2 exports that no header declares were added, which is no finding: hook_a, hook_b"
    abigate dump new/libx.so.1 --header api.h -o new.abi
    run -0 abigate diff new.abi old.abi --fail-on any
    says "2 exports that no header declares were removed"
    run -0 abigate diff new.abi new.abi
    never_says "no header declares"
}

@test "a private symbol still counts for a program that uses it" {
    shared old/libx.so.1 "$F int inner(int a) { return a; } int gone;" "$(versions 'X_PRIVATE { inner; gone; };')"
    shared new/libx.so.1 "$F int inner(double a) { return a; }" "$(versions 'X_PRIVATE { inner; };')"
    run -0 abigate diff old/libx.so.1 new/libx.so.1 --fail-on any
    says "1 export marked private was removed, which is no finding: gone"
    program 'int inner(int); int main(void) { return inner(7) != 7; }'
    breaks parameter-type-changed --old old/libx.so.1
}

@test "private-symbols takes C++ names" {
    for side in old:'int step(int a) { return a; }' new:; do
        g++ -g -fPIC -shared -x c++ - -o "${side%%:*}.so" \
            <<<"namespace x { int open() { return 0; } namespace engine { ${side#*:} } }"
    done
    run -1 abigate diff old.so new.so
    for glob in 'x::engine::*' x::engine::step; do
        printf '[public]\nprivate-symbols = %s\n' "$glob" >config.ini
        run -0 abigate diff old.so new.so -c config.ini
    done
}

@test "a dynamic list that binds an object is seen on other machines" {
    echo '{ get; };' >without
    echo '{ get; level; };' >with
    local source='int level; int get(void) { return level; }'
    for machine in i686 aarch64 s390x riscv64 powerpc64le; do
        export LIBRARY_CC=$machine-linux-gnu-gcc
        library old.so "$source"
        library kept.so "$source" -Wl,--dynamic-list=with
        library bound.so "$source" -Wl,--dynamic-list=without
        run -0 abigate diff old.so kept.so --fail-on any
        run -1 abigate diff old.so bound.so
        says object-became-protected
    done
}

@test "a baseline that knows nothing of binding passes, and says so" {
    echo '{ f; };' >list
    library libx.so "$F int a; extern int b __attribute__((alias(\"a\"))); int g(void) { return a; }" \
        -Wl,--dynamic-list=list
    abigate dump libx.so | sed '/^#measured/d; s/ self-bound//; s/ storage=a//' >old.abi
    run -0 abigate diff old.abi libx.so --fail-on any
    says "the aliases and binding of objects were not compared"
}
