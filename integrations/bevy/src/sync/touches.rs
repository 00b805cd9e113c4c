//! From the engine's events, which are about pairs of shapes, to the plugin's, which are about pairs of entities.
//!
//! A table with four legs begins to touch the floor when its first leg does, and ends when its last one leaves. The entities
//! are noted at the beginning, so the end names them even if they have been despawned.

use crate::{Dim, MuroWorld};
use bevy_ecs::entity::EntityMapper;
use bevy_ecs::prelude::*;
use muro::{ColliderId, Event, EventKind, Vector};
use std::collections::HashMap;

/// The entities behind one of the engine's shapes.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    /// The one that events are about: the body, or a child collider that reports for itself.
    pub entity: Entity,
    pub collider: Entity,
    pub body: Entity,
    wants_contacts: bool,
    wants_impulses: bool,
}

/// Two shapes or entities, and whether they meet as a visitor and a sensor.
type Pair<T> = ([T; 2], bool);

/// What touches, as far as the engine has reported it.
#[derive(Clone, Default)]
pub(crate) struct Touches {
    /// `None` for a contact that nobody asked about.
    shapes: HashMap<Pair<ColliderId>, Option<[Side; 2]>>,
    /// How many of those each pair of entities has.
    counts: HashMap<Pair<Entity>, u32>,
}

/// An event of the engine's that the game is to hear of.
pub(crate) struct Report<D: Dim> {
    pub event: Event<D>,
    pub sides: [Side; 2],
}

/// The reports of one tick, in order.
struct Reports<D: Dim> {
    list: Vec<Option<Report<D>>>,
    /// Where each pair's last end is in the list, and where its impulse is.
    ends: HashMap<Pair<Entity>, usize>,
    impulses: HashMap<[Entity; 2], usize>,
}

pub(crate) fn is_sensor(kind: EventKind) -> bool {
    matches!(kind, EventKind::SensorEnter | EventKind::SensorExit)
}

impl<D: Dim> MuroWorld<D> {
    pub(crate) fn side(&self, id: ColliderId, part: u64) -> Side {
        let (whole, collider) = (self.name(id.body), self.name_collider(id, part));
        let voices = self.links.get(&whole).map(|link| &link.voices);
        let own = voices.and_then(|voices| voices.get(&collider)).filter(|_| collider != whole);
        // The engine reports all of a body if one of its colliders asks.
        let asking = [own, voices.and_then(|voices| voices.get(&whole))].into_iter().flatten();
        let is_shared = voices.is_some_and(|voices| voices.len() > 1);
        let body = self.engine.body(id.body).ok();
        Side {
            entity: if own.is_some() { collider } else { whole },
            collider,
            body: self.anchor_of(whole).unwrap_or(whole),
            wants_contacts: match is_shared {
                true => asking.clone().any(|voice| voice.contacts),
                false => body.is_none_or(muro::Body::reports_contacts),
            },
            wants_impulses: match is_shared {
                true => asking.clone().any(|voice| voice.impulses),
                false => body.is_none_or(muro::Body::reports_impulses),
            },
        }
    }
}

impl Touches {
    /// The last tick's events, without those that say nothing new about their entities.
    pub fn sift<D: Dim>(&mut self, world: &MuroWorld<D>) -> Vec<Report<D>> {
        let mut reports = Reports { list: Vec::new(), ends: HashMap::new(), impulses: HashMap::new() };
        for &event in world.engine.events() {
            let sides = [0, 1].map(|side| world.side(event.colliders[side], event.parts[side]));
            let report = Report { event, sides };
            match event.kind {
                EventKind::ContactBegin | EventKind::SensorEnter => self.begin(report, &mut reports),
                EventKind::ContactEnd | EventKind::SensorExit => self.end(report, &mut reports),
                EventKind::Impulse if sides.iter().any(|side| side.wants_impulses) => reports.add_impulse(report),
                EventKind::Impulse => {}
                _ => reports.list.push(Some(report)),
            }
        }
        reports.list.into_iter().flatten().collect()
    }

    fn begin<D: Dim>(&mut self, report: Report<D>, reports: &mut Reports<D>) {
        let (pair, sensor) = (report.pair(), is_sensor(report.event.kind));
        let is_wanted = if sensor { !report.is_within_one_body() } else { report.is_contact_wanted() };
        let stale = self.shapes.insert((report.event.colliders, sensor), is_wanted.then_some(report.sides));
        if let Some(sides) = stale.flatten() {
            self.uncount((sides.map(|side| side.entity), sensor));
        }
        if is_wanted && self.count(pair) && !reports.take_back_end(&report) {
            reports.list.push(Some(report));
        }
    }

    fn end<D: Dim>(&mut self, mut report: Report<D>, reports: &mut Reports<D>) {
        let sensor = is_sensor(report.event.kind);
        match self.shapes.remove(&(report.event.colliders, sensor)) {
            Some(Some(sides)) => report.sides = sides,
            // The game has restored the engine's world by itself.
            None if !report.is_within_one_body() && !self.counts.contains_key(&report.pair()) => {}
            _ => return,
        }
        if self.uncount(report.pair()) {
            reports.ends.insert(report.pair(), reports.list.len());
            reports.list.push(Some(report));
        }
    }

    /// True if it is the pair's first.
    fn count(&mut self, pair: Pair<Entity>) -> bool {
        // Bodies without an entity all have one name, but are not one body.
        pair.0.contains(&Entity::PLACEHOLDER)
            || *self.counts.entry(pair).and_modify(|count| *count += 1).or_insert(1) == 1
    }

    /// True if it was the pair's last.
    fn uncount(&mut self, pair: Pair<Entity>) -> bool {
        let left = self.counts.remove(&pair).map_or(0, |count| count - 1);
        self.counts.extend((left > 0).then_some((pair, left)));
        left == 0
    }

    pub fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        for side in self.shapes.values_mut().flatten().flatten() {
            [side.entity, side.collider, side.body] =
                [side.entity, side.collider, side.body].map(|entity| mapper.get_mapped(entity));
        }
        let counts = std::mem::take(&mut self.counts).into_iter();
        self.counts
            .extend(counts.map(|((pair, sensor), count)| ((pair.map(|own| mapper.get_mapped(own)), sensor), count)));
    }
}

impl<D: Dim> Report<D> {
    fn pair(&self) -> Pair<Entity> {
        (self.sides.map(|side| side.entity), is_sensor(self.event.kind))
    }

    fn is_contact_wanted(&self) -> bool {
        self.sides.iter().any(|side| side.wants_contacts)
    }

    /// As a moving body and the grid that it carries as a sensor, which is a body of its own to the engine.
    fn is_within_one_body(&self) -> bool {
        let [first, second] = self.sides;
        first.entity != second.entity && first.body == second.body
    }
}

impl<D: Dim> Reports<D> {
    /// Drops a pair's end if other shapes of theirs take over without a break. Says whether it did.
    fn take_back_end(&mut self, begin: &Report<D>) -> bool {
        let is_taken_over = |end: &mut Report<D>| {
            // An end without a normal was only found after the fact, and is dated at the start of the tick.
            let is_undated = end.event.kind == EventKind::ContactEnd && end.event.normal == Vector::ZERO;
            end.event.colliders != begin.event.colliders && (is_undated || end.event.time == begin.event.time)
        };
        let has_names = !begin.pair().0.contains(&Entity::PLACEHOLDER);
        let place = self.ends.remove(&begin.pair()).filter(|_| has_names);
        place.is_some_and(|place| self.list[place].take_if(is_taken_over).is_some())
    }

    /// A pair gets the sum of its shapes' impulses, at the place where that acts on average.
    fn add_impulse(&mut self, mut new: Report<D>) {
        let pair = new.pair().0;
        let earlier = self.impulses.get(&pair).filter(|_| !pair.contains(&Entity::PLACEHOLDER));
        let Some(sum) = earlier.and_then(|&place| self.list[place].as_mut()) else {
            self.impulses.insert(pair, self.list.len());
            return self.list.push(Some(new));
        };
        if new.event.impulse > sum.event.impulse {
            std::mem::swap(sum, &mut new);
        }
        sum.event.impulse += new.event.impulse;
        sum.event.point += (new.event.point - sum.event.point) * (new.event.impulse / sum.event.impulse);
    }
}
