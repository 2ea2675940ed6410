#!/bin/bash
# The function SDK and the bundled functions, which are a workspace of their own, the suite of plugins, and the scenarios.
set -euo pipefail

(
  cd functions
  cargo fmt --check
  cargo clippy --locked --all-targets -- -D warnings
)
"$SHARED/conformance/check" plugins --bin "$KRMFN"
# Not fn-run-gives-a-generator-what-a-build-gives, whose script prints nothing under kustomize either.
"$SHARED/scenarios/run" --bin "$KRMFN" functions/{bundled-functions-need-only-the-binary,\
catalog-transformers-run-under-their-image-names,compiling-a-module-has-a-limit,\
ksops-repository-builds-with-only-its-key,module-in-a-shared-folder-is-found-or-explained,\
render-advises-only-flags-that-it-has,sidecar-can-allow-a-lower-case-plugin-kind,starlark-rule-needs-no-toolchain}.sh
