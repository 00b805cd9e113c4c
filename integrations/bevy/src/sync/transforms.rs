//! Writing bodies' poses to their `Transform`s.
//!
//! Within the fixed schedules a `Transform` is that of the last tick, and outside them it lies between the last two.
//! A translation or rotation that is not as the plugin left it is the game's, and stays until the next tick takes it.

use super::bodies::has_arrived;
use super::link::Link;
use super::tree::{Frame, Tree, local_at};
use crate::{Dim, MuroWorld, NoInterpolation, RigidBody};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

/// After a step: the poses of the bodies that the engine moves.
pub(crate) fn write<D: Dim>(mut world: ResMut<MuroWorld<D>>, mut tree: Tree) {
    for entity in parents_first(&world, &tree) {
        let MuroWorld { engine, links, .. } = &mut *world;
        let Some(link) = links.get_mut(&entity).filter(|link| link.kind() != RigidBody::Animated) else { continue };
        let Ok(body) = engine.body(link.id) else { continue };
        if body.pose() != link.written || link.carried {
            let parent = tree.parent_frame(entity);
            let local = local_at(body.pose(), link.turns(), parent.as_ref(), &link.local);
            link.agreed = Frame::within(parent.as_ref(), &local).pose(link.turns());
            (link.local, link.written) = (local, body.pose());
            show(&mut tree, entity, link, local);
        }
    }
}

/// Before a tick: back to the poses of the last one.
pub(crate) fn restore<D: Dim>(mut world: ResMut<MuroWorld<D>>, mut tree: Tree) {
    let MuroWorld { links, moving, .. } = &mut *world;
    for &entity in moving.iter() {
        if let Some(link) = links.get_mut(&entity) {
            link.moved_by_frame = !show(&mut tree, entity, link, link.local);
        }
    }
}

/// After the ticks of a frame: between the last two.
pub(crate) fn interpolate<D: Dim>(
    mut world: ResMut<MuroWorld<D>>,
    mut tree: Tree,
    time: Res<Time<Fixed>>,
    unsmoothed: Query<(), With<NoInterpolation>>,
) {
    let is_paused = world.is_paused();
    for entity in parents_first(&world, &tree) {
        let MuroWorld { engine, links, .. } = &mut *world;
        let Some(link) = links.get_mut(&entity) else { continue };
        let Ok(body) = engine.body(link.id) else { continue };
        let animated = link.kind() == RigidBody::Animated;
        if animated && link.carried {
            continue;
        }
        let smooth = !(is_paused || unsmoothed.contains(entity) || animated && link.moved_by_frame);
        let pose = body.interpolated_pose(if smooth { time.overstep_fraction_f64() } else { 1.0 });
        let moves = !has_arrived(pose, body.pose());
        let held_up = animated && !has_arrived(body.pose(), link.agreed);
        let mut local = link.local;
        if moves || held_up || link.carried {
            local = local_at(pose, link.turns(), tree.parent_frame(entity).as_ref(), &link.local);
        }
        show(&mut tree, entity, link, local);
    }
}

/// Writes the translation and the rotation, except one that the game has written. Says whether it wrote both.
fn show<D: Dim>(tree: &mut Tree, entity: Entity, link: &mut Link<D>, wanted: Transform) -> bool {
    let Ok(mut transform) = tree.transforms.get_mut(entity) else { return true };
    let mut next = *transform;
    let in_place = (0..D::N).all(|axis| next.translation[axis] == link.shown.translation[axis]);
    if in_place {
        (0..D::N).for_each(|axis| next.translation[axis] = wanted.translation[axis]);
        link.shown.translation = wanted.translation;
    }
    let unturned = next.rotation == link.shown.rotation;
    if unturned {
        (next.rotation, link.shown.rotation) = (wanted.rotation, wanted.rotation);
    }
    transform.set_if_neq(next);
    in_place && unturned
}

/// The bodies that are not static. A child's `Transform` depends on its parent's.
fn parents_first<D: Dim>(world: &MuroWorld<D>, tree: &Tree) -> Vec<Entity> {
    let mut entities: Vec<_> = world.moving.iter().copied().collect();
    entities.sort_by_cached_key(|&entity| tree.ancestors(entity).count());
    entities
}
