# Compiles and runs test programs with one of the project's Open MPI installs.
#
# An INSTALL is RELEASE-stock or RELEASE-fixed, as `make core` links them into $CORE_DIR. With the
# suffix -extras it has debug checks, sparse groups and Fortran too, and is built on first use.
# Each install has its source tree at ../src and its build tree at ../build.

REPO_ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
: "${CORE_DIR:=$REPO_ROOT/build/core}"
: "${MPI_TIMEOUT:=120}"
MPI_TEST_CFLAGS=(-std=gnu11 -g -O2 -Wall -Wextra -Werror)

# mpi_prefix INSTALL: prints the install's folder.
mpi_prefix() {
    if [[ $1 == *-extras && ! -e $CORE_DIR/$1 ]]; then
        CORE_DIR=$CORE_DIR "$REPO_ROOT/ci/core" "$1" >&2 || return
    fi
    if [[ ! -x $CORE_DIR/$1/bin/mpirun ]]; then
        echo "no Open MPI at $CORE_DIR/$1: run 'make core'" >&2
        return 1
    fi
    realpath "$CORE_DIR/$1"
}

# mpi_compile INSTALL OUTPUT SOURCE-OR-FLAG...
mpi_compile() {
    local prefix
    prefix=$(mpi_prefix "$1") || return
    "$prefix/bin/mpicc" "${MPI_TEST_CFLAGS[@]}" -o "$2" "${@:3}"
}

# mpi_internal_flags INSTALL: prints, one a line, the flags that find Open MPI's private headers.
# They are system headers here, because they do not pass -Wextra.
mpi_internal_flags() {
    local prefix flags flag
    prefix=$(mpi_prefix "$1") || return
    # shellcheck disable=SC2016 # make expands these
    flags=$(MAKEFLAGS='' make -s --no-print-directory -C "$prefix/../build/ompi" -o Makefile \
        --eval 'show-flags: ; @echo $(DEFAULT_INCLUDES) $(CPPFLAGS)' show-flags) || return
    for flag in ${flags//-iquote/-I}; do
        [[ $flag == -I?* ]] || continue
        (cd "$prefix/../build/ompi" && echo "-isystem$(realpath -m "${flag#-I}")")
    done
}

# mpi_compile_internal INSTALL OUTPUT SOURCE-OR-FLAG...: for programs that include "ompi_config.h"
# and then headers such as "ompi/group/group.h". Links OPAL too.
mpi_compile_internal() {
    local flags
    flags=$(mpi_internal_flags "$1") || return
    mapfile -t flags <<<"$flags"
    mpi_compile "$@" "${flags[@]}" -lopen-pal
}

# mpi_env INSTALL COMMAND...: runs a command with the install's programs and libraries first, even
# if it was linked against another install. Exits 124 after $MPI_TIMEOUT seconds.
mpi_env() {
    local prefix
    prefix=$(mpi_prefix "$1") || return
    PATH=$prefix/bin:$PATH LD_LIBRARY_PATH=$prefix/lib \
        OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
        OMPI_MCA_pml=${OMPI_MCA_pml:-ob1} OMPI_MCA_btl=${OMPI_MCA_btl:-self,vader} \
        OMPI_MCA_mpi_yield_when_idle=${OMPI_MCA_mpi_yield_when_idle:-1} \
        timeout --kill-after=5 "$MPI_TIMEOUT" "${@:2}" </dev/null 3>&-
}

# mpi_run INSTALL RANKS [MPIRUN-OPTION...] PROGRAM [ARGUMENT...]
mpi_run() {
    mpi_env "$1" mpirun --oversubscribe --bind-to none -n "$2" "${@:3}"
}
