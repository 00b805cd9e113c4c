//! `muro run`: runs a scene.

use std::io::Write;
use std::path::PathBuf;

use muro::{D2, D3};
use muro_cli::output::Output;
use muro_cli::{Failure, Outcome};
use muro_scene::{Runner, SceneDim, SceneFile};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene in TOML or JSON
    scene: PathBuf,
    /// Write one line of JSON for each tick; `-` is stdout
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Stop once this many ticks are done, instead of the scene's `ticks`
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Worker threads; 0 is one for each core. Results are the same for any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(0..=256))]
    threads: u16,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let file = SceneFile::open(&arguments.scene)?;
    if file.scene().dimensions == 2 { play::<D2>(&file, &arguments) } else { play::<D3>(&file, &arguments) }
}

fn play<D: SceneDim>(file: &SceneFile, arguments: &Arguments) -> Result<Outcome, Failure> {
    let mut runner = Runner::<D>::with_threads(file, arguments.threads.into())?;
    let last = arguments.ticks.unwrap_or(runner.length());
    let mut trace = arguments.trace.as_deref().map(Output::create).transpose()?;
    loop {
        if let Some(trace) = &mut trace {
            serde_json::to_writer(&mut *trace, &runner.trace_line())?;
            writeln!(trace)?;
        }
        if runner.world().ticks() >= last {
            break;
        }
        runner.step();
    }
    trace.map(Output::finish).transpose()?;
    Ok(Outcome::Done)
}
