//! The options for loading.

use crate::Convention;
use crate::error::{ErrorKind, Result};

/// The largest coordinate after scaling. Beyond it an `f64` no longer resolves a tenth of a millimetre.
pub(crate) const MAX_COORDINATE: f64 = 1e12;

/// Loads levels, with options.
///
/// Options that take names ignore letter case, and `*` in a name stands for any text. In 2D a name is that of a
/// layer, a group, an IntGrid value or an object, or the class of a layer, tile or object; `layer/name` picks within
/// one layer, where a tile's or value's number works too. LDtk's tags count as names. In 3D it is that of a
/// [`Part`](crate::Part), its mesh, its material, a glTF node above it, or one of the groups on its OBJ `g` line. A name that matches nothing is an error.
#[derive(Clone, Debug)]
#[must_use]
pub struct Loader {
    pub(crate) scale: f64,
    pub(crate) solid: Vec<String>,
    pub(crate) also_solid: Vec<String>,
    pub(crate) follow: Vec<Convention>,
    pub(crate) scene: Option<String>,
    pub(crate) z_up: bool,
    pub(crate) ignore: Vec<String>,
    pub(crate) one_way: Vec<String>,
    pub(crate) levels: Vec<String>,
    pub(crate) sensors: Vec<String>,
    pub(crate) tile_kinds: bool,
    pub(crate) y_down: bool,
    pub(crate) memory_limit: usize,
}

impl Default for Loader {
    fn default() -> Self {
        Self {
            scale: 1.0,
            solid: vec![],
            also_solid: vec![],
            follow: vec![],
            scene: None,
            z_up: false,
            ignore: vec![],
            one_way: vec![],
            levels: vec![],
            sensors: vec![],
            tile_kinds: false,
            y_down: false,
            memory_limit: 1 << 30,
        }
    }
}

impl Loader {
    /// The default options: the file's own units, every level, and the default choice of what is solid.
    pub fn new() -> Self {
        Self::default()
    }

    /// Multiplies every length. `1.0 / 16.0` turns 16-pixel tiles into metres.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Makes exactly these solid, in place of the default choice. An empty list keeps the default.
    pub fn solid(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { solid: collect(names), ..self }
    }

    /// Makes these solid as well as the default choice.
    pub fn also_solid(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { also_solid: collect(names), ..self }
    }

    /// Takes these conventions into the default choice. Each is for either 2D or 3D levels.
    pub fn follow(self, conventions: impl IntoIterator<Item = Convention>) -> Self {
        Self { follow: conventions.into_iter().collect(), ..self }
    }

    /// Loads the glTF scene with this name, or else with this number from 0, in place of the file's default.
    pub fn scene(self, name: impl Into<String>) -> Self {
        Self { scene: Some(name.into()), ..self }
    }

    /// Turns a level whose z points up, so that y does: the file's (x, y, z) becomes (x, z, −y). 3D only.
    pub fn z_up(self, z_up: bool) -> Self {
        Self { z_up, ..self }
    }

    /// Keeps these from being solid, whatever else says so.
    pub fn ignore(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { ignore: collect(names), ..self }
    }

    /// Makes these solid from above only, besides those that the map marks so. 2D only.
    pub fn one_way(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { one_way: collect(names), ..self }
    }

    /// Makes sensors of these tiles and objects, such as water or ladders, whether or not they would be solid. They come as
    /// colliders of their own, with [`sensor`](crate::Collider::sensor) set and with their [`kinds`](crate::Collider::kinds).
    /// 2D only.
    pub fn sensors(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { sensors: collect(names), ..self }
    }

    /// Keeps solid tiles apart by IntGrid value or by class, and lists them in [`Collider::kinds`](crate::Collider::kinds), so
    /// that each can have its own material and data. 2D only.
    pub fn tile_kinds(self, tile_kinds: bool) -> Self {
        Self { tile_kinds, ..self }
    }

    /// Keeps the editor's axes, for a game whose y points down: the pixel (x, y) is the point (x, y) times the scale, and a
    /// grid's cell is `[column, row]`. One-way platforms are then solid from −y. 2D only.
    pub fn y_down(self, y_down: bool) -> Self {
        Self { y_down, ..self }
    }

    /// Loads only these levels or worlds of an LDtk project, or these maps of a Tiled world. They keep their places in the world.
    pub fn levels(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { levels: collect(names), ..self }
    }

    /// Limits the bytes of the files read and of the data that they expand to. The default is 1 GiB.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    pub(crate) fn follows(&self, convention: Convention) -> bool {
        self.follow.contains(&convention)
    }

    /// Refuses the options that are for the other number of dimensions.
    pub(crate) fn check_dimensions(&self, is_map: bool) -> Result<()> {
        let wrong = if let Some(convention) = self.follow.iter().find(|own| own.is_for_maps() != is_map) {
            format!("the convention `{convention}` needs a {}D level", if is_map { 3 } else { 2 })
        } else if is_map && self.z_up {
            "z pointing up needs a 3D level".into()
        } else if !(is_map || self.one_way.is_empty() && self.levels.is_empty()) {
            "one-way platforms and a choice of levels need a 2D level".into()
        } else if !is_map && (self.y_down || self.tile_kinds || !self.sensors.is_empty()) {
            "y pointing down, kinds of tile and sensors need a 2D level".into()
        } else {
            return Ok(());
        };
        Err(ErrorKind::BadOption.error(wrong))
    }
}

fn collect(names: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}
