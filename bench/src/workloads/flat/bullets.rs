//! Small, fast, perfectly elastic discs in the cave, without gravity. They do not meet each other.

use super::{Cave, direction, from_muro, to_muro};
use crate::box2d::*;
use crate::level::gather;
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, TICK, Work};
use crate::random::Random;
use anyhow::Result;
use muro::d2;
use rapier2d::math::Vector as Vec2;
use rapier2d::prelude::*;

const COUNT: usize = 10_000;
const WARM_UP: usize = 3;
const TICKS: usize = 20;
const RADIUS: f32 = 0.05;
const SPEED: f32 = 60.0;

struct Scene {
    cave: Cave,
    /// Positions and velocities.
    bullets: Vec<(Vec2, Vec2)>,
}

pub fn run(setup: &Setup) -> Result<Results> {
    let (cave, mut random) = (Cave::new(), Random(9));
    let bullets = gather(COUNT, || {
        Some((cave.try_place(&Ball::new(2.0 * RADIUS), &mut random)?, direction(&mut random) * SPEED))
    })?;
    let scene = Scene { cave, bullets };
    setup.race(
        "a tick",
        1,
        &[
            (MURO, &|watch| scene.muro(watch)),
            ("Box2D", &|watch| scene.box2d(watch)),
            ("Rapier", &|watch| scene.rapier(watch)),
        ],
    )
}

impl Scene {
    fn play<W>(
        &self,
        watch: &mut Stopwatch,
        world: &mut W,
        step: impl Fn(&mut W),
        read: impl Fn(&W) -> Vec<Vec2>,
    ) -> Work {
        (0..WARM_UP).for_each(|_| step(world));
        let (mut positions, mut distance) = (read(world), 0.0);
        for _ in 0..TICKS {
            watch.time(|| step(world));
            let before = std::mem::replace(&mut positions, read(world));
            distance += positions.iter().zip(before).map(|(a, b)| f64::from(a.distance(b))).sum::<f64>();
        }
        let share = distance / (f64::from(SPEED * TICK) * (COUNT * TICKS) as f64);
        let escaped = self.cave.count_outside(positions.into_iter());
        Ok(vec![Evidence::within("share of the distance", share, 0.1), Evidence::escaped(escaped)])
    }

    fn muro(&self, watch: &mut Stopwatch) -> Work {
        let mut world = d2::World::with_settings(d2::Settings::new().gravity([0.0; 2]))?;
        let elastic = |body: d2::BodyDef| body.restitution(1.0).friction(0.0);
        world.add(elastic(d2::BodyDef::fixed(self.cave.to_muro()?)))?;
        let disc = elastic(d2::BodyDef::dynamic(d2::Shape::ball(RADIUS.into())?)).layers(2).collides_with(1);
        let add = |&(position, velocity): &(Vec2, Vec2)| {
            world.add(disc.clone().at(to_muro(position)).velocity(to_muro(velocity)))
        };
        let bodies = self.bullets.iter().map(add).collect::<Result<Vec<_>, _>>()?;
        self.play(watch, &mut world, d2::World::step, |world| {
            bodies.iter().map(|&id| from_muro(world.body(id).expect("no body is removed").position())).collect()
        })
    }

    fn box2d(&self, watch: &mut Stopwatch) -> Work {
        let mut shape = unsafe { b2DefaultShapeDef() };
        (shape.material.restitution, shape.material.friction) = (1.0, 0.0);
        (shape.filter.categoryBits, shape.filter.maskBits) = (2, 1);
        let mut world = self.cave.to_box2d(shape.material);
        let add = |&(position, velocity): &(Vec2, Vec2)| {
            let body = world.add_body(|definition| {
                definition.type_ = b2BodyType_b2_dynamicBody;
                definition.position = to_b2(position);
                definition.linearVelocity = to_b2(velocity);
            });
            unsafe { b2CreateCircleShape(body, &shape, &b2Circle { center: to_b2(Vec2::ZERO), radius: RADIUS }) };
            body
        };
        let bodies: Vec<_> = self.bullets.iter().map(add).collect();
        let read = |&body: &b2BodyId| from_b2(unsafe { b2Body_GetPosition(body) });
        self.play(watch, &mut world, |world| world.step(), |_| bodies.iter().map(read).collect())
    }

    fn rapier(&self, watch: &mut Stopwatch) -> Work {
        let mut world = PhysicsWorld { gravity: Vec2::ZERO, ..Default::default() };
        let elastic = |collider: ColliderBuilder| collider.restitution(1.0).friction(0.0);
        let cave = ColliderBuilder::new(SharedShape::new(self.cave.polyline.clone()));
        world.insert(RigidBodyBuilder::fixed(), elastic(cave));
        let groups = InteractionGroups::all().with_memberships(Group::GROUP_2).with_filter(Group::GROUP_1);
        let add = |&(position, velocity): &(Vec2, Vec2)| {
            let body = RigidBodyBuilder::dynamic().translation(position).linvel(velocity).can_sleep(false);
            world.insert(body, elastic(ColliderBuilder::ball(RADIUS)).collision_groups(groups)).0
        };
        let bodies: Vec<_> = self.bullets.iter().map(add).collect();
        self.play(watch, &mut world, PhysicsWorld::step, |world| {
            bodies.iter().map(|&body| world.bodies[body].translation()).collect()
        })
    }
}
