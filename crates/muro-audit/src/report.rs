//! What an audit found.

use muro::{Aabb, Dim};

/// What an audit found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report<D: Dim> {
    /// One for each opening or grating that leads out of the level, the widest first.
    pub leaks: Vec<Leak<D>>,
    /// Openings that the search found but that the engine's character did not get out through.
    pub unproven: Vec<D::Vector>,
    /// Places that a walker can reach and not leave, the largest first.
    pub traps: Vec<Trap<D>>,
    /// See [`Audit::tunnelling`](crate::Audit::tunnelling). The thinnest come first.
    pub thin_walls: Vec<ThinWall<D>>,
    /// See [`Audit::corners`](crate::Audit::corners). The sharpest come first.
    pub corners: Vec<Corner<D>>,
    /// What a search that ended early left open. Without leaks, the level is clean only if this is `None`.
    pub unexplored: Option<Unexplored<D>>,
    /// Cells of the search that the probe's centre got into.
    pub reachable: Vec<Aabb<D>>,
    /// See [`Audit::coverage`](crate::Audit::coverage).
    pub coverage: Option<Coverage<D>>,
    /// The box around the level. To leave it is to leak.
    pub bounds: Aabb<D>,
    /// The side of the search's smallest cell.
    pub resolution: f64,
    /// The width from which a flying probe misses no opening, and a walking one is aimed into each.
    pub sure_width: f64,
}

/// An opening that leads out of the level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leak<D: Dim> {
    /// Where the probe's centre passes it.
    pub position: D::Vector,
    /// Flying: the diameter of the widest probe that fits there. Walking: about the length of the brink.
    pub width: f64,
    /// How many openings it stands for: more than one for a grating.
    pub openings: usize,
    /// The names of the walls around it, the nearest first.
    pub walls: Vec<String>,
    /// From the start, through the opening, to outside the bounds.
    pub route: Route<D>,
}

/// A place that a walker can reach and not leave.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trap<D: Dim> {
    /// Where the probe's centre is when it first stands there.
    pub position: D::Vector,
    /// The box around the places where its centre can be.
    pub extent: Aabb<D>,
    /// The names of the walls around it, the nearest first.
    pub walls: Vec<String>,
    /// From the start into the trap.
    pub route: Route<D>,
}

/// A face that discrete detection would let the probe through.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThinWall<D: Dim> {
    /// The point of the face at which the wall was found thinnest.
    pub position: D::Vector,
    /// The wall's name.
    pub wall: String,
    /// How thick it is there.
    pub thickness: f64,
    /// The speed up to which it holds.
    pub safe_speed: f64,
}

/// Two faces that wedge the probe.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corner<D: Dim> {
    /// Where the probe's centre is when it touches both.
    pub position: D::Vector,
    /// Their names.
    pub walls: [String; 2],
    /// The angle between them, in radians.
    pub angle: f64,
}

/// How much of the level, or of its [region](crate::Audit::region), a search reached.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage<D: Dim> {
    /// Places spread evenly over all the floor on which the probe has room, roofs included. For flight in 2D, all the
    /// free area within the bounds is floor.
    pub floor: Vec<FloorSample<D>>,
    /// The indices of the landmarks that the probe did not get to: within its height and its jump, and in plain sight.
    pub missed: Vec<usize>,
}

/// One place on a floor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FloorSample<D: Dim> {
    /// Where the probe's centre would be.
    pub position: D::Vector,
    /// Whether it has a roof over it or walls round it. For flight in 2D, only the walls count.
    pub is_indoors: bool,
    /// Whether the search got there.
    pub is_reached: bool,
}

impl<D: Dim> Coverage<D> {
    /// The share of the floor that was reached, from 0 to 1, or `None` if there is no floor.
    pub fn floor_reached(&self) -> Option<f64> {
        share_reached(self.floor.iter())
    }

    /// The same for the floor that is indoors, which leaves out the tops of roofs.
    pub fn indoor_floor_reached(&self) -> Option<f64> {
        share_reached(self.floor.iter().filter(|sample| sample.is_indoors))
    }
}

fn share_reached<'a, D: Dim>(samples: impl Iterator<Item = &'a FloorSample<D>> + Clone) -> Option<f64> {
    let all = samples.clone().count();
    (all > 0).then(|| samples.filter(|sample| sample.is_reached).count() as f64 / all as f64)
}

/// What a search left open.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unexplored<D: Dim> {
    /// What ended it.
    pub limit: Limit,
    /// The cells in or beyond which a leak may still hide.
    pub cells: Vec<Aabb<D>>,
}

/// What ends a search early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The watcher of [`Audit::run_watched`](crate::Audit::run_watched) asked for it.
    Stopped,
    /// See [`Audit::memory_limit`](crate::Audit::memory_limit).
    Memory,
}

/// Commands that the engine's character was seen to follow, from the start.
///
/// A flying one has no gravity and the default controller. A walking one has those of its [`Gait`](crate::Gait).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route<D: Dim> {
    /// Ticks a second.
    pub tick_rate: f64,
    /// In order of tick.
    pub commands: Vec<Command<D>>,
    /// Where the probe's centre is at the start and after each tick.
    pub path: Vec<D::Vector>,
}

/// What a character is told before a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command<D: Dim> {
    /// How many ticks are done.
    pub tick: u64,
    /// For [`World::walk`](muro::World::walk).
    pub walk: D::Vector,
    /// For [`World::jump`](muro::World::jump).
    pub jump: Option<f64>,
}

impl<D: Dim> Report<D> {
    pub(crate) fn new(bounds: Aabb<D>, resolution: f64, sure_width: f64) -> Self {
        Self {
            leaks: Vec::new(),
            unproven: Vec::new(),
            traps: Vec::new(),
            thin_walls: Vec::new(),
            corners: Vec::new(),
            unexplored: None,
            reachable: Vec::new(),
            coverage: None,
            bounds,
            resolution,
            sure_width,
        }
    }
}
