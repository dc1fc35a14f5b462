# shellcheck shell=bash
# Runs Open MPI's configure and make. Objects are reused through ccache alone, which goes by content:
# make always starts from a folder with no objects, so timestamps decide nothing.

# toolchain COMPILER...: prints a hash that identifies the compilers and the system's headers.
toolchain() {
    local compiler program
    {
        for compiler; do
            read -ra compiler <<<"$compiler"
            program=$(command -v "${compiler[0]}") || die "cannot find the compiler ${compiler[0]}"
            "${compiler[@]}" --version
            sha256sum <"$program"
        done
        getconf GNU_LIBC_VERSION
        pkg-config --modversion libevent hwloc pmix zlib
    } | digest
}

system_pmix() {
    pkg-config --variable=prefix pmix
}

# Keeps the caller's CFLAGS, MAKEFLAGS and the like, which are not in any key, out of a build.
hermetic() {
    env -i PATH="$PATH" HOME="$HOME" TMPDIR="${TMPDIR:-/tmp}" LC_ALL=C "$@"
}

# run_configure FLAGS ARGUMENT...: configures ./src in ./build.
run_configure() {
    local flags
    read -ra flags <<<"${1//$'\n'/ }"
    mkdir build
    (cd build && hermetic ../src/configure "${flags[@]}" "${@:2}")
}

# copy_configured ENTRY TREE: makes ./src and ./build from a configure run that stopped short of
# config.status, which is then the caller's to run. Configure writes its own path into the build.
copy_configured() {
    ln -s "$2/src" src
    cp -a "$1/build" build
    find build -name config.log -delete
    # config.status cuts long values into pieces, even in the middle of a path.
    find build -name config.status -exec sed -z -i 's/"\\\n"//g' {} +
    grep -rlZF "$1" build | xargs -0 sed -i "s|$1|$PWD|g"
    # With all times equal, make sees no reason to configure a bundled library again.
    find build -exec touch --no-dereference --reference=src {} +
}

# run_make ARGUMENT...: runs make in ./build.
run_make() {
    cp "$ROOT/ci/quick-libtool" .
    hermetic CCACHE_DIR="$CACHE/ccache" CCACHE_BASEDIR="$CACHE" CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 \
        CCACHE_COMPILERCHECK=content CCACHE_SLOPPINESS=include_file_ctime \
        make -C build -j "$JOBS" LIBTOOL="$PWD/quick-libtool \$(top_builddir)/libtool" "$@"
}
