//! The dimensions, with the engine compiled for each.

use crate::{BodyId, Checkpoint, D2, D3, Hooks, World};

/// A number of dimensions: [`D2`] or [`D3`]. Its associated types are those of [`muro_geometry::Dim`].
///
/// Generic code is compiled in the crate that uses it, at that crate's optimisation level. The heavy work goes
/// through this trait, and so is compiled here.
pub trait Dim: muro_geometry::Dim {
    #[doc(hidden)]
    fn step(world: &mut World<Self>, hooks: &dyn Hooks<Self>);
    #[doc(hidden)]
    fn move_character(world: &mut World<Self>, id: BodyId, by: Self::Vector, hooks: &dyn Hooks<Self>);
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
                crate::step::tick(world, hooks);
            }

            #[inline(never)]
            fn move_character(world: &mut World<Self>, id: BodyId, by: Self::Vector, hooks: &dyn Hooks<Self>) {
                crate::character::move_now(world, id, by, hooks);
            }

            #[inline(never)]
            fn state_hash(world: &World<Self>) -> u64 {
                crate::state::hash::of_world(world)
            }

            #[inline(never)]
            fn save(world: &World<Self>, checkpoint: &mut Checkpoint<Self>) {
                crate::state::checkpoint::save(world, checkpoint);
            }

            #[inline(never)]
            fn restore(world: &mut World<Self>, checkpoint: &Checkpoint<Self>) {
                crate::state::restore::restore(world, checkpoint);
            }
        })+
    };
}

compile!(D2, D3);
