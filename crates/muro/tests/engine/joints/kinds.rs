//! Each kind of joint, and its options.

use super::*;

in_both!(
    a_pendulum_keeps_its_time_and_its_swing,
    a_spring_has_its_frequency_and_its_damping,
    a_hinge_counts_whole_turns,
    a_servo_goes_to_its_target_without_overshooting_and_sleeps_there,
    a_limit_holds_at_any_speed,
    friction_and_a_motor_bear_what_their_force_allows,
    a_rope_is_slack_until_it_holds_and_can_be_wound_in,
    a_joint_breaks_above_its_force_or_its_torque,
    a_weak_weld_does_not_stop_a_cannonball,
    a_grab_follows_its_target_with_no_more_than_its_force,
    a_general_joint_frees_limits_and_locks_each_axis,
    a_ball_joint_is_driven_to_an_orientation,
);

fn a_pendulum_keeps_its_time_and_its_swing<D: Space>() {
    for (rate, metre, degrees) in [(60.0, 1.0, 10.0f64), (30.0, 1.0, 80.0), (60.0, 100.0, 45.0), (240.0, 1.0, 150.0)] {
        for is_rod in [false, true] {
            let mut world =
                World::with_settings(settings::<D>(10.0 * metre).tick_rate(rate).units_per_metre(metre)).unwrap();
            let angle = degrees.to_radians();
            let (post, start) = (post(&mut world), v::<D>(libm::sin(angle), -libm::cos(angle)) * (2.0 * metre));
            let bob = world.add(BodyDef::dynamic(ball(0.05 * metre)).at(start)).unwrap();
            let origin = D::Vector::ZERO;
            world
                .add_joint(if is_rod {
                    JointDef::rod(post, bob, [origin, start])
                } else {
                    JointDef::hinge(post, bob, origin)
                })
                .unwrap();
            let mut heights = Vec::new();
            watch(&mut world, 20 * rate as u32, |world| heights.push(at(world, bob).at(1) + 2.0 * metre));
            let last = heights[15 * rate as usize..].iter().fold(0.0, |most: f64, &height| most.max(height));
            near(last / (start.at(1) + 2.0 * metre), 1.0, if rate < 60.0 { 0.08 } else { 0.02 });
            let lowest = heights.windows(3).filter(|three| three[1] < three[0] && three[1] <= three[2]).count();
            assert!(degrees > 10.0 || lowest == 14, "{lowest}");
        }
    }
}

fn a_spring_has_its_frequency_and_its_damping<D: Space>() {
    for (hertz, ratio, left) in [(1.0, 0.0, 1.0), (2.0, 0.0, 1.0), (1.0, 0.1, 0.285), (1.0, 1.0, 0.0), (1e4, 0.0, 0.0)]
    {
        let mut world = world::<D>(0.0);
        let [a, b] = [(0.0, 1.0), (1.2, 3.0)].map(|(x, mass)| world.add(free(ball(0.1), x, 0.0).mass(mass)).unwrap());
        let def = JointDef::spring(a, b, [v::<D>(0.0, 0.0), v::<D>(1.2, 0.0)], Spring::new(hertz, ratio)).length(1.0);
        let spring = world.add_joint(def).unwrap();
        watch(&mut world, 120, |world| assert!((position(world, spring) - 1.0).abs() < 0.203));
        near((position(&world, spring) - 1.0) / 0.2, left, 0.04);
        near(velocity(&world, a) + velocity(&world, b) * 3.0, D::Vector::ZERO, 1e-9);
    }
}

fn a_hinge_counts_whole_turns<D: Space>() {
    let (mut world, _, hinge) = arm::<D>(0.0, |hinge| hinge.limits(-0.2, 15.0).motor(Motor::speed(5.0, 1e9)));
    watch(&mut world, 240, |world| assert!(position(world, hinge) < 15.001));
    near(position(&world, hinge), 15.0, 1e-3);
    world.edit_joint(hinge, |hinge| hinge.motor(Motor::speed(-2.0, 500.0))).unwrap();
    run(&mut world, 60);
    near(position(&world, hinge), 13.0, 0.06);
}

fn a_servo_goes_to_its_target_without_overshooting_and_sleeps_there<D: Space>() {
    for (target, torque) in [(2.0, 200.0), (-7.0, 200.0), (0.3, 1e9)] {
        let (mut world, _, hinge) = arm::<D>(1.0, |hinge| hinge.motor(Motor::servo(target, torque)));
        watch(&mut world, 300, |world| assert!(position(world, hinge) / target < 1.01));
        near(position(&world, hinge), target, 2e-3);
        assert!(all_sleep(&world));
        near(D::lift_angular(world.joint(hinge).unwrap().torque()).z, 10.0 * libm::cos(target), 0.1);
    }
    let (mut world, _, hinge) = arm::<D>(0.0, |hinge| hinge.motor(Motor::servo(3.0, 1e4).max_speed(1.0)));
    run(&mut world, 60);
    near(position(&world, hinge), 1.0, 0.01);
}

fn a_limit_holds_at_any_speed<D: Space>() {
    for rate in [5.0, 50.0, 500.0, 2000.0] {
        let (mut world, bar, hinge) = arm::<D>(0.0, |hinge| hinge.limits(-0.5, 1.0));
        world.set_velocity(bar, v::<D>(0.0, rate)).unwrap();
        world.set_angular_velocity(bar, about_z::<D>(rate)).unwrap();
        watch(&mut world, 30, |world| assert!(position(world, hinge) < 1.01 && widest(world) < 0.005));
        near(at(&world, bar), v::<D>(libm::cos(1.0), libm::sin(1.0)), 0.01);
    }
}

fn friction_and_a_motor_bear_what_their_force_allows<D: Space>() {
    for (share, holds) in [(1.05, true), (0.95, false)] {
        let (mut world, _, hinge) = arm::<D>(10.0, |hinge| hinge.friction(100.0 * share));
        let post = post(&mut world);
        let cab = world.add(BodyDef::dynamic(brick(1.0, 1.0)).at(v::<D>(9.7, 0.0)).mass(100.0)).unwrap();
        let def = JointDef::slider(post, cab, v::<D>(9.0, 0.0), v::<D>(0.0, 1.0)).limits(-1.0, 2.0);
        let slider = world.add_joint(def.motor(Motor::speed(1.0, 1000.0 * share))).unwrap();
        watch(&mut world, 240, |_| {});
        assert_eq!(position(&world, hinge).abs() < 1e-3, holds);
        near(position(&world, slider), if holds { 2.0 } else { -1.0 }, 1e-3);
        near(at(&world, cab), v::<D>(9.7, position(&world, slider)), 1e-3);
    }
}

fn a_rope_is_slack_until_it_holds_and_can_be_wound_in<D: Space>() {
    for speed in [0.0, 300.0] {
        let mut world = world::<D>(10.0);
        let post = post(&mut world);
        let bob = world.add(free(ball(0.2), 0.0, -1.0).velocity(v::<D>(0.0, -speed)).mass(5000.0)).unwrap();
        let rope =
            world.add_joint(JointDef::rope(post, bob, [v::<D>(0.0, 0.0), v::<D>(0.0, -1.0)]).length(5.0)).unwrap();
        watch(&mut world, 30, |world| assert!(at(world, bob).at(1) > -5.001));
        near(at(&world, bob).at(1), if speed == 0.0 { -2.25 } else { -5.0 }, 0.05);
        watch(&mut world, 120, |_| {});
        near(world.joint(rope).unwrap().force(), v::<D>(0.0, 50_000.0), 5.0);
        for tick in 1..=60 {
            world.edit_joint(rope, |rope| rope.length(5.0 - f64::from(tick) / 30.0)).unwrap();
            world.step();
        }
        near(at(&world, bob).at(1), -3.0, 0.01);
    }
}

fn a_joint_breaks_above_its_force_or_its_torque<D: Space>() {
    for (force, torque, breaks) in [(105.0, 105.0, false), (95.0, 105.0, true), (105.0, 95.0, true)] {
        let (mut world, bar, hinge) =
            arm::<D>(10.0, |hinge| hinge.limits(0.0, 0.0).break_force(force).break_torque(torque));
        let events = run(&mut world, 30);
        let broken =
            events.iter().filter(|event| matches!(event.kind, EventKind::JointBreak { joint, .. } if joint == hinge));
        assert_eq!((broken.count(), world.joint(hinge).is_err()), (usize::from(breaks), breaks));
        near(at(&world, bar).at(1), if breaks { -1.25 } else { 0.0 }, 0.05);
    }
}

fn a_weak_weld_does_not_stop_a_cannonball<D: Space>() {
    let (mut world, _, hinge) = arm::<D>(0.0, |hinge| hinge.limits(0.0, 0.0).break_force(1000.0));
    let shot = world.add(free(ball(0.1), 1.0, 3.0).velocity(v::<D>(0.0, -100.0)).mass(90.0)).unwrap();
    run(&mut world, 5);
    assert!(world.joint(hinge).is_err());
    near(velocity(&world, shot).at(1), -90.0, 0.5);
}

fn a_grab_follows_its_target_with_no_more_than_its_force<D: Space>() {
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(D::sheet(&[[5.0, -9.0], [5.0, 9.0]]))).unwrap();
    let load = world.add(free(ball(0.5), 0.0, 0.0).mass(10.0)).unwrap();
    let hand = world.add_joint(JointDef::grab(load, D::Vector::ZERO, 300.0)).unwrap();
    for (target, end) in [([3.0, 3.0], [3.0, 3.0]), ([900.0, 3.0], [4.5, 3.0]), ([0.0, 0.0], [0.0, 0.0])] {
        world.edit_joint(hand, |hand| hand.target(v::<D>(target[0], target[1]))).unwrap();
        watch(&mut world, 120, |world| assert!(world.joint(hand).unwrap().force().length() < 301.0));
        near(at(&world, load), v::<D>(end[0], end[1]), 0.02);
    }
}

fn a_general_joint_frees_limits_and_locks_each_axis<D: Space>() {
    let mut world = world::<D>(0.0);
    let post = post(&mut world);
    let puck = world
        .add(free(ball(0.5), 0.0, 0.0).velocity(D::Vector::splat(2.0)).angular_velocity(D::Angular::splat(1.0)))
        .unwrap();
    let def = JointDef::general(post, puck, Pose::IDENTITY).freedom(JointAxis::X, Freedom::free());
    let joint =
        def.freedom(JointAxis::Y, Freedom::limited(-1.0, 0.5)).freedom(JointAxis::AboutZ, Freedom::limited(-9.0, 0.25));
    let joint = world.add_joint(joint).unwrap();
    watch(&mut world, 60, |_| {});
    near(at(&world, puck), v::<D>(2.0, 0.5), 1e-3);
    near(world.body(puck).unwrap().rotation().to_radians(), about_z::<D>(0.25), 2e-3);
    near(world.joint(joint).unwrap().position_along(JointAxis::X), 2.0, 1e-3);
}

fn a_ball_joint_is_driven_to_an_orientation<D: Space>() {
    let wanted = D::Rotation::from_radians(D::lower_angular(glam::DVec3::new(0.7, -1.1, 0.9)));
    let mut world = world::<D>(10.0);
    let post = post(&mut world);
    let bar = world.add(link(D::Vector::ZERO, v::<D>(1.0, 0.0), 0.1)).unwrap();
    world.add_joint(JointDef::ball(post, bar, D::Vector::ZERO).orientation(wanted, 50.0)).unwrap();
    watch(&mut world, 120, |_| {});
    near(world.body(bar).unwrap().rotation().after(wanted.inverse()).to_radians(), D::Angular::ZERO, 0.01);
}

#[test]
fn a_ball_joint_keeps_to_its_cone_and_its_twist() {
    let axis = glam::DVec3::new(1.0, 2.0, -2.0) / 3.0;
    let mut world = world::<D3>(0.0);
    let post = post(&mut world);
    let bar = world.add(link(glam::DVec3::ZERO, axis, 0.1)).unwrap();
    let joint = world.add_joint(JointDef::ball(post, bar, [0.0; 3]).axis(axis).cone(0.8).twist(-0.3, 0.4)).unwrap();
    let (mut random, mut most) = (crate::playground::Random(1), [0.0f64; 2]);
    for _ in 0..40 {
        world.apply_angular_impulse(bar, [(); 3].map(|()| random.between(-5.0, 5.0))).unwrap();
        watch(&mut world, 10, |world| {
            most = [most[0].max(libm::acos(2.0 * at(world, bar).dot(axis))), most[1].max(position(world, joint))];
        });
    }
    near(glam::DVec2::from(most), glam::DVec2::new(0.8, 0.4), 0.01);
}
