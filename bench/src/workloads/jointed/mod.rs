//! The workloads with joints, and how they are raced. Default solvers, with sleeping off.

pub mod grid;
pub mod ragdolls_2d;
pub mod ragdolls_3d;
pub mod tumbler;

use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use crate::stage::{self, Frame, Kind, Scene, Sleeping, Stage, Sweeping};
use anyhow::Result;
use muro::{D2, D3};
use rapier3d::math::Vector as Vec3;

const GRAVITY: Vec3 = Vec3::new(0.0, -10.0, 0.0);

struct Race {
    scene: Scene,
    ticks: usize,
    /// Gives the evidence that must agree, from the frame after each tick.
    judge: fn(&Scene, &[Frame]) -> Vec<Evidence>,
}

impl Race {
    fn run_2d(&self, setup: &Setup) -> Result<Results> {
        setup.race(
            "a tick",
            1,
            &[
                (MURO, &|watch| self.play(stage::muro::<D2>(&self.scene, Sleeping::Off)?, watch)),
                ("Box2D", &|watch| self.play(stage::box2d(&self.scene)?, watch)),
                ("Rapier", &|watch| self.play(stage::rapier2d(&self.scene)?, watch)),
            ],
        )
    }

    fn run_3d(&self, setup: &Setup) -> Result<Results> {
        setup.race(
            "a tick",
            1,
            &[
                (MURO, &|watch| self.play(stage::muro::<D3>(&self.scene, Sleeping::Off)?, watch)),
                ("Box3D", &|watch| self.play(stage::box3d(&self.scene, Sweeping::Stock)?, watch)),
                ("Rapier", &|watch| self.play(stage::rapier(&self.scene, Sweeping::Stock)?, watch)),
            ],
        )
    }

    fn play(&self, mut step: Stage, watch: &mut Stopwatch) -> Work {
        let frames = (0..self.ticks).map(|_| step(watch)).collect::<Result<Vec<_>>>()?;
        let anchors =
            frames.iter().flat_map(|frame| self.scene.joints.iter().map(|joint| joint.anchors(&self.scene, frame)));
        let widest = anchors.map(|[first, second]| first.distance(second)).fold(0.0, f32::max);
        let mut evidence = (self.judge)(&self.scene, &frames);
        evidence.push(Evidence::shown("widest gap in mm", 1e3 * f64::from(widest)));
        evidence.push(Evidence::shown("stalls", frames.iter().map(|frame| frame.stalls).sum::<usize>() as f64));
        Ok(evidence)
    }
}

/// Where the free props are, in each of the frames.
fn free_positions(scene: &Scene, frames: &[Frame]) -> impl Iterator<Item = Vec3> {
    let all = frames.iter().flat_map(|frame| frame.poses.iter().zip(&scene.props));
    all.filter(|(_, prop)| prop.kind == Kind::Free).map(|(pose, _)| pose.translation)
}

/// The mean over the free props and the frames.
fn mean_height(scene: &Scene, frames: &[Frame]) -> f64 {
    let sum: f64 = free_positions(scene, frames).map(|position| f64::from(position.y)).sum();
    sum / free_positions(scene, frames).count() as f64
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
