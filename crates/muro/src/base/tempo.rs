//! How ticks turn into seconds, while their length changes.

/// The rate of the last tick or of the one under way, and the moment since which all ticks have had it. Time is counted from
/// there, so that it gathers no rounding while the rate stays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tempo {
    pub rate: f64,
    pub since_tick: u64,
    pub since_time: f64,
}

impl Tempo {
    /// That of a world whose rate has never changed.
    pub fn steady(rate: f64) -> Self {
        Self { rate, since_tick: 0, since_time: 0.0 }
    }

    /// Seconds since the world began, when `ticks` are done.
    pub fn time(self, ticks: u64) -> f64 {
        self.since_time + (ticks - self.since_tick) as f64 / self.rate
    }

    /// The tempo after a change of rate, when `ticks` are done.
    pub fn changed(self, rate: f64, ticks: u64) -> Self {
        Self { rate, since_tick: ticks, since_time: self.time(ticks) }
    }
}

impl Default for Tempo {
    fn default() -> Self {
        Self::steady(super::settings::DEFAULT_TICK_RATE)
    }
}
