//! Saving and restoring in memory.

use crate::allocations::allocated_by;
use crate::playground::{self, Random, Space, TILES, at, block, cell, describe, describe_tick, play};
use muro::{BodyDef, BodyId, Checkpoint, D2, D3, Dim, Error, Settings, Shape, TileKind, World};

pub fn playground<D: Space>() -> World<D> {
    playground::world_of(playground::settings(), playground::cast().unwrap()).unwrap()
}

/// The hash, and apart from it all that the public API shows.
fn view<D: Dim>(world: &World<D>) -> (String, String, u64) {
    (describe(world), describe_tick(world), world.state_hash())
}

#[track_caller]
pub fn assert_same_lines(got: &str, wanted: &str, context: std::fmt::Arguments) {
    let difference = got.lines().zip(wanted.lines()).find(|(got, wanted)| got != wanted);
    assert!(got == wanted, "{context}: {difference:#?}");
}

fn roll_back_at_random<D: Space>(seed: u64) {
    const TICKS: usize = 150;
    let mut undisturbed = playground::<D>();
    let (mut views, mut theirs, mut edits) = (Vec::new(), Vec::new(), 0);
    for _ in 0..=TICKS {
        views.push(view(&undisturbed));
        theirs.push(undisturbed.save());
        edits += play(&mut undisturbed, seed);
    }
    assert!(edits > TICKS / 2, "only {edits} edits were accepted");

    let (mut world, random) = (playground::<D>(), &mut Random(seed));
    let mut ring = vec![world.save(); 8];
    while (world.ticks() as usize) < TICKS {
        let tick = world.ticks() as usize;
        let seen = view(&world);
        assert_same_lines(&seen.0, &views[tick].0, format_args!("seed {seed}, tick {tick}"));
        assert_eq!(seen, views[tick], "seed {seed}, tick {tick}");
        world.save_into(&mut ring[tick % 8]);
        if random.below(10) > 0 {
            play(&mut world, seed);
            continue;
        }
        let (wrong, mut spare) = (random.below(u64::MAX), Checkpoint::default());
        for _ in 0..random.below(25) {
            play(&mut world, wrong);
            if random.below(6) == 0 {
                world.save_into(&mut spare);
            }
        }
        match random.below(8) {
            0 => world = World::new(),
            1 => world = playground(),
            2 => world.restore(&spare),
            _ => {}
        }
        let near = (tick + random.below(9) as usize).saturating_sub(4).min(TICKS);
        world.restore(if random.below(4) == 0 { &theirs[near] } else { &ring[random.below(8) as usize] });
    }
}

#[test]
fn rolling_back_at_random_ticks_over_random_edits_changes_nothing() {
    for seed in 0..6 {
        roll_back_at_random::<D2>(seed);
        roll_back_at_random::<D3>(seed);
    }
}

/// Five boxes, added in this order, that fall into a leaning stack.
pub fn stack<D: Dim>(order: [u64; 5]) -> World<D> {
    let mut world = World::with_settings(Settings::new().gravity(at::<D>(0.0, -10.0, 0.0))).unwrap();
    world.add(BodyDef::fixed(block(100.0, 1.0).unwrap()).at(at::<D>(0.0, -0.5, 0.0)).id(BodyId(0))).unwrap();
    for id in order {
        let position = at::<D>(0.1 * (id - 1) as f64, 0.5 + 1.1 * (id - 1) as f64, 0.0);
        world
            .add(BodyDef::dynamic(block(1.0, 1.0).unwrap()).at(position).id(BodyId(id)).report_contacts(true))
            .unwrap();
    }
    world
}

/// Runs on to `end`, with a ball thrown at the stack from tick 100 to 140. Gives each tick's hash and events.
pub fn throw_at<D: Dim>(world: &mut World<D>, speed: f64, end: u64) -> Vec<(u64, Vec<muro::Event<D>>)> {
    let ball = BodyDef::dynamic(Shape::ball(0.2).unwrap()).at(at::<D>(-5.0, 1.0, 0.0));
    let ticks = world.ticks()..end;
    let tick = |tick| {
        match tick {
            100 => assert_eq!(world.add(ball.clone().velocity(at::<D>(speed, 0.0, 0.0))), Ok(BodyId(6))),
            140 => world.remove(BodyId(6)).unwrap(),
            _ => {}
        }
        world.step();
        (world.state_hash(), world.events().to_vec())
    };
    ticks.map(tick).collect()
}

fn correct_a_throw<D: Dim>() {
    let mut world = stack::<D>([1, 2, 3, 4, 5]);
    let undisturbed = throw_at(&mut stack::<D>([1, 2, 3, 4, 5]), 20.0, 600);
    throw_at(&mut world, 20.0, 95);
    let checkpoint = world.save();
    assert_ne!(throw_at(&mut world, 25.0, 150)[54].0, undisturbed[149].0);
    for mut world in [world, World::new(), stack([5, 3, 1, 2, 4])] {
        world.restore(&checkpoint);
        assert!(throw_at(&mut world, 20.0, 600) == undisturbed[95..]);
    }
}

#[test]
fn a_mispredicted_throw_is_undone_in_the_same_world_or_a_fresh_one() {
    correct_a_throw::<D2>();
    correct_a_throw::<D3>();
}

#[test]
fn restoring_brings_back_walls_and_tiles_that_block_again() -> Result<(), Error> {
    let mut world = playground::<D2>();
    let wall = world.add(BodyDef::fixed(block(0.1, 0.6)?).at([-9.0, 7.5]))?;
    let checkpoint = world.save();
    world.remove(wall)?;
    world.set_tile(TILES, [-1, -1], TileKind::EMPTY)?;
    let added = world.add(BodyDef::fixed(block(0.1, 0.6)?).at([-10.0, 7.5]))?;
    let edited = world.save();
    for (checkpoint, first, tile) in [(&checkpoint, wall, TileKind::SOLID), (&edited, added, TileKind::EMPTY)] {
        world.restore(checkpoint);
        assert_eq!(world.body(TILES)?.shape().tiles().unwrap().get([-1, -1]), tile);
        assert_eq!((world.body(wall).is_ok(), world.body(added).is_ok()), (first == wall, first == added));
        let bullet = world.add(BodyDef::dynamic(Shape::ball(0.05)?).at([-11.0, 7.5]).velocity([600.0, 0.0]))?;
        world.step();
        let gap = world.body(first)?.position().x - world.body(bullet)?.position().x;
        assert!((gap - 0.1).abs() < 0.01, "{gap}");
    }
    world.restore(&Checkpoint::default());
    assert_eq!((world.bodies().len(), world.state_hash()), (0, World::<D2>::new().state_hash()));
    Ok(())
}

fn allocations_once_warm<D: Space>() {
    let mut world = playground::<D>();
    (0..60).for_each(|_| world.step());
    let (start, mut ring) = (world.save(), vec![Checkpoint::default(); 8]);
    let mut round = || {
        let mut bytes = allocated_by(|| world.restore(&start));
        for checkpoint in &mut ring {
            world.walk(BodyId(15), at::<D>(2.0, 0.0, 0.0)).unwrap();
            world.apply_impulse(BodyId(17), at::<D>(0.0, 9.0, 0.0)).unwrap();
            world.add(BodyDef::dynamic(Shape::point()).at(at::<D>(-11.0, 7.0, 0.0)).sensor(true)).unwrap();
            world.step();
            bytes += allocated_by(|| world.save_into(checkpoint));
            bytes += allocated_by(|| _ = world.state_hash());
        }
        world.set_tile(TILES, cell::<D>(-1, -1, 0), TileKind::EMPTY).unwrap();
        world.teleport(BodyId(4), at::<D>(-6.0, 7.0, 0.0)).unwrap();
        bytes + allocated_by(|| world.restore(&ring[3]))
    };
    let rounds = [(); 5].map(|()| round());
    assert!(rounds[0] > 0 && rounds[3..] == [0, 0], "{rounds:?}");
}

#[test]
fn saving_hashing_and_restoring_allocate_nothing_once_warm() {
    allocations_once_warm::<D2>();
    allocations_once_warm::<D3>();
}

#[test]
fn a_checkpoint_shares_the_level_and_copies_only_what_changed() -> Result<(), Error> {
    let bytes_with = |walls: u32| {
        let mut world = playground::<D3>();
        let hills = Shape::<D3>::height_field(&vec![0.0; 2 * walls as usize], 2, [1.0, 1.0])?;
        world.add(BodyDef::fixed(hills).at([50.0, 0.0, 0.0]))?;
        for wall in 0..walls {
            world.add(BodyDef::fixed(block(1.0, 1.0)?).at([f64::from(wall), 20.0, 0.0]))?;
        }
        let _first = world.save();
        world.set_material(BodyId(30), 0.9, 0.0)?;
        Ok::<_, Error>(allocated_by(|| _ = world.save()))
    };
    assert_eq!(bytes_with(20)?, bytes_with(5000)?);
    Ok(())
}
