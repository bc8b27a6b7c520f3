#!/bin/sh
# Usage: install.sh PART...  Installs those parts of the toolchain that are missing. The Makefile sets TOOLS and PATH.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

system_package() {
  has apt-get || { echo "Please install $* with your system's package manager." >&2; exit 1; }
  sudo=; [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

# Usage: python_package NAME FILE. Each gets its own environment, which must then hold FILE.
python_package() {
  [ -e "$TOOLS/$1/$2" ] && return
  has python3 || system_package python3
  python3 -m venv "$TOOLS/$1" || { system_package python3-venv; python3 -m venv "$TOOLS/$1"; }
  "$TOOLS/$1/bin/pip" install --quiet "$1"
  mkdir -p "$TOOLS/bin" && ln -sf "$TOOLS/$1/$2" "$TOOLS/bin/"
}

for part; do
  case $part in
    node) has npm || system_package nodejs npm ;;
    wasm)
      [ -d "$(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown" ] || rustup target add wasm32-unknown-unknown
      wasm-pack --version 2>/dev/null | grep -q ' 0\.1[4-9]\.' || cargo install --locked --root "$TOOLS" wasm-pack --version 0.15.0
      # The tool must be the very version of the library.
      version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
      [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
        cargo install --locked --root "$TOOLS" wasm-bindgen-cli --version "$version" --no-default-features --bin wasm-bindgen
      ;;
    linters)
      "$0" wasm
      cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
      cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
      has ruff || python_package ruff bin/ruff
      ;;
    chromium) has chromium || has chromium-browser || has google-chrome || system_package chromium fonts-liberation ;;
    mlir) [ -x /usr/lib/llvm-22/bin/mlir-query ] || system_package mlir-22-tools ;;
    references) "$0" mlir; python_package netron bin/netron; [ -x /usr/bin/time ] || system_package time ;;
    *) echo "There is no part called $part." >&2; exit 2 ;;
  esac
done
