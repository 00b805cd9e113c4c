//! Several shapes on one body.

use super::*;

in_both!(
    colliders_add_their_mass_and_sensors_add_none,
    each_collider_meets_its_own_layers,
    each_collider_has_its_own_material,
    events_and_hits_name_the_collider_on_both_sides,
    an_attached_sensor_moves_exactly_with_its_carrier_and_never_reports_it,
    an_attached_sensor_swings_with_its_carrier_and_is_swept_by_hand,
    a_removed_collider_leaves_its_contacts_and_sensors_with_its_data,
    a_collider_is_never_added_in_or_across_a_wall,
    a_body_keeps_its_colliders_through_other_changes,
    a_shot_ignores_its_shooter_and_nothing_else,
    a_piercing_shot_reports_whom_it_passes_and_stops_at_a_wall,
);

fn colliders_add_their_mass_and_sensors_add_none<D: Space>() {
    let mut world = world::<D>(0.0);
    let cube = || brick::<D>(1.0, 1.0);
    let body = world.add(prop(cube(), 0.0, 0.0).density(10.0)).unwrap();
    let lead = world.add_collider(body, ColliderDef::new(cube()).at(v::<D>(1.0, 0.0)).density(30.0)).unwrap();
    world.add_collider(body, ColliderDef::new(ball(9.0)).at(v::<D>(5.0, 0.0)).sensor(true)).unwrap();
    let own = world.body(body).unwrap();
    near(own.mass(), 40.0, 1e-9);
    near(own.centre_of_mass(), v::<D>(0.75, 0.0), 1e-12);
    near(D::lift_angular(own.inertia()).z, 40.0 / 6.0 + 10.0 * 0.5625 + 30.0 * 0.0625, 1e-9);
    assert_eq!((own.shape().bounds().max.at(0), own.bounds().max.at(0)), (0.5, 1.5));

    // What is left of a spinning body flies off along the tangent.
    world.set_angular_velocity(body, about_z::<D>(4.0)).unwrap();
    world.remove_collider(lead).unwrap();
    near(world.body(body).unwrap().mass(), 10.0, 1e-9);
    near(velocity(&world, body), v::<D>(0.0, -3.0), 1e-9);
    assert_eq!(refusal(&mut world, |world| world.remove_collider(lead)), "NO_SUCH_COLLIDER");
    assert_eq!(world.add_collider(body, ColliderDef::new(cube())).unwrap().number, 3);
}

fn each_collider_meets_its_own_layers<D: Space>() {
    for (legs_meet, height) in [(u64::MAX, 1.5), (2, 0.5)] {
        let mut world = world::<D>(9.81);
        floor(&mut world);
        let legs = ColliderDef::new(brick(1.0, 1.0)).at(v::<D>(0.0, -1.0)).collides_with(legs_meet);
        let table = world.add(prop(brick(2.0, 1.0), 0.0, 3.0).collider(legs)).unwrap();
        let shot = prop(ball(0.05), -5.0, height - 1.0).velocity(v::<D>(500.0, 0.0)).gravity_scale(0.0).mass(1e-3);
        assert_no_stall(&run(&mut world, 120));
        near(at(&world, table), v::<D>(0.0, height), 2e-3);
        let shot = world.add_forced(shot.layers(4).collides_with(1).ignore(BodyId(0))).unwrap();
        run(&mut world, 1);
        assert_eq!(at(&world, shot).at(0) > 3.0, legs_meet == 2);
    }
}

fn each_collider_has_its_own_material<D: Space>() {
    let mut world = world::<D>(9.81);
    let rubber = ColliderDef::new(slab([0.0, 9.0], [-1.0, 0.0])).restitution(1.0);
    world.add(BodyDef::fixed(slab([-9.0, 0.0], [-1.0, 0.0])).collider(rubber)).unwrap();
    let balls = [-3.0, 3.0].map(|x| world.add(prop(ball(0.1), x, 0.2).velocity(v::<D>(0.0, -20.0))).unwrap());
    run(&mut world, 2);
    assert!(velocity(&world, balls[0]).at(1).abs() < 1e-3 && velocity(&world, balls[1]).at(1) > 19.0);
}

fn events_and_hits_name_the_collider_on_both_sides<D: Space>() {
    let mut world = world::<D>(0.0);
    let pair = Shape::compound([-1.0, 1.0].map(|y| (brick::<D>(1.0, 1.0), Pose::at(v::<D>(0.0, y))))).unwrap();
    let shield = ColliderDef::new(pair).at(v::<D>(-2.0, -1.0)).user_data(7).layers(2);
    let knight = world.add(prop(ball(0.5), 5.0, 0.0).collider(shield).user_data(70)).unwrap();
    let tip = ColliderDef::new(ball(0.1)).at(v::<D>(1.0, 0.0)).user_data(8);
    let spear = world.add(free(ball(0.1), 0.0, 0.0).collider(tip).velocity(v::<D>(200.0, 0.0)).user_data(80)).unwrap();
    let [shield, tip] = [knight, spear].map(|body| ColliderId { body, number: 1 });

    let ray = |filter: Filter| world.cast_ray(v::<D>(1.5, 0.0), v::<D>(1.0, 0.0), 9.0, filter).unwrap().unwrap();
    assert_eq!((ray(Filter::new()).collider, ray(Filter::new()).part), (shield, 1));
    assert_eq!((ray(Filter::new().layers(1)).collider, ray(Filter::new().layers(1)).distance), (knight.into(), 3.0));

    assert_eq!(ray(Filter::new().only_colliders(&|id| id != shield)).collider, knight.into());
    let around = world.present().overlapping(&ball(9.0), Pose::IDENTITY, Filter::new().except(spear)).unwrap();
    assert_eq!(around.iter().map(|one| one.collider).collect::<Vec<_>>(), [knight.into(), shield]);

    let hit = run(&mut world, 1)[0];
    assert_eq!((hit.kind, hit.colliders, hit.parts), (EventKind::ContactBegin, [shield, tip], [1, 0]));
    assert_eq!((hit.user_data, hit.collider_data), ([70, 80], [7, 8]));
}

fn an_attached_sensor_moves_exactly_with_its_carrier_and_never_reports_it<D: Space>() {
    for kind in [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Character] {
        let mut world = world::<D>(0.0);
        let feeler = ColliderDef::new(ball(1.0)).at(v::<D>(0.5, 0.0)).sensor(true);
        let carrier = world.add(BodyDef::new(kind, ball(0.3)).collider(feeler).velocity(v::<D>(30.0, 0.0))).unwrap();
        let coin = world.add(BodyDef::kinematic(ball(0.1)).at(v::<D>(10.0, 0.8))).unwrap();
        let events = run(&mut world, 30);
        let kinds: Vec<_> = events.iter().map(|event| (event.kind, event.colliders)).collect();
        let pair = [coin.into(), ColliderId { body: carrier, number: 1 }];
        assert_eq!(kinds, [(EventKind::SensorEnter, pair), (EventKind::SensorExit, pair)]);
        let half = f64::sqrt(1.1 * 1.1 - 0.8 * 0.8);
        near(events[0].time, (9.5 - half) / 30.0, 1e-6);
        near(events[1].time, (9.5 + half) / 30.0, 1e-6);
    }
}

fn an_attached_sensor_swings_with_its_carrier_and_is_swept_by_hand<D: Space>() {
    let mut world = world::<D>(0.0);
    let blade = ColliderDef::new(ball(0.05)).at(v::<D>(3.0, 0.0)).sensor(true);
    let mill = BodyDef::shapeless(BodyKind::Kinematic).collider(blade.clone()).angular_velocity(about_z::<D>(120.0));
    let mill = world.add(mill).unwrap();
    let fly = world.add(prop(ball(0.05), 0.0, 3.0)).unwrap();
    let entered = only(&run(&mut world, 1), EventKind::SensorEnter);
    assert_eq!(entered[0].bodies, [fly, mill]);
    near(entered[0].time * 120.0, std::f64::consts::FRAC_PI_2 - 2.0 * libm::asin(0.05 / 3.0), 1e-4);

    world.remove(mill).unwrap();
    let hero = world.add(BodyDef::character(ball(0.3)).collider(blade).at(v::<D>(-3.0, 0.0))).unwrap();
    world.move_character(hero, v::<D>(0.0, 9.0)).unwrap();
    assert_eq!(run(&mut world, 1).iter().map(|event| event.bodies).collect::<Vec<_>>(), [[fly, hero]; 2]);
}

fn a_removed_collider_leaves_its_contacts_and_sensors_with_its_data<D: Space>() {
    let mut world = world::<D>(9.81);
    let aura = ColliderDef::new(ball(3.0)).sensor(true).user_data(5);
    let shelf = ColliderDef::new(slab([-1.0, 1.0], [-0.1, 0.0])).user_data(6);
    let wall = world.add(BodyDef::shapeless(BodyKind::Static).collider(aura).collider(shelf)).unwrap();
    let vase = world.add(prop(brick(0.2, 0.2), 0.0, 0.1).report_contacts(true)).unwrap();
    run(&mut world, 90);
    assert!(world.body(vase).unwrap().is_sleeping() && world.bodies_in_sensor(wall).unwrap().eq([vase]));
    let found = |world: &World<D>, filter| world.overlapping(&ball(0.1), Pose::at(v::<D>(2.0, 1.0)), filter).unwrap();
    assert_eq!((found(&world, Filter::new()), found(&world, Filter::new().sensors(true))), (vec![], vec![wall]));
    (1..=2).for_each(|number| world.remove_collider(ColliderId { body: wall, number }).unwrap());
    let ends: Vec<_> = run(&mut world, 30).iter().map(|event| (event.kind, event.collider_data)).collect();
    assert_eq!(ends, [(EventKind::ContactEnd, [0, 6]), (EventKind::SensorExit, [0, 5])]);
    assert!(at(&world, vase).at(1) < -1.0);
}

fn a_collider_is_never_added_in_or_across_a_wall<D: Space>() {
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(D::sheet(&[[1.0, -9.0], [1.0, 9.0]]))).unwrap();
    let hero = world.add(BodyDef::character(ball(0.3))).unwrap();
    let at_x = |x| ColliderDef::new(ball(0.3)).at(v::<D>(x, 0.0));
    for x in [0.9, 2.0] {
        assert_eq!(refusal(&mut world, |world| world.add_collider(hero, at_x(x))), "NO_ROOM");
    }
    let ghost = world.add_collider(hero, at_x(1.0).sensor(true)).unwrap();
    assert_eq!(refusal(&mut world, |world| world.edit_collider(ghost, |own| own.sensor(false))), "NO_ROOM");
    world.edit_collider(ghost, |own| own.sensor(false).at(v::<D>(0.5, 0.0))).unwrap();
    world.walk(hero, v::<D>(900.0, 0.0)).unwrap();
    run(&mut world, 3);
    near(at(&world, hero), v::<D>(0.2, 0.0), 1e-3);

    let pillar = world.add(BodyDef::fixed(ball(0.1)).at(v::<D>(-5.0, 0.0))).unwrap();
    assert_eq!(refusal(&mut world, |world| world.add_collider(pillar, at_x(5.0))), "NO_ROOM");
    assert_eq!(refusal(&mut world, |world| world.add_collider(hero, at_x(0.0).friction(-1.0))), "NEGATIVE");
    let sheet = ColliderDef::new(D::sheet(&[[0.0, 0.0], [0.1, 0.0]]));
    assert_eq!(refusal(&mut world, |world| world.add_collider(hero, sheet)), "MOVER_NOT_CONVEX");
}

fn a_body_keeps_its_colliders_through_other_changes<D: Space>() {
    let mut world = world::<D>(0.0);
    let arm = |x| ColliderDef::new(ball(0.5)).at(v::<D>(x, 0.0));
    let body = world.add(prop(ball(0.5), 0.0, 0.0).collider(arm(1.0)).collider(arm(-1.0).layers(4))).unwrap();
    world.set_shape(body, ball(0.2)).unwrap();
    world.set_layers(body, 2, 1).unwrap();
    world.set_kind(body, BodyKind::Kinematic).unwrap();
    let seen = |x, layers| world.overlapping(&ball(0.01), Pose::at(v::<D>(x, 0.0)), Filter::new().layers(layers));
    let seen = [(1.0, 2), (1.0, 1), (-1.0, 4), (-1.0, 2), (0.3, 2)].map(|(x, layers)| seen(x, layers).unwrap().len());
    assert_eq!(seen, [1, 0, 1, 0, 0]);
    assert_eq!(world.body(body).unwrap().layers(), 2);
    let sensors = |world: &World<D>| {
        world.debug_lines(debug::Options::new()).iter().filter(|line| line.kind == debug::LineKind::Sensor).count()
    };
    assert_eq!(sensors(&world), 0);
    world.edit_collider(ColliderId { body, number: 2 }, |own| own.sensor(true)).unwrap();
    assert!(sensors(&world) > 0);
}

fn a_shot_ignores_its_shooter_and_nothing_else<D: Space>() {
    for kind in [BodyKind::Character, BodyKind::Dynamic, BodyKind::Static] {
        let mut world = world::<D>(0.0);
        let [shooter, target] =
            [0.0, 5.0].map(|x| world.add(BodyDef::new(kind, ball(0.5)).at(v::<D>(x, 0.0))).unwrap());
        let shot = world.add(free(ball(0.02), -0.2, 0.0).velocity(v::<D>(600.0, 0.0)).ignore(shooter)).unwrap();
        if kind == BodyKind::Static {
            assert_eq!(refusal(&mut world, |world| world.set_ignored(shot, &[])), "NO_ROOM");
        }
        assert_eq!(run(&mut world, 1)[0].other(shot), Some(target));
        world.set_ignored(shot, &[]).unwrap();
        world.set_velocity(shot, v::<D>(-600.0, 0.0)).unwrap();
        assert!(run(&mut world, 1).iter().any(|event| event.other(shot) == Some(shooter)));
    }
}

fn a_piercing_shot_reports_whom_it_passes_and_stops_at_a_wall<D: Space>() {
    let mut world = world::<D>(0.0);
    let wall = world.add(BodyDef::fixed(D::sheet(&[[7.0, -9.0], [7.0, 9.0]]))).unwrap();
    let foes = [5.0, 2.0, 7.31].map(|x| world.add(person(x, -0.9).layers(2)).unwrap());
    let probe = ColliderDef::new(Shape::point()).sensor(true).collides_with(2);
    let shot = world
        .add(free(Shape::point(), 0.0, 0.0).collides_with(1).collider(probe).velocity(v::<D>(900.0, 0.0)))
        .unwrap();
    let events = run(&mut world, 5);
    let met: Vec<_> =
        events.iter().filter(|event| event.kind != EventKind::SensorExit).map(|event| event.other(shot)).collect();
    assert_eq!(met, [foes[1], foes[0], wall].map(Some));
    near(at(&world, foes[0]), v::<D>(5.0, 0.0), 0.0);
}
