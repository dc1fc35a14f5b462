# For a repository of Open MPI itself: copy into its .gitlab-ci.yml. Set ABIGATE_URL and ABIGATE_COMMIT, and
# first commit the folder that `make abi-accept OMPI_SRC=... BASELINES=.../contrib/abi` writes.
abi-gate:
  image: debian:12
  stage: test
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # GitLab keeps only what is inside the checkout. The gate does not take these two folders for source.
    ABIGATE_CACHE: $CI_PROJECT_DIR/.abigate-cache
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: recursive
  cache:
    key: abigate
    paths: [.abigate-cache/]
    when: always
  before_script:
    - apt-get update && apt-get install -y ca-certificates git make
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
    - rm -rf .abigate && git clone "$ABIGATE_URL" .abigate && git -C .abigate checkout "$ABIGATE_COMMIT"
  script:
    # One run checks the pads, drift from contrib/abi, the promise, and compatibility with the target.
    - >-
      make -C .abigate abi-check OMPI_SRC="$CI_PROJECT_DIR" BASELINES="$CI_PROJECT_DIR/contrib/abi"
      AGAINST="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - make -C .abigate prune-cache DAYS=1
  artifacts:
    when: always
    paths: [.abigate/build/reports/]
    reports:
      junit: .abigate/build/reports/abi-check.xml
