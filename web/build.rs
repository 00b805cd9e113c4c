//! Without optimisation, the engine's SIMD kernels need more than WebAssembly's usual megabyte of stack.

fn main() {
    let is = |name: &str, value: &str| std::env::var(name).is_ok_and(|given| given == value);
    if is("CARGO_CFG_TARGET_FAMILY", "wasm") && is("OPT_LEVEL", "0") {
        println!("cargo::rustc-link-arg=-zstack-size=4194304");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
