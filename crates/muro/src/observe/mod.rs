//! What a game learns of a step: events, sensors, hitboxes and the recent past. These read the finished tracks and
//! the contacts, and change no motion.

mod history;
mod hitbox;
mod output;
mod report;
mod sensors;

pub(crate) use history::{BodyRecord, Frame, FramePool, History, Present};
pub use hitbox::{Animation, Hitbox, HitboxDef, Keyframe, Role};
pub(crate) use hitbox::{Arena, Attached, Hitboxes, StrikeScratch, Timeline, bounds_at};
pub(crate) use output::Output;
pub(crate) use report::{ReportScratch, Reports, report_contacts, report_overlaps, report_trouble};
pub(crate) use sensors::{HandMove, SensorScratch, Sensors};
#[cfg(feature = "snapshot")]
pub(crate) use {
    history::WallChange,
    hitbox::{Deed, HitRules, Mark},
};
