//! `muro billiards`: plays a shot file and reports or draws it.

mod file;
mod picture;
mod report;
mod setup;

use std::path::PathBuf;

use muro_cli::canvas::Format;
use muro_cli::output::Output;
use muro_cli::{Failure, Outcome};
use muro_scene::document::Document;

use setup::Setup;

/// The most frames that `--fps` may ask for: some gigabytes of JSON for a full rack.
const MAX_FRAMES: f64 = 5e6;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  muro examples break && muro billiards break.toml --picture break.gif
  muro billiards break.toml --json --fps 60")]
pub struct Arguments {
    /// A shot file, in TOML or JSON
    shot: PathBuf,
    /// Print the events and the final positions as JSON, instead of a summary
    #[arg(long)]
    json: bool,
    /// Frames a second: adds positions to the JSON, and sets the rate of a GIF (default 25, at most 50)
    #[arg(long, value_name = "N", value_parser = frame_rate, allow_negative_numbers = true)]
    fps: Option<f64>,
    /// Draw the shot: a diagram (.svg or .png) or an animation (.gif)
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

fn frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate: &f64| rate.is_finite() && *rate > 0.0).ok_or("must be a number above zero")
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let format = arguments.picture.as_deref().map(Format::of).transpose()?;
    let document = Document::open(&arguments.shot)?;
    let setup = Setup::read(&document)?;
    let shot = setup.simulator.simulate(&setup.balls).map_err(|error| document.error_at("physics", error))?;
    if arguments.json && arguments.fps.is_some_and(|rate| rate * shot.duration() > MAX_FRAMES) {
        let duration = shot.duration();
        return Err(Failure::new(format!(
            "--fps gives more than {MAX_FRAMES} frames for this shot of {duration:.1} s"
        )));
    }

    match arguments.picture.as_deref().zip(format) {
        Some((path, Format::Gif)) => picture::animate(&setup, &shot, path, arguments.fps)?,
        Some((path, _)) => picture::diagram(&setup, &shot).save(path)?,
        None => {}
    }
    let mut output = Output::stdout();
    if arguments.json {
        report::write_json(&mut output, &setup, &shot, arguments.fps)?;
    } else {
        report::write_summary(&mut output, &setup, &shot)?;
    }
    output.finish()?;
    Ok(Outcome::Done)
}
