//! What the rows of a rigid solve measure, and where they act.

use super::factor::{SparseMatrix, add_multiple, add_outer, inner};

/// In place of a site's block, if its second body is a wall.
pub(super) const NO_BLOCK: u32 = u32::MAX;

/// What two bodies' scaled velocities are multiplied by.
pub(super) type Sides<const K: usize> = [[f64; K]; 2];

/// How fast something opens or slips, as a linear function of two bodies' scaled velocities.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gauge<const K: usize> {
    pub sides: Sides<K>,
    /// The speed if no velocity changes.
    pub offset: f64,
    pub impulse: f64,
    /// The speed at the present velocities.
    pub speed: f64,
    /// The changes of those two in a whole step of Newton's method.
    pub impulse_change: f64,
    pub speed_change: f64,
}

impl<const K: usize> Gauge<K> {
    pub fn new(sides: Sides<K>, offset: f64, impulse: f64) -> Self {
        Self { sides, offset, impulse, speed: 0.0, impulse_change: 0.0, speed_change: 0.0 }
    }

    /// The speed that a unit of its own impulse gives it.
    #[inline(always)]
    pub fn yielding(&self) -> f64 {
        inner(&self.sides[0], &self.sides[0]) + inner(&self.sides[1], &self.sides[1])
    }
}

/// Where a row acts, and how readily its bodies yield there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    /// Its first gauge.
    pub gauge: u32,
    /// The earlier first. A wall has the place after the last.
    pub places: [u32; 2],
    pub block: u32,
    /// The impulse that gives it a unit of speed.
    pub mass: f64,
    /// Its inverse.
    pub yielding: f64,
}

impl Site {
    #[inline(always)]
    pub fn has_wall(&self) -> bool {
        self.block == NO_BLOCK
    }

    /// Adds what an impulse does to the velocities.
    #[inline(always)]
    pub fn push<const K: usize>(&self, sides: &Sides<K>, velocities: &mut [[f64; K]], impulse: f64) {
        add_multiple(&mut velocities[self.places[0] as usize], &sides[0], impulse);
        if !self.has_wall() {
            add_multiple(&mut velocities[self.places[1] as usize], &sides[1], impulse);
        }
    }

    #[inline(always)]
    pub fn measure<const K: usize>(&self, sides: &Sides<K>, velocities: &[[f64; K]]) -> f64 {
        let first = inner(&sides[0], &velocities[self.places[0] as usize]);
        if self.has_wall() { first } else { first + inner(&sides[1], &velocities[self.places[1] as usize]) }
    }

    /// The speed of a gauge at these changes of the velocities.
    #[inline(always)]
    pub fn speed<const K: usize>(&self, gauge: &Gauge<K>, changes: &[[f64; K]]) -> f64 {
        gauge.offset + self.measure(&gauge.sides, changes)
    }

    /// The impulse that would stop a gauge, but for what it gives way by.
    #[inline(always)]
    pub fn stopping<const K: usize>(&self, gauge: &Gauge<K>, softness: f64, changes: &[[f64; K]]) -> f64 {
        let mass = 1.0 / (self.yielding + softness);
        let known = gauge.impulse - mass * (gauge.offset + softness * gauge.impulse);
        known - mass * self.measure(&gauge.sides, changes)
    }

    /// Gives a gauge another impulse. Returns the speed by which that changes it.
    #[inline(always)]
    pub fn apply<const K: usize>(&self, gauge: &mut Gauge<K>, changes: &mut [[f64; K]], impulse: f64) -> f64 {
        let change = impulse - std::mem::replace(&mut gauge.impulse, impulse);
        self.push(&gauge.sides, changes, change);
        change.abs() * self.yielding
    }

    /// Adds a row that answers each unit of speed with the impulse `stiffness`.
    #[inline(always)]
    pub fn stiffen<const K: usize>(&self, [first, second]: &Sides<K>, matrix: &mut SparseMatrix<K>, stiffness: f64) {
        add_outer(&mut matrix.diagonal[self.places[0] as usize], first, first, stiffness);
        if let Some(block) = matrix.blocks.get_mut(self.block as usize) {
            add_outer(block, first, second, stiffness);
            add_outer(&mut matrix.diagonal[self.places[1] as usize], second, second, stiffness);
        }
    }
}
