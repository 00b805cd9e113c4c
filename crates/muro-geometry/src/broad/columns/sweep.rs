//! Tests each box of a column against the sixteen after it at once.
//!
//! Whether a test hits cannot be predicted, so hits are noted and unpacked without branching on them.

use super::{Columns, Entry};
use crate::broad::resize;
use crate::simd::*;
use crate::{Aabb, Dim, with_simd};

const LANES: usize = 16;
/// How many tests' hits are unpacked together.
const BATCH: usize = 256;

/// One column field by field, with room for a load that starts after its last entry.
#[derive(Clone, Default)]
pub struct Scratch {
    /// The lower sides, the upper sides, and the axes along which a box is continued.
    fields: [Vec<u16>; 7],
}

impl Scratch {
    #[inline(always)]
    fn fill(&mut self, entries: &[Entry]) -> [&[u16]; 7] {
        let length = entries.len() + LANES;
        if self.fields[0].len() < length {
            self.fields.iter_mut().for_each(|field| resize(field, length));
        }
        let [min_x, min_y, min_z, max_x, max_y, max_z, continued] = &mut self.fields;
        let count = entries.len();
        let (min_x, min_y, min_z) = (&mut min_x[..count], &mut min_y[..count], &mut min_z[..count]);
        let (max_x, max_y, max_z) = (&mut max_x[..count], &mut max_y[..count], &mut max_z[..count]);
        for (index, (entry, continued)) in entries.iter().zip(&mut continued[..count]).enumerate() {
            [min_x[index], min_y[index], min_z[index], _, max_x[index], max_y[index], max_z[index], _] = entry.0;
            *continued = entry.continued();
        }
        let [a, b, c, d, e, f, g] = &self.fields;
        [&a[..length], &b[..length], &c[..length], &d[..length], &e[..length], &f[..length], &g[..length]]
    }
}

/// The entries from `first` on that entry `index` hit, one bit each.
#[derive(Clone, Copy, Default)]
struct Hits {
    index: u32,
    first: u32,
    lanes: u32,
}

/// Each round takes one pair from every set of hits, and keeps the sets that have more.
#[inline(always)]
fn unpack<D: Dim, S: Simd>(
    simd: S,
    mut hits: &mut [Hits],
    entries: &[Entry],
    boxes: &[Aabb<D>],
    found: &mut Vec<[u32; 2]>,
) {
    while !hits.is_empty() {
        for hit in hits.iter() {
            let (a, b) = (&entries[hit.index as usize], &entries[(hit.first + hit.lanes.trailing_zeros()) as usize]);
            if !a.ties(simd, b, D::N) || boxes[a.key() as usize].overlaps(&boxes[b.key() as usize]) {
                found.push([a.key(), b.key()]);
            }
        }
        let mut kept = 0;
        for index in 0..hits.len() {
            let hit = Hits { lanes: hits[index].lanes & (hits[index].lanes - 1), ..hits[index] };
            hits[kept] = hit;
            kept += usize::from(hit.lanes != 0);
        }
        hits = &mut hits[..kept];
    }
}

impl<D: Dim> Columns<D> {
    /// Adds the pairs among the boxes that were not left out. Returns the number of box tests.
    pub fn pairs(&mut self, boxes: &[Aabb<D>], found: &mut Vec<[u32; 2]>) -> u64 {
        with_simd!(simd => self.sweep(simd, boxes, found))
    }

    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, boxes: &[Aabb<D>], found: &mut Vec<[u32; 2]>) -> u64 {
        let (layout, cells) = (self.layout, self.layout.counts[0] as usize);
        let (mut hits, mut noted, mut tests) = ([Hits::default(); BATCH], 0, 0);
        for starts in self.starts.windows(cells + 1).step_by(cells) {
            let offset = starts[0] as usize;
            let column = &self.entries[offset..starts[cells] as usize];
            let fields = self.scratch.fill(column);
            for (index, entry) in column.iter().enumerate() {
                let end = starts[layout.cell(0, entry.max(0)) as usize + 1] as usize - offset;
                let mut next = index + 1;
                tests += end - next;
                loop {
                    let lanes = Self::lanes_hit(simd, &fields, index, next) & ((1 << (end - next).min(LANES)) - 1);
                    hits[noted % BATCH] = Hits { index: (offset + index) as u32, first: (offset + next) as u32, lanes };
                    noted += usize::from(lanes != 0);
                    if noted == BATCH {
                        unpack(simd, &mut hits, &self.entries, boxes, found);
                        noted = 0;
                    }
                    next += LANES;
                    if next >= end {
                        break;
                    }
                }
            }
        }
        unpack(simd, &mut hits[..noted], &self.entries, boxes, found);
        tests as u64
    }

    /// Which of the entries from `first` on make a pair with entry `index` in this column.
    #[inline(always)]
    fn lanes_hit<S: Simd>(simd: S, fields: &[&[u16]; 7], index: usize, first: usize) -> u32 {
        let lanes = first..first + LANES;
        let mut miss = u16x16::from_slice(simd, &fields[6][lanes.clone()]) & fields[6][index];
        for axis in 0..D::N {
            let (min, max) = (fields[axis], fields[axis + 3]);
            miss |= u16x16::from_slice(simd, &min[lanes.clone()]).saturating_sub(max[index]);
            miss |= u16x16::splat(simd, min[index]).saturating_sub(u16x16::from_slice(simd, &max[lanes.clone()]));
        }
        miss.simd_eq(0).to_bitmask() as u32
    }
}
