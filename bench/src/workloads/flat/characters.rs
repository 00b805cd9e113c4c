//! Capsule characters that walk to and fro on the cave's floor and islands. They do not meet each other.

use super::{Cave, from_muro, to_muro};
use crate::box2d::*;
use crate::level::gather;
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, TICK, Work};
use crate::random::Random;
use anyhow::Result;
use muro::d2;
use rapier2d::control::{CharacterAutostep, KinematicCharacterController};
use rapier2d::math::Vector as Vec2;
use rapier2d::parry::query::{self, ShapeCastOptions};
use rapier2d::prelude::*;
use std::ffi::c_void;

const COUNT: usize = 1_000;
const TICKS: usize = 30;
/// Each character chooses left or right after this many ticks.
const HEADING_TICKS: usize = 15;
const RADIUS: f32 = 0.3;
/// Half the distance between the centres of the capsule's two ends.
const HALF_HEIGHT: f32 = 0.5;
const WALK_SPEED: f32 = 4.0;
const GRAVITY: f32 = 9.81;

#[derive(Clone, Copy)]
struct Walker {
    position: Vec2,
    /// Walking is along x, falling along y.
    velocity: Vec2,
    grounded: bool,
}

struct Scene {
    cave: Cave,
    walkers: Vec<Walker>,
}

/// The characters start 2 cm above the ground.
pub fn run(setup: &Setup) -> Result<Results> {
    let (cave, shape, mut random) = (Cave::new(), Capsule::new_y(HALF_HEIGHT, RADIUS + 0.02), Random(11));
    let walkers = gather(COUNT, || {
        let (from, drop) = (cave.try_place(&shape, &mut random)?, Vec2::Y * -30.0);
        let (pose, options) = (Pose::from_translation(from), ShapeCastOptions::with_max_time_of_impact(1.0));
        let hit = query::cast_shapes(&Pose::IDENTITY, Vec2::ZERO, &cave.polyline, &pose, drop, &shape, options);
        let position = from + drop * hit.ok()??.time_of_impact;
        // The cast now and then goes too far, so a row of balls checks the place.
        let ball = Ball::new(RADIUS + 0.005);
        let has_room = (-5..=5).all(|i| cave.has_room(&ball, position + Vec2::Y * HALF_HEIGHT * i as f32 / 5.0));
        has_room.then_some(Walker { position, velocity: Vec2::ZERO, grounded: false })
    })?;
    let scene = Scene { cave, walkers };
    setup.race(
        "a character's tick",
        COUNT,
        &[
            (MURO, &|watch| scene.muro(watch)),
            ("Box2D", &|watch| scene.box2d(watch)),
            ("Rapier", &|watch| scene.rapier(watch)),
        ],
    )
}

impl Scene {
    /// `advance` moves every walker through one tick, and says of each whether it is on the ground.
    fn play(&self, watch: &mut Stopwatch, mut advance: impl FnMut(&mut [Walker]) -> Result<()>) -> Work {
        let (mut random, mut walkers, mut walked, mut grounded) = (Random(12), self.walkers.clone(), 0.0, 0);
        for tick in 0..TICKS {
            for walker in &mut walkers {
                if tick % HEADING_TICKS == 0 {
                    walker.velocity.x = WALK_SPEED.copysign(random.range(-1.0, 1.0));
                }
                walker.velocity.y = if walker.grounded { 0.0 } else { walker.velocity.y } - GRAVITY * TICK;
            }
            let before = walkers.clone();
            watch.time(|| advance(&mut walkers))?;
            for (walker, before) in walkers.iter().zip(before) {
                walked += f64::from((walker.position.x - before.position.x).abs());
                grounded += usize::from(walker.grounded);
            }
        }
        Ok(vec![
            Evidence::within("metres walked", walked / COUNT as f64, 0.1),
            Evidence::shown("share on the ground", grounded as f64 / (COUNT * TICKS) as f64),
            Evidence::escaped(self.cave.count_outside(walkers.iter().map(|walker| walker.position))),
        ])
    }

    /// A whole step of the world, whose default controller has steps and ground snapping.
    fn muro(&self, watch: &mut Stopwatch) -> Work {
        let mut world = d2::World::with_settings(d2::Settings::new().gravity([0.0, -GRAVITY]))?;
        world.add(d2::BodyDef::fixed(self.cave.to_muro()?))?;
        let shape = d2::Shape::capsule(RADIUS.into(), 2.0 * f64::from(HALF_HEIGHT + RADIUS))?;
        let body = d2::BodyDef::character(shape).layers(2).collides_with(1);
        let add = |walker: &Walker| world.add(body.clone().at(to_muro(walker.position)));
        let bodies = self.walkers.iter().map(add).collect::<Result<Vec<_>, _>>()?;
        self.play(watch, |walkers| {
            for (walker, &id) in walkers.iter().zip(&bodies) {
                world.walk(id, [walker.velocity.x, 0.0])?;
            }
            world.step();
            for (walker, &id) in walkers.iter_mut().zip(&bodies) {
                let body = world.body(id)?;
                walker.position = from_muro(body.position());
                walker.grounded = body.character().is_some_and(|character| character.is_grounded());
            }
            Ok(())
        })
    }

    /// With steps and ground snapping on.
    fn rapier(&self, watch: &mut Stopwatch) -> Work {
        let mut world = PhysicsWorld::new();
        world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::new(SharedShape::new(self.cave.polyline.clone())));
        world.step();
        let (queries, shape) = (world.query_pipeline(), Capsule::new_y(HALF_HEIGHT, RADIUS));
        let controller =
            KinematicCharacterController { autostep: Some(CharacterAutostep::default()), ..Default::default() };
        self.play(watch, |walkers| {
            for walker in walkers {
                let pose = Pose::from_translation(walker.position);
                let movement = controller.move_shape(TICK, &queries, &shape, &pose, walker.velocity * TICK, |_| {});
                walker.position += movement.translation;
                walker.grounded = movement.grounded;
            }
            Ok(())
        })
    }

    /// Box2D's documented loop: gather planes, solve and cast, up to five times. It has no steps or snapping.
    fn box2d(&self, watch: &mut Stopwatch) -> Work {
        unsafe extern "C" fn collect(_: b2ShapeId, found: *const b2PlaneResult, planes: *mut c_void) -> bool {
            let (plane, planes) = unsafe { ((*found).plane, &mut *planes.cast::<Vec<b2CollisionPlane>>()) };
            planes.push(b2CollisionPlane { plane, pushLimit: f32::MAX, push: 0.0, clipVelocity: true });
            true
        }
        let (world, filter) = unsafe { (self.cave.to_box2d(b2DefaultSurfaceMaterial()), b2DefaultQueryFilter()) };
        let [center1, center2] = [-HALF_HEIGHT, HALF_HEIGHT].map(|y| to_b2(Vec2::Y * y));
        let (capsule, mut planes) = (b2Capsule { center1, center2, radius: RADIUS }, Vec::<b2CollisionPlane>::new());
        let mut advance = |walker: &mut Walker| unsafe {
            let target = walker.position + walker.velocity * TICK;
            walker.grounded = false;
            for _ in 0..5 {
                planes.clear();
                let (origin, rest) = (to_b2(walker.position), to_b2(target - walker.position));
                b2World_CollideMover(world.id, origin, &capsule, filter, Some(collect), (&raw mut planes).cast());
                walker.grounded |= planes.iter().any(|found| found.plane.normal.y > 0.7);
                let shift = b2SolvePlanes(rest, planes.as_mut_ptr(), planes.len() as i32).translation;
                let moved = from_b2(shift) * b2World_CastMover(world.id, origin, &capsule, shift, filter);
                walker.position += moved;
                if moved.length_squared() < 0.01 * 0.01 {
                    break;
                }
            }
        };
        self.play(watch, |walkers| {
            walkers.iter_mut().for_each(&mut advance);
            Ok(())
        })
    }
}
