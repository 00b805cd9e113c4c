//! Finds moving walls that press a whole row of bodies against another wall.
//!
//! An impact sees only one or two bodies, so it cannot tell that a longer row has no room. The solver's contacts can:
//! they form a chain from the moving wall to the other one, and some of them are far too deep.

use crate::base::StepContext;
use crate::base::tolerance::{IN_LINE, JAM_PASSES};
use crate::body::{Body, WhenBlocked};
use crate::contact::{Contact, Contacts, Plans, widen};
use crate::guard::Drives;
use crate::motion::Blockage;
use muro_geometry::{Dim, Vector};

/// A push that has reached a body.
#[derive(Clone, Copy, Debug)]
struct Push<D: Dim> {
    /// The body that the wall touches, and how.
    first: u32,
    blockage: Blockage<D>,
    /// The depth beyond the skins of the contacts on the way.
    excess: f64,
}

#[derive(Debug, Default)]
pub(super) struct Jams<D: Dim> {
    /// By rank.
    pushes: Vec<Option<Push<D>>>,
}

impl<D: Dim> Jams<D> {
    /// Halts every wall that jams a row, unless it is meant to crush.
    pub fn halt_walls(
        &mut self,
        context: &StepContext<D>,
        bodies: &[Body<D>],
        plans: &Plans<D>,
        contacts: &Contacts,
        drives: &mut Drives<D>,
        blockages: &mut Vec<(u32, Blockage<D>)>,
    ) {
        if drives.legs().is_empty() || !self.start_pushes(context, bodies, plans, contacts, drives) {
            return;
        }
        let pushes = &mut self.pushes;
        let touching = |rank: usize| contacts.of(rank).iter().filter(|contact| contact.touching);
        let skin = |slot: u32| bodies[slot as usize].collider.skin;
        for _ in 0..JAM_PASSES {
            let mut spread = false;
            for (rank, contact) in (0..pushes.len()).flat_map(|rank| touching(rank).map(move |contact| (rank, contact)))
            {
                let Some(other) = plans.rank(contact.other_slot) else { continue };
                let excess =
                    f64::max(-contact.least_gap() - skin(contact.other_slot).max(skin(plans.list[rank].slot)), 0.0);
                for (from, to, sign) in [(rank, other, 1.0), (other, rank, -1.0)] {
                    if let (Some(push), None) = (pushes[from], pushes[to])
                        && sign * lean(contact, &push) > IN_LINE
                    {
                        pushes[to] = Some(Push { excess: push.excess + excess, ..push });
                        spread = true;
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
                contact.with_wall && contact.other_slot != push.blockage.wall && lean(contact, &push) > IN_LINE
            });
            if let Some(far_wall) =
                far_wall.filter(|_| !blockages.iter().any(|known| known.1.wall == push.blockage.wall))
            {
                drives.halt(push.blockage.wall, 0.0);
                blockages.push((
                    push.first,
                    Blockage { squeeze: Some((far_wall.other_slot, push.excess)), ..push.blockage },
                ));
            }
        }
    }

    /// Marks the bodies that a moving wall presses on. False if there are none.
    fn start_pushes(
        &mut self,
        context: &StepContext<D>,
        bodies: &[Body<D>],
        plans: &Plans<D>,
        contacts: &Contacts,
        drives: &Drives<D>,
    ) -> bool {
        let pushes = &mut self.pushes;
        pushes.clear();
        pushes.extend(plans.list.iter().enumerate().map(|(rank, plan)| {
            contacts.of(rank).iter().filter(|contact| contact.with_wall && contact.touching).find_map(|contact| {
                let wall = contact.other_slot;
                let normal = widen::<D>(contact.normal);
                let leg = drives.leg(wall)?;
                let point = plan.centre + widen::<D>(contact.points[0].arm);
                let presses = leg.rate(context.seconds).at(point - leg.motion().pivot).dot(normal)
                    < -context.tolerances.least_bounce();
                let blockage = Blockage { wall, time: 0.0, point, normal, squeeze: None };
                let stops = bodies[wall as usize].when_blocked == WhenBlocked::Stop;
                (presses && stops).then_some(Push { first: plan.slot, blockage, excess: 0.0 })
            })
        }));
        pushes.iter().any(Option::is_some)
    }
}

/// How well a contact's normal agrees with a push.
fn lean<D: Dim>(contact: &Contact, push: &Push<D>) -> f64 {
    -widen::<D>(contact.normal).dot(push.blockage.normal)
}
