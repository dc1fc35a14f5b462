# shellcheck shell=bash disable=SC2034 # read by ci/lib
# The releases, options and cells that the gate checks. A cell is a release with each of its
# options on or off, named like 5.0.7-debug-ulfm, or 5.0.7-plain with all of them off.

# Oldest first.
RELEASES=(4.1.4 5.0.7)

# Where Debian keeps each upstream tarball, and what it must hash to.
declare -A DEBIAN_SUITE=([4.1.4]=bookworm [5.0.7]=trixie)
declare -A TARBALL_SHA256=(
    [4.1.4]=ddaee7dbdb01eb4fab1fda5b5e03e8bbff026711806c095c1f39bb410f99f263
    [5.0.7]=97f10c04e9b9a1771db3fd005009e4c07afa3ce739f940e41eb0fc7397cb9473
)

declare -A RELEASE_OPTIONS=([4.1.4]="debug peruse" [5.0.7]="debug ulfm peruse")
declare -A OPTION_ON=([debug]=--enable-debug [ulfm]=--with-ft=ulfm [peruse]=--enable-peruse)
declare -A OPTION_OFF=([debug]=--disable-debug [ulfm]=--without-ft [peruse]=--disable-peruse)

# The cells that build libmpi without FULL=1, and those whose unpatched ABI is promised.
LIBRARY_CELLS=(4.1.4-plain 5.0.7-debug-ulfm-peruse)
STOCK_CELLS=(4.1.4-plain 5.0.7-plain 5.0.7-ulfm)

# CROSS=1 checks the pads of each release's all-options cell on these too.
CROSS_ARCHITECTURES=(i686 aarch64 s390x)
# 5.0's configure refuses 32-bit targets.
UNSUPPORTED_CROSS=(5.0.7-i686)

# Configure flags. @PMIX@ is the prefix of the system's PMIx.
COMMON_FLAGS="--disable-dependency-tracking --disable-picky --disable-oshmem --disable-io-romio"
SYSTEM_LIBRARY_FLAGS="--with-hwloc=external --with-libevent=external"

# Components are plug-ins in a cell, so that libmpi does not depend on the network libraries that a
# machine happens to have.
declare -A CELL_FLAGS=(
    [4.1.4]="--disable-mpi-fortran"
    [5.0.7]="--disable-mpi-fortran --enable-mca-dso --without-prrte --disable-sphinx"
)
# 5.0.7 configures with Debian 12's PMIx, but does not compile with it.
declare -A NATIVE_CELL_FLAGS=(
    [4.1.4]="$SYSTEM_LIBRARY_FLAGS --with-pmix=@PMIX@"
    [5.0.7]="$SYSTEM_LIBRARY_FLAGS --with-pmix=internal"
)
CROSS_CELL_FLAGS="--with-hwloc=internal --with-libevent=internal --with-pmix=internal"

# The runnable installs of `make core`. The AVX reductions take a minute to compile, and no fix
# touches them.
CORE_FLAGS="$SYSTEM_LIBRARY_FLAGS --enable-mca-no-build=op-avx"
declare -A RUNTIME_FLAGS=(
    [4.1.4]="--with-pmix=@PMIX@"
    [5.0.7]="--with-pmix=internal --with-prrte=internal --disable-sphinx"
)
EXTRAS="--enable-debug --enable-sparse-groups --enable-io-romio --enable-mpi-fortran=usempif08"
declare -A EXTRAS_FLAGS=([4.1.4]="$EXTRAS --enable-mpi-cxx" [5.0.7]=$EXTRAS)
