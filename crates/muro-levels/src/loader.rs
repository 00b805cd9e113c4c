//! Loads a level with the reader for its format.

use std::path::Path;

use glam::DVec2;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::{ErrorKind, Result};
use crate::json::parse_json;
use crate::selection::Selection;
use crate::source::{Budget, Source, refuse_lfs_pointer};
use crate::{Loader, Map, Model, Warning, decode_text, gltf, ldtk, map, obj, tiled};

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

    /// What was guessed or left unread, and may change what is solid.
    pub fn warnings(&self) -> &[Warning] {
        match self {
            Self::Map(map) => map.warnings(),
            Self::Model(model) => model.warnings(),
        }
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

impl Loader {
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
        let format = Format::of(path, bytes)?;
        self.check_dimensions(!matches!(format, Format::Obj | Format::Gltf))?;
        if self.scene.is_some() && !matches!(format, Format::Gltf) {
            return Err(ErrorKind::BadOption.error("a choice of scene needs a glTF file"));
        }
        let (mut levels, mut warnings) = (Selection::new("levels", &self.levels), Vec::new());
        let layers = match format {
            Format::Obj => return obj::read(bytes, &mut source.budget)?.finish(self, path).map(Level::Model),
            Format::Gltf => return gltf::read(path, bytes, source, self)?.finish(self, path).map(Level::Model),
            Format::Tiled => tiled::read(path, bytes, source, DVec2::ZERO)?,
            Format::World => tiled::world::read(path, bytes, source, &mut levels, &mut warnings)?,
            Format::Ldtk => ldtk::read(path, bytes, source, &mut levels)?,
        };
        levels.finish()?;
        map::assemble(layers, warnings, self, path, &mut source.budget).map(Level::Map)
    }
}

enum Format {
    Obj,
    Gltf,
    Tiled,
    World,
    Ldtk,
}

impl Format {
    fn of(path: &Path, bytes: &[u8]) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("obj") => Ok(Self::Obj),
            Some("gltf" | "glb") => Ok(Self::Gltf),
            Some("tmx" | "tmj") => Ok(Self::Tiled),
            Some("world") => Ok(Self::World),
            Some("ldtk" | "ldtkl") => Ok(Self::Ldtk),
            _ => Self::of_contents(bytes)?.ok_or_else(|| {
                ErrorKind::Unsupported
                    .error("is not a level: expected OBJ, glTF, GLB, Tiled (.tmx, .tmj, .world) or LDtk")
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
            maps: Option<IgnoredAny>,
            patterns: Option<IgnoredAny>,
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
        let world = keys.maps.or(keys.patterns).map(|_| Self::World);
        Ok(keys.asset.map(|_| Self::Gltf).or(ldtk).or(keys.layers.map(|_| Self::Tiled)).or(world))
    }
}
