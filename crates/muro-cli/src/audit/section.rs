//! The walls as filled figures: whole in 2D, and in 3D as the plan of one storey.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use muro::geometry::Primitive;
use muro::{Dim, Vector};
use muro_audit::Wall;
use muro_cli::canvas::{Canvas, Colour, Style};

use super::storeys::Storey;

const SOLID: Colour = Colour::hex(0x6b7486);
const FLOOR: Colour = Colour::hex(0xe4e7ed);
/// The corners of a circle.
const ROUND: u32 = 24;

type Edge = [DVec3; 2];

/// Fills the solid pieces of a 2D level. Those of under two pixels are drawn by the pixel, since tiles come by the million.
pub fn fill_solids<D: Dim>(canvas: &mut Canvas, walls: &[Wall<D>]) {
    let (pixel, mut large, mut small) = (canvas.pixel(), Vec::new(), Vec::new());
    for_each_piece(walls, |edges, _| {
        let corners: Vec<_> = edges.iter().flatten().map(|corner| corner.truncate()).collect();
        let [min, max] = corners.iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], &own| [min.min(own), max.max(own)]);
        if (max - min).max_element() < 2.0 * pixel { small.push([min, max]) } else { large.push(hull(corners)) }
    });
    canvas.mask(small, SOLID);
    let (lines, areas): (Vec<_>, Vec<_>) = large.into_iter().partition(|corners| corners.len() < 3);
    canvas.polygons(areas, Style::fill(SOLID));
    lines.into_iter().for_each(|ends| canvas.polyline(ends, Style::stroke(Colour::INK, 2.0)));
}

/// Fills what can be stood on in a storey.
pub fn fill_floors<D: Dim>(canvas: &mut Canvas, walls: &[Wall<D>], storey: &Storey) {
    let mut floors = Vec::new();
    for_each_piece(walls, |edges, normal| {
        let top = edges.iter().flatten().map(|corner| corner.y).fold(f64::MIN, f64::max);
        if storey.heights.contains(&top) && normal.is_none_or(|normal| normal.y > 0.5) {
            floors.push(hull(edges.iter().flatten().map(|&corner| plan(corner)).collect()));
        }
    });
    floors.into_iter().for_each(|corners| canvas.polygon(corners, Style::fill(FLOOR).with_stroke(FLOOR, 0.8)));
}

/// Draws where a level plane cuts the walls.
pub fn cut_walls<D: Dim>(canvas: &mut Canvas, walls: &[Wall<D>], height: f64) {
    for_each_piece(walls, |edges, _| {
        let crossing = edges.iter().filter(|[a, b]| (a.y < height) != (b.y < height));
        let points: Vec<_> = crossing.map(|&[a, b]| plan(a.lerp(b, (height - a.y) / (b.y - a.y)))).collect();
        match points.len() {
            0 | 1 => {}
            2 => canvas.polyline(points, Style::stroke(Colour::INK, 1.8)),
            _ => canvas.polygon(hull(points), Style::fill(SOLID).with_stroke(SOLID, 1.5)),
        }
    });
}

pub fn plan(point: DVec3) -> DVec2 {
    DVec2::new(point.x, -point.z)
}

/// Calls `visit` with the edges of each convex piece, and with its normal if it is a triangle.
fn for_each_piece<D: Dim>(walls: &[Wall<D>], mut visit: impl FnMut(&[Edge], Option<DVec3>)) {
    for wall in walls {
        wall.shape().primitives(wall.pose(), |_, primitive| {
            let normal = if let Primitive::Triangle(corners) = primitive {
                let [a, b, c] = corners.map(D::lift);
                Some((b - a).cross(c - a).normalize_or_zero())
            } else {
                None
            };
            visit(&edges(primitive), normal);
        });
    }
}

fn edges<D: Dim>(primitive: Primitive<'_, D>) -> Vec<Edge> {
    let closed =
        |corners: Vec<DVec3>| (0..corners.len()).map(move |at| [corners[at], corners[(at + 1) % corners.len()]]);
    match primitive {
        Primitive::Segment(ends) => vec![ends.map(D::lift)],
        Primitive::Triangle(corners) => closed(corners.map(D::lift).into()).collect(),
        Primitive::Cuboid { pose, size, .. } => {
            let corner =
                |bits: usize| D::lift(pose.apply(size * D::Vector::from_fn(|axis| (bits >> axis & 1) as f64 - 0.5)));
            let along = |axis: usize| {
                (0..1 << D::N).filter(move |bits| bits >> axis & 1 == 0).map(move |bits| [bits, bits | 1 << axis])
            };
            (0..D::N).flat_map(along).map(|ends| ends.map(corner)).collect()
        }
        Primitive::Hull(hull) => {
            let corners: Vec<_> = hull.corners().map(D::lift).collect();
            hull.faces()
                .flat_map(|face| closed(face.iter().map(|&corner| corners[corner as usize]).collect()))
                .collect()
        }
        Primitive::Ball { centre, radius, .. } => meridians::<D>([centre; 2], radius, true),
        Primitive::Capsule { ends, radius, .. } => meridians::<D>(ends, radius, true),
        Primitive::Cylinder { ends, radius, .. } => meridians::<D>(ends, radius, false),
        _ => Vec::new(),
    }
}

/// Lines from end to end over a round piece.
fn meridians<D: Dim>(ends: [D::Vector; 2], radius: f64, has_caps: bool) -> Vec<Edge> {
    let [from, to] = ends.map(D::lift);
    let axis = (to - from).normalize_or(DVec3::Y);
    let side = axis.cross(DVec3::Z).normalize_or(DVec3::X);
    let turn = |step: u32| {
        DVec2::new(
            libm::cos(TAU * f64::from(step) / f64::from(ROUND)),
            libm::sin(TAU * f64::from(step) / f64::from(ROUND)),
        )
    };
    let bulge = axis * if has_caps { radius } else { 0.0 };
    let meridian = |way: DVec2| {
        let out = (side * way.x + axis.cross(side) * way.y) * radius;
        let start = (0..=ROUND / 4).map(turn).map(|arc| from + out * arc.y - bulge * arc.x);
        let points: Vec<_> =
            start.chain((0..=ROUND / 4).map(turn).map(|arc| to + out * arc.x + bulge * arc.y)).collect();
        points.windows(2).map(|pair| [pair[0], pair[1]]).collect::<Vec<_>>()
    };
    (0..ROUND).step_by(if D::N == 2 { ROUND as usize / 2 } else { 1 }).map(turn).flat_map(meridian).collect()
}

/// The corners of the convex hull of some points, counter-clockwise, by Andrew's monotone chain.
fn hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut corners: Vec<DVec2> = Vec::new();
    for _ in 0..2 {
        let first = corners.len();
        for &point in &points {
            while matches!(corners[first..], [.., a, b] if (b - a).perp_dot(point - b) <= 0.0) {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        points.reverse();
    }
    corners
}
