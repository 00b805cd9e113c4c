//! The short way through a step, for bodies that fly alone down a known corridor: they are moved at once, in one pass
//! over their memory, and the other stages never see them. The result has the same bits as the long way.

use super::commit::arrive;
use super::flight::{coast, proposal};
use super::plan::AHEAD;
use super::{Env, still_walls};
use crate::body::Twist;
use crate::{Body, Dim, Vector, World};
use muro_geometry::raw::simd::prefetch;

/// Moves the bodies that can coast, and lists the other awake ones as busy.
#[inline(never)]
pub(super) fn move_loners<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    world.tidy_awake();
    let busy = &mut world.scratch.plans.busy;
    busy.clear();
    // Sensors and hitboxes follow every body's legs.
    if !(world.indexes.sensors.is_empty() && world.sensors.inside.is_empty() && world.hitboxes.list.is_empty()) {
        return busy.extend_from_slice(&world.awake);
    }
    let mut coasting = true;
    for (index, &slot) in world.awake.iter().enumerate() {
        let wanted = if coasting { Body::<D>::MOTION_END } else { Body::<D>::FLAGS_END };
        prefetch(world.awake.get(index + AHEAD).map(|&slot| &world.bodies[slot as usize]), wanted);
        let body = &world.bodies[slot as usize];
        coasting = !(body.layers.accepts(world.indexes.mover_layers)
            || body.memory.near_walls
            || body.memory.loose
            || body.character.is_some());
        let Some(corridor) = world.indexes.corridors.get(slot as usize).filter(|_| coasting) else {
            busy.push(slot);
            continue;
        };
        let course = coast(env, body, body.velocity, 0.0, false);
        let leg = corridor.admit(
            &still_walls(&world.bodies, &world.indexes, &()),
            body,
            &proposal(env, body, body.pose, course.mean, 0.0),
        );
        // A slow body may be about to fall asleep.
        let fast = course.end.linear.abs().max_element() > 2.0 * env.tolerances.sleep_speed();
        let Some(leg) = leg.filter(|_| fast) else {
            busy.push(slot);
            continue;
        };
        let body = &mut world.bodies[slot as usize];
        let moved = Twist::ZERO + Twist { linear: leg.motion().shift, angular: leg.motion().turn };
        if env.substep > 0 {
            world.waypoints.push((body.id, world.waypoints.len() as u32, body.pose.position));
        }
        arrive(body, env, &world.settings, (leg.end(), course.end, moved));
        (body.memory.resting, body.memory.contacts) = (0.0, 0..0);
        if !world.indexes.movers.is_empty() {
            world.indexes.movers.remove(slot);
        }
        world.indexes.moved(slot);
    }
}
