//! Builds the hierarchy from the top down, by the binned surface area heuristic (Wald 2007).

use super::{Bvh, LEAF, Node};
use crate::simd::Lanes;
use crate::{Aabb, Dim};
use glam::Vec3A;

const BINS: usize = 16;
/// Below this depth groups are halved, so that 2³⁰ items need at most 18 levels of 7 pending children.
const HEURISTIC_DEPTH: usize = 8;

/// Only minima and maxima are taken in glam's SIMD type, and those are exact on every platform.
#[derive(Clone, Copy)]
struct Bounds {
    min: Vec3A,
    max: Vec3A,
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
    nodes: Vec<Node>,
    leaf_size: usize,
    flat: bool,
    make_leaf: &'a mut dyn FnMut(&[u32]) -> u32,
}

impl<D: Dim> Bvh<D> {
    /// The tree over `boxes`, of which there must be at least one. `make_leaf` gets each leaf's items, at most
    /// `leaf_size` (up to 8), and returns the number by which walks will name that leaf.
    pub fn build(boxes: &[Aabb<D>], leaf_size: usize, make_leaf: &mut dyn FnMut(&[u32]) -> u32) -> Self {
        let bounds = boxes.iter().fold(Aabb::empty(), |all, one| all.union(one));
        let narrow = |corner| Vec3A::from(D::lift(corner - bounds.centre()).as_vec3());
        let mut items: Vec<_> = (boxes.iter().zip(0..))
            .map(|(one, index)| Item { bounds: Bounds { min: narrow(one.min), max: narrow(one.max) }, index })
            .collect();
        let mut builder = Builder { nodes: Vec::new(), leaf_size, flat: D::N == 2, make_leaf };
        builder.add_node(&mut items, 0);
        builder.nodes.shrink_to_fit();
        Self { nodes: builder.nodes, bounds }
    }
}

impl Builder<'_> {
    fn add_node(&mut self, items: &mut [Item], depth: usize) -> u32 {
        let mut groups = Vec::with_capacity(8);
        groups.push((Bounds::of(items), items));
        while groups.len() < 8 {
            let urgency = |i: &usize| match depth < HEURISTIC_DEPTH {
                true => u64::from(groups[*i].0.exposure(self.flat).abs().to_bits()),
                false => groups[*i].1.len() as u64,
            };
            let splittable = (0..groups.len()).filter(|&i| groups[i].1.len() > self.leaf_size);
            let Some(chosen) = splittable.max_by_key(urgency) else { break };
            let (_, group) = groups.swap_remove(chosen);
            let at = self.split(group, depth);
            let (left, right) = group.split_at_mut(at);
            groups.extend([(Bounds::of(left), left), (Bounds::of(right), right)]);
        }
        let index = self.nodes.len();
        let inside_out = [Lanes([f32::MAX; 8]), Lanes([f32::MIN; 8])];
        self.nodes.push(Node { bounds: [inside_out; 3], children: [0; 8] });
        for (lane, (bounds, group)) in groups.into_iter().enumerate() {
            let child = if group.len() > self.leaf_size {
                self.add_node(group, depth + 1)
            } else {
                let indices: [u32; 8] = std::array::from_fn(|i| group.get(i).map_or(0, |item| item.index));
                LEAF | (self.make_leaf)(&indices[..group.len()])
            };
            let node = &mut self.nodes[index];
            node.children[lane] = child;
            for (axis, [low, high]) in node.bounds.iter_mut().enumerate() {
                (low.0[lane], high.0[lane]) = (bounds.min[axis], bounds.max[axis]);
            }
        }
        index as u32
    }

    /// Reorders the items into two groups, and returns the size of the first.
    fn split(&self, items: &mut [Item], depth: usize) -> usize {
        let point = |item: &Item| Bounds { min: item.place(), max: item.place() };
        let spread = items.iter().fold(Bounds::EMPTY, |all, item| all.union(point(item)));
        let per_length = Vec3A::splat(BINS as f32) / (spread.max - spread.min).max(Vec3A::splat(1e-30));
        let bins_of = |item: &Item| {
            ((item.place() - spread.min) * per_length).to_array().map(|place| (place as usize).min(BINS - 1))
        };
        let Some((axis, first_right)) = (depth < HEURISTIC_DEPTH).then(|| self.best_plane(items, bins_of)).flatten()
        else {
            let axis = (spread.max - spread.min).max_position();
            items.select_nth_unstable_by(items.len() / 2, |a, b| a.place()[axis].total_cmp(&b.place()[axis]));
            return items.len() / 2;
        };
        let mut left = 0;
        for i in 0..items.len() {
            let goes_left = bins_of(&items[i])[axis] < first_right;
            items.swap(left, i);
            left += usize::from(goes_left);
        }
        left
    }

    /// The axis and the first bin on the right of the cheapest split, counting items in whole leaves.
    fn best_plane(&self, items: &[Item], bins_of: impl Fn(&Item) -> [usize; 3]) -> Option<(usize, usize)> {
        let mut bins = [[(Bounds::EMPTY, 0usize); BINS]; 3];
        for item in items {
            for (row, bin) in bins.iter_mut().zip(bins_of(item)) {
                row[bin] = (row[bin].0.union(item.bounds), row[bin].1 + 1);
            }
        }
        let join = |a: (Bounds, usize), b: (Bounds, usize)| (a.0.union(b.0), a.1 + b.1);
        let cost =
            |(bounds, count): (Bounds, usize)| bounds.exposure(self.flat) * count.div_ceil(self.leaf_size) as f32;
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
                    best = (cost(left) + cost(right[bin]), Some((axis, bin)));
                }
            }
        }
        best.1
    }
}
