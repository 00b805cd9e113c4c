//! Nothing comes apart: under load, at speed, against walls and in loops.

use super::*;

in_both!(
    a_light_chain_carries_a_hundred_tonnes_and_keeps_its_swing,
    a_chain_of_rods_carries_a_heavy_weight,
    a_peg_never_slips_through_a_chain,
    a_bridge_bears_a_crate_that_is_dropped_on_it_and_sleeps,
    a_four_bar_linkage_turns_and_sleeps,
    a_welded_pair_keeps_its_spin_and_is_hit_as_one,
    joints_that_contradict_each_other_give_way_calmly,
    a_wall_wins_over_a_joint_that_drags_a_body_into_it,
    a_press_halts_on_a_hinged_bar,
);

/// Thirty links of 1 kg, level from the origin, and a weight.
fn loaded_chain<D: Space>(length: f64, load: f64) -> (World<D>, BodyId) {
    let mut world = world::<D>(9.81);
    let post = post(&mut world);
    let links =
        chain(&mut world, post, &(0..=30).map(|index| v::<D>(f64::from(index) * length, 0.0)).collect::<Vec<_>>());
    let weight = world.add(free(ball(length), 31.0 * length, 0.0).mass(load).group(1)).unwrap();
    world.add_joint(JointDef::ball(links[29], weight, v::<D>(30.0 * length, 0.0))).unwrap();
    (world, weight)
}

fn a_light_chain_carries_a_hundred_tonnes_and_keeps_its_swing<D: Space>() {
    for (length, load) in [(0.5, 1.0), (0.5, 1e3), (0.5, 1e5), (0.1, 1e4)] {
        let (mut world, weight) = loaded_chain::<D>(length, load);
        let mut far_side = f64::MIN;
        watch(&mut world, 300, |world| {
            let stretch = world.joints().map(|joint| gap(world, joint)).sum::<f64>() / (30.0 * length);
            assert!(stretch < 0.002, "{load} kg stretch it by {stretch}");
            let end = at(world, weight) / (31.0 * length);
            assert!(load < 10.0 || end.at(1) < 0.02, "{load} kg rose to {end:?}");
            far_side = far_side.max(if end.at(0) < 0.0 { end.at(1) } else { f64::MIN });
        });
        assert!(far_side > if load < 10.0 { -0.5 } else { -0.1 }, "{load} kg swung up to {far_side}");
    }
}

fn a_chain_of_rods_carries_a_heavy_weight<D: Space>() {
    let mut world = world::<D>(10.0);
    let mut last = post(&mut world);
    for index in (1..=20).map(f64::from) {
        let bead =
            world.add(free(ball(0.05), 0.5 * index, 0.0).mass(if index == 20.0 { 1e4 } else { 1.0 }).group(1)).unwrap();
        world.add_joint(JointDef::rod(last, bead, [v::<D>(0.5 * index - 0.5, 0.0), v::<D>(0.5 * index, 0.0)])).unwrap();
        last = bead;
    }
    let mut leftmost: f64 = 0.0;
    watch(&mut world, 300, |world| {
        assert!(world.joints().all(|joint| (gap(world, joint) - 0.5).abs() < 0.002) && at(world, last).at(1) < 0.2);
        leftmost = leftmost.min(at(world, last).at(0));
    });
    assert!(leftmost < -9.5, "{leftmost}");
}

fn a_peg_never_slips_through_a_chain<D: Space>() {
    let (mut world, weight) = loaded_chain::<D>(0.5, 1000.0);
    let depth = D::lower(glam::DVec3::Z * 20.0);
    world.add(BodyDef::fixed(Shape::capsule_between(-depth, depth, 0.02).unwrap()).at(v::<D>(0.0, -7.0))).unwrap();
    let mut highest = f64::MIN;
    watch(&mut world, 240, |world| {
        assert!(widest(world) < 0.01, "{}", widest(world));
        let end = at(world, weight);
        assert!(end.at(0) > 0.0 || (end - v::<D>(0.0, -7.0)).length() < 8.6, "{end:?}");
        highest = highest.max(if end.at(0) < 0.0 { end.at(1) } else { f64::MIN });
    });
    assert!(highest > -5.0, "{highest}");
}

fn a_bridge_bears_a_crate_that_is_dropped_on_it_and_sleeps<D: Space>() {
    for (sag, mass) in [(0.02, 500.0), (0.0, 50.0), (0.06, 5000.0)] {
        let mut world = world::<D>(10.0);
        let post = post(&mut world);
        let deck = |index: i32| v::<D>(f64::from(index) / 2.0, sag * (f64::from(index * index) / 4.0 - 25.0));
        let mut last = post;
        for index in -10..10 {
            let way = deck(index + 1) - deck(index);
            let plank = BodyDef::dynamic(Shape::cuboid(D::lower(glam::DVec3::new(way.length(), 0.06, 2.0))).unwrap());
            let plank = plank.at(deck(index) + way * 0.5).rotation(turned::<D>(libm::atan2(way.at(1), way.at(0))));
            let plank = world.add(plank.mass(2.0).linear_damping(1.0).angular_damping(1.0)).unwrap();
            world.add_joint(JointDef::hinge(last, plank, deck(index))).unwrap();
            last = plank;
        }
        world.add_joint(JointDef::hinge(last, post, deck(10))).unwrap();
        let start = 1.5 + deck(0).at(1);
        let load =
            world.add(BodyDef::dynamic(brick(1.0, 1.0)).at(v::<D>(0.0, start)).mass(mass).linear_damping(1.0)).unwrap();
        watch(&mut world, 900, |world| assert!(widest(world) < 0.005 && at(world, load).at(1) < start));
        near(at(&world, load).at(1), start - 1.05, 0.25);
        assert!(all_sleep(&world), "{sag}, {mass}");
    }
}

fn a_four_bar_linkage_turns_and_sleeps<D: Space>() {
    let mut world = world::<D>(10.0);
    let post = post(&mut world);
    let points = [[0.0, 0.0], [0.0, 1.0], [3.0, 2.5], [3.0, 0.0]].map(|[x, y]| v::<D>(x, y));
    let bars = [0, 1, 2].map(|index| world.add(link(points[index], points[index + 1], 0.05)).unwrap());
    let bodies = [post, bars[0], bars[1], bars[2], post];
    let hinges = [0, 1, 2, 3]
        .map(|index| world.add_joint(JointDef::hinge(bodies[index], bodies[index + 1], points[index])).unwrap());
    world.edit_joint(hinges[0], |crank| crank.motor(Motor::speed(6.0, 1e4))).unwrap();
    watch(&mut world, 300, |world| assert!(widest(world) < 0.001));
    near(position(&world, hinges[0]), 30.0, 0.05);
    world.edit_joint(hinges[0], |crank| crank.motor(Motor::speed(0.0, 1e4))).unwrap();
    watch(&mut world, 60, |_| {});
    assert!(all_sleep(&world));
}

fn a_welded_pair_keeps_its_spin_and_is_hit_as_one<D: Space>() {
    for (spin, loss) in [(1.0, 0.001), (15.0, 0.06), (100.0, 0.07)] {
        let mut world = world::<D>(0.0);
        let ends = [-1.0, 1.0]
            .map(|x| free(ball(0.2), x, 0.0).velocity(v::<D>(0.0, x * spin)).angular_velocity(about_z::<D>(spin)));
        let [a, b] = ends.map(|end| world.add(end).unwrap());
        world.add_joint(JointDef::weld(a, b, D::Vector::ZERO)).unwrap();
        watch(&mut world, 300, |world| assert!(widest(world) < 0.002));
        near(velocity(&world, a).length() / spin, 1.0, loss);
    }
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(slab([2.0, 3.0], [0.1, 2.0]))).unwrap();
    let [a, b] = [0.15, -0.15].map(|y| world.add(free(ball(0.1), 0.0, y).velocity(v::<D>(60.0, 0.0))).unwrap());
    world.add_joint(JointDef::weld(a, b, D::Vector::ZERO)).unwrap();
    watch(&mut world, 10, |world| near((at(world, a) - at(world, b)).length(), 0.3, 0.005));
}

fn joints_that_contradict_each_other_give_way_calmly<D: Space>() {
    let mut world = world::<D>(10.0);
    let post = post(&mut world);
    let hand =
        world.add(BodyDef::kinematic(ball(0.01)).at(v::<D>(3.0, 0.0)).layers(0).velocity(v::<D>(1.0, 0.0))).unwrap();
    let links = chain(&mut world, post, &(0..=6).map(|index| v::<D>(f64::from(index) / 2.0, 0.0)).collect::<Vec<_>>());
    world.add_joint(JointDef::ball(links[5], hand, v::<D>(3.0, 0.0))).unwrap();
    for tick in 0..240 {
        if tick == 60 {
            world.set_velocity(hand, D::Vector::ZERO).unwrap();
        }
        world.step();
        assert!(links.iter().all(|&id| velocity(&world, id).length() < 2.0), "at {tick}");
        let is_strained = world.events().iter().any(|event| matches!(event.kind, EventKind::JointStrain { .. }));
        assert!(is_strained || !(20..60).contains(&tick));
    }
    assert!(widest(&world) < 0.2 && all_sleep(&world), "{}", widest(&world));
    world.set_velocity(hand, v::<D>(-1.0, 0.0)).unwrap();
    run(&mut world, 90);
    assert!(widest(&world) < 0.002);
}

fn a_wall_wins_over_a_joint_that_drags_a_body_into_it<D: Space>() {
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(D::sheet(&[[1.0, -9.0], [1.0, 9.0]]))).unwrap();
    let hand = world.add(BodyDef::kinematic(ball(0.01)).layers(0).velocity(v::<D>(3.0, 0.0))).unwrap();
    let load = world.add(free(brick(0.5, 0.5), 0.0, 0.0)).unwrap();
    world.add_joint(JointDef::weld(hand, load, D::Vector::ZERO)).unwrap();
    let events = run(&mut world, 60);
    near(at(&world, load), v::<D>(0.75, 0.0), 0.011);
    assert!(matches!(events[events.len() - 1].kind, EventKind::JointStrain { gap, .. } if gap > 2.0), "{events:?}");
    assert_eq!(only(&events, EventKind::Stall), []);
}

fn a_press_halts_on_a_hinged_bar<D: Space>() {
    let (mut world, _, hinge) = arm::<D>(0.0, |hinge| hinge.limits(-0.2, 0.2));
    let press =
        world.add(BodyDef::kinematic(brick(0.5, 0.5)).at(v::<D>(1.5, 0.5)).velocity(v::<D>(0.0, -1.0))).unwrap();
    let events = run(&mut world, 120);
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Crush { .. })));
    assert!(at(&world, press).at(1) > -0.02 && widest(&world) < 0.002);
    near(position(&world, hinge), -0.2, 0.01);
}
