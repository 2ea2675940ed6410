#!/usr/bin/env bash
# git servers, registries, certificates and Argo CD's sidecar, and a cache on a full disk.
set -euo pipefail

"$SHARED/scenarios/run" --bin "$KRMFN" outside robustness/a-full-cache-disk-does-not-fail-a-build.sh
cargo test --locked --test remote -- --ignored
