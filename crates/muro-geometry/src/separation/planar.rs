//! Separations in the plane, where every core is a polygon, a line or a point, and no search is needed.

use super::Separation;
use super::closed_form::{along_clear, edge_to_line};
use crate::convex::{Core, Cuboid, Piece};
use crate::shape::hull::Hull;
use crate::{Dim, Vector};
use std::hint::select_unpredictable;

/// With more sides than this, the general method is quicker.
const MOST_SIDES: usize = 16;

/// A core in a frame of its own: a hull, or else the frame's box. A line is a box without a width.
#[derive(Clone, Copy)]
struct Outline<'a, D: Dim> {
    frame: Cuboid<D>,
    hull: Option<&'a Hull<D>>,
}

impl<'a, D: Dim> Outline<'a, D> {
    #[inline(always)]
    fn of(piece: &Piece<'a, D>) -> Option<Self> {
        let frame = match piece.core {
            Core::Hull(hull, ref pose) if hull.faces.len() <= MOST_SIDES => {
                return Some(Self { frame: Cuboid::frame(pose), hull: Some(hull) });
            }
            Core::Cuboid(cuboid) => cuboid,
            Core::Point(point) => Cuboid::aligned(point, Vector::ZERO),
            Core::Segment([from, to]) => {
                let along = (to - from).unit()?;
                let across = D::swing(Vector::splat(1.0), along);
                let half = D::Vector::axis(1) * (0.5 * along.dot(to - from));
                Cuboid { centre: (from + to) * 0.5, axes: [across, along, Vector::ZERO], half }
            }
            _ => return None,
        };
        Some(Self { frame, hull: None })
    }

    /// The same, as it lies in another's frame.
    #[inline(always)]
    fn within(&self, other: &Self) -> Self {
        let frame =
            self.frame.mapped(|point| other.frame.local(point - other.frame.centre), |axis| other.frame.local(axis));
        Self { frame, ..*self }
    }

    /// The least dot product of any of its points with a direction.
    #[inline(always)]
    fn least(&self, direction: D::Vector) -> f64 {
        let local = self.frame.local(direction);
        self.frame.centre.dot(direction)
            - self.hull.map_or_else(|| local.abs().dot(self.frame.half), |hull| hull.reach(-local))
    }

    /// The outward normal and the ends of a side, in its own frame.
    #[inline(always)]
    fn side(&self, index: usize) -> (D::Vector, [D::Vector; 2]) {
        let Some(hull) = self.hull else {
            let normal = D::Vector::axis(index / 2) * if index.is_multiple_of(2) { 1.0 } else { -1.0 };
            let (middle, arm) = (normal * self.frame.half, D::Vector::axis(1 - index / 2) * self.frame.half);
            return (normal, [middle - arm, middle + arm]);
        };
        let face = &hull.faces[index];
        (face.normal, [hull.vertices[face.corners[0] as usize], hull.vertices[face.corners[1] as usize]])
    }

    /// The widest gap between one of its sides and an outline that lies in its frame, and that side's number.
    #[inline(always)]
    fn widest_side(&self, other: &Self) -> (f64, usize) {
        let wider = |best: (f64, usize), next: (f64, usize)| select_unpredictable(next.0 > best.0, next, best);
        let mut best = (f64::NEG_INFINITY, 0);
        let Some(hull) = self.hull else {
            for axis in 0..2 {
                let (normal, half) = (D::Vector::axis(axis), self.frame.half.at(axis));
                best = wider(
                    wider(best, (other.least(normal) - half, 2 * axis)),
                    (other.least(-normal) - half, 2 * axis + 1),
                );
            }
            return best;
        };
        for (index, face) in hull.faces.iter().enumerate() {
            best = wider(
                best,
                (other.least(face.normal) - hull.vertices[face.corners[0] as usize].dot(face.normal), index),
            );
        }
        best
    }

    /// That gap to any outline, with the side's normal.
    #[inline(never)]
    fn widest_gap(&self, other: &Self) -> Separation<D> {
        let (distance, side) = self.widest_side(&other.within(self));
        Separation { distance, normal: self.frame.global(self.side(side).0) }
    }
}

/// The widest gap along a side of either of two cores without a radius. Any gap of more than `within` will do.
pub fn polygons<D: Dim>(a: &Piece<D>, b: &Piece<D>, within: f64) -> Option<Separation<D>> {
    if is_thin(a) && is_thin(b) {
        return None;
    }
    let (a, b) = (Outline::of(a)?, Outline::of(b)?);
    let second = b.widest_gap(&a).flipped();
    let first = if second.distance > within { second } else { a.widest_gap(&b) };
    Some(if first.distance > second.distance { first } else { second })
}

#[inline(always)]
fn is_thin<D: Dim>(piece: &Piece<D>) -> bool {
    matches!(piece.core, Core::Point(_) | Core::Segment(_))
}

/// For a polygon, and a point or a line, in either order. It is exact up to `within`.
#[inline(always)]
pub fn round_and_polygon<D: Dim>(a: &Piece<D>, b: &Piece<D>, within: f64) -> Option<Separation<D>> {
    match (is_thin(a), is_thin(b)) {
        (false, true) => polygon_to_thin(a, b, within),
        (true, false) => polygon_to_thin(b, a, within).map(Separation::flipped),
        _ => None,
    }
}

fn polygon_to_thin<D: Dim>(polygon: &Piece<D>, thin: &Piece<D>, within: f64) -> Option<Separation<D>> {
    let polygon = Outline::of(polygon)?;
    let thin = Outline::of(thin)?.within(&polygon);
    let own = Outline { frame: Cuboid::aligned(Vector::ZERO, polygon.frame.half), ..polygon };
    let found = |apart: Separation<D>| Some(Separation { normal: polygon.frame.global(apart.normal), ..apart });
    let (distance, mut side) = polygon.widest_side(&thin);
    let mut widest = Separation { distance, normal: polygon.side(side).0 };
    let arm = thin.frame.global(thin.frame.half);
    if distance <= within && arm != Vector::ZERO {
        for normal in [thin.frame.axes[0], -thin.frame.axes[0]] {
            let distance = thin.frame.centre.dot(normal) + own.least(-normal);
            if distance > widest.distance {
                widest = Separation { distance, normal };
                // Of the two sides at the nearest corner, the one that leads towards the line's middle.
                side = polygon.widest_side(&Outline { frame: Cuboid { half: Vector::ZERO, ..thin.frame }, ..thin }).1;
            }
        }
    }
    if widest.distance <= 0.0 || widest.distance > within {
        return found(widest);
    }
    let (_, [from, to]) = polygon.side(side);
    let offset = edge_to_line(to - from, arm * 2.0, thin.frame.centre - arm - from);
    // A side's own normal has less rounding in it than an offset that is no longer.
    if offset.length_squared() <= widest.distance * widest.distance * (1.0 + 1e-12) {
        return found(widest);
    }
    let nearest = along_clear::<D>(offset, (to - from).abs() + arm.abs())?;
    let gap = thin.least(nearest.normal) + own.least(-nearest.normal);
    found(nearest).filter(|_| gap >= nearest.distance * (1.0 - 1e-12))
}
