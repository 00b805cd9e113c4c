//! A pose that anybody can read and only the guard can set.

use muro_geometry::{Dim, Pose};
use std::ops::Deref;

/// Where a body is. It is not `Clone`, and only the trusted layers can make one. So the rest of the engine has two ways
/// to move a body: a finished track, and the checks for room.
#[derive(Debug)]
pub(crate) struct Placement<D: Dim>(pub(in crate::trusted) Pose<D>);

impl<D: Dim> Placement<D> {
    /// The pose of a body in a snapshot, which the guard gave it before that was written.
    #[cfg(feature = "snapshot")]
    pub fn from_snapshot(pose: Pose<D>) -> Self {
        Self(pose)
    }
}

impl<D: Dim> Deref for Placement<D> {
    type Target = Pose<D>;

    #[inline(always)]
    fn deref(&self) -> &Pose<D> {
        &self.0
    }
}
