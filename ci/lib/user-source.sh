# shellcheck shell=bash
# A copy of the user's own Open MPI: a tarball, or a folder in any state. The original is only read.

# user_tree PATH [OTHER...]: prints a cache entry that holds the copy in src/. The OTHER folders, this
# checkout and the cache are no part of the source, even if they lie in it.
user_tree() {
    local folder=$1 hash stale others
    mapfile -d '' others < <(realpath -mz "$ROOT" "$CACHE" "${@:2}")
    [[ -e $1 ]] || die "OMPI_SRC: there is no file or folder '$1'"
    if [[ ! -d $1 ]]; then
        hash=$(sha256sum <"$1")
        folder=$(cached unpack-user unpack_user_archive "$hash" -- "$(realpath "$1")")/src
    fi
    folder=$(realpath "$folder")
    [[ -f $folder/VERSION && -f $folder/ompi/include/mpi.h.in ]] ||
        die "OMPI_SRC: '$1' is not the top of an Open MPI source tree (no ompi/include/mpi.h.in)"
    require_submodules "$folder"
    stale=$(needs_autogen "$folder" "${others[@]}")
    [[ ! $stale ]] || "$ROOT/ci/setup" autogen
    hash=$(snapshot "$folder" "${others[@]}" | sha256sum)
    cached source-user copy_user_folder "$hash" "$stale" -- "$folder" "${others[@]}"
}

require_submodules() {
    local path
    [[ -f $1/.gitmodules ]] || return 0
    while read -r _ path; do
        [[ ! -d $1/$path || $(ls "$1/$path") ]] ||
            die "OMPI_SRC: $path is empty. In $1, run: git submodule update --init --recursive"
    done < <(git config --file "$1/.gitmodules" --get-regexp '\.path$')
}

# unpack_user_archive HASH ARCHIVE
unpack_user_archive() {
    mkdir unpacked
    tar -xf "$2" -C unpacked --no-same-owner
    [[ $(sha256sum <"$2") == "$1" ]] || die "$2 changed while it was being read"
    local top=(unpacked/*)
    if ((${#top[@]} == 1)); then mv "${top[0]}" src; else mv unpacked src; fi
}

# snapshot FOLDER [OTHER...]: prints a tar archive that depends on nothing but the sources' names, modes and
# text. With all timestamps equal, make never sets out to run the autotools.
snapshot() {
    source_files "$@" | tar -C "$1" --null --files-from=- --dereference --hard-dereference \
        --mtime=2000-01-01T00:00Z --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX -cf -
}

# needs_autogen FOLDER [OTHER...]: prints "autogen" if configure is missing, or older than one of its
# sources. A checkout or a copy writes its files in any order, hence the minute's grace.
needs_autogen() {
    local other skipped=(-name .git)
    for other in "${@:2}"; do
        [[ ! -d $other || $other -ef $1 ]] || skipped+=(-o -samefile "$other")
    done
    if [[ ! -f $1/configure ]] || [[ $(find "$1" \( "${skipped[@]}" \) -prune \
        -o -newermt "@$(($(stat -c %Y "$1/configure") + 60))" \
        \( -name '*.m4' -o -name '*.am' -o -name Makefile.include -o -name configure.ac \) \
        -print -quit) ]]; then
        echo autogen
    fi
}

# copy_user_folder HASH NEEDS-AUTOGEN FOLDER [OTHER...]
copy_user_folder() {
    snapshot "${@:3}" >copy.tar
    [[ $(sha256sum <copy.tar) == "$1" ]] || die "$3 changed while it was being copied"
    mkdir src
    tar -xf copy.tar -C src
    rm copy.tar
    [[ ! $2 ]] || (cd src && hermetic perl autogen.pl --force)
}

# tree_version TREE: prints MAJOR.MINOR.RELEASE.
tree_version() {
    awk -F '[= \t\r]+' '{ part[$1] = $2 }
        END { print part["major"] "." part["minor"] "." part["release"] }' "$1/src/VERSION"
}

# series_release VERSION: prints the matrix's last release of the same major version, if it has one.
series_release() {
    printf '%s\n' "${RELEASES[@]}" | awk -F . -v major="${1%%.*}" \
        '$1 == major { release = $0 } END { printf "%s", release }'
}
