//! Rocks that fall into a walled yard, through which a kinematic pillar ploughs in a circle. Sleeping is off.

use super::evidence::{mean_height, stalls};
use crate::race::{Evidence, Results, Setup, TICK};
use crate::stage::{self, Cue, Form, IN_3D, Order, Prop, Scene};
use anyhow::Result;
use rapier3d::math::{Rotation, Vector as Vec3};
use std::f32::consts::{PI, TAU};

const TICKS: usize = 400;
/// The rocks start in layers of so many to a side, so far apart, with the lowest just above the pillar.
const ACROSS: usize = 9;
const LAYERS: usize = 8;
const PITCH: f32 = 4.0;
const ROCK_RADIUS: f32 = 1.5;
const ROCK_CORNERS: usize = 10;
/// From the middle of the yard to the middle of a wall, which is 2 m thick and 15 m high.
const REACH: f32 = 20.0;
const PILLAR_RADIUS: f32 = 4.0;
const PILLAR_HEIGHT: f32 = 24.0;
const PILLAR_SIDES: usize = 16;
const PILLAR_ORBIT: f32 = 8.0;
/// In metres a second.
const PILLAR_SPEED: f32 = 3.67;

pub fn run(setup: &Setup) -> Result<Results> {
    let scene = scene();
    stage::race(setup, IN_3D, &scene, &|_, mut stage, watch| {
        let centres = scene.free_positions(&stage.run(TICKS, watch)?);
        Ok(vec![
            Evidence::within("mean height", mean_height(&centres), 0.1),
            Evidence::escaped(centres.len() - centres.iter().filter(|centre| centre.y > 0.0).count()),
            stalls(&stage),
        ])
    })
}

fn scene() -> Scene {
    let mut props = vec![Prop::driven(pillar(), pillar_position(0))];
    props.push(Prop::fixed(Form::Cuboid(Vec3::new(120.0, 1.0, 120.0)), Vec3::NEG_Y));
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let half = Vec3::select(side.cmpeq(Vec3::ZERO), Vec3::new(REACH, 8.0, REACH), Vec3::ONE);
        props.push(Prop::fixed(Form::Cuboid(half), side * REACH + Vec3::Y * 7.0));
    }
    for index in 0..ACROSS * ACROSS * LAYERS {
        let [x, z] = [index, index / ACROSS].map(|place| (place % ACROSS) as f32 - 0.5 * (ACROSS - 1) as f32);
        let cell = Vec3::new(x, (index / ACROSS / ACROSS) as f32 + 0.5, z);
        props.push(Prop::free(rock(), cell * PITCH + Vec3::Y * PILLAR_HEIGHT));
    }
    let cue =
        |tick| Cue { tick, prop: 0, order: Order::Move((pillar_position(tick + 1) - pillar_position(tick)) / TICK) };
    Scene { props, cues: (0..TICKS).map(cue).collect(), gravity: Vec3::Y * -10.0, friction: 0.6, ..Scene::default() }
}

/// The hull of a Fibonacci sphere.
fn rock() -> Form {
    let corner = |index: usize| {
        let y = 1.0 - (2 * index + 1) as f32 / ROCK_CORNERS as f32;
        let turn = Rotation::from_rotation_y(index as f32 * PI * (3.0 - 5f32.sqrt()));
        turn * Vec3::new((1.0 - y * y).sqrt(), y, 0.0) * ROCK_RADIUS
    };
    Form::Hull((0..ROCK_CORNERS).map(corner).collect())
}

fn pillar() -> Form {
    let edge = |side: usize| {
        let turn = Rotation::from_rotation_y(TAU * side as f32 / PILLAR_SIDES as f32);
        [-0.5, 0.5].map(|end| turn * Vec3::new(PILLAR_RADIUS, end * PILLAR_HEIGHT, 0.0))
    };
    Form::Hull((0..PILLAR_SIDES).flat_map(edge).collect())
}

fn pillar_position(tick: usize) -> Vec3 {
    let turn = Rotation::from_rotation_y(PILLAR_SPEED / PILLAR_ORBIT * TICK * tick as f32);
    turn * Vec3::new(PILLAR_ORBIT, 0.5 * PILLAR_HEIGHT, 0.0)
}
