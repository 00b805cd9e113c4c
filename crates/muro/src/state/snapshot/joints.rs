//! Joints to and from their stored form.

use crate::base::Twist;
use muro_geometry::Vector;
use std::collections::BTreeMap;
use std::sync::Arc;

use muro_geometry::Dim;

use super::format;
use super::numbers::{ensure, ensure_in_order, load_all, load_pose, store_pose, store_twist};
use crate::base::{BodyId, Error, JointId, Registry};
use crate::body::{Body, Tie};
use crate::joint::{Freedom, Joint, JointKind, Joints, Motor, Rules, Spring};
use crate::state::Checkpoint;

/// Each kind with its stored form.
const KINDS: [(JointKind, format::JointKind); 10] = [
    (JointKind::Weld, format::JointKind::Weld),
    (JointKind::Hinge, format::JointKind::Hinge),
    (JointKind::Slider, format::JointKind::Slider),
    (JointKind::Ball, format::JointKind::Ball),
    (JointKind::Rod, format::JointKind::Rod),
    (JointKind::Rope, format::JointKind::Rope),
    (JointKind::Spring, format::JointKind::Spring),
    (JointKind::Wheel, format::JointKind::Wheel),
    (JointKind::General, format::JointKind::General),
    (JointKind::Grab, format::JointKind::Grab),
];

pub fn store_joint<D: Dim>(joint: &Joint<D>) -> format::Joint {
    let &Joint { id, bodies, frames, ref rules, user_data, positions, forces, reaction } = joint;
    let &Rules { kind, freedoms, pull, strength, collide } = &**rules;
    let axes = std::array::from_fn(|axis| {
        let Freedom { limits, motor, spring, friction } = freedoms[axis];
        let motor = motor.map(|Motor { target, speed, max_force }| (target, speed, max_force));
        let spring = spring.map(|Spring { hertz, damping_ratio, rest }| (hertz, damping_ratio, rest));
        let freedom =
            (freedoms[axis] != Freedom::free()).then_some(format::Freedom { limits, motor, spring, friction });
        format::JointAxis { position: positions[axis], forces: forces[axis], freedom }
    });
    let kind = KINDS.into_iter().find(|both| both.0 == kind).map_or(format::JointKind::General, |both| both.1);
    let bodies = bodies.map(|id| id.0);
    let frames = frames.map(store_pose);
    format::Joint {
        id: id.0,
        kind,
        bodies,
        frames,
        axes,
        pull,
        strength,
        collide,
        user_data,
        reaction: store_twist(reaction),
    }
}

fn load_joint<D: Dim>(stored: &format::Joint) -> Result<Joint<D>, Error> {
    let &format::Joint {
        id,
        ref kind,
        bodies,
        frames: [ref first, ref second],
        ref axes,
        pull,
        strength,
        collide,
        user_data,
        ref reaction,
    } = stored;
    let freedoms = axes.each_ref().map(|axis| {
        axis.freedom.as_ref().map_or(Freedom::free(), |&format::Freedom { limits, motor, spring, friction }| {
            let motor = motor.map(|(target, speed, max_force)| Motor { target, speed, max_force });
            let spring = spring.map(|(hertz, damping_ratio, rest)| Spring { hertz, damping_ratio, rest });
            Freedom { limits, motor, spring, friction }
        })
    });
    let kind = KINDS.iter().find(|both| both.1 == *kind).map_or(JointKind::General, |both| both.0);
    let rules = Rules { kind, freedoms, pull, strength, collide };
    rules.check::<D>()?;
    ensure((kind == JointKind::Grab) == (bodies[0] == bodies[1]), "a joint's bodies do not fit its kind")?;
    let is_finite =
        |axis: &format::JointAxis| axis.position.is_finite() && axis.forces.iter().all(|force| force.is_finite());
    ensure(
        axes.iter().all(is_finite) && reaction.as_flattened().iter().all(|part| part.is_finite()),
        "a joint has a number out of range",
    )?;
    let [linear, angular] = reaction;
    Ok(Joint {
        id: JointId(id),
        bodies: bodies.map(BodyId),
        frames: [load_pose(first)?, load_pose(second)?],
        rules: Arc::new(rules),
        user_data,
        positions: axes.each_ref().map(|axis| axis.position),
        forces: axes.each_ref().map(|axis| axis.forces),
        reaction: Twist {
            linear: D::Vector::from_fn(|axis| linear[axis]),
            angular: D::Angular::from_fn(|axis| angular[axis]),
        },
    })
}

/// Gives a checkpoint that has all its bodies its joints, and tells the bodies of them.
pub fn load_joints<D: Dim>(
    additions: &format::Additions,
    slots: &BTreeMap<BodyId, u32>,
    saved: &mut Checkpoint<D>,
) -> Result<(), Error> {
    let (stored, next_id) = (&additions.joints[..], additions.next_joint);
    ensure_in_order(stored, |joint| joint.id)?;
    ensure(
        next_id.is_none_or(|next| stored.last().is_none_or(|last| last.id < next)),
        "the next id of a joint is in use",
    )?;
    let list: Vec<Joint<D>> = load_all(stored, load_joint)?;
    // The level's bodies may have had other joints.
    let stale = slots.values().filter(|&&slot| saved.body_in(slot).is_some_and(|body| body.is_tied));
    let mut ties: BTreeMap<u32, Vec<Tie>> = stale.map(|&slot| (slot, Vec::new())).collect();
    for joint in &list {
        let [first, second] = joint.bodies.map(|id| slots.get(&id).copied().ok_or(Error::NoSuchBody(id)));
        let own = [first?, second?];
        let islands = own.map(|slot| {
            saved.body_in(slot).filter(|body| body.enabled && body.is_mover()).map(|body| body.memory.island)
        });
        ensure(islands.contains(&None) || islands[0] == islands[1], "two joined bodies do not sleep together")?;
        for (slot, tie) in own.into_iter().zip(joint.ties(own)).take(1 + usize::from(own[0] != own[1])) {
            ties.entry(slot).or_default().push(tie);
        }
    }
    for (slot, ties) in ties {
        let retie = |body: &mut Body<D>| (body.is_tied, body.ties) = (!ties.is_empty(), Some(Arc::new(ties)));
        if let Ok(index) = saved.movable.binary_search_by_key(&slot, |movable| movable.slot) {
            retie(&mut saved.movable[index].body);
        } else if let Some(mut body) = saved.statics.get(slot).cloned() {
            retie(&mut body);
            saved.statics.set(slot, Some(body));
        }
    }
    saved.state.joints = Joints { list: Registry::from_sorted(list), next_id };
    Ok(())
}
