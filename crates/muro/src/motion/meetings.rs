//! Resolves the meetings of moving bodies in time order. Each one cuts both paths short at its moment, and has them
//! made again from there. A part of a certified path is certified, so nothing here can break the promise about walls.

use super::flight::{Flight, Tools, coast, squeezed};
use super::impact::{Impact, ImpactBody};
use super::pair_sweep::{Meeting, Routes};
use super::path::{OpenPath, Outcome, Paths};
use super::wall_sweep::{Allowance, wait_out};
use crate::base::lists::make_room;
use crate::base::tolerance::{AHEAD, LEAST_SHARE, LEAST_SWEEPS};
use crate::base::{Threads, Twist, TwistPair};
use crate::body::{Coast, Mobility, mixed_surface};
use crate::contact::{
    Contacts, Plan, Plans, bounce_threshold, for_part_pairs, gather, is_with_character, pair_separation, pair_skin,
};
use crate::guard::{Blockage, StepView, Stretch, Walls, path_bounds, stretch_at};
use muro_geometry::glam::DMat3;
use muro_geometry::raw::manifold;
use muro_geometry::{Aabb, BroadPhase, Dim, Vector};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A path in brief, for ruling pairs out quickly.
#[derive(Clone, Copy, Debug)]
struct Sketch<D: Dim> {
    bounds: Aabb<D>,
    shift: D::Vector,
    /// How far any core strays from that shift.
    stray: f64,
    /// It left its box in the broad phase.
    escaped: bool,
}

#[derive(Debug, Default)]
pub(crate) struct MeetingQueue<D: Dim> {
    heap: BinaryHeap<Reverse<Meeting>>,
    sketches: Vec<Sketch<D>>,
    /// What each thread has found, until it is queued.
    found: Vec<Vec<Meeting>>,
    /// The slots of the pairs that are about to be examined.
    listed: Vec<[u32; 2]>,
}

/// The two bodies of a meeting, at its moment.
pub(crate) struct Sides<'w, D: Dim> {
    pub slots: [u32; 2],
    pub ranks: [usize; 2],
    pub time: f64,
    pub stretches: [Stretch<D>; 2],
    pub movers: [ImpactBody<'w, D>; 2],
}

impl<D: Dim> Sides<'_, D> {
    pub fn velocities(&self) -> TwistPair<D> {
        TwistPair([0, 1].map(|side| {
            let ImpactBody { body, pose, .. } = &self.movers[side];
            body.carry_spin(self.stretches[side].velocity_at(self.time), [self.stretches[side].leg.start(), pose])
        }))
    }
}

/// How the two go on from their impact.
pub(crate) struct Rebound<D: Dim> {
    pub velocities: TwistPair<D>,
    pub courses: [Coast<D>; 2],
    solved: [bool; 2],
    sunk: [f64; 2],
    /// The side that a moving wall leaves no way.
    pub squeeze: Option<(usize, Blockage<D>)>,
}

impl<D: Dim> Rebound<D> {
    /// Gives one side's path the notes of the impact, if the pair is reported.
    pub fn note(&self, sides: &Sides<D>, side: usize, impact: &Impact<D>, path: &mut OpenPath<D>) {
        if sides.movers[0].body.is_reported_with(sides.movers[1].body) {
            let notes = impact.notes(path.track.walls().context(), 0, &self.velocities);
            path.notes.extend(notes.filter(|note| note.other == sides.slots[1]).map(|note| match side {
                0 => note,
                _ => note.flipped(sides.slots[0]),
            }));
        }
    }
}

/// The meetings of one step, while they are being resolved.
pub(crate) struct Meetings<'a, 'w, D: Dim> {
    pub view: StepView<'w, D>,
    pub walls: Walls<'w, D>,
    /// The broad phase of the movers.
    pub index: &'a mut BroadPhase<D>,
    pub plans: &'a mut Plans<D>,
    pub contacts: &'a Contacts,

    pub threads: &'a Threads,
    pub paths: &'a mut Paths<D>,
    pub queue: &'a mut MeetingQueue<D>,
}

impl<'w, D: Dim> Meetings<'_, 'w, D> {
    fn revision(&self, slot: u32) -> u32 {
        self.plans.rank(slot).map_or(0, |rank| self.paths.list[rank].revision)
    }

    /// Describes a rank's path, and keeps its box in the broad phase around it.
    fn sketch(&mut self, rank: usize) -> Sketch<D> {
        let plan = &self.plans.list[rank];
        let stretches = self.paths.stretches(rank);
        if !plan.near_movers {
            return Sketch { bounds: Aabb::empty(), shift: Vector::ZERO, stray: 0.0, escaped: false };
        }
        let motion = stretches[0].leg.motion();
        let arc = if plan.swing > 0.0 { plan.swing * motion.turn.length() } else { 0.0 };
        let (shift, stray) = match stretches.len() {
            _ if plan.is_character => straightened(stretches, plan.swing),
            1 => (motion.shift, arc),
            _ => (motion.shift, f64::INFINITY),
        };
        // A path that keeps this close to the plan stays in the plan's box.
        if rank < self.plans.busy.len()
            && (shift - plan.shift).abs().max_element() + stray < plan.spare
            && motion.pivot == plan.centre
        {
            return Sketch { bounds: plan.bounds, shift, stray, escaped: false };
        }
        let body = self.view.body(plan.slot);
        let bounds = path_bounds(body, stretches);
        let kept = self.index.get(plan.slot);
        let escaped = !kept.is_some_and(|kept| kept.contains(&bounds));
        if escaped {
            // It only grows, since this path may yet be made again.
            let roomy = bounds.grown(body.form.skin);
            _ = self.index.set(plan.slot, kept.map_or(roomy, |kept| kept.union(&roomy)));
        }
        Sketch { bounds, shift, stray, escaped }
    }

    /// Queues the first meeting of every pair.
    pub fn find_first(&mut self) {
        let queue = &mut *self.queue;
        queue.heap.clear();
        queue.sketches.clear();
        make_room(&mut queue.sketches, self.plans.list.len());
        for rank in 0..self.plans.list.len() {
            let sketch = self.sketch(rank);
            self.queue.sketches.push(sketch);
        }
        let MeetingQueue { heap, sketches, found, .. } = &mut *self.queue;
        let routes = Routes { view: self.view, plans: self.plans, contacts: self.contacts, paths: self.paths };
        let found = self.threads.share(found, routes.plans.candidates.len(), LEAST_SHARE, |share, found| {
            for (ranks, clearance) in
                routes.plans.candidates[share.clone()].iter().zip(&routes.contacts.clearance[share])
            {
                let [a, b] = ranks.map(|rank| &sketches[rank as usize]);
                if clearance.is_used_up::<D>(a.shift - b.shift, a.stray + b.stray) && a.bounds.overlaps(&b.bounds) {
                    found.extend(routes.first_meeting(ranks.map(|rank| routes.plans.list[rank as usize].slot), 0.0));
                }
            }
        });
        heap.extend(found.iter_mut().flat_map(|found| found.drain(..)).map(Reverse));
        self.queue.listed.extend_from_slice(&self.plans.sleepers);
        self.index.refresh();
        for rank in 0..self.plans.list.len() {
            // A path that is made again may stay within a box that grew after the candidates were listed.
            if self.queue.sketches[rank].escaped || !self.view.drives.halts().is_empty() {
                self.list_around(rank, true);
            }
        }
        self.examine_listed(0.0);
    }

    /// Lists the slots of the movers whose paths come near `bounds`. The broad phase's boxes are roomier, by an amount that a restored
    /// world does not share, so they must not decide that.
    pub fn list_near(&self, bounds: &Aabb<D>, slots: &mut Vec<u32>) {
        self.index.overlapping(bounds, |slot| {
            let sketched = self.plans.rank(slot).map(|rank| self.queue.sketches[rank].bounds);
            slots.extend(sketched.unwrap_or_else(|| self.view.body(slot).bounds()).overlaps(bounds).then_some(slot));
        });
    }

    /// Lists a rank with every other whose path comes near its own, or only with those that were no candidates.
    fn list_around(&mut self, rank: usize, only_new: bool) {
        let MeetingQueue { sketches, listed, .. } = &mut *self.queue;
        let plans = &*self.plans;
        let slot = self.plans.list[rank].slot;
        let bounds = &sketches[rank].bounds;
        if !plans.list[rank].near_movers {
            return;
        }
        self.index.overlapping(bounds, |other| {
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
        let MeetingQueue { heap, listed, found, .. } = &mut *self.queue;
        let routes = Routes { view: self.view, plans: self.plans, contacts: self.contacts, paths: self.paths };
        let found = self.threads.share(found, listed.len(), LEAST_SWEEPS, |share, found| {
            for pairs in listed[share].chunks(AHEAD) {
                routes.prefetch(pairs);
                found.extend(pairs.iter().filter_map(|&slots| routes.first_meeting(slots, from)));
            }
        });
        heap.extend(found.iter_mut().flat_map(|found| found.drain(..)).map(Reverse));
        listed.clear();
    }

    /// The rank of a body; a sleeping one is given the next, and a path on which it rests.
    pub fn enlist(&mut self, slot: u32) -> usize {
        self.plans.rank(slot).unwrap_or_else(|| {
            let body = self.view.body(slot);
            self.paths.add_sleeper(body);
            let rank = self.plans.push(Plan::of(slot, body, self.view.indexes.any_mover, self.view.context));
            let sketch = self.sketch(rank);
            self.queue.sketches.push(sketch);
            rank
        })
    }

    /// The next meeting in time order, with both bodies as they are at its moment.
    pub fn next(&mut self) -> Option<Sides<'w, D>> {
        let meeting = loop {
            let Reverse(meeting) = self.queue.heap.pop()?;
            if meeting.slots.map(|slot| self.revision(slot)) == meeting.revisions {
                break meeting;
            }
        };
        let ranks = meeting.slots.map(|slot| self.enlist(slot));
        Some(self.sides(meeting.slots, ranks, f64::from_bits(meeting.time)))
    }

    /// Whether a rank has no budget left for a meeting at `time`.
    pub fn is_spent(&self, rank: usize, time: f64) -> bool {
        let path = &self.paths.list[rank];
        path.frozen_from <= time || path.meetings >= self.view.context.budget
    }

    /// Queues the meetings from `time` on of the ranks whose paths have been made again. False if a wall has to halt
    /// before anything more can be settled.
    pub fn follow_up(&mut self, remade: &[usize], time: f64) -> bool {
        for &rank in remade {
            self.queue.sketches[rank] = self.sketch(rank);
        }
        if remade.iter().any(|&rank| matches!(self.paths.outcome(rank), Outcome::Blocked(_))) {
            return false;
        }
        remade.iter().for_each(|&rank| self.list_around(rank, false));
        if remade.len() > 2 {
            self.queue.listed.iter_mut().for_each(|pair| pair.sort_unstable());
            self.queue.listed.sort_unstable();
            self.queue.listed.dedup();
        }
        self.examine_listed(time);
        true
    }

    /// Stops a rank for the rest of the step, for the body in slot `cause`. False if it has stopped already.
    pub fn freeze(&mut self, rank: usize, time: f64, cause: u32) -> bool {
        let stretch = *stretch_at(self.paths.stretches(rank), time);
        let old = &self.paths.list[rank];
        let frozen = old.frozen_from <= time;
        if frozen && stretch.leg.motion().shift == Vector::ZERO && stretch.leg.span()[1] >= 1.0 {
            return false;
        }
        let waits = frozen && stretch.heading.velocity == Twist::ZERO;
        let velocity = if waits { old.velocity } else { stretch.velocity_at(time) };
        let stance = self.paths.stance(rank);
        let mut path = self.paths.reopen(rank, &self.walls, self.view.body(self.plans.list[rank].slot), time);
        path.summary.frozen_from = path.summary.frozen_from.min(time);
        path.summary.velocity = velocity;
        let outcome = wait_out(&mut path.track, Some(cause));
        path.close(outcome, stance);
        true
    }

    /// A dynamic body bounces off a character that has stopped, as off a wall. False if that is not how things are, or
    /// leaves the body no room.
    pub fn rebound_from_character(&mut self, sides: &mut Sides<'w, D>, side: usize, tools: &mut Tools<'w, D>) -> bool {
        let stopped = sides.stretches[1 - side].leg;
        let stands = stopped.displacement() == Twist::ZERO && stopped.span()[1] >= 1.0;
        let is_plain = sides.movers[side].body.character.is_none() && !sides.movers[side].body.is_tied;
        if !(stands && sides.movers[1 - side].body.character.is_some() && is_plain) {
            return false;
        }
        sides.movers[1 - side].mobility = Mobility { linear: Vector::ZERO, angular: DMat3::ZERO };
        self.gather_impact(sides, tools);
        let rebound = self.rebound(sides, sides.velocities(), tools);
        if rebound.squeeze.is_none() {
            self.fly_on(sides, side, &rebound, true, tools);
        }
        rebound.squeeze.is_none()
    }

    pub fn sides(&self, slots: [u32; 2], ranks: [usize; 2], time: f64) -> Sides<'w, D> {
        let stretches = ranks.map(|rank| *stretch_at(self.paths.stretches(rank), time));
        let movers =
            [0, 1].map(|side| ImpactBody::new(self.view.body(slots[side]), stretches[side].leg.until(time).end()));
        Sides { slots, ranks, time, stretches, movers }
    }

    /// Solves the impact of two dynamic bodies, and makes the rest of both paths again.
    pub fn collide(&mut self, sides: &Sides<'w, D>, tools: &mut Tools<'w, D>) {
        self.gather_impact(sides, tools);
        let rebound = self.rebound(sides, sides.velocities(), tools);
        self.fly_on(sides, 0, &rebound, true, tools);
        self.fly_on(sides, 1, &rebound, false, tools);
    }

    /// Solves the impact that has been gathered: of the two bodies, and the walls that they touch.
    pub fn rebound(&self, sides: &Sides<'w, D>, before: TwistPair<D>, tools: &mut Tools<'w, D>) -> Rebound<D> {
        let context = self.view.context;
        let mut after = before;
        // The wall need not halt if either of the two can be crushed.
        let victim = |side: usize| {
            if sides.movers[1 - side].body.crushable && !sides.movers[side].body.crushable { 1 - side } else { side }
        };
        let squeeze = tools.impact.resolve(context, &sides.movers, &mut after).err();
        let squeeze = squeeze.map(|(side, blockage)| (victim(side), blockage));
        let velocities = if squeeze.is_some() { before } else { after };
        let solved =
            [0, 1].map(|side| self.paths.list[sides.ranks[side]].solved || sides.movers[side].body.character.is_some());
        let stopped = |side: usize| self.paths.list[sides.ranks[side]].frozen_from <= sides.time;
        let mut courses = [0, 1].map(|side| {
            coast(context, sides.movers[side].body, velocities.0[side], sides.time, solved[side] || stopped(side))
        });
        if squeeze.is_none() {
            tools.impact.steer(context, &mut courses);
        }
        Rebound { velocities, courses, solved, sunk: [0, 1].map(|side| tools.impact.sunk(side)), squeeze }
    }

    /// Makes the rest of a dynamic body's path again. It takes the impact's notes if `noting`, which must then be done
    /// before any other path is made with these tools.
    pub fn fly_on(
        &mut self,
        sides: &Sides<'w, D>,
        side: usize,
        rebound: &Rebound<D>,
        noting: bool,
        tools: &mut Tools<'w, D>,
    ) {
        let mut path = self.paths.reopen(sides.ranks[side], &self.walls, sides.movers[side].body, sides.time);
        if noting {
            rebound.note(sides, side, &tools.impact, &mut path);
        }
        path.summary.near_walls = true;
        let flight = Flight {
            walls: &self.walls,
            context: self.view.context,
            body: sides.movers[side].body,
            time: path.track.time(),
            pose: *path.track.pose(),
            velocity: rebound.velocities.0[side],
            course: rebound.courses[side],
            solved: rebound.solved[side],
            allowance: Allowance { sunk: rebound.sunk[side], ..Allowance::default() },
        };
        let outcome = match rebound.squeeze {
            Some((victim, blockage)) if victim == side => squeezed(&self.walls, flight.body, blockage),
            _ => flight.fly(tools, &mut path),
        };
        path.close(outcome, None);
    }

    pub fn gather_impact(&self, sides: &Sides<'w, D>, tools: &mut Tools<'w, D>) {
        let second = sides.slots[1];
        let movers = &sides.movers;
        let time = sides.time;
        let context = self.view.context;
        let bodies = [movers[0].body, movers[1].body];
        let touch = context.tolerances.touch();
        let crowded = bodies.iter().any(|body| body.memory.crowded);
        let rigid = !is_with_character(bodies);
        let loaded = bodies.iter().any(|body| body.memory.loaded);
        let least_bounce = if loaded { context.tolerances.loaded_bounce() } else { 0.0 };
        tools.impact.begin(time, sides.ranks.iter().any(|&rank| self.paths.list[rank].solved));
        for_part_pairs(bodies, [&movers[0].pose, &movers[1].pose], touch, &mut |parts, a, b| {
            // A blow in free flight is exact.
            let apart = pair_separation([a, b], pair_skin(bodies, parts) * f64::from(crowded), touch, None);
            if apart.distance <= touch
                && let Some(mut surface) = mixed_surface(self.view.hooks, bodies, parts, apart.normal)
            {
                surface.material.friction *= f64::from(rigid);
                let threshold = bounce_threshold(context, apart.normal, crowded).max(least_bounce);
                tools.impact.add_pair(second, parts, apart.normal, &manifold(a, b, &apart, touch), surface, threshold);
            }
        });
        for (side, mover) in movers.iter().enumerate() {
            gather(&self.walls, mover.body, &mover.pose, time, touch, &mut tools.near);
            tools.impact.add_walls(&self.walls, side, mover, &tools.near);
        }
    }
}

/// The whole shift of a walk, and how far its cores stray from going there evenly.
fn straightened<D: Dim>(stretches: &[Stretch<D>], swing: f64) -> (D::Vector, f64) {
    let whole = stretches.iter().fold(D::Vector::ZERO, |sum, own| sum + own.leg.motion().shift);
    let mut gone = D::Vector::ZERO;
    let [mut square, mut angle] = [0.0; 2];
    for Stretch { leg, .. } in stretches {
        gone += leg.motion().shift;
        square = f64::max(square, (gone - whole * leg.span()[1]).length_squared());
        angle += if leg.motion().turns() { leg.motion().turn.length() } else { 0.0 };
    }
    (whole, square.sqrt() + swing * angle)
}
