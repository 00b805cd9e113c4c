//! Loads a level of any format, as it is and with every convention, and makes its shapes.
//!
//! The input is the level, and then each file that it refers to after a line `=== NAME`.

use muro_levels::{Convention, ErrorKind, Level, Loader};

const SEPARATOR: &[u8] = b"\n=== ";
/// Far below the fuzzer's own limit, so that it notices memory that the loader does not count.
const MEMORY_LIMIT: usize = 1 << 20;

pub fn check(bytes: &[u8]) {
    use Convention::{Colliders, Collision, Extras, Godot, Skins, Tags, Unreal, Walkable};
    match load(&Loader::new(), bytes) {
        Some(Level::Map(_)) => load(&Loader::new().follow([Collision, Walkable, Tags]), bytes),
        Some(Level::Model(_)) => {
            load(&Loader::new().follow([Godot, Unreal, Extras, Colliders, Skins]).z_up(true), bytes)
        }
        None => None,
    };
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
