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

# All share one environment, whose programs the Makefile puts on PATH.
python_packages() {
  if [ ! -x "$TOOLS/venv/bin/pip" ]; then
    has python3 || system_package python3
    python3 -m venv "$TOOLS/venv" || { system_package python3-venv; python3 -m venv --clear "$TOOLS/venv"; }
  fi
  "$TOOLS/venv/bin/pip" install --quiet --disable-pip-version-check --constraint tests/models/versions.txt "$@"
}

# These tools run for seconds, so optimising them would cost far more than it saves.
# Flags in the environment are meant for other code, and may not suit them.
rust_tool() (
  unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_RUSTFLAGS
  export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_DEBUG=false CARGO_PROFILE_RELEASE_LTO=off
  export CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16
  cargo install --locked --root "$TOOLS" --target-dir target/tools "$@"
)

# Distributions package older releases, so this one is left to the user.
require_node() {
  found=$(node --version 2>/dev/null) || found=v0
  major=${found#v}
  [ "${major%%.*}" -ge 26 ] && return
  echo "Node.js 26 or later is needed. Please install it from nodejs.org or with a version manager, first on PATH." >&2
  exit 1
}

for part; do
  case $part in
    node) require_node ;;
    wasm)
      [ -d "$(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown" ] || rustup target add wasm32-unknown-unknown
      # The lock file of 0.15.2 names a release of webpki-roots that not every registry has.
      wasm-pack --version 2>/dev/null | grep -q ' 0\.1[4-9]\.' || rust_tool wasm-pack --version 0.15.1
      # The tool must be the very version of the library.
      version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
      [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
        rust_tool wasm-bindgen-cli --version "$version" --no-default-features --bin wasm-bindgen
      ;;
    linters)
      "$0" wasm
      cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
      cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
      has ruff || python_packages ruff
      ;;
    chromium)
      require_node
      has chromium || has chromium-browser || has google-chrome || system_package chromium fonts-liberation
      ;;
    engines)
      has firefox || has firefox-esr || system_package firefox-esr
      has geckodriver || rust_tool geckodriver --version 0.37.1
      has WebKitWebDriver || system_package --no-install-recommends webkit2gtk-driver
      has xvfb-run || system_package xvfb xauth
      ;;
    mlir) [ -x /usr/lib/llvm-22/bin/mlir-query ] || system_package mlir-22-tools ;;
    flang) [ -f /usr/lib/llvm-22/include/flang/Optimizer/Dialect/FIROps.td ] && [ -x /usr/lib/llvm-22/bin/fir-opt ] && [ -x /usr/lib/llvm-22/bin/llvm-tblgen ] && [ -d /usr/lib/llvm-22/include/mlir ] ||
      system_package --no-install-recommends flang-22 libflang-22-dev libmlir-22-dev llvm-22 ;;
    jax) python_packages jax ;;
    iree) python_packages iree-base-compiler onnx ;;
    netron) python_packages netron==9.3.8 ;;
    time) [ -x /usr/bin/time ] || system_package time ;;
    *) echo "There is no part called $part." >&2; exit 2 ;;
  esac
done
