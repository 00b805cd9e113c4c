//! What counts as a finding: regions, kill volumes and gratings.

use muro::{Aabb, Dim, Vector};
use muro_audit::{AuditError, Wall};

use crate::{flying_and_walking, in_both, pierced, room, slab, vector};

/// A closed hall with holes of 0.8 in its floor, which begin at these places along x.
fn hall<D: Dim>(holes: &[f64]) -> Vec<Wall<D>> {
    let mut edges: Vec<f64> = holes.iter().map(|x| x - 0.01).chain([14.1]).collect();
    edges[0] = -0.1;
    let floor = |(span, &x): (&[f64], &f64)| {
        pierced("floor", [[span[0], -0.1, -0.1], [span[1], 0.0, 3.1]], 1, [[x, 0.0, 1.0], [x + 0.8, 0.0, 1.8]])
    };
    room([14.0, 3.0, 3.0], &["y0"]).into_iter().chain(edges.windows(2).zip(holes).flat_map(floor)).collect()
}

fn a_region_keeps_its_own_leaks_and_its_border_is_none<D: Dim>() {
    let mut walls = hall::<D>(&[3.0, 11.0]);
    // The level's bounds then lie far below the region.
    walls.push(slab("post", [-1.0, -9.0, -1.0], [-0.9, -8.9, -0.9]));
    for audit in flying_and_walking(&walls) {
        let within = |end: f64| audit.region(Aabb::new(vector::<D>([-0.5, -1.5, -0.5]), vector::<D>([end, 3.5, 3.5])));
        let leaks = |end: f64| {
            let report = within(end).run(vector::<D>([1.0; 3])).unwrap();
            assert!(report.traps.is_empty() && report.unproven.is_empty());
            assert!(
                report
                    .leaks
                    .iter()
                    .all(|leak| !report.bounds.contains(&Aabb::of_points(leak.route.path.last().copied())))
            );
            report.leaks.len()
        };
        assert_eq!([2.0, 8.0, 15.0].map(leaks), [0, 1, 2]);
        assert_eq!(within(2.0).run(vector::<D>([6.0, 1.0, 1.0])), Err(AuditError::StartOutsideRegion));
    }
}

fn a_hole_over_a_kill_volume_is_no_leak<D: Dim>() {
    let (walls, lava) = (hall::<D>(&[3.0, 11.0]), [slab("lava", [10.0, -0.5, 0.0], [13.0, -0.2, 3.0])]);
    for audit in flying_and_walking(&walls) {
        let report = audit.kill_volumes(&lava).run(vector::<D>([1.0; 3])).unwrap();
        assert!(matches!(&report.leaks[..], [leak] if leak.position.at(0) < 5.0) && report.traps.is_empty());
        assert_eq!(audit.kill_volumes(&lava).run(vector::<D>([11.4, 0.0, 1.4])), Err(AuditError::StartIsDeadly));
    }
    let [_, walking] = flying_and_walking(&walls);
    let far_below = [slab("plane", [-99.0, -501.0, -99.0], [99.0, -500.0, 99.0])];
    assert!(walking.kill_volumes(&far_below).run(vector::<D>([1.0; 3])).unwrap().leaks.is_empty());
}

fn a_pit_with_spikes_is_no_trap<D: Dim>() {
    let walls = [room::<D>([12.0, 8.0, 3.0], &[]), vec![slab("ledge", [0.0; 3], [9.0, 4.0, 3.0])]].concat();
    let ([_, walking], spikes) = (flying_and_walking(&walls), [slab("spikes", [11.5, 0.0, 0.0], [12.0, 0.1, 3.0])]);
    let traps = [&[][..], &spikes]
        .map(|deadly| walking.kill_volumes(deadly).run(vector::<D>([1.0, 5.0, 1.0])).unwrap().traps.len());
    assert_eq!(traps, [1, 0]);
}

fn the_holes_of_a_grating_are_one_leak<D: Dim>() {
    for audit in flying_and_walking(&hall::<D>(&[3.0, 4.1, 5.2, 6.3, 11.0])) {
        let mut openings: Vec<_> =
            audit.run(vector::<D>([1.0; 3])).unwrap().leaks.iter().map(|leak| leak.openings).collect();
        openings.sort_unstable();
        assert_eq!(openings, [1, 4]);
    }
}

in_both!(
    a_region_keeps_its_own_leaks_and_its_border_is_none,
    a_hole_over_a_kill_volume_is_no_leak,
    a_pit_with_spikes_is_no_trap,
    the_holes_of_a_grating_are_one_leak
);
