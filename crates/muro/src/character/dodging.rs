//! Turning, and getting past corners. Both take next to no time, and are certified legs like any other.

use muro_geometry::raw::Motion;
use muro_geometry::{Dim, Pose, Vector};

use super::footing::Plane;
use super::walk::{Walk, WalkOutput};
use crate::base::tolerance::{CORNER_ROOM, FEELER, HITS_BEFORE_PATIENCE, HOP, TURN_TRIES, UPRIGHT, WALK_END};
use crate::base::{Constraint, Twist, project};
use crate::motion::Stop;

impl<'w, D: Dim> Walk<'_, 'w, D> {
    /// Makes the whole step's turn, as far as there is room. It backs away from the walls that it would turn into.
    #[inline]
    pub(super) fn turn(&mut self, out: &mut WalkOutput<'_, 'w, D>) {
        let is_due = self.now.stance.spin != Vector::ZERO && !self.by_hand && out.path.track.stretches().is_empty();
        if is_due {
            self.make_turn(out);
        }
    }

    fn make_turn(&mut self, out: &mut WalkOutput<'_, 'w, D>) {
        let whole = self.now.stance.spin * self.context.seconds;
        for _ in 0..TURN_TRIES {
            let turn = whole - self.now.turned;
            let Some(way) = self.room_to_turn(out, turn) else { break };
            let shift = way + self.now.stance.momentum * (HOP * self.context.seconds);
            let stop = self.sweep(
                out,
                Twist { linear: shift, angular: turn },
                self.now.time + HOP,
                self.wish(1.0),
                Vector::ZERO,
            );
            self.now.turned += out.path.track.stretches().last().map_or(Vector::ZERO, |last| last.leg.motion().turn);
            self.sense(out);
            if matches!(stop, Stop::Arrived) {
                break;
            }
        }
    }

    /// The shift that keeps it out of the planes that it touches during a turn, unless that is longer than the turn's arc.
    fn room_to_turn(&self, out: &mut WalkOutput<'_, 'w, D>, turn: D::Angular) -> Option<D::Vector> {
        let pose = &self.now.pose;
        let motion = Motion { pivot: self.body.form.centre_at(pose), shift: Vector::ZERO, turn };
        let [halfway, turned] = [0.5, 1.0].map(|share| motion.displacement(share).compose(pose));
        let constraints = &mut out.tools.constraints;
        constraints.clear();
        constraints.extend(out.planes.iter().map(|plane| {
            let growth = |then: &Pose<D>| self.body.feet(pose, plane.normal) - self.body.feet(then, plane.normal);
            Constraint::new(plane.normal, plane.normal, growth(&turned).max(2.0 * growth(&halfway)))
        }));
        let mut shift = D::Vector::ZERO;
        let arc = self.body.form.swing * turn.length() + self.context.tolerances.touch();
        (project(constraints, &mut shift) <= self.context.tolerances.negligible() && shift.length() <= 2.0 * arc)
            .then_some(shift)
    }

    /// After a hit in the air, moves it past the corner or onto the ledge that it has hit, if that is near enough. It keeps its
    /// momentum then. True if it did.
    #[inline]
    pub(super) fn slip_past_corner(&mut self, out: &mut WalkOutput<'_, 'w, D>) -> bool {
        let may = self.controller.corner_correction > 0.0 && !self.now.walking && self.rules.up != Vector::ZERO;
        may && self.hits <= HITS_BEFORE_PATIENCE && self.now.time < WALK_END && self.attempt(out, Self::slip)
    }

    fn slip(&mut self, out: &mut WalkOutput<'_, 'w, D>) -> bool {
        let before = self.now;
        let notes = out.path.notes.len();
        let wish = self.wish(1.0);
        self.sense(out);
        let Some((onward, aside)) = self.way_round(out, wish) else { return false };
        self.now = before;
        out.path.notes.truncate(notes);
        if self.hop(out, aside) || self.hop(out, onward * (FEELER * self.context.tolerances.touch())) {
            return false;
        }
        self.sense(out);
        true
    }

    /// The direction in which it is blocked, and the shortest shift that clears all that blocks it.
    fn way_round(&self, out: &WalkOutput<'_, 'w, D>, wish: D::Vector) -> Option<(D::Vector, D::Vector)> {
        let up = self.rules.up;
        let margin = CORNER_ROOM * self.context.tolerances.touch();
        let clearing = |onward: D::Vector, side: D::Vector| {
            let blocking = out.planes.iter().filter(|plane| plane.normal.dot(onward) < -UPRIGHT);
            let reach = |plane: &Plane<D>| {
                plane.near.map_or(f64::INFINITY, |index| out.tools.near[index].wall.found.piece.reach(side))
            };
            let way = blocking.map(reach).reduce(f64::max)? - self.body.feet(&self.now.pose, side);
            (way <= self.controller.corner_correction + margin).then_some((onward, side * (way + margin)))
        };
        let level = wish.across(up);
        let overhead = out.planes.iter().find(|plane| plane.normal.dot(up) < -UPRIGHT).filter(|_| wish.dot(up) > 0.0);
        let Some(corner) = overhead else { return clearing(level.unit()?, up) };
        // It is never moved against its walk.
        let away = [corner.normal, self.now.pose.position - corner.point];
        let sides = (0..D::N).flat_map(|axis| [D::Vector::axis(axis), -D::Vector::axis(axis)]).chain(away);
        let sides = sides.filter_map(|side| side.across(up).unit()).filter(|side| side.dot(level) >= 0.0);
        sides.filter_map(|side| clearing(up, side)).min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))
    }
}
