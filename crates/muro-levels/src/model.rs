//! A 3D level: triangles in named parts.

use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{DQuat, DVec3};

use crate::error::{ErrorKind, Result, malformed};
use crate::options::MAX_COORDINATE;
use crate::selection::Selection;
use crate::{Loader, Properties};

/// A 3D level, with every instance placed and every polygon cut into triangles. Nothing is welded or dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) path: PathBuf,
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    parts: Vec<Part>,
    markers: Vec<Marker>,
    bounds: [DVec3; 2],
}

/// A run of triangles: an OBJ object or group, or one primitive of a glTF node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The name of the group or node, or failing that of its object or mesh. It need not be unique.
    pub name: String,
    /// The name of the OBJ object or glTF mesh; may be empty.
    pub mesh: String,
    /// The name of the material; may be empty.
    pub material: String,
    /// Its place in [`Model::triangles`].
    pub triangles: Range<usize>,
    /// Whether it blocks bodies. By default every part does.
    pub solid: bool,
}

/// A named glTF node without a mesh, such as a spawn point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The node's name.
    pub name: String,
    /// Where it stands in the level.
    pub position: DVec3,
    /// How it is turned.
    pub rotation: DQuat,
    /// The node's extras.
    pub properties: Properties,
}

impl Model {
    /// The corners that [`triangles`](Self::triangles) refer to.
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    /// Every triangle, counter-clockwise seen from its front. Those of solid parts come first.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The leading run of [`triangles`](Self::triangles) that is solid.
    pub fn solid_triangles(&self) -> &[[u32; 3]] {
        &self.triangles[..self.parts.iter().rfind(|part| part.solid).map_or(0, |part| part.triangles.end)]
    }

    /// The parts, in the order of their triangles.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The part that holds the triangle with this index.
    pub fn part_of(&self, triangle: usize) -> Option<&Part> {
        self.parts.get(self.parts.partition_point(|part| part.triangles.end <= triangle))
    }

    /// The named points.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The least and greatest corner of the box round all triangles.
    pub fn bounds(&self) -> [DVec3; 2] {
        self.bounds
    }
}

/// A model as a reader collects it, in the file's units. Its parts cover its triangles in order.
#[derive(Default)]
pub(crate) struct ModelDraft {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub parts: Vec<Part>,
    pub markers: Vec<Marker>,
}

impl ModelDraft {
    /// Makes a part of the triangles added since the last one, if there are any.
    pub fn end_part(&mut self, name: &str, mesh: &str, material: &str) {
        let triangles = self.parts.last().map_or(0, |part| part.triangles.end)..self.triangles.len();
        if !triangles.is_empty() {
            let name = if name.is_empty() { mesh } else { name };
            self.parts.push(Part {
                name: name.into(),
                mesh: mesh.into(),
                material: material.into(),
                triangles,
                solid: true,
            });
        }
    }

    pub fn finish(mut self, options: &Loader, path: &Path) -> Result<Model> {
        if self.triangles.is_empty() {
            return Err(ErrorKind::Empty.error("has no triangles"));
        }
        if u32::try_from(self.vertices.len()).is_err() {
            return Err(ErrorKind::TooLarge.error(format!("has more than {} vertices", u32::MAX)));
        }
        self.vertices.iter_mut().for_each(|vertex| *vertex *= options.scale);
        self.markers.iter_mut().for_each(|marker| marker.position *= options.scale);
        let mut points = self.vertices.iter().chain(self.markers.iter().map(|marker| &marker.position));
        if let Some(point) = points.find(|point| !point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()) {
            let point = point.to_array();
            return Err(malformed(format!("the point {point:?} is not finite, or lies beyond {MAX_COORDINATE:e}")));
        }
        self.choose_solid(options)?;
        let corners = self.triangles.as_flattened().iter().map(|&index| self.vertices[index as usize]);
        let bounds = corners.fold([DVec3::MAX, DVec3::MIN], |[min, max], corner| [min.min(corner), max.max(corner)]);
        let Self { vertices, triangles, parts, markers } = self;
        Ok(Model { path: path.to_owned(), vertices, triangles, parts, markers, bounds })
    }

    /// Puts the solid parts first, so that a triangle has the same index in the model and in its shape.
    fn choose_solid(&mut self, options: &Loader) -> Result<()> {
        let (mut solid, mut ignore) =
            (Selection::new("solid", &options.solid), Selection::new("ignore", &options.ignore));
        for part in &mut self.parts {
            let names = [&part.name, &part.mesh, &part.material];
            part.solid = (solid.is_empty() | solid.matches(&names)) & !ignore.matches(&names);
        }
        self.parts.sort_by_key(|part| !part.solid);
        let mut sorted = Vec::with_capacity(self.triangles.len());
        for part in &mut self.parts {
            let start = sorted.len();
            sorted.extend_from_slice(&self.triangles[part.triangles.clone()]);
            part.triangles = start..sorted.len();
        }
        self.triangles = sorted;
        solid.finish().and(ignore.finish())
    }
}
