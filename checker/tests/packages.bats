#!/usr/bin/env bats
# Packages, and folders of them, as input.

load helpers
load packages

OLD_API='struct point { int x, y; }; int area(struct point *p);'
NEW_API='struct point { int y, x; }; int area(struct point *p);'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export TMPDIR=$PWD/scratch
    mkdir scratch
}

# Whatever a test did, nothing is left behind and no script has run.
teardown() {
    [[ -z $(ls -A scratch) && ! -e ran ]]
}

# finds_the_break SUFFIX
finds_the_break() {
    run -0 abigate diff "old.$1" "old.$1" --fail-on any
    says "by type"
    run -1 abigate diff "old.$1" "new.$1"
    says member-moved
}

@test "a .deb, an .rpm and a .conda are read" {
    stage old "$OLD_API"
    stage new "$NEW_API"
    # In an .rpm only the last name of a file has its data.
    ln "new/$LIBRARY_FOLDER/libx.so.1.0" new/usr/lib/twin
    for format in rpm conda deb; do
        "pack_$format" old "old.$format"
        "pack_$format" new "new.$format"
        finds_the_break $format
    done
    for compression in none xz zstd; do
        pack_deb new new.deb $compression
        run -1 abigate diff old.rpm new.deb
    done
    run -0 abigate diff old old.conda --fail-on any
}

@test "a tar file is read in each compression, whatever its name and its top folder" {
    stage x-1.0 "$OLD_API"
    stage x-1.1 "$NEW_API"
    for compressor in cat gzip bzip2 xz zstd lz4; do
        tar -c x-1.0 | $compressor >old.download
        tar -c x-1.1 | $compressor >new.download
        finds_the_break download
    done
    run -1 abigate diff old.download new.download --header x.h
    never_says "declare none"
}

@test "a folder of packages is one release, with its debug files" {
    split_release old "$OLD_API"
    split_release new "$NEW_API"
    echo 'not even an archive' >new/x_1.orig.tar.gz
    run -1 abigate diff old new --no-headers --format json
    says member-moved
    run -2 abigate diff old/libx1.deb new/libx1.deb
    says "-dbgsym"
    run -1 abigate diff old new --format json
    says "\"old:$LIBRARY_FOLDER/libx.so.1.0\""
    never_says scratch
    run -1 abigate diff old/libx1.deb new/libx1.deb --debug-dir old/*.ddeb --debug-dir new/*.ddeb
}

@test "a debug file that is named like its library is no library" {
    local file=$LIBRARY_FOLDER/libx.so.1.0
    stage old "$OLD_API"
    stage new "$NEW_API"
    mkdir -p "new/usr/lib/debug/$LIBRARY_FOLDER"
    objcopy --only-keep-debug "new/$file" "new/usr/lib/debug/$file"
    objcopy --strip-debug --add-gnu-debuglink "new/usr/lib/debug/$file" "new/$file"
    pack_deb new new.deb
    run -0 abigate diff new.deb new.deb --fail-on any
    run -1 abigate diff old new.deb
    says member-moved
}

@test "each release's own headers are used unasked" {
    split_release old "$OLD_API"$'\n#define X_SLOTS 4' 'int internal;'
    split_release new "$OLD_API"$'\n#define X_SLOTS 4'
    run -0 abigate diff old new
    run -1 abigate diff old new --no-headers
    split_release new "$OLD_API"$'\n#define X_SLOTS 8' 'int internal;'
    run -1 abigate diff old new
    says X_SLOTS
    for header in x.h usr/include/x.h /usr/include/x.h usr/include; do
        run -1 abigate diff old new --header $header
        says X_SLOTS
    done
}

@test "an export that the headers declare only under a macro stays public" {
    local api=$OLD_API$'\n#ifdef X_LARGE\nextern int large;\n#endif'
    split_release old "$api" 'int large;'
    split_release new "$api"
    run -1 abigate diff old new
    says symbol-removed
}

@test "C++ headers settle which of a package's exports are public" {
    # release NAME MEMBERS SOURCE-TEXT
    release() {
        mkdir -p "$1"/{include,lib}
        echo "class shape { public: int area(); $2; };" >"$1/include/x.h"
        g++ -g -fPIC -shared -include "$1/include/x.h" -x c++ - -o "$1/lib/libx.so" \
            <<<"int shape::area() { return x; } $3"
        g++ -g -fPIC -shared -x c++ - -o "$1/lib/liby.so" <<<"int other() { return 0; } ${4-}"
        tar -cf "$1.tar" "$1"
    }
    release old 'int x, y' 'int internal() { return 0; }' 'int helper() { return 0; }'
    release new 'int x, y' '' 'int helper() { return 0; }'
    run -0 abigate diff old.tar new.tar
    release new 'int y, x' ''
    run -1 abigate diff old.tar new.tar
    says member-moved
    says 'helper()'
}

@test "headers that cannot be used leave every export public, and the report says so" {
    split_release old "$OLD_API" 'int internal;'
    split_release new "$OLD_API"
    CC=false run -1 abigate diff old new
    says symbol-removed
    says "headers were not compared"
}

@test "the multiarch folder and the folders of .pc files are each side's own" {
    local triplet side slots=4
    triplet=$(gcc -print-multiarch)
    for side in old new; do
        stage $side "$OLD_API"
        mkdir -p $side/usr/include/{"$triplet",m68k-linux-gnu,x-2} $side/usr/lib/{pkgconfig,x/include}
        echo '#include <x_config.h>
            #include <x_types.h>' >$side/usr/include/x-2/all.h
        echo "#define X_SLOTS $slots" >"$side/usr/include/$triplet/x_config.h"
        echo '#error another machine' >$side/usr/include/m68k-linux-gnu/x_config.h
        echo "#define X_WIDTH $slots" >$side/usr/lib/x/include/x_types.h
        # shellcheck disable=SC2016
        printf '%s\n' 'prefix=/usr' 'libdir=${prefix}/lib' \
            'Cflags: -I${prefix}/include/x-2 -I${libdir}/x/include' >$side/usr/lib/pkgconfig/x.pc
        pack_deb $side $side.deb
        slots=8
    done
    run -1 abigate diff old.deb new.deb --header all.h
    says X_SLOTS
    says X_WIDTH
}

@test "the macros of a .pc file are defined, unless the user defines them otherwise" {
    local side slots=4
    for side in old new; do
        stage $side "$(printf '%s\n' "$OLD_API" '#if X_FULL' "#define X_SLOTS $slots" '#endif')"
        mkdir $side/usr/lib/pkgconfig
        echo 'Cflags: -DX_NAME="a b" -DX_FULL' >$side/usr/lib/pkgconfig/x.pc
        pack_deb $side $side.deb
        slots=8
    done
    run -1 abigate diff old.deb new.deb
    says X_SLOTS
    run -0 abigate diff old.deb new.deb --header x.h -D X_FULL=0
}

@test "the headers of another machine's package are compiled for that machine, or not at all" {
    local side type=int
    for side in old new; do
        stage $side "struct point { $type x, y; }; int area(struct point *p);"
        i686-linux-gnu-gcc -g -shared -fPIC -include $side/usr/include/x.h -x c - -Wl,-soname,libx.so.1 \
            -o "$side/$LIBRARY_FOLDER/libx.so.1.0" <<<'int area(struct point *p) { return p->x; }'
        pack_deb $side $side.deb
        type=long
    done
    run -0 abigate diff old.deb new.deb
    says "set CC"
    CC=i686-linux-gnu-gcc run -0 abigate diff old.deb new.deb
    never_says "headers were not compared"
}

@test "dump takes a package, and diff compares a baseline with one" {
    split_release old "$OLD_API"
    split_release new "$NEW_API"
    stage plain "$OLD_API"
    abigate dump old --header x.h -o old.abi
    abigate dump "plain/$LIBRARY_FOLDER/libx.so.1" --header plain/usr/include/x.h | cmp - old.abi
    mkdir -p extra/usr/lib
    library extra/usr/lib/liby.so.1 'int y;' -Wl,-soname,liby.so.1
    pack_deb extra new/liby1.deb
    run -1 abigate diff old.abi new --header x.h
    says member-moved
    run -2 abigate dump new
    says "pick one with --only (liby.so.1, libx.so.1)"
    run -0 abigate dump new --only 'liby.*'
    says "soname liby.so.1"
    run -0 abigate diff new old --only libx.so.1 --symbols-only --no-headers
    run -2 abigate diff old new --only libz.so.1
}

@test "app, scan and --used-by take packages" {
    split_release old "$OLD_API"
    split_release new "$NEW_API"
    mkdir programs
    gcc -I old.dev/usr/include -x c - -x none "old.lib/$LIBRARY_FOLDER/libx.so.1" -o programs/user \
        <<<$'#include <x.h>\nint main(void) { return area(&(struct point){0}); }'
    run -0 abigate app programs/user new/libx1.deb
    for command in 'app programs/user new --old old' 'scan programs --with new --old old' \
        'diff old new --used-by programs' 'diff --used-by programs old new'; do
        for format in text json; do
            # shellcheck disable=SC2086
            run -1 abigate $command --format $format --verbose
            says member-moved
            says programs/user
            never_says scratch
        done
    done
}

@test "two versions of a package in one folder are refused" {
    split_release old "$OLD_API"
    split_release new "$NEW_API"
    cp old/libx1.deb old/again.deb
    run -0 abigate diff old old
    cp new/libx1.deb old/again.deb
    run -2 abigate diff old new
    says "old/again.deb each have their own $LIBRARY_FOLDER/libx.so.1.0"
}

@test "a package beside libraries is passed over aloud" {
    stage old "$OLD_API"
    tar -cf x.tar old
    mv x.tar old
    run -0 abigate diff old old
    says "old/x.tar was not unpacked"
}

@test "a damaged package is never taken for a smaller one" {
    stage old "$OLD_API"
    pack_deb old whole.deb
    pack_rpm old whole.rpm
    pack_conda old whole.conda
    tar -czf whole.tar.gz old
    for whole in whole.*; do
        for size in 0 72 $(($(wc -c <"$whole") * 3 / 4)); do
            head -c $size "$whole" >"cut.${whole#*.}"
            run -2 abigate diff "cut.${whole#*.}" whole.deb
            says "cut.${whole#*.}"
        done
    done
    mkdir release
    mv whole.deb release
    touch release/liby1.deb
    run -2 abigate diff release release
    says release/liby1.deb
}

@test "no entry is written outside the unpacking folder" {
    stage old "$OLD_API"
    mkdir outside
    echo kept >outside/victim
    echo changed >payload
    tar -cf good.tar old

    cp good.tar climbing.tar
    tar -rPf climbing.tar --transform 's|payload|../../../outside/victim|' payload
    run -2 abigate diff good.tar climbing.tar
    says "leads outside it"

    cp good.tar linked.tar
    ln -s "$PWD/outside" old/absolute
    ln -s ../../../../outside old/relative
    ln -s "$PWD/outside/victim" old/file
    tar -rf linked.tar old/absolute old/relative old/file
    for name in old/absolute/victim old/relative/victim old/file "$PWD/outside/victim"; do
        tar -rPf linked.tar --transform "s|payload|$name|" payload
    done
    run -0 abigate diff good.tar linked.tar --no-headers

    ln payload second
    tar -cPf hard.tar --transform "s|payload|$PWD/outside/victim|RSh" payload second
    tar -rf hard.tar --transform 's|payload|second|' payload
    run -2 abigate diff good.tar hard.tar
    says "hard link"
    [[ $(<outside/victim) == kept && $(ls outside) == victim ]]
}

@test "no link is followed out of a package" {
    stage old "$OLD_API"
    mkdir -p new/usr
    ln -s "$PWD/old/usr/lib" new/usr/lib
    ln -s "../../../../../old/$LIBRARY_FOLDER/libx.so.1.0" new/usr/libx.so.1
    ln -s loop new/usr/loop
    mkfifo new/usr/libpipe.so.1
    tar -cf new.tar new
    run -2 abigate diff old new.tar
    says "holds no shared library"
}

@test "a package past a limit is refused before it is unpacked" {
    truncate -s 9G large
    tar -cSf large.tar large
    run -2 abigate dump large.tar
    says "limit of 8 GiB"
    touch small
    tar -cf deep.tar --transform "s|^|$(printf 'a/%.0s' {0..100})|" small
    run -2 abigate dump deep.tar
    says "limit of 100 folders"
    mkdir empty
    yes empty | head -n 200001 | tar --no-recursion --zstd -T - -cf many.tar.zst
    run -2 abigate dump many.tar.zst
    says "limit of 200000 entries"
}

# A process forked here could find another thread's lock taken: under ASan, in one run of ten.
@test "a package that is unpacked while the other side is read never stalls the exit" {
    stage old "$OLD_API"
    mkdir new
    tar -cf new.tar new
    for _ in {1..50}; do
        run -2 timeout --signal KILL 60 "$ABIGATE" diff old new.tar --jobs 2
    done
}

@test "nothing is left behind after a signal" {
    split_release old "$OLD_API"
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nls "$TMPDIR" >seen\nkill -"$SIGNAL" $PPID\n' >interrupt
    chmod +x interrupt
    for signal in INT TERM HUP KILL; do
        run "-$((128 + $(kill -l $signal)))" env --default-signal SIGNAL=$signal CC="$PWD/interrupt" \
            "$ABIGATE" diff old old --header x.h
        [[ -s seen ]]
        # After SIGKILL the removal is not waited for.
        [[ $signal != KILL ]] || timeout 60 sh -c 'while ls -A scratch | grep -q .; do sleep 0.05; done'
        [[ -z $(ls -A scratch) ]]
    done
}
