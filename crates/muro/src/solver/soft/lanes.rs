//! Eight vectors side by side, and the moves between them and the bodies' states.

use super::problem::Quad;
use muro_geometry::raw::simd::*;
use std::cell::Cell;

pub type Wide<S, const N: usize> = [f32x8<S>; N];

/// `[expression; N]` over an index. Unlike `array::from_fn` it is always inlined, which SIMD dispatch needs.
macro_rules! each {
    ($index:ident < $count:expr => $value:expr) => {{
        let $index = 0;
        let mut all = [$value; $count];
        #[allow(clippy::needless_range_loop, reason = "the expression uses the index too")]
        for $index in 1..$count {
            all[$index] = $value;
        }
        all
    }};
}
pub(super) use each;

#[inline(always)]
pub fn load<S: Simd, const N: usize>(simd: S, stored: &[Lanes; N]) -> Wide<S, N> {
    each!(axis < N => stored[axis].load(simd))
}

#[inline(always)]
pub fn stored<S: Simd, const N: usize>(wide: Wide<S, N>) -> [Lanes; N] {
    each!(axis < N => Lanes(wide[axis].to_array()))
}

#[inline(always)]
pub fn dot<S: Simd, const N: usize>(a: &Wide<S, N>, b: &Wide<S, N>) -> f32x8<S> {
    let mut sum = a[0] * b[0];
    for axis in 1..N {
        sum += a[axis] * b[axis];
    }
    sum
}

/// The cross product, which has `A` components.
#[inline(always)]
pub fn cross<S: Simd, const N: usize, const A: usize>(a: &Wide<S, N>, b: &Wide<S, N>) -> Wide<S, A> {
    each!(axis < A => {
        let (u, v) = if N == 2 { (0, 1) } else { ((axis + 1) % N, (axis + 2) % N) };
        a[u] * b[v] - a[v] * b[u]
    })
}

/// The velocities or displacements of eight bodies.
#[derive(Clone, Copy)]
pub struct Twists<S: Simd, const N: usize, const A: usize> {
    pub linear: Wide<S, N>,
    pub angular: Wide<S, A>,
}

/// Transposes the lower halves of four vectors, and the upper ones.
#[inline(always)]
pub fn transpose<S: Simd>([a, b, c, d]: Wide<S, 4>) -> Wide<S, 4> {
    let [low_ac, high_ac] = zip_halves(a, c);
    let [low_bd, high_bd] = zip_halves(b, d);
    let [x, y] = zip_halves(low_ac, low_bd);
    let [z, w] = zip_halves(high_ac, high_bd);
    [x, y, z, w]
}

/// A quad that is only read, or one that is written too.
pub trait Source {
    fn quad(&self) -> Quad;
}

impl Source for Quad {
    #[inline(always)]
    fn quad(&self) -> Quad {
        *self
    }
}

impl Source for Cell<Quad> {
    #[inline(always)]
    fn quad(&self) -> Quad {
        self.get()
    }
}

/// The index of a quad, in a list whose length is a power of two. It needs no check against the bounds.
#[inline(always)]
fn index<T>(quads: &[T], place: u32, offset: usize) -> usize {
    (place as usize + offset) & (quads.len() - 1)
}

/// Four vectors of eight lanes, from an expression for each lane's four numbers.
macro_rules! side_by_side {
    ($simd:expr, $lane:ident => $quad:expr) => {
        $crate::solver::soft::lanes::transpose(each!(low < 4 => {
            let halves = each!(half < 2 => {
                let $lane = low + 4 * half;
                f32x4::load_array($simd, $quad)
            });
            halves[0].combine(halves[1])
        }))
    };
}
pub(super) use side_by_side;

#[inline(always)]
fn gather_quads<S: Simd>(simd: S, quads: &[impl Source], places: &[u32; 8], offset: usize) -> Wide<S, 4> {
    transpose(each!(lane < 4 => {
        let low = f32x4::load_array(simd, quads[index(quads, places[lane], offset)].quad());
        low.combine(f32x4::load_array(simd, quads[index(quads, places[lane + 4], offset)].quad()))
    }))
}

#[inline(always)]
fn scatter_quads<S: Simd>([x, y, z]: Wide<S, 3>, quads: &[Cell<Quad>], places: &[u32; 8], offset: usize) {
    for (lane, both) in transpose([x, y, z, z]).into_iter().enumerate() {
        let (low, high) = both.split();
        quads[index(quads, places[lane], offset)].set(low.to_array());
        quads[index(quads, places[lane + 4], offset)].set(high.to_array());
    }
}

impl<S: Simd, const N: usize, const A: usize> Twists<S, N, A> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { linear: [f32x8::splat(simd, 0.0); N], angular: [f32x8::splat(simd, 0.0); A] }
    }

    /// The twists that begin at `places`.
    #[inline(always)]
    pub fn gather(simd: S, quads: &[impl Source], places: &[u32; 8]) -> Self {
        assert!(!quads.is_empty());
        let first = gather_quads(simd, quads, places, 0);
        let second = if N == 2 { [first[2]; 4] } else { gather_quads(simd, quads, places, 1) };
        Self { linear: each!(axis < N => first[axis]), angular: each!(axis < A => second[axis]) }
    }

    #[inline(always)]
    pub fn scatter(&self, quads: &[Cell<Quad>], places: &[u32; 8]) {
        assert!(!quads.is_empty());
        scatter_quads(each!(axis < 3 => if axis < N { self.linear[axis] } else { self.angular[0] }), quads, places, 0);
        if N == 3 {
            scatter_quads(each!(axis < 3 => self.angular[axis % A]), quads, places, 1);
        }
    }
}
