//! Reading and writing many bodies at once. A call that writes does all of its work, or none.

use super::World;
use super::dim::Dim;
use crate::base::{BodyId, Error};
use crate::body::Body;
use muro_geometry::Pose;
use muro_geometry::raw::check;

impl<D: Dim> World<D> {
    /// The bodies that the last tick moved, and the characters that have been moved by hand since, in order of id. A renderer
    /// needs to update no others, apart from those that the game itself has put somewhere. The time that this takes does not grow with the static
    /// or sleeping bodies.
    pub fn moved_bodies(&self) -> impl ExactSizeIterator<Item = &Body<D>> {
        let roster = &self.state.roster;
        let listed = roster.awake.iter().chain(&roster.stopped).filter_map(|&slot| self.bodies.occupant(slot));
        let mut moved: Vec<_> = listed.filter(|body| body.previous != *body.pose || body.trails.is_some()).collect();
        moved.sort_unstable_by_key(|body| body.id);
        moved.dedup_by_key(|body| body.id);
        moved.into_iter()
    }

    /// The poses of these bodies, in the same order.
    pub fn poses(&self, ids: &[BodyId]) -> Result<Vec<Pose<D>>, Error> {
        ids.iter().map(|&id| self.body(id).map(Body::pose)).collect()
    }

    /// The velocities and angular velocities of these bodies, in the same order.
    pub fn velocities(&self, ids: &[BodyId]) -> Result<Vec<Velocities<D>>, Error> {
        ids.iter().map(|&id| self.body(id).map(|body| (body.velocity(), body.angular_velocity()))).collect()
    }

    /// [`Self::set_velocity`] and [`Self::set_angular_velocity`] for each of these bodies.
    pub fn set_velocities(&mut self, velocities: &[(BodyId, Velocities<D>)]) -> Result<(), Error> {
        for &(id, (linear, angular)) in velocities {
            check::finite("velocity", linear)?;
            check::finite("angular velocity", angular)?;
            self.movable_slot(id)?;
        }
        velocities.iter().try_for_each(|&(id, (linear, angular))| {
            self.set_velocity(id, linear)?;
            self.set_angular_velocity(id, angular)
        })
    }

    /// [`Self::set_target`] for each of these bodies.
    pub fn set_targets(&mut self, targets: &[(BodyId, Pose<D>)]) -> Result<(), Error> {
        targets.iter().try_for_each(|&(id, pose)| self.checked_target(id, pose).map(drop))?;
        targets.iter().try_for_each(|&(id, pose)| self.set_target(id, pose))
    }

    /// [`Self::set_pose`] for each of these bodies, in this order. It costs a [`save`](Self::save) besides, to go back to if one
    /// has no room.
    pub fn set_poses(&mut self, poses: &[(BodyId, Pose<D>)]) -> Result<(), Error> {
        if let Some(&(body, _)) = poses.iter().find(|(id, _)| self.body(*id).is_ok_and(Body::is_streamed)) {
            return Err(Error::WrongKind { body, needed: "one that saves hold: it is streamed" });
        }
        let before = self.save();
        poses.iter().try_for_each(|&(id, pose)| self.set_pose(id, pose)).inspect_err(|_| self.restore(&before))
    }
}

/// A velocity and an angular velocity.
type Velocities<D> = (<D as muro_geometry::Dim>::Vector, <D as muro_geometry::Dim>::Angular);
