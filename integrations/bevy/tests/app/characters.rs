//! The character controller.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;

/// 1.8 m tall, and standing at the origin.
fn hero(walk: Vec3) -> impl Bundle {
    (CharacterController::default().with_walk(walk), Collider::capsule(0.3, 1.2), at(0.0, 0.9, 0.0))
}

#[test]
fn a_character_climbs_a_step_and_stops_at_a_wall() {
    let (mut game, _) = Game::with_floor();
    let step = game.spawn((Collider::cuboid(4.0, 0.2, 4.0), at(3.0, 0.1, 0.0)));
    game.spawn((Collider::cuboid(1.0, 9.0, 4.0), at(4.5, 0.0, 0.0)));
    let hero = game.spawn(hero(Vec3::X * 5.0));
    game.run(64);
    assert_at(game.position(hero), [3.7, 1.1, 0.0]);
    let state = game.get::<CharacterState>(hero);
    assert_eq!(state.ground.map(|ground| ground.entity), Some(step));
    assert_at(state.wall_normal.unwrap(), [-1.0, 0.0, 0.0]);
}

#[test]
fn a_jump_happens_once_even_if_asked_for_between_ticks() {
    let (mut game, _) = Game::with_floor();
    let hero = game.spawn(hero(Vec3::ZERO));
    game.run(2);
    game.edit::<CharacterController>(hero).jump(9.81 / 2.0);
    (0..128).for_each(|_| game.frame(0.25));
    assert!((game.position(hero).y - 0.9 - 9.81 / 8.0).abs() < 0.05);
    assert!(!game.get::<CharacterState>(hero).is_grounded());
    game.run(36);
    assert!(game.get::<CharacterState>(hero).is_grounded());
}

#[test]
fn writing_one_axis_of_the_velocity_does_not_double_the_walk() {
    let (mut game, _) = Game::with_floor();
    let hero = game.spawn(hero(Vec3::X * 2.0));
    game.run(4);
    game.edit::<LinearVelocity>(hero).y = 9.81;
    game.run(32);
    let velocity = game.get::<LinearVelocity>(hero);
    assert_near(velocity.x, 2.0);
    assert!((velocity.y - 9.81 / 2.0).abs() < 0.1, "{velocity:?}");
}

#[test]
fn facing_about_is_the_games_and_keeps_the_feet_on_a_lift() {
    let mut game = Game::new();
    let deck = Collider::cuboid(4.0, 1.0, 4.0);
    game.spawn((RigidBody::Kinematic, deck, at(0.0, -0.5, 0.0), LinearVelocity(Vec3::ONE)));
    let hero = game.spawn(hero(Vec3::ZERO));
    game.run(2);
    let start = game.position(hero);
    for frame in 0..64 {
        let facing = Quat::from_rotation_y(frame as f32);
        game.edit::<Transform>(hero).rotation = facing;
        game.run(1);
        assert_eq!(game.get::<Transform>(hero).rotation, facing);
        assert!(game.get::<CharacterState>(hero).is_grounded());
    }
    assert_at(game.position(hero) - start, [1.0; 3]);
}

#[test]
fn standing_up_waits_for_the_end_of_a_tunnel() {
    let (mut game, _) = Game::with_floor();
    let roof = game.spawn((Collider::cuboid(4.0, 1.0, 4.0), at(0.0, 1.7, 0.0)));
    let hero = game.spawn(hero(Vec3::X * 4.0));
    game.entity(hero).insert((Collider::capsule(0.3, 0.4), at(0.0, 0.5, 0.0)));
    game.run(2);
    game.entity(hero).insert(Collider::capsule(0.3, 1.2));
    game.run(10);
    assert_eq!(obstacle(game.refusal(hero, Change::Shape)), Some(roof));
    assert_near(game.position(hero).y, 0.5);
    game.run(53);
    assert_at(game.position(hero), [4.0, 0.9, 0.0]);
}

#[test]
fn a_character_walks_on_through_new_options_and_stops_without_its_controller() {
    let (mut game, _) = Game::with_floor();
    let hero = game.spawn(hero(Vec3::X * 2.0));
    game.run(32);
    game.entity(hero).insert(CollisionEventsEnabled);
    game.run(32);
    game.entity(hero).remove::<CharacterController>();
    game.run(32);
    assert_at(game.position(hero), [2.0, 0.9, 0.0]);
}

#[test]
fn bad_settings_are_reported_once() {
    let (mut game, _) = Game::with_floor();
    let hero = game.spawn(hero(Vec3::ZERO));
    for _ in 0..3 {
        game.entity(hero).insert(CharacterController::default().with_max_slope(2.0));
        game.run(1);
    }
    assert_says(game.refusal(hero, Change::Character), "slope");
}

#[test]
fn steering_another_kind_of_body_is_reported_once() {
    let (mut game, _) = Game::with_floor();
    let hero = game.spawn((hero(Vec3::X * 2.0), RigidBody::Kinematic));
    game.run(3);
    assert_says(game.refusal(hero, Change::Character), "RigidBody::Character");
    game.entity(hero).insert(RigidBody::Character);
    game.run(33);
    assert_at(game.position(hero), [1.0, 0.9, 0.0]);
    assert_eq!(game.muro().unmet(hero).count(), 0);
}

#[test]
fn the_engine_lists_what_a_character_ran_into() {
    let (mut game, _) = Game::with_floor();
    let wall = game.spawn((Collider::cuboid(1.0, 9.0, 4.0), at(1.0, 0.0, 0.0)));
    let hero = game.spawn((hero(Vec3::X * 64.0), CollisionEventsEnabled));
    game.run(1);
    let world = game.muro();
    let mut hits = world.engine().character_hits(world.body_id(hero).unwrap()).unwrap();
    assert!(hits.any(|hit| world.entity(hit.body) == Some(wall)));
}
