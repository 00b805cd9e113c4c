use std::ops::ControlFlow;

use muro::{D2, D3, Dim};
use muro_audit::{Audit, AuditError, Gait, Limit, Wall};

use crate::{in_both, pierced, room, vector};

fn leaky<D: Dim>() -> Vec<Wall<D>> {
    let floor = pierced("floor", [[-0.1; 3], [5.1, 0.0, 5.1]], 1, [[3.0; 3], [3.7; 3]]);
    [room([5.0; 3], &["y0"]), floor].concat()
}

fn both_moves<D: Dim>(walls: &[Wall<D>]) -> [Audit<'_, D>; 2] {
    let audit = Audit::new(walls, 0.3).tunnelling(100.0, 60.0).corners(2.0);
    [audit, audit.walking(Gait::human(1.0))]
}

fn threads_change_nothing<D: Dim>() {
    for audit in both_moves(&leaky::<D>()) {
        let [one, many] = [1, 5].map(|threads| audit.threads(threads).run(vector::<D>([1.0; 3])).unwrap());
        assert!(one.leaks.len() == 1 && !one.thin_walls.is_empty() && !one.corners.is_empty());
        assert!(one == many);
    }
}

fn a_search_that_ends_early_says_what_is_left<D: Dim>() {
    for audit in both_moves(&leaky::<D>()) {
        let start = vector::<D>([1.0; 3]);
        let stopped = audit.run_watched(start, |_| ControlFlow::Break(())).unwrap().unexplored.unwrap();
        let full = audit.memory_limit(2000).run(start).unwrap().unexplored.unwrap();
        assert_eq!([stopped.limit, full.limit], [Limit::Stopped, Limit::Memory]);
        assert!(!stopped.cells.is_empty() && !full.cells.is_empty());
    }
}

fn suggested_starts_lead_to_the_leak<D: Dim>() {
    for audit in both_moves(&leaky::<D>()) {
        for start in [audit.suggest_start(), audit.start_near(vector::<D>([1.0, 0.0, 1.0]))] {
            assert_eq!(audit.run(start.unwrap().unwrap()).unwrap().leaks.len(), 1);
        }
    }
}

in_both!(threads_change_nothing, a_search_that_ends_early_says_what_is_left, suggested_starts_lead_to_the_leak);

#[test]
fn bad_starts_are_errors() {
    for audit in both_moves(&leaky::<D3>()) {
        assert!(matches!(audit.run([0.1, 2.0, 2.0]), Err(AuditError::StartInWall { wall, .. }) if wall == "x0"));
        assert_eq!(audit.run([9.0, 2.0, 2.0]), Err(AuditError::StartOutside));
        assert!(matches!(audit.run([f64::NAN, 2.0, 2.0]), Err(AuditError::Invalid(_))));
    }
}

#[test]
fn bad_settings_are_errors() {
    let (walls, mut weightless) = (leaky::<D2>(), Gait::human(1.0));
    weightless.gravity = 0.0;
    let good = Audit::new(&walls, 0.3);
    let radii = [0.0, -1.0, f64::NAN, 1e-12].map(|radius| Audit::new(&walls, radius));
    let others = [good.height(0.5), good.walking(weightless), good.corners(4.0), good.tunnelling(1.0, 0.0)];
    for audit in radii.into_iter().chain(others).chain([good.units_per_metre(0.0), good.threads(1000)]) {
        assert!(matches!(audit.run([1.0, 1.0]), Err(AuditError::Invalid(_))), "{audit:?}");
    }
    assert_eq!(Audit::<D2>::new(&[], 0.3).run([1.0, 1.0]), Err(AuditError::Empty));
}
