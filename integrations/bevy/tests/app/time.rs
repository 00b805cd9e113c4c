//! The timestep, slow motion and the way between ticks.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;

#[test]
fn the_timestep_changes_among_bodies_without_a_jump() {
    let mut game = Game::new();
    let body = game.spawn((ball(), LinearVelocity(Vec3::X)));
    game.run(32);
    game.world().resource_mut::<Time<Fixed>>().set_timestep_hz(200.0);
    game.run(100);
    assert_near(game.body_position(body).x, 1.0);
    assert_near(game.get::<LinearVelocity>(body).y, -9.81);
    assert_eq!((game.muro().engine().ticks(), game.muro().engine().time() as f32), (132, 1.0));
    game.assert_no_refusals();
}

#[test]
fn slow_motion_keeps_its_ticks_and_a_bad_scale_is_refused_once() {
    let mut game = Game::new();
    let body = game.spawn((ball(), LinearVelocity(Vec3::X * 8.0)));
    game.world().insert_resource(TimeScale(0.125));
    game.run(32);
    game.world().insert_resource(TimeScale(-1.0));
    game.run(32);
    assert_says(game.refusal(Entity::PLACEHOLDER, Change::TimeScale), "TimeScale");
    assert_near(game.body_position(body).x, 1.0);
    assert_near(game.get::<LinearVelocity>(body).y, -9.81 / 8.0);
    assert_eq!(game.muro().engine().ticks(), 64);
}

#[test]
fn in_a_pause_nothing_is_drawn_moving_and_forces_do_not_pile_up() {
    let mut game = Game::weightless();
    let body = game.spawn((ball(), Mass(1.0), LinearVelocity(Vec3::X * 64.0)));
    game.run(2);
    game.world().insert_resource(TimeScale(0.0));
    game.run(1);
    for _ in 0..9 {
        game.edit::<Forces>(body).apply_force(Vec3::Y * 64.0);
        game.frame(0.75);
        assert_at(game.position(body), [2.0, 0.0, 0.0]);
    }
    game.edit::<Forces>(body).apply_linear_impulse(Vec3::Z);
    game.run(1);
    game.world().insert_resource(TimeScale(1.0));
    game.run(1);
    assert_at(game.get::<LinearVelocity>(body).0, [64.0, 0.0, 1.0]);
}

#[test]
fn a_ball_that_bounces_back_within_a_tick_is_drawn_at_the_wall() {
    let mut game = Game::weightless();
    game.spawn((cube(), at(2.0, 0.0, 0.0)));
    let body = game.spawn((ball(), Restitution(1.0), LinearVelocity(Vec3::X * 128.0)));
    game.frame(1.25);
    assert_near(game.body_position(body).x, 0.0);
    assert_near(game.position(body).x, 0.5);
    game.frame(0.25);
    assert_near(game.position(body).x, 1.0);
}
