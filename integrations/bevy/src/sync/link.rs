//! The record of what an entity and its body last agreed on.

use super::fittings::Fitting;
use super::options::{ComponentsItem, Options};
use crate::components::stretch::{is_same_map, join};
use crate::{Collider, Dim, RigidBody};
use bevy_ecs::entity::{EntityHashMap, EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use muro::glam::DAffine3;
use muro::{BodyId, Error, Pose, Shape};
use std::ops::Range;

#[derive(Clone)]
pub(crate) struct Link<D: Dim> {
    pub id: BodyId,
    /// The [`RigidBody`] above a child collider that is a body of its own.
    pub anchor: Option<Entity>,
    pub options: Options<D>,
    /// The colliders that make its own shape.
    pub members: Vec<Member<D>>,
    pub fittings: Vec<Fitting<D>>,
    /// Those of the body's entity, and of each child collider that reports for itself.
    pub voices: EntityHashMap<Voice>,
    /// The `Transform` at the last tick.
    pub local: Transform,
    /// The pose that `local` and its ancestors' gave. The game has moved the body if they now give another.
    pub agreed: Pose<D>,
    /// The engine's pose when `local` was last written.
    pub written: Pose<D>,
    /// The `Transform` as the plugin last left it: `local`, or one between two ticks.
    pub shown: Transform,
    /// The game moved it between frames and not within a tick, so it needs no smoothing.
    pub moved_by_frame: bool,
    /// It is below a moving body, whose `Transform` takes it along.
    pub carried: bool,
    /// The velocity components as the plugin last left them.
    pub velocity: (D::Vec, D::Spin),
    /// The rate at which a character has been told to turn. The engine gives only the rate at which it did.
    pub spin: D::Spin,
    /// The body is new to the engine, and has yet to be given its controller.
    pub fresh: bool,
}

/// One of the colliders that make a body's own shape.
#[derive(Clone)]
pub(crate) struct Member<D: Dim> {
    pub entity: Entity,
    pub collider: Collider<D>,
    /// From its frame to the body's.
    pub map: DAffine3,
    /// Its parts in the body's shape, if that has several members.
    pub parts: Range<u64>,
}

/// The events that an entity asks for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Voice {
    pub contacts: bool,
    pub impulses: bool,
    pub is_sensor: bool,
    pub is_tiles: bool,
}

impl Voice {
    pub fn of<D: Dim>(own: &ComponentsItem<D>, is_tiles: bool) -> Self {
        Self {
            // A sensor has no contacts, so its body need not report any for its sake.
            contacts: own.contacts.is_some() && own.sensor.is_none(),
            impulses: own.impulses.is_some(),
            is_sensor: own.sensor.is_some(),
            is_tiles,
        }
    }

    /// Whether events name a child collider with this voice in place of its body.
    pub fn is_named(self) -> bool {
        self.contacts || self.impulses || self.is_sensor || self.is_tiles
    }
}

impl<D: Dim> MapEntities for Link<D> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.anchor.map_entities(mapper);
        self.members.iter_mut().for_each(|member| member.entity.map_entities(mapper));
        self.fittings.iter_mut().for_each(|fitting| fitting.entity.map_entities(mapper));
        self.voices = self.voices.iter().map(|(&entity, &voice)| (mapper.get_mapped(entity), voice)).collect();
    }
}

impl<D: Dim> Link<D> {
    pub fn is_streamed(&self) -> bool {
        self.options.fixed.chunk.is_some()
    }

    pub fn fitting(&self, entity: Entity) -> Option<&Fitting<D>> {
        self.fittings.iter().find(|fitting| fitting.entity == entity)
    }

    pub fn kind(&self) -> RigidBody {
        self.options.fixed.kind
    }

    /// Whether the rotation of its `Transform` is the body's.
    pub fn turns(&self) -> bool {
        self.options.fixed.turns
    }

    /// The collider that a part of the body's shape came from.
    pub fn collider_of(&self, part: u64) -> Option<Entity> {
        let found = self.members.iter().find(|member| member.parts.contains(&part));
        found.or(self.members.first()).map(|member| member.entity)
    }

    pub fn has_members(&self, members: &[Member<D>]) -> bool {
        let same = |(old, new): (&Member<D>, &Member<D>)| {
            old.entity == new.entity && old.collider.is(&new.collider) && is_same_map(&old.map, &new.map)
        };
        self.members.len() == members.len() && self.members.iter().zip(members).all(same)
    }
}

/// The shape of a body's colliders, if it has any. It numbers their parts.
pub(crate) fn assemble<D: Dim>(members: &mut [Member<D>], count_parts: bool) -> Result<Option<Shape<D>>, Error> {
    let (mut shapes, mut parts) = (Vec::new(), 0);
    for member in members.iter_mut() {
        let (shape, pose) = member.collider.placed(member.map)?;
        let first = parts;
        if count_parts {
            shape.for_each_piece(&pose, &mut |_| parts += 1);
        }
        member.parts = first..parts;
        shapes.push((shape, pose));
    }
    (!shapes.is_empty()).then(|| join(shapes)).transpose()
}
