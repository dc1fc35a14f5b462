# shellcheck shell=bash
# A config of its own for a user's folder of baselines. The repository that holds the folder then
# holds all that AGAINST reads, and the user's waivers.

# globs_for_release RELEASE GLOBS: prints those that match one of its cells.
globs_for_release() {
    local glob globs cell kept=()
    read -ra globs <<<"$2"
    for glob in "${globs[@]}"; do
        for cell in $(release_cells "$1"); do
            # shellcheck disable=SC2053 # a glob
            [[ $cell != $glob ]] || { kept+=("$glob") && break; }
        done
    done
    echo "${kept[*]}"
}

# release_policy RELEASE PROMISE-GLOB: prints the paragraphs of abigate.ini that concern that release.
release_policy() {
    local paragraph targets kept
    while IFS= read -r -d '' paragraph; do
        # shellcheck disable=SC2053 # a glob
        [[ $paragraph == '['* && $paragraph != '[abigate]'* &&
            ($paragraph != '[promise '* || $paragraph == '[promise '$2']'*) ]] || continue
        targets=$(sed -n 's/^targets = //p' <<<"$paragraph")
        kept=$(globs_for_release "$1" "$targets")
        [[ $kept || ! $targets ]] || continue
        printf '\n%s\n' "${paragraph/"targets = $targets"/"targets = $kept"}"
    done < <(sed -z 's/\n\n/\x00/g; s/\n$/\x00/' "$CONFIG")
}

# start_user_policy FOLDER RELEASE PROMISE-GLOB
start_user_policy() {
    local policy baseline
    policy=$(release_policy "$2" "$3")
    mkdir -p "$1"
    while read -r baseline; do
        cp "$ROOT/abi-baselines/$baseline.abi" "$1"
    done < <(sed -n 's/^baseline = //p' <<<"$policy")
    printf '%s\n' '# The ABI policy for this Open MPI. Waivers go at its end.' '' '[abigate]' 'baselines = .' \
        'layouts = layouts' 'accept-command = make abi-accept OMPI_SRC=... BASELINES=...' "$policy" >"$1/abigate.ini"
    say "Wrote $1/abigate.ini: commit it with the baselines"
}
