//! How the velocity that a character has besides its walk comes and goes.

use muro_geometry::{Dim, Vector};

use super::walk::Walk;
use crate::base::StepContext;
use crate::body::{Character, Drag, Stance};

impl<D: Dim> Walk<'_, '_, D> {
    /// Applies half a step's forces along the ground, damping and braking. One half comes before the move and one after, so that
    /// a skid is as long at any tick rate.
    #[inline]
    pub(super) fn wear(&mut self) {
        let is_pushed = self.body.applied_acceleration.linear != Vector::ZERO;
        if (self.now.stance.knocked || is_pushed || self.body.drag != Drag::default()) && !self.by_hand {
            self.wear_off(0.5 * self.context.seconds);
        }
    }

    fn wear_off(&mut self, seconds: f64) {
        let Self { body, controller, rules, .. } = *self;
        let stance = &mut self.now.stance;
        let ground = stance.ground.filter(|_| !controller.flying);
        let floor = ground.map_or(Vector::ZERO, |ground| ground.velocity);
        let force = body.applied_acceleration.linear.across(rules.up);
        if force != Vector::ZERO {
            stance.knocked = true;
            stance.shoved = false;
            // In the air, it is part of the fall.
            stance.momentum += force * if ground.is_some() && !self.is_solved { seconds } else { 0.0 };
        }
        let own = (stance.momentum - floor) / (1.0 + body.drag.linear * seconds);
        let friction = body.drag.ground * self.context.tolerances.gravity();
        let has_no_drag = friction + body.drag.linear + controller.air_braking == 0.0;
        let has_no_ground = rules.up == Vector::ZERO || controller.flying;
        let braking = match ground {
            Some(_) => rules.braking + friction,
            None if has_no_ground && stance.shoved && has_no_drag => rules.braking,
            None if has_no_ground => controller.air_braking + friction,
            None => controller.air_braking * f64::from(stance.knocked),
        };
        let skid = if has_no_ground { own } else { own.across(rules.up) };
        let is_kept = self.has_grip && self.rides;
        let stops = !is_kept && skid.length() <= braking * seconds;
        let lost = match stops {
            true => 1.0,
            false if self.has_grip => 0.0,
            false => braking * seconds / skid.length(),
        };
        let settles = ground.is_some() && own.length() <= braking * seconds;
        stance.momentum = floor + if settles { skid * f64::from(is_kept) } else { own - skid * lost };
        stance.knocked &= !(stops && (ground.is_some() || braking > 0.0));
        stance.shoved &= stance.knocked;
    }
}

/// The part of a blow that goes into a character's momentum. Its walk takes up the rest. The blow changes its velocity from
/// `before` by `change`.
pub(crate) fn kick_of<D: Dim>(character: &Character<D>, before: D::Vector, change: D::Vector) -> D::Vector {
    let Some(against) = (-change).unit() else { return Vector::ZERO };
    let Stance { walk, momentum, .. } = character.stance;
    let walked = f64::min(walk.dot(against), (before - momentum).dot(against));
    change + against * walked.clamp(0.0, change.length())
}

/// How a character ends a step whose rest it has spent as a plain body. It left its walk with the velocity
/// `before`, and had the velocity `after` from then on. `others` are the velocities of what it met: none lifts it
/// faster than it rises itself.
pub(crate) fn stance_after_shove<D: Dim>(
    context: &StepContext<D>,
    character: &Character<D>,
    mut stance: Stance<D>,
    was_walking: bool,
    [before, after]: [D::Vector; 2],
    others: impl Iterator<Item = D::Vector>,
) -> Stance<D> {
    let up = character.controller.up_under(context.gravity);
    if !character.controller.immovable {
        stance.shove(kick_of(character, before, (after - before).across(up)));
    }
    let most = others.map(|velocity| velocity.dot(up)).fold(stance.momentum.dot(up).max(0.0), f64::max);
    let rise = (after - stance.walk).dot(up).min(most);
    let is_thrown =
        rise - stance.momentum.dot(up) > context.tolerances.resting_speed() && !character.controller.immovable;
    if !was_walking || is_thrown {
        stance.momentum = stance.momentum.across(up) + up * rise;
        stance.ground = None;
    }
    stance
}
