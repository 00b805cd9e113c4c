//! What happened in the last tick, and what touches now.

use super::prelude::*;
use engine::{BodyContact, Event};
use muro::EventKind;

record! {
    /// Something that happened during the last tick.
    Event as event {
        kind: EventKind,
        time: f64,
        bodies: [BodyId; 2],
        user_data: [u64; 2],
        colliders: [ColliderId; 2],
        collider_data: [u64; 2],
        parts: [u64; 2],
        wall_part: Option<u64>,
        point: Vector,
        normal: Vector,
        impulse: f64,
        speed: f64,
        whole_impulse: f64,
        /// The first body's hitbox, in a hit, a clash or a blocked swing.
        hitbox: Option<HitboxId> = match event.kind {
            EventKind::Hit { hitbox, .. } | EventKind::Blocked { hitbox, .. } => Some(hitbox),
            EventKind::Clash { hitboxes, .. } => Some(hitboxes[0]),
            _ => None,
        },
        /// The second body's hurtbox in a hit, or its hitbox in a clash.
        struck: Option<HitboxId> = match event.kind {
            EventKind::Hit { hurtbox, .. } => Some(hurtbox),
            EventKind::Clash { hitboxes, .. } => Some(hitboxes[1]),
            _ => None,
        },
        /// In a crush, what the first body is squeezed against.
        against: Option<BodyId> = if let EventKind::Crush { against, .. } = event.kind { Some(against) } else { None },
        /// In a crush, how much room is lacking.
        shortfall: Option<f64> = if let EventKind::Crush { shortfall, .. } = event.kind { Some(shortfall) } else { None },
        /// The joint that broke or is strained.
        joint: Option<JointId> = match event.kind {
            EventKind::JointBreak { joint, .. } | EventKind::JointStrain { joint, .. } => Some(joint),
            _ => None,
        },
        /// The user data of the joint that broke.
        joint_data: Option<u64> = if let EventKind::JointBreak { user_data, .. } = event.kind { Some(user_data) } else { None },
        /// How far a strained joint is open.
        gap: Option<f64> = if let EventKind::JointStrain { gap, .. } = event.kind { Some(gap) } else { None },
    }
}

record! {
    /// A place where a body touches another.
    BodyContact as contact {
        other: BodyId,
        colliders: [ColliderId; 2],
        parts: [u64; 2],
        point: Vector,
        normal: Vector,
        distance: f64,
        force: Vector,
    }
}

forward! {
    World;
    fn events(world: &World) -> &[Event];
    fn contacts(world: &World, id: BodyId) -> Result<Vec<BodyContact>, Error>;
    fn load_on(world: &World, id: BodyId) -> Result<Vector, Error>;
}

pub fn bodies_in_sensor(world: &World, sensor: BodyId) -> Result<Vec<BodyId>, Error> {
    Ok(world.bodies_in_sensor(sensor)?.collect())
}

/// The bodies that are in one sensor of a body that has several, in order of id.
pub fn bodies_in_collider(world: &World, sensor: ColliderId) -> Result<Vec<BodyId>, Error> {
    Ok(world.bodies_in_collider(sensor)?.collect())
}
