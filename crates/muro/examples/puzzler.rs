//! A physics puzzler in two rooms.
//!
//! In the first, the player lifts a cup with a gravity gun, carries a marble in it to a pressure plate and so opens a gate. The glass
//! beside the plate breaks only under a hard hit. In the second, fruit is dropped into a jar, and two of a size merge into the next.

use muro::d2::*;
use std::collections::BTreeMap;

fn main() -> Result<(), Error> {
    open_the_gate()?;
    break_the_glass()?;
    merge_fruit()
}

fn open_the_gate() -> Result<(), Error> {
    let mut world = World::new();
    world.add_bounds([0.0, 0.0], [12.0, 6.0])?;
    let plate = world.add(BodyDef::fixed(Shape::aabb([6.0, 0.0], [8.0, 0.1])?))?;
    let gate = world.add(BodyDef::kinematic(Shape::cuboid([0.2, 3.0])?).at([10.0, 1.5]))?;
    let outline =
        [[0.0, 0.0], [0.6, 0.0], [0.7, 0.6], [0.65, 0.6], [0.56, 0.05], [0.04, 0.05], [-0.05, 0.6], [-0.1, 0.6]];
    let cup = world.add(BodyDef::dynamic(Shape::polygon(outline)?).at([1.7, 0.0]).mass(2.0))?;
    let marble = world.add(BodyDef::dynamic(Shape::ball(0.1)?).at([2.0, 1.5]).mass(4.0))?;
    (0..90).for_each(|_| world.step());

    // The gun holds the cup above its middle, so that it hangs upright.
    let mut hand = DVec2::new(2.0, 0.9);
    let grab = world.add_joint(JointDef::grab(cup, hand, 400.0))?;
    world.set_damping(cup, 0.0, 8.0)?;
    for goal in [[2.0, 2.0], [7.0, 2.0], [7.0, 1.02]].map(DVec2::from) {
        while hand != goal {
            hand = hand.move_towards(goal, 1.5 / 60.0);
            world.edit_joint(grab, |grab| grab.target(hand))?;
            world.step();
        }
    }
    world.remove_joint(grab)?;
    for _ in 0..300 {
        // The cup alone would be too light.
        let height = if world.load_on(plate)?.y < -5.0 * 9.81 { 4.4 } else { 1.5 };
        let next = world.body(gate)?.position().move_towards([10.0, height].into(), 2.0 / 60.0);
        world.set_target_position(gate, next)?;
        world.step();
    }
    assert!(world.contacts(marble)?.iter().any(|contact| contact.other == cup), "the marble was spilt");
    assert!(world.body(gate)?.position().y > 4.39, "the gate is shut");
    println!("the plate bears {:.1} N, and the gate is open", -world.load_on(plate)?.y);
    Ok(())
}

/// A plank is dropped on a pane from ever higher. The height at which that breaks does not depend on which end lands first.
fn break_the_glass() -> Result<(), Error> {
    const STRENGTH: f64 = 21.0;
    let mut heights = Vec::new();
    for tilt in [0.0, 0.02, -0.03] {
        let mut world = World::new();
        world.add_bounds([-3.0, -2.0], [3.0, 9.0])?;
        let pane = ColliderDef::new(Shape::aabb([-1.5, -0.01], [1.5, 0.0])?);
        let frame = world.add(BodyDef::fixed(Shape::aabb([1.5, -0.1], [3.0, 0.0])?).report_contacts(true))?;
        let pane = world.add_collider(frame, pane)?;
        let plank = world.add(BodyDef::dynamic(Shape::cuboid([2.0, 0.05])?).at([0.0, 1.0]).mass(4.0))?;
        let mut height = 0.0;
        while world.collider(pane).is_ok() {
            height += 0.25;
            world.set_pose(plank, Pose::new([0.0, height], tilt))?;
            world.set_velocities(&[(plank, (DVec2::ZERO, 0.0))])?;
            for _ in 0..90 {
                world.step();
                if world.events().iter().any(|hit| hit.colliders.contains(&pane) && hit.whole_impulse > STRENGTH) {
                    world.remove_collider(pane)?;
                }
            }
        }
        assert!(world.body(plank)?.position().y < -1.0, "the plank did not fall through");
        heights.push(height);
    }
    assert_eq!(heights, [1.5; 3]);
    println!("the glass breaks under a plank from {} m", heights[0]);
    Ok(())
}

fn merge_fruit() -> Result<(), Error> {
    let radius = |size: u64| (0..size).fold(12.0, |radius: f64, _| 1.3 * radius);
    let fruit =
        |size: u64| Ok::<_, Error>(BodyDef::dynamic(Shape::ball(radius(size))?).user_data(size).report_contacts(true));
    let mut world = World::with_settings(Settings::new().units_per_metre(100.0))?;
    let jar = [[0.0, 900.0], [0.0, 40.0], [40.0, 0.0], [260.0, 0.0], [300.0, 40.0], [300.0, 900.0]];
    let jar = world.add(BodyDef::fixed(Shape::polyline(jar, true)?))?;
    let (mut dropped, mut merges) = (0, 0);
    let mut sprites = BTreeMap::new();
    for tick in 0..2400u64 {
        if tick % 15 == 0 && tick < 1800 {
            let size = tick / 15 * 7 % 3;
            world.add_near(fruit(size)?.at([(tick * 37 % 298 + 1) as f64, 800.0]), 50.0)?;
            dropped += 1 << size;
        }
        world.step();
        for touch in world.events().to_vec().iter().filter(|event| event.kind == EventKind::ContactBegin) {
            let is_pair = touch.user_data[0] == touch.user_data[1] && !touch.bodies.contains(&jar);
            if let (true, Ok(poses)) = (is_pair, world.poses(&touch.bodies)) {
                let (size, middle) = (touch.user_data[0] + 1, poses[0].position.midpoint(poses[1].position));
                touch.bodies.iter().try_for_each(|&id| world.remove(id))?;
                sprites.retain(|id, _| !touch.bodies.contains(id));
                let grown = world.add_near(fruit(size)?.at(middle), radius(size))?;
                sprites.insert(grown, world.body(grown)?.position());
                merges += 1;
            }
        }
        sprites.extend(world.moved_bodies().map(|body| (body.id(), body.position())));
    }
    let left = || world.bodies().filter(|body| body.id() != jar);
    assert_eq!(left().map(|fruit| 1 << fruit.user_data()).sum::<u64>(), dropped, "fruit was lost");
    assert!(left().all(|fruit| sprites[&fruit.id()] == fruit.position() && (0.0..300.0).contains(&fruit.position().x)));
    assert!(merges > 60 && left().all(|fruit| fruit.velocity().length() < 5.0));
    let largest = left().map(Body::user_data).fold(0, u64::max);
    println!("{merges} merges left {} fruit, the largest of size {largest}", left().count());
    Ok(())
}
