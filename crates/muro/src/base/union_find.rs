//! Sets of ranks that are joined two at a time: a union-find forest.

#[derive(Debug, Default)]
pub(crate) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Starts again with each of `count` ranks on its own.
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    /// The lowest rank of a rank's set.
    #[inline(always)]
    pub fn root(&mut self, rank: usize) -> usize {
        let parents = &mut self.parents[..];
        // Most ranks are within two steps of their root, and those steps need no branch.
        let mut above = parents[parents[rank] as usize];
        while parents[above as usize] != above {
            parents[above as usize] = parents[parents[above as usize] as usize];
            above = parents[above as usize];
        }
        above as usize
    }

    /// Joins two ranks' sets.
    #[inline(always)]
    pub fn join(&mut self, a: usize, b: usize) {
        let a = self.root(a);
        let b = self.root(b);
        if a != b {
            self.parents[a.max(b)] = a.min(b) as u32;
        }
    }
}
