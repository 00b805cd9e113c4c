//! What counts as rounding. Less than these takes noise for a signal; far more would show.

/// Fractions of a step that differ by less are the same moment.
pub const INSTANT: f64 = 1e-12;

/// Stands in for a divisor of zero, and is small enough to change no other quotient.
pub const TINY: f64 = 1e-100;

/// The error of a computed position, as a share of its distance from the origin.
pub const POSITION_ROUNDING: f64 = 1e-13;

/// How far the square of a unit vector's length may be off for a certificate to rest on it.
pub const UNIT_ROUNDING: f64 = 1e-14;

/// The same for one in a snapshot. Many an `f32` normal ends up in the state.
#[cfg(feature = "snapshot")]
pub const STORED_UNIT_ROUNDING: f64 = 1e-4;

/// The error of a normal that is kept as `f32`.
pub const NORMAL_ROUNDING: f64 = 1e-6;

/// Normals whose cosine is within this of 1 differ only in their last bits.
pub const NORMAL_EQUALITY: f64 = 1e-15;

/// Two grounds whose cosine is within this of 1 are equally flat.
pub const PARALLEL_ROUNDING: f64 = 1e-9;

/// The share of a wanted speed that a projection may leave behind.
pub const SPEED_ROUNDING: f64 = 1e-9;

/// The share of a constraint's terms by which it may stay unmet.
pub const PROJECTION_ROUNDING: f64 = 1e-12;

/// A constraint that is within an angle of about 10⁻⁵ of the active ones' span counts as depending on them.
pub const DEPENDENT: f64 = 1e-10;

/// An active constraint that takes a smaller share of a new one's impulse has no part in it.
pub const NEGLIGIBLE_SHARE: f64 = 1e-9;

/// The share by which a query's box and reach are widened, so that what exactly touches is found.
pub const QUERY_ROUNDING: f64 = 1e-9;

/// The share of a tick by which a frame may fall short and still count as a whole one.
pub const CLOCK_ROUNDING: f64 = 1e-9;

/// Keeps a step of exactly four substeps from being rounded up to five.
pub const SUBSTEP_ROUNDING: f64 = 1e-6;

/// A solver's row that yields less than this to an impulse moves nothing. Its inverse must fit an `f32`.
pub const LEAST_YIELD: f32 = 1e-30;

/// The solver's products of such numbers must fit an `f32`.
pub const LARGEST_INVERSE_INERTIA: f64 = 1e28;

/// The oldest world that a snapshot may hold: three centuries. Counts of ticks and swings could overflow beyond it.
#[cfg(feature = "snapshot")]
pub const MOST_SECONDS: f64 = 1e10;
