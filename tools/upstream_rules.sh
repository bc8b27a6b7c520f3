#!/usr/bin/env bash
# Usage: upstream_rules.sh MLIRSCOPE LLVM_PREFIX. Prints the rules for all of MLIR's own dialects.
set -euo pipefail
records=$(mktemp -d)
trap 'rm -rf "$records"' EXIT

# These are the .td files from which the installation's op classes were generated.
grep -rl --include='*.h.inc' 'public ::mlir::Op<' "$2"/include/mlir/{IR,Dialect} | sort | while read -r header; do
  definitions=${header%.h.inc}.td
  [ -f "$definitions" ] || continue
  "$2/bin/llvm-tblgen" --dump-json -I "$2/include" -I "$(dirname "$header")" "$definitions" -o "$records/${definitions//\//_}.json"
done
"$1" rules "$records"/*.json
