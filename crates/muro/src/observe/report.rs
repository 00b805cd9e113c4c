//! Turns what a step found into events.

use super::blow::Blow;
use super::labels::Departed;
use crate::base::lists::reusing_clone;
use crate::base::tolerance::SAME_NORMAL;
use crate::base::{ColliderId, Constraint, Event, EventKind, StepContext, TwistPair};
use crate::body::{Bodies, Body, BodyKind, Hooks};
use crate::contact::{Contacts, distance_at_least, widen};
use crate::guard::{Blockage, Room, stretch_at};
use crate::index::Indexes;
use crate::motion::{Outcome, StepMotion, TouchNote};
use muro_geometry::glam::Vec3;
use muro_geometry::{Dim, Vector};

/// A moment at which two colliders touched.
#[derive(Clone, Copy, Debug)]
struct TouchRecord<D: Dim> {
    /// The first body's, whose note it is.
    slot: u32,
    note: TouchNote<D>,
    ids: [ColliderId; 2],
    /// Within those.
    parts: [u64; 2],
    with_wall: bool,
    order: usize,
}

#[derive(Debug, Default)]
pub(crate) struct ReportScratch<D: Dim> {
    list: Vec<TouchRecord<D>>,
    touching: Vec<[ColliderId; 2]>,
    constraints: Vec<Constraint<TwistPair<D>>>,
}

reusing_clone! {
    /// What reports remember between steps.
    #[derive(Debug, Default)]
    pub(crate) struct Reports {
        /// The reported pairs that touch, in order.
        pub touching: Vec<[ColliderId; 2]>,
        /// Some body has asked for contact events.
        pub are_wanted: bool,
        pub departed: Departed,
    }
}

/// The beginnings, ends and impulses of contacts.
pub(crate) fn report_contacts<D: Dim>(
    context: &StepContext<D>,
    all: &Bodies<D>,
    motion: StepMotion<D>,
    contacts: &Contacts,
    reports: &mut Reports,
    records: &mut ReportScratch<D>,
    events: &mut Vec<Event<D>>,
) {
    if !reports.are_wanted {
        return;
    }
    collect_records(all, motion, contacts, &mut records.list);
    let was = &reports.touching;
    records.touching.clear();
    for pair in records.list.chunk_by(|a, b| a.ids == b.ids) {
        let bodies = [pair[0].slot, pair[0].note.other].map(|slot| &all[slot as usize]);
        let event = |kind, moment: &[TouchRecord<D>]| merged(kind, context, moment);
        if bodies.iter().any(|body| body.report_impulses) && pair.iter().any(|record| record.note.impulse > 0.0) {
            events.push(event(EventKind::Impulse, pair));
        }
        if !bodies.iter().any(|body| body.report_contacts) {
            continue;
        }
        let mut touching = was.binary_search(&pair[0].ids).is_ok();
        for moment in pair.chunk_by(|a, b| a.note.time == b.note.time) {
            if !touching {
                let begin = event(EventKind::ContactBegin, moment);
                let TouchRecord { slot, ref note, .. } = *hardest(moment);
                let blow = Blow::new(context, all, motion, slot, note);
                let whole_impulse = blow.whole_impulse(context, &mut records.constraints).max(begin.impulse);
                events.push(Event { speed: blow.speed(), whole_impulse, ..begin });
            }
            touching = moment.iter().any(|record| record.note.stays);
            if !touching {
                events.push(Event { impulse: 0.0, ..event(EventKind::ContactEnd, moment) });
            }
        }
        records.touching.extend(touching.then_some(pair[0].ids));
    }
    for ids in was.iter().filter(|ids| records.list.binary_search_by_key(ids, |record| &record.ids).is_err()) {
        let bodies = ids.map(|id| all.by_id(id.body));
        match touch_in_sleep(context, bodies) {
            true => records.touching.push(*ids),
            false => {
                let point = bodies.into_iter().flatten().next().map_or(Vector::ZERO, |body| body.pose.position);
                events.push(Event::between(EventKind::ContactEnd, context.time(0.0), *ids, point));
            }
        }
    }
    records.touching.sort_unstable();
    std::mem::swap(&mut reports.touching, &mut records.touching);
}

/// Whether two bodies that touched, and of which the step has found nothing, still do because one of them sleeps.
fn touch_in_sleep<D: Dim>(context: &StepContext<D>, bodies: [Option<&Body<D>>; 2]) -> bool {
    let [Some(a), Some(b)] = bodies else { return false };
    let is_passive = |body: &Body<D>| (body.enabled && body.kind != BodyKind::Dynamic) || body.is_sleeping();
    if !(is_passive(a) && is_passive(b) && (a.is_sleeping() || b.is_sleeping())) {
        return false;
    }
    // A character can walk away without waking what it touched.
    let reach = 2.0 * context.tolerances.touch();
    let may_part = a.is_mover() && b.is_mover() && a.is_sleeping() != b.is_sleeping();
    !(may_part && distance_at_least(a, b, reach) >= reach)
}

fn hardest<D: Dim>(records: &[TouchRecord<D>]) -> &TouchRecord<D> {
    records.iter().fold(&records[0], |best, record| if record.note.impulse > best.note.impulse { record } else { best })
}

/// One event for several records: their whole impulse, at the place where it acts on average.
fn merged<D: Dim>(kind: EventKind, context: &StepContext<D>, records: &[TouchRecord<D>]) -> Event<D> {
    let notes = || records.iter().map(|record| &record.note);
    let TouchRecord { note: hardest, ids, parts, with_wall, .. } = *hardest(records);
    let alike = || notes().filter(|note| note.time == hardest.time && note.normal.dot(hardest.normal) > SAME_NORMAL);
    let weight: f64 = alike().map(|note| note.impulse).sum();
    let offset = alike().fold(D::Vector::ZERO, |sum, note| sum + (note.point - hardest.point) * note.impulse);
    let point = if weight > 0.0 { hardest.point + offset / weight } else { hardest.point };
    Event {
        parts,
        wall_part: with_wall.then_some(parts[1]),
        normal: hardest.normal,
        // Starting from plus zero gives no impulse the same sign on every platform.
        impulse: notes().fold(0.0, |sum, note| sum + note.impulse),
        ..Event::between(kind, context.time(hardest.time), ids, point)
    }
}

fn collect_records<D: Dim>(
    bodies: &[Body<D>],
    motion: StepMotion<D>,
    contacts: &Contacts,
    records: &mut Vec<TouchRecord<D>>,
) {
    records.clear();
    let mut add = |slot: u32, note: &TouchNote<D>| {
        let [a, b] = [slot, note.other].map(|slot| &bodies[slot as usize]);
        if a.is_reported_with(b) {
            let with_wall = !b.is_mover();
            let (slot, note, pair) = match !with_wall && b.id < a.id {
                true => (note.other, note.flipped(slot), [b, a]),
                false => (slot, *note, [a, b]),
            };
            let names = [0, 1].map(|side| pair[side].name_part(note.parts[side]));
            let (ids, parts) = (names.map(|name| name.0), names.map(|name| name.1));
            records.push(TouchRecord { slot, note, ids, parts, with_wall, order: records.len() });
        }
    };
    for (rank, plan) in motion.plans.list.iter().enumerate() {
        for contact in contacts.of(rank).iter().filter(|contact| contact.touching) {
            let arm = contact.points().iter().map(|point| point.arm).sum::<Vec3>() / f32::from(contact.count);
            let note = TouchNote {
                time: contact.time.into(),
                other: contact.other_slot,
                since: 0.0,
                parts: contact.parts,
                point: plan.centre + widen::<D>(arm),
                normal: widen::<D>(contact.normal),
                impulse: contact.total_normal_impulse.into(),
                stays: true,
            };
            add(plan.slot, &note);
        }
        motion.paths.notes(rank).iter().for_each(|note| add(plan.slot, note));
    }
    records.sort_unstable_by_key(|record| (record.ids, record.note.time.to_bits(), record.order));
}

/// Crushes and stalls.
pub(crate) fn report_trouble<D: Dim>(
    context: &StepContext<D>,
    bodies: &[Body<D>],
    motion: StepMotion<D>,
    blockages: &[(u32, Blockage<D>)],
    events: &mut Vec<Event<D>>,
) {
    let id = |slot: u32| bodies[slot as usize].id;
    let blocked = |slot: u32, blockage: &Blockage<D>| {
        let (kind, bodies) = match blockage.squeeze {
            Some((against, shortfall)) => (EventKind::Crush { against: id(against), shortfall }, [slot, blockage.wall]),
            None => (EventKind::Stall, [blockage.wall, slot]),
        };
        Event {
            normal: blockage.normal,
            ..Event::new(kind, context.time(blockage.time), bodies.map(id), blockage.point)
        }
    };
    let StepMotion { plans, paths, .. } = motion;
    events.extend(blockages.iter().map(|(slot, blockage)| blocked(*slot, blockage)));
    for (rank, plan) in plans.list.iter().enumerate().filter(|_| paths.has_endings()) {
        match paths.outcome(rank) {
            Outcome::Crushed(blockage) => events.push(blocked(plan.slot, &blockage)),
            Outcome::Stalled(time, cause) => {
                let bodies = [plan.slot, cause.unwrap_or(plan.slot)].map(id);
                let legs = paths.stretches(rank);
                let point = stretch_at(legs, time).leg.until(time).end().position;
                events.push(Event::new(EventKind::Stall, context.time(time), bodies, point));
            }
            _ => {}
        }
    }
}

/// Reports those of the bodies in `slots` that are still too deep in a wall, and hands the others back to the guard.
pub(crate) fn report_overlaps<D: Dim>(
    context: &StepContext<D>,
    hooks: &dyn Hooks<D>,
    indexes: &Indexes<D>,
    slots: &[u32],
    bodies: &mut Bodies<D>,
    events: &mut Vec<Event<D>>,
) {
    for &slot in slots {
        let room = Room { context, bodies, indexes };
        let body = &bodies[slot as usize];
        let overlaps = room.wall_in_the_way(body, &()).is_some();
        if overlaps && let Some(wall) = room.wall_in_the_way(body, hooks) {
            events.push(Event::new(EventKind::Overlap, context.time(1.0), [body.id, wall], body.pose.position));
            // Asleep, it would no longer be reported.
            bodies[slot as usize].memory.resting = 0.0;
        }
        bodies[slot as usize].memory.overlaps_wall = overlaps;
    }
}
