# Every C file that a patch touches is compiled, also where no install of ours has its component.

load ../scenario

setup_file() {
    UCX=$("$BATS_TEST_DIRNAME/downloads.sh" ucx)
    export UCX
}

# compile_with_ucx INSTALL GCC-ARGUMENT...: with the install's own configuration.
compile_with_ucx() {
    local flags
    mapfile -t flags < <(mpi_internal_flags "$1")
    "$(mpi_prefix "$1")/bin/mpicc" -Werror=implicit-function-declaration "${@:2}" "${flags[@]}" \
        "-isystem$UCX/include"
}

# 01xx are for Fortran and OpenSHMEM too, and have a build of their own.
@test "each C file of the series is in a build, or compiles with Debian's UCX" {
    local release tree file built by_hand
    for release in "${RELEASES[@]}"; do
        tree=$(mpi_prefix "$release-fixed-extras")/..
        built=0 by_hand=()
        while read -r file; do
            if [[ $(find "$tree/build/${file%/*}" -maxdepth 3 -regex ".*[/-]$(basename "$file" .c)\.o") ]]; then
                built=$((built + 1))
            else
                compile_with_ucx "$release-fixed-extras" -c -o /dev/null "$tree/src/$file"
                by_hand+=("$file")
            fi
        done < <(sed -n 's|^+++ b/\(.*\.c\)$|\1|p' "$REPO_ROOT/core-fixes/$release"/0[2-9]*.patch | sort -u)
        echo "# $release: $built in the build; by hand: ${by_hand[*]:-none}" >&3
        ((built > 40))
    done
}

@test "osc/ucx takes no_locks from its MCA variable" {
    local install source folder libraries
    libraries=$UCX/lib/$(gcc -print-multiarch)
    # Shared memory only.
    export UCX_TLS=self,posix
    for install in 5.0.7-{stock,fixed}; do
        source=$(mpi_prefix "$install")/../src folder=$BATS_TEST_TMPDIR/$install
        mkdir "$folder"
        compile_with_ucx "$install" -shared -fPIC -o "$folder/mca_osc_ucx.so" \
            "$source"/{ompi/mca/osc,opal/mca/common}/ucx/*.c "-L$libraries" "-Wl,-rpath,$libraries" \
            -Wl,--no-as-needed -lucp -luct -lucs -lucm -lopen-pal
        export OMPI_MCA_mca_base_component_path=$folder
        program info/win 2 --mca osc ucx \
            --mca opal_common_ucx_tls any --mca opal_common_ucx_devices any --mca osc_ucx_no_locks true
        if [[ $install == *-stock ]]; then
            fails "$install" no-locks-from-mca 'no_locks is false'
        else
            passes "$install" no-locks-from-mca
        fi
    done
}
