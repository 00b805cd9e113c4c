//! Shapes, and the search for their convex pieces.

mod constructors;
mod corners;
mod digest;
pub mod hull;
mod leaf;
pub mod mass;
pub mod mesh;
mod outline;
mod polygon;
pub mod primitive;
pub mod probe;
pub mod store;
mod stretch;
pub mod tiles;

use crate::bvh::Bvh;
use crate::convex::{Core, Part};
use crate::error::check;
use crate::{Aabb, Dim, GeometryError, Pose, Rotation, with_simd};
use mass::Moments;
use mesh::Mesh;
use probe::{Found, GO_ON, Probe, Visit};
use std::sync::{Arc, OnceLock};
use store::Whereabouts;
use tiles::Tiles;

/// A shape in its own frame. Cloning one shares its data, so many bodies can use one shape for nothing.
///
/// ```
/// use muro_geometry::{D3, Shape};
///
/// let (ball, wall) = (Shape::<D3>::ball(0.5)?, Shape::cuboid([1.0, 4.0, 4.0])?);
/// let hit = ball.at([-5.0, 0.0, 0.0])?.cast([1.0, 0.0, 0.0], 100.0, &wall.at([0.0, 0.0, 0.0])?)?;
/// assert_eq!(hit.map(|hit| hit.distance), Some(4.0));
/// # Ok::<(), muro_geometry::GeometryError>(())
/// ```
#[derive(Clone)]
pub struct Shape<D: Dim>(Arc<Data<D>>);

#[derive(Clone)]
struct Data<D: Dim> {
    kind: Kind<D>,
    digest: OnceLock<u64>,
}

#[derive(Clone)]
enum Kind<D: Dim> {
    Convex([Part<D>; 1]),
    Compound(Vec<Part<D>>, Bvh<D>),
    // Boxed, or every ball's record would be as large as these.
    Mesh(Box<Mesh<D>>),
    Tiles(Box<Tiles<D>>),
}

impl<D: Dim> std::fmt::Debug for Shape<D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.0.kind {
            Kind::Convex([part]) => part.fmt(formatter),
            Kind::Compound(parts, _) => write!(formatter, "Compound({} parts)", parts.len()),
            Kind::Mesh(mesh) => write!(formatter, "Mesh({} facets)", mesh.facet_count()),
            Kind::Tiles(tiles) => write!(formatter, "Tiles({:?})", tiles.bounds()),
        }
    }
}

impl<D: Dim> From<Tiles<D>> for Shape<D> {
    fn from(tiles: Tiles<D>) -> Self {
        Self::of(Kind::Tiles(Box::new(tiles)))
    }
}

impl<D: Dim> Shape<D> {
    /// The box around the shape, in its own frame. A grid's does not shrink when tiles are cleared.
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        match &self.0.kind {
            Kind::Convex([part]) => part.bounds(),
            Kind::Compound(_, bvh) => bvh.bounds,
            Kind::Mesh(mesh) => mesh.bounds(),
            Kind::Tiles(tiles) => tiles.bounds(),
        }
    }

    /// The volume, or in 2D the area. Parts that overlap count twice; meshes, polylines and grids have none.
    pub fn volume(&self) -> f64 {
        self.moments().volume
    }

    /// The grid, if this shape is one.
    pub fn tiles(&self) -> Option<&Tiles<D>> {
        if let Kind::Tiles(tiles) = &self.0.kind { Some(tiles) } else { None }
    }

    /// The grid to edit, if this shape is one. Clones of the shape keep the tiles that they had.
    pub fn tiles_mut(&mut self) -> Option<&mut Tiles<D>> {
        self.tiles()?;
        let data = Arc::make_mut(&mut self.0);
        data.digest.take();
        if let Kind::Tiles(tiles) = &mut data.kind { Some(tiles) } else { None }
    }

    /// This shape grown about its origin. A grid becomes a compound, which [`Self::scaled_by`] avoids.
    pub fn scaled(&self, factor: f64) -> Result<Self, GeometryError> {
        let bounds = self.bounds();
        check::positive("scale", factor)?;
        check::finite("scaled shape", bounds.min * factor)?;
        check::finite("scaled shape", bounds.max * factor)?;
        if let Kind::Mesh(mesh) = &self.0.kind {
            return Self::from_facets(mesh.corners().map(|corner| corner * factor).collect(), "the mesh");
        }
        Self::from_parts(self.parts_at(&Pose::IDENTITY)?.iter().map(|part| part.scaled(factor)).collect())
    }

    fn of(kind: Kind<D>) -> Self {
        Self(Arc::new(Data { kind, digest: OnceLock::new() }))
    }

    fn from_part(part: Part<D>) -> Self {
        Self::of(Kind::Convex([part]))
    }

    /// Copies of all the pieces.
    fn parts_at(&self, pose: &Pose<D>) -> Result<Vec<Part<D>>, GeometryError> {
        let mut one_way = false;
        let mut parts: Vec<_> = self.parts().iter().map(|part| part.transformed(pose, Arc::clone)).collect();
        if parts.is_empty() {
            self.for_each_piece(pose, &mut |found| {
                parts.push(found.piece.to_part());
                one_way |= found.one_way.is_some();
            });
        }
        match one_way {
            true => Err(GeometryError::ONE_WAY_GRID_NOT_WHOLE),
            false => Ok(parts),
        }
    }
}

/// For Muro's other crates; these may change in any release.
#[doc(hidden)]
impl<D: Dim> Shape<D> {
    pub fn from_parts(parts: Vec<Part<D>>) -> Result<Self, GeometryError> {
        match &parts[..] {
            [] => Err(GeometryError::Empty("the compound")),
            [only] => Ok(Self::from_part(only.clone())),
            _ => {
                let bvh = Bvh::build(parts.iter().map(Part::bounds), 1, &mut |leaf| leaf[0]);
                Ok(Self::of(Kind::Compound(parts, bvh)))
            }
        }
    }

    pub fn from_facets(corners: Vec<D::Vector>, what: &'static str) -> Result<Self, GeometryError> {
        if corners.is_empty() {
            return Err(GeometryError::Empty(what));
        }
        if corners.len() / D::N > store::MOST_FACETS {
            return Err(GeometryError::TOO_MANY_FACETS);
        }
        Ok(Self::of(Kind::Mesh(Box::new(Mesh::new(&corners)))))
    }

    /// A copy of a mesh's corners, [`Dim::N`] for each facet. Other shapes have none.
    pub fn facets(&self) -> Vec<D::Vector> {
        self.as_mesh().into_iter().flat_map(Mesh::corners).collect()
    }

    /// How many facets a mesh has. Other shapes have none.
    #[inline]
    pub fn facet_count(&self) -> usize {
        self.as_mesh().map_or(0, Mesh::facet_count)
    }

    /// The parts of a convex shape or a compound. Meshes and grids have none.
    #[inline(always)]
    pub fn parts(&self) -> &[Part<D>] {
        match &self.0.kind {
            Kind::Convex(only) => only,
            Kind::Compound(parts, _) => parts,
            _ => &[],
        }
    }

    /// Whether both are clones of one shape.
    pub fn same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn moments(&self) -> Moments {
        self.parts().iter().fold(Moments::ZERO, |sum, part| sum.plus(&Moments::of(part)))
    }

    #[inline(always)]
    pub fn bounds_at(&self, pose: &Pose<D>) -> Aabb<D> {
        match &self.0.kind {
            Kind::Convex([Part { core: Core::Cuboid(cuboid), .. }]) => {
                cuboid.mapped(|point| pose.apply(point), |axis| pose.rotation.apply(axis)).bounds()
            }
            _ => self.other_bounds_at(pose),
        }
    }

    #[inline]
    fn other_bounds_at(&self, pose: &Pose<D>) -> Aabb<D> {
        match &self.0.kind {
            Kind::Convex([part]) => part.at(pose).bounds(),
            _ if pose.rotation == D::Rotation::IDENTITY => {
                let bounds = self.bounds();
                Aabb { min: bounds.min + pose.position, max: bounds.max + pose.position }
            }
            _ => self.bounds().placed(pose),
        }
    }

    /// Visits every piece of the shape at `pose`, in an order that depends on the shape alone.
    pub fn for_each_piece<'a>(&'a self, pose: &Pose<D>, visit: &mut dyn FnMut(&Found<'a, D>)) {
        let mut plain = |index: usize, piece| visit(&Found { piece, part: index as u64, one_way: None });
        match &self.0.kind {
            Kind::Mesh(mesh) => (0..mesh.facet_count()).for_each(|i| plain(i, mesh.facet(i).placed(pose))),
            Kind::Tiles(tiles) => tiles.search(pose, &Probe::covering(&tiles.bounds()), GO_ON, &mut |found| {
                visit(found);
                GO_ON
            }),
            _ => self.parts().iter().enumerate().for_each(|(index, part)| plain(index, part.at(pose))),
        }
    }

    /// Visits, once each, at least those pieces of the shape at `pose` that `probe` touches within the fraction
    /// `limit` of its shift. No result may depend on the order, or on which others are visited.
    #[inline]
    pub fn search<'a>(&'a self, pose: &Pose<D>, probe: &Probe<D>, limit: f64, visit: Visit<'_, 'a, D>) {
        match &self.0.kind {
            Kind::Convex([part]) => _ = visit(&Found { piece: part.at(pose), part: 0, one_way: None }),
            Kind::Compound(parts, bvh) => search_compound(parts, bvh, pose, &probe.within(pose), limit, visit),
            Kind::Mesh(mesh) => mesh.search(pose, probe, limit, visit),
            Kind::Tiles(tiles) => tiles.search(pose, &probe.within(pose), limit, visit),
        }
    }

    /// For a mesh at `pose`, a fraction of the probe's shift, at most `limit`, before which it touches nothing, and
    /// the facet that it may touch then. That is quicker than a search, and may fall short of the first touch. Other
    /// shapes have no such shortcut.
    #[inline]
    pub fn clear_way(&self, pose: &Pose<D>, probe: &Probe<D>, limit: f64) -> Option<(f64, Whereabouts)> {
        self.as_mesh().map(|mesh| mesh.clear_way(pose, probe, limit))
    }

    #[inline(always)]
    pub(crate) fn as_mesh(&self) -> Option<&Mesh<D>> {
        if let Kind::Mesh(mesh) = &self.0.kind { Some(mesh) } else { None }
    }
}

fn search_compound<'a, D: Dim>(
    parts: &'a [Part<D>],
    bvh: &Bvh<D>,
    pose: &Pose<D>,
    probe: &Probe<D>,
    limit: f64,
    visit: Visit<'_, 'a, D>,
) {
    let Some(beam) = bvh.beam(probe.centre, probe.half(), probe.shift) else { return };
    let mut report =
        |index: usize, _| beam.limit(visit(&Found { piece: parts[index].at(pose), part: index as u64, one_way: None }));
    with_simd!(simd => bvh.walk(simd, &beam, beam.limit(limit), |_| std::ptr::null(), &mut report));
}
