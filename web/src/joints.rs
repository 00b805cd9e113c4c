//! Measures 2D joints from their bodies' poses, and not by what the solver says of them.

use muro::d2::{DVec2, EventKind, Joint, JointAxis, JointKind, Pose, World};

use crate::Result;
use crate::panel::Tone;

/// Where a joint is fastened to each body. A grab's first is its target.
pub fn anchors(world: &World, joint: &Joint) -> Result<[DVec2; 2]> {
    Ok(frames(world, joint)?.map(|frame| frame.position))
}

/// The greatest distance by which any joint's anchors are beyond what it allows.
pub fn widest_gap(world: &World) -> Result<f64> {
    let mut widest = 0.0;
    for joint in world.joints() {
        let [first, second] = frames(world, joint)?;
        let offset = first.apply_inverse(second.position);
        let excess = |axis, position: f64| {
            let [low, high] = joint.freedom(axis).limits();
            position - position.clamp(low, high)
        };
        let sideways = DVec2::new(excess(JointAxis::X, offset.x), excess(JointAxis::Y, offset.y));
        widest = sideways.length().max(excess(JointAxis::Distance, offset.length()).abs()).max(widest);
    }
    Ok(widest)
}

/// A verdict, if the engine has reported in the last tick that it could not do all that was asked.
pub fn trouble(world: &World) -> Option<(Tone, &'static str)> {
    world.events().iter().find_map(|event| match event.kind {
        EventKind::JointStrain { .. } => Some((Tone::Bad, "A joint is strained")),
        EventKind::Overlap => Some((Tone::Bad, "Inside a wall")),
        EventKind::Stall => Some((Tone::Plain, "Held short for a tick")),
        _ => None,
    })
}

fn frames(world: &World, joint: &Joint) -> Result<[Pose; 2]> {
    let ([first, second], [on_first, on_second]) = (joint.bodies(), joint.frames());
    let first = if joint.kind() == JointKind::Grab { Pose::IDENTITY } else { world.body(first)?.pose() };
    Ok([first.compose(&on_first), world.body(second)?.pose().compose(&on_second)])
}
