#!/bin/bash
# The function SDK and the bundled functions, which are a workspace of their own, and the suite of plugins.
set -euo pipefail

(
  cd functions
  cargo fmt --check
  cargo clippy --locked --all-targets -- -D warnings
)
"$SHARED/conformance/check" plugins --bin "$KRMFN"
