//! Concave polygons. The oracle counts how often a ray crosses the outline.

use crate::random::{Random, for_seeds};
use muro_geometry::glam::DVec2;
use muro_geometry::{Primitive, Shape, ShapeKind};

fn sides(outline: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

fn is_inside(outline: &[DVec2], point: DVec2) -> bool {
    let crosses = |(a, b): &(DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    sides(outline).filter(crosses).count() % 2 == 1
}

/// A star, a comb on a lattice with points in the middle of its sides, or a spiral.
fn outline(random: &mut Random) -> Vec<DVec2> {
    let count = 3 + random.below(30) as u32;
    let mut points: Vec<DVec2> = match random.below(3) {
        0 => (0..count)
            .map(|step| DVec2::from_angle(6.2 * f64::from(step) / f64::from(count)) * random.between(0.5, 9.0))
            .collect(),
        1 => {
            let teeth = (0..count).flat_map(|x| {
                let height = 1.0 + random.below(3) as f64;
                [x, x + 1].map(|x| DVec2::new(f64::from(x), height))
            });
            teeth.chain((0..=count).rev().map(|x| DVec2::new(f64::from(x), 0.0))).collect()
        }
        _ => {
            let arm =
                |step: u32, out: f64| DVec2::from_angle(0.5 * f64::from(step)) * (1.0 + 0.25 * f64::from(step) + out);
            (0..count).map(|step| arm(step, 1.0)).chain((0..count).rev().map(|step| arm(step, 0.0))).collect()
        }
    };
    if random.below(2) == 0 {
        points.reverse();
    }
    let start = random.below(points.len());
    points.rotate_left(start);
    points
}

#[test]
fn the_parts_fill_the_polygon_exactly_once() {
    for_seeds(300, |random| {
        let outline = outline(random);
        let shape = Shape::polygon(outline.iter().copied()).unwrap();
        let area = sides(&outline).map(|(a, b)| 0.5 * a.perp_dot(b)).sum::<f64>().abs();
        assert!((shape.volume() - area).abs() < 1e-9 * area);
        let placed = shape.at([0.0, 0.0]).unwrap();
        for point in (0..100).map(|_| random.vector::<DVec2>(-9.0, 9.0)) {
            assert_eq!(placed.contains(point), is_inside(&outline, point));
        }
        // Hertel and Mehlhorn leave at most two diagonals for each reflex corner.
        let turn = |index: usize| {
            let [a, b, c] = [0, 1, 2].map(|offset| outline[(index + offset) % outline.len()]);
            (b - a).perp_dot(c - b)
        };
        let reflex = [1.0, -1.0].map(|sign| (0..outline.len()).filter(|&index| sign * turn(index) < 0.0).count());
        let mut parts = 0;
        shape.primitives([0.0, 0.0], |_, part| parts += usize::from(matches!(part, Primitive::Hull(_))));
        assert!((1..=2 * reflex[0].max(reflex[1]) + 1).contains(&parts));
    });
}

#[test]
fn a_convex_polygon_is_one_part_and_bad_ones_are_refused() {
    let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [1.0, 0.5], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]];
    assert_eq!(Shape::polygon(square).unwrap().kind(), ShapeKind::Convex);
    let code = |points: &[[f64; 2]]| Shape::polygon(points.iter().copied()).unwrap_err().code();
    assert_eq!(code(&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]), "POLYGON_NOT_SIMPLE");
    assert_eq!(code(&[[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 0.0], [0.0, 1.0]]), "POLYGON_NOT_SIMPLE");
    assert_eq!(code(&[[0.0, 0.0], [2.0, 0.0], [1.0, 0.0], [1.0, 1.0]]), "POLYGON_NOT_SIMPLE");
    for flat in [&[][..], &[[1.0, 1.0]], &[[0.0, 0.0], [1.0, 1.0], [3.0, 3.0]]] {
        assert_eq!(code(flat), "POLYGON_WITHOUT_AREA");
    }
    assert_eq!(code(&[[0.0, 0.0], [1.0, f64::NAN], [0.0, 1.0]]), "OUT_OF_RANGE");
    let circle = |count: u32| {
        (0..count).map(move |step| DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / f64::from(count)))
    };
    assert_eq!(Shape::polygon(circle(1001)).unwrap_err().code(), "TOO_MANY_POLYGON_POINTS");
    assert_eq!(Shape::polygon(circle(1000)).unwrap().kind(), ShapeKind::Convex);
}
