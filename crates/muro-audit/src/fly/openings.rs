//! From crossings to openings: which belong together, and where each is narrowest.

use muro::{Aabb, Dim, Vector};

use super::tree::Tree;
use crate::crew::Crew;
use crate::field::Field;
use crate::groups::Groups;

/// Two patches are one opening if the line between their throats keeps this share of the lesser clearance.
const SAME_OPENING: f64 = 0.85;

#[derive(Clone, Copy)]
pub struct Opening<D: Dim> {
    /// Its roomiest crossing.
    pub crossing: [u32; 2],
    pub throat: D::Vector,
    pub clearance: f64,
    /// The box round its crossings.
    pub extent: Aabb<D>,
}

/// The openings, the widest first. `crossings` are in order of their inner cells.
pub fn find<D: Dim>(tree: &Tree<D>, crossings: &[[u32; 2]], crew: &Crew) -> Vec<Opening<D>> {
    let mut patches = crew.map(&patches(tree, crossings), |patch| describe(tree, patch));
    patches.sort_by(|a, b| b.clearance.total_cmp(&a.clearance));
    let mut openings: Vec<Opening<D>> = Vec::new();
    for patch in patches {
        let least = SAME_OPENING * patch.clearance;
        match openings.iter_mut().find(|wider| tree.field.is_clear(patch.throat, wider.throat, least)) {
            Some(wider) => wider.extent = wider.extent.union(&patch.extent),
            None => openings.push(patch),
        }
    }
    openings
}

/// The side that two neighbours share.
fn face<D: Dim>(tree: &Tree<D>, crossing: [u32; 2]) -> Aabb<D> {
    let [a, b] = crossing.map(|id| tree.bounds(id));
    Aabb { min: a.min.max(b.min), max: a.max.min(b.max) }
}

/// Groups the crossings whose faces touch.
fn patches<D: Dim>(tree: &Tree<D>, crossings: &[[u32; 2]]) -> Vec<Vec<[u32; 2]>> {
    let (mut groups, slack) = (Groups::new(crossings.len()), 0.01 * tree.field.radius);
    for (index, &crossing) in crossings.iter().enumerate() {
        let own = face(tree, crossing).grown(slack);
        for cell in tree.around(own.centre(), own.half().max_element()) {
            let first = crossings.partition_point(|other| other[0] < cell);
            for other in (first..crossings.len()).take_while(|&other| crossings[other][0] == cell) {
                if own.overlaps(&face(tree, crossings[other])) {
                    groups.join(index, other);
                }
            }
        }
    }
    groups.lists().into_iter().map(|list| list.into_iter().map(|index| crossings[index]).collect()).collect()
}

fn describe<D: Dim>(tree: &Tree<D>, patch: &[[u32; 2]]) -> Opening<D> {
    let room = |crossing: &[u32; 2]| tree.clearance(crossing[0]).min(tree.clearance(crossing[1]));
    let crossing = patch.iter().copied().max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or_default();
    // The vector area of a surface depends on its rim alone, so steps of cells give the true slant of the opening.
    let area = |&[inner, outer]: &[u32; 2]| {
        let (half, way) = (face(tree, [inner, outer]).half(), tree.centre(outer) - tree.centre(inner));
        let side = half.max_element();
        let size = if D::N == 2 { side } else { side * side };
        D::Vector::from_fn(|axis| if half.at(axis) < 0.5 * side { size.copysign(way.at(axis)) } else { 0.0 })
    };
    let outward = patch.iter().map(area).fold(D::Vector::ZERO, |sum, area| sum + area).unit();
    let [inner, outer] = crossing.map(|id| tree.centre(id));
    let (clearance, throat) = throat(tree.field, (inner + outer) * 0.5, outward.unwrap_or(Vector::axis(1)));
    let extent = patch.iter().fold(Aabb::around(throat, Vector::ZERO), |all, &own| all.union(&face(tree, own)));
    Opening { crossing, throat, clearance, extent }
}

/// The saddle near `guess`: of the roomiest points of the planes across `outward`, the tightest.
fn throat<D: Dim>(field: &Field<D>, guess: D::Vector, mut outward: D::Vector) -> (f64, D::Vector) {
    let mut best = roomiest(field, guess, outward);
    if !is_pinched(field, best) {
        // The plane ran along the nearest wall, so take the one that is square to it.
        outward = outward.across(field.nearest(guess).away).unit().unwrap_or(outward);
        best = Some(roomiest(field, guess, outward)).filter(|&other| is_pinched(field, other)).unwrap_or(best);
    }
    best = tightest(field, best, outward);
    if is_pinched(field, best) {
        return best;
    }
    // It is still in front of the opening, whose rim points along the way in.
    let axis = field.within(best.1, 1.02 * best.0).iter().fold(D::Vector::ZERO, |sum, wall| sum + wall.away);
    axis.unit().map_or(best, |axis| tightest(field, best, axis))
}

/// Moves the plane along `outward` for as long as its roomiest point gets tighter.
fn tightest<D: Dim>(field: &Field<D>, mut best: (f64, D::Vector), outward: D::Vector) -> (f64, D::Vector) {
    for halvings in 1..7 {
        let stride = outward * (best.0 / f64::from(1 << halvings));
        for stride in [stride, -stride] {
            let other = roomiest(field, best.1 + stride, outward);
            if other.0 < 0.999 * best.0 && other.0 >= field.radius && is_pinched(field, other) {
                best = other;
            }
        }
    }
    best
}

/// Whether a point is between walls, and not merely next to one.
fn is_pinched<D: Dim>(field: &Field<D>, (clearance, point): (f64, D::Vector)) -> bool {
    let walls = field.within(point, 1.02 * clearance);
    walls.iter().any(|wall| wall.away.dot(walls[0].away) < -0.2)
}

/// Climbs the clearance within a plane, by no more than the clearance at `from`.
fn roomiest<D: Dim>(field: &Field<D>, from: D::Vector, normal: D::Vector) -> (f64, D::Vector) {
    let side = D::perpendicular(normal);
    let other_side = D::lower(D::lift(normal).cross(D::lift(side)));
    let turns = if D::N == 2 { 2 } else { 12 };
    let way = |turn: i32| {
        let angle = std::f64::consts::TAU * f64::from(turn) / f64::from(turns);
        side * libm::cos(angle) + other_side * libm::sin(angle)
    };
    let (mut near, mut point) = (field.nearest(from), from);
    let reach = near.clearance;
    let mut stride = 0.25 * reach;
    while stride > 1e-3 * reach.max(field.radius) {
        let tries = (0..turns).map(|turn| point + way(turn) * stride).filter(|to| (*to - from).length() <= reach);
        let tries = tries.map(|to| (field.nearest_from(to, near.piece), to));
        match tries.max_by(|a, b| a.0.clearance.total_cmp(&b.0.clearance)) {
            Some(better) if better.0.clearance > near.clearance + 0.02 * stride => (near, point) = better,
            _ => stride *= 0.5,
        }
    }
    (near.clearance, point)
}
