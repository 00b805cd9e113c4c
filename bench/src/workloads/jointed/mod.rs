//! The workloads with joints, and how they are raced. Default solvers, with sleeping off.

pub mod grid;
pub mod ragdolls_2d;
pub mod ragdolls_3d;
pub mod tumbler;

use super::evidence;
use crate::race::{Evidence, Results, Setup, Stopwatch, Work};
use crate::stage::{self, Cast, Frame, Scene, Stage};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;

const GRAVITY: Vec3 = Vec3::new(0.0, -10.0, 0.0);

struct Race {
    scene: Scene,
    ticks: usize,
    /// Gives the evidence that must agree, from the frame after each tick.
    judge: fn(&Scene, &[Frame]) -> Vec<Evidence>,
}

impl Race {
    fn run(&self, setup: &Setup, cast: Cast) -> Result<Results> {
        stage::race(setup, cast, &self.scene, &|_, stage, watch| self.play(stage, watch))
    }

    fn play(&self, mut stage: Stage, watch: &mut Stopwatch) -> Work {
        let frames = stage.film(self.ticks, watch)?;
        let anchors =
            frames.iter().flat_map(|frame| self.scene.joints.iter().map(|joint| joint.anchors(&self.scene, frame)));
        let widest = anchors.map(|[first, second]| first.distance(second)).fold(0.0, f32::max);
        let mut evidence = (self.judge)(&self.scene, &frames);
        evidence.push(Evidence::shown("widest gap in mm", 1e3 * f64::from(widest)));
        evidence.push(evidence::stalls(&stage));
        Ok(evidence)
    }
}

/// Where the free props are, in each of the frames.
fn free_positions(scene: &Scene, frames: &[Frame]) -> impl Iterator<Item = Vec3> {
    frames.iter().flat_map(|frame| scene.free_positions(frame))
}

/// The mean over the free props and the frames.
fn mean_height(scene: &Scene, frames: &[Frame]) -> f64 {
    evidence::mean_height(&free_positions(scene, frames).collect::<Vec<_>>())
}

fn last(frames: &[Frame]) -> &[Frame] {
    &frames[frames.len() - 1..]
}

/// For ragdolls that fall onto a floor at a height of 0. How far they rebound differs from engine to engine.
fn judge_ragdolls(scene: &Scene, frames: &[Frame]) -> Vec<Evidence> {
    let is_below = |position: &Vec3| position.y < 0.0 || !position.is_finite();
    vec![
        Evidence::within("mean height", mean_height(scene, frames), 0.15),
        Evidence::shown("last mean height", mean_height(scene, last(frames))),
        Evidence::escaped(free_positions(scene, last(frames)).filter(is_below).count()),
    ]
}
