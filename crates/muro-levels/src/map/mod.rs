//! A 2D level: layers of cells and objects, the same for Tiled and LDtk.
//!
//! Readers fill in [`draft`] layers in the editors' coordinates. [`assemble`] has [`solidity`] choose what is solid,
//! and [`frame`] turn everything the right way up.

mod assemble;
mod doubts;
pub(crate) mod draft;
pub(crate) mod figure;
pub(crate) mod frame;
pub(crate) mod lattice;
pub(crate) mod marks;
mod names;
mod reason;
mod solidity;

use std::path::PathBuf;

use glam::{DVec2, IVec2};

pub(crate) use assemble::assemble;
pub use figure::Figure;
pub use reason::Reason;

use self::frame::Frame;
use self::lattice::Lattice;
use crate::{Properties, Warning};

/// A 2D level. The editor's pixel (x, y) is the point (x, −y) times the scale: y points up, and a map that starts at
/// the editor's origin hangs below the x axis. With [`Loader::y_down`](crate::Loader::y_down) it is the point (x, y) times
/// the scale. Either way, counter-clockwise means from x towards y.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub(crate) path: PathBuf,
    pub(crate) frame: Frame,
    pub(crate) keeps_kinds: bool,
    layers: Vec<Layer>,
    bounds: [DVec2; 2],
    warnings: Vec<Warning>,
}

impl Map {
    /// The layers from back to front, with groups flattened. Image layers are left out.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The objects of all layers.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// The first object with this name or class, in any letter case: a spawn point, say.
    pub fn find(&self, name: &str) -> Option<&Object> {
        let wanted = name.to_lowercase();
        self.objects().find(|object| object.name.to_lowercase() == wanted || object.class.to_lowercase() == wanted)
    }

    /// The least and greatest corner of the box round all cells, pieces and objects.
    pub fn bounds(&self) -> [DVec2; 2] {
        self.bounds
    }

    /// What was guessed or left unread, and may change what is solid.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// What a layer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerKind {
    /// A tile layer of Tiled.
    Tiles,
    /// An IntGrid layer of LDtk.
    IntGrid,
    /// A tile layer or auto-layer of LDtk, which is solid only by its enum tags or when chosen by name.
    Art,
    /// An object layer of Tiled, or an entity layer of LDtk.
    Objects,
}

/// One layer of a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Its name, after those of its groups: `Castle/Walls`.
    pub name: String,
    /// The LDtk level, or the map of a Tiled world, that it belongs to.
    pub level: Option<String>,
    /// What it holds.
    pub kind: LayerKind,
    /// Its cells, unless it is an object layer.
    pub grid: Option<Grid>,
    /// Its objects.
    pub objects: Vec<Object>,
    /// Its custom properties.
    pub properties: Properties,
}

/// The cells of a layer that are not empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub(crate) frame: Frame,
    pub(crate) lattice: Lattice,
    tiles: Vec<Tile>,
    cells: Vec<Cell>,
}

impl Grid {
    /// The cells that are not empty.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The different things that the cells hold. A tile that appears flipped has an entry for each way.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The width and height of the box round a cell.
    pub fn cell_size(&self) -> DVec2 {
        self.frame.size(self.lattice.size)
    }

    /// The corner of least x and y of the box round the cell at the editor's column and row.
    pub fn corner(&self, cell: IVec2) -> DVec2 {
        let corner = self.lattice.corner(cell);
        self.frame.point(self.frame.tile_offset(self.lattice.size).map_or(corner, |offset| corner - offset))
    }

    /// The corners of that cell, counter-clockwise: a rectangle, a diamond or a hexagon.
    pub fn outline(&self, cell: IVec2) -> Vec<DVec2> {
        let lower_left = self.frame.point(self.lattice.corner(cell));
        let mut corners: Vec<_> =
            self.lattice.outline().into_iter().map(|point| lower_left + self.frame.point(point)).collect();
        if self.frame.y_down {
            corners.reverse();
        }
        corners
    }
}

/// A cell that is not empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// Its column and row as the editor shows them, rows counting down.
    pub position: IVec2,
    /// What it holds, as an index into [`Grid::tiles`].
    pub tile: u32,
}

/// What cells hold: a tile, or an IntGrid value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// Tiled's global tile id without its flip flags, or LDtk's IntGrid value or tile id.
    pub value: u32,
    /// The tile's class or first tag, or the value's name; may be empty.
    pub name: String,
    /// LDtk's enum tags of the tiles in the cell, in alphabetical order.
    pub tags: Vec<String>,
    /// The tile's custom properties.
    pub properties: Properties,
    /// What is solid, relative to [`Grid::corner`]; empty if nothing is.
    pub pieces: Vec<Piece>,
    /// What it takes up in place of that, if it is one of the [sensors](crate::Loader::sensors).
    pub sensor_pieces: Vec<Piece>,
    /// Why it is solid, or is not.
    pub reason: Reason,
}

/// A Tiled object or an LDtk entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Tiled's id or LDtk's iid, by which properties refer to it.
    pub id: String,
    /// Its name in Tiled, or its entity's in LDtk; may be empty.
    pub name: String,
    /// Its class in Tiled, or else its tile's; may be empty.
    pub class: String,
    /// The point that the editor gives as its position: a corner of a Tiled rectangle, an LDtk entity's pivot.
    pub position: DVec2,
    /// Radians counter-clockwise about its position. The outline and pieces are already turned.
    pub rotation: f64,
    /// Its extent, solid or not: a trigger's area or a patrol's route, say. A point has none.
    pub outline: Option<Figure>,
    /// Its custom properties, over those of its template and tile.
    pub properties: Properties,
    /// What is solid; empty if nothing is.
    pub pieces: Vec<Piece>,
    /// What it takes up in place of that, if it is one of the [sensors](crate::Loader::sensors).
    pub sensor_pieces: Vec<Piece>,
    /// Why it is solid, or is not.
    pub reason: Reason,
}

impl Object {
    /// The middle of the box round its outline, or its position if it is a point.
    pub fn centre(&self) -> DVec2 {
        self.outline.as_ref().map(Figure::bounds).map_or(self.position, |[min, max]| (min + max) / 2.0)
    }
}

/// Something solid, or a part of a sensor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Its form. A polygon here is convex.
    pub figure: Figure,
    /// Whether it is solid only to bodies that come from above.
    pub one_way: bool,
}
