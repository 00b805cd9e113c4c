//! Every tolerance and every limit on work, each with its reason. Lengths and speeds follow from the length of one
//! metre, and are methods of [`Tolerances`]. The files beside this one hold the pure numbers, by the layer that they serve.

mod character;
mod contact;
mod guard;
mod joint;
mod motion;
mod observe;
mod rounding;
mod solver;
mod speed;

pub use character::*;
pub use contact::*;
pub use guard::*;
pub use joint::*;
pub use motion::*;
pub use observe::*;
pub use rounding::*;
pub use solver::*;
pub use speed::*;

/// Standard gravity, in metres a second squared.
pub const STANDARD_GRAVITY: f64 = 9.81;

/// Lengths and speeds in a world's own units.
#[derive(Clone, Copy, Debug)]
pub struct Tolerances {
    pub metre: f64,
}

impl Tolerances {
    /// How far a face may sink into a wall. More shows; less leaves the soft solver no room under a tall stack.
    pub fn skin(self, inradius: f64) -> f64 {
        f64::min(0.01 * self.metre, 0.25 * inradius)
    }

    /// A point moves as a ball of this radius, and is guarded at half of it, so that it fits through no crack.
    pub fn point_radius(self) -> f64 {
        2e-4 * self.metre
    }

    /// Pieces nearer than this touch. More gives hits on near misses.
    pub fn touch(self) -> f64 {
        2e-4 * self.metre
    }

    /// A lack of room, or a wall's remaining way, that is shorter than this is rounding. Less halts walls for nothing.
    pub fn negligible(self) -> f64 {
        0.05 * self.touch()
    }

    /// A motion that would overlap by less than this only grazes. At zero, a box would catch on the seams of a floor
    /// and never enter a shaft of its own width.
    pub fn graze(self, skin: f64) -> f64 {
        f64::min(1e-4 * self.metre, 0.125 * skin)
    }

    /// How much deeper a body is on entering a sensor than on leaving it. Less lets a resting body flicker in and out.
    pub fn sensor_band(self) -> f64 {
        1e-6 * self.metre
    }

    /// Hitboxes nearer than this meet. Less takes longer over a blade that all but grazes.
    pub fn hit_precision(self) -> f64 {
        1e-7 * self.metre
    }

    /// An approach slower than this never bounces, so that bouncing ends even without gravity.
    pub fn least_bounce(self) -> f64 {
        1e-4 * self.metre
    }

    /// A contact that bears a load bounces only from this speed on. Less makes piles of bouncy things simmer.
    pub fn loaded_bounce(self) -> f64 {
        self.metre
    }

    /// The restitution of an approach at `speed`. Above 1 it adds energy, but sends nothing off at over 100 m/s that did
    /// not come as fast: between two bumpers a ball would else overflow.
    pub fn restitution(self, given: f64, speed: f64) -> f64 {
        if given > 1.0 { given.min(100.0 * self.metre / speed).max(1.0) } else { given }
    }

    /// An island is calm if its bodies stir more slowly than this on average. More spends the rigid solver on heaps
    /// that are still tumbling, where it shows least and costs most.
    pub fn calm_speed(self) -> f64 {
        0.1 * self.metre
    }

    /// A body that bears a load rests in a structure if it is slower than this. It must be above what gravity adds in a step.
    pub fn resting_speed(self) -> f64 {
        0.5 * self.metre
    }

    /// The motion of a body in a heap wears off fastest while its surface is slower than this. More brakes rolling visibly.
    pub fn settling_speed(self) -> f64 {
        0.15 * self.metre
    }

    /// A body in a heap rocks with its surface at up to about this speed. More would slow what tumbles.
    pub fn rocking_speed(self) -> f64 {
        self.metre
    }

    /// A steady acceleration of more than this keeps a body awake: that of a ball on a slope of 0.02°, or in a heap
    /// that is solved softly, of 0.3°. Less keeps heaps awake for as long as they creep.
    pub fn sleep_acceleration(self, is_soft: bool) -> f64 {
        self.metre * if is_soft { 0.04 } else { 0.002 }
    }

    /// The fastest that overlaps are pushed apart. More throws bodies out of a crowded spawn.
    pub fn push_out(self) -> f64 {
        3.0 * self.metre
    }

    /// A body slower than this counts as resting. More stops slowly rolling balls visibly. A heap that is solved softly trembles more.
    pub fn sleep_speed(self, is_soft: bool) -> f64 {
        self.metre * if is_soft { 0.05 } else { 0.02 }
    }

    /// Standard gravity.
    pub fn gravity(self) -> f64 {
        STANDARD_GRAVITY * self.metre
    }
}
