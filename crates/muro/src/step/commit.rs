//! Has the guard move every body to the end of its path, and notes what the next step needs to know.

use crate::guard::Leg;
use muro_geometry::{Dim, Vector};

use crate::base::tolerance::AHEAD;
use crate::base::{StepContext, Twist};
use crate::body::{Body, CharacterHit, Firmness};
use crate::character::{Pressures, list_hits};
use crate::contact::{Contacts, Plan};
use crate::island::time_rest;
use crate::motion::{Outcome, StepMotion};
use crate::state::Access;

#[derive(Debug, Default)]
pub(super) struct Commit<D: Dim> {
    /// The slots of the bodies that may be too deep in a wall at the end of this step.
    pub in_walls: Vec<u32>,
    /// The slots of bodies that were hit in their sleep or crushed, and whether they were crushed.
    roused: Vec<(u32, bool)>,
    hits: Vec<CharacterHit<D>>,
}

impl<D: Dim> Commit<D> {
    /// True if some body has now rested for long enough to sleep.
    #[inline(never)]
    pub fn run(
        &mut self,
        context: &StepContext<D>,
        motion: StepMotion<D>,
        contacts: &Contacts,
        pressures: &Pressures<D>,
        access: &mut Access<D>,
    ) -> bool {
        let StepMotion { plans, paths, drives, .. } = motion;
        self.in_walls.clear();
        for &(slot, _) in drives.legs().iter().filter(|_| context.substep == 0) {
            let wall = &mut access.bodies[slot as usize];
            wall.previous = *wall.pose;
            access.state.roster.stopped.push(slot);
        }
        for &(slot, halt) in drives.halts() {
            let wall = &access.bodies[slot as usize];
            let end = drives.leg(slot).map_or(*wall.pose, Leg::end);
            access.state.output.add_waypoint((wall.id, slot), context.share_of_tick(halt), end, false);
        }
        drives.arrive(context.seconds, access.bodies, access.indexes);
        let mut any_drowsy = false;
        for (rank, plan) in plans.list.iter().enumerate() {
            plans.prefetch_body(access.bodies, rank, Body::<D>::MOTION_END);
            paths.tracks.prefetch(rank + AHEAD);
            let before = access.bodies[plan.slot as usize].velocity.linear;
            self.commit_path(context, motion, rank, access);
            if plan.is_character {
                self.commit_stance(context, motion, pressures, rank, access);
            }
            let body = &mut access.bodies[plan.slot as usize];
            body.memory.contacts = contacts.range(rank);
            any_drowsy |= context.sleeping && time_rest(body, before, context);
        }
        while let Some((slot, crushed)) = self.roused.pop() {
            let body = &access.bodies[slot as usize];
            if crushed {
                access.disable(slot);
                access.bodies[slot as usize].velocity = Twist::ZERO;
            } else if body.is_moving() || body.memory.moved != Twist::ZERO {
                access.sleep().wake(slot);
            }
        }
        any_drowsy
    }

    #[inline(always)]
    fn commit_path(&mut self, context: &StepContext<D>, motion: StepMotion<D>, rank: usize, access: &mut Access<D>) {
        let StepMotion { plans, paths, drives, .. } = motion;
        let Access { state, bodies, indexes, .. } = access;
        let Plan { slot, crowded, loaded, firmness, .. } = plans.list[rank];
        let awake = rank < plans.busy.len();
        let body = &mut bodies[slot as usize];
        let stretches = paths.stretches(rank);
        state.output.add_track(context, slot, body, stretches);
        if !context.ends_tick() {
            let end = paths.tracks.end(rank);
            state.output.add_waypoint((body.id, slot), context.share_of_tick(1.0), end, true);
        }
        let moved = stretches.iter().fold(Twist::ZERO, |sum, stretch| sum + stretch.leg.displacement());
        let was_loaded = body.memory.loaded;
        let spin = body.velocity.angular;
        body.conclude_step(context, paths.list[rank].velocity, moved);
        let finished = paths.tracks.arrive(rank, body, drives);
        let crushed = matches!(paths.outcome(rank), Outcome::Crushed(_));
        debug_assert!(finished || crushed, "an unfinished path: {stretches:#?}");
        body.memory.near_walls = paths.list[rank].near_walls;
        body.memory.edited = !awake;
        let clustered = paths.list[rank].clusters > 0 && body.character.is_none();
        body.memory.crowded = !awake || crowded || clustered;
        body.memory.loaded = loaded || clustered || (was_loaded && !awake);
        body.memory.firmness = firmness;
        body.velocity = body.carry_spin(body.velocity, [stretches[stretches.len() - 1].leg.start(), &body.pose]);
        body.finish_spin(context);
        if crowded && firmness != Firmness::RIGID && !body.is_tied {
            body.damp_rocking(context, spin);
        }
        if body.memory.overlaps_wall {
            self.in_walls.push(slot);
        }
        indexes.moved(slot);
        if !awake {
            state.roster.stopped.push(slot);
        }
        if crushed || !finished || !awake {
            self.roused.push((slot, crushed || !finished));
        }
    }

    fn commit_stance(
        &mut self,
        context: &StepContext<D>,
        motion: StepMotion<D>,
        pressures: &Pressures<D>,
        rank: usize,
        access: &mut Access<D>,
    ) {
        let body = &mut access.bodies[motion.plans.list[rank].slot as usize];
        let Some(character) = &mut body.character else { return };
        character.stance = motion.paths.stance(rank).unwrap_or(character.stance);
        if context.ends_tick() {
            let by_hand = character.stance.moved.take().map(|moved| Twist::straight(moved / context.tick_seconds()));
            body.actual_velocity = by_hand.map(|by_hand| body.velocity + by_hand);
            character.stance.lean = Vector::ZERO;
        }
        if body.report_contacts {
            let id = body.id;
            list_hits(access.bodies, motion.paths.notes(rank), Some((pressures, rank)), &mut self.hits);
            access.state.output.tick_hits.extend(self.hits.iter().map(|&hit| (id, hit)));
        }
    }
}
