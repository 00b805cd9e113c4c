//! The search for the nearest place where a mover has room.
//!
//! From any place, the planes that part the mover from the pieces around it bound a convex region that is free, and the point of that
//! which is nearest to the wanted one is a better place. Repeating this settles into a hollow or a gap of the mover's own width.
//! It starts from the wanted place, and from a fan of others in case the nearest way out lies elsewhere. Whatever it finds is still
//! checked on entry.

use super::entrant::Entry;
use super::room::{Counts, Room, is_two_way, pieces};
use crate::base::tolerance::{INTERVALS, LEEWAY_DIRECTIONS, LEEWAY_JUMPS, LEEWAY_ROUNDS, LEEWAY_STEP};
use crate::base::{BodyId, Constraint, project};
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

/// Takes a part of the mover and a piece of an obstacle, with what puts such pairs in order.
type Visit<'v, D> = &'v mut dyn FnMut((BodyId, usize, u64), &Piece<D>, &Piece<D>);

impl<D: Dim> Leeway<'_, D> {
    /// Moves the body, unless it has room already or there is none.
    pub fn seek(&self, body: &mut Body<D>) {
        let has_room = self.room.first_in_the_way(body, &(), self.counts).is_none()
            && self.room.check_other_characters(body, Entry::Checked).is_ok();
        if !has_room {
            let shift = self.nearest_shift(body).unwrap_or(Vector::ZERO);
            body.pose.0.position += shift;
        }
    }

    fn nearest_shift(&self, body: &Body<D>) -> Option<D::Vector> {
        // Of ways that are about as short the first wins, and that is upward.
        let directions = std::iter::once(-self.room.context.gravity).chain(fan::<D>());
        let directions = directions.filter_map(|direction| (direction * body.inertia.free.linear).unit());
        let limit = |best: Option<D::Vector>| best.map_or(self.within, |shift| shift.length() - self.slack(body));
        let better = |best: Option<D::Vector>, start: Option<D::Vector>| {
            start.and_then(|start| self.settle(body, start)).filter(|shift| shift.length() <= limit(best)).or(best)
        };
        let plain = better(None, Some(Vector::ZERO));
        let slid = directions.clone().fold(plain, |best, direction| {
            // A slanted way out may yet settle into a shorter one.
            let reach = if plain.is_some() { limit(best) } else { 2.0 * limit(best) };
            better(best, self.slide_out(body, direction, reach))
        });
        // A hollow that is just large enough lies on none of those lines.
        let distances = [0.5, 1.0, 2.0].map(|share| self.within.min(share * body.form.extent));
        let starts =
            distances.into_iter().flat_map(|distance| directions.clone().map(move |direction| direction * distance));
        starts.filter(|_| plain.is_none()).map(Some).fold(slid, better)
    }

    /// The overlap that counts as none.
    fn slack(&self, body: &Body<D>) -> f64 {
        self.room.context.tolerances.graze(self.room.context.tolerances.skin(body.form.inradius))
    }

    /// The shortest free shift that can be reached from one which need not be free, without losing sight of the start.
    fn settle(&self, body: &Body<D>, mut shift: D::Vector) -> Option<D::Vector> {
        let (slack, step) = (self.slack(body), LEEWAY_STEP * body.form.extent);
        let (mut best, mut planes) = (None, Vec::new());
        for _ in 0..LEEWAY_ROUNDS {
            planes.clear();
            self.for_obstacles(body, shift, step, &mut |order, own, obstacle| {
                planes.extend(
                    Some(separation(obstacle, own)).filter(|apart| apart.distance < step).map(|apart| (order, apart)),
                );
            });
            planes.sort_unstable_by_key(|plane| plane.0);
            let is_free = planes.iter().all(|plane| plane.1.distance >= -slack);
            if is_free && !self.crosses_a_wall(body, shift) {
                best = Some(shift);
            }
            let free = body.inertia.free.linear;
            let bounds = planes.iter().map(|(_, apart)| (apart.normal, apart.normal.dot(shift) - apart.distance));
            let mut constraints: Vec<_> =
                bounds.map(|(normal, least)| Constraint::new(normal, normal * free, least)).collect();
            // Planes that are farther than a step have not been looked for.
            let mut next = shift * (1.0 - (step / shift.length()).min(1.0));
            let is_stuck = project(&mut constraints, &mut next) > slack;
            if is_stuck || (is_free && (next - shift).length() <= slack) {
                break;
            }
            shift = next;
        }
        best
    }

    /// The shortest shift along a unit vector at which the body overlaps nothing, if that is within `limit` and through no wall.
    fn slide_out(&self, body: &Body<D>, direction: D::Vector, limit: f64) -> Option<D::Vector> {
        let slack = self.slack(body);
        let mut distance = 0.0;
        for _ in 0..LEEWAY_JUMPS {
            let mut jump: f64 = 0.0;
            self.for_obstacles(body, direction * distance, 0.0, &mut |_, own, obstacle| {
                if distance + jump <= limit && separation(obstacle, own).distance < -slack {
                    jump = jump.max(way_out(own, obstacle, direction).max(slack));
                }
            });
            distance += jump;
            if distance > limit {
                return None;
            }
            if jump == 0.0 {
                return Some(direction * distance).filter(|&shift| !self.crosses_a_wall(body, shift));
            }
        }
        None
    }

    /// Visits each part of the body after a shift, with each piece within `margin` of it of a wall, or for a character, of another.
    fn for_obstacles(&self, body: &Body<D>, shift: D::Vector, margin: f64, visit: Visit<D>) {
        let pose = &Pose { position: body.pose.position + shift, ..*body.pose };
        let is_rival = |other: &Body<D>| body.character.is_some() && other.character.is_some();
        let rivals = self.room.movers_in(body, &body.form.solid().bounds_at(pose).grown(margin), is_rival);
        for (part, own) in pieces(body.form.solid(), pose).enumerate() {
            let probe = Probe::of(&own, Vector::ZERO).grown(margin);
            self.room.for_wall_pieces((body, part), &probe, &(), self.counts, &mut |id, found| {
                visit((id, part, found.part), &own, &found.piece);
            });
            for rival in rivals.iter().map(|&slot| &self.room.bodies[slot as usize]) {
                let theirs = pieces(rival.form.solid(), &rival.pose).zip(0..);
                let solid = theirs.filter(|&(_, other)| parts_meet([body, rival], [part as u64, other]));
                solid.for_each(|(piece, other)| visit((rival.id, part, other), &own, &piece));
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
fn fan<D: Dim>() -> impl Iterator<Item = D::Vector> + Clone {
    (0..if D::N == 2 { LEEWAY_DIRECTIONS } else { 27 }).map(|index| {
        let (sin, cos) = libm::sincos(TAU * f64::from(index) / f64::from(LEEWAY_DIRECTIONS));
        let digit = |axis: usize| f64::from(index / 3u32.pow(axis as u32) % 3) - 1.0;
        Vector::from_fn(|axis| if D::N == 2 { [cos, sin][axis] } else { digit(axis) })
    })
}
