//! The short way through a step, for bodies that fly alone down a known corridor: they are moved at once, in one pass
//! over their memory, and the other stages never see them. The result has the same bits as the long way.

use super::commit::arrive;
use super::flight::{coast, proposal};
use super::plan::AHEAD;
use super::{Env, still_walls};
use crate::body::Twist;
use crate::guard::Walls;
use crate::world::Indexes;
use crate::{Body, Dim, Settings, Vector, World};
use muro_geometry::raw::simd::prefetch;

/// What this stage made of the body in a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Outcome {
    /// It is not awake, or it takes the long way.
    #[default]
    Left,
    Waiting,
    Moved,
}

/// Moves the bodies that can coast, and lists the other awake ones as busy.
#[inline(never)]
pub(super) fn move_loners<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    world.tidy_awake();
    world.scratch.plans.busy.clear();
    // Sensors and hitboxes follow every body's legs.
    if !(world.indexes.sensors.is_empty() && world.sensors.inside.is_empty() && world.hitboxes.list.is_empty()) {
        return world.scratch.plans.busy.extend_from_slice(&world.awake);
    }
    world.scratch.coasting.resize(world.bodies.len(), Outcome::Left);
    // Threads take runs of slots, so they pay only if many of those are awake.
    match world.scratch.workers.team.would_split(world.awake.len()) && 8 * world.awake.len() > world.bodies.len() {
        true => coast_by_slot(world, env),
        false => coast_in_order(world, env),
    }
    for &slot in &world.awake {
        if std::mem::take(&mut world.scratch.coasting[slot as usize]) != Outcome::Moved {
            world.scratch.plans.busy.push(slot);
            continue;
        }
        if env.substep + 1 < world.settings.substeps {
            let body = &world.bodies[slot as usize];
            world.waypoints.push((body.id, world.waypoints.len() as u32, body.pose.position));
        }
        if !world.indexes.movers.is_empty() {
            world.indexes.movers.remove(slot);
        }
        world.indexes.moved(slot);
    }
}

fn coast_in_order<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    let mut coaster = Coaster::new(env, &world.settings, &world.indexes);
    for (index, &slot) in world.awake.iter().enumerate() {
        prefetch(world.awake.get(index + AHEAD).map(|&slot| &world.bodies[slot as usize]), coaster.wanted);
        world.scratch.coasting[slot as usize] = coaster.try_body(slot as usize, &mut world.bodies[slot as usize]);
    }
}

fn coast_by_slot<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    let (outcomes, settings, indexes) = (&mut world.scratch.coasting, &world.settings, &world.indexes);
    world.awake.iter().for_each(|&slot| outcomes[slot as usize] = Outcome::Waiting);
    world.scratch.workers.team.edit(&mut world.bodies, outcomes, |first, bodies, outcomes| {
        let mut coaster = Coaster::new(env, settings, indexes);
        for (index, outcome) in outcomes.iter_mut().enumerate().filter(|(_, outcome)| **outcome == Outcome::Waiting) {
            prefetch(bodies.get(index + AHEAD), coaster.wanted);
            *outcome = coaster.try_body(first + index, &mut bodies[index]);
        }
    });
}

struct Coaster<'a, D: Dim> {
    env: &'a Env<D>,
    settings: &'a Settings<D>,
    indexes: &'a Indexes<D>,
    /// Without their bodies, which a corridor does not read.
    walls: Walls<'a, D>,
    /// How much of the last body was read, as a guess for the next.
    wanted: usize,
}

impl<'a, D: Dim> Coaster<'a, D> {
    fn new(env: &'a Env<D>, settings: &'a Settings<D>, indexes: &'a Indexes<D>) -> Self {
        Self { env, settings, indexes, walls: still_walls(&[], indexes, &()), wanted: Body::<D>::MOTION_END }
    }

    #[inline(always)]
    fn try_body(&mut self, slot: usize, body: &mut Body<D>) -> Outcome {
        let alone = !(body.layers.accepts(self.indexes.mover_layers)
            || body.memory.near_walls
            || body.memory.loose
            || body.character.is_some());
        self.wanted = if alone { Body::<D>::MOTION_END } else { Body::<D>::FLAGS_END };
        let Some(corridor) = self.indexes.corridors.get(slot).filter(|_| alone) else { return Outcome::Left };
        let (env, course) = (self.env, coast(self.env, body, body.velocity, 0.0, false));
        let leg = corridor.admit(&self.walls, body, &proposal(env, body, body.pose, course.mean, 0.0));
        // A slow body may be about to fall asleep.
        let fast = course.end.linear.abs().max_element() > 2.0 * env.tolerances.sleep_speed();
        let Some(leg) = leg.filter(|_| fast) else { return Outcome::Left };
        let moved = Twist::ZERO + Twist { linear: leg.motion().shift, angular: leg.motion().turn };
        arrive(body, env, self.settings, (leg.end(), course.end, moved));
        (body.memory.resting, body.memory.contacts) = (0.0, 0..0);
        Outcome::Moved
    }
}
