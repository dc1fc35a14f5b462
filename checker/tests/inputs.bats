#!/usr/bin/env bats
# Static archives, other forms of debug information, and files that are not ELF.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo 'struct box; struct pair { int a, b; };
        int first(struct pair *p, struct box *b) { return p->a + !b; }' >first.c
    echo 'struct box { BOX; }; enum colour { RED, GREEN } colour;
        static int sum(struct box *b) { return b->low + b->high; }
        int second(void *b) { return sum((struct box *)b); }' >second.c
}

teardown() {
    [[ -z ${server-} ]] || kill "$server"
}

# objects FOLDER COMPILER [FLAG...]: in the folder `new`, struct box differs.
objects() {
    local box='int low, high'
    [[ $1 != new ]] || box='int high, low'
    mkdir -p "$1"
    (cd "$1" && "${@:2}" -fPIC "-DBOX=$box" -c ../first.c ../second.c)
}

# shared FOLDER COMPILER [FLAG...]
shared() {
    objects "$@"
    gcc -shared "$1"/{first,second}.o -o "$1/libx.so"
}

@test "a static archive has the ABI of its objects linked together" {
    shared old gcc -g
    objects new gcc -g
    ar rcs old/libx.a old/*.o
    ar rcs new/libx.a new/*.o
    run -0 abigate diff old/libx.so old/libx.a --fail-on any
    says "3 public symbols by type"
    run -1 abigate diff old/libx.a new/libx.a
    says "member-moved"
    run -0 abigate layout new/libx.a box
    rm old/libx.so
    run -1 abigate diff old new
    says "member-moved"
}

@test "an archive's objects may share a name, and be more than can be open at once" {
    echo 'int NAME(void) { return 0; }' | gcc -g -x c -c - -o template.o
    for i in {1..40}; do
        mkdir "$i"
        objcopy --redefine-sym "NAME=f$i" template.o "$i/same_long_file_name.o"
    done
    ar qc libx.a ./*/same_long_file_name.o
    ulimit -n 30
    run -0 abigate dump libx.a
    [[ $(grep -c '^function f.* -> int' <<<"$output") == 40 ]]
}

@test "an archive that cannot be checked in full does not pass" {
    objects old gcc -g
    objects plain gcc
    ar rcs whole.a old/*.o
    ar rcs mixed.a old/first.o plain/second.o
    run -2 abigate diff whole.a mixed.a
    says second.c
    head -c -500 whole.a >cut.a
    run -2 abigate diff cut.a whole.a
    says cut.a
    objects bitcode clang -flto
    ar rcS bitcode.a old/first.o bitcode/second.o
    run -2 abigate dump bitcode.a
    says "bitcode.a:second.o: not an ELF file, but LLVM bitcode"
    objects hidden gcc -g -fvisibility=hidden
    ar rcs hidden.a hidden/*.o
    run -2 abigate diff hidden.a hidden.a
    says "exports nothing"
    ar rcs empty.a
    run -2 abigate dump empty.a
}

@test "zstd sections give what plain ones do, source lines too" {
    shared old gcc -g
    shared new gcc -g
    for file in old/libx.so old/second.o; do
        objcopy --compress-debug-sections=zstd $file packed
        readelf -t packed | grep -q ZSTD
        abigate dump packed | cmp - <(abigate dump $file)
    done
    objcopy --compress-debug-sections=zstd new/libx.so
    run -1 abigate diff old/libx.so new/libx.so --format sarif
    says second.c
}

@test "a .dwp file gives what the .dwo files do" {
    for build in 'dwp gcc -gdwarf-4' 'dwp gcc -gdwarf-4 -fdebug-types-section' 'llvm-dwp clang -gdwarf-5' \
        'llvm-dwp clang++ -x c++ -gdwarf-5 -fdebug-types-section'; do
        # shellcheck disable=SC2086
        shared old ${build#* } -O2 -gsplit-dwarf
        abigate dump old/libx.so -o expected.abi
        "${build%% *}" old/*.dwo -o old/libx.so.dwp
        rm old/*.dwo
        abigate dump old/libx.so | diff - expected.abi
        rm -r old
    done
}

@test "a .dwp file is found in a debug folder, and one from another build is named" {
    shared old gcc -gdwarf-4 -gsplit-dwarf
    shared new gcc -gdwarf-4 -gsplit-dwarf
    mkdir debug
    dwp old/*.dwo -o debug/libx.so.dwp
    dwp new/*.dwo -o new/libx.so.dwp
    rm {old,new}/*.dwo
    run -1 abigate diff old/libx.so new/libx.so --debug-dir debug
    says member-moved
    cp new/libx.so.dwp old
    run -2 abigate dump old/libx.so
    says "old/libx.so.dwp does not hold it"
}

@test "debug files are found under the root of unpacked packages, by debuglink and dwz name" {
    objects old gcc -g
    gcc -shared old/*.o -Wl,--build-id=none -o libx.so
    abigate dump libx.so -o expected.abi
    cp libx.so twin.so
    local debug=debug/usr/lib/debug
    mkdir -p $debug/{.dwz,usr/lib} root/usr/lib
    dwz -m $debug/.dwz/x.debug -M /usr/lib/debug/.dwz/x.debug libx.so twin.so
    objcopy --only-keep-debug libx.so $debug/usr/lib/libx.so.debug
    objcopy --strip-debug --add-gnu-debuglink=$debug/usr/lib/libx.so.debug libx.so root/usr/lib/libx.so
    run -2 abigate dump root/usr/lib/libx.so
    abigate dump root/usr/lib/libx.so --debug-dir debug | cmp - expected.abi
    mv $debug root/usr/lib
    abigate dump root/usr/lib/libx.so | cmp - expected.abi
}

# Debian's debuginfod cannot be bound to loopback, but its protocol is only a tree of files.
serve() {
    python3 -u -m http.server --bind 127.0.0.1 --directory "$1" 0 >server.log 2>&1 3>&- &
    server=$!
    timeout 60 sh -c 'until grep -q port server.log; do sleep 0.05; done'
    DEBUGINFOD_URLS=$(grep -o 'http://127.0.0.1:[0-9]*' server.log)
    export DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
}

# publish FILE: moves it to where a debuginfod client asks for it.
publish() {
    local folder
    folder=served/buildid/$(readelf -n "$1" | sed -n 's/.*Build ID: //p')
    mkdir -p "$folder"
    mv "$1" "$folder/debuginfo"
}

@test "debug and dwz files are fetched from debuginfod, but only on request" {
    shared old gcc -g
    shared new gcc -g
    abigate dump old/libx.so -o expected.abi
    cp old/libx.so twin.so
    dwz -m common.debug old/libx.so twin.so
    objcopy --only-keep-debug old/libx.so libx.debug
    strip {old,new}/libx.so
    publish libx.debug
    publish common.debug
    DEBUGINFOD_URLS='' run -2 abigate dump old/libx.so --debuginfod
    says DEBUGINFOD_URLS
    serve served
    run -2 abigate dump old/libx.so
    run ! grep GET server.log
    abigate dump old/libx.so --debuginfod | cmp - expected.abi
    [[ $(grep -c GET server.log) == 2 ]]
    run -2 abigate dump new/libx.so --debuginfod
    says "no debuginfod server has its debug file"
}

@test "files in other formats are named for what they are" {
    library libx.so 'int f;'
    clang -target x86_64-apple-macos11 -c first.c -o mach
    clang -target x86_64-windows-msvc -c first.c -o coff
    clang -target wasm32 -c first.c -o wasm
    clang -emit-llvm -c first.c -o bitcode
    objcopy -O pei-x86-64 libx.so pe
    for compressor in gzip xz zstd; do
        $compressor <libx.so >"./$compressor"
    done
    ar rc --thin thin libx.so
    echo 'INPUT(libx.so.1 -ly)' >script
    printf '%s\n' '# libx.la - a libtool library file' "dlname='libx.so.1'" >libtool
    for pair in mach:Mach-O coff:COFF wasm:WebAssembly bitcode:bitcode 'pe:a PE file' gzip:gzip xz:xz zstd:zstd \
        'thin:thin archive' 'script:linker script' 'libtool:.la file'; do
        cp "${pair%:*}" file
        run -2 abigate diff libx.so file
        says "${pair#*:}"
    done
    run -2 abigate app mach libx.so
    says Mach-O
    mkdir old new
    cp libx.so old
    cp gzip new/libx.so
    run -2 abigate diff old new
    says gzip-compressed
}

@test "a library with only BTF or CTF is named for that" {
    for format in BTF CTF; do
        shared old gcc "-g${format,,}"
        run -2 abigate dump old/libx.so
        says "$format only"
        run -0 abigate dump old/libx.so --symbols-only
    done
}
