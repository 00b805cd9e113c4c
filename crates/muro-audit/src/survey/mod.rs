//! A look at the whole level, apart from any search: where its floors are, and which places are inside masonry.

mod facing;

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4, TAU};

use muro::{Aabb, Dim, Vector};

use crate::field::{Field, contains};
use crate::puppet::Puppet;
use crate::{Audit, Coverage, FloorSample};
use facing::{Facing, Side};

/// In a level that is mostly empty, this many lines are tried for each place that is wanted.
const TRIES_A_PLACE: usize = 20;
/// With this many, a share of the floor is good to a percent or two.
const FLOOR_SAMPLES: usize = 1500;
/// How many level rays look round a place.
const RAYS: usize = 12;
/// In radii: how far a place is above its floor.
const LIFT: f64 = 0.1;
/// How many of the nearest reached places are tried for a sight of a point.
const MOST_SIGHTINGS: usize = 64;

pub struct Survey<'s, 'a, D: Dim> {
    pub audit: &'s Audit<'a, D>,
    pub field: &'s Field<'a, D>,
    pub puppet: &'s Puppet<D>,
    /// The walls with the one-way ones, if there are any: those are floors too.
    with_one_way: Option<Field<'a, D>>,
    facing: Facing,
}

/// A place on a floor, where the probe may or may not fit.
#[derive(Clone, Copy)]
pub struct Spot<D: Dim> {
    pub position: D::Vector,
    pub has_room: bool,
    /// Whether it is on the front of its floor.
    pub faces_up: bool,
}

impl<'s, 'a, D: Dim> Survey<'s, 'a, D> {
    pub fn new(audit: &'s Audit<'a, D>, field: &'s Field<'a, D>, puppet: &'s Puppet<D>) -> Self {
        let with_one_way = field.lacks_one_way.then(|| Field::new(audit.walls, audit.radius, audit.height, true));
        Self { audit, field, puppet, with_one_way, facing: Facing::of(audit.walls) }
    }

    /// Flight in 2D is taken to be a game seen from above, whose floor is the whole plane.
    pub fn is_from_above(&self) -> bool {
        D::N == 2 && self.audit.gait.is_none()
    }

    /// Places spread evenly over the floors, until about `count` of them have room.
    pub fn spots(&self, count: usize) -> Vec<Spot<D>> {
        let (level, region) = (self.field.bounds, self.audit.region.unwrap_or(self.field.bounds));
        let (min, max) = (level.min.max(region.min), level.max.min(region.max));
        // Roberts's R2 sequence covers a plane evenly, and never lines up with a level's own grid.
        let steps = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2, 0.569_840_290_998_053_2];
        let (mut spots, mut roomy) = (Vec::new(), 0);
        for line in 0..count * TRIES_A_PLACE {
            let point = min + (max - min) * D::Vector::from_fn(|axis| (0.5 + line as f64 * steps[axis]).fract());
            let found = if self.is_from_above() { vec![self.spot(point, true)] } else { self.spots_through(point) };
            for spot in found.into_iter().filter(|spot| self.audit.searches(spot.position)) {
                roomy += usize::from(spot.has_room);
                spots.push(spot);
            }
            if roomy >= count {
                break;
            }
        }
        spots
    }

    fn spot(&self, position: D::Vector, faces_up: bool) -> Spot<D> {
        Spot { position, has_room: self.field.clearance(position) >= self.field.radius, faces_up }
    }

    /// One for each floor on the upright line through a point.
    fn spots_through(&self, point: D::Vector) -> Vec<Spot<D>> {
        let (field, up) = (self.with_one_way.as_ref().unwrap_or(self.field), D::Vector::axis(1));
        let least_rise = libm::cos(self.audit.gait.map_or(FRAC_PI_4, |gait| gait.max_slope)) - 1e-6;
        let line = Aabb::around(point, up * (2.0 * field.bounds.half().at(1) + field.radius));
        let rests = field.overlapping(&line).into_iter().filter_map(|piece| field.rest_on(piece, point));
        let mut rests: Vec<_> = rests.filter(|(_, near)| near.away.at(1) >= least_rise).collect();
        rests.sort_by(|a, b| b.0.at(1).total_cmp(&a.0.at(1)));
        let floors = rests.chunk_by(|above, below| above.0.at(1) - below.0.at(1) < LIFT * field.radius);
        let spot = |floor: &[(D::Vector, crate::field::Near<D>)]| {
            let faces_up = floor.iter().any(|(_, near)| self.facing.side(field, near.piece, -near.away) == Side::Front);
            self.spot(floor[0].0 + up * (LIFT * field.radius), faces_up)
        };
        floors.map(spot).collect()
    }

    /// Rays all round: in 3D the level ones, turned a little to keep off the edges of a level's own grid.
    fn ring(&self) -> impl Iterator<Item = D::Vector> + use<D> {
        (0..RAYS).map(|ray| {
            let angle = TAU * (ray as f64 + 0.37) / RAYS as f64;
            D::Vector::axis(0) * libm::cos(angle) + D::Vector::axis(D::N - 1) * libm::sin(angle)
        })
    }

    /// The distance to whatever is straight above a place.
    pub fn headroom(&self, place: D::Vector) -> Option<f64> {
        self.puppet.ray(place, Vector::axis(1), f64::INFINITY).map(|hit| hit.distance)
    }

    /// Whether walls close in at least three quarters of the view all round.
    pub fn is_walled_in(&self, place: D::Vector) -> bool {
        4 * self.ring().filter(|&way| self.puppet.ray(place, way, f64::INFINITY).is_some()).count() >= 3 * RAYS
    }

    /// The name of the mesh that a place is inside, if it is: it sees the backs of faces, and hardly a front.
    ///
    /// The floor counts only if it shows its back too, since masonry often stands on a floor that runs on under it.
    pub fn buried_in(&self, place: D::Vector) -> Option<&'a str> {
        if !self.facing.has_backs() {
            return None;
        }
        let up = D::Vector::axis(1);
        let look = |way| self.facing.side_at(self.field, self.puppet.ray(place, way, f64::INFINITY)?.point, way);
        let is_back = |seen: &(Side, u32)| seen.0 == Side::Back;
        let mut seen: Vec<_> = self.ring().filter_map(look).collect();
        let is_surrounded = 2 * seen.iter().copied().filter(is_back).count() > RAYS;
        if !(is_surrounded || look(-up).as_ref().is_some_and(is_back)) {
            return None;
        }
        seen.extend(self.ring().step_by(2).map(|way| (way + up) * FRAC_1_SQRT_2).chain([up]).filter_map(look));
        let backs: Vec<_> = seen.iter().copied().filter(is_back).collect();
        backs.first().filter(|_| 5 * backs.len() >= 4 * seen.len()).map(|back| self.field.name(back.1))
    }

    /// `reached` gives the places that the search got to, of those within about a distance of a point.
    pub fn coverage(&self, landmarks: &[D::Vector], reached: impl Fn(D::Vector, f64) -> Vec<D::Vector>) -> Coverage<D> {
        let radius = self.field.radius;
        let is_reached = |point: D::Vector, distance: f64| {
            let mut places = reached(point, distance);
            places.sort_by(|a, b| (*a - point).length_squared().total_cmp(&(*b - point).length_squared()));
            places.into_iter().take(MOST_SIGHTINGS).any(|place| self.puppet.sees(place, point, LIFT * radius))
        };
        let sample = |Spot { position, faces_up, .. }: Spot<D>| {
            let is_reached = is_reached(position, 2.0 * radius);
            let is_indoors =
                (!self.is_from_above() && self.headroom(position).is_some()) || self.is_walled_in(position);
            let counts = is_reached || (faces_up && self.buried_in(position).is_none());
            counts.then_some(FloorSample { position, is_indoors, is_reached })
        };
        let floor = self.spots(FLOOR_SAMPLES).into_iter().filter(|spot| spot.has_room).filter_map(sample).collect();
        let distance = self.audit.height + radius + self.audit.gait.map_or(0.0, |gait| gait.jump_height);
        // A landmark may be sunk a little into the floor.
        let lifts = [0.0, if self.is_from_above() { 0.0 } else { radius }];
        let is_visited =
            |point: D::Vector| lifts.iter().any(|&lift| is_reached(point + D::Vector::axis(1) * lift, distance));
        let is_missed = |&index: &usize| self.audit.searches(landmarks[index]) && !is_visited(landmarks[index]);
        Coverage { floor, missed: (0..landmarks.len()).filter(is_missed).collect() }
    }

    /// Whether an audit could begin at a place.
    pub fn is_in_bounds(&self, place: D::Vector) -> bool {
        self.audit.gait.is_some() || contains(&self.field.limits(), place)
    }
}
