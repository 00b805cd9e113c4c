//! Traces a mask's outlines, simplifies them, and fills them with convex parts.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, IVec2};

use super::Mask;
use crate::error::check;
use crate::{D2, GeometryError, Pose, Shape};

impl Mask {
    /// Closed outlines: counter-clockwise round each island of pixels, and clockwise round each hole.
    ///
    /// They stray at most `tolerance` pixels from the pixels' edges. 0 is exact, and 1 turns stairs into slopes.
    pub fn outlines(&self, tolerance: f64) -> Result<Vec<Vec<DVec2>>, GeometryError> {
        check::not_negative("tolerance", tolerance)?;
        Ok(self.trace().iter().map(|ring| simplify(ring, tolerance)).collect())
    }

    /// The area within the [`outlines`](Self::outlines) as one solid shape of convex parts, a unit to the pixel.
    /// Fails if no pixel is solid.
    pub fn outline_shape(&self, tolerance: f64) -> Result<Shape<D2>, GeometryError> {
        self.bounds.ok_or(GeometryError::Empty("the mask"))?;
        // Only a part without area has no hull.
        let hulls = convex_parts(&self.outlines(tolerance)?).into_iter().filter_map(|part| Shape::hull(part).ok());
        Shape::compound(hulls.map(|hull| (hull, Pose::<D2>::IDENTITY)))
    }

    /// The corners of the exact outlines, walking with the solid on the left.
    fn trace(&self) -> Vec<Vec<DVec2>> {
        let (mut rings, mut walked) = (Vec::new(), BTreeSet::new());
        // Of the four pixels round a corner, the one ahead and to the left.
        let ahead_left = |at: IVec2, heading: IVec2| self.get((at + (heading + heading.perp() - 1) / 2).to_array());
        // Every outline has an edge along the bottom of a solid pixel.
        for start in self.pixels_in(self.bounds.unwrap_or_default()).filter(|&[x, y]| !self.get([x, y - 1])) {
            let (mut at, mut heading, mut ring) = (IVec2::from(start), IVec2::X, Vec::new());
            while heading != IVec2::X || walked.insert(at.to_array()) {
                at += heading;
                // Turning left first keeps apart pixels that meet only at a corner.
                let turned = match (ahead_left(at, heading), ahead_left(at, -heading.perp())) {
                    (false, _) => heading.perp(),
                    (true, true) => -heading.perp(),
                    (true, false) => continue,
                };
                ring.push(at.as_dvec2());
                heading = turned;
            }
            rings.extend(Some(ring).filter(|ring| !ring.is_empty()));
        }
        rings
    }
}

/// The method of Douglas and Peucker, starting from the outermost corner along each diagonal so that no island vanishes.
fn simplify(ring: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let corner = |index: usize| ring[index % ring.len()];
    let outermost = |way: DVec2| (0..ring.len()).max_by(|&a, &b| ring[a].dot(way).total_cmp(&ring[b].dot(way)));
    let diagonals = [DVec2::ONE, DVec2::ONE.perp(), -DVec2::ONE, -DVec2::ONE.perp()];
    let mut kept: BTreeSet<usize> = diagonals.into_iter().filter_map(outermost).collect();
    let ends = kept.iter().copied().skip(1).chain(kept.first().map(|first| first + ring.len()));
    let mut spans: Vec<(usize, usize)> = kept.iter().copied().zip(ends).collect();
    while let Some((from, to)) = spans.pop() {
        let (start, chord) = (corner(from), corner(to) - corner(from));
        let distance = |index: usize| {
            let offset = corner(index) - start;
            (offset - chord * (offset.dot(chord) / chord.length_squared().max(1.0)).clamp(0.0, 1.0)).length()
        };
        let furthest = (from + 1..to).max_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        if let Some(index) = furthest.filter(|&index| distance(index) > tolerance) {
            kept.insert(index % ring.len());
            spans.extend([(from, index), (index, to)]);
        }
    }
    kept.into_iter().map(corner).collect()
}

/// An edge that is not level, lower end first.
#[derive(Clone, Copy)]
struct Edge {
    low: DVec2,
    high: DVec2,
    /// 1 if the solid is to its right, -1 if to its left.
    winding: i32,
}

impl Edge {
    fn at(&self, y: f64) -> DVec2 {
        DVec2::new(self.low.x + (self.high.x - self.low.x) * (y - self.low.y) / (self.high.y - self.low.y), y)
    }

    /// Positive if `next` turns left from this edge.
    fn turn(&self, next: &Self) -> f64 {
        (self.high - self.low).perp_dot(next.high - next.low)
    }
}

/// Slices the inside into trapezoids at the height of each corner, and stacks them while they stay convex.
/// Each part is given as points whose hull it is.
fn convex_parts(rings: &[Vec<DVec2>]) -> Vec<Vec<DVec2>> {
    let sides = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))).filter(|(a, b)| a.y != b.y);
    let edge = |(&a, &b): (&DVec2, &DVec2)| {
        if a.y > b.y { Edge { low: b, high: a, winding: 1 } } else { Edge { low: a, high: b, winding: -1 } }
    };
    let mut waiting: Vec<Edge> = sides.map(edge).collect();
    waiting.sort_by(|a, b| b.low.y.total_cmp(&a.low.y));
    let heights: BTreeSet<i32> = rings.iter().flatten().map(|corner| corner.y as i32).collect();
    let (mut parts, mut active) = (Vec::<Vec<DVec2>>::new(), Vec::<Edge>::new());
    // The parts that reach the current height, by the ends of their tops.
    let mut open = BTreeMap::<[u64; 2], (usize, [Edge; 2])>::new();
    for (bottom, top) in heights.iter().zip(heights.iter().skip(1)).map(|(&a, &b)| (f64::from(a), f64::from(b))) {
        active.retain(|edge| edge.high.y > bottom);
        active.extend(std::iter::from_fn(|| waiting.pop_if(|edge| edge.low.y <= bottom)));
        active.sort_by(|a, b| (a.at(bottom).x + a.at(top).x).total_cmp(&(b.at(bottom).x + b.at(top).x)));
        let mut below = std::mem::take(&mut open);
        for [left, right] in spans(&active) {
            let ends = |y| [left.at(y), right.at(y)];
            let key = |y| ends(y).map(|end| end.x.to_bits());
            let stays_convex = |(_, old): &(usize, [Edge; 2])| old[0].turn(&left) <= 0.0 && old[1].turn(&right) >= 0.0;
            let index = below.remove(&key(bottom)).filter(stays_convex).map_or(parts.len(), |(index, _)| index);
            if index == parts.len() {
                parts.push(ends(bottom).into());
            }
            parts[index].extend(ends(top));
            open.insert(key(top), (index, [left, right]));
        }
    }
    parts
}

/// The pairs of edges, sorted from left to right, that have solid between them.
fn spans(edges: &[Edge]) -> Vec<[Edge; 2]> {
    let (mut spans, mut depth, mut left) = (Vec::new(), 0, None);
    for &edge in edges {
        depth += edge.winding;
        if depth > 0 {
            left = left.or(Some(edge));
        } else {
            spans.extend(left.take().map(|left| [left, edge]));
        }
    }
    spans
}
