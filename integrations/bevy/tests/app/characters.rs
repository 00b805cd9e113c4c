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

/// 4 m long along x, and standing at the origin.
fn tank() -> impl Bundle {
    (CharacterController::default(), Turnable, Collider::cuboid(4.0, 1.0, 1.0), at(0.0, 0.5, 0.0))
}

fn heading(game: &Game, entity: Entity) -> f32 {
    game.get::<Transform>(entity).rotation.to_euler(EulerRot::YXZ).0
}

#[test]
fn a_turnable_character_turns_on_through_new_options_and_knocks() {
    let (mut game, _) = Game::with_floor();
    let tank = game.spawn((tank(), AngularVelocity(Vec3::Y)));
    game.run(20);
    game.entity(tank).insert(CollisionEventsEnabled);
    game.run(20);
    game.edit::<LinearVelocity>(tank).x = 1.0;
    game.run(24);
    game.edit::<AngularVelocity>(tank).y = 0.0;
    game.run(8);
    assert_near(heading(&game, tank), 1.0);
    game.assert_no_refusals();
}

#[test]
fn a_turn_outlasts_a_corridor_and_a_written_rotation_needs_room() {
    let (mut game, _) = Game::with_floor();
    let walls = [-1.1, 1.1].map(|z| game.spawn((Collider::cuboid(50.0, 4.0, 1.0), at(0.0, 0.0, z))));
    let tank = game.spawn((tank(), AngularVelocity(Vec3::Y)));
    game.run(32);
    assert!(heading(&game, tank) < 0.06);
    assert_eq!(game.get::<AngularVelocity>(tank).0, Vec3::Y);
    game.edit::<Transform>(tank).rotation = Quat::from_rotation_y(1.0);
    game.run(1);
    assert!(obstacle(game.refusal(tank, Change::Teleport)).is_some());
    walls.into_iter().for_each(|wall| game.entity(wall).despawn());
    game.run(33);
    assert!((0.5..0.57).contains(&heading(&game, tank)), "{}", heading(&game, tank));
}

#[test]
fn a_characters_collider_takes_its_rotation_only_while_it_is_turnable() {
    let (mut game, _) = Game::with_floor();
    let tank = game.spawn(tank());
    game.edit::<Transform>(tank).rotate_y(std::f32::consts::FRAC_PI_2);
    let front = |game: &mut Game| {
        game.run(2);
        game.ray(vec3(0.0, 0.5, 10.0), -Vec3::Z).unwrap().point.z
    };
    assert_near(front(&mut game), 2.0);
    game.entity(tank).remove::<Turnable>();
    assert_near(front(&mut game), 0.5);
    game.entity(tank).insert(AngularVelocity(Vec3::Y * 9.0));
    assert_near(front(&mut game), 0.5);
    assert_says(game.refusal(tank, Change::Motion), "Turnable");
    game.entity(tank).insert(Turnable);
    assert_near(front(&mut game), 2.0);
}

#[test]
fn crouching_from_the_top_lifts_the_feet_only_in_the_air() {
    for (height, from_top, expected) in [(5.0, true, 5.4), (5.0, false, 4.6), (0.9, true, 0.5)] {
        let (mut game, _) = Game::with_floor();
        let hero = game.spawn(hero(Vec3::ZERO));
        game.entity(hero).insert((at(0.0, height, 0.0), GravityScale(if height > 1.0 { 0.0 } else { 1.0 })));
        if from_top {
            game.entity(hero).insert(CrouchesFromTop);
        }
        game.run(2);
        game.entity(hero).insert(Collider::capsule(0.3, 0.4));
        game.run(2);
        assert_near(game.position(hero).y, expected);
    }
}

#[test]
fn a_flying_character_walks_upward() {
    let (mut game, _) = Game::with_floor();
    let hero = game.spawn(hero(Vec3::ZERO));
    game.entity(hero).insert(CharacterController::default().with_flying(true).with_walk(Vec3::Y));
    game.run(65);
    assert_at(game.position(hero), [0.0, 1.9, 0.0]);
}

#[test]
fn each_setting_reaches_the_engine() {
    let own = CharacterController::default();
    let engine = bevy_muro::muro::d3::Controller::new();
    for (own, expected) in [
        (own.with_air_braking(2.0), engine.air_braking(2.0)),
        (own.with_corner_correction(0.25), engine.corner_correction(0.25)),
        (own.with_jostling(true), engine.jostles(true)),
        (own.with_immovable(true), engine.immovable(true)),
        (own.with_pushing_by_hand(true), engine.pushes_by_hand(true)),
    ] {
        let mut game = Game::new();
        let hero = game.spawn((own, cube()));
        game.run(1);
        assert_eq!(game.muro().body(hero).unwrap().character().unwrap().controller(), expected);
    }
}

#[test]
fn a_spinning_body_that_becomes_a_character_stops_turning() {
    let mut game = Game::weightless();
    let body = game.spawn((ball(), Turnable, AngularVelocity(Vec3::Y)));
    game.run(32);
    game.entity(body).insert(RigidBody::Character);
    game.run(32);
    assert_near(heading(&game, body), 0.5);
    assert_eq!(game.get::<AngularVelocity>(body).0, Vec3::ZERO);
}
