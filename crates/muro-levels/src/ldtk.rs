//! LDtk projects and their level files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::{DVec2, IVec2};
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Result, malformed};
use crate::json::parse_json;
use crate::map::draft::{GridDraft, Item, LayerDraft, ObjectDraft};
use crate::map::lattice::{Lattice, Layout};
use crate::map::marks::Marks;
use crate::selection::Selection;
use crate::source::{Budget, Source};
use crate::{Figure, LayerKind, Property, Reason};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    defs: Option<Definitions>,
    world_layout: Option<String>,
    #[serde(default)]
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    #[serde(default)]
    tilesets: Vec<TilesetDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TilesetDefinition {
    uid: i64,
    enum_tags: Vec<EnumTag>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EnumTag {
    enum_value_id: String,
    tile_ids: Vec<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    int_grid_values: Vec<ValueDefinition>,
    int_grid_values_groups: Vec<ValueGroup>,
    parallax_factor_x: f64,
    parallax_factor_y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ValueDefinition {
    value: Option<u32>,
    identifier: Option<String>,
    group_uid: Option<i64>,
}

#[derive(Deserialize)]
struct ValueGroup {
    uid: i64,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct World {
    identifier: String,
    world_layout: Option<String>,
    levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    world_x: f64,
    world_y: f64,
    #[serde(default)]
    world_depth: i64,
    px_wid: f64,
    px_hei: f64,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__cHei")]
    rows: u32,
    #[serde(rename = "__gridSize")]
    cell_size: f64,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    layer_def_uid: i64,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<i64>,
    #[serde(default)]
    int_grid_csv: Vec<u32>,
    #[serde(default)]
    grid_tiles: Vec<Tile>,
    #[serde(default)]
    auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct Tile {
    px: [f64; 2],
    t: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__pivot", default)]
    pivot: [f64; 2],
    #[serde(rename = "__tags", default)]
    tags: Vec<String>,
    #[serde(default)]
    iid: String,
    px: [f64; 2],
    width: f64,
    height: f64,
    #[serde(default)]
    field_instances: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value", default)]
    value: Value,
}

/// What a project says about one of its layers.
#[derive(Default)]
struct Legend<'a> {
    /// The name and the group's name of each IntGrid value.
    values: BTreeMap<u32, (&'a str, &'a str)>,
    has_parallax: bool,
}

impl<'a> Legend<'a> {
    fn new(layer: &'a LayerDefinition) -> Self {
        let groups: BTreeMap<_, _> =
            layer.int_grid_values_groups.iter().map(|group| (group.uid, &group.identifier)).collect();
        let entry = |(value, place): (&'a ValueDefinition, u32)| {
            let group = value.group_uid.and_then(|uid| groups.get(&uid)?.as_deref());
            (value.value.unwrap_or(place), (value.identifier.as_deref().unwrap_or_default(), group.unwrap_or_default()))
        };
        let has_parallax = layer.parallax_factor_x != 0.0 || layer.parallax_factor_y != 0.0;
        Self { values: layer.int_grid_values.iter().zip(1..).map(entry).collect(), has_parallax }
    }
}

/// The enum tags of each tile of a tileset.
type Tags<'a> = BTreeMap<u32, Vec<&'a str>>;

fn tags_by_tile<'a>(tileset: &'a TilesetDefinition, budget: &mut Budget) -> Result<Tags<'a>> {
    let mut tags = Tags::new();
    for tag in &tileset.enum_tags {
        budget.spend::<(Vec<&str>, [&str; 4])>(tag.tile_ids.len())?;
        tag.tile_ids.iter().for_each(|&tile| tags.entry(tile).or_default().push(&tag.enum_value_id));
    }
    Ok(tags)
}

pub(crate) fn read(
    path: &Path,
    bytes: &[u8],
    source: &mut Source<'_>,
    chosen: &mut Selection<'_>,
) -> Result<Vec<LayerDraft>> {
    source.budget.spend_on_json(bytes)?;
    let (definitions, worlds) = parse_project(bytes)?;
    let legends: BTreeMap<i64, Legend<'_>> =
        definitions.layers.iter().map(|layer| (layer.uid, Legend::new(layer))).collect();
    let tags = definitions.tilesets.iter().map(|tileset| Ok((tileset.uid, tags_by_tile(tileset, &mut source.budget)?)));
    let (tags, untagged) = (tags.collect::<Result<BTreeMap<_, _>>>()?, Tags::new());
    let (mut drafts, mut first_plane) = (Vec::new(), None);
    for (index, world) in worlds.into_iter().enumerate() {
        let mut travelled = DVec2::ZERO;
        for level in world.levels {
            // In linear layouts the file holds no positions: the levels follow one another, edge to edge.
            let origin = match world.world_layout.as_deref() {
                Some("LinearHorizontal") => travelled.with_y(0.0),
                Some("LinearVertical") => travelled.with_x(0.0),
                _ => DVec2::new(level.world_x, level.world_y),
            };
            travelled += DVec2::new(level.px_wid, level.px_hei);
            if !(chosen.is_empty() || chosen.matches(&[&level.identifier, &world.identifier])) {
                continue;
            }
            let plane = (index, level.world_depth);
            let elsewhere = (*first_plane.get_or_insert(plane) != plane).then_some(Reason::Elsewhere);
            let name = level.identifier.clone();
            // The file lists layers from front to back.
            for layer in layers(level, path, source)?.into_iter().rev() {
                let place = format!("level `{name}`, layer `{}`", layer.name);
                source.budget.spend::<u8>(place.len())?;
                let unknown = Legend::default();
                let legend = legends.get(&layer.layer_def_uid).unwrap_or(&unknown);
                let tags = layer.tileset.and_then(|uid| tags.get(&uid)).unwrap_or(&untagged);
                let draft =
                    draft(layer, origin, legend, tags, &mut source.budget).map_err(|error| error.within(place))?;
                drafts.push(LayerDraft {
                    level: Some(name.clone()),
                    set_aside: elsewhere.or(draft.set_aside),
                    ..draft
                });
            }
        }
    }
    Ok(drafts)
}

/// A level file on its own counts as a project of one level, without the names of its values.
fn parse_project(bytes: &[u8]) -> Result<(Definitions, Vec<World>)> {
    let Project { defs, world_layout, levels, mut worlds } = parse_json(bytes)?;
    if defs.is_none() && levels.is_empty() && worlds.is_empty() {
        let level: Level = parse_json(bytes).map_err(|error| error.within("not an LDtk project or level"))?;
        let is_unplaced = (level.world_x, level.world_y) == (-1.0, -1.0);
        let world_layout = is_unplaced.then(|| "LinearHorizontal".into());
        return Ok((
            Definitions::default(),
            vec![World { identifier: String::new(), world_layout, levels: vec![level] }],
        ));
    }
    worlds.insert(0, World { identifier: String::new(), world_layout, levels });
    Ok((defs.unwrap_or_default(), worlds))
}

fn layers(level: Level, project: &Path, source: &mut Source<'_>) -> Result<Vec<Layer>> {
    let (None, Some(reference)) = (&level.layer_instances, &level.external_rel_path) else {
        return Ok(level.layer_instances.unwrap_or_default());
    };
    let (path, bytes) = source.follow(project, reference)?;
    source.budget.spend_on_json(&bytes)?;
    let level =
        parse_json::<Level>(&bytes).and_then(|level| level.layer_instances.ok_or_else(|| malformed("has no layers")));
    level.map_err(|error| error.in_file(&path))
}

fn draft(layer: Layer, origin: DVec2, legend: &Legend<'_>, tags: &Tags<'_>, budget: &mut Budget) -> Result<LayerDraft> {
    if layer.cell_size <= 0.0 {
        return Err(malformed("the grid size must be above zero"));
    }
    let origin = origin + DVec2::new(layer.offset_x, layer.offset_y);
    let lattice = Lattice { layout: Layout::Orthogonal, origin, size: DVec2::splat(layer.cell_size) };
    let (kind, grid) = match layer.kind.as_str() {
        "Entities" => (LayerKind::Objects, None),
        "IntGrid" => (LayerKind::IntGrid, Some(int_grid(&layer, lattice, legend, budget)?)),
        _ => (LayerKind::Art, Some(art(&layer, lattice, tags, budget)?)),
    };
    Ok(LayerDraft {
        path: vec![layer.name],
        class: String::new(),
        level: None,
        file: 0,
        kind,
        properties: BTreeMap::new(),
        marks: Marks::default(),
        set_aside: legend.has_parallax.then_some(Reason::Parallax),
        grid,
        objects: layer.entity_instances.into_iter().map(|entity| object(entity, &lattice)).collect(),
    })
}

fn int_grid(layer: &Layer, lattice: Lattice, legend: &Legend<'_>, budget: &mut Budget) -> Result<GridDraft> {
    let (columns, rows, count) = (layer.columns, layer.rows, layer.int_grid_csv.len());
    if count as u64 != u64::from(columns) * u64::from(rows) {
        return Err(malformed(format!("intGridCsv has {count} values for {columns} by {rows} cells")));
    }
    let mut grid = GridDraft::new(lattice);
    for (&value, index) in layer.int_grid_csv.iter().zip(0u32..).filter(|(value, _)| **value != 0) {
        grid.fill(IVec2::new((index % columns) as i32, (index / columns) as i32), value, budget, || {
            let (name, group) = legend.values.get(&value).copied().unwrap_or_default();
            (value, Item { name: name.into(), class: group.into(), ..Item::default() })
        })?;
    }
    Ok(grid)
}

/// Where tiles are stacked, the cell has the id of the top one and the tags of them all.
fn art(layer: &Layer, lattice: Lattice, tags: &Tags<'_>, budget: &mut Budget) -> Result<GridDraft> {
    let mut stacks = BTreeMap::<_, (u32, BTreeSet<&str>)>::new();
    for tile in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles) {
        let own = tags.get(&tile.t).map_or(&[][..], Vec::as_slice);
        budget.spend::<u8>(own.iter().map(|tag| size_of::<String>() + tag.len()).sum())?;
        let stack = stacks.entry((DVec2::from(tile.px) / lattice.size).round().as_ivec2().to_array()).or_default();
        stack.0 = tile.t;
        stack.1.extend(own);
    }
    let (mut grid, mut keys) = (GridDraft::new(lattice), BTreeMap::new());
    for (position, stack) in &stacks {
        let next = keys.len() as u32;
        grid.fill((*position).into(), *keys.entry(stack).or_insert(next), budget, || {
            let tags: Vec<String> = stack.1.iter().map(|&tag| tag.into()).collect();
            (stack.0, Item { name: tags.first().cloned().unwrap_or_default(), tags, ..Item::default() })
        })?;
    }
    Ok(grid)
}

fn object(entity: Entity, lattice: &Lattice) -> ObjectDraft {
    let (position, size) = (lattice.origin + DVec2::from(entity.px), DVec2::new(entity.width, entity.height));
    let outline = Some(Figure::rectangle(size).translated(position - DVec2::from(entity.pivot) * size));
    let fields = entity.field_instances.into_iter();
    let properties = fields.filter_map(|field| Some((field.name, property(&field.value, lattice)?))).collect();
    ObjectDraft {
        id: entity.iid,
        position,
        degrees: 0.0,
        item: Item { name: entity.name, tags: entity.tags, properties, outline, ..Item::default() },
    }
}

fn property(value: &Value, lattice: &Lattice) -> Option<Property> {
    if let Some(items) = value.as_array() {
        return Some(Property::List(items.iter().filter_map(|item| property(item, lattice)).collect()));
    }
    match (value["cx"].as_i64(), value["cy"].as_i64()) {
        (Some(x), Some(y)) => {
            Some(Property::Point(lattice.origin + (DVec2::new(x as f64, y as f64) + 0.5) * lattice.size))
        }
        _ => Property::from_json(value),
    }
}
