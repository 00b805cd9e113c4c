//! Which side of a mesh is outside.
//!
//! The engine takes triangles as solid from both sides. But editors wind them counter-clockwise as seen from where the
//! player is, so a place that sees only their backs is inside masonry.

use muro::Dim;
use muro::geometry::raw::Core;

use crate::Wall;
use crate::field::Field;

/// With more than this share of its shared edges wound against each other, a mesh has no front and no back.
const MOST_CLASHES: f64 = 0.2;
/// In radii: triangles this near to a point are at it.
const SLACK: f64 = 1e-3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
}

/// For each wall, whether it has triangles that are wound consistently.
pub struct Facing(Vec<bool>);

impl Facing {
    pub fn of<D: Dim>(walls: &[Wall<D>]) -> Self {
        Self(walls.iter().map(has_fronts).collect())
    }

    pub fn has_backs(&self) -> bool {
        self.0.contains(&true)
    }

    /// The side of a piece that is seen by looking along `direction`. Anything but a triangle has only fronts.
    pub fn side<D: Dim>(&self, field: &Field<D>, piece: u32, direction: D::Vector) -> Side {
        let is_back = field.triangle(piece).is_some_and(|(wall, corners)| {
            let [a, b, c] = corners.map(D::lift);
            self.0[wall] && (b - a).cross(c - a).dot(D::lift(direction)) > 0.0
        });
        if is_back { Side::Back } else { Side::Front }
    }

    /// The side that is seen at a point of the walls, with a piece there. It is `None` where faces lie back to back.
    pub fn side_at<D: Dim>(&self, field: &Field<D>, point: D::Vector, direction: D::Vector) -> Option<(Side, u32)> {
        let pieces = field.pieces_at(point, SLACK * field.radius);
        let mut sides = pieces.into_iter().map(|piece| (self.side(field, piece, direction), piece));
        let first = sides.next()?;
        sides.all(|other| other.0 == first.0).then_some(first)
    }
}

/// Two triangles that face the same way run along their shared edge in opposite directions.
fn has_fronts<D: Dim>(wall: &Wall<D>) -> bool {
    let mut triangles = Vec::new();
    wall.shape.for_each_piece(&wall.pose, &mut |found| {
        if let Core::Triangle(corners) = found.piece.core {
            triangles.push(corners.map(|corner| D::lift(corner).to_array().map(|part| (part as f32 + 0.0).to_bits())));
        }
    });
    // A copy of a triangle would clash with it.
    triangles.sort_unstable();
    triangles.dedup();
    let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut edges: Vec<_> = edges.map(|(from, to)| (from.min(to), from.max(to), from < to)).collect();
    edges.sort_unstable();
    let shared = edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter(|uses| uses.len() == 2);
    let clashes = shared.clone().filter(|uses| uses[0].2 == uses[1].2).count();
    !triangles.is_empty() && clashes as f64 <= MOST_CLASHES * shared.count() as f64
}
