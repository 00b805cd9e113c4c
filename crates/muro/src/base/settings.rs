//! How a world is set up.

use super::error::Error;
use crate::base::tolerance::Tolerances;
use muro_geometry::raw::check;
use muro_geometry::{BroadPhaseKind, Dim, IntoVector, Vector};

pub(super) const DEFAULT_TICK_RATE: f64 = 60.0;

/// The ticks a second that a world can have.
pub(crate) const TICK_RATES: std::ops::RangeInclusive<f64> = 0.01..=1e6;

/// How bodies find what they run into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detection {
    /// Every motion is swept, and nothing gets through.
    #[default]
    Continuous,
    /// Dynamic bodies are tested only where each step ends, and pushed out of what they overlap there. They tunnel
    /// above [`safe_discrete_speed`]: this is here to compare and to teach.
    Discrete,
}

/// The speed up to which [`Detection::Discrete`] cannot step over a wall, for a body that is `body_size` long in the
/// direction of travel. Past half of it, a body can end beyond the wall's middle and be pushed out on the far side.
///
/// ```
/// assert_eq!(muro::safe_discrete_speed(0.5, 0.0, 60.0)?, 30.0);
/// # Ok::<(), muro::Error>(())
/// ```
pub fn safe_discrete_speed(wall_thickness: f64, body_size: f64, tick_rate: f64) -> Result<f64, Error> {
    let across = check::not_negative("wall thickness", wall_thickness)? + check::not_negative("body size", body_size)?;
    Ok(across * check::positive("tick rate", tick_rate)?)
}

/// The settings of a [`World`](crate::World). They are checked when it is made.
///
/// ```
/// use muro::d2::{Settings, World};
///
/// let world = World::with_settings(Settings::new().units_per_metre(16.0).tick_rate(120.0))?;
/// assert_eq!(world.gravity().y, -9.81 * 16.0);
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Settings<D: Dim> {
    pub(crate) tick_rate: f64,
    pub(crate) substeps: u32,
    pub(crate) gravity: Option<D::Vector>,
    pub(crate) tolerances: Tolerances,
    pub(crate) detection: Detection,
    pub(crate) broad_phase: BroadPhaseKind,
    pub(crate) threads: usize,
    pub(crate) budget: u32,
    pub(crate) sleeping: bool,
    pub(crate) history: u32,
}

impl<D: Dim> Default for Settings<D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: Dim> Settings<D> {
    /// 60 ticks a second, in metres, with Earth's gravity along −y, on one thread.
    pub fn new() -> Self {
        Self {
            tick_rate: DEFAULT_TICK_RATE,
            substeps: 1,
            gravity: None,
            tolerances: Tolerances { metre: 1.0 },
            detection: Detection::Continuous,
            broad_phase: BroadPhaseKind::Auto,
            threads: 1,
            budget: 64,
            sleeping: true,
            history: 0,
        }
    }

    /// Ticks a second, from 0.01 to a million.
    pub fn tick_rate(self, tick_rate: f64) -> Self {
        Self { tick_rate, ..self }
    }

    /// Divides every tick into this many whole steps, up to 1,000. Neither safety nor a stack needs more than one. A large
    /// heap gives way less with more.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// Gravity, in the world's own units.
    pub fn gravity(self, gravity: impl IntoVector<D::Vector>) -> Self {
        Self { gravity: Some(gravity.into_vector()), ..self }
    }

    /// How many of the world's units make a metre, from 10⁻⁶ to 10⁶: 16 or 100 in a pixel game. It scales every
    /// tolerance and every default, such as gravity and density.
    #[doc(alias("units_per_meter", "length_unit"))]
    pub fn units_per_metre(self, units: f64) -> Self {
        Self { tolerances: Tolerances { metre: units }, ..self }
    }

    /// Continuous or discrete detection.
    pub fn detection(self, detection: Detection) -> Self {
        Self { detection, ..self }
    }

    /// How moving bodies are indexed. It changes the speed, never the result.
    pub fn broad_phase(self, broad_phase: BroadPhaseKind) -> Self {
        Self { broad_phase, ..self }
    }

    /// Worker threads, up to 256; 0 is one for each core. It changes the speed, never the result. Without the
    /// `threads` feature it is ignored.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// How often one body may hit walls, and how often other bodies, within a step: 64 by default, and up to 10,000.
    /// A body that needs more waits out the step and reports [`Stall`](crate::EventKind::Stall). No budget, zero
    /// included, lets anything through.
    pub fn budget(self, budget: u32) -> Self {
        Self { budget, ..self }
    }

    /// Whether bodies at rest go to sleep, and so cost nothing and keep their exact pose. On by default.
    pub fn sleeping(self, sleeping: bool) -> Self {
        Self { sleeping, ..self }
    }

    /// How many ticks back the world can be [rewound](crate::World::rewind), up to 100,000. None by default.
    pub fn history(self, ticks: u32) -> Self {
        Self { history: ticks, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check::finite("gravity", self.gravity.unwrap_or(Vector::ZERO))?;
        let limits = [
            (TICK_RATES.contains(&self.tick_rate), Error::TICK_RATE_OUT_OF_RANGE),
            ((1..=1000).contains(&self.substeps), Error::SUBSTEPS_OUT_OF_RANGE),
            ((1e-6..=1e6).contains(&self.tolerances.metre), Error::UNITS_OUT_OF_RANGE),
            (self.history <= 100_000, Error::HISTORY_TOO_LONG),
            (self.threads <= 256, Error::TOO_MANY_THREADS),
            (self.budget <= 10_000, Error::BUDGET_TOO_LARGE),
        ];
        limits.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, refusal)| Err(refusal))
    }

    pub(crate) fn effective_gravity(&self) -> D::Vector {
        self.gravity.unwrap_or(D::Vector::axis(1) * -self.tolerances.gravity())
    }
}

/// Reading the settings.
impl<D: Dim> Settings<D> {
    /// What [`Self::tick_rate`] has set.
    pub fn get_tick_rate(&self) -> f64 {
        self.tick_rate
    }

    /// What [`Self::substeps`] has set.
    pub fn get_substeps(&self) -> u32 {
        self.substeps
    }

    /// What [`Self::gravity`] has set.
    pub fn get_gravity(&self) -> D::Vector {
        self.effective_gravity()
    }

    /// What [`Self::units_per_metre`] has set.
    pub fn get_units_per_metre(&self) -> f64 {
        self.tolerances.metre
    }

    /// What [`Self::detection`] has set.
    pub fn get_detection(&self) -> Detection {
        self.detection
    }

    /// What [`Self::broad_phase`] has set.
    pub fn get_broad_phase(&self) -> BroadPhaseKind {
        self.broad_phase
    }

    /// What [`Self::threads`] has set.
    pub fn get_threads(&self) -> usize {
        self.threads
    }

    /// What [`Self::budget`] has set.
    pub fn get_budget(&self) -> u32 {
        self.budget
    }

    /// What [`Self::sleeping`] has set.
    pub fn get_sleeping(&self) -> bool {
        self.sleeping
    }

    /// What [`Self::history`] has set.
    pub fn get_history(&self) -> u32 {
        self.history
    }
}
