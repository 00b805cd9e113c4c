//! The numbers for sensors and hitboxes.

/// How often one piece may enter another within one leg. Only a spin of as many turns needs more.
pub const MOST_STAYS: u32 = 1024;

/// An overlap is never checked in shorter parts of a leg than this, however fast the pieces turn.
pub const SHORTEST_CHECK: f64 = 1.0 / 4096.0;

/// The share of a leg to which an exit is narrowed down.
pub const EXIT_PRECISION: f64 = 1e-10;

/// A piece with an inradius of this many sensor bands can overlap deeply enough to enter by that.
pub const SENSOR_THICKNESS: f64 = 4.0;

/// The share of a sensor band that keeps rounding from changing the verdict on a pair that has not moved.
pub const SENSOR_SLACK: f64 = 0.25;

/// Shares of a step that are shorter are left out of a swing: they are the rounding of a window that ends with the
/// step.
pub const SLIVER: f64 = 1e3 * super::INSTANT;

/// The share of a line of sight that is left out at each end, where it may lie on a surface.
pub const SIGHT_MARGIN: f64 = 1e-3;

/// The seconds within which further points of two bodies may touch and still be part of one hit. That is about as close as two
/// sounds can be and be heard as one.
pub const HIT_SECONDS: f64 = 0.05;

/// Points of one hit face its normal by at least this cosine.
pub const HIT_FACING: f64 = 0.9;

/// The share of the way from the middle of a part to its surface at which an explosion looks for it. At 1, what rests on a floor
/// would be hidden by that floor.
pub const SAMPLE_DEPTH: f64 = 0.7;
