//! Any simple polygon, as convex parts.
//!
//! Ears are clipped, the triangles are flipped until they are Delaunay, so that none is needlessly thin, and then
//! neighbours are joined while they stay convex, after Hertel and Mehlhorn. Every turn is tested exactly.

use super::Shape;
use super::constructors::checked;
use super::hull::Hull;
use crate::convex::Core;
use crate::{D2, GeometryError, IntoVector, Pose};
use glam::DVec2;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The check for crossings and the clipping both take time in proportion to the square of this.
const MOST_POINTS: usize = 1000;

/// For each side of a part, as the indices of its ends: the corner that follows it, anticlockwise.
type Sides = BTreeMap<(usize, usize), usize>;

impl Shape<D2> {
    /// A solid polygon, which may be concave. It has at most 1,000 points, in either direction, and its sides must not
    /// cross. It is cut into convex parts, so it can be a dynamic body.
    ///
    /// ```
    /// use muro_geometry::Shape;
    ///
    /// let ell = Shape::polygon([[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]])?;
    /// assert!((ell.volume() - 3.0).abs() < 1e-12);
    /// # Ok::<(), muro_geometry::GeometryError>(())
    /// ```
    #[doc(alias("concave"))]
    pub fn polygon(points: impl IntoIterator<Item = impl IntoVector<DVec2>>) -> Result<Self, GeometryError> {
        let points = outline(checked("points", points)?)?;
        let mut sides = clip_ears(&points).ok_or(GeometryError::POLYGON_NOT_SIMPLE)?;
        flip_to_delaunay(&points, &mut sides);
        join_convex(&points, &mut sides);
        let mut parts = Vec::new();
        while let Some(((first, mut from), mut to)) = sides.pop_first() {
            let mut corners = vec![points[first], points[from]];
            while let Some(next) = sides.remove(&(from, to)) {
                corners.push(points[to]);
                (from, to) = (to, next);
            }
            // A part too thin to be a hull has no area to speak of.
            parts.extend(Hull::new(&corners).ok().map(|hull| Core::Hull(Arc::new(hull), Pose::IDENTITY).into()));
        }
        Self::from_parts(parts).or(Err(GeometryError::POLYGON_WITHOUT_AREA))
    }
}

fn exact(point: DVec2) -> robust::Coord<f64> {
    robust::Coord { x: point.x, y: point.y }
}

/// Positive if the way from `a` by `b` to `c` turns left.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    robust::orient2d(exact(a), exact(b), exact(c))
}

/// The true corners, anticlockwise, if the polygon is simple.
fn outline(mut points: Vec<DVec2>) -> Result<Vec<DVec2>, GeometryError> {
    points.dedup();
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    if points.len() > MOST_POINTS {
        return Err(GeometryError::TOO_MANY_POLYGON_POINTS);
    }
    let around = |points: &[DVec2], index: usize| [0, 1, 2].map(|offset| points[(index + offset) % points.len()]);
    let triples = || (0..points.len()).map(|index| around(&points, index));
    if triples().all(|[a, b, c]| turn(a, b, c) == 0.0) {
        return Err(GeometryError::POLYGON_WITHOUT_AREA);
    }
    let doubles_back = triples().any(|[a, b, c]| turn(a, b, c) == 0.0 && (b - a).dot(c - b) < 0.0);
    let mut corners: Vec<_> = triples().filter(|&[a, b, c]| turn(a, b, c) != 0.0).map(|[_, b, _]| b).collect();
    let count = corners.len();
    let side = |index: usize| [corners[index], corners[(index + 1) % count]];
    let mut apart = (0..count).flat_map(|one| (one + 2..count - usize::from(one == 0)).map(move |other| (one, other)));
    if doubles_back || apart.any(|(one, other)| sides_meet(side(one), side(other))) {
        return Err(GeometryError::POLYGON_NOT_SIMPLE);
    }
    // The lowest of the leftmost corners is convex.
    let place = |index: usize| (corners[(index + 1) % count].x, corners[(index + 1) % count].y);
    let before_lowest = (1..count).fold(0, |best, index| if place(index) < place(best) { index } else { best });
    let [a, b, c] = around(&corners, before_lowest);
    if turn(a, b, c) < 0.0 {
        corners.reverse();
    }
    Ok(corners)
}

fn sides_meet([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let straddles = |one: f64, other: f64| one.min(other) <= 0.0 && one.max(other) >= 0.0;
    let boxes_meet = a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all();
    boxes_meet && straddles(turn(a, b, c), turn(a, b, d)) && straddles(turn(c, d, a), turn(c, d, b))
}

fn add_triangle(sides: &mut Sides, [a, b, c]: [usize; 3]) {
    sides.extend([((a, b), c), ((b, c), a), ((c, a), b)]);
}

fn clip_ears(points: &[DVec2]) -> Option<Sides> {
    let mut sides = Sides::new();
    let mut left: Vec<_> = (0..points.len()).collect();
    let mut start = 0;
    while left.len() > 2 {
        let triangle = |place: usize| [0, 1, 2].map(|offset| left[(place + offset) % left.len()]);
        let is_ear = |place: &usize| {
            let own = triangle(*place);
            let [a, b, c] = own.map(|corner| points[corner]);
            let holds = |point: DVec2| turn(c, a, point) >= 0.0 && turn(a, b, point) >= 0.0 && turn(b, c, point) >= 0.0;
            turn(a, b, c) > 0.0 && !left.iter().any(|other| !own.contains(other) && holds(points[*other]))
        };
        let place = (start..start + left.len()).find(is_ear)?;
        add_triangle(&mut sides, triangle(place));
        start = (place + 1) % left.len();
        left.remove(start);
    }
    Some(sides)
}

fn flip_to_delaunay(points: &[DVec2], sides: &mut Sides) {
    let mut open: Vec<_> = sides.keys().copied().collect();
    while let Some((a, b)) = open.pop() {
        let (Some(&c), Some(&d)) = (sides.get(&(a, b)), sides.get(&(b, a))) else { continue };
        if robust::incircle(exact(points[a]), exact(points[b]), exact(points[c]), exact(points[d])) > 0.0 {
            sides.remove(&(a, b));
            sides.remove(&(b, a));
            add_triangle(sides, [a, d, c]);
            add_triangle(sides, [d, b, c]);
            open.extend([(a, d), (d, b), (b, c), (c, a)]);
        }
    }
}

/// Removes every diagonal that it can, the longest first.
fn join_convex(points: &[DVec2], sides: &mut Sides) {
    let mut diagonals: Vec<_> = sides.keys().copied().filter(|&(a, b)| a < b && sides.contains_key(&(b, a))).collect();
    let length = |&(a, b): &(usize, usize)| points[a].distance_squared(points[b]);
    diagonals.sort_by(|one, other| length(other).total_cmp(&length(one)));
    for (a, b) in diagonals {
        // At each end: the corner before it in one part, and the corner after it in the other.
        let ends = [(a, b), (b, a)].map(|(end, far)| {
            let arriving = std::iter::successors(Some((end, far)), |side| Some((side.1, sides[side])));
            let before = arriving.take_while(|side| side.1 != end).last().map_or(far, |side| side.1);
            [before, end, sides[&(far, end)]]
        });
        if ends.iter().all(|&[before, end, after]| turn(points[before], points[end], points[after]) >= 0.0) {
            sides.remove(&(a, b));
            sides.remove(&(b, a));
            sides.extend(ends.map(|[before, end, after]| ((before, end), after)));
        }
    }
}
