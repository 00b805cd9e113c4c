//! A world's whole state: kept, hashed, saved and restored.
//!
//! [`State`] is the one list of what a world remembers besides its bodies. A checkpoint holds a copy of it, so a new
//! field is saved and restored with no further code. The hash and the snapshot take it apart without `..`, so that a
//! new field does not compile until it has been given a place in both. State goes by id; slots, contact ranges and
//! island numbers are only addresses.

mod access;
mod checkpoint;
mod hash;
mod ledger;
mod restore;
#[cfg(feature = "snapshot")]
pub(crate) mod snapshot;
mod statics;
mod streaming;

use muro_geometry::Dim;

use crate::base::lists::reusing_clone;
use crate::base::{Settings, StepContext, Tempo};
use crate::body::{Bodies, Roster};
use crate::contact::Contact;
use crate::guard::DriveTargets;
use crate::island::Sleepers;
use crate::joint::Joints;
use crate::observe::{FramePool, History, Hitboxes, Output, Present, Reports, Sensors};
pub(crate) use access::{Access, Change};
pub use checkpoint::Checkpoint;
pub(crate) use hash::hash_state;
pub(crate) use ledger::Ledger;

reusing_clone! {
    /// What each layer keeps from one step to the next, besides the bodies.
    #[derive(Debug, Default)]
    pub(crate) struct State<D: Dim> {
        pub settings: Settings<D>,
        pub ticks: u64,
pub tempo: Tempo,
        pub roster: Roster,
        pub targets: DriveTargets<D>,
        /// The last step's contacts. Each awake body knows its range.
        pub contacts: Vec<Contact>,
        pub sleepers: Sleepers,
        pub joints: Joints<D>,
        pub reports: Reports,
        pub sensors: Sensors<D>,
        pub hitboxes: Hitboxes<D>,
        pub history: History<D>,
        pub output: Output<D>,
    }
}

impl<D: Dim> State<D> {
    /// The constants of one of the next tick's steps.
    pub fn context(&self, substep: u32) -> StepContext<D> {
        StepContext::new(&self.settings, self.tempo, self.ticks, substep)
    }

    /// Seconds since the world began.
    pub fn time(&self) -> f64 {
        self.tempo.time(self.ticks)
    }

    /// Has the ticks from now on last one over `rate` seconds, and converts what is kept by the tick.
    pub fn retime(&mut self, rate: f64) {
        let old = self.tempo.rate;
        if rate == old {
            return;
        }
        self.tempo = self.tempo.changed(rate, self.ticks);
        let growth = old / rate;
        let asleep = self.sleepers.list.iter_mut().flat_map(|island| &mut island.contacts);
        self.contacts.iter_mut().chain(asleep).for_each(|contact| contact.scale_impulses(growth as f32));
        self.targets.chases.tidy().iter_mut().for_each(|chase| chase.pace = chase.pace.map(|pace| pace * growth));
        self.hitboxes.list.tidy().iter_mut().for_each(|own| own.retime(self.ticks, [old, rate]));
    }

    /// Adds the present to the history, if one is kept.
    pub fn record(&mut self, bodies: &Bodies<D>, pool: &mut FramePool<D>) {
        let present = Present { tick: self.ticks, rate: self.tempo.rate, bodies, hitboxes: &self.hitboxes };
        self.history.record(present, self.settings.history, pool);
    }
}
