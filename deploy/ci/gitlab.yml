# Jobs for merge requests, to be extended with an image that has krmfn. See docs/ci.md.
.krmfn:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    KRMFN_FLAGS: ""

.krmfn-diff:
  extends: .krmfn
  script:
    - set -f
    - krmfn diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA..${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}" --format markdown $KRMFN_FLAGS >krmfn-diff.md 2>/dev/null || true
    - CLICOLOR_FORCE=1 krmfn diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA..${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}" $KRMFN_FLAGS
  artifacts:
    when: always
    expose_as: krmfn diff
    paths: [krmfn-diff.md]

.krmfn-check:
  extends: .krmfn
  script:
    - set -f
    - krmfn check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" $KRMFN_FLAGS
