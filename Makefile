# Each target installs what it needs. Tools built from source go to $(TOOLS), which outlives `cargo clean`.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mlirscope
PORT ?= 8080
# Test files of other projects, which are not in this repository. Without them `conformance` skips some checks.
CORPUS ?=
# A folder of models, plain or .xz: `bench` prefers them to those that it makes, and `conformance` checks them too.
MODELS ?=
export TOOLS CORPUS MODELS
export PATH := $(TOOLS)/bin:$(TOOLS)/venv/bin:$(CURDIR)/node_modules/.bin:$(PATH)
# The make of macOS starts a simple command itself, and looks for it on the old PATH, unless the shell is not one it knows.
SHELL := /usr/bin/env sh

# Without this, a build of the command would build the site again; it takes the one in dist/.
CARGO_QUICK := --locked --no-default-features
# Flags in the environment are meant for this machine, and would replace those in .cargo/config.toml.
FOR_WASM := env -u RUSTFLAGS -u CARGO_ENCODED_RUSTFLAGS

# A browser compiles each function on first use and takes long over large ones, so wasm-opt inlines only small ones.
# Sorted by name, functions that are alike lie together and compress better. DEBUG=1 keeps names and assertions.
WASM_PROFILE := $(if $(DEBUG),--dev,--profile web)
WASM_OPT := $(if $(DEBUG),--debuginfo,-O2 --one-caller-inline-max-function-size=30 --reorder-functions-by-name \
	--strip-debug --strip-producers)

.PHONY: serve dist test lint conformance docs bench package web-tools browser

serve: dist
	node tools/serve.mjs dist $(PORT)

# Everything but index.html is in a folder named after its content, so a redeploy never mixes old and new files.
dist: web-tools
	$(FOR_WASM) wasm-pack build web --target web --no-pack --no-typescript --mode no-install $(WASM_PROFILE) \
		--out-dir ../target/site --out-name mlirscope -- --locked
	rm -rf dist && mkdir -p dist/app
	wasm-opt $(WASM_OPT) target/site/mlirscope_bg.wasm -o target/site/optimised.wasm
	node tools/compress.mjs target/site/optimised.wasm dist/app/mlirscope.bin
	cp target/site/mlirscope.js assets/*.js assets/*.css assets/*.svg dist/app/
	esbuild --minify --log-level=warning --allow-overwrite --outdir=dist/app dist/app/*.js dist/app/*.css
	app=app-$$(cat dist/app/* | cksum | cut -d' ' -f1) && mv dist/app dist/$$app && sed "s|\"app/|\"$$app/|" index.html > dist/index.html

test: browser lint dist
	cargo test $(CARGO_QUICK)
	node --test --test-concurrency=1 tests/browser/*.test.mjs

lint: node_modules
	tools/install.sh linters
	cargo fmt --all --check
	cargo clippy $(CARGO_QUICK) --workspace --all-targets -- -D warnings
	$(FOR_WASM) cargo clippy --locked -p mlirscope-web --target wasm32-unknown-unknown -- -D warnings
	eslint .
	ruff check --no-cache tests

# Checks against the reference tools.
conformance: browser dist
	tools/install.sh mlir flang jax engines
	cargo build --profile quick $(CARGO_QUICK)
	tests/conformance/run.sh target/quick/mlirscope

# The matcher reference and the pictures.
docs: browser dist
	tools/install.sh jax
	UPDATE_DOCS=1 cargo test --locked -p mlirscope-core --test queries reference_page
	node tools/screenshots.mjs

# The tables of docs/performance.md.
bench: browser dist
	tools/install.sh mlir jax iree netron time
	cargo build --release $(CARGO_QUICK)
	node tests/bench/run.mjs $(ONLY)

# The command's package carries the built site.
package: dist
	rm -rf cli/site && cp -R dist cli/site
	cargo package --locked --allow-dirty --no-verify -p mlirscope-core -p mlirscope; status=$$?; rm -rf cli/site; exit $$status

# Targets name this first, so that a Node.js that is too old stops them before the long builds.
browser:
	tools/install.sh chromium

web-tools: node_modules
	tools/install.sh node wasm

node_modules: package-lock.json
	tools/install.sh node
	npm ci --no-audit --no-fund
	touch node_modules
