//! The recent past, for queries.
//!
//! Each tick leaves a frame of every body that can move and of every hurtbox. Static bodies are many and seldom
//! change, so they are not recorded: a log keeps what each was before a change.

mod moment;

pub use moment::{Moment, Overlapping, Targets};

use crate::hitbox::Attached;
use crate::{Aabb, Body, BodyId, BodyKind, Dim, Pose, Role, Shape, Vector, World};
use std::collections::VecDeque;
use std::sync::Arc;

/// A body during one tick.
#[derive(Clone, Debug)]
pub(crate) struct Record<D: Dim> {
    pub id: BodyId,
    pub layers: u64,
    pub sensor: bool,
    /// `None` for a shapeless body.
    pub shape: Option<Shape<D>>,
    /// Where the tick began, after any teleport, and where it ended.
    pub poses: [Pose<D>; 2],
    /// Holds the shape all the way between them.
    pub bounds: Aabb<D>,
}

impl<D: Dim> Record<D> {
    fn of(body: &Body<D>, from: Pose<D>) -> Self {
        let (shape, shift) = (&body.collider.shape, from.position - body.pose.position);
        let bounds = match from.rotation == body.pose.rotation {
            true => body.bounds(),
            false => {
                let radius = body.collider.extent + body.collider.centre.length();
                Aabb::around(body.pose.position, Vector::splat(radius))
            }
        };
        let (shape, bounds) = ((!body.shapeless).then(|| shape.clone()), bounds.swept(shift));
        Self { id: body.id, layers: body.layers.own, sensor: body.is_sensor(), shape, poses: [from, body.pose], bounds }
    }
}

/// One tick. Both lists are in order of id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame<D: Dim> {
    /// How many ticks were done at its end.
    pub tick: u64,
    /// The enabled bodies that are not static, and the static ones that carry boxes, without their shapes.
    pub bodies: Vec<Record<D>>,
    pub hurtboxes: Vec<Attached<D>>,
}

/// What a static body was before the game first changed it between two steps.
#[derive(Clone, Debug)]
pub(crate) struct WallChange<D: Dim> {
    /// How many ticks were done.
    pub tick: u64,
    pub id: BodyId,
    /// `None` if it was absent or disabled.
    pub before: Option<Record<D>>,
}

/// Nothing here affects a step. Frames never change, so copies of a history share them.
#[derive(Debug, Default)]
pub(crate) struct History<D: Dim> {
    /// Of consecutive ticks, up to the present one. Only the end of the oldest is used.
    pub frames: VecDeque<Arc<Frame<D>>>,
    /// In order of id, and then of tick.
    pub wall_changes: Vec<WallChange<D>>,
    /// Where characters were before the game moved them since the last step, in order of id.
    pub walked_from: Vec<(BodyId, Pose<D>)>,
}

impl<D: Dim> Clone for History<D> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.frames.clone_from(&source.frames);
        self.wall_changes.clone_from(&source.wall_changes);
        self.walked_from.clone_from(&source.walked_from);
    }
}

impl<D: Dim> History<D> {
    /// Notes that the game moves a character from `pose`. Unlike a teleport, that is spread over the next tick.
    pub fn note_walk(&mut self, id: BodyId, pose: Pose<D>) {
        if !self.frames.is_empty()
            && let Err(place) = self.walked_from.binary_search_by_key(&id, |walk| walk.0)
        {
            self.walked_from.insert(place, (id, pose));
        }
    }
}

/// Every frame that a world has made, oldest first. One that no history holds any more is filled again.
#[derive(Debug, Default)]
pub(crate) struct FramePool<D: Dim>(VecDeque<Arc<Frame<D>>>);

/// Records the world as it is before its first step.
pub(crate) fn begin<D: Dim>(world: &mut World<D>) {
    if world.history.frames.is_empty() {
        record(world);
    }
}

/// Records the tick that has just ended, and forgets the one that is now too old.
pub(crate) fn record<D: Dim>(world: &mut World<D>) {
    if world.settings.history == 0 {
        return;
    }
    let (history, pool) = (&mut world.history, &mut world.scratch.frames.0);
    if history.frames.len() > world.settings.history as usize {
        history.frames.pop_front();
        let oldest = history.frames.front().map_or(world.ticks, |frame| frame.tick);
        history.wall_changes.retain(|change| change.tick >= oldest);
    }
    let free = pool.iter().position(|frame| Arc::strong_count(frame) == 1);
    let mut shared = free.and_then(|index| pool.remove(index)).unwrap_or_default();
    let frame = Arc::make_mut(&mut shared);
    frame.tick = world.ticks;
    frame.hurtboxes.clear();
    frame.hurtboxes.extend(world.hitboxes.list.iter().filter(|own| own.rules.role == Role::Hurt).cloned());
    frame.bodies.clear();
    for body in world.slots.values().map(|&slot| &world.bodies[slot as usize]).filter(|body| body.enabled) {
        if body.kind != BodyKind::Static {
            let walked = history.walked_from.binary_search_by_key(&body.id, |walk| walk.0);
            frame.bodies.push(Record::of(body, walked.map_or(body.previous, |index| history.walked_from[index].1)));
        } else if frame.hurtboxes.binary_search_by_key(&body.id, |own| own.id.body).is_ok() {
            frame.bodies.push(Record { shape: None, ..Record::of(body, body.pose) });
        }
    }
    history.walked_from.clear();
    pool.push_back(Arc::clone(&shared));
    history.frames.push_back(shared);
}

impl<D: Dim> World<D> {
    /// Forgets the past: the world as it is now becomes the oldest moment that can be rewound to.
    pub fn restart_history(&mut self) {
        self.history.frames.clear();
        self.history.wall_changes.clear();
        record(self);
    }

    /// Tells sensors and the history that a body is about to be added, removed or changed other than by a step.
    pub(crate) fn announce_change(&mut self, id: BodyId, kind: BodyKind, is_sensor: bool) {
        if is_sensor || (kind != BodyKind::Static && !self.indexes.sensors.is_empty()) {
            self.sensors.changed.push(id);
        }
        let history = &mut self.history;
        history.walked_from.retain(|walk| walk.0 != id);
        if kind == BodyKind::Static
            && !history.frames.is_empty()
            && let Err(place) = history.wall_changes.binary_search_by_key(&(id, self.ticks), |old| (old.id, old.tick))
        {
            let body = self.slots.get(&id).map(|&slot| &self.bodies[slot as usize]).filter(|body| body.enabled);
            let before = body.map(|body| Record::of(body, body.pose));
            history.wall_changes.insert(place, WallChange { tick: self.ticks, id, before });
        }
    }
}
