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

/// How far the rim of a dowel stays inside that of its seam, as a share of the skin. At zero it would add contacts with flat
/// floors, and at 1 a blade could be a skin deep before it met it.
pub const DOWEL_INSET: f64 = 0.25;

/// Parts that are nearer than this share of their skin, and overlap by less than twice it, have a seam between them.
pub const SEAM_WIDTH: f64 = 0.05;

/// The directions in which room is first sought in the plane. Fewer miss the way out of a narrow corner.
pub const LEEWAY_DIRECTIONS: u32 = 16;

/// The pieces that a body may pass through in one direction on its way to room. It bounds the work in a solid grid.
pub const LEEWAY_JUMPS: u32 = 64;

/// How far a body that seeks room moves back towards the wanted place in one round, as a share of its extent. More looks at more
/// pieces in each.
pub const LEEWAY_STEP: f64 = 0.25;

/// The rounds in which it settles. Flat walls need one for each step, and curved ones a few more.
pub const LEEWAY_ROUNDS: u32 = 16;
