//! Moves jointed bodies, and what touches them, on one clock.
//!
//! The guard cuts each path alone, which would tear a joint open. So a *convoy* goes through the step in rounds. Each round is
//! solved for all its members, with joints and contacts together, and every member's leg is certified. If one of them hits a wall,
//! all are cut at that moment, and the next round has that contact. If the rounds run out, all are held.

mod journal;
mod rounds;
mod touches;

use std::ops::Range;

use muro_geometry::Dim;

use crate::base::tolerance::{LEAST_CONVOYS, MOST_CONVOY};
use crate::base::{StepContext, Threads, slice};
use crate::body::{Body, Coast, Firmness};
use crate::character::Walker;
use crate::contact::{Contacts, Plans};
use crate::guard::StepView;
use crate::island::Islands;
use crate::joint::Joints;
use crate::motion::{Meetings, Outcome, Paths, Sides};
use crate::solver::Borne;
use crate::state::Access;
use journal::Journal;
use rounds::Convoy;

const NO_GROUP: u32 = u32::MAX;

/// What every convoy of a step reads.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a, 'w, D: Dim> {
    pub view: StepView<'w, D>,
    pub joints: &'a Joints<D>,
    pub plans: &'a Plans<D>,
    pub contacts: &'a Contacts,
}

/// What the solver has left to the convoys that set out.
#[derive(Clone, Copy)]
pub(super) struct Solved<'a, D: Dim> {
    pub plans: &'a Plans<D>,
    pub proposals: &'a [Option<Coast<D>>],
    pub tethered: &'a [Option<Borne<D>>],
}

/// One thread's share of the convoys that set out, and what has come of them.
#[derive(Debug, Default)]
struct Share<D: Dim> {
    convoy: Convoy<D>,
    paths: Paths<D>,
    /// The rank of each of those paths.
    ranks: Vec<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Convoys<D: Dim> {
    /// The ranks that are moved together, group by group.
    ranks: Vec<u32>,
    groups: Vec<Range<u32>>,
    /// How many of those set out at the start of the step. Meetings add more.
    first_groups: usize,
    /// By rank: the last group that it was in.
    group_of: Vec<u32>,
    shares: Vec<Share<D>>,
    shares_in_use: usize,
    /// The characters among them, in order of rank: how each is to move, and the impulse of its joints.
    pub walkers: Vec<Walker<D>>,
    journal: Journal<D>,
}

impl<D: Dim> Convoys<D> {
    /// Groups the bodies that the solver has left to convoys: a rigid island as a whole, and else each assembly alone.
    pub fn form(&mut self, bodies: &[Body<D>], plans: &Plans<D>, islands: &Islands) {
        self.ranks.clear();
        self.groups.clear();
        self.group_of.clear();
        for island in (0..islands.count()).filter(|_| plans.any_tied) {
            self.group_of.resize(plans.list.len(), NO_GROUP);
            let ranks = islands.ranks(island);
            for &rank in ranks {
                let plan = &plans.list[rank as usize];
                if plan.in_convoy && !plan.crushed && self.group_of[rank as usize] == NO_GROUP {
                    let first = self.ranks.len();
                    match plan.firmness == Firmness::RIGID {
                        true => self.ranks.extend_from_slice(ranks),
                        false => {
                            self.ranks.push(rank);
                            add_assemblies(&mut self.ranks, first, |rank| {
                                let tied = plans.tied_ranks(&bodies[plans.list[rank as usize].slot as usize]);
                                tied.filter(|&other| !plans.list[other].crushed).map(|other| other as u32)
                            });
                            self.ranks[first..].sort_unstable();
                        }
                    }
                    self.close_group(first);
                }
            }
        }
        self.first_groups = self.groups.len();
    }

    fn close_group(&mut self, first: usize) {
        for &rank in &self.ranks[first..] {
            self.group_of.resize(self.group_of.len().max(rank as usize + 1), NO_GROUP);
            self.group_of[rank as usize] = self.groups.len() as u32;
        }
        self.groups.push(first as u32..self.ranks.len() as u32);
    }

    /// Takes every convoy through the whole step, as if it were alone with the walls. Their contacts get their impulses.
    #[inline(never)]
    pub fn set_out(
        &mut self,
        view: StepView<D>,
        joints: &Joints<D>,
        threads: &Threads,
        solved: Solved<D>,
        contacts: &mut Contacts,
    ) {
        self.journal.clear(joints);
        self.walkers.clear();
        self.groups.truncate(self.first_groups);
        self.group_of.fill(NO_GROUP);
        self.shares_in_use = 0;
        if self.groups.is_empty() {
            return;
        }
        for (group, number) in self.groups.iter().zip(0..) {
            slice(&self.ranks, group).iter().for_each(|&rank| self.group_of[rank as usize] = number);
        }
        let setting = Setting { view, joints, plans: solved.plans, contacts };
        let Self { ranks, groups, shares, .. } = self;
        let shares =
            threads.share(shares, groups.len(), LEAST_CONVOYS, |numbers, Share { convoy, paths, ranks: owners }| {
                let walls = view.walls();
                paths.clear();
                owners.clear();
                convoy.results.clear();
                for number in numbers {
                    convoy.set_out(setting, &walls, slice(ranks, &groups[number]), solved, number as u32);
                    for (member, own) in convoy.paths() {
                        paths.adopt(owners.len(), own, 0);
                        owners.push(member.rank as u32);
                    }
                }
            });
        self.shares_in_use = shares.len();
        for results in shares.iter().map(|share| &share.convoy.results) {
            results.contacts.iter().for_each(|&(number, contact)| contacts.list[number as usize] = contact);
            results.entries.iter().for_each(|entry| self.journal.add(*entry));
            self.walkers.extend_from_slice(&results.walkers);
        }
        self.walkers.sort_unstable_by_key(|walker| walker.rank);
    }

    /// Gives the members of those convoys their paths.
    pub fn deliver(&self, paths: &mut Paths<D>) {
        for share in &self.shares[..self.shares_in_use] {
            share.ranks.iter().enumerate().for_each(|(place, &rank)| paths.adopt(rank as usize, &share.paths, place));
        }
    }

    /// Whether a meeting of this body is a convoy's business.
    pub fn concerns(&self, sides: &Sides<D>, side: usize) -> bool {
        let body = sides.movers[side].body;
        body.is_tied
            || (body.character.is_none()
                && self.group_of.get(sides.ranks[side]).is_some_and(|&group| group != NO_GROUP))
    }

    /// Adds a rank to a list, with every mover that joints connect it to. Those that sleep are given ranks.
    pub fn list_assembly(meetings: &mut Meetings<D>, rank: usize, ranks: &mut Vec<u32>) {
        let first = ranks.len();
        ranks.push(rank as u32);
        let mut next = first;
        while let Some(&rank) = ranks.get(next) {
            let body = meetings.view.body(meetings.plans.list[rank as usize].slot);
            for tie in body.ties() {
                let other = meetings.view.body(tie.other_slot);
                if other.enabled && other.is_mover() {
                    let rank = meetings.enlist(tie.other_slot);
                    let is_crushed = matches!(meetings.paths.outcome(rank), Outcome::Crushed(_));
                    ranks.extend((!is_crushed && !ranks[first..].contains(&(rank as u32))).then_some(rank as u32));
                }
            }
            next += 1;
        }
    }

    /// Takes the two of a meeting through the rest of the step, with all that either has been moved with. Lists the ranks whose
    /// paths it has made again.
    #[inline(never)]
    pub fn regroup(
        &mut self,
        meetings: &mut Meetings<D>,
        joints: &Joints<D>,
        sides: &Sides<D>,
        remade: &mut Vec<usize>,
    ) {
        let first = self.ranks.len();
        let earlier =
            sides.ranks.map(|rank| self.group_of.get(rank).and_then(|&group| self.groups.get(group as usize)).cloned());
        let size: usize = earlier.iter().flatten().map(Range::len).sum();
        for (rank, earlier) in sides.ranks.into_iter().zip(earlier) {
            for place in earlier.filter(|_| size <= MOST_CONVOY).unwrap_or_default() {
                let mate = self.ranks[place as usize];
                let plan = &meetings.plans.list[mate as usize];
                let walks = plan.is_character && !plan.is_tied;
                let is_crushed = matches!(meetings.paths.outcome(mate as usize), Outcome::Crushed(_));
                let is_stopped = meetings.paths.list[mate as usize].frozen_from <= sides.time;
                self.ranks.extend((!(walks || is_crushed || is_stopped)).then_some(mate));
            }
            if !self.ranks[first..].contains(&(rank as u32)) {
                Self::list_assembly(meetings, rank, &mut self.ranks);
            }
        }
        let id = |rank: &u32| meetings.view.body(meetings.plans.list[*rank as usize].slot).id;
        self.ranks[first..].sort_unstable_by_key(id);
        let mut last = None;
        self.ranks.extract_if(first.., |rank| last.replace(*rank) == Some(*rank)).for_each(drop);
        let was_convoyed = |rank: usize| self.group_of.get(rank).is_some_and(|&group| group != NO_GROUP);
        self.shares.resize_with(self.shares.len().max(1), Share::default);
        let convoy = &mut self.shares[0].convoy;
        let setting = Setting { view: meetings.view, joints, plans: meetings.plans, contacts: meetings.contacts };
        convoy.results.clear();
        convoy.begin(sides.time, self.groups.len() as u32);
        for rank in self.ranks[first..].iter().map(|&rank| rank as usize) {
            convoy.take_over(setting, meetings.paths, rank, was_convoyed(rank), sides.ranks.contains(&rank));
        }
        convoy.couple(setting, |coupling| self.journal.rewind(coupling, sides.time));
        convoy.run(setting, &meetings.walls);
        for (member, own) in convoy.paths() {
            meetings.paths.adopt(member.rank, own, 0);
            remade.push(member.rank);
        }
        convoy.results.entries.iter().for_each(|entry| self.journal.add(*entry));
        self.close_group(first);
    }

    /// Gives the joints what they have borne, once their bodies have arrived. Those that broke are removed.
    pub fn commit(&mut self, context: &StepContext<D>, access: &mut Access<D>) {
        self.journal.commit(context, access);
    }
}

/// Adds the neighbours of the ranks from `first` on, and theirs in turn.
fn add_assemblies<I: Iterator<Item = u32>>(ranks: &mut Vec<u32>, first: usize, neighbours: impl Fn(u32) -> I) {
    let mut next = first;
    while let Some(&rank) = ranks.get(next) {
        for other in neighbours(rank) {
            ranks.extend((!ranks[first..].contains(&other)).then_some(other));
        }
        next += 1;
    }
}
