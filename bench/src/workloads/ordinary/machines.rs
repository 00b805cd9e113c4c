//! Loose bodies that something kinematic stirs or pushes.

use super::Case;
use super::kit::{Batch, Kit, MIXED, Piece, around_z, cuboid, ground};
use crate::stage::{Cue, Form, Order, Prop};
use rapier3d::math::{Pose, Vector as Vec3};
use std::f32::consts::{PI, SQRT_2};

/// The 500 bodies of 25 cm that a turning machine holds.
fn cargo(kit: &mut Kit, across: usize, height: f32, pieces: &[Piece]) -> Vec<Prop> {
    kit.batch(Batch { count: 500, across, base: Vec3::Y * height, size: 0.25, pieces })
}

fn rotor(boxes: Vec<(Pose, Vec3)>, position: Vec3, degrees_a_second: Vec3) -> Prop {
    Prop { spin: degrees_a_second.map(f32::to_radians), ..Prop::driven(Form::Boxes(boxes), position) }
}

/// The machine comes after the walls and before its load.
fn working(mut walls: Vec<Prop>, machine: Prop, load: Vec<Prop>, seconds: usize) -> Case {
    walls.push(machine);
    Case::new(walls, load, seconds)
}

/// The same, for a machine that is given a velocity at each of some ticks.
fn driving(walls: Vec<Prop>, machine: Prop, load: Vec<Prop>, seconds: usize, plan: &[(usize, Vec3)]) -> Case {
    let prop = walls.len();
    let mut case = working(walls, machine, load, seconds);
    case.scene.cues = plan.iter().map(|&(tick, velocity)| Cue { tick, prop, order: Order::Move(velocity) }).collect();
    case
}

/// A case whose load must stay within a cylinder round the z axis.
fn in_drum(drum: Prop, load: Vec<Prop>, radius: f32, half_depth: f32) -> Case {
    let holds = move |point: Vec3| point.truncate().length() < radius && point.z.abs() < half_depth;
    Case { holds: Box::new(holds), ..working(Vec::new(), drum, load, 15) }
}

/// Cubes in a square drum.
pub fn tumbler(kit: &mut Kit) -> Case {
    const HALF_DEPTH: f32 = 1.5;
    let (radius, across) = kit.either((5.0, 30), (2.0, 10));
    let drum = rotor(kit.drum(4, radius, HALF_DEPTH), Vec3::ZERO, Vec3::Z * 25.0);
    in_drum(drum, cargo(kit, across, 0.1 - radius, &[Piece::Box]), SQRT_2 * radius, HALF_DEPTH)
}

/// Mixed pieces in a round drum with four ribs.
pub fn washer(kit: &mut Kit) -> Case {
    const HALF_DEPTH: f32 = 1.7;
    const SIDES: usize = 24;
    let (radius, across, height) = kit.either((7.5, 22, -4.6), (3.2, 8, -1.6));
    let mut boxes = kit.drum(SIDES, radius, HALF_DEPTH);
    boxes.extend(around_z(4, Vec3::Y * 0.94 * radius).map(|pose| (pose, Vec3::new(0.1, 0.5, HALF_DEPTH))));
    let to_corners = radius / (PI / SIDES as f32).cos();
    in_drum(rotor(boxes, Vec3::ZERO, Vec3::Z * 45.0), cargo(kit, across, height, MIXED), to_corners, HALF_DEPTH)
}

/// A bar stirs a bin: end over end in 2D, and just above the floor in 3D.
pub fn mixer(kit: &mut Kit) -> Case {
    let (reach, height, axis, across) = kit.either((4.0, 4.0, Vec3::Z, 19), (2.5, 0.42, Vec3::Y, 12));
    let bar = kit.either(Vec3::new(0.0, 0.1, 1.0), Vec3::new(0.0, 0.4, 0.1)).with_x(reach - 1.0);
    let bar = rotor(vec![(Pose::IDENTITY, bar)], Vec3::Y * height, axis * 60.0);
    working(kit.bin(reach, 20.0, reach), bar, cargo(kit, across, height + 0.5, MIXED), 15)
}

/// A blade waits two seconds, and then drives through a heap on open ground.
pub fn bulldozer(kit: &mut Kit, pieces: &[Piece]) -> Case {
    let (start, across) = kit.either((-9.0, 30), (-3.5, 8));
    let blade = Prop::driven(cuboid(0.15, 1.5, 2.0), Vec3::new(start, 1.52, 0.0));
    let heap = kit.batch(Batch { count: 300, across, base: Vec3::ZERO, size: 0.3, pieces });
    driving(vec![ground(200.0)], blade, heap, 14, &[(120, Vec3::X * 1.5)])
}

/// The floor of a shaft raises a heap by 10 m.
pub fn lift(kit: &mut Kit) -> Case {
    let (reach, across) = kit.either((4.0, 16), (1.5, 6));
    let floor = Prop::driven(cuboid(reach - 0.01, 0.25, reach - 0.01), Vec3::Y * 0.5);
    let heap = kit.batch(Batch { count: 300, across, base: Vec3::Y * 0.8, size: 0.3, pieces: MIXED });
    driving(kit.bin(reach, 30.0, reach), floor, heap, 12, &[(180, Vec3::Y * 2.0), (480, Vec3::ZERO)])
}

const WADER_RADIUS: f32 = 0.3;
const WADER_ENDS: [Vec3; 2] = [Vec3::new(0.0, -0.6, 0.0), Vec3::new(0.0, 0.6, 0.0)];
const WADER_START: Vec3 = Vec3::new(-7.5, 0.92, 0.0);
const WADER_VELOCITY: Vec3 = Vec3::X;

/// A kinematic capsule wades through the ball pit.
pub fn kinematic_wader(kit: &mut Kit) -> Case {
    let capsule = Prop::driven(Form::Capsule(WADER_ENDS, WADER_RADIUS), WADER_START);
    ball_pit(kit, Prop { velocity: WADER_VELOCITY, ..capsule })
}

/// A dynamic capsule of 80 kg does, which is steered before every tick.
pub fn dynamic_wader(kit: &mut Kit) -> Case {
    let (length, disc) = (WADER_ENDS[0].distance(WADER_ENDS[1]), PI * WADER_RADIUS * WADER_RADIUS);
    let volume = kit.either(disc + 2.0 * WADER_RADIUS * length, disc * (length + 4.0 / 3.0 * WADER_RADIUS));
    let capsule = Prop::free(Form::Capsule(WADER_ENDS, WADER_RADIUS), WADER_START);
    let mut case = ball_pit(kit, Prop { density: 80.0 / volume, is_upright: true, ..capsule });
    let prop = case.scene.props.iter().take_while(|prop| !prop.is_upright).count();
    case.scene.cues = (0..case.ticks).map(|tick| Cue { tick, prop, order: Order::Steer(WADER_VELOCITY) }).collect();
    case
}

/// A trench 16 m long, in which light balls lie about 0.6 m deep.
fn ball_pit(kit: &mut Kit, wader: Prop) -> Case {
    let (count, across, density) = kit.either((240, 62, 10.0), (144, 6, 50.0));
    let bases = kit.either(vec![0.5], (0..10).map(|block| 1.38 * block as f32 - 5.8).collect());
    let block = |x: f32| kit.batch(Batch { count, across, base: Vec3::X * x, size: 0.2, pieces: &[Piece::Ball] });
    let balls = bases.into_iter().flat_map(block).map(|ball| Prop { density, ..ball }).collect();
    working(kit.bin(8.0, 10.0, 0.75), wader, balls, 10)
}
