//! The order in which the bodies of a sparse system are eliminated, and the blocks that its factor then has.
//!
//! The body with the fewest neighbours goes first (Tinney and Walker, 1967). So a column or a tree gains no block, and
//! costs as much as it has bodies.

use crate::base::slice;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

const UNPLACED: u32 = u32::MAX;

/// Bodies go by their *place* in the order, once it has been found.
#[derive(Debug, Default)]
pub(crate) struct Pattern {
    /// By body.
    places: Vec<u32>,
    /// For each block above the diagonal, its column. The blocks of a row follow one another, in order.
    columns: Vec<u32>,
    /// By place.
    rows: Vec<Range<u32>>,
    /// By body, while it has no place.
    neighbours: Vec<Vec<u32>>,
    waiting: BinaryHeap<Reverse<(u32, u32)>>,
    /// The pairs that it was last asked for, and the work of their factor if it has arranged them. Joints ask for the same in
    /// every step.
    pairs: Vec<[u32; 2]>,
    work: Option<usize>,
    asked: Vec<[u32; 2]>,
}

impl Pattern {
    /// Orders `count` bodies that are joined in `pairs`. It gives up, and returns false, once factoring would take more
    /// than `most_work` products of blocks.
    pub fn arrange(&mut self, count: usize, pairs: impl Iterator<Item = [u32; 2]>, most_work: usize) -> bool {
        self.asked.clear();
        self.asked.extend(pairs);
        self.asked.dedup();
        if let Some(work) = self.work.filter(|_| self.places.len() == count && self.asked == self.pairs) {
            return work <= most_work;
        }
        std::mem::swap(&mut self.asked, &mut self.pairs);
        self.work = None;
        self.connect(count);
        let mut work = 0;
        while let Some(Reverse((degree, body))) = self.waiting.pop() {
            if self.places[body as usize] == UNPLACED && self.neighbours[body as usize].len() == degree as usize {
                work += degree as usize * (degree as usize + 1) / 2;
                if work > most_work {
                    return false;
                }
                self.eliminate(body);
            }
        }
        self.columns.iter_mut().for_each(|column| *column = self.places[*column as usize]);
        self.rows.iter().for_each(|row| self.columns[row.start as usize..row.end as usize].sort_unstable());
        self.work = Some(work);
        true
    }

    fn connect(&mut self, count: usize) {
        self.neighbours.resize_with(self.neighbours.len().max(count), Vec::new);
        self.neighbours[..count].iter_mut().for_each(Vec::clear);
        for &[a, b] in &self.pairs {
            if !self.neighbours[a as usize].contains(&b) {
                self.neighbours[a as usize].push(b);
                self.neighbours[b as usize].push(a);
            }
        }
        self.places.clear();
        self.places.resize(count, UNPLACED);
        self.columns.clear();
        self.rows.clear();
        self.waiting.clear();
        self.waiting.extend((0..count).map(|body| Reverse((self.neighbours[body].len() as u32, body as u32))));
    }

    /// Gives a body the next place, and joins its neighbours to one another.
    fn eliminate(&mut self, body: u32) {
        let first = self.columns.len();
        self.places[body as usize] = self.rows.len() as u32;
        self.columns.extend_from_slice(&self.neighbours[body as usize]);
        self.rows.push(first as u32..self.columns.len() as u32);
        for &next in &self.columns[first..] {
            let own = &mut self.neighbours[next as usize];
            own.retain(|&other| other != body);
            for &other in &self.columns[first..] {
                if other != next && !own.contains(&other) {
                    own.push(other);
                }
            }
            self.waiting.push(Reverse((own.len() as u32, next)));
        }
    }

    #[inline(always)]
    pub fn place(&self, body: u32) -> u32 {
        self.places[body as usize]
    }

    pub fn block_count(&self) -> usize {
        self.columns.len()
    }

    /// The blocks above the diagonal in a row.
    #[inline(always)]
    pub fn blocks(&self, row: usize) -> Range<usize> {
        self.rows[row].start as usize..self.rows[row].end as usize
    }

    #[inline(always)]
    pub fn column(&self, block: usize) -> usize {
        self.columns[block] as usize
    }

    /// The block of two places that are joined, the earlier first.
    #[inline]
    pub fn block(&self, row: u32, column: u32) -> u32 {
        let blocks = &self.rows[row as usize];
        blocks.start + slice(&self.columns, blocks).partition_point(|&other| other < column) as u32
    }
}
