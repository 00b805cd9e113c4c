//! The visitor's own scene or level.

mod level;
mod scene;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Result;
use crate::exhibit::Exhibit;

/// WebAssembly has 4 GiB in all, and shapes take several times what their file does.
const MEMORY_LIMIT: usize = 256 << 20;
const LEVEL_ENDINGS: [&str; 7] = ["obj", "gltf", "glb", "tmx", "tmj", "ldtk", "ldtkl"];
/// Keys that a JSON level has at the top, and a scene or a tileset lacks.
const LEVEL_KEYS: [&str; 4] = ["asset", "layers", "defs", "layerInstances"];

/// The exhibit's [`About`](crate::exhibit::About) as JSON, and the exhibit.
pub type Opened = (serde_json::Value, Box<dyn Exhibit>);

/// What a file is for, from most to least likely to be the one to open.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Scene,
    Level,
    /// One level of an LDtk project, which the project may refer to.
    PartOfLevel,
    Other,
}

/// Files by name. A browser does not tell their folders.
#[derive(Clone, Default)]
pub struct Files(BTreeMap<String, (Role, Arc<Vec<u8>>)>);

impl Files {
    pub fn add(&mut self, name: String, contents: Vec<u8>) -> Result {
        if self.0.contains_key(&name) {
            Err(format!("two files are named {name}"))?;
        }
        self.0.insert(name.clone(), (role(&name, &contents), contents.into()));
        Ok(())
    }

    /// Opens the scene, or else the level. The other files are there for it to refer to.
    pub fn open(&self, knobs: Option<Vec<f64>>) -> Result<Opened> {
        let (name, (role, contents)) = self.0.iter().min_by_key(|(_, file)| file.0).ok_or("there is no file")?;
        match role {
            Role::Scene => scene::open(name, contents, self),
            Role::Level | Role::PartOfLevel => level::open(name, contents, self, knobs),
            Role::Other => Err(format!(
                "{name} is neither a scene (.toml, .json) nor a level (.obj, .gltf, .glb, .tmx, .tmj, .ldtk)"
            ))?,
        }
    }

    /// The file that a path refers to, whatever its folder and letter case.
    fn find(&self, path: &str) -> Option<Vec<u8>> {
        let name = path.rsplit(['/', '\\']).next()?;
        let in_any_case = || self.0.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, file)| file);
        self.0.get(name).or_else(in_any_case).map(|(_, contents)| contents.to_vec())
    }
}

fn role(name: &str, contents: &[u8]) -> Role {
    match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "toml" => Role::Scene,
        "ldtkl" => Role::PartOfLevel,
        "json" => {
            match serde_json::from_str::<BTreeMap<String, serde::de::IgnoredAny>>(&muro_levels::decode_text(contents)) {
                Ok(keys) if LEVEL_KEYS.iter().any(|&key| keys.contains_key(key)) => Role::Level,
                Ok(keys) if keys.contains_key("type") || keys.contains_key("tilewidth") => Role::Other,
                // The scene's reader says what is wrong with it.
                _ => Role::Scene,
            }
        }
        ending if LEVEL_ENDINGS.contains(&ending) => Role::Level,
        _ => Role::Other,
    }
}
