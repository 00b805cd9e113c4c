//! A scene on Box3D.

use super::{Form, Kind, Prop, Scene, Stage, Sweeping, WALKER_HALF_HEIGHT, WALKER_RADIUS};
use crate::box3d::*;
use crate::race::TICK;
use anyhow::Result;
use rapier3d::math::Vector as Vec3;

enum Actor {
    Body(b3BodyId),
    Level,
    Walker { position: Vec3, velocity: Vec3 },
}

pub fn box3d(scene: &Scene, sweeping: Sweeping) -> Result<Stage> {
    let mut world = Box3dWorld::new(scene.gravity);
    let mut actors =
        scene.props.iter().map(|prop| add(&mut world, scene, prop, sweeping)).collect::<Result<Vec<_>>>()?;
    let mut mover = Mover::new(WALKER_HALF_HEIGHT, WALKER_RADIUS);
    Ok(Box::new(move || {
        world.step();
        let advance = |actor: &mut Actor| match actor {
            Actor::Body(body) => position(*body),
            Actor::Level => Vec3::ZERO,
            Actor::Walker { position, velocity } => {
                mover.advance(&world, position, *velocity * TICK);
                *position
            }
        };
        Ok(actors.iter_mut().map(advance).collect())
    }))
}

fn add(world: &mut Box3dWorld, scene: &Scene, prop: &Prop, sweeping: Sweeping) -> Result<Actor> {
    let mut shape = unsafe { b3DefaultShapeDef() };
    shape.density = prop.density;
    shape.baseMaterial.friction = scene.friction;
    shape.baseMaterial.restitution = scene.restitution;
    let configure = |definition: &mut b3BodyDef| {
        definition.type_ = match prop.kind {
            Kind::Fixed => b3BodyType_b3_staticBody,
            Kind::Driven => b3BodyType_b3_kinematicBody,
            Kind::Free => b3BodyType_b3_dynamicBody,
        };
        definition.position = to_b3(prop.position);
        definition.linearVelocity = to_b3(prop.velocity);
        definition.angularVelocity = to_b3(prop.spin);
        definition.isBullet = prop.kind == Kind::Free && sweeping == Sweeping::Flagged;
    };
    Ok(match &prop.form {
        &Form::Ball(radius) => {
            let body = world.add_body(configure);
            unsafe { b3CreateSphereShape(body, &shape, &b3Sphere { center: to_b3(Vec3::ZERO), radius }) };
            Actor::Body(body)
        }
        Form::Cuboid(half) => {
            let (body, hull) = (world.add_body(configure), unsafe { b3MakeBoxHull(half.x, half.y, half.z) });
            unsafe { b3CreateHullShape(body, &shape, (&raw const hull).cast()) };
            Actor::Body(body)
        }
        Form::Mesh(level) => world.add_level(level, &shape).map(|()| Actor::Level)?,
        Form::Walker => Actor::Walker { position: prop.position, velocity: prop.velocity },
    })
}
