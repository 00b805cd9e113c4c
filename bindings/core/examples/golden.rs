//! Runs a scene on the engine itself, which each language's tests build again and must get the same bits from.
//!
//! `golden LEVELS FOLDER` writes `2d.hashes`, with the hash after each tick, `2d.snapshot`, and the same for 3D.

use muro::glam::DVec3;
use muro::{
    Animation, BodyDef, Controller, D2, D3, Dim, Explosion, Filter, HitboxDef, JointDef, Keyframe, Motor, Pose,
};
use muro::{RagdollDef, Settings, Shape, World};
use muro_levels::Loader;
use std::{env, fs, path::Path};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const TICKS: u64 = 60;
const SNAPSHOT_TICK: u64 = 40;

fn main() -> Result<()> {
    let [_, levels, folder] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: golden LEVELS FOLDER".into());
    };
    let (levels, folder) = (Path::new(levels), Path::new(folder));
    fs::create_dir_all(folder)?;
    let cave = Loader::new().scale(1.0 / 16.0).load(levels.join("cave.tmx"))?;
    let colliders = cave.as_map().ok_or("not a map")?.colliders()?;
    let walls = colliders.into_iter().map(|collider| BodyDef::fixed(collider.shape).at(collider.position));
    run::<D2>(walls.collect(), DVec3::new(10.0, -13.0, 0.0), folder)?;
    let yard = Loader::new().load(levels.join("yard.obj"))?;
    run::<D3>(vec![BodyDef::fixed(yard.as_model().ok_or("not a model")?.shape()?)], DVec3::ZERO, folder)
}

/// `origin` is a point of the level's floor.
fn run<D: Dim>(walls: Vec<BodyDef<D>>, origin: DVec3, folder: &Path) -> Result<()> {
    let vector = |x, y, z| D::lower(DVec3::new(x, y, z));
    let at = |x, y, z| D::lower(origin + DVec3::new(x, y, z));
    let mut world = World::with_settings(Settings::new().history(4))?;
    walls.into_iter().try_for_each(|wall| world.add(wall).map(drop))?;
    let level = world.save();

    let cube = Shape::cuboid(vector(0.5, 0.5, 0.5))?;
    let mut crates = Vec::new();
    for place in [0.0, 1.0, 2.0, 3.0] {
        crates.push(
            world.add(BodyDef::dynamic(cube.clone()).at(at(place / 16.0, 0.5 + place * 0.75, 0.0)).friction(0.75))?,
        );
    }
    let bullet = BodyDef::dynamic(Shape::ball(0.0625)?).at(at(-7.0, 2.0, 0.125)).velocity(vector(300.0, -9.0, 0.0));
    world.add(bullet.restitution(0.5).layers(1 << 63 | 1))?;
    let post = world.add(BodyDef::fixed(cube).at(at(4.0, 2.5, 0.0)).sensor(true))?;
    let blade = world.add(BodyDef::dynamic(Shape::cuboid(vector(2.0, 0.125, 0.5))?).at(at(4.0, 2.0, 0.0)))?;
    world.add_joint(JointDef::hinge(post, blade, at(4.0, 2.0, 0.0)).motor(Motor::speed(3.0, 5000.0)))?;
    world.add_joint(JointDef::rope(crates[2], crates[3], [at(0.125, 2.0, 0.0), at(0.125, 2.75, 0.0)]).length(1.0))?;
    let hero = BodyDef::character(Shape::capsule(0.25, 1.5)?).at(at(-2.0, 0.75, 0.0));
    let hero = world.add(hero.controller(Controller::new().step_height(0.25)))?;
    let swing = Animation::new([Keyframe::new(0.0), Keyframe::new(0.25).at(vector(1.5, 0.0, 0.0))])?.repeating(0.5)?;
    world.add_hitbox(hero, HitboxDef::hit(Shape::ball(0.25)?).animation(swing))?;
    world.add_hitbox(crates[0], HitboxDef::hurt(Shape::ball(0.5)?))?;
    world.add_ragdoll(&RagdollDef::humanoid(1.75).pose(Pose::at(at(7.0, 0.25, 0.0))), |_, body| body)?;

    let mut hashes = String::new();
    for tick in 1..=TICKS {
        world.walk(hero, vector(2.0, 0.0, 0.25))?;
        if tick == 20 {
            world.jump(hero, 4.0)?;
            world.explode(Explosion::new(at(6.0, 0.5, 0.0), 4.0, 300.0), Filter::new())?;
        }
        world.step();
        hashes += &format!("{}\n", world.state_hash());
        if tick == SNAPSHOT_TICK {
            world.save().write_snapshot(folder.join(format!("{}d.snapshot", D::N)), &level)?;
        }
    }
    Ok(fs::write(folder.join(format!("{}d.hashes", D::N)), hashes)?)
}
