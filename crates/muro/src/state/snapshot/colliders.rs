//! Colliders to and from their stored form.

use super::format;
use super::numbers::*;
use super::shapes::{ShapeTable, shape_at};
use crate::base::{BodyId, ColliderId, Error};
use crate::body::{Collider, ColliderDef, Fittings, Layers, Makeup, Region};
use muro_geometry::{Dim, Shape, TileKind};

pub fn store_collider_id(ColliderId { body, number }: ColliderId) -> format::ColliderId {
    (body.0, number)
}

pub fn load_collider_id((body, number): format::ColliderId) -> ColliderId {
    ColliderId { body: BodyId(body), number }
}

/// The pairs of bodies' own shapes, which version 1 could hold, and the rest.
pub fn store_pairs(pairs: &[[ColliderId; 2]]) -> (Vec<[u64; 2]>, Vec<[format::ColliderId; 2]>) {
    let (plain, rest): (Vec<_>, Vec<_>) = pairs.iter().copied().partition(|pair| pair.iter().all(|id| id.number == 0));
    let plain = plain.iter().map(|pair| pair.map(|id| id.body.0)).collect();
    (plain, rest.iter().map(|pair| pair.map(store_collider_id)).collect())
}

pub fn load_pairs(plain: &[[u64; 2]], rest: &[[format::ColliderId; 2]]) -> Result<Vec<[ColliderId; 2]>, Error> {
    ensure_in_order(plain, |pair| *pair)?;
    let plain = plain.iter().map(|pair| pair.map(|body| (body, 0)));
    let mut pairs: Vec<_> = plain.chain(rest.iter().copied()).map(|pair| pair.map(load_collider_id)).collect();
    pairs.sort_unstable();
    ensure_in_order(&pairs, |pair| *pair).map(|()| pairs)
}

pub fn store_fittings<D: Dim>(makeup: &Makeup<D>, shapes: &mut ShapeTable<D>) -> format::Fittings {
    let Fittings { shape, layers, sensor, colliders, last_number } = makeup.fittings();
    let shape = shape.map(|shape| shapes.place(&shape, makeup.body));
    let store = |collider: &Collider<D>| {
        #[rustfmt::skip]
        let ColliderDef {
            ref region, pose, layers, collides_with, friction, restitution, density, sensor, user_data,
        } = collider.def;
        format::Collider {
            number: collider.id.number,
            region: match region {
                Region::Shape(shape) => format::Region::Shape(shapes.place(shape, makeup.body)),
                Region::Tiles(kind) => format::Region::Tiles(kind.index()),
            },
            pose: store_pose(pose),
            layers: [layers, collides_with],
            material: [friction, restitution],
            density,
            sensor,
            user_data,
        }
    };
    let colliders = colliders.iter().map(store).collect();
    format::Fittings {
        body: makeup.body.0,
        shape,
        layers: [layers.own, layers.collides_with],
        sensor,
        colliders,
        last_number,
    }
}

pub fn load_fittings<D: Dim>(stored: &format::Fittings, shapes: &[Shape<D>]) -> Result<Fittings<D>, Error> {
    let &format::Fittings { body, shape, layers: [own, collides_with], sensor, ref colliders, last_number } = stored;
    ensure_in_order(colliders, |collider| collider.number)?;
    let is_issued = |collider: &format::Collider| (1..=last_number).contains(&collider.number);
    ensure(colliders.iter().all(is_issued), "a collider has a number that was never handed out")?;
    ensure(shape.is_some() || !sensor, "a sensor has no shape")?;
    let colliders = load_all(colliders, |stored| {
        #[rustfmt::skip]
        let &format::Collider {
            number, ref region, ref pose, layers: [layers, collides_with], material: [friction, restitution], density, sensor,
            user_data,
        } = stored;
        let region = match *region {
            format::Region::Shape(place) => Region::Shape(shape_at(shapes, place)?),
            format::Region::Tiles(kind) => Region::Tiles(TileKind::from_index(kind)),
        };
        let pose = load_pose(pose)?;
        let def =
            ColliderDef { region, pose, layers, collides_with, friction, restitution, density, sensor, user_data };
        def.build(load_collider_id((body, number)))
    })?;
    let shape = shape.map(|place| shape_at(shapes, place)).transpose()?;
    Ok(Fittings { shape, layers: Layers { own, collides_with }, sensor, colliders, last_number })
}
