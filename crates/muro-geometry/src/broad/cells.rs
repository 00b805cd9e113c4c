//! What a game can ask a grid about its cells.

use super::grid::Lattice;
use super::{BroadPhase, BroadPhaseKind};
use crate::{Aabb, Dim, IntoVector, Vector};
use std::collections::BTreeMap;

/// A box that touches more cells than this would bury a drawing of the rest.
const MOST_CELLS_DRAWN: f64 = 4096.0;

/// A cell includes its lower sides and not its upper ones. A box is in every cell that holds one of its points.
/// The outermost cells, at the limits of an `i32`, have no end.
impl<D: Dim> BroadPhase<D> {
    fn lattice(&self) -> Option<Lattice> {
        let BroadPhaseKind::Grid(options) = self.kind else { return None };
        let fitted = self.tiers[..self.tier_count].first().map_or(1.0, |tier| tier.grid.lattice.cell_size);
        Some(Lattice { cell_size: options.cell_size.unwrap_or(fitted), ignored_axis: options.ignored_axis })
    }

    /// The length of a cell's side, if this is a grid. Unless it was set, it may change as boxes do.
    pub fn cell_size(&self) -> Option<f64> {
        Some(self.lattice()?.cell_size)
    }

    /// The cell that holds a position, if this is a grid and the position is finite.
    pub fn cell_at(&self, position: impl IntoVector<D::Vector>) -> Option<D::Cell> {
        let position = position.into_vector();
        self.lattice().filter(|_| position.is_finite()).map(|lattice| narrow::<D>(lattice.cell(position)))
    }

    /// The keys of the boxes in a cell, lowest first. Empty unless this is a grid.
    pub fn keys_in_cell(&self, cell: D::Cell) -> Vec<u32> {
        self.keys_within(cell, 0)
    }

    /// The keys of the boxes in a cell and in the 8 or 26 around it, lowest first. Empty unless this is a grid.
    pub fn keys_around_cell(&self, cell: D::Cell) -> Vec<u32> {
        self.keys_within(cell, 1)
    }

    fn keys_within(&self, cell: D::Cell, reach: i32) -> Vec<u32> {
        let Some(lattice) = self.lattice() else { return Vec::new() };
        let first = |axis: usize| cell.as_ref()[axis].saturating_sub(reach);
        let last = |axis: usize| cell.as_ref()[axis].saturating_add(reach);
        // A little more than the cells, since a quotient may round into them.
        let side = |axis, cell: i32, offset: f64| match lattice.ignored_axis == Some(axis)
            || cell.unsigned_abs() >= i32::MAX as u32
        {
            true => f64::INFINITY.copysign(offset),
            false => (f64::from(cell) + offset) * lattice.cell_size,
        };
        let region = Aabb {
            min: Vector::from_fn(|axis| side(axis, first(axis), -0.001)),
            max: Vector::from_fn(|axis| side(axis, last(axis), 1.001)),
        };
        let mut keys = Vec::new();
        self.overlapping(&region, |key| {
            let block = lattice.block(&self.boxes[key as usize]);
            if (0..D::N)
                .all(|axis| saturate(block.first[axis]) <= last(axis) && first(axis) <= saturate(block.last[axis]))
            {
                keys.push(key);
            }
        });
        keys.sort_unstable();
        keys
    }

    /// The cells that hold a box, in ascending order and each with its bounds, for drawing. Along an ignored axis
    /// the bounds are those of the cell's boxes. A box that touches more than 4,096 cells is left out.
    /// Empty unless this is a grid.
    pub fn occupied_cells(&self) -> Vec<(D::Cell, Aabb<D>)> {
        let Some(lattice) = self.lattice() else { return Vec::new() };
        let mut cells = BTreeMap::new();
        for bounds in self.keys().map(|key| &self.boxes[key as usize]) {
            let block = lattice.block(bounds);
            if block.count() > MOST_CELLS_DRAWN {
                continue;
            }
            block.for_each(|cell, _| {
                let corner = |own: D::Vector, offset: i64| {
                    D::Vector::from_fn(|axis| match lattice.ignored_axis == Some(axis) {
                        true => own.at(axis),
                        false => (cell[axis] + offset) as f64 * lattice.cell_size,
                    })
                };
                let drawn = cells.entry(narrow::<D>(cell)).or_insert_with(Aabb::empty);
                *drawn = drawn.union(&Aabb { min: corner(bounds.min, 0), max: corner(bounds.max, 1) });
            });
        }
        cells.into_iter().collect()
    }
}

fn saturate(coordinate: i64) -> i32 {
    coordinate.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

fn narrow<D: Dim>(wide: [i64; 3]) -> D::Cell {
    let mut cell = D::Cell::default();
    cell.as_mut().iter_mut().zip(wide).for_each(|(coordinate, wide)| *coordinate = saturate(wide));
    cell
}
