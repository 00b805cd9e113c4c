//! The areas that the library's lines enclose. Filling them is what tells a wall from a gap.

use glam::{DVec2, DVec3};
use muro::{Body, Collider, Dim, Pose, Primitive, Vector};

use super::view::{Camera, convex_hull};

/// The sides of the polygon that stands in for a circle.
const SIDES: usize = 24;

/// The area that one convex piece covers in the picture.
pub enum Silhouette {
    Disc { centre: DVec2, radius: f64 },
    Polygon(Vec<DVec2>),
}

/// Points round the unit circle, made without trigonometry so that pictures are the same everywhere.
fn circle() -> impl Iterator<Item = DVec2> {
    let quarter = SIDES / 4;
    (0..SIDES).map(move |index| {
        let along = (index % quarter) as f64 / quarter as f64;
        // The tangent of half the angle, nearly: this keeps the points close to evenly spaced.
        let half = along * (0.78 + 0.22 * along * along);
        let point = DVec2::new(1.0 - half * half, 2.0 * half).normalize();
        (0..index / quarter).fold(point, |point, _| point.perp())
    })
}

/// Visits each piece of a body's own shape and of its colliders, with whether it is a sensor's.
fn primitives<'a, D: Dim>(body: &'a Body<D>, mut visit: impl FnMut(Primitive<'a, D>, bool)) {
    let is_sensor = |collider: Option<&Collider<D>>| collider.and_then(Collider::sensor).unwrap_or(body.is_sensor());
    let collider_of = |part| {
        let kind = body.shape().tiles().map(|tiles| tiles.get(tiles.cell_of_part(part)))?;
        body.colliders().iter().find(|collider| collider.tile_kind() == Some(kind))
    };
    if !body.is_shapeless() {
        body.shape().primitives(body.pose(), |part, primitive| visit(primitive, is_sensor(collider_of(part))));
    }
    for (collider, shape) in body.colliders().iter().filter_map(|collider| Some((collider, collider.shape()?))) {
        shape.primitives(body.pose().compose(&collider.pose()), |_, primitive| {
            visit(primitive, is_sensor(Some(collider)))
        });
    }
}

/// A body's sensors or its solid pieces; with `None`, both.
pub fn pieces<D: Dim>(body: &Body<D>, sensors: Option<bool>) -> Vec<Primitive<'_, D>> {
    let mut all = Vec::new();
    primitives(body, |primitive, is_sensor| {
        all.extend(sensors.is_none_or(|wanted| wanted == is_sensor).then_some(primitive))
    });
    all
}

pub fn silhouette<D: Dim>(camera: &Camera, piece: &Primitive<D>) -> Silhouette {
    let flat = |point| camera.see::<D>(point).truncate();
    let round = |ends: [D::Vector; 2], radius: f64| {
        ends.into_iter().flat_map(move |end| circle().map(move |on| flat(end) + on * radius)).collect()
    };
    Silhouette::Polygon(convex_hull(match *piece {
        Primitive::Point(centre) => return Silhouette::Disc { centre: flat(centre), radius: 0.0 },
        Primitive::Ball { centre, radius, .. } => return Silhouette::Disc { centre: flat(centre), radius },
        Primitive::Segment(ends) => round(ends, 0.0),
        Primitive::Capsule { ends, radius, .. } => round(ends, radius),
        Primitive::Cuboid { pose, size, .. } => (0..1 << D::N).map(|bits| flat(corner(&pose, size, bits))).collect(),
        Primitive::Hull(hull) => hull.corners().map(flat).collect(),
        _ => faces(piece).into_iter().flatten().map(flat).collect(),
    }))
}

/// Whether its silhouette says all, and lines across it would only blur it.
pub fn is_round<D: Dim>(piece: &Primitive<D>) -> bool {
    matches!(piece, Primitive::Point(_) | Primitive::Ball { .. } | Primitive::Capsule { .. })
}

/// The solid surface of a 3D body in view space. The triangles of a solid are anticlockwise seen from outside.
pub fn triangles<D: Dim>(camera: &Camera, body: &Body<D>, all: &mut Vec<[DVec3; 3]>) {
    for piece in pieces(body, Some(false)) {
        let (faces, is_sheet) = (faces(&piece), matches!(piece, Primitive::Triangle(_)));
        let corners = || faces.iter().flatten().map(|&corner| camera.see::<D>(corner));
        let inside = corners().sum::<DVec3>() / corners().count() as f64;
        for face in &faces {
            for pair in face[1..].windows(2) {
                let [a, b, c] = [face[0], pair[0], pair[1]].map(|corner| camera.see::<D>(corner));
                all.push(if is_sheet || (b - a).cross(c - a).dot(a - inside) > 0.0 { [a, b, c] } else { [a, c, b] });
            }
        }
    }
}

/// The corner of a box that is on the high side of each axis whose bit is set.
fn corner<D: Dim>(pose: &Pose<D>, size: D::Vector, bits: usize) -> D::Vector {
    pose.apply(size * D::Vector::from_fn(|axis| (bits >> axis & 1) as f64 - 0.5))
}

/// The convex polygons that bound a 3D piece.
fn faces<D: Dim>(piece: &Primitive<D>) -> Vec<Vec<D::Vector>> {
    let axis_of = |[from, to]: [D::Vector; 2]| (to - from).unit().unwrap_or(Vector::axis(1));
    let rounded = |ends: [D::Vector; 2], radius: f64| {
        let axis = axis_of(ends);
        let quarter = || circle().take(SIDES / 4 + 1).map(|on| on * radius);
        let lower = quarter().map(|on| (ends[0] - axis * on.x, on.y));
        lathe::<D>(axis, lower.chain(quarter().map(|on| (ends[1] + axis * on.y, on.x))).collect())
    };
    match *piece {
        Primitive::Ball { centre, radius, .. } => rounded([centre; 2], radius),
        Primitive::Capsule { ends, radius, .. } => rounded(ends, radius),
        Primitive::Triangle(corners) => vec![corners.to_vec()],
        Primitive::Cylinder { ends: [low, high], radius, .. } => {
            lathe::<D>(axis_of([low, high]), vec![(low, 0.0), (low, radius), (high, radius), (high, 0.0)])
        }
        Primitive::Cuboid { pose, size, .. } => {
            let sides = [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];
            sides.iter().map(|side| side.map(|bits| corner(&pose, size, bits)).to_vec()).collect()
        }
        Primitive::Hull(hull) => {
            let corners: Vec<_> = hull.corners().collect();
            hull.faces().map(|face| face.iter().map(|&index| corners[index as usize]).collect()).collect()
        }
        _ => Vec::new(),
    }
}

/// The surface through rings about an axis, each given by its centre and radius.
fn lathe<D: Dim>(axis: D::Vector, rings: Vec<(D::Vector, f64)>) -> Vec<Vec<D::Vector>> {
    let (first, second) = D::lift(axis).any_orthonormal_pair();
    let [first, second] = [first, second].map(D::lower);
    let spokes: Vec<_> = circle().map(|on| first * on.x + second * on.y).collect();
    let corner = |ring: usize, spoke: usize| rings[ring].0 + spokes[spoke % SIDES] * rings[ring].1;
    let cells = (1..rings.len()).flat_map(|ring| (0..SIDES).map(move |spoke| (ring, spoke)));
    cells.map(|(r, s)| vec![corner(r - 1, s), corner(r - 1, s + 1), corner(r, s + 1), corner(r, s)]).collect()
}
