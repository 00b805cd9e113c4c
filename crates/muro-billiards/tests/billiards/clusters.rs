//! Touching balls, simultaneous contacts and sustained pressing.

use muro_billiards::{DVec3, Game};

use super::*;

/// A ball at 1 m/s, then five that touch in a line.
fn line(direction: DVec2) -> Vec<Ball> {
    let resting = (0..5).map(|place| Ball::at(direction * (2.0 * R * f64::from(place))));
    [Ball::at(direction * -0.1).with_velocity(direction)].into_iter().chain(resting).collect()
}

#[test]
fn a_line_of_touching_balls_passes_the_impact_to_the_far_one() {
    let simulator = open_table(without_cloth(ideal())).with_time_limit(1.0).unwrap();
    for direction in [DVec2::X, xy(0.6, -0.8)] {
        let shot = play(&simulator, &line(direction));
        let end = shot.final_balls();
        near_point(end[5].velocity, direction, 1e-9);
        assert!(end[..5].iter().all(|ball| ball.velocity.length() < 1e-9));
        assert_eq!(shot.events().iter().map(|event| event.ball).collect::<Vec<_>>(), [0, 1, 2, 3, 4]);
    }
}

#[test]
fn an_inelastic_line_keeps_its_momentum_and_never_collapses() {
    for restitution in [0.95, 0.5, 0.05, 0.0] {
        let mut physics = without_cloth(ideal());
        physics.ball_restitution = restitution;
        let shot = play(&open_table(physics).with_time_limit(10.0).unwrap(), &line(DVec2::X));
        let speeds: Vec<f64> = shot.final_balls().iter().map(|ball| ball.velocity.x).collect();
        near(speeds.iter().sum(), 1.0, 1e-12);
        assert!(speeds.is_sorted() && shot.events().len() < 50, "{speeds:?}");
        assert!(restitution < 0.95 || speeds[5] > 0.88);
    }
}

#[test]
fn two_balls_hit_at_once_leave_alike() {
    let simulator = open_table(without_cloth(ideal())).with_time_limit(1.0).unwrap();
    let end = play(&simulator, &[ball(-0.5, 0.0).with_velocity(DVec2::X), ball(0.0, R), ball(0.0, -R)]).final_balls();
    near_point(end[0].velocity, xy(-0.2, 0.0), 1e-12);
    near_point(end[1].velocity, xy(0.6, 0.2 * 3f64.sqrt()), 1e-12);
    near_point(end[2].velocity, xy(0.6, -0.2 * 3f64.sqrt()), 1e-12);
}

#[test]
fn a_ball_hit_from_both_sides_at_once_stays_put() {
    let balls = [ball(-0.5, 0.0).with_velocity(DVec2::X), ball(0.0, 0.0), ball(0.5, 0.0).with_velocity(-DVec2::X)];
    let end = play(&open_table(ideal()), &balls).final_balls();
    near_point(end[1].position, DVec2::ZERO, 1e-9);
    near_point(end[0].position, -end[2].position, 1e-9);
    assert!(end[2].position.x > 0.2);
}

#[test]
fn a_straight_break_of_a_frozen_rack_is_symmetric() {
    let simulator = Simulator::new(Game::EightBall.table(), Physics::pool()).unwrap();
    let mut balls = simulator.rack(Game::EightBall, 0.0, 0).unwrap();
    balls[0].velocity = xy(0.0, 8.0);
    let after = simulator.preview(&balls, 1).unwrap().final_balls();
    for ball in &after {
        let mirrored = xy(1.27 - ball.position.x, ball.position.y);
        let twin = after.iter().find(|twin| twin.position.distance(mirrored) < 1e-9).unwrap();
        near_point(twin.velocity, ball.velocity * xy(-1.0, 1.0), 2e-3);
    }
    assert!(after[6].velocity.length() > 3.0, "the corner balls take most of the speed");
}

#[test]
fn a_ball_shot_into_a_corner_comes_straight_back() {
    let simulator = small_table(without_cloth(ideal())).with_time_limit(1.0).unwrap();
    let shot = play(&simulator, &[ball(0.5, 0.5).with_velocity(xy(-1.0, -1.0))]);
    assert_eq!(shot.events().len(), 2);
    near_point(shot.final_balls()[0].velocity, xy(0.85, 0.85), 1e-12);
}

#[test]
fn top_spin_pushes_a_touching_ball_along() {
    let shot = play(&open_table(ideal()), &[ball(0.0, 0.0).with_spin(DVec3::Y * 100.0), ball(2.0 * R, 0.0)]);
    assert_eq!((shot.first_hit(0), shot.events()[0].time), (Some(1), 0.0));
    assert!(shot.events().len() < 5000, "{} events", shot.events().len());
    assert!(shot.final_balls()[1].position.x > 2.0 * R + 0.01);
}

#[test]
fn top_spin_against_a_cushion_wears_out_in_the_time_that_friction_needs() {
    for physics in [ideal(), Physics::pool()] {
        let shot = play(&small_table(physics), &[ball(1.27 - R, 1.0).with_spin(DVec3::Y * 100.0)]);
        assert!(shot.events().len() < 2000 && !referee::jammed(&shot));
        near(shot.duration(), 100.0 * R / (2.5 * 0.2 * 9.81), 0.1);
        near_point(shot.final_balls()[0].position, xy(1.27 - R, 1.0), 1e-4);
    }
}

#[test]
fn a_ball_that_passes_a_touching_one_does_not_disturb_it() {
    let along = xy(0.6, 0.8);
    let shot = play(&open_table(ideal()), &[ball(0.0, 0.0).with_velocity(along), Ball::at(along.perp() * (2.0 * R))]);
    assert_eq!(impacts(&shot), []);
}

#[test]
fn a_row_that_spans_the_table_jams_but_still_rolls_along_it() {
    let simulator = Simulator::new(Table::rectangle(xy(6.0 * R, 10.0)).unwrap(), ideal()).unwrap();
    let balls = [ball(R, 1.0).with_velocity(xy(1.0, 0.5)), ball(3.0 * R, 1.0), ball(5.0 * R, 1.0)];
    let shot = play(&simulator, &balls);
    assert!(referee::jammed(&shot));
    assert!(shot.final_balls()[0].position.y > 1.5);
}
