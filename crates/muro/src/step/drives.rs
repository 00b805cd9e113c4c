//! The motion of kinematic bodies, which is settled before anything else moves.

use super::Env;
use crate::body::Twist;
use crate::guard::{Leg, Proposal};
use crate::{Dim, Rotation, Vector, World};
use muro_geometry::raw::Motion;

#[derive(Debug, Default)]
pub(crate) struct Drives<D: Dim> {
    /// The kinematic bodies that move, by slot.
    pub legs: Vec<(u32, Leg<D>)>,
    /// Those that halt before the step ends, and when.
    pub halts: Vec<(u32, f64)>,
}

impl<D: Dim> Drives<D> {
    pub fn position(&self, slot: u32) -> Option<usize> {
        self.legs.binary_search_by_key(&slot, |drive| drive.0).ok()
    }

    pub fn leg(&self, slot: u32) -> Option<&Leg<D>> {
        self.position(slot).map(|index| &self.legs[index].1)
    }

    /// Halts a body at the step's fraction `time`, unless it halts sooner already.
    pub fn halt(&mut self, slot: u32, time: f64) {
        let Some(index) = self.position(slot) else { return };
        let leg = self.legs[index].1.until(time);
        self.legs[index].1 = leg;
        self.halts.retain(|halt| halt.0 != slot);
        self.halts.push((slot, leg.span()[1]));
    }
}

/// Gives each body that has a target the velocity that takes it there in this tick.
pub(super) fn aim_at_targets<D: Dim>(world: &mut World<D>) {
    for (id, target) in &world.targets {
        let body = &mut world.bodies[world.slots[id] as usize];
        let same_way = target.rotation == body.pose.rotation;
        let angular =
            if same_way { Vector::ZERO } else { target.rotation.after(body.pose.rotation.inverse()).to_radians() };
        body.velocity = Twist { linear: target.position - body.pose.position, angular } * world.settings.tick_rate;
    }
}

/// Gives every moving kinematic body its leg, and wakes what it may reach.
pub(super) fn set_out<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    world.scratch.drives.legs.clear();
    world.scratch.drives.halts.clear();
    for index in 0..world.kinematic.len() {
        let slot = world.kinematic[index];
        let body = &world.bodies[slot as usize];
        if !body.is_moving() {
            continue;
        }
        let Twist { linear: shift, angular: turn } = body.velocity * env.seconds;
        let motion = Motion { pivot: body.pose.position, shift, turn };
        let leg = Leg::unguarded(&Proposal { pose: body.pose, motion, span: [0.0, 1.0] });
        world.scratch.drives.legs.push((slot, leg));
        if body.is_solid() {
            let bounds = body.collider.swept_bounds(&body.pose, shift, turn.length());
            _ = world.indexes.driven.set(slot, bounds);
            world.wake_near(slot, &bounds);
        }
    }
    world.indexes.driven.refresh();
    world.indexes.fixed.refresh();
}
