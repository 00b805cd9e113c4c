//! Adding, changing and removing joints, so that they are what their entities say.

use super::joint_def::{Placement, describe};
use super::tree::Order;
use crate::{Change, Convert, Dim, Joint, JointDisabled, JointState, MuroWorld};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use muro::{BodyId, Error, JointId};
use std::marker::PhantomData;

/// A joint as the engine was last told of it. It outlasts the engine's joint, which goes whenever a body does.
#[derive(Clone)]
pub(crate) struct Joined<D: Dim> {
    id: JointId,
    /// The bits of the id that its entity had when it was described.
    user_data: u64,
    joint: Joint<D>,
    /// The entities of the bodies themselves, where the joint may name their colliders.
    bodies: [Entity; 2],
    placement: Placement<D>,
}

impl<D: Dim> MapEntities for Joined<D> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.joint.bodies.map_entities(mapper);
        self.bodies.map_entities(mapper);
    }
}

/// A joint has named this entity. A wall needs no collider then, so that it can be a bare point to hang things from.
#[derive(Component, Clone, Default)]
pub(crate) struct Pivot<D: Dim>(PhantomData<D>);

pub(crate) fn mark_pivots<D: Dim>(
    mut commands: Commands,
    joints: Query<&Joint<D>, Changed<Joint<D>>>,
    unmarked: Query<(), (Without<Pivot<D>>, Allow<Disabled>)>,
) {
    for body in joints.iter().flat_map(Joint::bodies).filter(|&body| unmarked.contains(body)) {
        commands.entity(body).try_insert(Pivot::<D>::default());
    }
}

pub(crate) fn remove_at_once<D: Dim>(event: On<Remove, Joint<D>>, world: Option<ResMut<MuroWorld<D>>>) {
    if let Some(mut world) = world {
        world.unjoin(event.entity);
        world.joints.remove(&event.entity);
    }
}

type Switches = (Has<JointDisabled>, Has<Disabled>);

pub(crate) fn update<D: Dim>(
    mut world: ResMut<MuroWorld<D>>,
    joints: Query<(Entity, &Joint<D>, Switches)>,
    order: Order,
) {
    let mut due = Vec::new();
    for (entity, joint, (is_off, is_hidden)) in &joints {
        match joint.bodies.map(|body| world.body_id(body)) {
            [Some(first), Some(second)] if !is_off && !is_hidden => match world.holds(entity, joint, [first, second]) {
                true => world.forget_refusals(entity, |change| change == Change::Joint),
                false => due.push((entity, joint, [first, second])),
            },
            _ => world.unjoin(entity),
        }
    }
    // The solver goes by ids, which must not depend on the order of archetypes.
    due.sort_by_cached_key(|(entity, ..)| order.of(*entity));
    for (entity, joint, ids) in due {
        let result = world.join(entity, joint, ids);
        world.pursue(entity, Change::Joint, result);
    }
}

pub(crate) fn fetch<D: Dim>(world: Res<MuroWorld<D>>, mut states: Query<(Entity, &mut JointState<D>)>) {
    for (entity, mut state) in &mut states {
        state.set_if_neq(world.joint(entity).map_or_else(JointState::default, |joint| JointState {
            is_joined: true,
            position: joint.position() as f32,
            force: Convert::from_engine(joint.force()),
            torque: Convert::from_engine(joint.torque()),
        }));
    }
}

impl<D: Dim> MuroWorld<D> {
    /// The engine's joint for an entity's [`Joint`], while that holds. It has its id, its frames and its position along
    /// every axis.
    pub fn joint(&self, entity: Entity) -> Option<&muro::Joint<D>> {
        // After a checkpoint is restored, the engine hands out ids again.
        let joined = self.joints.get(&entity)?;
        self.engine.joint(joined.id).ok().filter(|joint| joint.user_data() == joined.user_data)
    }

    /// The entity of a joint, even if the engine has just removed that.
    pub(crate) fn name_joint(&self, id: JointId) -> Option<Entity> {
        let user_data = self.engine.joint(id).ok().map(muro::Joint::user_data);
        let is_it = |joined: &Joined<D>| joined.id == id && user_data.is_none_or(|own| own == joined.user_data);
        let named =
            user_data.and_then(Entity::try_from_bits).filter(|entity| self.joints.get(entity).is_some_and(is_it));
        named.or_else(|| self.joints.iter().find(|(_, joined)| is_it(joined)).map(|(entity, _)| *entity))
    }

    /// Whether the engine has this very joint.
    fn holds(&self, entity: Entity, joint: &Joint<D>, ids: [BodyId; 2]) -> bool {
        self.joint(entity).is_some_and(|held| held.bodies() == ids) && self.joints[&entity].joint == *joint
    }

    /// After an error, the joint is as it was.
    fn join(&mut self, entity: Entity, joint: &Joint<D>, ids: [BodyId; 2]) -> Result<(), Error> {
        let bodies = ids.map(|id| self.name(id));
        let poses = [self.engine.body(ids[0])?.pose(), self.engine.body(ids[1])?.pose()];
        let earlier = self.joints.get(&entity).filter(|old| old.bodies == bodies && old.joint.kind == joint.kind);
        let placement = Placement::new(joint, poses, earlier.map(|old| (&old.joint, old.placement)))?;
        let def = describe(joint, ids, &placement).user_data(entity.to_bits());
        let held = self.joint(entity).filter(|held| held.bodies() == ids && held.kind() == joint.kind);
        let id = match held.map(muro::Joint::id) {
            Some(id) => self.engine.edit_joint(id, |_| def).map(|()| id)?,
            None => {
                let id = self.engine.add_joint(def)?;
                if self.joints.get(&entity).is_some_and(|old| old.id != id) {
                    self.unjoin(entity);
                }
                id
            }
        };
        self.joints.insert(entity, Joined { id, user_data: entity.to_bits(), joint: joint.clone(), bodies, placement });
        Ok(())
    }

    /// Takes an entity's joint out of the engine, if it is there.
    fn unjoin(&mut self, entity: Entity) {
        if let Some(id) = self.joint(entity).map(muro::Joint::id) {
            _ = self.engine.remove_joint(id);
        }
        self.forget_refusals(entity, |change| change == Change::Joint);
    }
}
