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

fn a_wall_turns_solid_again_only_once_it_is_clear<D: Space>() {
    let mut world = world::<D>(0.0);
    let door = world.add(BodyDef::fixed(slab([1.0, 2.0], [-5.0, 5.0])).user_data(7)).unwrap();
    let visitor = world.add(free(ball(0.4), 0.0, 0.0).velocity(v::<D>(1.5, 0.0))).unwrap();
    let open = |world: &mut World<D>, open| world.redefine(door, world.body(door).unwrap().definition().sensor(open));
    open(&mut world, true).unwrap();
    assert_eq!(only(&run(&mut world, 60), EventKind::SensorEnter).len(), 1);
    assert_eq!(open(&mut world, false).map_err(crate::lack_of_room), Err([door, visitor]));
    run(&mut world, 60);
    open(&mut world, false).unwrap();
    world.set_velocity(visitor, v::<D>(-90.0, 0.0)).unwrap();
    run(&mut world, 5);
    near(at(&world, visitor), v::<D>(2.4, 0.0), 0.01);
    assert_eq!(world.body(door).unwrap().user_data(), 7);
}

fn a_body_that_grows_on_a_one_way_platform_stays_on_it<D: Space>() {
    let mut world = world::<D>(10.0);
    world.add(BodyDef::fixed(slab([-9.0, 9.0], [-0.1, 0.0])).one_way(v::<D>(0.0, 1.0))).unwrap();
    let balloon = world.add(free(ball(0.5), 0.0, 0.5)).unwrap();
    run(&mut world, 60);
    world.set_shape(balloon, ball(0.7)).unwrap();
    run(&mut world, 60);
    near(at(&world, balloon), v::<D>(0.0, 0.7), 0.01);
}

fn a_body_that_is_forced_into_a_tight_place_is_reported_for_as_long<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    world.add(BodyDef::fixed(slab([-9.0, 9.0], [0.8, 2.0]))).unwrap();
    world.add_forced(free(brick(1.0, 1.0), 0.0, 0.4)).unwrap();
    assert_eq!(only(&run(&mut world, 100), EventKind::Overlap).len(), 100);
}

fn a_force_lasts_one_tick_even_if_sleep_comes_within_it<D: Space>() {
    let mut world = World::<D>::with_settings(settings(10.0).tick_rate(1.0).substeps(60)).unwrap();
    let ground = floor(&mut world);
    let parcel = world.add(free(brick(1.0, 1.0), 0.0, 0.5).friction(0.5).mass(1.0)).unwrap();
    world.apply_force(parcel, v::<D>(1.0, 0.0)).unwrap();
    run(&mut world, 3);
    world.remove(ground).unwrap();
    world.step();
    near(velocity(&world, parcel), v::<D>(0.0, -10.0), 0.01);
}

fn a_teleport_cancels_a_target<D: Space>() {
    let mut world = world::<D>(0.0);
    let lift = world.add(BodyDef::kinematic(ball(1.0))).unwrap();
    world.set_target_position(lift, v::<D>(0.1, 0.0)).unwrap();
    world.teleport(lift, v::<D>(100.0, 0.0)).unwrap();
    world.step();
    assert_eq!(at(&world, lift), v::<D>(100.0, 0.0));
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
    a_wall_turns_solid_again_only_once_it_is_clear,
    a_body_that_grows_on_a_one_way_platform_stays_on_it,
    a_body_that_is_forced_into_a_tight_place_is_reported_for_as_long,
    a_force_lasts_one_tick_even_if_sleep_comes_within_it,
    a_teleport_cancels_a_target,
    mass_and_damping_can_change,
    the_default_mass_is_the_same_in_any_units,
    a_target_position_keeps_the_rotation,
    a_setting_that_would_do_nothing_is_refused,
    a_copy_of_a_world_goes_its_own_way_with_the_same_bits
);
