# Include this from .gitlab-ci.yml:
#     include:
#       - local: ci/gitlab/abi.yml
abi-gate:
  image: debian:12
  stage: test
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    # GitLab caches only what is inside the checkout.
    ABIGATE_CACHE: $CI_PROJECT_DIR/.abigate-cache
    GIT_DEPTH: "0"
  cache:
    key: abigate
    paths: [.abigate-cache/]
    when: always
  before_script:
    - apt-get update && apt-get install -y ca-certificates git make
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
  script:
    # The first is set in merged-results pipelines, the second in any merge request.
    - make abi-check AGAINST="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - make report-check
    - make prune-cache DAYS=1
  artifacts:
    when: always
    paths: [build/reports/]
    reports:
      junit: build/reports/abi-check.xml
