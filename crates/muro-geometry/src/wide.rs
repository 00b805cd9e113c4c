//! Several vectors side by side, one in each SIMD lane.

use crate::simd::*;
use crate::{D3, Dim};
use glam::DVec3;
use std::marker::PhantomData;
use std::ops::{Add, Mul, Sub};

/// One register `F` for each axis. In 2D the third is never read.
#[derive(Clone, Copy)]
pub struct Wide<D, F>(pub [F; 3], PhantomData<D>);

/// A vector for each edge of a triangle; the fourth lane repeats the third.
pub type Three<S> = Wide<D3, f64x4<S>>;

#[inline(always)]
pub fn side_by_side<S: Simd>(simd: S, [a, b, c]: &[DVec3; 3]) -> Three<S> {
    let (x, y, z) = ([a.x, b.x, c.x, c.x], [a.y, b.y, c.y, c.y], [a.z, b.z, c.z, c.z]);
    Wide::new(x.simd_into(simd), y.simd_into(simd), z.simd_into(simd))
}

impl<D: Dim, F: Copy + Add<Output = F> + Sub<Output = F> + Mul<Output = F>> Wide<D, F> {
    #[inline(always)]
    pub fn new(x: F, y: F, z: F) -> Self {
        Self([x, y, z], PhantomData)
    }

    #[inline(always)]
    pub fn plus(self, Self([x, y, z], _): Self) -> Self {
        Self::new(self.0[0] + x, self.0[1] + y, self.0[2] + z)
    }

    #[inline(always)]
    pub fn minus(self, Self([x, y, z], _): Self) -> Self {
        Self::new(self.0[0] - x, self.0[1] - y, self.0[2] - z)
    }

    #[inline(always)]
    pub fn times(self, factor: F) -> Self {
        Self::new(self.0[0] * factor, self.0[1] * factor, self.0[2] * factor)
    }

    #[inline(always)]
    pub fn dot(self, Self([x, y, z], _): Self) -> F {
        let planar = self.0[0] * x + self.0[1] * y;
        if D::N == 2 { planar } else { planar + self.0[2] * z }
    }

    #[inline(always)]
    pub fn cross(self, Self([x, y, z], _): Self) -> Self {
        let [a, b, c] = self.0;
        Self::new(b * z - c * y, c * x - a * z, a * y - b * x)
    }
}
