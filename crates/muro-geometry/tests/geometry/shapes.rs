//! Hulls, erosion, mass, and bad input.

use crate::models::{Model, Style};
use crate::oracle::Space;
use crate::random::{Random, assert_near, in_both_dimensions};
use muro_geometry::glam::{DMat3, DQuat, DVec3};
use muro_geometry::raw::Core;
use muro_geometry::{D2, D3, GeometryError, Pose, Rotation, Shape, TileKind, Tiles, Vector};

in_both_dimensions! {
    a_hull_holds_its_points_and_erodes_evenly: 300,
    moments_match_sampling: 12,
}

/// Lattices with duplicates, round clouds and slabs; some turned and then rounded as a model file would.
fn cloud<D: Space>(random: &mut Random) -> Vec<D::Vector> {
    let (kind, count, single) = (random.below(4), random.pick(&[8, 20, 60]), random.below(2) == 0);
    let pose = Style::any(random).pose::<D>(random, 3.0);
    let mut point = |i: usize| match kind {
        _ if i <= D::N => D::Vector::axis(i) * if kind == 3 && i == 0 { 0.02 } else { 1.0 },
        0 => Style::Lattice.vector(random, -1.2, 1.2),
        1 => random.direction(),
        2 => random.vector(-1.0, 1.0),
        _ => random.vector::<D::Vector>(-1.0, 1.0) * D::Vector::from_fn(|axis| if axis == 0 { 0.02 } else { 5.0 }),
    };
    let round = |point: D::Vector| if single { Vector::from_fn(|axis| (point.at(axis) as f32).into()) } else { point };
    (0..count).map(|i| round(pose.apply(point(i)))).collect()
}

fn a_hull_holds_its_points_and_erodes_evenly<D: Space>(random: &mut Random) {
    let points = cloud::<D>(random);
    let shape = Shape::<D>::hull(points.iter().copied()).unwrap();
    let part = &shape.parts()[0];
    let Core::Hull(hull, _) = &part.core else { panic!("not a hull") };
    let depth = part.inradius() * random.pick(&[1e-3, 0.05, 0.5, 0.9]);
    let (eroded, slack) = (part.eroded(depth), 1e-5 * shape.bounds().half().length());
    let normals = hull.faces.iter().map(|face| face.normal);
    for direction in normals.chain((0..40).map(|_| random.direction())) {
        let reach = points.iter().map(|point| point.dot(direction)).fold(f64::MIN, f64::max);
        assert_near!(part.reach(direction), reach, slack);
        let beyond = eroded.reach(direction) + depth - reach;
        assert!(beyond <= slack, "sticks out by {beyond:e} at a depth of {depth}");
    }
    // A point that is deep enough under every face stays in, so no face moved too far.
    let inner = Shape::from_parts(vec![eroded]).unwrap();
    for _ in 0..20 {
        let direction: D::Vector = random.direction();
        let room = |normal: D::Vector| part.reach(normal) - part.centre().dot(normal) - depth - slack;
        let exits = hull.faces.iter().filter(|face| face.normal.dot(direction) > 0.0);
        let length = exits.map(|face| room(face.normal) / face.normal.dot(direction)).fold(f64::MAX, f64::min);
        assert!(inner.at(Pose::IDENTITY).unwrap().contains(part.centre() + direction * length), "eroded too far");
    }
}

fn moments_match_sampling<D: Space>(random: &mut Random) {
    let kinds = [1 + random.below(5), 1 + random.below(5)];
    let members =
        kinds.map(|kind| (Model::<D>::new(random, Style::General, kind).shape, Style::General.pose(random, 1.0)));
    let (moments, mut samples) = (Shape::compound(members.clone()).unwrap().moments(), Vec::new());
    for (shape, pose) in &members {
        let (placed, bounds) = (shape.at(Pose::IDENTITY).unwrap(), shape.bounds());
        let weight = (0..D::N).map(|axis| 2.0 * bounds.half().at(axis)).product::<f64>() / 8000.0;
        // Multiples of these irrationals fill a cube evenly.
        let steps = [0.819_172_513_396_164, 0.671_043_606_703_789, 0.549_700_477_901_97];
        let share = |i: u32| D::Vector::from_fn(|axis| (f64::from(i) * steps[axis]).fract());
        let inside = (0..8000).map(|i| bounds.min + share(i) * bounds.half() * 2.0).filter(|&at| placed.contains(at));
        samples.extend(inside.map(|point| (D::lift(pose.apply(point)), weight)));
    }
    let volume: f64 = samples.iter().map(|sample| sample.1).sum();
    let centroid = samples.iter().map(|&(point, weight)| point * weight).sum::<DVec3>() / volume;
    let about =
        |arm: DVec3| DMat3::IDENTITY * arm.length_squared() - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
    let inertia = samples.iter().map(|&(point, weight)| about(point - centroid) * weight).sum::<DMat3>() / volume;
    assert_near!(moments.volume / volume, 1.0, 0.04);
    assert_near!(moments.centroid, centroid, 0.03);
    assert!(moments.inertia().abs_diff_eq(inertia, 0.04 * inertia.z_axis.z), "{moments:?} for {inertia}");
}

#[test]
fn a_turned_cube_saved_in_single_precision_has_six_faces() {
    let turn = DQuat::from_radians(DVec3::new(0.3, 0.7, 1.1));
    let lattice = (0..27).map(|i| turn.apply(DVec3::new((i % 3).into(), (i / 3 % 3).into(), (i / 9).into())).as_vec3());
    let shape = Shape::<D3>::hull(lattice).unwrap();
    assert!(matches!(&shape.parts()[0].core, Core::Hull(hull, _) if hull.faces.len() == 6));
    assert_near!(shape.volume(), 8.0, 1e-5);
}

#[test]
fn bad_shapes_get_errors_that_name_the_cause() {
    use GeometryError::*;
    let error = |made: Result<Shape<D3>, GeometryError>| made.unwrap_err();
    assert!(matches!(error(Shape::ball(0.0)), NotPositive { what: "radius", value: 0.0, .. }));
    assert!(matches!(error(Shape::cuboid([1.0, -2.0, 1.0])), NotPositive { what: "size", value: -2.0, .. }));
    assert!(matches!(error(Shape::cylinder(1.0, f64::NAN)), OutOfRange { what: "height", .. }));
    assert!(matches!(error(Shape::capsule(1.0, 1.9)), Invalid(_)));
    assert!(matches!(error(Shape::ball(1e10).unwrap().scaled(1e10)), OutOfRange { .. }));
    assert!(matches!(error(Shape::mesh([[0.0; 3]], [[0, 0, 1]])), BadIndex { triangle: 0, index: 1, vertices: 1, .. }));
    let mut shelves = muro_geometry::Tiles::<D3>::new([1.0; 3]).unwrap();
    let shelf = shelves.add_one_way_kind(&Shape::cuboid([1.0; 3]).unwrap(), DVec3::Y).unwrap();
    shelves.set([0; 3], shelf).unwrap();
    assert!(error(Shape::from(shelves).scaled(2.0)).to_string().contains("one-way"));
    assert_eq!(error(Shape::mesh([[0.0; 3]], [])), Empty("the mesh"));
    assert_eq!(error(Shape::compound(Vec::<(_, DVec3)>::new())), Empty("the compound"));
    assert!(matches!(error(Shape::<D3>::height_field(&[0.0; 5], 2, [1.0, 1.0])), Invalid(_)));
    assert!(matches!(error(Shape::<D3>::height_field(&[], 0, [1.0, 1.0])), Invalid(_)));
    let square = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::X + DVec3::Y];
    for count in 0..=4 {
        assert_eq!(error(Shape::hull(square[..count].iter().copied())), FlatHull);
        assert_eq!(Shape::<D2>::hull((0..count).map(|i| [i as f64; 2])).unwrap_err(), FlatHull);
    }
    assert_eq!(Shape::polyline([[0.0, 0.0]], true).unwrap_err(), Empty("the polyline"));
    let mut tiles = Tiles::<D3>::new([1.0; 3]).unwrap();
    assert!(
        tiles.set([i32::MAX, 0, 0], TileKind::SOLID).is_err() && tiles.set([0; 3], TileKind::from_index(9)).is_err()
    );
    assert_eq!(tiles.cells().count(), 0);
}

#[test]
fn bad_queries_get_errors_that_name_the_cause() {
    use GeometryError::*;
    let ball = Shape::<D3>::ball(1.0).unwrap();
    let placed = ball.at(DVec3::ZERO).unwrap();
    assert!(matches!(ball.at([f64::NAN; 3]), Err(OutOfRange { what: "position", .. })));
    assert_eq!(ball.at(Pose::new(DVec3::ZERO, DQuat::from_array([0.0; 4]))).unwrap_err(), Zero("rotation"));
    assert_eq!(placed.cast_ray(DVec3::X, DVec3::ZERO, 1.0), Ok(None));
    assert!(matches!(placed.cast(DVec3::X, -1.0, &placed), Err(Negative { what: "max distance", value: -1.0, .. })));
    assert!(matches!(placed.cast_ray(DVec3::X, DVec3::X, f64::NAN), Err(OutOfRange { what: "max distance", .. })));
    assert!(matches!(placed.moving(DVec3::X, DVec3::INFINITY), Err(OutOfRange { what: "turn", .. })));
}

#[test]
fn a_grid_without_tiles_meets_nothing() {
    let (grid, point) = (Shape::from(Tiles::<D2>::new([1.0, 1.0]).unwrap()), Shape::point());
    let (grid, point) = (grid.at([0.0, 0.0]).unwrap(), point.at([0.0, 0.0]).unwrap());
    assert_eq!((grid.proximity(&point), grid.cast_ray([-1.0, 0.0], [1.0, 0.0], f64::INFINITY)), (None, Ok(None)));
}
