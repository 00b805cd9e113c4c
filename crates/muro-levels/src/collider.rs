//! Turns a level's plain data into shapes for static bodies.

use glam::DVec2;
use muro_geometry::{D2, D3, GeometryError, Pose, Shape, TileKind, Tiles};

use crate::error::{ErrorKind, LevelError, Result, malformed};
use crate::map::lattice::Layout;
use crate::{Figure, Grid, Layer, Map, Model, Piece};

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
    /// Everything solid, or an error if nothing is.
    ///
    /// An orthogonal tile layer gives one editable [`Tiles`] grid, in which the editor's column and row are the cell
    /// `[column, -1 - row]`. Any other tile layer, and each object, gives a shape of convex parts and lines.
    pub fn colliders(&self) -> Result<Vec<Collider>> {
        let mut colliders = Vec::new();
        for layer in self.layers() {
            add_layer(layer, &mut colliders)
                .map_err(|error| malformed(format!("layer `{}`: {error}", layer.name)).in_file(&self.path))?;
        }
        if colliders.is_empty() { Err(nothing_solid().in_file(&self.path)) } else { Ok(colliders) }
    }
}

fn nothing_solid() -> LevelError {
    ErrorKind::Empty.error("has nothing solid: choose what is with the `solid` option")
}

fn add_layer(layer: &Layer, colliders: &mut Vec<Collider>) -> Result<(), GeometryError> {
    let name = layer.level.as_ref().map_or_else(|| layer.name.clone(), |level| format!("{level}/{}", layer.name));
    if let Some(grid) = &layer.grid {
        add_grid(&name, grid, colliders)?;
    }
    for object in &layer.objects {
        let own = if object.name.is_empty() { &object.id } else { &object.name };
        let pieces: Vec<_> = object.pieces.iter().map(|piece| (piece, DVec2::ZERO)).collect();
        add_loose(&format!("{name}/{own}"), &pieces, colliders)?;
    }
    Ok(())
}

fn add_grid(name: &str, grid: &Grid, colliders: &mut Vec<Collider>) -> Result<(), GeometryError> {
    let mut tiles = Tiles::<D2>::new(grid.cell_size())?;
    let is_orthogonal = grid.lattice.layout == Layout::Orthogonal;
    let kinds: Vec<_> =
        grid.tiles().iter().map(|tile| is_orthogonal.then(|| add_kind(&mut tiles, &tile.pieces))?).collect();
    let (mut loose, mut any_set) = (Vec::new(), false);
    for cell in grid.cells() {
        let tile = cell.tile as usize;
        // What a grid cannot hold, such as a cell beyond its reach, is still solid as loose pieces.
        if kinds[tile].is_some_and(|kind| tiles.set(grid.frame.cell(cell.position), kind).is_ok()) {
            any_set = true;
        } else {
            loose.extend(grid.tiles()[tile].pieces.iter().map(|piece| (piece, grid.corner(cell.position))));
        }
    }
    if any_set {
        let position = grid.frame.point(grid.lattice.origin);
        colliders.push(Collider { name: name.into(), shape: tiles.into(), position, one_way: None });
    }
    add_loose(name, &loose, colliders)
}

/// `None` for a tile that is not solid, is only partly one-way, or passes the grid's limits.
fn add_kind(tiles: &mut Tiles<D2>, pieces: &[Piece]) -> Option<TileKind> {
    let one_way = pieces.first()?.one_way;
    if pieces.iter().any(|piece| piece.one_way != one_way) {
        return None;
    }
    if !one_way && matches!(pieces, [only] if as_box(&only.figure) == Some([DVec2::ZERO, tiles.cell_size()])) {
        return Some(TileKind::SOLID);
    }
    let shape = union(pieces.iter().map(|piece| shape_of(&piece.figure))).ok()?;
    if one_way { tiles.add_one_way_kind(&shape, DVec2::Y).ok() } else { tiles.add_kind(&shape).ok() }
}

/// Adds the two-sided pieces as one collider and the one-way pieces as another.
fn add_loose(name: &str, pieces: &[(&Piece, DVec2)], colliders: &mut Vec<Collider>) -> Result<(), GeometryError> {
    for one_way in [false, true] {
        let mut chosen = pieces.iter().filter(|(piece, _)| piece.one_way == one_way).peekable();
        if chosen.peek().is_some() {
            let shape = union(chosen.map(|(piece, offset)| shape_of(&piece.figure.translated(*offset))))?;
            colliders.push(Collider {
                name: name.into(),
                shape,
                position: DVec2::ZERO,
                one_way: one_way.then_some(DVec2::Y),
            });
        }
    }
    Ok(())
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
