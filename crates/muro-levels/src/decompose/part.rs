//! One convex part: the hull of what a solid has within a box.

use glam::{BVec3, DVec3};
use muro_geometry::{D3, Pose, Primitive, Shape};

use super::solid::Solid;

/// Each round of [`lean_hull`] about doubles the corners, so it ends long before this.
const MAX_ROUNDS: usize = 32;

/// `None` if nothing with a volume lies there.
pub(super) fn within(solid: &Solid, [min, max]: [DVec3; 2], slack: f64) -> Option<Shape<D3>> {
    let reaches_box = |[a, b, c]: &[DVec3; 3]| a.min(*b).min(*c).cmplt(max).all() && a.max(*b).max(*c).cmpgt(min).all();
    let mut points = Vec::new();
    for triangle in solid.corners().filter(reaches_box) {
        let clip_axis = |polygon: Vec<DVec3>, axis| clip(&clip(&polygon, axis, min[axis], -1.0), axis, max[axis], 1.0);
        points.extend((0..3).fold(triangle.to_vec(), clip_axis));
    }
    let corners = (0..8).map(|bits| DVec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min));
    points.extend(corners.filter(|&corner| solid.contains(corner)));
    lean_hull(&points, slack)
}

/// The least width of a hull across any of its faces.
pub(super) fn thickness(hull: &Shape<D3>) -> f64 {
    let (corners, planes) = corners_and_planes(hull);
    let width =
        |&(normal, height): &(DVec3, f64)| corners.iter().map(|corner| height - corner.dot(normal)).fold(0.0, f64::max);
    planes.iter().map(width).fold(f64::MAX, f64::min)
}

/// Cuts off what lies beyond `limit` along an axis, in the direction of `sign`.
fn clip(polygon: &[DVec3], axis: usize, limit: f64, sign: f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|point| (point[axis] - limit) * sign);
        if start <= 0.0 {
            kept.push(from);
        }
        if (start <= 0.0) != (end <= 0.0) {
            let mut crossing = from + (to - from) * (start / (start - end));
            // Exactly on the plane, so that the parts on its two sides are flush.
            crossing[axis] = limit;
            kept.push(crossing);
        }
    }
    kept
}

/// A hull of few corners, with no point more than `slack` beyond any of its faces.
fn lean_hull(points: &[DVec3], slack: f64) -> Option<Shape<D3>> {
    let furthest =
        |direction: DVec3| points.iter().copied().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
    let directions = (0..27).map(|code| DVec3::from_array([code % 3, code / 3 % 3, code / 9].map(f64::from)) - 1.0);
    let mut chosen: Vec<_> = directions.filter(|&direction| direction != DVec3::ZERO).filter_map(furthest).collect();
    for _ in 0..MAX_ROUNDS {
        let Ok(hull) = Shape::hull(chosen.iter().copied()) else { break };
        let beyond =
            |(normal, height): (DVec3, f64)| furthest(normal).filter(|point| point.dot(normal) > height + slack);
        let count = chosen.len();
        chosen.extend(corners_and_planes(&hull).1.into_iter().filter_map(beyond));
        if chosen.len() == count {
            return Some(hull);
        }
    }
    Shape::hull(points.iter().copied()).ok()
}

/// A plane is an outward normal and a height along it.
fn corners_and_planes(hull: &Shape<D3>) -> (Vec<DVec3>, Vec<(DVec3, f64)>) {
    let (mut corners, mut planes) = (Vec::new(), Vec::new());
    hull.primitives(Pose::<D3>::IDENTITY, |_, primitive| {
        let Primitive::Hull(polytope) = primitive else { return };
        corners.extend(polytope.corners());
        for face in polytope.faces() {
            let first = corners[face[0] as usize];
            let fan = face
                .windows(2)
                .map(|edge| (corners[edge[0] as usize] - first).cross(corners[edge[1] as usize] - first));
            planes.extend(fan.sum::<DVec3>().try_normalize().map(|normal| (normal, first.dot(normal))));
        }
    });
    (corners, planes)
}
