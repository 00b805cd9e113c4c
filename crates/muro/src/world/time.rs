//! How a game has time pass.

use super::World;
use super::dim::Dim;
use crate::base::{Error, TICK_RATES};
use crate::body::Hooks;
use muro_geometry::raw::check;

impl<D: Dim> World<D> {
    /// Advances by one tick.
    pub fn step(&mut self) {
        self.step_with(&());
    }

    /// Advances by one tick, asking `hooks` about the bodies that have them on.
    pub fn step_with(&mut self, hooks: &dyn Hooks<D>) {
        self.state.retime(self.state.settings.tick_rate);
        D::step(self, hooks);
    }

    /// Advances by one tick of any length up to 100 seconds, as for slow motion. It counts as a tick in every way, and the
    /// [tick rate](Self::tick_rate) stays as it is. Less than a microsecond is a pause, which only clears the events.
    ///
    /// ```
    /// use muro::d2::{BodyDef, Shape, World};
    ///
    /// let mut world = World::new();
    /// let bullet = world.add(BodyDef::dynamic(Shape::point()).velocity([600.0, 0.0]))?;
    /// world.step_by(0.001)?;
    /// assert!((world.body(bullet)?.position().x - 0.6).abs() < 1e-9);
    /// # Ok::<(), muro::Error>(())
    /// ```
    #[doc(alias("time_scale", "slow_motion", "dt"))]
    pub fn step_by(&mut self, seconds: f64) -> Result<(), Error> {
        self.step_by_with(seconds, &())
    }

    /// [`Self::step_by`], with hooks.
    pub fn step_by_with(&mut self, seconds: f64, hooks: &dyn Hooks<D>) -> Result<(), Error> {
        let usual = self.state.settings.tick_rate;
        // One over one over a rate may not be that rate.
        let rate = if seconds == 1.0 / usual { usual } else { 1.0 / check::not_negative("seconds", seconds)?.abs() };
        if rate < *TICK_RATES.start() {
            return Err(Error::STEP_TOO_LONG);
        }
        if rate > *TICK_RATES.end() {
            self.state.output.clear_events();
        } else {
            self.state.retime(rate);
            D::step(self, hooks);
        }
        Ok(())
    }

    /// How many ticks are done.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// Seconds since the world began.
    pub fn time(&self) -> f64 {
        self.state.time()
    }

    /// Ticks a second, for [`Self::step`].
    pub fn tick_rate(&self) -> f64 {
        self.state.settings.tick_rate
    }

    /// Changes the ticks a second. Time, animations and the history go on without a jump.
    pub fn set_tick_rate(&mut self, tick_rate: f64) -> Result<(), Error> {
        let settings = self.state.settings.tick_rate(tick_rate);
        settings.check()?;
        self.state.settings = settings;
        self.state.retime(tick_rate);
        Ok(())
    }
}
