//! Whether a test hits cannot be predicted, so hits are noted as bits and unpacked without branching on them.

use super::Entry;
use crate::simd::*;
use crate::{Aabb, Dim};

/// The entries from `first` on that the probe with this `index` hit, one bit each. There is at least one.
#[derive(Clone, Copy, Default)]
pub struct Hits {
    pub index: u32,
    pub first: u32,
    pub lanes: u32,
}

/// Adds the pairs of keys whose boxes overlap. Each round takes one from each set of hits, and drops the empty sets.
#[inline(always)]
pub fn unpack<'a, D: Dim, S: Simd>(
    simd: S,
    mut hits: &mut [Hits],
    probe: impl Fn(usize) -> &'a Entry,
    (entries, boxes): (&[Entry], &[Aabb<D>]),
    found: &mut Vec<[u32; 2]>,
) {
    while !hits.is_empty() {
        let mut kept = 0;
        for index in 0..hits.len() {
            let hit = hits[index];
            let (a, b) = (probe(hit.index as usize), &entries[(hit.first + hit.lanes.trailing_zeros()) as usize]);
            if !a.ties(simd, b, D::N) || boxes[a.key() as usize].overlaps(&boxes[b.key() as usize]) {
                found.push([a.key(), b.key()]);
            }
            let lanes = hit.lanes & (hit.lanes - 1);
            hits[kept] = Hits { lanes, ..hit };
            kept += usize::from(lanes != 0);
        }
        hits = &mut hits[..kept];
    }
}
