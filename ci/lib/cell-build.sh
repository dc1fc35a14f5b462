# shellcheck shell=bash
# Configures a cell, and builds as little of it as shows its ABI.

# configured_cell CELL TREE: prints the configure run that all trees with these inputs share. A native
# cell starts from the results of the plain one, and so skips most checks.
configured_cell() {
    local release=${1%%-*} compiler flags index tools pmix results='' unused=''
    compiler=$(cell_compiler "$1")
    flags=$(cell_flags "$1")
    index=$(tree_index "$2" "$release")
    tools=$(toolchain "$compiler")
    if [[ ! $(cell_architecture "$1") ]]; then
        pmix=$(cell_pmix "$release" "$2" "$index" "$tools")
        flags=${flags//@PMIX@/$pmix}
        unused=${UNUSED_BUNDLES[$release]:-}
        if [[ $1 != "$release-plain" ]]; then
            results=$(configured_cell "$release-plain" "$2")
            results=$(quietly cached "results-$release" keep_autoconf_results "$results")/results
        fi
    fi
    cached "configure-$1" configure_cell "$(digest <"$index/configure")" "$tools" \
        "$flags" "$compiler" "$CELL_CFLAGS" "$results" "$unused" -- "$2"
}

# keep_autoconf_results CONFIGURED: only those of autoconf and libtool are safe to reuse. Some of Open MPI's
# own checks, such as that for C11, set further variables, which a cached result would leave empty.
keep_autoconf_results() {
    grep -E '^(test "?\$\{)?(ac|am|lt)_cv_' "$1/results" >results
}

# configure_cell SOURCE-HASH TOOLCHAIN FLAGS COMPILER CFLAGS EARLIER-RESULTS UNUSED-FOLDERS TREE
configure_cell() {
    local folder
    if [[ $7 ]]; then
        cp -al "$8/src" src
        for folder in $7; do rm -rf "src/$folder"; done
    else
        ln -s "$8/src" src
    fi
    [[ ! $6 ]] || cp "$6" results
    run_configure "$3" CC="$4" CFLAGS="$5" --prefix=/usr --cache-file=../results --no-create
    rm -rf src
}

# cell_pmix RELEASE TREE INDEX TOOLCHAIN: prints the prefix of the PMIx that all its native cells share.
cell_pmix() {
    local folder=${CELL_PMIX[$1]:-} hash entry
    if [[ ! $folder ]]; then
        system_pmix
        return
    fi
    hash=$(grep -F "  ./$folder/" "$3/all" | digest) || die "the source has no $folder"
    entry=$(cached "pmix-$1" build_pmix "$hash" "$4" "$CC" -- "$2/src/$folder")
    echo "$entry/inst"
}

# build_pmix SOURCE-HASH TOOLCHAIN COMPILER SOURCE
build_pmix() {
    ln -s "$4" src
    run_configure "--disable-dependency-tracking --without-tests-examples --disable-pmix-binaries
        --disable-devel-check --disable-sphinx --disable-pmix-backward-compatibility --disable-visibility" \
        CC="$3" CFLAGS=-O0 --prefix="$PWD/inst"
    run_make
    run_make install
    rm -r src build
}

# cell_headers CELL CONFIGURED TREE: prints a folder with the public headers as installed, in include/,
# and all that it takes to compile the private ones: src/, build/, and the files cflags and include-path.
# The file subfolders lists those of ompi/ in make's order, where libmpi is linked in ".".
cell_headers() {
    quietly cached "headers-$1" export_headers "$2" "$3"
}

# write_templates REGEX: runs config.status for the headers, and for the other files that match.
write_templates() (
    cd build || return
    hermetic CONFIG_FILES="$(sed -n 's/^config_files="\(.*\)"$/\1/p' config.status | tr ' ' '\n' |
        grep -E "$1" | xargs)" ./config.status
)

# make_variable TEXT: prints TEXT as the Makefile of build/ompi expands it.
make_variable() {
    hermetic make -s -C build/ompi -o Makefile --eval "show: ; @echo $1" show
}

# shellcheck disable=SC2016 # make expands these
export_headers() {
    local folder flag flags
    copy_configured "$1" "$2"
    write_templates '\.h(:|$)|^ompi/(include/|mpiext/[^/]*/c/.*)?Makefile$'
    for folder in include $(make_variable '$(OMPI_MPIEXT_C_DIRS)'); do
        run_make -C "ompi/$folder" install-data DESTDIR="$PWD/staged" MANS= man_MANS= nodist_man_MANS=
    done
    mv staged/usr/include include
    rm -r staged

    # A bundled libevent, which cross cells use, makes one of its headers after configure.
    for folder in build/3rd-party/libevent-*/; do
        [[ ! -f $folder/Makefile ]] || hermetic make -C "$folder" include/event2/event-config.h
    done

    make_variable '$(SUBDIRS)' >subfolders
    make_variable '$(CFLAGS)' >cflags
    flags=$(make_variable '$(DEFAULT_INCLUDES) $(CPPFLAGS)')
    for flag in ${flags//-iquote/-I}; do
        case $flag in
        -I?*) (cd build/ompi && realpath -ms --relative-base=../.. "${flag#-I}") >>include-path ;;
        -[DU]*) echo "$flag" >>cflags ;;
        esac
    done
    find build -type f ! -name '*.h' -delete
}
