//! Moving walls, and heavy loads.

use super::kit::*;

fn is_crush<D: Dim>(event: &&Event<D>) -> bool {
    matches!(event.kind, EventKind::Crush { .. })
}

fn a_fast_driven_ball_takes_a_free_one_along<D: Space>() {
    let mut world = world::<D>(0.0);
    let driven = world.add(BodyDef::kinematic(ball(1.0)).at(v::<D>(-5.0, 0.0)).velocity(v::<D>(1000.0, 0.0))).unwrap();
    let struck = world.add(free(ball(1.0), 0.0, 0.0)).unwrap();
    near(run(&mut world, 1)[0].time * 60.0, 0.18, 1e-9);
    near(at(&world, driven), v::<D>(11.6667, 0.0), 1e-4);
    near(at(&world, struck), v::<D>(13.6667, 0.0), 1e-4);
}

fn a_flipper_strikes_between_its_poses<D: Space>() {
    let mut world = world::<D>(0.0);
    let blade = Shape::capsule_between(v::<D>(0.0, 0.0), v::<D>(1.0, 0.0), 0.05).unwrap();
    let flipper = world.add(BodyDef::kinematic(blade).rotation(turned::<D>(-30f64.to_radians()))).unwrap();
    let pinball = world.add(free(ball(0.1), 0.8, 0.0)).unwrap();
    world.set_target(flipper, Pose::new(v::<D>(0.0, 0.0), turned::<D>(30f64.to_radians()))).unwrap();
    near(run(&mut world, 1)[0].time * 60.0, 0.319885, 1e-6);
    let pose = world.body(flipper).unwrap().pose();
    near(pose.rotation.to_radians(), about_z::<D>(30f64.to_radians()), 1e-12);
    assert!(pose.apply_inverse(at(&world, pinball)).at(1) > 0.0 && velocity(&world, pinball).at(1) > 30.0);
    run(&mut world, 1);
    assert_eq!(world.body(flipper).unwrap().pose(), pose, "it stops at its target");
}

fn a_squeezed_box_reports_a_crush_and_stays_out_of_the_wall<D: Space>() {
    for policy in [WhenBlocked::Stop, WhenBlocked::Crush] {
        let mut world = world::<D>(0.0);
        let wall = world.add(BodyDef::fixed(slab([2.0, 2.1], [-5.0, 5.0]))).unwrap();
        let pusher =
            BodyDef::kinematic(slab([-1.2, -1.0], [-3.0, 3.0])).velocity(v::<D>(6.0, 0.0)).when_blocked(policy);
        let (pusher, squeezed) = (world.add(pusher).unwrap(), world.add(free(brick(1.0, 1.0), 0.0, 0.0)).unwrap());
        assert_eq!(run(&mut world, 20).iter().find(is_crush), None);
        near(at(&world, squeezed), v::<D>(1.5, 0.0), 1e-3);
        let crush = *run(&mut world, 1).iter().find(is_crush).unwrap();
        let EventKind::Crush { against, shortfall, .. } = crush.kind else { unreachable!() };
        assert_eq!((crush.bodies, against), ([squeezed, pusher], wall));
        near(shortfall, 0.1, 0.011);
        for _ in 21..600 {
            world.step();
            near(at(&world, squeezed), v::<D>(1.5, 0.0), 0.01);
        }
        assert_eq!(world.body(squeezed).unwrap().is_enabled(), policy == WhenBlocked::Stop);
        near(at(&world, pusher).at(0), if policy == WhenBlocked::Stop { 2.0 } else { 60.0 }, 0.01);
    }
}

fn a_halted_piston_goes_on_when_there_is_room<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    let press = world.add(BodyDef::kinematic(slab([-2.0, 2.0], [2.0, 2.1])).velocity(v::<D>(0.0, -3.0))).unwrap();
    let crates = [-0.6, 0.6].map(|x| world.add(BodyDef::dynamic(brick(1.0, 1.0)).at(v::<D>(x, 0.5))).unwrap());
    run(&mut world, 120);
    near(at(&world, press).at(1), -1.0, 0.011);
    near(at(&world, crates[0]), v::<D>(-0.6, 0.5), 0.011);
    crates.into_iter().for_each(|id| world.remove(id).unwrap());
    run(&mut world, 10);
    near(at(&world, press).at(1), -1.5, 0.011);
}

fn a_press_halts_on_a_stack_without_squashing_it<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    let press = world.add(BodyDef::kinematic(slab([-2.0, 2.0], [3.5, 3.6])).velocity(v::<D>(0.0, -1.0))).unwrap();
    (0..3).for_each(|level| {
        _ = world.add(BodyDef::dynamic(brick(1.0, 1.0)).at(v::<D>(0.0, 0.5 + f64::from(level)))).unwrap()
    });
    assert!(run(&mut world, 240).iter().any(|event| is_crush(&event)));
    near(at(&world, press).at(1), -0.5, 0.15);
}

fn a_lift_of_any_speed_keeps_its_riders_of_every_shape<D: Space>() {
    for (shape, speed) in
        solids::<D>(0.3).into_iter().flat_map(|shape| [2.0, 100.0, 1e4].map(|speed| (shape.clone(), speed)))
    {
        let mut world = world::<D>(10.0);
        let lift =
            world.add(BodyDef::kinematic(D::sheet(&[[-2.0, 0.0], [2.0, 0.0]])).velocity(v::<D>(0.0, speed))).unwrap();
        let rider = world.add(BodyDef::dynamic(shape).at(v::<D>(0.0, 1.0))).unwrap();
        assert_eq!(run(&mut world, 60), []);
        near(at(&world, lift).at(1), speed, 1e-6);
        near(at(&world, rider) - at(&world, lift), v::<D>(0.0, 0.3), 0.011);
    }
}

fn an_item_rides_at_the_ledge_of_a_platform_without_jitter<D: Space>() {
    let mut world = world::<D>(10.0);
    let moving = v::<D>(1.5, 0.7);
    let raft = world.add(BodyDef::kinematic(slab([-1.0, 1.0], [-0.2, 0.0])).velocity(moving)).unwrap();
    let item = world.add(BodyDef::dynamic(brick(0.4, 0.4)).at(v::<D>(0.95, 0.2)).velocity(moving)).unwrap();
    run(&mut world, 60);
    let offset = at(&world, item) - at(&world, raft);
    near(offset, v::<D>(0.95, 0.2), 2e-3);
    for _ in 0..300 {
        world.step();
        near(at(&world, item) - at(&world, raft), offset, 2e-4);
    }
}

fn a_door_sweeps_a_box_aside_and_wakes_it<D: Space>() {
    let mut world = world::<D>(0.0);
    let door = world.add(BodyDef::kinematic(slab([0.0, 3.0], [-0.01, 0.0]))).unwrap();
    let thing = world.add(free(brick(0.2, 0.2), 1.0, 1.0)).unwrap();
    run(&mut world, 60);
    assert!(world.body(thing).unwrap().is_sleeping());
    world.set_angular_velocity(door, about_z::<D>(120.0)).unwrap();
    run(&mut world, 1);
    let pose = world.body(door).unwrap().pose();
    near(pose.rotation.to_radians(), about_z::<D>(2.0), 1e-9);
    assert!(pose.apply_inverse(at(&world, thing)).at(1) > 0.0 || at(&world, thing).length() > 3.0);
    assert!(velocity(&world, thing).length() > 100.0);
}

fn a_light_plate_under_a_huge_load_stays_on_its_side_of_a_sheet<D: Space>() {
    for speed in [0.0, 300.0] {
        let mut world = world::<D>(20.0);
        world.add(BodyDef::fixed(D::sheet(&[[-9.0, 0.0], [9.0, 0.0]]))).unwrap();
        let plate = Shape::cuboid(D::lower(glam::DVec3::new(0.6, 0.04, 0.6))).unwrap();
        let plate = world.add(BodyDef::dynamic(plate).at(v::<D>(0.0, 0.02)).mass(1.0)).unwrap();
        let ram = BodyDef::dynamic(brick(1.0, 1.0)).at(v::<D>(0.0, 1.0)).mass(1e5).velocity(v::<D>(0.0, -speed));
        let ram = world.add(ram).unwrap();
        for _ in 0..200 {
            world.step();
            assert!(at(&world, plate).at(1) > 0.015 && at(&world, ram).at(1) > 0.49);
        }
        assert!(at(&world, ram).at(1) < 0.55 && velocity(&world, ram).length() < 0.1);
    }
}

in_both!(
    a_fast_driven_ball_takes_a_free_one_along,
    a_flipper_strikes_between_its_poses,
    a_squeezed_box_reports_a_crush_and_stays_out_of_the_wall,
    a_halted_piston_goes_on_when_there_is_room,
    a_press_halts_on_a_stack_without_squashing_it,
    a_lift_of_any_speed_keeps_its_riders_of_every_shape,
    an_item_rides_at_the_ledge_of_a_platform_without_jitter,
    a_door_sweeps_a_box_aside_and_wakes_it,
    a_light_plate_under_a_huge_load_stays_on_its_side_of_a_sheet,
);
