//! Finds moving walls that press a whole row of bodies against another wall.
//!
//! An impact sees only one or two bodies, so it cannot tell that a longer row has no room. The solver's contacts can:
//! they form a chain from the moving wall to the other one, and some of them are far too deep.

use super::contacts::{Contact, widen};
use super::path::Block;
use super::{Env, Scratch};
use crate::{Dim, Vector, WhenBlocked, World};

/// The cosine of the angle by which a contact may lean away from the push and still pass it on.
const IN_LINE: f64 = 0.7;
/// The longest row that is followed against the order of ids.
const PASSES: usize = 32;

/// A push that has reached a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Push<D: Dim> {
    /// The body that the wall touches, and how.
    first: u32,
    block: Block<D>,
    /// The depth beyond the skins of the contacts on the way.
    excess: f64,
}

/// Halts every wall that jams a row, unless it is meant to crush.
pub(super) fn halt_jammed_walls<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    world.scratch.blocks.clear();
    if world.scratch.drives.legs.is_empty() || !start_pushes(world, env) {
        return;
    }
    let Scratch { plans, contacts, drives, blocks, pushes, .. } = &mut world.scratch;
    let touching = |rank: usize| contacts.of(rank).iter().filter(|contact| contact.touching);
    let skin = |slot: u32| world.bodies[slot as usize].collider.skin;
    for _ in 0..PASSES {
        let mut spread = false;
        for (rank, contact) in (0..pushes.len()).flat_map(|rank| touching(rank).map(move |contact| (rank, contact))) {
            let Some(other) = plans.rank(contact.other_slot) else { continue };
            let excess =
                f64::max(-contact.least_gap() - skin(contact.other_slot).max(skin(plans.list[rank].slot)), 0.0);
            for (from, to, sign) in [(rank, other, 1.0), (other, rank, -1.0)] {
                if let (Some(push), None) = (pushes[from], pushes[to])
                    && sign * lean(contact, &push) > IN_LINE
                {
                    (pushes[to], spread) = (Some(Push { excess: push.excess + excess, ..push }), true);
                }
            }
        }
        if !spread {
            break;
        }
    }
    for (rank, push) in
        pushes.iter().enumerate().filter_map(|(rank, push)| Some((rank, push.filter(|push| push.excess > 0.0)?)))
    {
        let far_wall = touching(rank).find(|contact| {
            contact.with_wall && contact.other_slot != push.block.wall && lean(contact, &push) > IN_LINE
        });
        if let Some(far_wall) = far_wall.filter(|_| !blocks.iter().any(|known| known.1.wall == push.block.wall)) {
            drives.halt(push.block.wall, 0.0);
            blocks.push((push.first, Block { squeeze: Some((far_wall.other_slot, push.excess)), ..push.block }));
        }
    }
}

/// How well a contact's normal agrees with a push.
fn lean<D: Dim>(contact: &Contact, push: &Push<D>) -> f64 {
    -widen::<D>(contact.normal).dot(push.block.normal)
}

/// Marks the bodies that a moving wall presses on. False if there are none.
fn start_pushes<D: Dim>(world: &mut World<D>, env: &Env<D>) -> bool {
    let Scratch { plans, contacts, drives, pushes, .. } = &mut world.scratch;
    pushes.clear();
    pushes.extend(plans.list.iter().enumerate().map(|(rank, plan)| {
        contacts.of(rank).iter().filter(|contact| contact.with_wall && contact.touching).find_map(|contact| {
            let (wall, normal) = (contact.other_slot, widen::<D>(contact.normal));
            let (leg, point) = (drives.leg(wall)?, plan.centre + widen::<D>(contact.points[0].arm));
            let presses =
                leg.rate(env.seconds).at(point - leg.motion().pivot).dot(normal) < -env.tolerances.least_bounce();
            let block = Block { wall, time: 0.0, point, normal, squeeze: None };
            let stops = world.bodies[wall as usize].when_blocked == WhenBlocked::Stop;
            (presses && stops).then_some(Push { first: plan.slot, block, excess: 0.0 })
        })
    }));
    pushes.iter().any(Option::is_some)
}
