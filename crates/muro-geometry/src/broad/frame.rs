//! Boxes in `f32`, relative to a point among them.
//!
//! Subtracting, rounding and clamping never reverse the order of two numbers. So boxes that overlap in `f64` still
//! overlap after narrowing, and no margin is needed, however large the numbers are.

use crate::{Aabb, Dim, Vector};

/// Narrowed coordinates are clamped to this, so that their sums and differences stay finite.
const FARTHEST: f32 = 1e30;
/// How many boxes are looked at to judge them all.
pub const SAMPLES: usize = 31;

/// A narrowed box. In 2D it has no extent along z.
#[derive(Clone, Copy, Debug, Default)]
pub struct Item {
    pub min: [f32; 3],
    pub max: [f32; 3],
    pub key: u32,
}

/// The origin of narrowed coordinates.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame<D: Dim> {
    pub origin: D::Vector,
}

impl<D: Dim> Frame<D> {
    /// A frame amid the boxes, which a few distant ones do not drag away.
    pub fn amid(keys: &[u32], boxes: &[Aabb<D>]) -> Self {
        Self { origin: Vector::from_fn(|axis| median(keys, |key| boxes[key as usize].min.at(axis))) }
    }

    #[inline(always)]
    pub fn narrow(&self, key: u32, bounds: &Aabb<D>) -> Item {
        let narrow = |corner: D::Vector| {
            let corner = D::lift(corner - self.origin);
            [corner.x as f32, corner.y as f32, corner.z as f32].map(|value| value.clamp(-FARTHEST, FARTHEST))
        };
        Item { min: narrow(bounds.min), max: narrow(bounds.max), key }
    }
}

/// The `index`th of a scattering of `keys`. Steps of the golden ratio fall in with no pattern in their order.
#[inline]
pub fn sample(keys: &[u32], index: usize) -> u32 {
    let fraction = u64::from((index as u32).wrapping_mul(0x9e37_79b9));
    keys[((fraction * keys.len() as u64) >> 32) as usize]
}

/// About the median of `measure` over the keys.
pub fn median(keys: &[u32], measure: impl Fn(u32) -> f64) -> f64 {
    let mut values: [f64; SAMPLES] = std::array::from_fn(|index| measure(sample(keys, index)));
    *values.select_nth_unstable_by(SAMPLES / 2, f64::total_cmp).1
}
