# shellcheck shell=bash disable=SC2034,SC2154 # shared with bats, which sets status and output
# Runs the coll/tuned programs. Needs mpi.bash.
TUNED_DIR=$REPO_ROOT/core-fixes/tests/tuned
RELEASES=(4.1.4 5.0.7)
EVERY_STYLE=plain,in-place,in-place-junk,unlike,unlike-in-place

# run_tuned INSTALL RANKS [VARIABLE=VALUE...] PROGRAM ARGUMENT...: sets status, output and stderr.
# A VARIABLE is an MCA variable without its coll_tuned_ prefix, or "rules" for the rules file.
run_tuned() {
    local install=$1 ranks=$2 options=(--mca coll_tuned_use_dynamic_rules 1) variable binary
    local helper=spy
    echo "== $*"
    shift 2
    while [[ $1 == *=* ]]; do
        variable=${1%%=*}
        options+=(--mca "coll_tuned_${variable/#rules/dynamic_rules_filename}" "${1#*=}")
        shift
    done
    binary=$BATS_FILE_TMPDIR/$install-$1
    [[ $1 != algorithms ]] || helper=collectives
    [[ -x $binary ]] || mpi_compile_internal "$install" "$binary" "$TUNED_DIR/"{"$1","$helper"}.c
    # The two variables spare a failing job its wait for ranks that are already gone.
    OMPI_MCA_odls_base_sigkill_timeout=0 PRTE_MCA_odls_base_sigkill_timeout=0 \
        run --separate-stderr mpi_run "$install" "$ranks" "${options[@]}" "$binary" "${@:2}"
    printf 'exit %s\n%s\n%s\n' "$status" "$output" "$stderr"
}

# printed WORD...: the program succeeded with these words as its output.
printed() {
    [[ $status == 0 && ${output//$'\n'/ } == "$*" ]]
}

# list_algorithms INSTALL: sets ALGORITHMS to the build's own list, each as COLLECTIVE:NUMBER:NAME.
list_algorithms() {
    mapfile -t ALGORITHMS < <(mpi_env "$1" ompi_info --parsable --param coll tuned --level 9 |
        sed -n 's/.*:coll_tuned_\(.*\)_algorithm:enumerator:value:/\1:/p')
    ((${#ALGORITHMS[@]} > 70))
}
