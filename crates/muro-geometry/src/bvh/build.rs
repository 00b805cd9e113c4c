//! Builds the hierarchy as a binary tree from the top down, by the binned surface area heuristic (Wald 2007).

use super::collapse::{Fork, collapse};
use super::{Bvh, LEVELS};
use crate::{Aabb, Dim};
use glam::Vec3A;

const BINS: usize = 16;

/// Only minima and maxima are taken in glam's SIMD type, and those are exact on every platform.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline]
    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn of(items: &[Item]) -> Self {
        items.iter().fold(Self::EMPTY, |all, item| all.union(item.bounds))
    }

    /// In proportion to the chance that a query meets it.
    #[inline]
    fn exposure(self, flat: bool) -> f32 {
        let size = self.max - self.min;
        if flat { size.x + size.y } else { size.x * size.y + size.y * size.z + size.z * size.x }
    }
}

#[derive(Clone, Copy)]
struct Item {
    bounds: Bounds,
    index: u32,
}

impl Item {
    /// Twice the centre.
    #[inline]
    fn place(&self) -> Vec3A {
        self.bounds.min + self.bounds.max
    }
}

struct Builder<'a> {
    forks: Vec<Fork>,
    leaf_size: usize,
    flat: bool,
    make_leaf: &'a mut dyn FnMut(&[u32]) -> u32,
}

impl<D: Dim> Bvh<D> {
    /// The tree over `boxes`, of which there must be at least one. `make_leaf` gets each leaf's items, at most
    /// `leaf_size` (up to 8), and returns the number by which walks will name that leaf.
    pub fn build(
        boxes: impl Iterator<Item = Aabb<D>> + Clone,
        leaf_size: usize,
        make_leaf: &mut dyn FnMut(&[u32]) -> u32,
    ) -> Self {
        let bounds = boxes.clone().fold(Aabb::empty(), |all, one| all.union(&one));
        let narrow = |corner| Vec3A::from(D::lift(corner - bounds.centre()).as_vec3());
        let mut items: Vec<_> = (boxes.zip(0..))
            .map(|(one, index)| Item { bounds: Bounds { min: narrow(one.min), max: narrow(one.max) }, index })
            .collect();
        // Leaves are about three quarters full.
        let forks = usize::min(3 * items.len() / leaf_size, 2 * items.len());
        let mut builder = Builder { forks: Vec::with_capacity(forks), leaf_size, flat: D::N == 2, make_leaf };
        builder.add_fork(Bounds::of(&items), &mut items, LEVELS as u32);
        Self { nodes: collapse(&builder.forks), bounds }
    }
}

/// The items before `at` and those from there on, and the bounds of each group.
struct Split {
    at: usize,
    bounds: [Bounds; 2],
}

impl Builder<'_> {
    /// Adds a tree with at most so many `levels` above its leaves, which must be enough to halve the items down to one.
    fn add_fork(&mut self, bounds: Bounds, items: &mut [Item], levels: u32) -> u32 {
        let fork = if items.len() <= self.leaf_size {
            let indices: [u32; 8] = std::array::from_fn(|i| items.get(i).map_or(0, |item| item.index));
            Fork::leaf(bounds, (self.make_leaf)(&indices[..items.len()]))
        } else {
            let has_levels_to_spare = levels > items.len().next_power_of_two().ilog2();
            let split = self.split(items, has_levels_to_spare);
            let (left, right) = items.split_at_mut(split.at);
            let children =
                [self.add_fork(split.bounds[0], left, levels - 1), self.add_fork(split.bounds[1], right, levels - 1)];
            Fork::over(&self.forks, children, bounds, bounds.exposure(self.flat))
        };
        self.forks.push(fork);
        self.forks.len() as u32 - 1
    }

    /// Reorders the items into two groups, which are halves unless they `may_be_uneven`.
    fn split(&self, items: &mut [Item], may_be_uneven: bool) -> Split {
        let point = |item: &Item| Bounds { min: item.place(), max: item.place() };
        let spread = items.iter().fold(Bounds::EMPTY, |all, item| all.union(point(item)));
        let per_length = Vec3A::splat(BINS as f32) / (spread.max - spread.min).max(Vec3A::splat(1e-30));
        let bins_of = |item: &Item| {
            // Adding 2²³ leaves the nearest whole number in the lowest bits.
            let places =
                ((item.place() - spread.min) * per_length - 0.5).clamp(Vec3A::ZERO, Vec3A::splat(BINS as f32 - 1.0));
            (places + 8_388_608.0).to_array().map(|place| place.to_bits() as usize % BINS)
        };
        let Some((axis, first_right, bounds)) = may_be_uneven.then(|| self.best_plane(items, bins_of)).flatten() else {
            let (axis, at) = ((spread.max - spread.min).max_position(), items.len() / 2);
            items.select_nth_unstable_by(at, |a, b| a.place()[axis].total_cmp(&b.place()[axis]));
            return Split { at, bounds: [Bounds::of(&items[..at]), Bounds::of(&items[at..])] };
        };
        let mut at = 0;
        for i in 0..items.len() {
            let goes_left = bins_of(&items[i])[axis] < first_right;
            items.swap(at, i);
            at += usize::from(goes_left);
        }
        Split { at, bounds }
    }

    /// The axis, the first bin on the right and the bounds of both sides of the cheapest split, counting items in whole
    /// leaves.
    fn best_plane(&self, items: &[Item], bins_of: impl Fn(&Item) -> [usize; 3]) -> Option<(usize, usize, [Bounds; 2])> {
        let mut bins = [[(Bounds::EMPTY, 0u32); BINS]; 3];
        for item in items {
            for (row, bin) in bins.iter_mut().zip(bins_of(item)) {
                row[bin] = (row[bin].0.union(item.bounds), row[bin].1 + 1);
            }
        }
        let join = |a: (Bounds, u32), b: (Bounds, u32)| (a.0.union(b.0), a.1 + b.1);
        let cost =
            |(bounds, count): (Bounds, u32)| bounds.exposure(self.flat) * count.div_ceil(self.leaf_size as u32) as f32;
        let mut best = (f32::INFINITY, None);
        for (axis, row) in bins.iter().enumerate() {
            let mut right = *row;
            for bin in (0..BINS - 1).rev() {
                right[bin] = join(right[bin], right[bin + 1]);
            }
            let mut left = (Bounds::EMPTY, 0);
            for bin in 1..BINS {
                left = join(left, row[bin - 1]);
                if row[bin - 1].1 > 0 && right[bin].1 > 0 && cost(left) + cost(right[bin]) < best.0 {
                    best = (cost(left) + cost(right[bin]), Some((axis, bin, [left.0, right[bin].0])));
                }
            }
        }
        best.1
    }
}
