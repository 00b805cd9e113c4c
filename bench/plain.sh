#!/bin/sh
# Runs the benchmark as a plain release build: no target-cpu, and four lanes in the peers' solvers.
# It has a target folder of its own, so that neither build undoes the other.
export RUSTFLAGS="" CFLAGS="-O3 -DNDEBUG"
exec cargo run --release --no-default-features --manifest-path "$(dirname "$0")/Cargo.toml" \
    --target-dir "$(dirname "$0")/target/plain" -- "$@"
