//! One stretch of a body's path.

use super::Proposal;
use crate::body::Twist;
use crate::{Body, Dim, Pose, Rotation, Vector};
use muro_geometry::raw::Motion;

/// A straight shift with a uniform turn, between two fractions of the step. A mover's legs are certified.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg<D: Dim> {
    pose: Pose<D>,
    motion: Motion<D>,
    span: [f64; 2],
}

impl<D: Dim> Leg<D> {
    #[inline(always)]
    pub(super) fn new(pose: Pose<D>, motion: Motion<D>, span: [f64; 2]) -> Self {
        Self { pose, motion, span }
    }

    /// The whole step of a body that stays where it is.
    #[inline]
    pub fn resting(body: &Body<D>) -> Self {
        Self::new(body.pose, Motion { pivot: body.centre_of_mass(), ..Motion::STILL }, [0.0, 1.0])
    }

    /// For a wall that halts at the end of this leg, the rest of its step.
    pub fn then_resting(&self) -> Self {
        let pivot = self.motion.pivot + self.motion.shift;
        Self::new(self.end(), Motion { pivot, ..Motion::STILL }, [self.span[1], 1.0])
    }

    /// A motion that the promise does not cover: of a wall, of a sensor, or under discrete detection.
    #[inline]
    pub fn unguarded(proposal: &Proposal<D>) -> Self {
        Self::new(proposal.pose, proposal.motion, proposal.span)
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
        let (fraction, [from, to]) = (fraction.max(0.0), self.span);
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
        let (done, length) = (self.share(from), self.span[1] - self.span[0]);
        let (Motion { pivot, shift, turn }, part) =
            (self.motion, if length > 0.0 { (to - from) / length } else { 0.0 });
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
