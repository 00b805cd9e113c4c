//! One tick of a world, as the list of its stages.

mod by_hand;
mod cluster;
mod commit;
mod convoy;
mod meetings;
mod travel;

use convoy::{Convoys, Solved};
use muro_geometry::Dim;

use crate::base::{StepContext, Threads};
use crate::body::{Coast, Hooks};
use crate::character::Pressures;
use crate::contact::{Collector, Contacts, Plans};
use crate::guard::{Blockage, Corridor, Drives, StepView};
use crate::island::{Bedtime, Islands};
use crate::motion::{Coasting, StepMotion};
use crate::observe::{
    Arena, FramePool, OutputScratch, ReportScratch, SensorScratch, StrikeScratch, report_contacts, report_overlaps,
    report_trouble,
};
use crate::solver::{Borne, Given, Solver, SolverOutput};
use crate::state::Access;
use commit::Commit;
use travel::{Travel, TravelInputs};

/// The working memory of a step. It is kept only to save work: nothing in it affects a later step's result.
///
/// The awake bodies are numbered in order of id, and most lists here go by that *rank*.
#[derive(Debug, Default)]
pub(crate) struct Scratch<D: Dim> {
    threads: Threads,
    drives: Drives<D>,
    coasting: Coasting<D>,
    plans: Plans<D>,
    collector: Collector<D>,
    contacts: Contacts,
    islands: Islands,
    solver: Solver<D>,
    pressures: Pressures<D>,
    /// How the solver would have each body move that has contacts.
    proposals: Vec<Option<Coast<D>>>,
    /// By joint: what it has borne in a soft heap.
    tethered: Vec<Option<Borne<D>>>,
    /// The bodies that the solver has found crushed.
    crushed: Vec<(u32, Blockage<D>)>,
    convoys: Convoys<D>,
    travel: Travel<D>,
    reports: ReportScratch<D>,
    sensors: SensorScratch<D>,
    strikes: StrikeScratch<D>,
    commit: Commit<D>,
    bedtime: Bedtime,
    output: OutputScratch<D>,
    pub frames: FramePool<D>,
}

impl<D: Dim> Scratch<D> {
    pub fn new(threads: Threads) -> Self {
        Self { threads, ..Self::default() }
    }

    pub fn tick(&mut self, access: &mut Access<D>, hooks: &dyn Hooks<D>) {
        self.threads.clone().host(access.state.roster.awake.len(), || {
            self.begin_tick(access);
            for substep in 0..access.state.settings.substeps {
                self.step(&access.state.context(substep), access, hooks);
            }
            self.end_tick(access);
        });
    }

    fn step(&mut self, context: &StepContext<D>, access: &mut Access<D>, hooks: &dyn Hooks<D>) {
        access.state.joints.list.tidy();
        self.drive_walls(context, access);
        self.coast(context, access);
        self.plan(context, access, hooks);
        self.propose(context, access, hooks);
        self.make_paths(context, access, hooks);
        self.observe(context, access);
        self.commit(context, access, hooks);
        let (mut sleep, joints) = access.sleep_and_joints();
        self.bedtime.settle(context, &self.plans, &self.islands, &self.drives, joints, &mut sleep);
    }

    fn begin_tick(&mut self, access: &mut Access<D>) {
        let Access { state, bodies, .. } = access;
        if state.history.frames.is_empty() {
            state.record(bodies, &mut self.frames);
        }
        state.output.begin_tick(bodies);
        state.hitboxes.tidy();
        // Only bodies that moved in the last tick have a previous pose that differs from their pose.
        for slot in state.roster.stopped.drain(..) {
            let body = &mut bodies[slot as usize];
            if body.character().is_none_or(|own| own.stance.moved.is_none()) {
                body.previous = *body.pose;
                body.actual_velocity = None;
            }
        }
        state.targets.aim(bodies, state.tempo.rate);
    }

    /// Gives every moving kinematic body its leg, and wakes what it may reach.
    fn drive_walls(&mut self, context: &StepContext<D>, access: &mut Access<D>) {
        self.drives.set_out(context.seconds, &access.state.roster.kinematic, access.bodies, access.indexes);
        for (slot, bounds) in self.drives.swept() {
            access.sleep().wake_near(*slot, bounds);
        }
        self.drives.legs().iter().for_each(|&(slot, _)| access.sleep().wake_tied(slot));
    }

    /// Moves the bodies that fly alone, and lists the other awake ones as busy.
    fn coast(&mut self, context: &StepContext<D>, access: &mut Access<D>) {
        let Access { state, bodies, indexes, .. } = access;
        state.roster.tidy(bodies);
        self.plans.busy.clear();
        self.coasting.corridors.resize(bodies.len(), Corridor::default());
        let is_watched = !(state.sensors.are_idle(indexes) && state.hitboxes.list.is_empty());
        self.coasting.move_loners(context, &self.threads, indexes, (&state.roster.awake, bodies), is_watched);
        for &slot in &state.roster.awake {
            if !self.coasting.has_moved(slot) {
                self.plans.busy.push(slot);
                continue;
            }
            if !context.ends_tick() {
                let body = &bodies[slot as usize];
                state.output.add_waypoint((body.id, slot), context.share_of_tick(1.0), *body.pose, true);
            }
            if !indexes.movers.is_empty() {
                indexes.movers.remove(slot);
            }
            indexes.moved(slot);
        }
    }

    /// Ranks the busy bodies and lists the pairs that may meet, after waking the islands that they may touch.
    fn plan(&mut self, context: &StepContext<D>, access: &mut Access<D>, hooks: &dyn Hooks<D>) {
        let plans = &mut self.plans;
        plans.make(context, access.bodies, access.indexes);
        plans.find_candidates(access.bodies, &mut access.indexes.movers, hooks);
        access.state.sleepers.waking.extend(plans.touched_sleepers(context, access.bodies));
        if !access.state.sleepers.waking.is_empty() {
            let before = access.state.roster.awake.len();
            access.sleep().wake_listed();
            plans.busy.extend_from_slice(&access.state.roster.awake[before..]);
            plans.busy.sort_unstable_by_key(|&slot| access.bodies[slot as usize].id);
            plans.make(context, access.bodies, access.indexes);
            plans.find_candidates(access.bodies, &mut access.indexes.movers, hooks);
        }
    }

    /// Makes the contacts, and has the solver propose how the bodies that have any should move.
    fn propose(&mut self, context: &StepContext<D>, access: &Access<D>, hooks: &dyn Hooks<D>) {
        let Self {
            threads,
            drives,
            plans,
            collector,
            contacts,
            islands,
            solver,
            pressures,
            proposals,
            tethered,
            crushed,
            travel,
            ..
        } = self;
        let view = StepView { context, bodies: access.bodies, indexes: access.indexes, drives, hooks };
        collector.collect(view, threads, &access.state.contacts, plans, contacts);
        islands.connect(plans, contacts);
        pressures.brace(view, plans, contacts);
        let output =
            SolverOutput { plans, contacts, drives, proposals, tethered, crushed, blockages: &mut travel.blockages };
        let joints = &access.state.joints;
        solver.propose(Given { context, bodies: access.bodies, islands, joints, threads }, output);
    }

    /// Makes every path. Each late round halts a wall for good, so this ends.
    fn make_paths(&mut self, context: &StepContext<D>, access: &mut Access<D>, hooks: &dyn Hooks<D>) {
        let Self {
            threads,
            drives,
            coasting,
            plans,
            contacts,
            islands,
            proposals,
            tethered,
            pressures,
            crushed,
            convoys,
            travel,
            ..
        } = self;
        let Access { state, bodies, indexes, .. } = access;
        let joints = &state.joints;
        convoys.form(bodies, plans, islands);
        for round in 0.. {
            let view = StepView { context, bodies, indexes, drives, hooks };
            convoys.set_out(view, joints, threads, Solved { plans, proposals, tethered }, contacts);
            pressures.take_results(view, plans, contacts, proposals, &convoys.walkers);
            let inputs =
                TravelInputs { context, bodies, hooks, threads, contacts, proposals, pressures, joints, crushed };
            if travel.make_paths(inputs, (indexes, drives), (plans, convoys), &mut coasting.corridors, round) {
                return;
            }
        }
    }

    /// Turns the paths into events.
    fn observe(&mut self, context: &StepContext<D>, access: &mut Access<D>) {
        let Access { state, bodies, indexes, .. } = access;
        let motion = StepMotion {
            plans: &self.plans,
            paths: &self.travel.paths,
            drives: &self.drives,
            coasting: &self.coasting,
        };
        let events = &mut state.output.events;
        report_contacts(context, bodies, motion, &self.contacts, &mut state.reports, &mut self.reports, events);
        report_trouble(context, bodies, motion, &self.travel.blockages, events);
        state.sensors.sweep(context, bodies, motion, indexes, &mut self.sensors, events);
        state.hitboxes.sweep(Arena { context, bodies, indexes, motion }, &mut self.strikes, events);
    }

    /// Moves every body to the end of its path.
    fn commit(&mut self, context: &StepContext<D>, access: &mut Access<D>, hooks: &dyn Hooks<D>) {
        let motion = StepMotion {
            plans: &self.plans,
            paths: &self.travel.paths,
            drives: &self.drives,
            coasting: &self.coasting,
        };
        std::mem::swap(&mut access.state.contacts, &mut self.contacts.list);
        self.bedtime.any_drowsy = self.commit.run(context, motion, &self.contacts, &self.pressures, access);
        let events = &mut access.state.output.events;
        report_overlaps(context, hooks, access.indexes, &self.commit.in_walls, access.bodies, events);
        self.convoys.commit(context, access);
    }

    fn end_tick(&mut self, access: &mut Access<D>) {
        let Access { state, bodies, .. } = access;
        state.targets.finish(bodies, state.settings.tolerances);
        state.output.end_tick(bodies, &mut self.output);
        state.reports.departed.label(&mut state.output.events, bodies);
        state.ticks += 1;
        state.record(bodies, &mut self.frames);
    }
}
