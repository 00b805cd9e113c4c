//! Turns what a step found into events.

use super::contacts::widen;
use super::flight::is_reported;
use super::pair_sweep::distance_at_least;
use super::path::{Block, Fate};
use super::{Env, Scratch};
use crate::{Body, BodyId, Dim, Event, EventKind, Hooks, Vector, World};

/// A moment at which two bodies touched.
#[derive(Clone, Copy, Debug)]
struct Record<D: Dim> {
    slots: [u32; 2],
    ids: [BodyId; 2],
    time: f64,
    order: usize,
    wall_part: Option<u64>,
    point: D::Vector,
    normal: D::Vector,
    impulse: f64,
    stays: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Records<D: Dim> {
    list: Vec<Record<D>>,
    touching: Vec<[BodyId; 2]>,
    order: Vec<(usize, Event<D>)>,
}

/// The beginnings, ends and impulses of contacts.
pub(super) fn contacts<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    if !world.any_reports {
        return;
    }
    collect_records(world);
    let (records, was) = (&mut world.scratch.records, &world.touching);
    records.touching.clear();
    for pair in records.list.chunk_by(|a, b| a.ids == b.ids) {
        let bodies = pair[0].slots.map(|slot| &world.bodies[slot as usize]);
        let event = |kind, moment: &[Record<D>]| merged(kind, env, moment);
        if bodies.iter().any(|body| body.report_impulses) && pair.iter().any(|record| record.impulse > 0.0) {
            world.events.push(event(EventKind::Impulse, pair));
        }
        if !bodies.iter().any(|body| body.report_contacts) {
            continue;
        }
        let mut touching = was.binary_search(&pair[0].ids).is_ok();
        for moment in pair.chunk_by(|a, b| a.time == b.time) {
            if !touching {
                world.events.push(event(EventKind::ContactBegin, moment));
            }
            touching = moment.iter().any(|record| record.stays);
            if !touching {
                world.events.push(Event { impulse: 0.0, ..event(EventKind::ContactEnd, moment) });
            }
        }
        records.touching.extend(touching.then_some(pair[0].ids));
    }
    for ids in was.iter().filter(|ids| records.list.binary_search_by_key(ids, |record| &record.ids).is_err()) {
        let bodies = ids.map(|id| world.slots.get(&id).map(|&slot| &world.bodies[slot as usize]));
        let dormant = bodies.iter().all(|body| {
            body.is_some_and(|body| body.enabled && body.kind != crate::BodyKind::Dynamic || body.is_sleeping())
        }) && bodies.iter().flatten().any(|body| body.is_sleeping());
        // A character can walk away without waking what it touched.
        let reach = 2.0 * env.tolerances.touch();
        let parted = |a: &Body<D>, b: &Body<D>| {
            a.is_mover()
                && b.is_mover()
                && a.is_sleeping() != b.is_sleeping()
                && distance_at_least(a, b, reach) >= reach
        };
        match dormant && !matches!(bodies, [Some(a), Some(b)] if parted(a, b)) {
            true => records.touching.push(*ids),
            false => {
                let point = bodies.into_iter().flatten().next().map_or(Vector::ZERO, |body| body.pose.position);
                world.events.push(Event::new(EventKind::ContactEnd, env.time(0.0), *ids, point));
            }
        }
    }
    records.touching.sort_unstable();
    std::mem::swap(&mut world.touching, &mut records.touching);
}

/// One event for several records: their whole impulse, at the place where it acts on average.
fn merged<D: Dim>(kind: EventKind, env: &Env<D>, records: &[Record<D>]) -> Event<D> {
    let impulse: f64 = records.iter().map(|record| record.impulse).sum();
    let hardest =
        records.iter().fold(&records[0], |best, record| if record.impulse > best.impulse { record } else { best });
    let alike =
        || records.iter().filter(|record| record.time == hardest.time && record.normal.dot(hardest.normal) > 0.999);
    let weight: f64 = alike().map(|record| record.impulse).sum();
    let offset = alike().fold(D::Vector::ZERO, |sum, record| sum + (record.point - hardest.point) * record.impulse);
    let point = if weight > 0.0 { hardest.point + offset / weight } else { hardest.point };
    Event {
        wall_part: hardest.wall_part,
        normal: hardest.normal,
        impulse,
        ..Event::new(kind, env.time(hardest.time), hardest.ids, point)
    }
}

fn collect_records<D: Dim>(world: &mut World<D>) {
    let Scratch { plans, contacts, paths, records, .. } = &mut world.scratch;
    records.list.clear();
    let mut add = |slots: [u32; 2], part: u64, time, point, normal: D::Vector, impulse, stays| {
        let [a, b] = slots.map(|slot| &world.bodies[slot as usize]);
        if is_reported(a, b) {
            let (slots, ids, normal) = match b.is_mover() && b.id < a.id {
                true => ([slots[1], slots[0]], [b.id, a.id], -normal),
                false => (slots, [a.id, b.id], normal),
            };
            let (order, wall_part) = (records.list.len(), (!b.is_mover()).then_some(part));
            records.list.push(Record { slots, ids, time, order, wall_part, point, normal, impulse, stays });
        }
    };
    for (rank, plan) in plans.list.iter().enumerate() {
        for contact in contacts.of(rank).iter().filter(|contact| contact.touching) {
            let arm =
                contact.points().iter().map(|point| point.arm).sum::<crate::glam::Vec3>() / f32::from(contact.count);
            let (point, normal) = (plan.centre + widen::<D>(arm), widen::<D>(contact.normal));
            add(
                [plan.slot, contact.other_slot],
                contact.parts[1],
                contact.time.into(),
                point,
                normal,
                contact.borne.into(),
                true,
            );
        }
        for note in paths.notes(rank) {
            add([plan.slot, note.other], note.part, note.time, note.point, note.normal, note.impulse, note.stays);
        }
    }
    records.list.sort_unstable_by_key(|record| (record.ids, record.time.to_bits(), record.order));
}

/// Crushes and stalls.
pub(super) fn trouble<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    let id = |slot: u32| world.bodies[slot as usize].id;
    let blocked = |slot: u32, block: &Block<D>| {
        let (kind, bodies) = match block.squeeze {
            Some((against, shortfall)) => (EventKind::Crush { against: id(against), shortfall }, [slot, block.wall]),
            None => (EventKind::Stall, [block.wall, slot]),
        };
        Event { normal: block.normal, ..Event::new(kind, env.time(block.time), bodies.map(id), block.point) }
    };
    let Scratch { plans, paths, blocks, .. } = &world.scratch;
    world.events.extend(blocks.iter().map(|(slot, block)| blocked(*slot, block)));
    for (rank, plan) in plans.list.iter().enumerate().filter(|_| !paths.endings.is_empty()) {
        match paths.ending(rank).map(|ending| ending.fate) {
            Some(Fate::Crushed(block)) => world.events.push(blocked(plan.slot, &block)),
            Some(Fate::Stalled(time, cause)) => {
                let (bodies, legs) = ([plan.slot, cause.unwrap_or(plan.slot)].map(id), paths.stretches(rank));
                let point = super::path::stretch_at(legs, time).leg.until(time).end().position;
                world.events.push(Event::new(EventKind::Stall, env.time(time), bodies, point));
            }
            _ => {}
        }
    }
}

/// Reports the bodies that are still too deep in a wall, and hands those that are clear back to the guard.
pub(super) fn overlaps<D: Dim>(world: &mut World<D>, env: &Env<D>, hooks: &dyn Hooks<D>) {
    for index in 0..world.loose.len() {
        let slot = world.loose[index] as usize;
        let body = &world.bodies[slot];
        let loose = world.wall_in_the_way(body, &()).is_some();
        if loose && let Some(wall) = world.wall_in_the_way(body, hooks) {
            world.events.push(Event::new(EventKind::Overlap, env.time(1.0), [body.id, wall], body.pose.position));
            // Asleep, it would no longer be reported.
            world.bodies[slot].memory.resting = 0.0;
        }
        world.bodies[slot].memory.loose = loose;
    }
    world.loose.clear();
}

/// Puts the tick's events in time order. Those of one moment keep their order, and nothing is allocated.
pub(super) fn sort<D: Dim>(world: &mut World<D>) {
    let order = &mut world.scratch.records.order;
    order.extend(world.events.drain(..).enumerate());
    order.sort_unstable_by(|a, b| a.1.time.total_cmp(&b.1.time).then(a.0.cmp(&b.0)));
    world.events.extend(order.drain(..).map(|(_, event)| event));
}
