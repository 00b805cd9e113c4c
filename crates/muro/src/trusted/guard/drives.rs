//! The motion of kinematic bodies, which is settled before anything else moves. Walls need no certificate, but they can
//! be halted.

use super::leg::Leg;
use crate::base::Twist;
use crate::body::{Body, BodyKind, Placement};
use crate::index::Indexes;
use muro_geometry::raw::Motion;
use muro_geometry::{Aabb, Dim, Vector};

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
                let bounds = body.form.swept_bounds(&body.pose, shift, turn.length());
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
    pub fn arrive(&self, seconds: f64, bodies: &mut [Body<D>], indexes: &mut Indexes<D>) {
        for &(slot, leg) in &self.legs {
            let body = &mut bodies[slot as usize];
            body.pose = Placement(leg.end());
            body.actual_velocity = (leg.span()[1] < 1.0).then(|| leg.displacement() * (1.0 / seconds));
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

/// A moving wall that cannot go on without taking a body through another wall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blockage<D: Dim> {
    pub wall: u32,
    pub time: f64,
    pub point: D::Vector,
    pub normal: D::Vector,
    /// What the body is squeezed against and the room that is missing; `None` if only its budget ran out.
    pub squeeze: Option<(u32, f64)>,
}
