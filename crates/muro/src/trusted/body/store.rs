//! The store of a world's bodies, and the lists of those that a step has to look at.

use super::def::BodyDef;
use super::memory::Memory;
use super::{Body, BodyKind};
use crate::base::lists::{make_room, reusing_clone};
use crate::base::tolerance::AHEAD;
use crate::base::{BodyId, Settings};
use muro_geometry::raw::simd::prefetch;
use muro_geometry::{Dim, Shape};
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

/// Bodies by slot, as a slice, and by id. No result depends on slots.
#[derive(Debug, Default)]
pub(crate) struct Bodies<D: Dim> {
    /// A removed body stays, disabled, until its slot is used again.
    list: Vec<Body<D>>,
    slots: BTreeMap<BodyId, u32>,
    free_slots: Vec<u32>,
    /// What fills a slot that has never had a body. It is kept so that restoring need not allocate one.
    vacancy: Option<Body<D>>,
}

impl<D: Dim> Deref for Bodies<D> {
    type Target = [Body<D>];

    #[inline(always)]
    fn deref(&self) -> &[Body<D>] {
        &self.list
    }
}

impl<D: Dim> DerefMut for Bodies<D> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Body<D>] {
        &mut self.list
    }
}

impl<D: Dim> Bodies<D> {
    #[inline]
    pub fn slot(&self, id: BodyId) -> Option<u32> {
        // Until bodies are removed or ids chosen, a body's id is its slot.
        if self.list.get(id.0 as u32 as usize).is_some_and(|body| body.enabled && body.id == id) {
            return Some(id.0 as u32);
        }
        self.slots.get(&id).copied()
    }

    #[inline]
    pub fn by_id(&self, id: BodyId) -> Option<&Body<D>> {
        self.slot(id).map(|slot| &self.list[slot as usize])
    }

    /// The slot of every body, in order of id.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = u32> {
        self.slots.values().copied()
    }

    /// Every body, in order of id.
    pub fn in_order(&self) -> impl ExactSizeIterator<Item = &Body<D>> {
        self.slots().map(|slot| &self.list[slot as usize])
    }

    /// The body in a slot, unless it has been removed.
    pub fn occupant(&self, slot: u32) -> Option<&Body<D>> {
        self.list.get(slot as usize).filter(|body| body.enabled || self.slots.get(&body.id) == Some(&slot))
    }

    /// Puts a body in the place of the one with its id, or else in a free slot.
    pub fn insert(&mut self, mut body: Body<D>) -> u32 {
        // Most bodies weigh as the one before. A centre is left out of that, since equal numbers may differ in the sign of a zero.
        if let Some(last) =
            self.list.last().filter(|last| last.mass_def == body.mass_def && body.mass_def.centre.is_none())
        {
            body.mass_def = last.mass_def.clone();
        }
        let next = self.list.len() as u32;
        if self.free_slots.is_empty() {
            make_room(&mut self.list, next as usize + 1);
        }
        let slot = *self.slots.entry(body.id).or_insert_with(|| self.free_slots.pop().unwrap_or(next));
        match self.list.get_mut(slot as usize) {
            Some(old) => *old = body,
            None => self.list.push(body),
        }
        slot
    }

    /// Removes the body in a slot, and lets go of its shape.
    pub fn vacate(&mut self, slot: u32) {
        let point = self.vacancy().form.shape.clone();
        let body = &mut self.list[slot as usize];
        body.enabled = false;
        body.memory = Memory::default();
        body.form.shape = point;
        body.colliders = None;
        body.trails = None;
        self.slots.remove(&body.id);
        self.free_slots.push(slot);
    }

    /// Adds free slots until there are `count` in all.
    pub fn grow_to(&mut self, count: usize) {
        while self.list.len() < count {
            let vacancy = self.vacancy().clone();
            self.free_slots.push(self.list.len() as u32);
            self.list.push(vacancy);
        }
    }

    /// Gives a slot to an id, for restoring. [`Self::forget_claimed_slots`] must follow, once for all.
    pub fn claim(&mut self, id: BodyId, slot: u32) {
        self.slots.insert(id, slot);
    }

    pub fn forget_claimed_slots(&mut self) {
        let mut free_slots = std::mem::take(&mut self.free_slots);
        free_slots.retain(|&slot| self.occupant(slot).is_none());
        self.free_slots = free_slots;
    }

    fn vacancy(&mut self) -> &Body<D> {
        self.vacancy.get_or_insert_with(|| {
            let point = BodyDef::fixed(Shape::point()).build(BodyId(0), Settings::<D>::new().tolerances);
            Body { enabled: false, ..point.expect("a static point is a valid body") }
        })
    }
}

/// The bodies in `slots`, each with its slot. The first `bytes` of those further on are fetched meanwhile.
#[inline(always)]
pub(crate) fn fetch_in_turn<'a, D: Dim>(
    bodies: &'a [Body<D>],
    slots: &'a [u32],
    bytes: usize,
) -> impl Iterator<Item = (u32, &'a Body<D>)> {
    slots.iter().enumerate().map(move |(index, &slot)| {
        prefetch(slots.get(index + AHEAD).map(|&ahead| &bodies[ahead as usize]), bytes);
        (slot, &bodies[slot as usize])
    })
}

reusing_clone! {
    /// Which bodies a step has to look at, by slot.
    #[derive(Debug)]
    pub(crate) struct Roster {
        /// One more than the highest id so far; `None` once the very last has been used.
        pub next_id: Option<u64>,
        /// The awake movers: exactly those, in order of id, if `awake_is_tidy`.
        pub awake: Vec<u32>,
        pub awake_is_tidy: bool,
        /// The enabled kinematic bodies, in order of slot.
        pub kinematic: Vec<u32>,
        /// The bodies that moved in the last tick and may not in the next.
        pub stopped: Vec<u32>,
    }
}

impl Default for Roster {
    fn default() -> Self {
        Self { next_id: Some(0), awake: Vec::new(), awake_is_tidy: true, kinematic: Vec::new(), stopped: Vec::new() }
    }
}

impl Roster {
    /// Lists a body that has just been put in `slot`.
    pub fn enlist<D: Dim>(&mut self, slot: u32, body: &Body<D>) {
        if !body.streamed {
            self.next_id = self.next_id.and_then(|next| Some(next.max(body.id.0.checked_add(1)?)));
        }
        if body.enabled && body.is_mover() {
            self.awake.push(slot);
            self.awake_is_tidy = false;
        }
        if body.enabled
            && body.kind == BodyKind::Kinematic
            && let Err(place) = self.kinematic.binary_search(&slot)
        {
            self.kinematic.insert(place, slot);
        }
    }

    /// Takes a body that has just been disabled off the lists.
    pub fn discharge<D: Dim>(&mut self, slot: u32, body: &Body<D>) {
        self.awake_is_tidy &= !body.is_mover();
        self.stopped.push(slot);
        if let Ok(place) = self.kinematic.binary_search(&slot) {
            self.kinematic.remove(place);
        }
    }

    /// Leaves exactly the awake movers in the list of them, in order of id.
    pub fn tidy<D: Dim>(&mut self, bodies: &[Body<D>]) {
        if !std::mem::replace(&mut self.awake_is_tidy, true) {
            self.awake.retain(|&slot| {
                let body = &bodies[slot as usize];
                body.enabled && body.is_mover() && !body.is_sleeping()
            });
            self.awake.sort_unstable_by_key(|&slot| bodies[slot as usize].id);
            self.awake.dedup();
        }
    }
}
