//! The engine's world as a resource, and which entity is which body.

use crate::sync::hitboxes::Attached;
use crate::sync::joints::Joined;
use crate::sync::link::Link;
use crate::{Change, Dim, Reason, Refused};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use muro::{Body, BodyId, Error, HitboxId, Hooks, World};
use std::collections::HashMap;

/// The engine's own world, for what the components do not cover: tiles, hooks, checkpoints and keyed animations.
///
/// The plugin steps it. A body that is added here has no entity, and appears in events and hits as
/// `Entity::PLACEHOLDER`. The `user_data` of an entity's body or joint is `Entity::to_bits`.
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
    departed: EntityHashMap<Departed>,
    /// The refusals that still stand, so that each is reported once.
    standing: EntityHashMap<Vec<(Change, Reason)>>,
    pub(crate) refusals: Vec<Refused>,
}

#[derive(Default)]
struct Departed {
    ids: Vec<BodyId>,
    anchor: Option<Entity>,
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
        self.links.get(&entity).or_else(|| self.links.get(self.owners.get(&entity)?)).map(|link| link.id)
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

    /// Takes a new engine in place of an empty one. It hands out the old ids again.
    pub(crate) fn replace_engine(&mut self, engine: World<D>) {
        self.engine = engine;
        self.links.clear();
        self.moving.clear();
        self.boxes.clear();
        self.joints.clear();
        self.entities.clear();
        self.departed.clear();
    }

    pub(crate) fn name(&self, id: BodyId) -> Entity {
        self.entity(id).unwrap_or(Entity::PLACEHOLDER)
    }

    /// The [`RigidBody`](crate::RigidBody) above a child collider that is, or until this tick was, a body of its own.
    pub(crate) fn anchor_of(&self, entity: Entity) -> Option<Entity> {
        self.links.get(&entity).map_or_else(|| self.departed.get(&entity)?.anchor, |link| link.anchor)
    }

    /// The entity of the collider that a part of a body's shape came from.
    pub(crate) fn name_part(&self, id: BodyId, part: u64) -> Entity {
        let entity = self.name(id);
        self.links.get(&entity).and_then(|link| link.collider_of(part)).unwrap_or(entity)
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
        self.departed.drain().flat_map(|(_, departed)| departed.ids).for_each(|id| _ = self.entities.remove(&id));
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
