//! Finds the example scenes. `scenes` is a link, which packaging turns into a folder and Git on Windows into a file.

use std::path::Path;

fn main() {
    let folder = if Path::new("scenes").is_dir() { "scenes" } else { "../../scenes" };
    // From src/run, where they are included.
    println!("cargo::rustc-env=MURO_SCENES=../../{folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
