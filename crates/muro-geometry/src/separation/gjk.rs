//! The distance between any two cores, after Gilbert, Johnson and Keerthi (1988): the point of their difference
//! set that is nearest to the origin. The plane is treated as z = 0.

use super::Separation;
use crate::convex::Piece;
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
}

/// A point, and the weights of the simplex's corners that give it.
type Mix = (DVec3, [f64; 4]);

pub fn nearest<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> Nearest<D> {
    roughly_nearest(a, b, f64::INFINITY)
}

/// Beyond the distance `well_apart`, it is content with a gap that is nearly the distance.
pub fn roughly_nearest<D: Dim>(a: &Piece<D>, b: &Piece<D>, well_apart: f64) -> Nearest<D> {
    let rounding = 1e-15 * (a.magnitude() + b.magnitude());
    let support = |towards: DVec3| {
        let on_a = a.support(D::lower(towards));
        (D::lift(b.support(D::lower(-towards)) - on_a), on_a)
    };
    let (mut corners, mut sources) = ([DVec3::ZERO; 4], [D::Vector::ZERO; 4]);
    (corners[0], sources[0]) = support(D::lift(b.centre() - a.centre()));
    let (mut point, mut on_first, mut count) = (corners[0], sources[0], 1);
    let (mut widest, mut idle) = (Separation { distance: f64::NEG_INFINITY, normal: Vector::axis(1) }, 0);
    for _ in 0..ITERATIONS {
        let distance = point.length();
        if distance <= 8.0 * rounding {
            return Nearest { widest, clear: false, on_first };
        }
        (corners[count], sources[count]) = support(point);
        let direction = point * (1.0 / distance);
        if direction.dot(corners[count]) > widest.distance {
            widest = Separation { distance: direction.dot(corners[count]), normal: D::lower(direction) };
        }
        if widest.distance > well_apart.max(NEARLY * distance) {
            return Nearest { widest, clear: true, on_first };
        }
        if distance - widest.distance <= rounding {
            break;
        }
        let (closer, weights) = match count {
            1 => on_segment(&corners, [0, 1]),
            2 => on_triangle(&corners, [0, 1, 2]),
            _ => on_tetrahedron(&corners),
        };
        idle += usize::from(closer.length_squared() >= point.length_squared());
        if idle > IDLE_STEPS || closer.length() > distance + rounding {
            break;
        }
        (point, on_first) = (closer, D::Vector::ZERO);
        let kept = (0..=std::mem::take(&mut count)).filter(|&i| weights[i] > 0.0);
        for i in kept {
            on_first += sources[i] * weights[i];
            (corners[count], sources[count]) = (corners[i], sources[i]);
            count += 1;
        }
        if count > D::N {
            return Nearest { widest, clear: false, on_first };
        }
    }
    Nearest { widest, clear: widest.distance > 0.999 * point.length(), on_first }
}

fn nearer(best: Mix, other: Mix) -> Mix {
    if other.0.length_squared() < best.0.length_squared() { other } else { best }
}

const NOWHERE: Mix = (DVec3::INFINITY, [0.0; 4]);

fn on_segment(corners: &[DVec3; 4], [i, j]: [usize; 2]) -> Mix {
    let edge = corners[j] - corners[i];
    let (ahead, square) = (-corners[i].dot(edge), edge.length_squared());
    let (point, share) = if ahead <= 0.0 {
        (corners[i], 0.0)
    } else if ahead >= square {
        (corners[j], 1.0)
    } else {
        // Projecting twice keeps the direction square to a long edge, however near the edge passes.
        let point = corners[i] + edge * (ahead / square);
        (point - edge * (point.dot(edge) / square), ahead / square)
    };
    let mut weights = [0.0; 4];
    (weights[i], weights[j]) = (1.0 - share, share);
    (point, weights)
}

fn on_triangle(corners: &[DVec3; 4], [i, j, k]: [usize; 3]) -> Mix {
    let (a, b, c) = (corners[i], corners[j], corners[k]);
    let normal = (b - a).cross(c - a);
    let square = normal.length_squared();
    let solid = square > 1e-26 * (b - a).length_squared() * (c - a).length_squared();
    let shares = [b.cross(c - b).dot(normal), c.cross(a - c).dot(normal), a.cross(b - a).dot(normal)];
    if solid && shares.iter().all(|&share| share > 0.0) {
        let (mut weights, total) = ([0.0; 4], shares[0] + shares[1] + shares[2]);
        [weights[i], weights[j], weights[k]] = shares.map(|share| share / total);
        return (normal * (normal.dot(a) / square), weights);
    }
    let facing = [[j, k], [k, i], [i, j]].into_iter().zip(shares).filter(|(_, share)| !solid || *share <= 0.0);
    facing.map(|(edge, _)| on_segment(corners, edge)).fold(NOWHERE, nearer)
}

fn on_tetrahedron(corners: &[DVec3; 4]) -> Mix {
    const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];
    let areas = FACES.map(|[i, j, k]| (corners[j] - corners[i]).cross(corners[k] - corners[i]));
    let shares: [f64; 4] = std::array::from_fn(|face| areas[face].dot(corners[FACES[face][0]]));
    let volume = shares[0] + shares[1] + shares[2] + shares[3];
    let scale = corners.iter().map(|corner| corner.abs().max_element()).fold(0.0, f64::max);
    // In a needle the shares are mostly rounding, which shows in that they do not mix the corners into the origin.
    let mixed: DVec3 = corners.iter().zip(shares).map(|(&corner, share)| corner * share).sum();
    let solid = volume.abs() > 1e-14 * scale * areas.iter().map(|area| area.abs().max_element()).fold(0.0, f64::max)
        && mixed.abs().max_element() <= 1e-9 * scale * volume.abs();
    if solid && shares.iter().all(|share| share * volume > 0.0) {
        return (DVec3::ZERO, shares.map(|share| share / volume));
    }
    let facing = FACES.into_iter().zip(shares).filter(|(_, share)| !solid || share * volume <= 0.0);
    facing.map(|(face, _)| on_triangle(corners, face)).fold(NOWHERE, nearer)
}
