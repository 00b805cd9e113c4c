//! The guard: the only code that moves a body, and a mover only with a certificate.
//!
//! The solver, the impact handler and the character controller all *propose* motions to a [`Track`]. That starts at
//! the body's own pose, and grows only by as much of each proposal as the guard can prove to be clear of every wall.
//! Only a finished track sets a pose. A change by the game goes through an [`Entrant`] and the checks for room instead.
//! So a fault in a proposer costs quality, never safety.

mod certify;
mod corridor;
mod drives;
mod entrant;
mod leeway;
mod leg;
mod nearby;
mod room;
mod targets;
mod track;
mod walls;

pub(crate) use certify::{Adviser, Proposal, Verdict};
pub(crate) use corridor::Corridor;
pub(crate) use drives::{Blockage, Drives};
pub(crate) use entrant::{Entrant, Entry, admit_tile};
pub(crate) use leg::{Heading, Leg, Stretch, path_bounds, stretch_at};
pub(crate) use room::Room;
pub(crate) use targets::{Chase, DriveTargets};
pub(crate) use track::{ClearStep, Track, Tracks};
pub(crate) use walls::{Passage, StepView, Underfoot, WallPiece, Walls};
