//! What a body touches now, and how hard.

use crate::sync::fittings::Region;
use crate::{Convert, Dim, MuroWorld};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use muro::{BodyId, Error, TileKind};

/// A place where a body touches another, from [`MuroWorld::contacts`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, type_path = false)]
#[non_exhaustive]
pub struct Contact<D: Dim> {
    /// What it touches, as a [`CollisionStart`](crate::CollisionStart) would name that.
    pub other: Entity,
    /// The entity of its own collider that touches.
    pub collider: Entity,
    /// The entity of the other's.
    pub other_collider: Entity,
    /// The [`RigidBody`](crate::RigidBody) that `other` is or belongs to. A wall without one is its own.
    pub other_body: Entity,
    /// The part, triangle, segment or tile of the other's shape.
    pub other_part: u64,
    /// The middle of where they touch.
    pub point: D::Vec,
    /// The unit vector from the body to the other.
    pub normal: D::Vec,
    /// The gap between them, which is negative where they overlap.
    pub distance: f32,
    /// The force that the other put on the body in the last tick, friction included. It keeps that value in sleep.
    pub force: D::Vec,
}

impl<D: Dim> MuroWorld<D> {
    /// Every place where a body, or one child collider, touches another now, asleep or awake. It needs no events to be enabled.
    /// Sensors touch nothing. It is an error if the entity has no body in the world.
    pub fn contacts(&self, entity: Entity) -> Result<Vec<Contact<D>>, Error> {
        let is_body = self.links.contains_key(&entity);
        let found = self.engine.contacts(self.known_body(entity)?)?.into_iter().map(|contact| {
            let other = self.side(contact.colliders[1], contact.parts[1]);
            Contact {
                other: other.entity,
                collider: self.name_collider(contact.colliders[0], contact.parts[0]),
                other_collider: other.collider,
                other_body: other.body,
                other_part: contact.parts[1],
                point: Convert::from_engine(contact.point),
                normal: Convert::from_engine(contact.normal),
                distance: contact.distance as f32,
                force: Convert::from_engine(contact.force),
            }
        });
        Ok(found.filter(|contact| is_body || contact.collider == entity).collect())
    }

    /// The force with which dynamic bodies and characters press on an entity's whole body, also in their sleep. It is what a
    /// pressure plate reads.
    pub fn load_on(&self, entity: Entity) -> Result<D::Vec, Error> {
        self.engine.load_on(self.known_body(entity)?).map(Convert::from_engine)
    }

    /// The cell and the kind of a tile, from the `collider` and the `part` of an event, a contact or a hit. `None` if that
    /// collider is not of tiles.
    pub fn tile(&self, collider: Entity, part: u64) -> Option<(D::Cell, TileKind)> {
        let link = self.link_of(collider)?;
        if link.fitting(collider).is_some_and(|fitting| matches!(fitting.region, Region::Shape(..))) {
            return None;
        }
        let tiles = self.engine.body(link.id).ok()?.shape().tiles()?;
        let cell = tiles.cell_of_part(part);
        Some((cell, tiles.get(cell)))
    }

    fn known_body(&self, entity: Entity) -> Result<BodyId, Error> {
        self.body_id(entity).ok_or(Error::Invalid(
            "the entity has no body in the world: it is new, refused, or a static body whose colliders are its children",
        ))
    }
}
