//! Sensors, hitboxes and the history to and from their stored form.

use super::format;
use super::level::LevelBodies;
use super::numbers::*;
use super::shapes::{ShapeTable, load_shape, shape_at};
use crate::base::{BodyId, Error, Event, EventKind, HitboxId};
use crate::observe::{
    Animation, Attached, BodyRecord, Deed, Frame, History, HitRules, Hitboxes, Keyframe, Mark, Role, Sensors, Timeline,
    WallChange,
};
use muro_geometry::raw::check;
use muro_geometry::{Dim, Shape};
use std::collections::BTreeMap;
use std::sync::Arc;

pub fn store_pairs(pairs: &[[BodyId; 2]]) -> Vec<[u64; 2]> {
    pairs.iter().map(|pair| pair.map(|id| id.0)).collect()
}

pub fn load_pairs(pairs: &[[u64; 2]]) -> Result<Vec<[BodyId; 2]>, Error> {
    ensure_in_order(pairs, |pair| *pair)?;
    Ok(pairs.iter().map(|pair| pair.map(BodyId)).collect())
}

pub fn store_sensors<D: Dim>(Sensors { inside, changed, pending }: &Sensors<D>) -> format::Sensors {
    let crossing = |&Event { kind, time, bodies, point, normal, impulse: _, wall_part: _ }: &Event<D>| {
        let point = store_vector(point);
        let normal = store_vector(normal);
        format::Crossing { enters: kind == EventKind::SensorEnter, time, bodies: bodies.map(|id| id.0), point, normal }
    };
    let changed = changed.iter().map(|id| id.0).collect();
    let pending = pending.iter().map(crossing).collect();
    format::Sensors { inside: store_pairs(inside), changed, pending }
}

pub fn load_sensors<D: Dim>(
    format::Sensors { inside, changed, pending }: &format::Sensors,
) -> Result<Sensors<D>, Error> {
    let pending = load_all(pending, |&format::Crossing { enters, time, bodies, point, normal }| {
        let kind = if enters { EventKind::SensorEnter } else { EventKind::SensorExit };
        let event = Event::new(kind, check::finite("a time", time)?, bodies.map(BodyId), load_vector(&point)?);
        Ok(Event { normal: load_vector(&normal)?, ..event })
    })?;
    Ok(Sensors { inside: load_pairs(inside)?, changed: changed.iter().copied().map(BodyId).collect(), pending })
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
}

impl<'a, D: Dim> Writer<'a, D> {
    pub fn new(level: &'a LevelBodies<'a, D>) -> Self {
        Self { shapes: ShapeTable::new(level), animations: Vec::new(), places: BTreeMap::new() }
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
        let &Attached { id, ref shape, rules, ref timeline, started, active, user_data } = hitbox;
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

    pub fn hitboxes(&mut self, Hitboxes { list, next_ids, marks }: &Hitboxes<D>) -> format::Hitboxes {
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
            next_ids: next_ids.iter().copied().map(store_id).collect(),
            marks: marks.iter().map(mark).collect(),
        }
    }

    fn record(
        &mut self,
        &BodyRecord { id, layers, sensor, ref shape, poses, bounds }: &BodyRecord<D>,
    ) -> format::Record {
        let shape = shape.as_ref().map(|shape| self.shapes.place(shape, id));
        format::Record { id: id.0, layers, sensor, shape, poses: poses.map(store_pose), bounds: store_bounds(bounds) }
    }

    pub fn history(&mut self, History { frames, wall_changes, walked_from }: &History<D>) -> format::History {
        let frames = frames.iter().map(|frame| {
            let Frame { tick: _, bodies, hurtboxes } = &**frame;
            let bodies = bodies.iter().map(|record| self.record(record)).collect();
            (bodies, hurtboxes.iter().map(|hurtbox| self.hitbox(hurtbox)).collect())
        });
        let frames = frames.collect();
        let change = |WallChange { tick, id, before }: &_| (id.0, *tick, before.as_ref().map(|old| self.record(old)));
        let walked_from = walked_from.iter().map(|&(id, pose)| (id.0, store_pose(pose))).collect();
        format::History { frames, wall_changes: wall_changes.iter().map(change).collect(), walked_from }
    }
}

/// Loads what has shapes and animations.
pub struct Reader<D: Dim> {
    pub shapes: Vec<Shape<D>>,
    animations: Vec<Animation<D>>,
    ticks: u64,
}

impl<D: Dim> Reader<D> {
    pub fn new(snapshot: &format::Snapshot, level: &LevelBodies<D>) -> Result<Self, Error> {
        let shapes = load_all(&snapshot.shapes, |shape| load_shape(shape, level))?;
        Ok(Self { shapes, animations: load_all(&snapshot.animations, load_animation)?, ticks: snapshot.ticks })
    }

    fn hitbox(&self, stored: &format::Hitbox) -> Result<Attached<D>, Error> {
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
        Ok(Attached { id: load_id(id), shape, rules, timeline, started, active, user_data })
    }

    fn hitbox_list(&self, list: &[format::Hitbox]) -> Result<Vec<Attached<D>>, Error> {
        ensure_in_order(list, |hitbox| hitbox.id)?;
        load_all(list, |hitbox| self.hitbox(hitbox))
    }

    pub fn hitboxes(&self, stored: &format::Hitboxes, exists: impl Fn(BodyId) -> bool) -> Result<Hitboxes<D>, Error> {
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
        Ok(Hitboxes { list: self.hitbox_list(list)?, next_ids: next_ids.iter().copied().map(load_id).collect(), marks })
    }

    fn record(&self, stored: &format::Record) -> Result<BodyRecord<D>, Error> {
        let &format::Record { id, layers, sensor, shape, poses: [ref from, ref to], ref bounds } = stored;
        let shape = shape.map(|place| shape_at(&self.shapes, place)).transpose()?;
        let poses = [load_pose(from)?, load_pose(to)?];
        let bounds = load_bounds(bounds)?;
        Ok(BodyRecord { id: BodyId(id), layers, sensor, shape, poses, bounds })
    }

    /// `length` is the setting.
    pub fn history(&self, stored: &format::History, length: u32) -> Result<History<D>, Error> {
        let format::History { frames, wall_changes, walked_from } = stored;
        let most = if length == 0 { 0 } else { self.ticks.min(length.into()) + 1 };
        ensure(frames.len() as u64 <= most, "the history is too long")?;
        let frames = frames.iter().zip(self.ticks + 1 - frames.len() as u64..).map(|((bodies, hurtboxes), tick)| {
            ensure_in_order(bodies, |record| record.id)?;
            let bodies = load_all(bodies, |record| self.record(record))?;
            let hurtboxes = self.hitbox_list(hurtboxes)?;
            Ok(Arc::new(Frame { tick, bodies, hurtboxes }))
        });
        ensure_in_order(wall_changes, |change| (change.0, change.1))?;
        let wall_changes = load_all(wall_changes, |&(id, tick, ref before)| {
            Ok(WallChange { tick, id: BodyId(id), before: before.as_ref().map(|old| self.record(old)).transpose()? })
        })?;
        ensure_in_order(walked_from, |walk| walk.0)?;
        let walked_from = load_all(walked_from, |(id, pose)| Ok((BodyId(*id), load_pose(pose)?)))?;
        Ok(History { frames: frames.collect::<Result<_, Error>>()?, wall_changes, walked_from })
    }
}
