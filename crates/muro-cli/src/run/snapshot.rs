//! `--save` and `--resume`. A snapshot's level is the scene's static bodies at tick 0.

use std::io::Write;
use std::path::{Path, PathBuf};

use muro::{Checkpoint, World};
use muro_cli::Failure;
use muro_cli::output::Output;
use muro_scene::{Runner, SceneDim};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Snapshots")]
pub struct Arguments {
    /// Write a snapshot at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Start from a snapshot of this scene
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
}

/// The snapshot that is to be written, if any, and its level.
pub struct Snapshots<D: SceneDim>(Option<(Output, Checkpoint<D>)>);

impl<D: SceneDim> Snapshots<D> {
    /// Resumes a runner that is at tick 0 and is to stop at `last`. A path that cannot be written fails now.
    pub fn begin(arguments: &Arguments, runner: &mut Runner<D>, last: u64) -> Result<Self, Failure> {
        if arguments.save.as_deref() == Some(Path::new("-")) {
            return Err(Failure::new("--save needs a file: a snapshot is not text"));
        }
        let output = arguments.save.as_deref().map(Output::create).transpose()?;
        let saving = output.map(|output| (output, runner.world().save()));
        if let Some(path) = &arguments.resume {
            resume(path, runner, last)
                .map_err(|cause| Failure::new(format!("cannot resume from {}: {cause}", path.display())))?;
        }
        Ok(Self(saving))
    }

    pub fn finish(self, runner: &Runner<D>) -> Result<(), Failure> {
        let Some((mut output, level)) = self.0 else { return Ok(()) };
        output.write_all(&runner.world().save().to_snapshot(&level))?;
        Ok(output.finish()?)
    }
}

fn resume<D: SceneDim>(path: &Path, runner: &mut Runner<D>, last: u64) -> Result<(), Box<dyn std::error::Error>> {
    let checkpoint = Checkpoint::read_snapshot(path, &runner.world().save())?;
    // Names go by id, so other bodies would be traced and steered under the wrong names.
    let roll = |world: &World<D>| {
        let bodies: Vec<_> = world.bodies().map(|body| (body.id(), body.kind())).collect();
        (bodies, world.hitboxes().map(|hitbox| hitbox.id).collect::<Vec<_>>())
    };
    let expected = roll(runner.world());
    runner.restore(&checkpoint);
    if roll(runner.world()) != expected {
        return Err("the snapshot is of a scene with other bodies".into());
    }
    if checkpoint.ticks() > last {
        let tick = checkpoint.ticks();
        return Err(format!("the snapshot is of tick {tick}, but the run ends at tick {last}: raise --ticks").into());
    }
    Ok(())
}
