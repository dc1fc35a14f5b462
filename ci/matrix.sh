# shellcheck shell=bash disable=SC2034 # read by ci/lib
# All that ci/ knows about each release: where it comes from, its cells, and how it is configured.
# A cell is a release with each of its options on or off, named like 5.0.7-debug-ulfm, or
# 5.0.7-plain with all of them off.

# In configure flags, @PMIX@ is the prefix of the release's PMIx and @UCX@ that of Debian's UCX.
COMMON_FLAGS="--disable-dependency-tracking --disable-picky --disable-oshmem --disable-io-romio"
SYSTEM_LIBRARY_FLAGS="--with-hwloc=external --with-libevent=external"

declare -A OPTION_ON=([debug]=--enable-debug [ulfm]=--with-ft=ulfm [peruse]=--enable-peruse)
declare -A OPTION_OFF=([debug]=--disable-debug [ulfm]=--without-ft [peruse]=--disable-peruse)

# No optimisation: it changes neither layouts nor exports, and doubles the time.
CELL_CFLAGS="-g -O0"
NATIVE_CELL_FLAGS="$SYSTEM_LIBRARY_FLAGS --with-pmix=@PMIX@"
CROSS_CELL_FLAGS="--with-hwloc=internal --with-libevent=internal --with-pmix=internal"
# CROSS=1 checks the pads of each release's all-options cell on these too.
CROSS_ARCHITECTURES=(i686 aarch64 s390x)

# The runnable installs of `make core`: the basic one, and those with the suffix -extras or -all.
# The AVX reductions take a minute to compile, and no fix touches them.
CORE_FLAGS="$SYSTEM_LIBRARY_FLAGS --enable-mca-no-build=op-avx"
declare -A VARIANT_FLAGS=(
    [basic]="--disable-mpi-fortran"
    [extras]="--enable-debug --enable-sparse-groups --enable-io-romio --enable-mpi-fortran=usempif08"
    # OpenSHMEM needs UCX. Its components are plug-ins, so that MPI programs do not load UCX.
    [all]="--enable-mpi-fortran=usempif08 --enable-oshmem --with-ucx=@UCX@
        --enable-mca-no-build=op-avx,pml-ucx,osc-ucx,btl-uct
        --enable-mca-dso=common-ucx,pml-ucx,osc-ucx,spml-ucx,atomic-ucx,sshmem-ucx"
)
declare -A VARIANT_CFLAGS=([basic]="-g -O2" [extras]="-g -O0" [all]="-g -O2")

# The libraries that a program of the oldest release may link, and the headers that say which of their
# exports are public. The others have no such headers, so all of theirs are. For libmpi_cxx, mpi.h only
# says that the handles are opaque: the policy makes its C++ public.
BINDING_LIBRARIES=(libmpi libmpi_cxx libmpi_mpifh libmpi_usempi_ignore_tkr libmpi_usempif08 liboshmem)
declare -A BINDING_HEADERS=([libmpi]="mpi.h mpi-ext.h" [libmpi_cxx]="mpi.h"
    [liboshmem]="shmem.h shmemx.h pshmem.h pshmemx.h")

# The releases, oldest first, and these facts about each:
RELEASES=()
declare -A DEBIAN_SUITE    # where Debian keeps the upstream tarball
declare -A TARBALL_SHA256  # what that must hash to
declare -A RELEASE_OPTIONS # the options that make its cells
declare -A PROMISES        # a glob for the promises in abigate.ini that its stock baselines make
declare -A CELL_FLAGS      # components are plug-ins, so libmpi needs no network library of the machine
declare -A CELL_PMIX       # the folder of the bundled PMIx, if cells cannot use the system's
declare -A UNUSED_BUNDLES  # bundled libraries that configure would set up even beside the system's
declare -A RUNTIME_FLAGS   # for its runnable installs
declare -A RELEASE_VARIANT # further flags for RELEASE-VARIANT
declare -A CXX_SOURCE      # the release whose C++ bindings its fixed -all install borrows
MAIN_CELLS=()              # the one that is cross-checked, and whose baseline must have exports
STOCK_CELLS=()             # those whose unpatched ABI is promised
UNSUPPORTED_CROSS=()

RELEASES+=(4.1.4)
DEBIAN_SUITE[4.1.4]=bookworm
TARBALL_SHA256[4.1.4]=ddaee7dbdb01eb4fab1fda5b5e03e8bbff026711806c095c1f39bb410f99f263
RELEASE_OPTIONS[4.1.4]="debug peruse"
PROMISES[4.1.4]='v4*'
CELL_FLAGS[4.1.4]="--disable-mpi-fortran"
UNUSED_BUNDLES[4.1.4]="opal/mca/event/libevent2022/libevent opal/mca/pmix/pmix3x/pmix"
RUNTIME_FLAGS[4.1.4]="--with-pmix=@PMIX@"
RELEASE_VARIANT[4.1.4-extras]=--enable-mpi-cxx
RELEASE_VARIANT[4.1.4-all]="--enable-mpi-cxx --enable-mca-dso"
VARIANT_CFLAGS[4.1.4-all]="-g -O0" # it is only there to be read
MAIN_CELLS+=(4.1.4-plain)
STOCK_CELLS+=(4.1.4-plain)

RELEASES+=(5.0.7)
DEBIAN_SUITE[5.0.7]=trixie
TARBALL_SHA256[5.0.7]=97f10c04e9b9a1771db3fd005009e4c07afa3ce739f940e41eb0fc7397cb9473
RELEASE_OPTIONS[5.0.7]="debug ulfm peruse"
PROMISES[5.0.7]='v5*'
CELL_FLAGS[5.0.7]="--disable-mpi-fortran --enable-mca-dso --without-prrte --disable-sphinx"
# It configures with Debian 12's PMIx, but does not compile with it.
CELL_PMIX[5.0.7]=3rd-party/openpmix
RUNTIME_FLAGS[5.0.7]="--with-pmix=internal --with-prrte=internal --disable-sphinx"
CXX_SOURCE[5.0.7]=4.1.4
MAIN_CELLS+=(5.0.7-debug-ulfm-peruse)
STOCK_CELLS+=(5.0.7-plain 5.0.7-ulfm)
# Its configure refuses 32-bit targets.
UNSUPPORTED_CROSS+=(5.0.7-i686)

# `make release-report` finds the next major release there, and the newest one in its own suite.
AHEAD_DEBIAN_SUITE=sid
AHEAD_DEBIAN_PACKAGES=(libopenmpi40 libopenmpi-dev)
