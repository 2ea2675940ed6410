#!/usr/bin/env bash
# The services around krmfn, and its files, streams, signals and limits.
set -euo pipefail

"$SHARED/scenarios/run" --bin "$KRMFN" outside robustness
cargo test --locked --test remote -- --ignored
