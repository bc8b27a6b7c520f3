#!/usr/bin/env bash
# Usage: run.sh MLIRSCOPE. Holds the floors that have been reached against the reference tools.
# `make conformance` installs those, and explains CORPUS and MODELS.
set -euo pipefail
tool=$(realpath "$1")
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Usage: check_queries ARCHIVE
check_queries() {
  python3 "$here/query_parity.py" "$1" --tool "$tool" --generic --min 0.999
  python3 "$here/query_parity.py" "$1" --tool "$tool" --min 0.995
  python3 "$here/query_parity.py" "$1" --tool "$tool" --extract --min 0.999
  python3 "$here/bytecode_parity.py" "$tool" "$1" --mlir-opt mlir-opt-22
}

# Usage: check_line_cache FOLDER
check_line_cache() {
  MLIRSCOPE_FILES=$1 cargo test --locked -p mlirscope-core --test reading_repeats files_read -- --nocapture
}

# Usage: check_models FOLDER [ARCHIVE]
check_models() {
  python3 "$here/sharing_validity.py" "$tool" "$1"/{tosa-vit,linalg,llvm-cfg}.mlir ${2:+--archive "$2"}
  MLIRSCOPE_DIFF_MODEL=$1/shlo-3k.mlir cargo test --locked -p mlirscope-core --test diff_properties
  MLIRSCOPE_FILES=$1 cargo test --locked -p mlirscope-core --test following -- --ignored
  MLIRSCOPE_MODELS=$1 node --test "$here/../browser/models.mjs"
}

# These need only JAX and mlir-opt, and take seconds to make.
mkdir "$scratch/models" "$scratch/small"
python3 "$here/../models/make.py" {shlo-300,shlo-3k,cnn,tosa-vit,linalg,linalg-3k,llvm-cfg}.mlir linalg.mlirbc passes-mlir-opt.log |
  while read -r model; do cp "$model" "$scratch/models"; done

echo "== Firefox and WebKit"
xvfb-run --auto-servernum node --test "$here/../browser/engines.mjs"

echo "== Dialects with no built-in rules"
python3 "$here/own_dialect.py" "$tool"

echo "== Random programs"
for seed in 1 2 3; do
  python3 "$here/slice_meaning.py" "$tool" --basic --seed $seed
  python3 "$here/diff_meaning.py" "$tool" --seed $seed
done
python3 "$here/slice_meaning.py" "$tool"

echo "== Queries and bytecode, on generated files"
python3 "$here/programs.py" "$scratch/small" 21
cp "$scratch"/models/{tosa-vit,linalg}.mlir "$scratch/small"
tar -cJf "$scratch/small.tar.xz" -C "$scratch" small
check_queries "$scratch/small.tar.xz"

files=
if [ -d "${CORPUS:-}" ]; then
  echo "== The corpus in $CORPUS"
  files=$CORPUS/files.tar.xz
  python3 "$here/corpus_score.py" "$tool" "$CORPUS" --show 0 --min files=99.5 --min structure=99.8 --min unknown-dialect=99.7 \
    --min operand-order=99.5 --min types=98 --min no-wrong-type=99.95 --min attributes=97 \
    --min unknown-types=60 --min no-wrong-unknown-type=99.95
  check_queries "$CORPUS/query-inputs.tar.xz"
  mkdir "$scratch/corpus"
  tar -xf "$files" -C "$scratch/corpus"
  check_line_cache "$scratch/corpus"
  MLIRSCOPE_FILES=$scratch/corpus cargo test --locked -p mlirscope-core --test wandering -- --ignored
fi

echo "== Outlines"
mkdir "$scratch/architectures"
python3 "$here/architectures.py" "$scratch/architectures"
python3 "$here/outline_truth.py" "$tool" "$scratch/architectures" "$scratch/models"

echo "== Generated models"
check_models "$scratch/models" "$files"
check_line_cache "$scratch/models"

if [ -n "${MODELS:-}" ]; then
  echo "== The models in $MODELS"
  [ -d "$MODELS" ] || { echo "There is no folder $MODELS." >&2; exit 1; }
  for model in "$MODELS"/*; do
    case $model in
      *.xz) xz -dc "$model" > "$scratch/models/$(basename "$model" .xz)" ;;
      *.mlir | *.mlirbc | *.log) cat "$model" > "$scratch/models/$(basename "$model")" ;;
    esac
  done
  # The models one folder down are checked only for their outlines.
  mkdir "$scratch/more"
  find "$MODELS" -mindepth 2 -maxdepth 2 -name '*.mlir*' | while read -r model; do
    xz -dcf "$model" > "$scratch/more/$(basename "$model" .xz)"
  done
  python3 "$here/outline_truth.py" "$tool" "$scratch/models" "$scratch/more"
  check_models "$scratch/models"
  check_line_cache "$scratch/models"
fi

if [ -z "$files" ]; then
  echo "Skipped, as CORPUS names no folder: the scores for reading, and the checks of queries, extraction,"
  echo "bytecode and links on other projects' test files. All other checks passed."
fi
