//! Writes the functions that turn a call's number and words into a call of the description.

use muro_generator::{Unit, description, dispatch};
use std::{env, fs, path::Path};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src");
    let folder = env::var("OUT_DIR")?;
    for unit in Unit::ALL {
        let api = description::read(Path::new("src"), unit)?;
        fs::write(Path::new(&folder).join(format!("{}.rs", unit.name())), dispatch::write(&api))?;
    }
    Ok(())
}
