//! Where a level's bytes come from, and how much memory they may turn into.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::error::{ErrorKind, LevelError, Result, malformed};

/// The memory that loading may still use. Whatever can grow faster than the file is paid for before it is made.
pub(crate) struct Budget {
    limit: usize,
    left: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { limit, left: limit }
    }

    /// Pays for `count` values of type `T`.
    pub fn spend<T>(&mut self, count: usize) -> Result<()> {
        let left = count.checked_mul(size_of::<T>()).and_then(|bytes| self.left.checked_sub(bytes));
        self.left = left.ok_or_else(|| self.exceeded())?;
        Ok(())
    }

    /// Pays for parsing JSON, in which two bytes can stand for a large struct.
    pub fn spend_on_json(&mut self, text: &[u8]) -> Result<()> {
        self.spend::<[u8; 256]>(text.iter().filter(|&&byte| byte == b'{').count())
    }

    /// The bytes that are still to be had.
    #[cfg(feature = "draco")]
    pub fn left(&self) -> usize {
        self.left
    }

    pub fn exceeded(&self) -> LevelError {
        let mebibytes = self.limit as f64 / f64::from(1 << 20);
        ErrorKind::TooLarge.error(format!("the level needs more than the memory limit of {mebibytes} MiB"))
    }
}

/// Gives the contents of the file at a path with forward slashes.
pub(crate) type Resolver<'a> = &'a mut dyn FnMut(&str) -> Option<Vec<u8>>;

/// Opens files: through a resolver if there is one, or else on disk.
pub(crate) struct Source<'a> {
    pub resolver: Option<Resolver<'a>>,
    pub budget: Budget,
}

impl Source<'_> {
    /// Reads the level itself from disk.
    pub fn read_file(&mut self, path: &Path) -> Result<Vec<u8>> {
        let unreadable = |error: io::Error| ErrorKind::Unreadable.error(format!("cannot be read: {error}"));
        let file = File::open(find_on_disk(path).as_deref().unwrap_or(path)).map_err(unreadable)?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > self.budget.left as u64) {
            return Err(self.budget.exceeded());
        }
        let mut bytes = Vec::new();
        file.take((self.budget.left as u64).saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
        self.budget.spend::<u8>(bytes.len())?;
        Ok(bytes)
    }

    /// The names of the files in the folder of `path`, in order. A resolver cannot list them.
    pub fn names_beside(&self, path: &Path) -> Option<Vec<String>> {
        let entries = self.resolver.is_none().then(|| fs::read_dir(path.with_file_name(".")).ok())??;
        let mut names: Vec<_> = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        Some(names)
    }

    /// Reads the file that `referrer` calls `reference`, and gives its path and contents.
    pub fn follow(&mut self, referrer: &Path, reference: &str) -> Result<(PathBuf, Vec<u8>)> {
        let folder = referrer.parent().unwrap_or(Path::new(""));
        let tidied = reference.trim_matches(|letter| letter <= ' ').replace(['\t', '\n', '\r'], "");
        let mut spellings = vec![reference.into(), percent_decode_str(&tidied).decode_utf8_lossy()];
        spellings.dedup();
        for spelling in spellings {
            let path = folder.join(spelling.replace('\\', "/"));
            let bytes = if let Some(resolver) = &mut self.resolver {
                let Some(bytes) = resolver(&tidy(&path)) else { continue };
                self.budget.spend::<u8>(bytes.len())?;
                bytes
            } else {
                // A device or a pipe could block for ever.
                let Some(found) = find_on_disk(&path).filter(|found| found.is_file()) else { continue };
                self.read_file(&found).map_err(|error| error.in_file(&found))?
            };
            refuse_lfs_pointer(&bytes).map_err(|error| error.in_file(&path))?;
            return Ok((path, bytes));
        }
        Err(ErrorKind::Unreadable.error(format!("refers to `{reference}`, which was not found")).in_file(referrer))
    }
}

/// The path with forward slashes, and with `.` and `..` worked out.
fn tidy(path: &Path) -> String {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            other => tidy.push(other),
        }
    }
    tidy.to_string_lossy().replace('\\', "/")
}

/// Finds a file whose path may be in the wrong letter case, as paths written on Windows and macOS often are.
fn find_on_disk(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for component in path.components() {
        let folder = Path::new(".").join(&found);
        found.push(component);
        if !found.exists() {
            let wanted = component.as_os_str().to_string_lossy().to_lowercase();
            let names = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name());
            found.set_file_name(names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?);
        }
    }
    Some(found)
}

pub(crate) fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(malformed("is a Git LFS pointer, not the file itself: run `git lfs pull`"));
    }
    Ok(())
}

/// Decodes Base64, with or without padding and white space.
pub(crate) fn decode_base64(text: &str) -> Result<Vec<u8>> {
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let digits: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, config);
    engine.decode(digits).map_err(|error| malformed(format!("damaged Base64 data: {error}")))
}
