//! Hitboxes and hurtboxes: shapes that move on a body, block nothing, and are swept against each other.

mod animation;
mod course;
mod def;
mod digest;
mod strikes;

pub(crate) use animation::Timeline;
pub use animation::{Animation, Keyframe};
pub(crate) use course::bounds_at;
pub use def::HitboxDef;
pub(crate) use strikes::{Arena, StrikeScratch};

use crate::base::lists::reusing_clone;
use crate::base::{BodyId, HitboxId};
use muro_geometry::{Dim, Pose, Shape};

/// What a box is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It deals hits.
    Hit,
    /// It takes them.
    Hurt,
}

/// A hitbox or a hurtbox as it is now, to read or to draw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hitbox<'w, D: Dim> {
    /// Its id.
    pub id: HitboxId,
    /// What it is for.
    pub role: Role,
    /// Its shape, before scaling.
    pub shape: &'w Shape<D>,
    /// Where it is in the world.
    pub pose: Pose<D>,
    /// How many times its shape is grown about its origin.
    pub scale: f64,
    /// Whether it is switched on, within a window and on an enabled body.
    pub active: bool,
    /// Its team.
    pub team: Option<u32>,
    /// The game's own number.
    pub user_data: u64,
}

/// What a box meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HitRules {
    pub role: Role,
    pub team: Option<u32>,
    pub owner: Option<BodyId>,
    pub clashes: bool,
    pub stops_on_clash: bool,
    pub blocked_by: u64,
}

/// A box on a body. Cloning one allocates nothing.
#[derive(Clone, Debug)]
pub(crate) struct Attached<D: Dim> {
    pub id: HitboxId,
    pub shape: Shape<D>,
    pub rules: HitRules,
    pub timeline: Timeline<D>,
    /// How many ticks were done at the timeline's time zero.
    pub started: u64,
    pub active: bool,
    pub user_data: u64,
}

impl<D: Dim> Attached<D> {
    /// The box when `ticks` are done and its body is at `carrier`.
    pub fn seen(&self, carrier: &Pose<D>, ticks: f64, tick_rate: f64) -> Hitbox<'_, D> {
        let (local, scale, open) = self.timeline.at((ticks - self.started as f64) / tick_rate);
        let Self { id, ref shape, rules: HitRules { role, team, .. }, active, user_data, .. } = *self;
        Hitbox { id, role, shape, pose: carrier.compose(&local), scale, active: active && open, team, user_data }
    }

    fn is_hostile_to(&self, other: &Self) -> bool {
        let owner = |one: &Self| one.rules.owner.unwrap_or(one.id.body);
        self.id.body != other.id.body
            && owner(self) != owner(other)
            && (self.rules.team.is_none() || self.rules.team != other.rules.team)
    }
}

/// Something that a swing has done, and does not do again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Deed {
    /// A wall or a clash has ended it.
    Stopped,
    Clashed(HitboxId),
    Hit(BodyId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark {
    pub hitbox: HitboxId,
    /// Counts the windows of the hitbox's timeline, through all its repeats.
    pub swing: u64,
    pub deed: Deed,
}

reusing_clone! {
    /// All that a world remembers about its boxes. Every list is in order.
    #[derive(Debug, Default)]
    pub(crate) struct Hitboxes<D: Dim> {
        pub list: Vec<Attached<D>>,
        /// For each body that has ever had a box, the id of its next one.
        pub next_ids: Vec<HitboxId>,
        pub marks: Vec<Mark>,
    }
}

impl<D: Dim> Hitboxes<D> {
    /// Drops every trace of a body that was removed.
    pub fn forget(&mut self, body: BodyId) {
        if let Ok(index) = self.next_ids.binary_search_by_key(&body, |next| next.body) {
            self.next_ids.remove(index);
            self.list.retain(|own| own.id.body != body);
            self.marks.retain(|mark| match mark.deed {
                Deed::Hit(other) | Deed::Clashed(HitboxId { body: other, .. }) if other == body => false,
                _ => mark.hitbox.body != body,
            });
        }
    }

    fn has(&self, mark: Mark) -> bool {
        self.marks.binary_search(&mark).is_ok()
    }

    /// Adds a mark, and drops those of the hitbox's earlier swings.
    fn mark(&mut self, mark: Mark) {
        let before = |swing| self.marks.partition_point(|old| (old.hitbox, old.swing) < (mark.hitbox, swing));
        let earlier = before(0)..before(mark.swing);
        self.marks.drain(earlier);
        if let Err(place) = self.marks.binary_search(&mark) {
            self.marks.insert(place, mark);
        }
    }

    pub fn rearm(&mut self, id: HitboxId) {
        self.marks.retain(|mark| mark.hitbox != id);
    }
}
