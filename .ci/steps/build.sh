#!/usr/bin/env bash
# The shared suites for `krmfn build`.
set -euo pipefail
"$SHARED/conformance/check" --bin "$KRMFN" upstream real yaml-forms reports corners
"$SHARED/scenarios/run" --bin "$KRMFN" core messages
