//! Nothing comes apart: random assemblies among walls and loose bodies. Gaps are worked out from the bodies' poses.

use super::worlds::{Conditions, Rng, Space, Trial};
use super::{HARSH, TICKS, frame_of, worlds_times};
use crate::{D2, D3, EventKind, Joint, JointKind};

/// How far a joint's anchors are from where its kind allows.
fn gap<D: Space>(trial: &Trial<D>, joint: &Joint<D>) -> f64 {
    let frames = joint.bodies().map(|id| frame_of(trial, id));
    let [first, second] = [0, 1].map(|side| frames[side].to_world(D::lift(joint.frames()[side].position)));
    match joint.kind() {
        JointKind::Rope => first.distance(second) - joint.freedom(crate::JointAxis::Distance).limits()[1],
        JointKind::Slider => {
            let axis = frames[0].rotation * super::worlds::frame(joint.frames()[0]).rotation * crate::glam::DVec3::X;
            (second - first - axis * (second - first).dot(axis).clamp(-0.1, 0.3)).length()
        }
        _ => first.distance(second),
    }
}

/// The widest gap of each joint in each tick. One of over 2 cm must have been reported.
fn gaps<D: Space>(seed: u64, conditions: Conditions) -> Vec<f64> {
    let mut rng = Rng(seed);
    let mut trial = Trial::<D>::new(&mut rng, conditions);
    let mut gaps = Vec::new();
    for tick in 0..TICKS {
        trial.meddle(&mut rng);
        trial.world.step();
        for joint in trial.world.joints() {
            let gap = gap(&trial, joint);
            let is_own =
                |kind: EventKind| matches!(kind, EventKind::JointStrain { joint: own, .. } if own == joint.id());
            let sleeps = trial.world.body(joint.bodies()[1]).unwrap().is_sleeping();
            let is_reported = sleeps || trial.world.events().iter().any(|event| is_own(event.kind));
            assert!(gap < 0.02 || is_reported, "{}D, seed {seed}, tick {tick}: {gap}", D::N);
            gaps.push(gap);
        }
    }
    gaps
}

/// The share of joint-steps with a gap of over 1 cm, and the widest.
fn survey(name: &str, worlds: u64, conditions: Conditions) -> (f64, f64) {
    let both = |seed| [gaps::<D2>(seed, conditions), gaps::<D3>(seed, conditions)].concat();
    let gaps: Vec<f64> = (0..worlds * worlds_times()).flat_map(both).collect();
    let open = gaps.iter().filter(|&&gap| gap > 0.01).count() as f64 / gaps.len() as f64;
    let widest = gaps.iter().copied().fold(0.0, f64::max);
    println!("{name}: {} joint-steps, {:.4}% open by over 1 cm, at most {widest:.4} m", gaps.len(), 100.0 * open);
    (open, widest)
}

#[test]
fn nothing_comes_apart_at_everyday_speeds() {
    let (open, widest) =
        survey("everyday gaps", 12, Conditions { top_speed: 20.0, densest: 10.0, assemblies: 3, ..HARSH });
    assert!(open < 1e-3 && widest < 0.05, "{open} open, by up to {widest}");
}

#[test]
fn nothing_comes_apart_at_high_speeds_with_any_masses() {
    let (open, widest) = survey("gaps at high speeds", 4, Conditions { assemblies: 3, ..HARSH });
    assert!(open < 0.01 && widest < 0.1, "{open} open, by up to {widest}");
}
