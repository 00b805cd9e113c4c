//! Checkpoints as bytes and as files.
//!
//! A snapshot is [`MAGIC`], the version, the content, and a CRC-32 of all that. The two numbers are four bytes each,
//! lowest first. The content is a [`format::Snapshot`] and its [`format::Additions`], in postcard.

mod additions;
mod bodies;
mod colliders;
mod combat;
mod format;
mod joints;
mod level;
mod numbers;
mod shapes;
mod world;

use crate::base::Error;
use crate::state::checkpoint::Checkpoint;
use muro_geometry::{Dim, GeometryError};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

const MAGIC: &[u8; 8] = b"MUROSNAP";

/// Why a snapshot could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The bytes do not begin as a snapshot does.
    #[error("this is not a Muro snapshot")]
    NotASnapshot,
    /// The checksum does not match.
    #[error("the snapshot is damaged or cut short: its checksum does not match")]
    Damaged,
    /// A later release wrote it.
    #[error("the snapshot has format version {0}, which needs a later release of Muro")]
    #[non_exhaustive]
    UnknownVersion(u32),
    /// It is of a world with this other number of dimensions.
    #[error("the snapshot is of a {0}D world")]
    #[non_exhaustive]
    WrongDimensions(u8),
    /// The level's static bodies are not those that it was written against.
    #[error("the snapshot is of a different level: the static bodies are not the same")]
    DifferentLevel,
    /// The checksum matches, but no world could be in this state.
    #[error("the snapshot is not valid: {0}")]
    Invalid(Error),
}

impl From<Error> for SnapshotError {
    fn from(error: Error) -> Self {
        Self::Invalid(error)
    }
}

impl From<GeometryError> for SnapshotError {
    fn from(error: GeometryError) -> Self {
        Self::Invalid(error.into())
    }
}

/// Snapshots, with the `snapshot` feature.
///
/// A snapshot leaves out the *level*: a checkpoint that the game can make again, usually just after it has added its
/// static bodies. Only those count, and whatever has happened to them since is stored. Against
/// [`Checkpoint::default`], a snapshot holds everything.
///
/// ```
/// use muro::d2::{BodyDef, Checkpoint, Shape, World};
///
/// let mut world = World::new();
/// world.add_bounds([-5.0, 0.0], [5.0, 5.0])?;
/// let level = world.save();
/// world.add(BodyDef::dynamic(Shape::ball(0.5)?).at([0.0, 2.0]))?;
/// world.step();
/// let bytes = world.save().to_snapshot(&level);
///
/// let mut resumed = World::new();
/// resumed.restore(&Checkpoint::from_snapshot(&bytes, &level)?);
/// assert_eq!(resumed.state_hash(), world.state_hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl<D: Dim> Checkpoint<D> {
    /// This state as bytes that every later release can read, on any platform. The last tick's events are left out.
    pub fn to_snapshot(&self, level: &Self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &format::VERSION.to_le_bytes(), &encode(&world::store(self, level))].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The state in a snapshot, for [`World::restore`](crate::World::restore). In the release that wrote it, the world
    /// then goes on bit for bit.
    pub fn from_snapshot(bytes: &[u8], level: &Self) -> Result<Self, SnapshotError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(SnapshotError::NotASnapshot)?;
        let (version, rest) = rest.split_first_chunk().ok_or(SnapshotError::Damaged)?;
        let (content, checksum) = rest.split_last_chunk().ok_or(SnapshotError::Damaged)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() != *checksum {
            return Err(SnapshotError::Damaged);
        }
        match u32::from_le_bytes(*version) {
            1 => world::load(decode(content)?, None, level),
            format::VERSION => {
                let (snapshot, additions) = decode(content)?;
                world::load(snapshot, Some(additions), level)
            }
            version => Err(SnapshotError::UnknownVersion(version)),
        }
    }

    /// Writes a snapshot to a file. A crash or a full disk leaves the old file as it was.
    pub fn write_snapshot(&self, path: impl AsRef<Path>, level: &Self) -> Result<(), SnapshotError> {
        Ok(replace_file(path.as_ref(), &self.to_snapshot(level))?)
    }

    /// Reads a snapshot from a file.
    pub fn read_snapshot(path: impl AsRef<Path>, level: &Self) -> Result<Self, SnapshotError> {
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        // Some other file may be huge, or have no end.
        Read::take(&mut file, MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == MAGIC {
            file.read_to_end(&mut bytes)?;
        }
        Self::from_snapshot(&bytes, level)
    }
}

fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("the stored form has only lists of known length, and a vector takes any")
}

fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(Error::Invalid("its content does not have the form of its version")),
    }
}

/// Writes beside the file and then renames, which is atomic within one folder.
fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a symbolic link, the target is replaced and the link stays.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "the path is not that of a regular file"));
    }
    // Opened here, the draft has the permissions of any new file. `tempfile` would make it private to the user.
    let create = |draft: &Path| File::create_new(draft);
    let folder = path.with_file_name(".");
    let mut draft = tempfile::Builder::new().prefix(".snapshot-").suffix(".part").make_in(folder, create)?;
    let file = draft.as_file_mut();
    // Not every file system has permissions.
    _ = old.map(|old| file.set_permissions(old.permissions()));
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(draft.into_temp_path().persist(path)?)
}
