//! Threes of ragdolls that fall 20 m, each three onto an upright ring that is half sunk in a floor. Both are meshes.

use super::{GRAVITY, Race, judge_ragdolls};
use crate::convert::to_muro;
use crate::level::Level;
use crate::race::{Results, Setup};
use crate::stage::{Form, IN_3D, Joint, Kind, Prop, Scene, Swivel};
use anyhow::Result;
use rapier3d::math::Vector as Vec3;
use std::f32::consts::TAU;

/// The cells along a side of the square in which ragdolls fall. Bare cells surround it.
const SIDE: i32 = 2;
const TICKS: usize = 300;
const CELL: f32 = 15.0;
const RING_RADIUS: f32 = 3.75;
const TUBE_RADIUS: f32 = 1.0;
const IN_A_CELL: u8 = 3;
const RAGDOLL_PITCH: f32 = 0.75;
const DROP: f32 = 20.0;
/// In newton metres.
const JOINT_FRICTION: f32 = 5.0;

/// An upright capsule of a figure that faces +z. It is joined to its parent at its first end.
#[derive(Clone, Copy)]
struct Bone {
    /// How far it is from the middle.
    side: f32,
    /// The heights of the centres of its ends.
    ends: [f32; 2],
    radius: f32,
    /// In degrees. A bone without a cone is on a hinge about x.
    cone: Option<f32>,
    /// In degrees: of its twist, or of its hinge.
    limits: [f32; 2],
    /// The bones of the trunk lie within each other's reach, and so do not meet.
    is_trunk: bool,
}

const fn trunk(ends: [f32; 2], radius: f32, cone: f32, twist: f32) -> Bone {
    Bone { side: 0.0, ends, radius, cone: Some(cone), limits: [-twist, twist], is_trunk: true }
}

const PELVIS: Bone = trunk([0.95, 1.0], 0.13, 0.0, 0.0);
const SPINE: [Bone; 3] = [
    trunk([1.05, 1.12], 0.12, 25.0, 15.0),
    trunk([1.15, 1.22], 0.1, 25.0, 15.0),
    trunk([1.26, 1.38], 0.145, 15.0, 10.0),
];
const NECK: Bone = trunk([1.5, 1.56], 0.07, 45.0, 15.0);
const HEAD: Bone = trunk([1.63, 1.7], 0.0975, 15.0, 15.0);
const THIGH: Bone = Bone { side: 0.1, limits: [-60.0, 40.0], ..trunk([0.9, 0.52], 0.09, 10.0, 0.0) };
const CALF: Bone =
    Bone { side: 0.1, ends: [0.48, 0.08], radius: 0.075, cone: None, limits: [-5.0, 45.0], is_trunk: false };
const ARM: Bone =
    Bone { side: 0.25, ends: [1.42, 1.17], radius: 0.075, cone: Some(60.0), limits: [-5.0, 5.0], is_trunk: false };
const FOREARM: Bone =
    Bone { side: 0.25, ends: [1.13, 0.85], radius: 0.05, cone: None, limits: [-60.0, 5.0], is_trunk: false };

pub fn run(setup: &Setup) -> Result<Results> {
    Race { scene: scene(), ticks: TICKS, judge: judge_ragdolls }.run(setup, IN_3D)
}

fn scene() -> Scene {
    let mut scene = Scene { gravity: GRAVITY, friction: 0.6, ..Scene::default() };
    for cell in (-1..=SIDE).flat_map(|x| (-1..=SIDE).map(move |z| [x, z])) {
        let centre = Vec3::new(cell[0] as f32, 0.0, cell[1] as f32) * CELL;
        scene.props.push(surface(8, |u, v| centre + Vec3::new(v - 0.5, 0.0, u - 0.5) * CELL));
        if !cell.iter().all(|place| (0..SIDE).contains(place)) {
            continue;
        }
        scene.props.push(surface(16, |u, v| centre + on_ring(u, v)));
        for place in 0..IN_A_CELL {
            // Each cell has its ragdolls a little further along z, so that no two cells do the same.
            let aside = 0.05 * (cell[0] * SIDE + cell[1]) as f32 / SIDE as f32;
            let feet = centre + Vec3::new((f32::from(place) - 1.0) * RAGDOLL_PITCH, DROP, aside);
            add_ragdoll(&mut scene, feet, place + 1);
        }
    }
    scene
}

/// By the shares of a turn round the ring and round its tube.
fn on_ring(round: f32, tube: f32) -> Vec3 {
    let [round, tube] = [round, tube].map(|share| share.fract() * TAU);
    let outward = Vec3::new(round.cos(), round.sin(), 0.0);
    outward * (RING_RADIUS + TUBE_RADIUS * tube.cos()) + Vec3::Z * (TUBE_RADIUS * tube.sin())
}

/// A mesh of so many quads to a side. Both arguments of `point` run from 0 to 1, anticlockwise as seen from outside.
fn surface(quads: u32, point: impl Fn(f32, f32) -> Vec3) -> Prop {
    let side = quads + 1;
    let share = |place: u32| place as f32 / quads as f32;
    let vertices: Vec<_> =
        (0..side * side).map(|index| to_muro(point(share(index % side), share(index / side)))).collect();
    Prop::fixed(Form::Mesh(Level::sheet(&vertices, side)), Vec3::ZERO)
}

fn add_ragdoll(scene: &mut Scene, feet: Vec3, group: u8) {
    let mut add = |parent: Option<usize>, bone: Bone, left: f32| {
        let own = scene.props.len();
        let [from, to] = bone.ends.map(|height| feet + Vec3::new(left * bone.side, height, 0.0));
        let group = if bone.is_trunk { group } else { 0 };
        scene.props.push(Prop { group, ..Prop::rod(Kind::Free, [from, to], bone.radius) });
        let (swivel, axis) = match bone.cone {
            Some(cone) => (Swivel::Ball { cone: Some(cone.to_radians()) }, (to - from).normalize()),
            None => (Swivel::Hinge { speed: 0.0 }, Vec3::X),
        };
        let limits = Some(bone.limits.map(f32::to_radians));
        let joint = |parent| Joint { props: [parent, own], anchor: from, axis, swivel, limits, torque: JOINT_FRICTION };
        scene.joints.extend(parent.map(joint));
        Some(own)
    };
    let pelvis = add(None, PELVIS, 0.0);
    let chest = SPINE.into_iter().fold(pelvis, |parent, bone| add(parent, bone, 0.0));
    let neck = add(chest, NECK, 0.0);
    add(neck, HEAD, 0.0);
    for left in [-1.0, 1.0] {
        let thigh = add(pelvis, THIGH, left);
        add(thigh, CALF, left);
        let arm = add(chest, ARM, left);
        add(arm, FOREARM, left);
    }
}
