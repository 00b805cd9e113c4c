//! A box's entry in one column.

use crate::simd::*;

const CONTINUED_Y: u16 = 1 << 14;
const CONTINUED_Z: u16 = 1 << 15;

/// The lower corner and the key's lower half, then the upper corner and the key's upper half.
///
/// The last number also has a bit for each axis along which the box began in an earlier column. Of all the columns
/// that two boxes share, there is exactly one in which they have no such axis in common. Only that one reports them.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Entry(pub [u16; 8]);

impl Entry {
    pub const CONTINUED: u16 = CONTINUED_Y | CONTINUED_Z;

    #[inline(always)]
    pub fn min(&self, axis: usize) -> u16 {
        self.0[axis]
    }

    #[inline(always)]
    pub fn max(&self, axis: usize) -> u16 {
        self.0[4 + axis]
    }

    #[inline(always)]
    pub fn key(&self) -> u32 {
        u32::from(self.0[3]) | u32::from(self.0[7] & !Self::CONTINUED) << 16
    }

    #[inline(always)]
    fn continued(&self) -> u16 {
        self.0[7] & Self::CONTINUED
    }

    /// The entry in column `y`, `z` of a box that begins in the cell `first`.
    #[inline(always)]
    pub fn continued_to(mut self, first: [u32; 3], y: u32, z: u32) -> Self {
        self.0[7] |= (u16::from(y > first[1]) * CONTINUED_Y) | (u16::from(z > first[2]) * CONTINUED_Z);
        self
    }

    /// Whether the two overlap, and this column is the one to report it.
    #[inline(always)]
    pub fn meets<S: Simd>(&self, simd: S, other: &Self) -> bool {
        const ANY: u16 = u16::MAX;
        let lanes = |numbers| u16x8::load_array(simd, numbers);
        let highest = lanes([self.max(0), self.max(1), self.max(2), ANY, ANY, ANY, ANY, ANY]);
        let lowest = lanes([0, 0, 0, 0, self.min(0), self.min(1), self.min(2), 0]);
        let (continued, other) = (lanes([0, 0, 0, 0, 0, 0, 0, self.continued()]), lanes(other.0));
        (other.saturating_sub(highest) | lowest.saturating_sub(other) | (other & continued)).simd_eq(0).all_true()
    }

    /// Whether a side of one lies on the opposite side of the other. If entries meet and do not, so do their boxes.
    #[inline(always)]
    pub fn ties<S: Simd>(&self, simd: S, other: &Self, dimensions: usize) -> bool {
        let (own, other) = (u16x8::load_array(simd, self.0), u16x8::load_array(simd, other.0));
        let sides = if dimensions == 2 { 0x33 } else { 0x77 };
        own.rotate_elements_left::<4>().simd_eq(other).to_bitmask() & sides != 0
    }
}
