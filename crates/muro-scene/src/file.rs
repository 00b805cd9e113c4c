//! A scene together with where it came from.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use muro_levels::{Level, Loader};

use crate::document::{Document, DocumentError};
use crate::format::Scene;
use crate::mistake::{Mistake, Result};

/// A [`Scene`], with the text that its mistakes are reported in and the place that its levels are loaded from.
#[derive(Clone, Debug)]
pub struct SceneFile {
    scene: Scene,
    document: Document,
    /// `None` if levels are on disk.
    files: Option<BTreeMap<PathBuf, Vec<u8>>>,
}

impl SceneFile {
    /// Reads a TOML or JSON file. Its levels are loaded from disk, relative to it.
    pub fn open(path: impl AsRef<Path>) -> std::result::Result<Self, DocumentError> {
        Self::parse(Document::open(path)?, None)
    }

    /// Takes a scene from memory; `path` picks the format and appears in errors. The disk is never touched: give its
    /// levels with [`with_file`](Self::with_file).
    pub fn from_text(path: impl AsRef<Path>, text: &str) -> std::result::Result<Self, DocumentError> {
        Self::parse(Document::from_bytes(path, text.as_bytes()), Some(BTreeMap::new()))
    }

    /// Takes a scene that a program made. Its levels are loaded from disk, as if it were saved at `path`.
    pub fn from_scene(path: impl AsRef<Path>, scene: Scene) -> Self {
        Self { scene, document: Document::from_bytes(path, b""), files: None }
    }

    /// Supplies a level, or a file that a level refers to, under its path relative to the scene. From then on no
    /// level is loaded from disk.
    #[must_use]
    pub fn with_file(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.get_or_insert_default().insert(tidy(path.as_ref()), contents.into());
        self
    }

    /// The scene.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene, to change before it is run.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// Where it came from.
    pub fn path(&self) -> &Path {
        self.document.path()
    }

    fn parse(
        document: Document,
        files: Option<BTreeMap<PathBuf, Vec<u8>>>,
    ) -> std::result::Result<Self, DocumentError> {
        let scene: Scene = document.parse()?;
        if !(2..=3).contains(&scene.dimensions) {
            return Err(document.error_at("dimensions", "must be 2 or 3"));
        }
        Ok(Self { scene, document, files })
    }

    pub(crate) fn locate(&self, mistake: Mistake) -> DocumentError {
        self.document.error_at(&mistake.key, mistake.message)
    }

    pub(crate) fn load_level(&self, loader: &Loader, path: &str) -> Result<Level> {
        let path = path.replace('\\', "/");
        let Some(files) = &self.files else {
            return Ok(loader.load(self.path().parent().unwrap_or(Path::new("")).join(path))?);
        };
        let find = |path: &str| files.get(&tidy(Path::new(path)));
        let bytes = find(&path).ok_or_else(|| Mistake::new("", format!("{path} was not given with the scene")))?;
        Ok(loader.load_bytes(&path, bytes, |other| find(other).cloned())?)
    }
}

/// The path with `.` and `..` worked out, so that each file has one spelling.
fn tidy(path: &Path) -> PathBuf {
    let mut steps = Vec::new();
    for step in path.components().filter(|step| *step != Component::CurDir) {
        match (step, steps.last()) {
            (Component::ParentDir, Some(Component::Normal(_))) => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.into_iter().collect()
}
