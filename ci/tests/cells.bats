#!/usr/bin/env bats
# shellcheck disable=SC2016 # the scripts are expanded by the shell that runs them

load helpers

selected() {
    with_library 'select_cells "$1" "${RELEASES[@]}" | xargs' "$1"
}

@test "cells: the matrix has each option on and off" {
    [ "$(selected '')" = "$(echo 4.1.4-{plain,debug,peruse,debug-peruse} \
        5.0.7-{plain,debug,ulfm,debug-ulfm,peruse,debug-peruse,ulfm-peruse,debug-ulfm-peruse})" ]
}

@test "cells: names, globs and releases select, however they are separated" {
    [ "$(selected 5.0.7-debug)" = 5.0.7-debug ]
    [ "$(selected $' 5.0.7-plain,4.1.4-plain\t4.1.4-plain\r\n')" = "4.1.4-plain 5.0.7-plain" ]
    [ "$(selected '*debug-ulfm*')" = "5.0.7-debug-ulfm 5.0.7-debug-ulfm-peruse" ]
    [ "$(selected 4.1.4)" = "$(selected '4.*')" ]
}

@test "cells: a name that matches nothing is an error that lists the cells" {
    run -2 selected '4.1.4-plain 4.1.4-ulfm'
    [[ $output == *"no cell matches '4.1.4-ulfm'"*4.1.4-debug-peruse* ]]
}

@test "cells: every option is passed to configure, as on or as off" {
    run -0 with_library 'cell_flags 5.0.7-debug-peruse'
    [[ $output == *" --enable-debug --without-ft --enable-peruse "* ]]
    run -0 with_library 'cell_flags 5.0.7-ulfm-s390x; cell_compiler 5.0.7-ulfm-s390x'
    [[ $output == *" --disable-debug --with-ft=ulfm --disable-peruse "*--host=s390x-linux-gnu* ]]
    [ "${lines[1]}" = s390x-linux-gnu-gcc ]
}

@test "cells: a switch that is neither on nor off is refused" {
    FULL=Yes run -0 with_library 'is_on FULL'
    FULL=0 run -1 with_library 'is_on FULL'
    FULL=all run -2 with_library 'is_on FULL'
    [[ $output == *"use FULL=1 or FULL=0"* ]]
}

@test "cells: a user's config has the pads and promises of that release alone" {
    run -0 with_library 'source "$ROOT/ci/lib/user-policy.sh"; release_policy 4.1.4 "${PROMISES[4.1.4]}"'
    [ "$(grep -c '^\[pad ' <<<"$output")" -eq 10 ]
    [ "$(grep -E '^(\[promise|targets)' <<<"$output")" = $'[promise v4]\ntargets = 4.*' ]
    run -0 with_library 'source "$ROOT/ci/lib/user-policy.sh"; release_policy 5.0.7 ""'
    [ "$(grep -c '^\[pad ' <<<"$output")" -eq 11 ]
    [[ $output == *"[public]"*"[track]"* && $output != *"[promise"* ]]
}
