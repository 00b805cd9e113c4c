//! Tiled and LDtk levels.

use super::loading::{self, File, LoadOptions, as_json};
use crate::failure::Result;
use crate::values::{Bulk, Bytes, Json};
use muro::TileKind;
use muro::d2::BodyDef;
use muro::glam::{DVec2, IVec2};
use muro_levels::{Collider as MapCollider, Grid, Kind, Layer as MapLayer, Level, Object as MapObject, Tile};

record! {
    /// What some tiles of a collider are: one IntGrid value, or the tiles of a class that agree in shape and properties.
    Kind as kind {
        name: String,
        values: Vec<u32>,
        properties: Json = as_json(&kind.properties),
        tile_kind: Option<TileKind>,
    }
}

record! {
    /// One static body of a map.
    MapCollider as collider {
        name: String,
        sensor: bool,
        one_way: Option<DVec2>,
        kinds: Vec<Kind>,
    }
}

record! {
    MapObject as object {
        id: String,
        name: String,
        /// Its class in Tiled, or else its tile's; may be empty.
        class_name: String = object.class,
        position: DVec2,
        centre(): DVec2,
        /// Radians counter-clockwise about its position. The outline is already turned.
        rotation: f64,
        /// Points along its edge, solid or not: a trigger's area or a patrol's route, say. A point has none.
        outline: Vec<DVec2> = object.outline.iter().flat_map(|figure| figure.contour()).collect(),
        properties: Json = as_json(&object.properties),
    }
}

record! {
    Tile as tile {
        value: u32,
        name: String,
        properties: Json = as_json(&tile.properties),
    }
}

record! {
    Grid as grid {
        cell_size(): DVec2,
        /// The column and row of each cell, as the editor shows them.
        cells: Bulk<IVec2> = grid.cells().iter().map(|cell| cell.position).collect(),
        /// The corner of least x and y of the box round each cell.
        corners: Bulk<DVec2> = grid.cells().iter().map(|cell| grid.corner(cell.position)).collect(),
        /// What each cell holds, as a place in `tiles`.
        contents: Bulk<u32> = grid.cells().iter().map(|cell| cell.tile).collect(),
        tiles(): &[Tile],
    }
}

record! {
    MapLayer as layer {
        name: String,
        level: Option<String>,
        grid: Option<Grid>,
        properties: Json = as_json(&layer.properties),
    }
}

record! {
    /// A 2D level from Tiled or LDtk. The editor's pixel (x, y) is the point (x, −y) times the scale, unless `y_down` is set.
    struct TileMap {
        /// Everything solid and every sensor, for `add_level`. Every later release can read these bytes.
        bodies: Bytes,
        /// What each of those bodies is, in order.
        colliders: Vec<MapCollider>,
        /// The layers from back to front, with groups flattened.
        layers: Vec<MapLayer>,
        /// The objects of all layers, such as spawn points.
        objects: Vec<MapObject>,
        /// The least and greatest corner of the box round it all.
        bounds: [DVec2; 2],
        /// The doubts about what is solid. Each is a sentence that names the option which settles it, if one does.
        warnings: Vec<String>,
    }
}

fn describe(path: &str, level: &Level) -> Result<TileMap> {
    let map = level.as_map().ok_or_else(|| loading::other_dimension(path, "3D model, not a 2D map"))?;
    let colliders = map.colliders()?;
    let body = |collider: &MapCollider| {
        let body = BodyDef::fixed(collider.shape.clone()).at(collider.position).sensor(collider.sensor);
        collider.one_way.into_iter().fold(body, BodyDef::one_way)
    };
    Ok(TileMap {
        bodies: loading::pack(colliders.iter().map(body))?,
        colliders,
        layers: map.layers().to_vec(),
        objects: map.objects().cloned().collect(),
        bounds: map.bounds(),
        warnings: loading::warnings(level),
    })
}

/// Loads a Tiled or LDtk file, and those that it refers to.
#[cfg(not(target_family = "wasm"))]
pub fn load_map(path: crate::values::Path, options: LoadOptions) -> Result<TileMap> {
    describe(&path, &loading::load(&path, &options)?)
}

/// Loads a Tiled or LDtk level from memory. `others` are the files that it refers to.
pub fn parse_map(level: File, others: Option<Vec<File>>, options: LoadOptions) -> Result<TileMap> {
    describe(&level.path, &loading::parse(&level, others, &options, &mut Vec::new())?)
}
