//! `muro examples`: the scenes and shots that are built into the program.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use muro_cli::output::{Output, write_file};
use muro_cli::{Failure, Outcome};
use muro_scene::SceneFile;

/// A file's path within `scenes/`, and its text.
type File = (&'static str, &'static str);

macro_rules! files {
    ($($path:literal),+ $(,)?) => {
        &[$(($path, include_str!(concat!(env!("MURO_SCENES"), "/", $path)))),+]
    };
}

const SCENES: &[File] = files![
    "agents.toml",
    "bridge.toml",
    "bullets.toml",
    "chain.toml",
    "crusher.toml",
    "flipper.toml",
    "grenade.toml",
    "mob.toml",
    "sprites.toml",
    "table.toml",
    "tunnelling-120hz.toml",
    "tunnelling-continuous.toml",
    "tunnelling-discrete.toml",
];
const SHOTS: &[File] = files!["shots/break.toml", "shots/swerve.toml"];
const LEVELS: &[File] = files!["hall.obj"];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  muro examples
  muro examples bullets && muro run bullets.toml --picture bullets.gif")]
pub struct Arguments {
    /// The scene or shot to write out, with any level that it needs. Without it, they are listed
    name: Option<String>,
    /// The folder to write it in
    #[arg(long, value_name = "DIR", requires = "name")]
    out: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let mut output = Output::stdout();
    if let Some(name) = arguments.name {
        write_out(&name, &arguments.out.unwrap_or_default(), &mut output)?;
    } else {
        let width = SCENES.iter().map(|scene| stem(scene.0).len()).max().unwrap_or(0);
        for (path, text) in SCENES {
            let file = SceneFile::from_text(path, text)?;
            let description = file.scene().description.as_deref().unwrap_or_default();
            writeln!(output, "{:width$}  {}D  {description}", stem(path), file.scene().dimensions)?;
        }
        let shots: Vec<_> = SHOTS.iter().map(|shot| stem(shot.0)).collect();
        writeln!(output, "\nShots for `muro billiards`: {}.\n`muro examples NAME` writes one out.", shots.join(", "))?;
    }
    output.finish()?;
    Ok(Outcome::Done)
}

fn stem(path: &str) -> &str {
    path.trim_start_matches("shots/").trim_end_matches(".toml")
}

fn write_out(name: &str, folder: &Path, output: &mut Output) -> Result<(), Failure> {
    let Some(scene) = SCENES.iter().chain(SHOTS).find(|scene| stem(scene.0) == stem(&name.to_lowercase())) else {
        let names: Vec<_> = SCENES.iter().chain(SHOTS).map(|scene| stem(scene.0)).collect();
        return Err(Failure::new(format!("there is no example `{name}`; there are: {}", names.join(", "))));
    };
    let levels = LEVELS.iter().filter(|level| scene.1.contains(&format!("{:?}", level.0)));
    let place = |path: &str| folder.join(path.trim_start_matches("shots/"));
    let files: Vec<_> = levels.chain([scene]).map(|(path, text)| (place(path), text.as_bytes())).collect();
    if let Some((path, _)) = files.iter().find(|(path, text)| fs::read(path).is_ok_and(|old| old != *text)) {
        let advice = "move it away, or choose another folder with --out";
        return Err(Failure::new(format!("{} is already there and differs: {advice}", path.display())));
    }
    fs::create_dir_all(folder).map_err(|error| Failure::new(format!("cannot make {}: {error}", folder.display())))?;
    for (path, text) in files {
        write_file(&path, text)?;
        writeln!(output, "wrote {}", path.display())?;
    }
    Ok(())
}
