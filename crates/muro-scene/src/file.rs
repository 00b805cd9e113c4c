//! A scene together with where it came from.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use muro_levels::{Level, Loader};

use crate::document::{Document, DocumentError};
use crate::format::Scene;
use crate::mistake::{Mistake, Result, ensure};

/// A [`Scene`], with the text that its mistakes are reported in and the place that its levels are loaded from.
#[derive(Clone, Debug)]
pub struct SceneFile {
    scene: Scene,
    document: Document,
    /// `None` if levels are on disk.
    files: Option<Files>,
    memory_limit: Option<usize>,
}

type Resolver = dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync;

/// Levels in memory.
#[derive(Clone, Default)]
struct Files {
    given: BTreeMap<PathBuf, Vec<u8>>,
    resolver: Option<Arc<Resolver>>,
}

impl Files {
    fn find(&self, path: &str) -> Option<Vec<u8>> {
        self.given.get(&tidy(Path::new(path))).cloned().or_else(|| self.resolver.as_ref()?(path))
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.given.keys()).finish()
    }
}

impl SceneFile {
    /// Reads a TOML or JSON file. Its levels are loaded from disk, relative to it.
    pub fn open(path: impl AsRef<Path>) -> std::result::Result<Self, DocumentError> {
        Self::parse(Document::open(path)?, None)
    }

    /// Takes a scene from memory; `path` picks the format and appears in errors. The disk is never touched: give its
    /// levels with [`with_file`](Self::with_file).
    pub fn from_text(path: impl AsRef<Path>, text: &str) -> std::result::Result<Self, DocumentError> {
        Self::from_bytes(path, text.as_bytes())
    }

    /// As [`from_text`](Self::from_text), for a file's contents in UTF-8, UTF-16 or Latin-1.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> std::result::Result<Self, DocumentError> {
        Self::parse(Document::from_bytes(path, bytes), Some(Files::default()))
    }

    /// Takes a scene that a program made. Its levels are loaded from disk, as if it were saved at `path`.
    pub fn from_scene(path: impl AsRef<Path>, scene: Scene) -> Self {
        Self { scene, document: Document::from_bytes(path, b""), files: None, memory_limit: None }
    }

    /// Supplies a level, or a file that a level refers to, under its path relative to the scene. From then on no
    /// level is loaded from disk.
    #[must_use]
    pub fn with_file(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.get_or_insert_default().given.insert(tidy(path.as_ref()), contents.into());
        self
    }

    /// Supplies a function that gives the contents of any other file, by its path relative to the scene. From then on
    /// no level is loaded from disk.
    #[must_use]
    pub fn with_resolver(mut self, resolve: impl Fn(&str) -> Option<Vec<u8>> + Send + Sync + 'static) -> Self {
        self.files.get_or_insert_default().resolver = Some(Arc::new(resolve));
        self
    }

    /// Sets [`Loader::memory_limit`] for each of its levels.
    #[must_use]
    pub fn with_memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: Some(bytes), ..self }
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

    fn parse(document: Document, files: Option<Files>) -> std::result::Result<Self, DocumentError> {
        let scene: Scene = document.parse()?;
        if !(2..=3).contains(&scene.dimensions) {
            return Err(document.error_at("dimensions", "must be 2 or 3"));
        }
        Ok(Self { scene, document, files, memory_limit: None })
    }

    pub(crate) fn locate(&self, mistake: Mistake) -> DocumentError {
        self.document.error_at(&mistake.key, mistake.message)
    }

    fn load_level(&self, loader: Loader, path: &str) -> Result<Level> {
        let loader = self.memory_limit.into_iter().fold(loader, Loader::memory_limit);
        let path = path.replace('\\', "/");
        let Some(files) = &self.files else {
            let path = self.path().parent().unwrap_or(Path::new("")).join(path);
            // A device or a pipe could block for ever.
            ensure(path.is_file() || !path.exists(), "", format_args!("{} is not a regular file", path.display()))?;
            return Ok(loader.load(path)?);
        };
        let bytes =
            files.find(&path).ok_or_else(|| Mistake::new("", format!("{path} was not given with the scene")))?;
        Ok(loader.load_bytes(&path, &bytes, |other| files.find(other))?)
    }
}

/// A scene file while its world is built, with the warnings of the levels that it has loaded so far.
pub(crate) struct Reading<'a> {
    file: &'a SceneFile,
    warnings: RefCell<BTreeSet<String>>,
}

impl<'a> Reading<'a> {
    pub fn new(file: &'a SceneFile) -> Self {
        Self { file, warnings: RefCell::default() }
    }

    pub fn scene(&self) -> &'a Scene {
        self.file.scene()
    }

    pub fn load_level(&self, loader: Loader, path: &str) -> Result<Level> {
        let level = self.file.load_level(loader, path)?;
        self.warnings.borrow_mut().extend(level.warnings().iter().map(|warning| format!("{path}: {warning}")));
        Ok(level)
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner().into_iter().collect()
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
