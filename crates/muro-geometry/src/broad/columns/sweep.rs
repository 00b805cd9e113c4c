//! Tests each box of a column against the sixteen after it at once.

use super::hits::{Hits, unpack};
use super::{Columns, Entry};
use crate::broad::resize;
use crate::simd::*;
use crate::{Aabb, Dim, with_simd};

const LANES: usize = 16;
/// How many tests' hits are unpacked together.
const BATCH: usize = 256;

/// One column's entries lane by lane, with room for a load that starts after the last.
pub type Fields = [Vec<u16>; 8];

/// Copies the entries into `fields`, eight by eight.
#[inline(always)]
fn transpose<'a, S: Simd>(simd: S, entries: &[Entry], fields: &'a mut Fields) -> [&'a [u16]; 8] {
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

impl<D: Dim> Columns<D> {
    /// Adds the pairs among the boxes that were not left out. Returns the number of box tests.
    pub fn pairs(&mut self, boxes: &[Aabb<D>], found: &mut Vec<[u32; 2]>) -> u64 {
        with_simd!(simd => self.sweep(simd, boxes, found))
    }

    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, boxes: &[Aabb<D>], found: &mut Vec<[u32; 2]>) -> u64 {
        let (layout, cells) = (self.layout, self.layout.counts[0] as usize);
        let (entries, fields) = (&self.entries[..], &mut self.fields);
        let (mut hits, mut noted, mut tests) = ([Hits::default(); BATCH], 0, 0);
        for starts in self.starts.windows(cells + 1).step_by(cells) {
            let offset = starts[0] as usize;
            let column = &entries[offset..starts[cells] as usize];
            let fields = transpose(simd, column, fields);
            for (index, entry) in column.iter().enumerate() {
                let end = starts[layout.cell(0, entry.max(0)) as usize + 1] as usize - offset;
                let mut next = index + 1;
                tests += end - next;
                loop {
                    let lanes = Self::lanes_hit(simd, &fields, index, next) & ((1 << (end - next).min(LANES)) - 1);
                    hits[noted % BATCH] = Hits { index: (offset + index) as u32, first: (offset + next) as u32, lanes };
                    noted += usize::from(lanes != 0);
                    if noted == BATCH {
                        unpack(simd, &mut hits, |index| &entries[index], (entries, boxes), found);
                        noted = 0;
                    }
                    next += LANES;
                    if next >= end {
                        break;
                    }
                }
            }
        }
        unpack(simd, &mut hits[..noted], |index| &entries[index], (entries, boxes), found);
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
