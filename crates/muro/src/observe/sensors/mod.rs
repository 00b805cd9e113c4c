//! When bodies enter and leave sensors, along their paths.

mod pair;

use pair::{Crossing, Party, SensorPair, Stay, swept_bounds};

use crate::base::lists::reusing_clone;
use crate::base::tolerance::Tolerances;
use crate::base::{BodyId, ColliderId, Event, EventKind, StepContext};
use crate::body::{Bodies, Body};
use crate::guard::{Leg, Stretch, path_bounds};
use crate::index::Indexes;
use crate::motion::StepMotion;
use muro_geometry::raw::Digest;
use muro_geometry::{Aabb, BroadPhase, Dim, Vector};

reusing_clone! {
    /// What sensors remember between steps.
    #[derive(Debug, Default)]
    pub(crate) struct Sensors<D: Dim> {
        /// Each shape that is in a sensor, and that sensor, in order.
pub inside: Vec<[ColliderId; 2]>,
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
        let digest = inside.iter().fold(Digest::NEW.word(inside.len() as u64), with_pair);
        pending.iter().map(|event| &event.colliders).fold(digest, with_pair)
    }
}

/// Adds two colliders to a hash.
pub(crate) fn with_pair(digest: Digest, [first, second]: &[ColliderId; 2]) -> Digest {
    let numbers = u64::from(first.number) << 32 | u64::from(second.number);
    let digest = digest.word(first.body.0).word(second.body.0);
    if numbers == 0 { digest } else { digest.word(numbers) }
}

/// The ids of a shape and a sensor, and their bodies' slots unless the sensor no longer watches it.
type Pair = ([ColliderId; 2], Option<[u32; 2]>);

#[derive(Debug, Default)]
pub(crate) struct SensorScratch<D: Dim> {
    /// The slots of the bodies that move or were changed, with the boxes around their paths.
    active: Vec<(u32, Aabb<D>)>,
    is_active: Vec<bool>,
    pairs: Vec<Pair>,
    inside: Vec<[ColliderId; 2]>,
    stays: Vec<Stay<D>>,
}

/// Lists each shape of the first body with each sensor of the second that watches it.
fn add_pairs<D: Dim>(bodies: &[Body<D>], slots: [u32; 2], pairs: &mut Vec<Pair>) {
    let [body, carrier] = slots.map(|slot| &bodies[slot as usize]);
    for sensor in carrier.makeup().members().filter(|member| member.sensor).map(|member| Party::of(carrier, member)) {
        let watched = body.makeup().members().filter(|&member| Party::of(body, member).is_watched_by(&sensor));
        pairs.extend(watched.map(|member| ([member.id, sensor.member.id], Some(slots))));
    }
}

/// A shape and a sensor, if both still exist and the one is watched by the other.
fn parties<D: Dim>(bodies: &[Body<D>], ids: [ColliderId; 2], slots: [u32; 2]) -> Option<[Party<'_, D>; 2]> {
    let party = |side: usize| {
        let body = &bodies[slots[side] as usize];
        Some(Party::of(body, body.makeup().numbered(ids[side].number)?))
    };
    Some([party(0)?, party(1)?]).filter(|[visitor, sensor]| visitor.is_watched_by(sensor))
}

/// The box around the whole path of a body and its loose sensors.
fn outer_path_bounds<D: Dim>(body: &Body<D>, legs: &[Stretch<D>]) -> Aabb<D> {
    body.makeup().loose().fold(path_bounds(body, legs), |all, (_, shape)| {
        legs.iter().fold(all, |all, Stretch { leg, .. }| all.union(&swept_bounds(shape, leg.start(), leg.motion())))
    })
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
        scratch.list_pairs(context, bodies, motion, indexes, &self.inside);
        for &(ids, slots) in &scratch.pairs {
            let mut inside = self.inside.binary_search(&ids).is_ok();
            let Some((slots, parties)) = slots.and_then(|slots| Some((slots, parties(bodies, ids, slots)?))) else {
                let start =
                    |slot: u32| motion.with_legs(slot, &bodies[slot as usize], |legs| legs[0].leg.start().position);
                let point = bodies.slot(ids[0].body).or(bodies.slot(ids[1].body)).map_or(Vector::ZERO, start);
                events.push(Event::between(EventKind::SensorExit, context.time(0.0), ids, point));
                continue;
            };
            let bodies = slots.map(|slot| &bodies[slot as usize]);
            let mut report = |kind, time, at: &Crossing<D>| events.push(at.event(kind, context.time(time), ids));
            let tolerances = context.tolerances;
            let mut pair = SensorPair { parties, tolerances, inside: &mut inside, stays: &mut scratch.stays };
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
        indexes: &mut Indexes<D>,
        scratch: &mut SensorScratch<D>,
    ) {
        let HandMove { slot, legs, tolerances, now } = way;
        let body = &bodies[slot as usize];
        if indexes.sensors.is_empty() {
            return;
        }
        let bounds = outer_path_bounds(body, legs).grown(tolerances.touch());
        let SensorScratch { pairs, stays, .. } = scratch;
        pairs.clear();
        let mut offer = |slots: [u32; 2], other: u32| {
            if bounds.overlaps(&bodies[other as usize].outer_bounds()) {
                add_pairs(bodies, slots, pairs);
            }
        };
        indexes.sensors.overlapping(&bounds, |other| offer([slot, other], other));
        if body.has_sensors() {
            _ = indexes.sensors.set(slot, bounds);
            indexes.others(bodies).index.overlapping(&bounds, |other| offer([other, slot], other));
        }
        pairs.sort_unstable();
        let first = self.pending.len();
        for (ids, slots) in pairs.iter().filter_map(|&(ids, slots)| Some((ids, slots?))) {
            let Some(parties) = parties(bodies, ids, slots) else { continue };
            let resting = slots.map(|slot| [Stretch::passive(Leg::resting(&bodies[slot as usize]))]);
            let paths = [0, 1].map(|side| if slots[side] == slot { legs } else { &resting[side][..] });
            let place = self.inside.binary_search(&ids);
            let mut inside = place.is_ok();
            let mut pair = SensorPair { parties, tolerances, inside: &mut inside, stays };
            pair.sweep_legs(paths, &mut |kind, along, at| {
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
            let bounds =
                motion.with_legs(slot, body, |legs| outer_path_bounds(body, legs)).grown(context.tolerances.touch());
            if body.enabled && body.has_sensors() {
                _ = index.set(slot, bounds);
            }
            self.active.push((slot, bounds));
        }
        index.refresh();
    }

    /// Lists the pairs in which anything can happen, and carries over the others that were inside.
    fn list_pairs(
        &mut self,
        context: &StepContext<D>,
        bodies: &Bodies<D>,
        motion: StepMotion<D>,
        indexes: &Indexes<D>,
        were_inside: &[[ColliderId; 2]],
    ) {
        let Self { active, is_active, pairs, inside, .. } = self;
        pairs.clear();
        inside.clear();
        for &(slot, ref bounds) in active.iter() {
            indexes.sensors.overlapping(bounds, |sensor| add_pairs(bodies, [slot, sensor], pairs));
            if bodies[slot as usize].has_sensors() {
                // Between them these hold every body that does not move and is not static.
                for index in [&indexes.movers, &indexes.driven, &indexes.sensors] {
                    index.overlapping(bounds, |body| add_pairs(bodies, [body, slot], pairs));
                }
            }
        }
        for (slot, trail) in motion.coasting.trails() {
            let bounds = trail.bounds().grown(context.tolerances.touch());
            indexes.sensors.overlapping(&bounds, |sensor| add_pairs(bodies, [slot, sensor], pairs));
        }
        let moves = |slot: u32| is_active[slot as usize] || motion.coasting.trail(slot).is_some();
        for &ids in were_inside {
            let [body, sensor] = ids.map(|id| bodies.slot(id.body));
            match body.zip(sensor).map(<[u32; 2]>::from).filter(|&slots| parties(bodies, ids, slots).is_some()) {
                Some(slots) if !slots.into_iter().any(moves) => inside.push(ids),
                slots => pairs.push((ids, slots)),
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
    }
}
