//! What a game can read of a world.

use super::*;

in_both!(
    contacts_are_listed_awake_and_asleep_with_their_forces,
    a_plank_hits_as_hard_flat_as_tilted_at_any_moment_of_a_tick,
    a_glancing_hit_and_a_hit_in_a_heap_read_their_own_speed,
    events_carry_the_user_data_of_a_body_that_was_just_removed,
    exactly_the_bodies_that_moved_are_listed,
    writing_in_bulk_does_all_or_nothing,
    what_was_set_can_be_read,
);

fn contacts_are_listed_awake_and_asleep_with_their_forces<D: Space>() {
    let mut world = world::<D>(10.0);
    let ground = floor(&mut world);
    let [low, high] = [0.5, 1.5].map(|y| world.add(prop(brick(1.0, 1.0), 0.0, y).mass(3.0)).unwrap());
    let hero = world.add(person(5.0, 0.0)).unwrap();
    for (ticks, asleep) in [(10, false), (120, true)] {
        run(&mut world, ticks);
        assert_eq!(world.body(low).unwrap().is_sleeping(), asleep);
        let own = world.contacts(low).unwrap();
        assert_eq!(own.iter().map(|contact| contact.other).collect::<Vec<_>>(), [ground, high]);
        for (contact, [height, side, force]) in own.iter().zip([[0.0, -1.0, 60.0], [1.0, 1.0, -30.0]]) {
            near(contact.point, v::<D>(0.0, height), 0.01);
            near(contact.normal, v::<D>(0.0, side), 1e-3);
            near(contact.force, v::<D>(0.0, force), 0.5);
        }
        let borne = world.contacts(ground).unwrap();
        assert_eq!(borne.iter().map(|contact| contact.other).collect::<Vec<_>>(), [low, hero]);
        near(borne[1].force, v::<D>(0.0, -800.0), 1e-6);
    }
    world.teleport(high, v::<D>(0.0, 1.502)).unwrap();
    world.jump(hero, 3.0).unwrap();
    world.teleport(low, v::<D>(-3.0, 0.5)).unwrap();
    assert_eq!(world.contacts(high).unwrap(), []);
    run(&mut world, 1);
    assert_eq!(world.contacts(hero).unwrap(), []);
}

fn a_plank_hits_as_hard_flat_as_tilted_at_any_moment_of_a_tick<D: Space>() {
    for (degrees, restitution) in [(0.0, 0.0), (1.0, 0.0), (3.0, 0.0), (0.0, 0.5), (1.0, 0.5)] {
        for phase in 0..8 {
            let mut world = world::<D>(0.0);
            world.add(BodyDef::fixed(strip(&[1; 6]).into())).unwrap();
            let plank = free(brick(2.0, 0.05), 3.0, 0.2 + 0.0104 * f64::from(phase)).mass(4.0).restitution(restitution);
            world.add(plank.rotation(turned::<D>(f64::to_radians(degrees))).velocity(v::<D>(0.0, -5.0))).unwrap();
            let hit = run(&mut world, 5)[0];
            near(hit.speed, 5.0, 1e-6);
            near(hit.whole_impulse, 20.0 * (1.0 + restitution), 0.2);
            assert_eq!(hit.impulse < 0.3 * hit.whole_impulse, degrees > 0.0);
        }
    }
}

fn a_glancing_hit_and_a_hit_in_a_heap_read_their_own_speed<D: Space>() {
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(slab([0.99, 3.0], [-1.0, 0.0]))).unwrap();
    world.add(free(brick(2.0, 0.05), 0.0, 0.2).mass(4.0).velocity(v::<D>(0.0, -5.0))).unwrap();
    // A blow on the end of a rod takes a quarter of its momentum.
    near(run(&mut world, 5)[0].whole_impulse, 5.0, 0.1);

    let mut world = self::world::<D>(9.81);
    floor(&mut world);
    [0.5, 1.5].into_iter().for_each(|y| _ = world.add(prop(brick(1.0, 1.0), 0.0, y).can_sleep(false)).unwrap());
    world.add(free(ball(0.2), 0.0, 2.2 + 1.0)).unwrap();
    let hero = world.add(person(5.0, 1.0).report_contacts(true)).unwrap();
    let hits = only(&run(&mut world, 40), EventKind::ContactBegin);
    assert!(hits.len() == 2 && hits.iter().any(|hit| hit.bodies[0] == hero), "{hits:?}");
    hits.iter().for_each(|hit| near(hit.speed, f64::sqrt(2.0 * 9.81), 0.17));
}

fn events_carry_the_user_data_of_a_body_that_was_just_removed<D: Space>() {
    let mut world = world::<D>(9.81);
    world.add(BodyDef::fixed(slab([-9.0, 9.0], [-1.0, 0.0])).user_data(1)).unwrap();
    world.add(BodyDef::fixed(ball(3.0)).sensor(true).user_data(2)).unwrap();
    let coin = world.add(free(ball(0.5), 0.0, 0.5).user_data(3)).unwrap();
    run(&mut world, 60);
    world.set_user_data(coin, 4).unwrap();
    world.remove(coin).unwrap();
    world.add(free(ball(0.1), 50.0, 9.0).user_data(5)).unwrap();
    let mut copy = world.clone();
    for world in [&mut world, &mut copy] {
        assert_eq!(run(world, 1).iter().map(|event| event.user_data).collect::<Vec<_>>(), [[4, 1], [4, 2]]);
    }
}

fn exactly_the_bodies_that_moved_are_listed<D: Space>() {
    let mut world = world::<D>(9.81);
    floor(&mut world);
    (0..5).for_each(|index| _ = world.add(prop(brick(0.5, 0.5), f64::from(index), 0.25 + f64::from(index))).unwrap());
    let lift = world.add(BodyDef::kinematic(ball(0.5)).at(v::<D>(-9.0, 3.0))).unwrap();
    let ids: Vec<_> = world.bodies().map(Body::id).collect();
    let mut counts = Vec::new();
    for tick in 0..200 {
        if tick % 50 == 0 {
            world.set_target_position(lift, v::<D>(-9.0, f64::from(tick))).unwrap();
        }
        let before = world.poses(&ids).unwrap();
        world.step();
        let after = world.poses(&ids).unwrap();
        let moved = (0..ids.len()).filter(|&index| before[index] != after[index]).map(|index| ids[index]);
        assert_eq!(world.moved_bodies().map(Body::id).collect::<Vec<_>>(), moved.collect::<Vec<_>>(), "{tick}");
        counts.push(world.moved_bodies().len());
    }
    assert!(counts[0] >= 5 && counts[150] == 1 && counts[199] == 0, "{counts:?}");
}

fn writing_in_bulk_does_all_or_nothing<D: Space>() {
    let mut world = world::<D>(0.0);
    let ground = floor(&mut world);
    let ids = [1.0, 3.0].map(|x| world.add(prop(ball(0.5), x, 1.0)).unwrap());
    let lift = world.add(BodyDef::kinematic(ball(0.5))).unwrap();
    let motion = (v::<D>(1.0, 2.0), about_z::<D>(3.0));
    let [high, buried] = [9.0, -0.5].map(|y| Pose::at(v::<D>(0.0, y)));
    assert_eq!(refusal(&mut world, |world| world.set_velocities(&[(ids[0], motion), (ground, motion)])), "WRONG_KIND");
    assert_eq!(refusal(&mut world, |world| world.set_poses(&[(ids[0], high), (ids[1], buried)])), "NO_ROOM");
    assert_eq!(refusal(&mut world, |world| world.set_targets(&[(lift, high), (ids[1], high)])), "WRONG_KIND");
    world.set_velocities(&ids.map(|id| (id, motion))).unwrap();
    world.set_poses(&ids.map(|id| (id, high))).unwrap();
    world.set_targets(&[(lift, buried)]).unwrap();
    assert_eq!((world.velocities(&ids).unwrap(), world.poses(&ids).unwrap()), (vec![motion; 2], vec![high; 2]));
    assert_eq!(world.target(lift).unwrap(), Some(buried));
}

fn what_was_set_can_be_read<D: Space>() {
    let set = Settings::<D>::new().substeps(2).budget(9).sleeping(false).history(4).detection(Detection::Discrete);
    let mut world = World::with_settings(set).unwrap();
    let got = world.settings();
    assert_eq!((got.get_substeps(), got.get_budget(), got.get_history(), got.get_sleeping()), (2, 9, 4, false));
    assert_eq!((got.get_detection(), got.get_gravity()), (Detection::Discrete, v::<D>(0.0, -9.81)));

    let def = prop(two_balls(), 0.0, 0.0).density(3.0).ground_friction(0.2).lock_translation(1).lock_rotation_about(2);
    let def =
        def.part_material(1, 0.1, 0.2).combine_friction(Combine::Min).hooks(true).can_sleep(false).ignore(BodyId(9));
    let id = world.add(def.report_impulses(true)).unwrap();
    let body = world.body(id).unwrap();
    assert_eq!((body.density(), body.ground_friction(), body.ignored()), (3.0, 0.2, &[BodyId(9)][..]));
    assert_eq!([0, 1].map(|part| body.part_material(part)), [(0.5, 0.0), (0.1, 0.2)]);
    assert_eq!(
        [0, 1, 2].map(|axis| (body.is_translation_locked(axis), body.is_rotation_locked(axis))),
        [(false, false), (true, false), (false, true)]
    );
    assert_eq!((body.friction_rule(), body.restitution_rule()), (Some(Combine::Min), None));
    assert_eq!(
        [body.has_hooks(), body.can_sleep(), body.reports_contacts(), body.reports_impulses()],
        [true, false, false, true]
    );

    let controller = Controller::<D>::new().max_slope(0.5).snap(0.1).jostles(true);
    near(controller.get_max_slope(), 0.5, 1e-15);
    assert_eq!(
        (controller.get_snap(), controller.get_step_height(), controller.get_jostles()),
        (Some(0.1), None, true)
    );
    let other = world.add(prop(ball(0.1), 2.0, 0.0)).unwrap();
    let hinge = JointDef::hinge(id, other, v::<D>(1.0, 0.0)).motor(Motor::servo(0.3, 7.0)).break_force(8.0);
    let hinge = world.add_joint(hinge).unwrap();
    let joint = world.joint(hinge).unwrap();
    let motor = joint.freedom(JointAxis::AboutZ).get_motor().unwrap();
    assert_eq!(
        (motor.get_target(), motor.get_max_force(), joint.break_force(), joint.cone()),
        (Some(0.3), 7.0, 8.0, None)
    );
    assert_eq!(world.joint_frames(hinge).unwrap().map(|frame| frame.position), [v::<D>(1.0, 0.0); 2]);
}

fn two_balls<D: Dim>() -> Shape<D> {
    Shape::compound([0.0, 1.0].map(|y| (ball::<D>(0.5), Pose::at(v::<D>(0.0, y))))).unwrap()
}
