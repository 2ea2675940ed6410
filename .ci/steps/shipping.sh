#!/usr/bin/env bash
# The release archive, its workflow, and both ways to install.
set -euo pipefail

actionlint
# The profile takes two more builds, so the training is only run.
scripts/train "$KRMFN"
archive=$(scripts/release --no-profile)
scripts/check-archive "$archive"

cargo run --locked --release -- build testdata/example/production | diff testdata/example/production/expected.yaml -
# Unoptimised, since the optimised build has just been tried and takes minutes each time.
scripts/check-install --debug
