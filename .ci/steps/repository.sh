#!/usr/bin/env bash
# `list` and `hydrate`, as their users run them.
set -euo pipefail

"$SHARED/scenarios/run" --bin "$KRMFN" \
  "$SHARED"/scenarios/diff/{list-finds-what-is-deployed,list-knows-who-reads-a-file,hydrate-writes-and-prunes}.sh
