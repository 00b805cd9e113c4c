//! When an island falls asleep: once all of it has rested.

use muro_geometry::glam::Vec3;
use muro_geometry::{Dim, Vector};

use super::connectivity::Islands;
use super::sleepers::Sleep;
use crate::base::tolerance::{LINGERING_RANGE, LINGERING_TIME, SLEEP_TIME, STEADY_TIME, THIN_LINGERING_RANGE};
use crate::base::{StepContext, Twist, slice};
use crate::body::{Body, Firmness, Trend};
use crate::contact::{Contact, Plans};
use crate::guard::Drives;
use crate::joint::Joints;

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
        joints: &Joints<D>,
        sleep: &mut Sleep<D>,
    ) {
        if !std::mem::take(&mut self.any_drowsy) {
            return;
        }
        self.list.clear();
        for (rank, plan) in plans.list.iter().enumerate() {
            let body = &sleep.bodies[plan.slot as usize];
            let mut own = Rest::of(context, body, sleep.contacts, drives);
            for tie in body.ties().iter().filter(|tie| sleep.bodies[tie.other_slot as usize].enabled) {
                let runs = joints.get(tie.joint).is_some_and(|joint| joint.rules.is_running());
                own.anchored |= tie.other == body.id || !sleep.bodies[tie.other_slot as usize].is_mover();
                own.drowsy &= !(runs || plan.is_character) && drives.leg(tie.other_slot).is_none();
            }
            self.list.push(own);
            let island = &mut self.list[islands.root(rank)];
            island.drowsy &= own.drowsy;
            island.anchored |= own.anchored;
            island.drifting |= own.drifting;
        }
        for (rank, plan) in plans.list.iter().enumerate() {
            let island = &mut self.list[islands.root(rank)];
            // Bodies that drift slowly through empty space are not at rest.
            if island.drowsy && !plan.is_character && (island.anchored || !island.drifting) {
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
        let is_on_belt = own.iter().any(|contact| contact.surface_velocity != Vec3::ZERO);
        // A character stays awake, but one that stands still does not keep the rest from sleeping.
        let is_calm = has_rested(body) || body.is_idle(context);
        let may_sleep = body.enabled && !body.is_sleeping() && is_calm && !is_on_belt;
        Self {
            anchored: walls.clone().next().is_some(),
            drowsy: may_sleep && walls.all(|contact| drives.leg(contact.other_slot).is_none()),
            drifting: body.is_moving() || is_pulled,
            number: None,
        }
    }
}

/// Counts how long a body has rested, given its velocity `before` the step. True once it may sleep.
#[inline(always)]
pub(crate) fn time_rest<D: Dim>(body: &mut Body<D>, before: D::Vector, context: &StepContext<D>) -> bool {
    let slower = |twist: &Twist<D>, limit: f64| {
        twist.linear.length_squared() < limit * limit && twist.angular.length() * body.form.extent < limit
    };
    let is_soft = is_in_soft_heap(body);
    let limit = context.tolerances.sleep_speed(is_soft);
    let is_still = slower(&body.velocity, limit) && slower(&body.memory.moved, limit * context.seconds);
    let is_near_rest = is_still || (may_linger(body) && slower(&body.velocity, context.tolerances.resting_speed()));
    if !(is_near_rest && body.can_sleep) || body.character.is_some() {
        body.memory.resting = 0.0;
        return false;
    }
    let mut trend = if body.memory.resting > 0.0 { body.trend } else { Trend::default() };
    trend.still = if is_still { trend.still + context.seconds } else { 0.0 };
    // A ball at the top of its roll is slow for a long time, but is pulled the same way throughout.
    let gain = body.velocity.linear - before;
    if gain.dot(trend.direction) > context.tolerances.sleep_acceleration(is_soft) * context.seconds {
        trend.seconds += context.seconds;
    } else {
        trend.direction = gain.unit().unwrap_or(Vector::ZERO);
        trend.seconds = 0.0;
    }
    let Twist { linear: shift, angular: turn } = body.memory.moved;
    let (inradius, extent) = (body.form.inradius, body.form.extent);
    trend.shift += if is_soft { shift } else { shift + D::swing(turn, D::Vector::splat(0.5 * inradius)) };
    trend.lingering += context.seconds;
    let range = THIN_LINGERING_RANGE * extent;
    if trend.shift.length()
        > if is_soft {
            range.max(LINGERING_RANGE * inradius)
        } else {
            range.min(context.tolerances.skin(f64::INFINITY))
        }
    {
        trend.shift = Vector::ZERO;
        trend.lingering = 0.0;
    }
    body.trend = trend;
    body.memory.resting += context.seconds;
    has_rested(body)
}

#[inline(always)]
fn is_in_soft_heap<D: Dim>(body: &Body<D>) -> bool {
    body.memory.crowded && body.memory.firmness != Firmness::RIGID
}

/// Soft contacts, and the parting of overlaps, can keep a loaded body rocking in its place for ever. That counts as rest too, but
/// a pendulum's small swing does not.
#[inline(always)]
fn may_linger<D: Dim>(body: &Body<D>) -> bool {
    is_in_soft_heap(body) || (body.memory.crowded && !body.is_tied)
}

fn has_rested<D: Dim>(body: &Body<D>) -> bool {
    let Trend { still, lingering, seconds, .. } = body.trend;
    let is_calm = still >= SLEEP_TIME || (may_linger(body) && lingering >= LINGERING_TIME);
    body.memory.resting > 0.0 && is_calm && seconds < STEADY_TIME
}
