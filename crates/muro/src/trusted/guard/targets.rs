//! The poses that a game sends kinematic bodies to, and how one that was held up catches up with them.

use crate::base::lists::reusing_clone;
use crate::base::tolerance::{CATCH_UP, Tolerances};
use crate::base::{BodyId, Twist};
use crate::body::Bodies;
use muro_geometry::{Dim, Pose, Rotation, Vector};

/// A body that has not reached its last target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chase<D: Dim> {
    pub id: BodyId,
    pub last_target: Pose<D>,
    /// The greatest shift and turn from one target to the next, since it fell behind.
    pub pace: [f64; 2],
}

reusing_clone! {
    /// Both lists are in order of id.
    #[derive(Debug, Default)]
    pub(crate) struct DriveTargets<D: Dim> {
        /// Where kinematic bodies are to be after the next tick.
        pub list: Vec<(BodyId, Pose<D>)>,
        pub chases: Vec<Chase<D>>,
    }
}

/// The shift and the shorter turn from one pose to another.
fn way<D: Dim>(from: &Pose<D>, to: &Pose<D>) -> Twist<D> {
    let same_way = to.rotation == from.rotation;
    let angular = if same_way { Vector::ZERO } else { to.rotation.after(from.rotation.inverse()).to_radians() };
    Twist { linear: to.position - from.position, angular }
}

fn at_most<V: Vector>(vector: V, length: f64) -> V {
    if vector.length() > length { vector * (length / vector.length()) } else { vector }
}

impl<D: Dim> DriveTargets<D> {
    pub fn get(&self, id: BodyId) -> Option<Pose<D>> {
        self.list.binary_search_by_key(&id, |target| target.0).ok().map(|index| self.list[index].1)
    }

    pub fn set(&mut self, id: BodyId, pose: Pose<D>) {
        match self.list.binary_search_by_key(&id, |target| target.0) {
            Ok(index) => self.list[index].1 = pose,
            Err(place) => self.list.insert(place, (id, pose)),
        }
    }

    /// Drops a body's target, and forgets that it is behind.
    pub fn remove(&mut self, id: BodyId) {
        self.list.retain(|target| target.0 != id);
        self.chases.retain(|chase| chase.id != id);
    }

    /// Gives each body that has a target the velocity that takes it there in this tick, or if it is behind, that with
    /// which it may catch up.
    pub fn aim(&mut self, bodies: &mut Bodies<D>, tick_rate: f64) {
        for &(id, target) in &self.list {
            let Some(slot) = bodies.slot(id) else { continue };
            let body = &mut bodies[slot as usize];
            let index = self.chases.binary_search_by_key(&id, |chase| chase.id).unwrap_or_else(|place| {
                self.chases.insert(place, Chase { id, last_target: *body.pose, pace: [0.0; 2] });
                place
            });
            let chase = &mut self.chases[index];
            let step = way(&std::mem::replace(&mut chase.last_target, target), &target);
            chase.pace = [chase.pace[0].max(step.linear.length()), chase.pace[1].max(step.angular.length())];
            let left = way(&body.pose, &target);
            let linear = at_most(left.linear, CATCH_UP * chase.pace[0]);
            body.velocity = Twist { linear, angular: at_most(left.angular, CATCH_UP * chase.pace[1]) } * tick_rate;
        }
    }

    /// Stops those bodies at the end of the tick, and forgets their targets.
    pub fn finish(&mut self, bodies: &mut Bodies<D>, tolerances: Tolerances) {
        for (id, _) in self.list.drain(..) {
            let Some(slot) = bodies.slot(id) else { continue };
            let body = &mut bodies[slot as usize];
            let velocity = std::mem::replace(&mut body.velocity, Twist::ZERO);
            body.actual_velocity = body.actual_velocity.or((velocity != Twist::ZERO).then_some(velocity));
        }
        self.chases.retain(|chase| {
            bodies.by_id(chase.id).is_some_and(|body| {
                let left = way(&body.pose, &chase.last_target);
                left.linear.length() + left.angular.length() * body.collider.extent > tolerances.negligible()
            })
        });
    }
}
