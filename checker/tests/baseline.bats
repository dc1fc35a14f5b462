#!/usr/bin/env bats
# The baseline format, and what happens to files that are damaged.

load helpers
load toolchains

SAMPLE=$REPO_ROOT/checker/tests/formats/version-1.abi

# refused FILE TEXT: exit status 2, and one line that names the file and has the text.
# shellcheck disable=SC2154 # bats sets $stderr
refused() {
    run -2 --separate-stderr abigate dump --symbols-only "$1"
    [[ -z $output ]]
    output=$stderr
    [[ ${#stderr_lines[@]} == 1 ]]
    says "$1"
    says "$2"
}

# refused_after SED-SCRIPT TEXT
refused_after() {
    sed "$1" "$SAMPLE" >edited.abi
    refused edited.abi "$2"
}

@test "format 1 opens whole, with every kind of line" {
    abigate dump --symbols-only "$SAMPLE" | diff "$SAMPLE" -
}

@test "a library and its baseline are the same model" {
    build . gcc -g -O2
    abigate dump lib.so --header "$SOURCES/api.h" -o lib.abi
    abigate dump lib.abi | diff lib.abi -
    agrees lib.abi lib.so
}

@test "one changed member is a diff of a line or two" {
    build old gcc -g
    build new gcc -g -DBREAK
    run -1 diff <(abigate dump old/lib.so) <(abigate dump new/lib.so)
    [[ $(grep -c '^[<>]' <<<"$output") -le 4 ]]
}

@test "CRLF, a byte order mark, tabs, stray spaces, comments and no last newline read like a clean file" {
    for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/ /\t/g' 's/ /  /g; s/^/ /; s/$/ /' 's/^ *//' 's/$/\n/' '1i# reviewed'; do
        printf %s "$(sed "$edit" "$SAMPLE")" >edited.abi
        abigate dump --symbols-only edited.abi | diff "$SAMPLE" -
    done
}

@test "CR alone reads like LF" {
    tr '\n' '\r' <"$SAMPLE" >edited.abi
    abigate dump --symbols-only edited.abi | diff "$SAMPLE" -
    echo >>edited.abi
    abigate dump --symbols-only edited.abi | diff "$SAMPLE" -
    sed 's/= 512/= 5x2/' "$SAMPLE" | tr '\n' '\r' >edited.abi
    refused edited.abi ":16: expected a number"
}

@test "an enum that has a name twice equals itself" {
    printf '%s\n' 'abigate-baseline 1' 'architecture x86-64 64-bit little-endian' 'part headers' \
        'enum e size=4 root' '  enumerator A = 0' '  enumerator A = 1' end >twice.abi
    run -0 abigate diff twice.abi twice.abi --fail-on any
}

@test "a baseline cut short at any line is refused" {
    for ((count = 0; count < $(wc -l <"$SAMPLE"); count++)); do
        head -n "$count" "$SAMPLE" >cut.abi
        refused cut.abi "cut.abi:"
    done
    says truncated
}

@test "a damaged baseline is refused with its line and the cause" {
    refused_after 's/baseline 1/baseline 3/' ":1: this abigate reads baseline formats up to 2"
    refused_after '1s/$/ # reviewed/' ":1: expected the format's number alone"
    refused_after '1s/ 1//' ":1: expected the format's number alone"
    refused_after 's/32-bit/33-bit/' ":2: expected an architecture"
    refused_after '5i<<<<<<< HEAD' ":5: an unresolved merge conflict"
    refused_after 's/= 512/= 5x2/' ":16: expected a number"
    refused_after 's/= 512/= 99999999999999999999/' "too large"
    refused_after '/^base char/d' ":7: the type char is not defined"
    refused_after '/^base char/p' ":12: the type char is defined twice"
    refused_after '/^tls depth/p' "depth comes twice"
    refused_after 's/^part layouts/part headers/' "the headers part comes twice"
    refused_after '/^struct point/d' "does not belong"
    refused_after 's/: \[2\]char/: <>char/' "expected a number"
    refused_after '/^part headers/a function f lost' "a declaration must have a type"
    refused_after 's/align=32/align=24/' "not a power of two"
    refused_after 's/: \[2\]char/: struct point/' "defined in terms of itself"
    refused_after 's/: \*union ~handle/: *handle/' "defined in terms of itself"
    refused_after 's/: \[2\]char/: [4294967296][4294967296]char/' "past the limit"
    # shellcheck disable=SC2016 # sed's last line
    refused_after '$aend' "nothing after 'end'"
    iconv -t UTF-16 "$SAMPLE" >wide.abi
    refused wide.abi "UTF-16"
}

@test "input past a limit is refused" {
    refused_after "s/: \[2\]char/: $(printf '*%.0s' {1..2000})char/" "limit of 1000 levels"
    truncate -s 1G huge.abi
    refused huge.abi "larger than the limit"
}

@test "what is neither a library nor a baseline is refused" {
    echo 'GROUP ( libx.so.1 )' >script.so
    refused script.so "not an ELF file, nor a baseline"
    refused absent.so "No such file"
    refused . "a folder"
}

@test "an ELF file cut short anywhere is refused" {
    build . gcc -g
    size=$(stat -c %s lib.so)
    for length in 4 20 63 64 1000 $((size / 2)) $((size - 65)) $((size - 1)); do
        head -c "$length" lib.so >cut.so
        refused cut.so "cut.so: "
    done
}

@test "corrupt DWARF is refused with its place" {
    build . gcc -g
    objcopy --dump-section .debug_info=info --dump-section .debug_abbrev=abbrev --dump-section .debug_str=str lib.so
    for section in info abbrev str; do
        head -c 100 "$section" >short
        objcopy --update-section ".debug_$section=short" lib.so cut.so
        run -2 abigate diff lib.so cut.so
        says "cut.so: "
        says ".debug_"
    done
    printf '\x7f' | dd of=info bs=1 seek=12 conv=notrunc status=none
    objcopy --update-section .debug_info=info lib.so corrupt.so
    run -2 abigate diff lib.so corrupt.so
    says "corrupt.so: corrupt DWARF at 0xc of .debug_info: an entry has an unknown abbreviation"
}

@test "-o leaves the old file whole when the disk is full" {
    build . gcc -g
    echo earlier >lib.abi
    # shellcheck disable=SC2016 # the inner shell expands it
    run -2 bash -c 'ulimit -f 1 && "$0" dump lib.so -o lib.abi' "$ABIGATE"
    says "cannot write lib.abi"
    [[ $(cat lib.abi) == earlier && $(echo lib.abi*) == lib.abi ]]
    # shellcheck disable=SC2016
    run -2 bash -c '"$0" dump lib.so >/dev/full' "$ABIGATE"
    says "No space left"
}
