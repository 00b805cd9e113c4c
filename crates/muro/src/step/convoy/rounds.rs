//! One convoy's way through a step, round by round.

use muro_geometry::raw::{Core, Motion, Part};
use muro_geometry::{Dim, Pose, Vector};

use super::journal::Record;
use super::touches::Touches;
use super::{Setting, Solved};
use crate::base::tolerance::{
    ALWAYS_RIGID, CUTS_PER_BUDGET, IMMOVABLE_YIELD, INSTANT, OVERSPEED_KEPT, SHORTEST_ROUND, TOUCHING_TURN,
};
use crate::base::{BodyId, Twist};
use crate::body::{Body, Coast, Firmness, Stance, Tie};
use crate::character::{Walker, stance_after_shove};
use crate::contact::{Contact, Plan};
use crate::guard::{Blockage, Heading, Proposal, Walls, stretch_at};
use crate::motion::{Allowance, Outcome, Path, Paths, Stop, sweep_walls, wait_out};
use crate::solver::{Assembly, AssemblyBody, Bouncer, Coupling, Jam, Linkage, Progress};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The convoy makes its path.
    Tracked,
    /// A character that will walk by the result.
    Walker,
    Crushed,
}

#[derive(Clone, Debug)]
pub(super) struct Member<D: Dim> {
    pub rank: usize,
    pub slot: u32,
    pub role: Role,
    pub velocity: Twist<D>,
    /// What the soft solver has added to its mean velocity.
    glide: Twist<D>,
    /// The fraction of the step up to which its forces have been applied.
    forced: f64,
    pub near_walls: bool,
    /// How its path is to be summed up.
    summary: Path<D>,
    /// How a character was to end the step, whether it was walking, and its velocity then.
    stance: Option<(Stance<D>, bool, D::Vector)>,
    outcome: Outcome<D>,
}

/// What convoys have found, besides paths.
#[derive(Debug, Default)]
pub(super) struct Results<D: Dim> {
    /// The step's contacts by number, with their impulses.
    pub contacts: Vec<(u32, Contact)>,
    pub entries: Vec<Record<D>>,
    pub walkers: Vec<Walker<D>>,
}

impl<D: Dim> Results<D> {
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.entries.clear();
        self.walkers.clear();
    }
}

#[derive(Debug, Default)]
pub(super) struct Convoy<D: Dim> {
    pub results: Results<D>,
    /// In order of id.
    members: Vec<Member<D>>,
    /// Their ids alone, which are quicker to search.
    ids: Vec<BodyId>,
    /// By member. Each has a list to itself, so that its track can grow in place.
    paths: Vec<Paths<D>>,
    linkage: Linkage<D>,
    assembly: Assembly<D>,
    bouncer: Bouncer<D>,
    touches: Touches<D>,
    /// The fractions of the step that it has got to, and up to which its motors have acted.
    time: f64,
    driven: f64,
    number: u32,
}

impl<D: Dim> Convoy<D> {
    /// The paths that it has made. Each is the first of its list.
    pub fn paths(&self) -> impl Iterator<Item = (&Member<D>, &Paths<D>)> {
        self.members.iter().zip(&self.paths).filter(|(member, _)| member.role != Role::Walker)
    }

    pub fn begin(&mut self, time: f64, number: u32) {
        self.members.clear();
        self.linkage.poses.clear();
        self.linkage.is_strained = false;
        self.touches.begin();
        (self.time, self.driven, self.number) = (time, time, number);
    }

    /// Adds a member, which is made together with its path.
    fn enrol(&mut self, member: impl FnOnce(&mut Paths<D>) -> Member<D>, pose: Pose<D>) {
        self.paths.resize_with(self.paths.len().max(self.members.len() + 1), Paths::default);
        let own = &mut self.paths[self.members.len()];
        own.clear();
        self.members.push(member(own));
        self.linkage.poses.push(pose);
    }

    /// Takes the bodies of `ranks` through the whole step.
    pub fn set_out<'w>(
        &mut self,
        setting: Setting<'_, 'w, D>,
        walls: &Walls<'w, D>,
        ranks: &[u32],
        Solved { proposals, tethered, .. }: Solved<D>,
        number: u32,
    ) {
        let Setting { view, plans, .. } = setting;
        self.begin(0.0, number);
        for rank in ranks.iter().map(|&rank| rank as usize) {
            let Plan { slot, is_character, near_walls, .. } = plans.list[rank];
            let body = view.body(slot);
            let touches = !setting.contacts.of(rank).is_empty() && ranks.len() > ALWAYS_RIGID;
            let (velocity, glide, forced) = match proposals[rank] {
                Some(course) => (course.end, course.mean - course.end, 1.0),
                None if is_character => (Twist::straight(plans.launches[rank].velocity), Twist::ZERO, 0.0),
                None if touches => (body.settling_velocity(view.context), Twist::ZERO, 0.0),
                None => (body.starting_velocity(view.context), Twist::ZERO, 0.0),
            };
            let role = if is_character { Role::Walker } else { Role::Tracked };
            let member = |own: &mut Paths<D>| {
                own.open(0, walls, body).close(Outcome::Arrived, None);
                let summary = own.list[0].clone();
                Member {
                    rank,
                    slot,
                    role,
                    velocity,
                    glide,
                    forced,
                    near_walls,
                    summary,
                    stance: None,
                    outcome: Outcome::Arrived,
                }
            };
            self.enrol(member, *body.pose);
        }
        self.couple(setting, |coupling| {
            let borne = tethered.get(coupling.index as usize).copied().flatten();
            borne.into_iter().for_each(|borne| coupling.take_up(borne));
            Some(f64::from(borne.is_some()))
        });
        self.touches.take_collected(setting, &self.members, &mut self.results.contacts);
        self.run(setting, walls);
    }

    /// Adds a member that already has a path. `has_met` if it is one of the two whose meeting this is.
    pub fn take_over(&mut self, setting: Setting<D>, paths: &Paths<D>, rank: usize, was_convoyed: bool, has_met: bool) {
        let time = self.time;
        let slot = setting.plans.list[rank].slot;
        let body = setting.view.body(slot);
        let stretch = stretch_at(paths.stretches(rank), time);
        let pose = stretch.leg.until(time).end();
        let velocity = body.inertia.allowed(body.carry_spin(stretch.velocity_at(time), [stretch.leg.start(), &pose]));
        let mut summary = paths.list[rank].clone();
        let was_walking =
            |stance: &Stance<D>| if summary.clusters == 0 { stretch.heading.walking } else { stance.ground.is_some() };
        let stance = paths.stance(rank).map(|stance| (stance, was_walking(&stance), velocity.linear));
        let forced = match summary.solved {
            true if was_convoyed && setting.plans.list[rank].firmness == Firmness::RIGID => stretch.leg.span()[1],
            true => 1.0,
            false => time,
        };
        summary.revision += 1;
        summary.clusters += 1;
        summary.meetings += u32::from(has_met);
        let member = |own: &mut Paths<D>| {
            own.adopt(0, paths, rank);
            let (role, outcome) = (Role::Tracked, Outcome::Arrived);
            Member {
                rank,
                slot,
                role,
                velocity,
                glide: Twist::ZERO,
                forced,
                near_walls: true,
                summary,
                stance,
                outcome,
            }
        };
        self.enrol(member, pose);
    }

    /// Lists the members' joints. `resume` brings each to the present, and tells until when its motors have acted, unless it has
    /// broken.
    pub fn couple(&mut self, setting: Setting<D>, mut resume: impl FnMut(&mut Coupling<D>) -> Option<f64>) {
        let Setting { view, joints, .. } = setting;
        self.linkage.couplings.clear();
        self.ids.clear();
        self.ids.extend(self.members.iter().map(|member| view.body(member.slot).id));
        for (member, own) in self.members.iter().zip(0..) {
            let body = view.body(member.slot);
            let place = |tie: &Tie| self.ids.binary_search(&tie.other).ok();
            for mut coupling in Coupling::all_of(joints, view.bodies, body, own, place) {
                if let Some(driven) = resume(&mut coupling) {
                    self.driven = self.driven.max(driven);
                    self.linkage.couplings.push(coupling);
                }
            }
        }
    }

    /// Goes on to the end of the step, and closes the paths.
    pub fn run<'w>(&mut self, setting: Setting<'_, 'w, D>, walls: &Walls<'w, D>) {
        let context = setting.view.context;
        let mut cuts = 0;
        let mut longest = 1.0;
        let start = self.time;
        while self.time < 1.0 {
            let until = self.next_pause(setting, longest);
            let span = until - self.time;
            match self.solve(setting, walls, until) {
                Progress::Solved => {}
                Progress::TooLong if span > SHORTEST_ROUND => {
                    longest = 0.5 * span;
                    continue;
                }
                Progress::TooLong if !self.linkage.is_strained => {
                    self.linkage.is_strained = true;
                    continue;
                }
                Progress::TooLong => {
                    self.members.iter_mut().for_each(|member| member.velocity = member.velocity * OVERSPEED_KEPT);
                    self.hold(setting, walls, None);
                    break;
                }
                Progress::Broken(place) => {
                    let mut coupling = self.linkage.couplings.remove(place);
                    coupling.borne = coupling.borne + coupling.impulse;
                    self.results.entries.push(Record { is_broken: true, ..Record::of(&coupling, self.time, until) });
                    continue;
                }
                Progress::Jammed(jam) if self.relieve(setting, &jam, span) => continue,
                Progress::Jammed(_) => break,
            }
            longest = f64::max(longest, 2.0 * span);
            if let Some(wall) = self.advance(setting, walls, until) {
                cuts += 1;
                if cuts > CUTS_PER_BUDGET * context.budget {
                    self.hold(setting, walls, Some(wall));
                    break;
                }
            }
        }
        self.finish(setting, walls, start);
    }

    /// When the next round is to end: the rest of the step is divided evenly, and a wall that halts ends a round too.
    fn next_pause(&self, setting: Setting<D>, longest: f64) -> f64 {
        let view = setting.view;
        let body = |member: usize| view.body(self.members[member].slot);
        let centre = |member: usize| body(member).form.centre_at(&self.linkage.poses[member]);
        let spin = |member: usize| self.members[member].velocity.angular;
        let cornered =
            self.touches.members().filter(|&member| body(member).form.swing > 0.0 && !is_wheel(body(member)));
        let tumbling = cornered.map(|member| spin(member).length()).fold(0.0, f64::max);
        let seconds =
            self.linkage.longest_span(setting.joints.list.as_slice(), centre, spin).min(TOUCHING_TURN / tumbling);
        let left = 1.0 - self.time;
        let count = (left / f64::min(seconds / view.context.seconds, longest).max(SHORTEST_ROUND)).ceil();
        let until = if count > 1.0 { self.time + left / count } else { 1.0 };
        view.drives.halts().iter().map(|halt| halt.1).filter(|&halt| halt > self.time + INSTANT).fold(until, f64::min)
    }

    fn solve<'w>(&mut self, setting: Setting<'_, 'w, D>, walls: &Walls<'w, D>, until: f64) -> Progress<D> {
        let Setting { view, plans, .. } = setting;
        let context = view.context;
        let span = [self.time, until];
        self.assembly.begin((until - self.time).max(INSTANT) * context.seconds, u32::MAX);
        self.assembly.bodies.extend(self.members.iter().zip(&self.linkage.poses).map(|(member, pose)| {
            let body = view.body(member.slot);
            let seconds = f64::max(until - member.forced, 0.0) * context.seconds;
            let mut own = AssemblyBody::coasting(context, member.slot, body, pose, member.velocity);
            own = match member.role {
                Role::Walker => own.launched(&plans.launches[member.rank], seconds),
                Role::Tracked if body.character().is_some_and(|own| own.controller.immovable) => {
                    own.yielding(IMMOVABLE_YIELD)
                }
                Role::Tracked if seconds > 0.0 => own.under_forces(context, body, seconds),
                Role::Tracked => own,
                Role::Crushed => own.left_out(),
            };
            own.free.mean = own.free.mean + member.glide;
            own
        }));
        self.touches.fill(setting, walls, &self.members, &self.linkage.poses, span, &mut self.assembly);
        self.linkage.couplings.iter_mut().for_each(|coupling| coupling.follow_wall(view.bodies, view.drives, span));
        let driven = f64::max(until - self.driven, 0.0) * context.seconds;
        self.linkage.solve(context, setting.joints.list.as_slice(), &mut self.assembly, driven)
    }

    /// Takes the round that has been solved, as far as all members get. Returns the wall that has cut it short, if one has.
    fn advance<'w>(&mut self, setting: Setting<'_, 'w, D>, walls: &Walls<'w, D>, until: f64) -> Option<u32> {
        let view = setting.view;
        let from = self.time;
        self.bouncer.apply(view.context, &mut self.assembly);
        let mut end = (until, None);
        for (index, member) in self.members.iter_mut().enumerate().filter(|(_, member)| member.role == Role::Tracked) {
            let AssemblyBody { centre, course, .. } = self.assembly.bodies[index];
            let mut path = self.paths[index].reopen(0, walls, view.body(member.slot), from);
            let sunk = self.touches.note(view, &self.assembly, index, from, path.notes);
            #[cfg(test)]
            let course = Coast {
                mean: crate::base::sabotage::nonsense(crate::base::sabotage::Proposer::Solver).unwrap_or(course.mean),
                ..course
            };
            let Twist { linear: shift, angular: turn } = course.mean * ((end.0 - from) * view.context.seconds);
            let proposal = Proposal { motion: Motion { pivot: centre, shift, turn }, until: end.0 };
            let heading = Heading { velocity: course.end, gain: Twist::ZERO, walking: false };
            let allowance = Allowance { sunk, solved: &[], patient: true };
            member.near_walls = self.touches.has_walls(&self.assembly, index);
            match path.track.unguarded().filter(|_| view.body(member.slot).sensor) {
                Some(track) => track.extend(&proposal, heading),
                None => match sweep_walls(&mut path.track, &proposal, heading, &allowance).1 {
                    Stop::Arrived => {}
                    Stop::Paused => end.0 = path.track.time(),
                    Stop::Hit { slot, .. } => {
                        member.near_walls = true;
                        end = (path.track.time(), Some(slot));
                    }
                },
            }
            path.close(Outcome::Arrived, None);
        }
        self.time = end.0;
        for (index, (member, pose)) in self.members.iter_mut().zip(&mut self.linkage.poses).enumerate() {
            let course = self.assembly.bodies[index].course;
            let start = *pose;
            match member.role {
                Role::Tracked => *pose = stretch_at(self.paths[index].stretches(0), end.0).leg.until(end.0).end(),
                Role::Walker => pose.position += course.mean.linear * ((end.0 - from) * view.context.seconds),
                Role::Crushed => continue,
            }
            member.velocity = view.body(member.slot).carry_spin(course.end, [&start, pose]);
            member.forced = member.forced.max(until);
        }
        let driven = f64::max(until - self.driven, 0.0) * view.context.seconds;
        self.touches.conclude(view.context, &self.assembly, [from, end.0], driven, &mut self.results.contacts);
        self.driven = self.driven.max(until);
        for coupling in &mut self.linkage.couplings {
            coupling.conclude(driven, self.assembly.seconds, view.context.seconds);
            self.results.entries.push(Record::of(coupling, from, self.driven));
        }
        end.1
    }

    /// Crushes what a jam crushes, or else has its wall halted. True if the convoy can go on.
    fn relieve(&mut self, setting: Setting<D>, jam: &Jam<D>, span: f64) -> bool {
        let blockage = Blockage { time: self.time + span * jam.blockage.time, ..jam.blockage };
        let mut any = false;
        for victim in self.linkage.check.victims(jam, setting.view.bodies) {
            for member in self.members.iter_mut().filter(|member| member.slot == victim && member.role == Role::Tracked)
            {
                (member.role, member.outcome, any) = (Role::Crushed, Outcome::Crushed(blockage), true);
                member.forced = self.time;
            }
        }
        let is_crushed =
            |member: &u32| self.members.get(*member as usize).is_some_and(|member| member.role == Role::Crushed);
        self.linkage.couplings.retain(|coupling| !coupling.members.iter().any(is_crushed));
        let tracked = self.members.iter_mut().filter(|member| member.role == Role::Tracked && !any);
        tracked
            .max_by_key(|member| member.slot == jam.body)
            .into_iter()
            .for_each(|member| member.outcome = Outcome::Blocked(blockage));
        any
    }

    /// Has every member wait out the step.
    fn hold<'w>(&mut self, setting: Setting<'_, 'w, D>, walls: &Walls<'w, D>, cause: Option<u32>) {
        for (member, own) in
            self.members.iter_mut().zip(&mut self.paths).filter(|(member, _)| member.role == Role::Tracked)
        {
            let mut path = own.reopen(0, walls, setting.view.body(member.slot), self.time);
            member.summary.frozen_from = member.summary.frozen_from.min(self.time);
            member.outcome = wait_out(&mut path.track, cause);
            path.close(Outcome::Arrived, None);
        }
        self.time = 1.0;
    }

    fn finish<'w>(&mut self, setting: Setting<'_, 'w, D>, walls: &Walls<'w, D>, start: f64) {
        let view = setting.view;
        for (index, (member, own)) in self.members.iter().zip(&mut self.paths).enumerate() {
            let body = view.body(member.slot);
            if member.role == Role::Walker {
                let mean =
                    (self.linkage.poses[index].position - body.pose.position) / ((1.0 - start) * view.context.seconds);
                let of_joint = |coupling: &Coupling<D>| {
                    coupling.borne.linear
                        * (f64::from(coupling.members[1] == index as u32)
                            - f64::from(coupling.members[0] == index as u32))
                };
                let pull = self.linkage.couplings.iter().map(of_joint).fold(D::Vector::ZERO, |sum, own| sum + own);
                let course = Coast { mean: Twist::straight(mean), end: member.velocity };
                self.results.walkers.push(Walker { rank: member.rank as u32, course, pull });
                continue;
            }
            let stance = member.stance.zip(body.character()).map(|((stance, was_walking, before), character)| {
                let others = self
                    .assembly
                    .bodies
                    .iter()
                    .filter(|other| other.slot != member.slot)
                    .map(|other| other.before.linear);
                stance_after_shove(
                    view.context,
                    character,
                    stance,
                    was_walking,
                    [before, member.velocity.linear],
                    others,
                )
            });
            let mut path =
                own.reopen(0, walls, body, if member.role == Role::Crushed { member.forced } else { self.time });
            let Path { revision, meetings, clusters, frozen_from, .. } = member.summary;
            let last = path.track.stretches().last().map_or(*body.pose, |last| *last.leg.start());
            (path.summary.revision, path.summary.meetings, path.summary.clusters) = (revision, meetings, clusters);
            path.summary.frozen_from = if frozen_from <= self.time { frozen_from } else { f64::INFINITY };
            // The commit takes the spin along the last leg.
            path.summary.velocity = body.carry_spin(member.velocity, [path.track.pose(), &last]);
            path.summary.cluster = Some(!self.number);
            path.summary.solved = true;
            path.summary.near_walls = member.near_walls;
            path.close(member.outcome, stance);
        }
    }
}

/// Whether a body is a jointed cylinder. That mostly spins about its own axis, and turns no corner into what it touches.
fn is_wheel<D: Dim>(body: &Body<D>) -> bool {
    body.is_tied && matches!(body.form.solid().parts(), [Part { core: Core::Cylinder(_), .. }])
}
