//! The areas that the library's lines enclose. Filling them is what tells a wall from a gap.

use glam::{DVec2, DVec3};
use muro::geometry::raw::{Core, Piece};
use muro::{Body, Dim, Vector};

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

pub fn silhouettes<D: Dim>(camera: &Camera, body: &Body<D>) -> Vec<Silhouette> {
    let mut all = Vec::new();
    body.shape().for_each_piece(&body.pose(), &mut |found| {
        let (flat, radius) = (|point| camera.see::<D>(point).truncate(), found.piece.radius);
        let corners = match found.piece.core {
            Core::Point(centre) => return all.push(Silhouette::Disc { centre: flat(centre), radius }),
            Core::Segment(ends) => {
                ends.iter().flat_map(|&end| circle().map(move |on| flat(end) + on * radius)).collect()
            }
            Core::Cuboid(cuboid) => (0..1 << D::N).map(|bits| flat(cuboid.corner(bits))).collect(),
            Core::Hull(hull, pose) => hull.vertices.iter().map(|&vertex| flat(pose.apply(vertex))).collect(),
            _ => faces(&found.piece).into_iter().flatten().map(flat).collect(),
        };
        all.push(Silhouette::Polygon(convex_hull(corners)));
    });
    all
}

/// Whether its silhouettes say all, and lines across them would only blur it.
pub fn is_round<D: Dim>(body: &Body<D>) -> bool {
    let parts = body.shape().parts();
    !parts.is_empty() && parts.iter().all(|part| part.radius > 0.0 || matches!(part.core, Core::Point(_)))
}

/// The surface of a 3D body in view space. The triangles of a solid are anticlockwise seen from outside.
pub fn triangles<D: Dim>(camera: &Camera, body: &Body<D>, all: &mut Vec<[DVec3; 3]>) {
    body.shape().for_each_piece(&body.pose(), &mut |found| {
        let (inside, is_sheet) = (camera.see::<D>(found.piece.centre()), matches!(found.piece.core, Core::Triangle(_)));
        for face in faces(&found.piece) {
            for pair in face[1..].windows(2) {
                let [a, b, c] = [face[0], pair[0], pair[1]].map(|corner| camera.see::<D>(corner));
                all.push(if is_sheet || (b - a).cross(c - a).dot(a - inside) > 0.0 { [a, b, c] } else { [a, c, b] });
            }
        }
    });
}

/// The convex polygons that bound a 3D piece.
fn faces<D: Dim>(piece: &Piece<D>) -> Vec<Vec<D::Vector>> {
    let rounded = |ends: [D::Vector; 2]| {
        let axis = (ends[1] - ends[0]).unit().unwrap_or(Vector::axis(1));
        let quarter = || circle().take(SIDES / 4 + 1).map(|on| on * piece.radius);
        let lower = quarter().map(|on| (ends[0] - axis * on.x, on.y));
        lathe::<D>(axis, lower.chain(quarter().map(|on| (ends[1] + axis * on.y, on.x))).collect())
    };
    match piece.core {
        Core::Point(centre) => rounded([centre; 2]),
        Core::Segment(ends) => rounded(ends),
        Core::Triangle(corners) => vec![corners.to_vec()],
        Core::Cylinder(own) => {
            let [low, high] = [-own.half_height, own.half_height].map(|along| own.centre + own.axis * along);
            lathe::<D>(own.axis, vec![(low, 0.0), (low, own.radius), (high, own.radius), (high, 0.0)])
        }
        Core::Cuboid(cuboid) => {
            let sides = [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];
            sides.iter().map(|side| side.map(|bits| cuboid.corner(bits)).to_vec()).collect()
        }
        Core::Hull(hull, pose) => {
            let corner = |index: &u32| pose.apply(hull.vertices[*index as usize]);
            hull.faces.iter().map(|face| face.corners.iter().map(corner).collect()).collect()
        }
    }
}

/// The surface through rings about an axis, each given by its centre and radius.
fn lathe<D: Dim>(axis: D::Vector, rings: Vec<(D::Vector, f64)>) -> Vec<Vec<D::Vector>> {
    let first = D::perpendicular(axis);
    let second = D::lower(D::lift(axis).cross(D::lift(first)));
    let spokes: Vec<_> = circle().map(|on| first * on.x + second * on.y).collect();
    let corner = |ring: usize, spoke: usize| rings[ring].0 + spokes[spoke % SIDES] * rings[ring].1;
    let cells = (1..rings.len()).flat_map(|ring| (0..SIDES).map(move |spoke| (ring, spoke)));
    cells.map(|(r, s)| vec![corner(r - 1, s), corner(r - 1, s + 1), corner(r, s + 1), corner(r, s)]).collect()
}
