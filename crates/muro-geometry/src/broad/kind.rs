//! The choice of structure, and its settings.

use crate::GeometryError;
use crate::error::check;

/// How a [`BroadPhase`](super::BroadPhase) files its boxes. The kind changes the speed, and never an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum BroadPhaseKind {
    /// Picks a structure to suit the boxes, and picks again as they change. The fastest at finding pairs.
    #[default]
    Auto,
    /// An unbounded grid of equal cells, which a game can also ask about.
    Grid(GridOptions),
    /// An eight-wide bounding volume hierarchy. The fastest for long rays among boxes that rarely move.
    Tree,
    /// A loose octree; in 2D, a quadtree.
    Octree,
}

/// The settings of [`BroadPhaseKind::Grid`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GridOptions {
    pub(super) cell_size: Option<f64>,
    pub(super) ignored_axis: Option<usize>,
}

impl GridOptions {
    /// A grid over every axis, whose cell size follows the size of its boxes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fixes the length of a cell's side. Two to four times the size of a typical box is fastest.
    #[must_use]
    pub fn cell_size(self, size: f64) -> Self {
        Self { cell_size: Some(size), ..self }
    }

    /// Makes the grid a single layer, whose cells have no end along `axis` (0 is x) and the coordinate 0 there.
    /// Boxes must still overlap along that axis to be a pair.
    #[must_use]
    pub fn ignore_axis(self, axis: usize) -> Self {
        Self { ignored_axis: Some(axis), ..self }
    }

    pub(super) fn check(&self, dimensions: usize) -> Result<(), GeometryError> {
        if let Some(size) = self.cell_size {
            check::positive("the cell size", size)?;
        }
        match self.ignored_axis {
            Some(axis) if axis >= dimensions => Err(GeometryError::NO_SUCH_IGNORED_AXIS),
            _ => Ok(()),
        }
    }
}
