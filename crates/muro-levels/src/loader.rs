//! The options for loading, and the choice of format.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::{ErrorKind, Result};
use crate::json::parse_json;
use crate::selection::Selection;
use crate::source::{Budget, Source, refuse_lfs_pointer};
use crate::{Map, Model, decode_text, gltf, ldtk, map, obj, tiled};

/// The largest coordinate after scaling. Beyond it an `f64` no longer resolves a tenth of a millimetre.
pub(crate) const MAX_COORDINATE: f64 = 1e12;

/// A loaded level, as plain data.
#[derive(Clone, Debug, PartialEq)]
pub enum Level {
    /// A 2D level from Tiled or LDtk.
    Map(Map),
    /// A 3D level from OBJ or glTF.
    Model(Model),
}

impl Level {
    /// Loads a file with the default options of [`Loader`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().load(path)
    }

    /// The level, if it is 2D.
    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// The level, if it is 3D.
    pub fn as_model(&self) -> Option<&Model> {
        if let Self::Model(model) = self { Some(model) } else { None }
    }
}

/// Loads levels, with options.
///
/// Options that take names ignore letter case, and `*` in a name stands for any text. In 2D a name is that of a
/// layer, a group, an IntGrid value or an object, or the class of a layer, tile or object; `layer/name` picks within
/// one layer, where a tile's or value's number works too. In 3D it is that of a [`Part`](crate::Part), its mesh or a
/// material. A name that matches nothing is an error.
#[derive(Clone, Debug)]
#[must_use]
pub struct Loader {
    pub(crate) scale: f64,
    pub(crate) solid: Vec<String>,
    pub(crate) ignore: Vec<String>,
    pub(crate) one_way: Vec<String>,
    levels: Vec<String>,
    memory_limit: usize,
}

impl Default for Loader {
    fn default() -> Self {
        Self { scale: 1.0, solid: vec![], ignore: vec![], one_way: vec![], levels: vec![], memory_limit: 1 << 30 }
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

    /// Keeps these from being solid, whatever else says so.
    pub fn ignore(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { ignore: collect(names), ..self }
    }

    /// Makes these solid from above only, besides those that the map marks so. 2D only.
    pub fn one_way(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { one_way: collect(names), ..self }
    }

    /// Loads only these levels or worlds of an LDtk project. They keep their places in the world.
    pub fn levels(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { levels: collect(names), ..self }
    }

    /// Limits the bytes of the files read and of the data that they expand to. The default is 1 GiB.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Loads a file, and those that it refers to.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Level> {
        let path = path.as_ref();
        let mut source = Source { resolver: None, budget: Budget::new(self.memory_limit) };
        source
            .read_file(path)
            .and_then(|bytes| self.read(path, &bytes, &mut source))
            .map_err(|error| error.in_file(path))
    }

    /// Loads a level from memory, and never touches the disk.
    ///
    /// `path` picks the format and appears in errors. `resolve` gives the contents of a file that the level refers
    /// to, or `None`. It is asked for paths joined to the folder of `path`, with forward slashes and with `..` worked
    /// out: first as written, then with percent-encoding and stray white space undone.
    pub fn load_bytes(
        &self,
        path: impl AsRef<Path>,
        bytes: &[u8],
        mut resolve: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<Level> {
        let path = path.as_ref();
        let mut source = Source { resolver: Some(&mut resolve), budget: Budget::new(self.memory_limit) };
        let level = source.budget.spend::<u8>(bytes.len()).and_then(|()| self.read(path, bytes, &mut source));
        level.map_err(|error| error.in_file(path))
    }

    fn read(&self, path: &Path, bytes: &[u8], source: &mut Source<'_>) -> Result<Level> {
        if !(self.scale.is_finite() && self.scale > 0.0) {
            return Err(ErrorKind::BadOption.error(format!("scale must be a number above zero, not {}", self.scale)));
        }
        if bytes.is_empty() {
            return Err(ErrorKind::Empty.error("the file is empty"));
        }
        refuse_lfs_pointer(bytes)?;
        let mut levels = Selection::new("levels", &self.levels);
        let layers = match Format::of(path, bytes)? {
            Format::Obj | Format::Gltf if !(self.one_way.is_empty() && self.levels.is_empty()) => {
                return Err(ErrorKind::BadOption.error("one-way platforms and a choice of levels need a 2D level"));
            }
            Format::Obj => return obj::read(bytes, &mut source.budget)?.finish(self, path).map(Level::Model),
            Format::Gltf => return gltf::read(path, bytes, source)?.finish(self, path).map(Level::Model),
            Format::Tiled => tiled::read(path, bytes, source)?,
            Format::Ldtk => ldtk::read(path, bytes, source, &mut levels)?,
        };
        levels.finish()?;
        map::assemble(layers, self, path, &mut source.budget).map(Level::Map)
    }
}

fn collect(names: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

enum Format {
    Obj,
    Gltf,
    Tiled,
    Ldtk,
}

impl Format {
    fn of(path: &Path, bytes: &[u8]) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("obj") => Ok(Self::Obj),
            Some("gltf" | "glb") => Ok(Self::Gltf),
            Some("tmx" | "tmj") => Ok(Self::Tiled),
            Some("ldtk" | "ldtkl") => Ok(Self::Ldtk),
            _ => Self::of_contents(bytes)?.ok_or_else(|| {
                ErrorKind::Unsupported.error("is not a level: expected OBJ, glTF, GLB, Tiled (.tmx, .tmj) or LDtk")
            }),
        }
    }

    /// Tiled, LDtk and glTF files may all end in `.json`; each has a key that the others lack.
    fn of_contents(bytes: &[u8]) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Keys {
            asset: Option<IgnoredAny>,
            layers: Option<IgnoredAny>,
            defs: Option<IgnoredAny>,
            layer_instances: Option<IgnoredAny>,
        }
        if bytes.starts_with(gltf::MAGIC) {
            return Ok(Some(Self::Gltf));
        }
        let text = decode_text(bytes);
        if !text.trim_start().starts_with('{') {
            return Ok((text.trim_start().starts_with('<') && text.contains("<map")).then_some(Self::Tiled));
        }
        let keys: Keys = parse_json(bytes)?;
        let ldtk = keys.defs.or(keys.layer_instances).map(|_| Self::Ldtk);
        Ok(keys.asset.map(|_| Self::Gltf).or(ldtk).or(keys.layers.map(|_| Self::Tiled)))
    }
}
