//! Saving a world in memory.

use super::State;
use super::ledger::Ledger;
use super::statics::Statics;
use crate::body::{Bodies, Body, Character};
use muro_geometry::Dim;

/// A world's whole state at one moment, for [`World::restore`](crate::World::restore).
///
/// It copies what can move, and shares all shapes and static bodies with the world and with other checkpoints. The
/// default is the state of [`World::new`](crate::World::new).
///
/// ```
/// use muro::d2::{BodyDef, Shape, World};
///
/// let mut world = World::new();
/// let ball = world.add(BodyDef::dynamic(Shape::ball(0.5)?))?;
/// let checkpoint = world.save();
/// world.step();
/// let expected = world.state_hash();
///
/// world.remove(ball)?;
/// world.restore(&checkpoint);
/// world.step();
/// assert_eq!(world.state_hash(), expected);
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Checkpoint<D: Dim> {
    pub(super) state: State<D>,
    /// Every slot that is named here is below this.
    pub(super) slot_count: usize,
    pub(super) statics: Statics<D>,
    /// Tells which streamed bodies were there, if that is known.
    pub(super) streamed_sum: Option<u64>,
    /// In order of slot.
    pub(super) movable: Vec<Movable<D>>,
}

/// A body that is not static. Its character is kept beside it, where it needs no box.
#[derive(Clone)]
pub(super) struct Movable<D: Dim> {
    pub slot: u32,
    pub body: Body<D>,
    pub character: Option<Character<D>>,
}

impl<D: Dim> std::fmt::Debug for Checkpoint<D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Checkpoint").field("ticks", &self.state.ticks).finish_non_exhaustive()
    }
}

impl<D: Dim> Checkpoint<D> {
    /// How many ticks were done when it was saved.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    pub(super) fn body_in(&self, slot: u32) -> Option<&Body<D>> {
        match self.movable.binary_search_by_key(&slot, |movable| movable.slot) {
            Ok(index) => Some(&self.movable[index].body),
            Err(_) => self.statics.get(slot),
        }
    }

    /// Becomes a copy of a world's state, in the memory that it has.
    pub(crate) fn save(&mut self, state: &State<D>, bodies: &Bodies<D>, ledger: &Ledger<D>) {
        let mut accounts = ledger.accounts(bodies);
        self.state.clone_from(state);
        self.slot_count = bodies.len();
        self.streamed_sum = Some(accounts.streamed_sum());
        self.statics = accounts.statics(bodies).clone();
        self.movable.clear();
        self.movable.extend(accounts.movable().iter().map(|&slot| {
            let body = &bodies[slot as usize];
            Movable { slot, body: body.without_character(), character: body.character.as_deref().copied() }
        }));
    }
}
