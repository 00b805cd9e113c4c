//! Finding a start, and doubting one.

use muro::d3::{DVec3, Shape};
use muro::{D2, D3};
use muro_audit::{Audit, Doubt, Gait, Wall};

use crate::{Random, flying_and_walking, room, seeds, slab};

/// A box of triangles that face outwards, or inwards. The first face is its bottom, and is left out of `skip`.
fn shell(name: &str, [min, max]: [[f64; 3]; 2], inwards: bool, skip: usize) -> Wall<D3> {
    let corners =
        (0..8).map(|bits: usize| [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] }));
    let faces = [[0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = faces.into_iter().skip(skip).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Wall::new(
        name,
        Shape::mesh(corners, triangles.map(|[a, b, c]| if inwards { [a, c, b] } else { [a, b, c] })).unwrap(),
    )
}

#[test]
fn the_start_is_in_the_hall_and_never_in_its_masonry_or_on_its_roof() {
    for seed in seeds(6) {
        let random = &mut Random(seed);
        // A block without a bottom takes up most of the floor, which runs on under it.
        let (x, height) = (random.between(12.0, 17.0), random.between(2.0, 5.9));
        let block = shell("block", [[0.5, 0.0, 0.5], [x, height, 19.5]], false, 1);
        let walls = [shell("hall", [[0.0; 3], [20.0, 6.0, 20.0]], true, 0), block];
        let audit = Audit::new(&walls, 0.4).height(1.8).walking(Gait::human(1.0));
        let start = audit.suggest_start().unwrap().unwrap();
        assert!(start.y < 6.0 && (start.x > x || start.y > height), "seed {seed}: {start}");
        assert_eq!(audit.doubts(Some(start)).unwrap(), []);
        assert_eq!(
            audit.doubts(Some(DVec3::new(5.0, 1.0, 9.0))).unwrap(),
            [Doubt::StartInsideSolid { wall: "block".into() }]
        );
    }
}

#[test]
fn a_sealed_hut_is_not_the_start_of_an_open_level() {
    for size in [4.0, 18.0] {
        let ground = slab::<D3>("ground", [-20.0, -1.0, -20.0], [20.0, 0.0, 20.0]);
        let walls = [vec![ground], room([size, 4.0, size], &["y0"])].concat();
        let start = Audit::new(&walls, 0.4).walking(Gait::human(1.0)).suggest_start().unwrap().unwrap();
        assert!(start.y < 1.0 && !(start.min_element() > 0.0 && start.max_element() < size), "{start}");
    }
}

#[test]
fn a_mesh_that_is_wound_both_ways_has_no_inside() {
    let walls = [Wall::new("room", Shape::room([0.0; 3], [8.0; 3]).unwrap())];
    for audit in flying_and_walking(&walls) {
        let start = audit.suggest_start().unwrap().unwrap();
        assert!(start.y < 1.0, "{start}");
        for place in [start, DVec3::splat(0.4), DVec3::splat(7.6)] {
            assert_eq!(audit.doubts(Some(place)).unwrap(), []);
        }
    }
}

#[test]
fn a_probe_in_other_units_than_the_level_is_doubted() {
    let doubts = |size: f64| {
        let walls = room::<D2>([size, 0.4 * size, 0.0], &[]);
        Audit::new(&walls, 0.4).height(1.8).walking(Gait::human(1.0)).doubts(None).unwrap()
    };
    assert_eq!(
        [1.0, 10.0, 50.0, 1000.0].map(doubts),
        [vec![Doubt::ProbeTooLarge], vec![], vec![], vec![Doubt::ProbeTooSmall]]
    );
}
