#!/usr/bin/env bash
# `krmfn diff` on its scenarios, and beside whole builds of real trees with random edits.
set -euo pipefail

"$SHARED/scenarios/run" --bin "$KRMFN" diff
for seed in 1 2; do
  "$SHARED/repository/check-diff" edits --bin "$KRMFN" --seed "$seed" --rounds 2
done
