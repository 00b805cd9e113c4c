//! The world: its bodies, and what a game does with it.

mod bulk;
mod characters;
mod colliders;
mod contacts;
mod dim;
mod edit;
mod entry;
mod explosion;
mod filter;
mod hitboxes;
mod joints;
mod moment;
mod query;
mod saving;
mod target;
mod time;

pub use contacts::BodyContact;
pub use dim::Dim;
pub use explosion::{Blast, Explosion};
pub use filter::Filter;
pub use moment::{Moment, Overlapping, Targets};
pub use query::BodyHit;

use crate::base::{BodyId, Error, Event, Settings, StepContext, Tempo, Threads};
use crate::body::{Bodies, Body};

use crate::index::Indexes;
use crate::state::{Access, Ledger, State};
use crate::step::Scratch;
use muro_geometry::IntoVector;
use muro_geometry::raw::check;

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
        copy.access().add_streamed(self.ledger.streamed(&self.bodies));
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
        let state = State { settings, tempo: Tempo::steady(settings.tick_rate), ..State::default() };
        Self { state, bodies: Bodies::default(), indexes, ledger: Ledger::default(), scratch: Scratch::new(threads) }
    }

    /// What happened in the last tick, in time order.
    pub fn events(&self) -> &[Event<D>] {
        &self.state.output.events
    }

    /// The positions at which a body changed direction within the last tick, in order.
    pub fn waypoints(&self, id: BodyId) -> Result<impl Iterator<Item = D::Vector>, Error> {
        self.slot(id).map(|_| self.state.output.corners(id))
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
        hooks: &'w dyn crate::body::Hooks<D>,
    ) -> crate::guard::StepView<'w, D> {
        crate::guard::StepView { context, bodies: &self.bodies, indexes: &self.indexes, drives, hooks }
    }
}
