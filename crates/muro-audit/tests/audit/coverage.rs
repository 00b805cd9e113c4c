//! How much of a level a search reaches.

use muro::{D2, Dim, Vector};
use muro_audit::Audit;

use crate::{Random, flying_and_walking, in_both, pierced, room, seeds, slab, vector};

fn a_sealed_room_is_missing_from_the_floor_and_the_landmarks<D: Dim>() {
    let walls = [room::<D>([12.0, 3.0, 4.0], &[]), vec![slab("partition", [8.0, 0.0, 0.0], [8.1, 3.0, 4.0])]].concat();
    let landmarks = [[7.9, 0.0, 2.0], [8.2, 0.0, 2.0], [1.0, 1.2, 1.0]].map(vector::<D>);
    for audit in flying_and_walking(&walls) {
        assert!(audit.run(vector::<D>([1.0; 3])).unwrap().coverage.is_none());
        let coverage = audit.coverage(&landmarks).run(vector::<D>([1.0; 3])).unwrap().coverage.unwrap();
        let share = coverage.indoor_floor_reached().unwrap();
        assert!((share - 7.4 / (7.4 + 3.3)).abs() < 0.03, "{share}");
        assert_eq!(coverage.missed, [1]);
    }
}

fn flight_gets_through_a_door_that_is_43_percent_wider_than_the_probe<D: Dim>() {
    for seed in seeds(if D::N == 2 { 60 } else { 4 }) {
        let random = &mut Random(seed);
        let (x, thickness) = (random.between(2.0, 3.0), random.between(0.01, 3.0));
        let corner = [0.0, random.between(0.1, 1.8), random.between(0.1, 1.8)];
        let reaches = |width: f64| {
            let partition = [[x, -0.1, -0.1], [x + thickness, 3.1, 3.1]];
            let door = pierced("partition", partition, 0, [corner, corner.map(|low| low + width)]);
            let walls = [room::<D>([9.0, 3.0, 3.0], &[]), door].concat();
            let report = Audit::new(&walls, 0.35).run(vector::<D>([1.0; 3])).unwrap();
            assert!(report.leaks.is_empty());
            report.reachable.iter().any(|cell| cell.min.at(0) > 7.0)
        };
        assert_eq!([1.0, 0.69].map(reaches), [true, false], "seed {seed}");
    }
}

in_both!(
    a_sealed_room_is_missing_from_the_floor_and_the_landmarks,
    flight_gets_through_a_door_that_is_43_percent_wider_than_the_probe
);

#[test]
fn a_one_way_platform_is_floor() {
    let mut walls = room::<D2>([10.0, 8.0, 0.0], &[]);
    walls.push(slab("shelf", [0.0, 4.0, 0.0], [10.0, 4.1, 0.0]).one_way([0.0, 1.0]));
    let [_, walking] = flying_and_walking(&walls);
    let coverage = walking.coverage(&[]).run([1.0, 1.0]).unwrap().coverage.unwrap();
    assert!((coverage.indoor_floor_reached().unwrap() - 0.5).abs() < 0.03);
}
