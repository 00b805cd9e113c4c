//! When an island falls asleep: once all of it has rested.

use super::connectivity::Islands;
use super::sleepers::Sleep;
use crate::base::tolerance::SLEEP_TIME;
use crate::base::{StepContext, Twist, slice};
use crate::body::Body;
use crate::contact::{Contact, Plans};
use crate::guard::Drives;
use muro_geometry::{Dim, Vector};

/// What is known of a body, and at a root, of its whole island.
#[derive(Clone, Copy, Debug)]
struct Rest {
    /// All of it has rested long enough, and none of it leans on something that may move away.
    drowsy: bool,
    /// Some of it touches a wall.
    anchored: bool,
    /// Some of it is not perfectly still.
    drifting: bool,
    /// Its number among the sleeping islands, once it has one.
    number: Option<u32>,
}

/// The working memory for putting islands to sleep.
#[derive(Debug, Default)]
pub(crate) struct Bedtime {
    /// By rank.
    list: Vec<Rest>,
    /// Some body has rested for long enough.
    pub any_drowsy: bool,
}

impl Bedtime {
    /// Puts every island to sleep that has rested, at the end of a step.
    pub fn settle<D: Dim>(
        &mut self,
        context: &StepContext<D>,
        plans: &Plans<D>,
        islands: &Islands,
        drives: &Drives<D>,
        sleep: &mut Sleep<D>,
    ) {
        if !std::mem::take(&mut self.any_drowsy) {
            return;
        }
        self.list.clear();
        for (rank, plan) in plans.list.iter().enumerate() {
            let own = Rest::of(context, &sleep.bodies[plan.slot as usize], sleep.contacts, drives);
            self.list.push(own);
            let island = &mut self.list[islands.root(rank)];
            island.drowsy &= own.drowsy;
            island.anchored |= own.anchored;
            island.drifting |= own.drifting;
        }
        for (rank, plan) in plans.list.iter().enumerate() {
            let island = &mut self.list[islands.root(rank)];
            // Bodies that drift slowly through empty space are not at rest.
            if island.drowsy && (island.anchored || !island.drifting) {
                let number = *island.number.get_or_insert_with(|| sleep.sleepers.open());
                sleep.put_to_sleep(plan.slot, number);
            }
        }
    }
}

impl Rest {
    fn of<D: Dim>(context: &StepContext<D>, body: &Body<D>, contacts: &[Contact], drives: &Drives<D>) -> Self {
        let own = if body.is_sleeping() { &[] } else { slice(contacts, &body.memory.contacts) };
        let mut walls = own.iter().filter(|contact| contact.with_wall);
        let is_pulled = body.acceleration(context.gravity).linear != Vector::ZERO && body.drag.ground == 0.0;
        let has_rested = body.enabled && !body.is_sleeping() && body.memory.resting >= SLEEP_TIME;
        Self {
            anchored: walls.clone().next().is_some(),
            drowsy: has_rested && walls.all(|contact| drives.leg(contact.other_slot).is_none()),
            drifting: body.is_moving() || is_pulled,
            number: None,
        }
    }
}

/// Counts how long a body has rested. True once that is long enough.
#[inline(always)]
pub(crate) fn time_rest<D: Dim>(body: &mut Body<D>, context: &StepContext<D>) -> bool {
    let slower = |twist: &Twist<D>, limit: f64| {
        twist.linear.length_squared() < limit * limit && twist.angular.length() * body.collider.extent < limit
    };
    let limit = context.tolerances.sleep_speed();
    let rests = body.can_sleep && slower(&body.velocity, limit) && slower(&body.memory.moved, limit * context.seconds);
    body.memory.resting = if rests && body.character.is_none() { body.memory.resting + context.seconds } else { 0.0 };
    body.memory.resting >= SLEEP_TIME
}
