//! 5,000 boxes and balls, dropped into a walled pit. Default solvers, with sleeping off.

use super::load::Load;
use crate::box3d::*;
use crate::convert::{from_muro, to_muro};
use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use crate::random::Random;
use anyhow::{Result, ensure};
use muro::d3;
use rapier3d::math::Vector as Vec3;
use rapier3d::prelude::*;

const COUNT: usize = 5_000;
const TICKS: usize = 150;
/// Half the side of a box, and the radius of a ball.
const HALF: f32 = 0.5;
const FRICTION: f32 = 0.6;
const GRAVITY: Vec3 = Vec3::new(0.0, -10.0, 0.0);
/// Centres and half sizes.
const WALLS: [(Vec3, Vec3); 5] = [
    (Vec3::new(0.0, -1.0, 0.0), Vec3::new(21.0, 1.0, 17.0)),
    (Vec3::new(-20.0, 10.0, 0.0), Vec3::new(1.0, 10.0, 17.0)),
    (Vec3::new(20.0, 10.0, 0.0), Vec3::new(1.0, 10.0, 17.0)),
    (Vec3::new(0.0, 10.0, -16.0), Vec3::new(21.0, 10.0, 1.0)),
    (Vec3::new(0.0, 10.0, 16.0), Vec3::new(21.0, 10.0, 1.0)),
];

struct Piece {
    centre: Vec3,
    is_box: bool,
}

pub fn run(setup: &Setup) -> Result<Results> {
    setup.race("a tick", 1, &[(MURO, &|watch| muro(Load::PLAIN, watch)), ("Box3D", &box3d), ("Rapier", &rapier)])
}

fn pieces() -> Vec<Piece> {
    let mut random = Random(7);
    let piece = |index: usize| {
        let (column, row, layer) = (index % 25, index / 25 % 20, index / 500);
        let cell = Vec3::new(column as f32 - 12.0, layer as f32 + 0.6, row as f32 - 9.5);
        let centre = cell * 1.5 + random.point(Vec3::splat(-0.24), Vec3::splat(0.24));
        Piece { centre, is_box: (index + layer).is_multiple_of(2) }
    };
    (0..COUNT).map(piece).collect()
}

fn judge(centres: impl Iterator<Item = Vec3>) -> Vec<Evidence> {
    let centres: Vec<_> = centres.collect();
    let height = centres.iter().map(|centre| f64::from(centre.y)).sum::<f64>() / centres.len() as f64;
    let is_inside = |centre: &&Vec3| centre.x.abs() < 19.0 && centre.z.abs() < 15.0 && centre.y > 0.0;
    let escaped = centres.len() - centres.iter().filter(is_inside).count();
    vec![Evidence::within("mean height", height, 0.05), Evidence::escaped(escaped)]
}

/// Times the ticks, and fails unless under 0.01% of the body-steps stall.
pub fn step_counting_stalls<D: muro::Dim>(
    world: &mut muro::World<D>,
    ticks: usize,
    bodies: usize,
    watch: &mut Stopwatch,
) -> Result<Evidence> {
    let mut stalls = 0;
    for _ in 0..ticks {
        watch.time(|| world.step());
        stalls += world.events().iter().filter(|event| event.kind == muro::EventKind::Stall).count();
    }
    ensure!(10_000 * stalls < ticks * bodies, "{stalls} of {} body-steps stalled", ticks * bodies);
    Ok(Evidence::shown("stalls", stalls as f64))
}

pub fn muro(load: Load, watch: &mut Stopwatch) -> Work {
    let settings = d3::Settings::new().gravity(to_muro(GRAVITY)).sleeping(false).threads(load.threads);
    let (mut world, mut bodies) = (d3::World::with_settings(settings)?, Vec::new());
    let (cube, ball) = (d3::Shape::cuboid([2.0 * HALF; 3])?, d3::Shape::ball(HALF.into())?);
    for offset in load.offsets(2.0 * WALLS[0].1.x) {
        let mut add =
            |body: d3::BodyDef, centre| world.add(body.at(to_muro(centre) + offset).friction(FRICTION.into()));
        for (centre, half) in WALLS {
            add(d3::BodyDef::fixed(d3::Shape::cuboid(to_muro(2.0 * half))?), centre)?;
        }
        for piece in pieces() {
            let shape = if piece.is_box { &cube } else { &ball };
            bodies.push((add(d3::BodyDef::dynamic(shape.clone()), piece.centre)?, offset));
        }
    }
    let stalled = step_counting_stalls(&mut world, TICKS, bodies.len(), watch)?;
    let centre = |&(id, offset): &(d3::BodyId, d3::DVec3)| Ok(from_muro(world.body(id)?.position() - offset));
    let mut evidence = judge(bodies.iter().map(centre).collect::<Result<Vec<_>>>()?.into_iter());
    evidence.push(stalled);
    Ok(evidence)
}

fn rapier(watch: &mut Stopwatch) -> Work {
    let mut world = PhysicsWorld { gravity: GRAVITY, ..Default::default() };
    for (centre, half) in WALLS {
        let wall = ColliderBuilder::cuboid(half.x, half.y, half.z).friction(FRICTION);
        world.insert(RigidBodyBuilder::fixed().translation(centre), wall);
    }
    let add = |piece: &Piece| {
        let shape = if piece.is_box { ColliderBuilder::cuboid(HALF, HALF, HALF) } else { ColliderBuilder::ball(HALF) };
        world.insert(RigidBodyBuilder::dynamic().translation(piece.centre).can_sleep(false), shape.friction(FRICTION)).0
    };
    let bodies: Vec<_> = pieces().iter().map(add).collect();
    (0..TICKS).for_each(|_| watch.time(|| world.step()));
    Ok(judge(bodies.iter().map(|&body| world.bodies[body].translation())))
}

fn box3d(watch: &mut Stopwatch) -> Work {
    let world = Box3dWorld::new(GRAVITY);
    let mut shape = unsafe { b3DefaultShapeDef() };
    shape.baseMaterial.friction = FRICTION;
    let add_box = |body, half: Vec3| unsafe {
        let hull = b3MakeBoxHull(half.x, half.y, half.z);
        b3CreateHullShape(body, &shape, (&raw const hull).cast());
    };
    for (centre, half) in WALLS {
        add_box(world.add_body(|definition| definition.position = to_b3(centre)), half);
    }
    let add = |piece: &Piece| {
        let body = world.add_body(|definition| {
            definition.type_ = b3BodyType_b3_dynamicBody;
            definition.position = to_b3(piece.centre);
        });
        if piece.is_box {
            add_box(body, Vec3::splat(HALF));
        } else {
            unsafe { b3CreateSphereShape(body, &shape, &b3Sphere { center: to_b3(Vec3::ZERO), radius: HALF }) };
        }
        body
    };
    let bodies: Vec<_> = pieces().iter().map(add).collect();
    (0..TICKS).for_each(|_| watch.time(|| world.step()));
    Ok(judge(bodies.into_iter().map(position)))
}
