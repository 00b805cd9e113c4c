//! Saving a world in memory.

use super::statics::Statics;
use crate::history::History;
use crate::hitbox::Hitboxes;
use crate::step::contacts::Contact;
use crate::step::islands::{Island, Islands};
use crate::step::sensors::Sensors;
use crate::{Body, BodyId, Character, CharacterHit, Dim, Event, Pose, Settings, World};

/// A world's whole state at one moment, for [`World::restore`].
///
/// It copies what can move, and shares all shapes and static bodies with the world and with other checkpoints. The
/// default is the state of [`World::new`].
///
/// ```
/// use muro::d2::{BodyDef, Shape, World};
///
/// let mut world = World::new();
/// let ball = world.add(BodyDef::dynamic(Shape::ball(0.5)?))?;
/// let checkpoint = world.save();
/// world.step();
/// let expected = world.state_hash();
///
/// world.remove(ball)?;
/// world.restore(&checkpoint);
/// world.step();
/// assert_eq!(world.state_hash(), expected);
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone)]
pub struct Checkpoint<D: Dim> {
    pub(super) settings: Settings<D>,
    pub(super) ticks: u64,
    pub(super) next_id: Option<u64>,
    /// Every slot that is named here is below this.
    pub(super) slot_count: usize,
    pub(super) statics: Statics<D>,
    /// In order of slot.
    pub(super) movable: Vec<Movable<D>>,
    pub(super) awake: Vec<u32>,
    pub(super) awake_is_tidy: bool,
    pub(super) kinematic: Vec<u32>,
    pub(super) targets: Vec<(BodyId, Pose<D>)>,
    pub(super) contacts: Vec<Contact>,
    pub(super) islands: Islands,
    pub(super) touching: Vec<[BodyId; 2]>,
    pub(super) any_reports: bool,
    pub(super) events: Vec<Event<D>>,
    pub(super) waypoints: Vec<(BodyId, u32, D::Vector)>,
    pub(super) stopped: Vec<u32>,
    pub(super) hits: Vec<CharacterHit<D>>,
    pub(super) tick_hits: Vec<(BodyId, CharacterHit<D>)>,
    pub(super) sensors: Sensors<D>,
    pub(super) hitboxes: Hitboxes<D>,
    pub(super) history: History<D>,
}

/// A body that is not static. Its character is kept beside it, where it needs no box.
#[derive(Clone)]
pub(super) struct Movable<D: Dim> {
    pub slot: u32,
    pub body: Body<D>,
    pub character: Option<Character<D>>,
}

impl<D: Dim> Default for Checkpoint<D> {
    fn default() -> Self {
        Self {
            settings: Settings::new(),
            ticks: 0,
            next_id: Some(0),
            slot_count: 0,
            statics: Statics::Empty,
            movable: Vec::new(),
            awake: Vec::new(),
            awake_is_tidy: true,
            kinematic: Vec::new(),
            targets: Vec::new(),
            contacts: Vec::new(),
            islands: Islands::default(),
            touching: Vec::new(),
            any_reports: false,
            events: Vec::new(),
            waypoints: Vec::new(),
            stopped: Vec::new(),
            hits: Vec::new(),
            tick_hits: Vec::new(),
            sensors: Sensors::default(),
            hitboxes: Hitboxes::default(),
            history: History::default(),
        }
    }
}

impl<D: Dim> std::fmt::Debug for Checkpoint<D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Checkpoint").field("ticks", &self.ticks).finish_non_exhaustive()
    }
}

impl<D: Dim> Checkpoint<D> {
    /// How many ticks were done when it was saved.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub(super) fn body_in(&self, slot: u32) -> Option<&Body<D>> {
        match self.movable.binary_search_by_key(&slot, |movable| movable.slot) {
            Ok(index) => Some(&self.movable[index].body),
            Err(_) => self.statics.get(slot),
        }
    }
}

pub(crate) fn save<D: Dim>(world: &World<D>, saved: &mut Checkpoint<D>) {
    let World {
        settings,
        ticks,
        bodies,
        next_id,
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
        // Restoring keeps these in step with the bodies.
        slots: _,
        free_slots: _,
        indexes: _,
        ledger: _,
        // Nothing in these outlives a step.
        loose: _,
        scratch: _,
    } = world;
    let mut accounts = world.accounts();
    saved.statics = accounts.statics(world).clone();
    saved.movable.clear();
    saved.movable.extend(accounts.movable().iter().map(|&slot| {
        let body = &bodies[slot as usize];
        Movable { slot, body: without_character(body), character: body.character.as_deref().copied() }
    }));
    (saved.settings, saved.ticks, saved.next_id, saved.slot_count) = (*settings, *ticks, *next_id, bodies.len());
    (saved.awake_is_tidy, saved.any_reports) = (*awake_is_tidy, *any_reports);
    saved.awake.clone_from(awake);
    saved.kinematic.clone_from(kinematic);
    saved.targets.clone_from(targets);
    saved.contacts.clone_from(contacts);
    copy_islands(&mut saved.islands, islands);
    saved.touching.clone_from(touching);
    saved.events.clone_from(events);
    saved.waypoints.clone_from(waypoints);
    saved.stopped.clone_from(stopped);
    saved.hits.clone_from(hits);
    saved.tick_hits.clone_from(tick_hits);
    saved.sensors.clone_from(sensors);
    saved.hitboxes.clone_from(hitboxes);
    saved.history.clone_from(history);
}

/// A copy that allocates nothing. A new field that is not `Copy` has to be named here.
#[inline]
pub(super) fn without_character<D: Dim>(body: &Body<D>) -> Body<D> {
    Body {
        collider: body.collider.clone(),
        memory: body.memory.clone(),
        part_materials: body.part_materials.clone(),
        mass_def: body.mass_def.clone(),
        character: None,
        ..*body
    }
}

/// Islands that `to` has to spare become free, and keep their memory.
pub(super) fn copy_islands(to: &mut Islands, Islands { list, free }: &Islands) {
    to.list.resize_with(to.list.len().max(list.len()), Island::default);
    let spare = Island::default();
    for (copy, Island { slots, contacts }) in to.list.iter_mut().zip(list.iter().chain(std::iter::repeat(&spare))) {
        copy.slots.clone_from(slots);
        copy.contacts.clone_from(contacts);
    }
    to.free.clear();
    to.free.extend((list.len() as u32..to.list.len() as u32).rev().chain(free.iter().copied()));
}
