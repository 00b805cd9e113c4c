//! Resolves the meetings of moving bodies in time order. Each one cuts both paths short at its moment, and has them
//! made again from there. A part of a certified path is certified, so nothing here can break the promise about walls.

use super::contacts::{Contacts, bounce_threshold};
use super::flight::{Flight, coast, is_reported, squeezed};
use super::impact::Party;
use super::lookout::{Allowance, wait_out};
use super::near::gather;
use super::pair_sweep::{Meeting, Routes, for_part_pairs};
use super::path::{self, Block, Fate, Path, Paths, Stretch, stretch_at};
use super::plan::{AHEAD, Plan, Plans};
use super::projection::Both;
use super::solver::Solver;
use super::team::{LEAST_SHARE, Team};
use super::workers::Tools;
use super::{Env, Scratch, Stage};
use crate::body::{Coast, Mobility, Twist};
use crate::character::{Bumps, Stance};
use crate::glam::DMat3;
use crate::guard::{Leg, Walls};
use crate::hooks::surface;
use crate::{Aabb, Dim, Hooks, Vector, World};
use muro_geometry::BroadPhase;
use muro_geometry::raw::{manifold, separation};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A body in a crowd is settling if gravity gives it its speed within this many steps. More loses momentum that shows.
const SETTLING_STEPS: f64 = 8.0;
/// Fewer pairs than this are not worth sweeping on another thread.
const LEAST_SWEEPS: usize = 6;

/// A path in brief, for ruling pairs out quickly.
#[derive(Clone, Copy, Debug)]
struct Sketch<D: Dim> {
    bounds: Aabb<D>,
    shift: D::Vector,
    /// How far any core strays from that shift; infinite if the path is not one plain leg.
    stray: f64,
    /// It left its box in the broad phase.
    escaped: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Agenda<D: Dim> {
    queue: BinaryHeap<Reverse<Meeting>>,
    sketches: Vec<Sketch<D>>,
    /// What each thread has found, until it is queued.
    found: Vec<Vec<Meeting>>,
    /// The slots of the pairs that are about to be examined.
    listed: Vec<[u32; 2]>,
    pub riders: Vec<u32>,
    pub bumps: Bumps<D>,
}

/// The two bodies of a meeting, at its moment.
pub(crate) struct Sides<'w, D: Dim> {
    pub slots: [u32; 2],
    pub ranks: [usize; 2],
    pub time: f64,
    pub stretches: [Stretch<D>; 2],
    pub parties: [Party<'w, D>; 2],
}

impl<D: Dim> Sides<'_, D> {
    pub fn velocities(&self) -> Both<D> {
        Both(self.stretches.map(|stretch| stretch.velocity_at(self.time)))
    }
}

/// How the two go on from their impact.
pub(crate) struct Rebound<D: Dim> {
    velocities: Both<D>,
    pub courses: [Coast<D>; 2],
    solved: [bool; 2],
    sunk: [f64; 2],
    /// The side that a moving wall leaves no way.
    pub squeeze: Option<(usize, Block<D>)>,
}

pub(crate) struct Meetings<'a, 'w, D: Dim> {
    pub stage: Stage<'w, D>,
    pub walls: Walls<'w, D>,
    pub movers: &'a mut BroadPhase<D>,
    pub plans: &'a mut Plans<D>,
    pub contacts: &'a Contacts,
    solver: &'a Solver<D>,
    team: &'a Team,
    pub paths: &'a mut Paths<D>,
    pub agenda: &'a mut Agenda<D>,
}

#[inline(never)]
pub(super) fn resolve<D: Dim>(world: &mut World<D>, env: &Env<D>, hooks: &dyn Hooks<D>) {
    let Scratch { drives, plans, contacts, solver, paths, meetings: agenda, workers, .. } = &mut world.scratch;
    if !plans.any_social {
        return;
    }
    // The movers' index changes here, while the walls' are read.
    let mut movers = std::mem::take(&mut world.indexes.movers);
    let stage = Stage { env, bodies: &world.bodies, indexes: &world.indexes, drives, hooks };
    let team = &workers.team.clone();
    let mut meetings =
        Meetings { walls: stage.walls(), stage, movers: &mut movers, plans, contacts, solver, team, paths, agenda };
    meetings.agenda.bumps.clear();
    Tools::lend(&mut workers.lead().tools, |tools| {
        meetings.seat_riders(tools);
        meetings.find_first();
        while let Some(Reverse(meeting)) = meetings.agenda.queue.pop() {
            if meeting.slots.map(|slot| meetings.count(slot)) == meeting.meetings && !meetings.hold(&meeting, tools) {
                break;
            }
        }
    });
    drop(meetings);
    world.indexes.movers = movers;
}

impl<'w, D: Dim> Meetings<'_, 'w, D> {
    fn count(&self, slot: u32) -> u32 {
        self.plans.rank(slot).map_or(0, |rank| self.paths.list[rank].meetings)
    }

    /// Describes a rank's path, and keeps its box in the broad phase around it.
    fn sketch(&mut self, rank: usize) -> Sketch<D> {
        let (plan, stretches) = (&self.plans.list[rank], self.paths.stretches(rank));
        if !plan.social {
            return Sketch { bounds: Aabb::empty(), shift: Vector::ZERO, stray: 0.0, escaped: false };
        }
        let motion = stretches[0].leg.motion();
        let arc = if plan.swing > 0.0 { plan.swing * motion.turn.length() } else { 0.0 };
        let stray = if stretches.len() == 1 && !plan.is_character { arc } else { f64::INFINITY };
        // A path that keeps this close to the plan stays in the plan's box.
        if rank < self.plans.busy.len()
            && (motion.shift - plan.shift).abs().max_element() + stray < plan.spare
            && motion.pivot == plan.centre
        {
            return Sketch { bounds: plan.bounds, shift: motion.shift, stray, escaped: false };
        }
        let body = self.stage.body(plan.slot);
        let bounds = path::bounds(body, stretches);
        let kept = self.movers.get(plan.slot);
        let escaped = !kept.is_some_and(|kept| kept.contains(&bounds));
        if escaped {
            _ = self.movers.set(plan.slot, bounds.grown(body.collider.skin));
        }
        Sketch { bounds, shift: motion.shift, stray, escaped }
    }

    fn find_first(&mut self) {
        let agenda = &mut *self.agenda;
        agenda.queue.clear();
        agenda.sketches.clear();
        for rank in 0..self.plans.list.len() {
            let sketch = self.sketch(rank);
            self.agenda.sketches.push(sketch);
        }
        let Agenda { queue, sketches, found, .. } = &mut *self.agenda;
        let routes = Routes { stage: self.stage, plans: self.plans, contacts: self.contacts, paths: self.paths };
        let found = self.team.share(found, routes.plans.candidates.len(), LEAST_SHARE, |share, found| {
            for (ranks, room) in routes.plans.candidates[share.clone()].iter().zip(&routes.contacts.room[share]) {
                let [a, b] = ranks.map(|rank| &sketches[rank as usize]);
                if room.is_used_up::<D>(a.shift - b.shift, a.stray + b.stray) && a.bounds.overlaps(&b.bounds) {
                    found.extend(routes.first_meeting(ranks.map(|rank| routes.plans.list[rank as usize].slot), 0.0));
                }
            }
        });
        queue.extend(found.iter_mut().flat_map(|found| found.drain(..)).map(Reverse));
        self.agenda.listed.extend_from_slice(&self.plans.sleepers);
        self.movers.refresh();
        for rank in 0..self.plans.list.len() {
            // A path that is made again may stay within a box that grew after the candidates were listed.
            if self.agenda.sketches[rank].escaped || !self.stage.drives.halts.is_empty() {
                self.list_around(rank, true);
            }
        }
        self.examine_listed(0.0);
    }

    /// Lists a rank with every other whose path comes near its own, or only with those that were no candidates.
    fn list_around(&mut self, rank: usize, only_new: bool) {
        let Agenda { sketches, listed, .. } = &mut *self.agenda;
        let (plans, slot, bounds) = (&*self.plans, self.plans.list[rank].slot, &sketches[rank].bounds);
        if !plans.list[rank].social {
            return;
        }
        self.movers.overlapping(bounds, |other| {
            let wanted = plans.rank(other).is_none_or(|other| {
                let known =
                    || plans.candidates.binary_search(&[rank.min(other) as u32, rank.max(other) as u32]).is_ok();
                other != rank && sketches[other].bounds.overlaps(bounds) && !(only_new && known())
            });
            listed.extend(wanted.then_some([slot, other]));
        });
    }

    /// Queues the first meeting from `from` on of each listed pair.
    fn examine_listed(&mut self, from: f64) {
        let Agenda { queue, listed, found, .. } = &mut *self.agenda;
        let routes = Routes { stage: self.stage, plans: self.plans, contacts: self.contacts, paths: self.paths };
        let found = self.team.share(found, listed.len(), LEAST_SWEEPS, |share, found| {
            for pairs in listed[share].chunks(AHEAD) {
                routes.prefetch(pairs);
                found.extend(pairs.iter().filter_map(|&slots| routes.first_meeting(slots, from)));
            }
        });
        queue.extend(found.iter_mut().flat_map(|found| found.drain(..)).map(Reverse));
        listed.clear();
    }

    /// The rank of a body; a sleeping one is given the next, and a path on which it rests.
    fn enlist(&mut self, slot: u32) -> usize {
        self.plans.rank(slot).unwrap_or_else(|| {
            let (body, mut path) = (self.stage.body(slot), self.paths.open());
            self.paths.stretches.push(Stretch::passive(Leg::resting(body)));
            self.paths.close(&mut path, Fate::Arrived, None);
            self.paths.list.push(Path { near_walls: true, ..path });
            let rank = self.plans.push(Plan::of(slot, body, self.stage.indexes.mover_layers, self.stage.env));
            let sketch = self.sketch(rank);
            self.agenda.sketches.push(sketch);
            rank
        })
    }

    /// Resolves one meeting. False if a wall has to halt before anything more can be settled.
    fn hold(&mut self, meeting: &Meeting, tools: &mut Tools<'w, D>) -> bool {
        let (time, ranks) = (f64::from_bits(meeting.time), meeting.slots.map(|slot| self.enlist(slot)));
        let spent = |&rank: &usize| {
            self.paths.list[rank].frozen_from <= time || self.paths.list[rank].meetings >= self.stage.env.budget
        };
        let spent =
            [0, 1].map(|side| spent(&ranks[side]) || self.is_cornered(ranks[side], meeting.slots[1 - side], time));
        let changed = if spent == [false; 2] {
            self.collide(meeting.slots, ranks, time, tools)
        } else {
            let mut changed = [0, 1].map(|side| spent[side] && self.freeze(ranks[side], time, meeting.slots[1 - side]));
            for side in (0..2).filter(|&side| !spent[side]) {
                changed[side] = self.pass_by(&mut self.sides(meeting.slots, ranks, time), side, tools)
                    || self.freeze(ranks[side], time, meeting.slots[1 - side]);
            }
            changed
        };
        for (rank, _) in ranks.into_iter().zip(changed).filter(|(_, changed)| *changed) {
            self.agenda.sketches[rank] = self.sketch(rank);
        }
        if ranks.iter().any(|&rank| matches!(self.paths.ending(rank).map(|ending| ending.fate), Some(Fate::Blocked(_))))
        {
            return false;
        }
        for (rank, _) in ranks.into_iter().zip(changed).filter(|(_, changed)| *changed) {
            self.list_around(rank, false);
        }
        self.examine_listed(time);
        true
    }

    pub fn finish(&mut self, rank: usize, mut path: Path<D>, fate: Fate<D>, stance: Option<Stance<D>>) {
        path.meetings += 1;
        path.met_drive |= self.walls.met_drive.take();
        path.met_hooks |= self.walls.met_hooks.take();
        self.paths.close(&mut path, fate, stance);
        self.paths.list[rank] = path;
    }

    /// Stops a body for the rest of the step. False if it has stopped already.
    fn freeze(&mut self, rank: usize, time: f64, cause: u32) -> bool {
        let stretch = *stretch_at(self.paths.stretches(rank), time);
        let old = &self.paths.list[rank];
        let frozen = old.frozen_from <= time;
        if frozen && stretch.leg.motion().shift == Vector::ZERO && stretch.leg.span()[1] >= 1.0 {
            return false;
        }
        let velocity = if frozen && stretch.velocity == Twist::ZERO { old.velocity } else { stretch.velocity_at(time) };
        let stance = self.paths.ending(rank).and_then(|ending| ending.stance);
        let path = Path { frozen_from: old.frozen_from.min(time), velocity, ..self.paths.reopen(rank, time) };
        let (body, pose) = (self.stage.body(self.plans.list[rank].slot), stretch.leg.until(time).end());
        let fate = wait_out((&self.walls, self.stage.env), body, pose, time, Some(cause), self.paths);
        self.finish(rank, path, fate, stance);
        true
    }

    /// One side takes a body that has stopped for a wall, if that is a character, which nothing shoves anyway, or if they
    /// are in a settling heap, all of which would else stop too. False if not: its momentum matters more than its progress.
    fn pass_by(&mut self, sides: &mut Sides<'w, D>, side: usize, tools: &mut Tools<'w, D>) -> bool {
        let (body, stopped) = (sides.parties[side].body, sides.stretches[1 - side].leg);
        let stands = stopped.motion().shift == Vector::ZERO && !stopped.motion().turns() && stopped.span()[1] >= 1.0;
        let (env, speed) = (self.stage.env, sides.velocities().0[side].linear.length());
        let settling = speed < SETTLING_STEPS * env.seconds * env.gravity.length();
        let immovable = sides.parties[1 - side].body.character.is_some();
        if !(stands && (immovable || (settling && body.memory.crowded)) && body.character.is_none()) {
            return false;
        }
        sides.parties[1 - side].mobility = Mobility { linear: Vector::ZERO, angular: DMat3::ZERO };
        self.gather_impact(sides, tools);
        let rebound = self.rebound(sides, sides.velocities(), tools);
        if rebound.squeeze.is_none() {
            let path = self.reopen_noting(sides, side, &rebound, tools);
            self.fly_on(sides, side, &rebound, path, tools);
        }
        rebound.squeeze.is_none()
    }

    fn sides(&self, slots: [u32; 2], ranks: [usize; 2], time: f64) -> Sides<'w, D> {
        let stretches = ranks.map(|rank| *stretch_at(self.paths.stretches(rank), time));
        let parties =
            [0, 1].map(|side| Party::new(self.stage.body(slots[side]), stretches[side].leg.until(time).end()));
        Sides { slots, ranks, time, stretches, parties }
    }

    /// Solves the impact of two bodies. Returns whose paths it has made again.
    fn collide(&mut self, slots: [u32; 2], ranks: [usize; 2], time: f64, tools: &mut Tools<'w, D>) -> [bool; 2] {
        let mut sides = self.sides(slots, ranks, time);
        if sides.parties.iter().any(|party| party.body.character.is_some()) {
            return self.meet_character(&mut sides, tools);
        }
        self.gather_impact(&sides, tools);
        let rebound = self.rebound(&sides, sides.velocities(), tools);
        let path = self.reopen_noting(&sides, 0, &rebound, tools);
        self.fly_on(&sides, 0, &rebound, path, tools);
        let path = self.paths.reopen(ranks[1], time);
        self.fly_on(&sides, 1, &rebound, path, tools);
        [true; 2]
    }

    /// Solves the impact that has been gathered: of the two bodies, and the walls that they touch.
    pub fn rebound(&self, sides: &Sides<'w, D>, before: Both<D>, tools: &mut Tools<'w, D>) -> Rebound<D> {
        let (env, mut after) = (self.stage.env, before);
        let squeeze = tools.impact.resolve(env, &sides.parties, &mut after).err();
        let velocities = if squeeze.is_some() { before } else { after };
        let solved = [0, 1].map(|side| {
            let body = sides.parties[side].body;
            body.is_sleeping() || body.character.is_some() || self.solver.proposal(sides.ranks[side]).is_some()
        });
        let stopped = |side: usize| self.paths.list[sides.ranks[side]].frozen_from <= sides.time;
        let mut courses = [0, 1].map(|side| {
            coast(env, sides.parties[side].body, velocities.0[side], sides.time, solved[side] || stopped(side))
        });
        if squeeze.is_none() {
            tools.impact.steer(env, &mut courses);
        }
        Rebound { velocities, courses, solved, sunk: [0, 1].map(|side| tools.impact.sunk(side)), squeeze }
    }

    /// Reopens one side's path with the notes of the impact. That must come first, since making a path uses the tools.
    pub fn reopen_noting(
        &mut self,
        sides: &Sides<'w, D>,
        side: usize,
        rebound: &Rebound<D>,
        tools: &Tools<'w, D>,
    ) -> Path<D> {
        let path = self.paths.reopen(sides.ranks[side], sides.time);
        if is_reported(sides.parties[0].body, sides.parties[1].body) {
            let notes = tools.impact.notes(self.stage.env, 0, &rebound.velocities);
            self.paths.notes.extend(notes.filter(|note| note.other == sides.slots[1]).map(|note| match side {
                0 => note,
                _ => path::Note { other: sides.slots[0], normal: -note.normal, ..note },
            }));
        }
        path
    }

    /// Makes the rest of a dynamic body's path again.
    pub fn fly_on(
        &mut self,
        sides: &Sides<'w, D>,
        side: usize,
        rebound: &Rebound<D>,
        mut path: Path<D>,
        tools: &mut Tools<'w, D>,
    ) {
        path.near_walls = true;
        let flight = Flight {
            walls: &self.walls,
            env: self.stage.env,
            body: sides.parties[side].body,
            time: sides.time,
            pose: sides.parties[side].pose,
            velocity: rebound.velocities.0[side],
            course: rebound.courses[side],
            solved: rebound.solved[side],
            allowance: Allowance { sunk: rebound.sunk[side], ..Allowance::default() },
        };
        let fate = match rebound.squeeze {
            Some((victim, block)) if victim == side => squeezed(&self.walls, block),
            _ => flight.fly(tools, self.paths, &mut path),
        };
        self.finish(sides.ranks[side], path, fate, None);
    }

    pub fn gather_impact(&self, sides: &Sides<'w, D>, tools: &mut Tools<'w, D>) {
        let (second, parties, time) = (sides.slots[1], &sides.parties, sides.time);
        let (env, bodies) = (self.stage.env, [parties[0].body, parties[1].body]);
        let (touch, crowded) = (env.tolerances.touch(), bodies.iter().any(|body| body.memory.crowded));
        let rigid = bodies.iter().all(|body| body.character.is_none());
        tools.impact.begin(time);
        for_part_pairs(bodies, [&parties[0].pose, &parties[1].pose], touch, &mut |parts, a, b| {
            let apart = separation(a, b);
            if apart.distance <= touch
                && let Some(mut surface) = surface(self.stage.hooks, bodies, parts, apart.normal)
            {
                surface.material.friction *= f64::from(rigid);
                let threshold = bounce_threshold(env, apart.normal, crowded);
                tools.impact.add_pair(
                    (second, parts[1]),
                    apart.normal,
                    &manifold(a, b, &apart, touch),
                    surface,
                    threshold,
                );
            }
        });
        for (side, party) in parties.iter().enumerate() {
            gather((&self.walls, env), party.body, &party.pose, time, touch, &mut tools.near);
            tools.impact.add_walls((&self.walls, env), side, party, &tools.near);
        }
    }
}
