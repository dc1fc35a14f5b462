# Shared by the tests of headers.
# shellcheck disable=SC2034,SC2154 # the tests use SAMPLES, and bats sets $output

SAMPLES=$BATS_TEST_DIRNAME/headers

# write FILE LINE...
write() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# has WORD...: the output of the last `run` has each as a whole word.
has() {
    for word; do
        grep -qwF -- "$word" <<<"$output" || {
            echo "missing: $word"
            return 1
        }
    done
}

lacks() {
    for word; do
        if grep -wF -- "$word" <<<"$output"; then return 1; fi
    done
}

# changes STATUS OLD-HEADER NEW-HEADER: runs the diff of the two.
changes() {
    write old/api.h "$2"
    write new/api.h "$3"
    abigate dump --header old/api.h -o old.abi
    abigate dump --header new/api.h -o new.abi
    run "-$1" abigate diff old.abi new.abi
}

header_cases() {
    "$BATS_TEST_DIRNAME/verdicts/run-cases" "$ABIGATE" . "$BATS_TEST_DIRNAME/verdicts/$1.cases"
}
