//! Stepping up and snapping down. Both are tried as certified legs, and taken back if they lead nowhere.

use super::footing::{PlaneKind, along_walls};
use super::walk::{Walk, WalkOutput};
use crate::base::tolerance::{BRINK_LEAN, CLIMB_TIME, HOP, STEP_GAIN, UPRIGHT, WALK_END};
use crate::motion::{Stop, Tools};
use muro_geometry::{Dim, Vector};

impl<'w, D: Dim> Walk<'_, 'w, D> {
    /// Goes by `shift` in next to no time, along with its ground. True if it hit something.
    pub(super) fn hop(&mut self, out: &mut WalkOutput<'_, 'w, D>, shift: D::Vector) -> bool {
        let from = self.now.time;
        let momentum = self.now.stance.momentum;
        let until = f64::min(from + HOP, 1.0);
        let shift = shift + momentum * ((until - from) * self.context.seconds);
        matches!(self.leg(out, shift, until, self.now.velocity, Vector::ZERO), Stop::Hit { .. })
    }

    /// Does `attempt`, and takes it all back if that fails.
    pub(super) fn attempt(
        &mut self,
        out: &mut WalkOutput<'_, 'w, D>,
        attempt: impl FnOnce(&mut Self, &mut WalkOutput<'_, 'w, D>) -> bool,
    ) -> bool {
        let before = self.now;
        let stretches = out.path.track.stretches().len();
        let notes = out.path.notes.len();
        self.sensed = false;
        let done = attempt(self, out);
        if !done {
            self.now = before;
            out.path.track.truncate(stretches);
            if self.sensed {
                self.sense(out);
            }
            out.path.notes.truncate(notes);
        }
        done
    }

    /// Reaches down for the ground, and stops walking if there is none. The drop counts from where it last touched,
    /// or a round foot that rolls slowly over an edge would reach further than one that passes it within a tick.
    pub(super) fn snap(&mut self, out: &mut WalkOutput<'_, 'w, D>) {
        let up = self.rules.up;
        let touch = self.context.tolerances.touch();
        let held_up = out.planes.iter().any(|plane| plane.near.is_none() && plane.normal.dot(up) > UPRIGHT);
        let lowest = self.footing().feet() + self.now.foothold - self.rules.snap - touch;
        let reach = |walk: &mut Self, out: &mut WalkOutput<'_, 'w, D>| {
            let floor = walk.footing().feet() - walk.rules.snap - 2.0 * touch;
            let mut hit = walk.descend(out, floor);
            // A round foot may still be just over the edge that it is leaving.
            let edge = out
                .planes
                .iter()
                .find(|plane| plane.kind == PlaneKind::Wall && (UPRIGHT..BRINK_LEAN).contains(&plane.normal.dot(up)));
            if let Some(side) =
                edge.filter(|_| hit && walk.now.stance.ground.is_none()).map(|plane| plane.normal.across(up))
            {
                walk.hop(out, side * (walk.body.form.inradius * (1.0 / side.length() - 1.0)));
                hit = walk.descend(out, floor);
            }
            hit && walk.now.stance.ground.is_some_and(|ground| ground.point.dot(up) >= lowest)
        };
        self.now.walking = !held_up && self.rules.snap > 0.0 && self.attempt(out, reach);
    }

    /// Goes straight down until its feet are at the height `floor`. True if it hit something, which it then senses.
    fn descend(&mut self, out: &mut WalkOutput<'_, 'w, D>, floor: f64) -> bool {
        let hit = self.hop(out, self.rules.up * (floor - self.footing().feet()));
        if hit {
            self.sense(out);
        }
        hit
    }

    /// Goes up, forward and down again, if that gets it further and ends on ground no more than a step higher.
    /// `None` if nothing in its way is low enough to try.
    pub(super) fn step_up(&mut self, out: &mut WalkOutput<'_, 'w, D>, pace: f64) -> Option<bool> {
        let up = self.rules.up;
        let feet = self.footing().feet();
        let limit =
            self.now.stance.ground.map_or(feet, |ground| ground.point.dot(up).max(feet)) + self.rules.step_height;
        let Tools { near, constraints, .. } = &mut *out.tools;
        let planes = &mut *out.planes;
        for plane in planes.iter_mut().filter(|plane| plane.upright(up).is_some()) {
            plane.low = plane.near.is_some_and(|index| self.footing().could_clear(plane, &near[index], limit));
        }
        let overhead = planes.iter().any(|plane| plane.near.is_none() && plane.normal.dot(up) < -UPRIGHT);
        if overhead || self.now.time + CLIMB_TIME > WALK_END || !planes.iter().any(|plane| plane.low) {
            return None;
        }
        let wish = self.wish(pace);
        let blocked = along_walls(planes, up, |_| true, constraints, wish);
        let free = along_walls(planes, up, |plane| !plane.low, constraints, wish);
        ((free - blocked).length() > STEP_GAIN * wish.length())
            .then(|| self.attempt(out, |walk, out| walk.climb(out, free, blocked, limit, pace)))
    }

    /// The three legs of a step. It could go at the velocity `free` above the obstacle, and at `blocked` below.
    fn climb(
        &mut self,
        out: &mut WalkOutput<'_, 'w, D>,
        free: D::Vector,
        blocked: D::Vector,
        limit: f64,
        pace: f64,
    ) -> bool {
        let up = self.rules.up;
        let touch = self.context.tolerances.touch();
        let seconds = self.context.seconds;
        let start = self.now;
        let momentum = self.now.stance.momentum;
        let since = |walk: &Self| (walk.now.time - start.time) * seconds;
        let moved = |walk: &Self| walk.now.pose.position - start.pose.position - momentum * since(walk);
        self.hop(out, up * (limit - self.footing().feet() + touch));
        let lift = moved(self).dot(up);
        if lift <= touch {
            return false;
        }
        // A stride of its own width is enough to get on top, and more would fly over what follows.
        let from = self.now.time;
        let pace = pace * (WALK_END - start.time) / (WALK_END - self.now.time);
        let until = f64::min(from + self.body.form.inradius / ((free - momentum).length() * seconds), WALK_END);
        let velocity = momentum + (free - momentum) * ((WALK_END - start.time) / (WALK_END - from));
        let (stop, _) = self.stride(out, velocity, until, pace);
        let over = (free - blocked).unit().unwrap_or(up);
        let gained = (moved(self) - (blocked - momentum) * since(self)).dot(over);
        if gained <= touch && !matches!(stop, Stop::Arrived) {
            return false;
        }
        let landed = self.hop(out, up * -lift);
        self.sense(out);
        let highest = limit + momentum.dot(up) * since(self) + touch;
        let too_high = out.planes.iter().any(|plane| plane.is_ground() && plane.point.dot(up) > highest);
        !too_high && (!landed || self.now.stance.ground.is_some())
    }
}
