//! A 3D level: triangles in named parts.

mod conventions;
pub(crate) mod draft;
mod solidity;
pub(crate) mod surface;

use std::ops::Range;
use std::path::PathBuf;

use glam::{DQuat, DVec3};

use crate::{Properties, Reason, Warning};

/// A 3D level, with every instance placed and every polygon cut into triangles. Nothing is welded.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) path: PathBuf,
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    parts: Vec<Part>,
    markers: Vec<Marker>,
    bounds: [DVec3; 2],
    warnings: Vec<Warning>,
}

/// A run of triangles: an OBJ object or group, or one primitive or collider of a glTF node.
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
    /// Whether it blocks bodies. By default every mesh does.
    pub solid: bool,
    /// Why it is solid, or is not.
    pub reason: Reason,
    /// Whether it is one of the file's meshes, and not only a collider or a trigger.
    pub is_drawn: bool,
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
    /// Whether it has a collider, or a mesh hangs from it.
    pub(crate) holds_geometry: bool,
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

    /// What was guessed or left unread, and may change what is solid.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
