//! Bodies in free flight hit walls and each other at the exact time, and nothing else.

use super::kit::*;

fn every_shape_meets_a_thin_wall_at_the_exact_time<D: Space>() {
    let walls = [slab([5.0, 5.01], [-5.0, 5.0]), D::sheet(&[[5.0, -5.0], [5.0, 5.0]])];
    let shapes = solids::<D>(0.05).into_iter().map(|shape| (shape, 0.05)).chain([(Shape::point(), 2e-4)]);
    for ((shape, half), wall) in shapes.flat_map(|shape| walls.clone().map(|wall| (shape.clone(), wall))) {
        for (restitution, mass) in [(0.0, 1e-3), (1.0, 1e6)] {
            let mut world = world::<D>(0.0);
            world.add(BodyDef::fixed(wall.clone())).unwrap();
            let shot = free(shape.clone(), 0.0, 0.0).velocity(v::<D>(600.0, 0.0)).restitution(restitution).mass(mass);
            let (shot, touch) = (world.add(shot).unwrap(), 5.0 - half);
            let hits = only(&run(&mut world, 1), EventKind::ContactBegin);
            assert_eq!(hits.len(), 1, "{shape:?}");
            near(hits[0].time * 60.0, touch / 10.0, 1e-9);
            near(hits[0].point.at(0), 5.0, 1e-6);
            near(hits[0].normal, v::<D>(1.0, 0.0), 1e-6);
            near(hits[0].impulse / mass, 600.0 * (1.0 + restitution), 1e-3);
            near(at(&world, shot), v::<D>(touch - restitution * (10.0 - touch), 0.0), 1e-5);
            near(velocity(&world, shot), v::<D>(-600.0 * restitution, 0.0), 1e-3);
        }
    }
}

fn fast_bodies_of_every_shape_swap_velocities<D: Space>() {
    for (first, second) in
        solids::<D>(0.1).into_iter().flat_map(|a| solids::<D>(0.1).into_iter().map(move |b| (a.clone(), b)))
    {
        let mut world = world::<D>(0.0);
        let shot = |shape: &Shape<D>, side: f64| {
            free(shape.clone(), 5.0 * side, 0.0).velocity(v::<D>(-600.0 * side, 0.0)).restitution(1.0).mass(1.0)
        };
        let (left, right) = (world.add(shot(&first, -1.0)).unwrap(), world.add(shot(&second, 1.0)).unwrap());
        near(only(&run(&mut world, 1), EventKind::ContactBegin)[0].time * 60.0, 0.49, 1e-6);
        near(at(&world, left), v::<D>(-5.2, 0.0), 1e-3);
        near(at(&world, right), v::<D>(5.2, 0.0), 1e-3);
        near(velocity(&world, left), v::<D>(-600.0, 0.0), 0.1);
    }
}

fn crossing_paths_meet_and_paths_a_millimetre_apart_do_not<D: Space>() {
    let mut crossing = world::<D>(0.0);
    crossing.add(free(ball(0.1), -5.0, 0.0).velocity(v::<D>(600.0, 0.0))).unwrap();
    crossing.add(free(ball(0.1), 0.0, -5.0).velocity(v::<D>(0.0, 600.0))).unwrap();
    near(only(&run(&mut crossing, 1), EventKind::ContactBegin)[0].time * 60.0, 0.485858, 1e-6);
    for (shape, speed) in
        solids::<D>(0.1).into_iter().flat_map(|shape| [0.5, 30.0, 600.0].map(|speed| (shape.clone(), speed)))
    {
        let mut passing = world::<D>(0.0);
        let one = passing.add(free(shape.clone(), -0.5, 0.0).velocity(v::<D>(speed, 0.0))).unwrap();
        passing.add(free(shape, 0.5, 0.201).velocity(v::<D>(-speed, 0.0))).unwrap();
        assert_eq!(run(&mut passing, 120), []);
        assert_eq!(velocity(&passing, one), v::<D>(speed, 0.0));
    }
}

fn a_bounce_on_a_joint_is_straight<D: Space>() {
    let boxes: Vec<_> = (0..100).map(|i| slab([16.0 * f64::from(i), 16.0 * f64::from(i + 1)], [-16.0, 0.0])).collect();
    let strip = vec![D::sheet(&(0..=100).map(|i| [16.0 * f64::from(i), 0.0]).collect::<Vec<_>>())];
    for (tiles, x, across) in [&boxes, &strip]
        .into_iter()
        .flat_map(|tiles| [31.9, 32.0, 32.1].map(|x| (tiles, x)))
        .flat_map(|(tiles, x)| [(tiles, x, 0.0), (tiles, x, 600.0)])
    {
        let mut world = World::<D>::with_settings(settings(0.0).units_per_metre(16.0)).unwrap();
        tiles.iter().for_each(|tile| _ = world.add(BodyDef::fixed(tile.clone())).unwrap());
        let start = x - across * 3.2 / 60.0;
        let shot = world.add(free(ball(4.0), start, 20.0).velocity(v::<D>(across, -300.0)).restitution(1.0)).unwrap();
        near(run(&mut world, 4)[0].time * 60.0, 3.2, 1e-6);
        near(at(&world, shot), v::<D>(start + across / 15.0, 8.0), 1e-6);
        near(velocity(&world, shot), v::<D>(across, 300.0), 1e-6);
    }
}

fn a_near_miss_is_a_miss<D: Space>() {
    for size in [1.0, 100.0] {
        let mut world = world::<D>(0.0);
        world.add(BodyDef::fixed(slab([-size, 0.0], [-0.05 * size, 0.0]))).unwrap();
        let shot =
            world.add(free(ball(0.0135 * size), 0.0145 * size, 0.1 * size).velocity(v::<D>(0.0, -6.0 * size))).unwrap();
        assert_eq!(run(&mut world, 3), []);
        near(at(&world, shot), v::<D>(0.0145 * size, -0.2 * size), 1e-12 * size);
        assert_eq!(velocity(&world, shot), v::<D>(0.0, -6.0 * size));
    }
}

fn a_slow_ball_bounces<D: Space>() {
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(slab([0.128575, 1.0], [-1.0, 1.0]))).unwrap();
    let slow = world.add(free(ball(0.028575), 0.0, 0.0).velocity(v::<D>(0.2, 0.1)).restitution(0.85)).unwrap();
    near(run(&mut world, 60)[0].time, 0.5, 1e-3);
    near(at(&world, slow), v::<D>(0.015, 0.1), 4e-4);
    near(velocity(&world, slow), v::<D>(-0.17, 0.1), 1e-6);
}

fn an_elastic_ball_keeps_its_speed_in_a_sharp_wedge<D: Space>() {
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(D::sheet(&[[-20.0, 2.0], [0.0, 0.0], [-20.0, -2.0]]))).unwrap();
    let shot = world.add(free(ball(0.1), -10.0, 0.0).velocity(v::<D>(900.0, 0.0)).restitution(1.0)).unwrap();
    run(&mut world, 2);
    near(velocity(&world, shot).length(), 900.0, 1e-6);
    assert!(velocity(&world, shot).at(0) < 0.0, "it comes out again");
}

fn a_tumbling_body_gains_no_energy_and_keeps_moving<D: Space>() {
    for (restitution, spin) in [(1.0, 30.0), (1.0, 3000.0), (0.5, 300.0)] {
        let mut world = world::<D>(0.0);
        world.add_bounds(D::Vector::splat(-3.0), D::Vector::splat(3.0)).unwrap();
        let rod = free(brick(2.0, 0.05), 0.0, 0.0).velocity(v::<D>(50.0, 31.0)).angular_velocity(about_z::<D>(spin));
        let rod = world.add(rod.restitution(restitution)).unwrap();
        // Twice the energy for each unit of mass.
        let energy = |world: &World<D>| {
            let body = world.body(rod).unwrap();
            let lengthwise =
                D::lift_angular(body.angular_velocity()).dot(D::lift(body.rotation().apply(Vector::axis(0))));
            let spin = body.angular_velocity().length_squared() * 4.0025 - lengthwise * lengthwise * (4.0025 - 0.005);
            body.velocity().length_squared() + spin / 12.0
        };
        let start = energy(&world);
        for _ in 0..60 {
            let before = at(&world, rod);
            world.step();
            assert!(energy(&world) <= start * (1.0 + 1e-5) && at(&world, rod) != before);
        }
        assert!(restitution < 1.0 || energy(&world) > 0.9 * start, "{} of {start}", energy(&world));
    }
}

fn a_blow_passes_along_a_line_of_touching_balls<D: Space>() {
    let mut world = world::<D>(0.0);
    let mut add =
        |x: f64, speed: f64| world.add(free(ball(0.5), x, 0.0).velocity(v::<D>(speed, 0.0)).restitution(1.0)).unwrap();
    let line = [add(-2.05, 10.0), add(0.0, 0.0), add(1.0, 0.0), add(2.0, 0.0), add(3.0, 0.0)];
    run(&mut world, 30);
    near(velocity(&world, line[4]), v::<D>(10.0, 0.0), 0.01);
    line[..4].iter().for_each(|&id| near(velocity(&world, id), Vector::ZERO, 0.01));
}

/// On a rail nothing can go round anything, so the order tells whether any pair has passed through each other.
fn bodies_on_a_rail_keep_their_order_and_their_momentum<D: Space>() {
    let (mut random, mut moved) = (0x2545_f491_4f6c_dd1d_u64, 0);
    let mut between = |low: f64, high: f64| {
        random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        low * libm::pow(high / low, (random >> 11) as f64 / (1u64 << 53) as f64)
    };
    for trial in 0..60 {
        let (mut world, top_speed) = (world::<D>(0.0), between(5.0, 5000.0));
        let add = |i: usize| {
            let shapes = solids::<D>(between(0.02, 0.3));
            let def = free(shapes[(i + trial) % shapes.len()].clone(), i as f64, 0.0).mass(between(1.0, 30.0));
            let def =
                (1..D::N).fold(def.lock_rotation(), BodyDef::lock_translation).restitution([0.0, 0.5, 1.0][trial % 3]);
            world.add(def.velocity(v::<D>(between(0.1, 1.0) * top_speed * (4.5 - i as f64), 0.0))).unwrap()
        };
        let ids: Vec<_> = (0..10).map(add).collect();
        let momentum = |world: &World<D>| world.bodies().map(|body| body.mass() * body.velocity().at(0)).sum::<f64>();
        let start = momentum(&world);
        for _ in 0..60 {
            world.step();
            assert!(ids.is_sorted_by_key(|&id| at(&world, id).at(0)), "trial {trial}");
        }
        near(momentum(&world), start, 0.01 * top_speed);
        moved += u32::from((at(&world, ids[0]).at(0)).abs() > 0.5);
    }
    assert!(moved > 55);
}

fn discrete_detection_tunnels_only_above_its_safe_speed<D: Space>() {
    assert_eq!(safe_discrete_speed(0.5, 0.0, 60.0), Ok(30.0));
    for (speed, rate, hit_in) in [(9.0, 60.0, Some(67.0)), (54.0, 60.0, None), (54.0, 120.0, Some(23.0))] {
        let mut world =
            World::<D>::with_settings(settings(0.0).detection(Detection::Discrete).tick_rate(rate)).unwrap();
        world.add(BodyDef::fixed(slab([10.0, 10.5], [-2.0, 2.0]))).unwrap();
        world.add(free(Shape::point(), 0.0, 0.0).velocity(v::<D>(speed, 0.0))).unwrap();
        assert_eq!(run(&mut world, 80).first().map(|event| (event.time * rate).round()), hit_in);
        assert_eq!(hit_in.is_some(), speed < safe_discrete_speed(0.5, 0.0, rate).unwrap());
    }
}

fn substeps_change_no_flight_and_keep_every_turn<D: Space>() {
    let mut world = World::<D>::with_settings(settings(0.0).substeps(4)).unwrap();
    world.add(BodyDef::fixed(slab([5.0, 6.0], [-5.0, 5.0]))).unwrap();
    let shot = world.add(free(ball(0.05), 0.0, 0.0).velocity(v::<D>(600.0, 0.0)).restitution(1.0)).unwrap();
    near(run(&mut world, 1)[0].time * 60.0, 0.495, 1e-9);
    near(at(&world, shot), v::<D>(-0.1, 0.0), 1e-9);
    assert!(world.waypoints(shot).unwrap().any(|turn| (turn.at(0) - 4.95).abs() < 1e-9));
    near(world.body(shot).unwrap().interpolated_pose(0.5).position, v::<D>(4.9, 0.0), 1e-9);
}

fn a_wall_that_appears_in_a_clear_way_is_hit<D: Space>() {
    let mut world = world::<D>(0.0);
    let shot = world.add(free(ball(0.1), 0.0, 0.0).velocity(v::<D>(60.0, 0.0))).unwrap();
    let wall = world.add(BodyDef::fixed(slab([0.0, 0.01], [-1.0, 1.0])).at(v::<D>(0.0, 50.0))).unwrap();
    run(&mut world, 2);
    world.teleport(wall, v::<D>(6.0, 0.0)).unwrap();
    run(&mut world, 10);
    near(at(&world, shot), v::<D>(5.9, 0.0), 1e-6);
}

#[test]
fn the_clock_owes_whole_ticks_and_drops_what_it_cannot_catch_up() {
    let mut clock = Clock::new(60.0).unwrap().catch_up_limit(4);
    assert!((0..1000).all(|_| clock.advance(1.0 / 60.0) == Ok(1)));
    assert_eq!(clock.advance(0.025), Ok(1));
    near(clock.fraction(), 0.5, 1e-6);
    assert_eq!(clock.advance(1.0), Ok(4));
    near(clock.dropped_seconds(), 56.0 / 60.0, 1e-9);
    assert!(clock.advance(f64::NAN).is_err() && clock.advance(-1.0).is_err() && Clock::new(0.0).is_err());
}

fn a_ball_without_friction_never_starts_to_spin<D: Space>() {
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(D::sheet(&[[-3.1, -2.0], [3.3, -1.7], [0.4, 2.9], [-3.1, -2.0]]))).unwrap();
    let launch = |(x, speed)| world.add(free(ball(0.3), x, 0.0).velocity(v::<D>(speed, 7.0)).restitution(1.0)).unwrap();
    let balls = [(-0.5, 31.0), (0.5, -17.0)].map(launch);
    let hits = only(&run(&mut world, 200), EventKind::ContactBegin);
    assert!(hits.len() > 40 && hits.iter().any(|hit| hit.bodies == balls), "{hits:?}");
    assert!(balls.iter().all(|&id| world.body(id).unwrap().angular_velocity() == Vector::ZERO));
}

in_both!(
    a_ball_without_friction_never_starts_to_spin,
    every_shape_meets_a_thin_wall_at_the_exact_time,
    fast_bodies_of_every_shape_swap_velocities,
    crossing_paths_meet_and_paths_a_millimetre_apart_do_not,
    a_bounce_on_a_joint_is_straight,
    a_near_miss_is_a_miss,
    a_slow_ball_bounces,
    an_elastic_ball_keeps_its_speed_in_a_sharp_wedge,
    a_tumbling_body_gains_no_energy_and_keeps_moving,
    a_blow_passes_along_a_line_of_touching_balls,
    bodies_on_a_rail_keep_their_order_and_their_momentum,
    discrete_detection_tunnels_only_above_its_safe_speed,
    substeps_change_no_flight_and_keep_every_turn,
    a_wall_that_appears_in_a_clear_way_is_hit,
);
