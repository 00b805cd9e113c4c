# Finds or fetches what the playground is built with. It is sourced, with web/ as the current folder.

wasm=wasm32-unknown-unknown

fail() {
    echo "error: $*" >&2
    exit 2
}

has() {
    command -v "$1" >/dev/null
}

# Puts a Rust that can build WebAssembly first on the path. One from conda-forge is shared with scripts/cross-platform.
use_wasm_rust() {
    local prefix=${MURO_TOOLCHAINS:-$PWD/../target/toolchains}/wasm version=1.96.0
    [[ -d $(rustc --print target-libdir --target "$wasm" 2>/dev/null) ]] && return
    if [[ ! -d $prefix/lib/rustlib/$wasm ]]; then
        has rustup && rustup target add "$wasm" && return
        has micromamba || fail "Rust lacks the target $wasm, and neither rustup nor micromamba could fetch it"
        micromamba create -q -y -p "$prefix" -c conda-forge "rust=$version" "rust-std-$wasm=$version" ||
            fail "cannot install Rust $version"
    fi
    PATH=$prefix/bin:$PATH
}

use_npm_packages() {
    has npm || fail "Node.js 20 or later is needed, with npm"
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci
}
