//! Shapes scaled by axis, and the primitives that they are read as.

use crate::random::{Random, in_both_dimensions};
use muro_geometry::glam::{DQuat, DVec3};
use muro_geometry::{D2, D3, Dim, Pose, Primitive, Rotation, Shape, TileKind, Tiles, Vector};

in_both_dimensions!(a_point_is_in_the_stretched_shape_if_it_was_in_the_plain_one: 200);

fn a_point_is_in_the_stretched_shape_if_it_was_in_the_plain_one<D: Dim>(random: &mut Random) {
    let mut tiles = Tiles::<D>::new(random.vector::<D::Vector>(0.3, 0.6)).unwrap();
    let corner = tiles.add_kind(&Shape::aabb(D::Vector::ZERO, D::Vector::splat(0.2)).unwrap()).unwrap();
    for kind in [corner, TileKind::SOLID, corner] {
        tiles.set(tiles.cell_at(random.vector::<D::Vector>(-1.0, 1.0)), kind).unwrap();
    }
    let (shape, slack) = match random.below(5) {
        0 => (Shape::ball(0.8).unwrap(), 0.025),
        1 => (Shape::capsule(0.5, 2.0).unwrap(), 0.025),
        2 => (Shape::cuboid(random.vector::<D::Vector>(0.5, 2.0)).unwrap(), 1e-9),
        3 => (Shape::hull((0..8).map(|_| random.vector::<D::Vector>(-1.0, 1.0))).unwrap(), 1e-9),
        _ => (tiles.into(), 1e-9),
    };
    let pose = Pose::new(random.vector::<D::Vector>(-0.3, 0.3), D::Rotation::from_radians(random.vector(-2.0, 2.0)));
    let shape =
        if shape.tiles().is_none() && random.below(2) == 0 { Shape::compound([(shape, pose)]).unwrap() } else { shape };
    let even = random.below(2) == 0;
    let factors = D::Vector::from_fn(|_| random.pick(&[-1.0, 1.0]) * if even { 1.5 } else { random.between(0.3, 3.0) });
    let stretched = shape.scaled_by(factors).unwrap();
    assert_eq!(stretched.kind(), shape.kind());
    let (plain, stretched, dot) =
        (shape.at(Pose::IDENTITY).unwrap(), stretched.at(Pose::IDENTITY).unwrap(), Shape::point());
    for point in (0..200).map(|_| random.vector::<D::Vector>(-1.2, 1.2)) {
        let distance = plain.proximity(&dot.at(Pose::at(point)).unwrap()).unwrap().distance;
        let slack = if even { 1e-9 } else { slack * 0.8 };
        assert!(
            (-slack..1e-9).contains(&distance) || stretched.contains(point * factors) == (distance < 0.0),
            "{distance}"
        );
    }
}

#[test]
fn what_can_stay_exact_does() {
    let only = |shape: Shape<D3>| {
        let mut text = String::new();
        shape.primitives([0.0; 3], |_, part| match part {
            Primitive::Cylinder { ends, radius, .. } => text = format!("cylinder {} {radius}", ends[1].y.abs()),
            Primitive::Cuboid { size, pose, .. } => text = format!("box {size} {}", pose.position),
            Primitive::Hull(hull) => text = format!("hull {} {}", hull.corners().len(), hull.faces().len()),
            _ => {}
        });
        text
    };
    let can = Shape::cylinder(1.0, 2.0).unwrap();
    assert_eq!(only(can.scaled_by([2.0, 3.0, -2.0]).unwrap()), "cylinder 3 2");
    assert_eq!(only(can.scaled_by([2.0, 1.0, 1.0]).unwrap()), "hull 64 34");
    assert_eq!(
        only(Shape::aabb([0.0; 3], [1.0, 2.0, 3.0]).unwrap().mirrored(0).unwrap()),
        "box [1, 2, 3] [-0.5, 1, 1.5]"
    );
    assert_eq!(can.scaled_by([1.0, 0.0, 1.0]).unwrap_err().field().as_deref(), Some("scale"));
    assert_eq!(Shape::<D2>::point().mirrored(2).unwrap_err().code(), "NO_SUCH_MIRRORED_AXIS");

    let mut tiles = Tiles::<D2>::new([1.0, 1.0]).unwrap();
    let shelf = tiles.add_one_way_kind(&Shape::aabb([0.0, 0.9], [1.0, 1.0]).unwrap(), [0.0, 1.0]).unwrap();
    tiles.set([2, 3], shelf).unwrap();
    let flipped = Shape::from(tiles).mirrored(1).unwrap();
    assert_eq!(
        flipped.tiles().map(|tiles| (tiles.get([2, -4]), tiles.one_way(shelf))),
        Some((shelf, Some([0.0, -1.0].into())))
    );
}

#[test]
fn a_turned_box_and_a_hull_read_back_as_they_were_made() {
    let pose = Pose::new([1.0, 2.0, 3.0], DQuat::from_scaled_axis(DVec3::new(0.3, -2.0, 1.0)));
    let points = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let parts = [Shape::<D3>::cuboid([1.0, 2.0, 3.0]).unwrap(), Shape::hull(points).unwrap()];
    let mut seen = Vec::new();
    Shape::compound(parts.map(|part| (part, pose))).unwrap().primitives([0.0; 3], |number, part| {
        seen.push(number);
        match part {
            Primitive::Cuboid { pose: own, .. } => {
                assert!(own.apply(DVec3::ONE).distance(pose.apply(DVec3::ONE)) < 1e-12)
            }
            Primitive::Hull(hull) => {
                let corners: Vec<_> = hull.corners().collect();
                let volume = |face: &[u32]| {
                    let [a, b, c] = [0, 1, 2].map(|index| corners[face[index] as usize]);
                    a.dot(b.cross(c)) / 6.0
                };
                assert!((hull.faces().map(volume).sum::<f64>() - 1.0 / 6.0).abs() < 1e-12);
            }
            other => panic!("{other:?}"),
        }
    });
    assert_eq!(seen, [0, 1]);
}
