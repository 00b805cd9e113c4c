//! Times of impact with rotation, and the certificates under them.

use crate::models::{ALL, CONVEX, Pair, Style};
use crate::oracle::Space;
use crate::random::{Random, assert_near, in_both_dimensions};
use muro_geometry::raw::{Motion, Moving, QUERY_BUDGET, clear_until, first_touch, gap_at, separation};
use muro_geometry::{D2, Pose, Rotation, Shape, Vector};

in_both_dimensions! {
    nothing_overlaps_before_the_time_of_impact: 500,
    a_certificate_never_proves_too_much: 1500,
    a_sweep_stops_at_its_target_even_a_negative_one: 600,
    a_spinning_bar_misses_by_a_hair_and_hits_by_a_hair: 200,
}

fn any_motion<D: Space>(random: &mut Random, style: Style, pivot: D::Vector) -> Motion<D> {
    let turn = style.vector::<D::Angular>(random, -1.0, 1.0) * random.pick(&[0.0, 0.0, 0.01, 1.0, 3.0, 40.0]);
    Motion { pivot, shift: style.vector::<D::Vector>(random, -1.0, 1.0) * random.pick(&[0.0, 1.0, 5.0]), turn }
}

fn pose_at<D: Space>(start: &Pose<D>, motion: &Motion<D>, fraction: f64) -> Pose<D> {
    let turn = D::Rotation::from_radians(motion.turn * fraction);
    let position = motion.pivot + turn.apply(start.position - motion.pivot) + motion.shift * fraction;
    Pose { position, rotation: turn.after(start.rotation) }
}

fn distance_at<D: Space>(pair: &Pair<D>, motions: &[Motion<D>; 2], fraction: f64) -> f64 {
    let at = |i: usize| pair.models[i].shape.at(pose_at(&pair.placed(i).pose(), &motions[i], fraction)).unwrap();
    at(0).proximity(&at(1)).unwrap().distance
}

fn nothing_overlaps_before_the_time_of_impact<D: Space>(random: &mut Random) {
    let mut pair = Pair::<D>::any(random, ALL);
    pair.move_to(random.pick(&[0.0, 1e-3, 0.5, 2.0]));
    let motions = [0, 1].map(|i| any_motion(random, pair.style, pair.placed(i).pose().position));
    let [a, b] = [0, 1].map(|i| pair.placed(i).moving(motions[i].shift, motions[i].turn).unwrap());
    let (impact, start) = (a.time_of_impact(&b), distance_at(&pair, &motions, 0.0));
    let end = impact.map_or(1.0, |impact| impact.fraction);
    if start < -pair.tolerance() {
        return assert_eq!(end, 0.0, "{pair:?}");
    }
    // Shapes that start in touch and turn may sink in by a ten-millionth of their reach.
    let tolerance = pair.tolerance() + if start < 1e-6 { 1e-6 * pair.size() } else { 0.0 };
    for step in 0..=60 {
        let distance = distance_at(&pair, &motions, end * f64::from(step) / 60.0);
        assert!(distance >= -tolerance, "{distance:e} at step {step} to {end}: {pair:?}");
    }
    let Some(impact) = impact else { return };
    assert_near!(distance_at(&pair, &motions, end), 0.0, tolerance, (end, &pair));
    let moved = |i: usize| pair.models[i].shape.at(pose_at(&pair.placed(i).pose(), &motions[i], end)).unwrap();
    let point = Shape::point();
    for i in 0..2 {
        let outside = point.at(Pose::at(impact.point)).unwrap().proximity(&moved(i)).unwrap().distance;
        assert!(outside <= 100.0 * tolerance, "the point is {outside:e} off at {end}: {pair:?}");
    }
}

/// Calls `check` with a pair's two pieces in motion.
fn in_motion<D: Space>(pair: &Pair<D>, motions: &[Motion<D>; 2], mut check: impl FnMut(&Moving<D>, &Moving<D>)) {
    pair.models[0].shape.for_each_piece(&pair.placed(0).pose(), &mut |a| {
        pair.models[1].shape.for_each_piece(&pair.placed(1).pose(), &mut |b| {
            check(&Moving::new(&a.piece, &motions[0]), &Moving::new(&b.piece, &motions[1]));
        });
    });
}

fn a_certificate_never_proves_too_much<D: Space>(random: &mut Random) {
    let pair = Pair::<D>::new(random, Style::General, CONVEX);
    let local = [0, 1].map(|_| random.vector(-2.0, 2.0)).map(|pivot| any_motion::<D>(random, pair.style, pivot));
    let (normal, from, room) = (random.direction(), random.pick(&[0.0, 0.3]), random.pick(&[1e-6, 0.01, 0.5, 5.0]));
    // The direction is fixed, or turns with either piece.
    let turns = [Vector::ZERO, local[0].turn, local[1].turn];
    let true_gap = |fraction: f64, turn: D::Angular| {
        let [a, b] = [0, 1].map(|i| pair.models[i].solids[0].at(&pose_at(&pair.poses[i], &local[i], fraction)));
        a.gap(&b, D::Rotation::from_radians(turn * (fraction - from)).apply(normal))
    };
    in_motion(&pair, &local.map(|motion| Motion { pivot: motion.pivot + pair.origin, ..motion }), |a, b| {
        let floor = gap_at(a, b, normal, from) - room;
        assert_near!(floor + room, true_gap(from, turns[0]), 1e-9);
        let until = clear_until(a, b, normal, from, floor, room);
        assert!(until > from && until <= 1.0, "no progress: {pair:?}");
        let holds =
            |turn| (0..=50).all(|step| true_gap(from + (until - from) * f64::from(step) / 50.0, turn) >= floor - 1e-9);
        assert!(turns.into_iter().any(holds), "{pair:?}");
        assert_eq!(clear_until(a, b, normal * f64::NAN, from, floor, f64::NAN), from);
    });
}

fn a_sweep_stops_at_its_target_even_a_negative_one<D: Space>(random: &mut Random) {
    let mut pair = Pair::<D>::any(random, CONVEX);
    let target = random.pick(&[-0.05, -1e-3, 0.0, 1e-3, 0.05]);
    pair.move_to(target + random.pick(&[5e-4, 0.03, 1.0]));
    let motions = [0, 1].map(|i| any_motion(random, pair.style, pair.placed(i).pose().position));
    in_motion(&pair, &motions, |a, b| {
        let start = separation(a.piece, b.piece).normal;
        let touch = first_touch(a, b, start, target, 1.0, QUERY_BUDGET);
        let end = touch.map_or(1.0, |touch| touch.fraction);
        for step in 0..=40 {
            let distance = distance_at(&pair, &motions, end * f64::from(step) / 40.0);
            assert!(distance >= target - pair.tolerance(), "{distance} under {target}: {pair:?}");
        }
        if let Some(touch) = touch {
            assert!(!touch.gave_up, "gave up on {target} at {end}: {pair:?}");
            assert_near!(distance_at(&pair, &motions, end), target, pair.tolerance(), (end, &pair));
        }
    });
}

fn a_spinning_bar_misses_by_a_hair_and_hits_by_a_hair<D: Space>(random: &mut Random) {
    let (half, radius): (D::Vector, _) = (random.vector(0.1, 2.0), random.between(0.01, 1.0));
    let (bar, ball) = (Shape::<D>::cuboid(half * 2.0).unwrap(), Shape::ball(radius).unwrap());
    let turn = D::lower_angular([0.0, 0.0, random.between(7.0, 200.0)].into());
    let spinning = bar.at(Pose::IDENTITY).unwrap().moving(D::Vector::ZERO, turn).unwrap();
    for (hair, hits) in [(1e-6, false), (-1e-6, true)] {
        let place = D::Vector::axis(0) * (D::lift(half).truncate().length() + radius + hair);
        let still = ball.at(Pose::at(place)).unwrap().moving(D::Vector::ZERO, D::Angular::ZERO).unwrap();
        assert_eq!(spinning.time_of_impact(&still).is_some(), hits);
    }
}

#[test]
fn a_flipper_strikes_a_ball_that_neither_end_pose_touches() {
    let (flipper, ball) =
        (Shape::<D2>::capsule_between([0.0, 0.0], [1.0, 0.0], 0.05).unwrap(), Shape::ball(0.1).unwrap());
    let swing = flipper.at(Pose::new([0.0, 0.0], -30f64.to_radians())).unwrap().moving([0.0, 0.0], 60f64.to_radians());
    let impact = swing.unwrap().time_of_impact(&ball.at([0.8, 0.0]).unwrap().moving([0.0, 0.0], 0.0).unwrap());
    assert_near!(impact.unwrap().fraction, 0.319885, 1e-6);
}
