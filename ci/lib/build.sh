# shellcheck shell=bash
# Configures and builds Open MPI. Objects are reused through ccache alone, which goes by content:
# make always starts from a folder with no objects, so timestamps decide nothing.

# toolchain COMPILER...: prints what identifies the compilers and the system's headers.
toolchain() {
    local compiler program
    for compiler; do
        read -ra compiler <<<"$compiler"
        program=$(command -v "${compiler[0]}") || die "cannot find the compiler ${compiler[0]}"
        "${compiler[@]}" --version
        sha256sum <"$program"
    done
    getconf GNU_LIBC_VERSION
    pkg-config --modversion libevent hwloc pmix zlib
}

# Keeps the caller's CFLAGS, MAKEFLAGS and the like, which are not in any key, out of a build.
hermetic() {
    env -i PATH="$PATH" HOME="$HOME" TMPDIR="${TMPDIR:-/tmp}" LC_ALL=C "$@"
}

# run_configure FLAGS ARGUMENT...: configures ./src in ./build.
run_configure() {
    local flags
    read -ra flags <<<"${1//@PMIX@/$(pkg-config --variable=prefix pmix)}"
    mkdir build
    (cd build && hermetic ../src/configure "${flags[@]}" "${@:2}")
}

# run_make ARGUMENT...: runs make in ./build.
run_make() {
    cp "$ROOT/ci/quick-libtool" .
    hermetic CCACHE_DIR="$CACHE/ccache" CCACHE_BASEDIR="$CACHE" CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 \
        CCACHE_COMPILERCHECK=content CCACHE_SLOPPINESS=include_file_ctime \
        make -C build -j "$JOBS" LIBTOOL="$PWD/quick-libtool \$(top_builddir)/libtool" "$@"
}

# make_variable TEXT: prints TEXT as the Makefile of build/ompi expands it.
make_variable() {
    hermetic make -s -C build/ompi -o Makefile --eval "show: ; @echo $1" show
}

compile_recipe() {
    declare -f hermetic run_configure run_make
    grep -v '^#' "$ROOT/ci/quick-libtool"
}

# configured_cell CELL TREE: prints the workspace that all trees with these configure inputs share.
configured_cell() {
    local compiler flags inputs tree=$2
    compiler=$(cell_compiler "$1")
    flags=$(cell_flags "$1")
    inputs=$(configure_inputs "$tree" "${1%%-*}")
    inputs=$(digest <"$inputs" && toolchain "$compiler" && declare -f hermetic run_configure)
    cached "configure-$1" "$inputs" configure_workspace "$flags" "$compiler"
}

# No optimisation: it changes neither layouts nor exports, and doubles the time.
configure_workspace() {
    ln -s "$tree/src" src
    run_configure "$1" CC="$2" CFLAGS="-g -O0" --prefix=/usr
    tar --format=posix -czf configured.tar.gz build
    rm -rf src build
}

# in_workspace WORKSPACE TREE COMMAND...: runs a command on a freshly configured build of TREE.
# Configure writes its own path into the build, so all trees take turns in one place.
in_workspace() {
    locked "$1/busy" "${1##*/}" enter_workspace "$@"
}

enter_workspace() {
    cd "$1" || return
    rm -rf src build
    ln -s "$2/src" src
    tar -xzf configured.tar.gz --exclude=config.log
    (cd build && hermetic ./config.status ompi/include/mpi.h)
    "${@:3}"
    rm -rf src build
}

# cell_headers CELL TREE: prints a folder with the public headers as installed, in include/, and all
# that it takes to compile the private ones: src/, build/, and the files cflags and include-path.
cell_headers() {
    local workspace
    workspace=$(configured_cell "$1" "$2")
    cached "headers-$1" "$(declare -f enter_workspace export_headers)" \
        collect export_headers "$workspace" "$2"
}

# cell_library CELL TREE: prints a folder with libmpi.so.
cell_library() {
    local workspace
    workspace=$(configured_cell "$1" "$2")
    cached "libmpi-$1" "$(compile_recipe && declare -f enter_workspace export_library)" \
        collect export_library "$workspace" "$2"
}

# collect EXPORTER WORKSPACE TREE
collect() {
    in_workspace "$2" "$3" "$1" "$PWD"
}

# shellcheck disable=SC2016 # make expands these
export_headers() {
    local folder flag flags
    for folder in include $(make_variable '$(OMPI_MPIEXT_C_DIRS)'); do
        run_make -C "ompi/$folder" install-data DESTDIR="$1/staged" MANS= man_MANS= nodist_man_MANS=
    done
    mv "$1/staged/usr/include" "$1/include"
    rm -r "$1/staged"

    # 5.0's bundled libevent, which cross cells use, makes one of its headers after configure.
    for folder in build/3rd-party/libevent-*/; do
        [[ ! -f $folder/Makefile ]] || hermetic make -C "$folder" include/event2/event-config.h
    done
    find build -name '*.h' -xtype f -exec cp -L --parents -t "$1" {} +
    cp -P src "$1/src"

    make_variable '$(CFLAGS)' >"$1/cflags"
    flags=$(make_variable '$(DEFAULT_INCLUDES) $(CPPFLAGS)')
    for flag in ${flags//-iquote/-I}; do
        case $flag in
        -I?*) (cd build/ompi && realpath -ms --relative-base=../.. "${flag#-I}") >>"$1/include-path" ;;
        -[DU]*) echo "$flag" >>"$1/cflags" ;;
        esac
    done
}

# Builds libmpi and what it links, but no plug-ins or manual pages.
export_library() {
    local project
    [[ ! -f build/3rd-party/openpmix/Makefile ]] || run_make -C 3rd-party
    for project in opal orte ompi; do
        [[ -f build/$project/Makefile ]] || continue
        run_make -C "$project" MANS= "MCA_${project}_FRAMEWORK_COMPONENT_DSO_SUBDIRS="
    done
    cp -L build/ompi/.libs/libmpi.so "$1"
}

# core_install RELEASE-{stock,fixed}[-extras]: prints a folder with src/, build/ and inst/.
core_install() {
    local release=${1%%-*} tree inputs
    local flags="$COMMON_FLAGS $CORE_FLAGS ${RUNTIME_FLAGS[$release]}" optimisation=-O2 compilers=("$CC")
    if [[ $1 == *-stock* ]]; then tree=$(stock_tree "$release"); else tree=$(fixed_tree "$release"); fi
    if [[ $1 == *-extras ]]; then
        flags+=" ${EXTRAS_FLAGS[$release]}" optimisation=-O0 compilers+=(gfortran g++)
    else
        flags+=" --disable-mpi-fortran"
    fi
    inputs=$(toolchain "${compilers[@]}" && compile_recipe)
    cached "install-$1" "$inputs" build_and_install "$tree" "$flags" "$CC" "-g $optimisation"
}

build_and_install() {
    ln -s "$1/src" src
    run_configure "$2" CC="$3" CFLAGS="$4" CXXFLAGS="$4" FCFLAGS="$4" --prefix="$PWD/inst"
    run_make
    run_make install
}
