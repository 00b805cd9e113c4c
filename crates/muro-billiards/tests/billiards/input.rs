//! Bad input gets an error that names the cause, and input at the very limit is taken.

use muro_billiards::{DQuat, DVec3, Error, Game, PocketCut, Strike};

use super::*;

#[test]
fn misplaced_balls_are_refused_and_touching_ones_are_not() {
    let simulator = Simulator::new(Game::EightBall.table(), Physics::pool()).unwrap();
    let second = |other| simulator.simulate(&[ball(0.5, 0.5), other]).map(drop);
    assert!(matches!(second(ball(0.5, 0.5)), Err(Error::BallsOverlap { first: 0, second: 1, .. })));
    assert!(matches!(second(ball(0.5 + 2.0 * R - 1e-8, 0.5)), Err(Error::BallsOverlap { .. })));
    assert!(matches!(second(ball(R - 1e-8, 0.5)), Err(Error::InCushion { ball: 1, .. })));
    assert_eq!(second(ball(-1.0, 0.5)), Err(Error::OffTable { ball: 1 }));
    assert_eq!(second(ball(1e300, 0.5)), Err(Error::OffTable { ball: 1 }));
    assert_eq!(second(ball(-0.02, 1.27)), Err(Error::InPocket { ball: 1, pocket: 5 }));
    assert_eq!((second(ball(0.5 + 2.0 * R, 0.5)), second(ball(R, 0.5))), (Ok(()), Ok(())));

    let (free, mut bent) = (ball(1.0, 1.0), ball(1.0, 1.0));
    bent.orientation = DQuat::from_xyzw(0.0, 0.0, 0.0, 0.0);
    for bad in [ball(f64::NAN, 1.0), free.with_velocity(xy(1e200, 0.0)), free.with_spin(DVec3::INFINITY), bent] {
        assert!(matches!(second(bad), Err(Error::BadBall { ball: 1, .. })), "{bad:?}");
    }
}

#[test]
fn numbers_out_of_range_are_named() {
    let named = |error| if let Error::OutOfRange { name, .. } = error { name } else { panic!("{error}") };
    let physics = |change: fn(&mut Physics)| {
        let mut physics = Physics::pool();
        change(&mut physics);
        named(Simulator::new(Game::Carom.table(), physics).unwrap_err())
    };
    assert_eq!(physics(|physics| physics.radius = 0.0), "radius");
    assert_eq!(physics(|physics| physics.ball_restitution = 1.01), "ball_restitution");
    assert_eq!(physics(|physics| physics.rolling_friction = f64::NAN), "rolling_friction");
    assert_eq!(physics(|physics| physics.cushion_height = Some(2.0 * R)), "cushion_height");
    assert_eq!(named(Table::rectangle(xy(1.0, -1.0)).unwrap_err()), "size");
    assert_eq!(named(small_table(ideal()).with_time_limit(-1.0).unwrap_err()), "time_limit");
    let strike = |strike| named(small_table(ideal()).strike(ball(1.0, 1.0), strike).unwrap_err());
    assert_eq!(strike(Strike::new(-1.0, DVec2::X)), "speed");
    assert!(strike(Strike::new(1.0, DVec2::X).with_offset(0.5, 0.5)).contains("offset"));
}

#[test]
fn outlines_that_enclose_no_table_are_refused() {
    let (a, b, c, d) = (xy(0.0, 0.0), xy(1.0, 0.0), xy(1.0, 1.0), xy(0.0, 1.0));
    let notched = [a, b, c, xy(0.5, 0.5), d];
    for (corners, jaw_radius, wanted) in [
        (&[a, b][..], 0.0, "three corners"),
        (&[a, b, b, c], 0.0, "twice"),
        (&[a, c, b, d], 0.0, "crosses"),
        (&[a, b, b * 2.0], 0.0, "touches"),
        (&notched, 1.0, "too short"),
    ] {
        let message = Table::polygon(corners, jaw_radius).unwrap_err().to_string();
        assert!(message.contains(wanted), "{message}");
    }
    assert!(Table::polygon(&notched, 0.5).is_ok() && Table::polygon(&[a, b * 0.5, b, c], 0.1).is_ok());
    assert!(matches!(Table::pocketed(xy(0.1, 0.2), PocketCut::pool()), Err(Error::BadOutline { .. })));
}

#[test]
fn a_shot_that_would_never_end_is_an_error_unless_time_is_limited() {
    let simulator = small_table(without_cloth(ideal()));
    let balls = [ball(0.5, 0.5).with_velocity(DVec2::X)];
    assert!(matches!(simulator.simulate(&balls), Err(Error::NeverRests { .. })));
    assert_eq!(play(&simulator.with_time_limit(3.0).unwrap(), &balls).duration(), 3.0);
}

#[test]
fn empty_shots_and_odd_questions_have_plain_answers() {
    assert_eq!(play(&small_table(ideal()), &[]).duration(), 0.0);
    let shot = play(&small_table(ideal()), &[ball(0.5, 0.5).with_velocity(DVec2::X)]);
    assert_eq!((shot.ball_at(1, 0.0), shot.first_hit(1), shot.path(1, 0.1)), (None, None, vec![]));
    assert_eq!([f64::NAN, -1.0].map(|time| shot.position_at(0, time)), [Some(xy(0.5, 0.5)); 2]);
    assert!(shot.path(0, f64::NAN).len() < 10_000);
}
