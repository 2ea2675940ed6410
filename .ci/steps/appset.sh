#!/usr/bin/env bash
# `krmfn appset` beside a real Argo CD.
set -euo pipefail

cargo test --locked --test appset -- --ignored
