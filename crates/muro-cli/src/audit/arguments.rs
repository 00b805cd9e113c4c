//! The flags of `muro audit`.

use std::path::PathBuf;

use muro::{Aabb, Dim, Vector};
use muro_cli::Failure;

#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Lengths are in the level's units after scaling; defaults are in metres.
Exit status: 0 clean, 1 a leak, a trap or a search that was cut short, 2 bad input.
Examples:
  muro audit castle.glb --start 0,2,0 --radius 0.3 --moves fly
  muro audit cave.tmx --scale 0.0625 --radius 0.4 --height 1.8 --moves walk --allow 40,-3,2"
)]
pub struct Arguments {
    /// An OBJ, glTF, GLB, Tiled or LDtk level, or a scene whose static bodies are the level
    pub file: PathBuf,
    /// The probe's centre, or the name of a point of the level [default: the player's spawn point]
    #[arg(long, value_name = "X,Y[,Z]|NAME", allow_hyphen_values = true)]
    pub start: Option<String>,
    /// The probe's radius
    #[arg(long, value_name = "R")]
    pub radius: f64,
    /// Make the probe an upright capsule of this overall height
    #[arg(long, value_name = "H")]
    pub height: Option<f64>,
    /// How the probe gets about
    #[arg(long, ignore_case = true)]
    pub moves: Moves,
    /// The folder for the replays, report.json and report.html
    #[arg(long, value_name = "DIR", default_value = "muro-audit")]
    pub out: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,

    /// How many units make a metre after scaling [default: the scene's, or 1]
    #[arg(long, value_name = "N")]
    pub units_per_metre: Option<f64>,
    #[command(flatten)]
    pub level: crate::level::Options,

    /// Horizontal speed, on the ground and in jumps [default: 5]
    #[arg(long, help_heading = "Walking")]
    pub speed: Option<f64>,
    /// How high a jump goes; 0 for no jumps [default: 1]
    #[arg(long, value_name = "H", help_heading = "Walking")]
    pub jump_height: Option<f64>,
    /// The highest step [default: 0.3]
    #[arg(long, value_name = "H", help_heading = "Walking")]
    pub step_height: Option<f64>,
    /// The steepest ground [default: 45]
    #[arg(long, value_name = "DEGREES", help_heading = "Walking")]
    pub max_slope: Option<f64>,
    /// The strength of gravity [default: the scene's, or 9.81]
    #[arg(long, value_name = "G", help_heading = "Walking")]
    pub gravity: Option<f64>,

    /// List the walls that discrete detection would tunnel through at this speed
    #[arg(long, value_name = "SPEED", help_heading = "Warnings")]
    pub top_speed: Option<f64>,
    /// That engine's ticks a second
    #[arg(long, value_name = "N", default_value_t = 60.0, requires = "top_speed", help_heading = "Warnings")]
    pub tick_rate: f64,
    /// List the corners that are sharper than this
    #[arg(long, value_name = "DEGREES", help_heading = "Warnings")]
    pub corner_angle: Option<f64>,

    /// An intended opening or trap: X,Y[,Z],DISTANCE, or the name of a wall next to it, with `*` for any text. May be repeated
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, help_heading = "Automation")]
    pub allow: Vec<String>,
    /// A file of those, one a line; `#` starts a comment
    #[arg(long, value_name = "FILE", help_heading = "Automation")]
    pub allow_list: Option<PathBuf>,
    /// A file of accepted findings, so that only new ones fail
    #[arg(long, value_name = "FILE", help_heading = "Automation")]
    pub baseline: Option<PathBuf>,
    /// Accept all of this audit's findings, and write them to that file
    #[arg(long, requires = "baseline", help_heading = "Automation")]
    pub update_baseline: bool,
    /// Search only this box, given by two corners: X,Y[,Z],X,Y[,Z]
    #[arg(long, value_name = "BOX", allow_hyphen_values = true, help_heading = "Automation")]
    pub region: Option<String>,
    /// What kills the player, and so is no way out: a box, or the name of a layer, object, mesh or body. May be repeated
    #[arg(long, value_name = "BOX|NAME", allow_hyphen_values = true, help_heading = "Automation")]
    pub kill: Vec<String>,
    /// Everything under this height kills the player
    #[arg(long, value_name = "Y", help_heading = "Automation")]
    pub kill_below: Option<f64>,
    /// End the search after this long, and say what is left
    #[arg(long, value_name = "SECONDS", help_heading = "Automation")]
    pub time_limit: Option<f64>,
    /// End the search when it needs about this much memory, and say what is left
    #[arg(long, value_name = "MIB", default_value_t = 800, help_heading = "Automation")]
    pub memory_limit: usize,
    /// Worker threads; 0 is one for each core. Findings are the same for any number
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Automation")]
    pub threads: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Moves {
    /// Anywhere that it fits
    Fly,
    /// Under gravity, with steps, slopes and jumps
    Walk,
}

/// Finite numbers with commas between them.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    text.split(',').map(|word| word.trim().parse().ok().filter(|number: &f64| number.is_finite())).collect()
}

/// Whether the text is meant as numbers, and not as a name.
pub fn is_numeric(text: &str) -> bool {
    text.split_once(',').is_some_and(|(first, _)| first.trim().parse::<f64>().is_ok())
}

/// A box from two opposite corners, for the flag with this name.
pub fn corners<D: Dim>(flag: &str, text: &str) -> Result<Aabb<D>, Failure> {
    let given = numbers(text).filter(|numbers| numbers.len() == 2 * D::N);
    let bounds = given
        .map(|numbers| Aabb::<D>::of_points(numbers.chunks(D::N).map(|corner| Vector::from_fn(|axis| corner[axis]))));
    bounds.filter(|bounds| bounds.half().min_element() > 0.0).ok_or_else(|| {
        Failure::new(format!(
            "{flag} `{text}`: a box needs {} finite numbers, for two corners that differ along each axis",
            2 * D::N
        ))
    })
}
