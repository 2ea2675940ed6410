name: krmfn
description: Show what a pull request does to every overlay, Argo CD Application and Flux object, or check them all.
branding:
  icon: git-pull-request
  color: blue

inputs:
  command:
    description: "`diff` keeps one comment up to date; `check` annotates the lines that a cluster would refuse."
    default: diff
  base:
    description: The revision to compare with.
    default: ${{ github.event.pull_request.base.sha }}
  paths:
    description: Folders or files to look at, one on a line. Without any, the whole repository.
    default: ""
  flags:
    description: More flags for krmfn, separated by white space.
    default: ""
  comment:
    description: The name of the comment to keep up to date. Give each diff of a pull request its own; empty for none.
    default: krmfn
  token:
    description: For the comment, and for downloading krmfn if it is not on PATH.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # Inputs reach the script as variables, so no text of a pull request is ever read as shell code.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/deploy/ci/github.sh"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FLAGS: ${{ inputs.flags }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
