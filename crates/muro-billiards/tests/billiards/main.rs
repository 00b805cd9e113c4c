//! Tests of billiards through its public API, against closed forms and an independent referee.

mod cloth;
mod clusters;
mod games;
mod impacts;
mod input;
mod random;
#[path = "../../examples/soak/referee.rs"]
mod referee;
#[path = "../../examples/soak/shots.rs"]
mod shots;
mod tables;

use muro_billiards::{Ball, CushionModel, DVec2, Event, EventKind, Physics, Shot, Simulator, Table};

const R: f64 = 0.028575;

fn xy(x: f64, y: f64) -> DVec2 {
    DVec2::new(x, y)
}

fn ball(x: f64, y: f64) -> Ball {
    Ball::at(xy(x, y))
}

/// Elastic, frictionless balls and mirror cushions on pool cloth.
fn ideal() -> Physics {
    let mut physics = Physics::pool();
    (physics.ball_restitution, physics.ball_friction, physics.cushion) = (1.0, 0.0, CushionModel::Mirror);
    physics
}

fn without_cloth(mut physics: Physics) -> Physics {
    (physics.sliding_friction, physics.rolling_friction, physics.spinning_friction) = (0.0, 0.0, 0.0);
    physics
}

/// A table whose cushions are 100 m from the origin.
fn open_table(physics: Physics) -> Simulator {
    let corners = [xy(-100.0, -100.0), xy(100.0, -100.0), xy(100.0, 100.0), xy(-100.0, 100.0)];
    Simulator::new(Table::polygon(&corners, 0.0).unwrap(), physics).unwrap()
}

fn small_table(physics: Physics) -> Simulator {
    Simulator::new(Table::rectangle(xy(1.27, 2.54)).unwrap(), physics).unwrap()
}

/// Plays a shot, which the referee must pass.
#[track_caller]
fn play(simulator: &Simulator, balls: &[Ball]) -> Shot {
    let shot = simulator.simulate(balls).unwrap();
    referee::judge(simulator, balls, &shot).unwrap();
    shot
}

fn impacts(shot: &Shot) -> Vec<Event> {
    let is_impact = |event: &Event| matches!(event.kind, EventKind::BallHit { .. } | EventKind::CushionHit { .. });
    shot.events().iter().copied().filter(is_impact).collect()
}

fn degrees_between(first: DVec2, second: DVec2) -> f64 {
    libm::atan2(first.perp_dot(second), first.dot(second)).abs().to_degrees()
}

#[track_caller]
fn near(got: f64, wanted: f64, tolerance: f64) {
    assert!((got - wanted).abs() <= tolerance, "{got} is not within {tolerance} of {wanted}");
}

#[track_caller]
fn near_point(got: DVec2, wanted: DVec2, tolerance: f64) {
    assert!(got.distance(wanted) <= tolerance, "{got} is not within {tolerance} of {wanted}");
}
