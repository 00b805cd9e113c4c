//! Turns a level's plain data into shapes for static bodies.

use std::collections::BTreeMap;

use glam::DVec2;
use muro_geometry::{D2, D3, GeometryError, Pose, Shape, TileKind, Tiles};

use crate::error::{ErrorKind, LevelError, Result, malformed};
use crate::map::lattice::Layout;
use crate::{Figure, Grid, Layer, LayerKind, Map, Model, Piece, Properties, Tile};

/// What one static body of a 2D level is made from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collider {
    /// Where it comes from: the LDtk level, the layer and the object's name or id, joined by `/`. It need not be unique.
    pub name: String,
    /// Its shape, relative to `position`.
    pub shape: Shape<D2>,
    /// The body's position: a grid's origin, and zero for anything else.
    pub position: DVec2,
    /// The side from which the whole body is solid, if only from one. A grid's one-way tiles are marked within it.
    pub one_way: Option<DVec2>,
    /// Whether the body is to be a sensor. Only [`Loader::sensors`](crate::Loader::sensors) makes any.
    pub sensor: bool,
    /// What its tiles are, for a sensor or with [`Loader::tile_kinds`](crate::Loader::tile_kinds). An object has none.
    pub kinds: Vec<Kind>,
}

/// What some tiles of a [`Collider`] are: one IntGrid value, or the tiles of a class that agree in shape and properties.
///
/// The engine's `ColliderDef::tiles(tile_kind)` gives them a material, layers or user data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Kind {
    /// The value's name or the tiles' class; may be empty. A class has a kind for each of its shapes.
    pub name: String,
    /// The IntGrid value, or the ids of the tiles, in rising order.
    pub values: Vec<u32>,
    /// The tiles' custom properties.
    pub properties: Properties,
    /// Their kind in the collider's grid. Tiles that no grid can hold, such as hexagons, have none: they are the whole collider.
    pub tile_kind: Option<TileKind>,
}

impl Model {
    /// The solid triangles as one mesh. A hit's `part` is an index for [`triangles`](Self::triangles) and
    /// [`part_of`](Self::part_of).
    pub fn shape(&self) -> Result<Shape<D3>> {
        if self.solid_triangles().is_empty() {
            return Err(nothing_solid().in_file(&self.path));
        }
        Shape::mesh(self.vertices().iter().copied(), self.solid_triangles().iter().copied())
            .map_err(|error| malformed(error).in_file(&self.path))
    }
}

impl Map {
    /// Everything solid and every sensor, or an error if there is neither.
    ///
    /// An orthogonal tile layer gives one editable [`Tiles`] grid, in which the editor's column and row are the cell
    /// `[column, -1 - row]`, or `[column, row]` with y down. Any other tile layer, and each object,
    /// gives a shape of convex parts and lines.
    pub fn colliders(&self) -> Result<Vec<Collider>> {
        let mut colliders = Vec::new();
        for (layer, sensor) in self.layers().iter().flat_map(|layer| [(layer, false), (layer, true)]) {
            Maker { up: self.frame.up(), sensor, keeps_kinds: sensor || self.keeps_kinds, colliders: &mut colliders }
                .add_layer(layer)
                .map_err(|error| malformed(format!("layer `{}`: {error}", layer.name)).in_file(&self.path))?;
        }
        if colliders.is_empty() { Err(nothing_solid().in_file(&self.path)) } else { Ok(colliders) }
    }
}

fn nothing_solid() -> LevelError {
    ErrorKind::Empty.error("has nothing solid: choose what is with the `solid` option")
}

/// Makes either the solid colliders of a layer or its sensors.
struct Maker<'a> {
    up: DVec2,
    sensor: bool,
    keeps_kinds: bool,
    colliders: &'a mut Vec<Collider>,
}

impl Maker<'_> {
    fn add_layer(&mut self, layer: &Layer) -> Result<(), GeometryError> {
        let name = layer.level.as_ref().map_or_else(|| layer.name.clone(), |level| format!("{level}/{}", layer.name));
        if let Some(grid) = &layer.grid {
            self.add_grid(&name, grid, layer.kind)?;
        }
        for object in &layer.objects {
            let own = if object.name.is_empty() { &object.id } else { &object.name };
            let pieces = if self.sensor { &object.sensor_pieces } else { &object.pieces };
            let pieces: Vec<_> = pieces.iter().map(|piece| (piece, DVec2::ZERO)).collect();
            self.add_loose(&format!("{name}/{own}"), &pieces, None)?;
        }
        Ok(())
    }

    fn pieces<'t>(&self, tile: &'t Tile) -> &'t [Piece] {
        if self.sensor { &tile.sensor_pieces } else { &tile.pieces }
    }

    fn add_grid(&mut self, name: &str, grid: &Grid, layer: LayerKind) -> Result<(), GeometryError> {
        if grid.tiles().iter().all(|tile| self.pieces(tile).is_empty()) {
            return Ok(());
        }
        let mut tiles = Tiles::<D2>::new(grid.cell_size())?;
        let (mut kinds, kind_of_tile) = self.sort_into_kinds(grid, layer, &mut tiles);
        let mut loose = BTreeMap::<_, Vec<_>>::new();
        let mut any_set = false;
        for cell in grid.cells() {
            let kind = kind_of_tile[cell.tile as usize];
            // What a grid cannot hold, such as a cell beyond its reach, is still there as loose pieces.
            if kinds[kind].tile_kind.is_some_and(|kind| tiles.set(grid.frame.cell(cell.position), kind).is_ok()) {
                any_set = true;
            } else {
                let pieces = self.pieces(&grid.tiles()[cell.tile as usize]).iter();
                let group = loose.entry(self.keeps_kinds.then_some(kind)).or_default();
                group.extend(pieces.map(|piece| (piece, grid.corner(cell.position))));
            }
        }
        let whole = |kind: usize| Kind { tile_kind: None, ..kinds[kind].clone() };
        let loose: Vec<_> = loose.into_iter().map(|(kind, pieces)| (kind.map(whole), pieces)).collect();
        if any_set {
            kinds.retain(|kind| self.keeps_kinds && kind.tile_kind.is_some());
            let position = grid.frame.point(grid.lattice.origin);
            self.colliders.push(Collider {
                name: name.into(),
                shape: tiles.into(),
                position,
                one_way: None,
                sensor: self.sensor,
                kinds,
            });
        }
        loose.iter().try_for_each(|(kind, pieces)| self.add_loose(name, pieces, kind.as_ref()))
    }

    /// The kinds, which are added to `tiles` where they can be, and for each of the grid's tiles its place among them.
    fn sort_into_kinds(&self, grid: &Grid, layer: LayerKind, tiles: &mut Tiles<D2>) -> (Vec<Kind>, Vec<usize>) {
        let is_orthogonal = grid.lattice.layout == Layout::Orthogonal;
        let merges = self.keeps_kinds && layer != LayerKind::IntGrid;
        let (mut kinds, mut places, mut seen) = (Vec::new(), Vec::new(), BTreeMap::new());
        for tile in grid.tiles() {
            let pieces = self.pieces(tile);
            let mut place = kinds.len();
            if merges {
                // Floats have no order to look them up by, but their text has.
                place = *seen.entry(format!("{:?}", (&tile.name, &tile.properties, pieces))).or_insert(place);
            }
            if place == kinds.len() {
                let tile_kind = if is_orthogonal { self.add_kind(tiles, pieces) } else { None };
                kinds.push(Kind {
                    name: tile.name.clone(),
                    values: Vec::new(),
                    properties: tile.properties.clone(),
                    tile_kind,
                });
            }
            kinds[place].values.push(tile.value);
            places.push(place);
        }
        for kind in &mut kinds {
            kind.values.sort_unstable();
            kind.values.dedup();
        }
        (kinds, places)
    }

    /// `None` for a tile that has no pieces, is only partly one-way, or passes the grid's limits.
    fn add_kind(&self, tiles: &mut Tiles<D2>, pieces: &[Piece]) -> Option<TileKind> {
        let one_way = pieces.first()?.one_way;
        if pieces.iter().any(|piece| piece.one_way != one_way) {
            return None;
        }
        let fills_cell = matches!(pieces, [only] if as_box(&only.figure) == Some([DVec2::ZERO, tiles.cell_size()]));
        if fills_cell && !one_way && !self.keeps_kinds {
            return Some(TileKind::SOLID);
        }
        let shape = union(pieces.iter().map(|piece| shape_of(&piece.figure))).ok()?;
        if one_way { tiles.add_one_way_kind(&shape, self.up).ok() } else { tiles.add_kind(&shape).ok() }
    }

    /// Adds the two-sided pieces as one collider and the one-way pieces as another.
    fn add_loose(&mut self, name: &str, pieces: &[(&Piece, DVec2)], kind: Option<&Kind>) -> Result<(), GeometryError> {
        for one_way in [false, true] {
            let mut chosen = pieces.iter().filter(|(piece, _)| piece.one_way == one_way).peekable();
            if chosen.peek().is_some() {
                let shape = union(chosen.map(|(piece, offset)| shape_of(&piece.figure.translated(*offset))))?;
                self.colliders.push(Collider {
                    name: name.into(),
                    shape,
                    position: DVec2::ZERO,
                    one_way: one_way.then_some(self.up),
                    sensor: self.sensor,
                    kinds: kind.into_iter().cloned().collect(),
                });
            }
        }
        Ok(())
    }
}

fn union(shapes: impl Iterator<Item = Result<Shape<D2>, GeometryError>>) -> Result<Shape<D2>, GeometryError> {
    match <[_; 1]>::try_from(shapes.collect::<Result<Vec<_>, _>>()?) {
        Ok([only]) => Ok(only),
        Err(several) => Shape::compound(several.into_iter().map(|shape| (shape, Pose::<D2>::IDENTITY))),
    }
}

fn shape_of(figure: &Figure) -> Result<Shape<D2>, GeometryError> {
    match figure {
        Figure::Capsule { ends: [from, to], radius } => Shape::capsule_between(*from, *to, *radius),
        Figure::Polyline(points) => Shape::polyline(points.iter().copied(), false),
        Figure::Polygon(points) => match as_box(figure) {
            Some([min, max]) => Shape::aabb(min, max),
            None => Shape::hull(points.iter().copied()),
        }
        // A sliver too thin to have an inside still blocks as its outline.
        .or_else(|_| Shape::polyline(points.iter().copied(), true)),
    }
}

/// The corners of a figure that is an axis-aligned rectangle.
fn as_box(figure: &Figure) -> Option<[DVec2; 2]> {
    let Figure::Polygon(points) = figure else { return None };
    let [min, max] = figure.bounds();
    let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
    corners.iter().all(|corner| points.contains(corner)).then_some([min, max])
}
