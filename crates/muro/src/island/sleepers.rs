//! The islands that sleep, and the ways in and out of sleep.

use crate::base::lists::reusing_clone;
use crate::base::tolerance::Tolerances;
use crate::base::{Twist, slice};
use crate::body::{Body, Roster};
use crate::contact::Contact;
use crate::index::Indexes;
use muro_geometry::{Aabb, Dim};

reusing_clone! {
    /// Sleeping bodies, with their contacts, so that a stack wakes up bearing its load.
    #[derive(Debug, Default)]
    pub(crate) struct SleepingIsland {
        pub slots: Vec<u32>,
        pub contacts: Vec<Contact>,
    }
}

/// Islands by number. An empty one is free, and keeps its memory.
#[derive(Debug, Default)]
pub(crate) struct Sleepers {
    pub list: Vec<SleepingIsland>,
    pub free: Vec<u32>,
    /// The slots that are about to be woken. It is empty between calls.
    pub waking: Vec<u32>,
}

impl Clone for Sleepers {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Islands that it has to spare become free, and keep their memory.
    fn clone_from(&mut self, source: &Self) {
        let Self { list, free, waking: _ } = source;
        self.list.resize_with(self.list.len().max(list.len()), SleepingIsland::default);
        let spare = SleepingIsland::default();
        for (copy, island) in self.list.iter_mut().zip(list.iter().chain(std::iter::repeat(&spare))) {
            copy.clone_from(island);
        }
        self.free.clear();
        self.free.extend((list.len() as u32..self.list.len() as u32).rev().chain(free.iter().copied()));
    }
}

impl Sleepers {
    /// The number of an empty island.
    pub(super) fn open(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.list.push(SleepingIsland::default());
            self.list.len() as u32 - 1
        })
    }

    /// The contacts that a body owns, asleep or awake. `awake` is the last step's list.
    pub fn contacts_of<'a, D: Dim>(&'a self, body: &Body<D>, awake: &'a [Contact]) -> &'a [Contact] {
        slice(body.memory.island.map_or(awake, |number| &self.list[number as usize].contacts), &body.memory.contacts)
    }
}

/// All that falling asleep and waking change.
pub(crate) struct Sleep<'a, D: Dim> {
    pub tolerances: Tolerances,
    pub bodies: &'a mut [Body<D>],
    pub roster: &'a mut Roster,
    pub indexes: &'a mut Indexes<D>,
    pub contacts: &'a mut Vec<Contact>,
    pub sleepers: &'a mut Sleepers,
}

impl<D: Dim> Sleep<'_, D> {
    pub(super) fn put_to_sleep(&mut self, slot: u32, number: u32) {
        let body = &mut self.bodies[slot as usize];
        let island = &mut self.sleepers.list[number as usize];
        let first = island.contacts.len() as u32;
        island.contacts.extend_from_slice(slice(self.contacts, &body.memory.contacts));
        island.slots.push(slot);
        body.memory.contacts = first..island.contacts.len() as u32;
        body.memory.island = Some(number);
        body.memory.edited = true;
        body.velocity = Twist::ZERO;
        body.applied_acceleration = Twist::ZERO;
        self.roster.awake_is_tidy = false;
        self.roster.stopped.push(slot);
        if !body.sensor {
            self.indexes.fit_mover(slot, &body.form.solid().bounds_at(&body.pose), body);
        }
    }

    /// Wakes a body and its island, and starts its time of rest again.
    pub fn wake(&mut self, slot: u32) {
        let memory = &mut self.bodies[slot as usize].memory;
        memory.resting = 0.0;
        let Some(number) = memory.island else { return };
        let island = &mut self.sleepers.list[number as usize];
        let first = self.contacts.len() as u32;
        self.contacts.append(&mut island.contacts);
        for slot in island.slots.drain(..) {
            let memory = &mut self.bodies[slot as usize].memory;
            memory.contacts = first + memory.contacts.start..first + memory.contacts.end;
            memory.island = None;
            memory.resting = 0.0;
            memory.near_walls = true;
            self.roster.awake.push(slot);
        }
        self.sleepers.free.push(number);
        self.roster.awake_is_tidy = false;
    }

    /// Wakes whatever sleeps in or against `bounds` and can meet the body in `slot`.
    pub fn wake_near(&mut self, slot: u32, bounds: &Aabb<D>) {
        if self.sleepers.free.len() == self.sleepers.list.len() {
            return;
        }
        let cause = &self.bodies[slot as usize];
        let reach = self.tolerances.skin(f64::INFINITY);
        self.indexes.movers.overlapping(&bounds.grown(2.0 * reach), |other| {
            let body = &self.bodies[other as usize];
            if body.is_sleeping() && body.may_meet(cause) && body.bounds().overlaps(&bounds.grown(reach)) {
                self.sleepers.waking.push(other);
            }
        });
        self.wake_listed();
    }

    /// Wakes the bodies in [`Sleepers::waking`].
    pub fn wake_listed(&mut self) {
        while let Some(slot) = self.sleepers.waking.pop() {
            self.wake(slot);
        }
    }

    /// Wakes the bodies that one is joined to.
    pub fn wake_tied(&mut self, slot: u32) {
        self.sleepers.waking.extend(self.bodies[slot as usize].ties().iter().map(|tie| tie.other_slot));
        self.wake_listed();
    }

    /// Wakes a body, and whatever touches it or is joined to it. A streamed body comes and goes without that.
    pub fn disturb_unless_streamed(&mut self, slot: u32) {
        if !self.bodies[slot as usize].streamed {
            self.disturb(slot);
        }
    }

    /// Wakes a body, and whatever touches it or is joined to it.
    pub fn disturb(&mut self, slot: u32) {
        self.wake(slot);
        self.wake_tied(slot);
        let body = &self.bodies[slot as usize];
        if body.is_solid() {
            self.wake_near(slot, &body.bounds());
        }
    }
}
