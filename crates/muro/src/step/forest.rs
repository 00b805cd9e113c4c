//! Sets of ranks that are joined two at a time: a union-find forest.

#[derive(Debug, Default)]
pub(super) struct Forest {
    parents: Vec<u32>,
}

impl Forest {
    /// Starts again with each of `count` ranks on its own.
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    /// The lowest rank of a rank's set.
    #[inline]
    pub fn root(&mut self, mut rank: usize) -> usize {
        while self.parents[rank] as usize != rank {
            self.parents[rank] = self.parents[self.parents[rank] as usize];
            rank = self.parents[rank] as usize;
        }
        rank
    }

    /// Joins two ranks' sets. Returns the root that stays, and the other.
    #[inline]
    pub fn join(&mut self, a: usize, b: usize) -> [usize; 2] {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
        [a.min(b), a.max(b)]
    }
}
