//! The changes to a body that every layer's state has to learn of.

use muro_geometry::Dim;

use super::State;
use super::ledger::Ledger;
use crate::base::{BodyId, JointId, Twist};
use crate::body::{Bodies, Body, BodyKind, Tie};
use crate::index::Indexes;
use crate::island::Sleep;
use crate::joint::{Joint, Joints};

/// What others need to know of a body that comes, goes or changes.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    id: BodyId,
    kind: BodyKind,
    has_sensors: bool,
    streamed: bool,
}

impl Change {
    pub fn of<D: Dim>(body: &Body<D>) -> Self {
        Self { id: body.id, kind: body.kind, has_sensors: body.has_sensors(), streamed: body.streamed }
    }
}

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
        self.sleep_and_joints().0
    }

    pub fn sleep_and_joints(&mut self) -> (Sleep<'_, D>, &Joints<D>) {
        let State { settings, roster, contacts, sleepers, joints, .. } = self.state;
        let tolerances = settings.tolerances;
        (Sleep { tolerances, bodies: self.bodies, roster, indexes: self.indexes, contacts, sleepers }, joints)
    }

    /// Puts a joint between the bodies in `slots`, in the place of any with its id.
    pub fn tie(&mut self, joint: Joint<D>, slots: [u32; 2]) {
        for (slot, tie) in slots.into_iter().zip(joint.ties(slots)) {
            self.retie(slot, joint.id, Some(tie));
        }
        self.state.joints.insert(joint);
    }

    /// Removes a joint, if there is one of this id.
    pub fn untie(&mut self, id: JointId) {
        let Some(&Joint { bodies, .. }) = self.state.joints.get(id) else { return };
        self.state.joints.list.remove(id);
        for body in bodies {
            self.bodies.slot(body).into_iter().for_each(|slot| self.retie(slot, id, None));
        }
    }

    fn retie(&mut self, slot: u32, joint: JointId, tie: Option<Tie>) {
        self.sleep().wake(slot);
        let old = self.bodies[slot as usize].ties().iter().find(|old| old.joint == joint).copied();
        if old == tie {
            return;
        }
        let was_let_in = old.is_some_and(|old| old.spares && !self.bodies[old.other_slot as usize].is_mover());
        let body = &mut self.bodies[slot as usize];
        body.set_tie(joint, tie);
        if body.is_mover() {
            body.memory.edited = true;
            body.memory.near_walls = true;
            // The joint may have let it into its wall.
            body.memory.overlaps_wall |= was_let_in;
        }
        self.ledger.changed(slot);
    }

    /// Tells sensors and the history that a body is about to be added, removed or changed other than by a step.
    pub fn announce_change(&mut self, change: Change) {
        let Change { id, kind, has_sensors, streamed } = change;
        if has_sensors || (kind != BodyKind::Static && !self.indexes.sensors.is_empty()) {
            self.state.sensors.changed.push(id);
        }
        if !streamed {
            self.state.history.note_change(id, kind, self.state.ticks, self.bodies);
        }
    }

    /// Keeps the user data of a body that is about to be removed or to lose colliders, for the events that this will cause.
    pub fn note_departure(&mut self, slot: u32) {
        let State { reports, sensors, .. } = self.state;
        if !(reports.touching.is_empty() && sensors.inside.is_empty() && sensors.pending.is_empty()) {
            reports.departed.note(&self.bodies[slot as usize]);
        }
    }

    /// Puts a body that has been admitted in the place of the one with its id, or else in a new one.
    pub fn install(&mut self, mut body: Body<D>) {
        self.announce_change(Change::of(&body));
        body.previous = *body.pose;
        body.trails = None;
        body.memory.edited = true;
        body.memory.near_walls = true;
        self.state.reports.are_wanted |= body.report_contacts || body.report_impulses;
        let slot = self.bodies.insert(body);
        let body = &self.bodies[slot as usize];
        self.indexes.refile(slot, body);
        self.ledger.changed(slot);
        self.state.roster.enlist(slot, body);
        self.sleep().disturb_unless_streamed(slot);
    }

    /// Takes a body out of play where it stands.
    pub fn disable(&mut self, slot: u32) {
        let id = self.bodies[slot as usize].id;
        self.announce_change(Change { has_sensors: false, ..Change::of(&self.bodies[slot as usize]) });
        self.sleep().disturb_unless_streamed(slot);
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
