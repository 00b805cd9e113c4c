//! Moves every body to the end of its path.

use super::Env;
use super::islands::time_rest;
use super::path::{Fate, Stretch};
use super::plan::AHEAD;
use crate::body::Twist;
use crate::character::list_hits;
use crate::{Body, Dim, Pose, Settings, Vector, World};

pub(super) fn begin_tick<D: Dim>(world: &mut World<D>) {
    world.events.clear();
    world.tick_hits.clear();
    world.waypoints.clear();
    // Only bodies that moved in the last tick have a previous pose that differs from their pose.
    for slot in world.stopped.drain(..) {
        let body = &mut world.bodies[slot as usize];
        body.previous = body.pose;
    }
}

#[inline(never)]
pub(super) fn commit<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    commit_drives(world, env);
    std::mem::swap(&mut world.contacts, &mut world.scratch.contacts.list);
    for rank in 0..world.scratch.plans.list.len() {
        world.scratch.plans.prefetch_body(&world.bodies, rank, Body::<D>::MOTION_END);
        world.scratch.paths.prefetch(rank + AHEAD);
        commit_path(world, env, rank);
    }
    while let Some((slot, crushed)) = world.scratch.roused.pop() {
        let body = &world.bodies[slot as usize];
        if crushed {
            world.disable_slot(slot);
            world.bodies[slot as usize].velocity = Twist::ZERO;
        } else if body.is_moving() || body.memory.moved != Twist::ZERO {
            world.wake_slot(slot);
        }
    }
    // What the solver found for a squeezed body is an impossible load, and must not start the next step.
    for &(slot, _) in &world.scratch.blocks {
        world.bodies[slot as usize].memory.contacts = 0..0;
    }
}

fn commit_drives<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    for &(slot, leg) in &world.scratch.drives.legs {
        let body = &mut world.bodies[slot as usize];
        if env.substep == 0 {
            body.previous = body.pose;
            world.stopped.push(slot);
        }
        (body.pose, body.memory.held) = (leg.end(), leg.span()[1] < 1.0);
        world.indexes.moved(slot);
        if body.is_solid() {
            _ = world.indexes.driven.set(slot, body.bounds());
        }
    }
}

/// Gives a body the pose at the end of its certified path, its velocity there, and how it moved.
#[inline(always)]
pub(super) fn arrive<D: Dim>(
    body: &mut Body<D>,
    env: &Env<D>,
    settings: &Settings<D>,
    (pose, velocity, moved): (Pose<D>, Twist<D>, Twist<D>),
) {
    if env.substep == 0 {
        body.previous = body.pose;
    }
    if velocity.linear.is_finite() && velocity.angular.is_finite() {
        body.velocity = velocity;
    }
    if env.substep + 1 == settings.substeps {
        body.pushed = Twist::ZERO;
    }
    (body.pose, body.memory.moved, body.memory.fresh, body.memory.crowded) = (pose, moved, false, false);
}

fn commit_path<D: Dim>(world: &mut World<D>, env: &Env<D>, rank: usize) {
    let (awake, scratch) = (rank < world.scratch.plans.busy.len(), &mut world.scratch);
    let (slot, path) = (scratch.plans.list[rank].slot, &scratch.paths.list[rank]);
    let (body, stretches) = (&mut world.bodies[slot as usize], scratch.paths.stretches(rank));
    let [.., last] = stretches else { return };
    let crushed = scratch.paths.ending(rank).is_some_and(|ending| matches!(ending.fate, Fate::Crushed(_)));
    #[cfg(test)]
    crate::promise::assert_unbroken(body, stretches, crushed);
    let (mut latest, end) = (body.pose.position, last.leg.end());
    let mut moved = Twist::ZERO;
    for Stretch { leg, .. } in stretches {
        let corner = leg.start().position;
        if corner != latest && corner + leg.motion().shift != corner {
            latest = corner;
            world.waypoints.push((body.id, world.waypoints.len() as u32, corner));
        }
        moved = moved + Twist { linear: leg.motion().shift, angular: leg.motion().turn };
    }
    if env.substep + 1 < world.settings.substeps {
        world.waypoints.push((body.id, world.waypoints.len() as u32, end.position));
    }
    arrive(body, env, &world.settings, (end, path.velocity, moved));
    let memory = &mut body.memory;
    (memory.near_walls, memory.fresh) = (path.near_walls, !awake);
    memory.crowded = !awake || scratch.plans.list[rank].crowded;
    memory.loose |= path.met_hooks;
    memory.contacts = scratch.contacts.range(rank);
    if let (Some(character), Some(ending)) = (&mut body.character, scratch.paths.ending(rank)) {
        character.stance = ending.stance.unwrap_or(character.stance);
    }
    if body.character.is_some() && body.report_contacts {
        let id = body.id;
        list_hits(&world.bodies, scratch.paths.notes(rank), &mut scratch.hits);
        world.tick_hits.extend(scratch.hits.iter().map(|&hit| (id, hit)));
    }
    let body = &mut world.bodies[slot as usize];
    if body.memory.loose {
        world.loose.push(slot);
    }
    if !awake {
        world.stopped.push(slot);
    }
    world.scratch.groups.any_drowsy |= world.settings.sleeping && time_rest(body, env);
    world.indexes.moved(slot);
    if crushed || !awake {
        world.scratch.roused.push((slot, crushed));
    }
}

pub(super) fn end_tick<D: Dim>(world: &mut World<D>) {
    for (id, _) in world.targets.drain(..) {
        let body = &mut world.bodies[world.slots[&id] as usize];
        body.velocity = Twist::ZERO;
    }
    world.waypoints.sort_unstable_by_key(|&(id, order, _)| (id, order));
    super::report::sort(world);
    world.ticks += 1;
}
