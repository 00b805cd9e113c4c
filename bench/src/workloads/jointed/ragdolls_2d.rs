//! Rows of five ragdolls that fall 40 m onto a floor of boxes. A ragdoll meets its neighbours, and not itself.

use super::{GRAVITY, Race, judge_ragdolls};
use crate::race::{Results, Setup};
use crate::stage::{Form, IN_2D, Joint, Kind, Prop, Scene};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;
use std::f32::consts::PI;

const ROWS: usize = 40;
const TICKS: usize = 320;
const IN_A_ROW: u8 = 5;
const ROW_PITCH: f32 = 6.25;
const RAGDOLL_PITCH: f32 = 0.5;
const DROP: f32 = 40.0;
const TILE: f32 = 0.5;
/// How far the floor goes on beyond the rows, so that nothing slides off.
const MARGIN: f32 = 20.0;

/// An upright capsule, on a hinge with limits and friction.
struct Bone {
    /// The heights of the centres of its ends.
    ends: [f32; 2],
    radius: f32,
    /// The height of its hinge.
    pivot: f32,
    /// In half turns.
    limits: [f32; 2],
    /// In newton metres.
    friction: f32,
}

const HIP: Bone = Bone { ends: [0.93, 0.97], radius: 0.095, pivot: 0.0, limits: [0.0; 2], friction: 0.0 };
const TORSO: Bone = Bone { ends: [1.065, 1.335], radius: 0.09, pivot: 1.0, limits: [-0.25, 0.0], friction: 0.025 };
const HEAD: Bone = Bone { ends: [1.437, 1.514], radius: 0.075, pivot: 1.4, limits: [-0.3, 0.1], friction: 0.0125 };
const THIGH: Bone = Bone { ends: [0.65, 0.9], radius: 0.06, pivot: 0.9, limits: [-0.05, 0.4], friction: 0.05 };
const SHIN: Bone = Bone { ends: [0.32, 0.6], radius: 0.045, pivot: 0.625, limits: [-0.5, -0.02], friction: 0.025 };
const ARM: Bone = Bone { ends: [1.1, 1.35], radius: 0.035, pivot: 1.35, limits: [-0.1, 0.8], friction: 0.025 };
const FOREARM: Bone = Bone { ends: [0.85, 1.1], radius: 0.03, pivot: 1.1, limits: [0.05, 0.55], friction: 0.005 };

pub fn run(setup: &Setup) -> Result<Results> {
    Race { scene: scene(), ticks: TICKS, judge: judge_ragdolls }.run(setup, IN_2D)
}

fn scene() -> Scene {
    let mut scene = Scene { gravity: GRAVITY, friction: 0.2, ..Scene::default() };
    let tiles = (ROWS as f32 * ROW_PITCH + 2.0 * MARGIN) / TILE;
    for tile in 0..tiles as usize {
        let centre = Vec3::new(tile as f32 * TILE - MARGIN, -0.5 * TILE, 0.0);
        scene.props.push(Prop::fixed(Form::Cuboid(Vec3::splat(0.5 * TILE)), centre));
    }
    for row in 0..ROWS {
        for place in 0..IN_A_ROW {
            let x = (row as f32 + 0.5) * ROW_PITCH + f32::from(place) * RAGDOLL_PITCH;
            add_ragdoll(&mut scene, Vec3::new(x, DROP, 0.0), place + 1);
        }
    }
    scene
}

fn add_ragdoll(scene: &mut Scene, feet: Vec3, group: u8) {
    let mut add = |parent: Option<usize>, bone: Bone| {
        let own = scene.props.len();
        let capsule = Prop::rod(Kind::Free, bone.ends.map(|height| feet + Vec3::Y * height), bone.radius);
        scene.props.push(Prop { density: 1.0, group, ..capsule });
        scene.joints.extend(parent.map(|parent| Joint {
            limits: Some(bone.limits.map(|limit| limit * PI)),
            torque: bone.friction,
            ..Joint::hinge([parent, own], feet + Vec3::Y * bone.pivot)
        }));
        Some(own)
    };
    let hip = add(None, HIP);
    let torso = add(hip, TORSO);
    add(torso, HEAD);
    for _ in 0..2 {
        let thigh = add(hip, THIGH);
        add(thigh, SHIN);
        let arm = add(torso, ARM);
        add(arm, FOREARM);
    }
}
