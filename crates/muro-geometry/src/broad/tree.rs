//! Eight-wide trees whose leaves are single boxes: a balanced hierarchy, and a loose octree or quadtree.
//!
//! They differ only in how a node shares out its boxes. In both, a child's bounds are fitted to what it holds.

use super::frame::{Frame, Item};
use super::path::Path;
use crate::bvh::{Beam, Bvh, LEAF, Node};
use crate::simd::*;
use crate::{Aabb, Dim, with_simd};

/// Below this depth an octree splits at medians too, so that 2²⁴ boxes need at most 18 levels of 7 pending children.
const OCTANT_DEPTH: usize = 10;
const STACK: usize = 128;

/// How a node shares out its boxes.
#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    /// Into equal groups, by halving along the longest axis three times.
    Medians,
    /// By the octant of the node's cube that holds each centre.
    Octants,
}

#[derive(Clone)]
pub struct Tree<D: Dim> {
    frame: Frame<D>,
    bvh: Bvh<D>,
    items: Vec<Item>,
    /// Pairs of nodes whose children are yet to be tested against each other.
    meetings: Vec<[u32; 2]>,
}

impl<D: Dim> Default for Tree<D> {
    fn default() -> Self {
        let bvh = Bvh { nodes: Vec::new(), bounds: Aabb::empty() };
        Self { frame: Frame::default(), bvh, items: Vec::new(), meetings: Vec::new() }
    }
}

impl<D: Dim> Tree<D> {
    pub fn bounds(&self) -> Aabb<D> {
        self.bvh.bounds
    }

    pub fn build(&mut self, split: Split, keys: &[u32], boxes: &[Aabb<D>]) {
        self.frame = Frame::amid(keys, boxes);
        self.bvh.bounds = keys.iter().fold(Aabb::empty(), |all, &key| all.union(&boxes[key as usize]));
        self.items.clear();
        self.items.extend(keys.iter().map(|&key| self.frame.narrow(key, &boxes[key as usize])));
        self.bvh.nodes.clear();
        let cube = (split == Split::Octants).then(|| Cube::around(&self.items));
        add_node(&mut self.bvh.nodes, &mut self.items, cube, 0);
    }

    #[inline]
    pub fn near(&self, bounds: &Aabb<D>, offer: &mut impl FnMut(u32)) -> u64 {
        let probe = self.frame.narrow(0, bounds);
        with_simd!(simd => self.descend(simd, 0, &probe, offer))
    }

    /// Offers the leaves under a node that overlap `probe`, and returns the number of box tests.
    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, mut index: u32, probe: &Item, offer: &mut impl FnMut(u32)) -> u64 {
        let (mut stack, mut pending, mut tests) = ([0; STACK], 0, 0);
        loop {
            let node = &self.bvh.nodes[index as usize];
            tests += 8;
            for lane in set_lanes(Self::lanes_met(simd, node, probe)) {
                let child = node.children[lane];
                if child & LEAF != 0 {
                    offer(child ^ LEAF);
                } else {
                    stack[pending % STACK] = child;
                    pending += 1;
                }
            }
            let Some(top) = pending.checked_sub(1) else { return tests };
            (index, pending) = (stack[top % STACK], top);
        }
    }

    #[inline(always)]
    fn lanes_met<S: Simd>(simd: S, node: &Node, probe: &Item) -> u64 {
        let mut met = mask32x8::splat(simd, true);
        for axis in 0..D::N {
            let [low, high] = &node.bounds[axis];
            met &= low.load(simd).simd_le(probe.max[axis]) & high.load(simd).simd_ge(probe.min[axis]);
        }
        met.to_bitmask()
    }

    /// Walks the tree against itself.
    pub fn pairs(&mut self, found: &mut Vec<[u32; 2]>) -> u64 {
        let mut meetings = std::mem::take(&mut self.meetings);
        let mut tests = 0;
        with_simd!(simd => {
            for index in 0..self.bvh.nodes.len() as u32 {
                meetings.push([index; 2]);
                while let Some(meeting) = meetings.pop() {
                    tests += self.meet(simd, meeting, &mut meetings, found);
                }
            }
        });
        self.meetings = meetings;
        tests
    }

    /// Tests the children of one node against those of another, or against each other.
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, [a, b]: [u32; 2], meetings: &mut Vec<[u32; 2]>, found: &mut Vec<[u32; 2]>) -> u64 {
        /// Bit `8 × i + j` is set where `j > i`.
        const EACH_PAIR_ONCE: u64 = 0x0080_c0e0_f0f8_fcfe;
        let (first, second) = (&self.bvh.nodes[a as usize], &self.bvh.nodes[b as usize]);
        let (mut met, mut tests) = (0, 64);
        for lane in 0..8 {
            met |= Self::lanes_met(simd, second, &child_of(first, lane)) << (8 * lane);
        }
        if a == b {
            met &= EACH_PAIR_ONCE;
        }
        while met != 0 {
            let bit = met.trailing_zeros() as usize;
            met &= met - 1;
            let (one, other) = (first.children[bit / 8 % 8], second.children[bit % 8]);
            if one & other & LEAF != 0 {
                found.push([one ^ LEAF, other ^ LEAF]);
            } else if (one | other) & LEAF == 0 {
                meetings.push([one, other]);
            } else {
                let (leaf, node) =
                    if one & LEAF != 0 { (child_of(first, bit / 8), other) } else { (child_of(second, bit % 8), one) };
                tests += self.descend(simd, node, &leaf, &mut |key| found.push([leaf.key ^ LEAF, key]));
            }
        }
        tests
    }

    /// Offers the leaves on the part of a path that lies within the tree. `offer` gets a key and the limit, and
    /// returns the new limit, as does this.
    #[inline]
    pub fn along(
        &self,
        path: &Path<D>,
        part: (f64, f64),
        mut limit: f64,
        offer: &mut impl FnMut(u32, f64) -> f64,
    ) -> f64 {
        let (centre, half) = (path.start.centre() - self.frame.origin, path.start.half());
        let Some(beam) = Beam::part::<D>(centre, half, path.shift, part, 2.0 * path.margin) else {
            return self.items.iter().fold(limit, |limit, item| offer(item.key, limit));
        };
        with_simd!(simd => self.bvh.walk(simd, &beam, beam.limit(limit), |_| std::ptr::null(), |key, _| {
            limit = offer(key as u32, limit);
            beam.limit(limit)
        }));
        limit
    }
}

/// The bounds of a node's child, with the child in place of a key.
#[inline(always)]
fn child_of(node: &Node, lane: usize) -> Item {
    let side = |side: usize| [node.bounds[0][side].0[lane], node.bounds[1][side].0[lane], node.bounds[2][side].0[lane]];
    Item { min: side(0), max: side(1), key: node.children[lane] }
}

/// Twice the centre.
#[inline(always)]
fn place(item: &Item, axis: usize) -> f32 {
    item.min[axis] + item.max[axis]
}

/// The lowest and highest [`place`] along each axis.
fn spread<'a>(items: impl Iterator<Item = &'a Item>) -> [[f32; 3]; 2] {
    let (mut low, mut high) = ([f32::MAX; 3], [f32::MIN; 3]);
    for item in items {
        for axis in 0..3 {
            let place = place(item, axis);
            low[axis] = if place < low[axis] { place } else { low[axis] };
            high[axis] = if place > high[axis] { place } else { high[axis] };
        }
    }
    [low, high]
}

/// A cell of an octree, in the units of [`place`].
#[derive(Clone, Copy)]
struct Cube {
    corner: [f32; 3],
    side: f32,
}

impl Cube {
    fn around(items: &[Item]) -> Self {
        let [low, high] = spread(items.iter());
        Self { corner: low, side: (0..3).map(|axis| high[axis] - low[axis]).fold(0.0, f32::max) }
    }

    fn octant(self, index: usize) -> Self {
        let side = self.side * 0.5;
        Self { corner: std::array::from_fn(|axis| self.corner[axis] + side * (index >> (2 - axis) & 1) as f32), side }
    }

    /// Halves the cube until its octants part the items. Fails if they lie too close for that.
    fn shrunk_to(mut self, items: &[Item]) -> Option<Self> {
        let ends = spread(items.iter());
        for _ in 0..64 {
            let middle = self.octant(7).corner;
            let [low, high] =
                ends.map(|end| (0..3).fold(0, |bits, axis| bits << 1 | usize::from(end[axis] > middle[axis])));
            if low != high {
                return Some(self);
            }
            self = self.octant(low);
        }
        None
    }
}

/// Adds the node over `items` and all below it. Returns its bounds, with its index in place of a key.
fn add_node(nodes: &mut Vec<Node>, items: &mut [Item], cube: Option<Cube>, depth: usize) -> Item {
    let index = nodes.len();
    nodes.push(Node { bounds: [[Lanes([f32::MAX; 8]), Lanes([f32::MIN; 8])]; 3], children: [0; 8] });
    let cube = cube.filter(|_| depth < OCTANT_DEPTH && items.len() > 8).and_then(|cube| cube.shrunk_to(items));
    let cuts = match cube {
        Some(cube) => cut_into_octants(items, cube),
        None => cut_at_medians(items),
    };
    let mut all = Item { min: [f32::MAX; 3], max: [f32::MIN; 3], key: index as u32 };
    for lane in 0..8 {
        let child = match &mut items[cuts[lane]..cuts[lane + 1]] {
            [] => continue,
            [item] => Item { key: item.key | LEAF, ..*item },
            group => add_node(nodes, group, cube.map(|cube| cube.octant(lane)), depth + 1),
        };
        let node = &mut nodes[index];
        node.children[lane] = child.key;
        for (axis, [low, high]) in node.bounds.iter_mut().enumerate() {
            (low.0[lane], high.0[lane]) = (child.min[axis], child.max[axis]);
            (all.min[axis], all.max[axis]) = (all.min[axis].min(child.min[axis]), all.max[axis].max(child.max[axis]));
        }
    }
    all
}

/// Reorders the items into eight groups by halving three times, and returns where they begin and end. `halve` gets a
/// group and the round, and returns the size of the first half.
fn cut(items: &mut [Item], mut halve: impl FnMut(&mut [Item], usize) -> usize) -> [usize; 9] {
    let mut cuts = [0; 9];
    cuts[8] = items.len();
    for (round, width) in [8, 4, 2].into_iter().enumerate() {
        for first in (0..8).step_by(width) {
            cuts[first + width / 2] = cuts[first] + halve(&mut items[cuts[first]..cuts[first + width]], round);
        }
    }
    cuts
}

fn cut_into_octants(items: &mut [Item], cube: Cube) -> [usize; 9] {
    let middle = cube.octant(7).corner;
    cut(items, |group, axis| {
        let mut lower = 0;
        for index in 0..group.len() {
            let is_lower = place(&group[index], axis) <= middle[axis];
            group.swap(lower, index);
            lower += usize::from(is_lower);
        }
        lower
    })
}

/// Groups come in whole subtrees, so that all nodes but the last of each level are full.
fn cut_at_medians(items: &mut [Item]) -> [usize; 9] {
    if items.len() <= 8 {
        return std::array::from_fn(|lane| lane.min(items.len()));
    }
    let subtree = 8usize.pow((items.len() - 1).ilog(8));
    cut(items, |group, _| {
        if group.len() <= subtree {
            return group.len();
        }
        let [low, high] = spread(group.iter().step_by(group.len().div_ceil(32)));
        let length = |axis: &usize| (high[*axis] - low[*axis]).to_bits();
        let axis = (0..3).max_by_key(length).unwrap_or(0);
        let half = group.len().div_ceil(subtree).div_ceil(2) * subtree;
        group.select_nth_unstable_by(half, |a, b| place(a, axis).total_cmp(&place(b, axis)));
        half
    })
}
