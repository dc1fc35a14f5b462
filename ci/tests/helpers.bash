bats_require_minimum_version 1.5.0

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")

# The caller's settings, as in `make test CELLS=...`, must not change what is tested.
unset CELLS FULL CROSS HEADERS_ONLY OMPI_SRC BASELINES MEASURED AGAINST MAKEFLAGS

# with_library SCRIPT ARGUMENT...: runs shell code as a script in ci/ would run it.
with_library() {
    bash -c "source \"\$0/ci/lib/common.sh\"; source \"\$0/ci/lib/user-source.sh\"; $1" "$ROOT" "${@:2}" 3>&-
}
