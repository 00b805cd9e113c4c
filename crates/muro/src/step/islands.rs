//! Sleep. Bodies that touch form an island, which sleeps once all of it has rested, and wakes as a whole.

use super::Env;
use super::contacts::{Contact, slice};
use super::forest::Forest;
use crate::body::Twist;
use crate::tolerance::SLEEP_TIME;
use crate::{Aabb, Body, Dim, Vector, World};

/// Sleeping bodies, with their contacts, so that a stack wakes up bearing its load.
#[derive(Clone, Debug, Default)]
pub(crate) struct Island {
    pub slots: Vec<u32>,
    pub contacts: Vec<Contact>,
}

/// Islands by number. An empty one is free, and keeps its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Islands {
    pub list: Vec<Island>,
    pub free: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Group {
    /// All of it has rested long enough, and none of it leans on something that may move away.
    drowsy: bool,
    /// Some of it touches a wall.
    anchored: bool,
    /// Some of it is not perfectly still.
    drifting: bool,
    island: Option<u32>,
}

/// The awake bodies, by rank. What is known of a whole set stands at its root.
#[derive(Debug, Default)]
pub(crate) struct Groups {
    forest: Forest,
    list: Vec<Group>,
    /// Slots that are about to be woken.
    found: Vec<u32>,
    /// Some body has rested for long enough.
    pub any_drowsy: bool,
}

impl Groups {
    fn join(&mut self, a: usize, b: usize) {
        let [kept, other] = self.forest.join(a, b);
        let (other, kept) = (self.list[other], &mut self.list[kept]);
        kept.drowsy &= other.drowsy;
        kept.anchored |= other.anchored;
        kept.drifting |= other.drifting;
    }
}

pub(super) fn sleep<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    if !std::mem::take(&mut world.scratch.groups.any_drowsy) {
        return;
    }
    group(world, env);
    for rank in 0..world.scratch.groups.list.len() {
        let root = world.scratch.groups.forest.root(rank);
        let group = &mut world.scratch.groups.list[root];
        // Bodies that drift slowly through empty space are not at rest.
        if group.drowsy && (group.anchored || !group.drifting) {
            let islands = &mut world.islands;
            let number = *group.island.get_or_insert_with(|| {
                islands.free.pop().unwrap_or_else(|| {
                    islands.list.push(Island::default());
                    islands.list.len() as u32 - 1
                })
            });
            world.put_to_sleep(world.scratch.plans.list[rank].slot, number);
        }
    }
}

/// Counts how long a body has rested. True once that is long enough.
#[inline(always)]
pub(super) fn time_rest<D: Dim>(body: &mut Body<D>, env: &Env<D>) -> bool {
    let slower = |twist: &Twist<D>, limit: f64| {
        twist.linear.length_squared() < limit * limit && twist.angular.length() * body.collider.extent < limit
    };
    let limit = env.tolerances.sleep_speed();
    let rests = body.can_sleep && slower(&body.velocity, limit) && slower(&body.memory.moved, limit * env.seconds);
    body.memory.resting = if rests && body.character.is_none() { body.memory.resting + env.seconds } else { 0.0 };
    body.memory.resting >= SLEEP_TIME
}

fn group<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    let super::Scratch { plans, groups, drives, .. } = &mut world.scratch;
    groups.forest.reset(plans.list.len());
    groups.list.clear();
    groups.list.extend(plans.list.iter().map(|plan| {
        let body = &world.bodies[plan.slot as usize];
        let drowsy = body.enabled && !body.is_sleeping() && body.memory.resting >= SLEEP_TIME;
        let drifting =
            body.is_moving() || body.acceleration(env.gravity).linear != Vector::ZERO && body.drag.ground == 0.0;
        Group { drowsy, anchored: false, drifting, island: None }
    }));
    for (rank, plan) in plans.list.iter().enumerate() {
        let body = &world.bodies[plan.slot as usize];
        for contact in slice(&world.contacts, &body.memory.contacts).iter().filter(|_| !body.is_sleeping()) {
            if let Some(other) = plans.rank(contact.other_slot) {
                groups.join(rank, other);
            } else {
                let root = groups.forest.root(rank);
                groups.list[root].anchored = true;
                groups.list[root].drowsy &= drives.position(contact.other_slot).is_none();
            }
        }
    }
}

impl<D: Dim> World<D> {
    fn put_to_sleep(&mut self, slot: u32, number: u32) {
        let (body, island) = (&mut self.bodies[slot as usize], &mut self.islands.list[number as usize]);
        let first = island.contacts.len() as u32;
        island.contacts.extend_from_slice(slice(&self.contacts, &body.memory.contacts));
        island.slots.push(slot);
        body.memory.contacts = first..island.contacts.len() as u32;
        (body.memory.island, body.memory.fresh, body.velocity) = (Some(number), true, Twist::ZERO);
        body.pushed = Twist::ZERO;
        self.awake_is_tidy = false;
        self.stopped.push(slot);
        if !body.sensor {
            self.indexes.fit_mover(slot, &body.collider.solid().bounds_at(&body.pose), body);
        }
    }

    /// Wakes a body and its island, and starts its time of rest again.
    pub(crate) fn wake_slot(&mut self, slot: u32) {
        let memory = &mut self.bodies[slot as usize].memory;
        memory.resting = 0.0;
        let Some(number) = memory.island else { return };
        let (island, first) = (&mut self.islands.list[number as usize], self.contacts.len() as u32);
        self.contacts.append(&mut island.contacts);
        for slot in island.slots.drain(..) {
            let memory = &mut self.bodies[slot as usize].memory;
            memory.contacts = first + memory.contacts.start..first + memory.contacts.end;
            (memory.island, memory.resting, memory.near_walls) = (None, 0.0, true);
            self.awake.push(slot);
        }
        self.islands.free.push(number);
        self.awake_is_tidy = false;
    }

    /// Wakes whatever sleeps in or against `bounds` and can meet the body in `slot`.
    pub(crate) fn wake_near(&mut self, slot: u32, bounds: &Aabb<D>) {
        if self.islands.free.len() == self.islands.list.len() {
            return;
        }
        let (layers, mut found) = (self.bodies[slot as usize].layers, std::mem::take(&mut self.scratch.groups.found));
        let reach = self.settings.tolerances.skin(f64::INFINITY);
        self.indexes.movers.overlapping(&bounds.grown(2.0 * reach), |other| {
            let body = &self.bodies[other as usize];
            if body.is_sleeping() && body.layers.accepts(layers) && body.bounds().overlaps(&bounds.grown(reach)) {
                found.push(other);
            }
        });
        found.drain(..).for_each(|other| self.wake_slot(other));
        self.scratch.groups.found = found;
    }

    /// Leaves exactly the awake movers in the list of them, in order of id.
    pub(crate) fn tidy_awake(&mut self) {
        if !std::mem::replace(&mut self.awake_is_tidy, true) {
            let bodies = &self.bodies;
            self.awake.retain(|&slot| {
                let body = &bodies[slot as usize];
                body.enabled && body.is_mover() && !body.is_sleeping()
            });
            self.awake.sort_unstable_by_key(|&slot| bodies[slot as usize].id);
            self.awake.dedup();
        }
    }
}
