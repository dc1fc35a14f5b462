#!/usr/bin/env bats
# `abigate diff` on two install folders.

load helpers

# install_library FOLDER/NAME.so.MAJOR.AGE.REVISION SOURCE-TEXT [FLAG...]: with libtool's links.
install_library() {
    local file=${1##*/} soname
    soname=${file%.*.*}
    mkdir -p "${1%/*}"
    library "$1" "$2" -Wl,-soname,"$soname" "${@:3}"
    ln -sf "$file" "${1%/*}/$soname"
    ln -sf "$soname" "${1%/*}/${soname%.*}"
}

F='int f(void) { return 0; }'
G='int g(void) { return 0; }'

@test "libraries are paired by soname wherever they are, and each is reported once" {
    install_library old/lib/libx.so.1.0.0 "$F $G"
    install_library new/lib64/libx.so.1.0.1 "$F"
    ln -s lib old/lib64
    ln -s .. new/lib64/up
    ln -s ../.. new/lib64/outside
    ln -s nowhere new/lib64/libgone.so
    run -1 abigate diff old new/
    [[ $(grep -cE '^\s*break +symbol-removed' <<<"$output") == 1 ]]
    never_says library-
}

@test "programs, archives, linker scripts and debug files are not libraries" {
    install_library old/lib/libx.so.1.0.0 "$F"
    cp -a old new
    gcc -x c - -o old/tool <<<'int main(void) { return 0; }'
    gcc -c old/lib/libx.so.1.0.0.c -o old/lib/x.o
    ar rc old/lib/libx.a old/lib/x.o
    echo 'INPUT(libx.so.1)' >old/lib/libalias.so
    objcopy --only-keep-debug old/lib/libx.so.1.0.0 old/lib/other.debug
    run -0 abigate diff old new --fail-on any
}

@test "a removed library is a break, and an added one is not" {
    install_library old/lib/libx.so.1.0.0 "$F"
    cp -a old new
    install_library new/lib/liby.so.1.0.0 "$G"
    run -0 abigate diff old new --verbose
    says library-added
    run -1 abigate diff new old
    says library-removed
    says liby.so.1
}

@test "a renumbered library is still compared" {
    install_library old/lib/libx.so.1.0.0 "$F $G"
    install_library new/lib/libx.so.2.0.0 "$F"
    run -1 abigate diff old new
    says soname-changed
    says symbol-removed
    never_says library-removed

    install_library new/lib/libx.so.2.0.0 "$F $G"
    run -1 abigate diff old new
    says "could have stayed libx.so.1"

    install_library new/lib/libx.so.1.0.1 "$F $G"
    run -0 abigate diff old new
}

@test "a release in the soname is a number too" {
    mkdir old new
    library old/libx-1.2.so "$F" -Wl,-soname,libx-1.2.so
    library new/libx-1.3.so "$F" -Wl,-soname,libx-1.3.so
    run -1 abigate diff old new
    says soname-changed
}

@test "the advice follows libtool's rules" {
    # -version-info 5:4:2
    install_library old/lib/libx.so.3.2.4 "$F"
    install_library new/lib/libx.so.3.2.4 "$F"
    run -0 abigate diff old new --verbose
    says "stays libx.so.3 (libtool -version-info 5:5:2)"
    install_library new/lib/libx.so.3.2.4 "$F $G"
    run -0 abigate diff old new
    says "stays libx.so.3 (libtool -version-info 6:0:3)"
    install_library new/lib/libx.so.3.2.4 "$G"
    run -1 abigate diff old new
    says "such as libx.so.4 (libtool -version-info 6:0:0, which gives libx.so.6)"
}

@test "of two files with one soname, the one that its link leads to counts" {
    install_library old/lib/libx.so.1.0.0 "$F $G"
    cp -a old new
    install_library new/lib/libx.so.1.0.1 "$F"
    run -1 abigate diff old new
    says symbol-removed
}

@test "plug-ins without a soname are paired by their place" {
    mkdir -p {old,new}/{audio,video}
    library old/audio/codec.so "$F"
    library old/video/codec.so "$G"
    cp -a old/. new
    run -0 abigate diff old new --fail-on any
    rm new/audio/codec.so
    run -0 abigate diff old new
    says plugin-removed
    says audio/codec.so
    never_says symbol-removed

    library old/audio/codec.so "$F" -Wl,-soname,codec.so
    library old/video/codec.so "$G" -Wl,-soname,codec.so
    cp old/video/codec.so new/video
    run -1 abigate diff old new --fail-on caution
    says plugin-removed
    never_says symbol-removed
}

@test "what can be linked to, or is, is no plug-in" {
    install_library new/lib/libx.so.1.0.0 "$F"
    cp -a new old
    mkdir old/lib/x old/src
    library old/lib/x/libcodec.so "$G" -Wl,-soname,libcodec.so
    run -0 abigate diff old new
    says plugin-removed
    for place in lib src; do
        cp old/lib/x/libcodec.so old/$place
        run -1 abigate diff old new
        says library-removed
        rm old/$place/libcodec.so
    done
    gcc -x c - -x none old/lib/x/libcodec.so -o old/tool <<<'int g(void); int main(void) { return g(); }'
    run -1 abigate diff old new
    says library-removed
}

@test "each architecture has its own partner" {
    install_library old/a/libx.so.1.0.0 "$F" -m32 -nostdlib
    install_library old/b/libx.so.1.0.0 "$F"
    install_library new/c/libx.so.1.0.0 "$F"
    install_library new/d/libx.so.1.0.0 "$F" -m32 -nostdlib
    run -0 abigate diff old new
    rm -r new/d
    run -1 abigate diff old new
    says library-removed
}

@test "a folder may hold baselines, or links to libraries" {
    install_library old/lib/libx.so.1.0.0 "$F $G"
    install_library new/lib/libx.so.1.0.0 "$F"
    mkdir baselines view
    abigate dump old/lib/libx.so -o baselines/x.abi
    ln -s "$PWD/new/lib" view/lib
    run -0 abigate diff baselines old --fail-on any
    run -1 abigate diff baselines view
    says symbol-removed
}

@test "a library that cannot be checked does not pass, or hide another's break" {
    install_library old/lib/libx.so.1.0.0 "$F"
    install_library old/lib/liby.so.1.0.0 "$F $G"
    cp -a old new
    strip new/lib/libx.so.1.0.0
    run -2 abigate diff old new --verbose
    never_says "stays libx.so.1"
    run -0 abigate diff old new --symbols-only
    for size in 1000 0; do
        truncate -s $size new/lib/libx.so.1.0.0
        run -2 abigate diff old new
        says new/lib/libx.so.1.0.0
    done
    install_library new/lib/liby.so.1.0.0 "$F"
    run -1 abigate diff old new
}

@test "each folder's own debug files are used" {
    install_library old/usr/lib/libx.so.1.0.0 "$F"
    install_library new/usr/lib/libx.so.1.0.0 'double f(void) { return 0; }'
    local file=new/usr/lib/libx.so.1.0.0 id
    id=$(readelf -n $file | sed -n 's/.*Build ID: //p')
    mkdir -p "new/usr/lib/debug/.build-id/${id:0:2}"
    objcopy --only-keep-debug $file "new/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
    strip $file
    run -1 abigate diff old new
    says return-type-changed
}

@test "--header means each folder's own copy" {
    install_library old/lib/libx.so.1.0.0 "$F int internal;"
    install_library new/lib/libx.so.1.0.0 "$F"
    mkdir -p {old,new}/include/x
    echo '#include <x/limits.h>
        int f(void);' | tee {old,new}/include/x.h
    echo '#define X_LIMIT 1' | tee {old,new}/include/x/limits.h
    run -0 abigate diff old new --header x.h
    echo '#define X_LIMIT 2' >new/include/x/limits.h
    for header in x.h include/x.h new/include/x.h "$PWD/old/include/x.h"; do
        run -1 abigate diff old new --header "$header" -I new/include
        says constant-value-changed
    done
    rm new/include/x.h
    run -2 abigate diff old new --header x.h
    says "new: has no x.h"
}

@test "a library that the headers say nothing about is wholly public" {
    install_library old/lib/libx.so.1.0.0 "$F"
    install_library old/lib/liby.so.1.0.0 "$G"
    echo 'int f(void);' >old/x.h
    cp -a old new
    install_library new/lib/liby.so.1.0.0 'int h;'
    run -1 abigate diff old new --header x.h
    says symbol-removed
}

@test "headers that declare no symbol are compared all the same" {
    install_library old/lib/libx.so.1.0.0 "$F"
    cp -a old new
    echo 'enum { A, B };' >old/x.h
    echo 'enum { B, A };' >new/x.h
    run -1 abigate diff old new --header x.h
    says enumerator-value-changed
}

@test "a folder without libraries is an error" {
    install_library old/lib/libx.so.1.0.0 "$F"
    mkdir empty
    run -2 abigate diff empty old
    says "empty: holds no shared library"
}

# loads FOLDER: whether the loader runs ./program on that release.
loads() {
    LD_LIBRARY_PATH=$1/lib ./program
}

@test "a link of the old soname keeps a renamed library compatible, and is missed if it goes" {
    install_library first/lib/libx.so.1.0.0 "$F"
    gcc -x c - -x none first/lib/libx.so.1 -o program <<<'int f(void); int main(void) { return f(); }'
    install_library third/lib/libx.so.2.0.0 "$F"
    cp -a third second
    ln -s libx.so.2 second/lib/libx.so.1
    loads second
    run -0 abigate diff first second
    says "through a link"
    run -0 abigate app program second
    run ! loads third
    run -1 abigate diff second third
    says "library-removed  libx.so.1"

    cp -a first unlinked
    rm unlinked/lib/libx.so{,.1}
    run -0 abigate diff first unlinked
    says "no file is called libx.so.1"
}

@test "a library that still uses a dependency must still ask for it" {
    local uses='int g(void); int f(void) { return g(); }'
    for side in old new unused; do install_library $side/lib/libh.so.1.0.0 "$G"; done
    install_library old/lib/libx.so.1.0.0 "$uses" old/lib/libh.so.1
    install_library new/lib/libx.so.1.0.0 "$uses"
    install_library unused/lib/libx.so.1.0.0 "$F"
    gcc -x c - -x none old/lib/libx.so.1 -Wl,-rpath-link,old/lib -o program \
        <<<'int f(void); int main(void) { return f(); }'
    loads old
    run ! loads new
    run -1 abigate diff old new
    says "dependency-dropped  libh.so.1"
    run -1 abigate diff {old,new}/lib/libx.so.1
    loads unused
    run -0 abigate diff old unused --fail-on any
}

@test "a new need that nothing here meets is named" {
    install_library old/lib/libx.so.1.0.0 "$F"
    install_library build/libh.so.1.0.0 "$G"
    install_library new/lib/libx.so.1.0.0 'int g(void); int f(void) { return g(); }' build/libh.so.1
    run -0 abigate diff old new
    says "also needs libh.so.1"
    install_library new/lib/libx.so.1.0.0 'int g(void), puts(const char *); int f(void) { return g() + puts(""); }'
    run -0 abigate diff old new
    says "none of its libraries defines: g"
}
