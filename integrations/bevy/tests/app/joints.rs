//! Each kind of joint, and changes to its options.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;
use std::f32::consts::FRAC_PI_2;

type Maker = fn(Entity, Entity) -> Joint;

/// A bare point at the origin, and a ball of 1 kg at x = 2.
pub fn post_and_bob(game: &mut Game) -> [Entity; 2] {
    [game.spawn(RigidBody::Static), game.spawn((ball(), Mass(1.0), at(2.0, 0.0, 0.0)))]
}

pub fn state(game: &Game, joint: Entity) -> JointState {
    *game.get(joint)
}

#[test]
fn a_fixed_joint_holds_from_the_first_tick_and_reads_its_load() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    let joint = game.spawn(FixedJoint::new(post, bob).with_anchor(Vec3::ZERO));
    game.run(1);
    assert!(state(&game, joint).is_joined);
    game.run(64);
    assert_at(game.position(bob), [2.0, 0.0, 0.0]);
    assert_at(state(&game, joint).force, [0.0, 9.81, 0.0]);
    assert_at(state(&game, joint).torque, [0.0, 0.0, 2.0 * 9.81]);
    game.assert_no_refusals();
}

#[test]
fn a_revolute_joint_rests_on_its_limit_and_follows_a_new_one() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    let joint = game.spawn(RevoluteJoint::new(post, bob).with_anchor(Vec3::ZERO).with_angle_limits(-0.5, 0.0));
    game.run(128);
    assert_near(state(&game, joint).position, -0.5);
    game.edit::<Joint>(joint).limits = Some([-1.0, 0.0]);
    game.run(128);
    assert_near(state(&game, joint).position, -1.0);
    assert_at(game.position(bob), [2.0 * 1f32.cos(), -2.0 * 1f32.sin(), 0.0]);
}

#[test]
fn a_new_motor_keeps_the_joint_and_its_whole_turns() {
    let mut game = Game::weightless();
    let [post, bob] = post_and_bob(&mut game);
    let joint = game.spawn(RevoluteJoint::new(post, bob).with_axis(Vec3::Y).with_motor(Motor::speed(10.0, 1e3)));
    game.run(64);
    let id = game.muro().joint(joint).unwrap().id();
    assert_at(game.get::<AngularVelocity>(bob).0, [0.0, 10.0, 0.0]);
    game.edit::<Joint>(joint).motor = Some(Motor::speed(0.0, 1e3));
    game.run(8);
    assert!((state(&game, joint).position - 10.0).abs() < 0.2, "{:?}", state(&game, joint));
    assert_at(game.get::<AngularVelocity>(bob).0, [0.0; 3]);
    assert_eq!(game.muro().joint(joint).unwrap().id(), id);
}

#[test]
fn a_prismatic_joint_slides_along_its_axis_only() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    let joint = game.spawn(PrismaticJoint::new(post, bob).with_axis(vec3(0.0, 3.0, 4.0)).with_limits(-1.0, 1.0));
    game.run(128);
    assert_at(game.position(bob), [2.0, -0.6, -0.8]);
    assert_near(state(&game, joint).position, -1.0);
}

#[test]
fn a_spherical_joint_stays_within_its_cone() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    let joint = SphericalJoint::new(post, bob).with_anchor(Vec3::ZERO).with_axis(Vec3::X);
    let joint = game.spawn(joint.with_swing_limit(0.5).with_angle_limits(-0.25, 0.25));
    game.entity(bob).insert(AngularVelocity(Vec3::X));
    for _ in 0..128 {
        game.run(1);
        assert!(state(&game, joint).position.abs() < 0.26);
    }
    assert_near(game.position(bob).angle_between(Vec3::X), 0.5);
}

#[test]
fn a_rod_a_rope_and_a_spring_each_treat_their_length_in_their_own_way() {
    let makers: [(Maker, f32); 4] = [
        (DistanceJoint::new, 3.0),
        (|post, bob| DistanceJoint::new(post, bob).with_limits(2.5, 4.0), 2.5),
        (DistanceJoint::rope, 2.0),
        (|post, bob| DistanceJoint::spring(post, bob, Spring::new(2.0, 1.0)), 3.0),
    ];
    for (make, expected) in makers {
        let mut game = Game::weightless();
        let [post, bob] = post_and_bob(&mut game);
        game.entity(bob).insert(LinearDamping(20.0));
        let joint = game.spawn(make(post, bob).with_length(3.0));
        game.run(192);
        assert_at(game.position(bob), [expected, 0.0, 0.0]);
        assert_near(state(&game, joint).position, expected);
    }
}

#[test]
fn changing_a_slack_rope_does_not_shorten_it() {
    let mut game = Game::weightless();
    let [post, bob] = post_and_bob(&mut game);
    let joint = game.spawn(DistanceJoint::rope(post, bob));
    game.entity(bob).insert(LinearVelocity(-Vec3::X));
    game.run(64);
    game.edit::<Joint>(joint).break_force = 1e6;
    game.entity(bob).insert(LinearVelocity(Vec3::X * 2.0));
    game.run(64);
    assert_near(game.position(bob).x, 2.0);
}

#[test]
fn a_wheel_is_sprung_driven_and_steered() {
    let mut game = Game::new();
    let [post, wheel] = post_and_bob(&mut game);
    let joint = WheelJoint::new(post, wheel).with_spring(Spring::new(1.0, 1.0)).with_motor(Motor::speed(3.0, 50.0));
    let joint = game.spawn(joint.with_steering(0.5, 100.0));
    game.run(192);
    assert_near(state(&game, joint).position, -9.81 / std::f32::consts::TAU.powi(2));
    assert_at(game.get::<AngularVelocity>(wheel).0, [3.0 * 0.5f32.sin(), 0.0, 3.0 * 0.5f32.cos()]);
}

#[test]
fn a_general_joint_moves_only_where_it_is_freed() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    let lift = Freedom::free().motor(Motor::servo(1.0, 100.0));
    let joint = game.spawn(GeneralJoint::new(post, bob).with_freedom(JointAxis::Z, lift));
    game.run(64);
    assert_at(game.position(bob), [2.0, 0.0, 1.0]);
    game.edit::<Joint>(joint).set_freedom(JointAxis::Y, Freedom::limited(-0.5, 0.0));
    game.run(64);
    assert_at(game.position(bob), [2.0, -0.5, 1.0]);
}

#[test]
fn a_grab_follows_its_target_and_turns_its_body() {
    let mut game = Game::new();
    let load = game.spawn((ball(), Mass(1.0), Transform::from_rotation(Quat::from_rotation_x(1.0))));
    let hand = game.spawn(GrabJoint::new(load, Vec3::ZERO, 200.0).with_orientation(Quat::from_rotation_y(0.5), 50.0));
    for target in [[3.0, 1.0, 0.0], [0.0, 2.0, -1.0]] {
        game.edit::<Joint>(hand).target = Some(target.into());
        game.run(64);
        assert_at(game.position(load), target);
    }
    assert_near(game.get::<Transform>(load).rotation.angle_between(Quat::from_rotation_y(0.5)), 0.0);
}

#[test]
fn local_anchors_are_drawn_together_and_moving_one_keeps_the_angle() {
    let mut game = Game::weightless();
    let [post, bob] = post_and_bob(&mut game);
    let hinge = RevoluteJoint::new(post, bob).with_motor(Motor::servo(FRAC_PI_2.into(), 1e3));
    let joint = game.spawn(hinge.clone().with_local_anchor2(-Vec3::X));
    game.run(128);
    assert_at(game.position(bob), [0.0, 1.0, 0.0]);
    game.entity(joint).insert(hinge.with_local_anchor2(-Vec3::X * 1.5));
    game.run(128);
    assert_at(game.position(bob), [0.0, 1.5, 0.0]);
}

#[test]
fn a_joint_that_is_written_in_every_tick_lets_its_body_sleep() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    for _ in 0..128 {
        game.entity(bob).insert(FixedJoint::new(post, bob));
        game.run(1);
    }
    assert!(game.muro().body(bob).unwrap().is_sleeping());
}

#[test]
fn bad_joints_are_reported_once() {
    let cases: [(Maker, &str); 7] = [
        (|post, bob| RevoluteJoint::new(post, bob).with_angle_limits(1.0, -1.0), "limit"),
        (|post, bob| RevoluteJoint::new(post, bob).with_anchor(Vec3::NAN), "finite"),
        (|post, bob| RevoluteJoint::new(post, bob).with_axis(Vec3::ZERO), "axis"),
        (|post, bob| FixedJoint::new(post, bob).with_axis(Vec3::X), "takes an axis"),
        (|post, bob| FixedJoint::new(post, bob).with_motor(Motor::speed(1.0, 1.0)), "drive"),
        (|post, bob| WheelJoint::new(post, bob).with_axle(Vec3::Y), "along its suspension"),
        (|_, bob| FixedJoint::new(bob, bob), "itself"),
    ];
    for (make, words) in cases {
        let mut game = Game::new();
        let [post, bob] = post_and_bob(&mut game);
        let joint = game.spawn(make(post, bob));
        game.run(3);
        assert_says(game.refusal(joint, Change::Joint), words);
        assert!(!state(&game, joint).is_joined);
        game.entity(joint).insert(FixedJoint::new(post, bob));
        game.run(1);
        assert!(state(&game, joint).is_joined);
        assert_eq!(game.muro().unmet(joint).count(), 0);
    }
}

#[test]
fn a_bad_change_leaves_the_joint_as_it_was() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    let joint = game.spawn(FixedJoint::new(post, bob));
    game.run(1);
    game.edit::<Joint>(joint).break_force = f32::NAN;
    game.run(32);
    assert_says(game.refusal(joint, Change::Joint), "break force");
    assert_at(game.position(bob), [2.0, 0.0, 0.0]);
    game.edit::<Joint>(joint).break_force = f32::INFINITY;
    game.run(1);
    assert_eq!(game.muro().unmet(joint).count(), 0);
}
