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

/// The share of that for a contact of one point, which wanders as the two roll. If it lags more, it rocks them ever harder.
pub const POINT_DRIFT: f64 = 0.5;

/// A contact is made in advance only for a way of this many times the smaller body's extent. With more, a bullet would swerve long
/// before it hits; with less, a falling heap has many more meetings.
pub const LONGEST_FORESIGHT: f64 = 2.0;

/// The gap, in skins, at which a contact ends. Less makes a resting body's events flicker.
pub const PARTING_GAP: f64 = 0.5;

/// A contact starts from its last impulses if its normal has kept this cosine. Less pushes the wrong way.
pub const WARM_ALIGNMENT: f32 = 0.9;

/// The share of a jump of its normal that a contact follows at once. More lets cans shake in a heap.
pub const FOLLOWED_JUMP: f32 = 0.125;

/// An approach does not bounce if gravity gives its speed in this many steps. Bounces below that would never end.
pub const BOUNCE_STEPS: f64 = 2.0;

/// How deep touching bodies may sink into each other at speed, in the smaller one's inradii. Their middles pass at 2.
pub const DEEPEST: f64 = 1.25;

/// How many inradii even the deepest pair may close without a sweep. At zero an overloaded pile would stall.
pub const LEAST_UNWATCHED: f64 = 0.02;

/// Seconds of rest after which an island sleeps. Less would freeze a swaying stack at its turning point.
pub const SLEEP_TIME: f64 = 0.5;

/// The angular damping of a body that settles. A ball that rocks to and fro then stops within a few seconds.
pub const SETTLING: f64 = 4.0;

/// The share of that for its linear velocity. More would show as drag on a heap without friction.
pub const LINEAR_SETTLING: f64 = 0.25;

/// A body in a soft heap also rests once it has stayed within this many inradii of one place.
pub const LINGERING_RANGE: f64 = 0.15;

/// Or within this share of its extent, since a thin shard rocks by more than its thickness. In a rigid island only this
/// counts, up to a skin.
pub const THIN_LINGERING_RANGE: f64 = 0.03;

/// For this many seconds. Less would stop what is slowly trickling down.
pub const LINGERING_TIME: f64 = 2.0;

/// A body does not sleep while it has been accelerating in one direction for this many seconds.
pub const STEADY_TIME: f64 = 0.25;

/// A wall that was held up catches up at no more than this many times the speed of its targets.
pub const CATCH_UP: f64 = 2.0;

/// The share of a skin by which the gap between two movers' curved parts may be off. More makes the normals of cans tremble.
pub const CONTACT_PRECISION: f64 = 1e-4;
