//! Tile maps and voxel grids.

use super::Shape;
use super::probe::{Found, Probe, Visit};
use crate::convex::Part;
use crate::digest::Digest;
use crate::error::check;
use crate::{Aabb, Dim, GeometryError, IntoVector, Pose, Rotation, Vector};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The low bits of a piece's code number the parts of one tile; the rest hold the cell.
const PART_BITS: usize = 10;
/// Cells in a chunk: 32 × 32, or 8 × 8 × 8 in half of them.
const CHUNK: usize = 1024;

/// A kind of tile within one [`Tiles`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileKind(u16);

impl TileKind {
    /// Nothing.
    pub const EMPTY: Self = Self(0);
    /// A box that fills its cell.
    pub const SOLID: Self = Self(1);

    /// The kind with this number: 0 is empty, 1 is solid, and added kinds follow in order.
    pub const fn from_index(index: u16) -> Self {
        Self(index)
    }

    /// The inverse of [`Self::from_index`].
    pub const fn index(self) -> u16 {
        self.0
    }
}

#[derive(Clone, Debug)]
struct Tile<D: Dim> {
    parts: Vec<Part<D>>,
    one_way: Option<D::Vector>,
}

/// A sparse grid of tiles (2D) or voxels (3D). Cell zero has its lowest corner at the origin.
///
/// Cell coordinates may be negative, and reach ±2²⁶ in 2D and ±2¹⁷ in 3D.
///
/// ```
/// use muro_geometry::{D2, Shape, TileKind, Tiles};
///
/// let mut map = Tiles::<D2>::new([16.0, 16.0])?;
/// let ramp = map.add_kind(&Shape::hull([[0.0, 0.0], [16.0, 0.0], [16.0, 16.0]])?)?;
/// map.set([0, 0], ramp)?;
/// map.set([1, 0], TileKind::SOLID)?;
/// assert_eq!(Shape::from(map).bounds().max.x, 32.0);
/// # Ok::<(), muro_geometry::GeometryError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tiles<D: Dim> {
    cell_size: D::Vector,
    kinds: Arc<Vec<Tile<D>>>,
    chunks: BTreeMap<[i32; 3], Arc<[TileKind; CHUNK]>>,
    /// The box around every kind's shape, in a cell's own frame.
    tile_bounds: Aabb<D>,
    /// The box around every tile that was ever set.
    bounds: Aabb<D>,
    /// The sum of a hash for the cell size, one for each kind and one for each tile, so that an edit needs no pass.
    digest: u64,
}

impl<D: Dim> Tiles<D> {
    /// A chunk's side is two to this power.
    const SHIFT: usize = if D::N == 2 { 5 } else { 3 };
    const CELL_BITS: usize = (64 - PART_BITS) / D::N;
    const REACH: i32 = 1 << (Self::CELL_BITS - 1);

    /// An empty grid.
    pub fn new(cell_size: impl IntoVector<D::Vector>) -> Result<Self, GeometryError> {
        let cell_size = check::positive("cell size", cell_size.into_vector())?;
        let tile_bounds = Aabb { min: Vector::ZERO, max: cell_size };
        let kinds = Arc::new(vec![Tile { parts: Vec::new(), one_way: None }]);
        let digest = Digest::NEW.vector(cell_size).finish();
        let mut tiles = Self { cell_size, kinds, chunks: BTreeMap::new(), tile_bounds, bounds: Aabb::empty(), digest };
        tiles.add_kind(&Shape::aabb(tile_bounds.min, tile_bounds.max)?)?;
        Ok(tiles)
    }

    /// Adds a kind of tile. `shape` is measured from the cell's lowest corner, and may reach beyond the cell.
    pub fn add_kind(&mut self, shape: &Shape<D>) -> Result<TileKind, GeometryError> {
        self.add(shape, None)
    }

    /// Adds a kind of tile that is solid only to bodies that come from `side`.
    pub fn add_one_way_kind(
        &mut self,
        shape: &Shape<D>,
        side: impl IntoVector<D::Vector>,
    ) -> Result<TileKind, GeometryError> {
        self.add(shape, Some(check::direction("one-way side", side.into_vector())?))
    }

    /// `one_way` must be of unit length.
    #[doc(hidden)]
    pub fn add(&mut self, shape: &Shape<D>, one_way: Option<D::Vector>) -> Result<TileKind, GeometryError> {
        let parts = shape.parts_at(&Pose::IDENTITY)?;
        if parts.len() > 1 << PART_BITS {
            return Err(GeometryError::TOO_MANY_TILE_PARTS);
        }
        let kind = u16::try_from(self.kinds.len()).or(Err(GeometryError::TOO_MANY_TILE_KINDS))?;
        self.tile_bounds = self.tile_bounds.union(&shape.bounds());
        let digest = super::digest::with_parts(Digest::NEW.word(kind.into()), &parts).optional(one_way);
        self.digest = self.digest.wrapping_add(digest.finish());
        Arc::make_mut(&mut self.kinds).push(Tile { parts, one_way });
        Ok(TileKind(kind))
    }

    /// The sides of a cell.
    pub fn cell_size(&self) -> D::Vector {
        self.cell_size
    }

    /// The cell that holds a point of the grid's own frame.
    pub fn cell_at(&self, point: impl IntoVector<D::Vector>) -> D::Cell {
        Self::narrow(self.locate(point.into_vector()))
    }

    /// The cell that a hit's or a contact's `part` lies in.
    pub fn cell_of_part(&self, part: u64) -> D::Cell {
        let field = |axis: usize| part >> (PART_BITS + axis * Self::CELL_BITS) & ((1 << Self::CELL_BITS) - 1);
        Self::narrow(std::array::from_fn(|axis| if axis < D::N { field(axis) as i32 - Self::REACH } else { 0 }))
    }

    /// How many kinds it has, [`TileKind::EMPTY`] and [`TileKind::SOLID`] included.
    pub fn kind_count(&self) -> usize {
        self.kinds.len()
    }

    /// The shape of a kind of tile, measured from its cell's lowest corner. An empty or unknown kind has none.
    pub fn kind_shape(&self, kind: TileKind) -> Option<Shape<D>> {
        Shape::from_parts(self.kinds.get(usize::from(kind.0))?.parts.clone()).ok()
    }

    /// The side from which alone a kind of tile is solid.
    pub fn one_way(&self, kind: TileKind) -> Option<D::Vector> {
        self.kinds.get(usize::from(kind.0))?.one_way
    }

    /// What is in a cell.
    pub fn get(&self, cell: D::Cell) -> TileKind {
        let (chunk, place) = Self::address(Self::widen(cell));
        self.chunks.get(&chunk).map_or(TileKind::EMPTY, |chunk| chunk[place])
    }

    /// Puts a tile in a cell; [`TileKind::EMPTY`] clears it.
    pub fn set(&mut self, cell: D::Cell, kind: TileKind) -> Result<(), GeometryError> {
        let bounds = self.kind_pieces(cell, kind)?.map(|found| found.piece.bounds());
        self.bounds = bounds.fold(self.bounds, |all, one| all.union(&one));
        let old = self.get(cell);
        if old != kind {
            let place = cell.as_ref().iter().fold(Digest::NEW, |digest, &at| digest.word(i64::from(at) as u64));
            let share = |kind: TileKind| if kind == TileKind::EMPTY { 0 } else { place.word(kind.0.into()).finish() };
            self.digest = self.digest.wrapping_sub(share(old)).wrapping_add(share(kind));
            let (chunk, place) = Self::address(Self::widen(cell));
            Arc::make_mut(self.chunks.entry(chunk).or_insert_with(|| Arc::new([TileKind::EMPTY; CHUNK])))[place] = kind;
        }
        Ok(())
    }

    /// Every cell that is not empty.
    pub fn cells(&self) -> impl Iterator<Item = (D::Cell, TileKind)> {
        let all = self.chunks.iter().flat_map(|(key, chunk)| {
            let low = key.map(|coordinate| coordinate << Self::SHIFT);
            let cells = cells_between(low, Self::chunk_end(low));
            cells.map(|cell| (Self::narrow(cell), chunk[Self::address(cell).1]))
        });
        all.filter(|(_, kind)| *kind != TileKind::EMPTY)
    }

    /// The pieces that `kind` has, or would have, in `cell`.
    #[doc(hidden)]
    pub fn kind_pieces(
        &self,
        cell: D::Cell,
        kind: TileKind,
    ) -> Result<impl Iterator<Item = Found<'_, D>>, GeometryError> {
        if !cell.as_ref().iter().all(|coordinate| (-Self::REACH..Self::REACH).contains(coordinate)) {
            return Err(GeometryError::CELL_OUT_OF_REACH);
        }
        let tile = self.kinds.get(usize::from(kind.0)).ok_or(GeometryError::NO_SUCH_TILE_KIND)?;
        Ok(self.pieces(Self::widen(cell), tile))
    }

    /// The parts and the one-way side of each kind after empty and solid.
    #[doc(hidden)]
    pub fn added_kinds(&self) -> impl Iterator<Item = (&[Part<D>], Option<D::Vector>)> {
        self.kinds[2..].iter().map(|Tile { parts, one_way }| (&parts[..], *one_way))
    }

    /// Grows the grid's box to one that a grid had. That of a grid that never had a tile is a point.
    #[doc(hidden)]
    pub fn cover(&mut self, bounds: &Aabb<D>) {
        if bounds.min != bounds.max {
            self.bounds = self.bounds.union(bounds);
        }
    }

    fn pieces<'a>(&self, cell: [i32; 3], tile: &'a Tile<D>) -> impl Iterator<Item = Found<'a, D>> + use<'a, D> {
        let corner = Pose::at(D::Vector::from_fn(|axis| cell[axis].into()) * self.cell_size);
        let field = |axis: usize| ((cell[axis] + Self::REACH) as u64) << (PART_BITS + axis * Self::CELL_BITS);
        let codes = (0..D::N).map(field).sum::<u64>()..=u64::MAX;
        tile.parts.iter().zip(codes).map(move |(part, code)| Found {
            piece: part.at(&corner),
            part: code,
            one_way: tile.one_way,
        })
    }

    pub(super) fn digest(&self) -> u64 {
        self.digest
    }

    pub(super) fn bounds(&self) -> Aabb<D> {
        if self.bounds.min.at(0) > self.bounds.max.at(0) {
            Aabb::around(Vector::ZERO, Vector::ZERO)
        } else {
            self.bounds
        }
    }

    /// Marches along the probe's way in stretches of a few cells. `probe` is in the grid's frame, at `pose`.
    pub(super) fn search<'a>(&'a self, pose: &Pose<D>, probe: &Probe<D>, mut limit: f64, visit: Visit<'_, 'a, D>) {
        let start = probe.bounds().grown(1e-9 * self.cell_size.min_element());
        let grown = |bounds: Aabb<D>| Aabb::<D> { min: bounds.min - start.half(), max: bounds.max + start.half() };
        let Some((first, last)) = grown(self.bounds()).clip(probe.centre, probe.shift, limit) else { return };
        let stride = self.cell_size * 2.0 + start.half();
        let length = D::Vector::from_fn(|axis| probe.shift.at(axis).abs() / stride.at(axis)).max_element();
        let stretches = (length * (last - first)).ceil().clamp(1.0, 4096.0);
        let time = |stretch: u32| first + (last - first) * f64::from(stretch) / stretches;
        let mut seen = ([0; 3], [-1; 3]);
        for stretch in 0..stretches as u32 {
            if time(stretch) > limit {
                return;
            }
            let ends = [stretch, stretch + 1].map(|end| probe.centre + probe.shift * time(end));
            let swept = grown(Aabb::of_points(ends)).grown(1e-9 * self.cell_size.min_element());
            // A tile reaches `tile_bounds` from its lowest corner, so these are the corners that matter.
            let low = self.locate(swept.min - self.tile_bounds.max + self.cell_size);
            let high = self.locate(swept.max - self.tile_bounds.min);
            self.for_cells(low, high, |cell, tile| {
                // The probe moves one way along each axis, so a cell seen before was seen in the last stretch.
                if !(0..3).all(|axis| (seen.0[axis]..=seen.1[axis]).contains(&cell[axis])) {
                    for found in self.pieces(cell, tile) {
                        if limit >= 0.0 && grown(found.piece.bounds()).clip(probe.centre, probe.shift, limit).is_some()
                        {
                            let one_way = found.one_way.map(|side| pose.rotation.apply(side));
                            limit = visit(&Found { piece: found.piece.placed(pose), one_way, ..found });
                        }
                    }
                }
            });
            seen = (low, high);
        }
    }

    /// Visits the tiles from `low` to `high`, in time bounded by both the range and the grid's content.
    fn for_cells<'a>(&'a self, low: [i32; 3], high: [i32; 3], mut visit: impl FnMut([i32; 3], &'a Tile<D>)) {
        let mut scan = |key: [i32; 3], chunk: &[TileKind; CHUNK]| {
            let start = key.map(|coordinate| coordinate << Self::SHIFT);
            let end = Self::chunk_end(start);
            let (from, to) =
                (std::array::from_fn(|i| start[i].max(low[i])), std::array::from_fn(|i| end[i].min(high[i])));
            for cell in cells_between(from, to) {
                let kind = chunk[Self::address(cell).1];
                if kind != TileKind::EMPTY {
                    visit(cell, &self.kinds[usize::from(kind.0)]);
                }
            }
        };
        let (first, last) = (Self::address(low).0, Self::address(high).0);
        if (0..3).map(|axis| f64::from(last[axis] - first[axis] + 1)).product::<f64>() > self.chunks.len() as f64 {
            self.chunks.iter().for_each(|(&key, chunk)| scan(key, chunk));
        } else {
            let present = cells_between(first, last).filter_map(|key| Some((key, self.chunks.get(&key)?)));
            present.for_each(|(key, chunk)| scan(key, chunk));
        }
    }

    fn locate(&self, point: D::Vector) -> [i32; 3] {
        let coordinate = |axis| (point.at(axis) / self.cell_size.at(axis)).floor() as i32;
        std::array::from_fn(|axis| if axis < D::N { coordinate(axis) } else { 0 })
    }

    /// A cell's chunk, and its place there.
    fn address(cell: [i32; 3]) -> ([i32; 3], usize) {
        let place = (0..D::N).map(|axis| (cell[axis] as usize & ((1 << Self::SHIFT) - 1)) << (axis * Self::SHIFT));
        (cell.map(|coordinate| coordinate >> Self::SHIFT), place.sum())
    }

    fn chunk_end(start: [i32; 3]) -> [i32; 3] {
        std::array::from_fn(|axis| if axis < D::N { start[axis] + (1 << Self::SHIFT) - 1 } else { 0 })
    }

    fn widen(cell: D::Cell) -> [i32; 3] {
        std::array::from_fn(|axis| cell.as_ref().get(axis).copied().unwrap_or(0))
    }

    fn narrow(wide: [i32; 3]) -> D::Cell {
        let mut cell = D::Cell::default();
        cell.as_mut().copy_from_slice(&wide[..D::N]);
        cell
    }
}

fn cells_between(low: [i32; 3], high: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    let span = move |axis: usize| low[axis]..=high[axis];
    span(2).flat_map(move |z| span(1).flat_map(move |y| span(0).map(move |x| [x, y, z])))
}
