//! When a joint comes and goes.

use crate::game::*;
use crate::joints::{post_and_bob, state};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_muro::d3::*;

fn joint_count(game: &Game) -> usize {
    game.muro().engine().joints().len()
}

#[test]
fn despawning_the_joint_or_either_body_removes_it_at_once() {
    for victim in 0..3 {
        let mut game = Game::new();
        let [post, bob] = post_and_bob(&mut game);
        let joint = game.spawn(FixedJoint::new(post, bob));
        game.run(2);
        assert_eq!(joint_count(&game), 1);
        game.entity([joint, post, bob][victim]).despawn();
        assert_eq!(joint_count(&game), 0);
        game.run(32);
        assert_eq!(joint_count(&game), 0);
        assert!(victim == 0 || !state(&game, joint).is_joined);
        assert!(victim == 2 || game.position(bob).y < -1.0);
        game.assert_no_refusals();
    }
}

#[test]
fn a_joint_waits_for_a_collider_and_for_room() {
    let mut game = Game::new();
    let [post, bob] = [game.spawn(RigidBody::Static), game.spawn((RigidBody::Dynamic, at(2.0, 0.0, 0.0)))];
    let wall = game.spawn((cube(), at(2.0, 0.0, 0.0)));
    let joint = game.spawn(FixedJoint::new(post, bob));
    game.run(8);
    game.entity(bob).insert(Collider::sphere(0.5));
    game.run(8);
    game.refusal(bob, Change::Spawn);
    assert!(!state(&game, joint).is_joined);
    game.entity(wall).despawn();
    game.run(32);
    assert_at(game.position(bob), [2.0, 0.0, 0.0]);
    assert!(state(&game, joint).is_joined);
}

#[test]
fn a_joint_of_two_walls_is_refused_until_one_is_dynamic() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    game.entity(bob).insert(RigidBody::Kinematic);
    let joint = game.spawn(FixedJoint::new(post, bob));
    game.run(4);
    assert_says(game.refusal(joint, Change::Joint), "dynamic");
    for kind in [RigidBody::Dynamic, RigidBody::Static, RigidBody::Dynamic] {
        game.entity(bob).insert(kind);
        game.run(32);
        assert_at(game.position(bob), [2.0, 0.0, 0.0]);
    }
    game.assert_no_refusals();
}

#[test]
fn a_broken_joint_is_announced_once_and_stays_broken_until_it_is_mended() {
    let mut game = Game::new();
    game.listen::<JointBreak>();
    let [post, bob] = post_and_bob(&mut game);
    let joint = game.spawn(FixedJoint::new(post, bob).with_break_force(20.0));
    game.entity(joint).observe(|event: On<JointBreak>, mut commands: Commands| {
        commands.entity(event.entity).insert(Name::new("broken"));
    });
    game.run(8);
    assert_eq!(game.heard::<JointBreak>(), []);
    game.entity(bob).insert(Mass(3.0));
    game.run(8);
    game.edit::<Joint>(joint).break_force = f32::INFINITY;
    game.entity(bob).insert(CollisionEventsEnabled);
    game.run(24);
    let heard: Vec<_> = game.heard::<JointBreak>().iter().map(|event| (event.entity, event.bodies)).collect();
    assert_eq!(heard, [(joint, [post, bob])]);
    assert_eq!(game.get::<Name>(joint).as_str(), "broken");
    assert_eq!(state(&game, joint), JointState::default());
    assert!(game.position(bob).y < -0.5);
    game.entity(joint).remove::<JointDisabled>();
    game.run(128);
    assert_at(game.position(bob), [2.0, 0.0, 0.0]);
}

#[test]
fn a_joint_that_cannot_close_reports_its_strain() {
    let mut game = Game::weightless();
    game.listen::<JointStrain>();
    let [post, bob] = post_and_bob(&mut game);
    game.spawn((Collider::cuboid(1.0, 9.0, 9.0), at(1.0, 0.0, 0.0)));
    let joint = game.spawn(DistanceJoint::rope(post, bob).with_length(1.0));
    game.run(8);
    let strain = game.heard::<JointStrain>().pop().unwrap();
    assert_eq!((strain.entity, strain.bodies), (joint, [post, bob]));
    assert_near(strain.gap, 1.0);
}

#[test]
fn a_joint_keeps_its_zero_through_every_rebuilding_of_a_body() {
    let rebuilds: [fn(&mut Game, Entity); 5] = [
        |game, bob| _ = game.entity(bob).insert(CollisionEventsEnabled),
        |game, bob| _ = game.entity(bob).insert(Collider::sphere(0.25)),
        |game, bob| {
            game.entity(bob).insert(Disabled);
            game.run(2);
            game.entity(bob).remove::<Disabled>();
        },
        |game, bob| {
            game.entity(bob).remove::<Collider>();
            game.run(2);
            game.entity(bob).insert(Collider::sphere(0.5));
        },
        |game, bob| {
            let wall = game.spawn((cube(), Transform::from_translation(game.position(bob))));
            game.entity(bob).insert((Forced, CollisionEventsEnabled));
            game.run(1);
            game.entity(wall).despawn();
        },
    ];
    for rebuild in rebuilds {
        let mut game = Game::new();
        let [post, bob] = post_and_bob(&mut game);
        let joint = game.spawn(RevoluteJoint::new(post, bob).with_anchor(Vec3::ZERO).with_angle_limits(-0.5, 0.0));
        game.run(64);
        rebuild(&mut game, bob);
        game.run(128);
        assert_near(state(&game, joint).position, -0.5);
        assert_at(game.position(bob), [2.0 * 0.5f32.cos(), -2.0 * 0.5f32.sin(), 0.0]);
        assert_eq!(joint_count(&game), 1);
        game.assert_no_refusals();
    }
}

#[test]
fn a_disabled_joint_entity_lets_go() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    let joint = game.spawn(FixedJoint::new(post, bob));
    game.run(1);
    game.entity(joint).insert(Disabled);
    game.run(1);
    assert_eq!(joint_count(&game), 0);
    game.entity(joint).remove::<Disabled>();
    game.run(1);
    assert_eq!(joint_count(&game), 1);
}

#[test]
fn a_joint_to_another_body_replaces_the_old_one_and_a_collider_stands_for_its_body() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    let crane = game.spawn((RigidBody::Kinematic, LinearVelocity(Vec3::Z), at(0.0, 5.0, 0.0)));
    let hook = game.spawn((cube(), ChildOf(crane)));
    let joint = game.spawn(FixedJoint::new(post, bob));
    game.run(8);
    game.entity(joint).insert(FixedJoint::new(hook, bob));
    game.run(64);
    assert_at(game.body_position(bob), [2.0, 0.0, 1.0]);
    assert_eq!(joint_count(&game), 1);
}

#[test]
fn a_teleport_takes_the_whole_assembly_if_there_is_room() {
    let mut game = Game::weightless();
    let [cart, trailer] = [game.spawn((ball(), TeleportsAssembly)), game.spawn((ball(), at(2.0, 0.0, 0.0)))];
    let wall = game.spawn((cube(), at(2.0, 20.0, 0.0)));
    game.spawn(DistanceJoint::new(cart, trailer));
    game.run(2);
    game.edit::<Transform>(cart).translation.y = 10.0;
    game.run(1);
    assert_at(game.position(trailer), [2.0, 10.0, 0.0]);
    game.edit::<Transform>(cart).translation.y = 20.0;
    game.run(1);
    assert_eq!(obstacle(game.refusal(cart, Change::Teleport)), Some(wall));
    assert_at(game.position(cart), [0.0, 10.0, 0.0]);
}

#[test]
fn a_forced_door_swings_inside_the_frame_that_it_is_hinged_to() {
    let mut game = Game::new();
    game.listen::<Trouble>();
    let frame = game.spawn(cube());
    let door = game.spawn((RigidBody::Dynamic, Forced, Collider::cuboid(2.0, 0.5, 0.1), at(1.0, 0.0, 0.0)));
    let hinge = RevoluteJoint::new(frame, door).with_anchor(Vec3::ZERO).with_axis(Vec3::Y);
    game.entity(door).insert(hinge.with_motor(Motor::servo(1.0, 1e4)));
    game.run(64);
    assert_at(game.position(door), [1f32.cos(), 0.0, -1f32.sin()]);
    assert_eq!(game.heard::<Trouble>(), []);
}

#[test]
fn a_joint_holds_again_when_its_body_is_enabled() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game);
    game.spawn(FixedJoint::new(post, bob));
    game.run(2);
    game.entity(post).insert(BodyDisabled);
    game.run(16);
    assert!(game.position(bob).y < -0.1);
    game.entity(post).remove::<BodyDisabled>();
    game.run(128);
    assert_at(game.position(bob), [2.0, 0.0, 0.0]);
    game.assert_no_refusals();
}

#[test]
fn a_character_tows_a_load() {
    let (mut game, _) = Game::with_floor();
    let walker = CharacterController::default().with_walk(Vec3::X * 2.0);
    let hero = game.spawn((walker, Collider::capsule(0.3, 1.2), Mass(80.0), at(0.0, 0.9, 0.0)));
    let load = game.spawn((RigidBody::Dynamic, cube(), Mass(5.0), at(-2.0, 0.5, 0.0)));
    game.spawn(DistanceJoint::rope(hero, load));
    game.run(128);
    assert!(game.position(hero).x > 3.5, "{}", game.position(hero));
    assert_near(game.position(hero).distance(game.position(load)), 2f32.hypot(0.4));
}
