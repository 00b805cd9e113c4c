//! The recent past, for queries.
//!
//! Each tick leaves a frame of every body that can move and of every hurtbox. Static bodies are many and seldom
//! change, so they are not recorded: a log keeps what each was before a change.

use super::hitbox::{Attached, Hitboxes, Role, boxes_of};
use crate::base::lists::reusing_clone;
use crate::base::{BodyId, Keyed, Registry};
use crate::body::{Bodies, Body, BodyKind, Colliders, Layers, Makeup};
use muro_geometry::{Aabb, Dim, Pose, Shape, Vector};
use std::collections::VecDeque;
use std::sync::Arc;

/// A body during one tick.
#[derive(Clone, Debug)]
pub(crate) struct BodyRecord<D: Dim> {
    pub id: BodyId,
    pub layers: u64,
    pub sensor: bool,
    /// `None` for a shapeless body.
    pub shape: Option<Shape<D>>,
    pub colliders: Option<Arc<Colliders<D>>>,
    pub one_way: Option<D::Vector>,
    /// Where the tick began, after any teleport, and where it ended.
    pub poses: [Pose<D>; 2],
    /// Holds its shapes all the way between them.
    pub bounds: Aabb<D>,
}

impl<D: Dim> BodyRecord<D> {
    fn of(body: &Body<D>, from: Pose<D>) -> Self {
        let shape = &body.form.shape;
        let shift = from.position - body.pose.position;
        let bounds = match from.rotation == body.pose.rotation {
            true if body.colliders.is_none() => body.bounds(),
            true => body.outer_bounds(),
            false => {
                let reach = |bounds: Aabb<D>| bounds.min.abs().max(bounds.max.abs()).length();
                let loose = body.makeup().loose().map(|(_, shape)| reach(shape.bounds()));
                let radius = loose.fold(body.form.extent + body.form.centre.length(), f64::max);
                Aabb::around(body.pose.position, Vector::splat(radius))
            }
        };
        let shape = (!body.shapeless).then(|| shape.clone());
        let bounds = bounds.swept(shift);
        Self {
            id: body.id,
            layers: body.layers.own,
            sensor: body.sensor && !body.shapeless,
            colliders: body.colliders.clone(),
            one_way: body.one_way,
            shape,
            poses: [from, *body.pose],
            bounds,
        }
    }

    pub fn makeup(&self) -> Makeup<'_, D> {
        Makeup {
            body: self.id,
            whole: self.shape.as_ref(),
            layers: Layers { own: self.layers, collides_with: 0 },
            is_solid: !self.sensor,
            colliders: self.colliders.as_deref(),
        }
    }
}

/// One tick. Both lists are in order of id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame<D: Dim> {
    /// How many ticks were done at its end.
    pub tick: u64,
    /// One over its length.
    pub rate: f64,
    /// The enabled bodies that are not static, and the static ones that carry boxes, without their shapes.
    pub bodies: Vec<BodyRecord<D>>,
    pub hurtboxes: Registry<Attached<D>>,
}

/// What a static body was before the game first changed it between two steps.
#[derive(Clone, Debug)]
pub(crate) struct WallChange<D: Dim> {
    /// How many ticks were done.
    pub tick: u64,
    pub id: BodyId,
    /// `None` if it was absent or disabled.
    pub before: Option<BodyRecord<D>>,
}

impl<D: Dim> Keyed for WallChange<D> {
    type Key = (BodyId, u64);

    fn key(&self) -> Self::Key {
        (self.id, self.tick)
    }
}

reusing_clone! {
    /// Nothing here affects a step. Frames never change, so copies of a history share them.
    #[derive(Debug, Default)]
    pub(crate) struct History<D: Dim> {
        /// Of consecutive ticks, up to the present one. Only the end of the oldest is used.
        pub frames: VecDeque<Arc<Frame<D>>>,
        pub wall_changes: Registry<WallChange<D>>,
        /// Where characters were before the game moved them since the last step.
pub walked_from: Registry<(BodyId, Pose<D>)>,
    }
}

impl<D: Dim> History<D> {
    /// Notes that the game moves a character from `pose`. Unlike a teleport, that is spread over the next tick.
    pub fn note_walk(&mut self, id: BodyId, pose: Pose<D>) {
        if !self.frames.is_empty() && self.walked_from.get(id).is_none() {
            self.walked_from.insert((id, pose));
        }
    }

    /// A static body's first change when `tick` ticks were done, or later.
    pub fn change_since(&self, id: BodyId, tick: u64) -> Option<&WallChange<D>> {
        self.wall_changes.iter_from((id, tick)).next().filter(|change| change.id == id)
    }
}

/// Every frame that a world has made, oldest first. One that no history holds any more is filled again.
#[derive(Debug, Default)]
pub(crate) struct FramePool<D: Dim>(VecDeque<Arc<Frame<D>>>);

/// What a frame is made from.
#[derive(Clone, Copy)]
pub(crate) struct Present<'a, D: Dim> {
    /// How many ticks are done.
    pub tick: u64,
    pub rate: f64,
    pub bodies: &'a Bodies<D>,
    pub hitboxes: &'a Hitboxes<D>,
}

impl<D: Dim> History<D> {
    /// Records the present, and forgets what is then more than `length` ticks old.
    pub fn record(&mut self, present: Present<D>, length: u32, pool: &mut FramePool<D>) {
        if length == 0 {
            return;
        }
        if self.frames.len() > length as usize {
            self.frames.pop_front();
            let oldest = self.frames.front().map_or(present.tick, |frame| frame.tick);
            self.wall_changes.retain(|change| change.tick >= oldest);
        }
        let free = pool.0.iter().position(|frame| Arc::strong_count(frame) == 1);
        let mut shared = free.and_then(|index| pool.0.remove(index)).unwrap_or_default();
        let frame = Arc::make_mut(&mut shared);
        frame.tick = present.tick;
        frame.rate = present.rate;
        frame.hurtboxes.clear();
        let hurtboxes = present.hitboxes.list.iter().filter(|own| own.rules.role == Role::Hurt);
        hurtboxes.for_each(|own| frame.hurtboxes.insert(own.clone()));
        frame.bodies.clear();
        for body in present.bodies.in_order().filter(|body| body.enabled) {
            if body.kind != BodyKind::Static {
                let from = self.walked_from.get(body.id).map_or(body.previous, |walk| walk.1);
                frame.bodies.push(BodyRecord::of(body, from));
            } else if boxes_of(&frame.hurtboxes, body.id).next().is_some() {
                frame.bodies.push(BodyRecord {
                    shape: None,
                    colliders: None,
                    layers: body.layers(),
                    ..BodyRecord::of(body, *body.pose)
                });
            }
        }
        self.walked_from.clear();
        pool.0.push_back(Arc::clone(&shared));
        self.frames.push_back(shared);
    }

    /// Notes that a body of some `kind` is about to be added, removed or changed other than by a step.
    pub fn note_change(&mut self, id: BodyId, kind: BodyKind, tick: u64, bodies: &Bodies<D>) {
        self.walked_from.remove(id);
        if kind == BodyKind::Static && !self.frames.is_empty() && self.wall_changes.get((id, tick)).is_none() {
            let before = bodies.by_id(id).filter(|body| body.enabled).map(|body| BodyRecord::of(body, *body.pose));
            self.wall_changes.insert(WallChange { tick, id, before });
        }
    }
}
