//! What each joint has been through in a step. A meeting can take its bodies back to any moment, so every round is kept.

use muro_geometry::{Dim, Vector};

use crate::base::{Event, EventKind, JointId, StepContext, Twist};
use crate::joint::{Forces, Joints};
use crate::solver::Coupling;
use crate::state::Access;

const NONE: u32 = u32::MAX;

/// A joint after one round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record<D: Dim> {
    /// Its place among the world's joints.
    pub index: u32,
    /// When the round began, and until when its motors have acted.
    pub from: f64,
    pub driven_until: f64,
    pub twist: f64,
    pub forces: Forces,
    pub borne: Twist<D>,
    pub is_broken: bool,
}

impl<D: Dim> Record<D> {
    pub fn of(coupling: &Coupling<D>, from: f64, driven_until: f64) -> Self {
        let &Coupling { index, twist, forces, borne, .. } = coupling;
        Self { index, from, driven_until, twist, forces, borne, is_broken: false }
    }
}

#[derive(Debug, Default)]
pub(super) struct Journal<D: Dim> {
    /// Each with the place of its joint's record before.
    records: Vec<(Record<D>, u32)>,
    /// By joint: the place of its last record.
    latest: Vec<u32>,
    /// The joints that have any.
    touched: Vec<u32>,
    broken: Vec<JointId>,
}

impl<D: Dim> Journal<D> {
    pub fn clear(&mut self, joints: &Joints<D>) {
        self.touched.drain(..).for_each(|index| self.latest[index as usize] = NONE);
        self.records.clear();
        self.latest.resize(joints.list.len(), NONE);
    }

    pub fn add(&mut self, record: Record<D>) {
        let before = std::mem::replace(&mut self.latest[record.index as usize], self.records.len() as u32);
        self.touched.extend((before == NONE).then_some(record.index));
        self.records.push((record, before));
    }

    /// Forgets what a joint did after `time`, and brings its coupling to that moment. Returns until when its motors have acted,
    /// or `None` if it is broken by then.
    pub fn rewind(&mut self, coupling: &mut Coupling<D>, time: f64) -> Option<f64> {
        let latest = &mut self.latest[coupling.index as usize];
        while let Some(&(record, before)) = self.records.get(*latest as usize) {
            if record.from <= time {
                (coupling.twist, coupling.forces, coupling.borne) = (record.twist, record.forces, record.borne);
                return (!record.is_broken).then_some(record.driven_until);
            }
            *latest = before;
        }
        Some(time)
    }

    pub fn commit(&mut self, context: &StepContext<D>, access: &mut Access<D>) {
        self.touched.sort_unstable();
        self.touched.dedup();
        for &index in &self.touched {
            let Some((record, _)) = self.records.get(self.latest[index as usize] as usize) else { continue };
            let joint = &mut access.state.joints.list[index as usize];
            let [Some(first), Some(second)] = joint.bodies.map(|id| access.bodies.by_id(id)) else { continue };
            let frames = joint.frames_at([&first.pose, &second.pose]);
            joint.positions = frames.positions(record.twist);
            joint.forces = record.forces;
            joint.reaction = record.borne * (1.0 / context.seconds);
            let movers = || [first, second].into_iter().filter(|body| body.is_mover()).map(|body| &body.form);
            let reach = movers().map(|own| own.extent).fold(0.0, f64::max);
            let gap = joint
                .rules
                .errors::<D>(&joint.positions, reach)
                .into_iter()
                .fold(0.0, |most, error| error.abs().max(most));
            let event = |kind, time| Event::new(kind, context.time(time), joint.bodies, frames.0[1].position);
            if record.is_broken {
                let event = event(EventKind::JointBreak { joint: joint.id, user_data: joint.user_data }, record.from);
                access.state.output.events.push(Event { impulse: record.borne.linear.length(), ..event });
                self.broken.push(joint.id);
            } else if gap > context.tolerances.skin(reach) {
                access.state.output.events.push(event(EventKind::JointStrain { joint: joint.id, gap }, 1.0));
            }
        }
        self.broken.drain(..).for_each(|id| access.untie(id));
    }
}
