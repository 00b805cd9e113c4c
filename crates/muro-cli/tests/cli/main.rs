//! Tests of the `muro` program, and of the output files and pictures that its subcommands share.

mod audit;
mod billiards;
mod canvas;
mod inspect;
mod output;
mod run;
mod snapshots;

use std::path::{Path, PathBuf};

/// An empty folder for one test.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli").join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}
