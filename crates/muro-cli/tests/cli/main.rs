//! Tests of the `muro` program, and of the output files and pictures that its subcommands share.

mod audit;
mod audit_levels;
mod bad_input;
mod billiards;
mod canvas;
mod inspect;
mod output;
mod run;
mod snapshots;

use std::path::{Path, PathBuf};
use std::process::Command;

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_muro"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

/// The exit status, stdout and stderr.
fn muro(folder: &Path, arguments: &str) -> (i32, String, String) {
    let output = command(folder, arguments).output().unwrap();
    let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, messages)
}

fn succeed(folder: &Path, arguments: &str) -> String {
    let (status, out, messages) = muro(folder, arguments);
    assert_eq!(status, 0, "{arguments}: {messages}");
    out
}

/// An empty folder for one test.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli").join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}
