//! Fits the columns to the boxes, from a sample of them.

use super::Entry;
use crate::broad::frame::sample;
use crate::simd::*;
use crate::{Aabb, Dim, Vector};

const SAMPLES: usize = 64;
/// This many of the sample's boxes at each end may be strays, and do not stretch the layout.
const STRAYS: usize = 2;
/// The share of the sample's range that is added at each end, for the boxes that it missed.
const OVERHANG: f64 = 0.12;
/// How many later boxes of its column a box should reach along x: most then need one test of sixteen lanes.
const REACHED: f64 = 10.0;
/// Columns are at least this many boxes wide, or most boxes would be in several.
const NARROWEST: f64 = 3.0;
const STEPS: f64 = u16::MAX as f64;

/// Maps space to 16-bit coordinates, and those to cells. Neither step reverses the order of two numbers, so boxes
/// that overlap still do. Whatever lies outside is clamped to the border.
#[derive(Clone, Copy, Default)]
pub struct Layout<D: Dim> {
    origin: D::Vector,
    steps_per_length: D::Vector,
    /// How many cells there are along each axis. A column is a row of cells along x.
    pub counts: [u32; 3],
}

impl<D: Dim> Layout<D> {
    pub fn fit(keys: &[u32], boxes: &[Aabb<D>]) -> Self {
        let sampled: [&Aabb<D>; SAMPLES] = std::array::from_fn(|index| &boxes[sample(keys, index) as usize]);
        let count = keys.len() as f64;
        // Smaller boxes count as this share of the range, so that queries among points still find narrow columns.
        let least_share = 0.25 / if D::N == 2 { count.sqrt() } else { libm::cbrt(count) };
        let (mut origin, mut range, mut shares) = ([0.0; 3], [1.0; 3], [0.0; 3]);
        for axis in 0..D::N {
            let low = ranked(&mut sampled.map(|bounds| bounds.min.at(axis)), STRAYS);
            let high = ranked(&mut sampled.map(|bounds| bounds.max.at(axis)), SAMPLES - 1 - STRAYS);
            let length = (high - low).clamp(1e-200, 1e200);
            let mut sizes = sampled.map(|bounds| (bounds.max.at(axis) - bounds.min.at(axis)).min(length));
            ranked(&mut sizes, SAMPLES - STRAYS);
            let size = sizes[..SAMPLES - STRAYS].iter().sum::<f64>() / (SAMPLES - STRAYS) as f64;
            (origin[axis], range[axis]) = ((low - length * OVERHANG).max(f64::MIN), length * (1.0 + 2.0 * OVERHANG));
            shares[axis] = (size / length).max(least_share);
        }
        Self {
            origin: Vector::from_fn(|axis| origin[axis]),
            steps_per_length: Vector::from_fn(|axis| STEPS / range[axis]),
            counts: cell_counts(count, shares),
        }
    }

    /// The box's entry in its first column, and its first and last cell.
    #[inline(always)]
    pub fn place<S: Simd>(&self, simd: S, key: u32, bounds: &Aabb<D>) -> (Entry, [[u32; 3]; 2]) {
        let low = D::lift((bounds.min - self.origin) * self.steps_per_length).as_vec3();
        let high = D::lift((bounds.max - self.origin) * self.steps_per_length).as_vec3();
        let steps = f32x8::load_array(simd, [low.x, low.y, low.z, 0.0, high.x, high.y, high.z, 0.0]);
        let steps: i32x8<S> = steps.max(0.0).min(STEPS as f32).to_int();
        let [x, y, z] = self.counts.map(|count| count as i32);
        let cells = (steps * i32x8::load_array(simd, [x, y, z, 0, x, y, z, 0])).to_array();
        let cell = |lane: usize| cells[lane] as u32 >> 16;
        let numbers = (steps | i32x8::load_array(simd, [0, 0, 0, key as i32, 0, 0, 0, (key >> 16) as i32])).to_array();
        let mut entry = Entry::default();
        for (narrow, wide) in entry.0.iter_mut().zip(numbers) {
            *narrow = wide as u16;
        }
        (entry, [[cell(0), cell(1), cell(2)], [cell(4), cell(5), cell(6)]])
    }

    #[inline(always)]
    pub fn cell(&self, axis: usize, coordinate: u16) -> u32 {
        if axis < D::N { (u32::from(coordinate) * self.counts[axis]) >> 16 } else { 0 }
    }

    #[inline(always)]
    pub fn cells(&self, entry: &Entry) -> [[u32; 3]; 2] {
        [[0, 1, 2].map(|axis| self.cell(axis, entry.min(axis))), [0, 1, 2].map(|axis| self.cell(axis, entry.max(axis)))]
    }

    #[inline(always)]
    pub fn column(&self, y: u32, z: u32) -> u32 {
        z * self.counts[1] + y
    }

    /// A good length for one leg of a long path: half the width of a column, or a few cells along it.
    pub fn stride(&self) -> f64 {
        let cell = |axis: usize| STEPS / self.steps_per_length.at(axis) / f64::from(self.counts[axis]);
        let widths = (1..D::N).filter(|&axis| self.counts[axis] > 1).map(|axis| 0.5 * cell(axis));
        widths.fold(8.0 * cell(0), f64::max)
    }
}

/// Moves the smaller values before the one of this rank, and returns it.
fn ranked(values: &mut [f64], rank: usize) -> f64 {
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// `shares` holds a typical box's size over the range, for each axis; in 2D the last is 0.
///
/// With columns of widths `wy` and `wz`, a box reaches `count × x × (wy + y) × (wz + z)` later ones.
fn cell_counts(count: f64, [x, y, z]: [f64; 3]) -> [u32; 3] {
    let section = REACHED / (count * x);
    let width = |wanted: f64, share: f64| (wanted - share).max(NARROWEST * share).min(1.0);
    let (width_y, width_z) = if z == 0.0 {
        (width(section, y), 1.0)
    } else if y > z {
        let width_y = width((section * y / z).sqrt(), y);
        (width_y, width(section / (width_y + y), z))
    } else {
        let width_z = width((section * z / y).sqrt(), z);
        (width(section / (width_z + z), y), width_z)
    };
    let per_column = count * (width_y + y) * (width_z + z);
    [per_column, 1.0 / width_y, 1.0 / width_z].map(|cells| ((cells * (1.0 + 2.0 * OVERHANG)) as u32).clamp(1, 1 << 16))
}
