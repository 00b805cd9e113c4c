//! Things built on open ground.

use super::Case;
use super::kit::{Kit, cube, cuboid, ground};
use crate::stage::{Form, Prop};
use rapier3d::math::{Rotation, Vector as Vec3};
use std::f32::consts::{FRAC_PI_2, PI};

pub fn standing(props: Vec<Prop>) -> Case {
    Case::new(vec![ground(200.0)], props, 15)
}

/// Cubes of 1 m, each within 1 cm of the axis.
pub fn column(kit: &mut Kit, height: usize) -> Vec<Prop> {
    let place = |storey: usize| Vec3::Y * (storey as f32 + 0.5) + kit.offset(Vec3::new(0.01, 0.0, 0.01));
    (0..height).map(place).map(|position| Prop::free(cube(1.0), position)).collect()
}

/// A single layer of cubes of 1 m that touch.
pub fn pyramid(width: usize) -> Vec<Prop> {
    let row = |storey: usize| {
        let count = width - storey;
        (0..count).map(move |place| Vec3::new(place as f32 - 0.5 * (count - 1) as f32, storey as f32 + 0.5, 0.0))
    };
    (0..width).flat_map(row).map(|position| Prop::free(cube(1.0), position)).collect()
}

/// Cubes with one more on the last of them, which is `ratio` times as heavy.
pub fn loaded(mut cubes: Vec<Prop>, ratio: f32) -> Case {
    let top = &cubes[cubes.len() - 1];
    cubes.push(Prop { density: ratio * top.density, ..Prop::free(cube(1.0), top.position + Vec3::Y) });
    standing(cubes)
}

/// A house of five storeys, whose cards lean by 25°.
pub fn cards(length: f32) -> Case {
    const STOREYS: usize = 5;
    let (thickness, pitch, lean) = (length / 200.0, 0.9 * length, 25f32.to_radians());
    let card = |span: f32, angle: f32, x: f32, y: f32| Prop {
        rotation: Rotation::from_rotation_z(angle),
        ..Prop::free(cuboid(0.5 * thickness, 0.5 * span, span / 3.0), Vec3::new(x, y, 0.0))
    };
    let (sine, cosine) = lean.sin_cos();
    let (width, height) = (length * sine + thickness * cosine, length * cosine + thickness * sine);
    let mut props = Vec::new();
    for (storey, tent) in (0..STOREYS).flat_map(|storey| (0..STOREYS - storey).map(move |tent| (storey, tent))) {
        let (x, floor) = (pitch * (tent as f32 + 0.5 * storey as f32), storey as f32 * (height + 2.0 * thickness));
        props.push(card(length, -lean, x - 0.5 * width, floor + 0.5 * height));
        props.push(card(length, lean, x + 0.5 * width, floor + 0.5 * height));
        if tent > 0 {
            // The flat cards overlap at their ends, so they lie at two heights in turn.
            let lift = if tent % 2 == 0 { 1.5 * thickness } else { 0.5 * thickness };
            props.push(card(1.05 * length, FRAC_PI_2, x - 0.5 * pitch, floor + height + lift));
        }
    }
    let mut case = standing(props);
    case.scene.friction = 0.7;
    case
}

/// A round arch that carries three cubes.
pub fn arch(kit: &mut Kit) -> Case {
    const STONES: usize = 17;
    const RADII: [f32; 2] = [4.0, 5.2];
    const LOAD: f32 = 0.8;
    let wedge = PI / STONES as f32;
    let depths: &[f32] = kit.either(&[0.0], &[-0.75, 0.75]);
    let stone = |index: usize| {
        let point =
            |share: f32, radius: f32| Rotation::from_rotation_z(wedge * (index as f32 + share)) * Vec3::X * radius;
        let centre = point(0.5, RADII[0].midpoint(RADII[1]));
        let face = [0.0, 1.0].into_iter().flat_map(|share| RADII.map(|radius| point(share, radius) - centre));
        let corners = face.flat_map(|corner| depths.iter().map(move |&z| corner.with_z(z)));
        Prop::free(Form::Hull(corners.collect()), centre)
    };
    let crown = RADII[1] * (0.5 * wedge).cos();
    let load = [0.5, 1.5, 2.5].map(|storey| Prop::free(cube(LOAD), Vec3::Y * (crown + LOAD * storey)));
    standing((0..STONES).map(stone).chain(load).collect())
}

/// A row of 40, of which the first is already falling.
pub fn dominoes(_: &mut Kit) -> Case {
    let half = Vec3::new(0.06, 0.5, 0.25);
    let domino = |index: usize| {
        let tilt: f32 = if index == 0 { 0.3 } else { 0.0 };
        let position = Vec3::new(0.6 * index as f32, half.y * tilt.cos() + half.x * tilt.sin(), 0.0);
        Prop { rotation: Rotation::from_rotation_z(-tilt), ..Prop::free(Form::Cuboid(half), position) }
    };
    Case::new(vec![ground(200.0)], (0..40).map(domino).collect(), 20)
}

/// An iron ball is fired into a pyramid that has stood for a second.
pub fn cannonball(_: &mut Kit) -> Case {
    let ball = Prop::free(Form::Ball(0.75), Vec3::new(-14.0, 12.0, 0.0));
    let mut props = pyramid(20);
    props.push(Prop { density: 7800.0, velocity: Vec3::X * 40.0, entry_tick: 60, ..ball });
    Case::new(vec![ground(2000.0)], props, 8)
}
