//! 2,000 jostling characters in corridors, seen from above, against as many dynamic balls that are steered alike.

use crate::race::{Evidence, Results, Setup, Stopwatch, Work};
use crate::random::Random;
use anyhow::Result;
use muro::d2::{BodyDef, BodyId, Controller, DVec2, Settings, Shape, World};

const CORRIDORS: usize = 20;
/// The walkers of a corridor start in a grid of so many along it and across it.
const GRID: [usize; 2] = [25, 4];
const LENGTH: f64 = 30.0;
const WIDTH: f64 = 4.0;
const WALL: f64 = 1.0;
const RADIUS: f64 = 0.3;
const SPEED: f64 = 2.0;
/// A walker turns back this far from the end of its corridor.
const TURNING_ROOM: f64 = 1.0;
const TICKS: usize = 240;

#[derive(Clone, Copy, PartialEq)]
enum Walkers {
    Characters,
    /// Without friction. Each is given its walk as its velocity before every tick.
    Balls,
}

struct Walker {
    id: BodyId,
    /// The middle of its corridor.
    middle: DVec2,
    position: DVec2,
    walk: DVec2,
}

pub fn run(setup: &Setup) -> Result<Results> {
    let mut results = setup.race(
        "a tick",
        1,
        &[
            ("Muro, characters", &|watch| play(Walkers::Characters, watch)),
            ("Muro, balls", &|watch| play(Walkers::Balls, watch)),
        ],
    )?;
    if let [characters, balls] = &mut results.finishes[..] {
        characters.evidence.push(Evidence::shown("times the time", characters.seconds / balls.seconds));
    }
    Ok(results)
}

/// Steering is timed with the step.
fn play(kind: Walkers, watch: &mut Stopwatch) -> Work {
    let mut world = World::with_settings(Settings::new().gravity(DVec2::ZERO).sleeping(false))?;
    let mut walkers = populate(&mut world, kind)?;
    let mut advanced = 0.0;
    for _ in 0..TICKS {
        watch.time(|| {
            for walker in &walkers {
                match kind {
                    Walkers::Characters => world.walk(walker.id, walker.walk)?,
                    Walkers::Balls => world.set_velocity(walker.id, walker.walk)?,
                }
            }
            world.step();
            anyhow::Ok(())
        })?;
        for walker in &mut walkers {
            let position = world.body(walker.id)?.position();
            let heading = walker.walk / SPEED;
            advanced += (position - walker.position).dot(heading);
            walker.position = position;
            if (position - walker.middle).dot(heading) > 0.5 * LENGTH - TURNING_ROOM {
                walker.walk = -walker.walk;
            }
        }
    }
    let is_inside =
        |walker: &Walker| (2.0 * (walker.position - walker.middle).abs()).cmplt([LENGTH, WIDTH].into()).all();
    Ok(vec![
        Evidence::within("metres advanced", advanced / walkers.len() as f64, 0.15),
        Evidence::escaped(walkers.iter().filter(|walker| !is_inside(walker)).count()),
    ])
}

/// Closed corridors along x, side by side. Each walker heads for one end or the other, at random.
fn populate(world: &mut World, kind: Walkers) -> Result<Vec<Walker>> {
    let body = match kind {
        Walkers::Characters => BodyDef::character(Shape::ball(RADIUS)?).controller(Controller::new().jostles(true)),
        Walkers::Balls => BodyDef::dynamic(Shape::ball(RADIUS)?).friction(0.0),
    };
    let pitch = WIDTH + WALL;
    let mut add_wall = |min: [f64; 2], max: [f64; 2]| anyhow::Ok(world.add(BodyDef::fixed(Shape::aabb(min, max)?))?);
    for floor in (0..=CORRIDORS).map(|corridor| corridor as f64 * pitch) {
        add_wall([0.0, floor - WALL], [LENGTH, floor])?;
    }
    for x in [-WALL, LENGTH] {
        add_wall([x, -WALL], [x + WALL, CORRIDORS as f64 * pitch])?;
    }
    let size = DVec2::new(LENGTH, WIDTH);
    let cell = size / DVec2::from_array(GRID.map(|count| count as f64));
    let mut random = Random(13);
    let mut walkers = Vec::new();
    for corner in (0..CORRIDORS).map(|corridor| DVec2::Y * (corridor as f64 * pitch)) {
        for index in 0..GRID[0] * GRID[1] {
            let place = DVec2::new((index / GRID[1]) as f64, (index % GRID[1]) as f64);
            let jitter = DVec2::from_array([0, 1].map(|_| random.range(-0.15, 0.15).into()));
            let position = corner + (place + 0.5) * cell + jitter;
            let walk = DVec2::X * SPEED.copysign(random.range(-1.0, 1.0).into());
            let id = world.add(body.clone().at(position))?;
            walkers.push(Walker { id, middle: corner + 0.5 * size, position, walk });
        }
    }
    Ok(walkers)
}
