//! Finds the boxes of the columns that lie near other boxes.

use super::hits::{Hits, unpack};
use super::{Columns, Entry};
use crate::simd::*;
use crate::{Aabb, Dim, with_simd};

/// How many stretches are fetched from memory together.
const BATCH: usize = 64;

/// A box, and the cells of one column that it may overlap.
#[derive(Clone, Copy, Default)]
struct Stretch {
    probe: Entry,
    start: u32,
    end: u32,
}

impl<D: Dim> Columns<D> {
    /// Offers the keys near `bounds`, but for those left out.
    #[inline]
    pub fn near(&self, bounds: &Aabb<D>, offer: &mut impl FnMut(u32)) {
        with_simd!(simd => self.stretches(simd, 0, bounds, #[inline(always)] |stretch| {
            let [start, end] = self.entry_range(&stretch);
            for entry in &self.entries[start..end] {
                if stretch.probe.meets(simd, entry) {
                    offer(entry.key());
                }
            }
        }));
    }

    /// Adds a pair `[key, other]` for each box that overlaps the box of one of `keys`, but for those left out. Large
    /// columns are mostly out of the cache, and this waits for many parts of them at once. Returns the number of tests.
    pub fn near_each(&self, keys: &[u32], boxes: &[Aabb<D>], found: &mut Vec<[u32; 2]>) -> u64 {
        let (mut batch, mut count, mut tests) = ([Stretch::default(); BATCH], 0, 0);
        with_simd!(simd => {
            for (index, &key) in keys.iter().enumerate() {
                prefetch(keys.get(index + 12).map(|&key| &boxes[key as usize]), usize::MAX);
                self.stretches(simd, key, &boxes[key as usize], #[inline(always)] |stretch| {
                    batch[count % BATCH] = stretch;
                    count += 1;
                    if count == BATCH {
                        tests += self.test_batch(simd, &batch, boxes, found);
                        count = 0;
                    }
                });
            }
            tests + self.test_batch(simd, &batch[..count], boxes, found)
        })
    }

    #[inline(always)]
    fn stretches<S: Simd>(&self, simd: S, key: u32, bounds: &Aabb<D>, mut visit: impl FnMut(Stretch)) {
        if !bounds.overlaps(&self.bounds()) {
            return;
        }
        let layout = &self.layout;
        let (probe, [first, last]) = layout.place(simd, key, bounds);
        for z in first[2]..last[2] + 1 {
            for y in first[1]..last[1] + 1 {
                let column = layout.column(y, z);
                let from = layout.cell(0, probe.min(0).saturating_sub(self.longest[column as usize]));
                let row = column * layout.counts[0];
                visit(Stretch { probe: probe.continued_to(first, y, z), start: row + from, end: row + last[0] + 1 });
            }
        }
    }

    #[inline(always)]
    fn entry_range(&self, stretch: &Stretch) -> [usize; 2] {
        [self.starts[stretch.start as usize] as usize, self.starts[stretch.end as usize] as usize]
    }

    #[inline(always)]
    fn test_batch<S: Simd>(&self, simd: S, batch: &[Stretch], boxes: &[Aabb<D>], found: &mut Vec<[u32; 2]>) -> u64 {
        let (mut ranges, mut tests) = ([[0; 2]; BATCH], 0);
        ranges.iter_mut().zip(batch).for_each(|(range, stretch)| *range = self.entry_range(stretch));
        for &[start, end] in &ranges[..batch.len()] {
            tests += end - start;
            prefetch_at(self.entries.as_ptr().wrapping_add(start).cast(), 24 * size_of::<Entry>());
        }
        let (mut hits, mut noted, probe) = ([Hits::default(); BATCH], 0, |index: usize| &batch[index].probe);
        for (index, (stretch, [start, end])) in batch.iter().zip(ranges).enumerate() {
            for (block, entries) in self.entries[start..end].chunks(32).enumerate() {
                let mut lanes = 0;
                for entry in entries.iter().rev() {
                    lanes = 2 * lanes + u32::from(stretch.probe.meets(simd, entry));
                }
                hits[noted % BATCH] = Hits { index: index as u32, first: (start + 32 * block) as u32, lanes };
                noted += usize::from(lanes != 0);
                if noted == BATCH {
                    unpack(simd, &mut hits, probe, (&self.entries, boxes), found);
                    noted = 0;
                }
            }
        }
        unpack(simd, &mut hits[..noted], probe, (&self.entries, boxes), found);
        tests as u64
    }
}
