//! What a game learns of a step: events, sensors, hitboxes and the recent past. These read the finished tracks and
//! the contacts, and change no motion.

mod blow;
mod history;
mod hitbox;
mod labels;
mod output;
mod report;
mod sensors;

pub(crate) use history::{BodyRecord, Frame, FramePool, History, Present, WallChange};
pub use hitbox::{Animation, Hitbox, HitboxDef, Keyframe, Role};
pub(crate) use hitbox::{Arena, Attached, Hitboxes, StrikeScratch, Timeline, bounds_at, boxes_of};

#[cfg(feature = "snapshot")]
pub(crate) use hitbox::{Deed, HitRules, Mark};
pub(crate) use output::{Output, OutputScratch};
pub(crate) use report::{ReportScratch, Reports, report_contacts, report_overlaps, report_trouble};
pub(crate) use sensors::{HandMove, SensorScratch, Sensors, with_pair};
