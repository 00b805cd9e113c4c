//! The motion of kinematic bodies, which is settled before anything else moves. Walls need no certificate, but they can
//! be halted.

use super::leg::Leg;
use crate::base::lists::reusing_clone;
use crate::base::{BodyId, Twist};
use crate::body::{Bodies, Body, BodyKind, Placement};
use crate::index::Indexes;
use muro_geometry::raw::Motion;
use muro_geometry::{Aabb, Dim, Pose, Rotation, Vector};

reusing_clone! {
    /// Where kinematic bodies are to be after the next tick.
    #[derive(Debug, Default)]
    pub(crate) struct DriveTargets<D: Dim> {
        /// In order of id.
        pub list: Vec<(BodyId, Pose<D>)>,
    }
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

    pub fn remove(&mut self, id: BodyId) {
        self.list.retain(|target| target.0 != id);
    }

    /// Gives each body that has a target the velocity that takes it there in this tick.
    pub fn aim(&self, bodies: &mut Bodies<D>, tick_rate: f64) {
        for (id, target) in &self.list {
            let Some(slot) = bodies.slot(*id) else { continue };
            let body = &mut bodies[slot as usize];
            let same_way = target.rotation == body.pose.rotation;
            let angular =
                if same_way { Vector::ZERO } else { target.rotation.after(body.pose.rotation.inverse()).to_radians() };
            body.velocity = Twist { linear: target.position - body.pose.position, angular } * tick_rate;
        }
    }

    /// Stops those bodies at the end of the tick, and forgets their targets.
    pub fn finish(&mut self, bodies: &mut Bodies<D>) {
        for (id, _) in self.list.drain(..) {
            let Some(slot) = bodies.slot(id) else { continue };
            bodies[slot as usize].velocity = Twist::ZERO;
        }
    }
}

/// The legs of the kinematic bodies in one step. The default has none, as between steps.
#[derive(Debug, Default)]
pub(crate) struct Drives<D: Dim> {
    /// Those that move, by slot, each until it halts.
    legs: Vec<(u32, Leg<D>)>,
    /// The solid ones, each with the box around its whole motion.
    swept: Vec<(u32, Aabb<D>)>,
    /// Those that halt before the step ends, and when.
    halts: Vec<(u32, f64)>,
    revision: u32,
}

impl<D: Dim> Drives<D> {
    /// Gives every moving kinematic body its leg, and files it by the box around that.
    pub fn set_out(&mut self, seconds: f64, kinematic: &[u32], bodies: &[Body<D>], indexes: &mut Indexes<D>) {
        self.legs.clear();
        self.swept.clear();
        self.halts.clear();
        self.revision = 0;
        for &slot in kinematic {
            let body = &bodies[slot as usize];
            if !body.is_moving() || body.kind != BodyKind::Kinematic {
                continue;
            }
            let Twist { linear: shift, angular: turn } = body.velocity * seconds;
            let motion = Motion { pivot: body.pose.position, shift, turn };
            self.legs.push((slot, Leg::new(*body.pose, motion, [0.0, 1.0])));
            if body.is_solid() {
                let bounds = body.collider.swept_bounds(&body.pose, shift, turn.length());
                _ = indexes.driven.set(slot, bounds);
                self.swept.push((slot, bounds));
            }
        }
        indexes.driven.refresh();
        indexes.fixed.refresh();
    }

    #[inline(always)]
    pub fn legs(&self) -> &[(u32, Leg<D>)] {
        &self.legs
    }

    pub fn swept(&self) -> &[(u32, Aabb<D>)] {
        &self.swept
    }

    #[inline(always)]
    pub fn halts(&self) -> &[(u32, f64)] {
        &self.halts
    }

    /// How often a wall has been halted in this step.
    #[inline(always)]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The leg of a wall that moves in this step.
    #[inline]
    pub fn leg(&self, slot: u32) -> Option<&Leg<D>> {
        self.position(slot).map(|index| &self.legs[index].1)
    }

    /// Halts a body at the step's fraction `time`, unless it halts sooner already.
    pub fn halt(&mut self, slot: u32, time: f64) {
        self.revision += 1;
        let Some(index) = self.position(slot) else { return };
        let leg = self.legs[index].1.until(time);
        self.legs[index].1 = leg;
        self.halts.retain(|halt| halt.0 != slot);
        self.halts.push((slot, leg.span()[1]));
    }

    /// Moves each body to the end of its leg.
    pub fn arrive(&self, bodies: &mut [Body<D>], indexes: &mut Indexes<D>) {
        for &(slot, leg) in &self.legs {
            let body = &mut bodies[slot as usize];
            body.pose = Placement(leg.end());
            body.memory.halted = leg.span()[1] < 1.0;
            indexes.moved(slot);
            if body.is_solid() {
                _ = indexes.driven.set(slot, body.bounds());
            }
        }
    }

    #[inline]
    fn position(&self, slot: u32) -> Option<usize> {
        self.legs.binary_search_by_key(&slot, |drive| drive.0).ok()
    }
}
