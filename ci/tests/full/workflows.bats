#!/usr/bin/env bats
# The CI templates, against their services' own rules. Debian 12 has neither linter, so they come
# from conda-forge unless they are on the PATH.

load ../helpers

setup_file() {
    if ! command -v actionlint || ! command -v check-jsonschema; then
        # shellcheck disable=SC2016 # the inner shell expands this
        PATH+=:$(with_library 'install_linters() {
            micromamba create --yes --prefix "$PWD/tools" --channel conda-forge "$@"
        }
        cached linters install_linters actionlint check-jsonschema')/tools/bin
    fi
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    git init -q
    mkdir -p .github/workflows
    cp -r "$ROOT/ci/github/action" .
}

# user_workflow INPUT: a project's workflow that passes that input to the action.
user_workflow() {
    jq -n --arg input "$1" '{on: "push", jobs: {abi: {"runs-on": "ubuntu-latest",
        steps: [{uses: "./action", with: {($input): "value"}}]}}}' >.github/workflows/user.yml
}

@test "workflows: actionlint accepts the GitHub workflows" {
    cp "$ROOT"/ci/github/*.yml .github/workflows
    actionlint
}

@test "workflows: actionlint accepts the action, and knows its inputs" {
    check-jsonschema --builtin-schema vendor.github-actions action/action.yml
    user_workflow config
    actionlint
    user_workflow no-such-input
    run -1 actionlint
    [[ $output == *'"against", "config", "reports"'* ]]
}

@test "workflows: the GitLab templates fit GitLab's schema" {
    check-jsonschema --builtin-schema vendor.gitlab-ci "$ROOT"/ci/gitlab/*.yml
}
