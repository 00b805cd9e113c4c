//! Rays of 20 m in random directions, from anywhere in the open space of the cave.

use super::{Cave, direction};
use crate::box2d::*;
use crate::level::gather;
use crate::race::{MURO, Results, Setup};
use crate::random::Random;
use crate::workloads::casts::{COUNT, LONG, play};
use anyhow::Result;
use muro::d2;
use rapier2d::math::Vector as Vec2;
use rapier2d::parry::query::{Ray, RayCast};
use rapier2d::parry::shape::Ball;

const TOLERANCE: f64 = 0.002;

/// Box2D keeps a chain's segments in its world's tree, so it and Muro are asked through their worlds. Parry is
/// asked about its polyline directly.
pub fn run(setup: &Setup) -> Result<Results> {
    let (cave, mut random) = (Cave::new(), Random(10));
    let rays = gather(COUNT, || Some((cave.try_place(&Ball::new(0.02), &mut random)?, direction(&mut random) * LONG)))?;
    let mut muro_world = d2::World::new();
    muro_world.add(d2::BodyDef::fixed(cave.to_muro()?))?;
    let (box2d_world, filter) = unsafe { (cave.to_box2d(b2DefaultSurfaceMaterial()), b2DefaultQueryFilter()) };

    let muro = |(origin, shift): (Vec2, Vec2)| {
        let hit = muro_world.cast_ray(origin.to_array(), shift.to_array(), LONG.into(), d2::Filter::default())?;
        Ok(hit.map(|hit| hit.distance as f32 / LONG))
    };
    let parry = |(origin, shift)| Ok(cave.polyline.cast_local_ray(&Ray::new(origin, shift), 1.0, true));
    let box2d = |(origin, shift)| {
        let result = unsafe { b2World_CastRayClosest(box2d_world.id, to_b2(origin), to_b2(shift), filter) };
        Ok(result.hit.then_some(result.fraction))
    };
    setup.race(
        "a ray",
        COUNT,
        &[
            (MURO, &|watch| play(watch, &rays, TOLERANCE, muro)),
            ("Parry", &|watch| play(watch, &rays, TOLERANCE, parry)),
            ("Box2D", &|watch| play(watch, &rays, TOLERANCE, box2d)),
        ],
    )
}
