//! The scenarios with joints, and their judges.

use super::scenarios::{Frames, Trial, Verdict};
use crate::level::Level;
use crate::random::Random;
use crate::stage::{Form, Joint, Kind, Prop, Scene};
use rapier3d::math::Vector as Vec3;
use std::f32::consts::PI;

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// The gap of each joint, among the points of a scene with so many props.
fn gaps(points: &[Vec3], props: usize) -> impl Iterator<Item = f32> {
    points[props..].chunks(2).map(|anchors| anchors[0].distance(anchors[1]))
}

fn ball_volume(radius: f32) -> f32 {
    4.0 / 3.0 * PI * radius.powi(3)
}

/// Thirty links of 0.5 m and 1 kg, and a ball of 1,000 kg, on ball joints. They are let go level, towards any point of
/// the compass, and swing for three seconds. They do not meet each other.
pub fn heavy_chain(random: &mut Random) -> Trial {
    const LINKS: usize = 30;
    const LINK_LENGTH: f32 = 0.5;
    const LINK_RADIUS: f32 = 0.05;
    const WEIGHT_RADIUS: f32 = 0.5;
    const LENGTH: f32 = LINKS as f32 * LINK_LENGTH;
    let heading = random.direction().with_y(0.0).normalize();
    let anchor = |index: usize| heading * (index as f32 * LINK_LENGTH);
    let link = |index| Prop {
        density: 1.0 / (PI * LINK_RADIUS.powi(2) * LINK_LENGTH + ball_volume(LINK_RADIUS)),
        group: 1,
        ..Prop::rod(Kind::Free, [anchor(index), anchor(index + 1)], LINK_RADIUS)
    };
    let weight = Prop {
        density: 1000.0 / ball_volume(WEIGHT_RADIUS),
        group: 1,
        ..Prop::free(Form::Ball(WEIGHT_RADIUS), heading * (LENGTH + WEIGHT_RADIUS))
    };
    let post = Prop::fixed(Form::Post, Vec3::ZERO);
    let props: Vec<_> = [post].into_iter().chain((0..LINKS).map(link)).chain([weight]).collect();
    let joints = (0..=LINKS).map(|index| Joint::ball([index, index + 1], anchor(index), None)).collect();
    let count = props.len();
    let judge = move |frames: &Frames| {
        let has_stretched = frames.iter().any(|points| gaps(points, count).sum::<f32>() > 0.01 * LENGTH);
        Verdict::of(has_stretched, frames.iter().any(|points| points[count - 1].dot(heading) < 0.0))
    };
    Trial { scene: Scene { props, joints, gravity: GRAVITY, ..Scene::default() }, ticks: 180, judge: Box::new(judge) }
}

/// Ten bones, the torso first, in a closed room of zero-thickness triangles, 6 m wide. Six bars 4 cm thick cross it.
/// The speed is even on a logarithmic scale.
pub fn thrown_ragdoll(random: &mut Random) -> Trial {
    const HALF_ROOM: f32 = 3.0;
    let velocity = random.direction() * random.range(5f32.ln(), 300f32.ln()).exp();
    let mut scene = ragdoll(velocity);
    let bones = scene.props.len();
    for x in [-1.6, 1.6] {
        for y in [-1.0, 0.3, 1.6] {
            scene.props.push(Prop::rod(Kind::Fixed, [-HALF_ROOM, HALF_ROOM].map(|z| Vec3::new(x, y, z)), 0.02));
        }
    }
    let mut room = Level::default();
    room.add_room([Vec3::splat(-HALF_ROOM), Vec3::splat(HALF_ROOM)]);
    scene.props.push(Prop::fixed(Form::Mesh(room), Vec3::ZERO));
    let (count, start) = (scene.props.len(), scene.props[0].position);
    let judge = move |frames: &Frames| {
        let has_opened = frames.iter().any(|points| gaps(points, count).any(|gap| gap > 0.05));
        let has_left =
            frames.iter().flat_map(|points| &points[..bones]).any(|bone| bone.abs().max_element() > HALF_ROOM);
        Verdict::of(has_opened || has_left, frames.iter().any(|points| points[0].distance(start) > 0.7))
    };
    Trial { scene, ticks: 120, judge: Box::new(judge) }
}

/// A figure with its arms spread, whose bones do not meet each other. Each swings by 70° and twists by 30°.
fn ragdoll(velocity: Vec3) -> Scene {
    let mut scene = Scene { gravity: GRAVITY, friction: 0.5, ..Scene::default() };
    let mut add = |parent: Option<usize>, ends: [[f32; 2]; 2], radius| {
        let [from, to] = ends.map(|[x, y]| Vec3::new(x, y, 0.0));
        let own = scene.props.len();
        let bone = Prop::rod(Kind::Free, [from, to], radius);
        scene.props.push(Prop { velocity, linear_damping: 0.3, angular_damping: 2.0, group: 1, ..bone });
        scene.joints.extend(parent.map(|parent| Joint {
            axis: (to - from).normalize(),
            limits: Some([-30.0, 30.0].map(f32::to_radians)),
            ..Joint::ball([parent, own], from, Some(70f32.to_radians()))
        }));
        Some(own)
    };
    let torso = add(None, [[0.0, 0.0], [0.0, 0.55]], 0.14);
    add(torso, [[0.0, 0.6], [0.0, 0.75]], 0.1);
    for side in [-1.0, 1.0] {
        let arm = add(torso, [[0.18 * side, 0.5], [0.48 * side, 0.5]], 0.05);
        add(arm, [[0.48 * side, 0.5], [0.78 * side, 0.5]], 0.04);
        let thigh = add(torso, [[0.09 * side, 0.0], [0.09 * side, -0.42]], 0.07);
        add(thigh, [[0.09 * side, -0.42], [0.09 * side, -0.84]], 0.05);
    }
    scene
}
