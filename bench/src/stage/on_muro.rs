//! A scene on Muro, with its default settings.

use super::{Form, Kind, Prop, Scene, Stage, WALKER_HALF_HEIGHT, WALKER_RADIUS};
use crate::convert::{from_muro, to_muro};
use anyhow::Result;
use muro::d3::{BodyDef, BodyId, Settings, Shape, World};

pub fn muro(scene: &Scene) -> Result<Stage> {
    let mut world = World::with_settings(Settings::new().gravity(to_muro(scene.gravity)))?;
    let ids = scene.props.iter().map(|prop| add(&mut world, scene, prop)).collect::<Result<Vec<_>>>()?;
    Ok(Box::new(move || {
        world.step();
        ids.iter().map(|&id| Ok(from_muro(world.body(id)?.position()))).collect()
    }))
}

fn add(world: &mut World, scene: &Scene, prop: &Prop) -> Result<BodyId> {
    let shape = match &prop.form {
        Form::Ball(radius) => Shape::ball((*radius).into())?,
        Form::Cuboid(half) => Shape::cuboid(to_muro(2.0 * half))?,
        Form::Mesh(level) => level.to_muro()?,
        Form::Walker => {
            let shape = Shape::capsule(WALKER_RADIUS.into(), 2.0 * f64::from(WALKER_HALF_HEIGHT + WALKER_RADIUS))?;
            let id = world.add(BodyDef::character(shape).at(to_muro(prop.position)))?;
            world.walk(id, to_muro(prop.velocity))?;
            return Ok(id);
        }
    };
    let body = match prop.kind {
        Kind::Fixed => BodyDef::fixed(shape),
        Kind::Driven => BodyDef::kinematic(shape),
        Kind::Free => BodyDef::dynamic(shape),
    };
    let body = body.at(to_muro(prop.position)).velocity(to_muro(prop.velocity)).angular_velocity(to_muro(prop.spin));
    let body = body.density(prop.density.into()).friction(scene.friction.into()).restitution(scene.restitution.into());
    Ok(world.add(body)?)
}
