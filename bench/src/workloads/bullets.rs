//! Small, fast, perfectly elastic balls in the closed level, without gravity.
//!
//! Both peers sweep any fast body against static geometry by default. When the balls meet they also get the "bullet"
//! flag, though neither peer sweeps one bullet against another.

use super::load::Load;
use crate::box3d::*;
use crate::convert::{from_muro, to_muro};
use crate::level::{Level, Survey, gather};
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, TICK, Work};
use crate::random::Random;
use anyhow::Result;
use muro::d3;
use rapier3d::math::Vector as Vec3;
use rapier3d::prelude::*;
use std::collections::HashSet;

const COUNT: usize = 10_000;
const WARM_UP: usize = 3;
const TICKS: usize = 8;
const RADIUS: f32 = 0.05;
const SPEED: f32 = 60.0;

#[derive(Clone, Copy)]
struct Bullet {
    position: Vec3,
    velocity: Vec3,
}

pub struct Scene {
    level: Level,
    bullets: Vec<Bullet>,
    meeting: bool,
    /// There is a sensor far from the level, and in Muro a hitbox too.
    watched: bool,
}

pub fn level_only(setup: &Setup) -> Result<Results> {
    Scene::new(&setup.level, false)?.race(setup)
}

pub fn with_sensor(setup: &Setup) -> Result<Results> {
    Scene { watched: true, ..Scene::new(&setup.level, false)? }.race(setup)
}

pub fn meeting(setup: &Setup) -> Result<Results> {
    Scene::new(&setup.level, true)?.race(setup)
}

impl Scene {
    pub fn new(level: &Level, meeting: bool) -> Result<Self> {
        let level = level.in_room();
        let (survey, mut random) = (Survey::of(&level)?, Random(6));
        // No two balls start in overlap: a ball keeps the others out of its cell and the 26 around it.
        let mut taken = HashSet::new();
        let bullets = gather(COUNT, || {
            let position = survey.try_place(&Ball::new(2.0 * RADIUS), &mut random)?;
            let cell = (position / (2.0 * RADIUS)).floor().to_array().map(|coordinate| coordinate as i32);
            let neighbour =
                |index: i32| [cell[0] + index % 3 - 1, cell[1] + index / 3 % 3 - 1, cell[2] + index / 9 - 1];
            if (0..27).any(|index| taken.contains(&neighbour(index))) {
                return None;
            }
            taken.insert(cell);
            Some(Bullet { position, velocity: random.direction() * SPEED })
        })?;
        Ok(Self { level, bullets, meeting, watched: false })
    }

    /// Where the sensor is, if there is one.
    fn outpost(&self) -> Option<Vec3> {
        self.watched.then(|| self.level.bounds().1 + 100.0)
    }

    fn race(&self, setup: &Setup) -> Result<Results> {
        setup.race(
            "a tick",
            1,
            &[
                (MURO, &|watch| muro(self, Load::PLAIN, watch)),
                ("Box3D", &|watch| box3d(self, watch)),
                ("Rapier", &|watch| rapier(self, watch)),
            ],
        )
    }

    /// An exact engine keeps all the energy, and covers all the distance but for the corners that a bounce cuts off
    /// a tick's straight line.
    fn play<W>(
        &self,
        watch: &mut Stopwatch,
        world: &mut W,
        step: impl Fn(&mut W),
        read: impl Fn(&W) -> Vec<Bullet>,
    ) -> Work {
        (0..WARM_UP).for_each(|_| step(world));
        let (mut bullets, mut distance) = (read(world), 0.0);
        for _ in 0..TICKS {
            watch.time(|| step(world));
            let before = std::mem::replace(&mut bullets, read(world));
            distance +=
                bullets.iter().zip(before).map(|(a, b)| f64::from(a.position.distance(b.position))).sum::<f64>();
        }
        let count = bullets.len() as f64;
        let energy: f64 = bullets.iter().map(|bullet| f64::from((bullet.velocity / SPEED).length_squared())).sum();
        Ok(vec![
            Evidence::within("share of the distance", distance / (f64::from(SPEED * TICK) * count * TICKS as f64), 0.1),
            Evidence::shown("share of the energy", energy / count),
            Evidence::escaped(self.level.count_outside(bullets.iter().map(|bullet| bullet.position))),
        ])
    }
}

pub fn muro(scene: &Scene, load: Load, watch: &mut Stopwatch) -> Work {
    let mut world = d3::World::with_settings(d3::Settings::new().gravity([0.0; 3]).threads(load.threads))?;
    let elastic = |body: d3::BodyDef| body.restitution(1.0).friction(0.0);
    let (ball, (low, high), mut bodies) = (d3::Shape::ball(RADIUS.into())?, scene.level.bounds(), Vec::new());
    for offset in load.offsets(high.x - low.x) {
        world.add(elastic(d3::BodyDef::fixed(scene.level.to_muro()?)).at(offset))?;
        for bullet in &scene.bullets {
            let body =
                elastic(d3::BodyDef::dynamic(ball.clone())).layers(2).collides_with(if scene.meeting { 3 } else { 1 });
            bodies.push((
                world.add(body.at(to_muro(bullet.position) + offset).velocity(to_muro(bullet.velocity)))?,
                offset,
            ));
        }
    }
    if let Some(place) = scene.outpost() {
        let post = world.add(d3::BodyDef::fixed(d3::Shape::ball(1.0)?).at(to_muro(place)).sensor(true))?;
        world.add_hitbox(post, d3::HitboxDef::hit(d3::Shape::ball(1.0)?))?;
    }
    let read = |world: &d3::World| {
        let bodies = bodies.iter().map(|&(id, offset)| (world.body(id).expect("no body is removed"), offset));
        bodies
            .map(|(body, offset)| Bullet {
                position: from_muro(body.position() - offset),
                velocity: from_muro(body.velocity()),
            })
            .collect()
    };
    scene.play(watch, &mut world, |world| world.step(), read)
}

fn rapier(scene: &Scene, watch: &mut Stopwatch) -> Work {
    let mut world = PhysicsWorld { gravity: Vec3::ZERO, ..Default::default() };
    let elastic = |collider: ColliderBuilder| collider.restitution(1.0).friction(0.0);
    let mesh = SharedShape::new(scene.level.to_parry(TriMeshFlags::FIX_INTERNAL_EDGES)?);
    world.insert(RigidBodyBuilder::fixed(), elastic(ColliderBuilder::new(mesh)));
    if let Some(place) = scene.outpost() {
        world.insert(RigidBodyBuilder::fixed().translation(place), ColliderBuilder::ball(1.0).sensor(true));
    }
    let filter = if scene.meeting { Group::ALL } else { Group::GROUP_1 };
    let groups = InteractionGroups::all().with_memberships(Group::GROUP_2).with_filter(filter);
    let add = |bullet: &Bullet| {
        let body = RigidBodyBuilder::dynamic().translation(bullet.position).linvel(bullet.velocity);
        let ball = elastic(ColliderBuilder::ball(RADIUS)).collision_groups(groups);
        world.insert(body.can_sleep(false).ccd_enabled(scene.meeting), ball).0
    };
    let bodies: Vec<_> = scene.bullets.iter().map(add).collect();
    scene.play(watch, &mut world, PhysicsWorld::step, |world| {
        let bodies = bodies.iter().map(|&body| &world.bodies[body]);
        bodies.map(|body| Bullet { position: body.translation(), velocity: body.linvel() }).collect()
    })
}

fn box3d(scene: &Scene, watch: &mut Stopwatch) -> Work {
    let mut world = Box3dWorld::new(Vec3::ZERO);
    let mut shape = unsafe { b3DefaultShapeDef() };
    shape.baseMaterial.restitution = 1.0;
    shape.baseMaterial.friction = 0.0;
    shape.filter.categoryBits = 1;
    world.add_level(&scene.level, &shape)?;
    if let Some(place) = scene.outpost() {
        shape.enableSensorEvents = true;
        let post = world.add_body(|definition| definition.position = to_b3(place));
        let sensor = b3ShapeDef { isSensor: true, ..shape };
        unsafe { b3CreateSphereShape(post, &sensor, &b3Sphere { center: to_b3(Vec3::ZERO), radius: 1.0 }) };
    }
    shape.filter.categoryBits = 2;
    shape.filter.maskBits = if scene.meeting { 3 } else { 1 };
    let add = |bullet: &Bullet| {
        let body = world.add_body(|definition| {
            definition.type_ = b3BodyType_b3_dynamicBody;
            definition.position = to_b3(bullet.position);
            definition.linearVelocity = to_b3(bullet.velocity);
            definition.isBullet = scene.meeting;
        });
        unsafe { b3CreateSphereShape(body, &shape, &b3Sphere { center: to_b3(Vec3::ZERO), radius: RADIUS }) };
        body
    };
    let bodies: Vec<_> = scene.bullets.iter().map(add).collect();
    let read = |&body: &b3BodyId| Bullet {
        position: position(body),
        velocity: from_b3(unsafe { b3Body_GetLinearVelocity(body) }),
    };
    scene.play(watch, &mut world, |world| world.step(), |_| bodies.iter().map(read).collect())
}
