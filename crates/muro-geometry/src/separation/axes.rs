//! The separating axis test, for pairs with few enough directions to try them all.

use super::{Separation, gap};
use crate::convex::{Core, Cuboid, Piece};
use crate::{Dim, Rotation, Vector};

/// Two unit edges whose cross product's square is under this are too nearly parallel for the short formula.
const PARALLEL: f64 = 1e-12;

/// The direction of the widest gap, unless the pair needs the general method.
pub fn best<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> Option<Separation<D>> {
    match (&a.core, &b.core) {
        (Core::Cuboid(a), Core::Cuboid(b)) => Some(cuboids(a, b)),
        _ if D::N == 2 => polygons(a, b),
        (Core::Cuboid(cuboid), Core::Triangle(corners)) => Some(cuboid_and_triangle(cuboid, corners)),
        (Core::Triangle(corners), Core::Cuboid(cuboid)) => Some(cuboid_and_triangle(cuboid, corners).flipped()),
        _ => None,
    }
}

fn cross<D: Dim>(a: D::Vector, b: D::Vector) -> D::Vector {
    D::lower(D::lift(a).cross(D::lift(b)))
}

/// Works in the first box's frame.
fn cuboids<D: Dim>(a: &Cuboid<D>, b: &Cuboid<D>) -> Separation<D> {
    let offset = a.local(b.centre - a.centre);
    let axes: [D::Vector; 3] = std::array::from_fn(|axis| a.local(b.axes[axis]));
    let mut best = (f64::NEG_INFINITY, D::Vector::ZERO);
    let mut consider = |gap: f64, direction: D::Vector| {
        if gap > best.0 {
            best = (gap, direction);
        }
    };
    for i in 0..D::N {
        let reach = D::Vector::from_fn(|j| axes[j].at(i).abs()).dot(b.half);
        consider(offset.at(i).abs() - a.half.at(i) - reach, Vector::axis(i));
    }
    for (j, axis) in axes.iter().enumerate().take(D::N) {
        consider(offset.dot(*axis).abs() - axis.abs().dot(a.half) - b.half.at(j), *axis);
    }
    for i in 0..if D::N == 3 { 3 } else { 0 } {
        let (u, v) = ((i + 1) % 3, (i + 2) % 3);
        for (j, axis) in axes.iter().enumerate() {
            let (p, q) = ((j + 1) % 3, (j + 2) % 3);
            let square = axis.at(u) * axis.at(u) + axis.at(v) * axis.at(v);
            if square > PARALLEL {
                let apart = (offset.at(v) * axis.at(u) - offset.at(u) * axis.at(v)).abs();
                let own = a.half.at(u) * axis.at(v).abs() + a.half.at(v) * axis.at(u).abs();
                let other = b.half.at(p) * axes[q].at(i).abs() + b.half.at(q) * axes[p].at(i).abs();
                let inverse = 1.0 / square.sqrt();
                // An edge must win by more than rounding, or a box lying flat would flicker between normals.
                let gap = (apart - own - other - 1e-13 * (own + other)) * inverse;
                consider(gap, cross::<D>(Vector::axis(i), *axis) * inverse);
            } else if square > PARALLEL * PARALLEL {
                let direction = cross::<D>(Vector::axis(i), *axis) / square.sqrt();
                let reach =
                    direction.abs().dot(a.half) + D::Vector::from_fn(|k| axes[k].dot(direction).abs()).dot(b.half);
                consider(offset.dot(direction).abs() - reach * (1.0 + 1e-13), direction);
            }
        }
    }
    Separation { distance: best.0, normal: a.global(best.1 * 1f64.copysign(best.1.dot(offset))) }
}

fn cuboid_and_triangle<D: Dim>(cuboid: &Cuboid<D>, corners: &[D::Vector; 3]) -> Separation<D> {
    let corners = corners.map(|corner| cuboid.local(corner - cuboid.centre));
    let edges = [corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]];
    let mut best = (f64::NEG_INFINITY, D::Vector::ZERO);
    let mut consider = |direction: D::Vector| {
        let square = direction.length_squared();
        if square > 1e-200 {
            let [p, q, r] = corners.map(|corner| corner.dot(direction));
            let (ahead, behind) = (p.min(q).min(r), -p.max(q).max(r));
            let inverse = 1.0 / square.sqrt();
            let gap = (ahead.max(behind) - direction.abs().dot(cuboid.half)) * inverse;
            if gap > best.0 + 1e-13 * cuboid.half.at(0) {
                best = (gap, direction * if ahead >= behind { inverse } else { -inverse });
            }
        }
    };
    consider(cross::<D>(edges[0], edges[1]));
    for axis in (0..3).map(D::Vector::axis) {
        consider(axis);
    }
    for axis in (0..3).map(D::Vector::axis) {
        edges.into_iter().for_each(|edge| consider(cross::<D>(axis, edge)));
    }
    Separation { distance: best.0, normal: cuboid.global(best.1) }
}

/// Tries the outward normal of every side of both.
fn polygons<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> Option<Separation<D>> {
    // Two lines along each other can be apart with no side between them, and many sides are slow.
    let few_sides = |piece: &Piece<D>| !matches!(piece.core, Core::Hull(hull, _) if hull.faces.len() > 16);
    if a.inradius() + b.inradius() == 0.0 || !few_sides(a) || !few_sides(b) {
        return None;
    }
    let mut best = Separation { distance: f64::NEG_INFINITY, normal: D::Vector::ZERO };
    for (piece, sign) in [(b, -1.0), (a, 1.0)] {
        let mut consider = |outward: D::Vector| {
            let distance = gap(a, b, outward * sign);
            if distance > best.distance {
                best = Separation { distance, normal: outward * sign };
            }
        };
        match &piece.core {
            &Core::Segment([from, to]) => {
                let side = D::perpendicular((to - from).unit()?);
                [side, -side].into_iter().for_each(consider);
            }
            Core::Cuboid(Cuboid { axes: [x, y, _], .. }) => [*x, -*x, *y, -*y].into_iter().for_each(consider),
            Core::Hull(hull, pose) => hull.faces.iter().for_each(|face| consider(pose.rotation.apply(face.normal))),
            _ => return None,
        }
    }
    Some(best)
}
