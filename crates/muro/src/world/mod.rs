//! The world: its bodies, and what a game does with it.

mod characters;
mod edit;
mod entry;
mod indexes;
mod query;
mod room;

pub(crate) use indexes::Indexes;
pub(crate) use query::padded;
pub use query::{BodyHit, Filter};

use crate::history::History;
use crate::hitbox::Hitboxes;
use crate::state::Ledger;
use crate::step::Scratch;
use crate::step::contacts::Contact;
use crate::step::islands::Islands;
use crate::step::sensors::Sensors;
use crate::step::workers::Workers;
use crate::{Body, BodyId, CharacterHit, Dim, Error, Event, Hooks, IntoVector, Pose, Settings};
use muro_geometry::raw::check;
use std::collections::BTreeMap;

/// Bodies that move in fixed ticks, and never get through a wall.
///
/// ```
/// use muro::d2::{BodyDef, Settings, Shape, World};
///
/// let mut world = World::with_settings(Settings::new().gravity([0.0, 0.0]).units_per_metre(100.0))?;
/// world.add_bounds([0.0, 0.0], [640.0, 480.0])?;
/// let sprite = BodyDef::dynamic(Shape::ball(8.0)?).at([320.0, 240.0]).velocity([9e4, 5e4]).restitution(1.0);
/// let sprite = world.add(sprite)?;
/// for _ in 0..100 {
///     world.step();
///     assert!((7.9..632.1).contains(&world.body(sprite)?.position().x));
/// }
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Debug)]
pub struct World<D: Dim> {
    pub(crate) settings: Settings<D>,
    pub(crate) ticks: u64,
    /// By slot. A removed body stays, disabled, until its slot is used again. No result depends on slots.
    pub(crate) bodies: Vec<Body<D>>,
    pub(crate) slots: BTreeMap<BodyId, u32>,
    pub(crate) free_slots: Vec<u32>,
    /// One more than the highest id so far; `None` once the very last has been used.
    pub(crate) next_id: Option<u64>,
    /// The slots of the awake movers: exactly those, in order of id, if `awake_is_tidy`.
    pub(crate) awake: Vec<u32>,
    pub(crate) awake_is_tidy: bool,
    /// The slots of the enabled kinematic bodies, in order.
    pub(crate) kinematic: Vec<u32>,
    /// Where kinematic bodies are to be after the next tick, in order of id.
    pub(crate) targets: Vec<(BodyId, Pose<D>)>,
    /// The last step's contacts. Each awake body knows its range.
    pub(crate) contacts: Vec<Contact>,
    pub(crate) islands: Islands,
    /// The reported pairs that touch, in order.
    pub(crate) touching: Vec<[BodyId; 2]>,
    /// Some body has asked for contact events.
    pub(crate) any_reports: bool,
    pub(crate) indexes: Indexes<D>,
    pub(crate) events: Vec<Event<D>>,
    /// Where bodies changed direction in the last tick, by id and then in order.
    pub(crate) waypoints: Vec<(BodyId, u32, D::Vector)>,
    /// The slots of bodies that moved in the last tick and may not in the next.
    pub(crate) stopped: Vec<u32>,
    /// The slots of the bodies that may be too deep in a wall at the end of this step.
    pub(crate) loose: Vec<u32>,
    /// What the last character that was moved by hand hit.
    pub(crate) hits: Vec<CharacterHit<D>>,
    /// What characters hit in the last tick, in order for each.
    pub(crate) tick_hits: Vec<(BodyId, CharacterHit<D>)>,
    /// Must be told whenever a body is added or removed, or a static one changes.
    pub(crate) ledger: Ledger<D>,
    pub(crate) sensors: Sensors<D>,
    pub(crate) hitboxes: Hitboxes<D>,
    pub(crate) history: History<D>,
    pub(crate) scratch: Scratch<D>,
}

impl<D: Dim> Default for World<D> {
    fn default() -> Self {
        Self::new()
    }
}

/// The copy shares the level, and has worker threads of its own.
impl<D: Dim> Clone for World<D> {
    fn clone(&self) -> Self {
        let mut copy = Self::with_settings(self.settings).unwrap_or_default();
        copy.restore(&self.save());
        copy
    }
}

impl<D: Dim> World<D> {
    /// An empty world with the default [`Settings`].
    pub fn new() -> Self {
        Self::assemble(Settings::new(), Indexes::default(), Workers::default())
    }

    /// An empty world.
    pub fn with_settings(settings: Settings<D>) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self::assemble(settings, Indexes::new(settings.broad_phase)?, Workers::new(settings.threads)?))
    }

    fn assemble(settings: Settings<D>, indexes: Indexes<D>, workers: Workers<D>) -> Self {
        let mut scratch = Scratch::default();
        scratch.workers = workers;
        Self {
            settings,
            ticks: 0,
            bodies: Vec::new(),
            slots: BTreeMap::new(),
            free_slots: Vec::new(),
            next_id: Some(0),
            awake: Vec::new(),
            awake_is_tidy: true,
            kinematic: Vec::new(),
            targets: Vec::new(),
            contacts: Vec::new(),
            islands: Islands::default(),
            touching: Vec::new(),
            any_reports: false,
            indexes,
            events: Vec::new(),
            waypoints: Vec::new(),
            stopped: Vec::new(),
            loose: Vec::new(),
            hits: Vec::new(),
            tick_hits: Vec::new(),
            ledger: Ledger::default(),
            sensors: Sensors::default(),
            hitboxes: Hitboxes::default(),
            history: History::default(),
            scratch,
        }
    }

    /// Advances by one tick.
    pub fn step(&mut self) {
        self.step_with(&());
    }

    /// Advances by one tick, asking `hooks` about the bodies that have them on.
    pub fn step_with(&mut self, hooks: &dyn Hooks<D>) {
        D::step(self, hooks);
    }

    /// What happened in the last tick, in time order.
    pub fn events(&self) -> &[Event<D>] {
        &self.events
    }

    /// The positions at which a body changed direction within the last tick, in order.
    pub fn waypoints(&self, id: BodyId) -> Result<impl Iterator<Item = D::Vector>, Error> {
        self.slot(id).map(|_| self.waypoints_of(id))
    }

    pub(crate) fn waypoints_of(&self, id: BodyId) -> impl Iterator<Item = D::Vector> {
        let from_first = &self.waypoints[self.waypoints.partition_point(|turn| turn.0 < id)..];
        from_first.iter().take_while(move |turn| turn.0 == id).map(|turn| turn.2)
    }

    /// The body with this id.
    pub fn body(&self, id: BodyId) -> Result<&Body<D>, Error> {
        Ok(&self.bodies[self.slot(id)? as usize])
    }

    /// Every body, in order of id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = &Body<D>> {
        self.slots.values().map(|&slot| &self.bodies[slot as usize])
    }

    /// Its settings, for making another like it.
    pub fn settings(&self) -> Settings<D> {
        self.settings
    }

    /// How many ticks are done.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Seconds since the world began.
    pub fn time(&self) -> f64 {
        self.ticks as f64 / self.settings.tick_rate
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> f64 {
        self.settings.tick_rate
    }

    /// How many of the world's units make a metre.
    pub fn units_per_metre(&self) -> f64 {
        self.settings.tolerances.metre
    }

    /// Gravity.
    pub fn gravity(&self) -> D::Vector {
        self.settings.effective_gravity()
    }

    /// Changes gravity, and wakes every body.
    pub fn set_gravity(&mut self, gravity: impl IntoVector<D::Vector>) -> Result<(), Error> {
        self.settings.gravity = Some(check::finite("gravity", gravity.into_vector())?);
        (0..self.bodies.len() as u32).for_each(|slot| self.wake_slot(slot));
        Ok(())
    }

    #[inline]
    pub(crate) fn slot(&self, id: BodyId) -> Result<u32, Error> {
        // Until bodies are removed or ids chosen, a body's id is its slot.
        if self.bodies.get(id.0 as u32 as usize).is_some_and(|body| body.enabled && body.id == id) {
            return Ok(id.0 as u32);
        }
        self.slots.get(&id).copied().ok_or(Error::NoSuchBody(id))
    }
}
