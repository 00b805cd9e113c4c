//! Hashing, saving and restoring a world.

use super::World;
use super::dim::Dim;
use crate::state::Checkpoint;

impl<D: Dim> World<D> {
    /// A hash of everything that affects later ticks. Two worlds with the same hash go on alike, so peers can compare
    /// theirs to find the tick at which they parted.
    ///
    /// It is the same for any order of insertion under the same ids, thread count, broad phase and platform, but may
    /// differ between releases. It leaves out [`user_data`](crate::Body::user_data), which may well differ between
    /// peers, and [streamed](crate::BodyDef::streamed) bodies, which the game must keep alike itself. Static bodies that have not changed since the last call cost nothing.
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
    /// threads, its broad phase and its [streamed](crate::BodyDef::streamed) bodies. Ids that were handed out after the checkpoint will be handed out again.
    ///
    /// The time grows with the bodies that are not static, and the static ones that differ. It allocates only to bring
    /// back a removed body, or for more of something than the world has held before.
    pub fn restore(&mut self, checkpoint: &Checkpoint<D>) {
        D::restore(self, checkpoint);
    }
}
