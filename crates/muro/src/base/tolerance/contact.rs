//! The numbers for contacts, for which pairs are watched, and for sleep.

/// Normals with this cosine, within 2.6°, belong to one surface.
pub const SAME_NORMAL: f64 = 0.999;

/// Pieces that overlap by this many grazes press on each other, and do not just pass. It must be above 1.
pub const PRESSED: f64 = 1.5;

/// How many grazes a piece may stand out of a contact's plane and still be hidden by it. At 1, the sweep would hit it.
pub const GHOST_SLACK: f64 = 0.5;

/// A normal whose level part has a square between this and 1 minus this is neither a floor's nor a wall's.
pub const SLANTED: f64 = 0.01;

/// Rounds a pair's clearance down, so that it is still a lower bound as an `f32`.
pub const CLEARANCE_ROUNDING: f64 = 0.999;

/// How many skins two bodies may move before their contact is made anew. More keeps points that are no longer there.
pub const MOST_DRIFT: f64 = 0.5;

/// The gap, in skins, at which a contact ends. Less makes a resting body's events flicker.
pub const PARTING_GAP: f64 = 0.5;

/// A contact starts from its last impulses if its normal has kept this cosine. Less pushes the wrong way.
pub const WARM_ALIGNMENT: f32 = 0.9;

/// An approach does not bounce if gravity gives its speed in this many steps. Bounces below that would never end.
pub const BOUNCE_STEPS: f64 = 2.0;

/// How deep touching bodies may sink into each other at speed, in the smaller one's inradii. Their middles pass at 2.
pub const DEEPEST: f64 = 1.25;

/// How many inradii even the deepest pair may close without a sweep. At zero an overloaded pile would stall.
pub const LEAST_UNWATCHED: f64 = 0.02;

/// How many skins two bodies in a crowd may overlap before they need a sweep. That meets them at 1.
pub const LEEWAY: f64 = 0.85;

/// Seconds of rest after which an island sleeps. Less would freeze a swaying stack at its turning point.
pub const SLEEP_TIME: f64 = 0.5;

/// The cosine of the angle by which a contact may lean away from a wall's push and still pass it on.
pub const IN_LINE: f64 = 0.7;

/// The longest row of pushed bodies that is followed against the order of ids.
pub const JAM_PASSES: usize = 32;
