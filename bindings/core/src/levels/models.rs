//! OBJ and glTF levels.

use super::loading::{self, File, LoadOptions, as_json};
use crate::failure::Result;
use crate::values::{Bulk, Bytes, Json, Triangle};
use muro::d3::BodyDef;
use muro::glam::{DQuat, DVec3};
use muro_levels::{Level, Marker, Part};

record! {
    Part as part {
        name: String,
        mesh: String,
        material: String,
        /// The place of its first triangle among the model's, and the place after its last.
        triangles: [usize; 2] = [part.triangles.start, part.triangles.end],
        solid: bool,
    }
}

record! {
    Marker as marker {
        name: String,
        position: DVec3,
        rotation: DQuat,
        properties: Json = as_json(&marker.properties),
    }
}

record! {
    struct Model {
        /// The solid triangles as one body, for `add_level`. Every later release can read these bytes.
        bodies: Bytes,
        vertices: Bulk<DVec3>,
        /// Every triangle, counter-clockwise seen from its front. Those of solid parts come first, and a hit's `part` is a place
        /// in this list.
        triangles: Bulk<Triangle>,
        parts: Vec<Part>,
        markers: Vec<Marker>,
        bounds: [DVec3; 2],
        /// The doubts about what is solid. Each is a sentence that names the option which settles it, if one does.
        warnings: Vec<String>,
    }
}

fn describe(path: &str, level: &Level) -> Result<Model> {
    let model = level.as_model().ok_or_else(|| loading::other_dimension(path, "2D map, not a 3D model"))?;
    Ok(Model {
        bodies: loading::pack([BodyDef::fixed(model.shape()?)])?,
        vertices: model.vertices().to_vec(),
        triangles: model.triangles().to_vec(),
        parts: model.parts().to_vec(),
        markers: model.markers().to_vec(),
        bounds: model.bounds(),
        warnings: loading::warnings(level),
    })
}

/// Loads an OBJ, glTF or GLB file, and those that it refers to.
#[cfg(not(target_family = "wasm"))]
pub fn load_model(path: crate::values::Path, options: LoadOptions) -> Result<Model> {
    describe(&path, &loading::load(&path, &options)?)
}

/// Loads an OBJ, glTF or GLB level from memory. `others` are the files that it refers to.
pub fn parse_model(level: File, others: Option<Vec<File>>, options: LoadOptions) -> Result<Model> {
    describe(&level.path, &loading::parse(&level, others, &options, &mut Vec::new())?)
}
