//! Decides whether a path went through a level. It shares no geometry with the engine.

use muro::glam::DVec3;
use muro_levels::{Figure, Map, Model};

pub type Triangle = [DVec3; 3];

/// A level's two-sided walls, in a tree of boxes. The edges of a 2D map stand on the plane z = 0 as fences.
pub struct Judge {
    low: DVec3,
    high: DVec3,
    triangles: Vec<Triangle>,
    halves: Vec<Judge>,
}

pub fn triangles_of_model(model: &Model) -> Vec<Triangle> {
    model.solid_triangles().iter().map(|corners| corners.map(|index| model.vertices()[index as usize])).collect()
}

pub fn triangles_of_map(map: &Map) -> Vec<Triangle> {
    let mut pieces: Vec<_> =
        map.objects().flat_map(|object| &object.pieces).map(|own| (own, Default::default())).collect();
    for grid in map.layers().iter().filter_map(|layer| layer.grid.as_ref()) {
        for cell in grid.cells() {
            pieces.extend(grid.tiles()[cell.tile as usize].pieces.iter().map(|own| (own, grid.corner(cell.position))));
        }
    }
    let mut triangles = Vec::new();
    for (piece, offset) in pieces.into_iter().filter(|(piece, _)| !piece.one_way) {
        let mut points = piece.figure.translated(offset).contour();
        if !matches!(piece.figure, Figure::Polyline(_)) {
            points.push(points[0]);
        }
        for edge in points.windows(2) {
            let corner = |end: usize, z: f64| edge[end].extend(z);
            triangles.push([corner(0, 0.0), corner(1, 0.0), corner(1, 1.0)]);
            triangles.push([corner(0, 0.0), corner(1, 0.0), corner(0, -1.0)]);
        }
    }
    triangles
}

impl Judge {
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        let corners = || triangles.iter().flatten().copied();
        let (low, high) = (corners().fold(DVec3::MAX, DVec3::min), corners().fold(DVec3::MIN, DVec3::max));
        if triangles.len() <= 4 {
            return Self { low, high, triangles, halves: Vec::new() };
        }
        let (axis, middle) = ((high - low).max_position(), triangles.len() / 2);
        let along = |[a, b, c]: &Triangle| a[axis] + b[axis] + c[axis];
        triangles.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)));
        let upper = triangles.split_off(middle);
        Self { low, high, triangles: Vec::new(), halves: vec![Self::new(triangles), Self::new(upper)] }
    }

    /// Whether a point is more than `margin` outside the level's bounds.
    pub fn is_outside(&self, point: DVec3, margin: f64) -> bool {
        point.distance(point.clamp(self.low, self.high)) > margin
    }

    pub fn is_crossed(&self, from: DVec3, to: DVec3) -> bool {
        self.any(from.min(to), from.max(to), &|triangle| crosses(triangle, from, to))
    }

    pub fn is_within(&self, distance: f64, point: DVec3) -> bool {
        self.any(point - distance, point + distance, &|triangle| distance_to(triangle, point) < distance)
    }

    fn any(&self, low: DVec3, high: DVec3, test: &impl Fn(&Triangle) -> bool) -> bool {
        (low.cmple(self.high) & high.cmpge(self.low)).all()
            && (self.triangles.iter().any(test) || self.halves.iter().any(|half| half.any(low, high, test)))
    }
}

pub fn normal([a, b, c]: &Triangle) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// Whether a point lies over a triangle, edges included.
fn is_over(triangle: &Triangle, normal: DVec3, point: DVec3) -> bool {
    let inside = |i: usize| {
        let edge = triangle[(i + 1) % 3] - triangle[i];
        edge.cross(point - triangle[i]).dot(normal) >= -1e-9 * edge.length()
    };
    // The edges of a sliver do not tell where it ends.
    let [low, high] = [DVec3::min, DVec3::max].map(|pick| pick(pick(triangle[0], triangle[1]), triangle[2]));
    let foot = point - normal * (point - triangle[0]).dot(normal);
    normal != DVec3::ZERO && (0..3).all(inside) && foot.distance(foot.clamp(low, high)) < 1e-6
}

fn crosses(triangle: &Triangle, from: DVec3, to: DVec3) -> bool {
    let normal = normal(triangle);
    let [start, end] = [from, to].map(|point| (point - triangle[0]).dot(normal));
    start * end <= 0.0 && start != end && is_over(triangle, normal, from.lerp(to, start / (start - end)))
}

fn distance_to(triangle: &Triangle, point: DVec3) -> f64 {
    let normal = normal(triangle);
    if is_over(triangle, normal, point) {
        return (point - triangle[0]).dot(normal).abs();
    }
    let to_edge = |i: usize| {
        let (start, edge) = (triangle[i], triangle[(i + 1) % 3] - triangle[i]);
        point.distance(start + edge * ((point - start).dot(edge) / edge.length_squared().max(1e-300)).clamp(0.0, 1.0))
    };
    (0..3).map(to_edge).fold(f64::MAX, f64::min)
}
