//! Overlap, distance, depth and closest points.

use crate::models::{ALL, CONVEX, Pair, Style};
use crate::oracle::{Solid, Space};
use crate::random::{Random, assert_near, in_both_dimensions};
use muro_geometry::glam::DVec3;
use muro_geometry::raw::{Need, separation, separation_for};
use muro_geometry::{D3, Shape, Vector};

in_both_dimensions! {
    proximity_matches_brute_force: 1500,
    proximity_matches_parry: 1000,
    separation_is_a_true_gap_and_exact_on_overlap: 3000,
    a_rough_separation_is_a_true_gap_and_as_good_as_was_asked: 3000,
    a_shallow_overlap_is_followed_from_its_last_normal: 2000,
}

fn proximity_matches_brute_force<D: Space>(random: &mut Random) {
    let pair = Pair::<D>::any(random, ALL);
    let (a, b, tolerance) = (pair.placed(0), pair.placed(1), pair.tolerance());
    let (found, expected) = (a.proximity(&b).unwrap(), pair.least(Solid::distance));
    // Deep in a cylinder, every direction across the axis is nearly as good as the best.
    let tolerance = tolerance + if pair.has_cylinder() { 1e-3 * f64::max(-found.distance, 0.0) } else { 0.0 };
    assert!(found.distance >= expected - tolerance, "{} under {expected}: {pair:?}", found.distance);
    assert!(found.distance <= expected + tolerance || pair.has_cylinder(), "{found:?} over {expected}: {pair:?}");
    assert_near!(found.normal.length(), 1.0, 1e-12);
    assert_near!(found.points[1] - found.points[0], found.normal * found.distance, tolerance, pair);
    // Some two pieces hold the points, and have that very gap along the normal.
    let error = pair.least(|a, b| {
        let outside = a.outside(found.points[0] - pair.origin).max(b.outside(found.points[1] - pair.origin));
        outside.max((a.gap(b, found.normal) - found.distance).abs())
    });
    assert!(error <= 100.0 * tolerance, "off by {error:e} at {:e}: {pair:?}", found.distance);
    assert_near!(b.proximity(&a).unwrap().distance, found.distance, tolerance, pair);
    assert_eq!(a.contact(&b).is_some(), a.overlaps(&b), "{pair:?}");
    if found.distance.abs() > tolerance {
        assert_eq!(a.overlaps(&b), found.distance < 0.0, "{pair:?}");
    } else if pair.style == Style::Lattice && expected <= 0.0 && !pair.has_cylinder() {
        assert!(a.overlaps(&b), "{pair:?}");
    }
}

fn proximity_matches_parry<D: Space>(random: &mut Random) {
    let pair = Pair::<D>::new(random, Style::General, ALL);
    let (found, expected) = (pair.placed(0).proximity(&pair.placed(1)).unwrap(), pair.least(D::parry_distance));
    assert_near!(found.distance.max(0.0), expected, 1e-4, pair);
}

fn separation_is_a_true_gap_and_exact_on_overlap<D: Space>(random: &mut Random) {
    let pair = Pair::<D>::any(random, CONVEX);
    let (a, b, tolerance) = (pair.placed(0), pair.placed(1), pair.tolerance());
    let exact = a.proximity(&b).unwrap().distance;
    let tolerance = tolerance + if pair.has_cylinder() { 1e-3 * f64::max(-exact, 0.0) } else { 0.0 };
    a.shape().for_each_piece(&a.pose(), &mut |first| {
        b.shape().for_each_piece(&b.pose(), &mut |second| {
            let found = separation(&first.piece, &second.piece);
            // Two features can be equally near to the last bit while their normals differ by 10⁻⁸.
            assert_near!(pair.least(|a, b| a.gap(b, found.normal)), found.distance, tolerance + 2e-8, pair);
            assert_near!(found.normal.length(), 1.0, 1e-12);
            assert_near!(found.distance.min(0.0), exact.min(0.0), tolerance, pair);
            assert!(exact < 100.0 * tolerance || found.distance > 0.0, "{found:?} for {exact}: {pair:?}");
        });
    });
}

fn a_rough_separation_is_a_true_gap_and_as_good_as_was_asked<D: Space>(random: &mut Random) {
    let pair = Pair::<D>::any(random, CONVEX);
    let (a, b, tolerance) = (pair.placed(0), pair.placed(1), pair.tolerance());
    let need = Need { within: random.pick(&[0.0, 0.01, 0.5]), slack: random.pick(&[0.0, 1e-6, 1e-3]) };
    a.shape().for_each_piece(&a.pose(), &mut |first| {
        b.shape().for_each_piece(&b.pose(), &mut |second| {
            let (found, full) =
                (separation_for(&first.piece, &second.piece, &need, None), separation(&first.piece, &second.piece));
            let tolerance = tolerance + if pair.has_cylinder() { 1e-3 * f64::max(-full.distance, 0.0) } else { 0.0 };
            assert_near!(pair.least(|a, b| a.gap(b, found.normal)), found.distance, tolerance + 2e-8, pair);
            let least = f64::min(full.distance, need.within) - 0.1 * full.distance.max(0.0) - need.slack - tolerance;
            assert!(found.distance >= least, "{found:?} for {full:?}, {need:?}: {pair:?}");
        });
    });
}

fn a_shallow_overlap_is_followed_from_its_last_normal<D: Space>(random: &mut Random) {
    let mut pair = Pair::<D>::new(random, Style::General, CONVEX);
    pair.move_to(random.between(-0.003, 0.001));
    let (a, b) = (pair.placed(0), pair.placed(1));
    let exact = a.proximity(&b).unwrap();
    let last = (exact.normal + random.direction::<D::Vector>() * 0.02).unit().unwrap();
    a.shape().for_each_piece(&a.pose(), &mut |first| {
        b.shape().for_each_piece(&b.pose(), &mut |second| {
            let found = separation_for(&first.piece, &second.piece, &Need { within: 0.1, slack: 1e-7 }, Some(&last));
            assert_near!(pair.least(|a, b| a.gap(b, found.normal)), found.distance, 1e-7, pair);
            assert_near!(found.distance.min(0.0), exact.distance.min(0.0), 1e-5, pair);
        });
    });
}

#[test]
fn cubes_face_to_face_touch_on_that_face() {
    let cube = Shape::<D3>::cuboid([1.0; 3]).unwrap();
    let (left, right) = (cube.at([0.5; 3]).unwrap(), cube.at([1.5, 0.5, 0.5]).unwrap());
    for (a, b, normal) in [(left, right, DVec3::X), (right, left, -DVec3::X)] {
        let found = a.contact(&b).unwrap();
        assert_eq!((found.distance, found.normal, found.points.map(|point| point.x)), (0.0, normal, [1.0; 2]));
    }
}

#[test]
fn a_corner_a_hair_from_an_edge_is_that_near() {
    let shapes = [
        [[-13.174434, 1.0, 8.736801], [3.5251038, 1.0, 12.1], [3.2048466, 1.0, 12.218325]],
        [[-1.63, 0.0, 11.19], [-2.349647, 0.0, 11.037681], [-2.349647, 1.0, 11.037681]],
    ]
    .map(|corners: [[f64; 3]; 3]| Shape::mesh(corners, [[0, 1, 2]]).unwrap());
    let [first, second] = shapes.each_ref().map(|shape| shape.at(DVec3::ZERO).unwrap());
    for found in [first.proximity(&second).unwrap(), second.proximity(&first).unwrap()] {
        assert!(found.distance.abs() < 1e-5 && found.normal.is_normalized() && found.points[0].is_finite());
    }
}

#[test]
fn a_cylinder_against_the_edge_of_a_box_has_its_depth() {
    let (cylinder, cuboid) = (Shape::cylinder(0.5, 1.85).unwrap(), Shape::<D3>::cuboid([0.1, 1.5, 1.0]).unwrap());
    for z in [60.0, 0.0] {
        let (round, square) =
            (cylinder.at([10.97, 0.925, z + 1.02]).unwrap(), cuboid.at([11.5, 0.75, z + 0.5]).unwrap());
        for (a, b, sign) in [(square, round, 1.0), (round, square, -1.0)] {
            let found = a.contact(&b).unwrap();
            assert!(a.overlaps(&b));
            assert_near!(found.distance, -0.019584, 1e-6);
            assert_near!(found.normal * sign, DVec3::new(-0.99913, 0.0, 0.04163), 1e-4);
        }
    }
}

#[test]
fn a_shape_contains_its_surface_and_nothing_beyond() {
    let shape = Shape::<D3>::cylinder(1.0, 2.0).unwrap();
    let placed = shape.at([0.0, 5.0, 0.0]).unwrap();
    assert!(placed.contains([0.0, 5.0, 0.0]) && placed.contains([0.6, 6.0, 0.8]));
    assert!(!placed.contains([0.6, 6.0, 0.800001]) && !placed.contains([f64::NAN; 3]));
}
