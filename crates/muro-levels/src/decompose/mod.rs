//! Cuts a closed mesh into convex parts, so that it can be a dynamic body.
//!
//! Parry's V-HACD fills the mesh with voxels, and splits them along the axes until each group is nearly convex. Only the boxes
//! round those groups are kept. Each part is the hull of what the mesh itself has in one box, so the parts follow the true
//! surface and not the voxels, and they meet without overlapping.

mod part;
mod solid;

use std::panic::catch_unwind;

use glam::DVec3;
use muro_geometry::{D3, IntoVector, Pose, Shape};
use parry3d_f64::math::Vector;
use parry3d_f64::transformation::vhacd::{VHACD, VHACDParameters};
use parry3d_f64::transformation::voxelization::VoxelSet;

use self::solid::Solid;
use crate::Model;
use crate::error::{ErrorKind, Result, malformed};

const RESOLUTIONS: std::ops::RangeInclusive<u32> = 8..=128;
/// How many resolutions are tried, each a voxel finer than the last.
const ATTEMPTS: u32 = 4;
/// V-HACD splits once more than it is told to, so this allows 256 parts.
const HULLS_ASKED_FOR: u32 = 128;
/// The most tests of a triangle against a voxel: a few seconds' work.
const MAX_VOXEL_TESTS: f64 = 1e8;
/// In voxels, how far a part may fall short of the surface to save corners. A part that is thinner is a sliver.
const SLACK: f64 = 0.1;
/// The share of the mesh's volume that may go with the slivers. More than this would be a missing wall.
const MAX_SLIVER_SHARE: f64 = 0.01;

/// Cuts a closed mesh into a compound of at most 256 convex parts, which can be a dynamic body.
///
/// The parts cover the mesh, and fill its shallow hollows. The work may take seconds, and its result may differ between
/// platforms: where worlds must agree bit for bit, cut once and ship the parts.
///
/// ```
/// use muro_levels::Decomposer;
///
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let shape = Decomposer::new().resolution(16).mesh(corners, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
/// assert!((shape.volume() - 1.0 / 6.0).abs() < 1e-9);
/// # Ok::<(), muro_levels::LevelError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Decomposer {
    resolution: u32,
    concavity: f64,
}

impl Default for Decomposer {
    fn default() -> Self {
        Self { resolution: 64, concavity: 0.01 }
    }
}

impl Decomposer {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The voxels along the mesh's longest side, from 8 to 128. A gap of a voxel or two may be filled. The default is 64.
    pub fn resolution(self, resolution: u32) -> Self {
        Self { resolution, ..self }
    }

    /// How much empty space one part may take in, as a share of the volume of the whole mesh's hull. Less gives more parts.
    /// It is above 0 and at most 1, and 0.01 by default.
    pub fn concavity(self, concavity: f64) -> Self {
        Self { concavity, ..self }
    }

    /// Cuts up the solid triangles of a model.
    pub fn model(&self, model: &Model) -> Result<Shape<D3>> {
        self.mesh(model.vertices().iter().copied(), model.solid_triangles().iter().copied())
            .map_err(|error| error.in_file(&model.path))
    }

    /// Cuts up a closed mesh of at most 100,000 triangles, all wound the same way. Vertices in the same place count as one.
    pub fn mesh(
        &self,
        vertices: impl IntoIterator<Item = impl IntoVector<DVec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Shape<D3>> {
        self.check()?;
        let vertices: Vec<_> = vertices.into_iter().map(IntoVector::into_vector).collect();
        self.cut(&Solid::new(&vertices, triangles)?)
    }

    fn check(&self) -> Result<()> {
        let Self { resolution, concavity } = *self;
        if !RESOLUTIONS.contains(&resolution) {
            let (least, most) = RESOLUTIONS.into_inner();
            return Err(
                ErrorKind::BadOption.error(format!("resolution must be from {least} to {most}, not {resolution}"))
            );
        }
        if !(concavity > 0.0 && concavity <= 1.0) {
            return Err(ErrorKind::BadOption.error(format!("concavity must be above 0 and at most 1, not {concavity}")));
        }
        Ok(())
    }

    fn cut(&self, solid: &Solid) -> Result<Shape<D3>> {
        let slack = SLACK * solid.size / f64::from(self.resolution);
        let hulls = self.boxes(solid)?.into_iter().filter_map(|bounds| part::within(solid, bounds, slack));
        let (parts, slivers): (Vec<_>, Vec<_>) = hulls.partition(|hull| part::thickness(hull) >= slack);
        if parts.is_empty() || slivers.iter().map(Shape::volume).sum::<f64>() > MAX_SLIVER_SHARE * solid.volume {
            return Err(malformed(format!(
                "the mesh has walls thinner than {slack:.2e}: thicken them, or raise the resolution"
            )));
        }
        Shape::compound(parts.into_iter().map(|part| (part, Pose::<D3>::IDENTITY))).map_err(malformed)
    }

    /// Boxes that do not overlap and that hold the solid between them, each with a nearly convex share of it.
    fn boxes(&self, solid: &Solid) -> Result<Vec<[DVec3; 2]>> {
        let voxels_per_unit = f64::from(self.resolution) / solid.size;
        let tests =
            |[a, b, c]: [DVec3; 3]| ((a.max(b).max(c) - a.min(b).min(c)) * voxels_per_unit + 2.0).element_product();
        if solid.corners().map(tests).sum::<f64>() > MAX_VOXEL_TESTS {
            return Err(
                ErrorKind::TooLarge.error("the mesh has too many long triangles: simplify it, or lower the resolution")
            );
        }
        // Parry's tolerances are absolute, so it always gets a mesh of unit size.
        let to_unit = |vertex: &DVec3| Vector::from_array(((*vertex - solid.min) / solid.size).to_array());
        let points: Vec<_> = solid.vertices.iter().map(to_unit).collect();
        let settings = |resolution| VHACDParameters {
            resolution,
            concavity: self.concavity,
            max_convex_hulls: HULLS_ASKED_FOR,
            ..VHACDParameters::default()
        };
        // Parry reports a hull that it cannot build by panicking. That depends on how the voxels happen to line up.
        let cut =
            |resolution| catch_unwind(|| VHACD::decompose(&settings(resolution), &points, &solid.triangles, false));
        let groups = (self.resolution..self.resolution + ATTEMPTS)
            .find_map(|resolution| cut(resolution).ok())
            .ok_or_else(|| malformed("the mesh could not be cut at this resolution: try another"))?;
        let boxes = groups.voxel_parts().iter().filter_map(box_round);
        Ok(boxes.map(|corners| corners.map(|corner| solid.min + corner * solid.size)).collect())
    }
}

fn box_round(group: &VoxelSet) -> Option<[DVec3; 2]> {
    let cells = group.voxels().iter().map(|voxel| DVec3::from_array(voxel.coords.to_array().map(|at| at as f64)));
    let (min, max) = (cells.clone().reduce(DVec3::min)?, cells.reduce(DVec3::max)?);
    Some([min - 0.5, max + 0.5].map(|corner| DVec3::from_array(group.origin.to_array()) + corner * group.scale))
}
