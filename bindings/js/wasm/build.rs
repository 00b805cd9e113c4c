//! A trap leaves the stack pointer where it was, so `src/engine.ts` must be able to put it back.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-cdylib-link-arg=--export=__stack_pointer");
        // Without optimisation, the engine's SIMD kernels need more than the usual megabyte.
        if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
            println!("cargo::rustc-cdylib-link-arg=-zstack-size=4194304");
        }
    }
}
