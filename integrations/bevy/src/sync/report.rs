//! Turning the engine's events into messages and observer triggers.

use super::touches::{Report, is_sensor};
use crate::{
    Blocked, BodyDisabled, Clash, CollidingEntities, CollisionEnd, CollisionStart, ContactImpulse, Convert, Dim, Hit,
    JointBreak, JointDisabled, JointStrain, MuroWorld, Trouble, TroubleKind,
};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use muro::EventKind;

pub(crate) fn send<D: Dim>(
    mut world: ResMut<MuroWorld<D>>,
    mut commands: Commands,
    mut touching: Query<&mut CollidingEntities>,
    names: Query<NameOrEntity>,
    mut buried: Local<EntityHashSet>,
) {
    let name = |entity: Entity| names.get(entity).map_or_else(|_| entity.to_string(), |name| name.to_string());
    for refused in world.refusals.drain(..) {
        let whose = if refused.entity == Entity::PLACEHOLDER { "the world".into() } else { name(refused.entity) };
        log::warn!("Muro refused a change ({:?}) to {whose}: {}", refused.change, refused.reason);
        announce(&mut commands, refused, None);
    }
    let (were_buried, mut crushed) = (std::mem::take(&mut *buried), Vec::new());
    let mut touches = std::mem::take(&mut world.touches);
    for report in touches.sift(&world) {
        let [entity, other] = report.event.bodies.map(|id| world.name(id));
        let pair = report.sides.map(|side| side.entity);
        match report.event.kind {
            EventKind::ContactBegin | EventKind::SensorEnter => note(&mut touching, pair, true),
            EventKind::ContactEnd | EventKind::SensorExit => note(&mut touching, pair, false),
            EventKind::Overlap if buried.insert(entity) && !were_buried.contains(&entity) => {
                log::warn!("{} is inside the wall {}", name(entity), name(other));
            }
            EventKind::Crush { .. } if world.body(entity).is_some_and(|body| !body.is_enabled()) => {
                commands.entity(entity).try_insert(BodyDisabled);
                crushed.push(entity);
            }
            _ => {}
        }
        translate(&world, &mut commands, &report);
    }
    world.touches = touches;
    for entity in crushed {
        world.links.entry(entity).and_modify(|link| link.options.disabled = true);
    }
    world.forget_departed();
}

fn note(touching: &mut Query<&mut CollidingEntities>, [first, second]: [Entity; 2], touch: bool) {
    for (entity, other) in [(first, second), (second, first)] {
        if let Ok(mut list) = touching.get_mut(entity) {
            list.0.retain(|&listed| listed != other);
            list.0.extend(touch.then_some(other));
        }
    }
}

fn translate_collision<D: Dim>(commands: &mut Commands, report: &Report<D>) {
    let Report { event, sides } = report;
    let (sensor, time, point) = (is_sensor(event.kind), event.time, D::Vec::from_engine(event.point));
    let normal = |side: usize| D::Vec::from_engine(if side == 0 { event.normal } else { -event.normal });
    let start = |side: usize| CollisionStart::<D> {
        entity: sides[side].entity,
        other: sides[1 - side].entity,
        sensor,
        point,
        normal: normal(side),
        impulse: event.impulse as f32,
        time,
        collider: sides[side].collider,
        other_collider: sides[1 - side].collider,
        body: sides[side].body,
        other_body: sides[1 - side].body,
        part: event.parts[side],
        other_part: event.parts[1 - side],
        speed: event.speed as f32,
        whole_impulse: event.whole_impulse as f32,
    };
    let end = |side: usize| {
        let CollisionStart { entity, other, collider, other_collider, body, other_body, .. } = start(side);
        CollisionEnd { entity, other, sensor, time, collider, other_collider, body, other_body }
    };
    let load = |side: usize| {
        let CollisionStart { entity, other, normal, impulse, collider, other_collider, body, other_body, .. } =
            start(side);
        ContactImpulse::<D> { entity, other, point, normal, impulse, collider, other_collider, body, other_body }
    };
    match event.kind {
        EventKind::ContactBegin | EventKind::SensorEnter => announce(commands, start(0), Some(start(1))),
        EventKind::ContactEnd | EventKind::SensorExit => announce(commands, end(0), Some(end(1))),
        EventKind::Impulse => announce(commands, load(0), Some(load(1))),
        _ => {}
    }
}

fn translate<D: Dim>(world: &MuroWorld<D>, commands: &mut Commands, report: &Report<D>) {
    let event = &report.event;
    let [entity, other] = event.bodies.map(|id| world.name(id));
    let [point, normal] = [event.point, event.normal].map(D::Vec::from_engine);
    let (time, impulse) = (event.time, event.impulse as f32);
    let mut trouble = |kind| announce(commands, Trouble { entity, other, kind }, None);
    match event.kind {
        EventKind::Hit { hitbox, hurtbox, .. } => {
            let [hitbox, hurtbox] = [hitbox, hurtbox].map(|id| world.name_box(id));
            announce(
                commands,
                Hit::<D> { entity: other, hurtbox, attacker: entity, hitbox, point, normal, time },
                None,
            );
        }
        EventKind::Clash { hitboxes, .. } => {
            let [hitbox, other_hitbox] = hitboxes.map(|id| world.name_box(id));
            let mirrored = Clash { entity: other, hitbox: other_hitbox, other: entity, other_hitbox: hitbox, point };
            announce(commands, Clash::<D> { entity, hitbox, other, other_hitbox, point }, Some(mirrored));
        }
        EventKind::Blocked { hitbox, .. } => {
            announce(
                commands,
                Blocked::<D> { entity, hitbox: world.name_box(hitbox), wall: other, point, normal },
                None,
            );
        }
        EventKind::JointBreak { joint, .. } => {
            let named = world.name_joint(joint);
            if let Some(joint) = named {
                commands.entity(joint).try_insert(JointDisabled);
            }
            let joint = named.unwrap_or(Entity::PLACEHOLDER);
            announce(commands, JointBreak::<D> { entity: joint, bodies: [entity, other], point, impulse }, None);
        }
        EventKind::JointStrain { joint, gap, .. } => {
            let joint = world.name_joint(joint).unwrap_or(Entity::PLACEHOLDER);
            announce(commands, JointStrain { entity: joint, bodies: [entity, other], gap: gap as f32 }, None);
        }
        EventKind::Crush { against, .. } => trouble(TroubleKind::Squeezed { against: world.name(against) }),
        EventKind::Stall => trouble(TroubleKind::Stalled),
        EventKind::Overlap => trouble(TroubleKind::Buried),
        _ => translate_collision(commands, report),
    }
}

/// Writes the message, and triggers observers with it and with the other side's view of it.
fn announce<E>(commands: &mut Commands, event: E, mirrored: Option<E>)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    commands.queue(move |world: &mut World| {
        world.write_message(event.clone());
        std::iter::once(event).chain(mirrored).for_each(|event| world.trigger(event));
    });
}
