//! Tests each box of a column against the sixteen after it at once.
//!
//! Whether a test hits cannot be predicted, so hits are noted and unpacked without branching on them.

use super::{Columns, Entry};
use crate::broad::pairs::keep;
use crate::broad::resize;
use crate::simd::*;
use crate::{Aabb, Dim, with_simd};

const LANES: usize = 16;
/// How many tests' hits are unpacked together.
const BATCH: usize = 256;

#[derive(Clone, Default)]
pub struct Scratch {
    /// One column's entries lane by lane, with room for a load that starts after the last.
    fields: [Vec<u16>; 8],
    /// The pairs that 16 bits cannot decide.
    ties: Vec<[u32; 2]>,
}

/// Copies the entries into `fields`, eight by eight.
#[inline(always)]
fn transpose<'a, S: Simd>(simd: S, entries: &[Entry], fields: &'a mut [Vec<u16>; 8]) -> [&'a [u16]; 8] {
    let length = entries.len() + LANES;
    if fields[0].len() < length {
        fields.iter_mut().for_each(|field| resize(field, length));
    }
    let (blocks, rest) = entries.as_chunks::<8>();
    let mut last = [Entry::default(); 8];
    last[..rest.len()].copy_from_slice(rest);
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let mut rows = [u16x8::splat(simd, 0); 8];
        for (row, entry) in rows.iter_mut().zip(block) {
            *row = u16x8::load_array(simd, entry.0);
        }
        for _ in 0..3 {
            let before = rows;
            for row in 0..4 {
                (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + 4]);
            }
        }
        // Of the key's upper half only the axes along which a box is continued are of use here.
        rows[7] &= Entry::CONTINUED;
        for (row, field) in rows.iter().zip(fields.iter_mut()) {
            row.store_slice(&mut field[8 * index..][..8]);
        }
    }
    let mut slices: [&[u16]; 8] = [&[]; 8];
    for (slice, field) in slices.iter_mut().zip(fields) {
        *slice = &field[..length];
    }
    slices
}

/// The entries from `first` on that entry `index` hit, one bit each.
#[derive(Clone, Copy, Default)]
struct Hits {
    index: u32,
    first: u32,
    lanes: u32,
}

/// Each round drops the empty sets of hits, and takes one pair from each of the others.
#[inline(always)]
fn unpack<D: Dim, S: Simd>(
    simd: S,
    mut hits: &mut [Hits],
    entries: &[Entry],
    found: &mut Vec<[u32; 2]>,
    ties: &mut Vec<[u32; 2]>,
) {
    while !hits.is_empty() {
        let mut kept = 0;
        for index in 0..hits.len() {
            let hit = hits[index];
            hits[kept] = hit;
            kept += usize::from(hit.lanes != 0);
        }
        hits = &mut hits[..kept];
        for hit in hits.iter_mut() {
            let (a, b) = (&entries[hit.index as usize], &entries[(hit.first + hit.lanes.trailing_zeros()) as usize]);
            hit.lanes &= hit.lanes - 1;
            if a.ties(simd, b, D::N) { ties.push([a.key(), b.key()]) } else { found.push([a.key(), b.key()]) }
        }
    }
}

impl<D: Dim> Columns<D> {
    /// Adds the pairs among the boxes that were not left out. Returns the number of box tests.
    pub fn pairs(&mut self, boxes: &[Aabb<D>], found: &mut Vec<[u32; 2]>) -> u64 {
        let tests = with_simd!(simd => self.sweep(simd, found));
        keep(&mut self.scratch.ties, 0, |[a, b]| boxes[a as usize].overlaps(&boxes[b as usize]));
        found.append(&mut self.scratch.ties);
        tests
    }

    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, found: &mut Vec<[u32; 2]>) -> u64 {
        let (layout, cells) = (self.layout, self.layout.counts[0] as usize);
        let Scratch { fields, ties } = &mut self.scratch;
        let (mut hits, mut noted, mut tests) = ([Hits::default(); BATCH], 0, 0);
        for starts in self.starts.windows(cells + 1).step_by(cells) {
            let offset = starts[0] as usize;
            let column = &self.entries[offset..starts[cells] as usize];
            let fields = transpose(simd, column, fields);
            for (index, entry) in column.iter().enumerate() {
                let end = starts[layout.cell(0, entry.max(0)) as usize + 1] as usize - offset;
                let mut next = index + 1;
                tests += end - next;
                loop {
                    let lanes = Self::lanes_hit(simd, &fields, index, next) & ((1 << (end - next).min(LANES)) - 1);
                    hits[noted % BATCH] = Hits { index: (offset + index) as u32, first: (offset + next) as u32, lanes };
                    noted += 1;
                    if noted == BATCH {
                        unpack::<D, S>(simd, &mut hits, &self.entries, found, ties);
                        noted = 0;
                    }
                    next += LANES;
                    if next >= end {
                        break;
                    }
                }
            }
        }
        unpack::<D, S>(simd, &mut hits[..noted], &self.entries, found, ties);
        tests as u64
    }

    /// Which of the entries from `first` on make a pair with entry `index` in this column.
    #[inline(always)]
    fn lanes_hit<S: Simd>(simd: S, fields: &[&[u16]; 8], index: usize, first: usize) -> u32 {
        let lanes = first..first + LANES;
        let mut miss = u16x16::from_slice(simd, &fields[7][lanes.clone()]) & fields[7][index];
        for axis in 0..D::N {
            let (min, max) = (fields[axis], fields[axis + 4]);
            miss |= u16x16::from_slice(simd, &min[lanes.clone()]).saturating_sub(max[index]);
            miss |= u16x16::splat(simd, min[index]).saturating_sub(u16x16::from_slice(simd, &max[lanes.clone()]));
        }
        miss.simd_eq(0).to_bitmask() as u32
    }
}
