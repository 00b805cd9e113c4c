//! What the awake bodies are about to do, which of them may meet, and the contacts of those that touch.

mod collect;
mod foresight;
mod maker;
mod near;
mod pairs;
mod plan;
mod record;

pub(crate) use collect::{Collector, Contacts};
pub(crate) use foresight::{Approach, foresee};
pub(crate) use maker::{bounce_threshold, turning_threshold};
pub(crate) use near::{Near, gather, recycled, wall_velocity};
pub(crate) use pairs::{
    distance_at_least, for_part_pairs, is_with_character, pair_depth, pair_separation, pair_skin, unwatched_clearance,
};
pub(crate) use plan::{Launch, Plan, Plans};
pub(crate) use record::{Contact, ContactDraft, ContactPoint, find_contact, narrow, widen};
