//! The saved values of one type of component or resource.

use super::Serial;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use std::any::TypeId;

/// From an entity's id at a checkpoint to its id now, where they differ.
pub(super) type Respawned = EntityHashMap<Entity>;

/// A type that checkpoints hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kind {
    pub(super) id: TypeId,
    pub(super) save: fn(&mut World, &EntityHashSet) -> Box<dyn Column>,
}

impl Kind {
    /// To insert a parent again would change the order of its children.
    pub const PARENT: Self = Self {
        id: TypeId::of::<ChildOf>(),
        save: |world, held| Box::new(Components { is_same: ChildOf::eq, ..Components::save(world, held) }),
    };

    pub fn component<C: Component + Clone>() -> Self {
        Self { id: TypeId::of::<C>(), save: |world, held| Box::new(Components::<C>::save(world, held)) }
    }

    pub fn resource<R: Resource + Clone>() -> Self {
        Self { id: TypeId::of::<R>(), save: |world, _| Box::new(Value(world.get_resource::<R>().cloned())) }
    }
}

/// The stages of a restore, in order. Each is done for all columns before the next.
pub(super) trait Column: Send + Sync {
    fn insert(&self, _world: &mut World, _respawned: &mut Respawned) {}

    /// Takes the component from the `held` entities that did not have it. Another that requires it may have brought it along.
    fn remove_others(&self, _world: &mut World, _held: &EntityHashSet, _respawned: &mut Respawned) {}

    /// This comes last, so that what the game's observers have counted during the restore is undone.
    fn replace_resource(&self, _world: &mut World, _respawned: &mut Respawned) {}
}

struct Components<C> {
    values: Vec<(Entity, C)>,
    /// Whether the one that an entity has may stay.
    is_same: fn(&C, &C) -> bool,
}

impl<C: Component + Clone> Components<C> {
    fn save(world: &mut World, held: &EntityHashSet) -> Self {
        let mut query = world.query_filtered::<(Entity, &C), (With<Serial>, Allow<Disabled>)>();
        let values = query.iter(world).filter(|(entity, _)| held.contains(entity));
        Self { values: values.map(|(entity, value)| (entity, value.clone())).collect(), is_same: |_, _| false }
    }
}

impl<C: Component + Clone> Column for Components<C> {
    fn insert(&self, world: &mut World, respawned: &mut Respawned) {
        for (old, value) in &self.values {
            let mut value = value.clone();
            C::map_entities(&mut value, respawned);
            if let Ok(mut entity) = world.get_entity_mut(respawned.get_mapped(*old))
                && !entity.get::<C>().is_some_and(|own| (self.is_same)(own, &value))
            {
                entity.insert(value);
            }
        }
    }

    fn remove_others(&self, world: &mut World, held: &EntityHashSet, respawned: &mut Respawned) {
        let had: EntityHashSet = self.values.iter().map(|(old, _)| respawned.get_mapped(*old)).collect();
        let mut query = world.query_filtered::<Entity, (With<C>, With<Serial>, Allow<Disabled>)>();
        let others: Vec<_> =
            query.iter(world).filter(|entity| held.contains(entity) && !had.contains(entity)).collect();
        for entity in others {
            _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.remove::<C>());
        }
    }
}

struct Value<R>(Option<R>);

impl<R: Resource + Clone> Column for Value<R> {
    fn replace_resource(&self, world: &mut World, respawned: &mut Respawned) {
        match self.0.clone() {
            Some(mut value) => {
                R::map_entities(&mut value, respawned);
                world.insert_resource(value);
            }
            None => _ = world.remove_resource::<R>(),
        }
    }
}
