//! Sensors, hitboxes and the history to and from their stored form.

use super::colliders::{load_collider_id, load_fittings, load_pairs, store_fittings, store_pairs};
use super::format;
use super::level::LevelBodies;
use super::numbers::*;
use super::shapes::{ShapeTable, load_shape, shape_at};
use crate::base::tolerance::MOST_SECONDS;
use crate::base::{BodyId, Error, Event, EventKind, HitboxId, Registry, Settings, TICK_RATES};
use crate::body::{Colliders, Fittings, Makeup};
use crate::observe::{
    Animation, Attached, BodyRecord, Deed, Frame, History, HitRules, Hitboxes, Keyframe, Mark, Role, Sensors, Timeline,
    WallChange,
};
use muro_geometry::raw::check;
use muro_geometry::{Dim, Shape};
use std::collections::BTreeMap;
use std::sync::Arc;

pub fn store_sensors<D: Dim>(sensors: &Sensors<D>, additions: &mut format::Additions) -> format::Sensors {
    let Sensors { inside, changed, pending } = sensors;
    let crossing = |&Event { kind, time, bodies, point, normal, .. }: &Event<D>| {
        let point = store_vector(point);
        let normal = store_vector(normal);
        format::Crossing { enters: kind == EventKind::SensorEnter, time, bodies: bodies.map(|id| id.0), point, normal }
    };
    let plain;
    (plain, additions.inside) = store_pairs(inside);
    additions.crossings = pending.iter().map(|event| (event.colliders.map(|id| id.number), event.parts)).collect();
    let changed = changed.iter().map(|id| id.0).collect();
    format::Sensors { inside: plain, changed, pending: pending.iter().map(crossing).collect() }
}

pub fn load_sensors<D: Dim>(stored: &format::Sensors, additions: &format::Additions) -> Result<Sensors<D>, Error> {
    let format::Sensors { inside, changed, pending } = stored;
    let mut crossings = additions.crossings.iter().copied();
    let pending = load_all(pending, |&format::Crossing { enters, time, bodies, point, normal }| {
        let kind = if enters { EventKind::SensorEnter } else { EventKind::SensorExit };
        let (numbers, parts) = crossings.next().unwrap_or_default();
        let ids = [0, 1].map(|side| load_collider_id((bodies[side], numbers[side])));
        let event = Event::between(kind, check::finite("a time", time)?, ids, load_vector(&point)?);
        Ok(Event { normal: load_vector(&normal)?, parts, ..event })
    })?;
    let inside = load_pairs(inside, &additions.inside)?;
    Ok(Sensors { inside, changed: changed.iter().copied().map(BodyId).collect(), pending })
}

fn store_id(HitboxId { body, number }: HitboxId) -> format::HitboxId {
    (body.0, number)
}

fn load_id((body, number): format::HitboxId) -> HitboxId {
    HitboxId { body: BodyId(body), number }
}

fn store_key<D: Dim>(Keyframe { time, pose, scale }: Keyframe<D>) -> format::Key {
    format::Key { time, pose: store_pose(pose), scale }
}

fn load_key<D: Dim>(&format::Key { time, ref pose, scale }: &format::Key) -> Result<Keyframe<D>, Error> {
    let key = Keyframe { time, pose: load_pose(pose)?, scale };
    key.checked().map(|_| key)
}

fn load_animation<D: Dim>(
    format::Animation { keys, windows, period }: &format::Animation,
) -> Result<Animation<D>, Error> {
    let keys = load_all(keys, load_key)?;
    let checked = Animation::new(keys.iter().copied())?;
    period.map(|period| checked.repeating(period)).transpose()?;
    let times = load_all(windows.as_flattened(), |&time| Ok(check::finite("a window", time)?))?;
    ensure(times.is_sorted() && windows.iter().all(|[from, to]| from < to), "windows are out of order")?;
    Ok(Animation { keys: keys.into(), windows: windows[..].into(), period: *period })
}

/// Stores what has shapes and animations, and gathers those.
pub struct Writer<'a, D: Dim> {
    pub shapes: ShapeTable<'a, D>,
    pub animations: Vec<format::Animation>,
    /// By their stored bytes.
    places: BTreeMap<Vec<u8>, u32>,
    pub additions: format::Additions,
    /// The places of fittings, by where their colliders are in memory and by their own shape. A grid changes by itself.
    fittings: BTreeMap<(*const Colliders<D>, Option<u32>), u32>,
}

impl<'a, D: Dim> Writer<'a, D> {
    pub fn new(level: &'a LevelBodies<'a, D>) -> Self {
        Self {
            shapes: ShapeTable::new(level),
            animations: Vec::new(),
            places: BTreeMap::new(),
            additions: format::Additions::default(),
            fittings: BTreeMap::new(),
        }
    }

    /// The place of a body's fittings, if it has colliders.
    pub fn fittings(&mut self, makeup: &Makeup<D>) -> Option<u32> {
        let colliders = std::ptr::from_ref(makeup.colliders?);
        let shape = makeup.own_shape().map(|shape| self.shapes.place(shape, makeup.body));
        let list = &mut self.additions.fittings;
        Some(*self.fittings.entry((colliders, shape)).or_insert_with(|| {
            list.push(store_fittings(makeup, &mut self.shapes));
            list.len() as u32 - 1
        }))
    }

    fn animation(&mut self, Animation { keys, windows, period }: &Animation<D>) -> u32 {
        let keys = keys.iter().copied().map(store_key).collect();
        let stored = format::Animation { keys, windows: windows.to_vec(), period: *period };
        *self.places.entry(super::encode(&stored)).or_insert_with(|| {
            self.animations.push(stored);
            self.animations.len() as u32 - 1
        })
    }

    fn hitbox(&mut self, hitbox: &Attached<D>) -> format::Hitbox {
        let &Attached { id, ref shape, rules, ref timeline, started, head_start, active, user_data } = hitbox;
        self.additions.head_starts.push(head_start);
        let HitRules { role, team, owner, clashes, stops_on_clash, blocked_by } = rules;
        let timeline = match timeline {
            Timeline::Posed(keys) => format::Track::Posed(keys.map(store_key)),
            Timeline::Played(animation) => format::Track::Played(self.animation(animation)),
        };
        let hurt = match role {
            Role::Hit => false,
            Role::Hurt => true,
        };
        let (shape, id, owner) = (self.shapes.place(shape, id.body), store_id(id), owner.map(|id| id.0));
        format::Hitbox {
            id,
            shape,
            hurt,
            team,
            owner,
            clashes,
            stops_on_clash,
            blocked_by,
            timeline,
            started,
            active,
            user_data,
        }
    }

    pub fn hitboxes(&mut self, hitboxes: &Hitboxes<D>) -> format::Hitboxes {
        let Hitboxes { list, next_numbers, marks: _, forgotten: _ } = hitboxes;
        let mark = |&Mark { hitbox, swing, deed }| {
            let deed = match deed {
                Deed::Stopped => format::Deed::Stopped,
                Deed::Clashed(other) => format::Deed::Clashed(store_id(other)),
                Deed::Hit(body) => format::Deed::Hit(body.0),
            };
            (store_id(hitbox), swing, deed)
        };
        format::Hitboxes {
            list: list.iter().map(|hitbox| self.hitbox(hitbox)).collect(),
            next_ids: next_numbers.iter().map(|&(body, number)| (body.0, number)).collect(),
            marks: hitboxes.live_marks().map(mark).collect(),
        }
    }

    fn record(&mut self, record: &BodyRecord<D>) -> format::Record {
        let &BodyRecord { id, layers, sensor, shape: _, colliders: _, one_way, poses, bounds } = record;
        let fittings = self.fittings(&record.makeup());
        self.additions.records.push((one_way.map(store_vector), fittings));
        let shape = record.makeup().own_shape().map(|shape| self.shapes.place(shape, id));
        format::Record { id: id.0, layers, sensor, shape, poses: poses.map(store_pose), bounds: store_bounds(bounds) }
    }

    pub fn history(&mut self, History { frames, wall_changes, walked_from }: &History<D>) -> format::History {
        let frames = frames.iter().map(|frame| {
            let Frame { tick: _, rate, bodies, hurtboxes } = &**frame;
            self.additions.frame_rates.push(*rate);
            let bodies = bodies.iter().map(|record| self.record(record)).collect();
            (bodies, hurtboxes.iter().map(|hurtbox| self.hitbox(hurtbox)).collect())
        });
        let frames = frames.collect();
        let change = |WallChange { tick, id, before }: &_| (id.0, *tick, before.as_ref().map(|old| self.record(old)));
        let walked_from = walked_from.iter().map(|&(id, pose)| (id.0, store_pose(pose))).collect();
        format::History { frames, wall_changes: wall_changes.iter().map(change).collect(), walked_from }
    }
}

/// Loads what has shapes and animations, in the order in which it was stored.
pub struct Reader<'a, D: Dim> {
    pub shapes: Vec<Shape<D>>,
    animations: Vec<Animation<D>>,
    fittings: Vec<(u64, Fittings<D>)>,
    ticks: u64,
    /// What is left of these additions. Version 1 has none, and the defaults hold.
    head_starts: std::slice::Iter<'a, f64>,
    frame_rates: std::slice::Iter<'a, f64>,
    records: std::slice::Iter<'a, (Option<format::Vector>, Option<u32>)>,
}

impl<'a, D: Dim> Reader<'a, D> {
    pub fn new(
        snapshot: &format::Snapshot,
        additions: &'a format::Additions,
        level: &LevelBodies<D>,
    ) -> Result<Self, Error> {
        let shapes = load_all(&snapshot.shapes, |shape| load_shape(shape, level))?;
        Ok(Self {
            animations: load_all(&snapshot.animations, load_animation)?,
            fittings: load_all(&additions.fittings, |stored| Ok((stored.body, load_fittings(stored, &shapes)?)))?,
            shapes,
            ticks: snapshot.ticks,
            head_starts: additions.head_starts.iter(),
            frame_rates: additions.frame_rates.iter(),
            records: additions.records.iter(),
        })
    }

    pub fn fittings(&self, place: u32, body: u64) -> Result<Fittings<D>, Error> {
        let own = self.fittings.get(place as usize).filter(|own| own.0 == body);
        Ok(own.ok_or(Error::Invalid("a body's colliders are missing"))?.1.clone())
    }

    fn hitbox(&mut self, stored: &format::Hitbox) -> Result<Attached<D>, Error> {
        #[rustfmt::skip]
        let &format::Hitbox {
            id, shape, hurt, team, owner, clashes, stops_on_clash, blocked_by, ref timeline, started, active, user_data,
        } = stored;
        let timeline = match timeline {
            format::Track::Posed([from, to]) => {
                ensure(from.time <= to.time, "keys are out of order")?;
                Timeline::Posed([load_key(from)?, load_key(to)?])
            }
            &format::Track::Played(place) => Timeline::Played(
                self.animations.get(place as usize).ok_or(Error::Invalid("an animation is missing"))?.clone(),
            ),
        };
        let shape = shape_at(&self.shapes, shape)?;
        let role = if hurt { Role::Hurt } else { Role::Hit };
        ensure(!shape.parts().is_empty() && started <= self.ticks, "a hitbox is not convex, or starts in the future")?;
        let rules = HitRules { role, team, owner: owner.map(BodyId), clashes, stops_on_clash, blocked_by };
        let head_start = check::not_negative("a time", self.head_starts.next().copied().unwrap_or(0.0))?;
        ensure(head_start <= MOST_SECONDS, "a hitbox is too old")?;
        Ok(Attached { id: load_id(id), shape, rules, timeline, started, head_start, active, user_data })
    }

    fn hitbox_list(&mut self, list: &[format::Hitbox]) -> Result<Registry<Attached<D>>, Error> {
        ensure_in_order(list, |hitbox| hitbox.id)?;
        load_all(list, |hitbox| self.hitbox(hitbox)).map(Registry::from_sorted)
    }

    pub fn hitboxes(
        &mut self,
        stored: &format::Hitboxes,
        exists: impl Fn(BodyId) -> bool,
    ) -> Result<Hitboxes<D>, Error> {
        let format::Hitboxes { list, next_ids, marks } = stored;
        ensure_in_order(next_ids, |next| next.0)?;
        let is_issued = |(body, number): format::HitboxId| {
            next_ids.binary_search_by_key(&body, |next| next.0).is_ok_and(|index| number < next_ids[index].1)
        };
        let is_held = |hitbox: &format::Hitbox| is_issued(hitbox.id) && exists(BodyId(hitbox.id.0));
        ensure(list.iter().all(is_held), "a hitbox has no body, or a number that was never handed out")?;
        let marks = load_all(marks, |&(hitbox, swing, ref deed)| {
            let deed = match *deed {
                format::Deed::Stopped => Deed::Stopped,
                format::Deed::Clashed(other) => Deed::Clashed(load_id(other)),
                format::Deed::Hit(body) => Deed::Hit(BodyId(body)),
            };
            Ok(Mark { hitbox: load_id(hitbox), swing, deed })
        })?;
        ensure_in_order(&marks, |mark| *mark)?;
        let next_numbers =
            Registry::from_sorted(next_ids.iter().map(|&(body, number)| (BodyId(body), number)).collect());
        Ok(Hitboxes { list: self.hitbox_list(list)?, next_numbers, marks, forgotten: Registry::default() })
    }

    fn record(&mut self, stored: &format::Record) -> Result<BodyRecord<D>, Error> {
        let &format::Record { id, layers, sensor, shape, poses: [ref from, ref to], ref bounds } = stored;
        let shape = shape.map(|place| shape_at(&self.shapes, place)).transpose()?;
        let poses = [load_pose(from)?, load_pose(to)?];
        let bounds = load_bounds(bounds)?;
        let (one_way, fittings) = self.records.next().copied().unwrap_or_default();
        let one_way = one_way.as_ref().map(load_direction).transpose()?;
        let joined = fittings.map(|place| self.fittings(place, id)?.join()).transpose()?;
        let (shape, colliders) = joined.map_or((shape, None), |joined| (joined.whole, joined.colliders));
        Ok(BodyRecord { id: BodyId(id), layers, sensor, shape, colliders, one_way, poses, bounds })
    }

    pub fn history(&mut self, stored: &format::History, settings: &Settings<D>) -> Result<History<D>, Error> {
        let format::History { frames, wall_changes, walked_from } = stored;
        let most = if settings.history == 0 { 0 } else { self.ticks.min(settings.history.into()) + 1 };
        ensure(frames.len() as u64 <= most, "the history is too long")?;
        let frames = frames.iter().zip(self.ticks + 1 - frames.len() as u64..).map(|((bodies, hurtboxes), tick)| {
            ensure_in_order(bodies, |record| record.id)?;
            let rate = self.frame_rates.next().copied().unwrap_or(settings.tick_rate);
            ensure(TICK_RATES.contains(&rate), "a tick of the history is too long or too short")?;
            let bodies = load_all(bodies, |record| self.record(record))?;
            let hurtboxes = self.hitbox_list(hurtboxes)?;
            Ok(Arc::new(Frame { tick, rate, bodies, hurtboxes }))
        });
        let frames = frames.collect::<Result<_, Error>>()?;
        ensure_in_order(wall_changes, |change| (change.0, change.1))?;
        let wall_changes = load_all(wall_changes, |&(id, tick, ref before)| {
            Ok(WallChange { tick, id: BodyId(id), before: before.as_ref().map(|old| self.record(old)).transpose()? })
        })?;
        ensure_in_order(walked_from, |walk| walk.0)?;
        let walked_from = load_all(walked_from, |(id, pose)| Ok((BodyId(*id), load_pose(pose)?)))?;
        Ok(History {
            frames,
            wall_changes: Registry::from_sorted(wall_changes),
            walked_from: Registry::from_sorted(walked_from),
        })
    }
}
