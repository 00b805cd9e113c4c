//! The child entities that are colliders of their own in the engine, beside their body's own shape.

use super::link::Link;
use super::options::{ComponentsItem, Options};
use crate::components::stretch::is_same_map;
use crate::{Change, Collider, CollisionLayers, Dim, MuroWorld};
use bevy_ecs::prelude::*;
use muro::glam::DAffine3;
use muro::{BodyDef, ColliderDef, ColliderId, Error, Shape, TileKind, World};

/// What a fitting takes up.
#[derive(Clone)]
pub(crate) enum Region<D: Dim> {
    /// With the map from its frame to its body's.
    Shape(Collider<D>, DAffine3),
    Tiles(TileKind),
}

/// A fitting's settings. `None` is as the engine's body has it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Traits {
    pub layers: Option<CollisionLayers>,
    pub density: Option<f32>,
    friction: Option<f32>,
    restitution: Option<f32>,
    pub sensor: bool,
}

impl Traits {
    /// `inherited` are the layers of the body's entity, which need not be those of its own shape.
    pub fn new<D: Dim>(own: &ComponentsItem<D>, inherited: CollisionLayers, body: &Options<D>) -> Self {
        Self {
            layers: Some(own.layers.copied().unwrap_or(inherited)).filter(|&layers| layers != body.layers),
            density: own.density.map(|density| density.0),
            friction: own.friction.map(|friction| friction.0),
            restitution: own.restitution.map(|restitution| restitution.0),
            sensor: own.sensor.is_some() || body.fixed.sensor,
        }
    }
}

/// An entity that is a [`muro::Collider`].
#[derive(Clone)]
pub(crate) struct Fitting<D: Dim> {
    pub entity: Entity,
    /// Its number on its body. Zero until it has one.
    pub number: u32,
    pub region: Region<D>,
    pub traits: Traits,
    /// Without its traits.
    bare: ColliderDef<D>,
}

impl<D: Dim> Region<D> {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shape(own, map), Self::Shape(other, other_map)) => own.is(other) && is_same_map(map, other_map),
            (Self::Tiles(own), Self::Tiles(other)) => own == other,
            _ => false,
        }
    }
}

impl<D: Dim> Fitting<D> {
    /// It takes over the number of the `old` one, and its shape if that has not changed.
    pub fn new(entity: Entity, region: Region<D>, traits: Traits, old: Option<&Self>) -> Result<Self, Error> {
        if let Some(old) = old.filter(|old| old.region.is(&region)) {
            return Ok(Self { traits, ..old.clone() });
        }
        let bare = match &region {
            Region::Shape(collider, map) => {
                collider.placed(*map).map(|(own, pose)| ColliderDef::new(own).pose(pose))?
            }
            Region::Tiles(kind) => ColliderDef::tiles(*kind),
        };
        Ok(Self { entity, number: old.map_or(0, |old| old.number), region, traits, bare })
    }

    pub fn is(&self, other: &Self) -> bool {
        self.traits == other.traits && self.region.is(&other.region)
    }

    fn describe(&self) -> ColliderDef<D> {
        let Traits { layers, density, friction, restitution, sensor } = self.traits;
        let mut def = self.bare.clone().sensor(sensor).user_data(self.entity.to_bits());
        def = layers.iter().fold(def, |def, own| def.layers(own.memberships).collides_with(own.filters));
        def = density.map(f64::from).into_iter().fold(def, ColliderDef::density);
        def = friction.map(f64::from).into_iter().fold(def, ColliderDef::friction);
        restitution.map(f64::from).into_iter().fold(def, ColliderDef::restitution)
    }
}

/// Puts fittings on a new description of a body, and numbers them. Also returns the numbers of stand-ins, which are to be
/// removed once the engine has the body.
///
/// The engine numbers them from 1, and knows its contacts by those numbers. So no number of the `old` fittings may go to
/// another entity, and a stand-in holds the place of one that is gone.
pub(crate) fn describe_all<D: Dim>(
    mut def: BodyDef<D>,
    fittings: &mut [Fitting<D>],
    old: &[Fitting<D>],
) -> (BodyDef<D>, Vec<u32>) {
    let mut open: Vec<_> = fittings.iter_mut().collect();
    // The last fills the first gap: a new fitting, or else the one with the highest number.
    open.reverse();
    open.sort_by_key(|fitting| (fitting.number == 0, fitting.number));
    let mut stand_ins = Vec::new();
    for number in 1.. {
        let Some(last) = open.len().checked_sub(1) else { break };
        let next = match old.iter().any(|fitting| fitting.number == number) {
            true => open.iter().position(|fitting| fitting.number == number),
            false => Some(last),
        };
        def = def.collider(match next.map(|place| open.remove(place)) {
            Some(fitting) => {
                fitting.number = number;
                fitting.describe()
            }
            None => {
                stand_ins.push(number);
                ColliderDef::new(Shape::point()).sensor(true)
            }
        });
    }
    (def, stand_ins)
}

impl<D: Dim> Link<D> {
    /// Takes off the fittings that are not `wanted`.
    pub fn remove_fittings(&mut self, engine: &mut World<D>, wanted: &[Fitting<D>]) -> Result<(), Error> {
        let (body, mut result) = (self.id, Ok(()));
        self.fittings.retain(|old| {
            if wanted.iter().any(|new| new.entity == old.entity) {
                return true;
            }
            match engine.remove_collider(ColliderId { body, number: old.number }) {
                // A sensor goes as soon as it is despawned.
                Ok(()) | Err(Error::NoSuchCollider(_)) => false,
                Err(error) => {
                    result = Err(error);
                    true
                }
            }
        });
        result
    }

    /// Adds and changes fittings, each by itself. Returns those that were refused.
    pub fn edit_fittings(&mut self, engine: &mut World<D>, wanted: &[Fitting<D>]) -> Vec<(Entity, Change, Error)> {
        let mut faults = Vec::new();
        for new in wanted {
            let id = ColliderId { body: self.id, number: new.number };
            let (change, result) = match self.fitting(new.entity).filter(|_| engine.collider(id).is_ok()) {
                Some(old) if old.is(new) => continue,
                Some(_) => (Change::Shape, engine.edit_collider(id, |_| new.describe()).map(|()| id)),
                None => (Change::Spawn, engine.add_collider(self.id, new.describe())),
            };
            match result {
                Ok(ColliderId { number, .. }) => {
                    self.fittings.retain(|old| old.entity != new.entity);
                    self.fittings.push(Fitting { number, ..new.clone() });
                }
                Err(error) => faults.push((new.entity, change, error)),
            }
        }
        faults
    }
}

impl<D: Dim> MuroWorld<D> {
    /// Takes a child sensor out of the engine. Its body's link forgets it in the next tick.
    pub(crate) fn remove_sensor(&mut self, entity: Entity) {
        let Some(link) = self.owners.get(&entity).and_then(|owner| self.links.get(owner)) else { return };
        if let Some(fitting) = link.fitting(entity).filter(|fitting| fitting.traits.sensor) {
            // If this is refused, the next tick reports it.
            _ = self.engine.remove_collider(ColliderId { body: link.id, number: fitting.number });
        }
    }
}
