# shellcheck shell=bash
# The rest of promise v4: what C++, Fortran and OpenSHMEM programs compile in or link. Each part is a
# dump, and `abigate diff` compares a folder of them with the oldest release's, so that a library
# which is gone is a finding too.

BINDINGS_FOLDER=abi-baselines/v4-bindings

# dump_fortran_parameters OUTPUT FILE...: records the parameters of Fortran include files as constants.
dump_fortran_parameters() (
    cd "$(dirname "$1")" || return
    sed -nE 's/\.false\./0/I; s/\.true\./1/I; s/^\s+parameter\s*\(\s*(\w+)\s*=(.*)\)\s*$/#define \1 (\2)/Ip' \
        "${@:2}" >parameters.h
    "$ABIGATE" dump --header parameters.h -o "$1"
    rm parameters.h
)

# dump_binding_headers FOLDER CELL TREE: the parts that need no build.
dump_binding_headers() {
    local configured headers
    configured=$(configured_cell "$2" "$3")
    headers=$(cell_headers "$2" "$configured" "$3")
    "$ABIGATE" dump --language c++ --header mpi.h --header mpi-ext.h -I "$headers/include" -o "$1/mpi.h-as-c++.abi"
    dump_fortran_parameters "$1/mpif.h.abi" "$3"/src/ompi/include/mpif-{,io-}{constants,handles}.h
}

# dump_binding_libraries FOLDER PREFIX: the parts that need an install. A missing library has no dump.
dump_binding_libraries() {
    local library file header options
    [[ -f $2/include/mpif-config.h ]] || die "$2 is not an Open MPI install: it has no include/mpif-config.h"
    dump_fortran_parameters "$1/mpif-config.h.abi" "$2/include/mpif-config.h"
    for library in "${BINDING_LIBRARIES[@]}"; do
        file=("$2/lib/$library".so.[0-9]*)
        ((${#file[@]} > 0)) || continue
        options=()
        for header in ${BINDING_HEADERS[$library]:-}; do options+=(--header "$header" -I "$2/include"); done
        "$ABIGATE" dump "${file[0]}" "${options[@]}" -o "$1/$library.abi"
    done
}

# promised_bindings FOLDER COMMIT-OR-NOTHING: copies the oldest release's dumps there. They come from
# that commit if it has them, so that a branch cannot rewrite what it is compared with.
promised_bindings() {
    mkdir "$1"
    if [[ $2 ]] && git -C "$ROOT" cat-file -e "$2:./$BINDINGS_FOLDER" 2>/dev/null; then
        git -C "$ROOT/$BINDINGS_FOLDER" archive "$2" -- '*.abi' | tar -x -C "$1"
    else
        cp "$ROOT/$BINDINGS_FOLDER"/*.abi "$1"
    fi
}
