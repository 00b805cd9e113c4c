//! Resolves the meetings of moving bodies in time order. Each one cuts both paths short at its moment, and has them
//! made again from there. A part of a certified path is certified, so nothing here can break the promise about walls.

use super::contacts::{Contacts, bounce_threshold};
use super::flight::{Flight, coast, is_reported, squeezed};
use super::impact::Party;
use super::lookout::{Allowance, wait_out};
use super::near::gather;
use super::pair_sweep::{Pair, for_part_pairs};
use super::path::{self, Fate, Path, Paths, Stretch, stretch_at};
use super::plan::{Plan, Plans};
use super::projection::Both;
use super::solver::Solver;
use super::workers::Tools;
use super::{Env, Scratch, Stage};
use crate::body::{Coast, Twist};
use crate::character::{Bump, Walk};
use crate::guard::{Leg, Walls};
use crate::hooks::{meet, surface};
use crate::{Aabb, BodyId, Dim, Hooks, Vector, World};
use muro_geometry::BroadPhase;
use muro_geometry::raw::{manifold, separation};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Ordered by time, and then by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Meeting {
    /// The bits of a fraction, which order as the fractions do.
    time: u64,
    ids: [BodyId; 2],
    slots: [u32; 2],
    /// How often each had met others when this was found. It is void once either has met another.
    meetings: [u32; 2],
}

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
    neighbours: Vec<u32>,
    /// What each character has run into, by its slot.
    bumps: Vec<(u32, Bump<D>)>,
}

struct Meetings<'a, 'w, D: Dim> {
    stage: Stage<'w, D>,
    walls: Walls<'w, D>,
    movers: &'a mut BroadPhase<D>,
    plans: &'a mut Plans<D>,
    contacts: &'a Contacts,
    solver: &'a Solver,
    paths: &'a mut Paths<D>,
    agenda: &'a mut Agenda<D>,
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
    let mut meetings =
        Meetings { walls: stage.walls(), stage, movers: &mut movers, plans, contacts, solver, paths, agenda };
    meetings.find_first();
    Tools::lend(&mut workers.lead().tools, |tools| {
        while let Some(Reverse(meeting)) = meetings.agenda.queue.pop() {
            if meeting.slots.map(|slot| meetings.count(slot)) == meeting.meetings && !meetings.hold(&meeting, tools) {
                break;
            }
        }
    });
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
        let body = self.stage.body(plan.slot);
        let (bounds, motion) = (path::bounds(body, stretches), stretches[0].leg.motion());
        let arc = if body.collider.swing > 0.0 { body.collider.swing * motion.turn.length() } else { 0.0 };
        let stray = if stretches.len() == 1 && !plan.is_character { arc } else { f64::INFINITY };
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
        agenda.bumps.clear();
        for rank in 0..self.plans.list.len() {
            self.plans.prefetch_body(self.stage.bodies, rank, crate::Body::<D>::SHAPE_END);
            let sketch = self.sketch(rank);
            self.agenda.sketches.push(sketch);
        }
        for index in 0..self.plans.candidates.len() {
            let ranks = self.plans.candidates[index].map(|rank| rank as usize);
            let [a, b] = ranks.map(|rank| &self.agenda.sketches[rank]);
            if self.contacts.room[index].is_used_up::<D>(a.shift - b.shift, a.stray + b.stray)
                && a.bounds.overlaps(&b.bounds)
            {
                self.examine(ranks.map(|rank| self.plans.list[rank].slot), 0.0);
            }
        }
        for index in 0..self.plans.sleepers.len() {
            self.examine(self.plans.sleepers[index], 0.0);
        }
        self.movers.refresh();
        for rank in 0..self.plans.list.len() {
            // A path that is made again may stay within a box that grew after the candidates were listed.
            if self.agenda.sketches[rank].escaped || !self.stage.drives.halts.is_empty() {
                self.examine_around(rank, 0.0, true);
            }
        }
    }

    /// Examines a rank's path against every other that comes near it, or only against those that were no candidates.
    fn examine_around(&mut self, rank: usize, from: f64, only_new: bool) {
        let (slot, bounds) = (self.plans.list[rank].slot, self.agenda.sketches[rank].bounds);
        let mut neighbours = std::mem::take(&mut self.agenda.neighbours);
        if self.plans.list[rank].social {
            self.movers.overlapping(&bounds, |other| neighbours.push(other));
        }
        for other in neighbours.drain(..).filter(|&other| other != slot) {
            let wanted = self.plans.rank(other).is_none_or(|other| {
                let known =
                    || self.plans.candidates.binary_search(&[rank.min(other) as u32, rank.max(other) as u32]).is_ok();
                self.agenda.sketches[other].bounds.overlaps(&bounds) && !(only_new && known())
            });
            if wanted {
                self.examine([slot, other], from);
            }
        }
        self.agenda.neighbours = neighbours;
    }

    /// Queues the two bodies' first meeting from `from` on.
    fn examine(&mut self, mut slots: [u32; 2], from: f64) {
        slots.sort_unstable_by_key(|&slot| self.stage.body(slot).id);
        let (bodies, ranks) = (slots.map(|slot| self.stage.body(slot)), slots.map(|slot| self.plans.rank(slot)));
        let frozen = |rank: Option<usize>| rank.is_some_and(|rank| self.paths.list[rank].frozen);
        if !meet(self.stage.hooks, bodies[0], bodies[1]) || ranks.into_iter().all(frozen) {
            return;
        }
        let asleep = ranks.iter().position(Option::is_none).map(|side| Stretch::passive(Leg::resting(bodies[side])));
        let paths = ranks.map(|rank| rank.map_or(asleep.as_slice(), |rank| self.paths.stretches(rank)));
        let meetings = slots.map(|slot| self.count(slot));
        let contacts = ranks[0].map_or(&[][..], |rank| self.contacts.of(rank));
        let pair = Pair { bodies, paths, contacts, meetings: meetings[0].max(meetings[1]) };
        if let Some(time) = pair.first_meeting(&self.stage, from) {
            let ids = bodies.map(|body| body.id);
            self.agenda.queue.push(Reverse(Meeting { time: time.abs().to_bits(), ids, slots, meetings }));
        }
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
        let spent =
            |&rank: &usize| self.paths.list[rank].frozen || self.paths.list[rank].meetings >= self.stage.env.budget;
        let changed = match ranks.iter().any(spent) {
            true => [0, 1].map(|side| self.freeze(ranks[side], time, meeting.slots[1 - side])),
            false => self.collide(meeting.slots, ranks, time, tools),
        };
        for (rank, _) in ranks.into_iter().zip(changed).filter(|(_, changed)| *changed) {
            self.agenda.sketches[rank] = self.sketch(rank);
        }
        if ranks.iter().any(|&rank| matches!(self.paths.ending(rank).map(|ending| ending.fate), Some(Fate::Blocked(_))))
        {
            return false;
        }
        for (rank, _) in ranks.into_iter().zip(changed).filter(|(_, changed)| *changed) {
            self.examine_around(rank, time, false);
        }
        true
    }

    fn finish(&mut self, rank: usize, mut path: Path<D>, fate: Fate<D>, stance: Option<crate::character::Stance<D>>) {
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
        if old.frozen && stretch.leg.motion().shift == Vector::ZERO && stretch.leg.span()[1] >= 1.0 {
            return false;
        }
        let velocity =
            if old.frozen && stretch.velocity == Twist::ZERO { old.velocity } else { stretch.velocity_at(time) };
        let stance = self.paths.ending(rank).and_then(|ending| ending.stance);
        let path = Path { frozen: true, velocity, ..self.paths.reopen(rank, time) };
        let (body, pose) = (self.stage.body(self.plans.list[rank].slot), stretch.leg.until(time).end());
        let fate = wait_out((&self.walls, self.stage.env), body, pose, time, Some(cause), self.paths);
        self.finish(rank, path, fate, stance);
        true
    }

    /// Solves the impact of two bodies and the walls that they touch. Returns whose paths it has made again.
    fn collide(&mut self, slots: [u32; 2], ranks: [usize; 2], time: f64, tools: &mut Tools<'w, D>) -> [bool; 2] {
        let env = self.stage.env;
        let stretches = ranks.map(|rank| *stretch_at(self.paths.stretches(rank), time));
        let mut parties =
            [0, 1].map(|side| Party::new(self.stage.body(slots[side]), stretches[side].leg.until(time).end()));
        self.gather_impact(slots[1], &parties, time, tools);
        let before = Both(stretches.map(|stretch| stretch.velocity_at(time)));
        let (point, normal) = tools.impact.pair_point().unwrap_or((parties[0].pose.position, Vector::ZERO));
        let towards = [normal, -normal];
        let stands_on = |side: usize| {
            parties[side].body.character.as_ref().is_some_and(|own| own.can_stand_on(env, -towards[side]))
        };
        let standing = [stands_on(0), stands_on(1)];
        for (side, party) in parties.iter_mut().enumerate() {
            if let Some(character) = &party.body.character {
                party.mobility.linear =
                    party.mobility.linear * character.give(env, before.0[side].linear.dot(towards[side]));
            }
        }
        let mut after = before;
        let outcome = tools.impact.resolve(env, &parties, &mut after);
        let solved =
            [0, 1].map(|side| parties[side].body.is_sleeping() || self.solver.proposal(ranks[side], env).is_some());
        let mut courses: [Coast<D>; 2] = [0, 1].map(|side| {
            coast(env, parties[side].body, after.0[side], time, solved[side] || parties[side].body.character.is_some())
        });
        tools.impact.steer(env, &mut courses);
        let both_characters = parties.iter().all(|party| party.body.character.is_some());
        let changed = [!standing[1] || both_characters, !standing[0] || both_characters];
        let mut paths = [None, None];
        let sunk = [0, 1].map(|side| tools.impact.sunk(side));
        // Flying a body uses the tools, so both bodies' notes are taken first, and kept with the first path to change.
        let keeper = usize::from(!changed[0]);
        paths[keeper] = Some(self.paths.reopen(ranks[keeper], time));
        for note in tools.impact.notes(env, 0, &after).filter(|note| note.other == slots[1]) {
            let note = if keeper == 0 { note } else { path::Note { other: slots[0], normal: -note.normal, ..note } };
            self.paths.notes.extend(is_reported(parties[0].body, parties[1].body).then_some(note));
        }
        for side in (0..2).filter(|&side| changed[side]) {
            let (rank, party) = (ranks[side], &parties[side]);
            let mut path = paths[side].take().unwrap_or_else(|| self.paths.reopen(rank, time));
            path.near_walls = true;
            let (fate, stance) = match (&party.body.character, outcome) {
                (Some(character), _) => {
                    let other = &stretches[1 - side].leg;
                    let centre = parties[1 - side].body.collider.centre_at(&parties[1 - side].pose);
                    let velocity = match (both_characters, standing[side]) {
                        (true, _) => normal * yielding_speed(&before, normal),
                        (false, true) => other.rate(env.seconds).at(point - centre),
                        (false, false) => courses[1 - side].mean.at(point - centre),
                    };
                    self.agenda
                        .bumps
                        .push((slots[side], Bump { slot: slots[1 - side], point, normal: -towards[side], velocity }));
                    let walk = Walk::from_bump((&self.walls, env), party.body, character, &stretches[side], time);
                    let (fate, stance) =
                        walk.with_bumps(slots[side], &self.agenda.bumps).go(tools, self.paths, &mut path);
                    (fate, Some(stance))
                }
                (None, Err((victim, block))) if victim == side => (squeezed(&self.walls, block), None),
                (None, _) => {
                    let velocity = if outcome.is_ok() { after.0[side] } else { before.0[side] };
                    let course = if outcome.is_ok() {
                        courses[side]
                    } else {
                        coast(env, party.body, velocity, time, solved[side])
                    };
                    let allowance = Allowance { sunk: sunk[side], ..Allowance::default() };
                    let (walls, body, pose) = (&self.walls, party.body, party.pose);
                    let flight =
                        Flight { walls, env, body, time, pose, velocity, course, solved: solved[side], allowance };
                    (flight.fly(tools, self.paths, &mut path), None)
                }
            };
            self.finish(rank, path, fate, stance);
        }
        changed
    }

    fn gather_impact(&self, second: u32, parties: &[Party<'w, D>; 2], time: f64, tools: &mut Tools<'w, D>) {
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

/// The speed along `normal` at which two characters go on together. Neither pushes the other, and neither has priority.
fn yielding_speed<D: Dim>(velocities: &Both<D>, normal: D::Vector) -> f64 {
    let [first, second] = velocities.0.map(|velocity| velocity.linear.dot(normal));
    f64::max(first.min(second), f64::min(0.0, first.max(second)))
}
