//! The `muro` program. Each subcommand is a module with its `Arguments` and a `run` function.

mod audit;
mod billiards;
mod inspect;
mod run;

use std::process::ExitCode;

use clap::Parser;
use muro_cli::{Failure, Outcome};

/// Collision for 2D and 3D games.
#[derive(Parser)]
#[command(name = "muro", version, after_help = "Exit status: 0 done, 1 an audit found something, 2 bad input.")]
enum Command {
    /// Run a scene
    Run(run::Arguments),
    /// List the example scenes, or write one out
    Examples(run::examples::Arguments),
    /// Find the holes in a level
    Audit(Box<audit::Arguments>),
    /// Play a billiards shot
    Billiards(billiards::Arguments),
    /// Show what a level file holds, and what of it is solid
    Inspect(inspect::Arguments),
}

fn run(command: Command) -> Result<Outcome, Failure> {
    match command {
        Command::Run(arguments) => run::run(arguments),
        Command::Examples(arguments) => run::examples::run(arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Billiards(arguments) => billiards::run(arguments),
        Command::Inspect(arguments) => inspect::run(arguments),
    }
}

fn main() -> ExitCode {
    muro_cli::exit_status(Command::try_parse().map_or_else(|error| error.exit(), run))
}
