//! Keeping each hitbox where its entity is on its body.

use super::tree::{Parts, Tree};
use crate::components::stretch::{is_same_map, is_same_stretch, split};
use crate::{Change, Dim, Hitbox, MuroWorld};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use muro::glam::{DAffine3, DMat3};
use muro::{BodyId, Error, HitboxDef, HitboxId};

/// A hitbox as the engine was last told of it.
#[derive(Clone)]
pub(crate) struct Attached<D: Dim> {
    pub id: HitboxId,
    hitbox: Hitbox<D>,
    owner: Option<BodyId>,
    /// From its frame to its body's.
    map: DAffine3,
    /// The uneven or mirrored part of its scale, which is built into its shape.
    stretch: DMat3,
}

impl<D: Dim> MapEntities for Attached<D> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.hitbox.rules.map_entities(mapper);
    }
}

pub(crate) fn update<D: Dim>(
    mut world: ResMut<MuroWorld<D>>,
    tree: Tree,
    parts: Parts<D>,
    hitboxes: Query<(Entity, &Hitbox<D>)>,
) {
    let gone: Vec<_> = world.boxes.keys().copied().filter(|&entity| !hitboxes.contains(entity)).collect();
    gone.into_iter().for_each(|entity| world.detach(entity));
    let mut hitboxes: Vec<_> = hitboxes.iter().collect();
    hitboxes.sort_by_cached_key(|(entity, _)| tree.order.of(*entity));
    for (entity, hitbox) in hitboxes {
        let carrier = parts.carrier(&tree, entity);
        let Some(link) = world.links.get(&carrier) else {
            world.detach(entity);
            continue;
        };
        // The hitboxes of a character whose body does not turn still face where it does.
        let frame = tree.frame(carrier);
        let linear = if link.turns() { frame.stretch::<D>() } else { frame.map.matrix3 };
        let (body, map) = (link.id, DAffine3::from_mat3(linear) * tree.relative(entity, carrier));
        let result = world.attach(entity, hitbox, body, map);
        if result.is_err() {
            world.remove_box(entity);
        }
        world.pursue(entity, Change::Hitbox, result);
    }
}

impl<D: Dim> MuroWorld<D> {
    pub(crate) fn detach(&mut self, entity: Entity) {
        self.remove_box(entity);
        self.forget_refusals(entity, |change| change == Change::Hitbox);
    }

    /// The next [`update`] attaches them again.
    pub(crate) fn remove_boxes_of(&mut self, body: BodyId) {
        for (_, attached) in self.boxes.extract_if(|_, attached| attached.id.body == body) {
            _ = self.engine.remove_hitbox(attached.id);
        }
    }

    fn remove_box(&mut self, entity: Entity) {
        if let Some(attached) = self.boxes.remove(&entity) {
            // It may have gone with its body.
            _ = self.engine.remove_hitbox(attached.id);
        }
    }

    fn attach(&mut self, entity: Entity, hitbox: &Hitbox<D>, body: BodyId, map: DAffine3) -> Result<(), Error> {
        let (pose, stretch) = split::<D>(map)?;
        let scale = stretch.y_axis.y;
        let mut stretch = stretch * scale.recip();
        if D::N == 2 {
            stretch.z_axis = DMat3::IDENTITY.z_axis;
        }
        let old = self.boxes.get(&entity);
        // An arrow outlives its archer without beginning a new swing.
        let owner = hitbox.rules.owner.and_then(|owner| self.body_id(owner).or_else(|| old?.owner));
        let fits = |old: &&mut Attached<D>| {
            (old.id.body, old.owner, old.hitbox.rules) == (body, owner, hitbox.rules)
                && old.hitbox.shape.is(&hitbox.shape)
                && is_same_stretch(old.stretch, stretch)
                && self.engine.hitbox(old.id).is_ok()
        };
        if let Some(old) = self.boxes.get_mut(&entity).filter(fits) {
            // One that stays where it is may be playing an animation of the engine's.
            if !is_same_map(&old.map, &map) {
                self.engine.set_hitbox_target(old.id, pose, scale)?;
                old.map = map;
            }
            if old.hitbox.swing != hitbox.swing {
                self.engine.rearm(old.id)?;
            }
            self.engine.set_hitbox_active(old.id, hitbox.active)?;
            self.engine.set_hitbox_team(old.id, hitbox.team)?;
            old.hitbox.swing = hitbox.swing;
            return Ok(());
        }
        self.remove_box(entity);
        let id = self.engine.add_hitbox(body, describe(entity, hitbox, stretch, owner)?)?;
        self.boxes.insert(entity, Attached { id, hitbox: hitbox.clone(), owner, map, stretch });
        self.engine.set_hitbox_pose(id, pose, scale)
    }
}

fn describe<D: Dim>(
    entity: Entity,
    hitbox: &Hitbox<D>,
    stretch: DMat3,
    owner: Option<BodyId>,
) -> Result<HitboxDef<D>, Error> {
    let def = HitboxDef::new(hitbox.rules.role, hitbox.shape.stretched(stretch)?)
        .active(hitbox.active)
        .clashes(hitbox.rules.clashes)
        .stops_on_clash(hitbox.rules.stops_on_clash)
        .blocked_by(hitbox.rules.blocked_by)
        .user_data(entity.to_bits());
    let def = hitbox.team.into_iter().fold(def, HitboxDef::team);
    Ok(owner.into_iter().fold(def, HitboxDef::owner))
}
