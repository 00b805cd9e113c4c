//! Makes every awake body's path: first against the walls alone, then against each other. Whenever a moving wall
//! turns out to be blocked, it is halted, and the paths that counted on it are made again.

use super::contacts::Contacts;
use super::flight::{Flight, coast};
use super::lookout::Allowance;
use super::path::{Fate, Path, Paths};
use super::plan::Plan;
use super::solver::Solver;
use super::workers::Tools;
use super::{Env, Scratch, Stage, meetings};
use crate::character::Walk;
use crate::guard::{Corridor, Walls};
use crate::{Body, Dim, Hooks, World};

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
        let (walls, paths) = (stage.walls(), &mut worker.paths);
        paths.clear();
        Tools::lend(&mut worker.tools, |tools| {
            for rank in ranks {
                plans.prefetch_body(stage.bodies, rank, Body::<D>::MOTION_END);
                let path = set_off(
                    (&walls, env),
                    rank,
                    &plans.list[rank],
                    (contacts, solver, &world.indexes.corridors),
                    tools,
                    paths,
                );
                paths.list.push(path);
            }
        });
    });
    std::mem::swap(paths, &mut workers[0].paths);
    workers[1..].iter().for_each(|worker| paths.append(&worker.paths));
}

fn remake_paths<D: Dim>(world: &mut World<D>, env: &Env<D>, hooks: &dyn Hooks<D>) {
    let Scratch { drives, plans, contacts, solver, paths, workers, .. } = &mut world.scratch;
    let walls = Stage { env, bodies: &world.bodies, indexes: &world.indexes, drives, hooks }.walls();
    Tools::lend(&mut workers.lead().tools, |tools| {
        for (rank, plan) in plans.list.iter().enumerate() {
            if paths.list[rank].met_drive || paths.list[rank].meetings > 0 {
                paths.list[rank] =
                    set_off((&walls, env), rank, plan, (contacts, solver, &world.indexes.corridors), tools, paths);
            }
        }
    });
}

/// One body's path from the start of the step, as if it were alone with the walls.
#[inline(always)]
fn set_off<'w, D: Dim>(
    (walls, env): (&Walls<'w, D>, &Env<D>),
    rank: usize,
    plan: &Plan<D>,
    (contacts, solver, corridors): (&Contacts, &Solver, &[Corridor<D>]),
    tools: &mut Tools<'w, D>,
    paths: &mut Paths<D>,
) -> Path<D> {
    let (body, mut path) = (walls.body(plan.slot), paths.open());
    let (fate, stance) = if let Some(character) = &body.character {
        let (fate, stance) = Walk::from_start((walls, env), body, character).go(tools, paths, &mut path);
        (fate, Some(stance))
    } else {
        let own = contacts.of(rank);
        let proposal = solver.proposal(rank, env).filter(|_| !plan.squeezed);
        #[cfg(test)]
        let proposal = crate::promise::sabotage(proposal);
        let on_walls = if plan.near_walls { own } else { &[] }.iter().filter(|contact| contact.with_wall);
        let sunk = on_walls.clone().fold(0.0, |most, contact| f64::max(most, -contact.least_gap()));
        path.near_walls = on_walls.count() > 0;
        let flight = Flight {
            walls,
            env,
            body,
            time: 0.0,
            pose: body.pose,
            velocity: proposal.map_or(body.velocity, |course| course.end),
            course: proposal.unwrap_or_else(|| coast(env, body, body.velocity, 0.0, false)),
            solved: proposal.is_some(),
            allowance: Allowance { sunk, solved: if proposal.is_some() { own } else { &[] }, patient: false },
        };
        let corridor = corridors.get(plan.slot as usize).filter(|_| !path.near_walls && !body.sensor);
        match corridor.and_then(|corridor| flight.through_corridor(plan.slot, corridor, paths)) {
            Some(stretch) => {
                paths.stretches.push(stretch);
                path.velocity = flight.course.end;
                (Fate::Arrived, None)
            }
            None => (flight.fly(tools, paths, &mut path), None),
        }
    };
    (path.met_drive, path.met_hooks) = (walls.met_drive.take(), walls.met_hooks.take());
    paths.close(&mut path, fate, stance);
    path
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
