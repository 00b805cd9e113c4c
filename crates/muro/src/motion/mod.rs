//! How dynamic bodies move through a step: their flight among the walls, their impacts, and their meetings with one
//! another. All of it only proposes motions to the guard.

mod coasting;
mod flight;
mod impact;
mod meetings;
mod pair_sweep;
mod path;
mod wall_sweep;

pub(crate) use coasting::Coasting;
pub(crate) use flight::{Flight, Tools, squeezed};
pub(crate) use impact::{Impact, blame};
pub(crate) use meetings::{MeetingQueue, Meetings, Sides};
pub(crate) use path::{OpenPath, Outcome, Path, Paths, StepMotion, TouchNote};
pub(crate) use wall_sweep::{Allowance, Stop, sweep_walls, wait_out};
