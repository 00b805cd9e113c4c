//! Small boxes in a square drum, which is a dynamic body that a hinge's motor turns.

use super::{GRAVITY, Race, free_positions, last, mean_height};
use crate::race::{Evidence, Results, Setup};
use crate::stage::{Form, Frame, IN_2D, Joint, Prop, Scene, Swivel};
use anyhow::Result;
use rapier3d::math::{Pose, Vector as Vec3};

/// The boxes start in a square of so many to a side.
const SIDE: usize = 14;
const TICKS: usize = 300;
const PITCH: f32 = 0.4;
const HALF_BOX: f32 = 0.125;
const HALF_WALL: f32 = 0.5;
const DEGREES_A_SECOND: f32 = 25.0;
const TORQUE: f32 = 1e8;
/// The drum's place among the props.
const DRUM: usize = 1;

pub fn run(setup: &Setup) -> Result<Results> {
    Race { scene: scene(), ticks: TICKS, judge }.run(setup, IN_2D)
}

/// From the axle, which is at the origin, to the middle of a wall.
fn half_drum() -> f32 {
    0.5 * PITCH * SIDE as f32 + 2.0 * HALF_WALL
}

fn scene() -> Scene {
    let walls = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y].map(|side| {
        (Pose::from_translation(side * half_drum()), Vec3::splat(half_drum()) - side.abs() * (half_drum() - HALF_WALL))
    });
    let drum = Prop { density: 50.0, ..Prop::free(Form::Boxes(walls.into()), Vec3::ZERO) };
    let cargo = (0..SIDE * SIDE).map(|index| {
        let [x, y] = [index % SIDE, index / SIDE].map(|place| PITCH * (place as f32 - 0.5 * SIDE as f32));
        Prop { density: 1.0, ..Prop::free(Form::Cuboid(Vec3::splat(HALF_BOX)), Vec3::new(x, y, 0.0)) }
    });
    let props = [Prop::fixed(Form::Post, Vec3::ZERO), drum].into_iter().chain(cargo).collect();
    let swivel = Swivel::Hinge { speed: DEGREES_A_SECOND.to_radians() };
    let axle = Joint { swivel, torque: TORQUE, ..Joint::hinge([0, DRUM], Vec3::ZERO) };
    Scene { props, joints: vec![axle], gravity: GRAVITY, friction: 0.6, ..Scene::default() }
}

fn judge(scene: &Scene, frames: &[Frame]) -> Vec<Evidence> {
    let spoke = |frame: &Frame| (frame[DRUM].rotation * Vec3::X).truncate();
    let turned: f32 = frames.windows(2).map(|pair| spoke(&pair[0]).angle_to(spoke(&pair[1]))).sum();
    let to_drum = last(frames)[0][DRUM].inverse();
    let is_inside = |centre: &Vec3| to_drum.transform_point(*centre).abs().max_element() < half_drum();
    vec![
        Evidence::within("degrees turned", turned.to_degrees().into(), 0.01),
        Evidence::within("mean height", mean_height(scene, frames), 0.1),
        Evidence::escaped(free_positions(scene, last(frames)).filter(|centre| !is_inside(centre)).count()),
    ]
}
