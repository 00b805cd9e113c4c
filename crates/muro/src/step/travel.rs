//! Makes every awake body's path: first against the walls alone, then against each other. Whenever a moving wall
//! turns out to be blocked, it is halted, and the paths that counted on it are made again.

use super::contacts::Contacts;
use super::flight::Flight;
use super::lookout::Allowance;
use super::path::{Fate, Path, Paths};
use super::plan::{AHEAD, Plan, Plans};
use super::solver::Solver;
use super::workers::Tools;
use super::{Env, Scratch, Stage, meetings};
use crate::character::Walk;
use crate::guard::{Corridor, Walls};
use crate::{Body, Dim, Hooks, World};
use muro_geometry::raw::simd::prefetch;

/// Rounds in which a blocked wall is halted just where it must. After them it does not move at all.
const CAREFUL_ROUNDS: u32 = 4;

#[inline(never)]
pub(super) fn make_paths<D: Dim>(world: &mut World<D>, env: &Env<D>, hooks: &dyn Hooks<D>) {
    let awake = world.scratch.plans.list.len();
    world.indexes.corridors.resize(world.bodies.len(), Corridor::default());
    first_paths(world, env, hooks);
    world
        .scratch
        .paths
        .corridors
        .drain(..)
        .for_each(|(slot, corridor)| world.indexes.corridors[slot as usize] = corridor);
    // Every late round halts a wall for good, so this ends.
    for round in 0.. {
        if !halt_blocked_walls(world, round) {
            meetings::resolve(world, env, hooks);
            if !halt_blocked_walls(world, round) {
                return;
            }
        }
        world.scratch.plans.truncate(awake);
        world.scratch.paths.list.truncate(awake);
        remake_paths(world, env, hooks);
    }
}

fn first_paths<D: Dim>(world: &mut World<D>, env: &Env<D>, hooks: &dyn Hooks<D>) {
    let Scratch { drives, plans, contacts, solver, paths, workers, .. } = &mut world.scratch;
    let stage = Stage { env, bodies: &world.bodies, indexes: &world.indexes, drives, hooks };
    std::mem::swap(paths, &mut workers.lead().paths);
    let workers = workers.run(plans.list.len(), |ranks, worker| {
        let (start, paths) = (Start { stage, walls: stage.walls(), plans, contacts, solver }, &mut worker.paths);
        paths.clear();
        Tools::lend(&mut worker.tools, |tools| {
            for rank in ranks {
                plans.prefetch_body(stage.bodies, rank, Body::<D>::MOTION_END);
                start.prefetch(rank);
                start.set_off(rank, tools, paths, |list, path| list.push(path));
            }
        });
    });
    std::mem::swap(paths, &mut workers[0].paths);
    workers[1..].iter().for_each(|worker| paths.append(&worker.paths));
}

fn remake_paths<D: Dim>(world: &mut World<D>, env: &Env<D>, hooks: &dyn Hooks<D>) {
    let Scratch { drives, plans, contacts, solver, paths, workers, .. } = &mut world.scratch;
    let stage = Stage { env, bodies: &world.bodies, indexes: &world.indexes, drives, hooks };
    let start = Start { stage, walls: stage.walls(), plans, contacts, solver };
    Tools::lend(&mut workers.lead().tools, |tools| {
        for rank in 0..plans.list.len() {
            if paths.list[rank].met_drive || paths.list[rank].meetings > 0 {
                start.set_off(rank, tools, paths, |list, path| list[rank] = path);
            }
        }
    });
}

/// Makes a body's path from the start of the step, as if it were alone with the walls.
struct Start<'a, 'w, D: Dim> {
    stage: Stage<'w, D>,
    walls: Walls<'w, D>,
    plans: &'a Plans<D>,
    contacts: &'a Contacts,
    solver: &'a Solver<D>,
}

impl<'w, D: Dim> Start<'_, 'w, D> {
    /// A body that is on its own and has not coasted is most likely about to hit the end of its corridor.
    #[inline(always)]
    fn prefetch(&self, rank: usize) {
        let corridor = |plan: &Plan<D>| &self.stage.indexes.corridors[plan.slot as usize];
        prefetch(self.plans.list.get(rank + AHEAD).map(corridor), usize::MAX);
        if let Some(next) = self.plans.list.get(rank + 1).filter(|plan| !plan.social && !plan.is_character) {
            corridor(next).prefetch_end();
            prefetch(Some(self.stage.body(next.slot)), usize::MAX);
        }
    }

    /// `file` puts the path in the list. A path that went through memory on its way there would stall the processor.
    #[inline(always)]
    fn set_off(
        &self,
        rank: usize,
        tools: &mut Tools<'w, D>,
        paths: &mut Paths<D>,
        file: impl FnOnce(&mut Vec<Path<D>>, Path<D>),
    ) {
        let plan = &self.plans.list[rank];
        if !(plan.is_character || plan.near_walls || self.stage.body(plan.slot).sensor) {
            let flight = self.flight(rank);
            if let Some(stretch) = flight.through_corridor(&self.stage.indexes.corridors[plan.slot as usize]) {
                let mut path = Path { velocity: flight.course.end, ..paths.open() };
                paths.stretches.push(stretch);
                paths.close(&mut path, Fate::Arrived, None);
                return file(&mut paths.list, path);
            }
        }
        let path = self.search(rank, tools, paths);
        file(&mut paths.list, path);
    }

    /// The flight that the solver or the forces propose.
    #[inline(always)]
    fn flight(&self, rank: usize) -> Flight<'_, 'w, D> {
        let (plan, walls, env) = (&self.plans.list[rank], &self.walls, self.stage.env);
        let (body, proposal) = (self.stage.body(plan.slot), self.solver.proposal(rank).filter(|_| !plan.squeezed));
        #[cfg(test)]
        let proposal = crate::promise::sabotage(proposal);
        let Some(course) = proposal else { return Flight::free((walls, env), body, body.pose, body.velocity) };
        let allowance = Allowance { solved: self.contacts.of(rank), ..Allowance::default() };
        Flight { walls, env, body, time: 0.0, pose: body.pose, velocity: course.end, course, solved: true, allowance }
    }

    /// The path of a body that has to look for walls.
    #[inline(never)]
    fn search(&self, rank: usize, tools: &mut Tools<'w, D>, paths: &mut Paths<D>) -> Path<D> {
        let (body, mut path) = (self.stage.body(self.plans.list[rank].slot), paths.open());
        let (fate, stance) = match &body.character {
            Some(character) => {
                let walk = Walk::from_start((&self.walls, self.stage.env), body, character);
                let (fate, stance) = walk.go(tools, paths, &mut path);
                (fate, Some(stance))
            }
            None => (self.fly(rank, tools, paths, &mut path), None),
        };
        (path.met_drive, path.met_hooks) = (self.walls.met_drive.take(), self.walls.met_hooks.take());
        paths.close(&mut path, fate, stance);
        path
    }

    fn fly(&self, rank: usize, tools: &mut Tools<'w, D>, paths: &mut Paths<D>, path: &mut Path<D>) -> Fate<D> {
        let (slot, mut flight) = (self.plans.list[rank].slot, self.flight(rank));
        for contact in self.contacts.of(rank).iter().filter(|contact| contact.with_wall) {
            (path.near_walls, flight.allowance.sunk) = (true, flight.allowance.sunk.max(-contact.least_gap()));
        }
        let (body, solved) = (flight.body, flight.solved);
        if path.near_walls || body.sensor {
            return flight.fly(tools, paths, path);
        }
        let old = &self.stage.indexes.corridors[slot as usize];
        let by_new = |paths: &mut Paths<D>| flight.through_corridor(paths.keep_corridor(slot, flight.survey(old)?));
        if let Some(stretch) = flight.through_corridor(old).or_else(|| by_new(paths)) {
            paths.stretches.push(stretch);
            path.velocity = flight.course.end;
            return Fate::Arrived;
        }
        let fate = flight.fly(tools, paths, path);
        // After a bounce, the walls around it are still in the cache, and the next step can then be a coast.
        if let [_, .., last] = &paths.stretches[path.stretches.start as usize..]
            && !(solved || path.near_walls)
            && let Some(corridor) =
                Flight::free((&self.walls, self.stage.env), body, last.leg.end(), path.velocity).survey(old)
        {
            paths.keep_corridor(slot, corridor);
        }
        fate
    }
}

/// Halts every wall that a path is blocked on. False if there is none.
fn halt_blocked_walls<D: Dim>(world: &mut World<D>, round: u32) -> bool {
    let Scratch { drives, plans, paths, blocks, .. } = &mut world.scratch;
    if drives.legs.is_empty() {
        return false;
    }
    let mut any = false;
    for (rank, plan) in plans.list.iter_mut().enumerate() {
        if let Some(Fate::Blocked(block)) = paths.ending(rank).map(|ending| ending.fate) {
            drives.halt(block.wall, if round < CAREFUL_ROUNDS { block.time } else { 0.0 });
            if !blocks.iter().any(|(slot, known)| *slot == plan.slot && known.wall == block.wall) {
                blocks.push((plan.slot, block));
            }
            (plan.squeezed, paths.list[rank].met_drive, any) = (true, true, true);
        }
    }
    any
}
