//! The soft solver, for large heaps. It is the soft step (Catto, "Solver2D", 2024): several substeps, each with one pass
//! of springy contacts and one that takes their excess speed out again.
//!
//! Contacts are coloured so that no two of a colour share a dynamic body, and eight of a colour are solved at once.
//! A body's motion is kept as a shift and a turn from the start of the step, and gaps follow those linearly, which is
//! exact for rolling balls.

mod batch;
pub(super) mod energy;
mod lanes;
mod passes;
pub(super) mod problem;
mod schedule;
pub(super) mod tethers;

use batch::Softness;

use crate::base::StepContext;
use crate::base::tolerance::{CONTACT_CYCLES, DAMPING_RATIO, MOST_SUBSTEPS, SUBSTEP_RATE, SUBSTEP_ROUNDING};
use crate::body::Firmness;
use muro_geometry::Dim;
use std::f64::consts::TAU;

/// How a step is divided.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    substeps: u32,
    substep: f64,
    /// Between bodies, and against walls.
    softness: [Softness; 2],
    push_out: f32,
}

impl Pace {
    pub fn of<D: Dim>(context: &StepContext<D>, firmness: Firmness) -> Self {
        let substeps = least_substeps(context.seconds) * firmness.multiple();
        let substep = context.seconds / f64::from(substeps);
        Self {
            substeps,
            substep,
            softness: CONTACT_CYCLES.map(|cycles| Softness::new(cycles, DAMPING_RATIO, substep)),
            push_out: (context.tolerances.push_out() / f64::from(firmness.multiple()).sqrt()) as f32,
        }
    }

    /// How many times as soft a contact between two bodies must be, to give way by this much for each unit of speed that it gives them
    /// in a step.
    fn yielding(&self, give: f32) -> f32 {
        give * self.softness[0].stiffness * self.substeps as f32
    }

    /// The overlap of the softest contact between two bodies, for each unit of speed that it gives them in a step.
    pub fn compliance<D: Dim>(context: &StepContext<D>) -> f64 {
        let frequency = TAU * CONTACT_CYCLES[0] * f64::from(least_substeps(context.seconds)) / context.seconds;
        1.0 / (frequency * frequency * context.seconds)
    }
}

fn least_substeps(seconds: f64) -> u32 {
    (seconds * SUBSTEP_RATE - SUBSTEP_ROUNDING).ceil().clamp(2.0, MOST_SUBSTEPS) as u32
}
