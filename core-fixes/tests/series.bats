# Each series applies to its release with the tools that packagers use.

load mpi

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@abigate.invalid

# enter_copy RELEASE: enters a new folder with the stock files that the series touches, and sets
# SERIES_DIR and PATCHES.
enter_copy() {
    local stock file
    stock=$(mpi_prefix "$1-stock")/../src
    SERIES_DIR=$REPO_ROOT/core-fixes/$1
    mapfile -t PATCHES < <(sed "s|^|$SERIES_DIR/|" "$SERIES_DIR/series")
    cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")" || return
    while read -r file; do
        install -D -m 644 "$stock/$file" "$file"
    done < <(sed -n 's|^--- a/||p' "${PATCHES[@]}" | sort -u)
}

commit_all() {
    git init -q && git add -f . && git commit -q -m stock --author='test <test@abigate.invalid>'
}

quilt_push() {
    QUILT_PATCHES=$SERIES_DIR quilt --quiltrc /dev/null push --fuzz=0 "$@"
}

@test "a series lists its folder's patches, in number order" {
    for series in "$REPO_ROOT"/core-fixes/*/series; do
        cd "${series%/*}"
        diff series <(printf '%s\n' *.patch)
    done
}

@test "git am and quilt apply each series with no fuzz, and give the same files" {
    for release in 4.1.4 5.0.7; do
        enter_copy "$release"
        commit_all
        git am --whitespace=error "${PATCHES[@]}"
        [[ $(git rev-list --count HEAD) == $((${#PATCHES[@]} + 1)) ]]
        by_git=$PWD

        enter_copy "$release"
        quilt_push -a
        diff -r -x .git -x .pc "$by_git" .
    done
}

@test "5.0.7's series applies without the smaller communicator" {
    enter_copy 5.0.7
    mapfile -t others < <(printf '%s\n' "${PATCHES[@]}" | grep -v '/05[0-9][0-9]-[^/]*$')
    ((${#others[@]} < ${#PATCHES[@]}))
    commit_all
    git am "${others[@]}"
    grep -q 'opal_hash_table_t s_subscriber_table;' opal/util/info_subscriber.h
    by_git=$PWD

    enter_copy 5.0.7
    quilt_push "${others[-1]##*/}"
    diff -r -x .git -x .pc "$by_git" .
}

@test "no patch needs autogen" {
    run grep -E '^(---|\+\+\+) .*(\.am|\.m4|\.ac|Makefile\.include|/VERSION)$' \
        "$REPO_ROOT"/core-fixes/*/*.patch
    echo "$output"
    [[ $status == 1 ]]
}
