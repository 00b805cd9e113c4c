//! Which bodies belong together. It is worked out once in a step, for the solver and for sleep.

use crate::base::UnionFind;
use crate::contact::Contacts;

/// The islands of one step. Each goes by its root: the lowest rank in it.
#[derive(Debug, Default)]
pub(crate) struct Islands {
    sets: UnionFind,
    /// By rank.
    roots: Vec<u32>,
}

impl Islands {
    pub fn connect(&mut self, ranks: usize, contacts: &Contacts) {
        self.roots.clear();
        if !contacts.joined.is_empty() {
            self.sets.reset(ranks);
            contacts.joined.iter().for_each(|&[a, b]| self.sets.join(a as usize, b as usize));
            self.roots.extend((0..ranks).map(|rank| self.sets.root(rank) as u32));
        }
    }

    /// A body that was given its rank later in the step is an island of its own.
    #[inline(always)]
    pub fn root(&self, rank: usize) -> usize {
        self.roots.get(rank).map_or(rank, |&root| root as usize)
    }
}
