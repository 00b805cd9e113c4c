//! The world's settings.

use muro::{BroadPhaseKind, Dim, GridOptions, Settings};

use super::values::vector;
use crate::format::{self, BroadPhase, Detection};
use crate::mistake::{Result, ensure, only_keys, optional};

pub(crate) fn settings<D: Dim>(world: &format::World) -> Result<Settings<D>> {
    let mut settings = Settings::new().broad_phase(broad_phase::<D>(world)?);
    settings = world.tick_rate.into_iter().fold(settings, Settings::tick_rate);
    settings = world.substeps.into_iter().fold(settings, Settings::substeps);
    settings = world.units_per_metre.into_iter().fold(settings, Settings::units_per_metre);
    settings = world.budget.into_iter().fold(settings, Settings::budget);
    settings = world.history.into_iter().fold(settings, Settings::history);
    settings = world.sleeping.into_iter().fold(settings, Settings::sleeping);
    settings = optional!(world.gravity, vector::<D>)?.into_iter().fold(settings, Settings::gravity);
    Ok(settings.detection(match world.detection {
        None | Some(Detection::Continuous) => muro::Detection::Continuous,
        Some(Detection::Discrete) => muro::Detection::Discrete,
    }))
}

fn broad_phase<D: Dim>(world: &format::World) -> Result<BroadPhaseKind> {
    if world.broad_phase != Some(BroadPhase::Grid) {
        only_keys(world, "any `broad_phase` but \"grid\"", |key| !matches!(key, "cell_size" | "ignore_axis"))?;
    }
    Ok(match world.broad_phase.unwrap_or(BroadPhase::Auto) {
        BroadPhase::Auto => BroadPhaseKind::Auto,
        BroadPhase::Tree => BroadPhaseKind::Tree,
        BroadPhase::Octree => BroadPhaseKind::Octree,
        BroadPhase::Grid => {
            let ignored = world.ignore_axis.map(|axis| axis as usize);
            ensure(ignored.is_none_or(|axis| axis < D::N), "ignore_axis", "a 2D scene has no z axis")?;
            let sized = world.cell_size.into_iter().fold(GridOptions::new(), GridOptions::cell_size);
            BroadPhaseKind::Grid(ignored.into_iter().fold(sized, GridOptions::ignore_axis))
        }
    })
}
