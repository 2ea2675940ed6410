#!/bin/bash
# The function SDK and the bundled functions, which are a workspace of their own, the suite of plugins, and the scenarios.
set -euo pipefail

(
  cd functions
  cargo fmt --check
  cargo clippy --locked --all-targets -- -D warnings
)
"$SHARED/conformance/check" plugins --bin "$KRMFN"
"$SHARED/scenarios/run" --bin "$KRMFN" functions
