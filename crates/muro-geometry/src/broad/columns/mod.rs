//! A grid of columns that run along x, each with its boxes sorted along it: sweep and prune, many times over.
//!
//! A box is entered in every column that it touches. Columns are several boxes wide, so most are in one, and sizes
//! may differ widely before a box has to be filed elsewhere. One counting sort builds it all.

mod entry;
mod hits;
mod layout;
mod search;
mod sweep;

use super::resize;
use crate::simd::Simd;
use crate::{Aabb, Dim, with_simd};
use entry::Entry;
use layout::Layout;
use sweep::Fields;

/// A box that touches more columns than this is left out.
const MOST_COLUMNS: u32 = 64;
/// So is one that spans more cells along x, since a query must look back by the longest box of a column.
const LONGEST: u32 = 256;
/// The columns do not suit boxes that share their cell with more than this many on average.
const CROWD: u64 = 96;

#[derive(Clone, Default)]
pub struct Columns<D: Dim> {
    layout: Layout<D>,
    /// The corners of a box around all that was offered, left out or not.
    corners: [D::Vector; 2],
    /// By the cell of their lower end. Cell `c` holds `entries[starts[c]..starts[c + 1]]`.
    entries: Vec<Entry>,
    starts: Vec<u32>,
    /// By column: the length of its longest box.
    longest: Vec<u16>,
    /// The keys of the boxes that are too large for the columns.
    pub left_out: Vec<u32>,
    unsorted: Vec<Entry>,
    /// The cell of each unsorted entry.
    cells: Vec<u32>,
    /// The unsorted entries that are long or touch several columns.
    wide: Vec<u32>,
    /// The position of each unsorted entry in its cell, and then in `entries`.
    places: Vec<u32>,
    fields: Fields,
}

impl<D: Dim> Columns<D> {
    pub fn bounds(&self) -> Aabb<D> {
        Aabb { min: self.corners[0], max: self.corners[1] }
    }

    pub fn stride(&self) -> f64 {
        self.layout.stride()
    }

    /// Returns whether columns suit these boxes. If not, they are unusable.
    pub fn build(&mut self, keys: &[u32], boxes: &[Aabb<D>]) -> bool {
        self.layout = Layout::fit(keys, boxes);
        with_simd!(simd => self.enter_first_columns(simd, keys, boxes));
        self.enter_other_columns();
        if self.left_out.len() > keys.len() / 4 || self.count_cells() > CROWD * keys.len() as u64 {
            return false;
        }
        self.sort();
        true
    }

    fn cell_count(&self) -> u32 {
        self.layout.counts.iter().product()
    }

    #[inline(always)]
    fn enter_first_columns<S: Simd>(&mut self, simd: S, keys: &[u32], boxes: &[Aabb<D>]) {
        resize(&mut self.unsorted, keys.len());
        resize(&mut self.cells, keys.len());
        resize(&mut self.wide, keys.len());
        let (layout, wide) = (self.layout, &mut self.wide[..]);
        let (mut all, mut wide_count) = (Aabb::empty(), 0);
        for (index, ((entry, cell), &key)) in self.unsorted.iter_mut().zip(&mut self.cells).zip(keys).enumerate() {
            let bounds = &boxes[key as usize];
            all = all.union(bounds);
            let (placed, [first, last]) = layout.place(simd, key, bounds);
            *entry = placed;
            *cell = layout.column(first[1], first[2]) * layout.counts[0] + first[0];
            wide[wide_count] = index as u32;
            wide_count += usize::from((first[1] != last[1]) | (first[2] != last[2]) | (last[0] - first[0] > LONGEST));
        }
        self.wide.truncate(wide_count);
        self.corners = [all.min, all.max];
    }

    fn enter_other_columns(&mut self) {
        let (layout, nowhere) = (self.layout, self.cell_count());
        self.left_out.clear();
        for &index in &self.wide {
            let entry = self.unsorted[index as usize];
            let [first, last] = layout.cells(&entry);
            let columns = (last[1] - first[1] + 1) * (last[2] - first[2] + 1);
            if columns > MOST_COLUMNS || last[0] - first[0] > LONGEST {
                self.left_out.push(entry.key());
                self.cells[index as usize] = nowhere;
                continue;
            }
            let (mut y, mut z) = (first[1], first[2]);
            for _ in 1..columns {
                (y, z) = std::hint::select_unpredictable(y == last[1], (first[1], z + 1), (y + 1, z));
                self.unsorted.push(entry.continued_to(first, y, z));
                self.cells.push(layout.column(y, z) * layout.counts[0] + first[0]);
            }
        }
    }

    /// Leaves in `starts` where each cell starts. Returns the number of pairs that share a cell.
    fn count_cells(&mut self) -> u64 {
        let length = self.cell_count() as usize + 1;
        self.starts.clear();
        resize(&mut self.starts, length);
        let (counts, mut shared, mut total) = (&mut self.starts[..], 0, 0);
        resize(&mut self.places, self.cells.len());
        for (place, &cell) in self.places.iter_mut().zip(&self.cells) {
            *place = counts[cell as usize];
            counts[cell as usize] += 1;
        }
        for count in counts {
            shared += u64::from(*count) * u64::from(*count);
            (*count, total) = (total, total + *count);
        }
        let left_out = self.left_out.len() as u64;
        (shared - left_out * left_out) / 2
    }

    /// In two passes, so that no store's address waits for a load that misses the cache.
    fn sort(&mut self) {
        resize(&mut self.entries, self.unsorted.len());
        let (starts, entries) = (&self.starts[..], &mut self.entries[..]);
        self.places.iter_mut().zip(&self.cells).for_each(|(place, &cell)| *place += starts[cell as usize]);
        self.places.iter().zip(&self.unsorted).for_each(|(&place, entry)| entries[place as usize] = *entry);
        let cells = self.layout.counts[0] as usize;
        self.longest.clear();
        self.longest.extend((0..(starts.len() - 1) / cells).map(|column| {
            let entries = &entries[starts[column * cells] as usize..starts[(column + 1) * cells] as usize];
            entries.iter().fold(0, |longest, entry| (entry.max(0) - entry.min(0)).max(longest))
        }));
    }
}
