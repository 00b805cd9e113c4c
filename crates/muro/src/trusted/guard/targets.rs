//! The poses that a game sends kinematic bodies to, and how one that was held up catches up with them.

use crate::base::lists::reusing_clone;
use crate::base::tolerance::{CATCH_UP, Tolerances};
use crate::base::{BodyId, Keyed, Registry, Twist};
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

impl<D: Dim> Keyed for Chase<D> {
    type Key = BodyId;

    fn key(&self) -> BodyId {
        self.id
    }
}

reusing_clone! {

    #[derive(Debug, Default)]
    pub(crate) struct DriveTargets<D: Dim> {
        /// Where kinematic bodies are to be after the next tick.
        pub list: Registry<(BodyId, Pose<D>)>,
        pub chases: Registry<Chase<D>>,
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
        self.list.get(id).map(|target| target.1)
    }

    pub fn set(&mut self, id: BodyId, pose: Pose<D>) {
        self.list.insert((id, pose));
    }

    /// Drops a body's target, and forgets that it is behind.
    pub fn remove(&mut self, id: BodyId) {
        self.list.remove(id);
        self.chases.remove(id);
    }

    /// Gives each body that has a target the velocity that takes it there in this tick, or if it is behind, that with
    /// which it may catch up.
    pub fn aim(&mut self, bodies: &mut Bodies<D>, tick_rate: f64) {
        for &(id, target) in &*self.list.tidy() {
            let Some(slot) = bodies.slot(id) else { continue };
            let body = &mut bodies[slot as usize];
            let mut chase =
                self.chases.get(id).copied().unwrap_or(Chase { id, last_target: *body.pose, pace: [0.0; 2] });
            let step = way(&std::mem::replace(&mut chase.last_target, target), &target);
            chase.pace = [chase.pace[0].max(step.linear.length()), chase.pace[1].max(step.angular.length())];
            self.chases.insert(chase);
            let left = way(&body.pose, &target);
            let linear = at_most(left.linear, CATCH_UP * chase.pace[0]);
            body.velocity = Twist { linear, angular: at_most(left.angular, CATCH_UP * chase.pace[1]) } * tick_rate;
        }
    }

    /// Stops those bodies at the end of the tick, and forgets their targets.
    pub fn finish(&mut self, bodies: &mut Bodies<D>, tolerances: Tolerances) {
        for &(id, _) in self.list.iter() {
            let Some(slot) = bodies.slot(id) else { continue };
            let body = &mut bodies[slot as usize];
            let velocity = std::mem::replace(&mut body.velocity, Twist::ZERO);
            body.actual_velocity = body.actual_velocity.or((velocity != Twist::ZERO).then_some(velocity));
        }
        self.list.clear();
        self.chases.retain(|chase| {
            bodies.by_id(chase.id).is_some_and(|body| {
                let left = way(&body.pose, &chase.last_target);
                left.linear.length() + left.angular.length() * body.form.extent > tolerances.negligible()
            })
        });
    }
}
