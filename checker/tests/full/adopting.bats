#!/usr/bin/env bats
# The recipes of docs/adopting.md, cut out of the page and run with the real build systems.

load ../helpers

setup() {
    mkdir -p "$BATS_TEST_TMPDIR"/{bin,x-1/include}
    cd "$BATS_TEST_TMPDIR/x-1" || return
    ln -s "$ABIGATE" ../bin/abigate
    PATH=$BATS_TEST_TMPDIR/bin:$PATH
    unset MAKEFLAGS MAKELEVEL CFLAGS
    echo 'struct point { int x, y; }; int area(struct point *p);' >include/x.h
    printf '#include "include/x.h"\nint area(struct point *p) { return p->x * p->y; }\n' >x.c
}

# recipe HEADING [NUMBER]: a code block of that section.
recipe() {
    awk -v heading="### $1" -v wanted="${2:-1}" '
        /^##/ { inside = $0 == heading }
        inside && /^```/ { fences++; next }
        inside && fences == 2 * wanted - 1' "$REPO_ROOT/docs/adopting.md"
}

# gates COMMAND-LINE: it passes, and fails once a struct changes.
gates() {
    run -0 sh -c "$1"
    sed -i 's/int x, y/int y, x/' include/x.h
    run ! sh -c "$1"
    says member-moved
}

@test "CMake" {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(x C)' 'add_library(x SHARED x.c)' \
        "$(recipe CMake)" >CMakeLists.txt
    cmake -B ../build -DCMAKE_BUILD_TYPE=RelWithDebInfo
    cmake --build ../build --target abi-update
    gates 'cmake --build ../build && ctest --test-dir ../build --output-on-failure'
}

@test "Meson" {
    printf '%s\n' "project('x', 'c')" "x = shared_library('x', 'x.c')" "$(recipe Meson)" >meson.build
    meson setup ../build
    meson compile -C ../build abi-update
    gates 'meson test -C ../build --print-errorlogs'
}

@test "autotools" {
    printf '%s\n' 'AC_INIT([x], [1])' 'AM_INIT_AUTOMAKE([foreign])' 'LT_INIT([disable-static])' \
        'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
    printf '%s\n' 'lib_LTLIBRARIES = libx.la' 'libx_la_SOURCES = x.c' "$(recipe Autotools)" >Makefile.am
    autoreconf --install
    mkdir ../build
    (cd ../build && ../x-1/configure)
    make -C ../build abi-update
    gates 'make -C ../build check'
}

@test "a Debian package" {
    mkdir debian ../previous
    printf '%s\n' "project('x', 'c')" "shared_library('x', 'x.c', soversion: 1, install: true)" \
        "install_headers('include/x.h')" >meson.build
    printf '%s\n' 'Source: libx' 'Maintainer: x <x@example.invalid>' 'Build-Depends: debhelper-compat (= 13)' \
        'Rules-Requires-Root: no' '' 'Package: libx1' 'Architecture: any' 'Description: x' '' \
        'Package: libx-dev' 'Architecture: any' 'Description: x' >debian/control
    printf '%s\n' 'libx (1) unstable; urgency=low' '' '  * First.' '' \
        ' -- x <x@example.invalid>  Mon, 01 Jan 2024 00:00:00 +0000' >debian/changelog
    echo 'usr/lib/*/libx.so.*' >debian/libx1.install
    printf '%s\n' usr/include 'usr/lib/*/libx.so' >debian/libx-dev.install
    printf '%s\n' '#!/usr/bin/make -f' '%:' $'\tdh $@' "$(recipe 'A Debian package')" >debian/rules
    chmod +x debian/rules
    dpkg-buildpackage -b --no-sign
    mv ../*.deb ../previous
    eval "$(recipe 'A Debian package' 2)"
    gates 'dpkg-buildpackage -b --no-sign'

    DEB_BUILD_OPTIONS=nocheck dpkg-buildpackage -b --no-sign
    mkdir ../next
    mv ../*.deb ../next
    run -1 abigate diff ../previous ../next
    says member-moved
}
