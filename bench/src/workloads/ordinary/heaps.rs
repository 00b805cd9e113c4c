//! Loose bodies that fall into heaps.

use super::Case;
use super::kit::{Batch, Kit, MIXED, Piece};
use crate::stage::{Form, Prop};
use rapier3d::math::{Rotation, Vector as Vec3};
use std::f32::consts::{FRAC_PI_4, SQRT_2};

const SIZE: f32 = 0.4;

/// 250 pieces of one kind in a bin.
pub fn pile(kit: &mut Kit, piece: Piece) -> Case {
    binned(kit, 250, &[piece], 10)
}

pub fn logs(kit: &mut Kit) -> Case {
    binned(kit, 500, &[Piece::Cylinder, Piece::Capsule], 10)
}

pub fn bouncy(kit: &mut Kit, restitution: f32) -> Case {
    let mut case = binned(kit, 500, &[Piece::Box, Piece::Ball], 15);
    case.scene.restitution = restitution;
    case
}

/// They start 1 m above the floor, in about 20 layers in 2D and 10 in 3D.
fn binned(kit: &mut Kit, count: usize, pieces: &[Piece], seconds: usize) -> Case {
    let across = kit.either(count as f32 / 20.0, (count as f32 / 10.0).sqrt()).round();
    let reach = 0.8 * SIZE * across + 0.1;
    let load = kit.batch(Batch { count, across: across as usize, base: Vec3::Y, size: SIZE, pieces });
    Case::new(kit.bin(reach, 30.0, reach), load, seconds)
}

/// 500 pieces start at random in a space that is far too small for them.
pub fn overlapping(kit: &mut Kit) -> Case {
    let (reach, room) = kit.either((2.8, 10.0), (1.1, 4.0));
    let prop = |_| {
        let (piece, rotation) = (kit.choose(MIXED), kit.turn());
        let form = kit.form(piece, SIZE);
        Prop { rotation, ..Prop::free(form, Vec3::Y * (reach + 0.5) + kit.offset(Vec3::splat(reach))) }
    };
    let load = (0..500).map(prop).collect();
    Case::new(kit.bin(room, 30.0, room), load, 12)
}

/// 1,000 pieces run through a funnel, whose sides slope by 45°, into a bin.
pub fn hopper(kit: &mut Kit) -> Case {
    let (reach, half_mouth, mouth_height) = kit.either((10.0, 1.5, 11.0), (3.5, 1.3, 3.5));
    let (across, seconds) = kit.either((40, 25), (13, 10));
    let rise = reach - half_mouth;
    let slope = |&side: &Vec3| {
        let along = Vec3::Y.cross(side);
        let half = side.abs() * (rise / SQRT_2) + along.abs() * reach + Vec3::Y * 0.1;
        let centre = side * (half_mouth + 0.5 * rise) + Vec3::Y * (mouth_height + 0.5 * rise);
        Prop { rotation: Rotation::from_axis_angle(along, -FRAC_PI_4), ..Prop::fixed(Form::Cuboid(half), centre) }
    };
    let mut walls = kit.bin(reach, 40.0, reach);
    walls.extend(kit.sides().iter().map(slope));
    let base = Vec3::Y * (mouth_height + rise + 0.2);
    Case::new(walls, kit.batch(Batch { count: 1000, across, base, size: 0.3, pieces: MIXED }), seconds)
}

/// 400 hulls and compounds fall from 12 m onto bumpy ground, a batch of them every half second.
pub fn terrain(kit: &mut Kit) -> Case {
    let (count, across, scatter) = kit.either((20, 20, Vec3::X), (25, 5, Vec3::new(6.0, 0.0, 6.0)));
    let shower = |index: usize| {
        let base = Vec3::Y * 12.0 + kit.offset(scatter);
        let props = kit.batch(Batch { count, across, base, size: 0.6, pieces: &[Piece::Hull, Piece::Compound] });
        props.into_iter().map(move |prop| Prop { entry_tick: 30 * index, ..prop })
    };
    let load = (0..400 / count).flat_map(shower).collect();
    Case { holds: Box::new(|point| point.y > -0.5), ..Case::new(vec![kit.landscape()], load, 20) }
}
