#!/usr/bin/env bats
# shellcheck disable=SC2016 # the scripts are expanded by the shell that runs them
# Patching and copying, on a few files in the shape of Open MPI. gate.bats uses the real source.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export ABIGATE_CACHE=$PWD/cache CORE_FIXES=$PWD/fixes
    mkdir -p stock/src/{ompi,opal}/include fixes/1.0
    printf 'major=5\nminor=0\nrelease=9\n' >stock/src/VERSION
    touch stock/src/{configure,Makefile.am,Makefile.in,ompi/include/mpi.h.in,opal/include/opal.h}
    seq 9 >stock/src/ompi/comm.c
    write_patch first.patch ompi/comm.c 's/5/five/'
    echo first.patch >fixes/1.0/series
}

# write_patch NAME FILE SED-SCRIPT
write_patch() {
    sed "$3" "stock/src/$2" | diff -u --label "a/$2" --label "b/$2" "stock/src/$2" - >"fixes/1.0/$1" || true
}

fixed() {
    with_library 'stock_tree() { echo "$BATS_TEST_TMPDIR/stock"; }; fixed_tree 1.0'
}

user() {
    with_library 'user_tree "$1"' "$1"
}

configure_key() {
    with_library 'digest <"$(tree_index "$1" test)/configure"' "$1"
}

@test "source: patches change a copy, and an edited patch gives another copy" {
    first=$(fixed)
    write_patch first.patch ompi/comm.c 's/5/FIVE/'
    second=$(fixed)
    [ "$(sed -sn 5p {stock,"$first","$second"}/src/ompi/comm.c | xargs)" = "5 five FIVE" ]
}

@test "source: a series file with a BOM, CRLF, comments and no last newline reads like a clean one" {
    clean=$(fixed)
    printf '\xef\xbb\xbf# fixes\r\n\r\n  first.patch  # why\r\n#second.patch' >fixes/1.0/series
    [ "$(fixed)" = "$clean" ]
    printf 'first.patch' >fixes/1.0/series
    [ "$(fixed)" = "$clean" ]
}

@test "source: a patch that is missing, or needs fuzz, is named" {
    sed -i 's/^ 2$/ two/' fixes/1.0/first.patch
    run -2 fixed
    [[ $output == *first.patch*FAILED* ]]
    echo absent.patch >fixes/1.0/series
    run -2 fixed
    [[ $output == *"names 'absent.patch', which is missing"* ]]
}

@test "source: an edit to C needs no new configure run, and one to what configure reads does" {
    key=$(configure_key "$PWD/stock")
    [ "$(configure_key "$(fixed)")" = "$key" ]
    write_patch first.patch VERSION 's/9/10/'
    [ "$(configure_key "$(fixed)")" != "$key" ]
}

@test "source: a tarball with the wrong checksum is refused" {
    tar -cJf source.tar.xz stock
    run -2 with_library 'cached source unpack_tarball "$1" "${TARBALL_SHA256[5.0.7]}"' "$PWD/source.tar.xz"
    [[ $output == *"did NOT match"* ]]
}

@test "source: a user's folder, tarball, git clone and configured tree are the same source" {
    tree=$(user stock/src)
    tar -czf 'my source.tgz' -C stock src
    [ "$(user 'my source.tgz')" = "$tree" ]
    git -C stock/src init -q
    mkdir -p stock/src/{build/ompi,ompi/.libs}
    touch stock/src/{Makefile,config.status,ompi/{comm.lo,.libs/comm.o,include/mpi{,-ext}.h}}
    touch stock/src/build/{config.status,ompi/mpi.h}
    [ "$(user stock/src/)" = "$tree" ]
    [ -e stock/src/config.status ]
}

@test "source: an edit that keeps a file's size and time is noticed" {
    tree=$(user stock/src)
    touch -r stock/src/ompi/comm.c stamp
    sed -i s/5/6/ stock/src/ompi/comm.c
    touch -r stamp stock/src/ompi/comm.c
    edited=$(user stock/src)
    [ "$(sed -sn 5p {"$tree","$edited"}/src/ompi/comm.c | xargs)" = "5 6" ]
}

@test "source: autogen is needed when configure is missing or stale, not after a checkout" {
    touch -d '-5 seconds' stock/src/configure
    [ -z "$(with_library 'needs_autogen stock/src')" ]
    touch -d '-1 hour' stock/src/configure
    [ "$(with_library 'needs_autogen stock/src')" = autogen ]
    rm stock/src/configure
    [ "$(with_library 'needs_autogen stock/src')" = autogen ]
}

@test "source: something that is not Open MPI is refused" {
    run -2 user nowhere
    [[ $output == *"no file or folder 'nowhere'"* ]]
    run -2 user stock
    [[ $output == *"'stock' is not the top of an Open MPI source tree"* ]]
    run -2 user fixes/1.0/series
    [[ $output == *"does not look like a tar archive"* ]]
}

@test "source: a copy keeps the static-components.h that is shipped, and not the one that configure wrote" {
    mkdir -p stock/src/opal/mca/{shipped,written}/base
    touch stock/src/opal/mca/{shipped,written}/base/{static-components.h,Makefile.am}
    echo 'headers += base/static-components.h' >stock/src/opal/mca/shipped/base/Makefile.am
    cd "$(user stock/src)/src"
    [ "$(find . -name static-components.h)" = ./opal/mca/shipped/base/static-components.h ]
}

@test "source: baselines and a cache that lie in the user's tree are no part of its source" {
    tree=$(user stock/src)
    export ABIGATE_CACHE=$PWD/stock/src/.cache
    mkdir -p stock/src/contrib/abi "$ABIGATE_CACHE"
    touch -d '+1 hour' stock/src/contrib/abi/new.abi "$ABIGATE_CACHE/Makefile.am"
    inner=$(with_library 'user_tree stock/src stock/src/contrib/abi')
    [ "${inner##*/}" = "${tree##*/}" ]
}
