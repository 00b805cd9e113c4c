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
