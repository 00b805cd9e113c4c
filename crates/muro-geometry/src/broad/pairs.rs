//! The sorted list of overlapping pairs, and how it is kept up to date.

use super::{BroadPhase, Home, PENDING, resize};
use crate::Dim;

/// A search for one box costs about as much as this many boxes' share of a search for all pairs.
const SEARCH_COST: usize = 4;

#[derive(Clone, Default)]
pub struct PairList {
    sorted: Vec<[u32; 2]>,
    /// The keys whose pairs are out of date.
    changed: Vec<u32>,
    /// By key: whether it is in `changed`.
    is_changed: Vec<bool>,
    /// The keys to search a tier for.
    probes: Vec<u32>,
    found: Vec<[u32; 2]>,
    spare: Vec<[u32; 2]>,
    counts: Vec<[u32; 2]>,
    places: Vec<u32>,
    box_tests: u64,
}

impl PairList {
    pub fn make_room(&mut self, keys: usize) {
        self.is_changed.resize(keys, false);
    }

    #[inline]
    pub fn mark(&mut self, key: u32) {
        if !std::mem::replace(&mut self.is_changed[key as usize], true) {
            self.changed.push(key);
        }
    }

    pub fn clear(&mut self) {
        self.sorted.clear();
        self.unmark_all();
    }

    fn unmark_all(&mut self) {
        if self.changed.len() > self.is_changed.len() / 32 {
            self.is_changed.fill(false);
        } else {
            self.changed.iter().for_each(|&key| self.is_changed[key as usize] = false);
        }
        self.changed.clear();
    }

    /// Puts the lower key of each found pair first, and sorts them.
    fn sort_found(&mut self) {
        let found = &mut self.found[..];
        found.iter_mut().for_each(|pair| *pair = [pair[0].min(pair[1]), pair[0].max(pair[1])]);
        if found.len() < self.is_changed.len() / 8 {
            return found.sort_unstable_by_key(rank);
        }
        // Two counting sorts, the second key first: no branch depends on the data.
        self.counts.clear();
        self.counts.resize(self.is_changed.len(), [0; 2]);
        let counts = &mut self.counts[..];
        for &[low, high] in found.iter() {
            counts[low as usize][0] += 1;
            counts[high as usize][1] += 1;
        }
        let mut total = [0; 2];
        for count in counts.iter_mut() {
            (*count, total) = (total, [total[0] + count[0], total[1] + count[1]]);
        }
        resize(&mut self.spare, found.len());
        resize(&mut self.places, found.len());
        let mut scatter = |from: &[[u32; 2]], to: &mut [[u32; 2]], side: usize| {
            for (place, pair) in self.places.iter_mut().zip(from) {
                *place = counts[pair[side] as usize][side];
                counts[pair[side] as usize][side] += 1;
            }
            self.places.iter().zip(from).for_each(|(&place, pair)| to[place as usize] = *pair);
        };
        scatter(found, &mut self.spare, 1);
        scatter(&self.spare, found, 0);
    }

    /// Replaces the pairs of the changed keys by the found ones.
    fn merge_found(&mut self) {
        resize(&mut self.spare, self.sorted.len() + self.found.len());
        let (is_changed, merged, mut length) = (&self.is_changed[..], &mut self.spare[..], 0);
        let mut old = &self.sorted[..];
        for new in self.found.iter().map(Some).chain([None]) {
            let bound = new.map_or(u64::MAX, rank);
            while let [pair, rest @ ..] = old
                && rank(pair) < bound
            {
                merged[length] = *pair;
                length += usize::from(!(is_changed[pair[0] as usize] | is_changed[pair[1] as usize]));
                old = rest;
            }
            if let Some(new) = new {
                merged[length] = *new;
                length += 1;
            }
        }
        self.spare.truncate(length);
        std::mem::swap(&mut self.sorted, &mut self.spare);
    }
}

#[inline(always)]
fn rank(pair: &[u32; 2]) -> u64 {
    u64::from(pair[0]) << 32 | u64::from(pair[1])
}

/// `Vec::retain` for the pairs from `first` on. Neither a branch nor an address waits for a verdict while others
/// are being reached, so the loads for many pairs are under way at once.
#[inline(always)]
pub fn keep(pairs: &mut Vec<[u32; 2]>, first: usize, wanted: impl Fn([u32; 2]) -> bool) {
    const BATCH: usize = 128;
    let (slice, mut kept, mut verdicts) = (&mut pairs[..], first, [false; BATCH]);
    for start in (first..slice.len()).step_by(BATCH) {
        verdicts.iter_mut().zip(&slice[start..]).for_each(|(verdict, &pair)| *verdict = wanted(pair));
        for (index, verdict) in (start..slice.len()).zip(verdicts) {
            slice[kept] = slice[index];
            kept += usize::from(verdict);
        }
    }
    pairs.truncate(kept);
}

impl<D: Dim> BroadPhase<D> {
    /// Every pair of keys whose boxes overlap or touch, each as `[low, high]`, in ascending order.
    ///
    /// It refreshes first. When few boxes have changed since the last call it searches around those only, and
    /// when none has it does no work.
    pub fn pairs(&mut self) -> &[[u32; 2]] {
        self.refresh();
        self.pair_list.box_tests = 0;
        if !self.pair_list.changed.is_empty() {
            let mut list = std::mem::take(&mut self.pair_list);
            if self.tier_count > 0 && list.changed.len() * SEARCH_COST > self.len {
                self.pair_oldest_tier(&mut list);
            }
            if !list.changed.is_empty() {
                self.pair_changed(&mut list);
            }
            self.pair_list = list;
        }
        &self.pair_list.sorted
    }

    /// How many times the last call of [`pairs`](Self::pairs) tested one box against another, counting each lane of
    /// a wide test and the boxes of a tree's nodes. Testing every pair would take `len × (len − 1) / 2`.
    pub fn box_tests(&self) -> u64 {
        self.pair_list.box_tests
    }

    /// Starts afresh with the pairs within the oldest tier, and leaves every other key marked as changed.
    fn pair_oldest_tier(&mut self, list: &mut PairList) {
        list.found.clear();
        self.find_within(0, list);
        list.sort_found();
        list.clear();
        std::mem::swap(&mut list.sorted, &mut list.found);
        let newer = self.tiers[1..self.tier_count].iter().flat_map(|tier| &tier.keys).chain(&self.pending);
        newer.filter(|&&key| (1..=PENDING).contains(&self.homes[key as usize])).for_each(|&key| list.mark(key));
    }

    fn find_within(&mut self, home: Home, list: &mut PairList) {
        let (tier, first) = (&mut self.tiers[usize::from(home)], list.found.len());
        list.box_tests += tier.pairs(&self.boxes, &mut list.found);
        if tier.live < tier.keys.len() {
            keep(&mut list.found, first, |pair| pair.map(|key| self.homes[key as usize]) == [home; 2]);
        }
    }

    fn pair_changed(&mut self, list: &mut PairList) {
        list.found.clear();
        for home in 0..self.tier_count as Home {
            let changed_here = list.changed.iter().filter(|&&key| self.homes[key as usize] == home).count();
            let all_changed = changed_here == self.tiers[usize::from(home)].live;
            if all_changed {
                self.find_within(home, list);
            }
            let seekers = if all_changed { home + 1 } else { 0 }..=PENDING;
            list.probes.clear();
            list.probes.extend(list.changed.iter().filter(|&&key| seekers.contains(&self.homes[key as usize])));
            let first = list.found.len();
            list.box_tests += self.tiers[usize::from(home)].near_each(&list.probes, &self.boxes, &mut list.found);
            keep(&mut list.found, first, |pair| self.is_reported(pair, home, &list.is_changed));
        }
        for &other in &self.pending {
            let bounds = &self.boxes[other as usize];
            let near = list.changed.iter().filter(|&&key| self.boxes[key as usize].overlaps(bounds));
            let pairs = near.map(|&key| [key, other]).filter(|&[key, _]| self.homes[key as usize] <= PENDING);
            list.found.extend(pairs.filter(|&pair| self.is_reported(pair, PENDING, &list.is_changed)));
            list.box_tests += list.changed.len() as u64;
        }
        list.sort_found();
        list.merge_found();
        list.unmark_all();
    }

    /// Whether a search of `home` for `key` reports `other`. Two changed boxes find each other, and only the one in
    /// the newer home, or else with the higher key, says so.
    #[inline(always)]
    fn is_reported(&self, [key, other]: [u32; 2], home: Home, is_changed: &[bool]) -> bool {
        let is_senior = rank(&[self.homes[key as usize].into(), key]) > rank(&[home.into(), other]);
        (self.homes[other as usize] == home) & (is_senior | !is_changed[other as usize])
    }
}
