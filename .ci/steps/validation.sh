#!/usr/bin/env bash
# The rules of built-in kinds beside a real API server, on mutated objects.
set -euo pipefail

scripts/kube/differential "$KRMFN" --count 2000 --seed 1
