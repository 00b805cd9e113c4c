//! How long a tick is: the timestep of `Time<Fixed>`, and slow motion.

use crate::{Change, Dim, MuroWorld};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use muro::Error;

/// The engine takes a shorter step, in seconds, as a pause.
const SHORTEST_STEP: f64 = 1e-6;
/// The engine refuses a longer one.
const LONGEST_STEP: f64 = 100.0;

/// How much time passes for bodies in a tick, as a share of the timestep: 1 by default, 0.1 for slow motion and 0 for a pause.
///
/// Ticks come as often as before, so input stays as prompt. To slow the whole game, change the speed of `Time<Virtual>`.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct TimeScale(pub f32);

impl Default for TimeScale {
    fn default() -> Self {
        Self(1.0)
    }
}

/// The time that the plugin keeps beside the engine's.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    /// The last [`TimeScale`] that was valid.
    scale: f64,
    /// How many ticks the engine had done after the plugin's last step.
    ticks: u64,
}

impl Pace {
    pub const START: Self = Self { scale: 1.0, ticks: 0 };
}

impl<D: Dim> MuroWorld<D> {
    fn step_seconds(&self) -> f64 {
        self.pace.scale / self.engine.tick_rate()
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.step_seconds() < SHORTEST_STEP
    }
}

pub(crate) fn follow_timestep<D: Dim>(mut world: ResMut<MuroWorld<D>>, mut time: ResMut<Time<Fixed>>) {
    let (seconds, own) = (time.timestep().as_secs_f64(), 1.0 / world.engine.tick_rate());
    // Bevy counts whole nanoseconds.
    if (seconds - own).abs() <= 1e-9 {
        return;
    }
    let result = world.engine.set_tick_rate(1.0 / seconds);
    if world.attempt(Entity::PLACEHOLDER, Change::Timestep, result).is_none() {
        time.set_timestep_seconds(own);
    }
}

pub(crate) fn follow_scale<D: Dim>(mut world: ResMut<MuroWorld<D>>, scale: Option<Res<TimeScale>>) {
    let scale = scale.map_or(1.0, |scale| f64::from(scale.0));
    let checked = match (0.0..=LONGEST_STEP).contains(&(scale / world.engine.tick_rate())) {
        true => Ok(scale),
        false => Err(Error::Invalid("a TimeScale must be zero or more, and make a tick of at most 100 seconds")),
    };
    if let Some(scale) = world.pursue(Entity::PLACEHOLDER, Change::TimeScale, checked) {
        world.pace.scale = scale;
    }
}

pub(crate) fn step<D: Dim>(mut world: ResMut<MuroWorld<D>>) {
    let seconds = world.step_seconds().min(LONGEST_STEP);
    let MuroWorld { engine, hooks, pace, touches, .. } = &mut *world;
    if engine.ticks() != pace.ticks {
        // The game has restored the engine's world by itself.
        *touches = Default::default();
    }
    let result = engine.step_by_with(seconds, &**hooks);
    pace.ticks = engine.ticks();
    world.attempt(Entity::PLACEHOLDER, Change::TimeScale, result);
}
