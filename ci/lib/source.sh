# shellcheck shell=bash
# Source trees. Each function prints a cache entry that holds src/, and is never written again.

# tarball RELEASE
tarball() {
    cached "download-$1" "" download_tarball "$1" "${DEBIAN_SUITE[$1]}" "${TARBALL_SHA256[$1]}"
}

debian_mirror() {
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
        awk '/^(bookworm|trixie|(old)*stable) main / && !found++ { print $3 }'
}

# Uses the machine's Debian mirror with a private apt state, which needs no root.
download_tarball() {
    local mirror file=openmpi_$1.orig.tar.xz
    mirror=${DEBIAN_MIRROR:-$(debian_mirror)}
    [[ $mirror ]] || die "apt's sources name no Debian mirror: set DEBIAN_MIRROR to one"
    mkdir -p apt/lists/partial apt/parts apt/cache
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" \
        >apt/sources.list
    local apt=(apt-get -o "Dir::Etc::sourcelist=$PWD/apt/sources.list" -o Acquire::Retries=3
        -o "Dir::Etc::sourceparts=$PWD/apt/parts" -o "Dir::State::lists=$PWD/apt/lists"
        -o "Dir::Cache=$PWD/apt/cache")
    "${apt[@]}" update --error-on=any
    (cd apt && "${apt[@]}" source --download-only --only-source openmpi)
    mv "apt/$file" source.tar.xz
    rm -rf apt
    sha256sum --check <<<"$3  source.tar.xz"
}

# stock_tree RELEASE
stock_tree() {
    local download
    download=$(tarball "$1")
    cached "source-$1" "" unpack_tarball "$download/source.tar.xz" "${TARBALL_SHA256[$1]}"
}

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
    local patch_names=("${@:3}") patch_texts=() file
    for file in "${patch_names[@]}"; do
        patch_texts+=("$(cat "$file")")
    done
    cached "patch-$1" "${patch_texts[*]}" apply_patches "$2"
}

# Hard links are safe, since patch replaces a file and does not write into it.
apply_patches() {
    local i
    cp -al "$1/src" src
    for i in "${!patch_texts[@]}"; do
        echo "Applying ${patch_names[i]}"
        patch -d src -p1 --fuzz=0 --force --no-backup-if-mismatch <<<"${patch_texts[i]}"
    done
}

# A framework without components ships its static-components.h, and lists it in its Makefile.am.
is_configure_output() {
    [[ -e $1.in ]] ||
        { [[ $1 == */static-components.h ]] && ! grep -qs 'static-components\.h' "${1%/*}/Makefile.am"; }
}

# source_files FOLDER: prints the sorted, NUL-terminated names of its files, less what version
# control, configure and make have left there.
source_files() (
    local generated='.*/([^/]*\.(o|lo|la|mod)|config\.(status|log|lt)|libtool|stamp-h[0-9]*|\.dirstamp)'
    generated+='|\./ompi/include/(mpif?-ext|mpi_portable_platform'
    generated+='|mpif-(c-constants.*|sizeof|f08-types))\.h'
    local status file builds=()
    cd "$1" || return
    while IFS= read -r -d '' status; do
        [[ -e ${status%/*}/configure ]] || builds+=(-o -samefile "${status%/*}")
    done < <(find . -name config.status -print0)
    find . -regextype posix-extended \
        \( -name .git -o -name .libs -o -name .deps -o -name autom4te.cache "${builds[@]}" \) -prune \
        -o -xtype f ! -regex "$generated" -print0 |
        while IFS= read -r -d '' file; do
            is_configure_output "$file" || printf '%s\0' "$file"
        done | LC_ALL=C sort -z
)

# configure_inputs TREE NAME: prints a file with the hashes of the files that configure can read. It
# leaves out C, Fortran and documentation, so that most patches need no new configure run; mpi.h is
# made anew for each tree. ci/tests/full/configure.bats watches configure to keep this true.
configure_inputs() {
    local entry
    entry=$(cached "index-$2" "$(declare -f source_files is_configure_output)" list_configure_inputs "$1")
    echo "$entry/inputs"
}

list_configure_inputs() {
    local unread='docs/.*\.rst|README[^/]*|NEWS|ompi/include/mpi\.h\.in'
    unread+='|3rd-party/romio[0-9]*/.*\.[ch]|(ompi|opal|orte|oshmem|test)/.*(\.([ch]|F90|[1-7]in|rst|md)|/help-[^/]*\.txt)'
    local read='opal/include/.*|opal/mca/(hwloc|event|pmix)/[^/]*[0-9]x?/.*'
    source_files "$1/src" >files
    { grep -zvxE "\./($unread)" files && grep -zxE "\./($read)" files; } |
        (cd "$1/src" && xargs -0 sha256sum) >inputs
}
