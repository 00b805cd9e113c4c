//! Restoring a world of 200 characters, and running its last 8 ticks again.

use super::characters::Scene;
use crate::convert::to_muro;
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use crate::random::Random;
use anyhow::{Result, ensure};
use muro::d3::{BodyDef, BodyId, Checkpoint, World};

const COUNT: usize = 200;
const DEPTH: usize = 8;
const ROLLBACKS: usize = 30;
const WALK_SPEED: f64 = 4.0;

/// What is timed.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Whole,
    Restore,
    Tick,
    Save,
    Hash,
}

pub fn run(setup: &Setup) -> Result<Results> {
    let scene = Scene::new(&setup.level)?;
    let mut results = setup.race(
        "a restore and 8 ticks with their saves, then each part alone",
        1,
        &[
            (MURO, &|watch| muro(&scene, Part::Whole, watch)),
            ("Muro, restore", &|watch| muro(&scene, Part::Restore, watch)),
            ("Muro, tick", &|watch| muro(&scene, Part::Tick, watch)),
            ("Muro, save", &|watch| muro(&scene, Part::Save, watch)),
            ("Muro, hash", &|watch| muro(&scene, Part::Hash, watch)),
        ],
    )?;
    if let [_, restore, tick, ..] = &mut results.finishes[..] {
        restore.evidence.push(Evidence::shown("share of a tick", restore.seconds / tick.seconds));
    }
    Ok(results)
}

/// A stopwatch that counts only one part.
struct Timer<'a>(Part, &'a mut Stopwatch);

impl Timer<'_> {
    fn time<T>(&mut self, part: Part, work: impl FnOnce() -> T) -> T {
        if part == self.0 { self.1.time(work) } else { work() }
    }
}

/// The characters meet each other. Each rollback must end at the hash that it began from.
fn muro(scene: &Scene, part: Part, watch: &mut Stopwatch) -> Work {
    let (mut world, (level, shape, places)) = (World::new(), scene.for_muro()?);
    world.add(BodyDef::fixed(level))?;
    let bodies = places.take(COUNT).map(|place| world.add(BodyDef::character(shape.clone()).at(to_muro(place))));
    let bodies = bodies.collect::<Result<Vec<_>, _>>()?;
    let (start, mut ring) = (world.save(), vec![Checkpoint::default(); DEPTH]);
    for _ in 0..ROLLBACKS {
        advance(&mut world, &bodies, &mut ring, &mut Timer(Part::Whole, watch))?;
        let expected = world.state_hash();
        let mut roll_back = |timer: &mut Timer| {
            timer.time(Part::Restore, || world.restore(&ring[0]));
            advance(&mut world, &bodies, &mut ring, timer)
        };
        match part {
            Part::Whole => watch.time(|| roll_back(&mut Timer(part, &mut Stopwatch::default())))?,
            _ => roll_back(&mut Timer(part, watch))?,
        }
        ensure!(
            Timer(part, watch).time(Part::Hash, || world.state_hash()) == expected,
            "a rollback changed the result"
        );
    }
    let ends: Vec<_> = world.bodies().map(|body| body.position()).collect();
    world.restore(&start);
    let distance: f64 = world.bodies().zip(ends).map(|(body, end)| body.position().distance(end)).sum();
    Ok(vec![Evidence::within("metres from the start", distance / COUNT as f64, 0.0)])
}

/// Gives every character a heading that depends on the tick, and runs as many ticks as the ring holds.
fn advance(world: &mut World, bodies: &[BodyId], ring: &mut [Checkpoint], timer: &mut Timer) -> Result<()> {
    let mut random = Random(world.ticks());
    for (index, checkpoint) in ring.iter_mut().enumerate() {
        timer.time(Part::Save, || world.save_into(checkpoint));
        for &id in bodies.iter().filter(|_| index == 0) {
            let (sine, cosine) = f64::from(random.range(0.0, std::f32::consts::TAU)).sin_cos();
            world.walk(id, [cosine * WALK_SPEED, 0.0, sine * WALK_SPEED])?;
        }
        timer.time(Part::Tick, || world.step());
    }
    Ok(())
}
