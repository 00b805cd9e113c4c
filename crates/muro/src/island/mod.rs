//! Islands: the groups of awake bodies that contacts connect. They are solved, sleep and wake as wholes.

mod connectivity;
mod sleep;
mod sleepers;

pub(crate) use connectivity::Islands;
pub(crate) use sleep::{Bedtime, time_rest};
pub(crate) use sleepers::{Sleep, Sleepers, SleepingIsland};
