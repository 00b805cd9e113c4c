//! `muro inspect`: what a level file holds, and what of it is solid.

mod picture;
mod report;
mod text;

use std::io::Write;
use std::path::{Path, PathBuf};

use muro_cli::canvas::Format;
use muro_cli::output::Output;
use muro_cli::{Failure, Outcome};

use crate::level;

#[derive(clap::Args)]
#[command(after_help = "Names ignore letter case, `*` stands for any text, and each option may be repeated.

Examples:
  muro inspect castle.glb
  muro inspect cave.tmx --solid Walls --one-way Bridges --picture cave.png")]
pub struct Arguments {
    /// An OBJ, glTF, GLB, Tiled or LDtk file
    #[arg(value_name = "LEVEL")]
    level: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Draw the level as .svg, .png or .gif; a 3D level is seen from above
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    options: level::Options,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let Arguments { level: path, json, picture, options } = arguments;
    picture.as_deref().map(Format::of).transpose()?;
    let level = options.limit.load(&options.shape(), &path)?;
    let title = Path::new(path.file_name().unwrap_or_default()).display().to_string();
    if let Some(picture) = picture {
        picture::draw(&level, &title)?.save(&picture)?;
    }
    let (report, mut output) = (report::Report::of(&level), Output::stdout());
    if json {
        serde_json::to_writer(&mut output, &report)?;
        writeln!(output)?;
    } else {
        text::write(&mut output, &title, &report)?;
    }
    output.finish()?;
    Ok(Outcome::Done)
}
