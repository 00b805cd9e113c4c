//! What becomes of the streamed bodies, which no checkpoint holds, when a world is restored.

use super::access::Access;
use super::checkpoint::Checkpoint;
use super::ledger::Ledger;
use crate::body::{Bodies, Body};
use crate::guard::{Entrant, Entry};
use muro_geometry::Dim;

impl<D: Dim> Ledger<D> {
    /// Copies of the streamed bodies.
    pub fn streamed(&self, bodies: &Bodies<D>) -> Vec<Body<D>> {
        self.accounts(bodies).streamed().map(|slot| bodies[slot as usize].clone()).collect()
    }
}

impl<D: Dim> Access<'_, D> {
    /// Adds streamed bodies to a world that has just been restored, unless their ids are taken.
    pub fn add_streamed(&mut self, bodies: Vec<Body<D>>) {
        for body in bodies {
            if self.bodies.slot(body.id).is_none() {
                let slot = self.bodies.insert(body);
                self.indexes.refile(slot, &self.bodies[slot as usize]);
                self.ledger.changed(slot);
            }
        }
        self.indexes.fixed.refresh();
    }

    /// Gives new slots to the `evicted`. If other bodies were streamed in when the checkpoint was saved, its state is then told
    /// of these.
    pub(super) fn rejoin_streamed(&mut self, evicted: Vec<Body<D>>, saved: &Checkpoint<D>) {
        self.add_streamed(evicted);
        let accounts = self.ledger.accounts(self.bodies);
        if saved.streamed_sum == Some(accounts.streamed_sum()) || accounts.streamed().next().is_none() {
            return;
        }
        let context = &self.state.context(0);
        for slot in accounts.streamed() {
            let body = &self.bodies[slot as usize];
            self.state.reports.are_wanted |= body.report_contacts || body.report_impulses;
            self.state.sensors.changed.extend(body.has_sensors().then_some(body.id));
            // Entering by force marks what is in it.
            _ = Entrant::copy_of(body).admit(Entry::Forced, context, self.bodies, self.indexes);
        }
    }
}
