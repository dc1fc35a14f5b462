# Copy to .github/workflows/abi.yml, and make the job "ABI gate" a required status.
name: ABI

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: abi-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  cells:
    runs-on: ubuntu-latest
    outputs:
      names: ${{ steps.list.outputs.names }}
    steps:
      - uses: actions/checkout@v5
      - id: list
        shell: bash
        run: |
          names=$(make cells | jq -Rnc '[inputs]')
          echo "names=$names" >>"$GITHUB_OUTPUT"

  measure:
    needs: cells
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        cell: ${{ fromJSON(needs.cells.outputs.names) }}
    env:
      ABIGATE_CACHE: /var/cache/abigate
      CELLS: ${{ matrix.cell }}
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git make zstd
      - uses: actions/checkout@v5
      # Entries are keyed by content, so an older cache is always safe to start from. The "@" keeps
      # 5.0.7-debug from matching the cache of 5.0.7-debug-ulfm.
      - uses: actions/cache@v5
        with:
          path: /var/cache/abigate
          key: abi-${{ matrix.cell }}@${{ hashFiles('ci/**', 'core-fixes/*/series', 'core-fixes/*/*.patch') }}
          restore-keys: abi-${{ matrix.cell }}@
      - run: make abi-measure FULL=1
      - run: make prune-cache DAYS=1
      - uses: actions/upload-artifact@v7
        with:
          name: cell-${{ matrix.cell }}
          path: build/measured/
          if-no-files-found: error
          overwrite: true

  gate:
    name: ABI gate
    needs: measure
    # A skipped job would count as a pass. This one always runs, and fails on a missing cell.
    if: always()
    runs-on: ubuntu-latest
    container: debian:12
    env:
      BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git jq make
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/download-artifact@v7
        with:
          pattern: cell-*
          merge-multiple: true
          path: measured
      - run: |
          target=$(ci/github/merge-target "$BASE")
          make abi-check MEASURED=measured AGAINST="$target"
      - run: make report-check
      - if: always() && hashFiles('build/reports/abi-check.md') != ''
        run: cat build/reports/abi-check*.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: abi-report
          path: build/reports/
          overwrite: true
