use muro::{D2, Dim, Vector};
use muro_audit::{Audit, Wall};

use crate::{in_both, pierced, room, slab, vector};

#[test]
fn a_gap_in_a_square_room_leaks_only_a_disc_that_fits() {
    let mut walls = room::<D2>([10.0; 3], &["x1"]);
    walls.extend(pierced("east", [[10.0, -0.1, 0.0], [10.1, 10.1, 0.0]], 0, [[0.0, 4.0, 0.0], [0.0, 4.7, 0.0]]));
    let report = Audit::new(&walls, 0.3).run([5.0, 5.0]).unwrap();
    let [leak] = &report.leaks[..] else { panic!("{} leaks", report.leaks.len()) };
    assert!(leak.position.distance([10.05, 4.35].into()) < 0.06, "{}", leak.position);
    assert!((leak.width - 0.7).abs() < 0.005, "{}", leak.width);
    assert_eq!(leak.walls, ["east"]);
    assert!(leak.route.path.last().unwrap().x > 10.4);
    let report = Audit::new(&walls, 0.4).run([5.0, 5.0]).unwrap();
    assert!(report.leaks.is_empty() && report.unproven.is_empty() && report.unexplored.is_none());
}

/// A wall across x with square windows, each given by its lower edge and its width.
fn windows<D: Dim>(x: f64, windows: &[(f64, f64)]) -> Vec<Wall<D>> {
    let mut floors: Vec<f64> = windows.iter().map(|window| window.0 - 0.01).chain([4.1]).collect();
    floors[0] = -0.1;
    let storey = |(span, &(low, width)): (&[f64], &(f64, f64))| {
        let hole = [[0.0, low, 1.5], [0.0, low + width, 1.5 + width]];
        pierced("windows", [[x, span[0], -0.1], [x + 0.1, span[1], 4.1]], 0, hole)
    };
    floors.windows(2).zip(windows).flat_map(storey).collect()
}

fn assert_leaks_at<D: Dim>(walls: &[Wall<D>], x: f64, expected: &[(f64, f64)]) {
    let report = Audit::new(walls, 0.25).run(vector::<D>([2.0; 3])).unwrap();
    let found: Vec<_> = report.leaks.iter().map(|leak| leak.position).collect();
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for &(low, width) in expected {
        let middle = vector::<D>([x, low + 0.5 * width, 1.5 + 0.5 * width]);
        assert!(found.iter().any(|&position| (position - middle).length() < 0.3), "{middle:?} is not in {found:?}");
    }
}

fn windows_side_by_side_are_a_leak_each<D: Dim>() {
    let openings = [(0.5, 0.58), (1.1, 0.58), (1.75, 1.4)];
    let mut walls = [room::<D>([4.0; 3], &["x1"]), windows(4.0, &openings)].concat();
    assert_leaks_at(&walls, 4.05, &openings);
    // With a post far off, the bounds are nowhere near the windows.
    walls.push(slab("post", [9.0; 3], [9.1; 3]));
    assert_leaks_at(&walls, 4.05, &openings);
}

fn a_narrow_inner_door_is_not_the_leak<D: Dim>() {
    let openings = [(0.4, 0.58), (2.0, 1.0)];
    let walls = [room::<D>([8.0, 4.0, 4.0], &["x1"]), windows(4.0, &[(1.0, 0.58)]), windows(8.0, &openings)].concat();
    assert_leaks_at(&walls, 8.05, &openings);
}

fn a_hole_in_a_room_that_cannot_be_reached_is_no_leak<D: Dim>() {
    let walls = [room::<D>([8.0, 4.0, 4.0], &["x1"]), windows(4.0, &[(1.0, 0.49)]), windows(8.0, &[(1.0, 1.0)])];
    assert_leaks_at(&walls.concat(), 8.05, &[]);
}

fn a_missing_lid_is_one_leak<D: Dim>() {
    let report = Audit::new(&room::<D>([4.0; 3], &["y1"]), 0.25).run(vector::<D>([1.0, 0.25, 1.0])).unwrap();
    assert_eq!(report.leaks.len(), 1);
    assert!((report.leaks[0].position - vector::<D>([2.0, 4.0, 2.0])).length() < 1.0, "{:?}", report.leaks[0].position);
}

fn a_capsule_needs_height_as_well_as_width<D: Dim>() {
    let walls = [room::<D>([4.0; 3], &["x1"]), windows(4.0, &[(1.0, 1.15)])].concat();
    let leaks = |height| Audit::new(&walls, 0.3).height(height).run(vector::<D>([2.0; 3])).unwrap().leaks.len();
    assert_eq!([leaks(1.0), leaks(1.16)], [1, 0]);
}

fn a_one_way_lid_leaks_only_from_its_open_side<D: Dim>() {
    let leaks = |side: f64| {
        let mut walls = room::<D>([4.0; 3], &["y1"]);
        walls.push(slab("lid", [-0.1, 4.0, -0.1], [4.1; 3]).one_way(D::Vector::axis(1) * side));
        let report = Audit::new(&walls, 0.3).run(vector::<D>([2.0; 3])).unwrap();
        report.leaks.len()
    };
    assert_eq!([leaks(1.0), leaks(-1.0)], [1, 0]);
}

fn the_sky_over_a_yard_is_the_leak_and_not_its_gates<D: Dim>() {
    let mut walls = [room::<D>([12.0, 4.0, 4.0], &["y1"]), windows(4.0, &[(0.1, 1.8), (2.0, 1.8)])].concat();
    walls.push(slab("roof", [-0.1, 4.0, -0.1], [4.1; 3]));
    let report = Audit::new(&walls, 0.2).run(vector::<D>([2.0; 3])).unwrap();
    let [leak] = &report.leaks[..] else { panic!("{} leaks", report.leaks.len()) };
    assert!(leak.position.at(0) > 5.0 && leak.position.at(1) > 3.0, "{:?}", leak.position);
}

in_both!(
    the_sky_over_a_yard_is_the_leak_and_not_its_gates,
    windows_side_by_side_are_a_leak_each,
    a_narrow_inner_door_is_not_the_leak,
    a_hole_in_a_room_that_cannot_be_reached_is_no_leak,
    a_missing_lid_is_one_leak,
    a_capsule_needs_height_as_well_as_width,
    a_one_way_lid_leaks_only_from_its_open_side
);
