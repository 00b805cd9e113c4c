//! Cuts polygons into triangles and into convex parts.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use crate::error::{ErrorKind, Result};

/// The most corners that one polygon may have, since ear clipping can take time quadratic in them.
const MAX_CORNERS: usize = 10_000;

pub(crate) fn check_corners(count: usize) -> Result<()> {
    if count > MAX_CORNERS {
        return Err(ErrorKind::TooLarge.error(format!("a polygon has {count} corners; the limit is {MAX_CORNERS}")));
    }
    Ok(())
}

/// Twice the area, positive for a counter-clockwise polygon.
pub(crate) fn double_area(points: &[DVec2]) -> f64 {
    points.windows(2).map(|edge| turn(points[0], edge[0], edge[1])).sum()
}

fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// Triangles, as indices into `points`, that cover a roughly planar face and keep its winding.
pub(crate) fn triangulate_face(points: &[DVec3]) -> Vec<[usize; 3]> {
    let normal: DVec3 = points.windows(2).map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0])).sum();
    let axis = normal.abs().max_position();
    let mirror = normal[axis].signum();
    let flat: Vec<DVec2> =
        points.iter().map(|point| DVec2::new(point[(axis + 1) % 3] * mirror, point[(axis + 2) % 3])).collect();
    // A face that crosses itself has no right answer; a fan at least leaves no hole.
    triangulate(&flat).unwrap_or_else(|| fan(points.len()).collect())
}

fn fan(corners: usize) -> impl Iterator<Item = [usize; 3]> {
    (2..corners).map(|corner| [0, corner - 1, corner])
}

/// Triangulates a counter-clockwise polygon, or gives `None` if it crosses itself.
fn triangulate(points: &[DVec2]) -> Option<Vec<[usize; 3]>> {
    let area = |[a, b, c]: [usize; 3]| turn(points[a], points[b], points[c]);
    if fan(points.len()).all(|triangle| area(triangle) >= 0.0) {
        return Some(fan(points.len()).collect());
    }
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(points.iter().map(|point| (*point - points[0]).to_array()), &[], &mut indices);
    let wound = |&[a, b, c]: &[usize; 3]| if area([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] };
    let triangles: Vec<_> = indices.as_chunks().0.iter().map(wound).collect();
    let (covered, wanted) = (triangles.iter().copied().map(area).sum::<f64>(), double_area(points));
    (!triangles.is_empty() && (covered - wanted).abs() <= 1e-9 * wanted).then_some(triangles)
}

/// Cuts a counter-clockwise polygon into convex ones, or gives `None` if it crosses itself or has no area.
///
/// This is the method of Hertel and Mehlhorn: triangulate, then remove each diagonal that leaves both ends convex.
pub(crate) fn convex_parts(points: &[DVec2]) -> Option<Vec<Vec<DVec2>>> {
    let mut triangles = triangulate(points)?;
    triangles.retain(|&[a, b, c]| turn(points[a], points[b], points[c]) > 0.0);
    // For each directed edge, the corners before and after it in its part.
    let mut edges = BTreeMap::new();
    for [a, b, c] in triangles {
        edges.extend([((a, b), (c, c)), ((b, c), (a, a)), ((c, a), (b, b))]);
    }
    for (a, b) in edges.keys().copied().filter(|(a, b)| a < b).collect::<Vec<_>>() {
        let (Some(&(before_a, after_b)), Some(&(before_b, after_a))) = (edges.get(&(a, b)), edges.get(&(b, a))) else {
            continue;
        };
        let joints = [[before_a, a, after_a], [before_b, b, after_b]];
        if joints.iter().all(|&[before, at, after]| turn(points[before], points[at], points[after]) >= 0.0) {
            edges.remove(&(a, b));
            edges.remove(&(b, a));
            for [before, at, after] in joints {
                edges.get_mut(&(before, at))?.1 = after;
                edges.get_mut(&(at, after))?.0 = before;
            }
        }
    }
    let mut parts = Vec::new();
    while let Some((&(mut from, mut to), _)) = edges.first_key_value() {
        let mut part = Vec::new();
        while let Some((_, next)) = edges.remove(&(from, to)) {
            part.push(points[from]);
            (from, to) = (to, next);
        }
        parts.push(part);
    }
    Some(parts).filter(|parts| !parts.is_empty())
}
