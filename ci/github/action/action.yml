name: abigate
description: Fails when a library's ABI breaks, or drifts from its committed baselines.

inputs:
  config:
    description: The project's config file, as `abigate init` writes it.
    default: abigate.ini
  against:
    description: >-
      The commit to take compatibility and pad budgets from. It must have been fetched. The default
      is the target of the pull request or merge queue.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  reports:
    description: The folder for the JSON, SARIF, JUnit, Markdown and HTML reports.
    default: abigate-reports

runs:
  using: composite
  steps:
    - shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        AGAINST: ${{ inputs.against }}
        REPORTS: ${{ inputs.reports }}
      run: '"$GITHUB_ACTION_PATH/check"'
