# shellcheck shell=bash disable=SC2154 # bats sets status and output
# Reads the output of the differential program.

# events KIND: prints their subjects, sorted, on one line.
events() {
    sed -n "s/^$1 //p" <<<"$output" | LC_ALL=C sort | xargs
}

# assert_differs OPERATIONS: the program ran to its end, and exactly these differed.
assert_differs() {
    [[ $status == 0 && $output == *done* && $(events differs) == "$1" ]]
}

assert_saw_all_formats() {
    [ "$(events saw)" = "bitmap dense empty sporadic strided" ]
}

# Each user of the index lost an allocation, and still gave the right answer.
assert_all_recovered() {
    [ "$(events recovered)" = "compare difference intersection overlap translate union" ]
}
