//! The flags that say how a level is loaded, which `inspect` and `audit` share.

use std::path::Path;

use muro_levels::{Convention, Level, LevelError, Loader};
use muro_scene::SceneFile;
use muro_scene::format::{Shape, ShapeType};

#[derive(clap::Args)]
#[command(next_help_heading = "Level")]
pub struct Options {
    /// Multiply every length
    #[arg(long, value_name = "S", default_value_t = 1.0, allow_negative_numbers = true)]
    pub scale: f64,
    /// Make exactly these layers, values or meshes solid
    #[arg(long, value_name = "NAME")]
    solid: Vec<String>,
    /// Make these solid as well as the default choice
    #[arg(long, value_name = "NAME", alias = "also_solid")]
    also_solid: Vec<String>,
    /// Keep these from being solid
    #[arg(long, value_name = "NAME")]
    ignore: Vec<String>,
    /// Make these solid from above only (2D)
    #[arg(long, value_name = "NAME")]
    one_way: Vec<String>,
    /// Make sensors of these, which block nothing (2D)
    #[arg(long = "sensor", value_name = "NAME", alias = "sensors")]
    sensors: Vec<String>,
    /// Follow a convention. 2D: collision, walkable, tags. 3D: godot, unreal, extras, colliders, skins
    #[arg(long, value_name = "CONVENTION", value_delimiter = ',')]
    follow: Vec<Convention>,
    /// Load only these levels or worlds of an LDtk project, or these maps of a Tiled world
    #[arg(long = "level", value_name = "NAME", alias = "levels")]
    levels: Vec<String>,
    /// Load this scene of a glTF file, by name or number
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// The file's z points up: turn it so that y does (3D)
    #[arg(long)]
    z_up: bool,
    /// Keep the editor's axes, with y pointing down (2D)
    #[arg(long)]
    y_down: bool,
    /// Keep tiles apart by value or class (2D)
    #[arg(long)]
    tile_kinds: bool,
    #[command(flatten)]
    pub limit: LoadLimit,
}

#[derive(clap::Args, Clone, Copy)]
pub struct LoadLimit {
    /// Refuse a level that needs more memory than this to load [default: 1024]
    #[arg(long, value_name = "MIB")]
    load_limit: Option<usize>,
}

impl Options {
    /// The same options as the keys of a scene's shape, which has no path yet.
    pub fn shape(&self) -> Shape {
        let mut shape = Shape::new(ShapeType::Level);
        shape.scale = Some(self.scale);
        shape.solid = self.solid.clone();
        shape.also_solid = self.also_solid.clone();
        shape.ignore = self.ignore.clone();
        shape.one_way = self.one_way.clone();
        shape.sensors = self.sensors.clone();
        shape.follow = self.follow.iter().map(Convention::to_string).collect();
        shape.levels = self.levels.clone();
        shape.scene = self.scene.clone();
        shape.z_up = self.z_up.then_some(true);
        shape.y_down = self.y_down.then_some(true);
        shape.tile_kinds = self.tile_kinds.then_some(true);
        shape
    }

    /// Whether a flag is given that cannot apply to a whole scene.
    pub fn are_for_a_level(&self) -> bool {
        let mut shape = self.shape();
        shape.scale = None;
        shape != Shape::new(ShapeType::Level)
    }
}

impl LoadLimit {
    fn bytes(self) -> Option<usize> {
        self.load_limit.map(|mebibytes| mebibytes.saturating_mul(1 << 20))
    }

    pub fn on(self, file: SceneFile) -> SceneFile {
        self.bytes().into_iter().fold(file, SceneFile::with_memory_limit)
    }

    /// Loads a file with the keys of a scene's shape.
    pub fn load(self, shape: &Shape, path: &Path) -> Result<Level, LevelError> {
        self.bytes().into_iter().fold(shape.loader()?, Loader::memory_limit).load(path)
    }
}
