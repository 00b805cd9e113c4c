//! Boxes that were filed together, in whichever structure suits them.

use super::BroadPhaseKind;
use super::columns::Columns;
use super::grid::Grid;
use super::pairs::keep;
use super::path::Path;
use super::tree::{Split, Tree};
use crate::{Aabb, Dim, Vector};

/// Beyond this a path's numbers are too large for a structure, and every box is tested.
const LONGEST_PATH: f64 = 1e25;
/// For fewer boxes than this, a tree is built sooner than columns are laid out.
const FEWEST_IN_COLUMNS: usize = 64;

#[derive(Clone, Copy, Default)]
enum Structure {
    #[default]
    Tree,
    Grid,
    /// With the boxes that they leave out in the tree.
    Columns,
}

#[derive(Clone, Default)]
pub struct Tier<D: Dim> {
    /// The keys that it was built of.
    pub keys: Vec<u32>,
    /// How many of them have not changed since.
    pub live: usize,
    structure: Structure,
    tree: Tree<D>,
    columns: Columns<D>,
    pub grid: Grid<D>,
}

impl<D: Dim> Tier<D> {
    pub fn is_mostly_stale(&self) -> bool {
        self.live * 2 < self.keys.len()
    }

    pub fn build(&mut self, kind: BroadPhaseKind, keys: &[u32], boxes: &[Aabb<D>]) {
        self.keys.clear();
        self.keys.extend_from_slice(keys);
        self.live = keys.len();
        self.structure = match kind {
            BroadPhaseKind::Grid(options) => {
                self.grid.build(options, keys, boxes);
                Structure::Grid
            }
            BroadPhaseKind::Octree => {
                self.tree.build(Split::Octants, keys, boxes);
                Structure::Tree
            }
            BroadPhaseKind::Auto if keys.len() >= FEWEST_IN_COLUMNS && self.columns.build(keys, boxes) => {
                if !self.columns.left_out.is_empty() {
                    self.tree.build(Split::Medians, &self.columns.left_out, boxes);
                }
                Structure::Columns
            }
            BroadPhaseKind::Auto | BroadPhaseKind::Tree => {
                self.tree.build(Split::Medians, keys, boxes);
                Structure::Tree
            }
        };
    }

    /// Offers, once each, the keys whose boxes overlapped `bounds` when they were filed, and perhaps others.
    #[inline]
    pub fn near(&self, bounds: &Aabb<D>, offer: &mut impl FnMut(u32)) {
        match self.structure {
            Structure::Tree => _ = self.tree.near(bounds, offer),
            Structure::Grid => _ = self.grid.near(bounds, offer),
            Structure::Columns => {
                self.columns.near(bounds, offer);
                if !self.columns.left_out.is_empty() {
                    self.tree.near(bounds, offer);
                }
            }
        }
    }

    /// Adds a pair `[key, other]` for each box that overlaps the box of one of `keys`. Pairs with a stale key may be
    /// added or not. Returns the number of box tests.
    pub fn near_each(&self, keys: &[u32], boxes: &[Aabb<D>], found: &mut Vec<[u32; 2]>) -> u64 {
        let (in_columns, certain, mut tests) = (matches!(self.structure, Structure::Columns), found.len(), 0);
        if !(in_columns && self.columns.left_out.is_empty()) {
            let search = |&key: &u32| match self.structure {
                Structure::Grid => self.grid.near(&boxes[key as usize], &mut |other| found.push([key, other])),
                _ => self.tree.near(&boxes[key as usize], &mut |other| found.push([key, other])),
            };
            tests = keys.iter().map(search).sum();
            keep(found, certain, |[a, b]| boxes[a as usize].overlaps(&boxes[b as usize]));
        }
        tests + if in_columns { self.columns.near_each(keys, boxes, found) } else { 0 }
    }

    /// Adds each overlapping pair once, either way round. Pairs with a stale key may be added or not.
    /// Returns the number of box tests.
    pub fn pairs(&mut self, boxes: &[Aabb<D>], found: &mut Vec<[u32; 2]>) -> u64 {
        let mut tests = match self.structure {
            Structure::Grid => return self.grid.pairs(boxes, found),
            Structure::Columns if self.columns.left_out.is_empty() => return self.columns.pairs(boxes, found),
            Structure::Columns => {
                self.columns.pairs(boxes, found) + self.columns.near_each(&self.columns.left_out, boxes, found)
            }
            Structure::Tree => 0,
        };
        let certain = found.len();
        tests += self.tree.pairs(found);
        keep(found, certain, |[a, b]| boxes[a as usize].overlaps(&boxes[b as usize]));
        tests
    }

    /// Visits the boxes on the path up to `limit`, and returns the new limit.
    pub fn along(&self, path: &Path<D>, mut limit: f64, boxes: &[Aabb<D>], visit: &mut impl FnMut(u32) -> f64) -> f64 {
        let (bounds, stride) = match self.structure {
            Structure::Tree => (self.tree.bounds(), None),
            Structure::Grid => (self.grid.bounds(), Some(self.grid.stride())),
            Structure::Columns => (self.columns.bounds(), Some(self.columns.stride())),
        };
        let Some((enter, leave)) = path.span(&bounds, limit) else { return limit };
        let mut offer = |key: u32, limit: f64, from: f64, to: f64| match path.entry(&boxes[key as usize], limit) {
            Some(entry) if from <= entry && entry < to => visit(key).min(limit),
            _ => limit,
        };
        let is_tame = |vector: D::Vector| vector.length_squared() < LONGEST_PATH * LONGEST_PATH;
        if is_tame(path.start.min) && is_tame(path.start.max) && is_tame(path.shift) {
            let Some(stride) = stride else {
                return self.tree.along(path, (enter, leave), limit, &mut |key, limit| offer(key, limit, 0.0, 2.0));
            };
            // Legs shorter than the moving box would look at the same cells again and again.
            let stride = stride.max(2.0 * path.start.half().max_element());
            let legs = (path.shift.abs().max_element() * (leave - enter) / stride) as usize;
            if legs < self.keys.len() {
                // Each box belongs to the one leg in which the path enters it.
                let mut from = enter;
                for leg in (0..=legs).rev() {
                    let to = (leave - (leave - enter) * (leg as f64 / (legs + 1) as f64)).max(from);
                    let end = if leg == 0 { 2.0 } else { to };
                    if from > limit {
                        break;
                    }
                    self.near(&path.between(from, to.min(limit)), &mut |key| limit = offer(key, limit, from, end));
                    from = to;
                }
                return limit;
            }
        }
        self.keys.iter().fold(limit, |limit, &key| offer(key, limit, 0.0, 2.0))
    }
}
