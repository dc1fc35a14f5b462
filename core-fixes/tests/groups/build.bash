# shellcheck shell=bash
# Builds the group programs, for the tests and the benchmark. Needs mpi.bash.
GROUPS_DIR=$REPO_ROOT/core-fixes/tests/groups

# build_group_program INSTALL OUTPUT NAME [SOURCE-OR-FLAG...]
build_group_program() {
    mpi_compile_internal "$1" "$2" "$GROUPS_DIR/$3.c" "$GROUPS_DIR/fixture.c" "${@:4}" -lm
}

# build_sparse_program INSTALL OUTPUT NAME [SOURCE...]: compiles the install's group code into the
# program, with sparse groups on. It takes the place of libmpi's, which saves a build of Open MPI.
build_sparse_program() {
    local prefix
    prefix=$(mpi_prefix "$1") || return
    build_group_program "$@" -w -include "$GROUPS_DIR/sparse.h" "$prefix"/../src/ompi/group/*.c
}
