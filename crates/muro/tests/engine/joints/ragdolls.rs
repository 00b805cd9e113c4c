//! Ragdolls.

use super::*;

in_both!(
    a_humanoid_collapses_and_sleeps,
    thrown_among_thin_bars_it_stays_whole_and_inside,
    a_heap_of_them_comes_to_rest,
    it_takes_over_an_animation_and_is_driven_back_to_it,
    a_bad_ragdoll_is_refused_whole,
);

fn doll<D: Space>(x: f64, y: f64) -> RagdollDef<D> {
    RagdollDef::humanoid(1.8).mass(80.0).pose(Pose::at(v::<D>(x, y)))
}

fn a_humanoid_collapses_and_sleeps<D: Space>() {
    for friction in [0.0, 1.0] {
        let mut world = world::<D>(9.81);
        floor(&mut world);
        let def = doll(0.0, 0.0).velocity(D::lower(glam::DVec3::new(1.0, 0.0, 0.5))).joint_friction(friction);
        let ragdoll = world.add_ragdoll(&def, |_, body| body).unwrap();
        near(ragdoll.bodies.iter().map(|&id| world.body(id).unwrap().mass()).sum::<f64>(), 80.0, 1e-9);
        watch(&mut world, 600, |world| assert!(widest(world) < 0.005));
        assert!(all_sleep(&world) && at(&world, ragdoll.bodies[2]).at(1) < 0.7);
    }
}

fn thrown_among_thin_bars_it_stays_whole_and_inside<D: Space>() {
    let mut random = crate::playground::Random(3);
    for speed in [5.0, 20.0, 50.0, 120.0, 300.0, 300.0] {
        let mut world = world::<D>(9.81);
        world.add_bounds(D::Vector::splat(-3.0), D::Vector::splat(3.0)).unwrap();
        let depth = D::lower(glam::DVec3::Z * 3.0);
        for (x, y) in [-1.6, 1.6].into_iter().flat_map(|x| [-1.0, 0.3, 1.6].map(|y| (x, y))) {
            world.add(BodyDef::fixed(Shape::capsule_between(-depth, depth, 0.02).unwrap()).at(v::<D>(x, y))).unwrap();
        }
        let way =
            D::Vector::from_fn(|axis| random.between(-1.0, 1.0) * if axis == 0 { 3.0 } else { 1.0 }).unit().unwrap();
        let ragdoll = world.add_ragdoll(&doll(0.0, -0.9).velocity(way * speed), |_, body| body).unwrap();
        let mut furthest: f64 = 0.0;
        for _ in 0..90 {
            world.step();
            assert!(widest(&world) < if speed < 100.0 { 0.02 } else { 0.05 }, "{} at {speed} m/s", widest(&world));
            assert!(ragdoll.bodies.iter().all(|&id| at(&world, id).abs().max_element() < 3.0));
            assert!(velocity(&world, ragdoll.bodies[0]).length() < 1.5 * speed + 12.0);
            assert!(speed > 50.0 || only(world.events(), EventKind::Stall).is_empty());
            furthest = furthest.max(at(&world, ragdoll.bodies[0]).length());
        }
        assert!(furthest > 1.0);
    }
}

fn a_heap_of_them_comes_to_rest<D: Space>() {
    let mut world = world::<D>(9.81);
    world.add_bounds(D::lower(glam::DVec3::new(-2.0, 0.0, -1.5)), D::lower(glam::DVec3::new(2.0, 40.0, 1.5))).unwrap();
    for index in 0..12 {
        let pose = Pose::new(v::<D>(0.9 + 0.03 * f64::from(index), 0.5 + 0.7 * f64::from(index)), turned::<D>(1.55));
        world.add_ragdoll(&doll(0.0, 0.0).pose(pose).joint_friction(1.0), |_, body| body).unwrap();
    }
    for _ in 0..900 {
        world.step();
        assert!(widest(&world) < 0.02, "{}", widest(&world));
    }
    assert!(all_sleep(&world));
}

fn it_takes_over_an_animation_and_is_driven_back_to_it<D: Space>() {
    let mut world = world::<D>(0.0);
    let rest = doll::<D>(0.0, 0.0).bone_poses();
    let mut bent = rest.clone();
    let elbow = D::lower_angular(if D::N == 2 { glam::DVec3::Z } else { glam::DVec3::NEG_X });
    bent[4].rotation = D::Rotation::from_radians(elbow);
    let def = doll(0.0, 0.0).posed(&bent).moving_from(&rest, 0.5);
    assert_eq!(def.bones()[4].name(), "left forearm");
    let ragdoll = world.add_ragdoll(&def, |_, body| body).unwrap();
    near(world.body(ragdoll.bodies[4]).unwrap().angular_velocity(), elbow * 2.0, 1e-9);
    let angle = |world: &World<D>| position(world, ragdoll.joints[3]).abs();
    near(angle(&world), 1.0, 1e-9);
    watch(&mut world, 20, |_| {});
    assert!(angle(&world) > 1.2);
    world.drive_ragdoll(&ragdoll, &bent, 100.0).unwrap();
    watch(&mut world, 60, |_| {});
    near(angle(&world), 1.0, 0.01);
}

fn a_bad_ragdoll_is_refused_whole<D: Space>() {
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(slab([-1.0, 1.0], [0.0, 0.1]))).unwrap();
    let bone = || Bone::<D>::new("bone", v::<D>(0.0, 3.0), v::<D>(0.0, 4.0), 0.1);
    let bad = [
        (doll(0.0, 0.0), "NO_ROOM"),
        (doll(0.0, 3.0).posed(&[]), "POSES_DO_NOT_FIT"),
        (RagdollDef::humanoid(-1.0), "NOT_POSITIVE"),
        (RagdollDef::new([]), "RAGDOLL_WITHOUT_BONES"),
        (RagdollDef::new([bone(), bone()]), "PARENT_OUT_OF_ORDER"),
        (RagdollDef::new([bone(), bone().parent(0).bend(1.0, 0.0)]), "LIMITS_OUT_OF_ORDER"),
    ];
    let hash = world.state_hash();
    for (def, code) in bad {
        assert_eq!(world.add_ragdoll(&def, |_, body| body).map_err(|error| error.code()), Err(code));
    }
    assert_eq!(world.state_hash(), hash);
}
