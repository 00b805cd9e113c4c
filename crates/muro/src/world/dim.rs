//! The dimensions, with the engine compiled for each.

use super::World;
use crate::body::Hooks;
use crate::state::{Checkpoint, hash_state};
use muro_geometry::{D2, D3};

/// A number of dimensions: [`D2`] or [`D3`]. Its associated types are those of [`muro_geometry::Dim`].
///
/// Generic code is compiled in the crate that uses it, at that crate's optimisation level. The heavy work goes
/// through this trait, and so is compiled here.
pub trait Dim: muro_geometry::Dim {
    #[doc(hidden)]
    fn step(world: &mut World<Self>, hooks: &dyn Hooks<Self>);
    #[doc(hidden)]
    fn move_character(world: &mut World<Self>, slot: u32, by: Self::Vector, hooks: &dyn Hooks<Self>);
    #[doc(hidden)]
    fn state_hash(world: &World<Self>) -> u64;
    #[doc(hidden)]
    fn save(world: &World<Self>, checkpoint: &mut Checkpoint<Self>);
    #[doc(hidden)]
    fn restore(world: &mut World<Self>, checkpoint: &Checkpoint<Self>);
}

macro_rules! compile {
    ($($dim:ty),+) => {
        $(impl Dim for $dim {
            #[inline(never)]
            fn step(world: &mut World<Self>, hooks: &dyn Hooks<Self>) {
                let (mut access, scratch) = world.split();
                scratch.tick(&mut access, hooks);
            }

            #[inline(never)]
            fn move_character(world: &mut World<Self>, slot: u32, by: Self::Vector, hooks: &dyn Hooks<Self>) {
                let (mut access, scratch) = world.split();
                scratch.move_character(&mut access, slot, by, hooks);
            }

            #[inline(never)]
            fn state_hash(world: &World<Self>) -> u64 {
                hash_state(&world.state, &world.bodies, &world.ledger)
            }

            #[inline(never)]
            fn save(world: &World<Self>, checkpoint: &mut Checkpoint<Self>) {
                checkpoint.save(&world.state, &world.bodies, &world.ledger);
            }

            #[inline(never)]
            fn restore(world: &mut World<Self>, checkpoint: &Checkpoint<Self>) {
                world.access().restore(checkpoint);
            }
        })+
    };
}

compile!(D2, D3);
