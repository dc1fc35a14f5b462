# shellcheck shell=bash
# Finds the parts of an installed Open MPI 5.0.

# use_mpi MPICC: sets MPI_INCLUDES and MPI_LIBDIR.
use_mpi() {
    local version folder
    command -v "$1" >/dev/null || die "cannot find '$1': set MPICC to the mpicc of an Open MPI 5.0"
    version=$("$1" --showme:version 2>&1) || true
    [[ $version == *"Open MPI 5.0."* ]] || die "'$1' is not the mpicc of an Open MPI 5.0: ${version%%$'\n'*}"
    MPI_INCLUDES=() MPI_LIBDIR=
    for folder in $("$1" --showme:incdirs); do MPI_INCLUDES+=("-I$folder"); done
    # The wrapper leaves out a folder that the linker searches anyway.
    for folder in $("$1" --showme:libdirs) "$(dirname "$("$CC" -print-file-name=libmpi.so)")"; do
        [[ $MPI_LIBDIR || ! -e $folder/libmpi.so ]] || MPI_LIBDIR=$(dirname "$(realpath "$folder/libmpi.so")")
    done
    [[ $MPI_LIBDIR ]] || die "'$1' names no folder with a libmpi.so: is this Open MPI built with shared libraries?"
}

# mpi_library NAME: prints the library's path, whether or not this Open MPI was built with it.
mpi_library() {
    echo "$MPI_LIBDIR/$1.so.40"
}

# exports NAME SYMBOL
exports() {
    [[ $(nm -D --defined-only "$(mpi_library "$1")") =~ \ $2($'\n'|$) ]]
}
