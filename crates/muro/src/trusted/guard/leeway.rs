//! The search for the nearest place where a mover has room.
//!
//! Pushing it out of the walls finds that in most cases, and fits it into a gap of its own width. It fails where the planes
//! conflict, or lead through a wall. So the mover is also slid out along a fan of directions, and the best of them is refined.
//! Whatever this finds is still checked on entry.

use super::entrant::Entry;
use super::room::{Counts, Room, is_two_way, pieces};
use crate::base::tolerance::{INTERVALS, LEEWAY_DIRECTIONS, LEEWAY_JUMPS, LEEWAY_TILTS};
use crate::body::{Body, parts_meet};
use muro_geometry::raw::{Core, GO_ON, Motion, Moving, Piece, Probe, first_touch, query_touch, separation};
use muro_geometry::{Dim, Pose, Vector};
use std::f64::consts::TAU;

pub(super) struct Leeway<'a, D: Dim> {
    pub room: Room<'a, D>,
    /// The straight way from here to the mover's new centre enters no wall.
    pub from: D::Vector,
    pub within: f64,
    pub counts: Counts<'a, D>,
}

impl<D: Dim> Leeway<'_, D> {
    /// Moves the body, unless it has room already or there is none.
    pub fn seek(&self, body: &mut Body<D>) {
        if self.has_room(body) {
            return;
        }
        let start = body.pose.position;
        self.room.make_room(body, self.counts);
        let pushed = body.pose.position - start;
        let is_free = pushed.length() <= self.within && self.has_room(body);
        body.pose.0.position = start;
        let pushed = (is_free && !self.crosses_a_wall(body, pushed)).then_some(pushed);
        // Only a clearly shorter way is worth more than the push.
        let limit = pushed.map_or(self.within, |shift| shift.length() - body.form.skin);
        body.pose.0.position += self.slide_out(body, limit).or(pushed).unwrap_or(Vector::ZERO);
    }

    fn has_room(&self, body: &Body<D>) -> bool {
        self.room.first_in_the_way(body, &(), self.counts).is_none()
            && self.room.check_other_characters(body, Entry::Checked).is_ok()
    }

    /// The shortest shift of less than `limit` that frees the body.
    fn slide_out(&self, body: &Body<D>, mut limit: f64) -> Option<D::Vector> {
        let mut try_out = |best: &mut Option<(D::Vector, f64)>, direction: D::Vector| {
            let direction = (direction * body.inertia.free.linear).unit();
            let found =
                direction.and_then(|direction| Some((direction, self.distance_to_room(body, direction, limit)?)));
            found
                .inspect(|&way| (*best, limit) = (Some(way), way.1 - self.room.context.tolerances.negligible()))
                .is_some()
        };
        let mut best = None;
        // Of ways that are equally short the first wins, and that is upward.
        try_out(&mut best, -self.room.context.gravity);
        fan::<D>().for_each(|direction| _ = try_out(&mut best, direction));
        let mut tilt = TAU / f64::from(LEEWAY_DIRECTIONS);
        for _ in 0..LEEWAY_TILTS[0] {
            for _ in 0..LEEWAY_TILTS[1] {
                let (direction, _) = best?;
                let first = D::perpendicular(direction);
                let second = D::lower(D::lift(direction).cross(D::lift(first)));
                let sides = [first, -first, second, -second];
                if !sides[..2 * D::N - 2].iter().any(|&side| try_out(&mut best, direction + side * tilt)) {
                    break;
                }
            }
            tilt *= 0.5;
        }
        best.map(|(direction, distance)| direction * distance)
    }

    /// How far the body must go along a unit vector to overlap nothing, if that is within `limit` and through no wall.
    fn distance_to_room(&self, body: &Body<D>, direction: D::Vector, limit: f64) -> Option<f64> {
        let slack = self.room.context.tolerances.graze(body.form.inradius);
        let mut distance = 0.0;
        for _ in 0..LEEWAY_JUMPS {
            let pose = Pose { position: body.pose.position + direction * distance, ..*body.pose };
            let mut jump: f64 = 0.0;
            self.for_obstacles(body, &pose, &mut |own, obstacle| {
                if distance + jump <= limit && separation(own, obstacle).distance < -slack {
                    jump = jump.max(way_out(own, obstacle, direction).max(slack));
                }
            });
            distance += jump;
            if distance > limit {
                return None;
            }
            if jump == 0.0 {
                return (!self.crosses_a_wall(body, direction * distance)).then_some(distance);
            }
        }
        None
    }

    /// Visits each part of the body at `pose` with each piece near it of a wall, or for a character, of another.
    fn for_obstacles(&self, body: &Body<D>, pose: &Pose<D>, visit: &mut dyn FnMut(&Piece<D>, &Piece<D>)) {
        let is_rival = |other: &Body<D>| body.character.is_some() && other.character.is_some();
        let rivals = self.room.movers_in(body, &body.form.solid().bounds_at(pose), is_rival);
        for (part, own) in pieces(body.form.solid(), pose).enumerate() {
            let probe = Probe::of(&own, Vector::ZERO);
            self.room
                .for_wall_pieces((body, part), &probe, &(), self.counts, &mut |_, found| visit(&own, &found.piece));
            for rival in rivals.iter().map(|&slot| &self.room.bodies[slot as usize]) {
                let theirs = pieces(rival.form.solid(), &rival.pose).zip(0..);
                let solid = theirs.filter(|&(_, other)| parts_meet([body, rival], [part as u64, other]));
                solid.for_each(|(piece, _)| visit(&own, &piece));
            }
        }
    }

    /// Whether the way to the body's centre, after a shift, enters a wall. It may leave a solid that it starts in.
    fn crosses_a_wall(&self, body: &Body<D>, shift: D::Vector) -> bool {
        let point = Piece::from(Core::Point(self.from));
        let motion = Motion::straight(body.centre_of_mass() + shift - self.from);
        let mut crosses = false;
        for part in 0..if body.colliders.is_some() { body.form.shape.parts().len() } else { 1 } {
            self.room.for_wall_pieces(
                (body, part),
                &Probe::of(&point, motion.shift),
                &(),
                &is_two_way,
                &mut |_, found| {
                    let touch =
                        query_touch(&Moving::new(&point, &motion), &Moving::new(&found.piece, &Motion::STILL), GO_ON);
                    let is_inside = || separation(&point, &found.piece).distance < 0.0 && found.piece.inradius() > 0.0;
                    crosses |= touch.is_some() && !is_inside();
                },
            );
        }
        crosses
    }
}

/// How far a piece must go along a unit vector to leave another. That is where it would first touch on its way back.
fn way_out<D: Dim>(own: &Piece<D>, obstacle: &Piece<D>, direction: D::Vector) -> f64 {
    let far = 2.0 * (obstacle.reach(direction) + own.reach(-direction));
    let beyond = own.shifted(direction * far);
    let back = Motion::straight(direction * -far);
    let still = Motion::STILL;
    let obstacle = Moving::new(obstacle, &still);
    let touch = first_touch(&Moving::new(&beyond, &back), &obstacle, -direction, 0.0, 1.0, INTERVALS);
    touch.map_or(0.0, |touch| far * (1.0 - touch.fraction))
}

/// Directions all round: evenly in the plane, and in space towards the faces, edges and corners of a cube.
fn fan<D: Dim>() -> impl Iterator<Item = D::Vector> {
    (0..if D::N == 2 { LEEWAY_DIRECTIONS } else { 27 }).map(|index| {
        let (sin, cos) = libm::sincos(TAU * f64::from(index) / f64::from(LEEWAY_DIRECTIONS));
        let digit = |axis: usize| f64::from(index / 3u32.pow(axis as u32) % 3) - 1.0;
        Vector::from_fn(|axis| if D::N == 2 { [cos, sin][axis] } else { digit(axis) })
    })
}
