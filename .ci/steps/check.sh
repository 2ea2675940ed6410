#!/usr/bin/env bash
# `krmfn check` beside what a real API server says.
set -euo pipefail

"$SHARED/validation/check" "$SHARED/validation/cases.jsonl" --bin "$KRMFN"
"$SHARED/scenarios/run" --bin "$KRMFN" check
cargo test --locked --test check -- --ignored
