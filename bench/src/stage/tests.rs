//! Every engine must read a scene in the same way. The expected places follow from plain geometry.

use super::*;
use rapier3d::math::Rotation;
use std::f32::consts::FRAC_PI_2;
use std::sync::Mutex;

/// The peers keep their worlds in global tables, which two tests must not write at once.
static PEERS: Mutex<()> = Mutex::new(());

/// Checks where the last prop is after a second, to 3 cm.
fn assert_ends_at(scene: &Scene, expected: Vec3) {
    let _turn = PEERS.lock();
    for (name, build) in IN_2D.iter().chain(IN_3D) {
        let frame = build(scene).unwrap().run(60, &mut Stopwatch::default()).unwrap();
        let end = frame[scene.props.len() - 1].translation;
        assert!(end.distance(expected) < 0.03, "{name}: {end}");
    }
}

fn falling(props: Vec<Prop>) -> Scene {
    Scene { props, gravity: Vec3::Y * -10.0, friction: 0.6, ..Scene::default() }
}

fn ball(position: Vec3) -> Prop {
    Prop::free(Form::Ball(0.25), position)
}

#[test]
fn props_and_their_boxes_are_turned() {
    let (upright, turn) = (Vec3::new(0.1, 2.0, 2.0), Rotation::from_rotation_z(FRAC_PI_2));
    let turned_prop = Prop { rotation: turn, ..Prop::fixed(Form::Cuboid(upright), Vec3::ZERO) };
    let turned_box = Prop::fixed(Form::Boxes(vec![(Pose::from_parts(Vec3::ZERO, turn), upright)]), Vec3::ZERO);
    for floor in [turned_prop, turned_box] {
        assert_ends_at(&falling(vec![floor, ball(Vec3::new(1.0, 0.6, 0.0))]), Vec3::new(1.0, 0.35, 0.0));
    }
}

#[test]
fn a_prop_enters_at_its_tick() {
    let late = Prop { entry_tick: 30, velocity: Vec3::X * 2.0, ..ball(Vec3::ZERO) };
    assert_ends_at(&Scene { props: vec![late], ..Scene::default() }, Vec3::X);
}

#[test]
fn steering_keeps_the_vertical_speed_and_moving_does_not() {
    for (order, height) in [(Order::Steer(Vec3::X * 2.0), 1.0), (Order::Move(Vec3::X * 2.0), 0.5)] {
        let props = vec![Prop { velocity: Vec3::Y, ..ball(Vec3::ZERO) }];
        let scene = Scene { props, cues: vec![Cue { tick: 30, prop: 0, order }], ..Scene::default() };
        assert_ends_at(&scene, Vec3::new(1.0, height, 0.0));
    }
}

#[test]
fn solitary_props_pass_each_other_and_sensors_but_not_walls() {
    let solitary = |height| Prop { is_solitary: true, ..ball(Vec3::Y * height) };
    let floor = Prop::fixed(Form::Cuboid(Vec3::ONE), -Vec3::Y);
    let sensor = Prop::new(Kind::Sensor, Form::Ball(0.1), Vec3::Y * 0.6, Vec3::ZERO);
    assert_ends_at(&falling(vec![floor, sensor, solitary(0.26), solitary(1.0)]), Vec3::Y * 0.25);
}

#[test]
fn an_upright_prop_does_not_topple() {
    let floor = Prop::fixed(Form::Cuboid(Vec3::ONE), -Vec3::Y);
    let over_the_edge = Vec3::new(1.3, 0.5, 0.0);
    let cube = Prop { is_upright: true, ..Prop::free(Form::Cuboid(Vec3::splat(0.5)), over_the_edge) };
    assert_ends_at(&falling(vec![floor, cube]), over_the_edge);
}

#[test]
fn a_hinge_stops_at_its_limit() {
    let mut scene = falling(vec![Prop::fixed(Form::Post, Vec3::ZERO), ball(Vec3::X)]);
    scene.joints.push(Joint { limits: Some([-0.3, 1.0]), ..Joint::hinge([0, 1], Vec3::ZERO) });
    assert_ends_at(&scene, Rotation::from_rotation_z(-0.3) * Vec3::X);
}
