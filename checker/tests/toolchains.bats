#!/usr/bin/env bats
# The same source gives no finding however it is built, and a real break shows in every build.

load helpers
load toolchains

setup_file() {
    REFERENCE=$BATS_FILE_TMPDIR/lib.so
    export REFERENCE
    build "$BATS_FILE_TMPDIR" gcc -g -O2
}

# each_build COMPILER FLAGS...: each FLAGS is one build's.
each_build() {
    local flags number=0
    for flags in "${@:2}"; do
        echo "$1 $flags"
        read -ra flags <<<"$flags"
        number=$((number + 1))
        build "same$number" "$1" -g "${flags[@]}"
        agrees "$REFERENCE" "same$number/lib.so"
        build "broken$number" "$1" -g -DBREAK "${flags[@]}"
        shows_the_break "$REFERENCE" "broken$number/lib.so"
    done
}

# each_rewrite FUNCTION: the function changes FOLDER/lib.so after it is linked.
each_rewrite() {
    build same gcc -g -O2 -Wl,--build-id
    build broken gcc -g -O2 -Wl,--build-id -DBREAK
    (cd same && "$@")
    (cd broken && "$@")
    agrees "$REFERENCE" same/lib.so --debug-dir same/debug
    shows_the_break "$REFERENCE" broken/lib.so --debug-dir broken/debug
}

@test "gcc: DWARF 2 to 5, strict DWARF and DWARF64" {
    each_build gcc -gdwarf-{2,3,4,5} "-O2 -gdwarf-2 -gstrict-dwarf" "-O2 -gdwarf-4 -gstrict-dwarf" \
        "-O2 -gdwarf64" "-O2 -gdwarf-4 -gdwarf64" -g3
}

@test "clang: DWARF 2 to 5 and DWARF64" {
    each_build clang -gdwarf-{2,3,4,5} "-O2 -gdwarf64"
}

@test "optimisation: -O1 to -O3, folded and cold-split functions, common symbols" {
    each_build gcc -O1 -O3 -Os "-O2 -gdwarf-4" "-O2 -fno-semantic-interposition" "-O2 -fcommon" \
        "-O2 -ffunction-sections -fuse-ld=gold -Wl,--icf=all,--gc-sections"
    nm "$REFERENCE" | grep -q mostly_hot.cold
    each_build clang -O3
}

@test "link-time optimisation" {
    each_build gcc "-O2 -flto" "-O2 -flto -flto-partition=max" "-O2 -flto -gdwarf-4"
    each_build clang "-O2 -flto -fuse-ld=lld" "-O2 -flto=thin -fuse-ld=lld"
}

@test "type units" {
    each_build gcc "-O2 -fdebug-types-section" "-O2 -fdebug-types-section -gdwarf-4"
}

@test "split DWARF" {
    each_build gcc "-O2 -gsplit-dwarf" "-O2 -gsplit-dwarf -gdwarf-4" "-O2 -gsplit-dwarf -fdebug-types-section" \
        "-O2 -gsplit-dwarf -gdwarf64"
    each_build clang "-O2 -gsplit-dwarf" "-O2 -gsplit-dwarf -gdwarf-4" "-O2 -gsplit-dwarf=single"
}

@test "compressed sections" {
    each_build gcc "-O2 -gz=zlib" "-O2 -gz=zlib-gnu"
}

@test "dwz within one file" {
    each_rewrite dwz lib.so
}

share_with_a_twin() {
    mkdir debug
    cp lib.so twin.so
    dwz -m debug/shared.debug -M /usr/lib/debug/.dwz/shared.debug "$@" lib.so twin.so
}

@test "dwz with a shared file" {
    each_rewrite share_with_a_twin
}

@test "dwz with a DWARF 5 supplementary file" {
    each_rewrite share_with_a_twin --dwarf-5
}

split_by_debuglink() {
    objcopy --only-keep-debug lib.so lib.debug
    objcopy --strip-all --remove-section .note.gnu.build-id --add-gnu-debuglink lib.debug lib.so
}

@test "a separate debug file by debuglink" {
    each_rewrite split_by_debuglink
}

split_by_build_id() {
    local id
    id=$(readelf -n lib.so | sed -n 's/.*Build ID: //p')
    mkdir -p "debug/.build-id/${id:0:2}"
    objcopy --only-keep-debug --compress-debug-sections lib.so "debug/.build-id/${id:0:2}/${id:2}.debug"
    strip lib.so
}

@test "a separate debug file by build-id" {
    each_rewrite split_by_build_id
}

@test "relocatable objects" {
    for compiler in gcc "gcc -gdwarf-4 -fdebug-types-section" "gcc -fdebug-types-section" "gcc -gz" "gcc -fcommon" \
        "clang -ffunction-sections -fdata-sections"; do
        echo "$compiler"
        read -ra compiler <<<"$compiler"
        compile same "${compiler[@]}" -g -O2
        compile broken "${compiler[@]}" -g -O2 -DBREAK
        ld -r same/{first,second}.o -o same.o
        ld -r broken/{first,second}.o -o broken.o
        agrees "$REFERENCE" same.o
        shows_the_break "$REFERENCE" broken.o
    done
}

@test "executables, whether or not they export their symbols" {
    printf '#include <stdio.h>\nint main(void) { return fputs("", stderr); }\n' >main.c
    for flags in "-pie -rdynamic" "-no-pie -rdynamic" -pie -no-pie; do
        read -ra flags <<<"$flags"
        gcc -g -O2 -w "${flags[@]}" main.c "$SOURCES"/*.c -o same
        gcc -g -O2 -w "${flags[@]}" -DBREAK main.c "$SOURCES"/*.c -o broken
        run -0 abigate diff "$REFERENCE" same --fail-on caution --format json
        [[ $(jq -r '.findings[].subject' <<<"$output") == main ]]
        shows_the_break same broken
    done
}

@test "32-bit x86, with gcc against clang" {
    build gcc gcc -g -O2 -m32 -msse2
    build clang clang -gdwarf-4 -O2 -m32
    build broken clang -g -O2 -m32 -DBREAK
    agrees gcc/lib.so clang/lib.so
    shows_the_break gcc/lib.so broken/lib.so
    run -1 abigate diff "$REFERENCE" gcc/lib.so
    says architecture-changed
}

@test "other targets, big-endian ones too" {
    for target in powerpc64-linux-gnu powerpc-linux-gnu aarch64_be-linux-gnu thumbv7-linux-gnueabihf mips-linux-gnu; do
        echo "$target"
        build old clang "--target=$target" -fuse-ld=lld -gdwarf-2 -O0
        build new clang "--target=$target" -fuse-ld=lld -gdwarf-5 -O2
        build broken clang "--target=$target" -fuse-ld=lld -g -O2 -DBREAK
        agrees old/lib.so new/lib.so
        shows_the_break old/lib.so broken/lib.so
        run -0 abigate dump old/lib.so
        says "member b at=24 bit=3 width=9 : unsigned int"
    done
}

@test "the baseline has the same bytes in any folder, link order and number of jobs" {
    abigate dump "$REFERENCE" --jobs 1 >expected.abi
    cp -r "$SOURCES" elsewhere
    (cd elsewhere && gcc -g -O0 -w -fPIC -shared -nostdlib second.c first.c -o lib.so)
    for jobs in 1 2 7; do
        abigate dump elsewhere/lib.so --jobs "$jobs" | diff expected.abi -
    done
}
