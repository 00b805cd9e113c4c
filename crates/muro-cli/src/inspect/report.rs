//! The facts that `muro inspect` gives, in the shape of its JSON.

use std::collections::BTreeMap;

use muro_levels::{Layer, LayerKind, Level, Map, Model, Piece, Reason, Warning};
use serde::Serialize;

#[derive(Serialize)]
pub struct Report<'a> {
    pub dimensions: u8,
    pub bounds: [Vec<f64>; 2],
    #[serde(flatten)]
    pub contents: Contents<'a>,
    pub points: Vec<Point<'a>>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Contents<'a> {
    /// The triangles of meshes, and apart from them those that glTF's colliders and triggers were made into.
    Model {
        triangles: usize,
        collider_triangles: usize,
        parts: Vec<PartReport<'a>>,
    },
    Map {
        cells: usize,
        layers: Vec<LayerReport<'a>>,
    },
}

#[derive(Serialize)]
pub struct PartReport<'a> {
    pub name: &'a str,
    pub material: &'a str,
    pub triangles: usize,
    pub solid: bool,
    pub reason: String,
}

#[derive(Serialize)]
pub struct LayerReport<'a> {
    pub name: &'a str,
    pub level: Option<&'a str>,
    pub kind: &'static str,
    pub contents: Vec<Group>,
}

/// The cells or objects of a layer that share a verdict, and in LDtk a value or a tag.
#[derive(Serialize)]
pub struct Group {
    pub value: Option<u32>,
    pub name: String,
    pub count: usize,
    pub collision: &'static str,
    pub reason: String,
}

#[derive(Serialize)]
pub struct Point<'a> {
    pub name: &'a str,
    pub class: &'a str,
    pub position: Vec<f64>,
}

impl<'a> Report<'a> {
    pub fn of(level: &'a Level) -> Self {
        match level {
            Level::Map(map) => Self::of_map(map),
            Level::Model(model) => Self::of_model(model),
        }
    }

    fn of_model(model: &'a Model) -> Self {
        let parts = model.parts().iter().map(|part| PartReport {
            name: &part.name,
            material: &part.material,
            triangles: part.triangles.len(),
            solid: part.solid,
            reason: part.reason.to_string(),
        });
        let points = model.markers().iter().map(|marker| Point {
            name: &marker.name,
            class: "",
            position: marker.position.to_array().into(),
        });
        let drawn = model.parts().iter().filter(|part| part.is_drawn);
        let drawn = drawn.flat_map(|part| &model.triangles()[part.triangles.clone()]);
        let corners = drawn.clone().flatten().map(|&index| [model.vertices()[index as usize]; 2]);
        let bounds = corners.reduce(|[min, max], [corner, _]| [min.min(corner), max.max(corner)]);
        let triangles = drawn.count();
        Self {
            dimensions: 3,
            bounds: bounds.unwrap_or(model.bounds()).map(|corner| corner.to_array().into()),
            contents: Contents::Model {
                triangles,
                collider_triangles: model.triangles().len() - triangles,
                parts: parts.collect(),
            },
            warnings: model.warnings().iter().map(Warning::to_string).collect(),
            points: points.collect(),
        }
    }

    fn of_map(map: &'a Map) -> Self {
        let grids = map.layers().iter().filter(|layer| layer.kind != LayerKind::Art).flat_map(|layer| &layer.grid);
        let cells = grids.map(|grid| grid.cells().len()).sum();
        let named = map.objects().filter(|object| !(object.name.is_empty() && object.class.is_empty()));
        let points = named.map(|object| Point {
            name: &object.name,
            class: &object.class,
            position: object.position.to_array().into(),
        });
        Self {
            dimensions: 2,
            bounds: map.bounds().map(|corner| corner.to_array().into()),
            contents: Contents::Map { cells, layers: map.layers().iter().map(layer_report).collect() },
            warnings: map.warnings().iter().map(Warning::to_string).collect(),
            points: points.collect(),
        }
    }
}

fn layer_report(layer: &Layer) -> LayerReport<'_> {
    let mut counts = BTreeMap::<(Option<u32>, &str, &str, Reason), usize>::new();
    if let Some(grid) = &layer.grid {
        let mut uses = vec![0; grid.tiles().len()];
        grid.cells().iter().for_each(|cell| uses[cell.tile as usize] += 1);
        for (tile, count) in grid.tiles().iter().zip(uses) {
            let (value, name) = match layer.kind {
                LayerKind::IntGrid => (Some(tile.value), &*tile.name),
                LayerKind::Art => (None, &*tile.name),
                _ => (None, ""),
            };
            let pieces = [&tile.pieces, &tile.sensor_pieces];
            *counts.entry((value, name, collision(pieces), tile.reason)).or_default() += count;
        }
    }
    for object in &layer.objects {
        *counts.entry((None, "", collision([&object.pieces, &object.sensor_pieces]), object.reason)).or_default() += 1;
    }
    let groups = counts.into_iter().map(|((value, name, collision, reason), count)| Group {
        value,
        name: name.into(),
        count,
        collision,
        reason: reason.to_string(),
    });
    let kind = match layer.kind {
        LayerKind::IntGrid => "intgrid",
        LayerKind::Art => "art",
        LayerKind::Objects => "objects",
        _ => "tiles",
    };
    LayerReport { name: &layer.name, level: layer.level.as_deref(), kind, contents: groups.collect() }
}

fn collision([pieces, sensor_pieces]: [&Vec<Piece>; 2]) -> &'static str {
    match pieces[..] {
        [] if !sensor_pieces.is_empty() => "sensor",
        [] => "passable",
        _ if pieces.iter().all(|piece| piece.one_way) => "one-way",
        _ => "solid",
    }
}
