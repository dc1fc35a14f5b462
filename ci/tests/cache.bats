#!/usr/bin/env bats
# shellcheck disable=SC2016 # the scripts are expanded by the shell that runs them

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export ABIGATE_CACHE=$PWD/cache RUNS=$PWD/runs GO=$PWD/go
}

RECIPE='recipe() { echo run >>"$RUNS"; echo "$1" >result; }'
# Announces its process, writes half of its result, and waits for the word to finish.
SLOW='slow() { echo "$BASHPID" >>"$RUNS"; echo half >>result; read -r <"$GO"; echo whole >>result; }'

runs() {
    wc -l <"$RUNS"
}

wait_until() {
    timeout 60 bash -c "until $1; do sleep 0.05; done"
}

@test "cache: the same inputs build once" {
    first=$(with_library "$RECIPE; cached thing recipe a")
    run -0 with_library "$RECIPE; cached thing recipe a"
    [ "$output" = "$first" ]
    [ "$(cat "$first/result")" = a ]
    [ "$(runs)" -eq 1 ]
}

@test "cache: other arguments or code build again, and a new comment or location does not" {
    with_library "$RECIPE; cached thing recipe a"
    with_library "$RECIPE; cached thing recipe b"
    with_library "$RECIPE; cached thing recipe a ''"
    with_library "${RECIPE/\{/\{ true;}; cached thing recipe a"
    [ "$(runs)" -eq 4 ]
    with_library "${RECIPE/\{/\{ $'# a comment\n'}; cached thing recipe a"
    with_library "$RECIPE; cached thing recipe a -- elsewhere"
    [ "$(runs)" -eq 4 ]
}

@test "cache: the key has every function that a recipe reaches, and no other" {
    chain='outer() { inner; }; inner() { recipe "$(innermost)"; }'
    one=$(with_library "$RECIPE; $chain; innermost() { echo 1; }; cached thing outer")
    two=$(with_library "$RECIPE; $chain; innermost() { echo 2; }; cached thing outer")
    [ "$(cat "$one/result" "$two/result" | xargs)" = "1 2" ]
    with_library "$RECIPE; $chain; innermost() { echo 2; }; unrelated() { true; }; cached thing outer"
    [ "$(runs)" -eq 2 ]
}

@test "cache: the key has the text of the project's files that a recipe names" {
    script='ROOT=$PWD; copy() { cp "$ROOT/helper" result; }; cat "$(cached thing copy)/result"'
    echo one >helper
    [ "$(with_library "$script")" = one ]
    echo two >helper
    [ "$(with_library "$script")" = two ]
}

@test "cache: a recipe cannot read a variable of its caller" {
    run -2 with_library 'peek() { echo "$unkeyed"; }; unkeyed=1; cached thing peek'
    [[ $output == *"unkeyed: unbound variable"* ]]
}

@test "cache: a step prints one line, which gives the time that the like of it took before" {
    run -0 --separate-stderr with_library "$RECIPE; cached build-1.0-plain recipe a"
    # shellcheck disable=SC2154 # set by run
    [ "$stderr" = "build-1.0-plain" ]
    run -0 --separate-stderr with_library "$RECIPE; record_time build-1.0-debug 100; cached build-1.0-ulfm recipe a"
    [ "$stderr" = "build-1.0-ulfm, about 2 min" ]
    run -0 --separate-stderr with_library "$RECIPE; quietly cached build-1.0-plain recipe b"
    [ -z "$stderr" ]
}

@test "cache: a recipe stops at its first error, shows its log's end, and is not kept" {
    script='broken() { echo run >>"$RUNS"; seq 100; false; echo went on; }; entry=$(cached thing broken)'
    run -2 with_library "$script"
    [[ $output == *"| 100"* && $output != *"| 50"* && $output != *"went on"* ]]
    [ "$(wc -l <"${output##*The whole log is }")" -eq 100 ]
    run -2 with_library "$script"
    [ "$(runs)" -eq 2 ]
}

@test "cache: a killed build is started afresh" {
    mkfifo "$GO"
    with_library "$SLOW; cached thing slow" &
    wait_until '[ -s cache/thing-*/result ]'
    kill -KILL "$(cat "$RUNS")"
    wait $! && false
    rm "$GO" && echo >"$GO"
    entry=$(with_library "$SLOW; cached thing slow")
    [ "$(cat "$entry/result")" = $'half\nwhole' ]
    [ "$(runs)" -eq 2 ]
}

@test "cache: a second run waits for the first, and both get the one whole result" {
    mkfifo "$GO"
    with_library "$SLOW"'; cat "$(cached thing slow)/result"' >first &
    first=$!
    wait_until '[ -s runs ]'
    with_library "$SLOW"'; cat "$(cached thing slow)/result"' >second 2>progress &
    wait_until 'grep -qs "waiting for another run" progress'
    echo >"$GO"
    wait "$first" $!
    [ "$(cat first second)" = $'half\nwhole\nhalf\nwhole' ]
    [ "$(runs)" -eq 1 ]
}

@test "cache: it is under XDG_CACHE_HOME, and a path that Open MPI cannot build in is refused" {
    ABIGATE_CACHE='' XDG_CACHE_HOME=$PWD/xdg run -0 with_library 'echo "$CACHE"'
    [ "$output" = "$(pwd -P)/xdg/abigate" ]
    ABIGATE_CACHE="$PWD/my cache" run -2 with_library true
    [[ $output == *"set ABIGATE_CACHE"* ]]
}

@test "cache: pruning removes only what has not been used" {
    old=$(with_library "$RECIPE; cached thing recipe old")
    used=$(with_library "$RECIPE; cached thing recipe used")
    touch -d '9 days ago' "$old/.complete" "$used/.complete"
    with_library "$RECIPE; cached thing recipe used"
    "$ROOT/ci/prune-cache"
    [ ! -e "$old" ]
    [ -e "$used/result" ]
}
