//! Closed forms for the ways in which hulls and cylinders lie on a level. Each is exact, or else gives no answer.

use super::closed_form::{nearest_on_segment, to_segment};
use super::{Separation, gap};
use crate::convex::{Core, Cuboid, Cylinder, Piece};
use crate::{Dim, Vector};

/// Two unit vectors whose dot product is under this are square to each other, but for rounding.
const SQUARE: f64 = 1e-13;
/// Two axes whose cross product's square is over this cross at a point that rounding does not decide.
const CROSSING: f64 = 1e-4;

/// The separation of `own` from a triangle, a box or a cylinder, if one face of either settles it. Any gap of more than `within` will do.
pub fn over_face<D: Dim>(own: &Piece<D>, flat: &Piece<D>, within: f64) -> Option<Separation<D>> {
    match (&own.core, &flat.core) {
        (Core::Hull(..), Core::Triangle(corners)) => over_triangle(own, corners, within),
        (Core::Cylinder(cylinder), Core::Triangle(corners)) => over_triangle(own, corners, within)
            .or_else(|| over_cap(flat, cylinder, within).map(Separation::flipped))
            .or_else(|| beside_cylinder([own, flat], cylinder, corners)),
        (Core::Hull(..) | Core::Cylinder(_), Core::Cuboid(cuboid)) => over_cuboid(own, cuboid, within),
        (Core::Cylinder(first), Core::Cylinder(second)) => {
            over_cap(own, second, within).or_else(|| crossed(first, second))
        }
        (Core::Hull(..) | Core::Cuboid(_), Core::Cylinder(cylinder)) => over_cap(own, cylinder, within),
        _ => None,
    }
}

fn over_triangle<D: Dim>(own: &Piece<D>, corners: &[D::Vector; 3], within: f64) -> Option<Separation<D>> {
    let [a, b, c] = corners.map(D::lift);
    let normal = (b - a).cross(c - a).unit()?;
    let holds = |point: D::Vector, margin: f64| {
        [[a, b], [b, c], [c, a]].iter().all(|&[from, to]| {
            let inside = normal.cross(to - from).dot(D::lift(point) - from);
            inside > 0.0 && inside * inside > margin * margin * (to - from).length_squared()
        })
    };
    let up = normal * 1f64.copysign(normal.dot(D::lift(own.centre()) - a));
    over_plane(own, corners[0], D::lower(up), within, holds)
}

fn over_cuboid<D: Dim>(own: &Piece<D>, cuboid: &Cuboid<D>, within: f64) -> Option<Separation<D>> {
    let offset = cuboid.local(own.centre() - cuboid.centre);
    let beyond = offset.abs() - cuboid.half;
    let axis = (1..D::N).fold(0, |best, axis| if beyond.at(axis) > beyond.at(best) { axis } else { best });
    let up = cuboid.axes[axis] * 1f64.copysign(offset.at(axis));
    let holds = |point: D::Vector, margin: f64| {
        let room = cuboid.half - cuboid.local(point - cuboid.centre).abs();
        (0..D::N).all(|other| other == axis || room.at(other) > margin)
    };
    over_plane(own, cuboid.centre + up * cuboid.half.at(axis), up, within, holds)
}

fn over_cap<D: Dim>(own: &Piece<D>, cylinder: &Cylinder<D>, within: f64) -> Option<Separation<D>> {
    let up = cylinder.axis * 1f64.copysign(cylinder.axis.dot(own.centre() - cylinder.centre));
    let holds =
        |point: D::Vector, margin: f64| (point - cylinder.centre).across(up).length() + margin < cylinder.radius;
    over_plane(own, cylinder.centre + up * cylinder.half_height, up, within, holds)
}

/// Away from its ends, a cylinder is a capsule.
fn beside_cylinder<D: Dim>(
    [own, flat]: [&Piece<D>; 2],
    cylinder: &Cylinder<D>,
    corners: &[D::Vector; 3],
) -> Option<Separation<D>> {
    let ends = [-1.0, 1.0].map(|side| cylinder.centre + cylinder.axis * (side * cylinder.half_height));
    let normal = -to_segment(flat, ends)?.normal;
    if normal.dot(cylinder.axis).abs() > SQUARE {
        return None;
    }
    let distance = gap(own, flat, normal);
    let along = (nearest_on_segment::<D>(corners, ends) - cylinder.centre).dot(cylinder.axis).abs();
    (along + f64::max(-distance, 0.0) < cylinder.half_height).then_some(Separation { distance, normal })
}

/// Two cylinders that cross away from their ends are two capsules.
fn crossed<D: Dim>(a: &Cylinder<D>, b: &Cylinder<D>) -> Option<Separation<D>> {
    let [own, other, offset] = [a.axis, b.axis, b.centre - a.centre].map(D::lift);
    let across = own.cross(other);
    let square = across.length_squared();
    let rooms =
        [(a, other), (b, own)].map(|(one, axis)| one.half_height * square - offset.cross(axis).dot(across).abs());
    let room = f64::min(rooms[0], rooms[1]);
    if !(square > CROSSING && room > 0.0) {
        return None;
    }
    let normal = across * (1.0 / square.sqrt()).copysign(across.dot(offset));
    let distance = normal.dot(offset) - a.radius - b.radius;
    (-distance < (room / square).min(a.radius).min(b.radius))
        .then_some(Separation { distance, normal: D::lower(normal) })
}

/// For the face through `origin` that looks `up`. `holds` tells whether a point is over it, at least so far from its edges.
#[inline(always)]
fn over_plane<D: Dim>(
    own: &Piece<D>,
    origin: D::Vector,
    up: D::Vector,
    within: f64,
    holds: impl Fn(D::Vector, f64) -> bool,
) -> Option<Separation<D>> {
    let (lowest, centre) = (own.support(-up), own.centre());
    let [height, centre_height] = [lowest, centre].map(|point| (point - origin).dot(up));
    let depth = f64::max(-height, 0.0);
    // If the line from the lowest point to the centre still pierces the face after any move shorter than the depth, then
    // no such move parts the two.
    let as_far_above = || lowest + (centre - lowest) * (2.0 * depth / (centre_height + depth));
    let is_settled =
        || holds(lowest, depth) && (depth == 0.0 || (centre_height > depth && holds(as_far_above(), depth)));
    (height > within || is_settled()).then_some(Separation { distance: height, normal: -up })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::glam::{DQuat, DVec3};
    use crate::separation::{Difference, Need, settle};
    use crate::{D3, Pose, Shape};

    #[test]
    fn every_closed_form_agrees_with_the_general_method() {
        let mut state = 1u64;
        let mut any = |reach: f64| {
            DVec3::from_array([0; 3].map(|_| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                reach * ((state >> 11) as f64 / (1u64 << 52) as f64 - 1.0)
            }))
        };
        let mut answers = [[0; 2]; 6];
        for trial in 0..18_000 {
            let shape = match trial % 2 {
                0 => Shape::<D3>::hull([0; 12].map(|_| any(0.5))),
                _ => Shape::cylinder(0.3 + any(0.2).x, 1.0),
            };
            let (shape, block) = (shape.unwrap(), Shape::<D3>::cuboid(any(2.0).abs() + 0.01).unwrap());
            let can = Shape::<D3>::cylinder(0.6 + any(0.5).x, 1.0).unwrap();
            let own = shape.parts()[0].at(&Pose::new(any(1.0), DQuat::from_scaled_axis(any(3.0))));
            let flat = match trial % 6 {
                0 | 1 => Piece::from(Core::Triangle([0; 3].map(|_| any(2.0)))),
                2 | 3 => block.parts()[0].at(&Pose::new(any(0.5), DQuat::from_scaled_axis(any(3.0)))),
                _ => can.parts()[0].at(&Pose::new(any(0.5), DQuat::from_scaled_axis(any(3.0)))),
            };
            let Some(found) = over_face(&own, &flat, f64::INFINITY) else { continue };
            let pair = Difference::of(&own, &flat);
            let general = settle(&pair, &pair.nearest(DVec3::X, DVec3::ZERO, Need::ALL, f64::INFINITY), 0.0);
            assert!((found.distance - general.distance).abs() < 1e-7, "trial {trial}: {found:?}, {general:?}");
            assert!((found.distance - gap(&own, &flat, found.normal)).abs() < 1e-12, "trial {trial}");
            answers[trial % 6][usize::from(found.distance < 0.0)] += 1;
        }
        assert!(answers.as_flattened().iter().all(|&count| count > 30), "{answers:?}");
    }
}
