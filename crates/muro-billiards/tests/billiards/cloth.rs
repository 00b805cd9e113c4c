//! One ball on the cloth.

use muro_billiards::{DQuat, DVec3, MotionModel, Phase};

use super::*;

#[test]
fn a_stunned_ball_slides_rolls_and_stops_exactly() {
    let shot = play(&open_table(ideal()), &[ball(0.0, 0.0).with_velocity(xy(2.0, 0.0))]);
    let [rolls, rests] = shot.events() else { panic!("{:?}", shot.events()) };
    assert_eq!(rolls.kind, EventKind::PhaseChange(Phase::Rolling));
    near(rolls.time, 0.291248, 1e-6);
    let rolling = shot.ball_at(0, rolls.time).unwrap();
    near_point(rolling.position, xy(0.499282, 0.0), 1e-6);
    near_point(rolling.velocity, xy(10.0 / 7.0, 0.0), 1e-12);

    assert_eq!(rests.kind, EventKind::PhaseChange(Phase::Resting));
    near(shot.duration(), 14.853648, 1e-6);
    let end = shot.final_balls()[0];
    near_point(end.position, xy(10.900996, 0.0), 1e-6);
    assert_eq!((end.velocity, end.spin), (DVec2::ZERO, DVec3::ZERO));
    assert_eq!(shot.ball_at(0, 1e9), Some(end));
    let places = (0..2000).map(|frame| shot.position_at(0, f64::from(frame) / 120.0).unwrap().x);
    assert!(places.is_sorted(), "the ball rolled back");
}

#[test]
fn a_spinning_ball_follows_its_friction_and_turns_with_its_spin() {
    let start = ball(0.0, 0.0).with_velocity(xy(0.3, 0.9)).with_spin(DVec3::new(25.0, 60.0, -3.0));
    let shot = play(&open_table(ideal()), &[start]);
    // Newton's laws in small steps, while the ball slides. The side spin runs out on the way.
    let (step, mut stepped) = (1e-6, start);
    for _ in 0..300_000 {
        let slip = stepped.velocity.extend(0.0) + stepped.spin.cross(DVec3::NEG_Z * R);
        let force = slip.normalize() * (-0.2 * 9.81);
        stepped.position += stepped.velocity * step;
        stepped.velocity += force.truncate() * step;
        stepped.orientation += DQuat::from_vec4(stepped.spin.extend(0.0)) * stepped.orientation * (0.5 * step);
        stepped.spin += (DVec3::NEG_Z * R).cross(force) * (step / (0.4 * R * R));
        stepped.spin.z = (stepped.spin.z + 2.5 * 0.0127 * 9.81 / R * step).min(0.0);
    }
    let exact = shot.ball_at(0, 0.3).unwrap();
    assert_eq!(shot.phase_at(0, 0.3), Some(Phase::Sliding));
    near_point(exact.position, stepped.position, 1e-6);
    assert!(exact.spin.abs_diff_eq(stepped.spin, 1e-6));
    assert!(exact.orientation.abs_diff_eq(stepped.orientation.normalize(), 1e-4));
}

#[test]
fn a_rolling_ball_turns_by_its_distance_over_its_radius() {
    let shot = play(&open_table(ideal()), &[ball(0.0, 0.0).with_velocity(xy(1.0, 0.0)).rolling(R)]);
    let end = shot.final_balls()[0];
    let (sine, cosine) = libm::sincos(end.position.x / R);
    assert!((end.orientation * DVec3::Z).abs_diff_eq(DVec3::new(sine, 0.0, cosine), 1e-9));
}

#[test]
fn side_spin_outlasts_the_roll() {
    let start = ball(0.0, 0.0).with_velocity(xy(0.05, 0.0)).with_spin(DVec3::Z * 109.0).rolling(R);
    let shot = play(&open_table(ideal()), &[start]);
    assert_eq!(shot.phase_at(0, 5.0), Some(Phase::Spinning));
    near(shot.duration(), 10.0, 1e-9);
    assert_eq!(shot.position_at(0, 1.0), shot.position_at(0, 10.0));
}

#[test]
fn the_simple_model_slows_uniformly_whatever_the_spin() {
    let mut physics = Physics::arcade();
    physics.rolling_friction = 0.5;
    assert_eq!(physics.motion, MotionModel::Simple);
    let start = ball(0.0, 0.0).with_velocity(xy(3.0, 0.0)).with_spin(DVec3::splat(-80.0));
    let shot = play(&open_table(physics), &[start]);
    near(shot.duration(), 0.611621, 1e-6);
    near_point(shot.final_balls()[0].position, xy(0.917431, 0.0), 1e-6);
}

#[test]
fn a_drawn_path_keeps_to_the_curve() {
    let start = ball(0.0, 0.0).with_velocity(xy(0.0, 1.5)).with_spin(DVec3::new(60.0, 120.0, 0.0));
    let shot = play(&open_table(ideal()), &[start]);
    let path = shot.path(0, 1e-4);
    assert!((10..100).contains(&path.len()), "{} points", path.len());
    for sample in 0..500 {
        let point = shot.position_at(0, f64::from(sample) / 250.0).unwrap();
        let stray = |pair: &[DVec2]| {
            let along = pair[1] - pair[0];
            point.distance(pair[0] + along * ((point - pair[0]).dot(along) / along.length_squared()).clamp(0.0, 1.0))
        };
        assert!(path.windows(2).any(|pair| stray(pair) <= 1e-4));
    }
}
