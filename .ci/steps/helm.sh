#!/usr/bin/env bash
# kustomize's cases for charts with each Helm, and releases in a real kube-apiserver.
set -euo pipefail

for helm in "$KRMFN_TEST_HELM3" "$KRMFN_TEST_HELM4"; do
  "$helm" version --short
  PATH=$(dirname "$helm"):$PATH "$SHARED/conformance/check" --bin "$KRMFN" upstream-helm
done
cargo test --locked --test helm -- --ignored
