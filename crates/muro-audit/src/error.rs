//! Why an audit cannot begin.

/// Why an audit cannot begin.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AuditError {
    /// A number, a shape or a setting is not valid.
    #[error(transparent)]
    Invalid(#[from] muro::Error),
    /// No wall has any geometry.
    #[error("the level has nothing solid")]
    Empty,
    /// The probe does not fit at the start.
    #[error("the probe starts inside `{wall}`, by {depth:.3}")]
    StartInWall {
        /// The name of the wall.
        wall: String,
        /// How far they overlap.
        depth: f64,
    },
    /// A flying probe starts outside the level's bounds, or a walking one falls past them.
    #[error("the probe starts outside the level's bounds, so nothing holds it in")]
    StartOutside,
    /// The start is not in the [region](crate::Audit::region).
    #[error("the probe starts outside the region to search")]
    StartOutsideRegion,
    /// The probe touches a [kill volume](crate::Audit::kill_volumes) at the start, or falls into one from there.
    #[error("the probe starts in or over a kill volume")]
    StartIsDeadly,
}

impl From<muro::GeometryError> for AuditError {
    fn from(error: muro::GeometryError) -> Self {
        Self::Invalid(error.into())
    }
}

pub(crate) type Result<T> = std::result::Result<T, AuditError>;

pub(crate) fn ensure(holds: bool, otherwise: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(muro::Error::Invalid(otherwise).into()) }
}
