//! The `muro` program. Each subcommand is a module with its `Arguments` and a `run` function.

mod audit;
mod billiards;
mod inspect;
mod level;
mod run;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use muro_cli::output::write_file;
use muro_cli::{Failure, Outcome};

/// Collision for 2D and 3D games.
#[derive(Parser)]
#[command(
    name = "muro",
    version,
    after_help = "Exit status: 0 done, 1 an audit found something, 2 bad input.

Examples:
  muro examples bullets && muro run bullets.toml --picture bullets.gif
  muro audit castle.glb --start 0,2,0 --radius 0.3 --moves fly"
)]
enum Command {
    /// Run a scene
    Run(run::Arguments),
    /// List the example scenes and shots, or write one out
    Examples(run::examples::Arguments),
    /// Find the holes in a level
    Audit(Box<audit::Arguments>),
    /// Play a billiards shot
    Billiards(billiards::Arguments),
    /// Show what a level file holds, and what of it is solid
    Inspect(Box<inspect::Arguments>),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:
  source <(muro completions bash)
  muro completions fish > ~/.config/fish/completions/muro.fish")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn run(command: Command) -> Result<Outcome, Failure> {
    match command {
        Command::Run(arguments) => run::run(arguments),
        Command::Examples(arguments) => run::examples::run(arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Billiards(arguments) => billiards::run(arguments),
        Command::Inspect(arguments) => inspect::run(*arguments),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "muro", &mut script);
            write_file(Path::new("-"), &script)?;
            Ok(Outcome::Done)
        }
    }
}

fn main() -> ExitCode {
    muro_cli::exit_status(Command::try_parse().map_or_else(|error| error.exit(), run))
}
