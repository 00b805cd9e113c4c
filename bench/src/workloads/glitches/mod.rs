//! How often each engine lets a body through, or hits what it missed, in seeded trials.

mod jointed;
mod scenarios;

use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use crate::random::Random;
use crate::stage::{self, Builder, Frame, Scene, Sweeping};
use anyhow::{Context, Result};
use rapier3d::math::Vector as Vec3;
use scenarios::{SCENARIOS, Scenario, Verdict};

const TRIALS: u64 = 200;

/// An engine, and how it is set up.
#[derive(Clone, Copy)]
struct Contender {
    build: Builder,
    sweeping: Sweeping,
    may_sleep: bool,
}

pub fn run(setup: &Setup) -> Result<Results> {
    let muro = Contender { build: stage::muro::<muro::D3>, sweeping: Sweeping::Stock, may_sleep: true };
    let peer = |build, sweeping| score(Contender { build, sweeping, may_sleep: false }, false);
    setup.count(&[
        (MURO, &|_| score(muro, true)),
        ("Rapier", &|_| peer(stage::rapier, Sweeping::Flagged)),
        ("Rapier, soft CCD", &|_| peer(stage::rapier, Sweeping::Soft)),
        ("Box3D", &|_| peer(stage::box3d, Sweeping::Flagged)),
        ("Box3D, no flag", &|_| peer(stage::box3d, Sweeping::Stock)),
        #[cfg(feature = "jolt")]
        (crate::race::JOLT, &|_| peer(stage::jolt, Sweeping::Flagged)),
    ])
}

/// Two counts for each scenario: its glitches, then its stalls.
fn score(engine: Contender, name_seeds: bool) -> Work {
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

fn judge(scenario: &Scenario, engine: Contender) -> Result<Vec<Verdict>> {
    let run = |seed| {
        let trial = (scenario.trial)(&mut Random(seed));
        let scene = Scene { sweeping: engine.sweeping, may_sleep: engine.may_sleep, ..trial.scene };
        let frames = (engine.build)(&scene)?.film(trial.ticks, &mut Stopwatch::default())?;
        let frames: Vec<_> = frames.iter().map(|frame| points(&scene, frame)).collect();
        let is_finite = frames.iter().flatten().all(|position| position.is_finite());
        anyhow::Ok(if is_finite { (trial.judge)(&frames) } else { Verdict::Glitch })
    };
    (0..TRIALS).map(|seed| run(seed).with_context(|| format!("{}, seed {seed}", scenario.glitch))).collect()
}

/// What a judge sees of a frame.
fn points(scene: &Scene, frame: &Frame) -> Vec<Vec3> {
    let anchors = scene.joints.iter().flat_map(|joint| joint.anchors(scene, frame));
    frame.iter().map(|pose| pose.translation).chain(anchors).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::race::TICK;
    use crate::stage::{Engine, Joint, Kind, Prop, Stage};
    use rapier3d::math::Pose;

    /// An engine in which nothing collides, and time runs at `PACE`. It keeps positions, velocities and pulls.
    struct Ghost<const PACE: u8>(Vec<[Vec3; 3]>);

    impl<const PACE: u8> Engine for Ghost<PACE> {
        fn add(&mut self, scene: &Scene, prop: &Prop) -> Result<()> {
            let pull = if prop.kind == Kind::Free { scene.gravity } else { Vec3::ZERO };
            self.0.push([prop.position, prop.velocity, pull]);
            Ok(())
        }

        fn join(&mut self, _: &Scene, _: &Joint) -> Result<()> {
            Ok(())
        }

        fn set_velocity(&mut self, prop: usize, velocity: Vec3) -> Result<()> {
            self.0[prop][1] = velocity;
            Ok(())
        }

        fn step(&mut self) -> Result<()> {
            for [position, velocity, pull] in &mut self.0 {
                *velocity += *pull * TICK * f32::from(PACE);
                *position += *velocity * TICK * f32::from(PACE);
            }
            Ok(())
        }

        fn prop_count(&self) -> usize {
            self.0.len()
        }

        fn pose(&self, prop: usize) -> Pose {
            Pose::from_translation(self.0[prop][0])
        }

        fn velocity(&self, prop: usize) -> Vec3 {
            self.0[prop][1]
        }
    }

    fn ghost<const PACE: u8>() -> Contender {
        let build: Builder = |scene| Stage::new(scene, Ghost::<PACE>(Vec::new()));
        Contender { build, sweeping: Sweeping::Stock, may_sleep: false }
    }

    #[test]
    fn a_frozen_engine_stalls_in_every_trial() {
        for scenario in SCENARIOS {
            let verdicts = judge(scenario, ghost::<0>()).unwrap();
            assert!(verdicts.iter().all(|&verdict| verdict == Verdict::Stall), "{}", scenario.stall);
        }
    }

    #[test]
    fn an_engine_without_collisions_passes_only_the_near_misses() {
        let passes = |scenario: &&Scenario| {
            judge(scenario, ghost::<1>()).unwrap().iter().all(|&verdict| verdict == Verdict::Sound)
        };
        let passed: Vec<_> = SCENARIOS.iter().filter(passes).map(|scenario| scenario.glitch).collect();
        assert_eq!(passed, [SCENARIOS[6].glitch]);
    }
}
