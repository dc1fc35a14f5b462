#!/usr/bin/env bats
# Builds Debian's openmpi package with our series, by the steps in docs/core-fixes.md. Each build has
# a new Debian of its own, since its dependencies would change what other configure runs find here.

load ../mpi

# build_package SUITE RELEASE: leaves the unpacked packages in ./root, and enters it.
# noopt only saves time.
build_package() {
    local mirror
    cd "$BATS_TEST_TMPDIR" || return
    # shellcheck disable=SC2016 # the inner shell expands it
    mirror=${DEBIAN_MIRROR:-$(bash -c 'source "$0" && debian_mirror' "$REPO_ROOT/ci/lib/common.sh")}
    # shellcheck disable=SC2016 # Markdown's fence
    sed -n '/^apt-get source openmpi/,/^```$/p' "$REPO_ROOT/docs/core-fixes.md" | sed '$d' >steps
    grep -q '^dpkg-buildpackage' steps
    cat >build <<SCRIPT
apt-get --yes build-dep openmpi
export FIXES=/$2 DEBEMAIL=test@abigate.invalid DEBFULLNAME=test DEB_BUILD_OPTIONS="noopt parallel=$(nproc)"
cd /srv
$(cat steps)
for package in /srv/libopenmpi*abigate*.deb; do dpkg-deb --extract "\$package" /root; done
SCRIPT
    # shellcheck disable=SC2016 # mmdebstrap's shell expands it
    mmdebstrap --variant=buildd --include=devscripts,quilt \
        --customize-hook="copy-in $REPO_ROOT/core-fixes/$2 build /" \
        --customize-hook='chroot "$1" bash -e /build' --customize-hook='copy-out /root .' \
        "$1" /dev/null "deb $mirror $1 main" "deb-src $mirror $1 main" 3>&-
    cd root/usr/lib/*-linux-* || return
}

@test "Debian 12's 4.1.4 builds with the series" {
    build_package bookworm 4.1.4
    # Only the patches for hints define it.
    nm -D --defined-only libmpi.so.40 | grep ' ompi_info_apply_hints$'
    [[ -e libmpi_cxx.so.40 ]]
}

@test "Debian 13's 5.0.7 builds with the series, and exports the names of 4.x" {
    build_package trixie 5.0.7
    names=$(nm -D --defined-only lib{mpi,mpi_mpifh,mpi_usempif08,oshmem}.so.40)
    for name in MPIX_Bcast_init ompi_op_set_cxx_callback mpix_bcast_init_ mpix_bcast_init_f08_ shmem_sync; do
        grep -q " $name\$" <<<"$names"
    done
}
