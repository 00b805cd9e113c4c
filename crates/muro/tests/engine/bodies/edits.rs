//! Changing what a body is while the game runs.

use super::kit::*;

fn a_body_changes_its_kind_only_where_there_is_room<D: Space>() {
    let mut world = world::<D>(10.0);
    let ground = floor(&mut world);
    let parcel = world.add(free(brick(1.0, 1.0), 0.0, 0.5)).unwrap();
    let rider = world.add(free(ball(0.2), 0.0, 1.2)).unwrap();
    run(&mut world, 60);
    world.set_kind(parcel, BodyKind::Kinematic).unwrap();
    world.set_velocity(parcel, v::<D>(0.0, 2.0)).unwrap();
    run(&mut world, 60);
    near(at(&world, rider), v::<D>(0.0, 3.2), 0.02);
    world.set_kind(parcel, BodyKind::Static).unwrap();
    run(&mut world, 90);
    near(at(&world, parcel), v::<D>(0.0, 2.5), 0.01);
    world.set_kind(parcel, BodyKind::Dynamic).unwrap();
    run(&mut world, 90);
    near(at(&world, rider), v::<D>(0.0, 1.2), 0.02);
    world.set_kind(parcel, BodyKind::Kinematic).unwrap();
    world.teleport(parcel, v::<D>(5.0, 0.0)).unwrap();
    let refusal = world.set_kind(parcel, BodyKind::Dynamic);
    assert!(matches!(refusal, Err(Error::NoRoom { obstacle, .. }) if obstacle == ground));
    assert_eq!(world.body(parcel).unwrap().kind(), BodyKind::Kinematic);
}

fn mass_and_damping_can_change<D: Space>() {
    let mut world = world::<D>(0.0);
    let puck = world.add(free(ball(0.5), 0.0, 0.0)).unwrap();
    world.set_mass(puck, 4.0).unwrap();
    world.apply_impulse(puck, v::<D>(8.0, 0.0)).unwrap();
    near(velocity(&world, puck), v::<D>(2.0, 0.0), 1e-12);
    world.set_damping(puck, 1.0, 0.0).unwrap();
    run(&mut world, 60);
    near(velocity(&world, puck), v::<D>(2.0 / std::f64::consts::E, 0.0), 0.01);
}

fn the_default_mass_is_the_same_in_any_units<D: Space>() {
    let mut world = World::<D>::with_settings(Settings::new().units_per_metre(16.0)).unwrap();
    let parcel = world.add(BodyDef::dynamic(brick(16.0, 16.0))).unwrap();
    near(world.body(parcel).unwrap().mass(), 1000.0, 1e-9);
}

fn a_target_position_keeps_the_rotation<D: Space>() {
    let mut world = world::<D>(0.0);
    let door = world.add(BodyDef::kinematic(brick(2.0, 0.1)).rotation(turned::<D>(1.0))).unwrap();
    world.set_target_position(door, v::<D>(1.0, 0.0)).unwrap();
    world.step();
    near(at(&world, door), v::<D>(1.0, 0.0), 1e-12);
    near(world.body(door).unwrap().rotation().to_radians(), about_z::<D>(1.0), 1e-12);
}

fn a_setting_that_would_do_nothing_is_refused<D: Space>() {
    let (mut world, def) = (world::<D>(0.0), || free::<D>(ball(0.5), 0.0, 0.0));
    let mistakes = [
        (def().controller(Controller::new().snap(1.0)), "only a character"),
        (def().when_blocked(WhenBlocked::Crush), "only a kinematic body"),
        (def().part_material(1, 0.0, 0.0), "does not have"),
        (def().lock_rotation_about(if D::N == 2 { 0 } else { 3 }), "locked axis"),
    ];
    for (def, words) in mistakes {
        assert!(world.add(def).unwrap_err().to_string().contains(words), "{words}");
    }
    assert!(world.waypoints(BodyId(0)).is_err());
    let body = world.add(def().part_material(0, 0.0, 0.0).lock_rotation_about(2)).unwrap();
    assert!(world.waypoints(body).is_ok() && world.bodies_in_sensor(body).is_err());
}

fn a_copy_of_a_world_goes_its_own_way_with_the_same_bits<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    let ids = [0.6, 2.0].map(|y| world.add(free(brick(1.0, 1.0), 0.1 * y, y)).unwrap());
    run(&mut world, 30);
    let mut copy = world.clone();
    assert_eq!(run(&mut copy, 30), run(&mut world, 30));
    assert_eq!(copy.state_hash(), world.state_hash());
    copy.remove(ids[0]).unwrap();
    std::thread::scope(|scope| assert!(scope.spawn(|| world.body(ids[0]).is_ok()).join().unwrap()));
}

in_both!(
    a_body_changes_its_kind_only_where_there_is_room,
    mass_and_damping_can_change,
    the_default_mass_is_the_same_in_any_units,
    a_target_position_keeps_the_rotation,
    a_setting_that_would_do_nothing_is_refused,
    a_copy_of_a_world_goes_its_own_way_with_the_same_bits
);
