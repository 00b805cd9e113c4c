//! A world's whole state: hashed, saved and restored.
//!
//! Everything here takes structs apart without `..`, so that a new field does not compile until it has been given a
//! place. State goes by id; slots, contact ranges and island numbers are only addresses.

pub(crate) mod hash;
mod ledger;

pub(crate) use ledger::Ledger;

use crate::{Body, Dim, World};

impl<D: Dim> World<D> {
    /// A hash of everything that affects later ticks. Two worlds with the same hash go on alike, so peers can compare
    /// theirs to find the tick at which they parted.
    ///
    /// It is the same for any order of insertion under the same ids, thread count, broad phase and platform, but may
    /// differ between releases. It leaves out [`user_data`](crate::Body::user_data), which may well differ between
    /// peers. Static bodies that have not changed since the last call cost nothing.
    pub fn state_hash(&self) -> u64 {
        D::state_hash(self)
    }

    /// The body in a slot, unless it has been removed.
    fn occupant(&self, slot: u32) -> Option<&Body<D>> {
        self.bodies.get(slot as usize).filter(|body| body.enabled || self.slots.get(&body.id) == Some(&slot))
    }
}
