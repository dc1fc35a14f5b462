# Builds programs with Debian 12's Open MPI 4.1.4, which has every binding and is what real programs
# were built with, and runs them on that or on a 5.0.7.
# shellcheck disable=SC2154,SC2034 # bats sets output and stderr, and the tests read the constants

bats_require_minimum_version 1.5.0
load "$(dirname "${BASH_SOURCE[0]}")/../mpi"

V4_SOURCES=$REPO_ROOT/core-fixes/tests/v4
CXX_SCENARIOS=(messages operations handlers attributes files)

# debian_root PACKAGE...: prints a folder with those packages of Debian 12 unpacked.
debian_root() {
    # shellcheck disable=SC2016 # the inner shell expands these
    bash -c 'source "$0" && entry=$(debian_packages bookworm "$@") && echo "$entry/root"' \
        "$REPO_ROOT/ci/lib/common.sh" "$@"
}

# For setup_file: sets OLD_USR and OLD_LIB, and enters the folder that the programs go to.
use_old_mpi() {
    OLD_USR=$(debian_root libopenmpi3 libopenmpi-dev openmpi-bin openmpi-common)/usr
    OLD_LIB=$OLD_USR/lib/$(gcc -print-multiarch)
    export OLD_USR OLD_LIB
    cd "$BATS_FILE_TMPDIR" || return
}

# old_build COMPILER OUTPUT SOURCE-OR-FLAG...
old_build() {
    "$1" -g -O1 -Wall -Werror -isystem "$OLD_LIB/openmpi/include" -I"$OLD_LIB/fortran/gfortran-mod-15/openmpi" \
        -o "$2" "${@:3}" -Wl,--as-needed,-rpath-link,"$OLD_LIB" \
        "$OLD_LIB"/lib{oshmem,mpi_usempif08,mpi_usempi_ignore_tkr,mpi_mpifh,mpi_cxx,mpi}.so.40
}

# add_on INSTALL FOLDER [VARIABLE=VALUE...]: installs the add-on, and prints the LD_LIBRARY_PATH
# that it asks for.
add_on() {
    local said
    said=$(env PREFIX="$2" MPICC="$(mpi_prefix "$1")/bin/mpicc" "${@:3}" "$REPO_ROOT/core-fixes/compat/add-on") || return
    echo "${said##*LD_LIBRARY_PATH=}"
}

# launch MPI RANKS PROGRAM [ARGUMENT...]: MPI is 4.1.4, an install, or INSTALL:LD_LIBRARY_PATH. The
# job runs in the test's folder, reads the file $INPUT, and also finds $OTHER_LIBRARIES.
launch() {
    local install=${1%%:*} path=${1#*:} settings=(LD_BIND_NOW=1) mpirun=mpirun
    if [[ $1 == 4.1.4 ]]; then
        install=4.1.4-stock path=$OLD_LIB mpirun=$OLD_USR/bin/orterun
        # Debian's OpenSHMEM programs crash as they exit, unless memory hooks are off.
        settings=(OPAL_DESTDIR="${OLD_USR%/usr}" OMPI_MCA_mca_base_component_show_load_errors=0
            OMPI_MCA_memory=^patcher)
    elif [[ $1 != *:* ]]; then
        path=$(mpi_prefix "$1")/lib
    fi
    # shellcheck disable=SC2016 # the inner shell expands these
    mpi_env "$install" env -C "$BATS_TEST_TMPDIR" "${settings[@]}" UCX_TLS=self,sm \
        LD_LIBRARY_PATH="$path${OTHER_LIBRARIES:+:$OTHER_LIBRARIES}" sh -c 'exec "$@" <"$0"' \
        "${INPUT:-/dev/null}" "$mpirun" --oversubscribe --bind-to none -n "$2" "$BATS_FILE_TMPDIR/$3" "${@:4}"
}

# prints TEXT MPI RANKS PROGRAM [ARGUMENT...]: the job succeeds with that output, in any order of
# lines, and with nothing on stderr.
prints() {
    run --separate-stderr launch "${@:2}"
    printf '%s\n' "${*:2}: status $status" "$output" "$stderr"
    [[ $status == 0 && ! $stderr && $(sort <<<"$output") == "$(sort <<<"$1")" ]]
}

# dies_with TEXT MPI RANKS PROGRAM [ARGUMENT...]
dies_with() {
    if output=$(launch "${@:2}" 2>&1); then status=0; else status=$?; fi
    printf '%s\n' "${*:2}: status $status" "$output"
    [[ $status != 0 && $output == *"$1"* ]]
}

# scenarios_pass MPI SCENARIO...: those of bindings.cc.
scenarios_pass() {
    prints "$(printf 'ok %s\n' "${@:2}")" "$1" 4 bindings "${@:2}"
}

# Prints "ok NAME" for each persistent collective that 4.1.4 exports.
all_collectives() {
    nm -D --defined-only "$OLD_LIB/libmpi.so.40" | sed -n 's/.* MPIX_\(.*\)_init$/ok \1/p'
}
