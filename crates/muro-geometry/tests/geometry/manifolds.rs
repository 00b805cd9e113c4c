//! The points at which touching pieces bear on each other.

use crate::models::{CONVEX, Pair, Style};
use crate::oracle::{Solid, Space};
use crate::random::{Random, assert_near, in_both_dimensions};
use muro_geometry::raw::{manifold, separation};
use muro_geometry::{Pose, Shape, Vector};

in_both_dimensions! {
    every_point_lies_between_both_and_the_deepest_has_the_separation: 3000,
    a_lying_shape_rests_on_its_corners: 200,
}

const MARGIN: f64 = 0.005;

fn every_point_lies_between_both_and_the_deepest_has_the_separation<D: Space>(random: &mut Random) {
    let mut pair = Pair::<D>::any(random, CONVEX);
    pair.move_to(random.pick(&[-0.003, -1e-4, 0.0, 0.002]));
    pair.models[0].shape.for_each_piece(&pair.placed(0).pose(), &mut |a| {
        pair.models[1].shape.for_each_piece(&pair.placed(1).pose(), &mut |b| {
            let apart = separation(&a.piece, &b.piece);
            let points = manifold(&a.piece, &b.piece, &apart, MARGIN);
            let deepest = points.iter().map(|point| point.gap).fold(f64::MAX, f64::min);
            assert_near!(deepest, apart.distance, 0.01 * MARGIN + pair.tolerance(), pair);
            for point in points {
                let position = point.position - pair.origin;
                let outside = pair.least(|a, b| a.outside(position).max(b.outside(position)));
                assert!(point.gap <= MARGIN && outside <= MARGIN, "{point:?} is {outside} outside: {pair:?}");
            }
        });
    });
}

fn a_lying_shape_rests_on_its_corners<D: Space>(random: &mut Random) {
    let (half, up): (D::Vector, _) = (random.vector(0.1, 1.0), D::Vector::axis(1));
    let corners = Solid::<D>::cuboid(-half, half).points;
    let feet: Vec<_> = corners.iter().filter(|corner| corner.at(1) < 0.0).map(|corner| corner.across(up)).collect();
    let end = half.across(up);
    let movers = [
        (Shape::cuboid(half * 2.0), feet.clone()),
        (Shape::hull(corners), feet),
        (Shape::capsule_between(-end, end, half.at(1)), vec![-end, end]),
    ];
    let (low, high) = (D::Vector::splat(-5.0), D::Vector::splat(5.0).across(up));
    let facet = [[-9.0, 0.0, -5.0], [9.0, 0.0, -5.0], [0.0, 0.0, 9.0]].map(|corner| D::lower(corner.into()));
    let floors =
        [Shape::aabb(low, high), Shape::hull(Solid::<D>::cuboid(low, high).points), Ok(D::facets(&facet[..D::N]))];
    let ((mover, feet), floor) = (&movers[random.below(3)], floors[random.below(3)].clone().unwrap());
    let (pose, gap) = (Style::any(random).pose::<D>(random, 10.0), random.pick(&[-0.001, 0.0, 0.001]));
    let lying = mover.as_ref().unwrap().parts()[0].at(&pose.compose(&Pose::at(up * (half.at(1) + gap))));
    floor.for_each_piece(&pose, &mut |found| {
        for (a, b) in [(&lying, &found.piece), (&found.piece, &lying)] {
            let points = manifold(a, b, &separation(a, b), MARGIN);
            assert_eq!(points.len(), feet.len(), "{a:?} on {b:?}");
            for &foot in feet {
                let expected = pose.apply(foot + up * (gap / 2.0));
                assert!(
                    points.iter().any(|point| (point.position - expected).length() + (point.gap - gap).abs() < 1e-9)
                );
            }
        }
    });
}
