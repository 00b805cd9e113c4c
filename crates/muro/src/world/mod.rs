//! The world: its bodies, and what a game does with it.

mod characters;
mod dim;
mod edit;
mod entry;
mod hitboxes;
mod joints;
mod moment;
mod query;
mod saving;

pub use dim::Dim;
pub use moment::{Moment, Overlapping, Targets};
pub use query::{BodyHit, Filter};

use crate::base::{BodyId, Error, Event, Settings, StepContext, Threads};
use crate::body::{Bodies, Body, Hooks};
use crate::contact::widen;
use crate::index::Indexes;
use crate::state::{Access, Ledger, State};
use crate::step::Scratch;
use muro_geometry::raw::check;
use muro_geometry::{IntoVector, Vector};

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
    pub(crate) state: State<D>,
    pub(crate) bodies: Bodies<D>,
    indexes: Indexes<D>,
    ledger: Ledger<D>,
    scratch: Scratch<D>,
}

impl<D: Dim> Default for World<D> {
    fn default() -> Self {
        Self::new()
    }
}

/// The copy shares the level, and has worker threads of its own.
impl<D: Dim> Clone for World<D> {
    fn clone(&self) -> Self {
        let mut copy = Self::with_settings(self.state.settings).unwrap_or_default();
        copy.restore(&self.save());
        copy
    }
}

impl<D: Dim> World<D> {
    /// An empty world with the default [`Settings`].
    pub fn new() -> Self {
        Self::assemble(Settings::new(), Indexes::default(), Threads::default())
    }

    /// An empty world.
    pub fn with_settings(settings: Settings<D>) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self::assemble(settings, Indexes::new(settings.broad_phase)?, Threads::new(settings.threads)?))
    }

    fn assemble(settings: Settings<D>, indexes: Indexes<D>, threads: Threads) -> Self {
        let state = State { settings, ..State::default() };
        Self { state, bodies: Bodies::default(), indexes, ledger: Ledger::default(), scratch: Scratch::new(threads) }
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
        &self.state.output.events
    }

    /// The positions at which a body changed direction within the last tick, in order.
    pub fn waypoints(&self, id: BodyId) -> Result<impl Iterator<Item = D::Vector>, Error> {
        self.slot(id).map(|_| self.state.output.waypoints(id))
    }

    /// The body with this id.
    pub fn body(&self, id: BodyId) -> Result<&Body<D>, Error> {
        Ok(&self.bodies[self.slot(id)? as usize])
    }

    /// Every body, in order of id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = &Body<D>> {
        self.bodies.in_order()
    }

    /// Its settings, for making another like it.
    pub fn settings(&self) -> Settings<D> {
        self.state.settings
    }

    /// How many ticks are done.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// Seconds since the world began.
    pub fn time(&self) -> f64 {
        self.state.time()
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> f64 {
        self.state.settings.tick_rate
    }

    /// How many of the world's units make a metre.
    pub fn units_per_metre(&self) -> f64 {
        self.state.settings.tolerances.metre
    }

    /// Gravity.
    pub fn gravity(&self) -> D::Vector {
        self.state.settings.effective_gravity()
    }

    /// Changes gravity, and wakes every body.
    pub fn set_gravity(&mut self, gravity: impl IntoVector<D::Vector>) -> Result<(), Error> {
        self.state.settings.gravity = Some(check::finite("gravity", gravity.into_vector())?);
        (0..self.bodies.len() as u32).for_each(|slot| self.access().sleep().wake(slot));
        Ok(())
    }

    /// The force with which dynamic bodies and characters pressed on a body in the last step, also if they have fallen asleep since. It
    /// is what a pressure plate or a scale reads. A blow that bounces off is not in it: see
    /// [`report_impulses`](crate::BodyDef::report_impulses).
    ///
    /// ```
    /// use muro::d2::{BodyDef, Shape, World};
    ///
    /// let mut world = World::new();
    /// let plate = world.add(BodyDef::fixed(Shape::aabb([-1.0, -0.1], [1.0, 0.0])?))?;
    /// let load = world.add(BodyDef::dynamic(Shape::cuboid([1.0, 1.0])?).at([0.0, 0.5]).mass(20.0))?;
    /// (0..120).for_each(|_| world.step());
    /// assert!(world.body(load)?.is_sleeping());
    /// assert!((world.load_on(plate)?.y + 20.0 * 9.81).abs() < 0.01);
    /// # Ok::<(), muro::Error>(())
    /// ```
    #[doc(alias("contact_force", "weight"))]
    pub fn load_on(&self, id: BodyId) -> Result<D::Vector, Error> {
        let body = self.body(id)?;
        let mut owners = vec![body];
        let reach = body.bounds().grown(2.0 * self.state.settings.tolerances.skin(f64::INFINITY));
        self.indexes.others(&self.bodies).index.overlapping(&reach, |slot| owners.push(&self.bodies[slot as usize]));
        owners.sort_unstable_by_key(|owner| owner.id);
        owners.dedup_by_key(|owner| owner.id);
        let is_mover = |id: BodyId| self.bodies.by_id(id).is_some_and(|other| other.enabled && other.is_mover());
        let mut impulse = D::Vector::ZERO;
        for owner in owners {
            // The solver leaves a character alone that touches nothing awake.
            if let Some(character) = owner.character().filter(|_| !owner.memory.crowded && owner.is_solid())
                && character.ground().is_some_and(|ground| ground.body == id)
            {
                impulse +=
                    character.fall(&self.context(), owner, Vector::ZERO) * (owner.mass() * self.context().seconds);
            }
            for contact in self.state.sleepers.contacts_of(owner, &self.state.contacts) {
                let on_other = widen::<D>(contact.normal * contact.total_normal_impulse + contact.friction_impulse);
                if contact.other == id && is_mover(owner.id) {
                    impulse += on_other;
                } else if owner.id == id && is_mover(contact.other) {
                    impulse -= on_other;
                }
            }
        }
        Ok(impulse / self.state.settings.step_time())
    }

    /// The bodies that are in a sensor, in order of id: those that have entered it and not yet left.
    pub fn bodies_in_sensor(&self, sensor: BodyId) -> Result<impl Iterator<Item = BodyId>, Error> {
        if !self.body(sensor)?.is_sensor() {
            return Err(Error::WrongKind { body: sensor, needed: "a sensor" });
        }
        Ok(self.state.sensors.inside.iter().filter(move |pair| pair[1] == sensor).map(|pair| pair[0]))
    }

    #[inline]
    fn slot(&self, id: BodyId) -> Result<u32, Error> {
        self.bodies.slot(id).ok_or(Error::NoSuchBody(id))
    }

    /// The constants for work between steps.
    pub(crate) fn context(&self) -> StepContext<D> {
        self.state.context(0)
    }

    fn split(&mut self) -> (Access<'_, D>, &mut Scratch<D>) {
        let Self { state, bodies, indexes, ledger, scratch } = self;
        (Access { state, bodies, indexes, ledger }, scratch)
    }

    fn access(&mut self) -> Access<'_, D> {
        self.split().0
    }

    #[cfg(test)]
    pub(crate) fn view<'w>(
        &'w self,
        context: &'w StepContext<D>,
        drives: &'w crate::guard::Drives<D>,
        hooks: &'w dyn Hooks<D>,
    ) -> crate::guard::StepView<'w, D> {
        crate::guard::StepView { context, bodies: &self.bodies, indexes: &self.indexes, drives, hooks }
    }
}
