//! Which entities a checkpoint holds, and bringing a world back to just those.

use super::Rollback;
use crate::sync::tree::DEEPEST;
use crate::{Collider, Hitbox, Joint, RigidBody, Streamed, TileCollider};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use muro::{D2, D3};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

/// The game's observers may answer a despawn with a spawn, such as of debris. So many generations of those are despawned too.
const GENERATIONS: usize = 8;

/// Numbers entities in the order of their spawning, and stays the same when one comes back under a new id.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Serial(u64);

impl Default for Serial {
    /// Only the order of the numbers matters, so all apps can share one counter.
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The components that make a checkpoint hold an entity.
type Marks = (RigidBody, TileCollider, Rollback, Serial, (Collider<D2>, Hitbox<D2>, Joint<D2>), Solid);
type Solid = (Collider<D3>, Hitbox<D3>, Joint<D3>);

pub(super) struct Census {
    /// In order.
    pub held: Vec<(Serial, Entity)>,
    pub streamed: EntityHashSet,
    /// Whatever is spawned later has a newer tick.
    taken: Tick,
}

fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent = |&child: &Entity| world.get::<ChildOf>(child).map(ChildOf::parent);
    std::iter::successors(parent(&entity), parent).take(DEEPEST)
}

fn is_streamed(world: &World, entity: Entity) -> bool {
    let body =
        std::iter::once(entity).chain(ancestors(world, entity)).find(|&own| world.get::<RigidBody>(own).is_some());
    body.is_some_and(|body| world.get::<Streamed>(body).is_some())
}

fn numbered(world: &mut World) -> Vec<(Serial, Entity)> {
    let mut query = world.query_filtered::<(&Serial, Entity), Allow<Disabled>>();
    query.iter(world).map(|(serial, entity)| (*serial, entity)).collect()
}

impl Census {
    pub fn take(world: &mut World) -> Self {
        let (streamed, mut held): (Vec<_>, _) = numbered(world).into_iter().partition(|own| is_streamed(world, own.1));
        held.sort_unstable();
        let mut next = 0;
        while let Some(&(_, entity)) = held.get(next) {
            let parent = ancestors(world, entity).next();
            if let Some(parent) = parent.filter(|&own| world.get::<Serial>(own).is_none() && !is_streamed(world, own))
                && let Ok(mut parent) = world.get_entity_mut(parent)
            {
                let serial = Serial::default();
                held.push((serial, parent.insert(serial).id()));
            }
            next += 1;
        }
        let streamed = streamed.into_iter().map(|(_, entity)| entity).collect();
        Self { held, streamed, taken: world.increment_change_tick() }
    }

    /// Spawns the entities that are gone, still without components. Returns the new id of each whose id has changed.
    pub fn respawn(&self, world: &mut World) -> EntityHashMap<Entity> {
        let living: HashMap<_, _> = numbered(world).into_iter().collect();
        let mut respawned = EntityHashMap::new();
        for &(serial, old) in &self.held {
            let new = match (living.get(&serial), world.get_entity_mut(old)) {
                (Some(&entity), _) => entity,
                // The restoring of an earlier checkpoint has taken its marks.
                (None, Ok(mut entity)) => entity.insert(serial).id(),
                (None, Err(_)) => world.spawn(serial).id(),
            };
            respawned.extend((new != old).then_some((old, new)));
        }
        respawned
    }

    /// Despawns what a checkpoint would hold now and this one does not. An entity that was there already only loses its marks.
    /// Returns the entities that are streamed now.
    pub fn clear_newcomers(&self, world: &mut World, held: &EntityHashSet) -> EntityHashSet {
        let mut now = Self::take(world);
        for _ in 0..GENERATIONS {
            now.held.retain(|(_, entity)| !held.contains(entity) && !self.streamed.contains(entity));
            if now.held.is_empty() {
                break;
            }
            let above_chunks: EntityHashSet = now.streamed.iter().flat_map(|&own| ancestors(world, own)).collect();
            for &(_, entity) in &now.held {
                if self.is_new(world, entity) && !above_chunks.contains(&entity) {
                    self.despawn(world, entity);
                } else if let Ok(mut entity) = world.get_entity_mut(entity) {
                    entity.remove::<Marks>();
                }
            }
            now = Self::take(world);
        }
        now.streamed
    }

    fn is_new(&self, world: &World, entity: Entity) -> bool {
        let now = world.read_change_tick();
        world.get_entity(entity).is_ok_and(|entity| entity.spawn_tick().is_newer_than(self.taken, now))
    }

    /// An older entity that has been put below it, such as a camera, stays.
    fn despawn(&self, world: &mut World, entity: Entity) {
        let (mut open, mut seen) = (vec![entity], EntityHashSet::new());
        while let Some(below) = open.pop() {
            if !self.is_new(world, below) {
                _ = world.get_entity_mut(below).map(|mut older| _ = older.remove::<ChildOf>());
            } else if seen.insert(below) {
                open.extend(world.get::<Children>(below).into_iter().flatten());
            }
        }
        _ = world.try_despawn(entity);
    }
}
