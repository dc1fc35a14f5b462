# shellcheck shell=bash
# Builds a cell's libmpi to be read, not run: it has none of the libraries that it needs.

# cell_library CELL CONFIGURED TREE HEADERS: prints a folder with libmpi.so. Its sources are compiled
# in batches, or with FULL=1 one by one.
cell_library() {
    local index hash plan apart=0
    index=$(tree_index "$3" "${1%%-*}")
    hash=$(grep '/Makefile\.in$' "$index/all" | digest)
    plan=$(quietly cached "plan-$1" plan_library "$2" "$hash" "$(<"$4/subfolders")" -- "$3")
    ! is_on FULL || apart=1
    cached "libmpi-$1" export_library "$plan" "$4" "$apart"
}

# plan_library CONFIGURED MAKEFILES-HASH SUBFOLDERS TREE: runs make with a libtool that only notes its
# arguments. What it learns holds after any edit to a source or a header.
plan_library() {
    local folder folders=${3%% . *} makefiles=Makefile
    local make=(hermetic make -s --eval '%.la: ;' MANS= LIBTOOL=">>$PWD/calls printf '%s\\n' '' \$(CURDIR)")
    copy_configured "$1" "$4"
    # The folders under a framework are its components, which are listed apart if libmpi holds them.
    for folder in $folders; do
        [[ $folder == mca/* && $folder != mca/*/* ]] || folder="${folder%/}(/.*)?"
        makefiles+="|$folder/Makefile"
    done
    write_templates "^ompi/($makefiles|.*\.h)(:|\$)"
    for folder in $folders; do "${make[@]}" -C "build/ompi/$folder"; done
    "${make[@]}" -C build/ompi libmpi.la
    awk -v root="$PWD" -f "$ROOT/ci/libmpi/plan.awk" calls >sources
    find build -type f ! -name '*.[ch]' ! -name libtool -delete
    rm src calls
}

# export_library PLAN HEADERS APART
export_library() {
    local link
    cp -al "$1/build" .
    cp -al --remove-destination "$2"/{src,build} .
    mkdir objects
    awk -v apart="$3" -f "$ROOT/ci/libmpi/batches.awk" "$1/sources"
    # The largest start first.
    ls -S -- *.members >batches
    hermetic xargs -a batches -n 1 -P "$JOBS" "$ROOT/ci/libmpi/compile"
    mapfile -t link <"$1/link"
    hermetic env -C build/ompi ../libtool "${link[@]}" "$PWD"/objects/*.o
    cp -L build/ompi/.libs/libmpi.so .
    rm -r src build objects batches [0-9]*
}
