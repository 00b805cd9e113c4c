//! `muro run`: runs a scene, and writes its summary, trace and picture.

pub mod examples;
mod picture;
mod progress;
mod snapshot;
mod summary;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use muro::{D2, D3};
use muro_cli::output::{Output, warn};
use muro_cli::{Failure, Outcome};
use muro_scene::{Runner, SceneDim, SceneFile};

use picture::Recorder;
use progress::Progress;
use snapshot::Snapshots;
use summary::Summary;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  muro examples bullets && muro run bullets.toml --picture bullets.gif
  muro run bullets.toml --ticks 30 --trace -")]
pub struct Arguments {
    /// A scene in TOML or JSON; `muro examples` has some
    scene: PathBuf,
    /// Write one line of JSON for each tick; `-` is stdout, in place of the summary
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Stop once this many ticks are done, instead of the scene's `ticks`
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Worker threads; 0 is one for each core. Results are the same for any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(0..=256))]
    threads: u16,
    #[command(flatten)]
    limit: crate::level::LoadLimit,
    #[command(flatten)]
    drawing: picture::Arguments,
    #[command(flatten)]
    snapshots: snapshot::Arguments,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let file = arguments.limit.on(SceneFile::open(&arguments.scene)?);
    if file.scene().dimensions == 2 { play::<D2>(&file, &arguments) } else { play::<D3>(&file, &arguments) }
}

fn play<D: SceneDim>(file: &SceneFile, arguments: &Arguments) -> Result<Outcome, Failure> {
    let mut runner = Runner::<D>::with_threads(file, arguments.threads.into())?;
    runner.warnings().iter().for_each(warn);
    let last = arguments.ticks.unwrap_or(runner.length());
    let snapshots = Snapshots::begin(&arguments.snapshots, &mut runner, last)?;
    let mut trace = arguments.trace.as_deref().map(Output::create_text).transpose()?;
    let mut recorder = Recorder::new(&arguments.drawing, &runner)?;
    let mut summary = (arguments.trace.as_deref() != Some(Path::new("-"))).then(Summary::default);
    let mut progress = Progress::new("tick", last);
    loop {
        if let Some(trace) = &mut trace {
            serde_json::to_writer(&mut *trace, &runner.trace_line())?;
            writeln!(trace)?;
        }
        recorder.iter_mut().for_each(|recorder| recorder.record(&runner));
        summary.iter_mut().try_for_each(|summary| summary.record(&runner))?;
        if runner.world().ticks() >= last {
            break;
        }
        let started = Instant::now();
        runner.step();
        summary.iter_mut().for_each(|summary| summary.time_step(started.elapsed()));
        progress.update(runner.world().ticks());
    }
    drop(progress);
    trace.map(Output::finish).transpose()?;
    snapshots.finish(&runner)?;
    let title = Path::new(file.path().file_name().unwrap_or_default()).display().to_string();
    recorder.map(|recorder| recorder.finish(&runner, &title)).transpose()?;
    if let Some(summary) = summary {
        let mut output = Output::stdout();
        summary.write(&mut output, &title, &runner)?;
        output.finish()?;
    }
    Ok(Outcome::Done)
}
