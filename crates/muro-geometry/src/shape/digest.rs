//! What tells one shape from another. Snapshot files name their level by it, so it must never change.

use super::{Kind, Shape};
use crate::Dim;
use crate::convex::{Convex, Core, Cuboid, Cylinder, Part};
use crate::digest::Digest;

impl<D: Dim> Shape<D> {
    /// A hash of the geometry. It is worked out once, and shared by the shape's clones.
    #[doc(hidden)]
    #[inline]
    pub fn digest(&self) -> u64 {
        *self.0.digest.get_or_init(|| match &self.0.kind {
            Kind::Convex(_) | Kind::Compound(..) => with_parts(Digest::NEW.word(0), self.parts()).finish(),
            Kind::Mesh(mesh) => mesh
                .corners()
                .fold(Digest::NEW.word(1).word((mesh.facet_count() * D::N) as u64), Digest::vector)
                .finish(),
            Kind::Tiles(tiles) => Digest::NEW.word(2).word(tiles.digest()).finish(),
        })
    }
}

pub(super) fn with_parts<D: Dim>(digest: Digest, parts: &[Part<D>]) -> Digest {
    parts.iter().fold(digest.word(parts.len() as u64), with_part)
}

fn with_part<D: Dim>(digest: Digest, Convex { core, radius }: &Part<D>) -> Digest {
    let digest = digest.number(*radius);
    match core {
        &Core::Point(point) => digest.word(0).vector(point),
        Core::Segment(ends) => digest.word(1).vectors(ends),
        Core::Triangle(corners) => digest.word(2).vectors(corners),
        Core::Cuboid(Cuboid { centre, axes, half }) => digest.word(3).vector(*centre).vectors(axes).vector(*half),
        // The vertices are the hull. Their order and its faces are only how it was built.
        Core::Hull(hull, pose) => {
            digest.word(4).pose(pose).set(hull.vertices.iter().map(|&vertex| Digest::NEW.vector(vertex)))
        }
        &Core::Cylinder(Cylinder { centre, axis, half_height, radius }) => {
            digest.word(5).vector(centre).vector(axis).number(half_height).number(radius)
        }
    }
}
