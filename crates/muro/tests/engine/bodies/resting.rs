//! Bodies that touch: stacks, friction, sliding, forces and sleep.

use super::kit::*;
use crate::allocations::allocated_by;

fn every_shape_comes_to_rest_and_then_keeps_its_exact_pose<D: Space>() {
    let floors = [slab([-50.0, 50.0], [-1.0, 0.0]), D::sheet(&[[-50.0, 0.0], [-0.1, 0.0], [0.2, 0.0], [50.0, 0.0]])];
    for (shape, ground) in
        solids::<D>(0.4).into_iter().flat_map(|shape| floors.clone().map(|ground| (shape.clone(), ground)))
    {
        let mut world = world::<D>(10.0);
        world.add(BodyDef::fixed(ground)).unwrap();
        let dropped = BodyDef::dynamic(shape.clone()).at(v::<D>(0.0, 2.0)).rotation(turned::<D>(0.3));
        let dropped = world.add(dropped.restitution(0.6).angular_damping(1.0)).unwrap();
        assert_eq!(run(&mut world, 600), []);
        let body = world.body(dropped).unwrap();
        assert!(body.is_sleeping(), "{shape:?}: {:?} {:?}", body.velocity(), body.angular_velocity());
        near(body.position().at(1), 0.4, 1e-3);
        let pose = body.pose();
        run(&mut world, 60);
        assert_eq!(world.body(dropped).unwrap().pose(), pose);
    }
}

fn a_tower_stands_sleeps_and_falls_when_its_floor_goes<D: Space>() {
    for shape in
        solids::<D>(0.5).into_iter().filter(|shape| (shape.volume() - 1.0).abs() < 1e-9).chain(D::cylinder(0.5, 1.0))
    {
        let mut world = world::<D>(10.0);
        let ground = floor(&mut world);
        let level =
            |i: u32| BodyDef::dynamic(shape.clone()).at(v::<D>(0.02 * f64::from(i % 2), 0.5 + 1.01 * f64::from(i)));
        let top = (0..10).map(|i| world.add(level(i)).unwrap()).collect::<Vec<_>>()[9];
        assert_eq!(run(&mut world, 600), []);
        near(at(&world, top), v::<D>(0.02, 9.5), 0.05);
        assert!(
            world.body(top).unwrap().is_sleeping(),
            "{shape:?} {:?}",
            world.bodies().map(|body| body.velocity().length()).collect::<Vec<_>>()
        );
        world.remove(ground).unwrap();
        run(&mut world, 30);
        assert!(at(&world, top).at(1) < 8.5);
    }
}

fn a_bullet_wakes_and_topples_a_sleeping_tower<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    let tower: Vec<_> = (0..5)
        .map(|i| world.add(BodyDef::dynamic(brick(1.0, 1.0)).at(v::<D>(0.0, 0.5 + f64::from(i)))).unwrap())
        .collect();
    run(&mut world, 200);
    assert!(tower.iter().all(|&id| world.body(id).unwrap().is_sleeping()));
    world.add(free(ball(0.05), -30.0, 1.5).velocity(v::<D>(1000.0, 0.0)).mass(20.0)).unwrap();
    run(&mut world, 200);
    assert!(at(&world, tower[1]).at(0) > 2.0 && at(&world, tower[4]).at(1) < 4.0);
}

fn friction_holds_on_a_slope_up_to_its_angle_and_brakes_at_mu_g<D: Space>() {
    for (friction, slides) in [(0.6, false), (0.55, true)] {
        let (mut world, tilt) = (world::<D>(10.0), turned::<D>(-30f64.to_radians()));
        world.add(BodyDef::fixed(slab([-50.0, 50.0], [-1.0, 0.0])).rotation(tilt).friction(friction)).unwrap();
        let start = tilt.apply(v::<D>(0.0, 0.25));
        let block = world.add(BodyDef::dynamic(brick(1.0, 0.5)).at(start).rotation(tilt).friction(friction)).unwrap();
        run(&mut world, 60);
        let speed = velocity(&world, block).length();
        run(&mut world, 60);
        let gain = if slides { 10.0 * (0.5 - friction * 0.75f64.sqrt()) } else { 0.0 };
        near(velocity(&world, block).length() - speed, gain, 1e-3);
        assert_eq!((at(&world, block) - start).length() > 0.002, slides);
    }
}

fn a_sliding_ball_starts_to_roll_at_the_textbook_speed<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    let roller = world.add(BodyDef::dynamic(ball(0.3)).at(v::<D>(0.0, 0.3)).velocity(v::<D>(14.0, 0.0))).unwrap();
    assert_eq!(run(&mut world, 120), []);
    let speed = if D::N == 2 { 14.0 * 2.0 / 3.0 } else { 10.0 };
    near(velocity(&world, roller), v::<D>(speed, 0.0), 0.01);
    near(world.body(roller).unwrap().angular_velocity(), about_z::<D>(-speed / 0.3), 0.05);
}

fn every_shape_slides_over_seams_without_a_bump<D: Space>() {
    let boxes: Vec<_> = (-2..60).map(|i| slab([f64::from(i), f64::from(i + 1)], [-1.0, 0.0])).collect();
    let strip = vec![D::sheet(&(-8..240).map(|i| [0.25 * f64::from(i), 0.0]).collect::<Vec<_>>())];
    for (tiles, shape) in
        [&boxes, &strip].into_iter().flat_map(|tiles| solids::<D>(0.4).into_iter().map(move |shape| (tiles, shape)))
    {
        for speed in [1.0, 25.0] {
            let mut world = world::<D>(10.0);
            tiles.iter().for_each(|tile| _ = world.add(BodyDef::fixed(tile.clone())).unwrap());
            let slider = world.add(free(shape.clone(), 0.0, 0.4).velocity(v::<D>(speed, 0.0))).unwrap();
            for _ in 0..120 {
                world.step();
                assert!(
                    (at(&world, slider).at(1) - 0.4).abs() < 2e-3,
                    "{shape:?} at {speed}: {:?}",
                    at(&world, slider)
                );
            }
            near(at(&world, slider), v::<D>(2.0 * speed, 0.4), 2e-3 * speed);
        }
    }
}

fn a_box_drops_into_a_shaft_of_its_own_width<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    [[-3.0, -0.5], [0.5, 3.0]]
        .into_iter()
        .for_each(|span| _ = world.add(BodyDef::fixed(slab(span, [0.0, 3.0]))).unwrap());
    let dropped = world.add(free(brick(1.0, 1.0), 0.0, 3.5)).unwrap();
    run(&mut world, 90);
    near(at(&world, dropped), v::<D>(0.0, 0.5), 2e-3);
}

fn ground_friction_stops_a_puck_exactly_at_any_tick_rate<D: Space>() {
    for rate in [10.0, 60.0, 240.0] {
        let mut world = World::<D>::with_settings(settings(0.0).tick_rate(rate)).unwrap();
        let heading = D::Vector::axis(0) * 0.8 + D::Vector::axis(D::N - 1) * -0.6;
        let puck = world.add(free(ball(0.1), 0.0, 0.0).velocity(heading * 3.0).ground_friction(0.5)).unwrap();
        for _ in 0..rate as u32 {
            world.step();
            near(velocity(&world, puck), heading * f64::max(3.0 - 4.905 * world.time(), 0.0), 1e-9);
        }
        near(at(&world, puck), heading * 0.917431, 1e-6);
        assert_eq!(velocity(&world, puck), Vector::ZERO);
    }
}

fn each_part_has_its_own_friction_and_restitution<D: Space>() {
    let mut world = world::<D>(10.0);
    let halves = [[-50.0, 0.0], [0.0, 50.0]].map(|span| (slab::<D>(span, [-1.0, 0.0]), Pose::IDENTITY));
    world.add(BodyDef::fixed(Shape::compound(halves).unwrap()).part_material(1, 0.0, 1.0)).unwrap();
    let mut add = |x: f64, y: f64, speed: f64| {
        world.add(BodyDef::dynamic(brick(0.5, 0.5)).at(v::<D>(x, y)).velocity(v::<D>(speed, 0.0))).unwrap()
    };
    let [rough, icy, dead, lively] =
        [add(-10.0, 0.25, 2.0), add(10.0, 0.25, 2.0), add(-20.0, 1.5, 0.0), add(20.0, 1.5, 0.0)];
    run(&mut world, 60);
    near(velocity(&world, rough).at(0), 0.0, 1e-3);
    near(velocity(&world, icy).at(0), 2.0, 1e-3);
    near(at(&world, dead).at(1), 0.25, 2e-3);
    near(at(&world, lively).at(1), 1.5, 0.02);
}

fn forces_impulses_and_inertia_follow_newton<D: Space>() {
    let mut world = world::<D>(10.0);
    let thing = world.add(BodyDef::dynamic(brick(2.0, 1.0)).density(3.0).gravity_scale(0.5)).unwrap();
    let (mass, inertia) = (6.0, 6.0 * 5.0 / 12.0);
    near(world.body(thing).unwrap().mass(), mass, 1e-12);
    world.apply_impulse_at(thing, v::<D>(0.0, 12.0), v::<D>(1.0, 0.0)).unwrap();
    for _ in 0..60 {
        world.apply_force(thing, v::<D>(18.0, 0.0)).unwrap();
        world.apply_torque(thing, about_z::<D>(-2.0)).unwrap();
        world.step();
    }
    near(at(&world, thing), v::<D>(1.5, 2.0 - 2.5), 1e-9);
    world.step();
    near(velocity(&world, thing).at(0), 3.0, 1e-9);
    near(world.body(thing).unwrap().angular_velocity(), about_z::<D>(10.0 / inertia), 1e-9);
}

fn given_mass_properties_damping_and_locks_hold<D: Space>() {
    let mut world = world::<D>(0.0);
    let apart = |layer: u32| BodyDef::dynamic(brick::<D>(1.0, 1.0)).layers(1 << layer).collides_with(1);
    let given =
        world.add(apart(1).mass(2.0).inertia(D::Angular::splat(4.0)).centre_of_mass(v::<D>(0.25, 0.0))).unwrap();
    let damped = world
        .add(
            apart(2)
                .velocity(v::<D>(1.0, 0.0))
                .angular_velocity(about_z::<D>(1.0))
                .linear_damping(1.0)
                .angular_damping(2.0),
        )
        .unwrap();
    let locked = world
        .add(apart(3).at(v::<D>(0.0, 9.0)).velocity(v::<D>(5.0, 5.0)).lock_translation(1).lock_rotation())
        .unwrap();
    world.add(BodyDef::fixed(ball(0.5)).at(v::<D>(3.0, 9.8))).unwrap();
    world.apply_angular_impulse(given, about_z::<D>(4.0 * std::f64::consts::PI)).unwrap();
    run(&mut world, 60);
    near(at(&world, given), v::<D>(0.5, 0.0), 1e-9);
    near(velocity(&world, damped).at(0), 0.368, 5e-3);
    near(world.body(damped).unwrap().angular_velocity(), about_z::<D>(0.135), 5e-3);
    near(at(&world, locked), v::<D>(2.1, 9.0), 1e-3);
    assert_eq!(world.body(locked).unwrap().rotation(), D::Rotation::IDENTITY);
}

fn one_ball_among_many_sleepers_wakes_only_what_it_hits<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    let row: Vec<_> =
        (0..60).map(|i| world.add(BodyDef::dynamic(brick(0.5, 0.5)).at(v::<D>(f64::from(i), 0.25))).unwrap()).collect();
    run(&mut world, 60);
    let dropped = world.add(free(ball(0.1), 30.0, 1.0)).unwrap();
    run(&mut world, 25);
    let awake: Vec<_> = world.bodies().filter(|body| body.mass() > 0.0 && !body.is_sleeping()).map(Body::id).collect();
    assert_eq!(awake, [row[30], dropped]);
    near(at(&world, dropped), v::<D>(30.0, 0.6), 2e-3);
}

fn a_slow_drift_through_empty_space_never_sleeps<D: Space>() {
    let mut world = world::<D>(0.0);
    let drifter = world.add(free(ball(0.5), 0.0, 0.0).velocity(v::<D>(1e-3, 0.0))).unwrap();
    run(&mut world, 600);
    near(at(&world, drifter).at(0), 0.01, 1e-9);
}

/// Boxes and balls dropped into a pit, with bullets among them.
pub fn pile<D: Space>(settings: Settings<D>, count: u32, bullets: u32, order: impl Fn(u32) -> u32) -> World<D> {
    let mut world = World::with_settings(settings).unwrap();
    let side = if D::N == 2 { 25 } else { 6 };
    let corner = |across: f64, height: f64| D::lower(glam::DVec3::new(across, height, across));
    world
        .add(
            BodyDef::fixed(Shape::room(corner(-1.0, 0.0), corner(1.3 * f64::from(side), 40.0)).unwrap())
                .id(BodyId(1 << 40)),
        )
        .unwrap();
    for i in (0..count + bullets).map(order) {
        let row = if D::N == 2 { side } else { side * side };
        let wobble = 0.1 * f64::from(i * 7919 % 13) / 13.0;
        let place = D::lower(glam::DVec3::from([i % side, i / row + 1, i / side % side].map(f64::from)) * 1.3 + wobble);
        let def = match (i < count, i % 2) {
            (true, 0) => BodyDef::dynamic(brick(1.0, 1.0)),
            (true, _) => BodyDef::dynamic(ball(0.5)),
            _ => BodyDef::dynamic(ball(0.1))
                .velocity(corner(40.0 + wobble, 90.0))
                .restitution(1.0)
                .layers(2)
                .collides_with(3),
        };
        world.add(def.at(place).id(BodyId(i.into()))).unwrap();
    }
    world
}

fn under_a_ten_thousandth_of_a_piles_body_steps_stall<D: Space>() {
    let mut world = pile::<D>(settings(10.0).sleeping(false), 400, 0, |i| i);
    assert!(only(&run(&mut world, 300), EventKind::Stall).len() < 400 * 300 / 10_000);
    let fastest = world.bodies().map(|body| body.velocity().length()).fold(0.0, f64::max);
    assert!(fastest < 3.0, "the pile has not settled: {fastest}");
}

fn a_steady_step_allocates_nothing<D: Space>() {
    let mut world = pile::<D>(settings(10.0).sleeping(false), 150, 0, |i| i);
    for i in 0..100 {
        let shot = free(ball(0.05), 0.03 * f64::from(i), 30.0).velocity(D::Vector::splat(100.0 + f64::from(i)));
        world.add(shot.restitution(1.0).layers(4).collides_with(1 << 20)).unwrap();
    }
    world.set_layers(BodyId(1 << 40), u64::MAX, u64::MAX).unwrap();
    world.add(BodyDef::kinematic(brick(1.0, 1.0)).at(v::<D>(2.0, 35.0)).angular_velocity(about_z::<D>(1.0))).unwrap();
    (0..600).for_each(|_| world.step());
    assert_eq!(allocated_by(|| (0..100).for_each(|_| world.step())), 0);
    assert!(!world.events().is_empty());
}

in_both!(
    every_shape_comes_to_rest_and_then_keeps_its_exact_pose,
    a_tower_stands_sleeps_and_falls_when_its_floor_goes,
    a_bullet_wakes_and_topples_a_sleeping_tower,
    friction_holds_on_a_slope_up_to_its_angle_and_brakes_at_mu_g,
    a_sliding_ball_starts_to_roll_at_the_textbook_speed,
    every_shape_slides_over_seams_without_a_bump,
    a_box_drops_into_a_shaft_of_its_own_width,
    ground_friction_stops_a_puck_exactly_at_any_tick_rate,
    each_part_has_its_own_friction_and_restitution,
    forces_impulses_and_inertia_follow_newton,
    given_mass_properties_damping_and_locks_hold,
    one_ball_among_many_sleepers_wakes_only_what_it_hits,
    a_slow_drift_through_empty_space_never_sleeps,
    under_a_ten_thousandth_of_a_piles_body_steps_stall,
    a_steady_step_allocates_nothing,
);
