//! The numbers of a character's walk.

/// The default step height and snap, in metres.
pub const DEFAULT_STEP: f64 = 0.3;

/// The default braking, in metres a second squared.
pub const DEFAULT_BRAKING: f64 = 20.0;

/// Keeps a slope of exactly the limit walkable, even in a model saved as `f32`.
pub const SLOPE_SLACK: f64 = 1e-5;

/// A surface that faces down by this cosine, within 45°, is a ceiling.
pub const CEILING_LEAN: f64 = 0.7;

/// A surface whose normal is within this sine of level is an upright wall, although it may be modelled a little askew.
pub const UPRIGHT: f64 = 0.01;

/// A round foot that touches an edge with a normal of less than this sine has all but left it.
pub const BRINK_LEAN: f64 = 0.5;

/// Slopes that leave a character more than this share of its fall never count as ground, whatever its limit.
pub const WEDGED_FALL: f64 = 0.99;

/// A capsule whose axis is within this sine of a surface touches it all along.
pub const FLAT_SIDE: f64 = 1e-3;

/// How many touches above a surface it is felt from. Nearer, the direction to it is mostly rounding.
pub const FEELER: f64 = 10.0;

/// The least cosine of a slope that the look ahead follows. It only bounds the size of a search.
pub const STEEPEST_LOOK: f64 = 0.1;

/// A step is tried only if it frees this share of the walk.
pub const STEP_GAIN: f64 = 1e-6;

/// The fraction of the step that going straight up or down takes.
pub const HOP: f64 = 1.0 / 8192.0;

/// A step up needs time for its three legs.
pub const CLIMB_TIME: f64 = 3.0 * HOP;

/// A snap needs time to go down, aside and down again, with a hop to spare.
pub const SNAP_TIME: f64 = 4.0 * HOP;

/// On the ground, the whole walk is done by this fraction of the step, which leaves time to snap down.
pub const WALK_END: f64 = 1.0 - SNAP_TIME;

/// The most strides that a fast walk is cut into, so that it follows the ground as a slow one does.
pub const STRIDES: f64 = 16.0;

/// After a pair has met this often in a step, its characters stop following, pushing and yielding. A plane that neither
/// crosses then parts them, so a crowd cannot go on meeting for ever.
pub const PATIENCE: usize = 2;

/// After this many, such a plane has not parted them either, and a character stands still.
pub const LAST_PATIENCE: usize = 4 * PATIENCE;

/// The share of its mobility that a character keeps once it has stopped yielding. At zero, a body between it and a
/// moving wall would have no solution.
pub const STUBBORN_YIELD: f64 = 1e-6;

/// A character leans on a still body with at most this many times its weight. More squeezes light ones into each other.
pub const HARDEST_PUSH: f64 = 30.0;

/// How many times that it adds for a body that keeps up with it, and may have a heavy row to push in its turn.
pub const PUSH_AT_PACE: f64 = 8.0;

/// The least and the most by which a character's mobility is scaled when it pushes. They keep it within an `f32`.
pub const YIELDING: [f64; 2] = [1e-3, 1e9];

/// Hits on one body whose normals have this cosine, within 1°, are listed as one.
pub const SAME_HIT: f64 = 0.9999;

/// A character is wedged if it would have to move this many times faster than what pushes it, as in a wedge of 3°.
pub const WEDGED: f64 = 20.0;
