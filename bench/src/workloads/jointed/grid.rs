//! A square net of hinged discs that hangs from the middle of its top row. The discs do not meet each other.

use super::{GRAVITY, Race, mean_height};
use crate::race::{Evidence, Results, Setup};
use crate::stage::{Form, Frame, IN_2D, Joint, Prop, Scene};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;

/// The discs along a side, 1 m apart.
const SIDE: usize = 40;
const TICKS: usize = 150;
const RADIUS: f32 = 0.4;
/// So many on either side of the middle one are fixed with it.
const FIXED: usize = 3;

pub fn run(setup: &Setup) -> Result<Results> {
    Race { scene: scene(), ticks: TICKS, judge }.run(setup, IN_2D)
}

fn scene() -> Scene {
    let mut scene = Scene { gravity: GRAVITY, ..Scene::default() };
    for index in 0..SIDE * SIDE {
        let (column, row) = (index % SIDE, index / SIDE);
        let centre = Vec3::new(column as f32, -(row as f32), 0.0);
        scene.props.push(if row == 0 && column.abs_diff(SIDE / 2) <= FIXED {
            Prop::fixed(Form::Post, centre)
        } else {
            Prop { density: 1.0, group: 1, ..Prop::free(Form::Ball(RADIUS), centre) }
        });
        let neighbours = [(column > 0).then(|| index - 1), index.checked_sub(SIDE)];
        for pair in neighbours.into_iter().flatten().map(|neighbour| [neighbour, index]) {
            if pair.iter().any(|&prop| !matches!(scene.props[prop].form, Form::Post)) {
                scene.joints.push(Joint::hinge(pair, centre.midpoint(scene.props[pair[0]].position)));
            }
        }
    }
    scene
}

fn judge(scene: &Scene, frames: &[Frame]) -> Vec<Evidence> {
    vec![Evidence::within("mean height", mean_height(scene, frames), 0.05)]
}
