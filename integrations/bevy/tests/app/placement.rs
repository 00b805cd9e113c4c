//! Finding room nearby, and needing none beside what is ignored.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;

#[test]
fn a_body_is_spawned_teleported_and_grown_at_the_nearest_room() {
    let (mut game, floor) = Game::with_floor();
    let body = game.spawn((CharacterController::default(), Collider::sphere(0.5), Turnable, PlaceNearby(2.0)));
    game.spawn((Collider::cuboid(1.0, 20.0, 20.0), at(5.5, 0.0, 0.0)));
    game.run(2);
    assert_at(game.position(body), [0.0, 0.5, 0.0]);
    let turn = Quat::from_rotation_y(1.0);
    *game.edit::<Transform>(body) = at(4.9, 0.1, 0.0).with_rotation(turn);
    game.run(2);
    assert_at(game.position(body), [4.5, 0.5, 0.0]);
    assert!(game.get::<Transform>(body).rotation.abs_diff_eq(turn, 1e-5));
    game.entity(body).insert(Collider::sphere(1.0));
    game.run(2);
    assert_at(game.position(body), [4.0, 1.0, 0.0]);
    game.assert_no_refusals();
    let short = game.spawn((ball(), PlaceNearby(0.1), at(-9.0, 0.1, 0.0)));
    game.run(2);
    assert_eq!(obstacle(game.refusal(short, Change::Spawn)), Some(floor));
    game.entity(short).insert(Forced);
    game.run(1);
    assert!(game.muro().body(short).is_some());
}

#[test]
fn only_a_dynamic_body_or_a_character_seeks_room_and_within_a_valid_distance() {
    let mut game = Game::new();
    let wall = game.spawn((cube(), PlaceNearby(1.0)));
    game.run(2);
    assert_says(game.refusal(wall, Change::Spawn), "dynamic");
    let body = game.spawn((ball(), PlaceNearby(-1.0)));
    game.run(2);
    assert_says(game.refusal(body, Change::Spawn), "within");
}

#[test]
fn a_shot_leaves_its_shooter_and_meets_it_once_that_is_no_longer_ignored() {
    let mut game = Game::weightless();
    let shot = game.spawn((ball(), LinearVelocity(Vec3::X * 64.0)));
    let turret = game.spawn((RigidBody::Static, children![Collider::cuboid(4.0, 4.0, 4.0)]));
    game.entity(shot).insert(IgnoredEntities(vec![turret]));
    game.run(5);
    assert_near(game.body_position(shot).x, 5.0);
    game.entity(shot).remove::<IgnoredEntities>().insert(LinearVelocity(Vec3::X * -64.0));
    game.run(5);
    assert_near(game.body_position(shot).x, 2.5);
    game.assert_no_refusals();
}

#[test]
fn a_body_that_enters_later_is_ignored_too_and_a_wall_is_not_made_solid_around_a_body() {
    let mut game = Game::weightless();
    let later = game.spawn(at(3.0, 0.0, 0.0));
    let ghost = game.spawn((ball(), IgnoredEntities(vec![later]), LinearVelocity(Vec3::X * 64.0)));
    game.run(1);
    game.entity(later).insert(cube());
    game.run(2);
    assert_near(game.body_position(ghost).x, 3.0);
    game.edit::<IgnoredEntities>(ghost).0.clear();
    game.run(3);
    assert_eq!(obstacle(game.refusal(ghost, Change::Ignoring)), Some(later));
    assert!(game.muro().body(ghost).unwrap().ignored().is_empty());
}

#[test]
fn a_body_that_is_pressed_in_a_heap_can_become_a_wall() {
    let (mut game, _) = Game::with_floor();
    let lower = game.spawn((RigidBody::Dynamic, cube(), at(0.0, 0.5, 0.0)));
    game.spawn((RigidBody::Dynamic, cube(), at(0.0, 1.485, 0.0)));
    game.run(1);
    game.entity(lower).insert(RigidBody::Kinematic);
    game.run(1);
    game.assert_no_refusals();
    assert_eq!(game.muro().body(lower).unwrap().kind(), muro::BodyKind::Kinematic);
}
