//! Neither the order of insertion, nor threads, nor the broad phase changes a bit.

use super::kit::*;
use super::resting::pile;

fn all_orders_of_insertion_give_the_same_bits_and_events<D: Space>() {
    let play = |mut order: u64| {
        let mut world = world::<D>(10.0);
        world.add(BodyDef::fixed(slab([-50.0, 50.0], [-1.0, 0.0])).id(BodyId(0))).unwrap();
        let mut left: Vec<u32> = (1..=5).collect();
        while !left.is_empty() {
            let choices = left.len() as u64;
            let id = left.remove((order % choices) as usize);
            order /= choices;
            let place = v::<D>(0.1 * f64::from(id - 1), 0.5 + 1.1 * f64::from(id - 1));
            world.add(BodyDef::dynamic(brick(1.0, 1.0)).at(place).id(BodyId(id.into())).report_contacts(true)).unwrap();
        }
        let mut events = run(&mut world, 100);
        let shot = world.add(free(ball(0.2), -5.0, 1.0).velocity(v::<D>(20.0, 0.0)).id(BodyId(6))).unwrap();
        events.extend(run(&mut world, 40));
        world.remove(shot).unwrap();
        events.extend(run(&mut world, 460));
        (world.state_hash(), events)
    };
    let first = play(0);
    assert!(first.1.iter().any(|event| event.bodies.contains(&BodyId(6))), "the ball hits the stack");
    (1..120).for_each(|order| assert!(play(order) == first, "order {order}"));
}

fn threads_and_broad_phases_change_nothing<D: Space>() {
    let play = |threads: usize, kind: BroadPhaseKind, stride: u32| {
        let mut world = pile::<D>(settings(10.0).threads(threads).broad_phase(kind), 300, 19, |i| i * stride % 319);
        let paddle = BodyDef::kinematic(brick(3.0, 0.2)).at(v::<D>(2.0, -1.0)).velocity(v::<D>(0.0, 1.0));
        world.add(paddle.angular_velocity(about_z::<D>(2.0)).report_contacts(true)).unwrap();
        (run(&mut world, 100), world.state_hash())
    };
    let first = play(1, BroadPhaseKind::Auto, 1);
    assert!(!first.0.is_empty());
    let others = [
        (2, BroadPhaseKind::Tree, 1),
        (3, BroadPhaseKind::Octree, 7),
        (1, BroadPhaseKind::Grid(GridOptions::new()), 100),
    ];
    others.into_iter().for_each(|(threads, kind, stride)| assert!(play(threads, kind, stride) == first, "{kind:?}"));
}

fn threads_change_nothing_for_bullets_that_fly_alone<D: Space>() {
    let play = |threads: usize| {
        let mut world = World::<D>::with_settings(settings(0.0).threads(threads).substeps(2)).unwrap();
        world.add_bounds(D::Vector::splat(-9.0), D::Vector::splat(9.0)).unwrap();
        let bullets: Vec<_> = (0..400u32)
            .map(|i| {
                let bullet = free(ball(0.05), 0.0, 0.04 * f64::from(i) - 8.0).layers(2).collides_with(1);
                let velocity = v::<D>(30.0, f64::from(i % 7) * 9.0);
                world.add(bullet.velocity(velocity).restitution(1.0).id(BodyId((1 + i * 37 % 400).into()))).unwrap()
            })
            .collect();
        let events = run(&mut world, 60);
        let routes: Vec<Vec<_>> = bullets.iter().map(|&id| world.waypoints(id).unwrap().collect()).collect();
        (events, routes, world.state_hash())
    };
    let first = play(1);
    assert!(first.0.len() > 800 && first.1.iter().all(|route| !route.is_empty()));
    assert!(play(3) == first);
}

/// So many contacts are solved in several blocks.
fn many_stacks_ride_a_lift_alike_on_any_threads<D: Space>() {
    let play = |threads: usize| {
        let mut world = World::<D>::with_settings(settings(10.0).threads(threads)).unwrap();
        world.add(BodyDef::kinematic(slab([-1.0, 1500.0], [-1.0, 0.0])).velocity(v::<D>(0.0, 0.2))).unwrap();
        // Layer by layer, so that no stack has consecutive ids.
        let places =
            (0..4).flat_map(|level| (0..900).map(move |stack| v::<D>(1.5 * f64::from(stack), 0.5 + f64::from(level))));
        let boxes: Vec<_> =
            places.map(|place| (world.add(BodyDef::dynamic(brick(1.0, 1.0)).at(place)).unwrap(), place)).collect();
        assert_eq!(run(&mut world, 30), []);
        for &(id, place) in &boxes {
            near(at(&world, id), place + v::<D>(0.0, 0.1), 0.01);
            near(velocity(&world, id), v::<D>(0.0, 0.2), 0.01);
        }
        world.state_hash()
    };
    let first = play(1);
    assert_eq!([play(2), play(3)], [first; 2]);
}

/// It is large enough for its colours to be divided among the threads.
fn one_heap_is_solved_alike_on_any_threads<D: Space>() {
    let play = |threads: usize| {
        let mut world = World::<D>::with_settings(settings(10.0).threads(threads)).unwrap();
        let ground = BodyDef::kinematic(slab([-50.0, 50.0], [-1.0, 0.0])).velocity(v::<D>(0.0, 0.1));
        world.add(ground).unwrap();
        world.add(BodyDef::fixed(slab([-26.0, -25.0], [0.0, 9.0]))).unwrap();
        for (row, column) in (0..50).flat_map(|row| (0..50 - row).map(move |column| (row, column))) {
            let [row, column] = [row, column].map(f64::from);
            world.add(free(brick(1.0, 1.0), column + 0.5 * row - 24.5, row + 0.5)).unwrap();
        }
        let shot = world.add(free(ball(1.0), 24.0, 8.0).velocity(v::<D>(-30.0, 0.0))).unwrap();
        run(&mut world, 15);
        assert!(velocity(&world, shot).at(0) > -20.0, "the shot hits the pyramid");
        world.state_hash()
    };
    assert_eq!([play(2), play(3)], [play(1); 2]);
}

/// A restored world has other boxes in its broad phase, and a heap that lands asks that for the most.
fn a_landing_heap_goes_on_alike_in_a_restored_world<D: Space>() {
    let mut world = world::<D>(10.0);
    let corner = |across: f64, height: f64| D::lower(glam::DVec3::new(across, height, across));
    let side: u32 = if D::N == 2 { 10 } else { 4 };
    world.add_bounds(corner(-0.4, 0.0), corner(0.6 * f64::from(side), 30.0)).unwrap();
    for (i, shape) in (0..160).zip(solids::<D>(0.16).iter().cycle()) {
        let cell = glam::DVec3::from([i % side, i / side.pow(D::N as u32 - 1) + 2, i / side % side].map(f64::from));
        let def = BodyDef::dynamic(shape.clone()).at(D::lower(cell * 0.6)).rotation(turned::<D>(f64::from(i)));
        world.add(def).unwrap();
    }
    for tick in 0..120 {
        let mut restored = World::new();
        restored.restore(&world.save());
        world.step();
        restored.step();
        assert_eq!(restored.state_hash(), world.state_hash(), "tick {tick}");
    }
}

in_both!(
    a_landing_heap_goes_on_alike_in_a_restored_world,
    one_heap_is_solved_alike_on_any_threads,
    many_stacks_ride_a_lift_alike_on_any_threads,
    all_orders_of_insertion_give_the_same_bits_and_events,
    threads_and_broad_phases_change_nothing,
    threads_change_nothing_for_bullets_that_fly_alone
);
