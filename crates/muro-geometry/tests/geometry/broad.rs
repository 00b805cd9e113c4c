//! Every kind of broad phase against brute force.

use muro_geometry::{Aabb, BroadPhase, BroadPhaseKind, D2, D3, Dim, GridOptions, Vector};
use std::collections::BTreeMap;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((bits >> 11) as f64 / (1u64 << 53) as f64)
    }

    fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn vector<V: Vector>(&mut self, low: f64, high: f64) -> V {
        V::from_fn(|_| self.between(low, high))
    }
}

const STYLES: usize = 9;

fn random_box<D: Dim>(random: &mut Random, style: usize) -> Aabb<D> {
    let centre: D::Vector = random.vector(-12.0, 12.0);
    let half: D::Vector = random.vector(0.1, 0.8);
    match style {
        0 => Aabb::around(centre, half),
        // Tiles that touch exactly, or miss by less than an `f32` can tell.
        1 => Aabb::around(
            Vector::from_fn(|axis| (centre.at(axis) * 0.5).floor() + 0.5),
            Vector::splat(random.pick(&[0.5, 0.5 - 1e-12])),
        ),
        2 => {
            Aabb::around(centre, half * D::Vector::from_fn(|_| random.pick(&[0.0, 0.1, 1.0, 1.0, 1.0, 1.0, 4.0, 40.0])))
        }
        // Clusters far apart.
        3 => Aabb::around(centre * 0.3 + Vector::splat(random.pick(&[-3e9, 0.0, 1e5, 1e13])), half),
        4 => Aabb::around(centre * 1e-9, half * 1e-9),
        // Points, many in one place.
        5 => Aabb::around(Vector::from_fn(|axis| (centre.at(axis) * 0.3).floor()), Vector::ZERO),
        6 if random.below(12) == 0 => {
            let ends = [f64::MIN, -1e300, -1e40, -1e19, -0.0, 5e-324, 1.0, 1e19, 1e31, 1e300, f64::MAX];
            Aabb::of_points([(); 2].map(|()| Vector::from_fn(|_| random.pick(&ends))))
        }
        // A flat layer, far from the origin.
        7 => Aabb::around(centre * D::Vector::from_fn(|axis| [0.0, 3.0, 3.0][axis]) + Vector::splat(-1e7), half),
        _ => Aabb::around(centre, half * (1.0 / random.between(0.001, 1.0).sqrt())),
    }
}

fn kinds() -> [BroadPhaseKind; 7] {
    let grid = GridOptions::new();
    [
        BroadPhaseKind::Auto,
        BroadPhaseKind::Tree,
        BroadPhaseKind::Octree,
        BroadPhaseKind::Grid(grid),
        BroadPhaseKind::Grid(grid.cell_size(1.0)),
        BroadPhaseKind::Grid(grid.cell_size(0.003)),
        BroadPhaseKind::Grid(grid.cell_size(2.7).ignore_axis(1)),
    ]
}

fn touch<D: Dim>(a: &Aabb<D>, b: &Aabb<D>) -> bool {
    (0..D::N).all(|axis| a.min.at(axis) <= b.max.at(axis) && b.min.at(axis) <= a.max.at(axis))
}

/// When the moving box first touches `other`, if it does.
fn first_touch<D: Dim>(moving: &Aabb<D>, shift: D::Vector, other: &Aabb<D>) -> Option<f64> {
    let gaps = Aabb::<D> { min: other.min - moving.max, max: other.max - moving.min };
    gaps.clip(Vector::ZERO, shift, 1.0).map(|(enter, _)| enter)
}

/// The same boxes in a plain map and in a broad phase of each kind.
struct Twins<D: Dim> {
    model: BTreeMap<u32, Aabb<D>>,
    phases: Vec<BroadPhase<D>>,
}

impl<D: Dim> Twins<D> {
    fn new() -> Self {
        Self { model: BTreeMap::new(), phases: kinds().map(|kind| BroadPhase::new(kind).unwrap()).into() }
    }

    fn set(&mut self, key: u32, bounds: Aabb<D>) {
        self.model.insert(key, bounds);
        self.phases.iter_mut().for_each(|phase| phase.set(key, bounds).unwrap());
    }

    fn remove(&mut self, key: u32) {
        let removed = self.model.remove(&key);
        self.phases.iter_mut().for_each(|phase| assert_eq!(phase.remove(key), removed));
    }

    fn check_pairs(&mut self) -> usize {
        let all: Vec<_> = self.model.iter().collect();
        let mut expected = Vec::new();
        for (index, (low, a)) in all.iter().enumerate() {
            expected.extend(all[index + 1..].iter().filter(|(_, b)| touch(a, b)).map(|(high, _)| [**low, **high]));
        }
        for phase in &mut self.phases {
            assert!(phase.pairs() == expected, "{phase:?}");
            assert_eq!(phase.len(), all.len());
        }
        expected.len()
    }

    fn check_overlapping(&self, probe: &Aabb<D>) -> usize {
        let expected: Vec<_> =
            self.model.iter().filter(|(_, other)| touch(probe, other)).map(|(key, _)| *key).collect();
        for phase in &self.phases {
            let mut keys = Vec::new();
            phase.overlapping(probe, |key| keys.push(key));
            keys.sort_unstable();
            assert_eq!(keys, expected, "{phase:?} {probe:?}");
        }
        expected.len()
    }

    fn check_along(&self, probe: &Aabb<D>, shift: D::Vector) -> usize {
        let time = |key: u32| first_touch(probe, shift, &self.model[&key]);
        let expected: Vec<_> = self.model.keys().copied().filter(|&key| time(key).is_some()).collect();
        let first = expected.iter().filter_map(|&key| time(key)).fold(1.0, f64::min);
        let slack = (probe.min.abs().max(probe.max.abs()).max(shift.abs())).max_element() * 1e-12 + 1e-200;
        for phase in &self.phases {
            let mut keys = Vec::new();
            phase.along(probe, shift, |key| {
                keys.push(key);
                1.0
            });
            keys.sort_unstable();
            assert!(keys.iter().all(|key| first_touch(&probe.grown(slack), shift, &self.model[key]).is_some()));
            keys.retain(|&key| time(key).is_some());
            assert_eq!(keys, expected, "{phase:?} {probe:?} {shift:?}");

            let mut nearest = Vec::new();
            phase.along(probe, shift, |key| {
                nearest.extend((time(key) == Some(first)).then_some(key));
                time(key).unwrap_or(1.0)
            });
            assert_eq!(nearest.len(), expected.iter().filter(|&&key| time(key) == Some(first)).count(), "{phase:?}");

            let mut visits = 0;
            phase.along(probe, shift, |_| {
                visits += 1;
                -1.0
            });
            assert!(visits <= 1 && (visits == 1 || expected.is_empty()), "{phase:?}");
        }
        expected.len()
    }
}

fn edit_at_random<D: Dim>() {
    let mut found = [0; 3];
    for seed in 0..4 * STYLES {
        let (random, style, key_count) = (&mut Random(seed as u64), seed % STYLES, [12, 90, 400, 900][seed / STYLES]);
        let mut twins = Twins::<D>::new();
        for _ in 0..24 {
            let removals = random.pick(&[0, 0, 1, 9]);
            for _ in 0..random.pick(&[0, 1, 5, 20, key_count / 8, key_count * 2]) {
                let key = random.below(key_count) as u32;
                if random.below(10) < removals { twins.remove(key) } else { twins.set(key, random_box(random, style)) }
            }
            match random.below(24) {
                0 => {
                    twins.model.clear();
                    twins.phases.iter_mut().for_each(BroadPhase::clear);
                }
                1..8 => twins.phases.iter_mut().for_each(BroadPhase::refresh),
                8..18 => found[0] += twins.check_pairs(),
                _ => twins.phases = twins.phases.clone(),
            }
            for _ in 0..4 {
                let (probe, target) = (random_box::<D>(random, style), random_box::<D>(random, style));
                found[1] += twins.check_overlapping(&probe) + twins.check_overlapping(&probe.union(&target));
                let shift =
                    (target.min * 0.5 - probe.min * 0.5) * D::Vector::from_fn(|_| random.pick(&[0.0, 1.0, 1.0]));
                let shift = shift * random.pick(&[0.05, 2.0, 2.0, 1e6]);
                found[2] += if shift.is_finite() { twins.check_along(&probe, shift) } else { 0 };
                let key = random.below(key_count + 2) as u32;
                assert!(twins.phases.iter().all(|phase| phase.get(key) == twins.model.get(&key).copied()));
            }
        }
    }
    assert!(found.iter().all(|&count| count > 3000), "{found:?}");
}

#[test]
fn every_kind_matches_brute_force_under_random_edits_in_2d() {
    edit_at_random::<D2>();
}

#[test]
fn every_kind_matches_brute_force_under_random_edits_in_3d() {
    edit_at_random::<D3>();
}

fn unit_box(centre: [f64; 3]) -> Aabb<D3> {
    Aabb::around(centre.into(), Vector::splat(0.5))
}

/// Unit boxes that fill a fifth of a cube.
fn crowd(kind: BroadPhaseKind, random: &mut Random) -> BroadPhase<D3> {
    let mut phase = BroadPhase::new(kind).unwrap();
    (0..5400).for_each(|key| phase.set(key, Aabb::around(random.vector(-15.0, 15.0), Vector::splat(0.5))).unwrap());
    phase
}

#[test]
fn thousands_of_boxes_with_high_keys_a_floor_and_strays_match_brute_force() {
    let (mut twins, random) = (Twins::<D3>::new(), &mut Random(1));
    twins.set(1, Aabb::new([-1e6, -1.0, -1e6], [1e6, 0.0, 1e6]));
    twins.set(2, Aabb::new([-50.0, 3.0, 3.0], [50.0, 3.1, 3.1]));
    for every in [1, 30, 30, 1] {
        for key in (0..2500).step_by(every) {
            twins.set(3 + key * 53, random_box(random, if key % 100 == 0 { 3 } else { 8 }));
        }
        assert!(twins.check_pairs() > 2500);
        assert!(twins.check_along(&unit_box([-40.0, 5.0, 1.0]), [80.0, -9.0, 3.0].into()) > 10);
    }
}

#[test]
fn finding_pairs_takes_few_box_tests_and_fewer_when_few_boxes_move() {
    for kind in kinds().into_iter().take(5) {
        let mut phase = crowd(kind, &mut Random(2));
        assert!(phase.pairs().len() > 3000);
        let for_all = phase.box_tests();
        assert!((3000..5400 * 100).contains(&for_all), "{kind:?} {for_all}");
        (0..20).for_each(|key| phase.set(key, unit_box([f64::from(key), 0.0, 0.0])).unwrap());
        assert!(phase.pairs().contains(&[3, 4]));
        assert!((1..for_all / 10).contains(&phase.box_tests()), "{kind:?} {}", phase.box_tests());
        phase.set(7, phase.get(7).unwrap()).unwrap();
        assert!(phase.pairs().contains(&[3, 4]));
        assert_eq!(phase.box_tests(), 0);
    }
}

#[test]
fn clusters_far_apart_take_few_box_tests() {
    for kind in kinds().into_iter().take(5) {
        let (mut phase, random) = (BroadPhase::<D3>::new(kind).unwrap(), &mut Random(3));
        for key in 0..6000 {
            let centre = random.vector::<<D3 as Dim>::Vector>(-10.0, 10.0) + f64::from(key % 3) * 1e6;
            phase.set(key, unit_box(centre.into())).unwrap();
        }
        assert!(phase.pairs().len() > 3000);
        assert!(phase.box_tests() < 6000 * 150, "{kind:?} {}", phase.box_tests());
    }
}

#[test]
fn a_cast_that_wants_the_nearest_box_skips_most_of_those_behind_it() {
    for kind in kinds().into_iter().take(5) {
        let mut phase = crowd(kind, &mut Random(4));
        phase.refresh();
        let (probe, shift) = (unit_box([40.0, 1.0, 2.0]), [-80.0, 0.0, 0.0].into());
        let (mut all, mut nearest) = (0, 0);
        phase.along(&probe, shift, |_| {
            all += 1;
            1.0
        });
        phase.along(&probe, shift, |key| {
            nearest += 1;
            first_touch(&probe, shift, &phase.get(key).unwrap()).unwrap_or(1.0)
        });
        assert!(nearest > 0 && nearest * 3 < all, "{kind:?} {nearest} of {all}");
    }
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut phase = BroadPhase::<D3>::default();
    let good = unit_box([0.0; 3]);
    phase.set(0, good).unwrap();
    for axis in 0..3 {
        for (bad, cause) in [(f64::NAN, "finite"), (f64::INFINITY, "finite"), (f64::NEG_INFINITY, "finite")] {
            let (mut low, mut high) = (good, good);
            (low.min[axis], high.max[axis]) = (bad, bad);
            assert!([low, high].iter().all(|&bounds| phase.set(0, bounds).unwrap_err().to_string().contains(cause)));
        }
        let mut inside_out = good;
        inside_out.min[axis] = 0.6;
        assert!(phase.set(0, inside_out).unwrap_err().to_string().contains("inside out"));
        phase.overlapping(&inside_out, |key| panic!("an inside-out box overlaps {key}"));
    }
    assert!(phase.set(1 << 24, good).unwrap_err().to_string().contains("key"));
    assert_eq!((phase.len(), phase.get(0), phase.remove(u32::MAX)), (1, Some(good), None));
    let grid = GridOptions::new();
    for options in [grid.cell_size(0.0), grid.cell_size(-1.0), grid.cell_size(f64::NAN), grid.ignore_axis(2)] {
        assert!(BroadPhase::<D2>::new(BroadPhaseKind::Grid(options)).is_err(), "{options:?}");
    }
}

#[test]
fn queries_that_are_not_finite_end() {
    for kind in kinds() {
        let mut phase = crowd(kind, &mut Random(5));
        phase.refresh();
        let mut count = 0;
        phase.overlapping(&Aabb::new([f64::NEG_INFINITY; 3], [f64::INFINITY; 3]), |_| count += 1);
        phase.overlapping(&unit_box([f64::NAN; 3]), |_| count += 1);
        assert_eq!(count, phase.len());
        for bad in [f64::NAN, f64::INFINITY] {
            for (centre, shift) in [([bad, 0.0, 0.0], [1.0; 3]), ([0.0; 3], [0.0, bad, 0.0])] {
                let mut visits = 0;
                phase.along(&unit_box(centre), shift.into(), |_| {
                    visits += 1;
                    f64::NAN
                });
                assert!(visits <= phase.len());
            }
        }
    }
}

#[test]
fn a_grid_tells_which_boxes_are_in_and_around_a_cell() {
    let mut grid = BroadPhase::<D2>::new(BroadPhaseKind::Grid(GridOptions::new().cell_size(2.0))).unwrap();
    let random = &mut Random(6);
    let boxes: Vec<Aabb<D2>> = (0..300).map(|key| random_box(random, 1 + key % 2)).collect();
    boxes.iter().zip(0..).for_each(|(&bounds, key)| grid.set(key, bounds).unwrap());
    assert_eq!(grid.cell_at([-0.1, 2.0]), Some([-1, 1]));
    assert_eq!(grid.cell_at([1e300, -1e300]), Some([i32::MAX, i32::MIN]));
    assert_eq!(grid.cell_at([f64::NAN, 0.0]), None);
    let within = |cell: [i32; 2], reach: i32| -> Vec<u32> {
        let side = |axis: usize, offset: i32| f64::from(cell[axis] + offset) * 2.0;
        let is_in =
            |b: &Aabb<D2>| (0..2).all(|axis| b.min[axis] < side(axis, reach + 1) && b.max[axis] >= side(axis, -reach));
        (0..300).filter(|&key| is_in(&boxes[key as usize])).collect()
    };
    let cells = || (-25..25).flat_map(|x| (-25..25).map(move |y| [x, y]));
    for _ in 0..2 {
        for cell in cells() {
            assert_eq!((grid.keys_in_cell(cell), grid.keys_around_cell(cell)), (within(cell, 0), within(cell, 1)));
        }
        grid.refresh();
    }
    let drawn =
        |cell: [i32; 2]| (cell, Aabb::new(cell.map(|c| f64::from(c) * 2.0), cell.map(|c| f64::from(c + 1) * 2.0)));
    assert_eq!(
        grid.occupied_cells(),
        cells().filter(|&cell| !within(cell, 0).is_empty()).map(drawn).collect::<Vec<_>>()
    );
}

#[test]
fn a_single_layer_shares_cells_between_heights_but_not_pairs() {
    let mut grid = BroadPhase::new(BroadPhaseKind::Grid(GridOptions::new().cell_size(4.0).ignore_axis(1))).unwrap();
    grid.set(0, unit_box([1.0, -70.0, -1.0])).unwrap();
    grid.set(1, unit_box([1.0, 90.0, -1.0])).unwrap();
    assert_eq!(grid.cell_at([1.0, 55.0, -1.0]), Some([0, 0, -1]));
    assert_eq!(grid.keys_in_cell([0, 0, -1]), [0, 1]);
    assert!(grid.pairs().is_empty());
    grid.set(2, Aabb::new([-1e200; 3], [1e200; 3])).unwrap();
    assert_eq!(grid.keys_around_cell([i32::MAX, 0, i32::MIN]), [2]);
    assert_eq!(grid.occupied_cells(), [([0, 0, -1], Aabb::new([0.0, -70.5, -4.0], [4.0, 90.5, 0.0]))]);
}

#[test]
fn other_kinds_have_no_cells() {
    let phase = crowd(BroadPhaseKind::Auto, &mut Random(7));
    assert_eq!((phase.cell_size(), phase.cell_at([0.0; 3])), (None, None));
    assert!(phase.keys_around_cell([0; 3]).is_empty() && phase.occupied_cells().is_empty());
}

#[test]
fn a_steady_tick_allocates_nothing() {
    fn shareable(_: &(impl Send + Sync)) {}
    for (kind, every) in kinds().into_iter().flat_map(|kind| [(kind, 1), (kind, 20)]) {
        let random = &mut Random(8);
        let mut phase = crowd(kind, random);
        shareable(&phase);
        let mut tick = || {
            (0..5400)
                .step_by(every)
                .for_each(|key| phase.set(key, Aabb::around(random.vector(-15.0, 15.0), Vector::splat(0.5))).unwrap());
            assert!(phase.pairs().len() > 3000);
            phase.overlapping(&unit_box([0.0; 3]), |_| {});
            phase.along(&unit_box([0.0; 3]), Vector::splat(9.0), |_| 1.0);
        };
        assert!(allocation_counter::measure(|| (0..12).for_each(|_| tick())).count_total > 0);
        assert_eq!(allocation_counter::measure(|| (0..6).for_each(|_| tick())).count_total, 0, "{kind:?} {every}");
    }
}
