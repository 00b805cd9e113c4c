//! Makes every awake body's path: first against the walls alone, then against each other. Whenever a moving wall
//! turns out to be blocked, it is halted, and the paths that counted on it are made again.

use muro_geometry::Dim;
use muro_geometry::raw::simd::prefetch;

use super::convoy::Convoys;
use super::meetings::Chair;
use crate::base::tolerance::{AHEAD, CAREFUL_ROUNDS, LEAST_SHARE};
use crate::base::{StepContext, Threads};
use crate::body::{Body, Coast, Hooks};
use crate::character::{Company, Encounters, Plane, Pressures, Walk};
use crate::contact::{Contacts, Plan, Plans};
use crate::guard::{Blockage, Corridor, Drives, StepView, Walls};
use crate::index::Indexes;
use crate::joint::Joints;
use crate::motion::{Allowance, Flight, MeetingQueue, Meetings, Outcome, Paths, Tools};

/// One thread's lists. Those of all threads are joined in order, so no result depends on how the work was split.
#[derive(Debug, Default)]
pub(super) struct Worker<D: Dim> {
    pub tools: Tools<'static, D>,
    pub planes: Vec<Plane<D>>,
    pub paths: Paths<D>,
}

#[derive(Debug, Default)]
pub(super) struct Travel<D: Dim> {
    pub paths: Paths<D>,
    /// The bodies for which walls were halted, by slot, and why.
    pub blockages: Vec<(u32, Blockage<D>)>,
    workers: Vec<Worker<D>>,
    queue: MeetingQueue<D>,
    company: Company<D>,
    chair: Chair<D>,
}

/// What making paths reads and never changes.
#[derive(Clone, Copy)]
pub(super) struct TravelInputs<'w, D: Dim> {
    pub context: &'w StepContext<D>,
    pub bodies: &'w [Body<D>],
    pub hooks: &'w dyn Hooks<D>,
    pub threads: &'w Threads,
    pub contacts: &'w Contacts,
    pub proposals: &'w [Option<Coast<D>>],
    pub pressures: &'w Pressures<D>,
    pub joints: &'w Joints<D>,
    /// The bodies that the solver has found crushed, by slot.
    pub crushed: &'w [(u32, Blockage<D>)],
}

impl<'w, D: Dim> TravelInputs<'w, D> {
    fn view(self, indexes: &'w Indexes<D>, drives: &'w Drives<D>) -> StepView<'w, D> {
        StepView { context: self.context, bodies: self.bodies, indexes, drives, hooks: self.hooks }
    }
}

impl<D: Dim> Travel<D> {
    /// The first worker, for work that is done in order.
    pub fn lead(&mut self) -> &mut Worker<D> {
        self.workers.resize_with(self.workers.len().max(1), Worker::default);
        &mut self.workers[0]
    }

    /// One try at every path. False if a wall has been halted, and another is needed.
    #[inline(never)]
    pub fn make_paths(
        &mut self,
        inputs: TravelInputs<D>,
        (indexes, drives): (&mut Indexes<D>, &mut Drives<D>),
        (plans, convoys): (&mut Plans<D>, &mut Convoys<D>),
        corridors: &mut [Corridor<D>],
        round: u32,
    ) -> bool {
        let awake = plans.list.len();
        let start = Start { inputs, view: inputs.view(indexes, drives), plans, corridors };
        if round == 0 {
            self.first_paths(&start);
            self.paths.corridors.drain(..).for_each(|(slot, corridor)| corridors[slot as usize] = corridor);
        } else {
            self.remake_paths(&start);
        }
        convoys.deliver(&mut self.paths);
        if !self.halt_blocked_walls(drives, plans, round) {
            self.meet(inputs, indexes, drives, plans, convoys);
            if !self.halt_blocked_walls(drives, plans, round) {
                return true;
            }
        }
        plans.truncate(awake);
        self.paths.truncate(awake);
        false
    }

    fn first_paths(&mut self, start: &Start<D>) {
        self.lead();
        std::mem::swap(&mut self.paths, &mut self.workers[0].paths);
        let workers =
            start.inputs.threads.share(&mut self.workers, start.plans.list.len(), LEAST_SHARE, |ranks, worker| {
                let Worker { tools, planes, paths } = worker;
                let walls = start.view.walls();
                paths.clear();
                paths.make_room(ranks.len());
                Tools::lend(tools, |tools| {
                    for (place, rank) in ranks.enumerate() {
                        start.prefetch(rank);
                        start.set_off(rank, &mut Outset { walls: &walls, tools, planes, paths, place });
                    }
                });
            });
        std::mem::swap(&mut self.paths, &mut workers[0].paths);
        workers[1..].iter().for_each(|worker| self.paths.append(&worker.paths));
    }

    fn remake_paths(&mut self, start: &Start<D>) {
        let Worker { tools, planes, .. } = &mut self.workers[0];
        let paths = &mut self.paths;
        let walls = start.view.walls();
        Tools::lend(tools, |tools| {
            for rank in 0..start.plans.list.len() {
                let is_blocked = matches!(paths.outcome(rank), Outcome::Blocked(_));
                if is_blocked
                    || start.plans.list[rank].in_convoy
                    || paths.tracks.is_stale(rank, start.view.drives)
                    || paths.list[rank].revision > 0
                {
                    start.set_off(rank, &mut Outset { walls: &walls, tools, planes, paths, place: rank });
                }
            }
        });
    }

    fn meet(
        &mut self,
        inputs: TravelInputs<D>,
        indexes: &mut Indexes<D>,
        drives: &Drives<D>,
        plans: &mut Plans<D>,
        convoys: &mut Convoys<D>,
    ) {
        if !plans.any_near_movers {
            return;
        }
        // The movers' index changes here, while the walls' are read.
        let mut index = std::mem::take(&mut indexes.movers);
        let view = inputs.view(indexes, drives);
        let TravelInputs { contacts, threads, .. } = inputs;
        let Self { paths, queue, company, chair, workers, .. } = self;
        Tools::lend(&mut workers[0].tools, |tools| {
            let walls = view.walls();
            let index = &mut index;
            let meetings = &mut Meetings { view, walls, index, plans, contacts, threads, paths, queue };
            chair.hold_meetings(
                &mut Encounters { meetings, company, pressures: inputs.pressures },
                (convoys, inputs.joints),
                tools,
            );
        });
        indexes.movers = index;
    }

    /// Halts every wall that a path is blocked on. False if there is none.
    fn halt_blocked_walls(&mut self, drives: &mut Drives<D>, plans: &mut Plans<D>, round: u32) -> bool {
        if drives.legs().is_empty() {
            return false;
        }
        let mut any = false;
        for (rank, plan) in plans.list.iter_mut().enumerate() {
            if let Outcome::Blocked(blockage) = self.paths.outcome(rank) {
                drives.halt(blockage.wall, if round < CAREFUL_ROUNDS { blockage.time } else { 0.0 });
                if !self.blockages.iter().any(|(slot, known)| *slot == plan.slot && known.wall == blockage.wall) {
                    self.blockages.push((plan.slot, blockage));
                }
                plan.squeezed = true;
                any = true;
            }
        }
        any
    }
}

/// Makes a body's path from the start of the step, as if it were alone with the walls.
struct Start<'a, 'w, D: Dim> {
    inputs: TravelInputs<'w, D>,
    view: StepView<'w, D>,
    plans: &'a Plans<D>,
    corridors: &'a [Corridor<D>],
}

/// What one thread makes a path with, and where it goes.
struct Outset<'a, 'w, D: Dim> {
    walls: &'a Walls<'w, D>,
    tools: &'a mut Tools<'w, D>,
    planes: &'a mut Vec<Plane<D>>,
    paths: &'a mut Paths<D>,
    /// Its place among those paths.
    place: usize,
}

impl<'w, D: Dim> Start<'_, 'w, D> {
    /// A body that is on its own and has not coasted is most likely about to hit the end of its corridor.
    #[inline(always)]
    fn prefetch(&self, rank: usize) {
        let corridor = |plan: &Plan<D>| &self.corridors[plan.slot as usize];
        self.plans.prefetch_body(self.view.bodies, rank, Body::<D>::MOTION_END);
        prefetch(self.plans.list.get(rank + AHEAD).map(corridor), usize::MAX);
        if let Some(next) = self.plans.list.get(rank + 1).filter(|plan| !plan.near_movers && !plan.is_character) {
            corridor(next).prefetch_end();
            prefetch(Some(self.view.body(next.slot)), usize::MAX);
        }
    }

    #[inline(always)]
    fn set_off(&self, rank: usize, outset: &mut Outset<'_, 'w, D>) {
        let plan = &self.plans.list[rank];
        let body = self.view.body(plan.slot);
        if let Some(&(_, blockage)) = self.inputs.crushed.iter().find(|own| plan.crushed && own.0 == plan.slot) {
            return outset.paths.open(outset.place, outset.walls, body).close(Outcome::Crushed(blockage), None);
        }
        if let Some(character) = &body.character {
            let path = outset.paths.open(outset.place, outset.walls, body);
            return Walk::from_start(outset.walls, body, character, self.inputs.pressures, rank).go(
                outset.tools,
                outset.planes,
                path,
            );
        }
        if plan.in_convoy {
            // Its convoy has made its path, which is put in later.
            return outset.paths.open(outset.place, outset.walls, body).close(Outcome::Arrived, None);
        }
        let flight = self.flight(rank, outset.walls);
        let touches_wall = plan.near_walls && self.inputs.contacts.of(rank).iter().any(|contact| contact.with_wall);
        if touches_wall
            || body.sensor
            || outset.walls.is_near_kinematic(body, flight.course.mean.linear * self.view.context.seconds)
        {
            return self.fly(rank, flight, outset);
        }
        let old = &self.corridors[plan.slot as usize];
        if let Some(cleared) = flight.through_corridor(old) {
            return outset.paths.file(outset.place, &cleared, flight.heading(), flight.course.end, flight.solved);
        }
        self.search(rank, flight, outset);
    }

    /// Makes the path of a dynamic body that has left its corridor.
    #[inline(never)]
    fn search(&self, rank: usize, flight: Flight<'_, 'w, D>, outset: &mut Outset<'_, 'w, D>) {
        let body = flight.body;
        let slot = self.plans.list[rank].slot;
        let old = &self.corridors[slot as usize];
        if let Some(new) = flight.survey(old) {
            outset.paths.add_corridor(slot, new);
            if let Some(cleared) = flight.through_corridor(&new) {
                return outset.paths.file(outset.place, &cleared, flight.heading(), flight.course.end, flight.solved);
            }
        }
        let solved = flight.solved;
        self.fly(rank, flight, outset);
        // After a bounce, the walls around it are still in the cache, and the next step can then be a coast.
        let Outset { walls, ref mut paths, place, .. } = *outset;
        if paths.stretches(place).len() > 1 && !(solved || paths.list[place].near_walls) {
            let onward = Flight::free(walls, body, paths.tracks.end(place), paths.list[place].velocity);
            onward.survey(old).into_iter().for_each(|corridor| paths.add_corridor(slot, corridor));
        }
    }

    /// The flight that the solver or the forces propose.
    #[inline(always)]
    fn flight<'a>(&self, rank: usize, walls: &'a Walls<'w, D>) -> Flight<'a, 'w, D> {
        let plan = &self.plans.list[rank];
        let body = self.view.body(plan.slot);
        let proposal = self.inputs.proposals.get(rank).copied().flatten().filter(|_| !plan.squeezed);
        #[cfg(test)]
        let proposal = {
            let nonsense = || crate::base::sabotage::nonsense(crate::base::sabotage::Proposer::Solver);
            nonsense().zip(nonsense()).map(|(mean, end)| Coast { mean, end }).or(proposal)
        };
        let pose = *body.pose;
        let Some(course) = proposal else {
            return Flight::free(walls, body, pose, body.starting_velocity(walls.context()));
        };
        let allowance = Allowance { solved: self.inputs.contacts.of(rank), ..Allowance::default() };
        let context = self.view.context;
        Flight { walls, context, body, time: 0.0, pose, velocity: course.end, course, solved: true, allowance }
    }

    /// Makes the path of a dynamic body that has to look for walls.
    #[inline(never)]
    fn fly(&self, rank: usize, mut flight: Flight<'_, 'w, D>, outset: &mut Outset<'_, 'w, D>) {
        let mut path = outset.paths.open(outset.place, outset.walls, self.view.body(self.plans.list[rank].slot));
        for contact in self.inputs.contacts.of(rank).iter().filter(|contact| contact.with_wall) {
            path.summary.near_walls = true;
            flight.allowance.sunk = flight.allowance.sunk.max(-contact.least_gap());
        }
        let outcome = flight.fly(outset.tools, &mut path);
        path.close(outcome, None);
    }
}
