//! Steps of any length, and drawing between them.

use super::*;

in_both!(
    a_throw_and_a_bounce_are_the_same_in_steps_of_any_length,
    stacks_and_chains_stay_calm_while_the_step_changes,
    a_character_walks_and_climbs_in_slow_motion,
    animations_targets_and_the_history_follow_a_change_of_rate,
    a_pause_only_clears_events_and_bad_lengths_are_refused,
    the_drawn_pose_follows_every_bounce_and_stop,
);

fn a_throw_and_a_bounce_are_the_same_in_steps_of_any_length<D: Space>() {
    let mut world = world::<D>(10.0);
    world.add(BodyDef::fixed(slab([5.0, 5.01], [-90.0, 90.0]))).unwrap();
    let shot = world.add(free(ball(0.1), 0.0, 0.0).velocity(v::<D>(7.0, 3.0)).restitution(1.0)).unwrap();
    let (random, mut seconds, mut hits) = (&mut Random(1), 0.0, Vec::new());
    while seconds < 2.0 {
        let length = libm::pow(10.0, random.between(-5.0, -1.0));
        world.step_by(length).unwrap();
        seconds += length;
        hits.extend(only(world.events(), EventKind::ContactBegin));
    }
    near(world.time(), seconds, 1e-12);
    near(hits[0].time, 0.7, 1e-6);
    near(at(&world, shot), v::<D>(9.8 - 7.0 * seconds, 3.0 * seconds - 5.0 * seconds * seconds), 0.015);
    assert_eq!((hits.len(), world.tick_rate()), (1, 60.0));
}

fn stacks_and_chains_stay_calm_while_the_step_changes<D: Space>() {
    for style in 0..3 {
        let mut world = World::with_settings(settings::<D>(9.81).sleeping(false)).unwrap();
        let ground = floor(&mut world);
        let mut ids: Vec<_> =
            (0..8).map(|level| world.add(prop(brick(0.5, 0.5), 0.0, 0.25 + 0.5 * f64::from(level))).unwrap()).collect();
        ids.push(world.add(prop(ball(0.2), 5.0, 2.0)).unwrap());
        world.add_joint(JointDef::rope(ground, ids[8], [v::<D>(5.0, 4.0), v::<D>(5.0, 2.0)])).unwrap();
        ids.push(world.add(person(-5.0, 0.0)).unwrap());
        run(&mut world, 60);
        let (before, random) = (world.poses(&ids).unwrap(), &mut Random(3));
        for tick in 0..400 {
            let scale = match style {
                0 => 0.505 + 0.495 * libm::cos(f64::from(tick) * 0.05),
                1 => random.between(0.3, 2.0),
                _ => [1.0, 0.01][tick as usize / 20 % 2],
            };
            world.step_by(scale / 60.0).unwrap();
            assert_no_stall(world.events());
            for (&id, start) in ids.iter().zip(&before) {
                assert!(velocity(&world, id).length() < 0.1, "style {style}, tick {tick}: {:?}", velocity(&world, id));
                near(at(&world, id), start.position, 0.01);
            }
        }
    }
}

fn a_character_walks_and_climbs_in_slow_motion<D: Space>() {
    let mut world = world::<D>(9.81);
    floor(&mut world);
    world.add(BodyDef::fixed(slab([1.0, 9.0], [0.0, 0.2]))).unwrap();
    let hero = world.add(person(0.0, 0.0)).unwrap();
    world.walk(hero, v::<D>(3.0, 0.0)).unwrap();
    (0..1200).for_each(|_| world.step_by(1.0 / 1200.0).unwrap());
    near(at(&world, hero), v::<D>(3.0, 1.1), 0.02);
}

fn animations_targets_and_the_history_follow_a_change_of_rate<D: Space>() {
    let mut world = World::with_settings(settings::<D>(0.0).history(20)).unwrap();
    let [knight, dummy] =
        [0.0, 3.0].map(|x| world.add(BodyDef::shapeless(BodyKind::Kinematic).at(v::<D>(x, 0.0))).unwrap());
    let thrust = || Animation::new([Keyframe::new(0.0), Keyframe::new(1.0).pose(Pose::at(v::<D>(10.0, 0.0)))]).unwrap();
    world.add_hitbox(knight, HitboxDef::hit(ball(0.25)).animation(thrust())).unwrap();
    let arm = world.add_hitbox(knight, HitboxDef::hurt(ball(0.01)).animation(thrust())).unwrap();
    let guard = world.add_hitbox(dummy, HitboxDef::hurt(ball(0.25))).unwrap();
    run(&mut world, 6);
    world.set_tick_rate(20.0).unwrap();
    run(&mut world, 2);
    world.step_by(0.1).unwrap();
    near(world.events()[0].time, 0.25, 1e-6);
    near(world.hitbox(arm).unwrap().pose.position, v::<D>(3.0, 0.0), 1e-9);
    for (tick, x) in [(3.0, 0.5), (6.5, 1.25), (8.25, 2.25)] {
        let hit =
            world.rewind(tick).unwrap().cast_ray(v::<D>(-1.0, 0.0), v::<D>(1.0, 0.0), 9.0, Filter::new()).unwrap();
        near(hit.unwrap().distance, x + 0.99, 1e-9);
    }
    world.set_target_position(dummy, v::<D>(3.0, 1.0)).unwrap();
    world.set_hitbox_target(guard, Pose::at(v::<D>(0.0, 1.0)), 1.0).unwrap();
    world.step_by(0.001).unwrap();
    near(world.hitbox(guard).unwrap().pose.position, v::<D>(3.0, 2.0), 1e-9);
}

fn a_pause_only_clears_events_and_bad_lengths_are_refused<D: Space>() {
    let mut world = world::<D>(9.81);
    floor(&mut world);
    world.add(free(ball(0.5), 0.0, 0.5)).unwrap();
    let mut twin = world.clone();
    assert_eq!(run(&mut world, 1).len(), 1);
    twin.step_by(1.0 / 60.0).unwrap();
    [0.0, -0.0, 1e-9].into_iter().for_each(|seconds| world.step_by(seconds).unwrap());
    assert_eq!((world.state_hash(), world.events()), (twin.state_hash(), &[][..]));
    for (seconds, code) in [(-1.0, "NEGATIVE"), (f64::NAN, "OUT_OF_RANGE"), (101.0, "STEP_TOO_LONG")] {
        assert_eq!(refusal(&mut world, |world| world.step_by(seconds)), code);
    }
    assert_eq!(refusal(&mut world, |world| world.set_tick_rate(0.0)), "TICK_RATE_OUT_OF_RANGE");
}

fn the_drawn_pose_follows_every_bounce_and_stop<D: Space>() {
    for (restitution, substeps) in [(1.0, 1), (1.0, 3), (0.0, 1)] {
        let mut world = World::with_settings(settings::<D>(0.0).substeps(substeps)).unwrap();
        [[-2.0, -1.1], [1.1, 2.0]]
            .into_iter()
            .for_each(|span| _ = world.add(BodyDef::fixed(slab(span, [-9.0, 9.0]))).unwrap());
        let shot = world.add(free(ball(0.1), 0.0, 0.0).velocity(v::<D>(390.0, 0.0)).restitution(restitution)).unwrap();
        for tick in 0..3 {
            world.step();
            let copy = world.clone();
            for fraction in (0..=20).map(|step| f64::from(step) / 20.0) {
                let way = 6.5 * (f64::from(tick) + fraction);
                let x = if restitution > 0.0 { ((way + 3.0) % 4.0 - 2.0).abs() - 1.0 } else { way.min(1.0) };
                for world in [&world, &copy] {
                    near(world.body(shot).unwrap().interpolated_pose(fraction).position, v::<D>(x, 0.0), 4e-4);
                }
            }
        }
    }
}
