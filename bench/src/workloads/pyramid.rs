//! A 2D pyramid of 5,050 boxes, 100 wide. Default solvers, with sleeping off.

use crate::box2d::*;
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use anyhow::Result;
use muro::d2;
use rapier2d::prelude::*;

const WIDTH: usize = 100;
const TICKS: usize = 150;
const HALF: f32 = 0.5;
const GROUND_CENTRE: [f32; 2] = [0.0, -1.0];
const GROUND_HALF: [f32; 2] = [100.0, 1.0];
const FRICTION: f32 = 0.6;
const GRAVITY: f32 = -10.0;

pub fn run(setup: &Setup) -> Result<Results> {
    setup.race("a tick", 1, &[(MURO, &muro), ("Box2D", &box2d), ("Rapier", &rapier)])
}

fn centres() -> impl Iterator<Item = [f32; 2]> {
    let centre = |row: usize, index: usize| [index as f32 + HALF * (row as f32 - WIDTH as f32), row as f32 + HALF];
    (0..WIDTH).flat_map(move |row| (0..WIDTH - row).map(move |index| centre(row, index)))
}

fn judge(heights: impl Iterator<Item = f64>) -> Vec<Evidence> {
    let heights: Vec<_> = heights.collect();
    let mean = heights.iter().sum::<f64>() / heights.len() as f64;
    let escaped = heights.len() - heights.iter().filter(|&&height| height > 0.0).count();
    vec![Evidence::within("mean height", mean, 0.02), Evidence::escaped(escaped)]
}

fn muro(watch: &mut Stopwatch) -> Work {
    let mut world = d2::World::with_settings(d2::Settings::new().gravity([0.0, GRAVITY]).sleeping(false))?;
    let (ground, square) =
        (d2::Shape::cuboid(GROUND_HALF.map(|half| 2.0 * half))?, d2::Shape::cuboid([2.0 * HALF; 2])?);
    world.add(d2::BodyDef::fixed(ground).at(GROUND_CENTRE).friction(FRICTION.into()))?;
    let add = |centre| world.add(d2::BodyDef::dynamic(square.clone()).at(centre).friction(FRICTION.into()));
    let bodies = centres().map(add).collect::<Result<Vec<_>, _>>()?;
    let stalled = super::pile::step_counting_stalls(&mut world, TICKS, bodies.len(), watch)?;
    let heights = bodies.iter().map(|&id| Ok(world.body(id)?.position().y)).collect::<Result<Vec<_>>>()?;
    Ok(judge(heights.into_iter()).into_iter().chain([stalled]).collect())
}

fn rapier(watch: &mut Stopwatch) -> Work {
    let mut world = PhysicsWorld { gravity: Vector::Y * GRAVITY, ..Default::default() };
    let ground = ColliderBuilder::cuboid(GROUND_HALF[0], GROUND_HALF[1]).friction(FRICTION);
    world.insert(RigidBodyBuilder::fixed().translation(GROUND_CENTRE.into()), ground);
    let add = |centre: [f32; 2]| {
        let body = RigidBodyBuilder::dynamic().translation(centre.into()).can_sleep(false);
        world.insert(body, ColliderBuilder::cuboid(HALF, HALF).friction(FRICTION)).0
    };
    let bodies: Vec<_> = centres().map(add).collect();
    (0..TICKS).for_each(|_| watch.time(|| world.step()));
    Ok(judge(bodies.iter().map(|&body| world.bodies[body].translation().y.into())))
}

fn box2d(watch: &mut Stopwatch) -> Work {
    let (world, mut shape) = (Box2dWorld::new(Vector::Y * GRAVITY), unsafe { b2DefaultShapeDef() });
    shape.material.friction = FRICTION;
    let add = |kind, centre: [f32; 2], half: [f32; 2]| {
        let body = world.add_body(|definition| (definition.type_, definition.position) = (kind, to_b2(centre.into())));
        unsafe { b2CreatePolygonShape(body, &shape, &b2MakeBox(half[0], half[1])) };
        body
    };
    add(b2BodyType_b2_staticBody, GROUND_CENTRE, GROUND_HALF);
    let bodies: Vec<_> = centres().map(|centre| add(b2BodyType_b2_dynamicBody, centre, [HALF; 2])).collect();
    (0..TICKS).for_each(|_| watch.time(|| world.step()));
    Ok(judge(bodies.iter().map(|&body| unsafe { b2Body_GetPosition(body) }.y.into())))
}
