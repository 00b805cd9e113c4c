//! The shallowest way out of an overlap, by the expanding polytope algorithm (van den Bergen 2001).
//!
//! The answer is always a direction together with the true gap along it, so running out of room or precision makes
//! the depth too large, never too small.

use super::Separation;
use super::gjk::Difference;
use crate::{D3, Dim, Vector};
use arrayvec::ArrayVec;
use glam::DVec3;

const CORNERS: usize = 160;

#[derive(Clone, Copy)]
struct Face {
    corners: [u8; 3],
    normal: DVec3,
    offset: f64,
}

/// Starts from four corners around the origin if it is given any, and ends within `slack` of the depth.
pub fn shallowest<D: Dim>(pair: &Difference<D>, enclosing: Option<[DVec3; 4]>, slack: f64) -> Separation<D> {
    let [a, b] = pair.pieces;
    let rounding = 1e-14 * pair.magnitude;
    // In 2D the difference set is drawn out along z, too far for its ends to be the way out.
    let height = if D::N == 2 { 4.0 * (a.bounds().half() + b.bounds().half()).length() + 1e3 * rounding } else { 0.0 };
    let support =
        |direction: DVec3| DVec3::Z * height.copysign(direction.z) - D::lift(pair.corner(D::lower(direction)).0);
    let start = enclosing.and_then(|corners| stout(corners.map(|corner| -corner)));
    let direction = match start.map_or_else(|| tetrahedron(&support, rounding), Ok) {
        Ok(corners) => expand(corners, &support, rounding, slack),
        Err(flat) => flat,
    };
    let normal = D::lower(direction).unit().unwrap_or(Vector::axis(1));
    Separation { distance: pair.corner(normal).0.dot(normal), normal }
}

/// The corners in the order that [`expand`] takes, unless they are so flat that rounding would decide their faces' normals.
fn stout([a, b, c, d]: [DVec3; 4]) -> Option<[DVec3; 4]> {
    let volume = (b - a).cross(c - a).dot(d - a);
    let longest = [b, c, d].map(|corner| corner.distance_squared(a)).into_iter().fold(0.0, Vector::max);
    (volume * volume > 1e-10 * longest * longest * longest).then_some(if volume > 0.0 {
        [a, c, b, d]
    } else {
        [a, b, c, d]
    })
}

/// Four corners of the set that enclose something, or else a direction in which the set is flat.
fn tetrahedron(support: &impl Fn(DVec3) -> DVec3, rounding: f64) -> Result<[DVec3; 4], DVec3> {
    let first = support(DVec3::new(0.48, 0.6, 0.64));
    let farthest = |directions: &[DVec3]| {
        let both_ways = directions.iter().flat_map(|&direction| [direction, -direction]);
        let found = both_ways.map(|direction| (support(direction), direction));
        let reaches = found.map(|(point, direction)| ((point - first).dot(direction), point));
        let (reach, point) = reaches.fold((0.0, first), |best, next| if next.0 > best.0 { next } else { best });
        if reach > rounding { Ok(point) } else { Err(directions[0]) }
    };
    let second = farthest(&[DVec3::Y, DVec3::X, DVec3::Z])?;
    let along = (second - first).unit().ok_or(DVec3::Y)?;
    let side = D3::perpendicular(along);
    let third = farthest(&[side, along.cross(side)])?;
    let normal = along.cross(third - first).unit().ok_or(side)?;
    let fourth = farthest(&[normal])?;
    Ok(if normal.dot(fourth - first) > 0.0 { [first, third, second, fourth] } else { [first, second, third, fourth] })
}

/// Grows the polytope towards its nearest face until that face is one of the set's own.
fn expand(start: [DVec3; 4], support: &impl Fn(DVec3) -> DVec3, rounding: f64, slack: f64) -> DVec3 {
    let mut points = ArrayVec::<DVec3, CORNERS>::from_iter(start);
    let face = |points: &[DVec3], corners: [u8; 3]| {
        let [a, b, c] = corners.map(|corner| points[usize::from(corner)]);
        (b - a).cross(c - a).unit().map(|normal| Face { corners, normal, offset: normal.dot(a) })
    };
    let sides = [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]].into_iter().filter_map(|corners| face(&points, corners));
    let mut faces = ArrayVec::<Face, { 2 * CORNERS }>::from_iter(sides);
    let mut best = (f64::INFINITY, DVec3::Y);
    while let Some(&nearest) = faces.iter().reduce(|best, face| if face.offset < best.offset { face } else { best }) {
        let point = support(nearest.normal);
        let depth = point.dot(nearest.normal);
        if depth < best.0 {
            best = (depth, nearest.normal);
        }
        if best.0 - nearest.offset <= 4.0 * rounding + slack || points.try_push(point).is_err() {
            break;
        }
        let mut rim = ArrayVec::<[u8; 2], { 6 * CORNERS }>::new();
        faces.retain(|face| {
            let lit = face.normal.dot(point) - face.offset > rounding;
            let [a, b, c] = face.corners;
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| lit) {
                match rim.iter().position(|edge| *edge == [to, from]) {
                    Some(twin) => _ = rim.swap_remove(twin),
                    None => rim.push([from, to]),
                }
            }
            !lit
        });
        if rim.len() > faces.remaining_capacity() {
            break;
        }
        faces.extend(rim.iter().filter_map(|&[from, to]| face(&points, [from, to, points.len() as u8 - 1])));
    }
    best.1
}
