use muro::{D2, Dim, Shape};
use muro_audit::{Audit, Wall};

use crate::{in_both, room, slab, vector};

fn only_reachable_walls_thinner_than_a_step_are_listed<D: Dim>() {
    let mut walls = room::<D>([4.0; 3], &["x1"]);
    walls.extend([slab("thick", [4.0, -0.1, -0.1], [6.0, 4.1, 4.1]), slab("beyond", [8.0, 0.0, 0.0], [8.1, 4.0, 4.0])]);
    let thin = |speed| Audit::new(&walls, 0.25).tunnelling(speed, 60.0).run(vector::<D>([2.0; 3])).unwrap().thin_walls;
    assert!(thin(35.0).is_empty());
    let found = thin(37.0);
    let mut names: Vec<_> = found.iter().map(|wall| wall.wall.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["x0", "y0", "y1", "z0", "z1"][..2 * D::N - 1]);
    assert!(found.iter().all(|wall| (wall.thickness - 0.1).abs() < 0.01 && (wall.safe_speed - 36.0).abs() < 0.6));
}

in_both!(only_reachable_walls_thinner_than_a_step_are_listed);

#[test]
fn corners_are_listed_with_their_angles() {
    let walls = [Wall::<D2>::new("wedge", Shape::polyline([[0.0, 0.0], [12.0, 0.0], [12.0, 3.0]], true).unwrap())];
    let angles = |degrees: f64| -> Vec<_> {
        let report = Audit::new(&walls, 0.25).corners(degrees.to_radians()).run([10.0, 1.0]).unwrap();
        report.corners.iter().map(|corner| corner.angle.to_degrees().round()).collect()
    };
    assert_eq!([angles(10.0), angles(45.0), angles(100.0)], [vec![], vec![14.0], vec![14.0, 76.0, 90.0]]);
}
