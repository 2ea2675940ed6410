#!/usr/bin/env bash
# $KRMFN as a plugin of a real Argo CD, its sidecar on Argo CD's manifests, and argocd-lovely-plugin's cases.
set -euo pipefail

ARGOCD_MANIFESTS=$SHARED/conformance/real/argoproj-argo-cd/manifests cargo test --locked --test argocd -- --ignored
"$SHARED/lovely-cases/check" "$KRMFN"
