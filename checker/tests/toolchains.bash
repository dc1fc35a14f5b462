# Builds the library in toolchains/ in many ways.

SOURCES=$REPO_ROOT/checker/tests/toolchains

# compile FOLDER COMPILER-AND-FLAGS...: leaves first.o and second.o in the folder.
compile() {
    mkdir -p "$1"
    (cd "$1" && "${@:2}" -fPIC -w -c "$SOURCES/first.c" "$SOURCES/second.c")
}

# build FOLDER COMPILER-AND-FLAGS...: leaves lib.so there too.
build() {
    compile "$@"
    (cd "$1" && "${@:2}" -fPIC -w -shared -nostdlib first.o second.o -o lib.so)
}

# agrees OLD NEW [OPTION...]: not even a compatible finding either way, and every symbol has a type.
agrees() {
    run -0 abigate diff --fail-on any "$@"
    says " and 0 by name only"
    run -0 abigate diff --fail-on any "$2" "$1" "${@:3}"
}

# shows_the_break OLD NEW [OPTION...]: NEW was built with -DBREAK.
# shellcheck disable=SC2154 # bats sets $output
shows_the_break() {
    run -1 abigate diff --format json "$@"
    [[ $(jq -r '.findings[] | "\(.rule) \(.subject)"' <<<"$output") == "member-moved struct leaf.first" ]]
}
