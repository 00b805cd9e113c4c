//! Layers as a reader finds them: in editor coordinates, before anything is chosen to be solid.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2};

use super::lattice::Lattice;
use super::marks::Marks;
use super::{Cell, Figure, LayerKind, Piece, Reason};
use crate::Properties;
use crate::error::Result;
use crate::property::weight;
use crate::source::Budget;

pub(crate) struct LayerDraft {
    /// The names of its groups, outermost first, and then its own.
    pub path: Vec<String>,
    pub class: String,
    pub level: Option<String>,
    /// Which of the maps of a Tiled world it is in. Each has its own habits.
    pub file: usize,
    pub kind: LayerKind,
    pub properties: Properties,
    /// What its properties and its groups' say.
    pub marks: Marks,
    /// Why nothing in it is solid by default, if so.
    pub set_aside: Option<Reason>,
    pub grid: Option<GridDraft>,
    pub objects: Vec<ObjectDraft>,
}

impl LayerDraft {
    /// Its class, its name and those of its groups: the nearest first.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.class].into_iter().chain(self.path.iter().rev())
    }

    /// Its tiles with their values, followed by its objects.
    pub fn items(&self) -> impl Iterator<Item = (Option<u32>, &Item)> {
        let tiles = self.grid.iter().flat_map(|grid| &grid.tiles).map(|(value, item)| (Some(*value), item));
        tiles.chain(self.objects.iter().map(|object| (None, &object.item)))
    }
}

/// What tiles and objects have in common: the things that decide whether, and where, they are solid.
#[derive(Default)]
pub(crate) struct Item {
    pub name: String,
    pub class: String,
    /// LDtk's enum tags of a tile, or its tags of an entity.
    pub tags: Vec<String>,
    pub properties: Properties,
    /// The whole cell or object.
    pub outline: Option<Figure>,
    /// A tile's own collision shapes, which take the outline's place.
    pub shapes: Option<Vec<Piece>>,
}

impl Item {
    /// Pays for the item, whose contents may be copies from a tile or template that many others use.
    pub fn paid(self, budget: &mut Budget) -> Result<Self> {
        let figures = self.shapes.iter().flatten().map(|piece| &piece.figure).chain(&self.outline);
        let geometry: usize = figures.map(|figure| size_of::<Piece>() + size_of_val(figure.points())).sum();
        budget.spend::<u8>(
            size_of::<Self>() + self.name.len() + self.class.len() + weight(&self.properties) + geometry,
        )?;
        Ok(self)
    }
}

pub(crate) struct ObjectDraft {
    pub id: String,
    pub position: DVec2,
    pub degrees: f64,
    pub item: Item,
}

pub(crate) struct GridDraft {
    pub lattice: Lattice,
    /// Each tile's value, and its geometry relative to the lower left corner of its cell.
    pub tiles: Vec<(u32, Item)>,
    pub cells: Vec<Cell>,
    indices: BTreeMap<u32, u32>,
}

impl GridDraft {
    pub fn new(lattice: Lattice) -> Self {
        Self { lattice, tiles: Vec::new(), cells: Vec::new(), indices: BTreeMap::new() }
    }

    /// Fills a cell. `describe` is called only the first time that a `key` is seen.
    pub fn fill(
        &mut self,
        position: IVec2,
        key: u32,
        budget: &mut Budget,
        describe: impl FnOnce() -> (u32, Item),
    ) -> Result<()> {
        let tile = *self.indices.entry(key).or_insert(self.tiles.len() as u32);
        if tile as usize == self.tiles.len() {
            let (value, item) = describe();
            self.tiles
                .push((value, Item { outline: Some(Figure::Polygon(self.lattice.outline())), ..item }.paid(budget)?));
        }
        budget.spend::<Cell>(1)?;
        self.cells.push(Cell { position, tile });
        Ok(())
    }
}
