//! Finds the boxes that overlap, without testing every box against every other.
//!
//! The structures are built whole and never edited. A box that changes leaves its structure, where its entry goes
//! stale, and waits on a pending list. A refresh builds the pending boxes into a new *tier*, together with every older
//! tier that is not much larger or is mostly stale (the logarithmic method of Bentley and Saxe, 1980). So boxes that
//! all move share one tier that is rebuilt each time, and boxes at rest sink into a tier that is left alone.
//!
//! A structure only proposes keys. The `f64` boxes decide, so every kind gives the same answers.

mod cells;
mod columns;
mod frame;
mod grid;
mod kind;
mod pairs;
mod path;
mod tier;
mod tree;

pub use kind::{BroadPhaseKind, GridOptions};

use crate::{Aabb, Dim, GeometryError, Vector};
use pairs::PairList;
use path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use tier::Tier;

/// Keys index arrays, so a stray large one would take gigabytes.
const KEY_LIMIT: u32 = 1 << 24;
/// A plain loop over this many boxes beats any structure.
const FEW: usize = 8;
/// A query that finds more boxes pending than this asks the next change to refresh.
const BACKLOG: usize = 48;
/// A tier is left alone while it is more than this many times the size of all newer ones.
const TIER_RATIO: usize = 4;

/// Where a key's box is filed: the number of a tier, or one of the constants.
type Home = u8;
/// On the pending list.
const PENDING: Home = 253;
/// Removed, but still on the pending list.
const WITHDRAWN: Home = 254;
const ABSENT: Home = 255;

/// A set of boxes under small integer keys, which can tell which of them overlap.
///
/// ```
/// use muro_geometry::{Aabb, BroadPhase, D2};
///
/// let mut boxes = BroadPhase::<D2>::default();
/// boxes.set(0, Aabb::new([0.0, 0.0], [1.0, 1.0]))?;
/// boxes.set(1, Aabb::new([5.0, 0.0], [6.0, 1.0]))?;
/// boxes.set(2, Aabb::new([0.5, 0.5], [2.0, 2.0]))?;
/// assert_eq!(boxes.pairs(), [[0, 2]]);
/// # Ok::<(), muro_geometry::GeometryError>(())
/// ```
#[derive(Clone, Default)]
pub struct BroadPhase<D: Dim> {
    kind: BroadPhaseKind,
    /// By key.
    boxes: Vec<Aabb<D>>,
    /// By key.
    homes: Vec<Home>,
    len: usize,
    pending: Vec<u32>,
    /// Oldest and largest first. Those from `tier_count` on are kept for their memory.
    tiers: Vec<Tier<D>>,
    tier_count: usize,
    wants_refresh: Flag,
    pair_list: PairList,
}

/// A hint that queries can leave through a shared reference.
#[derive(Default)]
struct Flag(AtomicBool);

impl Clone for Flag {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

impl<D: Dim> BroadPhase<D> {
    /// An empty set. Fails on a cell size that is not positive, or an axis that does not exist.
    pub fn new(kind: BroadPhaseKind) -> Result<Self, GeometryError> {
        if let BroadPhaseKind::Grid(options) = kind {
            options.check(D::N)?;
        }
        Ok(Self { kind, ..Self::default() })
    }

    /// The kind that it was made with.
    pub fn kind(&self) -> BroadPhaseKind {
        self.kind
    }

    /// How many boxes there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The box under `key`, if there is one.
    #[inline]
    pub fn get(&self, key: u32) -> Option<Aabb<D>> {
        (*self.homes.get(key as usize)? <= PENDING).then(|| self.boxes[key as usize])
    }

    /// Adds a box, or moves the one under `key`. Memory grows with the largest key, so number the boxes from 0.
    ///
    /// Fails, and changes nothing, if the box is not finite or is inside out, or if the key is 2²⁴ or more.
    #[inline(always)]
    pub fn set(&mut self, key: u32, bounds: Aabb<D>) -> Result<(), GeometryError> {
        let index = key as usize;
        // The sum is finite only if every corner is. It may also overflow, which the full check allows.
        let size = bounds.max - bounds.min;
        let is_plain = size.min_element() >= 0.0 && size.dot(Vector::splat(1.0)) <= f64::MAX;
        if index >= self.homes.len() || !is_plain || *self.wants_refresh.0.get_mut() {
            self.admit(key, bounds)?;
        }
        let home = self.homes[index];
        let unchanged = self.boxes[index] == bounds;
        self.boxes[index] = bounds;
        if home > PENDING {
            self.len += 1;
        } else if unchanged {
            return Ok(());
        }
        if let Some(tier) = self.tiers.get_mut(usize::from(home)) {
            tier.live -= 1;
        }
        if home != PENDING && home != WITHDRAWN {
            self.pending.push(key);
        }
        self.homes[index] = PENDING;
        self.pair_list.mark(key);
        Ok(())
    }

    /// Checks a key and a box in full, makes room for them, and refreshes if a query has asked for it.
    #[cold]
    fn admit(&mut self, key: u32, bounds: Aabb<D>) -> Result<(), GeometryError> {
        if key >= KEY_LIMIT {
            return Err(GeometryError::KEY_TOO_LARGE);
        }
        if !(bounds.min.is_finite() && bounds.max.is_finite()) {
            return Err(GeometryError::BOUNDS_NOT_FINITE);
        }
        if !is_ordered(&bounds) {
            return Err(GeometryError::BOUNDS_INSIDE_OUT);
        }
        let count = self.homes.len().max(key as usize + 1);
        self.boxes.resize(count, Aabb::empty());
        self.homes.resize(count, ABSENT);
        self.pair_list.make_room(count);
        if *self.wants_refresh.0.get_mut() {
            self.refresh();
        }
        Ok(())
    }

    /// Takes out the box under `key`, and returns it if there was one.
    pub fn remove(&mut self, key: u32) -> Option<Aabb<D>> {
        let bounds = self.get(key)?;
        let home = &mut self.homes[key as usize];
        *home = match self.tiers.get_mut(usize::from(*home)) {
            Some(tier) => {
                tier.live -= 1;
                ABSENT
            }
            None => WITHDRAWN,
        };
        self.len -= 1;
        self.pair_list.mark(key);
        Some(bounds)
    }

    /// Takes out every box, and keeps the memory.
    pub fn clear(&mut self) {
        self.homes.fill(ABSENT);
        self.pending.clear();
        self.pair_list.clear();
        (self.len, self.tier_count) = (0, 0);
    }

    /// Files the boxes that have changed. Queries are right without it, but test each such box in turn.
    pub fn refresh(&mut self) {
        *self.wants_refresh.0.get_mut() = false;
        let tiers = &self.tiers[..self.tier_count];
        let mut first = tiers.iter().position(Tier::is_mostly_stale).unwrap_or(tiers.len());
        if first == tiers.len() && self.pending.len() <= FEW {
            return;
        }
        let mut count = self.pending.len() + tiers[first..].iter().map(|tier| tier.live).sum::<usize>();
        while first > 0 && tiers[first - 1].live <= TIER_RATIO * count {
            first -= 1;
            count += tiers[first].live;
        }
        self.dissolve_tiers(first);
        if self.pending.len() > FEW {
            self.build_tier();
        }
    }

    /// Moves the boxes of the tiers from `first` on to the pending list, and drops the withdrawn keys from it.
    fn dissolve_tiers(&mut self, first: usize) {
        let homes = &mut self.homes[..];
        let filed: usize = self.tiers[..self.tier_count].iter().map(|tier| tier.live).sum();
        if filed + self.pending.len() > self.len {
            self.pending.retain(|&key| {
                let home = &mut homes[key as usize];
                if *home == WITHDRAWN {
                    *home = ABSENT;
                }
                *home == PENDING
            });
        }
        for (tier, home) in self.tiers[..self.tier_count].iter().zip(0..).skip(first).filter(|(tier, _)| tier.live > 0)
        {
            for &key in &tier.keys {
                if homes[key as usize] == home {
                    homes[key as usize] = PENDING;
                    self.pending.push(key);
                }
            }
        }
        self.tier_count = first;
    }

    /// Makes a tier of the pending boxes.
    fn build_tier(&mut self) {
        let home = self.tier_count;
        if home == self.tiers.len() {
            self.tiers.push(Tier::default());
        }
        let homes = &mut self.homes[..];
        self.pending.iter().for_each(|&key| homes[key as usize] = home as Home);
        self.tiers[home].build(self.kind, &self.pending, &self.boxes);
        self.pending.clear();
        self.tier_count += 1;
    }

    /// Calls `visit` once with the key of each box that overlaps or touches `bounds`, in no fixed order.
    /// `bounds` may be infinite. It overlaps nothing if it is inside out or has a NaN.
    pub fn overlapping(&self, bounds: &Aabb<D>, mut visit: impl FnMut(u32)) {
        if !is_ordered(bounds) {
            return;
        }
        let mut offer = |key: u32, home: Home| {
            if self.boxes[key as usize].overlaps(bounds) && self.homes[key as usize] == home {
                visit(key);
            }
        };
        self.pending_for_query().iter().for_each(|&key| offer(key, PENDING));
        for (tier, home) in self.live_tiers() {
            tier.near(bounds, &mut |key| offer(key, home));
        }
    }

    /// Calls `visit` once with the key of each box that `bounds` may meet as it moves by `shift`, roughly nearest
    /// first. It may add a box that is missed by a rounding error, and never leaves one out.
    ///
    /// `visit` returns the fraction of `shift` beyond which boxes no longer matter: 1 to go on as before, the
    /// fraction of a hit to look only for nearer ones, or a negative number to stop. The smallest so far counts.
    #[inline]
    pub fn along(&self, bounds: &Aabb<D>, shift: D::Vector, mut visit: impl FnMut(u32) -> f64) {
        let path = Path::new(bounds, shift);
        let mut limit = 1.0;
        for &key in self.pending_for_query() {
            if path.entry(&self.boxes[key as usize], limit).is_some() && self.homes[key as usize] == PENDING {
                limit = visit(key).min(limit);
            }
        }
        for (tier, home) in self.live_tiers() {
            limit = tier.along(&path, limit, &self.boxes, &mut |key| match self.homes[key as usize] == home {
                true => visit(key),
                false => 1.0,
            });
        }
    }

    #[inline]
    fn pending_for_query(&self) -> &[u32] {
        if self.pending.len() > BACKLOG && !self.wants_refresh.0.load(Relaxed) {
            self.wants_refresh.0.store(true, Relaxed);
        }
        &self.pending
    }

    #[inline]
    fn live_tiers(&self) -> impl Iterator<Item = (&Tier<D>, Home)> {
        self.tiers[..self.tier_count].iter().zip(0..).filter(|(tier, _)| tier.live > 0)
    }

    /// Every key that has a box, lowest first.
    fn keys(&self) -> impl Iterator<Item = u32> {
        (0..self.homes.len() as u32).filter(|&key| self.homes[key as usize] <= PENDING)
    }
}

impl<D: Dim> std::fmt::Debug for BroadPhase<D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("BroadPhase").field("kind", &self.kind).field("len", &self.len).finish_non_exhaustive()
    }
}

/// False for a box that is inside out or has a NaN.
#[inline]
fn is_ordered<D: Dim>(bounds: &Aabb<D>) -> bool {
    (0..D::N).all(|axis| bounds.min.at(axis) <= bounds.max.at(axis))
}

/// Resizes a buffer. It grows with room to spare, so that a size that wavers does not allocate again.
#[inline]
fn resize<T: Copy + Default>(buffer: &mut Vec<T>, length: usize) {
    if length > buffer.capacity() {
        buffer.reserve(length + length / 2 - buffer.len());
    }
    buffer.resize(length, T::default());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::D2;

    /// What a query costs follows the pending boxes and the tiers, and what a refresh costs, the tier that it builds.
    #[test]
    fn adding_boxes_between_queries_keeps_both_cheap() {
        const COUNT: u32 = 20_000;
        for refreshes in [false, true] {
            let (mut phase, mut filed) = (BroadPhase::<D2>::default(), 0);
            for key in 0..COUNT {
                let bounds = Aabb::around([f64::from(key % 150), f64::from(key / 150)].into(), Vector::splat(0.4));
                let pending = phase.pending.len();
                phase.set(key, bounds).unwrap();
                if refreshes {
                    phase.refresh();
                }
                if phase.pending.len() <= pending {
                    filed += phase.tiers[phase.tier_count - 1].live;
                }
                phase.overlapping(&bounds, |found| assert_eq!(found, key));
                assert!(phase.pending.len() <= BACKLOG + 1 && phase.tier_count <= 6);
            }
            assert!(filed < 25 * COUNT as usize, "{filed}");
        }
    }
}
