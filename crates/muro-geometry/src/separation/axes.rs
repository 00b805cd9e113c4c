//! The separating axis test, for pairs with few enough directions to try them all.

use super::Separation;
use super::planar::polygons;
use crate::convex::{Core, Cuboid, Piece};
use crate::{Dim, Vector};
use glam::{DVec3, Vec3Swizzles};
use std::hint::select_unpredictable;

/// Two unit edges whose cross product's square is under this are too nearly parallel for the short formula.
const PARALLEL: f64 = 1e-12;

/// A direction with a smaller square than this cannot be given unit length.
const SHORTEST_SQUARE: f64 = 1e-200;

/// The direction of the widest gap, unless the pair needs the general method. Any gap of more than `within` will do.
#[inline]
pub fn best<D: Dim>(a: &Piece<D>, b: &Piece<D>, within: f64) -> Option<Separation<D>> {
    match (&a.core, &b.core) {
        (Core::Cuboid(a), Core::Cuboid(b)) => Some(cuboids(a, b, within)),
        _ if D::N == 2 => polygons(a, b, within),
        (Core::Cuboid(cuboid), Core::Triangle(corners)) => Some(cuboid_and_triangle(cuboid, corners, within)),
        (Core::Triangle(corners), Core::Cuboid(cuboid)) => Some(cuboid_and_triangle(cuboid, corners, within).flipped()),
        _ => None,
    }
}

/// Works in the first box's frame.
fn cuboids<D: Dim>(a: &Cuboid<D>, b: &Cuboid<D>, within: f64) -> Separation<D> {
    let offset = a.local(b.centre - a.centre);
    let axes: [D::Vector; 3] = [a.local(b.axes[0]), a.local(b.axes[1]), a.local(b.axes[2])];
    let reach = (0..D::N).fold(D::Vector::ZERO, |sum, j| sum + axes[j].abs() * b.half.at(j));
    let own_faces = offset.abs() - a.half - reach;
    let other_faces = D::Vector::from_fn(|j| offset.dot(axes[j]).abs() - axes[j].abs().dot(a.half)) - b.half;
    let (mut distance, mut face) = (own_faces.at(0), 0);
    for k in 1..2 * D::N {
        (distance, face) =
            wider((distance, face), (if k < D::N { own_faces.at(k) } else { other_faces.at(k - D::N) }, k));
    }
    let mut direction = if face < D::N { Vector::axis(face) } else { axes[face - D::N] };
    if D::N == 3 && distance <= within {
        let lift = |vector| D::lift(vector);
        let edge = across_edges(lift(offset), &axes.map(lift), [lift(a.half), lift(b.half)], distance);
        (distance, direction) = edge.map_or((distance, direction), |(gap, edge)| (gap, D::lower(edge)));
    }
    Separation { distance, normal: a.global(direction * 1f64.copysign(direction.dot(offset))) }
}

/// Which gap wins cannot be foreseen, so this does not branch. The first wins a tie.
#[inline(always)]
fn wider(best: (f64, usize), other: (f64, usize)) -> (f64, usize) {
    select_unpredictable(other.0 > best.0, other, best)
}

/// The widest gap across an edge of each box, if it beats `least`. Gaps are compared by their signed squares, so only
/// the winner needs a root.
#[inline(always)]
fn across_edges(offset: DVec3, axes: &[DVec3; 3], [a, b]: [DVec3; 2], least: f64) -> Option<(f64, DVec3)> {
    let (mut best, mut gaps) = ((least * least.abs(), 9), [0.0; 9]);
    for j in 0..3 {
        // Each component is for one edge of the first box.
        let (axis, p, q) = (axes[j], (j + 1) % 3, (j + 2) % 3);
        let square = axis.yzx() * axis.yzx() + axis.zxy() * axis.zxy();
        let apart = (offset.zxy() * axis.yzx() - offset.yzx() * axis.zxy()).abs();
        let own = a.yzx() * axis.zxy().abs() + a.zxy() * axis.yzx().abs();
        let mut other = axes[q].abs() * b[p] + axes[p].abs() * b[q];
        if square.min_element() <= PARALLEL {
            other = DVec3::from_array(std::array::from_fn(|i| match square[i] {
                square if square > PARALLEL => other[i],
                square if square > PARALLEL * PARALLEL => {
                    (0..3).map(|k| axes[k].dot(DVec3::AXES[i].cross(axis)).abs() * b[k]).sum()
                }
                _ => f64::INFINITY,
            }));
        }
        // An edge must win by more than rounding, or a box lying flat would flicker between normals.
        let gap = apart - (own + other) * (1.0 + 1e-13);
        let squares = gap * gap.abs() / square;
        gaps[3 * j..][..3].copy_from_slice(&gap.to_array());
        best = wider(wider(wider(best, (squares.x, 3 * j)), (squares.y, 3 * j + 1)), (squares.z, 3 * j + 2));
    }
    let (gap, direction) = (gaps.get(best.1)?, DVec3::AXES[best.1 % 3].cross(axes[best.1 / 3]));
    let inverse = 1.0 / direction.length();
    Some((gap * inverse, direction * inverse))
}

/// Works in the box's frame. The triangle's face wins a tie, and then the box's faces.
fn cuboid_and_triangle<D: Dim>(cuboid: &Cuboid<D>, corners: &[D::Vector; 3], within: f64) -> Separation<D> {
    let [a, b, c] = corners.map(|corner| D::lift(cuboid.local(corner - cuboid.centre)));
    let half = D::lift(cuboid.half);
    let mut best = (f64::NEG_INFINITY, DVec3::ZERO);
    let consider = |best: &mut (f64, DVec3), direction: DVec3| {
        let square = direction.length_squared();
        let [p, q, r] = [a, b, c].map(|corner| corner.dot(direction));
        let (ahead, behind) = (Vector::min(Vector::min(p, q), r), -Vector::max(Vector::max(p, q), r));
        let inverse = 1.0 / square.sqrt();
        let gap = (Vector::max(ahead, behind) - direction.abs().dot(half)) * inverse;
        if square > SHORTEST_SQUARE && gap > best.0 + 1e-13 * half.x {
            *best = (gap, direction * if ahead >= behind { inverse } else { -inverse });
        }
    };
    consider(&mut best, (b - a).cross(c - b));
    if best.0 <= within {
        let (ahead, behind) = (Vector::min(Vector::min(a, b), c), -Vector::max(Vector::max(a, b), c));
        let gaps = Vector::max(ahead, behind) - half;
        let (gap, axis) = wider(wider((gaps.x, 0), (gaps.y, 1)), (gaps.z, 2));
        if gap > best.0 + 1e-13 * half.x {
            best = (gap, DVec3::AXES[axis] * if ahead[axis] >= behind[axis] { 1.0 } else { -1.0 });
        }
    }
    if best.0 <= within
        && let Some(direction) = across_triangle_edges([a, b, c], half, best.0)
    {
        consider(&mut best, direction);
    }
    Separation { distance: best.0, normal: cuboid.global(D::lower(best.1)) }
}

/// The direction of the widest gap across an edge of a triangle and one of a box at the origin, if that beats `least`.
#[inline(always)]
fn across_triangle_edges([a, b, c]: [DVec3; 3], half: DVec3, least: f64) -> Option<DVec3> {
    let (edges, mut best) = ([b - a, c - b, a - c], (least * least.abs(), 9));
    for (index, (edge, [start, opposite])) in edges.into_iter().zip([[a, c], [b, a], [c, b]]).enumerate() {
        // Each component is for one edge of the box.
        let (p, q) = (edge.cross(start), edge.cross(opposite));
        let square = edge.yzx() * edge.yzx() + edge.zxy() * edge.zxy();
        let reach = half.yzx() * edge.zxy().abs() + half.zxy() * edge.yzx().abs();
        let gap = Vector::max(Vector::min(p, q), -Vector::max(p, q)) - reach;
        let squares = DVec3::select(square.cmpgt(DVec3::splat(SHORTEST_SQUARE)), gap * gap.abs() / square, DVec3::MIN);
        best =
            wider(wider(wider(best, (squares.x, 3 * index)), (squares.y, 3 * index + 1)), (squares.z, 3 * index + 2));
    }
    Some(DVec3::AXES[best.1 % 3].cross(*edges.get(best.1 / 3)?))
}
