//! An unbounded uniform grid, kept as a hash table of its occupied cells.
//!
//! A box is entered in every cell that it touches. One that would touch many goes to a coarser level instead, whose
//! cells are four times as long as those of the level below.

use super::frame::median;
use super::{GridOptions, resize};
use crate::{Aabb, Dim, Vector};

/// A box is entered in at most this many cells along an axis.
const WIDEST: i64 = 3;
/// Cell coordinates are clamped to this, so that their differences fit.
const LAST_CELL: f64 = (1u64 << 61) as f64;
/// At the last level all space is three cells wide.
const LEVELS: usize = 32;

/// How space is cut into cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lattice {
    pub cell_size: f64,
    pub ignored_axis: Option<usize>,
}

impl Lattice {
    #[inline]
    pub fn cell<V: Vector>(&self, position: V) -> [i64; 3] {
        std::array::from_fn(|axis| {
            if axis >= V::LEN || self.ignored_axis == Some(axis) {
                return 0;
            }
            let exact = (position.at(axis) / self.cell_size).clamp(-LAST_CELL, LAST_CELL);
            let towards_zero = exact as i64;
            towards_zero - i64::from(towards_zero as f64 > exact)
        })
    }

    #[inline]
    pub fn block<D: Dim>(&self, bounds: &Aabb<D>) -> Block {
        Block { first: self.cell(bounds.min), last: self.cell(bounds.max) }
    }
}

/// The cells from `first` to `last`, both included.
#[derive(Clone, Copy)]
pub struct Block {
    pub first: [i64; 3],
    pub last: [i64; 3],
}

impl Block {
    #[inline]
    fn at_level(&self, level: usize) -> Self {
        Self { first: self.first.map(|cell| cell >> (2 * level)), last: self.last.map(|cell| cell >> (2 * level)) }
    }

    #[inline]
    pub fn count(&self) -> f64 {
        (0..3).map(|axis| (self.last[axis] - self.first[axis] + 1) as f64).product()
    }

    /// Visits each cell, with a bit set for each axis along which it is not the first.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut([i64; 3], u8)) {
        let Self { first, last } = *self;
        for z in first[2]..last[2] + 1 {
            for y in first[1]..last[1] + 1 {
                for x in first[0]..last[0] + 1 {
                    visit(
                        [x, y, z],
                        u8::from(x > first[0]) | u8::from(y > first[1]) << 1 | u8::from(z > first[2]) << 2,
                    );
                }
            }
        }
    }
}

/// A cell and its level. Cells 2³² apart share a name, which only adds candidates.
#[derive(Clone, Copy, Default, PartialEq)]
struct CellName([u32; 4]);

impl CellName {
    #[inline]
    fn new([x, y, z]: [i64; 3], level: usize) -> Self {
        Self([x as u32, y as u32, z as u32, level as u32])
    }

    /// `buckets` is a power of two. Neighbours along x get neighbouring buckets, which share cache lines.
    #[inline]
    fn bucket(self, buckets: usize) -> usize {
        let [x, y, z, level] = self.0.map(u64::from);
        let mix = |hash: u64, part: u64| (hash.rotate_left(29) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mix(mix(mix(level, x >> 3), y), z) >> 32) + (x & 7)) as usize & (buckets - 1)
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    cell: CellName,
    key: u32,
    /// The axes along which the box began in an earlier cell. Of all the cells that two boxes share, there is
    /// exactly one in which they have no such axis in common, and only that one reports them.
    continued: u8,
}

#[derive(Clone, Default)]
pub struct Grid<D: Dim> {
    pub lattice: Lattice,
    bounds: [D::Vector; 2],
    /// The keys of each level.
    levels: Vec<Vec<u32>>,
    /// Bucket `b` holds `entries[starts[b]..starts[b + 1]]`.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    unsorted: Vec<Entry>,
}

impl<D: Dim> Grid<D> {
    pub fn bounds(&self) -> Aabb<D> {
        Aabb { min: self.bounds[0], max: self.bounds[1] }
    }

    /// A good length for one leg of a long path.
    pub fn stride(&self) -> f64 {
        let finest = self.levels.iter().position(|keys| !keys.is_empty()).unwrap_or(0);
        self.lattice.cell_size * (1u64 << (2 * finest)) as f64
    }

    pub fn build(&mut self, options: GridOptions, keys: &[u32], boxes: &[Aabb<D>]) {
        let cell_size = options.cell_size.unwrap_or_else(|| fitting_cell_size(options, keys, boxes));
        self.lattice = Lattice { cell_size, ignored_axis: options.ignored_axis };
        self.levels.iter_mut().for_each(Vec::clear);
        self.unsorted.clear();
        let mut all = Aabb::empty();
        for &key in keys {
            all = all.union(&boxes[key as usize]);
            let (mut block, mut level) = (self.lattice.block(&boxes[key as usize]), 0);
            while level + 1 < LEVELS && (0..D::N).any(|axis| block.last[axis] - block.first[axis] >= WIDEST) {
                (block, level) = (block.at_level(1), level + 1);
            }
            if level >= self.levels.len() {
                self.levels.resize(level + 1, Vec::new());
            }
            self.levels[level].push(key);
            block.for_each(|cell, continued| {
                self.unsorted.push(Entry { cell: CellName::new(cell, level), key, continued })
            });
        }
        self.bounds = [all.min, all.max];
        self.sort_into_buckets();
    }

    fn sort_into_buckets(&mut self) {
        let buckets = self.unsorted.len().next_power_of_two();
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        self.unsorted.iter().for_each(|entry| self.starts[entry.cell.bucket(buckets)] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        resize(&mut self.entries, self.unsorted.len());
        for entry in &self.unsorted {
            let start = &mut self.starts[entry.cell.bucket(buckets)];
            *start -= 1;
            self.entries[*start as usize] = *entry;
        }
    }

    pub fn near(&self, bounds: &Aabb<D>, offer: &mut impl FnMut(u32)) -> u64 {
        if !bounds.overlaps(&self.bounds()) {
            return 1;
        }
        let within = Aabb::<D> { min: bounds.min.max(self.bounds[0]), max: bounds.max.min(self.bounds[1]) };
        self.search(self.lattice.block(&within), 0, offer)
    }

    /// Offers the keys in a block of cells, from `first_level` up.
    fn search(&self, block: Block, first_level: usize, offer: &mut impl FnMut(u32)) -> u64 {
        let mut tests = 0;
        let mut offer = |key| {
            tests += 1;
            offer(key);
        };
        for (level, keys) in self.levels.iter().enumerate().skip(first_level).filter(|(_, keys)| !keys.is_empty()) {
            let block = block.at_level(level);
            if block.count() >= keys.len() as f64 {
                keys.iter().copied().for_each(&mut offer);
                continue;
            }
            block.for_each(|cell, continued| {
                let name = CellName::new(cell, level);
                let bucket = name.bucket(self.starts.len() - 1);
                for entry in &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize] {
                    if entry.cell == name && entry.continued & continued == 0 {
                        offer(entry.key);
                    }
                }
            });
        }
        tests
    }

    pub fn pairs(&self, boxes: &[Aabb<D>], found: &mut Vec<[u32; 2]>) -> u64 {
        let mut tests = 0;
        let mut test = |a: u32, b: u32| {
            tests += 1;
            if boxes[a as usize].overlaps(&boxes[b as usize]) {
                found.push([a, b]);
            }
        };
        for (index, a) in self.entries.iter().enumerate() {
            let end = self.starts[a.cell.bucket(self.starts.len() - 1) + 1] as usize;
            for b in &self.entries[index + 1..end] {
                if (a.cell == b.cell) & (a.continued & b.continued == 0) {
                    test(a.key, b.key);
                }
            }
        }
        let coarsest = self.levels.iter().rposition(|keys| !keys.is_empty()).unwrap_or(0);
        for (level, keys) in self.levels[..coarsest].iter().enumerate() {
            for &key in keys {
                self.search(self.lattice.block(&boxes[key as usize]), level + 1, &mut |other| test(key, other));
            }
        }
        tests
    }
}

/// A power of two, so that it seldom changes: two to four times a typical box, or for points, a fraction of their
/// typical distance from the middle.
fn fitting_cell_size<D: Dim>(options: GridOptions, keys: &[u32], boxes: &[Aabb<D>]) -> f64 {
    let counted = D::Vector::from_fn(|axis| if options.ignored_axis == Some(axis) { 0.0 } else { 1.0 });
    let middle = D::Vector::from_fn(|axis| median(keys, |key| boxes[key as usize].min.at(axis)));
    let size = median(keys, |key| (boxes[key as usize].half() * counted).max_element()) * 8.0;
    let spread = median(keys, |key| ((boxes[key as usize].min - middle).abs() * counted).max_element());
    let wanted = if size > 0.0 { size } else { spread / (keys.len() as f64).sqrt() };
    const EXPONENT: u64 = 0x7ff << 52;
    if wanted > 0.0 { f64::from_bits(wanted.clamp(1e-15, 1e15).to_bits() & EXPONENT) } else { 1.0 }
}
