#!/bin/bash
# usage: downloads.sh mpi4py PREFIX   prints mpi4py's source folder, built for the Open MPI there
#        downloads.sh ucx             prints the usr/ folder of UCX's packages
# Both come from Debian's archive, and stay in the cache.
source "$(dirname "$0")/../../../ci/lib/common.sh"

# unpack_source PACKAGE: trixie's upstream tarball, which apt has checked against the signed index.
unpack_source() {
    private_apt deb-src trixie source --download-only --only-source "$1"
    mkdir src
    tar -xf "$1"_*.orig.tar.* -C src --strip-components=1 --no-same-owner
}

# mpi4py needs a newer Cython than bookworm's. Cython runs from its source folder.
translate_mpi4py() {
    unpack_source mpi4py
    PYTHONPATH=$1/src /usr/bin/python3 -B src/conf/cythonize.py
}

# build_mpi4py SOURCE CYTHON PREFIX PYTHON-VERSION
build_mpi4py() {
    cp -a "$1/src" src
    cd src || return
    hermetic PYTHONPATH="$2/src" MPICC="$3/bin/mpicc" CFLAGS='-O0 -g0' \
        /usr/bin/python3 -B setup.py build_ext --inplace
}

case ${1:-} in
mpi4py)
    cython=$(cached cython unpack_source cython)
    translated=$(cached mpi4py translate_mpi4py "$cython")
    built=$(cached mpi4py-built build_mpi4py "$translated" "$cython" "$2" "$(/usr/bin/python3 -V)")
    echo "$built/src"
    ;;
ucx)
    # Installed, UCX's headers would change what every later configure of Open MPI builds.
    packages=$(debian_packages bookworm libucx-dev libucx0)
    echo "$packages/root/usr"
    ;;
*) die "usage: downloads.sh {mpi4py PREFIX,ucx}" ;;
esac
