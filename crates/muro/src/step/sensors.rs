//! When bodies enter and leave sensors, along their paths.

use super::path::{self, Stretch};
use super::{Env, Scratch};
use crate::guard::Leg;
use crate::tolerance::Tolerances;
use crate::{Aabb, Body, BodyId, BodyKind, Dim, Event, EventKind, Pose, Vector, World};
use muro_geometry::raw::{
    Digest, GO_ON, Motion, Moving, Probe, QUERY_BUDGET, first_touch, probe_of, search_moving, separation, touch_point,
};

/// How often one piece may enter another within one leg. Only a spin of as many turns needs more.
const MOST_STAYS: u32 = 1024;
/// An overlap is never checked in shorter parts of a leg than this, however fast the pieces turn.
const SHORTEST_CHECK: f64 = 1.0 / 4096.0;
/// The share of a leg to which an exit is narrowed down.
const EXIT_PRECISION: f64 = 1e-10;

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

impl<D: Dim> Sensors<D> {
    /// For the state hash.
    pub fn digest(&self) -> Digest {
        let Self { inside, pending, changed: _ } = self;
        let with_pair = |digest: Digest, [body, sensor]: &[BodyId; 2]| digest.word(body.0).word(sensor.0);
        let digest = inside.iter().fold(Digest::NEW.word(inside.len() as u64), with_pair);
        pending.iter().map(|event| &event.bodies).fold(digest, with_pair)
    }
}

impl<D: Dim> Clone for Sensors<D> {
    fn clone(&self) -> Self {
        Self { inside: self.inside.clone(), changed: self.changed.clone(), pending: self.pending.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.inside.clone_from(&source.inside);
        self.changed.clone_from(&source.changed);
        self.pending.clone_from(&source.pending);
    }
}

#[derive(Debug, Default)]
pub(crate) struct Watch<D: Dim> {
    /// The slots of the bodies that move or were changed, with the boxes around their paths.
    active: Vec<(u32, Aabb<D>)>,
    is_active: Vec<bool>,
    /// The ids of a body and a sensor, and their slots unless one is gone.
    pairs: Vec<([BodyId; 2], Option<[u32; 2]>)>,
    inside: Vec<[BodyId; 2]>,
    stays: Vec<Stay<D>>,
}

/// A time for which two pieces overlap, in fractions of a leg.
#[derive(Clone, Copy, Debug)]
struct Stay<D: Dim> {
    parts: [u64; 2],
    enter: Crossing<D>,
    /// `None` if it outlasts the leg.
    exit: Option<Crossing<D>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Crossing<D: Dim> {
    fraction: f64,
    point: D::Vector,
    normal: D::Vector,
}

impl<D: Dim> Crossing<D> {
    fn at(a: &Moving<D>, b: &Moving<D>, fraction: f64) -> Self {
        let (a, b) = (a.at(fraction), b.at(fraction));
        let apart = separation(&a, &b);
        Self { fraction, point: touch_point(&a, &b, &apart), normal: apart.normal }
    }

    /// For a pair that is apart without having been seen to part.
    fn jump(point: D::Vector) -> Self {
        Self { point, ..Self::default() }
    }

    fn event(&self, kind: EventKind, time: f64, ids: [BodyId; 2]) -> Event<D> {
        Event { normal: self.normal, ..Event::new(kind, time, ids, self.point) }
    }
}

fn is_watched<D: Dim>(body: &Body<D>, sensor: &Body<D>) -> bool {
    sensor.enabled
        && sensor.is_sensor()
        && body.enabled
        && !body.shapeless
        && body.kind != BodyKind::Static
        && body.id != sensor.id
        && body.layers.accepts(sensor.layers)
}

/// Reports every entry and exit of a step whose paths are made.
pub(super) fn sweep<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    world.events.append(&mut world.sensors.pending);
    if world.indexes.sensors.is_empty() && world.sensors.inside.is_empty() {
        world.sensors.changed.clear();
        return;
    }
    let mut watch = std::mem::take(&mut world.scratch.watch);
    list_active(world, env, &mut watch);
    list_pairs(world, &mut watch);
    for &(ids, slots) in &watch.pairs {
        let mut inside = world.sensors.inside.binary_search(&ids).is_ok();
        let Some(slots) = slots else {
            let point = world.slots.get(&ids[0]).or(world.slots.get(&ids[1]));
            let point = point.map_or(Vector::ZERO, |&slot| world.bodies[slot as usize].pose.position);
            world.events.push(Event::new(EventKind::SensorExit, env.time(0.0), ids, point));
            continue;
        };
        let (scratch, bodies) = (&world.scratch, slots.map(|slot| &world.bodies[slot as usize]));
        let mut report = |kind, time, at: &Crossing<D>| world.events.push(at.event(kind, env.time(time), ids));
        let mut pair = Pair { bodies, tolerances: env.tolerances, inside: &mut inside, stays: &mut watch.stays };
        scratch.with_legs(slots[0], bodies[0], |own| {
            scratch.with_legs(slots[1], bodies[1], |theirs| pair.follow([own, theirs], &mut report));
        });
        watch.inside.extend(inside.then_some(ids));
    }
    watch.inside.sort_unstable();
    world.sensors.inside.clone_from(&watch.inside);
    watch.active.drain(..).for_each(|(slot, _)| watch.is_active[slot as usize] = false);
    world.scratch.watch = watch;
}

/// Finds the bodies that move or were changed, and files the sensors among them by their whole paths.
fn list_active<D: Dim>(world: &mut World<D>, env: &Env<D>, watch: &mut Watch<D>) {
    let scratch @ Scratch { plans, drives, .. } = &world.scratch;
    watch.is_active.resize(watch.is_active.len().max(world.bodies.len()), false);
    let moving = plans.list.iter().map(|plan| plan.slot).chain(drives.legs.iter().map(|drive| drive.0));
    let changed = world.sensors.changed.drain(..).filter_map(|id| world.slots.get(&id).copied());
    for slot in moving.chain(changed) {
        let body = &world.bodies[slot as usize];
        if std::mem::replace(&mut watch.is_active[slot as usize], true) {
            continue;
        }
        let bounds = scratch.with_legs(slot, body, |legs| path::bounds(body, legs)).grown(env.tolerances.touch());
        if body.enabled && body.is_sensor() {
            _ = world.indexes.sensors.set(slot, bounds);
        }
        watch.active.push((slot, bounds));
    }
    world.indexes.sensors.refresh();
}

/// Lists the pairs in which anything can happen, and carries over the others that are inside.
fn list_pairs<D: Dim>(world: &World<D>, watch: &mut Watch<D>) {
    let Watch { active, is_active, pairs, inside, .. } = watch;
    let watched = |slots: [u32; 2]| {
        let [body, sensor] = slots.map(|slot| &world.bodies[slot as usize]);
        is_watched(body, sensor).then_some(([body.id, sensor.id], Some(slots)))
    };
    pairs.clear();
    inside.clear();
    for &(slot, ref bounds) in active.iter() {
        world.indexes.sensors.overlapping(bounds, |sensor| pairs.extend(watched([slot, sensor])));
        if world.bodies[slot as usize].is_sensor() {
            // Between them these hold every body that does not move and is not static.
            for index in [&world.indexes.movers, &world.indexes.driven, &world.indexes.sensors] {
                index.overlapping(bounds, |body| pairs.extend(watched([body, slot])));
            }
        }
    }
    for &ids in &world.sensors.inside {
        let [body, sensor] = ids.map(|id| world.slots.get(&id).copied());
        match body.zip(sensor).and_then(|slots| watched(slots.into())) {
            Some((_, Some(slots))) if !slots.iter().any(|&slot| is_active[slot as usize]) => inside.push(ids),
            pair => pairs.push(pair.unwrap_or((ids, None))),
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
}

/// The same for a character that was moved at once, along the path that the leading worker holds.
pub(crate) fn sweep_move<D: Dim>(world: &mut World<D>, slot: u32) {
    let (body, now) = (&world.bodies[slot as usize], world.time());
    let (legs, tolerances) = (&world.scratch.workers.lead().paths.stretches[..], world.settings.tolerances);
    if world.indexes.sensors.is_empty() || legs.is_empty() {
        return;
    }
    let bounds = path::bounds(body, legs).grown(tolerances.touch());
    if body.is_sensor() {
        _ = world.indexes.sensors.set(slot, bounds);
    }
    let (Watch { pairs, stays, .. }, Sensors { inside: all, pending, .. }) =
        (&mut world.scratch.watch, &mut world.sensors);
    pairs.clear();
    world.indexes.sensors.overlapping(&bounds, |other| {
        let sensor = &world.bodies[other as usize];
        let is_near = is_watched(body, sensor) && bounds.overlaps(&sensor.collider.solid().bounds_at(&sensor.pose));
        pairs.extend(is_near.then_some(([body.id, sensor.id], Some([slot, other]))));
    });
    pairs.sort_unstable();
    let first = pending.len();
    for (ids, slots) in pairs.iter().filter_map(|&(ids, slots)| Some((ids, slots?))) {
        let (sensor, place) = (&world.bodies[slots[1] as usize], all.binary_search(&ids));
        let (mut inside, resting) = (place.is_ok(), [Stretch::passive(Leg::resting(sensor))]);
        let mut pair = Pair { bodies: [body, sensor], tolerances, inside: &mut inside, stays };
        pair.sweep_legs([legs, &resting], &mut |kind, along, at| {
            let later = pending[first..].partition_point(|event| event.time <= along);
            pending.insert(first + later, at.event(kind, along, ids));
        });
        match (place, inside) {
            (Ok(index), false) => _ = all.remove(index),
            (Err(index), true) => all.insert(index, ids),
            _ => {}
        }
    }
    pending[first..].iter_mut().for_each(|event| event.time = now);
}

/// Takes an entry or exit, with the step's fraction at which it happens.
type Report<'r, D> = &'r mut dyn FnMut(EventKind, f64, &Crossing<D>);

/// A body and a sensor.
struct Pair<'a, D: Dim> {
    bodies: [&'a Body<D>; 2],
    tolerances: Tolerances,
    inside: &'a mut bool,
    stays: &'a mut Vec<Stay<D>>,
}

impl<D: Dim> Pair<'_, D> {
    /// Follows both through a step. A body that is crushed leaves at that moment.
    fn follow(&mut self, paths: [&[Stretch<D>]; 2], report: Report<D>) {
        let ([.., own], [.., theirs]) = (paths[0], paths[1]) else { return };
        self.sweep_legs(paths, report);
        let end = f64::min(own.leg.span()[1], theirs.leg.span()[1]);
        if end < 1.0 && std::mem::take(self.inside) {
            report(EventKind::SensorExit, end, &Crossing::jump(own.leg.end().position));
        }
    }

    /// Goes through the times in which both are on one leg. A leg may take no time, and is swept all the same.
    fn sweep_legs(&mut self, paths: [&[Stretch<D>]; 2], report: Report<D>) {
        let ([.., own], [.., theirs]) = (paths[0], paths[1]) else { return };
        let (last, mut rest, mut time) = ([own.leg, theirs.leg], paths, 0.0);
        let leg_end = |legs: &[Stretch<D>]| legs.first().map_or(f64::INFINITY, |first| first.leg.span()[1]);
        let stop = f64::min(last[0].span()[1], last[1].span()[1]);
        while let end = f64::min(leg_end(rest[0]), leg_end(rest[1]))
            && end <= stop
        {
            let courses = [0, 1].map(|side| match rest[side] {
                [first, ..] => first.leg.between([time, end]),
                [] => (last[side].end(), Motion::STILL),
            });
            self.collect_stays(&courses);
            let origin = courses[0].0.position;
            self.merge_stays(origin, &mut |kind, share, at| report(kind, time + (end - time) * share, at));
            (rest, time) = (rest.map(|legs| if leg_end(legs) <= end { &legs[1..] } else { legs }), end);
        }
    }

    fn collect_stays(&mut self, [(pose, motion), (sensor_pose, sensor_motion)]: &[(Pose<D>, Motion<D>); 2]) {
        let ([body, sensor], margin) = (self.bodies, self.tolerances.touch());
        let lever = (sensor.collider.centre_at(sensor_pose) - sensor_motion.pivot).length();
        let angle = sensor_motion.turn.length();
        let zone = sensor.collider.swept_bounds(sensor_pose, sensor_motion.shift, angle).grown(margin + lever * angle);
        self.stays.clear();
        search_moving(body.collider.solid(), pose, motion, &Probe::covering(&zone), GO_ON, &mut |own| {
            let moving = Moving::new(&own.piece, motion);
            let probe = probe_of(&moving).grown(margin);
            search_moving(sensor.collider.solid(), sensor_pose, sensor_motion, &probe, GO_ON, &mut |found| {
                self.add_stays([own.part, found.part], &moving, &Moving::new(&found.piece, sensor_motion));
                GO_ON
            });
            GO_ON
        });
        self.stays.sort_unstable_by(|a, b| a.enter.fraction.total_cmp(&b.enter.fraction).then(a.parts.cmp(&b.parts)));
    }

    /// Reports where the union of the stays begins and ends.
    fn merge_stays(&mut self, origin: D::Vector, report: Report<D>) {
        let mut exit = Some(Crossing::jump(origin));
        for stay in self.stays.iter() {
            let Some(so_far) = exit else { break };
            if *self.inside && stay.enter.fraction > so_far.fraction {
                report(EventKind::SensorExit, so_far.fraction, &so_far);
                *self.inside = false;
            }
            if !std::mem::replace(self.inside, true) {
                report(EventKind::SensorEnter, stay.enter.fraction, &stay.enter);
            }
            exit = stay.exit.map(|own| if own.fraction > so_far.fraction { own } else { so_far });
        }
        if let Some(exit) = exit
            && std::mem::take(self.inside)
        {
            report(EventKind::SensorExit, exit.fraction, &exit);
        }
    }

    fn add_stays(&mut self, parts: [u64; 2], a: &Moving<D>, b: &Moving<D>) {
        // A piece with thickness enters by overlapping, so that sliding flush past a sensor is no entry. One without
        // enters by touching, or it would be outside at every seam. It leaves a little farther out than it enters.
        let band = self.tolerances.sensor_band();
        let enter_at = if a.piece.inradius() > 4.0 * band { -2.0 * band } else { band };
        let (exit_at, start) = (enter_at + band, separation(a.piece, b.piece).distance);
        let closing = (a.motion.shift - b.motion.shift).length() + arc(a) + arc(b);
        // With this slack, rounding cannot change the verdict on a pair that has not moved since its last sweep.
        let starts_inside = start <= if *self.inside { exit_at + 0.25 * band } else { enter_at - 0.25 * band };
        if !starts_inside && (closing == 0.0 || start - closing > enter_at) {
            return;
        }
        let mut next = if starts_inside { Some(0.0) } else { next_entry(a, b, 0.0, enter_at) };
        for _ in 0..MOST_STAYS {
            let Some(from) = next else { return };
            let until = (closing > 0.0).then(|| next_exit(a, b, from, exit_at, self.tolerances.touch())).flatten();
            let enter = if from == 0.0 && *self.inside { Crossing::default() } else { Crossing::at(a, b, from) };
            self.stays.push(Stay { parts, enter, exit: until.map(|fraction| Crossing::at(a, b, fraction)) });
            // Convex pieces that go straight overlap only once.
            next = until.filter(|_| arc(a) + arc(b) > 0.0).and_then(|from| next_entry(a, b, from, enter_at));
        }
    }
}

/// The longest way that the turn alone takes any point of the core.
fn arc<D: Dim>(one: &Moving<D>) -> f64 {
    one.swing * one.motion.turn.length()
}

/// The first fraction from `from` on at which the pieces' signed distance falls to `level`.
fn next_entry<D: Dim>(a: &Moving<D>, b: &Moving<D>, from: f64, level: f64) -> Option<f64> {
    let rest = |one: &Moving<D>| {
        let Motion { pivot, shift, turn } = *one.motion;
        Motion { pivot: pivot + shift * from, shift: shift * (1.0 - from), turn: turn * (1.0 - from) }
    };
    let (pieces, motions) = ([a.at(from), b.at(from)], [rest(a), rest(b)]);
    let [a, b] = [0, 1].map(|side| Moving::new(&pieces[side], &motions[side]));
    let touch = first_touch(&a, &b, separation(a.piece, b.piece).normal, level, 1.0, QUERY_BUDGET)?;
    (!touch.gave_up).then_some(from + (1.0 - from) * touch.fraction)
}

/// The first fraction after `from` at which the pieces' signed distance exceeds `level`. It may overlook a parting
/// by less than `resolution`.
///
/// Without turns the distance is convex in time, so within an interval it is at most the larger of its end values.
/// Holding both pieces at their rotations of the interval's middle changes it by at most half of their arcs, at the
/// ends and within. So it is at most that larger value plus the arcs.
fn next_exit<D: Dim>(a: &Moving<D>, b: &Moving<D>, from: f64, level: f64, resolution: f64) -> Option<f64> {
    let distance = |fraction| separation(&a.at(fraction), &b.at(fraction)).distance;
    let (mut inside, mut known, mut length) = (from, distance(from), 1.0 - from);
    let mut outside = f64::INFINITY;
    while inside < 1.0 && outside - inside > EXIT_PRECISION {
        let next = (inside + length.min(0.5 * (outside - inside))).min(1.0);
        let (there, tried) = (distance(next), next - inside);
        let doubt = (arc(a) + arc(b)) * tried;
        if there > level {
            outside = next;
        } else if known.max(there) + doubt <= level || doubt <= resolution || tried <= SHORTEST_CHECK {
            (inside, known, length) = (next, there, f64::max(2.0 * tried, SHORTEST_CHECK));
        } else {
            length = 0.5 * tried;
        }
    }
    (outside <= 1.0).then_some(outside)
}

impl<D: Dim> World<D> {
    /// The bodies that are in a sensor, in order of id: those that have entered it and not yet left.
    pub fn bodies_in_sensor(&self, sensor: BodyId) -> Result<impl Iterator<Item = BodyId>, crate::Error> {
        if !self.body(sensor)?.is_sensor() {
            return Err(crate::Error::WrongKind { body: sensor, needed: "a sensor" });
        }
        Ok(self.sensors.inside.iter().filter(move |pair| pair[1] == sensor).map(|pair| pair[0]))
    }
}
