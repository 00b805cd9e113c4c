//! Scenes, described once and put on any engine. A 2D engine drops z.

mod joint;
mod on_box2d;
mod on_box3d;
#[cfg(feature = "jolt")]
mod on_jolt;
mod on_muro;
mod on_rapier;
mod on_rapier2d;
mod scene;

use crate::race::{Entry, MURO, Results, Setup, Stopwatch, Work};
use anyhow::Result;
use muro::{D2, D3};
use rapier3d::math::{Pose, Vector as Vec3};

pub use joint::{Joint, Swivel};
pub use on_box3d::box3d;
#[cfg(feature = "jolt")]
pub use on_jolt::jolt;
pub use on_muro::{muro, muro_under};
pub use on_rapier::rapier;
pub use scene::{Cue, Form, Kind, Order, Prop, Scene, Sweeping, WALKER_HALF_HEIGHT, WALKER_RADIUS};

/// Puts a scene on one engine.
pub type Builder = for<'a> fn(&'a Scene) -> Result<Stage<'a>>;

/// Engines by name, with Muro first.
pub type Cast = &'static [(&'static str, Builder)];

pub const IN_2D: Cast = &[(MURO, muro::<D2>), ("Box2D", on_box2d::box2d), ("Rapier", on_rapier2d::rapier2d)];
pub const IN_3D: Cast = &[
    (MURO, muro::<D3>),
    ("Box3D", box3d),
    ("Rapier", rapier),
    #[cfg(feature = "jolt")]
    (crate::race::JOLT, jolt),
];

/// What a stage asks of an engine. A prop is named by its place in the order of adding.
pub trait Engine {
    fn add(&mut self, scene: &Scene, prop: &Prop) -> Result<()>;
    fn join(&mut self, scene: &Scene, joint: &Joint) -> Result<()>;
    /// Called once, when all that is there from the start has been added.
    fn prepare(&mut self) {}
    fn set_velocity(&mut self, prop: usize, velocity: Vec3) -> Result<()>;
    fn step(&mut self) -> Result<()>;
    fn prop_count(&self) -> usize;
    fn pose(&self, prop: usize) -> Pose;
    fn velocity(&self, prop: usize) -> Vec3;
    /// How many bodies the last step reported as stalled. Only Muro reports any.
    fn stalls(&self) -> usize {
        0
    }
}

/// The pose of each prop that has entered.
pub type Frame = Vec<Pose>;

/// A scene on an engine.
pub struct Stage<'a> {
    pub scene: &'a Scene,
    engine: Box<dyn Engine>,
    ticks: usize,
    /// How many of the scene's cues have been given.
    cues: usize,
    /// The stalls of all ticks so far.
    pub stalls: usize,
}

impl<'a> Stage<'a> {
    pub fn new(scene: &'a Scene, engine: impl Engine + 'static) -> Result<Self> {
        let mut stage = Self { scene, engine: Box::new(engine), ticks: 0, cues: 0, stalls: 0 };
        stage.admit_props()?;
        scene.joints.iter().try_for_each(|joint| stage.engine.join(scene, joint))?;
        stage.engine.prepare();
        Ok(stage)
    }

    /// Times one tick: the props that enter, the cues and the engine's step.
    pub fn tick(&mut self, watch: &mut Stopwatch) -> Result<()> {
        watch.time(|| {
            self.admit_props()?;
            self.give_cues()?;
            self.engine.step()
        })?;
        self.ticks += 1;
        self.stalls += self.engine.stalls();
        Ok(())
    }

    /// Times so many ticks, and gives the frame after the last.
    pub fn run(&mut self, ticks: usize, watch: &mut Stopwatch) -> Result<Frame> {
        (0..ticks).try_for_each(|_| self.tick(watch))?;
        Ok(self.frame())
    }

    /// Times so many ticks, and gives the frame after each.
    pub fn film(&mut self, ticks: usize, watch: &mut Stopwatch) -> Result<Vec<Frame>> {
        (0..ticks).map(|_| self.run(1, watch)).collect()
    }

    pub fn frame(&self) -> Frame {
        (0..self.engine.prop_count()).map(|prop| self.engine.pose(prop)).collect()
    }

    pub fn velocities(&self) -> Vec<Vec3> {
        (0..self.engine.prop_count()).map(|prop| self.engine.velocity(prop)).collect()
    }

    fn admit_props(&mut self) -> Result<()> {
        let waiting = self.scene.props.iter().skip(self.engine.prop_count());
        waiting.take_while(|prop| prop.entry_tick <= self.ticks).try_for_each(|prop| self.engine.add(self.scene, prop))
    }

    fn give_cues(&mut self) -> Result<()> {
        while let Some(cue) = self.scene.cues.get(self.cues).filter(|cue| cue.tick <= self.ticks) {
            let velocity = match cue.order {
                Order::Move(velocity) => velocity,
                Order::Steer(velocity) => velocity.with_y(self.engine.velocity(cue.prop).y),
            };
            self.engine.set_velocity(cue.prop, velocity)?;
            self.cues += 1;
        }
        Ok(())
    }
}

/// Runs a scene on one engine, whose name it is given, and judges the outcome.
pub type Play<'a> = &'a dyn Fn(&'static str, Stage, &mut Stopwatch) -> Work;

/// Races a scene on every engine of the cast, for the time of a tick.
pub fn race(setup: &Setup, cast: Cast, scene: &Scene, play: Play) -> Result<Results> {
    with_entries(cast, scene, play, |entries| setup.race("a tick", 1, entries))
}

/// Hands `race` an entry for each engine of the cast.
pub fn with_entries<T>(cast: Cast, scene: &Scene, play: Play, race: impl FnOnce(&[Entry]) -> T) -> T {
    let runs: Vec<_> = (cast.iter())
        .map(|&(name, build)| (name, move |watch: &mut Stopwatch| play(name, build(scene)?, watch)))
        .collect();
    race(&runs.iter().map(|(name, run)| -> Entry { (name, run) }).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests;
