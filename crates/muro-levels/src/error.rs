//! Why a level could not be loaded.

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = LevelError> = std::result::Result<T, E>;

/// The broad cause of a [`LevelError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, or one that it refers to, is missing or cannot be read.
    Unreadable,
    /// The file breaks the rules of its format.
    Malformed,
    /// The format, or a feature of it that decides the geometry, is not supported.
    Unsupported,
    /// The level passes a limit on memory, nesting or size.
    TooLarge,
    /// The level has no geometry, or none that is solid.
    Empty,
    /// An option of the [`Loader`](crate::Loader) is out of range, or names nothing in the level.
    BadOption,
}

impl ErrorKind {
    pub(crate) fn error(self, message: impl fmt::Display) -> LevelError {
        LevelError { kind: self, path: PathBuf::new(), line: None, message: message.to_string() }
    }
}

pub(crate) fn malformed(message: impl fmt::Display) -> LevelError {
    ErrorKind::Malformed.error(message)
}

/// What is wrong with a level, and where. It prints as `room.obj, line 3: <message>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError {
    kind: ErrorKind,
    path: PathBuf,
    line: Option<usize>,
    message: String,
}

impl LevelError {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault: the level, or a file that it refers to. It is empty for a mesh that came from no file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line in that file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Names the file, unless a file further down the chain of references already has the blame.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        if self.path.as_os_str().is_empty() { Self { path: path.to_owned(), ..self } } else { self }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Names the part of the file that was being read.
    pub(crate) fn within(self, part: impl fmt::Display) -> Self {
        if self.path.as_os_str().is_empty() {
            Self { message: format!("{part}: {}", self.message), ..self }
        } else {
            self
        }
    }
}

impl fmt::Display for LevelError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.as_os_str().is_empty() {
            return formatter.write_str(&self.message);
        }
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(formatter, ", line {line}")?;
        }
        write!(formatter, ": {}", self.message)
    }
}

impl std::error::Error for LevelError {}
