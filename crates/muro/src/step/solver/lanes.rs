//! Eight vectors side by side, and the moves between them and the bodies' states.

use super::problem::{Packed, State};
use muro_geometry::raw::simd::*;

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

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (low_ac, low_bd, high_ac, high_bd) = (a.zip_low(c), b.zip_low(d), a.zip_high(c), b.zip_high(d));
    [low_ac.zip_low(low_bd), low_ac.zip_high(low_bd), high_ac.zip_low(high_bd), high_ac.zip_high(high_bd)]
}

#[inline(always)]
fn gather_half<S: Simd>(simd: S, packed: &[&Packed; 8], half: usize) -> Wide<S, 3> {
    let low = transpose(each!(lane < 4 => f32x4::load_array_ref(simd, &packed[lane][half])));
    let high = transpose(each!(lane < 4 => f32x4::load_array_ref(simd, &packed[lane + 4][half])));
    each!(axis < 3 => low[axis].combine(high[axis]))
}

#[inline(always)]
fn scatter_half<S: Simd>(wide: Wide<S, 3>, states: &mut [State], members: &[u32; 8], half: usize) {
    let split = each!(axis < 4 => wide[axis.min(2)].split());
    let (low, high) = (transpose(each!(axis < 4 => split[axis].0)), transpose(each!(axis < 4 => split[axis].1)));
    for lane in 0..4 {
        states[members[lane] as usize].velocity[half] = low[lane].to_array();
        states[members[lane + 4] as usize].velocity[half] = high[lane].to_array();
    }
}

impl<S: Simd, const N: usize, const A: usize> Twists<S, N, A> {
    #[inline(always)]
    fn gather(simd: S, packed: &[&Packed; 8]) -> Self {
        let first = gather_half(simd, packed, 0);
        let second = if N == 2 { [first[2]; 3] } else { gather_half(simd, packed, 1) };
        Self { linear: each!(axis < N => first[axis]), angular: each!(axis < A => second[axis]) }
    }

    #[inline(always)]
    pub fn velocities(simd: S, states: &[State], members: &[u32; 8]) -> Self {
        Self::gather(simd, &each!(lane < 8 => &states[members[lane] as usize].velocity))
    }

    #[inline(always)]
    pub fn displacements(simd: S, states: &[State], members: &[u32; 8]) -> Self {
        Self::gather(simd, &each!(lane < 8 => &states[members[lane] as usize].moved))
    }

    #[inline(always)]
    pub fn write_velocities(&self, states: &mut [State], members: &[u32; 8]) {
        scatter_half(each!(axis < 3 => if axis < N { self.linear[axis] } else { self.angular[0] }), states, members, 0);
        if N == 3 {
            scatter_half(each!(axis < 3 => self.angular[axis % A]), states, members, 1);
        }
    }
}
