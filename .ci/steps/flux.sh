#!/usr/bin/env bash
# Flux repositories, beside the real `flux`.
set -euo pipefail

"$SHARED/repository/check-flux" --bin "$KRMFN"
"$SHARED/scenarios/run" --bin "$KRMFN" flux
