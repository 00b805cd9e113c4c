//! What the loaders of both dimensions have in common.

use crate::failure::{Failure, Result, Status};
use crate::values::{Bytes, Json, Path};
use muro::{BodyDef, Checkpoint, Dim, World};
use muro_levels::{Convention, Level, Loader, Properties, Property};
use serde_json::{Value, json};

choice! {
    /// A way in which some tools mark what is solid.
    Convention { Collision, Walkable, Tags, Godot, Unreal, Extras, Colliders, Skins, }
}

definition! {
    /// How to load a level. Names ignore letter case, and `*` in one stands for any text. In 2D a name is that of a layer, a
    /// group, an IntGrid value or an object, or the class of a layer, tile or object. In 3D it is that of a part, its mesh or a
    /// material. A name that matches nothing is an error.
    LoadOptions {}
    for Loader as loader {
        scale: f64,
        solid: Vec<String>,
        ignore: Vec<String>,
        one_way: Vec<String>,
        sensors: Vec<String>,
        tile_kinds: bool,
        y_down: bool,
        levels: Vec<String>,
        memory_limit: usize,
        also_solid: Vec<String>,
        follow: Vec<Convention>,
        scene: String,
        z_up: bool,
    }
}

definition! {
    /// A file that is in memory.
    File {
        /// Its name, with forward slashes. That of a file which the level refers to begins with the level's folder.
        path: Path,
        /// Its contents.
        contents: Bytes,
    }
}

/// The files that a level refers to and that are not among `others`. One that is added may refer to more, so ask until none is
/// new. A file may be named under two spellings, of which one is enough.
pub fn wanted_files(level: File, others: Option<Vec<File>>, options: LoadOptions) -> Result<Vec<String>> {
    let mut wanted = Vec::new();
    _ = parse(&level, others, &options, &mut wanted);
    Ok(wanted)
}

/// Loads a level from memory, and notes the files that it asked for in vain.
pub(super) fn parse(
    level: &File,
    others: Option<Vec<File>>,
    options: &LoadOptions,
    wanted: &mut Vec<String>,
) -> Result<Level> {
    let resolve = |path: &str| {
        let file = others.iter().flatten().find(|file| file.path == path);
        wanted.extend(file.is_none().then(|| path.into()));
        file.map(|file| file.contents.clone())
    };
    Ok(options.apply(Loader::new())?.load_bytes(&level.path, &level.contents, resolve)?)
}

#[cfg(not(target_family = "wasm"))]
pub(super) fn load(path: &str, options: &LoadOptions) -> Result<Level> {
    Ok(options.apply(Loader::new())?.load(path)?)
}

pub(super) fn other_dimension(path: &str, found: &str) -> Failure {
    Failure::new(Status::Level, "WRONG_DIMENSIONS", format!("{path} is a {found}"))
}

/// The bytes that `add_level` takes.
pub(super) fn pack<D: Dim>(bodies: impl IntoIterator<Item = BodyDef<D>>) -> Result<Bytes> {
    let mut world = World::<D>::new();
    bodies.into_iter().try_for_each(|body| world.add(body).map(drop))?;
    Ok(world.save().to_snapshot(&Checkpoint::default()))
}

pub(super) fn warnings(level: &Level) -> Vec<String> {
    level.warnings().iter().map(ToString::to_string).collect()
}

pub(super) fn as_json(properties: &Properties) -> Json {
    table(properties).to_string()
}

fn table(properties: &Properties) -> Value {
    properties.iter().map(|(name, property)| (name.clone(), value(property))).collect()
}

fn value(property: &Property) -> Value {
    match property {
        Property::Bool(flag) => json!(flag),
        Property::Number(number) => json!(number),
        Property::Text(text) => json!(text),
        Property::Point(point) => json!({ "x": point.x, "y": point.y }),
        Property::List(items) => items.iter().map(value).collect(),
        Property::Table(properties) => table(properties),
        _ => Value::Null,
    }
}
