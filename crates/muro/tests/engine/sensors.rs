//! Entries into sensors, and exits.

use crate::playground::{self, Random, Space, at, block, cell};
use crate::staging::*;
use muro::glam::{DQuat, DVec3};
use muro::{BodyDef, Dim, EventKind, Pose, Settings, Shape, TileKind, Tiles, Vector, WhenBlocked, World};

in_both_dimensions!(
    a_sensor_crossed_within_a_tick_gives_both_times,
    a_bounce_crosses_a_sensor_twice,
    many_pieces_give_one_entry_and_one_exit,
    sliding_flush_past_a_sensor_is_no_entry,
    changes_by_the_game_enter_and_leave,
    a_tile_of_a_sensor_is_entered_when_it_is_set,
    a_sleeping_body_stays_inside_and_is_found_by_a_moving_sensor,
    a_character_that_is_moved_at_once_crosses_sensors,
    a_crushed_body_leaves_when_it_is_crushed,
    turning_pairs_agree_with_dense_sampling,
    events_agree_with_overlaps_through_random_edits,
);

/// Steps, and gives each entry as `true` and each exit as `false`, with its time in ticks.
fn crossings<D: Dim>(world: &mut World<D>, ticks: u32) -> Vec<(bool, f64)> {
    let mut found = Vec::new();
    for _ in 0..ticks {
        world.step();
        let own =
            world.events().iter().filter(|event| matches!(event.kind, EventKind::SensorEnter | EventKind::SensorExit));
        found.extend(own.map(|event| (event.kind == EventKind::SensorEnter, event.time * world.tick_rate())));
    }
    found
}

/// Asserts entries and exits in turn, from an entry on.
#[track_caller]
fn assert_times(found: &[(bool, f64)], times: &[f64], tolerance: f64) {
    assert_eq!(found.len(), times.len(), "{found:?} for {times:?}");
    for (index, (&(enters, time), &wanted)) in found.iter().zip(times).enumerate() {
        assert_eq!(enters, index % 2 == 0, "{found:?}");
        assert_near(time, wanted, tolerance);
    }
}

fn bullet<D: Dim>() -> BodyDef<D> {
    BodyDef::dynamic(Shape::ball(0.05).unwrap()).velocity(xy::<D>(600.0, 0.0))
}

fn a_sensor_crossed_within_a_tick_gives_both_times<D: Dim>() -> Outcome {
    for (substeps, shielded) in [(1, false), (2, false), (7, false), (1, true)] {
        let mut world = World::<D>::with_settings(weightless().substeps(substeps))?;
        let zone = world.add(BodyDef::fixed(slab(5.0, 5.1)).sensor(true))?;
        world.add(BodyDef::fixed(slab(7.0, 7.1)).sensor(true).collides_with(2))?;
        let shot = world.add(bullet())?;
        if shielded {
            world.add(BodyDef::fixed(slab(3.0, 3.1)))?;
        }
        assert_times(&crossings(&mut world, 1), if shielded { &[] } else { &[0.495, 0.515] }, 1e-6);
        if let [enter, exit] = world.events() {
            assert_eq!([enter.bodies, exit.bodies], [[shot, zone]; 2]);
            assert!((enter.point - xy::<D>(5.0, 0.0)).length() < 1e-5 && enter.normal.at(0) > 0.999);
            assert!((exit.point - xy::<D>(5.1, 0.0)).length() < 1e-5 && exit.normal.at(0) < -0.999);
        }
    }
    Ok(())
}

fn a_bounce_crosses_a_sensor_twice<D: Dim>() -> Outcome {
    let mut world = empty_space::<D>();
    world.add(BodyDef::fixed(slab(2.0, 2.1)).sensor(true))?;
    world.add(BodyDef::fixed(slab(5.05, 6.0)))?;
    world.add(bullet().restitution(1.0))?;
    assert_times(&crossings(&mut world, 1), &[0.195, 0.215, 0.785, 0.805], 1e-4);
    Ok(())
}

fn many_pieces_give_one_entry_and_one_exit<D: Dim>() -> Outcome {
    let mut tiles = Tiles::<D>::new(at::<D>(1.0, 1.0, 1.0))?;
    for (x, y, z) in (2..8).flat_map(|x| (-1..2).flat_map(move |y| (-1..2).map(move |z| (x, y, z)))) {
        tiles.set(cell::<D>(x, y, z), TileKind::SOLID)?;
    }
    let compound = Shape::compound((2..8).map(|x| (slab::<D>(x.into(), f64::from(x + 1)), Pose::IDENTITY)))?;
    let dumbbell = Shape::compound([-0.3, 0.3].map(|x| (Shape::ball(0.1).unwrap(), Pose::<D>::at(xy::<D>(x, 0.0)))))?;
    for zone in [tiles.into(), compound] {
        for speed in [600.0, 30.0] {
            let visitors = [(BodyDef::dynamic(dumbbell.clone()), 0.4), (BodyDef::kinematic(Shape::point()), 0.0)];
            for (visitor, half) in visitors {
                let mut world = empty_space::<D>();
                world.add(BodyDef::fixed(zone.clone()).sensor(true))?;
                world.add(visitor.at(at::<D>(0.0, 0.5, 0.5)).velocity(xy::<D>(speed, 0.0)))?;
                assert_times(&crossings(&mut world, 20), &[2.0 - half, 8.0 + half].map(|x| x * 60.0 / speed), 1e-4);
            }
        }
    }
    // A room has no inside, so each of its walls is crossed by itself.
    let mut world = empty_space::<D>();
    world.add(BodyDef::fixed(Shape::room(at::<D>(2.0, -1.0, -1.0), at::<D>(4.0, 1.0, 1.0))?).sensor(true))?;
    world.add(bullet())?;
    assert_times(&crossings(&mut world, 1), &[0.195, 0.205, 0.395, 0.405], 1e-6);
    Ok(())
}

fn sliding_flush_past_a_sensor_is_no_entry<D: Dim>() -> Outcome {
    for (height, times) in [(1.0, &[][..]), (0.999, &[0.4, 0.6][..])] {
        let mut world = empty_space::<D>();
        world.add(BodyDef::fixed(block(1.0, 1.0)?).at(xy::<D>(5.0, 0.0)).sensor(true))?;
        world.add(BodyDef::dynamic(block(1.0, 1.0)?).at(xy::<D>(0.0, height)).velocity(xy::<D>(600.0, 0.0)))?;
        assert_times(&crossings(&mut world, 1), times, 1e-6);
    }
    Ok(())
}

fn changes_by_the_game_enter_and_leave<D: Dim>() -> Outcome {
    for visitor in [BodyDef::dynamic, BodyDef::kinematic, BodyDef::character] {
        let mut world = empty_space::<D>();
        let zone = world.add(BodyDef::fixed(slab(-1.0, 1.0)).sensor(true))?;
        let body = world.add(visitor(Shape::ball(0.2)?).at(xy::<D>(0.0, 0.0)))?;
        let mut expect = |change: &dyn Fn(&mut World<D>) -> Outcome, enters: Option<bool>| {
            let now = world.ticks() as f64;
            change(&mut world).unwrap();
            let found: Vec<_> = crossings(&mut world, 40)
                .into_iter()
                .map(|(enters, time)| (enters, (time - now).abs() < 1e-9))
                .collect();
            assert_eq!(found, Vec::from_iter(enters.map(|enters| (enters, true))));
            let is_inside = world.bodies_in_sensor(zone).is_ok_and(|mut inside| inside.any(|id| id == body));
            assert!(enters.is_none_or(|enters| is_inside == enters));
        };
        expect(&|_| Ok(()), Some(true));
        expect(&|world| world.teleport(body, xy::<D>(0.5, 0.0)), None);
        expect(&|world| world.teleport(body, xy::<D>(5.0, 0.0)), Some(false));
        expect(&|world| world.teleport(body, xy::<D>(-5.0, 0.0)), None);
        expect(&|world| world.teleport(zone, xy::<D>(-5.0, 0.0)), Some(true));
        for id in [body, zone] {
            expect(&|world| world.set_enabled(id, false), Some(false));
            expect(&|world| world.set_enabled(id, true), Some(true));
            expect(&|world| world.set_layers(id, 1, 2), Some(false));
            expect(&|world| world.set_layers(id, 1, 1), Some(true));
        }
        expect(&|world| world.remove(zone), Some(false));
        expect(&|world| world.add(BodyDef::fixed(slab(-9.0, 0.0)).sensor(true).id(zone)).map(drop), Some(true));
        expect(&|world| world.remove(body), Some(false));
    }
    Ok(())
}

fn a_tile_of_a_sensor_is_entered_when_it_is_set<D: Dim>() -> Outcome {
    let mut world = empty_space::<D>();
    let mut tiles = Tiles::<D>::new(at::<D>(1.0, 1.0, 1.0))?;
    tiles.set(cell::<D>(5, 0, 0), TileKind::SOLID)?;
    let water = world.add(BodyDef::fixed(tiles.into()).sensor(true))?;
    world.add(BodyDef::kinematic(Shape::ball(0.2)?).at(at::<D>(0.5, 0.5, 0.5)))?;
    let mut found = crossings(&mut world, 2);
    for kind in [TileKind::SOLID, TileKind::EMPTY] {
        world.set_tile(water, cell::<D>(0, 0, 0), kind)?;
        found.extend(crossings(&mut world, 2));
    }
    assert_times(&found, &[2.0, 4.0], 1e-9);
    Ok(())
}

fn a_sleeping_body_stays_inside_and_is_found_by_a_moving_sensor<D: Dim>() -> Outcome {
    let mut world = World::<D>::new();
    world.add(BodyDef::fixed(block(40.0, 1.0)?).at(xy::<D>(0.0, -0.5)))?;
    world.add(BodyDef::fixed(slab(4.0, 6.0)).sensor(true))?;
    let resting = world.add(BodyDef::dynamic(block(1.0, 1.0)?).at(xy::<D>(5.0, 0.5)).layers(3))?;
    assert_times(&crossings(&mut world, 100), &[0.0], 0.0);
    assert!(world.body(resting)?.is_sleeping());
    let scanner = BodyDef::kinematic(slab(-0.1, 0.0)).sensor(true).layers(2).collides_with(2);
    world.add(scanner.velocity(xy::<D>(600.0, 0.0)))?;
    assert_times(&crossings(&mut world, 2), &[100.45, 100.56], 1e-3);
    assert!(world.body(resting)?.is_sleeping());
    Ok(())
}

fn a_character_that_is_moved_at_once_crosses_sensors<D: Dim>() -> Outcome {
    let mut world = empty_space::<D>();
    let far = world.add(BodyDef::fixed(slab(5.0, 9.0)).sensor(true))?;
    let near = world.add(BodyDef::fixed(slab(2.0, 2.01)).sensor(true))?;
    let hero = world.add(BodyDef::character(Shape::ball(0.3)?))?;
    world.step();
    world.move_character(hero, xy::<D>(6.0, 0.0))?;
    assert_times(&crossings(&mut world, 1), &[1.0; 3], 1e-9);
    assert_eq!(Vec::from_iter(world.events().iter().map(|event| event.bodies[1])), [near, near, far]);
    Ok(())
}

fn a_crushed_body_leaves_when_it_is_crushed<D: Dim>() -> Outcome {
    let mut world = empty_space::<D>();
    world.add(BodyDef::fixed(slab(-9.0, 9.0)).sensor(true).collides_with(2))?;
    world.add(BodyDef::fixed(slab(0.5, 1.0)))?;
    world.add(BodyDef::kinematic(slab(-3.0, -2.0)).velocity(xy::<D>(60.0, 0.0)).when_blocked(WhenBlocked::Crush))?;
    world.add(BodyDef::dynamic(block(1.0, 1.0)?).layers(3))?;
    assert_times(&crossings(&mut world, 4), &[0.0, 1.5], 0.03);
    Ok(())
}

/// A ball that is off its body's origin against a box, both moving and turning by up to two revolutions.
fn turning_pairs_agree_with_dense_sampling<D: Dim>() -> Outcome {
    const SAMPLES: u32 = 2000;
    let (random, mut entries) = (&mut Random(5), 0);
    for _ in 0..300 {
        let (half, arm) = (any_vector::<D>(random, 0.8).abs() + 0.01, any_vector::<D>(random, 0.8));
        let radius = random.between(0.01, 0.3);
        let mut motion = || (any_vector::<D>(random, 0.8), any_vector::<D>(random, 1.5), any_turn::<D>(random, 8.0));
        let (motions, mut world) = ([motion(), motion()], empty_space::<D>());
        let shapes = [
            Shape::compound([(Shape::ball(radius)?, Pose::<D>::at(D::lower(arm)))])?,
            Shape::cuboid(D::lower(2.0 * half))?,
        ];
        for ((shape, (start, shift, turn)), is_sensor) in shapes.into_iter().zip(motions).zip([false, true]) {
            let body = BodyDef::kinematic(shape).at(D::lower(start)).velocity(D::lower(shift * 60.0)).sensor(is_sensor);
            world.add(body.angular_velocity(D::lower_angular(turn * 60.0)))?;
        }
        let gap = |time: f64| {
            let [(ball, its_turn), (zone, turn)]: [(DVec3, _); 2] =
                motions.map(|(start, shift, turn)| (start + shift * time, DQuat::from_scaled_axis(turn * time)));
            distance_to_box(turn.inverse() * (ball + its_turn * arm - zone), half) - radius
        };
        let found = crossings(&mut world, 1);
        found.iter().filter(|found| found.1 > 0.0).for_each(|found| assert_near(gap(found.1), 0.0, 1e-5));
        for time in
            (0..=SAMPLES).map(|sample| f64::from(sample) / f64::from(SAMPLES)).filter(|&time| gap(time).abs() > 3e-4)
        {
            let inside = found.iter().rfind(|found| found.1 <= time).is_some_and(|found| found.0);
            assert_eq!(inside, gap(time) < 0.0, "at {time}: {found:?}");
        }
        entries += found.iter().filter(|found| found.0 && found.1 > 0.0).count();
    }
    assert!(entries > 100, "{entries}");
    Ok(())
}

fn events_agree_with_overlaps_through_random_edits<D: Space>() -> Outcome {
    let mut entries = 0;
    for seed in 0..2 {
        let mut world = playground::world_of::<D>(Settings::new(), playground::cast()?)?;
        for x in [-8.0, -3.0, 5.0] {
            let rotor = BodyDef::kinematic(block(7.0, 0.1)?).at(xy::<D>(x, 2.0)).angular_velocity(about_z::<D>(x));
            world.add(rotor.sensor(true))?;
        }
        let mut inside = std::collections::BTreeSet::<[muro::ColliderId; 2]>::new();
        for tick in 0..200 {
            if tick % 2 == 0 {
                _ = playground::play(&mut world, seed)
            } else {
                world.step()
            }
            for event in world.events() {
                match event.kind {
                    EventKind::SensorEnter => {
                        entries += u32::from(inside.insert(event.colliders).then_some(true).unwrap())
                    }
                    EventKind::SensorExit => assert!(inside.remove(&event.colliders)),
                    _ => {}
                }
            }
            let shapes: Vec<_> = world.bodies().filter(|_| tick % 2 == 1).flat_map(shapes_of).collect();
            for sensor in shapes.iter().filter(|shape| shape.is_sensor && shape.body.is_enabled()) {
                for own in shapes
                    .iter()
                    .filter(|own| own.body.kind() != muro::BodyKind::Static && own.id.body != sensor.id.body)
                {
                    // Of the playground's joints, only a ball joint lets its bodies meet.
                    let spares = |joint: &muro::Joint<D>| {
                        joint.bodies().contains(&sensor.id.body) && joint.kind() != muro::JointKind::Ball
                    };
                    let meets =
                        own.accepts(sensor) && sensor.accepts(own) && !world.joints_of(own.id.body)?.any(spares);
                    let distance = own.placed.proximity(&sensor.placed).map_or(0.0, |apart| apart.distance);
                    let is_in = inside.contains(&[own.id, sensor.id]);
                    let should_be = meets && own.body.is_enabled() && distance < 0.0;
                    assert!(distance.abs() <= 3e-4 || is_in == should_be, "seed {seed}, tick {tick}");
                }
            }
        }
    }
    assert!(entries > 100, "{entries}");
    Ok(())
}

/// A body's own shape or a collider, as the getters give it.
struct ShapeOf<'w, D: Dim> {
    body: &'w muro::Body<D>,
    id: muro::ColliderId,
    placed: muro::Placed<'w, D>,
    layers: [u64; 2],
    is_sensor: bool,
}

impl<D: Dim> ShapeOf<'_, D> {
    fn accepts(&self, other: &Self) -> bool {
        self.layers[1] & other.layers[0] != 0 && !self.body.ignored().contains(&other.id.body)
    }
}

fn shapes_of<D: Dim>(body: &muro::Body<D>) -> impl Iterator<Item = ShapeOf<'_, D>> {
    let (placed, layers) = (body.shape().at(body.pose()).unwrap(), [body.layers(), body.collides_with()]);
    let own = ShapeOf { body, id: body.id().into(), placed, layers, is_sensor: body.is_sensor() };
    let colliders = body.colliders().iter().filter_map(move |collider| {
        Some(ShapeOf {
            body,
            id: collider.id(),
            placed: collider.shape()?.at(body.pose().compose(&collider.pose())).unwrap(),
            layers: [collider.layers().unwrap_or(layers[0]), collider.collides_with().unwrap_or(layers[1])],
            is_sensor: collider.sensor().unwrap_or(body.is_sensor()),
        })
    });
    (!body.is_shapeless()).then_some(own).into_iter().chain(colliders)
}
