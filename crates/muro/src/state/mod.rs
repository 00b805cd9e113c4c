//! A world's whole state: hashed, saved and restored.
//!
//! Everything here takes structs apart without `..`, so that a new field does not compile until it has been given a
//! place. State goes by id; slots, contact ranges and island numbers are only addresses.

pub(crate) mod checkpoint;
pub(crate) mod hash;
mod ledger;
pub(crate) mod restore;
#[cfg(feature = "snapshot")]
pub(crate) mod snapshot;
mod statics;

pub use checkpoint::Checkpoint;
pub(crate) use ledger::Ledger;

use crate::{Body, BodyKind, Dim, World};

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

    /// Saves the whole state. [`Self::save_into`] does so without allocating.
    pub fn save(&self) -> Checkpoint<D> {
        let mut checkpoint = Checkpoint::default();
        self.save_into(&mut checkpoint);
        checkpoint
    }

    /// Saves the whole state over an earlier checkpoint, in its memory.
    ///
    /// The time grows with the bodies that are not static, and the static ones that have changed since the last save.
    /// Only such a change allocates, or more of something than the checkpoint has held before.
    pub fn save_into(&self, checkpoint: &mut Checkpoint<D>) {
        D::save(self, checkpoint);
    }

    /// Makes the world as it was at a checkpoint, so that the same calls give the same bits again.
    ///
    /// Checkpoints can be restored in any order, any number of times, and into any world. The world keeps only its own
    /// threads and broad phase. Ids that were handed out after the checkpoint will be handed out again.
    ///
    /// The time grows with the bodies that are not static, and the static ones that differ. It allocates only to bring
    /// back a removed body, or for more of something than the world has held before.
    pub fn restore(&mut self, checkpoint: &Checkpoint<D>) {
        D::restore(self, checkpoint);
    }

    fn static_in(&self, slot: u32) -> Option<&Body<D>> {
        self.occupant(slot).filter(|body| body.kind == BodyKind::Static)
    }

    /// The body in a slot, unless it has been removed.
    fn occupant(&self, slot: u32) -> Option<&Body<D>> {
        self.bodies.get(slot as usize).filter(|body| body.enabled || self.slots.get(&body.id) == Some(&slot))
    }
}
