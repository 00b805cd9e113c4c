//! How hard two bodies hit each other.
//!
//! The impulse of the first moment is no measure of that. A plank that is tilted by a hair takes a quarter of it on one end, and the
//! rest on the other a millisecond later, perhaps in the next tick. So the whole impulse is worked out at once, as if every point that
//! is about to touch did so already.

use crate::base::tolerance::{HIT_FACING, HIT_SECONDS};
use crate::base::{Constraint, StepContext, Twist, TwistPair, project};
use crate::body::{Body, BodyKind, Surface};
use crate::contact::for_part_pairs;
use crate::guard::stretch_at;
use crate::motion::{StepMotion, TouchNote};
use muro_geometry::raw::{manifold, separation};
use muro_geometry::{Dim, Pose, Vector};

/// Two bodies as they come to a touch. The first is a mover.
pub(super) struct Blow<'a, D: Dim> {
    bodies: [&'a Body<D>; 2],
    poses: [Pose<D>; 2],
    velocities: TwistPair<D>,
    note: &'a TouchNote<D>,
}

impl<'a, D: Dim> Blow<'a, D> {
    /// `note` is that of the body in `slot`.
    pub fn new(
        context: &StepContext<D>,
        all: &'a [Body<D>],
        motion: StepMotion<D>,
        slot: u32,
        note: &'a TouchNote<D>,
    ) -> Self {
        let slots = [slot, note.other];
        let sides = slots.map(|slot| {
            let body = &all[slot as usize];
            motion.with_legs(slot, body, |legs| {
                let velocity = match legs.iter().rfind(|before| before.leg.span()[0] < note.since) {
                    _ if !body.is_mover() => stretch_at(legs, note.time).leg.rate(context.seconds),
                    Some(before) => before.velocity_at(note.since),
                    None => {
                        body.character().map_or(body.velocity, |own| Twist::straight(own.free_velocity() + own.walk()))
                    }
                };
                (stretch_at(legs, note.since).leg.until(note.since).end(), velocity)
            })
        });
        let bodies = slots.map(|slot| &all[slot as usize]);
        Self { bodies, poses: sides.map(|side| side.0), velocities: TwistPair(sides.map(|side| side.1)), note }
    }

    /// How fast the surfaces close.
    pub fn speed(&self) -> f64 {
        self.constraint(self.note.point).deficit(&self.velocities).max(0.0)
    }

    /// The impulse that ends the approach at all the points, and gives the bounce.
    pub fn whole_impulse(&self, context: &StepContext<D>, constraints: &mut Vec<Constraint<TwistPair<D>>>) -> f64 {
        let TouchNote { time, since, point, normal, parts, .. } = *self.note;
        let speed = self.speed();
        let ahead = speed * (time - since) * context.seconds;
        let reach = ahead + f64::min(speed * HIT_SECONDS, self.bodies[0].form.swing.max(self.bodies[1].form.swing));
        constraints.clear();
        constraints.push(self.constraint(point));
        if self.bodies.iter().any(|body| body.kind == BodyKind::Dynamic && body.form.swing > 0.0) {
            let reach = reach.min(ahead + self.bodies[0].form.extent);
            for_part_pairs(self.bodies, self.poses.each_ref(), reach, &mut |_, own, theirs| {
                let apart = separation(own, theirs);
                if apart.distance <= reach && apart.normal.dot(normal) > HIT_FACING {
                    let points = manifold(own, theirs, &apart, reach);
                    constraints.extend(points.iter().map(|point| self.constraint(point.position)));
                }
            });
        }
        project(constraints, &mut { self.velocities });
        let bounces = self.bodies.iter().any(|body| body.kind == BodyKind::Dynamic);
        let restitution = if bounces { Surface::between(self.bodies, parts).material.restitution } else { 0.0 };
        let stopping: f64 = constraints.iter().map(|constraint| constraint.impulse).sum();
        stopping * (1.0 + context.tolerances.restitution(restitution, speed))
    }

    /// The demand that the two do not close at a point.
    fn constraint(&self, point: D::Vector) -> Constraint<TwistPair<D>> {
        let measure = [0, 1].map(|side| {
            let linear = if side == 0 { -self.note.normal } else { self.note.normal };
            Twist { linear, angular: D::cross(point - self.bodies[side].form.centre_at(&self.poses[side]), linear) }
        });
        let response = [0, 1].map(|side| self.bodies[side].inertia.mobility(&self.poses[side]).respond(measure[side]));
        Constraint::new(TwistPair(measure), TwistPair(response), 0.0)
    }
}
