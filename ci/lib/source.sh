# shellcheck shell=bash
# Source trees. Each function prints a cache entry that holds src/, and is never written again.

# tarball RELEASE
tarball() {
    cached "download-$1" download_tarball "$1" "${DEBIAN_SUITE[$1]}" "${TARBALL_SHA256[$1]}"
}

# download_tarball RELEASE SUITE SHA256
download_tarball() {
    private_apt deb-src "$2" source --download-only --only-source openmpi
    mv "openmpi_$1.orig.tar.xz" source.tar.xz
    rm -rf apt openmpi_*
    sha256sum --check <<<"$3  source.tar.xz"
}

# stock_tree RELEASE
stock_tree() {
    local download
    download=$(tarball "$1")
    quietly cached "source-$1" unpack_tarball "$download/source.tar.xz" "${TARBALL_SHA256[$1]}"
}

# unpack_tarball FILE SHA256
unpack_tarball() {
    sha256sum --check <<<"$2  $1"
    mkdir src
    tar -xf "$1" -C src --strip-components=1 --no-same-owner
}

# series_patches RELEASE: prints the files that its quilt series names.
series_patches() {
    local name
    [[ -f $CORE_FIXES/$1/series ]] || die "$CORE_FIXES/$1/series is missing"
    while read -r name _; do
        [[ $name && $name != '#'* ]] || continue
        [[ -f $CORE_FIXES/$1/$name ]] || die "$CORE_FIXES/$1/series names '$name', which is missing"
        echo "$CORE_FIXES/$1/$name"
    done < <(sed -e '1s/^\xEF\xBB\xBF//' -e 's/\r$//' -e "\$a\\" "$CORE_FIXES/$1/series")
}

# fixed_tree RELEASE
fixed_tree() {
    local stock listed patches=()
    listed=$(series_patches "$1")
    [[ -z $listed ]] || mapfile -t patches <<<"$listed"
    stock=$(stock_tree "$1")
    patched_tree "$1" "$stock" "${patches[@]}"
}

# patched_tree NAME TREE PATCH...: the key has the patches' text but not their paths, so that two
# checkouts share builds. That text is read once: what was hashed is what is applied.
patched_tree() {
    local patches=() file
    for file in "${@:3}"; do
        patches+=("${file##*/}" "$(cat "$file")")
    done
    quietly cached "patch-$1" apply_patches "$2" "${patches[@]}"
}

# apply_patches TREE [NAME TEXT]...
# Hard links are safe, since patch replaces a file and does not write into it.
apply_patches() {
    cp -al "$1/src" src
    shift
    while (($# > 0)); do
        echo "Applying $1"
        patch -d src -p1 --fuzz=0 --force --no-backup-if-mismatch <<<"$2"
        shift 2
    done
}

# A framework without components ships its static-components.h, and lists it in its Makefile.am.
is_configure_output() {
    [[ -e $1.in ]] ||
        { [[ $1 == */static-components.h ]] && ! grep -qs 'static-components\.h' "${1%/*}/Makefile.am"; }
}

# source_files FOLDER [OTHER...]: prints the sorted, NUL-terminated names of its files, less what version
# control, configure and make have left there, and less any of the OTHER folders that lie in it.
source_files() (
    local generated='.*/([^/]*\.(o|lo|la|mod)|config\.(status|log|lt)|libtool|stamp-h[0-9]*|\.dirstamp)'
    generated+='|\./ompi/include/(mpif?-ext|mpi_portable_platform'
    generated+='|mpif-(c-constants.*|sizeof|f08-types))\.h'
    local status file builds=()
    cd "$1" || return
    for file in "${@:2}"; do
        [[ ! -d $file || $file -ef . ]] || builds+=(-o -samefile "$file")
    done
    while IFS= read -r -d '' status; do
        [[ -e ${status%/*}/configure ]] || builds+=(-o -samefile "${status%/*}")
    done < <(find . \( -name .git "${builds[@]}" \) -prune -o -name config.status -print0)
    find . -regextype posix-extended \
        \( -name .git -o -name .libs -o -name .deps -o -name autom4te.cache "${builds[@]}" \) -prune \
        -o -xtype f ! -regex "$generated" -print0 |
        while IFS= read -r -d '' file; do
            is_configure_output "$file" || printf '%s\0' "$file"
        done | LC_ALL=C sort -z
)

# tree_index TREE NAME: prints a folder with two lists of hashes: `all`, of the source files, and
# `configure`, of those that configure's checks can read. That leaves out C, Fortran, documentation
# and the templates that copy_configured fills in for each tree, so most patches need no new checks.
# ci/tests/full/configure.bats watches configure to keep this true.
tree_index() {
    quietly cached "index-$2" list_sources "$1"
}

list_sources() {
    local unread='docs/.*\.rst|README[^/]*|NEWS|ompi/include/mpi\.h\.in|3rd-party/romio[0-9]*/.*\.[ch]'
    unread+='|(ompi|opal|orte|oshmem|test)/.*(\.([ch]|F90|[1-7]in|rst|md)|/help-[^/]*\.txt|/Makefile\.(am|in|include))'
    local read='opal/include/.*|opal/mca/(hwloc|event|pmix)/[^/]*[0-9]x?/.*|ompi/mca/io/romio[0-9]*/.*\.in'
    read+='|3rd-party/romio[0-9]*/mpl/include/.*'
    source_files "$1/src" | (cd "$1/src" && xargs -0 sha256sum) >all
    { grep -vE "  \./($unread)$" all && grep -E "  \./($read)$" all; } >configure
}
