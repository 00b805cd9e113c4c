//! Why a call was refused.

use crate::{BodyId, GeometryError, HitboxId};

/// Why a call was refused. The world is then as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shape or a number is not valid.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// No body has this id, or no longer has.
    #[error("there is no body {0}")]
    NoSuchBody(BodyId),
    /// The id that was asked for is in use.
    #[error("there is already a body {0}")]
    IdInUse(BodyId),
    /// The change would put a body more than a skin deep in a wall, or take it through one.
    #[error("there is no room for body {body}: body {obstacle} is in the way")]
    #[non_exhaustive]
    NoRoom {
        /// The body that was to be changed, or the id that a new one would have had.
        body: BodyId,
        /// What is in the way.
        obstacle: BodyId,
    },
    /// The call is not for this kind of body.
    #[error("body {body} is not {needed}")]
    #[non_exhaustive]
    WrongKind {
        /// The body that was named.
        body: BodyId,
        /// What it would have to be.
        needed: &'static str,
    },
    /// No hitbox or hurtbox has this id, or no longer has.
    #[error("there is no hitbox {0}")]
    NoSuchHitbox(HitboxId),
    /// The tick is in the future, or no longer or never was recorded.
    #[error(
        "tick {tick} is outside the history, which holds ticks {oldest} to {newest}; Settings::history sets its length"
    )]
    #[non_exhaustive]
    OutsideHistory {
        /// The tick that was asked for.
        tick: f64,
        /// The oldest that can be rewound to.
        oldest: u64,
        /// The present one.
        newest: u64,
    },
    /// Anything else, in words.
    #[error("{0}")]
    Invalid(&'static str),
}
