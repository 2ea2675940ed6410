#!/usr/bin/env bash
# The GitHub Action. action.yml sets the variables, and docs/ci.md shows its use.
# shellcheck disable=SC2153
set -euo pipefail

# krmfn, and whatever it is allowed to start, never sees the token.
token=$INPUT_TOKEN
unset INPUT_TOKEN
github() { GH_TOKEN=$token gh "$@"; }

scratch=$(mktemp -d "$RUNNER_TEMP/krmfn.XXXXXX")

install_release() {
  local machine system=unknown-linux-gnu
  machine=$(uname -m)
  [[ $(uname -s) != Darwin ]] || system=apple-darwin
  github release download "$ACTION_REF" --repo "$ACTION_REPOSITORY" --dir "$scratch" \
    --pattern "krmfn-*-${machine/arm64/aarch64}-$system.tar.gz*" ||
    { echo "::error::Name the action by the tag of a release, or put krmfn on PATH first."; exit 1; }
  (cd "$scratch" && shasum -a 256 --check ./*.sha256 && tar --strip-components 1 -xzf ./*.tar.gz)
  PATH=$scratch:$PATH
}

# keep_comment FILE IS_NEWS: updates our comment. A new one is made only for news.
keep_comment() {
  local marker="<!-- krmfn diff: ${INPUT_COMMENT//[^A-Za-z0-9_.]/_} -->" id
  { echo "$marker"; cat "$1"; } >"$scratch/comment.md"
  id=$(github pr view "$PULL_REQUEST" --repo "$GITHUB_REPOSITORY" --json comments --jq \
    "[.comments[] | select(.viewerDidAuthor and (.body | startswith(\"$marker\")))][0].url // empty") || return
  if [[ -n $id ]]; then
    github api --silent --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/${id##*-}" --field "body=@$scratch/comment.md"
  elif [[ $2 == true ]]; then
    github api --silent --method POST "repos/$GITHUB_REPOSITORY/issues/$PULL_REQUEST/comments" --field "body=@$scratch/comment.md"
  fi
}

command -v krmfn >/dev/null || install_release
read -r -d '' -a words <<<"$INPUT_FLAGS" || true
words+=(--)
[[ $INPUT_COMMAND != diff ]] || words+=("$INPUT_BASE...HEAD")
while IFS= read -r path; do
  [[ -z $path ]] || words+=("$path")
done <<<"$INPUT_PATHS"

case $INPUT_COMMAND in
  check) exec krmfn check --format github ${INPUT_BASE:+"--base=$INPUT_BASE"} "${words[@]}" ;;
  diff) [[ -n $INPUT_BASE ]] || { echo "::error::Outside a pull request, give the input 'base'."; exit 1; } ;;
  *) echo "::error::The input 'command' must be diff or check."; exit 1 ;;
esac

# Messages quote the pull request's files, so the runner must take no commands from them.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
status=0
{ krmfn diff --format markdown --exit-code "${words[@]}" >"$scratch/report.md"; } 2>&1 || status=$?
echo "::$resume::"

[[ -s $scratch/report.md ]] || echo "**krmfn diff failed.** The job's log says why." >"$scratch/report.md"
cat "$scratch/report.md" >>"$GITHUB_STEP_SUMMARY"
if [[ -n $INPUT_COMMENT && -n $PULL_REQUEST ]]; then
  is_news=$([[ $status == 0 ]] && echo false || echo true)
  keep_comment "$scratch/report.md" "$is_news" ||
    echo "::warning::Cannot comment, as from a fork or without 'pull-requests: write'. The report is in the job's summary."
fi
[[ $status == 0 || $status == 2 ]]
