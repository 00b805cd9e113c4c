//! Pockets, jaws and polygons.

use muro_billiards::{Game, PocketCut};

use super::*;

fn l_shape() -> Vec<DVec2> {
    vec![xy(0.0, 0.0), xy(2.0, 0.0), xy(2.0, 1.0), xy(1.0, 1.0), xy(1.0, 2.0), xy(0.0, 2.0)]
}

#[test]
fn every_pocket_takes_a_ball_aimed_at_it() {
    let sideways = Table::pocketed(xy(2.0, 1.0), PocketCut::pool()).unwrap();
    let games = [Game::EightBall, Game::Snooker].map(|game| (game.table(), game.physics()));
    for (table, physics) in games.into_iter().chain([(sideways, Physics::pool())]) {
        let simulator = Simulator::new(table, physics).unwrap();
        let size = simulator.table().bounds().1;
        assert_eq!(simulator.table().pockets().len(), 6);
        for (index, pocket) in simulator.table().pockets().iter().enumerate() {
            let mouth = pocket.centre.clamp(DVec2::ZERO, size);
            let aim = (pocket.centre - mouth).normalize();
            let shot = play(&simulator, &[Ball::at(mouth - aim * 0.5).with_velocity(aim)]);
            assert_eq!(shot.potted().collect::<Vec<_>>(), [(0, index)]);
            assert_eq!((impacts(&shot), shot.position_at(0, shot.duration())), (vec![], None));
        }
    }
}

#[test]
fn a_ball_frozen_to_the_rail_runs_past_the_side_pocket_into_the_corner() {
    let simulator = Simulator::new(Game::EightBall.table(), Physics::pool()).unwrap();
    let (sine, cosine) = libm::sincos(std::f64::consts::FRAC_PI_2);
    let shot = play(&simulator, &[ball(1.27 - R, 0.5).with_velocity(xy(cosine, sine)).rolling(R)]);
    assert_eq!(shot.potted().collect::<Vec<_>>(), [(0, 3)]);
    assert!(impacts(&shot).iter().all(|event| shot.ball_at(0, event.time).unwrap().position.y > 2.4));
}

#[test]
fn a_shallow_shot_at_a_side_pocket_is_turned_away_by_the_jaw() {
    let simulator = Simulator::new(Game::EightBall.table(), Physics::pool()).unwrap();
    let shot = play(&simulator, &[ball(0.06, 0.95).with_velocity(xy(-0.05, 0.5)).rolling(R)]);
    assert!(matches!(impacts(&shot)[0].kind, EventKind::CushionHit { jaw: true, .. }));
    assert_eq!(shot.potted().count(), 0);
}

#[test]
fn a_potted_ball_is_in_nobody_s_way_in_this_shot_or_the_next() {
    let simulator = Simulator::new(Game::EightBall.table(), Physics::pool()).unwrap();
    let balls = [0.2, 0.4, 0.6].map(|x| ball(x, 1.27).with_velocity(-DVec2::X));
    let first = play(&simulator, &balls);
    assert_eq!((first.potted().count(), impacts(&first)), (3, vec![]));
    let mut next = first.final_balls();
    next.push(balls[0]);
    assert_eq!(play(&simulator, &next).potted().collect::<Vec<_>>(), [(3, 5)]);
}

#[test]
fn a_jutting_corner_is_met_at_its_rounding_in_either_winding() {
    for (jaw, reversed) in [(0.0, false), (0.2, false), (0.0, true), (0.2, true)] {
        let mut corners = l_shape();
        if reversed {
            corners.reverse();
        }
        let simulator = Simulator::new(Table::polygon(&corners, jaw).unwrap(), without_cloth(ideal())).unwrap();
        let shot = simulator.preview(&[ball(0.5, 0.5).with_velocity(DVec2::ONE)], 1).unwrap();
        assert!(matches!(shot.events()[0].kind, EventKind::CushionHit { jaw: true, .. }));
        near(shot.duration(), 0.5 + jaw - (jaw + R) / 2f64.sqrt(), 1e-12);
        near_point(shot.final_balls()[0].velocity, xy(-0.85, -0.85), 1e-12);
    }
}

#[test]
fn a_cushion_does_not_reach_past_its_end() {
    let simulator = Simulator::new(Table::polygon(&l_shape(), 0.0).unwrap(), ideal()).unwrap();
    let shot = simulator.preview(&[ball(1.0 - R - 1e-9, 0.5).with_velocity(DVec2::Y)], 1).unwrap();
    near(shot.final_balls()[0].position.y, 2.0 - R, 1e-12);
}

#[test]
fn a_hole_in_the_cloth_takes_a_ball_whose_centre_crosses_it() {
    let table = Table::polygon(&l_shape(), 0.0).unwrap().with_pocket(xy(1.0, 0.5), 0.05).unwrap();
    let simulator = Simulator::new(table, ideal()).unwrap();
    for (y, potted) in [(0.549, 1), (0.551, 0)] {
        assert_eq!(play(&simulator, &[ball(0.5, y).with_velocity(DVec2::X)]).potted().count(), potted);
    }
}
