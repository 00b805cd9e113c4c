//! One stretch of a body's path.

use crate::base::Twist;
use crate::base::tolerance::BRIEF;
use crate::body::Body;
use muro_geometry::raw::Motion;
use muro_geometry::{Aabb, Dim, Pose, Rotation, Vector};

/// A straight shift with a uniform turn, between two fractions of the step. Anybody can make one, for a
/// wall or as a forecast: it only describes a motion. A mover moves by those that the guard has put in its track.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg<D: Dim> {
    pose: Pose<D>,
    motion: Motion<D>,
    span: [f64; 2],
}

impl<D: Dim> Leg<D> {
    #[inline(always)]
    pub fn new(pose: Pose<D>, motion: Motion<D>, span: [f64; 2]) -> Self {
        Self { pose, motion, span }
    }

    /// The whole step of a body that stays where it is.
    #[inline]
    pub fn resting(body: &Body<D>) -> Self {
        Self::new(*body.pose, Motion { pivot: body.centre_of_mass(), ..Motion::STILL }, [0.0, 1.0])
    }

    /// For a wall that halts at the end of this leg, the rest of its step.
    pub fn then_resting(&self) -> Self {
        let pivot = self.motion.pivot + self.motion.shift;
        Self::new(self.end(), Motion { pivot, ..Motion::STILL }, [self.span[1], 1.0])
    }

    #[inline(always)]
    pub fn start(&self) -> &Pose<D> {
        &self.pose
    }

    #[inline(always)]
    pub fn motion(&self) -> &Motion<D> {
        &self.motion
    }

    #[inline(always)]
    pub fn span(&self) -> [f64; 2] {
        self.span
    }

    #[inline(always)]
    pub fn end(&self) -> Pose<D> {
        self.after(1.0)
    }

    /// Its whole shift and turn.
    #[inline(always)]
    pub fn displacement(&self) -> Twist<D> {
        Twist { linear: self.motion.shift, angular: self.motion.turn }
    }

    /// Its velocity, in a step of `seconds`.
    #[inline]
    pub fn rate(&self, seconds: f64) -> Twist<D> {
        let duration = (self.span[1] - self.span[0]) * seconds;
        let rate = if duration > 0.0 { 1.0 / duration } else { 0.0 };
        Twist { linear: self.motion.shift * rate, angular: self.motion.turn * rate }
    }

    /// The first `fraction` of it. A part of a certified leg is certified.
    #[inline(always)]
    pub fn prefix(&self, fraction: f64) -> Self {
        if fraction >= 1.0 {
            return *self;
        }
        let fraction = fraction.max(0.0);
        let [from, to] = self.span;
        let motion = Motion { shift: self.motion.shift * fraction, turn: self.motion.turn * fraction, ..self.motion };
        Self::new(self.pose, motion, [from, from + (to - from) * fraction])
    }

    /// The part of it up to the step's fraction `time`.
    #[inline]
    pub fn until(&self, time: f64) -> Self {
        Self { span: [self.span[0], time.clamp(self.span[0], self.span[1])], ..self.prefix(self.share(time)) }
    }

    /// Where it is at the step's fraction `from`, and how it would go on at the same rate until `to`.
    #[inline]
    pub fn between(&self, [from, to]: [f64; 2]) -> (Pose<D>, Motion<D>) {
        if [from, to] == self.span {
            return (self.pose, self.motion);
        }
        let done = self.share(from);
        let length = self.span[1] - self.span[0];
        let Motion { pivot, shift, turn } = self.motion;
        let part = if length > 0.0 { (to - from) / length } else { 0.0 };
        (self.after(done), Motion { pivot: pivot + shift * done, shift: shift * part, turn: turn * part })
    }

    /// How much of it has passed at the step's fraction `time`.
    #[inline]
    pub fn share(&self, time: f64) -> f64 {
        let [from, to] = self.span;
        if time >= to { 1.0 } else { ((time - from) / (to - from)).max(0.0) }
    }

    #[inline(always)]
    fn after(&self, fraction: f64) -> Pose<D> {
        let Motion { pivot, shift, turn } = self.motion;
        if turn == Vector::ZERO || fraction == 0.0 {
            return Pose { position: self.pose.position + shift * fraction, ..self.pose };
        }
        let rotation = D::Rotation::from_radians(turn * fraction);
        let position = pivot + rotation.apply(self.pose.position - pivot) + shift * fraction;
        Pose { position, rotation: rotation.after(self.pose.rotation).normalized() }
    }
}

/// A body's true velocity on a leg. That differs from the leg's own rate, which is an average and includes pushes out
/// of overlaps. The guard keeps it with the leg, and never reads it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Heading<D: Dim> {
    /// At the leg's start.
    pub velocity: Twist<D>,
    /// What that velocity would gain in a whole step.
    pub gain: Twist<D>,
    /// A character is walking, not flying.
    pub walking: bool,
}

/// A leg, with the body's velocity on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch<D: Dim> {
    pub leg: Leg<D>,
    pub heading: Heading<D>,
}

impl<D: Dim> Stretch<D> {
    /// For a body whose velocity does not matter.
    pub fn passive(leg: Leg<D>) -> Self {
        Self { leg, heading: Heading::default() }
    }

    /// The velocity at which others may expect it to go on. The rate of a very brief leg, such as one that eases a body
    /// out of a wall, is no guide to that.
    #[inline]
    pub fn lasting_rate(&self, seconds: f64) -> Twist<D> {
        let [from, to] = self.leg.span();
        if to - from < BRIEF { self.heading.velocity } else { self.leg.rate(seconds) }
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> Twist<D> {
        self.heading.velocity + self.heading.gain * (time - self.leg.span()[0])
    }
}

/// The stretch on which a body goes on from `time`, after all that has happened to it at that moment.
pub(crate) fn stretch_at<D: Dim>(stretches: &[Stretch<D>], time: f64) -> &Stretch<D> {
    stretches.iter().rfind(|stretch| stretch.leg.span()[0] <= time).unwrap_or(&stretches[0])
}

/// The box around a body's whole path.
#[inline]
pub(crate) fn path_bounds<D: Dim>(body: &Body<D>, stretches: &[Stretch<D>]) -> Aabb<D> {
    stretches.iter().fold(Aabb::empty(), |all, Stretch { leg, .. }| {
        let motion = leg.motion();
        let form = &body.form;
        let angle = if motion.turns() { motion.turn.length() } else { 0.0 };
        // A body that rides a wall turns about that wall's pivot.
        let stray = if angle > 0.0 { (form.centre_at(leg.start()) - motion.pivot).length() * angle } else { 0.0 };
        all.union(&form.swept_bounds(leg.start(), motion.shift, angle).grown(stray))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::D2;
    use crate::glam::DVec2;

    #[test]
    fn the_jolt_that_eases_a_body_out_of_a_wall_is_not_taken_for_its_velocity() {
        let rate = |span| {
            let leg = Leg::<D2>::new(Pose::IDENTITY, Motion::straight(DVec2::Y / 128.0), span);
            let stretch =
                Stretch { leg, heading: Heading { velocity: Twist::straight(DVec2::X), ..Heading::default() } };
            stretch.lasting_rate(1.0 / 64.0).linear
        };
        assert_eq!((rate([0.5, 0.5 + 1e-9]), rate([0.5, 1.0])), (DVec2::X, DVec2::Y));
    }
}
