//! For tests: replaces what the untrusted code proposes with nonsense, to show that the guard alone keeps the promise.

use super::twist::Twist;
use muro_geometry::{Dim, Vector};
use std::cell::Cell;

/// A part of the engine that only proposes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proposer {
    Solver,
    Flight,
    Impact,
    Walk,
    /// What tells the guard where a body would first touch a wall.
    Lookout,
}

thread_local! {
    static TARGETS: Cell<&'static [Proposer]> = const { Cell::new(&[]) };
    static SEED: Cell<u64> = const { Cell::new(1) };
    static LIES: Cell<u64> = const { Cell::new(0) };
}

/// Runs `work` with these proposers lying. Also returns how often the first of them did.
pub(crate) fn with_liars<R>(targets: &'static [Proposer], work: impl FnOnce() -> R) -> (R, u64) {
    TARGETS.set(targets);
    let result = work();
    TARGETS.set(&[]);
    (result, LIES.take())
}

/// A motion of any size in any direction, and now and then NaN, if `proposer` is to lie.
pub(crate) fn nonsense<D: Dim>(proposer: Proposer) -> Option<Twist<D>> {
    let place = TARGETS.get().iter().position(|&target| target == proposer)?;
    LIES.set(LIES.get() + u64::from(place == 0));
    let twist = Twist::<D> { linear: arrow(1e4), angular: arrow(1e3) };
    Some(if uniform() < 0.02 { twist * f64::NAN } else { twist })
}

fn arrow<V: Vector>(longest: f64) -> V {
    let length = 0.01 * libm::pow(longest / 0.01, uniform());
    V::from_fn(|_| 2.0 * uniform() - 1.0).unit().unwrap_or(V::ZERO) * length
}

/// Knuth's linear congruential generator.
fn uniform() -> f64 {
    SEED.set(SEED.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407));
    (SEED.get() >> 11) as f64 / (1u64 << 53) as f64
}
