//! Which bodies belong together. It is worked out once in a step, for the solver and for sleep.

use crate::base::{UnionFind, slice};
use crate::contact::{Contacts, Plans};
use muro_geometry::Dim;
use std::ops::Range;

/// The bodies that have contacts, in islands. Those are numbered in the order of their roots: their lowest ranks.
#[derive(Debug, Default)]
pub(crate) struct Islands {
    sets: UnionFind,
    /// By rank: its island's number, if it has one, and its place in that.
    numbers: Vec<u32>,
    places: Vec<u32>,
    /// Island by island, and in order within each.
    ranks: Vec<u32>,
    /// By number: its part of `ranks`, and how many contacts it has.
    list: Vec<(Range<u32>, u32)>,
}

const NO_ISLAND: u32 = u32::MAX;

impl Islands {
    pub fn connect<D: Dim>(&mut self, plans: &Plans<D>, contacts: &Contacts) {
        self.numbers.clear();
        self.places.clear();
        self.list.clear();
        if contacts.list.is_empty() && contacts.joined.is_empty() {
            return;
        }
        self.sets.reset(plans.list.len());
        contacts.joined.iter().for_each(|&[a, b]| self.sets.join(a as usize, b as usize));
        for (rank, plan) in plans.list.iter().enumerate() {
            let owned = contacts.range(rank).len() as u32;
            let root = self.sets.root(rank);
            let number = match root < rank {
                true => self.numbers[root],
                false if plan.crowded || (owned > 0 && !plan.is_character) => {
                    self.list.push((0..0, 0));
                    self.list.len() as u32 - 1
                }
                false => NO_ISLAND,
            };
            self.numbers.push(number);
            self.places.push(self.list.get(number as usize).map_or(0, |island| island.0.end));
            if let Some((ranks, count)) = self.list.get_mut(number as usize) {
                ranks.end += 1;
                *count += owned;
            }
        }
        let mut total = 0;
        for (ranks, _) in &mut self.list {
            *ranks = total..total + ranks.end;
            total = ranks.end;
        }
        self.ranks.resize(total as usize, 0);
        for (rank, &number) in self.numbers.iter().enumerate().filter(|(_, number)| **number != NO_ISLAND) {
            self.ranks[(self.list[number as usize].0.start + self.places[rank]) as usize] = rank as u32;
        }
    }

    pub fn count(&self) -> u32 {
        self.list.len() as u32
    }

    #[inline]
    pub fn ranks(&self, island: u32) -> &[u32] {
        slice(&self.ranks, &self.list[island as usize].0)
    }

    pub fn contact_count(&self, island: u32) -> u32 {
        self.list[island as usize].1
    }

    /// Where a rank stands among its island's.
    #[inline(always)]
    pub fn place(&self, rank: usize) -> u32 {
        self.places[rank]
    }

    /// The root of a rank's island. A body without contacts is its own.
    #[inline(always)]
    pub fn root(&self, rank: usize) -> usize {
        let island = self.numbers.get(rank).and_then(|&number| self.list.get(number as usize));
        island.map_or(rank, |(ranks, _)| self.ranks[ranks.start as usize] as usize)
    }
}
