# For Open MPI's own repository, or a fork: copy to .github/workflows/abi.yml. Replace OWNER/abigate and
# COMMIT, and first commit the folder that `make abi-accept OMPI_SRC=... BASELINES=.../contrib/abi` writes.
name: ABI

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  gate:
    name: ABI gate
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    env:
      ABIGATE_CACHE: /var/cache/abigate
      BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git jq make zstd
      - uses: actions/checkout@v5
        with:
          path: ompi
          fetch-depth: 0
          submodules: recursive
      - uses: actions/checkout@v5
        with:
          repository: OWNER/abigate
          ref: COMMIT
          path: abigate
      - uses: actions/cache@v5
        with:
          path: /var/cache/abigate
          key: abi-${{ github.sha }}
          restore-keys: abi-
      # One run checks the pads, drift from contrib/abi, the promise, and compatibility with the target.
      - working-directory: ompi
        run: |
          git config --global --add safe.directory "$PWD"
          target=$(../abigate/ci/github/merge-target "$BASE")
          make -C ../abigate abi-check OMPI_SRC="$PWD" BASELINES="$PWD/contrib/abi" AGAINST="$target"
      - run: make -C abigate prune-cache DAYS=1
      - if: always() && hashFiles('abigate/build/reports/abi-check.md') != ''
        run: cat abigate/build/reports/abi-check.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: abi-report
          path: abigate/build/reports/
