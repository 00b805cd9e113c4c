//! Finding the entities whose bodies may be out of date, so that the rest cost nothing more.

use super::joints::{self, Pivot};
use super::options::{AnyOption, OptionChanged};
use crate::{Collider, Dim, Hitbox, MuroWorld, RigidBody, TileCollider};
use bevy_app::App;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use std::marker::PhantomData;

/// The entities for the next tick to look at.
#[derive(Resource, Default)]
pub(crate) struct Stale<D: Dim> {
    pub entities: EntityHashSet,
    dimension: PhantomData<D>,
}

/// Entities that are part of a body, or may have one below them.
type Relevant<D> =
    (Or<(With<RigidBody>, With<Collider<D>>, With<TileCollider>, With<Hitbox<D>>, With<Children>)>, Allow<Disabled>);
type Moved<D> = (Changed<Transform>, Relevant<D>);
type Redefined<D> = Or<(
    Changed<RigidBody>,
    Changed<Collider<D>>,
    Changed<TileCollider>,
    Added<Hitbox<D>>,
    Added<Pivot<D>>,
    Changed<ChildOf>,
    OptionChanged<D>,
)>;

/// Removals are observed. `RemovedComponents` would lose those of a frame without a tick.
pub(crate) fn watch<D: Dim>(app: &mut App) {
    app.init_resource::<Stale<D>>();
    app.add_observer(
        note::<D, Remove, (RigidBody, Collider<D>, TileCollider, Hitbox<D>, ChildOf, Disabled, AnyOption<D>)>,
    );
    app.add_observer(note::<D, Add, Disabled>);
    app.add_observer(remove_at_once::<D>);
    app.add_observer(joints::remove_at_once::<D>);
}

fn note<D: Dim, E: EntityEvent, B: Bundle>(
    event: On<E, B>,
    relevant: Query<(), Relevant<D>>,
    stale: Option<ResMut<Stale<D>>>,
) {
    if let Some(mut stale) = stale.filter(|_| relevant.contains(event.event_target())) {
        stale.entities.insert(event.event_target());
    }
}

/// So that no query finds a body that is gone.
fn remove_at_once<D: Dim>(
    event: On<Despawn, (RigidBody, Collider<D>, Hitbox<D>)>,
    world: Option<ResMut<MuroWorld<D>>>,
) {
    if let Some(mut world) = world {
        world.remove(event.entity);
        world.remove_sensor(event.entity);
        world.detach(event.entity);
    }
}

pub(crate) fn collect<D: Dim>(
    mut stale: ResMut<Stale<D>>,
    world: Res<MuroWorld<D>>,
    redefined: Query<Entity, (Redefined<D>, Relevant<D>)>,
    moved: Query<(Entity, &Transform), Moved<D>>,
    children: Query<&Children, Allow<Disabled>>,
    colliders: Query<(), With<Collider<D>>>,
) {
    let below = |entity| children.get(entity).into_iter().flatten().copied();
    let mut open: Vec<_> = stale.entities.drain().chain(&redefined).chain(world.waiting()).collect();
    while let Some(entity) = open.pop() {
        if stale.entities.insert(entity) {
            open.extend(below(entity));
        }
    }
    // What the plugin itself moved takes its colliders along, and only other bodies below it are out of date.
    let mut carried = Vec::new();
    for (entity, transform) in &moved {
        match world.links.get(&entity) {
            Some(link) if link.local == *transform => carried.extend(below(entity)),
            _ => open.push(entity),
        }
    }
    let mut seen = EntityHashSet::new();
    for (mut open, colliders_too) in [(open, true), (carried, false)] {
        while let Some(entity) = open.pop() {
            if !seen.insert(entity) {
                continue;
            }
            let unborn = world.unmet(entity).next().is_some();
            if world.links.contains_key(&entity) || (colliders_too && (unborn || colliders.contains(entity))) {
                stale.entities.insert(entity);
            }
            open.extend(below(entity));
        }
    }
}
