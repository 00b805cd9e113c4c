//! The solver: proposes how touching bodies move, island by island.
//!
//! `choice` picks the `rigid` or the `soft` method for each. Either stops every approach dead, and `bounce` then gives
//! a share back. If a moving wall turns out to be blocked (`jam`), that result is thrown away: the wall is halted or a
//! body is crushed, and the islands that moving walls touch are solved again.

mod assembly;
mod bounce;
mod choice;
mod jam;
mod job;
mod linkage;
mod rigid;
mod soft;
mod strain;

use muro_geometry::Dim;
use soft::energy::take_back_gain;

use crate::base::tolerance::{JAM_ROUNDS, LEAST_LOAD, RIGID_JOB_CONTACTS, SMALL_HEAP, SOFT_JOB_CONTACTS};
use crate::base::{StepContext, Threads, slice};
use crate::body::{Body, Coast, Firmness};
use crate::contact::{Contact, Contacts, Plans};
use crate::guard::{Blockage, Drives};
use crate::island::Islands;
use crate::joint::Joints;
pub(crate) use assembly::{Assembly, AssemblyBody, Link, WALL, wall_course};
pub(crate) use bounce::Bouncer;
use choice::Chooser;
pub(crate) use jam::{Jam, JamCheck};
use job::{Desk, Findings, Inputs, Job};
pub(crate) use linkage::{Borne, Coupling, Linkage, Progress};
pub(crate) use rigid::RigidSolver;

/// What the solver may change.
pub(crate) struct SolverOutput<'a, D: Dim> {
    pub plans: &'a mut Plans<D>,
    pub contacts: &'a mut Contacts,
    pub drives: &'a mut Drives<D>,
    /// By rank: how each body should move, if its contacts act on it.
    pub proposals: &'a mut Vec<Option<Coast<D>>>,
    /// By joint, as far as the last that has any: what it has borne in a soft heap.
    pub tethered: &'a mut Vec<Option<Borne<D>>>,
    /// The bodies that were crushed, and those for which walls were halted, by slot, and why.
    pub crushed: &'a mut Vec<(u32, Blockage<D>)>,
    pub blockages: &'a mut Vec<(u32, Blockage<D>)>,
}

impl<D: Dim> SolverOutput<'_, D> {
    fn inputs<'a>(&'a self, given: Given<'a, D>) -> Inputs<'a, D> {
        let Given { context, bodies, islands, joints, .. } = given;
        Inputs {
            context,
            bodies,
            islands,
            joints,
            plans: self.plans,
            contacts: self.contacts,
            drives: self.drives,
            eased: &[],
        }
    }
}

/// What the solver only reads.
#[derive(Clone, Copy)]
pub(crate) struct Given<'a, D: Dim> {
    pub context: &'a StepContext<D>,
    pub bodies: &'a [Body<D>],
    pub islands: &'a Islands,
    pub joints: &'a Joints<D>,
    pub threads: &'a Threads,
}

#[derive(Debug, Default)]
pub(crate) struct Solver<D: Dim> {
    chooser: Chooser,
    /// By island.
    firmness: Vec<Firmness>,
    /// The islands that are to be solved now, and the same in order of firmness.
    pending: Vec<u32>,
    ordered: Vec<u32>,
    jobs: Vec<Job>,
    /// One for each job that is being solved at the same time.
    desks: Vec<Desk<D>>,
    /// The contacts of the heaps that moving walls touch, by number, as they were before they were solved.
    unsolved: Vec<(u32, Contact)>,
    /// See [`Inputs::eased`].
    eased: Vec<(u32, f32)>,
    bouncing: Vec<u32>,
    found: Findings<D>,
}

impl<D: Dim> Solver<D> {
    #[inline(never)]
    pub fn propose(&mut self, given: Given<D>, mut output: SolverOutput<D>) {
        output.proposals.clear();
        output.tethered.clear();
        output.blockages.clear();
        output.crushed.clear();
        if given.islands.count() == 0 {
            return;
        }
        output.proposals.resize(output.plans.list.len(), None);
        self.desks.resize_with(given.threads.count(), Desk::default);
        self.choose(given, &mut output);
        self.pending.clear();
        // A convoy solves its island itself.
        let is_left = |&island: &u32| !output.plans.list[given.islands.ranks(island)[0] as usize].in_convoy;
        self.pending.extend(
            (0..given.islands.count())
                .filter(|island| self.firmness[*island as usize] != Firmness::RIGID || is_left(island)),
        );
        self.prepare_driven_heaps(given, &mut output);
        self.eased.clear();
        let mut has_halted = false;
        for round in 0..=JAM_ROUNDS {
            self.solve_pending(given, &mut output);
            let inputs = output.inputs(given);
            self.pending.retain(|&island| inputs.are_driven(given.islands.ranks(island)));
            for &island in self.pending.iter().filter(|&&island| self.firmness[island as usize] != Firmness::RIGID) {
                self.desks[0].check_heap(&inputs, given.islands.ranks(island), output.proposals, round == 0);
            }
            self.found.take_from(&mut self.desks[0].found);
            let is_relieved = self.relieve_jams(&mut output, has_halted);
            if !is_relieved && self.found.eased.is_empty() {
                break;
            }
            has_halted |= is_relieved;
            self.eased.clear();
            self.eased.append(&mut self.found.eased);
            self.eased.sort_unstable_by_key(|eased| eased.0);
            self.unsolved.iter().for_each(|&(number, contact)| output.contacts.list[number as usize] = contact);
            let ranks = self.pending.iter().flat_map(|&island| given.islands.ranks(island));
            ranks.for_each(|&rank| output.proposals[rank as usize] = None);
        }
        let SolverOutput { plans, contacts, drives, proposals, .. } = &mut output;
        let Given { context, bodies, islands, joints, .. } = given;
        let inputs = Inputs { context, bodies, islands, joints, plans, contacts, drives, eased: &[] };
        // In a larger heap, the gains of some contacts are lost in the others.
        for island in (0..given.islands.count()).filter(|&island| self.firmness[island as usize] != Firmness::RIGID) {
            let ranks = given.islands.ranks(island);
            if ranks.len() <= SMALL_HEAP {
                take_back_gain(&inputs, ranks, proposals);
            }
        }
        self.note_loads(given, &mut output);
    }

    fn choose(&mut self, given: Given<D>, output: &mut SolverOutput<D>) {
        self.firmness.clear();
        for island in 0..given.islands.count() {
            let ranks = given.islands.ranks(island);
            let firmness = self.chooser.choose(&output.inputs(given), ranks);
            let plans = &mut output.plans.list;
            let is_convoy = firmness == Firmness::RIGID && ranks.iter().any(|&rank| plans[rank as usize].is_tied);
            for &rank in ranks {
                let plan = &mut plans[rank as usize];
                plan.firmness = firmness;
                plan.in_convoy = is_convoy || plan.is_tied;
                plan.loaded |= plan.in_convoy;
            }
            self.firmness.push(firmness);
        }
    }

    /// Limits the friction in the heaps that moving walls touch, and keeps their contacts: a jammed heap's impulses must
    /// not start its next try.
    fn prepare_driven_heaps(&mut self, given: Given<D>, output: &mut SolverOutput<D>) {
        self.unsolved.clear();
        for island in (0..given.islands.count()).filter(|&island| self.firmness[island as usize] != Firmness::RIGID) {
            let inputs = output.inputs(given);
            let ranks = given.islands.ranks(island);
            if !inputs.are_driven(ranks) {
                continue;
            }
            let most_load = inputs.most_friction_load(ranks) as f32;
            for &rank in ranks {
                for number in output.contacts.range(rank as usize) {
                    let contact = &mut output.contacts.list[number as usize];
                    contact.limit_friction(most_load);
                    self.unsolved.push((number, *contact));
                }
            }
        }
    }

    /// Divides the pending islands into jobs, and solves those. The division does not depend on the threads, so neither
    /// does any result.
    fn solve_pending(&mut self, given: Given<D>, output: &mut SolverOutput<D>) {
        let Self { pending, ordered, jobs, desks, found, .. } = self;
        ordered.clear();
        jobs.clear();
        for firmness in Firmness::ALL {
            let mut room = 0;
            for &island in pending.iter().filter(|&&island| self.firmness[island as usize] == firmness) {
                if room == 0 {
                    room = if firmness == Firmness::RIGID { RIGID_JOB_CONTACTS } else { SOFT_JOB_CONTACTS };
                    jobs.push(Job { firmness, islands: ordered.len() as u32..ordered.len() as u32 });
                }
                room = room.saturating_sub(given.islands.contact_count(island));
                ordered.push(island);
                jobs.last_mut().into_iter().for_each(|job| job.islands.end += 1);
            }
        }
        for jobs in jobs.chunks(desks.len()) {
            let inputs = Inputs { eased: &self.eased, ..output.inputs(given) };
            let desks = &mut desks[..jobs.len()];
            given.threads.each(desks, |index, desk| {
                desk.solve(&inputs, given.threads, jobs[index].firmness, slice(ordered, &jobs[index].islands));
            });
            for desk in desks {
                desk.deliver(given.context, output);
                found.take_from(&mut desk.found);
            }
        }
    }

    /// Crushes what the jams crush, and halts the walls of the others. False if there were none.
    fn relieve_jams(&mut self, output: &mut SolverOutput<D>, is_late: bool) -> bool {
        let mut any = false;
        // The jobs' order, and so that of what they have found, does not depend on the threads.
        for (slot, blockage) in self.found.victims.drain(..) {
            let Some(plan) = output.plans.rank(slot).map(|rank| &mut output.plans.list[rank]) else { continue };
            output.crushed.extend((!std::mem::replace(&mut plan.crushed, true)).then_some((slot, blockage)));
            any = true;
        }
        for Jam { body, blockage, .. } in self.found.jams.drain(..) {
            output.drives.halt(blockage.wall, if is_late { 0.0 } else { blockage.time });
            if !output.blockages.iter().any(|(slot, known)| *slot == body && known.wall == blockage.wall) {
                output.blockages.push((body, blockage));
            }
            any = true;
        }
        any
    }

    /// Marks the bodies that bear a load from another mover, and adds the bounces in heaps.
    fn note_loads(&mut self, given: Given<D>, output: &mut SolverOutput<D>) {
        let SolverOutput { plans, contacts, .. } = output;
        let least_gain = LEAST_LOAD * given.context.tolerances.gravity() * given.context.seconds;
        self.bouncing.clear();
        for (island, &firmness) in (0..).zip(&self.firmness) {
            let ranks = given.islands.ranks(island);
            // In a soft heap, loads matter only to bounces. Without a bouncy body, just its walls can give any.
            let is_dull = firmness != Firmness::RIGID && ranks.iter().all(|&rank| !plans.list[rank as usize].bouncy);
            for rank in ranks.iter().map(|&rank| rank as usize) {
                plans.list[rank].loaded |= is_dull;
                for contact in if is_dull && !plans.list[rank].near_walls { &[] } else { contacts.of(rank) } {
                    let other = plans.rank(contact.other_slot);
                    if let Some(other) = other
                        && f64::from(contact.total_normal_impulse)
                            * plans.list[rank].inverse_mass.max(plans.list[other].inverse_mass)
                            > least_gain
                    {
                        plans.list[rank].loaded = true;
                        plans.list[other].loaded = true;
                    }
                    if contact.bounces() && firmness != Firmness::RIGID {
                        self.bouncing.extend([Some(rank), other].into_iter().flatten().map(|rank| rank as u32));
                    }
                }
            }
        }
        if !self.bouncing.is_empty() {
            self.bouncing.sort_unstable();
            self.bouncing.dedup();
            self.desks[0].bounce_heap(&output.inputs(given), &self.bouncing, output.proposals);
            self.desks[0].deliver(given.context, output);
        }
    }
}
