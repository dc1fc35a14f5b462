# shellcheck shell=bash
# Turns the declarations of ci/matrix.sh into cell names and configure flags.

# release_cells RELEASE: prints its cells, from the plain one to the one with every option.
release_cells() {
    local cells=("$1") option
    for option in ${RELEASE_OPTIONS[$1]}; do
        cells+=("${cells[@]/%/-$option}")
    done
    printf '%s\n' "$1-plain" "${cells[@]:1}"
}

# select_cells PATTERNS RELEASE...: prints the releases' cells that match a list of names, globs or
# releases. An empty list selects all. A pattern that matches nothing is an error.
select_cells() {
    local release cell pattern patterns cells=() matches
    local -A selected=()
    for release in "${@:2}"; do
        mapfile -t -O ${#cells[@]} cells < <(release_cells "$release")
    done
    read -ra patterns <<<"${1//[,$'\r\n']/ }"
    ((${#patterns[@]})) || patterns=('*')
    for pattern in "${patterns[@]}"; do
        matches=0
        for cell in "${cells[@]}"; do
            # shellcheck disable=SC2053 # a glob
            [[ $cell == $pattern || $cell == "$pattern"-* && -v DEBIAN_SUITE[$pattern] ]] || continue
            selected[$cell]=1 matches=1
        done
        ((matches)) || die "no cell matches '$pattern'. The cells are: ${cells[*]}"
    done
    for cell in "${cells[@]}"; do
        [[ ! -v selected[$cell] ]] || echo "$cell"
    done
}

# cell_architecture CELL: prints the architecture that ends a cross cell's name, or nothing.
cell_architecture() {
    if contains "${1##*-}" "${CROSS_ARCHITECTURES[@]}"; then
        echo "${1##*-}"
    fi
}

cell_compiler() {
    local architecture
    architecture=$(cell_architecture "$1")
    if [[ $architecture ]]; then echo "$architecture-linux-gnu-gcc"; else echo "$CC"; fi
}

# cell_flags CELL: prints its configure flags on one line.
cell_flags() {
    local release=${1%%-*} option architecture
    local flags="$COMMON_FLAGS ${CELL_FLAGS[$release]}"
    for option in ${RELEASE_OPTIONS[$release]}; do
        if [[ $1- == *-$option-* ]]; then
            flags+=" ${OPTION_ON[$option]}"
        else
            flags+=" ${OPTION_OFF[$option]}"
        fi
    done
    architecture=$(cell_architecture "$1")
    if [[ $architecture ]]; then
        echo "$flags $CROSS_CELL_FLAGS --host=$architecture-linux-gnu --build=$MACHTYPE"
    else
        echo "$flags $NATIVE_CELL_FLAGS"
    fi
}
