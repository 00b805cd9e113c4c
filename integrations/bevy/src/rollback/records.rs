//! The engine's state at a checkpoint, and the plugin's records of which entity is what in it.

use super::columns::Respawned;
use crate::sync::changes::Stale;
use crate::sync::hitboxes::Attached;
use crate::sync::joints::Joined;
use crate::sync::link::Link;
use crate::sync::touches::Touches;
use crate::sync::transforms;
use crate::time::Pace;
use crate::world::Departed;
use crate::{Change, Dim, MuroWorld, Reason, Refused};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet, MapEntities};
use bevy_ecs::prelude::*;

/// The fields of [`MuroWorld`] that do not follow from others, without what is streamed.
pub(super) struct Records<D: Dim> {
    engine: muro::Checkpoint<D>,
    /// One for each entity's body that the engine's checkpoint holds.
    links: EntityHashMap<Link<D>>,
    owners: Vec<(Entity, Entity)>,
    boxes: Vec<(Entity, Attached<D>)>,
    joints: Vec<(Entity, Joined<D>)>,
    departed: Vec<(Entity, Departed)>,
    standing: Vec<(Entity, Vec<(Change, Reason)>)>,
    refusals: Vec<Refused>,
    touches: Touches,
    steered: Vec<Entity>,
    pace: Pace,
    stale: Vec<Entity>,
}

fn without<T: Clone>(records: &EntityHashMap<T>, streamed: &EntityHashSet) -> Vec<(Entity, T)> {
    let others = records.iter().filter(|(entity, _)| !streamed.contains(*entity));
    others.map(|(entity, record)| (*entity, record.clone())).collect()
}

/// Puts saved records in the place of those of all entities that are not streamed.
struct Exchange<'a> {
    streamed: &'a EntityHashSet,
    respawned: &'a mut Respawned,
}

impl Exchange<'_> {
    fn of<T: Clone>(&mut self, records: &mut EntityHashMap<T>, saved: &[(Entity, T)], map: fn(&mut T, &mut Respawned)) {
        records.retain(|entity, _| self.streamed.contains(entity));
        for (old, mut record) in saved.iter().cloned() {
            map(&mut record, self.respawned);
            records.insert(self.respawned.get_mapped(old), record);
        }
    }
}

fn map_reason(reason: &mut Reason, respawned: &mut Respawned) {
    if let Reason::NoRoom { obstacle } = reason {
        obstacle.map_entities(respawned);
    }
}

impl<D: Dim> Records<D> {
    /// `None` if the app has no world of this dimension.
    pub fn save(app: &World, streamed: &EntityHashSet) -> Option<Self> {
        let world = app.get_resource::<MuroWorld<D>>()?;
        let links = world.links.iter().filter(|(_, link)| !link.is_streamed());
        Some(Self {
            engine: world.engine.save(),
            links: links.map(|(entity, link)| (*entity, link.clone())).collect(),
            owners: without(&world.owners, streamed),
            boxes: without(&world.boxes, streamed),
            joints: without(&world.joints, streamed),
            departed: without(&world.departed, streamed),
            standing: without(&world.standing, streamed),
            refusals: world.refusals.clone(),
            touches: world.touches.clone(),
            steered: world.steered.clone(),
            pace: world.pace,
            stale: app.get_resource::<Stale<D>>()?.entities.iter().copied().collect(),
        })
    }

    /// The entities must have been restored. The next tick compares each with its link, and so finds whatever it had yet to
    /// take at the checkpoint.
    pub fn restore(&self, app: &mut World, streamed: &EntityHashSet, respawned: &mut Respawned) {
        let Some(mut world) = app.get_resource_mut::<MuroWorld<D>>() else { return };
        let replaced = self.restore_bodies(&mut world, streamed, respawned);
        self.restore_rest(&mut world, Exchange { streamed, respawned });
        if let Some(mut stale) = app.get_resource_mut::<Stale<D>>() {
            stale.entities.extend(self.stale.iter().chain(self.links.keys()).map(|&old| respawned.get_mapped(old)));
            stale.entities.extend(replaced);
        }
        // It may have been saved between ticks, where a `Transform` is only drawn.
        _ = app.run_system_cached(transforms::restore::<D>);
    }

    /// Returns the entities whose links it has dropped or replaced.
    fn restore_bodies(
        &self,
        world: &mut MuroWorld<D>,
        streamed: &EntityHashSet,
        respawned: &mut Respawned,
    ) -> Vec<Entity> {
        let saved: EntityHashSet = self.links.keys().map(|&old| respawned.get_mapped(old)).collect();
        let stays = |entity: &Entity, link: &Link<D>| {
            link.is_streamed() && streamed.contains(entity) && !saved.contains(entity)
        };
        let mut replaced = Vec::new();
        for (entity, link) in world.links.extract_if(|entity, link| !stays(entity, link)) {
            if link.is_streamed() {
                // It was not at the checkpoint, and the engine would keep it. The game may have removed it already.
                _ = world.engine.remove(link.id);
            }
            replaced.push(entity);
        }
        world.engine.restore(&self.engine);
        for (&old, link) in &self.links {
            let mut link = link.clone();
            link.map_entities(respawned);
            world.links.insert(respawned.get_mapped(old), link);
        }
        replaced
    }

    fn restore_rest(&self, world: &mut MuroWorld<D>, mut exchange: Exchange) {
        exchange.of(&mut world.owners, &self.owners, Entity::map_entities);
        exchange.of(&mut world.boxes, &self.boxes, Attached::map_entities);
        exchange.of(&mut world.joints, &self.joints, Joined::map_entities);
        exchange.of(&mut world.departed, &self.departed, |departed, ids| departed.anchor.map_entities(ids));
        exchange.of(&mut world.standing, &self.standing, |standing, respawned| {
            standing.iter_mut().for_each(|(_, reason)| map_reason(reason, respawned));
        });
        let respawned = exchange.respawned;
        world.refusals.clone_from(&self.refusals);
        for refused in &mut world.refusals {
            refused.entity.map_entities(respawned);
            map_reason(&mut refused.reason, respawned);
        }
        world.touches.clone_from(&self.touches);
        world.touches.map_entities(respawned);
        world.steered.clone_from(&self.steered);
        world.steered.map_entities(respawned);
        world.pace = self.pace;
        world.refile();
        // The game may have removed a body or a box by itself.
        for entity in respawned.values() {
            if let Some(link) = world.links.get(entity) {
                _ = world.engine.set_user_data(link.id, entity.to_bits());
            }
            if let Some(attached) = world.boxes.get(entity) {
                _ = world.engine.set_hitbox_user_data(attached.id, entity.to_bits());
            }
        }
    }
}
