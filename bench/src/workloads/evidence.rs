//! The measures by which several scenes on the stage are judged.

use crate::race::{Evidence, JOLT};
use crate::stage::{Frame, Scene, Stage};
use anyhow::{Result, ensure};
use rapier3d::math::Vector as Vec3;

/// By what share an engine's heap may lie higher or lower. Jolt lets bodies sink 2 cm into each other.
pub fn heap_tolerance(engine: &str) -> f64 {
    if engine == JOLT { 0.1 } else { 0.05 }
}

pub fn mean_height(positions: &[Vec3]) -> f64 {
    positions.iter().map(|position| f64::from(position.y)).sum::<f64>() / positions.len() as f64
}

/// How far the free props have fallen. The median leaves out the few that roll off a ledge in one engine alone.
pub fn median_fall(scene: &Scene, frame: &Frame) -> f64 {
    let falls = scene.props.iter().zip(frame).map(|(prop, pose)| prop.position.y - pose.translation.y);
    let mut falls: Vec<_> = scene.of_free(falls).collect();
    falls.sort_by(f32::total_cmp);
    falls[falls.len() / 2].into()
}

pub fn stalls(stage: &Stage) -> Evidence {
    Evidence::shown("stalls", stage.stalls as f64)
}

/// Fails unless under 0.01% of the body-steps have stalled.
pub fn rare_stalls(stage: &Stage, body_steps: usize) -> Result<Evidence> {
    ensure!(10_000 * stage.stalls < body_steps, "{} of {body_steps} body-steps stalled", stage.stalls);
    Ok(stalls(stage))
}
