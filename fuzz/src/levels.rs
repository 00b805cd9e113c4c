//! Loads a level of any format, as it is and with every convention and option, and makes its shapes.
//!
//! The input is the level, and then each file that it refers to after a line `=== NAME`.

use muro_levels::{Convention, ErrorKind, Level, Loader, Map, Model};

const SEPARATOR: &[u8] = b"\n=== ";
/// Far below the fuzzer's own limit, so that it notices memory that the loader does not count.
const MEMORY_LIMIT: usize = 1 << 20;

pub fn check(bytes: &[u8]) {
    let loaders = match load(&Loader::new(), bytes) {
        Some(Level::Map(map)) => map_loaders(&map),
        Some(Level::Model(model)) => model_loaders(&model),
        None => return,
    };
    for loader in &loaders {
        load(loader, bytes);
    }
}

/// A name that matches nothing is refused, so the options take theirs from the level.
fn map_loaders(map: &Map) -> [Loader; 3] {
    use Convention::{Collision, Tags, Walkable};
    let first = map.layers().first().map(|layer| layer.name.as_str());
    let last = map.layers().last().map(|layer| layer.name.as_str());
    let level = map.layers().last().and_then(|layer| layer.level.as_deref());
    [
        Loader::new().follow([Collision, Walkable, Tags]).tile_kinds(true),
        Loader::new().also_solid(["*"]).one_way(first).sensors(last).y_down(true).scale(0.1),
        Loader::new().solid(last).ignore(first).levels(level),
    ]
}

fn model_loaders(model: &Model) -> [Loader; 3] {
    use Convention::{Colliders, Extras, Godot, Skins, Unreal};
    let first = model.parts().first().map(|part| part.name.as_str());
    let last = model.parts().last().map(|part| part.name.as_str());
    [
        Loader::new().follow([Godot, Unreal, Extras, Colliders, Skins]).z_up(true),
        Loader::new().also_solid(["*"]).scene("1").scale(0.1),
        Loader::new().solid(first).ignore(last),
    ]
}

fn load(loader: &Loader, bytes: &[u8]) -> Option<Level> {
    let ((level, others), loader) = (split(bytes, SEPARATOR), loader.clone().memory_limit(MEMORY_LIMIT));
    let load = |name| loader.load_bytes(name, level, |path| find(others, path));
    // Every format but OBJ is known by its contents.
    let level = match load("level") {
        Err(error) if error.kind() == ErrorKind::Unsupported => load("level.obj"),
        level => level,
    };
    match &level {
        Ok(Level::Map(map)) => {
            assert!(map.bounds().iter().all(|corner| corner.is_finite()));
            drop(map.colliders());
        }
        Ok(Level::Model(model)) => {
            assert!(model.bounds().iter().all(|corner| corner.is_finite()));
            assert!((0..model.triangles().len()).all(|triangle| model.part_of(triangle as _).is_some()));
            drop(model.shape());
        }
        Err(error) => assert!(!error.path().as_os_str().is_empty(), "no file is named: {error}"),
    }
    level.ok().inspect(|level| assert!(level.landmarks().iter().all(|landmark| landmark.position.is_finite())))
}

fn find(mut files: &[u8], path: &str) -> Option<Vec<u8>> {
    while !files.is_empty() {
        let file;
        (file, files) = split(files, SEPARATOR);
        let (name, contents) = split(file, b"\n");
        if name == path.as_bytes() {
            return Some(contents.to_vec());
        }
    }
    None
}

fn split<'a>(bytes: &'a [u8], separator: &[u8]) -> (&'a [u8], &'a [u8]) {
    let at = bytes.windows(separator.len()).position(|window| window == separator);
    at.map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + separator.len()..]))
}
