//! The part of the description that is compiled for each dimension.

pub mod bodies;
pub mod bulk;
pub mod characters;
pub mod clock;
pub mod colliders;
pub mod events;
pub mod hitboxes;
pub mod joints;
pub mod queries;
pub mod ragdolls;
pub mod reading;
pub mod saving;
pub mod shapes;
pub mod world;

mod prelude {
    pub(super) use super::super::engine::{self, Aabb, Checkpoint, Pose, Shape, World};
    pub(super) use super::super::{Angular, Cell, Rotation, Vector};
    pub(super) use crate::failure::{Failure, Result};
    pub(super) use crate::shared::definitions::*;
    pub(super) use crate::values::{Bits, Bulk, Bytes};
    pub(super) use muro::{BodyId, BodyKind, ColliderId, Error, GeometryError, HitboxId, JointId, TileKind};
}
