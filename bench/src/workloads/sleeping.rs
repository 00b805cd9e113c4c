//! 100,000 boxes asleep on a floor: alone, and with ten balls that bounce between them.

use crate::race::{Evidence, Results, Setup, Stopwatch, Work};
use anyhow::{Result, ensure};
use muro::d3::{BodyDef, BodyKind, Shape, World};
use std::cell::RefCell;

const COUNT: usize = 100_000;
const ROW: usize = 400;
const AWAKE: usize = 10;
const TICKS: usize = 120;
/// How many ticks the boxes get to fall asleep.
const PATIENCE: usize = 300;

pub fn run(setup: &Setup) -> Result<Results> {
    // Falling asleep takes far longer than the ticks that are timed, so all rounds share one world.
    let world = RefCell::new(asleep()?);
    let alone = setup.race("a tick", 1, &[("Muro, all asleep", &|watch| play(&mut world.borrow_mut(), 0, watch))])?;
    for index in 0..AWAKE {
        let place = [1.0 + 60.0 * index as f64, 0.5 + 0.1 * index as f64, 1.0 + 40.0 * index as f64];
        world.borrow_mut().add(BodyDef::dynamic(Shape::ball(0.2)?).at(place).restitution(1.0).can_sleep(false))?;
    }
    let stirred =
        setup.race("a tick", 1, &[("Muro, ten awake", &|watch| play(&mut world.borrow_mut(), AWAKE, watch))])?;
    Results::join("a tick", [alone, stirred])
}

fn asleep() -> Result<World> {
    let (mut world, cube) = (World::new(), Shape::cuboid([1.0; 3])?);
    world.add(BodyDef::fixed(Shape::aabb([-1.0; 3], [2.0 * ROW as f64, 0.0, 2.0 * (COUNT / ROW) as f64])?))?;
    for index in 0..COUNT {
        world.add(BodyDef::dynamic(cube.clone()).at([2.0 * (index % ROW) as f64, 0.5, 2.0 * (index / ROW) as f64]))?;
    }
    for _ in 0..PATIENCE {
        world.step();
        if count_awake(&world) == 0 {
            break;
        }
    }
    Ok(world)
}

fn count_awake(world: &World) -> usize {
    world.bodies().filter(|body| body.kind() == BodyKind::Dynamic && !body.is_sleeping()).count()
}

fn play(world: &mut World, expected: usize, watch: &mut Stopwatch) -> Work {
    (0..TICKS).for_each(|_| watch.time(|| world.step()));
    let awake = count_awake(world);
    ensure!(awake == expected, "{awake} bodies are awake, not {expected}");
    Ok(vec![Evidence::shown("awake", awake as f64)])
}
