#!/usr/bin/env bats
# coll/tuned: how rules files are read.

bats_require_minimum_version 1.5.0
load mpi
load tuned/run

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    CLEAN=$TUNED_DIR/alltoall.rules
}

# bad NAME SED-SCRIPT LINE CAUSE: spoils the clean file, and notes the message that this must give.
bad() {
    sed "$2" "$CLEAN" >"$1"
    BAD_FILES+=("$1")
    MESSAGES+=("rejected $1:$3: $4")
}

# odd NAME SED-SCRIPT LINE CAUSE: as `bad`, for a file that must load with a warning.
odd() {
    sed "$2" "$CLEAN" >"$1"
    ODD_FILES+=("$1")
    WARNINGS+=("warned $1:$3: $4")
}

assert_messages() {
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-fixed" 1 dump "${BAD_FILES[@]}"
        [ "$status" -eq 0 ]
        for i in "${!MESSAGES[@]}"; do
            echo "expecting: ${MESSAGES[i]}"
            [[ ${lines[i]} == "${MESSAGES[i]}"* ]]
        done
    done
}

@test "tuned: files as people type them load like the clean one" {
    local rules="3/2/0=4,0,0,1 3/5/0=4,0,0,2 3/5/6000=4,0,0,3 3/5/60000=4,0,0 3/5/600000=4,0,0"
    mkdir typed
    sed 's/$/\r/' "$CLEAN" >typed/crlf
    tr '\n' '\r' <"$CLEAN" >typed/cr
    sed '1s/^/\xef\xbb\xbf/' "$CLEAN" >typed/bom
    sed 's/ \+/\t/g' "$CLEAN" >typed/tabs
    sed 's/ /\xc2\xa0/g' "$CLEAN" >typed/no-break-spaces
    sed 's/.*/\n  & \n/' "$CLEAN" >typed/blank-lines
    sed '1i # Tuned on 64 nodes in 2026' "$CLEAN" >typed/comment-first
    sed 's/$/# 1 more/' "$CLEAN" >typed/comments-attached
    sed '/#/!s/ /,/g' "$CLEAN" >typed/commas
    sed 's/^6000 /0x1770 /' "$CLEAN" >typed/hexadecimal
    head -c -1 "$CLEAN" >typed/no-last-newline
    { printf '\xef\xbb\xbf# 1\r\n\r\n' && head -c -2 typed/crlf; } >typed/windows

    run_tuned 5.0.7-stock 1 dump typed/{bom,comment-first}
    printed rejected silently rejected silently
    run_tuned 4.1.4-stock 1 dump "$CLEAN"
    printed rejected silently
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-fixed" 1 dump "$CLEAN" typed/*
        [[ ${#lines[@]} == 13 && $(uniq <<<"$output") == "loaded $rules" ]]
    done
}

@test "tuned: 300 random files that stock reads keep their meaning" {
    local stock
    awk -v files=300 -f "$TUNED_DIR/random-rules.awk"
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-stock" 1 dump random-* >/dev/null
        [[ $(grep -c '^loaded' <<<"$output") == 300 && $(wc -w <<<"$output") -gt 1000 ]]
        stock=$output
        run_tuned "$release-fixed" 1 dump random-* >/dev/null
        diff <(echo "$stock") <(echo "$output")
    done
}

@test "tuned: what stock misreads in silence is refused" {
    CLEAN=four-columns
    printf '1\n3\n1\n4\n2\n0 4 0 0\n4096 2 0 0\n' >"$CLEAN"
    bad suffix 's/4096/64k/' 7 '"64k" is not a whole number'
    bad unit 's/4096/64 KiB/' 7 'the unit "KiB" is not supported'
    bad exponent 's/4096/1e6/' 7 '"1e6" is not a whole number'
    bad fraction 's/4096/1.5/' 7 '"1.5" is not a whole number'
    bad product 's/4096/4*1024/' 7 '"4*1024" is not a whole number'
    bad octal 's/4096/0100/' 7 '0100 could be octal or decimal'
    bad no-marker '6,7s/$/ 8/' 6 'a fifth column needs the line rule-file-version-2'
    bad last-unit '7s/0$/64 k/' 7 'the unit "k" is not supported'
    bad last-suffix '7s/0$/64kbytes/' 7 '"64kbytes" is not a whole number'
    bad wide '7s/0$/4294967296/' 7 'the segment size is 4294967296, but can be at most'
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-stock" 1 dump "${BAD_FILES[@]}"
        [ "$(grep -c '^loaded' <<<"$output")" -eq "${#BAD_FILES[@]}" ]
    done
    assert_messages
}

@test "tuned: an odd file that stock runs gives a warning and the same rules" {
    local stock
    CLEAN=two-blocks
    printf '2\n3 1 4 2\n0 4 0 0\n4096 2 0 0\n9 1 4 1\n0 2 0 0\n' >"$CLEAN"
    odd block-off '1s/2/1/' 5 'the counted rules end before this 9'
    odd misspelt-block-off '1s/2/1/; 6s/0$/64k/' 5 'the counted rules end before this 9'
    odd rule-off '6a 64 1 0 0' 7 'the counted rules end before this 64'
    odd all-off '1s/2/0/' 2 'the counted rules end before this 3'
    odd note '6a Measured 2026-01-05' 7 'the counted rules end before this text'
    odd no-marker '6s/$/ 8/' 6 'the fifth column is ignored without the line rule-file-version-2'
    odd override '5s/9/3/' 5 'these rules for collective 3 (alltoall) replace the earlier ones'
    odd override-with-none '5s/.*/3 0/; 6d' 5 'these rules for collective 3 (alltoall) replace'
    odd unsorted '2s/2$/3/; 4a 64 1 0 0' 5 'message size 64 follows 4096'
    odd unsorted-ranks '2s/3 1/3 2/; 4a 2 1 0 1 0 0' 5 'communicator size 2 follows 4'
    odd suffix 's/4096/4096bytes/' 4 '"4096bytes" is read as 4096'
    odd prefix '2s/4/np4/' 2 '"np4" is read as 4'
    sed 's/4096/99999999999999999999/' "$CLEAN" >never-reached
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-stock" 1 dump "${ODD_FILES[@]}" never-reached
        stock=("${lines[@]}")
        run_tuned "$release-fixed" 1 dump "${ODD_FILES[@]}" never-reached
        for i in "${!WARNINGS[@]}"; do
            echo "expecting: ${stock[i]} ${WARNINGS[i]}"
            [[ ${stock[i]} == loaded* && ${lines[i]} == "${stock[i]} ${WARNINGS[i]}"* ]]
        done
        [[ ${lines[-1]} == loaded* && ${lines[-1]} == "${stock[-1]}" ]]
    done
}

@test "tuned: an algorithm that does not exist costs one warning, and only its own rule" {
    printf 'rule-file-version-2\n1\n3 1 1 2\n0 4 0 0 2\n4096 6 0 0\n' >rules
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-fixed" 4 rules=rules requests alltoall:4:{100,10000}
        [[ $status == 0 && ${lines[0]} == 2/2 && ${#lines[@]} == 2 ]]
        [ "$(grep -c 'rules:5: alltoall has no algorithm 6' <<<"${stderr?}")" -eq 1 ]
    done
}

@test "tuned: a malformed file is named with its line and cause" {
    bad empty d 1 'the file holds no numbers'
    bad truncated 13d 12 'the file ends before the message size'
    bad huge-count '9s/4/2000000000/' 9 'the number of rules is 2000000000, but the file ends'
    bad collective '3s/3/22/' 3 'the collective ID is 22, but can be at most 21'
    bad negative '11s/3$/-1/' 11 '-1 is negative'
    bad negative-crlf '11s/3$/-1/; s/$/\r/' 11 '-1 is negative'
    bad not-from-zero '10s/^0/8/' 10 'the first rule of a communicator size must be for message size 0'
    bad three-columns '11s/ 0 3//' 11 'a rule has 4 or 5 numbers, but this line has 3'
    bad six-columns '11s/$/ 1/' 11 'a rule has 4 or 5 numbers, but this line has 6'
    bad named-algorithm '12s/ 4 / linear_sync /' 12 'a rule has 4 or 5 numbers, but this line has 3'
    bad last-column '13s/0$/8k/' 13 '"8k" is not a whole number'
    bad thousands '12s/0$/65,536/' 12 '65,536 could be one number or two'
    bad marker '1s/-2/ 2/' 1 '"rule-file-version" is not a version marker'
    bad late-marker '1{h;d};2G' 2 'the version marker must come before the first number'
    bad utf-16 's/./&\x00/g' 1 'the file is binary or UTF-16'
    bad format-string '2s/1/%n%s1k/' 2 '"%n%s1k" is not a whole number'
    bad long-word "2s/1/$(printf %0300d 1)/" 2 'a word is longer than 255 characters'
    BAD_FILES+=(/dev/zero . missing)
    MESSAGES+=("rejected /dev/zero:1: the file is binary" "rejected ." "rejected missing: No such file")
    assert_messages
}

@test "tuned: four ranks give one message, and go on with the fixed decisions" {
    local job=(requests alltoall:4:100) expected
    sed '11s/6000/6k/' "$TUNED_DIR/alltoall.rules" >malformed
    for release in "${RELEASES[@]}"; do
        run_tuned "$release-stock" 4 rules=missing "${job[@]}"
        [[ $status == 0 && ${stderr?} != *missing* ]]
        expected=$output
        run_tuned "$release-fixed" 4 rules=missing "${job[@]}"
        printed "$expected"
        [ "$(grep -c 'missing: No such file' <<<"$stderr")" -eq 1 ]
        run_tuned "$release-fixed" 4 rules=malformed "${job[@]}"
        printed "$expected"
        [ "$(grep -c 'malformed:11: "6k"' <<<"$stderr")" -eq 1 ]
    done
}

# Stock has no message about rules files, so an invalid algorithm stands in for one.
@test "tuned: 4.1.4's mpirun no longer frees a help message before it has read it" {
    local job=(4 alltoall_algorithm=nonsense requests alltoall:4:100)
    cc "${MPI_TEST_CFLAGS[@]}" -shared -fPIC -o slow.so "$TUNED_DIR/slow_wakeup.c"
    LD_PRELOAD=$PWD/slow.so run_tuned 4.1.4-stock "${job[@]}"
    [[ ${stderr?} == *ORTE_ERROR_LOG*show_help.c* ]]
    LD_PRELOAD=$PWD/slow.so run_tuned 4.1.4-fixed "${job[@]}"
    [[ $status == 0 && $stderr != *ORTE_ERROR_LOG* && $(grep -c nonsense <<<"$stderr") == 1 ]]
}
