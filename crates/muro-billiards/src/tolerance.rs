//! Every tolerance and budget, each with what breaks if it changes.

/// Metres. Surfaces this close touch, and input may overlap by this much. Smaller, and rounding would decide whether
/// a rack is frozen; larger, and impacts would cross real gaps.
pub(crate) const TOUCH: f64 = 1e-9;

/// Metres. A path must dip this far into an obstacle to hit it. At zero, rounding would make a ball that runs along
/// a cushion hit it. It bounds the overlap, so it stays far below [`TOUCH`].
pub(crate) const GRAZE: f64 = 1e-12;

/// Metres a second. Anything slower is rounding error.
pub(crate) const STILL: f64 = 1e-12;

/// Metres a second. The least speed at which a contact opens on cloth. A ball that spin presses against another then
/// bounces about a thousand times a second, where it would otherwise bounce infinitely often.
pub(crate) const LEAST_SEPARATION: f64 = 1e-3;

/// Metres a second. The same without cloth, where nothing presses: just enough to survive rounding at [`MAX_SPEED`].
pub(crate) const LEAST_FREE_SEPARATION: f64 = 1e-10;

/// Contacts whose closing speeds differ by less than this fraction are struck together. At zero, rounding would
/// make a symmetric shot lopsided.
pub(crate) const TIE: f64 = 1e-9;

/// A ball with this many impacts within [`JAM_WINDOW`] is wedged. It must exceed what pressing on several
/// neighbours at [`LEAST_SEPARATION`] causes, or free balls would be stopped.
pub(crate) const JAM_IMPACTS: u32 = 4000;

/// Seconds. See [`JAM_IMPACTS`].
pub(crate) const JAM_WINDOW: f64 = 0.1;

/// Bounds a shot's memory, at about 300 bytes an event.
pub(crate) const MAX_EVENTS: usize = 1_000_000;

/// Seconds. Later than this, the rounding of a time would move a fast ball by more than [`TOUCH`].
pub(crate) const MAX_TIME: f64 = 1e5;

/// Metres from the origin. Farther than this, the rounding of a position exceeds [`GRAZE`].
pub(crate) const MAX_COORDINATE: f64 = 2000.0;

/// Metres a second, of a ball's centre or its surface. Faster than this, rounding exceeds [`STILL`].
pub(crate) const MAX_SPEED: f64 = 1000.0;
