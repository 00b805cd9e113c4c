//! Turning the engine's events into messages and observer triggers.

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
    for event in world.engine.events() {
        let [entity, other] = event.bodies.map(|id| world.name(id));
        match event.kind {
            EventKind::SensorEnter | EventKind::SensorExit if are_one_body(&world, entity, other) => continue,
            EventKind::ContactBegin | EventKind::SensorEnter => note(&mut touching, [entity, other], true),
            EventKind::ContactEnd | EventKind::SensorExit => note(&mut touching, [entity, other], false),
            EventKind::Overlap if buried.insert(entity) && !were_buried.contains(&entity) => {
                log::warn!("{} is inside the wall {}", name(entity), name(other));
            }
            EventKind::Crush { .. } if world.body(entity).is_some_and(|body| !body.is_enabled()) => {
                commands.entity(entity).try_insert(BodyDisabled);
                crushed.push(entity);
            }
            _ => {}
        }
        translate(&world, &mut commands, event);
    }
    for entity in crushed {
        world.links.entry(entity).and_modify(|link| link.options.disabled = true);
    }
    world.forget_departed();
}

/// Whether both are parts of what the game sees as one body, such as a character and the sensor that it carries.
fn are_one_body<D: Dim>(world: &MuroWorld<D>, first: Entity, second: Entity) -> bool {
    let whole = |entity| world.anchor_of(entity).unwrap_or(entity);
    first != second && whole(first) == whole(second)
}

fn note(touching: &mut Query<&mut CollidingEntities>, [first, second]: [Entity; 2], touch: bool) {
    for (entity, other) in [(first, second), (second, first)] {
        if let Ok(mut list) = touching.get_mut(entity) {
            list.0.retain(|&listed| listed != other);
            list.0.extend(touch.then_some(other));
        }
    }
}

fn translate<D: Dim>(world: &MuroWorld<D>, commands: &mut Commands, event: &muro::Event<D>) {
    let [entity, other] = event.bodies.map(|id| world.name(id));
    let [point, normal, back] = [event.point, event.normal, -event.normal].map(D::Vec::from_engine);
    let (time, impulse) = (event.time, event.impulse as f32);
    let sensor = matches!(event.kind, EventKind::SensorEnter | EventKind::SensorExit);
    let mut trouble = |kind| announce(commands, Trouble { entity, other, kind }, None);
    match event.kind {
        EventKind::ContactBegin | EventKind::SensorEnter => {
            let start = CollisionStart::<D> { entity, other, sensor, point, normal, impulse, time };
            announce(commands, start, Some(CollisionStart { entity: other, other: entity, normal: back, ..start }));
        }
        EventKind::ContactEnd | EventKind::SensorExit => {
            let end = CollisionEnd { entity, other, sensor, time };
            announce(commands, end, Some(CollisionEnd { entity: other, other: entity, ..end }));
        }
        EventKind::Impulse => {
            let load = ContactImpulse::<D> { entity, other, point, normal, impulse };
            announce(commands, load, Some(ContactImpulse { entity: other, other: entity, normal: back, ..load }));
        }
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
        _ => {}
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
