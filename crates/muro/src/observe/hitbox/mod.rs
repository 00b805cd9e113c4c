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
use crate::base::{BodyId, HitboxId, Keyed, Registry};
use muro_geometry::{Dim, Pose, Shape};
use std::ops::Range;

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
    /// The body that it [counts as](HitboxDef::owner) belonging to.
    pub owner: BodyId,
    /// Whether it [clashes](HitboxDef::clashes).
    pub clashes: bool,
    /// Whether a clash [ends its swing](HitboxDef::stops_on_clash).
    pub stops_on_clash: bool,
    /// The layers whose walls [block](HitboxDef::blocked_by) it.
    pub blocked_by: u64,
    /// Whether it is [switched on](crate::World::set_hitbox_active).
    pub switched_on: bool,
    /// The seconds since its animation or its pose was given.
    pub seconds: f64,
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
    /// When `started` ticks were done, the timeline had run for `head_start` seconds. The tick rate has not changed since.
    pub started: u64,
    pub head_start: f64,
    pub active: bool,
    pub user_data: u64,
}

impl<D: Dim> Attached<D> {
    /// The box when `ticks` are done and its body is at `carrier`.
    pub fn seen(&self, carrier: &Pose<D>, ticks: f64, tick_rate: f64) -> Hitbox<'_, D> {
        let seconds = self.seconds(ticks, tick_rate);
        let (local, scale, open) = self.timeline.at(seconds);
        let Self { id, ref shape, rules, active, user_data, .. } = *self;
        let HitRules { role, team, owner, clashes, stops_on_clash, blocked_by } = rules;
        Hitbox {
            id,
            role,
            shape,
            pose: carrier.compose(&local),
            scale,
            active: active && open,
            team,
            user_data,
            owner: owner.unwrap_or(id.body),
            clashes,
            stops_on_clash,
            blocked_by,
            switched_on: active,
            seconds,
        }
    }

    /// The time on its timeline when `ticks` are done.
    pub fn seconds(&self, ticks: f64, tick_rate: f64) -> f64 {
        self.head_start + (ticks - self.started as f64) / tick_rate
    }

    /// Keeps its place on its timeline through a change of the tick rate. A sweep that is to take the next tick still does.
    pub fn retime(&mut self, ticks: u64, [old_rate, rate]: [f64; 2]) {
        self.head_start = self.seconds(ticks as f64, old_rate);
        self.started = ticks;
        if let Timeline::Posed([_, to]) = &mut self.timeline
            && self.head_start == 0.0
            && to.time > 0.0
        {
            to.time = 1.0 / rate;
        }
    }

    fn is_hostile_to(&self, other: &Self) -> bool {
        let owner = |one: &Self| one.rules.owner.unwrap_or(one.id.body);
        self.id.body != other.id.body
            && owner(self) != owner(other)
            && (self.rules.team.is_none() || self.rules.team != other.rules.team)
    }
}

impl<D: Dim> Keyed for Attached<D> {
    type Key = HitboxId;

    fn key(&self) -> HitboxId {
        self.id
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
        /// It is tidy during a step.
        pub list: Registry<Attached<D>>,
        /// For each body that has ever had a box, the number of its next one.
        pub next_numbers: Registry<(BodyId, u32)>,
        pub marks: Vec<Mark>,
        /// The bodies that have been removed since the last step. The marks that name them no longer count.
        pub forgotten: Registry<(BodyId, ())>,
    }
}

impl Mark {
    fn names_any(&self, bodies: &Registry<(BodyId, ())>) -> bool {
        let other = match self.deed {
            Deed::Hit(body) | Deed::Clashed(HitboxId { body, .. }) => body,
            Deed::Stopped => self.hitbox.body,
        };
        bodies.get(self.hitbox.body).or(bodies.get(other)).is_some()
    }
}

impl<D: Dim> Hitboxes<D> {
    /// Drops every trace of a body that was removed.
    pub fn forget(&mut self, body: BodyId) {
        if self.next_numbers.remove(body) {
            while let Some(id) = { boxes_of(&self.list, body).next().map(|own| own.id) } {
                self.list.remove(id);
            }
            if !self.marks.is_empty() {
                self.forgotten.insert((body, ()));
            }
        }
    }

    /// The marks that count.
    pub fn live_marks(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(|mark| !mark.names_any(&self.forgotten))
    }

    /// Settles the game's changes, before a step.
    pub fn tidy(&mut self) {
        self.list.tidy();
        if !self.forgotten.is_empty() {
            self.marks.retain(|mark| !mark.names_any(&self.forgotten));
            self.forgotten.clear();
        }
    }

    /// The places of one box's marks.
    pub fn marks_of(&self, id: HitboxId) -> Range<usize> {
        self.marks.partition_point(|mark| mark.hitbox < id)..self.marks.partition_point(|mark| mark.hitbox <= id)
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
        self.marks.drain(self.marks_of(id));
    }
}

/// Those of a list that one body carries.
pub(crate) fn boxes_of<D: Dim>(list: &Registry<Attached<D>>, body: BodyId) -> impl Iterator<Item = &Attached<D>> {
    list.iter_from(HitboxId { body, number: 0 }).take_while(move |own| own.id.body == body)
}
