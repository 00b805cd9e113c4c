//! Where the bodies are. Nothing here affects a result: every index only narrows down what is looked at.

use crate::base::Error;
use crate::base::tolerance::{BOX_SPARE, MOST_BOX_SPARE};
use crate::body::{Body, BodyKind, PairKey};
use muro_geometry::{Aabb, BroadPhase, BroadPhaseKind, Dim, Vector};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

/// Every enabled body that can move or has a sensor, in a tight box. It is brought up to date only when a query needs it.
#[derive(Debug, Default)]
pub(crate) struct Others<D: Dim> {
    pub index: BroadPhase<D>,
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

impl<D: Dim> Others<D> {
    fn sync(&mut self, bodies: &[Body<D>]) {
        for slot in self.stale.drain(..) {
            self.is_stale[slot as usize] = false;
            match bodies.get(slot as usize).filter(|body| {
                body.enabled && (body.has_sensors() || !(body.shapeless || body.kind == BodyKind::Static))
            }) {
                Some(body) => _ = self.index.set(slot, body.outer_bounds()),
                None => _ = self.index.remove(slot),
            }
        }
        self.index.refresh();
    }
}

/// All keyed by slot.
#[derive(Debug)]
pub(crate) struct Indexes<D: Dim> {
    /// Solid static bodies.
    pub fixed: BroadPhase<D>,
    /// Counts the changes to them.
    pub epoch: u64,

    /// Solid kinematic bodies; during a step, by the box around their whole motion.
    pub driven: BroadPhase<D>,
    /// Solid movers that can meet other movers or are asleep, in roomy boxes.
    pub movers: BroadPhase<D>,
    /// The bodies that have sensors, each in a box that holds it; during a step, its whole path.
    pub sensors: BroadPhase<D>,
    /// It may meet whatever any solid mover so far might.
    pub any_mover: PairKey,
    others: RwLock<Others<D>>,
}

impl<D: Dim> Default for Indexes<D> {
    fn default() -> Self {
        let tree = || BroadPhase::new(BroadPhaseKind::Tree).unwrap_or_default();
        Self {
            fixed: tree(),
            epoch: 0,

            driven: tree(),
            sensors: tree(),
            movers: BroadPhase::default(),
            any_mover: PairKey::default(),
            others: RwLock::default(),
        }
    }
}

impl<D: Dim> Indexes<D> {
    pub fn new(kind: BroadPhaseKind) -> Result<Self, Error> {
        let others = RwLock::new(Others { index: BroadPhase::new(kind)?, ..Others::default() });
        Ok(Self { movers: BroadPhase::new(kind)?, others, ..Self::default() })
    }

    /// Files a body anew after any change other than a step.
    pub fn refile(&mut self, slot: u32, body: &Body<D>) {
        for (index, kind) in [(&mut self.fixed, BodyKind::Static), (&mut self.driven, BodyKind::Kinematic)] {
            match body.is_solid() && body.kind == kind {
                true => _ = index.set(slot, body.bounds()),
                false => _ = index.remove(slot),
            }
        }
        // Taking a wall away leaves every corridor free.
        self.epoch += u64::from(body.kind == BodyKind::Static && body.is_solid());
        match body.enabled && body.has_sensors() {
            true => _ = self.sensors.set(slot, body.outer_bounds()),
            false => _ = self.sensors.remove(slot),
        }
        self.movers.remove(slot);
        if body.is_solid() && body.is_mover() {
            self.any_mover = self.any_mover.union(body.pair_key());
            if body.is_sleeping() {
                self.fit_mover(slot, &body.form.solid().bounds_at(&body.pose), body);
            }
        }
        self.moved(slot);
    }

    #[inline]
    pub fn moved(&mut self, slot: u32) {
        let others = self.others.get_mut().unwrap_or_else(PoisonError::into_inner);
        if others.is_stale.len() <= slot as usize {
            others.is_stale.resize(slot as usize + 1, false);
        }
        if !std::mem::replace(&mut others.is_stale[slot as usize], true) {
            others.stale.push(slot);
        }
    }

    /// Keeps a mover's box around `bounds`. The box has room to spare, so that a slow body seldom needs a new one.
    #[inline(always)]
    pub fn fit_mover(&mut self, slot: u32, bounds: &Aabb<D>, body: &Body<D>) {
        let spare = BOX_SPARE * body.form.inradius;
        let fits = |kept: Aabb<D>| {
            kept.contains(bounds) && (kept.half() - bounds.half()).max_element() < MOST_BOX_SPARE * body.form.inradius
        };
        if !self.movers.get(slot).is_some_and(fits) {
            _ = self.movers.set(slot, bounds.grown(spare));
        }
    }

    /// Brings every index that queries use up to date.
    pub fn sync(&mut self, bodies: &[Body<D>]) {
        self.fixed.refresh();
        self.driven.refresh();
        self.synced_others(bodies);
    }

    pub fn synced_others(&mut self, bodies: &[Body<D>]) -> &mut BroadPhase<D> {
        let others = self.others.get_mut().unwrap_or_else(PoisonError::into_inner);
        others.sync(bodies);
        &mut others.index
    }

    pub fn others(&self, bodies: &[Body<D>]) -> RwLockReadGuard<'_, Others<D>> {
        let read = || self.others.read().unwrap_or_else(PoisonError::into_inner);
        let others = read();
        if others.stale.is_empty() {
            return others;
        }
        drop(others);
        // Another thread may have got here first and be reading by now, and may be about to read again from within
        // its query: waiting to write would block both.
        loop {
            if let Ok(mut others) = self.others.try_write() {
                others.sync(bodies);
            }
            let others = read();
            if others.stale.is_empty() {
                return others;
            }
            drop(others);
            std::thread::yield_now();
        }
    }
}
