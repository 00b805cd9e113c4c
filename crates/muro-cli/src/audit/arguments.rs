//! The flags of `muro audit`.

use std::path::PathBuf;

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
    /// The probe's centre [default: the level's spawn point]
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true)]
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

    /// Multiply every length of the level
    #[arg(long, value_name = "S", default_value_t = 1.0, help_heading = "Level")]
    pub scale: f64,
    /// How many units make a metre after scaling [default: the scene's, or 1]
    #[arg(long, value_name = "N", help_heading = "Level")]
    pub units_per_metre: Option<f64>,
    /// Make exactly these layers, values or meshes solid
    #[arg(long, value_name = "NAME", help_heading = "Level")]
    pub solid: Vec<String>,
    /// Keep these from being solid
    #[arg(long, value_name = "NAME", help_heading = "Level")]
    pub ignore: Vec<String>,
    /// Make these solid from above only
    #[arg(long, value_name = "NAME", help_heading = "Level")]
    pub one_way: Vec<String>,
    /// Load only these levels or worlds of an LDtk project
    #[arg(long = "level", value_name = "NAME", help_heading = "Level")]
    pub levels: Vec<String>,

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

    /// An intended opening or trap: X,Y[,Z],DISTANCE, or the name of a wall next to it. May be repeated
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, help_heading = "Automation")]
    pub allow: Vec<String>,
    /// A file of those, one a line; `#` starts a comment
    #[arg(long, value_name = "FILE", help_heading = "Automation")]
    pub allow_list: Option<PathBuf>,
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
