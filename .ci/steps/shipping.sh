#!/usr/bin/env bash
# The release archive, its workflow, and both ways to install.
set -euo pipefail

actionlint
archive=$(scripts/release)
(cd dist && shasum -a 256 --check ./*.sha256)
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
tar -C "$unpacked" --strip-components 1 -xzf "$archive"
"$unpacked/krmfn" build testdata/example/production | diff testdata/example/production/expected.yaml -
bash -n "$unpacked/completions/krmfn.bash"
grep -q '^\.TH' "$unpacked/man/krmfn.1"

cargo run --locked --release -- build testdata/example/production | diff testdata/example/production/expected.yaml -
# Unoptimised, since the optimised build has just been tried and takes minutes each time.
scripts/check-install --debug
