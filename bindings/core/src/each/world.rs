//! Making a world, and having time pass in it.

use super::prelude::*;
use muro::debug::{LineKind, Options};
use muro::{BroadPhaseKind, Detection, GridOptions};

definition! {
    /// The settings of a world. By default it has 60 ticks a second, is in metres, and has Earth's gravity along −y.
    Settings {}
    for engine::Settings as settings {
        tick_rate: f64,
        substeps: u32,
        gravity: Vector,
        units_per_metre: f64,
        detection: Detection,
        broad_phase: BroadPhaseKind,
        /// Makes the broad phase a grid whose cells have this side. Two to four times a typical body's size is fastest.
        cell_size: f64 => settings.broad_phase(BroadPhaseKind::Grid(grid_of(&settings, "cell_size")?.cell_size(cell_size))),
        /// Makes the broad phase a grid of a single layer, whose cells have no end along this axis: 0 is x.
        ignore_axis: usize => {
            settings.broad_phase(BroadPhaseKind::Grid(grid_of(&settings, "ignore_axis")?.ignore_axis(ignore_axis)))
        },
        /// Worker threads, up to 256; 0 is one for each core. It changes the speed, never the result. JavaScript has only one.
        threads: usize => settings.threads(possible(threads)?),
        budget: u32,
        sleeping: bool,
        history: u32,
    }
}

fn grid_of(settings: &engine::Settings, field: &str) -> Result<GridOptions> {
    match settings.get_broad_phase() {
        BroadPhaseKind::Auto => Ok(GridOptions::new()),
        BroadPhaseKind::Grid(options) => Ok(options),
        _ => Err(Failure::in_field("NEEDS_GRID", field, "needs the broad phase to be a grid")),
    }
}

fn possible(threads: usize) -> Result<usize> {
    let refusal = || Failure::in_field("NO_THREADS", "threads", "cannot be more than 1 on this platform");
    (threads <= 1 || cfg!(feature = "threads")).then_some(threads).ok_or_else(refusal)
}

/// An empty world.
pub fn new(settings: Settings) -> Result<World> {
    Ok(World::with_settings(settings.apply(engine::Settings::new())?)?)
}

/// A world of its own that is as this one is now.
pub fn clone(world: &World) -> World {
    world.clone()
}

forward! {
    World;
    fn step(world: &mut World);
    fn step_by(world: &mut World, seconds: f64) -> Result<(), Error>;
    fn ticks(world: &World) -> u64;
    fn time(world: &World) -> f64;
    fn tick_rate(world: &World) -> f64;
    fn set_tick_rate(world: &mut World, tick_rate: f64) -> Result<(), Error>;
    fn units_per_metre(world: &World) -> f64;
    fn gravity(world: &World) -> Vector;
    fn set_gravity(world: &mut World, gravity: Vector) -> Result<(), Error>;
}

record! {
    /// A world as lines to draw.
    struct Lines {
        /// Two points for each line.
        ends: Bulk<Vector>,
        /// Three bytes of sRGB for each line. Colour-blind people can tell most of them apart.
        colours: Bytes,
        /// What each line stands for.
        kinds: Vec<LineKind>,
    }
}

pub fn debug_lines(world: &World, options: DebugOptions) -> Result<Lines> {
    let lines = world.debug_lines(options.apply(Options::new())?);
    Ok(Lines {
        ends: lines.iter().flat_map(|line| [line.from, line.to]).collect(),
        colours: lines.iter().flat_map(|line| line.kind.colour()).collect(),
        kinds: lines.iter().map(|line| line.kind).collect(),
    })
}
