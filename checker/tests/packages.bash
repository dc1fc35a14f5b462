# Builds packages of each format with the tools that make real ones.

LIBRARY_FOLDER=usr/lib/$(gcc -print-multiarch)

# stage ROOT API [SOURCE-TEXT]: installs libx.so.1 and x.h.
stage() {
    mkdir -p "$1/$LIBRARY_FOLDER" "$1/usr/include"
    printf '%s\n' "$2" >"$1/usr/include/x.h"
    printf '#include <x.h>\nint area(struct point *p) { return p->x * p->y; }\n%s\n' "${3-}" |
        gcc -g -fPIC -shared -I "$1/usr/include" -x c - -Wl,-soname,libx.so.1,--build-id \
            -o "$1/$LIBRARY_FOLDER/libx.so.1.0"
    ln -sf libx.so.1.0 "$1/$LIBRARY_FOLDER/libx.so.1"
}

# pack_deb ROOT FILE [COMPRESSION]. Its script would leave the file `ran`.
pack_deb() {
    mkdir -m 755 "$1/DEBIAN"
    printf '%s\n' 'Package: libx1' 'Version: 1' 'Architecture: all' 'Description: x' \
        'Maintainer: x <x@example.invalid>' >"$1/DEBIAN/control"
    printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" >"$1/DEBIAN/preinst"
    chmod 755 "$1/DEBIAN/preinst"
    dpkg-deb "-Z${3:-gzip}" --build "$1" "$2" >/dev/null
    rm -r "$1/DEBIAN"
}

# pack_rpm ROOT FILE
pack_rpm() {
    printf '%s\n' 'Name: libx' 'Version: 1' 'Release: 1' 'Summary: x' 'License: MIT' 'AutoReqProv: no' \
        %description x %install "cp -a '$PWD/$1/.' %{buildroot}" %files /usr >x.spec
    rpmbuild --quiet -bb x.spec -D "_topdir $PWD/rpm" -D "_rpmdir $PWD" -D "_rpmfilename $2" \
        -D "_dbpath $PWD/rpm/db" -D '__os_install_post %{nil}' -D '_binary_payload w3.zstdio' >/dev/null 2>&1
}

# pack_conda ROOT FILE
pack_conda() {
    mkdir -p conda/info
    echo '{"conda_pkg_format_version": 2}' >conda/metadata.json
    tar -C conda --zstd -cf conda/info-x-1-0.tar.zst info
    tar -C "$1/usr" --zstd -cf conda/pkg-x-1-0.tar.zst lib include
    zip -qj0 "$2" conda/metadata.json conda/*.zst
}

# split_release FOLDER API [SOURCE-TEXT]: a stripped library, its debug package and its headers.
split_release() {
    local stripped=$1.lib/$LIBRARY_FOLDER/libx.so.1.0 id
    stage "$1.lib" "${@:2}"
    id=$(readelf -n "$stripped" | sed -n 's/.*Build ID: //p')
    rm -rf "$1.dev" "$1.dbg"
    mkdir -p "$1" "$1.dev/usr" "$1.dbg/usr/lib/debug/.build-id/${id:0:2}"
    objcopy --only-keep-debug "$stripped" "$1.dbg/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
    strip "$stripped"
    mv "$1.lib/usr/include" "$1.dev/usr"
    pack_deb "$1.lib" "$1/libx1.deb"
    pack_deb "$1.dbg" "$1/libx1-dbgsym.ddeb"
    pack_deb "$1.dev" "$1/libx-dev.deb"
}
