# Programs and libraries for the tests of `app` and `scan`.
# shellcheck disable=SC2034,SC2154 # the tests use the sources, and bats sets $output

# shared FOLDER/SONAME SOURCE-TEXT [FLAG...]
shared() {
    mkdir -p "$(dirname "$1")"
    library "$1" "$2" -Wl,-soname,"$(basename "$1")" "${@:3}"
}

# program SOURCE-TEXT [FLAG...]: links ./program to old/libx.so.1, and sees it work there.
program() {
    printf '%s\n' "$1" >program.c
    gcc program.c old/libx.so.1 -Wl,-rpath-link,old "${@:2}" -o program
    LD_LIBRARY_PATH=old ./program
}

# works [ARGUMENT...]: the program runs on new/ without a word, and abigate says that it will.
works() {
    run -0 env LD_BIND_NOW=1 LD_LIBRARY_PATH=new ./program
    [[ -z $output ]]
    run -0 abigate app program new/libx.so.? "$@"
}

# breaks RULE [ARGUMENT...]: the program fails on new/, and abigate says why.
breaks() {
    if LD_BIND_NOW=1 LD_LIBRARY_PATH=new ./program; then
        echo "the program works"
        return 1
    fi
    run -1 abigate app program new/libx.so.? "${@:2}"
    says "$1"
}

# versions TEXT: prints the flag for a version script.
versions() {
    local script
    script=$(mktemp -p . XXXXXX.map)
    echo "$1" >"$script"
    echo "-Wl,--version-script=$script"
}

F='int f(void) { return 0; }'
G='int g(void) { return 0; }'
CALLS_F='int f(void); int main(void) { return f(); }'
