//! A whole checkpoint to and from its stored form, which has ids and no slots.

use std::collections::{BTreeMap, BTreeSet};

use muro_geometry::Dim;

use super::additions::{load_additions, migrate_contact, store_additions};
use super::bodies::{Belongings, load_body, load_contact, load_memory, store_body};
use super::colliders::{load_collider_id, load_pairs, store_collider_id, store_pairs};
use super::combat::{Reader, Writer, load_sensors, store_sensors};
use super::joints::{load_joints, store_joint};
use super::level::{LevelBodies, fingerprint, level_bodies};
use super::numbers::*;
use super::shapes::{is_interchangeable, shape_at};
use super::{SnapshotError, decode, encode, format};
use crate::base::tolerance::{MOST_SECONDS, Tolerances};
use crate::base::{BodyId, Detection, Error, Registry, Settings, TICK_RATES, Tempo};
use crate::body::{Body, BodyKind, Collider, Roster};
use crate::contact::Contact;
use crate::guard::{Chase, DriveTargets};
use crate::island::SleepingIsland;
use crate::observe::Reports;
use crate::state::State;
use crate::state::checkpoint::{Checkpoint, Movable};
use crate::state::hash::of_definition;

pub fn store<D: Dim>(saved: &Checkpoint<D>, level: &Checkpoint<D>) -> (format::Snapshot, format::Additions) {
    // The bodies are stored one by one, and their slots are not.
    let Checkpoint { state, statics, movable: _, slot_count: _, streamed_sum: _ } = saved;
    #[rustfmt::skip]
    let State {
        settings, ticks, tempo, targets: DriveTargets { list: targets, chases }, sensors, hitboxes, history, joints,
        // The rest of these follow from the bodies.
        roster: Roster { next_id, awake: _, awake_is_tidy: _, kinematic: _, stopped: _ },
        reports: Reports { touching, are_wanted: _, departed },
        // These are stored body by body.
        contacts: _, sleepers: _,
        // What the last tick gave out.
        output: _,
    } = state;
    let level = level_bodies(&level.statics);
    let statics = level_bodies(statics);
    let mut writer = Writer::new(&level);
    let ((bodies, memories), body_additions) = store_bodies(saved, &statics, &level, &mut writer);
    let hitboxes = writer.hitboxes(hitboxes);
    let caches = encode(&format::Caches { memories, history: writer.history(history) });
    let chases = chases.iter().map(|&Chase { id, last_target, pace }| (id.0, store_pose(last_target), pace)).collect();
    let sensors = store_sensors(sensors, &mut writer.additions);
    let (plain_touching, touching) = store_pairs(touching);
    let snapshot = format::Snapshot {
        dimensions: D::N as u8,
        level: fingerprint(&level),
        settings: store_settings(settings),
        ticks: *ticks,
        next_id: *next_id,
        shapes: writer.shapes.list,
        animations: writer.animations,
        removed: level.keys().filter(|id| !statics.contains_key(id)).map(|id| id.0).collect(),
        bodies,
        targets: targets.iter().map(|&(id, pose)| (id.0, store_pose(pose))).collect(),
        touching: plain_touching,
        sensors,
        hitboxes,
        cache_layout: format::CACHE_LAYOUT,
        caches,
    };
    let Tempo { rate, since_tick, since_time } = *tempo;
    let additions = format::Additions {
        bodies: body_additions,
        chases,
        joints: joints.list.iter().map(store_joint).collect(),
        next_joint: joints.next_id,
        tempo: (*tempo != Tempo::steady(settings.tick_rate)).then_some((rate, since_tick, since_time)),
        touching,
        departed: departed.iter().map(|&(id, user_data)| (store_collider_id(id), user_data)).collect(),
        ..writer.additions
    };
    (snapshot, additions)
}

fn store_bodies<D: Dim>(
    saved: &Checkpoint<D>,
    statics: &LevelBodies<D>,
    level: &LevelBodies<D>,
    writer: &mut Writer<D>,
) -> ((Vec<format::Body>, Vec<format::Memory>), Vec<format::BodyAdditions>) {
    let is_as_in_level = |body: &Body<D>| {
        level.get(&body.id).is_some_and(|(_, old)| {
            (of_definition(old).finish(), old.user_data) == (of_definition(body).finish(), body.user_data)
                && is_interchangeable(old.shape(), body.shape())
                && old.colliders().iter().map(Collider::user_data).eq(body.colliders().iter().map(Collider::user_data))
        })
    };
    let changed = statics.values().filter(|(_, body)| !is_as_in_level(body)).map(|&(_, body)| (body, None));
    let movable = saved.movable.iter().map(|movable| (&movable.body, movable.character.as_ref()));
    let mut bodies: Vec<_> = changed.chain(movable).collect();
    bodies.sort_unstable_by_key(|(body, _)| body.id);
    let mut lowest_ids = BTreeMap::new();
    let stored = bodies.into_iter().map(|(body, character)| {
        let island = body.memory.island.map(|number| *lowest_ids.entry(number).or_insert(body.id.0));
        let shape = writer.shapes.place(body.shape(), body.id);
        let contacts = saved.state.sleepers.contacts_of(body, &saved.state.contacts);
        (
            store_body(body, &Belongings { shape, character, island, contacts }),
            store_additions(body, character, contacts, writer.fittings(&body.makeup())),
        )
    });
    stored.unzip()
}

fn store_settings<D: Dim>(settings: &Settings<D>) -> format::Settings {
    #[rustfmt::skip]
    let &Settings {
        tick_rate, substeps, tolerances: Tolerances { metre }, detection, budget, sleeping, history,
        gravity: _, broad_phase: _, threads: _,
    } = settings;
    let discrete = match detection {
        Detection::Continuous => false,
        Detection::Discrete => true,
    };
    let gravity = store_vector(settings.effective_gravity());
    format::Settings { tick_rate, substeps, gravity, units_per_metre: metre, discrete, budget, sleeping, history }
}

fn load_settings<D: Dim>(stored: &format::Settings) -> Result<Settings<D>, Error> {
    let &format::Settings { tick_rate, substeps, gravity, units_per_metre, discrete, budget, sleeping, history } =
        stored;
    let settings = Settings::new().tick_rate(tick_rate).substeps(substeps).gravity(load_vector::<D::Vector>(&gravity)?);
    let settings = settings.units_per_metre(units_per_metre).budget(budget).sleeping(sleeping).history(history);
    let settings = settings.detection(if discrete { Detection::Discrete } else { Detection::Continuous });
    settings.check().map(|()| settings)
}

fn load_tempo((rate, since_tick, since_time): (f64, u64, f64), ticks: u64) -> Result<Tempo, Error> {
    ensure(TICK_RATES.contains(&rate) && since_tick <= ticks && since_time >= 0.0, "the tempo is out of range")?;
    let tempo = Tempo { rate, since_tick, since_time };
    ensure(tempo.time(ticks) <= MOST_SECONDS, "the world is too old").map(|()| tempo)
}

/// A snapshot of version 1 has no `additions`.
pub fn load<D: Dim>(
    snapshot: format::Snapshot,
    additions: Option<format::Additions>,
    base: &Checkpoint<D>,
) -> Result<Checkpoint<D>, SnapshotError> {
    if usize::from(snapshot.dimensions) != D::N {
        return Err(SnapshotError::WrongDimensions(snapshot.dimensions));
    }
    let level = level_bodies(&base.statics);
    if snapshot.level != fingerprint(&level) {
        return Err(SnapshotError::DifferentLevel);
    }
    let settings = load_settings(&snapshot.settings)?;
    let ticks = snapshot.ticks;
    let has_additions = additions.is_some();
    let additions = additions.unwrap_or(format::Additions { next_joint: Some(0), ..format::Additions::default() });
    let tempo = load_tempo(additions.tempo.unwrap_or((settings.tick_rate, 0, 0.0)), ticks)?;
    let mut reader = Reader::new(&snapshot, &additions, &level)?;
    let caches: Option<format::Caches> =
        (snapshot.cache_layout == format::CACHE_LAYOUT).then(|| decode(&snapshot.caches)).transpose()?;
    let mut saved = Checkpoint {
        state: State { settings, ticks, tempo, ..State::default() },
        statics: base.statics.clone(),
        ..Checkpoint::default()
    };
    let slots = assign_slots(&snapshot, &level, &mut saved)?;
    let memories = caches.as_ref().map(|caches| &caches.memories[..]);
    load_bodies(
        &snapshot.bodies,
        memories,
        has_additions.then_some(&additions.bodies[..]),
        &reader,
        &slots,
        &mut saved,
    )?;

    load_joints(&additions, &slots, &mut saved)?;
    let highest = slots.last_key_value().map(|(id, _)| id.0);
    ensure(snapshot.next_id.is_none_or(|next| highest < Some(next)), "the next id is in use")?;
    saved.state.roster.next_id = snapshot.next_id;
    ensure_in_order(&snapshot.targets, |target| target.0)?;
    saved.state.targets.list = load_all(&snapshot.targets, |(id, pose)| {
        let is_driven =
            slots.get(&BodyId(*id)).is_some_and(|slot| saved.state.roster.kinematic.binary_search(slot).is_ok());
        ensure(is_driven, "a body with a target is not kinematic")?;
        Ok((BodyId(*id), load_pose(pose)?))
    })
    .map(Registry::from_sorted)?;
    let chases = &additions.chases;
    ensure_in_order(chases, |chase| chase.0)?;
    saved.state.targets.chases = load_all(chases, |(id, pose, pace)| {
        ensure(
            pace.iter().all(|pace| (0.0..=f64::MAX).contains(pace)),
            "the pace of a body's targets is out of range",
        )?;
        Ok(Chase { id: BodyId(*id), last_target: load_pose(pose)?, pace: *pace })
    })
    .map(Registry::from_sorted)?;
    saved.state.reports.touching = load_pairs(&snapshot.touching, &additions.touching)?;
    additions.departed.iter().for_each(|&(id, data)| saved.state.reports.departed.insert((load_collider_id(id), data)));
    let reports = |&slot: &u32| saved.body_in(slot).is_some_and(|body| body.report_contacts || body.report_impulses);
    saved.state.reports.are_wanted = !saved.state.reports.touching.is_empty() || slots.values().any(reports);
    saved.state.sensors = load_sensors(&snapshot.sensors, &additions)?;
    saved.state.hitboxes = reader.hitboxes(&snapshot.hitboxes, |id| slots.contains_key(&id))?;
    if let Some(caches) = &caches {
        saved.state.history = reader.history(&caches.history, &settings)?;
    }
    Ok(saved)
}

/// The level's bodies keep their slots, so that restoring passes over them. The stored ones fill the gaps, in order.
fn assign_slots<D: Dim>(
    snapshot: &format::Snapshot,
    level: &LevelBodies<D>,
    saved: &mut Checkpoint<D>,
) -> Result<BTreeMap<BodyId, u32>, Error> {
    ensure_in_order(&snapshot.bodies, |body| body.id)?;
    let mut slots: BTreeMap<_, _> = level.iter().map(|(&id, &(slot, _))| (id, slot)).collect();
    let stored = || snapshot.bodies.iter().map(|body| BodyId(body.id));
    for id in snapshot.removed.iter().copied().map(BodyId).chain(stored()) {
        if let Some(slot) = slots.remove(&id) {
            saved.statics.set(slot, None);
        }
    }
    let taken: BTreeSet<_> = slots.values().copied().collect();
    slots.extend(stored().zip((0..).filter(|slot| !taken.contains(slot))));
    saved.slot_count = slots.values().max().map_or(0, |&last| last as usize + 1);
    Ok(slots)
}

fn load_bodies<D: Dim>(
    stored: &[format::Body],
    memories: Option<&[format::Memory]>,
    additions: Option<&[format::BodyAdditions]>,
    reader: &Reader<D>,
    slots: &BTreeMap<BodyId, u32>,
    saved: &mut Checkpoint<D>,
) -> Result<(), Error> {
    ensure(memories.is_none_or(|memories| memories.len() == stored.len()), "the caches do not fit the bodies")?;
    ensure(additions.is_none_or(|additions| additions.len() == stored.len()), "the additions do not fit the bodies")?;
    let seconds = saved.state.context(0).seconds;
    let mut island_numbers = BTreeMap::new();
    for (index, own) in stored.iter().enumerate() {
        let fittings =
            additions.and_then(|all| all[index].fittings).map(|place| reader.fittings(place, own.id)).transpose()?;
        let mut body = load_body(own, shape_at(&reader.shapes, own.shape)?, fittings, saved.state.settings.tolerances)?;
        let slot = slots[&body.id];
        let memory = memories.map(|memories| &memories[index]);
        let complete = |body: &mut Body<D>, contacts: &mut [Contact]| match additions {
            Some(additions) => load_additions(&additions[index], body, contacts),
            None => {
                contacts.iter_mut().for_each(|contact| migrate_contact(contact, seconds));
                Ok(())
            }
        };
        if body.kind == BodyKind::Static {
            complete(&mut body, &mut [])?;
            saved.statics.set(slot, Some(body));
            continue;
        }
        let mut list = &mut saved.state.contacts;
        if let Some(name) = own.island {
            ensure(body.enabled && body.kind == BodyKind::Dynamic, "a sleeping body is not an enabled dynamic one")?;
            let count = island_numbers.len();
            let number = *island_numbers.entry(name).or_insert(count);
            saved.state.sleepers.list.resize_with(island_numbers.len(), SleepingIsland::default);
            saved.state.sleepers.list[number].slots.push(slot);
            body.memory.island = Some(number as u32);
            list = &mut saved.state.sleepers.list[number].contacts;
        }
        let first = list.len() as u32;
        if let Some(memory) = memory {
            load_memory(memory, &mut body)?;
            let is_stepped = body.enabled && body.is_mover();
            ensure(is_stepped || memory.contacts.is_empty(), "a wall or a disabled body has contacts")?;
            for contact in &memory.contacts {
                // A contact with a body that is gone is never followed to it.
                list.push(load_contact(contact, slots.get(&BodyId(contact.other)).copied().unwrap_or(slot))?);
            }
            // No step renews the range of a wall or a disabled body, so it must hold for any list.
            body.memory.contacts = if memory.contacts.is_empty() { 0..0 } else { first..list.len() as u32 };
        }
        complete(&mut body, &mut list[first as usize..])?;
        saved.state.roster.kinematic.extend((body.enabled && body.kind == BodyKind::Kinematic).then_some(slot));
        saved.state.roster.awake.push(slot);
        saved.state.roster.stopped.push(slot);
        saved.movable.push(Movable { slot, character: body.character.take().map(|character| *character), body });
    }
    saved.state.roster.awake_is_tidy = false;
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::d2::{BodyDef, Shape, World};
    use crate::{BodyKind, Checkpoint};

    #[test]
    fn contacts_that_no_step_would_renew_are_refused() {
        let mut world = World::new();
        world.add_bounds([-9.0, 0.0], [9.0, 9.0]).unwrap();
        world.add(BodyDef::dynamic(Shape::ball(0.5).unwrap()).at([0.0, 0.5])).unwrap();
        world.step();
        for (kind, enabled) in [(BodyKind::Dynamic, true), (BodyKind::Dynamic, false), (BodyKind::Kinematic, true)] {
            let (mut forged, level) = (world.save(), Checkpoint::default());
            (forged.movable[0].body.kind, forged.movable[0].body.enabled) = (kind, enabled);
            match Checkpoint::from_snapshot(&forged.to_snapshot(&level), &level) {
                Ok(_) => assert_eq!((kind, enabled), (BodyKind::Dynamic, true)),
                Err(error) => {
                    assert!(error.to_string().contains("has contacts") && (kind, enabled) != (BodyKind::Dynamic, true))
                }
            }
        }
    }
}
