//! Bringing a world to a checkpoint, by touching only the slots in which the two may differ.
//!
//! Every body gets the slot that it had, so the checkpoint's lists can be copied as they are.

use super::access::Access;
use super::checkpoint::{Checkpoint, Movable};
use crate::base::Settings;
use crate::body::{Body, Character};
use muro_geometry::Dim;

impl<D: Dim> Access<'_, D> {
    pub fn restore(&mut self, saved: &Checkpoint<D>) {
        self.restore_bodies(saved);
        let Settings { broad_phase, threads, .. } = self.state.settings;
        self.state.clone_from(&saved.state);
        self.state.settings = Settings { broad_phase, threads, ..saved.state.settings };
    }

    fn restore_bodies(&mut self, saved: &Checkpoint<D>) {
        let mut suspects = std::mem::take(&mut self.ledger.own().suspects);
        self.ledger.accounts(self.bodies).list_suspects(&saved.statics, &mut suspects);
        self.bodies.grow_to(saved.slot_count);
        // All leave before any comes, since an id may have moved from one slot to another.
        for &slot in &suspects {
            let wanted = saved.body_in(slot).map(Body::id);
            if self.bodies.occupant(slot).is_some_and(|body| wanted != Some(body.id)) {
                self.bodies.vacate(slot);
                self.indexes.refile(slot, &self.bodies[slot as usize]);
                self.ledger.changed(slot);
            }
        }
        let remaining = self.bodies.slots().len();
        for slot in suspects.drain(..) {
            if let Some(body) = saved.statics.get(slot) {
                self.put_back(slot, body, None);
                self.ledger.changed(slot);
            }
        }
        for Movable { slot, body, character } in &saved.movable {
            self.put_back(*slot, body, character.as_ref());
        }
        if self.bodies.slots().len() > remaining {
            self.bodies.forget_claimed_slots();
        }
        let accounts = self.ledger.own();
        accounts.suspects = suspects;
        accounts.adopt(&saved.statics);
        self.indexes.fixed.refresh();
        self.indexes.driven.refresh();
    }

    /// Puts a body in a slot that is vacant, or holds a body of the same id.
    #[inline]
    fn put_back(&mut self, slot: u32, saved: &Body<D>, character: Option<&Character<D>>) {
        if self.bodies.occupant(slot).is_none_or(|body| body.kind != saved.kind) {
            self.bodies.claim(saved.id, slot);
            self.ledger.changed(slot);
        }
        let body = &mut self.bodies[slot as usize];
        let old = std::mem::replace(body, saved.without_character());
        let filing = |body: &Body<D>| (body.kind, body.enabled, body.sensor, body.shapeless, body.layers, body.group);
        let is_alike = filing(&old) == filing(body) && old.shape().same(body.shape());
        // A step fits the box of each awake mover anew, so that one may stay as it is.
        if is_alike && body.is_mover() && !body.is_sleeping() && !body.sensor {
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
