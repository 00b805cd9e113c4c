//! The constants of one step.

use super::settings::{Detection, Settings};
use super::tempo::Tempo;
use crate::base::tolerance::Tolerances;
use muro_geometry::{Dim, Vector};

/// What stays the same throughout a step, for every body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepContext<D: Dim> {
    pub seconds: f64,
    pub gravity: D::Vector,
    pub tolerances: Tolerances,
    pub budget: u32,
    pub discrete: bool,
    pub sleeping: bool,
    /// Which of the tick's steps this is.
    pub substep: u32,
    substeps: u32,
    pub ticks_done: u64,
    tempo: Tempo,
}

impl<D: Dim> StepContext<D> {
    pub fn new(settings: &Settings<D>, tempo: Tempo, ticks_done: u64, substep: u32) -> Self {
        Self {
            seconds: 1.0 / (tempo.rate * f64::from(settings.substeps)),
            tempo,
            gravity: settings.effective_gravity(),
            tolerances: settings.tolerances,
            budget: settings.budget,
            discrete: settings.detection == Detection::Discrete,
            sleeping: settings.sleeping,
            substep,
            substeps: settings.substeps,
            ticks_done,
        }
    }

    #[inline(always)]
    pub fn ends_tick(&self) -> bool {
        self.substep + 1 == self.substeps
    }

    /// A fraction of this step as one of the whole tick.
    #[inline(always)]
    pub fn share_of_tick(&self, fraction: f64) -> f64 {
        (f64::from(self.substep) + fraction) / f64::from(self.substeps)
    }

    /// The length of the whole tick.
    pub fn tick_seconds(&self) -> f64 {
        self.seconds * f64::from(self.substeps)
    }

    /// The strength of gravity, or of Earth's if that is more. It says what counts as an ordinary load.
    pub fn heaviest_gravity(&self) -> f64 {
        self.gravity.length().max(self.tolerances.gravity())
    }

    /// How many steps lie between the end of tick number `tick` and the start of this one.
    pub fn steps_since(&self, tick: u64) -> f64 {
        (self.ticks_done - tick) as f64 * f64::from(self.substeps) + f64::from(self.substep)
    }

    /// The world's time at a fraction of this step.
    pub fn time(&self, fraction: f64) -> f64 {
        self.tempo.since_time + (self.steps_since(self.tempo.since_tick) + fraction) * self.seconds
    }
}
