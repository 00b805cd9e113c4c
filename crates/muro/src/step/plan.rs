//! What each awake body is about to do, and which other bodies it may meet.

use super::Env;
use super::pair_sweep::distance_at_least;
use crate::body::Layers;
use crate::hooks::meet;
use crate::{Aabb, Body, Dim, Hooks, Vector, World};
use muro_geometry::BroadPhase;
use muro_geometry::raw::simd::prefetch;

/// How many bodies ahead memory is fetched.
pub(super) const AHEAD: usize = 8;
/// With this many movers for each one that is awake, the awake ones look around them one by one.
const MOSTLY_ASLEEP: usize = 16;
const NO_RANK: u32 = u32::MAX;

/// The few things about a body that pair tests read, packed close.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan<D: Dim> {
    pub slot: u32,
    pub layers: Layers,
    pub centre: D::Vector,
    pub extent: f64,
    pub swing: f64,
    /// How much `bounds` has to spare: its skin.
    pub spare: f64,
    /// How far it is expected to go, and how far its turn may move any of its cores.
    pub shift: D::Vector,
    pub arc: f64,
    /// The box around that.
    pub bounds: Aabb<D>,
    /// How far its last step's turn moved any part of it. Infinite if its contacts cannot be carried over.
    pub turned: f64,
    pub bouncy: bool,
    pub hooks: bool,
    pub is_character: bool,
    /// Its layers let it meet other movers.
    pub social: bool,
    /// It must look for walls to rest on.
    pub near_walls: bool,
    /// It is being squeezed, so the solver has asked the impossible of it.
    pub squeezed: bool,
    /// It has a contact with another mover.
    pub crowded: bool,
}

impl<D: Dim> Plan<D> {
    #[inline(always)]
    pub fn of(slot: u32, body: &Body<D>, all_movers: Layers, env: &Env<D>) -> Self {
        let social = !body.sensor && body.layers.accepts(all_movers);
        let is_character = body.character.is_some();
        let near_walls = body.memory.near_walls && !is_character && !body.sensor;
        let (centre, shift, bounds) = (Vector::ZERO, Vector::ZERO, Aabb::empty());
        let (layers, hooks) = (body.layers, body.hooks);
        let plan = Self {
            slot,
            layers,
            centre,
            extent: 0.0,
            swing: 0.0,
            spare: 0.0,
            shift,
            arc: 0.0,
            turned: f64::INFINITY,
            bouncy: false,
            bounds,
            hooks,
            is_character,
            social,
            near_walls,
            squeezed: false,
            crowded: false,
        };
        // A body that is alone in free flight has no contacts, so the rest is never read.
        if social || near_walls { plan.with_course(body, env) } else { plan }
    }

    #[inline(always)]
    fn with_course(self, body: &Body<D>, env: &Env<D>) -> Self {
        let mut velocity = body.velocity + body.acceleration(env.gravity) * (0.5 * env.seconds);
        if let Some(character) = &body.character {
            velocity.linear = body.velocity.linear + character.walk();
        }
        let angle = if body.collider.swing == 0.0 { 0.0 } else { velocity.angular.length() * env.seconds };
        let (shift, extent, arc) =
            (velocity.linear * env.seconds, body.collider.extent, body.collider.swing * angle.min(2.0));
        let bounds = body.collider.swept_bounds(&body.pose, shift, angle).grown(body.collider.skin);
        let lasting = !(body.memory.fresh || body.hooks) && body.collider.solid().parts().len() == 1;
        Self {
            turned: if lasting { body.memory.moved.angular.length() * extent } else { f64::INFINITY },
            bouncy: body.may_bounce(),
            centre: body.centre_of_mass(),
            extent,
            swing: body.collider.swing,
            spare: body.collider.skin,
            shift,
            arc,
            bounds,
            ..self
        }
    }

    /// How much nearer the two may come.
    #[inline]
    pub fn closing(&self, other: &Self) -> f64 {
        (self.shift - other.shift).length() + self.arc + other.arc
    }
}

#[derive(Debug, Default)]
pub(crate) struct Plans<D: Dim> {
    pub list: Vec<Plan<D>>,
    /// The slots of the awake bodies that have not coasted through the step, in order of id.
    pub busy: Vec<u32>,
    ranks: Vec<u32>,
    /// The ranks of awake bodies that may meet, each pair and the list in order.
    pub candidates: Vec<[u32; 2]>,
    /// The slots of an awake body and a sleeping one that may meet.
    pub sleepers: Vec<[u32; 2]>,
    to_wake: Vec<u32>,
    around: Vec<[u32; 2]>,
    /// Some awake body is social.
    pub any_social: bool,
}

impl<D: Dim> Plans<D> {
    #[inline(always)]
    pub fn rank(&self, slot: u32) -> Option<usize> {
        self.ranks.get(slot as usize).filter(|&&rank| rank != NO_RANK).map(|&rank| rank as usize)
    }

    #[inline]
    pub fn push(&mut self, plan: Plan<D>) -> usize {
        self.ranks[plan.slot as usize] = self.list.len() as u32;
        self.list.push(plan);
        self.list.len() - 1
    }

    /// Has the first `bytes` of the body a few ranks on fetched, and then its character, for a loop over ranks.
    #[inline(always)]
    pub fn prefetch_body(&self, bodies: &[Body<D>], rank: usize, bytes: usize) {
        prefetch(self.list.get(rank + AHEAD).map(|plan| &bodies[plan.slot as usize]), bytes);
        let walker = self.list.get(rank + AHEAD / 2).filter(|plan| plan.is_character);
        prefetch(walker.and_then(|plan| bodies[plan.slot as usize].character()), usize::MAX);
    }

    pub fn truncate(&mut self, count: usize) {
        self.list.drain(count..).for_each(|plan| self.ranks[plan.slot as usize] = NO_RANK);
    }
}

/// Ranks the awake bodies, and keeps each one's box in the broad phase around what it is about to do.
pub(super) fn make_plans<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    let (plans, indexes) = (&mut world.scratch.plans, &mut world.indexes);
    plans.truncate(0);
    plans.any_social = false;
    plans.ranks.resize(plans.ranks.len().max(world.bodies.len()), NO_RANK);
    for rank in 0..plans.busy.len() {
        let slot = plans.busy[rank];

        prefetch(plans.busy.get(rank + AHEAD).map(|&slot| &world.bodies[slot as usize]), Body::<D>::MOTION_END);
        let body = &world.bodies[slot as usize];
        let plan = Plan::of(slot, body, indexes.mover_layers, env);
        if plan.social {
            indexes.fit_mover(slot, &plan.bounds, body);
        } else if !indexes.movers.is_empty() {
            indexes.movers.remove(slot);
        }
        plans.any_social |= plan.social;
        plans.push(plan);
    }
}

/// Lists the pairs that may meet, after waking the islands that an awake body may touch.
#[inline(never)]
pub(super) fn find_candidates<D: Dim>(world: &mut World<D>, env: &Env<D>, hooks: &dyn Hooks<D>) {
    list_candidates(world, hooks);
    let plans = &mut world.scratch.plans;
    for &[awake, asleep] in &plans.sleepers {
        let Some(plan) = plans.rank(awake).map(|rank| &plans.list[rank]) else { continue };
        let (awake, sleeper) = (&world.bodies[awake as usize], &world.bodies[asleep as usize]);
        let reach = env.tolerances.touch() + plan.shift.length() + plan.arc;
        if !plan.is_character
            && plan.bounds.overlaps(&sleeper.bounds())
            && distance_at_least(awake, sleeper, reach) < reach
        {
            plans.to_wake.push(asleep);
        }
    }
    if !plans.to_wake.is_empty() {
        let before = world.awake.len();
        while let Some(slot) = world.scratch.plans.to_wake.pop() {
            world.wake_slot(slot);
        }
        let busy = &mut world.scratch.plans.busy;
        busy.extend_from_slice(&world.awake[before..]);
        busy.sort_unstable_by_key(|&slot| world.bodies[slot as usize].id);
        make_plans(world, env);
        list_candidates(world, hooks);
    }
}

fn list_candidates<D: Dim>(world: &mut World<D>, hooks: &dyn Hooks<D>) {
    let plans = &mut world.scratch.plans;
    plans.candidates.clear();
    plans.sleepers.clear();
    if !plans.any_social {
        return;
    }
    let meets = |a: u32, b: u32| {
        let (a, b) = (&world.bodies[a as usize], &world.bodies[b as usize]);
        if a.id < b.id { meet(hooks, a, b) } else { meet(hooks, b, a) }
    };
    let movers = &mut world.indexes.movers;
    let mut around = std::mem::take(&mut plans.around);
    let pairs = match plans.list.len() * MOSTLY_ASLEEP < movers.len() {
        true => pairs_around(plans, movers, &mut around),
        false => movers.pairs(),
    };
    for &[a, b] in pairs {
        match (plans.rank(a), plans.rank(b)) {
            (Some(i), Some(j)) => {
                let (first, second) = (&plans.list[i], &plans.list[j]);
                if first.layers.accepts(second.layers) && (!(first.hooks || second.hooks) || meets(a, b)) {
                    plans.candidates.push([i.min(j) as u32, i.max(j) as u32]);
                }
            }
            (Some(_), None) if meets(a, b) => plans.sleepers.push([a, b]),
            (None, Some(_)) if meets(a, b) => plans.sleepers.push([b, a]),
            _ => {}
        }
    }
    plans.around = around;
    plans.candidates.sort_unstable_by_key(|&[first, second]| u64::from(first) << 32 | u64::from(second));
}

/// The broad phase's pairs that have an awake body in them, at a cost that does not grow with the sleeping ones.
fn pairs_around<'a, D: Dim>(
    plans: &Plans<D>,
    movers: &mut BroadPhase<D>,
    found: &'a mut Vec<[u32; 2]>,
) -> &'a [[u32; 2]] {
    found.clear();
    movers.refresh();
    for (slot, bounds) in plans.list.iter().filter_map(|plan| Some((plan.slot, movers.get(plan.slot)?))) {
        movers.overlapping(&bounds, |other| {
            found.extend((other > slot || plans.rank(other).is_none()).then_some([slot, other]))
        });
    }
    found
}
