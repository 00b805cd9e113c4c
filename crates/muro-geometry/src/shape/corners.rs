//! A hull's corners four by four, so that a scan of them all takes few instructions.

use crate::simd::*;
use crate::with_simd;
use crate::{Dim, Vector};
use std::array::from_fn;
use std::marker::PhantomData;

/// Four numbers that the compiler keeps side by side.
pub type Four = [f64; 4];

/// By four corners, and then by axis. Spare places repeat the first corner.
#[derive(Clone, Debug, Default)]
pub struct Corners<D: Dim>(Vec<[Four; 3]>, PhantomData<D>);

#[inline(always)]
fn larger(a: Four, b: Four) -> Four {
    from_fn(|lane| if a[lane] > b[lane] { a[lane] } else { b[lane] })
}

#[inline(always)]
fn largest([a, b, c, d]: Four) -> f64 {
    Vector::max(Vector::max(a, c), Vector::max(b, d))
}

impl<D: Dim> Corners<D> {
    /// Replaces them, without allocating if they are as many as before.
    pub fn set(&mut self, points: &[D::Vector]) {
        let four =
            |own: &[D::Vector]| from_fn(|axis| from_fn(|lane| D::lift(*own.get(lane).unwrap_or(&points[0]))[axis]));
        self.0.clear();
        self.0.extend(points.chunks(4).map(four));
    }

    #[inline(always)]
    fn measured(four: &[Four; 3], measure: impl Fn(D::Vector) -> f64) -> Four {
        let of_lane = |lane: usize| measure(Vector::from_fn(|axis| four[axis][lane]));
        [of_lane(0), of_lane(1), of_lane(2), of_lane(3)]
    }

    /// The greatest value that `measure` has at any corner.
    #[inline(always)]
    pub fn most(&self, measure: impl Fn(D::Vector) -> f64) -> f64 {
        largest(self.0.iter().fold([f64::NEG_INFINITY; 4], |most, four| larger(Self::measured(four, &measure), most)))
    }

    /// The least and the greatest dot product of any corner with `direction`.
    #[inline(always)]
    pub fn span(&self, direction: D::Vector) -> [f64; 2] {
        let [behind, ahead] = self.0.iter().fold([[f64::NEG_INFINITY; 4]; 2], |[behind, ahead], four| {
            let along = Self::measured(four, |corner| corner.dot(direction));
            [larger(from_fn(|lane| -along[lane]), behind), larger(along, ahead)]
        });
        [-largest(behind), largest(ahead)]
    }

    /// The number of the first corner that lies farthest along `direction`.
    #[inline(always)]
    pub fn farthest(&self, direction: D::Vector) -> usize {
        with_simd!(simd => {
            let along = [0, 1, D::N - 1].map(#[inline(always)] |axis| f64x4::splat(simd, direction.at(axis)));
            let mut numbers = f64x4::load_array(simd, [0.0, 1.0, 2.0, 3.0]);
            let (mut most, mut first) = (f64x4::splat(simd, f64::NEG_INFINITY), f64x4::splat(simd, 0.0));
            for [x, y, z] in &self.0 {
                let planar = f64x4::load_array_ref(simd, x) * along[0] + f64x4::load_array_ref(simd, y) * along[1];
                let reach = if D::N == 2 { planar } else { planar + f64x4::load_array_ref(simd, z) * along[2] };
                let is_farther = reach.simd_gt(most);
                (most, first) = (is_farther.select(reach, most), is_farther.select(numbers, first));
                numbers += 4.0;
            }
            let wins = most.simd_eq(largest(most.to_array()));
            let [a, b, c, d] = wins.select(first, f64x4::splat(simd, f64::MAX)).to_array();
            Vector::min(Vector::min(a, c), Vector::min(b, d)) as u32 as usize
        })
    }
}
