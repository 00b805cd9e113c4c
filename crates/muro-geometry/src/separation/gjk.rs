//! The distance between any two cores, after Gilbert, Johnson and Keerthi (1988): the point of their difference
//! set that is nearest to the origin. The plane is treated as z = 0.

use super::{Need, Separation};
use crate::convex::{Core, Cuboid, Piece};
use crate::{Dim, Vector};
use glam::DVec3;

/// Flat-sided pairs end by themselves in a few steps; this bounds a cylinder's.
const ITERATIONS: usize = 96;
/// Near the end a step can still turn the direction while it shortens the distance by less than rounding.
const IDLE_STEPS: usize = 3;
/// The share of the distance that a rough answer reaches.
const NEARLY: f64 = 0.9;

pub struct Nearest<D: Dim> {
    /// The widest true gap among the directions tried.
    pub widest: Separation<D>,
    /// The cores are apart, and that gap is their distance.
    pub clear: bool,
    pub on_first: D::Vector,
    /// Four corners of the difference set around the origin, if the search has ended with those.
    pub enclosing: Option<[DVec3; 4]>,
}

/// The set of all offsets from a point of one core to a point of another.
pub struct Difference<'a, D: Dim> {
    pub pieces: [&'a Piece<'a, D>; 2],
    /// A hull's own frame, in which it is quicker to turn directions than by its rotation.
    frames: [Cuboid<D>; 2],
    /// About the size of the largest coordinate.
    pub magnitude: f64,
}

/// A point, and the weights of the simplex's corners that give it.
#[derive(Clone, Copy)]
struct Mix {
    point: DVec3,
    weights: [f64; 4],
}

impl<'a, D: Dim> Difference<'a, D> {
    #[inline]
    pub fn of(a: &'a Piece<'a, D>, b: &'a Piece<'a, D>) -> Self {
        let frame = |piece: &Piece<D>| match &piece.core {
            Core::Hull(_, pose) => Cuboid::frame(pose),
            _ => Cuboid::aligned(Vector::ZERO, Vector::ZERO),
        };
        Self { pieces: [a, b], frames: [frame(a), frame(b)], magnitude: a.magnitude() + b.magnitude() }
    }

    #[inline(always)]
    fn support(&self, side: usize, direction: D::Vector) -> D::Vector {
        let frame = &self.frames[side];
        match &self.pieces[side].core {
            Core::Hull(hull, _) => frame.centre + frame.global(hull.support(frame.local(direction))),
            _ => self.pieces[side].inlined_support(direction),
        }
    }

    /// The corner that lies least far along `direction`, and the point of the first core that it starts from.
    #[inline(never)]
    pub fn corner(&self, direction: D::Vector) -> (D::Vector, D::Vector) {
        let on_first = self.support(0, direction);
        (self.support(1, -direction) - on_first, on_first)
    }

    /// Searches from the direction `start`, with the second core shifted by `lift`. Beyond the distance `well_apart`, it is content
    /// with a gap that is nearly the distance.
    #[inline(always)]
    pub fn nearest(&self, start: D::Vector, lift: D::Vector, need: Need, well_apart: f64) -> Nearest<D> {
        self.nearest_from((start, self.corner(start)), lift, need, well_apart)
    }

    /// The same, given the corner in that direction.
    pub fn nearest_from(
        &self,
        (start, corner): (D::Vector, (D::Vector, D::Vector)),
        lift: D::Vector,
        need: Need,
        well_apart: f64,
    ) -> Nearest<D> {
        let rounding = 1e-15 * self.magnitude;
        let support = |towards: DVec3| {
            let (corner, on_first) = self.corner(D::lower(towards));
            (D::lift(corner + lift), on_first)
        };
        let (mut corners, mut sources) = ([DVec3::ZERO; 4], [D::Vector::ZERO; 4]);
        (corners[0], sources[0]) = (D::lift(corner.0 + lift), corner.1);
        let (mut point, mut on_first, mut count) = (corners[0], sources[0], 1);
        let (mut widest, mut idle) = (Separation { distance: f64::NEG_INFINITY, normal: Vector::axis(1) }, 0);
        let found = |widest, clear, on_first| Nearest { widest, clear, on_first, enclosing: None };
        if let Some(normal) = (start.dot(D::lower(point)) > 0.0).then(|| start.unit()).flatten() {
            widest = Separation { distance: normal.dot(D::lower(point)), normal };
        }
        for _ in 0..ITERATIONS {
            if widest.distance > need.within {
                return found(widest, true, on_first);
            }
            let distance = point.length();
            if distance <= 8.0 * rounding {
                return found(widest, false, on_first);
            }
            (corners[count], sources[count]) = support(point);
            let direction = point * (1.0 / distance);
            if direction.dot(corners[count]) > widest.distance {
                widest = Separation { distance: direction.dot(corners[count]), normal: D::lower(direction) };
            }
            if widest.distance > well_apart.max(NEARLY * distance).min(need.within)
                || distance - widest.distance < need.slack
            {
                return found(widest, true, on_first);
            }
            if distance - widest.distance <= rounding {
                break;
            }
            let Mix { point: closer, weights } = match count {
                1 => on_segment(&corners, 0, 1),
                2 => on_triangle(&corners, [0, 1, 2]),
                _ => on_tetrahedron(&corners),
            };
            idle += usize::from(closer.length_squared() >= point.length_squared());
            if idle > IDLE_STEPS || closer.length_squared() > (distance + rounding) * (distance + rounding) {
                break;
            }
            (point, on_first) = (closer, D::Vector::ZERO);
            count = 0;
            for i in 0..4 {
                on_first += sources[i] * weights[i];
                (corners[count & 3], sources[count & 3]) = (corners[i], sources[i]);
                count += usize::from(weights[i] > 0.0);
            }
            if count > D::N {
                return Nearest { widest, clear: false, on_first, enclosing: (D::N == 3).then_some(corners) };
            }
        }
        found(widest, widest.distance > 0.999 * point.length(), on_first)
    }
}

#[inline(always)]
fn nearer(best: Mix, other: Mix) -> Mix {
    if other.point.length_squared() < best.point.length_squared() { other } else { best }
}

const NOWHERE: Mix = Mix { point: DVec3::INFINITY, weights: [0.0; 4] };

#[inline(always)]
fn on_segment(corners: &[DVec3; 4], i: usize, j: usize) -> Mix {
    let edge = corners[j] - corners[i];
    let (ahead, square) = (-corners[i].dot(edge), edge.length_squared());
    let (point, share) = if ahead <= 0.0 {
        (corners[i], 0.0)
    } else if ahead >= square {
        (corners[j], 1.0)
    } else {
        // Projecting twice keeps the direction square to a long edge, however near the edge passes.
        let inverse = 1.0 / square;
        let point = corners[i] + edge * (ahead * inverse);
        (point - edge * (point.dot(edge) * inverse), ahead * inverse)
    };
    let mut weights = [0.0; 4];
    (weights[i], weights[j]) = (1.0 - share, share);
    Mix { point, weights }
}

/// Corner `k` is the newest. It lies nearer than all that was known, so the edge without it need not be tried.
#[inline(always)]
fn on_triangle(corners: &[DVec3; 4], [i, j, k]: [usize; 3]) -> Mix {
    let (a, b, c) = (corners[i], corners[j], corners[k]);
    let normal = (b - a).cross(c - a);
    let square = normal.length_squared();
    let solid = square > 1e-26 * (b - a).length_squared() * (c - a).length_squared();
    let shares = DVec3::new(b.cross(c - b).dot(normal), c.cross(a - c).dot(normal), a.cross(b - a).dot(normal));
    if solid && shares.x > 0.0 && shares.y > 0.0 && shares.z > 0.0 {
        let mut weights = [0.0; 4];
        [weights[i], weights[j], weights[k]] = (shares / shares.element_sum()).to_array();
        return Mix { point: normal * (normal.dot(a) / square), weights };
    }
    let is_unsure = !solid || (shares.x > 0.0 && shares.y > 0.0);
    let first = if is_unsure || shares.x <= 0.0 { on_segment(corners, j, k) } else { NOWHERE };
    if is_unsure || shares.y <= 0.0 { nearer(first, on_segment(corners, k, i)) } else { first }
}

/// The last corner is the newest.
fn on_tetrahedron(corners: &[DVec3; 4]) -> Mix {
    let [a, b, c, d] = *corners;
    let areas = [(c - b).cross(d - b), (d - a).cross(c - a), (b - a).cross(d - a), (c - a).cross(b - a)];
    let shares = [areas[0].dot(b), areas[1].dot(a), areas[2].dot(a), areas[3].dot(a)];
    let volume = shares[0] + shares[1] + shares[2] + shares[3];
    let largest = |[a, b, c, d]: [DVec3; 4]| {
        Vector::max_element(Vector::max(Vector::max(a.abs(), b.abs()), Vector::max(c.abs(), d.abs())))
    };
    let scale = largest(*corners);
    // In a needle the shares are mostly rounding, which shows in that they do not mix the corners into the origin.
    let mixed = a * shares[0] + b * shares[1] + c * shares[2] + d * shares[3];
    let solid = volume.abs() > 1e-14 * scale * largest(areas)
        && Vector::max_element(mixed.abs()) <= 1e-9 * scale * volume.abs();
    let is_behind = |face: usize| solid && shares[face] * volume > 0.0;
    let is_between = is_behind(0) && is_behind(1) && is_behind(2);
    if is_between && is_behind(3) {
        return Mix { point: DVec3::ZERO, weights: (glam::DVec4::from_array(shares) / volume).to_array() };
    }
    let mut best = NOWHERE;
    for face in 0..3 {
        if is_between || !is_behind(face) {
            best = nearer(best, on_triangle(corners, [(face + 1) % 3, (face + 2) % 3, 3]));
        }
    }
    best
}
