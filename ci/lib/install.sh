# shellcheck shell=bash
# The runnable installs.

# core_install RELEASE-{stock,fixed}[-VARIANT]: prints a folder with src/, build/ and inst/.
core_install() {
    local release state variant tree entry old
    IFS=- read -r release state variant <<<"$1"
    if [[ $state == stock ]]; then tree=$(stock_tree "$release"); else tree=$(fixed_tree "$release"); fi
    entry=$(configured_install "$release" "${variant:-basic}" "$tree")
    entry=$(cached "install-$1" build_and_install "$entry" "$tree")
    if [[ $state-$variant == fixed-all && -v CXX_SOURCE[$release] ]]; then
        old=$(stock_tree "${CXX_SOURCE[$release]}")
        entry=$(cached "bindings-$1" add_cxx_bindings "$entry" "$old")
    fi
    echo "$entry"
}

# install_flags RELEASE VARIANT
install_flags() {
    local flags="$COMMON_FLAGS $CORE_FLAGS ${RUNTIME_FLAGS[$1]} ${VARIANT_FLAGS[$2]}" ucx
    [[ $2 == basic ]] || flags+=" ${RELEASE_VARIANT[$1-$2]:-}"
    if [[ $flags == *@UCX@* ]]; then
        ucx=$(debian_packages bookworm libucx-dev)
        ucx=$(cached ucx make_ucx_prefix "$ucx")
        flags=${flags//@UCX@/$ucx}
    fi
    echo "${flags//@PMIX@/$(system_pmix)}"
}

# make_ucx_prefix PACKAGES: libucx-dev is not installed, as every other configure run would find it.
make_ucx_prefix() {
    local link
    cp -r "$1/root/usr/include" .
    mkdir lib
    for link in "$1"/root/usr/lib/*/lib*.so; do
        ln -s "${link#"$1/root"}.0" "lib/${link##*/}"
    done
}

# configured_install RELEASE VARIANT TREE: prints the configure run that stock and fixed trees share.
configured_install() {
    local compilers=("$CC") flags index tools
    [[ $2 == basic ]] || compilers+=(gfortran g++)
    flags=$(install_flags "$1" "$2")
    index=$(tree_index "$3" "$1")
    tools=$(toolchain "${compilers[@]}")
    cached "configure-$1-$2" configure_install "$(digest <"$index/configure")" "$tools" \
        "$flags" "$CC" "${VARIANT_CFLAGS[$1-$2]:-${VARIANT_CFLAGS[$2]}}" -- "$3"
}

# configure_install SOURCE-HASH TOOLCHAIN FLAGS COMPILER CFLAGS TREE
configure_install() {
    ln -s "$6/src" src
    run_configure "$3" CC="$4" CFLAGS="$5" CXXFLAGS="$5" FCFLAGS="$5" --prefix="$PWD/inst" --no-create
    rm src
    # Every file of PMIx and PRRTE includes their command line, so ccache could never reuse one.
    find build \( -name pmix_config.h -o -name prte_config.h \) \
        -exec sed -i -E 's/^(#define \w+_CONFIGURE_CLI) .*/\1 ""/' {} +
}

# build_and_install CONFIGURED TREE
build_and_install() {
    copy_configured "$1" "$2"
    (cd build && hermetic ./config.status)
    run_make
    run_make install
}

# add_cxx_bindings INSTALL OLD-TREE: a copy of the install, in hard links, with libmpi_cxx.
# The quotes end at the folder, which puts all of it in the key.
add_cxx_bindings() {
    ln -s "$1"/{src,build} .
    cp -al "$1/inst" inst
    hermetic "$ROOT/core-fixes/compat/"libmpi-cxx "$PWD/inst/bin/mpicc" "$PWD/inst/lib" "$2/src"
}
