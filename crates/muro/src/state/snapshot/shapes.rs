//! Shapes to and from their stored form.

use super::format;
use super::level::LevelBodies;
use super::numbers::*;
use crate::base::{BodyId, Error};
use crate::body::Body;
use muro_geometry::raw::{Core, Cuboid, Cylinder, Face, Hull, Part, check};
use muro_geometry::{Aabb, Dim, Shape, TileKind, Tiles, Vector};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The shapes of a snapshot that is being written, each once.
pub struct ShapeTable<'a, D: Dim> {
    level: &'a LevelBodies<'a, D>,
    /// By the digest of their shapes.
    in_level: BTreeMap<u64, &'a Body<D>>,
    /// By digest.
    places: BTreeMap<u64, Vec<(Shape<D>, u32)>>,
    pub list: Vec<format::Shape>,
}

impl<'a, D: Dim> ShapeTable<'a, D> {
    pub fn new(level: &'a LevelBodies<'a, D>) -> Self {
        let in_level = level.values().map(|&(_, body)| (body.shape().digest(), body)).collect();
        Self { level, in_level, places: BTreeMap::new(), list: Vec::new() }
    }

    /// The place of a shape that `owner` has, or once had.
    pub fn place(&mut self, shape: &Shape<D>, owner: BodyId) -> u32 {
        let alike = self.places.get(&shape.digest()).map_or(&[][..], Vec::as_slice);
        if let Some(&(_, place)) = alike.iter().find(|known| is_interchangeable(&known.0, shape)) {
            return place;
        }
        let place = self.list.len() as u32;
        self.list.push(self.store(shape, owner));
        self.places.entry(shape.digest()).or_default().push((shape.clone(), place));
        place
    }

    fn store(&self, shape: &Shape<D>, owner: BodyId) -> format::Shape {
        let in_level = self.in_level.get(&shape.digest()).filter(|body| is_interchangeable(body.shape(), shape));
        match (in_level, shape.tiles()) {
            (Some(body), _) => format::Shape::Level(body.id.0),
            (None, Some(tiles)) => self.store_tiles(tiles, shape, owner),
            _ if shape.parts().is_empty() => {
                format::Shape::Facets(shape.facets().into_iter().map(store_vector).collect())
            }
            _ => format::Shape::Parts(store_parts(shape.parts())),
        }
    }

    /// Only the edits, if the grid began as the level's.
    fn store_tiles(&self, tiles: &Tiles<D>, shape: &Shape<D>, owner: BodyId) -> format::Shape {
        let empty = empty_grid(tiles);
        let original = self.level.get(&owner).map(|(_, body)| body.shape());
        let original = original.filter(|original| shape.bounds().contains(&original.bounds())).and_then(Shape::tiles);
        let original = original.filter(|original| empty_grid(original) == empty);
        let set = tiles.cells().filter(|&(cell, kind)| original.is_none_or(|original| original.get(cell) != kind));
        let cleared = original.into_iter().flat_map(Tiles::cells).map(|(cell, _)| (cell, tiles.get(cell)));
        let cells = set.chain(cleared.filter(|&(_, kind)| kind == TileKind::EMPTY));
        let widen = |cell: D::Cell| std::array::from_fn(|axis| cell.as_ref().get(axis).copied().unwrap_or(0));
        format::Shape::Tiles {
            base: if original.is_some() { format::Grid::Level(owner.0) } else { empty },
            cells: cells.map(|(cell, kind)| (widen(cell), kind.index())).collect(),
            bounds: store_bounds(shape.bounds()),
        }
    }
}

/// A digest leaves out how far a grid once reached, and how a hull was built.
pub fn is_interchangeable<D: Dim>(a: &Shape<D>, b: &Shape<D>) -> bool {
    a.same(b)
        || a.digest() == b.digest() && a.bounds() == b.bounds() && store_parts(a.parts()) == store_parts(b.parts())
}

fn empty_grid<D: Dim>(tiles: &Tiles<D>) -> format::Grid {
    let kinds = tiles.added_kinds().map(|(parts, one_way)| (store_parts(parts), one_way.map(store_vector)));
    format::Grid::Empty { cell_size: store_vector(tiles.cell_size()), kinds: kinds.collect() }
}

fn store_parts<D: Dim>(parts: &[Part<D>]) -> Vec<format::Part> {
    let store = |Part { core, radius }: &Part<D>| match *core {
        Core::Point(centre) => format::Part::Ball(store_vector(centre), *radius),
        Core::Segment(ends) => format::Part::Capsule(ends.map(store_vector), *radius),
        Core::Triangle(corners) => format::Part::Triangle(corners.map(store_vector)),
        Core::Cuboid(Cuboid { centre, axes, half }) => format::Part::Cuboid {
            centre: store_vector(centre),
            axes: axes.map(store_vector),
            half: store_vector(half),
        },
        Core::Hull(ref hull, pose) => format::Part::Hull(store_hull(hull), store_pose(pose)),
        Core::Cylinder(Cylinder { centre, axis, half_height, radius }) => {
            format::Part::Cylinder { centre: store_vector(centre), axis: store_vector(axis), half_height, radius }
        }
    };
    parts.iter().map(store).collect()
}

fn store_hull<D: Dim>(Hull { vertices, faces, bounds, centroid, inradius, .. }: &Hull<D>) -> format::Hull {
    format::Hull {
        vertices: vertices.iter().copied().map(store_vector).collect(),
        faces: faces.iter().map(|Face { normal, corners }| (store_vector(*normal), corners.clone())).collect(),
        bounds: store_bounds(*bounds),
        centroid: store_vector(*centroid),
        inradius: *inradius,
    }
}

pub fn shape_at<D: Dim>(shapes: &[Shape<D>], place: u32) -> Result<Shape<D>, Error> {
    shapes.get(place as usize).cloned().ok_or(Error::Invalid("a shape is missing"))
}

pub fn load_shape<D: Dim>(stored: &format::Shape, level: &LevelBodies<D>) -> Result<Shape<D>, Error> {
    match stored {
        format::Shape::Level(id) => level_shape(level, *id).cloned(),
        format::Shape::Parts(parts) => load_parts(parts),
        format::Shape::Facets(corners) => {
            ensure(corners.len().is_multiple_of(D::N), "a mesh's last facet lacks a corner")?;
            Ok(Shape::from_facets(load_all(corners, load_vector)?, "a mesh")?)
        }
        format::Shape::Tiles { base, cells, bounds } => {
            let mut tiles = load_grid(base, level)?;
            for (wide, kind) in cells {
                let mut cell = D::Cell::default();
                cell.as_mut().copy_from_slice(&wide[..D::N]);
                tiles.set(cell, TileKind::from_index(*kind))?;
            }
            tiles.cover(&load_bounds(bounds)?);
            Ok(tiles.into())
        }
    }
}

fn level_shape<'a, D: Dim>(level: &LevelBodies<'a, D>, id: u64) -> Result<&'a Shape<D>, Error> {
    level.get(&BodyId(id)).map(|(_, body)| body.shape()).ok_or(Error::NoSuchBody(BodyId(id)))
}

fn load_grid<D: Dim>(stored: &format::Grid, level: &LevelBodies<D>) -> Result<Tiles<D>, Error> {
    match stored {
        &format::Grid::Level(id) => {
            level_shape(level, id)?.tiles().cloned().ok_or(Error::WrongKind { body: BodyId(id), needed: "a grid" })
        }
        format::Grid::Empty { cell_size, kinds } => {
            let mut tiles = Tiles::new(load_vector::<D::Vector>(cell_size)?)?;
            for (parts, one_way) in kinds {
                tiles.add(&load_parts(parts)?, one_way.as_ref().map(load_direction).transpose()?)?;
            }
            Ok(tiles)
        }
    }
}

fn load_parts<D: Dim>(parts: &[format::Part]) -> Result<Shape<D>, Error> {
    Ok(Shape::from_parts(load_all(parts, load_part)?)?)
}

fn load_part<D: Dim>(stored: &format::Part) -> Result<Part<D>, Error> {
    let round = |core, radius: &f64| Ok(Part { core, radius: check::not_negative("a radius", *radius)? });
    match stored {
        format::Part::Ball(centre, radius) => round(Core::Point(load_vector(centre)?), radius),
        format::Part::Capsule([from, to], radius) => {
            round(Core::Segment([load_vector(from)?, load_vector(to)?]), radius)
        }
        format::Part::Triangle([a, b, c]) => {
            ensure(D::N == 3, "a 2D shape has a triangle of a mesh")?;
            Ok(Core::Triangle([load_vector(a)?, load_vector(b)?, load_vector(c)?]).into())
        }
        format::Part::Cuboid { centre, axes: [x, y, z], half } => {
            let z = if D::N == 2 { Vector::ZERO } else { load_direction(z)? };
            let axes @ [x, y, z]: [D::Vector; 3] = [load_direction(x)?, load_direction(y)?, z];
            ensure(x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs() < 1e-6, "a box is not square")?;
            let half = check::positive("a box's size", load_vector::<D::Vector>(half)? * 2.0)? * 0.5;
            Ok(Core::Cuboid(Cuboid { centre: load_vector(centre)?, axes, half }).into())
        }
        format::Part::Hull(hull, pose) => Ok(Core::Hull(Arc::new(load_hull(hull)?), load_pose(pose)?).into()),
        &format::Part::Cylinder { ref centre, ref axis, half_height, radius } => {
            ensure(D::N == 3, "a 2D shape has a cylinder")?;
            check::positive("a cylinder's height", 2.0 * half_height)?;
            let centre = load_vector(centre)?;
            let axis = load_direction(axis)?;
            let radius = check::positive("a radius", radius)?;
            Ok(Core::Cylinder(Cylinder { centre, axis, half_height, radius }).into())
        }
    }
}

fn load_hull<D: Dim>(stored: &format::Hull) -> Result<Hull<D>, Error> {
    let format::Hull { vertices, faces, bounds, centroid, inradius } = stored;
    let vertices = load_all(vertices, load_vector::<D::Vector>)?;
    let bounds = load_bounds::<D>(bounds)?;
    let centroid = load_vector::<D::Vector>(centroid)?;
    let inradius = check::finite("a hull's inradius", *inradius)?;
    let slack = 1e-4 * bounds.half().max_element() + 1e-12 * bounds.min.abs().max(bounds.max.abs()).max_element();
    let faces = load_all(faces, |(normal, corners)| {
        let normal: D::Vector = load_direction(normal)?;
        let height = |&corner: &u32| vertices.get(corner as usize).map(|&vertex| (vertex - centroid).dot(normal));
        let first = corners.first().and_then(height).filter(|&first| first > 0.0 && first > inradius - slack);
        let is_flat = |corner| height(corner).zip(first).is_some_and(|(own, first)| (own - first).abs() <= slack);
        let has_corners = if D::N == 2 { corners.len() == 2 } else { corners.len() >= 3 };
        ensure(has_corners && corners.iter().all(is_flat), "a hull's face does not fit its vertices")?;
        Ok(Face { normal, corners: corners.clone() })
    })?;
    let is_solid = vertices.len() > D::N && faces.len() > D::N && inradius > 0.0;
    let is_bounded = bounds.grown(slack).contains(&Aabb::of_points(vertices.iter().copied()));
    ensure(is_solid && is_bounded, "a hull does not fit its vertices")?;
    Ok(Hull::assembled(vertices, faces, bounds, centroid, inradius))
}
