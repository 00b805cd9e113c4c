//! The points at which two touching pieces bear on each other: the facing features of both, clipped.

use crate::convex::{Core, Piece};
use crate::separation::{Separation, rough_touch_point};
use crate::{Dim, Rotation, Vector};
use arrayvec::ArrayVec;
use std::f64::consts::FRAC_1_SQRT_2;

/// A face with more corners than this is thinned out.
const FACE_CORNERS: usize = 16;
/// A face that is turned farther from the normal than this cosine bears nothing.
const FACING: f64 = 0.3;
/// A point that has to be searched for has the least gap to within this share of the margin.
const POINT_SLACK: f64 = 2e-5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContactPoint<D: Dim> {
    /// Midway between the two surfaces.
    pub position: D::Vector,
    pub gap: f64,
}

pub type Manifold<D> = ArrayVec<ContactPoint<D>, 4>;
type Polygon<D> = ArrayVec<<D as Dim>::Vector, { 2 * FACE_CORNERS }>;

/// The points whose gap is under `margin`, for pieces with this separation. There is always at least one.
#[inline]
pub fn manifold<D: Dim>(a: &Piece<D>, b: &Piece<D>, apart: &Separation<D>, margin: f64) -> Manifold<D> {
    let round = matches!(a.core, Core::Point(_)) || matches!(b.core, Core::Point(_));
    let mut points = if round { Manifold::new() } else { manifold_along(a, b, apart.normal, margin) };
    if !points.iter().any(|point| point.gap <= apart.distance + 0.01 * margin) {
        points.truncate(2 * D::N - 3);
        points
            .push(ContactPoint { position: rough_touch_point(a, b, apart, POINT_SLACK * margin), gap: apart.distance });
    }
    points
}

/// The points whose gap along `normal` is under `margin`, whether or not that is the pieces' own normal.
pub fn manifold_along<D: Dim>(a: &Piece<D>, b: &Piece<D>, normal: D::Vector, margin: f64) -> Manifold<D> {
    let (mut on_a, mut on_b) = (Polygon::<D>::new(), Polygon::<D>::new());
    let (face_a, face_b) = (feature(a, normal, &mut on_a), feature(b, -normal, &mut on_b));
    // The reference is the feature that faces the other better; the other one is clipped to it.
    let a_leads = face_a.dot(normal) + 1e-3 >= -face_b.dot(normal);
    let (reference, incident, face, outward, lead, other) = match a_leads {
        true => (&on_a, &mut on_b, face_a, normal, a, b),
        false => (&on_b, &mut on_a, face_b, -normal, b, a),
    };
    let facing = face.dot(outward);
    if facing < FACING {
        return Manifold::new();
    }
    clip_to::<D>(reference, outward, incident);
    let mut points = ArrayVec::<ContactPoint<D>, { 2 * FACE_CORNERS }>::new();
    for &corner in incident.iter() {
        let gap = face.dot(corner - reference[0]) / facing - lead.radius - other.radius;
        // In space a line bears only on what lies straight over it.
        let beside = D::N == 3 && reference.len() == 2 && {
            let side = D::cross(reference[1] - reference[0], outward);
            D::lift_angular(side).dot(D::lift(corner - reference[0])).abs() > 0.25 * margin * side.length()
        };
        if gap <= margin && !beside {
            points.push(ContactPoint { position: corner - outward * (other.radius + 0.5 * gap), gap });
        }
    }
    reduce(&points, normal)
}

/// Writes the corners of the core's face, edge or point that looks along `direction`, and returns its normal.
fn feature<D: Dim>(piece: &Piece<D>, direction: D::Vector, corners: &mut Polygon<D>) -> D::Vector {
    let line = |corners: &mut Polygon<D>, from: D::Vector, to: D::Vector| {
        corners.extend([from, to]);
        // A line that points along the direction has no side that looks that way.
        let side = (to - from).unit().map(|along| direction.across(along)).filter(|side| side.length_squared() > 1e-6);
        let normal = side.and_then(Vector::unit).unwrap_or(Vector::ZERO);
        // In space a face that looks the same way is the better reference.
        if D::N == 3 { normal * 0.5 } else { normal }
    };
    match &piece.core {
        &Core::Point(point) => {
            corners.push(point);
            Vector::ZERO
        }
        &Core::Segment([from, to]) => line(corners, from, to),
        &Core::Triangle([a, b, c]) => {
            corners.extend([a, b, c]);
            let normal = D::lower(D::lift(b - a).cross(D::lift(c - a))).unit().unwrap_or(Vector::ZERO);
            normal * 1f64.copysign(normal.dot(direction))
        }
        Core::Cuboid(cuboid) => {
            let local = cuboid.local(direction);
            let axis = (1..D::N).fold(0, |best, i| if local.at(i).abs() > local.at(best).abs() { i } else { best });
            let arm = |offset: usize| cuboid.axes[(axis + offset) % D::N] * cuboid.half.at((axis + offset) % D::N);
            let sign = 1f64.copysign(local.at(axis));
            let (middle, u, v) = (cuboid.centre + arm(0) * sign, arm(1), arm(2));
            match D::N {
                2 => corners.extend([middle - u, middle + u]),
                _ => corners.extend([middle - u - v, middle + u - v, middle + u + v, middle - u + v]),
            }
            cuboid.axes[axis] * sign
        }
        Core::Hull(hull, pose) => {
            let local = pose.rotation.inverse().apply(direction);
            let leans = hull.faces.iter().map(|face| (face, face.normal.dot(local)));
            let (face, _) = leans.fold((&hull.faces[0], f64::MIN), |best, own| if own.1 > best.1 { own } else { best });
            let kept = face.corners.iter().step_by(face.corners.len().div_ceil(FACE_CORNERS));
            corners.extend(kept.map(|&corner| pose.apply(hull.vertices[corner as usize])));
            pose.rotation.apply(face.normal)
        }
        Core::Cylinder(cylinder) => {
            let (lean, out) = (direction.dot(cylinder.axis), cylinder.outward(direction) * cylinder.radius);
            let end = cylinder.axis * cylinder.half_height.copysign(lean);
            if lean.abs() < FRAC_1_SQRT_2 {
                return line(corners, cylinder.centre + out - end, cylinder.centre + out + end);
            }
            // An octagon with a corner at the rim's lowest point; on level ground, one that holds still.
            let out = if lean.abs() > 0.99999 { D::perpendicular(cylinder.axis) * cylinder.radius } else { out };
            let side = D::lower(D::lift(cylinder.axis).cross(D::lift(out)));
            let half = [out, (out + side) * FRAC_1_SQRT_2, side, (side - out) * FRAC_1_SQRT_2];
            corners.extend(half.into_iter().chain(half.map(|arm| -arm)).map(|arm| cylinder.centre + end + arm));
            cylinder.axis * 1f64.copysign(lean)
        }
    }
}

/// Cuts `incident` down to what lies over `reference`, seen along `normal`.
fn clip_to<D: Dim>(reference: &[D::Vector], normal: D::Vector, incident: &mut Polygon<D>) {
    if let &[from, to] = reference {
        let along = (to - from).across(normal);
        clip::<D>(incident, from, along);
        return clip::<D>(incident, to, -along);
    }
    let winding = D::cross(reference[1] - reference[0], reference[2] - reference[0]);
    let up = D::lower_angular(D::lift(normal) * 1f64.copysign(D::lift_angular(winding).dot(D::lift(normal))));
    let mut from = reference[reference.len() - 1];
    for &to in reference {
        clip::<D>(incident, from, D::swing(up, to - from));
        from = to;
    }
}

/// Keeps the part of a polygon, line or point that lies on the `inward` side of the plane through `origin`.
#[inline(always)]
fn clip<D: Dim>(polygon: &mut Polygon<D>, origin: D::Vector, inward: D::Vector) {
    let depth = |point: D::Vector| (point - origin).dot(inward);
    if polygon.iter().all(|&corner| depth(corner) >= 0.0) {
        return;
    }
    match &mut polygon[..] {
        [from, to] if depth(*from) * depth(*to) < 0.0 => {
            let (before, after) = (depth(*from), depth(*to));
            let crossing = *from + (*to - *from) * (before / (before - after));
            *(if before < 0.0 { from } else { to }) = crossing;
        }
        [_] | [_, _] => polygon.retain(|&mut corner| depth(corner) >= 0.0),
        _ => clip_face::<D>(polygon, depth),
    }
}

#[inline(never)]
fn clip_face<D: Dim>(polygon: &mut Polygon<D>, depth: impl Fn(D::Vector) -> f64) {
    let mut kept = Polygon::<D>::new();
    let mut from = polygon[polygon.len() - 1];
    for &to in polygon.iter() {
        let (before, after) = (depth(from), depth(to));
        if before * after < 0.0 {
            _ = kept.try_push(from + (to - from) * (before / (before - after)));
        }
        if after >= 0.0 {
            _ = kept.try_push(to);
        }
        from = to;
    }
    polygon.clear();
    polygon.extend(kept.iter().copied());
}

/// The deepest point, the one farthest from it, and the farthest on each side of the line between those.
fn reduce<D: Dim>(points: &[ContactPoint<D>], normal: D::Vector) -> Manifold<D> {
    if points.len() <= 4 {
        return points.iter().copied().collect();
    }
    let best = |score: &dyn Fn(&ContactPoint<D>) -> f64| {
        *points.iter().fold(&points[0], |best, point| if score(point) > score(best) { point } else { best })
    };
    // The slight lean keeps the choice steady among points that are equally deep.
    let lean = D::perpendicular(normal) * 1e-4;
    let first = best(&|point| (point.position - points[0].position).dot(lean) - point.gap);
    let second = best(&|point| (point.position - first.position).length_squared());
    let side = D::lower(D::lift(second.position - first.position).cross(D::lift(normal)));
    let mut chosen = Manifold::from_iter([first]);
    for point in [second, best(&|point| point.position.dot(side)), best(&|point| -point.position.dot(side))] {
        if !chosen.contains(&point) {
            chosen.push(point);
        }
    }
    chosen
}
