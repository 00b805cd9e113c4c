//! Fixed ticks for frames of any length.

use super::prelude::*;
use muro::Clock;

/// A clock that catches up by at most `catch_up_limit` ticks a frame, or by 8. Time beyond them is dropped, so that a slow
/// frame does not make the next one slower still.
pub fn new(tick_rate: f64, catch_up_limit: Option<u32>) -> Result<Clock> {
    let clock = Clock::new(tick_rate)?;
    match catch_up_limit {
        Some(0) => Err(Failure::in_field("NOT_POSITIVE", "catch_up_limit", "must be at least 1")),
        Some(ticks) => Ok(clock.catch_up_limit(ticks)),
        None => Ok(clock),
    }
}

forward! {
    Clock;
    fn advance(clock: &mut Clock, seconds: f64) -> Result<u32, Error>;
    fn fraction(clock: &Clock) -> f64;
    fn dropped_seconds(clock: &Clock) -> f64;
}
