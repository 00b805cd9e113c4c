//! Divides the touching bodies into blocks that share no contact. Each is solved to the end while it is in the cache,
//! and several at once on threads. The division does not depend on the threads, so neither does any result.

use crate::base::slice;
use crate::base::tolerance::LEAST_CONTACTS;
use crate::contact::{Contacts, Plans};
use crate::island::Islands;
use muro_geometry::Dim;
use std::ops::Range;

#[derive(Debug, Default)]
pub(super) struct Blocks {
    /// The ranks of the bodies that have contacts, block by block, and in order within each.
    ranks: Vec<u32>,
    ranges: Vec<Range<u32>>,
    /// By rank: where it stands in its block.
    places: Vec<u32>,

    /// By rank: the number of its block, and before that, at a heap's root, the number of the heap's contacts.
    numbers: Vec<u32>,
}

impl Blocks {
    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    pub fn ranks(&self, block: usize) -> &[u32] {
        slice(&self.ranks, &self.ranges[block])
    }

    #[inline(always)]
    pub fn place(&self, rank: usize) -> u32 {
        self.places[rank]
    }

    pub fn divide<D: Dim>(&mut self, plans: &Plans<D>, contacts: &Contacts, islands: &Islands) {
        let count = plans.list.len();
        self.numbers.clear();
        self.numbers.resize(count, 0);
        self.ranges.clear();
        self.ranges.push(0..0);
        if contacts.list.len() >= 2 * LEAST_CONTACTS as usize {
            self.number_heaps(contacts, islands);
        }
        self.places.clear();
        self.places.extend(self.numbers.iter().enumerate().map(|(rank, &block)| {
            if !plans.list[rank].crowded && contacts.range(rank).is_empty() {
                return u32::MAX;
            }
            self.ranges[block as usize].end += 1;
            self.ranges[block as usize].end - 1
        }));
        let mut total = 0;
        for range in &mut self.ranges {
            (*range, total) = (total..total + range.end, total + range.end);
        }
        self.ranks.resize(total as usize, 0);
        for (rank, &place) in self.places.iter().enumerate().filter(|(_, place)| **place != u32::MAX) {
            self.ranks[(self.ranges[self.numbers[rank] as usize].start + place) as usize] = rank as u32;
        }
    }

    fn number_heaps(&mut self, contacts: &Contacts, islands: &Islands) {
        let count = self.numbers.len();

        (0..count).for_each(|rank| self.numbers[islands.root(rank)] += contacts.range(rank).len() as u32);
        let mut taken = 0;
        for rank in 0..count {
            let root = islands.root(rank);
            if root < rank {
                self.numbers[rank] = self.numbers[root];
                continue;
            }
            if taken >= LEAST_CONTACTS && self.numbers[rank] > 0 {
                self.ranges.push(0..0);
                taken = 0;
            }
            taken += std::mem::replace(&mut self.numbers[rank], self.ranges.len() as u32 - 1);
        }
    }
}
