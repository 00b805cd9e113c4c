//! Bringing a world to a checkpoint, by touching only the slots in which the two may differ.
//!
//! Every body gets the slot that it had, so the checkpoint's lists can be copied as they are.

use super::Checkpoint;
use super::checkpoint::{Movable, copy_islands, without_character};
use crate::body::Memory;
use crate::{Body, BodyDef, BodyId, Character, Dim, Settings, Shape, World};

pub(crate) fn restore<D: Dim>(world: &mut World<D>, saved: &Checkpoint<D>) {
    let Checkpoint {
        settings,
        ticks,
        next_id,
        slot_count: _,
        statics: _,
        movable: _,
        awake,
        awake_is_tidy,
        kinematic,
        targets,
        contacts,
        islands,
        touching,
        any_reports,
        events,
        waypoints,
        stopped,
        hits,
        tick_hits,
        sensors,
        hitboxes,
        history,
    } = saved;
    restore_bodies(world, saved);
    let Settings { broad_phase, threads, .. } = world.settings;
    (world.settings, world.ticks, world.next_id) = (Settings { broad_phase, threads, ..*settings }, *ticks, *next_id);
    (world.awake_is_tidy, world.any_reports) = (*awake_is_tidy, *any_reports);
    world.awake.clone_from(awake);
    world.kinematic.clone_from(kinematic);
    world.targets.clone_from(targets);
    world.contacts.clone_from(contacts);
    copy_islands(&mut world.islands, islands);
    world.touching.clone_from(touching);
    world.events.clone_from(events);
    world.waypoints.clone_from(waypoints);
    world.stopped.clone_from(stopped);
    world.hits.clone_from(hits);
    world.tick_hits.clone_from(tick_hits);
    world.sensors.clone_from(sensors);
    world.hitboxes.clone_from(hitboxes);
    world.history.clone_from(history);
}

fn restore_bodies<D: Dim>(world: &mut World<D>, saved: &Checkpoint<D>) {
    let mut suspects = std::mem::take(&mut world.ledger.own().suspects);
    world.accounts().list_suspects(&saved.statics, &mut suspects);
    while world.bodies.len() < saved.slot_count {
        world.free_slots.push(world.bodies.len() as u32);
        world.bodies.push(vacancy(&mut world.ledger.own().vacancy).clone());
    }
    // All leave before any comes, since an id may have moved from one slot to another.
    for &slot in &suspects {
        if world.occupant(slot).is_some_and(|body| saved.body_in(slot).is_none_or(|wanted| wanted.id != body.id)) {
            vacate(world, slot);
        }
    }
    let remaining = world.slots.len();
    for slot in suspects.drain(..) {
        if let Some(body) = saved.statics.get(slot) {
            put(world, slot, body, None);
            world.ledger.changed(slot);
        }
    }
    for Movable { slot, body, character } in &saved.movable {
        put(world, *slot, body, character.as_ref());
    }
    if world.slots.len() > remaining {
        let mut free_slots = std::mem::take(&mut world.free_slots);
        free_slots.retain(|&slot| world.occupant(slot).is_none());
        world.free_slots = free_slots;
    }
    let accounts = world.ledger.own();
    accounts.suspects = suspects;
    accounts.adopt(&saved.statics);
    world.indexes.fixed.refresh();
    world.indexes.driven.refresh();
}

/// What fills a slot that has no body.
fn vacancy<D: Dim>(kept: &mut Option<Body<D>>) -> &Body<D> {
    kept.get_or_insert_with(|| {
        let point = BodyDef::fixed(Shape::point()).build(BodyId(0), Settings::<D>::new().tolerances);
        Body { enabled: false, ..point.expect("a static point is a valid body") }
    })
}

fn vacate<D: Dim>(world: &mut World<D>, slot: u32) {
    let body = &mut world.bodies[slot as usize];
    (body.enabled, body.memory) = (false, Memory::default());
    body.collider.shape = vacancy(&mut world.ledger.own().vacancy).shape().clone();
    world.slots.remove(&body.id);
    world.free_slots.push(slot);
    world.indexes.refile(slot, body);
    world.ledger.changed(slot);
}

/// Puts a body in a slot that is vacant, or holds a body of the same id.
#[inline]
fn put<D: Dim>(world: &mut World<D>, slot: u32, saved: &Body<D>, character: Option<&Character<D>>) {
    if world.occupant(slot).is_none_or(|body| body.kind != saved.kind) {
        world.slots.insert(saved.id, slot);
        world.ledger.changed(slot);
    }
    let body = &mut world.bodies[slot as usize];
    let old = std::mem::replace(body, without_character(saved));
    let filing = |body: &Body<D>| (body.kind, body.enabled, body.sensor, body.shapeless, body.layers);
    let is_alike = filing(&old) == filing(body) && old.shape().same(body.shape());
    // A step fits the box of each awake mover anew, so that one may stay as it is.
    if is_alike && body.is_mover() && !body.is_sleeping() && !body.sensor {
        world.indexes.moved(slot);
    } else if !(is_alike && old.pose == body.pose && old.is_sleeping() == body.is_sleeping()) {
        world.indexes.refile(slot, body);
    }
    body.character = character.map(|&character| match old.character {
        Some(mut kept) => {
            *kept = character;
            kept
        }
        None => Box::new(character),
    });
}
