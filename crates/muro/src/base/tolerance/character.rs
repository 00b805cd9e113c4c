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

/// The share of its mobility that an immovable character keeps. At zero, a body between it and a wall would have no solution.
pub const IMMOVABLE_YIELD: f64 = 1e-4;

/// A body of less than this share of a character's mass is litter: it does not hinder the walk, unless it bears this share of
/// the character's push.
pub const LITTER: f64 = 0.05;

/// The inradii to which litter may be trodden in before a cluster parts it along its true normal, which can send the character
/// skidding. It is just beyond their deepest meeting. Without a bound, the two would stall.
pub const TRODDEN_DEPTH: f64 = super::DEEPEST + 0.5 * super::LEAST_UNWATCHED;

/// A body below a character becomes ground once it bears this share of its weight. More would leave it without ground on a heap
/// of small things.
pub const BEARING: f64 = 0.2;

/// It stays ground while all that is underfoot bears this share. With none, a falling plank would be ground.
pub const STILL_BEARING: f64 = 0.02;

/// A body that a character lands on becomes ground if it takes this share of their approach from the character.
pub const LANDING_SHARE: f64 = 0.5;

/// The seconds in which a character that is jostled gets back to its walk. With less, a deep crowd presses its front row
/// together.
pub const JOSTLE_TIME: f64 = 0.1;

/// The metres a second at which a character slides off another's head.
pub const HEAD_SLIDE: f64 = 1.0;

/// How many touches beyond a corner a character is moved. It must be above 1, or it would still touch.
pub const CORNER_ROOM: f64 = 2.0;

/// Hits on one body whose normals have this cosine, within 1°, are listed as one.
pub const SAME_HIT: f64 = 0.9999;

/// A character is wedged if it would have to move this many times faster than what pushes it, as in a wedge of 3°.
pub const WEDGED: f64 = 20.0;

/// How often a character tries to finish a turn that a wall has stopped, each time backing away from that wall too.
pub const TURN_TRIES: u32 = 3;
