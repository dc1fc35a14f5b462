#!/usr/bin/env bats
# `abigate scan` on this machine's own files, held against `ldd -r`.

load ../helpers

AGAINST_LDD=$REPO_ROOT/checker/bench/against-ldd

@test "scan agrees with ldd -r on every file under /usr" {
    abigate scan /usr --with "$(realpath "$(gcc -print-file-name=libc.so.6)")" --format json \
        -o report.json || (($? <= 2))
    "$AGAINST_LDD" report.json
}

@test "it agrees on a zlib that has lost a function, also under ThreadSanitizer" {
    local real
    real=$(realpath "$(gcc -print-file-name=libz.so.1)")
    mkdir new
    LC_ALL=C sed 's/gzdopen/gzdoXen/g' "$real" >new/libz.so.1
    run -1 abigate scan /usr/bin /usr/sbin --with new --format json -o report.json
    jq -e 'any(.findings[]; .subject == "gzdopen")' report.json
    LD_LIBRARY_PATH=new "$AGAINST_LDD" report.json

    run -1 setarch -R "$(dirname "$ABIGATE")/threads/abigate" scan /usr/bin /usr/sbin --with new \
        --jobs 4 --format json -o threads.json
    cmp report.json threads.json
}

@test "the comparison with ldd can fail" {
    echo '{"programs": [{"path": "/usr/bin/env", "status": "fail"}]}' >report.json
    run -1 "$AGAINST_LDD" report.json
    says "1 disagreements"
}
