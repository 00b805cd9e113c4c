//! A trap leaves the stack pointer where it was, so `src/engine.ts` must be able to put it back.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-cdylib-link-arg=--export=__stack_pointer");
    }
}
