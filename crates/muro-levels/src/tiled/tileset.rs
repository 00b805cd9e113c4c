//! Tilesets: what each tile is called, its collision shapes, and how it is placed and flipped.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2};

use crate::map::draft::Item;
use crate::map::figure::rotation;
use crate::{Piece, Properties};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
/// Swaps x and y; on a hexagonal map, turns by 60° instead.
const FLIP_DIAGONAL: u32 = 1 << 29;
const TURN_120: u32 = 1 << 28;
/// The bits of a global tile id that are not flags.
pub const ID_BITS: u32 = TURN_120 - 1;

#[derive(Default)]
pub struct Tileset {
    pub tile_size: DVec2,
    pub offset: DVec2,
    /// The point of a tile object that its position names, from (0, 0) at the top left to (1, 1).
    pub alignment: Option<DVec2>,
    /// Whether tile layers draw the tiles at the size of their cells.
    pub fits_grid: bool,
    pub keeps_aspect: bool,
    pub tiles: BTreeMap<u32, Tile>,
}

pub struct Tile {
    pub size: DVec2,
    pub class: String,
    pub properties: Properties,
    /// In pixels from the top left corner of the image.
    pub shapes: Option<Vec<Piece>>,
}

/// The tilesets of a map or template, by their first global id.
pub type Tilesets = BTreeMap<u32, Rc<Tileset>>;

/// A tile with its flips.
#[derive(Clone)]
pub struct Stamp {
    pub tileset: Rc<Tileset>,
    id: u32,
    flags: u32,
}

impl Stamp {
    /// A tile that belongs to no tileset is still a tile, with nothing known about it.
    pub fn new(tilesets: &Tilesets, global_id: u32) -> Self {
        let (id, flags) = (global_id & ID_BITS, global_id & !ID_BITS);
        match tilesets.range(..=id).next_back() {
            Some((first, tileset)) => Self { tileset: tileset.clone(), id: id - first, flags },
            None => Self { tileset: Rc::default(), id, flags },
        }
    }

    /// The size of the tile's image.
    pub fn size(&self) -> DVec2 {
        self.tileset.tiles.get(&self.id).map_or(self.tileset.tile_size, |tile| tile.size)
    }

    /// From the image's pixels to where Tiled draws them, for a box of `size` whose lower left corner is the origin.
    pub fn placement(&self, size: DVec2, hexagonal: bool) -> DAffine2 {
        let has = |flag| self.flags & flag != 0;
        let stretch = if self.size().min_element() > 0.0 { size / self.size() } else { DVec2::ONE };
        let stretch = if self.tileset.keeps_aspect { DVec2::splat(stretch.min_element()) } else { stretch };
        let mirror = DAffine2::from_scale(DVec2::new(
            if has(FLIP_X) { -1.0 } else { 1.0 },
            if has(FLIP_Y) { -1.0 } else { 1.0 },
        ));
        let (flip, size) = if hexagonal {
            let degrees = if has(FLIP_DIAGONAL) { 60.0 } else { 0.0 } + if has(TURN_120) { 120.0 } else { 0.0 };
            (rotation(degrees) * mirror, size)
        } else if has(FLIP_DIAGONAL) {
            (mirror * DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO), DVec2::new(size.y, size.x))
        } else {
            (mirror, size)
        };
        let centre = DVec2::new(size.x, -size.y) / 2.0 + self.tileset.offset * stretch;
        DAffine2::from_translation(centre)
            * flip
            * DAffine2::from_scale(stretch)
            * DAffine2::from_translation(-self.size() / 2.0)
    }

    /// The tile's class, properties and collision shapes.
    pub fn item(&self, placement: DAffine2) -> Item {
        let Some(tile) = self.tileset.tiles.get(&self.id) else { return Item::default() };
        let place = |piece: &Piece| Piece { figure: piece.figure.transformed(placement), one_way: piece.one_way };
        let shapes = tile.shapes.as_ref().map(|shapes| shapes.iter().map(place).collect());
        Item { class: tile.class.clone(), properties: tile.properties.clone(), shapes, ..Item::default() }
    }
}

pub fn alignment(name: &str) -> Option<DVec2> {
    const NAMES: [&str; 9] =
        ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
    NAMES.iter().position(|&known| known == name).map(|at| DVec2::new((at % 3) as f64, (at / 3) as f64) / 2.0)
}
