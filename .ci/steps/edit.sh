#!/usr/bin/env bash
# $KRMFN as the kustomize binary of a real Argo CD.
set -euo pipefail

cargo test --locked --test edit -- --ignored
