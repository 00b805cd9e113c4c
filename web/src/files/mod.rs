//! The visitor's own scene or level.

mod desk;
mod level;
mod role;
mod scene;
mod start;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::exhibit::Exhibit;
pub use desk::{Desk, FileRequest};
use role::Role;

/// WebAssembly has 4 GiB in all, and shapes take several times what their file does.
const MEMORY_LIMIT: usize = 256 << 20;

/// What the visitor has chosen. Whatever is left out is at its default.
#[derive(Deserialize)]
pub struct Wishes {
    pub knobs: Option<Vec<f64>>,
    /// The path of the file to open.
    pub file: Option<String>,
    /// Coordinates, or the name of a landmark.
    pub start: Option<String>,
}

/// An exhibit, and what the page says about it.
#[derive(Serialize)]
pub struct Opened {
    /// Its [`About`](crate::exhibit::About).
    about: serde_json::Value,
    warnings: Vec<String>,
    /// For a level: where the walker starts, and the names of the landmarks.
    start: Option<(Vec<f64>, Vec<String>)>,
    #[serde(skip)]
    pub exhibit: Box<dyn Exhibit>,
}

/// Files by their paths within what was dropped.
#[derive(Clone, Default)]
pub struct Files {
    files: BTreeMap<String, (Role, Arc<Vec<u8>>)>,
    /// The names, in lower case, of the files that the last attempt to open failed for lack of.
    missing: Arc<Mutex<BTreeSet<String>>>,
    /// The file of that attempt.
    tried: Option<String>,
}

impl Files {
    pub fn add(&mut self, path: String, contents: Vec<u8>) -> Result {
        if self.files.contains_key(&path) {
            Err(format!("two files are named {path}"))?;
        }
        self.files.insert(path.clone(), (Role::of(&path, &contents), contents.into()));
        Ok(())
    }

    /// Takes a new drop. It is added if it may be what was missing, and otherwise replaces these files.
    pub fn take(&mut self, drop: Self) {
        let missing = self.missing().clone();
        let has_missing = drop.files.keys().any(|path| missing.contains(&name_of(path)));
        let has_own = drop.files.values().any(|(role, _)| role.opens());
        if has_missing || !(missing.is_empty() || has_own) {
            self.files.extend(drop.files);
        } else {
            *self = drop;
        }
    }

    /// Opens the file that is wished for or was tried last, or else the likeliest. The others are there for it to refer to.
    pub fn open(&mut self, wishes: Wishes) -> Result<Opened> {
        let likeliest = self.files.iter().min_by_key(|(path, file)| (file.0, path.matches('/').count()));
        let path = wishes.file.clone().or(self.tried.take()).or(likeliest.map(|(path, _)| path.clone()));
        let path = path.ok_or("there is no scene or level among these files")?;
        let (role, contents) = self.files.get(&path).cloned().ok_or("there is no such file")?;
        self.missing().clear();
        self.tried = Some(path.clone());
        let opened = match role {
            Role::Scene | Role::Unknown => scene::open(&path, &contents, self),
            Role::World | Role::Level | Role::PartOfLevel => level::open(&path, &contents, self, wishes),
            Role::Other => Err(format!(
                "{path} is neither a scene (.toml, .json) nor a level (.obj, .gltf, .glb, .tmx, .tmj, .world, .ldtk)"
            ))?,
        };
        let lacks_a_file = !self.missing().is_empty();
        let opened = opened
            .map_err(|error| if lacks_a_file { format!("{error}. Drop that file too.").into() } else { error })?;
        self.missing().clear();
        Ok(opened)
    }

    /// The paths of the scenes and levels, and of the one that was opened last.
    pub fn choices(&self) -> (Vec<&str>, Option<&str>) {
        let openable = self.files.iter().filter(|(_, (role, _))| role.opens());
        (openable.map(|(path, _)| path.as_str()).collect(), self.tried.as_deref())
    }

    fn missing(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The file whose path ends most like this one, in any letter case. Files that are dropped singly have no folder.
    fn find(&self, path: &str) -> Option<Vec<u8>> {
        let steps = |path: &str| path.rsplit(['/', '\\']).map(str::to_lowercase).collect::<Vec<_>>();
        let wanted = steps(path);
        let likeness = |own: &str| {
            let own = steps(own);
            (own.iter().zip(&wanted).take_while(|(a, b)| a == b).count(), own == wanted)
        };
        let found = self.files.iter().filter(|(own, _)| name_of(own) == wanted[0]);
        let found = found.max_by_key(|(own, _)| (likeness(own), *own == path));
        if found.is_none() {
            self.missing().insert(name_of(path));
        }
        found.map(|(_, (_, contents))| contents.to_vec())
    }
}

/// Without its folder, in lower case.
fn name_of(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase()
}
