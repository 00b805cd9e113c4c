use muro::{Dim, Vector};
use muro_audit::{Audit, Gait, Report, Wall};

use crate::{Random, in_both, pierced, room, seeds, slab, vector};

const YARD: [f64; 3] = [8.0, 5.0, 4.0];
const FLOOR: [[f64; 3]; 2] = [[-0.1; 3], [8.1, 0.0, 4.1]];

fn walk_with<D: Dim>(walls: &[Wall<D>], jump_height: f64) -> Report<D> {
    let mut gait = Gait::human(1.0);
    gait.jump_height = jump_height;
    let report = Audit::new(walls, 0.4).height(1.8).walking(gait).run(vector::<D>([1.0; 3])).unwrap();
    assert!(report.unproven.is_empty() && report.unexplored.is_none());
    assert!(report.leaks.iter().all(|leak| leak.route.path.last().unwrap().at(1) < report.bounds.min.at(1)));
    report
}

fn walk<D: Dim>(walls: &[Wall<D>]) -> Report<D> {
    walk_with(walls, 1.0)
}

fn a_hole_in_the_floor_leaks_only_a_walker_that_fits<D: Dim>() {
    for seed in seeds(if D::N == 2 { 30 } else { 4 }) {
        let random = &mut Random(seed);
        let (x, z, thickness) = (random.between(2.0, 6.5), random.between(0.1, 2.9), random.between(0.01, 3.0));
        let leaks = |width: f64| {
            let floor =
                pierced("floor", [[-0.1, -thickness, -0.1], FLOOR[1]], 1, [[x, 0.0, z], [x + width, 0.0, z + width]]);
            walk::<D>(&[room(YARD, &["y0", "y1"]), floor].concat()).leaks
        };
        assert!(leaks(0.78).is_empty(), "seed {seed}");
        let found = leaks(0.92);
        assert_eq!(found.len(), 1, "seed {seed}");
        assert!((found[0].position - vector::<D>([x + 0.46, 0.5, z + 0.46])).length() < 0.5, "seed {seed}");
    }
}

fn a_window_leaks_only_if_a_jump_gets_up_to_it<D: Dim>() {
    // With seed 21 in 3D, one fall brushes along the outside of the wall to its far end.
    for seed in seeds(if D::N == 2 { 10 } else { 3 }).chain([21]) {
        let random = &mut Random(seed);
        let (sill, z) = (random.between(0.5, 0.95), random.between(0.1, 2.9));
        let window =
            pierced("east", [[8.0, -0.1, -0.1], [8.1, 5.0, 4.1]], 0, [[0.0, sill, z], [0.0, sill + 2.07, z + 0.92]]);
        let walls = [room::<D>(YARD, &["x1", "y1"]), window].concat();
        assert!(walk_with(&walls, 0.0).leaks.is_empty(), "seed {seed}");
        let found = walk(&walls).leaks;
        assert_eq!(found.len(), 1, "seed {seed}");
        assert!((found[0].position - vector::<D>([8.1, sill + 0.9, z + 0.46])).length() < 0.7, "seed {seed}");
    }
}

fn each_gap_is_one_leak_however_wide<D: Dim>() {
    let floors =
        [[-0.1, 2.0], [4.5, 6.5], [7.6, 8.1]].map(|[from, to]| slab("floor", [from, -0.1, -0.1], [to, 0.0, 4.1]));
    let report = walk::<D>(&[room(YARD, &["y0", "y1"]), floors.to_vec()].concat());
    let mut places: Vec<_> = report.leaks.iter().map(|leak| leak.position.at(0)).collect();
    places.sort_by(f64::total_cmp);
    assert!(matches!(places[..], [2.0..4.5, 6.5..7.6]), "{places:?}");
}

fn platforms_lead_over_a_wall_that_a_jump_does_not_clear<D: Dim>() {
    let mut walls = room::<D>([8.0, 3.4, 4.0], &["y1"]);
    assert!(walk(&walls).leaks.is_empty());
    for (x, top) in [(2.0, 0.9), (4.2, 1.8), (6.4, 2.7)] {
        walls.push(slab("platform", [x, top - 0.1, 1.7], [x + 0.5, top, 2.2]));
    }
    assert!(!walk(&walls).leaks.is_empty());
}

fn a_pit_is_a_trap_only_if_no_jump_gets_out<D: Dim>() {
    let mut walls = room::<D>(YARD, &["y0", "y1"]);
    walls.extend(pierced("floor", [[-0.1, -2.0, -0.1], FLOOR[1]], 1, [[4.0, 0.0, 1.0], [6.0, 0.0, 3.0]]));
    walls.push(slab("pit", [3.9, -2.1, 0.9], [6.1, -2.0, 3.1]));
    let report = walk(&walls);
    assert!(report.leaks.is_empty());
    let [trap] = &report.traps[..] else { panic!("{} traps", report.traps.len()) };
    assert!((trap.position.at(1) + 1.1).abs() < 0.02 && trap.walls.contains(&"pit".into()));
    assert_eq!(trap.route.path.last(), Some(&trap.position));
    assert!(walk_with(&walls, 2.1).traps.is_empty());
}

fn a_start_over_a_hole_is_a_leak<D: Dim>() {
    let report = walk::<D>(&[room(YARD, &["y0"]), pierced("floor", FLOOR, 1, [[0.5; 3], [1.5; 3]])].concat());
    assert!(matches!(&report.leaks[..], [leak] if leak.walls == ["floor"]));
}

in_both!(
    a_start_over_a_hole_is_a_leak,
    a_hole_in_the_floor_leaks_only_a_walker_that_fits,
    a_window_leaks_only_if_a_jump_gets_up_to_it,
    each_gap_is_one_leak_however_wide,
    platforms_lead_over_a_wall_that_a_jump_does_not_clear,
    a_pit_is_a_trap_only_if_no_jump_gets_out
);
