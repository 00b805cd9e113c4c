//! Separations of a core from a point or a segment, without iteration. Normals point away from the core. Each
//! function gives `None` where the general method has to decide.

use super::Separation;
use super::edges::edges_to_line;
use crate::convex::{Core, Cuboid, Cylinder, Piece};
use crate::{Dim, Vector};

#[inline(always)]
fn along<D: Dim>(offset: D::Vector, fallback: impl FnOnce() -> D::Vector) -> Separation<D> {
    let distance = offset.length();
    Separation { distance, normal: if distance > 1e-150 { offset * (1.0 / distance) } else { fallback() } }
}

/// From the nearest point of an edge to a point, given the point's offset from the edge's start.
#[inline(always)]
fn from_edge<V: Vector>(edge: V, offset: V) -> V {
    let (ahead, square) = (offset.dot(edge), edge.length_squared());
    if ahead <= 0.0 {
        return offset;
    }
    if ahead >= square {
        return offset - edge;
    }
    // Projecting twice keeps the result square to a long edge, however short it is itself.
    let inverse = 1.0 / square;
    let across = offset - edge * (ahead * inverse);
    across - edge * (across.dot(edge) * inverse)
}

#[inline(always)]
fn shorter<V: Vector>(a: V, b: V) -> V {
    if b.length_squared() < a.length_squared() { b } else { a }
}

#[inline(always)]
fn face_normal<D: Dim>([a, b, c]: &[D::Vector; 3]) -> D::Vector {
    D::lower(D::lift(*b - *a).cross(D::lift(*c - *a)))
}

/// Whether `point` lies over the triangle. Never for one so thin that its normal is mostly rounding.
#[inline(always)]
fn over<D: Dim>(&[a, b, c]: &[D::Vector; 3], normal: D::Vector, point: D::Vector) -> bool {
    let inside = |from: D::Vector, to: D::Vector| D::lift(to - from).cross(D::lift(point - from)).dot(D::lift(normal));
    let (u, v) = ((b - a).length_squared(), (c - a).length_squared());
    (inside(a, b) >= 0.0) & (inside(b, c) >= 0.0) & (inside(c, a) >= 0.0) & (normal.length_squared() > 1e-20 * u * v)
}

#[inline(always)]
fn above_plane<D: Dim>(normal: D::Vector, offset: D::Vector) -> Separation<D> {
    let (inverse, height) = (1.0 / normal.length(), normal.dot(offset));
    Separation { distance: height.abs() * inverse, normal: normal * inverse.copysign(height) }
}

/// The separation along an offset from a core whose edges are about as long as `edge`. Rounding decides the direction
/// of one that is far shorter than they are.
#[inline(always)]
pub fn along_clear<D: Dim>(offset: D::Vector, edge: D::Vector) -> Option<Separation<D>> {
    (offset.length_squared() > 1e-12 * edge.length_squared() + 1e-280).then(|| along(offset, || offset))
}

#[inline(always)]
fn triangle_to_point<D: Dim>(corners: &[D::Vector; 3], point: D::Vector) -> Option<Separation<D>> {
    let (&[a, b, c], normal) = (corners, face_normal::<D>(corners));
    if over::<D>(corners, normal, point) {
        return Some(above_plane(normal, point - a));
    }
    let offset =
        shorter(shorter(from_edge(b - a, point - a), from_edge(c - b, point - b)), from_edge(a - c, point - c));
    along_clear(offset, (b - a).abs() + (c - a).abs())
}

/// Within the plane through the axis and the point, a cylinder is a rectangle.
fn cylinder_to_point<D: Dim>(cylinder: &Cylinder<D>, point: D::Vector) -> Separation<D> {
    let outward = cylinder.outward(point - cylinder.centre);
    let half = Vector::from_fn(|axis| [cylinder.half_height, cylinder.radius, f64::MAX][axis]);
    cuboid_to_point(&Cuboid { centre: cylinder.centre, axes: [cylinder.axis, outward, Vector::ZERO], half }, point)
}

#[inline(always)]
fn cuboid_to_point<D: Dim>(cuboid: &Cuboid<D>, point: D::Vector) -> Separation<D> {
    let local = cuboid.local(point - cuboid.centre);
    let beyond = local.abs() - cuboid.half;
    let most = beyond.max_element();
    if most > 1e-150 {
        let outside = Vector::from_fn(|axis| f64::max(beyond.at(axis), 0.0).copysign(local.at(axis)));
        let Separation { distance, normal } = along::<D>(outside, || outside);
        return Separation { distance, normal: cuboid.global(normal) };
    }
    let axis = (0..D::N).find(|&axis| beyond.at(axis) == most).unwrap_or(0);
    Separation { distance: most, normal: cuboid.axes[axis] * 1f64.copysign(local.at(axis)) }
}

pub fn to_point<D: Dim>(piece: &Piece<D>, point: D::Vector) -> Option<Separation<D>> {
    match &piece.core {
        &Core::Point(centre) => Some(along(point - centre, || Vector::axis(1))),
        &Core::Segment([a, b]) => along_clear(from_edge(b - a, point - a), b - a),
        Core::Triangle(corners) => triangle_to_point(corners, point),
        Core::Cuboid(cuboid) => Some(cuboid_to_point(cuboid, point)),
        Core::Cylinder(cylinder) => Some(cylinder_to_point(cylinder, point)),
        Core::Hull(..) => None,
    }
}

/// From the nearest point of an edge to the nearest point of a line, given the offset between their starts.
#[inline(always)]
pub fn edge_to_line<V: Vector>(edge: V, line: V, offset: V) -> V {
    from_edge(edge, offset + line * share_of_line(edge, line, offset))
}

/// The point of a line that is nearest to a triangle that it does not cross.
pub fn nearest_on_segment<D: Dim>(corners: &[D::Vector; 3], [from, to]: [D::Vector; 2]) -> D::Vector {
    let (&[a, b, c], normal) = (corners, face_normal::<D>(corners));
    let (low, high) = (normal.dot(from - a), normal.dot(to - a));
    let nearer = if low.abs() <= high.abs() { from } else { to };
    if low * high > 0.0 && over::<D>(corners, normal, nearer) {
        return nearer;
    }
    let to_edge = |start: D::Vector, end: D::Vector| {
        let point = from + (to - from) * share_of_line(end - start, to - from, from - start);
        (from_edge(end - start, point - start).length_squared(), point)
    };
    let closer = |best: (f64, D::Vector), other: (f64, D::Vector)| if other.0 < best.0 { other } else { best };
    closer(closer(to_edge(a, b), to_edge(b, c)), to_edge(c, a)).1
}

/// How far along a line its nearest point to an edge lies, given the offset between their starts.
#[inline(always)]
fn share_of_line<V: Vector>(edge: V, line: V, offset: V) -> f64 {
    let (edge_square, line_square, both) = (edge.length_squared(), line.length_squared(), edge.dot(line));
    let (on_edge, on_line) = (offset.dot(edge), offset.dot(line));
    let ratio = |top: f64, bottom: f64| {
        if top <= 0.0 {
            0.0
        } else if top >= bottom {
            1.0
        } else {
            top / bottom
        }
    };
    let first = ratio(on_edge * line_square - on_line * both, edge_square * line_square - both * both);
    ratio(first * both - on_line, line_square)
}

pub fn to_segment<D: Dim>(piece: &Piece<D>, [from, to]: [D::Vector; 2]) -> Option<Separation<D>> {
    let line = to - from;
    let (offset, span) = match &piece.core {
        &Core::Segment([a, b]) => (edge_to_line(b - a, line, from - a), (b - a).abs()),
        Core::Triangle(corners) => {
            let (&[a, b, c], normal) = (corners, face_normal::<D>(corners));
            let (low, high) = (normal.dot(from - a), normal.dot(to - a));
            if low * high > 0.0 {
                let nearer = std::hint::select_unpredictable(low.abs() <= high.abs(), from, to);
                if over::<D>(corners, normal, nearer) {
                    return Some(above_plane(normal, nearer - a));
                }
            } else if low == high || over::<D>(corners, normal, from + line * (low / (low - high))) {
                return None;
            }
            (
                D::lower(edges_to_line(&[D::lift(a), D::lift(b), D::lift(c)], D::lift(from), D::lift(line))),
                (b - a).abs() + (c - a).abs(),
            )
        }
        Core::Cuboid(cuboid) => {
            // An end is the nearest point if the rest of the line lies no nearer along that end's normal.
            let end = |point, rest| Some(cuboid_to_point(cuboid, point)).filter(|s| s.normal.dot(rest) >= 0.0);
            return end(from, line).or_else(|| end(to, -line)).filter(|found| found.distance > 0.0);
        }
        _ => return None,
    };
    along_clear(offset, line.abs() + span)
}
