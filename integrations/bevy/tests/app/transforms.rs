//! Interpolation, teleports and walls that are moved by their `Transform`.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;

/// A ball that goes one metre in each tick.
fn runner() -> impl Bundle {
    (ball(), LinearVelocity(Vec3::X * 64.0))
}

#[test]
fn frames_between_ticks_move_evenly_and_fixed_systems_see_whole_ticks() {
    #[derive(Resource, Default)]
    struct Seen(Vec<f32>);
    let mut game = Game::weightless();
    let [smooth, stepped] = [game.spawn(runner()), game.spawn((runner(), NoInterpolation, at(0.0, 5.0, 0.0)))];
    let look =
        move |all: Query<&Transform>, mut seen: ResMut<Seen>| seen.0.push(all.get(smooth).unwrap().translation.x);
    game.app.init_resource::<Seen>().add_systems(FixedUpdate, look);
    game.run(1);
    for quarters in 1..=9 {
        game.frame(0.25);
        assert_near(game.position(smooth).x, quarters as f32 / 4.0);
        assert_near(game.position(stepped).x, (1 + quarters / 4) as f32);
    }
    assert_eq!(game.world().resource::<Seen>().0, [0.0, 1.0, 2.0]);
}

#[test]
fn a_write_teleports_without_a_smear_and_outlasts_frames_without_a_tick() {
    let mut game = Game::weightless();
    game.spawn((Collider::cuboid(10.0, 1.0, 10.0), at(0.0, 5.0, 0.0)));
    let body = game.spawn(runner());
    game.frame(2.25);
    game.edit::<Transform>(body).translation = Vec3::Y * 10.0;
    game.frame(0.25);
    assert_at(game.position(body), [0.0, 10.0, 0.0]);
    game.frame(1.0);
    assert_at(game.position(body), [0.5, 10.0, 0.0]);
    game.assert_no_refusals();
}

#[test]
fn the_same_teleport_can_be_made_in_every_tick() {
    let mut game = Game::weightless();
    let body = game.spawn(runner());
    game.app.add_systems(FixedUpdate, |mut body: Single<&mut Transform>| body.translation = Vec3::ZERO);
    for _ in 0..4 {
        game.run(1);
        assert_at(game.body_position(body), [1.0, 0.0, 0.0]);
    }
}

#[test]
fn turning_a_body_between_ticks_does_not_hold_it_back() {
    let mut game = Game::weightless();
    let body = game.spawn(runner());
    for frame in 0..20 {
        game.edit::<Transform>(body).rotation = Quat::from_rotation_y(0.1 * frame as f32);
        game.frame(0.5);
    }
    assert_at(game.body_position(body), [10.0, 0.0, 0.0]);
    assert_near(game.get::<Transform>(body).rotation.angle_between(Quat::from_rotation_y(1.9)), 0.0);
}

#[test]
fn a_teleport_into_a_wall_is_reported_and_undone() {
    let (mut game, floor) = Game::with_floor();
    let body = game.spawn((ball(), at(0.0, 0.5, 0.0)));
    game.run(2);
    for _ in 0..2 {
        game.edit::<Transform>(body).translation = Vec3::new(3.0, -0.5, 0.0);
        game.run(3);
        assert_eq!(obstacle(game.refusal(body, Change::Teleport)), Some(floor));
        assert_at(game.position(body), [0.0, 0.5, 0.0]);
    }
    game.edit::<Transform>(floor).translation.y = 0.5;
    game.run(3);
    assert_eq!(obstacle(game.refusal(floor, Change::Teleport)), Some(body));
    assert_at(game.position(floor), [0.0, -0.5, 0.0]);
    game.edit::<Transform>(floor).translation.y = -1.5;
    game.run(64);
    assert_near(game.position(body).y, -0.5);
    game.assert_no_refusals();
}

#[test]
fn a_transform_that_is_not_finite_is_reported_and_undone() {
    let mut game = Game::weightless();
    for kind in [RigidBody::Dynamic, RigidBody::Static, RigidBody::Animated] {
        let body = game.spawn((kind, cube(), at(1.0, 2.0, 3.0)));
        game.run(1);
        for spoilt in [at(f32::NAN, 0.0, 0.0), at(1.0, 2.0, 3.0).with_rotation(Quat::from_array([0.0; 4]))] {
            *game.edit::<Transform>(body) = spoilt;
            game.run(3);
            assert_says(game.refusal(body, Change::Teleport), "finite");
            assert_eq!(*game.get::<Transform>(body), at(1.0, 2.0, 3.0));
        }
        game.entity(body).despawn();
    }
}

#[test]
fn a_teleport_may_rely_on_a_new_shape_of_the_same_tick() {
    let (mut game, _) = Game::with_floor();
    let body = game.spawn((ball(), at(0.0, 0.5, 0.0)));
    game.run(1);
    game.entity(body).insert((Collider::sphere(0.1), at(4.0, 0.1, 0.0)));
    game.run(2);
    assert_at(game.position(body), [4.0, 0.1, 0.0]);
    game.assert_no_refusals();
}

#[test]
fn a_forced_teleport_goes_into_a_wall() {
    let (mut game, _) = Game::with_floor();
    let body = game.spawn((ball(), Forced, at(0.0, 0.5, 0.0)));
    game.run(1);
    game.edit::<Transform>(body).translation = Vec3::new(3.0, 0.1, 0.0);
    game.run(1);
    assert_at(game.position(body), [3.0, 0.1, 0.0]);
    game.assert_no_refusals();
}

#[test]
fn an_animated_wall_sweeps_to_its_transform_and_pushes() {
    let mut game = Game::weightless();
    let wall = game.spawn((RigidBody::Animated, Collider::cuboid(0.02, 4.0, 4.0)));
    let body = game.spawn((ball(), at(3.0, 0.0, 0.0)));
    game.run(1);
    game.edit::<Transform>(wall).translation.x = 10.0;
    game.run(1);
    assert_near(game.body_position(wall).x, 10.0);
    assert!(game.body_position(body).x > 10.49);
    game.run(2);
    assert_at(game.position(wall), [10.0, 0.0, 0.0]);
    game.assert_no_refusals();
}

#[test]
fn an_animated_wall_loses_no_motion_in_either_schedule() {
    fn slide(mut wall: Single<&mut Transform, With<RigidBody>>, time: Res<Time>) {
        wall.translation.x += 64.0 * time.delta_secs();
    }
    for (by_tick, drawn_at) in [(true, 9.5), (false, 10.5)] {
        let mut game = Game::weightless();
        let wall = game.spawn((RigidBody::Animated, cube()));
        _ = if by_tick { game.app.add_systems(FixedUpdate, slide) } else { game.app.add_systems(Update, slide) };
        (0..42).for_each(|_| game.frame(0.25));
        assert_near(game.position(wall).x, drawn_at);
        assert!(game.body_position(wall).x >= 9.74);
    }
}

#[test]
fn a_press_halts_on_a_body_and_goes_on_when_that_is_gone() {
    let (mut game, _) = Game::with_floor();
    let press = game.spawn((RigidBody::Animated, Collider::cuboid(4.0, 1.0, 4.0), at(0.0, 3.0, 0.0)));
    let body = game.spawn((RigidBody::Dynamic, cube(), at(0.0, 0.5, 0.0)));
    game.run(1);
    game.edit::<Transform>(press).translation.y = 0.5;
    game.run(10);
    assert!((1.47..1.6).contains(&game.position(press).y), "{}", game.position(press));
    game.entity(body).despawn();
    game.run(3);
    assert_near(game.position(press).y, 0.5);
    assert_near(game.body_position(press).y, 0.5);
}
