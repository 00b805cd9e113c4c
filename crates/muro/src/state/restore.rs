//! Bringing a world to a checkpoint, by touching only the slots in which the two may differ.
//!
//! Every body gets the slot that it had, so the checkpoint's lists can be copied as they are.

use super::access::Access;
use super::checkpoint::{Checkpoint, Movable};
use crate::base::Settings;
use crate::body::{Body, Character};
use muro_geometry::Dim;
use std::sync::Arc;

impl<D: Dim> Access<'_, D> {
    pub fn restore(&mut self, saved: &Checkpoint<D>) {
        let evicted = self.restore_bodies(saved);
        let Settings { broad_phase, threads, .. } = self.state.settings;
        self.state.clone_from(&saved.state);
        self.state.settings = Settings { broad_phase, threads, ..saved.state.settings };
        self.rejoin_streamed(evicted, saved);
    }

    /// Returns the streamed bodies that had to give up their slots.
    fn restore_bodies(&mut self, saved: &Checkpoint<D>) -> Vec<Body<D>> {
        let mut evicted = Vec::new();
        let mut suspects = std::mem::take(&mut self.ledger.own().suspects);
        self.ledger.accounts(self.bodies).list_suspects(&saved.statics, &mut suspects);
        self.bodies.grow_to(saved.slot_count);
        // All leave before any comes, since an id may have moved from one slot to another.
        for &slot in &suspects {
            let wanted = saved.body_in(slot).map(Body::id);
            if self.bodies.occupant(slot).is_some_and(|body| !body.streamed && wanted != Some(body.id)) {
                self.vacate(slot);
            }
        }
        let mut any_claimed = false;
        for slot in suspects.drain(..) {
            if let Some(body) = saved.statics.get(slot) {
                any_claimed |= self.claim(slot, body, &mut evicted);
                self.put_back(slot, body, None);
                self.ledger.changed(slot);
            }
        }
        for Movable { slot, body, character } in &saved.movable {
            any_claimed |= self.claim(*slot, body, &mut evicted);
            self.put_back(*slot, body, character.as_ref());
        }
        if any_claimed {
            self.bodies.forget_claimed_slots();
        }
        let accounts = self.ledger.own();
        accounts.suspects = suspects;
        accounts.adopt(&saved.statics);
        self.indexes.fixed.refresh();
        self.indexes.driven.refresh();
        evicted
    }

    fn vacate(&mut self, slot: u32) {
        self.bodies.vacate(slot);
        self.indexes.refile(slot, &self.bodies[slot as usize]);
        self.ledger.changed(slot);
    }

    /// Gives a slot to a saved body, unless one of its id is there already. True if it had to.
    #[inline]
    fn claim(&mut self, slot: u32, saved: &Body<D>, evicted: &mut Vec<Body<D>>) -> bool {
        if self.bodies.occupant(slot).is_some_and(|body| !body.streamed) {
            return false;
        }
        // Only streamed bodies can still have its slot, or its id.
        if let Some(streamed) = self.bodies.occupant(slot) {
            evicted.push(streamed.clone());
            self.vacate(slot);
        }
        self.bodies.slot(saved.id).into_iter().for_each(|other| self.vacate(other));
        self.bodies.claim(saved.id, slot);
        self.ledger.changed(slot);
        true
    }

    /// Puts a body in the slot that has been claimed for it.
    #[inline]
    fn put_back(&mut self, slot: u32, saved: &Body<D>, character: Option<&Character<D>>) {
        if self.bodies[slot as usize].kind != saved.kind {
            self.ledger.changed(slot);
        }
        let body = &mut self.bodies[slot as usize];
        let old = std::mem::replace(body, saved.without_character());
        let filing = |body: &Body<D>| (body.kind, body.enabled, body.sensor, body.shapeless, body.layers, body.group);
        let colliders = |body: &Body<D>| body.colliders.as_ref().map(Arc::as_ptr);
        let is_alike =
            filing(&old) == filing(body) && old.form.shape.same(&body.form.shape) && colliders(&old) == colliders(body);
        // A step fits the box of each awake mover anew, so that one may stay as it is.
        if is_alike && body.is_mover() && !body.is_sleeping() && !body.sensor && !body.has_sensors() {
            self.indexes.moved(slot);
        } else if !(is_alike && *old.pose == *body.pose && old.is_sleeping() == body.is_sleeping()) {
            self.indexes.refile(slot, body);
        }
        body.character = character.map(|&character| match old.character {
            Some(mut kept) => {
                *kept = character;
                kept
            }
            None => Box::new(character),
        });
    }
}
