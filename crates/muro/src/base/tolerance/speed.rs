//! Numbers that change only how fast a step is, and never its result.

/// How many bodies ahead memory is fetched.
pub const AHEAD: usize = 8;

/// The same for candidate pairs.
pub const PAIRS_AHEAD: usize = 6;

/// Fewer bodies than this are not worth handing to another thread.
pub const LEAST_SHARE: usize = 64;

/// Fewer pairs than this are not worth sweeping on another thread.
pub const LEAST_SWEEPS: usize = 6;

/// With this many movers for each one that is awake, the awake ones look around them one by one.
pub const MOSTLY_ASLEEP: usize = 16;

/// Threads take runs of slots, which pays only with fewer slots than this for each awake body.
pub const MOSTLY_AWAKE: usize = 8;

/// The inradii by which a mover's box is too large, so that a slow body seldom needs a new one.
pub const BOX_SPARE: f64 = 0.08;

/// A box with more than this to spare gives too many pairs, and is made anew.
pub const MOST_BOX_SPARE: f64 = 3.0 * BOX_SPARE;

/// The wall pieces that are kept for a body's later searches. With more, a new search is as fast.
pub const NEARBY_PIECES: usize = 12;

/// The steps of straight flight that a corridor is surveyed for. A longer one is often left before its end.
pub const STRAIGHT_CORRIDOR_STEPS: f64 = 24.0;

/// The same for a curving one, whose width grows with the square of this.
pub const CURVED_CORRIDOR_STEPS: f64 = 8.0;

/// The share of a body's extent by which its corridor is wider than it.
pub const CORRIDOR_SLACK: f64 = 0.1;

/// A motion with this cosine to a corridor goes on along it, so that a new survey would find the same wall.
pub const SAME_WAY: f64 = 0.99;

/// Fewer convoys than this are not worth handing to another thread.
pub const LEAST_CONVOYS: usize = 2;

/// With up to this many parts, trying each is quicker than a search.
pub const FEW_PARTS: usize = 4;

/// A list of large items grows by at least one part in this many. More would copy it too often.
pub const GROWTH: usize = 32;

/// A soft job takes one thread for each so many contacts. With fewer, waiting for the others takes as long as they save.
pub const LEAST_SHARED_LINKS: usize = 512;

/// A colour with fewer batches than this is left to one thread.
pub const LEAST_SHARED_BATCHES: usize = 8;

/// A new joint looks among so many others for rules that it can share. That reaches the same joint of the last ragdoll.
pub const ALIKE_JOINTS: usize = 16;
