//! The numbers of the guard, and of the checks for room.

/// The gap that a guard shape keeps from walls, as a share of the skin. Entry asks for half as much. At zero, rounding
/// could put it in a wall.
pub const CLEARANCE: f64 = 1e-3;

/// The share of its gap that a guard shape keeps when that is under the clearance already. At 1 it could not slide.
pub const KEPT_GAP: f64 = 0.9;

/// The skin of a point, as a share of the ball that it moves as. The rest is what fits through no crack.
pub const POINT_SKIN: f64 = 0.5;

/// Certificates for one pair of pieces in one leg. Fewer would hold back bodies that spin fast beside a wall.
pub const INTERVALS: u32 = 512;

/// A one-way surface stops what meets it within about 73° of its side. Less catches bodies on the ends of a platform.
pub const ONE_WAY_FACING: f64 = 0.3;

/// The tilt by which a one-way piece is felt for a flat top. More takes a gentle curve for one.
pub const FLAT_TOP_TILT: f64 = 1e-3;

/// The share of a kept search's margin that a later one may use. The rest covers the rounding of both.
pub const SURELY_WITHIN: f64 = 0.99;

/// Pushes with which a grown body seeks room. Each is exact for flat walls, so only curved ones need several.
pub const ROOM_ROUNDS: u32 = 8;

/// The movers that count as ground for one character. Any more are met by the pair sweeps instead.
pub const MOST_UNDERFOOT: usize = 6;
