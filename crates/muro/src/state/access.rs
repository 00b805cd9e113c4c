//! The changes to a body that every layer's state has to learn of.

use super::State;
use super::ledger::Ledger;
use crate::base::{BodyId, Twist};
use crate::body::{Bodies, Body, BodyKind};
use crate::index::Indexes;
use crate::island::Sleep;
use muro_geometry::Dim;

/// The right to change all that a world keeps.
pub(crate) struct Access<'a, D: Dim> {
    pub state: &'a mut State<D>,
    pub bodies: &'a mut Bodies<D>,
    pub indexes: &'a mut Indexes<D>,
    /// Must be told whenever a body is added or removed, or a static one changes.
    pub ledger: &'a mut Ledger<D>,
}

impl<D: Dim> Access<'_, D> {
    pub fn sleep(&mut self) -> Sleep<'_, D> {
        let State { settings, roster, contacts, sleepers, .. } = self.state;
        let tolerances = settings.tolerances;
        Sleep { tolerances, bodies: self.bodies, roster, indexes: self.indexes, contacts, sleepers }
    }

    /// Tells sensors and the history that a body is about to be added, removed or changed other than by a step.
    pub fn announce_change(&mut self, id: BodyId, kind: BodyKind, is_sensor: bool) {
        if is_sensor || (kind != BodyKind::Static && !self.indexes.sensors.is_empty()) {
            self.state.sensors.changed.push(id);
        }
        self.state.history.note_change(id, kind, self.state.ticks, self.bodies);
    }

    /// Puts a body that has been admitted in the place of the one with its id, or else in a new one.
    pub fn install(&mut self, mut body: Body<D>) {
        body.previous = *body.pose;
        body.memory.edited = true;
        body.memory.near_walls = true;
        self.state.reports.are_wanted |= body.report_contacts || body.report_impulses;
        let slot = self.bodies.insert(body);
        let body = &self.bodies[slot as usize];
        self.indexes.refile(slot, body);
        self.ledger.changed(slot);
        self.state.roster.enlist(slot, body);
        self.sleep().disturb(slot);
    }

    /// Takes a body out of play where it stands.
    pub fn disable(&mut self, slot: u32) {
        let Body { id, kind, .. } = self.bodies[slot as usize];
        self.announce_change(id, kind, false);
        self.sleep().disturb(slot);
        let body = &mut self.bodies[slot as usize];
        body.enabled = false;
        body.memory.contacts = 0..0;
        body.applied_acceleration = Twist::ZERO;
        self.indexes.refile(slot, body);
        self.ledger.changed(slot);
        self.state.roster.discharge(slot, body);
        self.state.targets.remove(id);
    }
}
