//! Why a call was refused.

use muro::{BodyId, Error, GeometryError, SnapshotError};
use muro_levels::{ErrorKind, LevelError};

/// The result of a call.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// The broad outcome of a call. The numbers are those of `muro_status` in C, and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    /// The call did its work.
    Ok = 0,
    /// An argument is out of range, or the call does not suit the body.
    Invalid = 1,
    /// An id names nothing, or no longer does.
    NotFound = 2,
    /// The change would put a body in a wall.
    NoRoom = 3,
    /// The world, shape or other object has been closed.
    Closed = 4,
    /// A snapshot could not be read or written.
    Snapshot = 5,
    /// A level could not be loaded.
    Level = 6,
    /// Muro itself is at fault.
    Internal = 7,
}

/// A refusal, as every language reports it.
#[derive(Clone, Debug)]
pub struct Failure {
    /// Its broad cause.
    pub status: Status,
    /// A name for its cause that stays the same in later releases.
    pub code: String,
    /// Its cause in words.
    pub message: String,
    /// The option or argument at fault. It is empty if the fault lies with none.
    pub field: String,
}

impl Failure {
    pub(crate) fn new(status: Status, code: &str, message: impl ToString) -> Self {
        Self { status, code: code.into(), message: message.to_string(), field: String::new() }
    }

    /// A fault in one option or argument. `complaint` goes on from its name, as "must be a number" does.
    pub fn in_field(code: &str, field: &str, complaint: &str) -> Self {
        Self { field: field.into(), ..Self::new(Status::Invalid, code, format!("`{field}` {complaint}")) }
    }

    /// As the engine's refusal of a body that is not what a call needs.
    pub(crate) fn wrong_kind(body: BodyId, needed: &str) -> Self {
        Self::new(Status::Invalid, "WRONG_KIND", format!("body {body} is not {needed}"))
    }

    pub(crate) fn internal(cause: impl ToString) -> Self {
        Self::new(Status::Internal, "INTERNAL", format!("Muro has a fault: {}", cause.to_string()))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::NoSuchBody(_) | Error::NoSuchJoint(_) | Error::NoSuchHitbox(_) | Error::NoSuchCollider(_) => {
                Status::NotFound
            }
            Error::NoRoom { .. } => Status::NoRoom,
            _ => Status::Invalid,
        };
        Self { field: error.field().unwrap_or_default(), ..Self::new(status, error.code(), &error) }
    }
}

impl From<GeometryError> for Failure {
    fn from(error: GeometryError) -> Self {
        Error::from(error).into()
    }
}

impl From<SnapshotError> for Failure {
    fn from(error: SnapshotError) -> Self {
        let code = match &error {
            SnapshotError::Io(_) => "SNAPSHOT_IO",
            SnapshotError::NotASnapshot => "NOT_A_SNAPSHOT",
            SnapshotError::Damaged => "SNAPSHOT_DAMAGED",
            SnapshotError::UnknownVersion { .. } => "UNKNOWN_VERSION",
            SnapshotError::WrongDimensions { .. } => "WRONG_DIMENSIONS",
            SnapshotError::DifferentLevel => "DIFFERENT_LEVEL",
            _ => "SNAPSHOT_INVALID",
        };
        Self::new(Status::Snapshot, code, error)
    }
}

impl From<LevelError> for Failure {
    fn from(error: LevelError) -> Self {
        let code = match error.kind() {
            ErrorKind::Unreadable => "LEVEL_UNREADABLE",
            ErrorKind::Unsupported => "LEVEL_UNSUPPORTED",
            ErrorKind::TooLarge => "LEVEL_TOO_LARGE",
            ErrorKind::Empty => "LEVEL_EMPTY",
            ErrorKind::BadOption => "LEVEL_BAD_OPTION",
            _ => "LEVEL_MALFORMED",
        };
        Self::new(Status::Level, code, error)
    }
}
