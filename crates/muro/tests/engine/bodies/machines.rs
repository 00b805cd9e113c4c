//! Moving walls among loose bodies: they go on while there is a way to give, and launch nothing when there is none.

use super::kit::*;
use crate::playground::Random;

in_both! {
    a_paddle_keeps_turning_in_a_heap,
    a_row_of_boxes_buckles_before_a_paddle_halts,
    a_press_launches_nothing_from_a_bouncy_heap,
    a_slow_press_launches_no_ball,
    a_lift_that_was_held_catches_up_at_twice_its_pace,
    a_crushable_pebble_does_not_hold_a_tram,
    a_fast_drum_carries_its_load_round,
}

fn walls<D: Space>(world: &mut World<D>, half: f64) {
    let corner = |side: f64, y: f64| D::Vector::from_fn(|axis| if axis == 1 { y } else { side * half });
    world.add_bounds(corner(-1.0, 0.0), corner(1.0, 20.0)).unwrap();
}

/// Boxes and balls of about `size`, on a grid that is `across` wide and starts at the height `bottom`.
fn heap<D: Space>(world: &mut World<D>, seed: u64, [count, across]: [u32; 2], size: f64, bottom: f64) -> Vec<BodyId> {
    let mut random = Random(seed);
    let deep = if D::N == 3 { across } else { 1 };
    let offset = |index: u32, of: u32| f64::from(index % of) - 0.5 * f64::from(of - 1);
    let add = |index: u32| {
        let cell = [offset(index, across), f64::from(index / across / deep), offset(index / across, deep)];
        let place = D::Vector::from_fn(|axis| (1.2 * cell[axis] + random.between(0.0, 0.1)) * size);
        let own = size * random.between(0.7, 1.0);
        let shape = if index.is_multiple_of(2) { brick(own, own) } else { ball(0.5 * own) };
        world.add(BodyDef::dynamic(shape).at(place + v::<D>(0.0, bottom)).restitution(0.5)).unwrap()
    };
    (0..count).map(add).collect()
}

fn crushes<D: Space>(events: &[Event<D>]) -> Vec<Event<D>> {
    events.iter().filter(|event| matches!(event.kind, EventKind::Crush { .. })).copied().collect()
}

fn troubles<D: Space>(events: &[Event<D>]) -> usize {
    crushes(events).len() + only(events, EventKind::Stall).len()
}

fn a_paddle_keeps_turning_in_a_heap<D: Space>() {
    let mut world = world::<D>(9.81);
    walls(&mut world, if D::N == 2 { 2.0 } else { 1.6 });
    let paddle = BodyDef::kinematic(brick(1.2, 0.2)).at(v::<D>(0.0, 1.5)).angular_velocity(about_z::<D>(1.0));
    let paddle = world.add(paddle).unwrap();
    heap(&mut world, 1, if D::N == 2 { [120, 10] } else { [150, 5] }, if D::N == 2 { 0.28 } else { 0.45 }, 2.6);
    assert_eq!(troubles(&run(&mut world, 360)), 0);
    let tip = world.body(paddle).unwrap().rotation().apply(v::<D>(1.0, 0.0));
    near(tip, turned::<D>(6.0).apply(v::<D>(1.0, 0.0)), 1e-9);
}

/// The row reaches from a wall to within the paddle's circle, and has only its neighbours' faces to push on.
fn a_row_of_boxes_buckles_before_a_paddle_halts<D: Space>() {
    for trial in 0..12 {
        let mut world = world::<D>(9.81);
        let mut random = Random(trial);
        walls(&mut world, 2.0);
        // It turns on the floor in space, and from the side onto a column in the plane.
        let place = |along: f64, aside: f64, height: f64| match D::N {
            2 => v::<D>(aside, along),
            _ => D::lower(muro::glam::DVec3::new(aside, height, along - 2.0)),
        };
        let size = D::Vector::from_fn(|axis| [2.0, if D::N == 2 { 0.2 } else { 0.8 }, 0.2][axis]);
        let spin = D::lower_angular(muro::glam::DVec3::new(0.0, 1.0, if D::N == 2 { -1.0 } else { 0.0 }));
        let paddle = BodyDef::kinematic(Shape::cuboid(size).unwrap()).at(place(2.0, 0.0, 0.42)).angular_velocity(spin);
        world.add(paddle).unwrap();
        let aside = random.between(0.8, 0.88);
        for index in 0..6 {
            let at = place(0.126 + 0.251 * f64::from(index), aside + random.between(-0.03, 0.03), 0.125);
            world.add(BodyDef::dynamic(brick(0.25, 0.25)).at(at)).unwrap();
        }
        assert_eq!(crushes(&run(&mut world, 120)).len(), 0, "trial {trial}");
    }
}

fn a_press_launches_nothing_from_a_bouncy_heap<D: Space>() {
    for seed in 0..6 {
        let mut world = world::<D>(9.81);
        walls(&mut world, 1.0);
        let pieces = heap(&mut world, seed, [if D::N == 2 { 9 } else { 27 }, 3], 0.5, 0.3);
        let press = world.add(BodyDef::kinematic(slab([-2.0, 2.0], [2.4, 2.6]))).unwrap();
        run(&mut world, 60);
        world.set_velocity(press, v::<D>(0.0, -2.0)).unwrap();
        let mut events = Vec::new();
        for _ in 0..90 {
            events.extend(run(&mut world, 1));
            let fastest = pieces.iter().map(|&id| velocity(&world, id).length()).fold(0.0, f64::max);
            assert!(fastest < 20.0, "seed {seed}: a press of 2 m/s has shot a body at {fastest} m/s");
        }
        assert!(at(&world, press).at(1) < -0.8, "seed {seed}: the press has not come down on the heap");
        assert!(!crushes(&events).is_empty() && only(&events, EventKind::Stall).is_empty());
    }
}

fn a_slow_press_launches_no_ball<D: Space>() {
    for speed in (1..=40).map(|index| 0.0005 * f64::from(index)) {
        let mut world = world::<D>(0.0);
        floor(&mut world);
        let press = BodyDef::kinematic(brick(4.0, 0.2)).at(v::<D>(0.0, 0.6)).rotation(turned::<D>(1e-4));
        world.add(press.velocity(v::<D>(0.0, -speed))).unwrap();
        let ball = world.add(BodyDef::dynamic(ball(0.25)).at(v::<D>(0.0, 0.25)).restitution(0.5)).unwrap();
        for _ in 0..20 {
            world.step();
            near(velocity(&world, ball).length(), 0.0, 20.0 * speed);
        }
    }
}

fn a_lift_that_was_held_catches_up_at_twice_its_pace<D: Space>() {
    let mut world = world::<D>(9.81);
    let lift = world.add(BodyDef::kinematic(slab([-1.0, 1.0], [-0.2, 0.0]))).unwrap();
    let cargo = world.add(BodyDef::dynamic(brick(1.0, 1.0)).at(v::<D>(0.0, 0.5))).unwrap();
    let beam = world.add(BodyDef::fixed(slab([-2.0, 2.0], [2.0, 2.2]))).unwrap();
    for tick in 1..=300 {
        world.set_enabled(beam, tick < 90).unwrap();
        world.set_target(lift, Pose::at(v::<D>(0.0, f64::from(tick) / 30.0))).unwrap();
        let before = at(&world, lift);
        world.step();
        near(velocity(&world, lift), (at(&world, lift) - before) * 60.0, 1e-9);
        assert!(velocity(&world, cargo).length() < 4.001, "tick {tick}: {:?}", velocity(&world, cargo));
        if tick == 80 {
            near(at(&world, lift).at(1), 1.0, 0.02);
        }
    }
    near(at(&world, lift).at(1), 10.0, 1e-9);
}

fn a_crushable_pebble_does_not_hold_a_tram<D: Space>() {
    for crushable in [true, false] {
        let mut world = world::<D>(9.81);
        floor(&mut world);
        world.add(BodyDef::fixed(slab([0.0, 0.3], [0.0, 0.05]))).unwrap();
        let tram = world.add(BodyDef::kinematic(slab([-3.0, -1.0], [0.0, 2.0])).velocity(v::<D>(3.0, 0.0))).unwrap();
        let pebble = BodyDef::dynamic(brick(0.04, 0.04)).at(v::<D>(-0.02, 0.02)).crushable(crushable);
        let pebble = world.add(pebble).unwrap();
        assert!(crushes(&run(&mut world, 60)).iter().any(|event| event.bodies.contains(&pebble)));
        assert_eq!(world.body(pebble).unwrap().is_enabled(), !crushable);
        near(at(&world, tram).at(0), if crushable { 3.0 } else { 0.96 }, 0.02);
    }
}

fn a_fast_drum_carries_its_load_round<D: Space>() {
    let mut world = world::<D>(9.81);
    let room = Shape::room(D::Vector::splat(-1.5), D::Vector::splat(1.5)).unwrap();
    // A turn takes 20 ticks.
    world.add(BodyDef::kinematic(room).angular_velocity(about_z::<D>(6.0 * std::f64::consts::PI))).unwrap();
    let place = |index: u32| v::<D>(0.6 * f64::from(index % 4) - 0.9, 0.6 * f64::from(index / 4) - 0.9);
    let load: Vec<_> =
        (0..16).map(|index| world.add(BodyDef::dynamic(brick(0.25, 0.25)).at(place(index))).unwrap()).collect();
    assert_eq!(troubles(&run(&mut world, 400)), 0);
    let before: Vec<_> = load.iter().map(|&id| at(&world, id)).collect();
    assert_eq!(troubles(&run(&mut world, 20)), 0);
    load.iter().zip(before).for_each(|(&id, before)| near(at(&world, id), before, 0.05));
}

/// A ball may roll on for long, and knock its neighbours, so only the sum over many loads tells.
#[test]
fn boxes_and_balls_hardly_creep_in_a_fast_drum() {
    let slipped = |variant: u32| {
        let mut world = world::<D2>(9.81);
        let room = Shape::room([-1.5; 2], [1.5; 2]).unwrap();
        world.add(BodyDef::kinematic(room).angular_velocity(6.0 * std::f64::consts::PI).friction(0.5)).unwrap();
        let piece = |index: u32| {
            let [x, y] = [index / 4, index % 4].map(|cell| 0.6 * f64::from(cell) - 0.9);
            let shape = if index.is_multiple_of(3) { ball(0.12) } else { brick(0.25, 0.25) };
            world.add(free(shape, x + 1e-3 * f64::from(variant), y).friction(0.5)).unwrap()
        };
        let load: Vec<_> = (0..16).map(piece).collect();
        run(&mut world, 160);
        let before: Vec<_> = load.iter().map(|&id| at(&world, id)).collect();
        run(&mut world, 20);
        load.iter().zip(before).filter(|&(&id, before)| at(&world, id).distance(before) > 0.05).count()
    };
    let all: usize = (0..24).map(slipped).sum();
    assert!(10 * all < 384, "{all} of 384 pieces slipped in their last turn");
}

#[test]
fn cargo_stays_on_a_turntable() {
    let mut world = world::<D3>(9.81);
    world.add(BodyDef::kinematic(slab([-5.0, 5.0], [-1.0, 0.0])).angular_velocity([0.0, 1.0, 0.0])).unwrap();
    let cargo = BodyDef::dynamic(brick(0.5, 0.5)).at([2.0, 0.25, 0.0]).velocity([0.0, 0.0, -2.0]);
    let cargo = world.add(cargo.angular_velocity([0.0, 1.0, 0.0])).unwrap();
    run(&mut world, 1800);
    near(at(&world, cargo), [2.0 * libm::cos(30.0), 0.25, -2.0 * libm::sin(30.0)].into(), 0.05);
}
