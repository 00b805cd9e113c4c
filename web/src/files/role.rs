//! What a dropped file is for.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

/// Keys that a JSON level has at the top, and a scene or a tileset lacks.
const LEVEL_KEYS: [&[&str]; 4] = [&["asset"], &["layers", "tilewidth"], &["defs"], &["layerInstances"]];

/// From most to least likely to be the one to open.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Scene,
    /// A Tiled world, which refers to levels.
    World,
    Level,
    /// One level of an LDtk project, which the project may refer to.
    PartOfLevel,
    /// TOML or JSON that does not look like a scene. If there is nothing else, the scene's reader says what it lacks.
    Unknown,
    Other,
}

impl Role {
    pub fn of(path: &str, contents: &[u8]) -> Self {
        match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "toml" if muro_levels::decode_text(contents).contains("dimensions") => Self::Scene,
            "toml" => Self::Unknown,
            "json" => Self::of_json(&muro_levels::decode_text(contents)),
            "world" => Self::World,
            "obj" | "gltf" | "glb" | "tmx" | "tmj" | "ldtk" => Self::Level,
            "ldtkl" => Self::PartOfLevel,
            _ => Self::Other,
        }
    }

    pub fn opens(self) -> bool {
        self < Self::Unknown
    }

    /// Broken JSON is known by the keys in its text, so that the right reader says what is wrong with it.
    fn of_json(text: &str) -> Self {
        let keys = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text);
        let has = |key: &&str| {
            keys.as_ref().map_or_else(|_| text.contains(&format!("\"{key}\"")), |keys| keys.contains_key(*key))
        };
        if has(&"dimensions") {
            Self::Scene
        } else if ["maps", "type"].iter().all(has) {
            Self::World
        } else if LEVEL_KEYS.iter().any(|keys| keys.iter().all(has)) || (keys.is_err() && has(&"layers")) {
            Self::Level
        } else if has(&"tilewidth") {
            Self::Other
        } else {
            Self::Unknown
        }
    }
}
