//! When bodies enter and leave sensors, along their paths.

mod pair;

use pair::{Crossing, SensorPair, Stay};

use crate::base::lists::reusing_clone;
use crate::base::tolerance::Tolerances;
use crate::base::{BodyId, Event, EventKind, StepContext};
use crate::body::{Bodies, Body, BodyKind};
use crate::guard::{Leg, Stretch, path_bounds};
use crate::index::Indexes;
use crate::motion::StepMotion;
use muro_geometry::raw::Digest;
use muro_geometry::{Aabb, BroadPhase, Dim, Vector};

reusing_clone! {
    /// What sensors remember between steps.
    #[derive(Debug, Default)]
    pub(crate) struct Sensors<D: Dim> {
        /// Each body that is in a sensor, and that sensor, in order.
        pub inside: Vec<[BodyId; 2]>,
        /// The bodies that the game has changed since the last step. Listing more than those changes no result.
        pub changed: Vec<BodyId>,
        /// What characters have crossed since the last step, for the next one's events.
        pub pending: Vec<Event<D>>,
    }
}

impl<D: Dim> Sensors<D> {
    /// For the state hash.
    pub fn digest(&self) -> Digest {
        let Self { inside, pending, changed: _ } = self;
        let with_pair = |digest: Digest, [body, sensor]: &[BodyId; 2]| digest.word(body.0).word(sensor.0);
        let digest = inside.iter().fold(Digest::NEW.word(inside.len() as u64), with_pair);
        pending.iter().map(|event| &event.bodies).fold(digest, with_pair)
    }
}

#[derive(Debug, Default)]
pub(crate) struct SensorScratch<D: Dim> {
    /// The slots of the bodies that move or were changed, with the boxes around their paths.
    active: Vec<(u32, Aabb<D>)>,
    is_active: Vec<bool>,
    /// The ids of a body and a sensor, and their slots unless one is gone.
    pairs: Vec<([BodyId; 2], Option<[u32; 2]>)>,
    inside: Vec<[BodyId; 2]>,
    stays: Vec<Stay<D>>,
}

fn is_watched<D: Dim>(body: &Body<D>, sensor: &Body<D>) -> bool {
    sensor.enabled
        && sensor.is_sensor()
        && body.enabled
        && !body.shapeless
        && body.kind != BodyKind::Static
        && body.id != sensor.id
        && body.may_meet(sensor)
}

impl<D: Dim> Sensors<D> {
    /// Whether no sensor has anything to watch or to report.
    pub fn are_idle(&self, indexes: &Indexes<D>) -> bool {
        indexes.sensors.is_empty() && self.inside.is_empty()
    }

    /// Reports every entry and exit of a step whose paths are made.
    pub fn sweep(
        &mut self,
        context: &StepContext<D>,
        bodies: &Bodies<D>,
        motion: StepMotion<D>,
        indexes: &mut Indexes<D>,
        scratch: &mut SensorScratch<D>,
        events: &mut Vec<Event<D>>,
    ) {
        events.append(&mut self.pending);
        if self.are_idle(indexes) {
            return self.changed.clear();
        }
        let changed = self.changed.drain(..).filter_map(|id| bodies.slot(id));
        scratch.list_active(context, bodies, motion, changed, &mut indexes.sensors);
        scratch.list_pairs(bodies, indexes, &self.inside);
        for &(ids, slots) in &scratch.pairs {
            let mut inside = self.inside.binary_search(&ids).is_ok();
            let Some(slots) = slots else {
                let point = bodies.by_id(ids[0]).or(bodies.by_id(ids[1])).map_or(Vector::ZERO, Body::position);
                events.push(Event::new(EventKind::SensorExit, context.time(0.0), ids, point));
                continue;
            };
            let bodies = slots.map(|slot| &bodies[slot as usize]);
            let mut report = |kind, time, at: &Crossing<D>| events.push(at.event(kind, context.time(time), ids));
            let tolerances = context.tolerances;
            let mut pair = SensorPair { bodies, tolerances, inside: &mut inside, stays: &mut scratch.stays };
            motion.with_legs(slots[0], bodies[0], |own| {
                motion.with_legs(slots[1], bodies[1], |theirs| pair.follow([own, theirs], &mut report));
            });
            scratch.inside.extend(inside.then_some(ids));
        }
        scratch.inside.sort_unstable();
        self.inside.clone_from(&scratch.inside);
        scratch.active.drain(..).for_each(|(slot, _)| scratch.is_active[slot as usize] = false);
    }

    /// The same for a character that is moved at once along `way`. Its events wait for the next step.
    pub fn sweep_move(
        &mut self,
        way: HandMove<D>,
        bodies: &[Body<D>],
        index: &mut BroadPhase<D>,
        scratch: &mut SensorScratch<D>,
    ) {
        let HandMove { slot, legs, tolerances, now } = way;
        let body = &bodies[slot as usize];
        if index.is_empty() {
            return;
        }
        let bounds = path_bounds(body, legs).grown(tolerances.touch());
        if body.is_sensor() {
            _ = index.set(slot, bounds);
        }
        let SensorScratch { pairs, stays, .. } = scratch;
        pairs.clear();
        index.overlapping(&bounds, |other| {
            let sensor = &bodies[other as usize];
            let is_near = is_watched(body, sensor) && bounds.overlaps(&sensor.collider.solid().bounds_at(&sensor.pose));
            pairs.extend(is_near.then_some(([body.id, sensor.id], Some([slot, other]))));
        });
        pairs.sort_unstable();
        let first = self.pending.len();
        for (ids, slots) in pairs.iter().filter_map(|&(ids, slots)| Some((ids, slots?))) {
            let sensor = &bodies[slots[1] as usize];
            let place = self.inside.binary_search(&ids);
            let mut inside = place.is_ok();
            let mut pair = SensorPair { bodies: [body, sensor], tolerances, inside: &mut inside, stays };
            pair.sweep_legs([legs, &[Stretch::passive(Leg::resting(sensor))]], &mut |kind, along, at| {
                let later = self.pending[first..].partition_point(|event| event.time <= along);
                self.pending.insert(first + later, at.event(kind, along, ids));
            });
            match (place, inside) {
                (Ok(index), false) => _ = self.inside.remove(index),
                (Err(index), true) => self.inside.insert(index, ids),
                _ => {}
            }
        }
        self.pending[first..].iter_mut().for_each(|event| event.time = now);
    }
}

/// The way of a character that the game moves between steps.
pub(crate) struct HandMove<'a, D: Dim> {
    pub slot: u32,
    pub legs: &'a [Stretch<D>],
    pub tolerances: Tolerances,
    /// The world's time.
    pub now: f64,
}

impl<D: Dim> SensorScratch<D> {
    /// Finds the bodies that move or were changed, and files the sensors among them by their whole paths.
    fn list_active(
        &mut self,
        context: &StepContext<D>,
        bodies: &[Body<D>],
        motion: StepMotion<D>,
        changed: impl Iterator<Item = u32>,
        index: &mut BroadPhase<D>,
    ) {
        self.is_active.resize(self.is_active.len().max(bodies.len()), false);
        let movers = motion.plans.list.iter().map(|plan| plan.slot);
        for slot in movers.chain(motion.drives.legs().iter().map(|drive| drive.0)).chain(changed) {
            let body = &bodies[slot as usize];
            if std::mem::replace(&mut self.is_active[slot as usize], true) {
                continue;
            }
            let bounds = motion.with_legs(slot, body, |legs| path_bounds(body, legs)).grown(context.tolerances.touch());
            if body.enabled && body.is_sensor() {
                _ = index.set(slot, bounds);
            }
            self.active.push((slot, bounds));
        }
        index.refresh();
    }

    /// Lists the pairs in which anything can happen, and carries over the others that were inside.
    fn list_pairs(&mut self, bodies: &Bodies<D>, indexes: &Indexes<D>, were_inside: &[[BodyId; 2]]) {
        let Self { active, is_active, pairs, inside, .. } = self;
        let watched = |slots: [u32; 2]| {
            let [body, sensor] = slots.map(|slot| &bodies[slot as usize]);
            is_watched(body, sensor).then_some(([body.id, sensor.id], Some(slots)))
        };
        pairs.clear();
        inside.clear();
        for &(slot, ref bounds) in active.iter() {
            indexes.sensors.overlapping(bounds, |sensor| pairs.extend(watched([slot, sensor])));
            if bodies[slot as usize].is_sensor() {
                // Between them these hold every body that does not move and is not static.
                for index in [&indexes.movers, &indexes.driven, &indexes.sensors] {
                    index.overlapping(bounds, |body| pairs.extend(watched([body, slot])));
                }
            }
        }
        for &ids in were_inside {
            let [body, sensor] = ids.map(|id| bodies.slot(id));
            match body.zip(sensor).and_then(|slots| watched(slots.into())) {
                Some((_, Some(slots))) if !slots.iter().any(|&slot| is_active[slot as usize]) => inside.push(ids),
                pair => pairs.push(pair.unwrap_or((ids, None))),
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
    }
}
