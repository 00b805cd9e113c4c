//! Turns the frames of a game, which vary, into ticks, which do not.

use super::error::Error;
use crate::base::tolerance::CLOCK_ROUNDING;
use muro_geometry::raw::check;

/// Counts how many fixed ticks each frame is owed.
///
/// ```
/// use muro::d2::{BodyDef, Clock, Shape, World};
///
/// let mut world = World::new();
/// let ball = world.add(BodyDef::dynamic(Shape::ball(0.5)?))?;
/// let mut clock = Clock::new(world.tick_rate())?;
/// for _ in 0..clock.advance(0.025)? {
///     world.step();
/// }
/// let drawn_at = world.body(ball)?.interpolated_pose(clock.fraction());
/// assert!(drawn_at.position.y > world.body(ball)?.position().y);
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    tick_rate: f64,
    most_ticks: u32,
    owed: f64,
    dropped: f64,
}

impl Clock {
    /// A clock that catches up by at most 8 ticks a frame.
    pub fn new(tick_rate: f64) -> Result<Self, Error> {
        Ok(Self { tick_rate: check::positive("tick rate", tick_rate)?, most_ticks: 8, owed: 0.0, dropped: 0.0 })
    }

    /// Sets the most ticks for one frame, at least one. Time beyond them is dropped, so that a slow frame does not
    /// make the next one slower still.
    #[must_use]
    pub fn catch_up_limit(self, ticks: u32) -> Self {
        Self { most_ticks: ticks.max(1), ..self }
    }

    /// Adds a frame's time, and returns how many ticks to step now.
    pub fn advance(&mut self, seconds: f64) -> Result<u32, Error> {
        let owed = self.owed + check::not_negative("frame time", seconds)? * self.tick_rate;
        // Frames of exactly one tick must give one each, whichever way the product was rounded.
        let whole = (owed + CLOCK_ROUNDING).floor();
        let due = whole.min(self.most_ticks.into());
        self.owed = f64::max(owed - whole, 0.0);
        self.dropped += (whole - due) / self.tick_rate;
        Ok(due as u32)
    }

    /// How far the present is from the last tick towards the next, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.owed
    }

    /// The seconds that the catch-up limit has dropped so far.
    pub fn dropped_seconds(&self) -> f64 {
        self.dropped
    }
}
