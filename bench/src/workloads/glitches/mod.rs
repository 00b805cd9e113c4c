//! How often each engine lets a body through, or hits what it missed, in seeded trials.

mod jointed;
mod scenarios;

use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use crate::random::Random;
use crate::stage::{self, Frame, Scene, Sleeping, Stage, Sweeping};
use anyhow::{Context, Result};
use rapier3d::math::Vector as Vec3;
use scenarios::{SCENARIOS, Scenario, Verdict};

const TRIALS: u64 = 200;

type Engine<'a> = &'a dyn Fn(&Scene) -> Result<Stage>;

pub fn run(setup: &Setup) -> Result<Results> {
    setup.count(&[
        (MURO, &|_| score(&|scene| stage::muro::<muro::D3>(scene, Sleeping::Allowed), true)),
        ("Rapier", &|_| score(&|scene| stage::rapier(scene, Sweeping::Flagged), false)),
        ("Rapier, soft CCD", &|_| score(&|scene| stage::rapier(scene, Sweeping::Soft), false)),
        ("Box3D", &|_| score(&|scene| stage::box3d(scene, Sweeping::Flagged), false)),
        ("Box3D, no flag", &|_| score(&|scene| stage::box3d(scene, Sweeping::Stock), false)),
    ])
}

/// Two counts for each scenario: its glitches, then its stalls.
fn score(engine: Engine, name_seeds: bool) -> Work {
    let mut evidence = Vec::new();
    for scenario in SCENARIOS {
        let verdicts = judge(scenario, engine)?;
        for (name, fault) in [(scenario.glitch, Verdict::Glitch), (scenario.stall, Verdict::Stall)] {
            let seeds: Vec<_> = (0..TRIALS).filter(|&seed| verdicts[seed as usize] == fault).collect();
            if name_seeds && !seeds.is_empty() {
                eprintln!("{name}: seeds {seeds:?}");
            }
            evidence.push(Evidence::faults(name, seeds.len()));
        }
    }
    Ok(evidence)
}

fn judge(scenario: &Scenario, engine: Engine) -> Result<Vec<Verdict>> {
    let run = |seed| {
        let trial = (scenario.trial)(&mut Random(seed));
        let mut step = engine(&trial.scene)?;
        let mut watch = Stopwatch::default();
        let frames =
            (0..trial.ticks).map(|_| Ok(points(&trial.scene, &step(&mut watch)?))).collect::<Result<Vec<_>>>()?;
        let is_finite = frames.iter().flatten().all(|position| position.is_finite());
        anyhow::Ok(if is_finite { (trial.judge)(&frames) } else { Verdict::Glitch })
    };
    (0..TRIALS).map(|seed| run(seed).with_context(|| format!("{}, seed {seed}", scenario.glitch))).collect()
}

/// What a judge sees of a frame.
fn points(scene: &Scene, frame: &Frame) -> Vec<Vec3> {
    let anchors = scene.joints.iter().flat_map(|joint| joint.anchors(scene, frame));
    frame.poses.iter().map(|pose| pose.translation).chain(anchors).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::race::TICK;
    use crate::stage::{Kind, Prop};
    use rapier3d::math::Pose;

    /// An engine in which nothing collides, and time runs at `pace`.
    fn ghost(scene: &Scene, pace: f32) -> Result<Stage> {
        let pull = |prop: &Prop| if prop.kind == Kind::Free { scene.gravity } else { Default::default() };
        let mut props: Vec<_> = scene.props.iter().map(|prop| (prop.position, prop.velocity, pull(prop))).collect();
        Ok(Box::new(move |_| {
            for (position, velocity, pull) in &mut props {
                *velocity += *pull * TICK * pace;
                *position += *velocity * TICK * pace;
            }
            Ok(props.iter().map(|&(position, ..)| Pose::from_translation(position)).collect())
        }))
    }

    #[test]
    fn a_frozen_engine_stalls_in_every_trial() {
        for scenario in SCENARIOS {
            let verdicts = judge(scenario, &|scene| ghost(scene, 0.0)).unwrap();
            assert!(verdicts.iter().all(|&verdict| verdict == Verdict::Stall), "{}", scenario.stall);
        }
    }

    #[test]
    fn an_engine_without_collisions_passes_only_the_near_misses() {
        let passes = |scenario: &&Scenario| {
            judge(scenario, &|scene| ghost(scene, 1.0)).unwrap().iter().all(|&verdict| verdict == Verdict::Sound)
        };
        let passed: Vec<_> = SCENARIOS.iter().filter(passes).map(|scenario| scenario.glitch).collect();
        assert_eq!(passed, [SCENARIOS[6].glitch]);
    }
}
