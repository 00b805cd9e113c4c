//! Capsule characters that wander over the closed level. They do not meet each other.

use crate::box3d::*;
use crate::convert::{from_muro, to_muro};
use crate::level::{Level, Survey, gather};
use crate::load::Load;
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, TICK, Work};
use crate::random::Random;
use anyhow::Result;
use muro::d3;
use rapier3d::control::{CharacterAutostep, KinematicCharacterController};
use rapier3d::math::Vector as Vec3;
use rapier3d::prelude::*;

const COUNT: usize = 1_000;
const TICKS: usize = 30;
/// Each character takes a new heading after this many ticks.
const HEADING_TICKS: usize = 15;
const RADIUS: f32 = 0.3;
/// Half the distance between the centres of the capsule's two ends.
const HALF_HEIGHT: f32 = 0.5;
const WALK_SPEED: f32 = 4.0;
const GRAVITY: f32 = 9.81;

#[derive(Clone, Copy)]
struct Walker {
    position: Vec3,
    /// Walking is along x and z, falling along y.
    velocity: Vec3,
    grounded: bool,
}

pub struct Scene {
    level: Level,
    walkers: Vec<Walker>,
}

pub fn run(setup: &Setup) -> Result<Results> {
    let scene = Scene::new(&setup.level)?;
    setup.race(
        "a character's tick",
        COUNT,
        &[
            (MURO, &|watch| muro(&scene, Load::PLAIN, watch)),
            ("Box3D on the ground", &|watch| box3d(&scene, watch)),
            ("Rapier", &|watch| rapier(&scene, watch)),
            #[cfg(feature = "jolt")]
            (crate::race::JOLT, &|watch| jolt(&scene, watch)),
        ],
    )
}

impl Scene {
    /// The characters start 2 cm above the ground.
    pub fn new(level: &Level) -> Result<Self> {
        let level = level.in_room();
        let (survey, shape, mut random) = (Survey::of(&level)?, Capsule::new_y(HALF_HEIGHT, RADIUS + 0.02), Random(4));
        let walkers = gather(COUNT, || {
            let (from, drop) = (survey.try_place(&shape, &mut random)?, Vec3::Y * -30.0);
            let position = from + drop * survey.cast(&shape, from, drop)?;
            // The cast now and then goes too far, so a row of balls checks the place.
            let ball = Ball::new(RADIUS + 0.005);
            let has_room = (-5..=5).all(|i| !survey.overlaps(&ball, position + Vec3::Y * HALF_HEIGHT * i as f32 / 5.0));
            has_room.then_some(Walker { position, velocity: Vec3::ZERO, grounded: false })
        })?;
        Ok(Self { level, walkers })
    }

    /// The level, the characters' shape, and where they start.
    pub fn for_muro(&self) -> Result<(d3::Shape, d3::Shape, impl Iterator<Item = Vec3>)> {
        let shape = d3::Shape::capsule(RADIUS.into(), 2.0 * f64::from(HALF_HEIGHT + RADIUS))?;
        Ok((self.level.to_muro()?, shape, self.walkers.iter().map(|walker| walker.position)))
    }

    /// `advance` moves every walker through one tick, and says of each whether it is on the ground.
    fn play(&self, copies: usize, watch: &mut Stopwatch, mut advance: impl FnMut(&mut [Walker]) -> Result<()>) -> Work {
        let (mut random, mut walkers) = (Random(5), self.walkers.repeat(copies));
        let (mut walked, mut grounded) = (0.0, 0);
        for tick in 0..TICKS {
            for walker in &mut walkers {
                if tick % HEADING_TICKS == 0 {
                    let (sine, cosine) = random.range(0.0, std::f32::consts::TAU).sin_cos();
                    (walker.velocity.x, walker.velocity.z) = (cosine * WALK_SPEED, sine * WALK_SPEED);
                }
                walker.velocity.y = if walker.grounded { 0.0 } else { walker.velocity.y } - GRAVITY * TICK;
            }
            let before = walkers.clone();
            watch.time(|| advance(&mut walkers))?;
            for (walker, before) in walkers.iter().zip(before) {
                walked += f64::from((walker.position - before.position).with_y(0.0).length());
                grounded += usize::from(walker.grounded);
            }
        }
        Ok(vec![
            Evidence::within("metres walked", walked / walkers.len() as f64, 0.1),
            Evidence::shown("share on the ground", grounded as f64 / (walkers.len() * TICKS) as f64),
            Evidence::escaped(self.level.count_outside(walkers.iter().map(|walker| walker.position))),
        ])
    }
}

/// A whole step of the world, whose default controller has steps and ground snapping.
pub fn muro(scene: &Scene, load: Load, watch: &mut Stopwatch) -> Work {
    let mut world = d3::World::with_settings(d3::Settings::new().gravity([0.0, -GRAVITY, 0.0]).threads(load.threads))?;
    let shape = d3::Shape::capsule(RADIUS.into(), 2.0 * f64::from(HALF_HEIGHT + RADIUS))?;
    let ((low, high), mut bodies) = (scene.level.bounds(), Vec::new());
    for offset in load.offsets(high.x - low.x) {
        world.add(d3::BodyDef::fixed(scene.level.to_muro()?).at(offset))?;
        for walker in &scene.walkers {
            let body = d3::BodyDef::character(shape.clone()).layers(2).collides_with(1);
            bodies.push((world.add(body.at(to_muro(walker.position) + offset))?, offset));
        }
    }
    scene.play(load.copies, watch, |walkers| {
        for (walker, &(id, _)) in walkers.iter().zip(&bodies) {
            world.walk(id, to_muro(walker.velocity.with_y(0.0)))?;
        }
        world.step();
        for (walker, &(id, offset)) in walkers.iter_mut().zip(&bodies) {
            let body = world.body(id)?;
            walker.position = from_muro(body.position() - offset);
            walker.grounded = body.character().is_some_and(|character| character.is_grounded());
        }
        Ok(())
    })
}

/// With steps and ground snapping on.
fn rapier(scene: &Scene, watch: &mut Stopwatch) -> Work {
    let mut world = PhysicsWorld::new();
    let mesh = SharedShape::new(scene.level.to_parry(TriMeshFlags::FIX_INTERNAL_EDGES)?);
    world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::new(mesh));
    world.step();
    let (queries, shape) = (world.query_pipeline(), Capsule::new_y(HALF_HEIGHT, RADIUS));
    let controller =
        KinematicCharacterController { autostep: Some(CharacterAutostep::default()), ..Default::default() };
    scene.play(1, watch, |walkers| {
        for walker in walkers {
            let pose = Pose::from_translation(walker.position);
            let movement = controller.move_shape(TICK, &queries, &shape, &pose, walker.velocity * TICK, |_| {});
            walker.position += movement.translation;
            walker.grounded = movement.grounded;
        }
        Ok(())
    })
}

/// Box3D's mover has no steps or snapping.
fn box3d(scene: &Scene, watch: &mut Stopwatch) -> Work {
    let mut world = Box3dWorld::new(Vec3::ZERO);
    world.add_level(&scene.level, &unsafe { b3DefaultShapeDef() })?;
    world.step();
    let mut mover = Mover::new(HALF_HEIGHT, RADIUS);
    scene.play(1, watch, |walkers| {
        for walker in walkers {
            walker.grounded = mover.advance(&world, &mut walker.position, walker.velocity * TICK);
        }
        Ok(())
    })
}

#[cfg(feature = "jolt")]
fn jolt(scene: &Scene, watch: &mut Stopwatch) -> Work {
    use crate::jolt::{JoltCharacter, JoltShape, JoltWorld};
    let (world, capsule) = (JoltWorld::new(Vec3::Y * -GRAVITY, 1), JoltShape::capsule(HALF_HEIGHT, RADIUS)?);
    world.add_body(&JoltShape::mesh(&scene.level)?, |_| {})?;
    world.optimize();
    let mut characters: Vec<_> =
        scene.walkers.iter().map(|walker| JoltCharacter::new(&world, &capsule, walker.position)).collect();
    scene.play(1, watch, |walkers| {
        for (walker, character) in walkers.iter_mut().zip(&mut characters) {
            walker.grounded = character.advance(&world, walker.velocity);
            walker.position = character.position();
        }
        Ok(())
    })
}
