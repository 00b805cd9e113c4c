//! Rays and straight casts.

use crate::models::{ALL, CONVEX, Model, Pair, Style};
use crate::oracle::{Solid, Space};
use crate::random::{Random, assert_near, for_seeds, in_both_dimensions};
use muro_geometry::glam::{DVec2, DVec3};
use muro_geometry::{D2, D3, Pose, Rotation, Shape, TileKind, Tiles, Vector};

in_both_dimensions! {
    casts_stop_at_the_first_touch: 1200,
    casts_match_parry: 1500,
    rays_at_shared_edges_and_corners_hit_with_a_face_normal: 300,
    a_resting_shape_slides_over_seams_and_stops_at_a_wall: 200,
}

fn casts_stop_at_the_first_touch<D: Space>(random: &mut Random) {
    let mut pair = Pair::<D>::any(random, ALL);
    let is_ray = random.below(5) == 0;
    if is_ray {
        pair.models[0] = Model::new(random, pair.style, 0);
    }
    assert_stops_at_the_first_touch(random, pair, is_ray);
}

/// A box and some triangles.
fn box_and_mesh(random: &mut Random, style: Style) -> Pair<D3> {
    let mut pair = Pair::<D3>::new(random, style, CONVEX);
    let kind = random.pick(&[6, 7]);
    pair.models = [Model::new(random, style, 2), Model::new(random, style, kind)];
    pair
}

#[test]
fn a_box_stops_at_its_first_touch_of_a_triangle() {
    for_seeds(1500, |random| {
        let style = Style::any(random);
        let pair = box_and_mesh(random, style);
        assert_stops_at_the_first_touch(random, pair, false);
    });
}

/// A box has a closed form against triangles, and a hull does not. On the lattice many casts only graze.
#[test]
fn a_box_meets_just_the_triangles_that_its_hull_does() {
    for_seeds(1500, |random| {
        let style = random.pick(&[Style::General, Style::Lattice, Style::Lattice]);
        let (pair, shift) = (box_and_mesh(random, style), style.vector::<DVec3>(random, -1.0, 1.0) * 4.0);
        let (cuboid, mesh) = (&pair.models[0].shape, pair.placed(1));
        let hull = Shape::hull(Solid::<D3>::cuboid(cuboid.bounds().min, cuboid.bounds().max).points).unwrap();
        let start = Pose::<D3> { position: pair.poses[0].position - shift, ..pair.poses[0] };
        let [found, expected] = [cuboid, &hull]
            .map(|shape| shape.at(start).unwrap().cast(shift, 20.0, &mesh).unwrap().map_or(20.0, |hit| hit.distance));
        assert_near!(found, expected, 100.0 * pair.tolerance(), pair);
    });
}

#[test]
fn a_box_that_lands_flat_touches_in_the_middle_of_its_face() {
    let floor = D3::facets(&[[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [0.0, 0.0, 9.0]].map(DVec3::from));
    let cuboid = Shape::<D3>::cuboid([1.0, 2.0, 0.5]).unwrap();
    let hit = cuboid.at([1.0, 4.0, -2.0]).unwrap().cast(-DVec3::Y, 9.0, &floor.at(DVec3::ZERO).unwrap());
    assert_near!(hit.unwrap().unwrap().point, DVec3::new(1.0, 0.0, -2.0), 1e-12);
}

fn assert_stops_at_the_first_touch<D: Space>(random: &mut Random, mut pair: Pair<D>, is_ray: bool) {
    let Some(direction) = pair.style.vector::<D::Vector>(random, -1.0, 1.0).unit() else { return };
    pair.poses[0].position -= direction * random.pick(&[0.0, 2.0, 4.0, 4.0]);
    let (a, b, length, tolerance) = (pair.placed(0), pair.placed(1), random.pick(&[0.5, 3.0, 20.0]), pair.tolerance());
    let hit = if is_ray { b.cast_ray(a.pose().position, direction, length) } else { a.cast(direction, length, &b) };
    let (hit, start) = (hit.unwrap(), a.proximity(&b).unwrap().distance);
    let free = hit.map_or(length, |hit| hit.distance);
    if start < -tolerance {
        return assert_eq!(free, 0.0, "{pair:?}");
    }
    if !pair.has_cylinder() && free > 0.0 {
        let clearance = pair.least(|a, b| a.swept(direction * free).distance(b));
        assert!(clearance >= -tolerance, "went {clearance:e} deep, {hit:?}: {pair:?}");
    }
    let Some(hit) = hit else { return };
    assert!(hit.distance <= length && (hit.distance == 0.0 || hit.normal.dot(direction) < 1e-6), "{hit:?}: {pair:?}");
    assert_near!(hit.normal.length(), 1.0, 1e-12);
    let error = pair.least(|a, b| {
        let (a, point) = (a.at(&Pose::at(direction * free)), hit.point - pair.origin);
        a.outside(point).max(b.outside(point)).max(if free > 0.0 { a.gap(b, -hit.normal).abs() } else { 0.0 })
    });
    assert!(error <= 100.0 * tolerance, "off by {error:e} from {start:e}: {pair:?}, {hit:?}");
}

fn casts_match_parry<D: Space>(random: &mut Random) {
    let mut pair = Pair::<D>::new(random, Style::General, CONVEX);
    let shift = random.direction::<D::Vector>() * 10.0;
    pair.poses[0].position -= shift * 0.7;
    let found = pair.placed(0).cast(shift, 10.0, &pair.placed(1)).unwrap().map_or(10.0, |hit| hit.distance);
    let (a, b) = (&pair.solids(0)[0], &pair.solids(1)[0]);
    let expected = D::parry_cast(a, shift, b).unwrap_or(1.0) * 10.0;
    // Parry stops a little short, which on a grazing course is a long way.
    let short = D::parry_distance(&a.at(&Pose::at(shift * ((found + expected) / 20.0))), b);
    assert!(
        (found - expected).abs() < 1e-3
            || (short < 1e-3 && a.at(&Pose::at(shift * ((found + expected) / 20.0))).distance(b) > -1e-3),
        "{found} for {expected}: {pair:?}"
    );
}

/// A closed room with its corners pulled about, and with mixed winding, duplicates and facets without area.
fn messy_room<D: Space>(random: &mut Random) -> Vec<D::Vector> {
    let tips: Vec<D::Vector> = (0..2 * D::N)
        .map(|i| D::Vector::axis(i / 2) * random.between(2.0, 9.0) * [1.0, -1.0][i % 2] + random.vector(-0.3, 0.3))
        .collect();
    let mut corners = Vec::new();
    for signs in 0..1 << D::N {
        let facet: Vec<_> = (0..D::N).map(|axis| tips[2 * axis + (signs >> axis & 1)]).collect();
        let middle = (facet[0] + facet[1]) * 0.5;
        let split = [[&[middle], &facet[1..]].concat(), [&[middle, facet[0]], &facet[2..]].concat()].concat();
        corners.extend(if random.below(2) == 0 { facet.repeat(1 + random.below(2)) } else { split });
    }
    corners
}

fn rays_at_shared_edges_and_corners_hit_with_a_face_normal<D: Space>(random: &mut Random) {
    let (corners, far) = (messy_room::<D>(random), random.pick(&[0.0, 10.0, 1e5]));
    let without_area = [vec![corners[0]; D::N], [corners[0], corners[0], corners[1]][..D::N].to_vec()].concat();
    let (shape, pose) = (D::facets(&[&corners[..], &without_area].concat()), Style::any(random).pose::<D>(random, far));
    for facet in corners.chunks(D::N) {
        let (edge, origin) = (random.below(D::N), pose.apply(random.vector(-0.2, 0.2)));
        let share = random.pick(&[0.0, 0.5, 1e-9, 0.37]);
        let aim = pose.apply(facet[edge] + (facet[(edge + 1) % D::N] - facet[edge]) * share) - origin;
        let hit = shape.at(pose).unwrap().cast_ray(origin, aim, f64::INFINITY).unwrap().expect("a leak");
        assert_near!(hit.distance, aim.length(), 1e-9 + 1e-11 * far);
        assert!(hit.normal.dot(aim) < 0.0);
        let met = corners.chunks(D::N).nth(hit.part as usize).expect("a facet with area");
        for &corner in met {
            assert_near!(pose.rotation.apply(corner - met[0]).dot(hit.normal), 0.0, 1e-8);
        }
    }
}

fn a_resting_shape_slides_over_seams_and_stops_at_a_wall<D: Space>(random: &mut Random) {
    let mut tiles = Tiles::<D>::new(D::Vector::splat(1.0)).unwrap();
    for coordinates in (-2..7).flat_map(|x| [[x, -1, 0], [x, -1, -1]]).chain([[6, 0, 0], [6, 0, -1]]) {
        let mut cell = D::Cell::default();
        cell.as_mut().copy_from_slice(&coordinates[..D::N]);
        tiles.set(cell, TileKind::SOLID).unwrap();
    }
    let corner = |x: i32, y: f64, z: f64| D::lower(DVec3::new(x.into(), y, z));
    let floor =
        (-2..6).flat_map(|x| [corner(x, 0.0, 0.0), corner(x + 1, 0.0, -1.0), corner(x + 1, 0.0, 1.0)][..D::N].to_vec());
    let wall = [corner(6, 2.0, 0.0), corner(6, 0.0, -2.0), corner(6, 0.0, 2.0)];
    let levels = [tiles.into(), D::facets(&floor.chain(wall[..D::N].iter().copied()).collect::<Vec<_>>())];
    let half = random.between(0.1, 0.5);
    let lying = Shape::capsule_between(D::Vector::axis(0) * -0.5, D::Vector::ZERO, half);
    let mover =
        [Shape::ball(half), Shape::cuboid(D::Vector::splat(2.0 * half)), lying][random.below(3)].clone().unwrap();
    let pose = Style::any(random).pose::<D>(random, 50.0);
    let (start, ahead) = (pose.compose(&Pose::at(corner(0, half, 0.0))), pose.rotation.apply(Vector::axis(0)));
    for level in &levels {
        let hit = mover.at(start).unwrap().cast(ahead, 10.0, &level.at(pose).unwrap()).unwrap().unwrap();
        assert_near!(hit.distance, 6.0 - half, 1e-9, mover);
        assert_near!(hit.normal, -ahead, 1e-5, mover);
    }
}

#[test]
fn a_ray_down_a_seam_between_tiles_hits() {
    let mut tiles = Tiles::<D2>::new([16.0, 16.0]).unwrap();
    (0..2).for_each(|x| tiles.set([x, -1], TileKind::SOLID).unwrap());
    let shape = Shape::from(tiles);
    let hit = shape.at([0.0, 0.0]).unwrap().cast_ray([16.0, 5.0], [0.0, -1.0], 5.0).unwrap().unwrap();
    assert_near!(hit.distance, 5.0, 1e-12);
    assert_eq!(hit.normal, DVec2::Y);
}

#[test]
fn a_box_falling_almost_straight_meets_a_long_segment() {
    let (cuboid, line) =
        (Shape::<D2>::cuboid([4.0, 4.0]).unwrap(), Shape::segments([[[1.0, 1.0], [124.0, 1.0]]]).unwrap());
    let (velocity, line) = (DVec2::new(0.0081385, -0.999966), line.at(DVec2::ZERO).unwrap());
    for x in [15.689464, 15.689465, 15.689466] {
        let hit = cuboid.at([x, 54.00709]).unwrap().cast(velocity, f64::INFINITY, &line).unwrap().unwrap();
        assert_near!(hit.distance / velocity.length(), 51.00709 / 0.999966, 1e-9);
        assert_near!(hit.normal, DVec2::Y, 1e-12);
    }
}

#[test]
fn a_ball_cast_at_a_box_of_any_size_goes_the_whole_way() {
    for_seeds(300, |random| {
        let half = random.pick(&[5.0, 50.0, 500.0]);
        let (ball, cuboid) = (Shape::<D3>::ball(0.5166).unwrap(), Shape::cuboid([2.0 * half; 3]).unwrap());
        let hull = Shape::hull(Solid::<D3>::cuboid(DVec3::splat(-half), DVec3::splat(half)).points).unwrap();
        let start = ball.at(random.vector::<DVec3>(-half, half).with_y(half + 2.0)).unwrap();
        for target in [cuboid, hull] {
            let hit = start.cast(-DVec3::Y, 100.0, &target.at(DVec3::ZERO).unwrap()).unwrap().unwrap();
            assert_near!(hit.distance, 1.4834, 1e-9);
        }
    });
}

#[test]
fn a_cylinder_barely_inside_a_capsule_hits_at_once() {
    let capsule = Shape::<D3>::capsule(7.19732189, 2.0 * (2.03114343 + 7.19732189)).unwrap();
    let cylinder = Shape::cylinder(0.4975, 0.6).unwrap();
    let (large, small) =
        (capsule.at(DVec3::ZERO).unwrap(), cylinder.at([-0.951660156, -2.09155273, -7.63574218]).unwrap());
    let shift = DVec3::new(0.00244140625, -0.0068359375, 0.0029296875);
    for (a, b, sign) in [(small, large, 1.0), (large, small, -1.0)] {
        let hit = a.cast(shift * sign, shift.length(), &b).unwrap().unwrap();
        assert_eq!(hit.distance, 0.0);
        assert_near!(hit.normal * sign, DVec3::new(-0.1237, 0.0, -0.9923), 1e-4);
        assert_near!(a.contact(&b).unwrap().distance, 0.0, 1e-4);
    }
}
