//! The engine's world as a resource, and which entity is which body.

use crate::sync::hitboxes::Attached;
use crate::sync::joints::Joined;
use crate::sync::link::Link;
use crate::sync::touches::Touches;
use crate::time::Pace;
use crate::{Change, Dim, Reason, Refused};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use muro::{Body, BodyId, ColliderId, Error, HitboxId, Hooks, World};
use std::collections::HashMap;

/// The engine's own world, for what the components do not cover: contacts, explosions, tiles, hooks and keyed
/// animations.
///
/// The plugin steps it. A body that is added here has no entity, and appears in events and hits as
/// `Entity::PLACEHOLDER`. The `user_data` of an entity's body or joint is `Entity::to_bits`. A joint keeps
/// its own when a [`Checkpoint`](crate::Checkpoint) brings its entity back under a new id.
#[derive(Resource)]
pub struct MuroWorld<D: Dim> {
    pub(crate) engine: World<D>,
    pub(crate) hooks: Box<dyn Hooks<D> + Send>,
    pub(crate) links: EntityHashMap<Link<D>>,
    /// Those of `links` that are not static.
    pub(crate) moving: EntityHashSet,
    /// The body of each collider and hitbox that is not its own body.
    pub(crate) owners: EntityHashMap<Entity>,
    pub(crate) boxes: EntityHashMap<Attached<D>>,
    pub(crate) joints: EntityHashMap<Joined<D>>,
    entities: HashMap<BodyId, Entity>,
    /// Removed bodies. They stay in `entities` until the next tick has reported the end of their contacts.
    pub(crate) departed: EntityHashMap<Departed>,
    /// The refusals that still stand, so that each is reported once.
    pub(crate) standing: EntityHashMap<Vec<(Change, Reason)>>,
    pub(crate) refusals: Vec<Refused>,
    pub(crate) touches: Touches,
    /// The entities that had a controller in the last tick.
    pub(crate) steered: Vec<Entity>,
    pub(crate) pace: Pace,
}

#[derive(Clone, Default)]
pub(crate) struct Departed {
    ids: Vec<BodyId>,
    pub anchor: Option<Entity>,
}

impl<D: Dim> MuroWorld<D> {
    pub(crate) fn new(engine: World<D>) -> Self {
        Self {
            engine,
            hooks: Box::new(()),
            links: EntityHashMap::new(),
            moving: EntityHashSet::new(),
            owners: EntityHashMap::new(),
            boxes: EntityHashMap::new(),
            joints: EntityHashMap::new(),
            entities: HashMap::new(),
            departed: EntityHashMap::new(),
            standing: EntityHashMap::new(),
            refusals: Vec::new(),
            touches: Touches::default(),
            steered: Vec::new(),
            pace: Pace::START,
        }
    }

    /// The engine's world.
    pub fn engine(&self) -> &World<D> {
        &self.engine
    }

    /// The engine's world, to change. The next tick brings poses and velocities to the components, except those of
    /// static and animated bodies, which are moved by their `Transform`s.
    pub fn engine_mut(&mut self) -> &mut World<D> {
        &mut self.engine
    }

    /// The id of an entity's body, or of the body that its collider or hitbox belongs to. A new entity has one
    /// after the next tick, unless it was [`Refused`].
    pub fn body_id(&self, entity: Entity) -> Option<BodyId> {
        self.link_of(entity).map(|link| link.id)
    }

    pub(crate) fn link_of(&self, entity: Entity) -> Option<&Link<D>> {
        self.links.get(&entity).or_else(|| self.links.get(self.owners.get(&entity)?))
    }

    /// That body, with its mass, its `f64` pose and whether it sleeps.
    pub fn body(&self, entity: Entity) -> Option<&Body<D>> {
        self.engine.body(self.body_id(entity)?).ok()
    }

    /// The id of an entity's [`Hitbox`](crate::Hitbox).
    pub fn hitbox_id(&self, entity: Entity) -> Option<HitboxId> {
        self.boxes.get(&entity).map(|attached| attached.id)
    }

    /// The entity of a body.
    pub fn entity(&self, id: BodyId) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    /// The changes to an entity that were [`Refused`] and have still not been made.
    pub fn unmet(&self, entity: Entity) -> impl Iterator<Item = (Change, &Reason)> {
        self.standing.get(&entity).into_iter().flatten().map(|(change, reason)| (*change, reason))
    }

    /// Sets the rules that every tick asks about bodies with [`HooksEnabled`](crate::HooksEnabled).
    pub fn set_hooks(&mut self, hooks: impl Hooks<D> + Send + 'static) {
        self.hooks = Box::new(hooks);
    }

    /// Makes anew what follows from the links.
    pub(crate) fn refile(&mut self) {
        self.entities.clear();
        self.moving.clear();
        for (&entity, departed) in &self.departed {
            self.entities.extend(departed.ids.iter().map(|&id| (id, entity)));
        }
        for (&entity, link) in &self.links {
            self.entities.insert(link.id, entity);
            self.moving.extend((link.kind() != crate::RigidBody::Static).then_some(entity));
        }
    }

    pub(crate) fn name(&self, id: BodyId) -> Entity {
        self.entity(id).unwrap_or(Entity::PLACEHOLDER)
    }

    /// The [`RigidBody`](crate::RigidBody) above a child collider that is, or until this tick was, a body of its own.
    pub(crate) fn anchor_of(&self, entity: Entity) -> Option<Entity> {
        self.links.get(&entity).map_or_else(|| self.departed.get(&entity)?.anchor, |link| link.anchor)
    }

    /// The entity of the collider that a part of one of a body's shapes came from.
    pub(crate) fn name_collider(&self, id: ColliderId, part: u64) -> Entity {
        let entity = self.name(id.body);
        let named = |link: &Link<D>| match id.number {
            0 => link.collider_of(part),
            number => link.fittings.iter().find(|fitting| fitting.number == number).map(|fitting| fitting.entity),
        };
        self.links.get(&entity).and_then(named).unwrap_or(entity)
    }

    pub(crate) fn name_box(&self, id: HitboxId) -> Entity {
        let named = self.engine.hitbox(id).ok().and_then(|hitbox| Entity::try_from_bits(hitbox.user_data));
        named.filter(|&entity| self.hitbox_id(entity) == Some(id)).unwrap_or(Entity::PLACEHOLDER)
    }

    /// Records an entity's link, which [`Self::links`] does not hold while it is being changed.
    pub(crate) fn file(&mut self, entity: Entity, link: Link<D>) {
        self.entities.insert(link.id, entity);
        match link.options.fixed.kind {
            crate::RigidBody::Static => self.moving.remove(&entity),
            _ => self.moving.insert(entity),
        };
        self.links.insert(entity, link);
    }

    /// Takes an entity's body out of the world, if it has one.
    pub(crate) fn remove(&mut self, entity: Entity) {
        if let Some(link) = self.links.remove(&entity) {
            // The game may have removed it already.
            _ = self.engine.remove(link.id);
            self.moving.remove(&entity);
            let departed = self.departed.entry(entity).or_default();
            departed.ids.push(link.id);
            departed.anchor = link.anchor;
        }
    }

    pub(crate) fn forget_departed(&mut self) {
        for id in self.departed.drain().flat_map(|(_, departed)| departed.ids) {
            // A streamed body's id is used again.
            if self.engine.body(id).is_err() {
                self.entities.remove(&id);
            }
        }
    }

    pub(crate) fn forget_refusals(&mut self, entity: Entity, of: impl Fn(Change) -> bool) {
        if let Some(standing) = self.standing.get_mut(&entity) {
            standing.retain(|refusal| !of(refusal.0));
            if standing.is_empty() {
                self.standing.remove(&entity);
            }
        }
    }

    /// Reports a change that is made once or never.
    pub(crate) fn attempt<T>(&mut self, entity: Entity, change: Change, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.refusals.push(Refused { entity, change, reason: self.reason(error) })).ok()
    }

    /// Reports a change that will be asked for again, unless its refusal stands already.
    pub(crate) fn pursue<T>(&mut self, entity: Entity, change: Change, result: Result<T, Error>) -> Option<T> {
        let reason = match result {
            Ok(value) => {
                self.forget_refusals(entity, |other| other == change);
                return Some(value);
            }
            Err(error) => self.reason(error),
        };
        // By their words, since an error that holds a NaN is not equal to itself.
        let known = self.unmet(entity).any(|old| old.0 == change && old.1.to_string() == reason.to_string());
        if !known {
            self.forget_refusals(entity, |other| other == change);
            self.standing.entry(entity).or_default().push((change, reason.clone()));
            self.refusals.push(Refused { entity, change, reason });
        }
        None
    }

    /// The entities that wait for room.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = Entity> {
        let lacks_room = |refusal: &(Change, Reason)| matches!(refusal.1, Reason::NoRoom { .. });
        self.standing.iter().filter(move |(_, standing)| standing.iter().any(lacks_room)).map(|(entity, _)| *entity)
    }

    fn reason(&self, error: Error) -> Reason {
        match error {
            Error::NoRoom { obstacle, .. } => Reason::NoRoom { obstacle: self.name(obstacle) },
            error => Reason::Invalid(error),
        }
    }
}
