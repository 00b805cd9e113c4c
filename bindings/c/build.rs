//! Writes the exported functions from the description.

use muro_generator::{Unit, c, description};
use std::{env, fs, path::Path};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../core/src");
    let apis = Unit::ALL.map(|unit| description::read(Path::new("../core/src"), unit));
    let apis = apis.into_iter().collect::<Result<Vec<_>, _>>()?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("exports.rs"), c::exports(&apis))?;

    // The library is installed as `muro`, a name that the engine's own crate has here.
    match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
        "linux" => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libmuro.so"),
        "macos" => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libmuro.dylib"),
        _ => {}
    }
    Ok(())
}
