//! One tick of a world, as the list of its stages.

mod coasting;
mod commit;
pub(crate) mod contacts;
mod drives;
pub(crate) mod flight;
mod forest;
pub(crate) mod impact;
pub(crate) mod islands;
mod jams;
pub(crate) mod lookout;
pub(crate) mod meetings;
pub(crate) mod near;
pub(crate) mod pair_sweep;
pub(crate) mod path;
mod plan;
pub(crate) mod projection;
mod report;
pub(crate) mod sensors;
mod solver;
mod team;
mod travel;
pub(crate) mod workers;

use crate::guard::{Leg, Walls};
use crate::history;
use crate::hitbox::strikes;
use crate::tolerance::Tolerances;
use crate::world::Indexes;
use crate::{Body, Detection, Dim, Hooks, World};
use std::cell::{Cell, RefCell};

pub(crate) fn tick<D: Dim>(world: &mut World<D>, hooks: &dyn Hooks<D>) {
    world.scratch.workers.team.clone().host(world.awake.len(), || run_stages(world, hooks));
}

fn run_stages<D: Dim>(world: &mut World<D>, hooks: &dyn Hooks<D>) {
    history::begin(world);
    commit::begin_tick(world);
    drives::aim_at_targets(world);
    for substep in 0..world.settings.substeps {
        let env = Env::of(world, substep);
        drives::set_out(world, &env);
        coasting::move_loners(world, &env);
        plan::make_plans(world, &env);
        plan::find_candidates(world, &env, hooks);
        contacts::collect(world, &env, hooks);
        jams::halt_jammed_walls(world, &env);
        solver::propose(world, &env);
        travel::make_paths(world, &env, hooks);
        report::contacts(world, &env);
        report::trouble(world, &env);
        sensors::sweep(world, &env);
        strikes::sweep(world, &env);
        commit::commit(world, &env);
        report::overlaps(world, &env, hooks);
        islands::sleep(world, &env);
    }
    commit::end_tick(world);
    history::record(world);
}

/// The constants of one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Env<D: Dim> {
    pub seconds: f64,
    pub gravity: D::Vector,
    pub tolerances: Tolerances,
    pub budget: u32,
    pub discrete: bool,
    /// Which of the tick's steps this is.
    pub substep: u32,
    steps_done: f64,
}

impl<D: Dim> Env<D> {
    pub fn of(world: &World<D>, substep: u32) -> Self {
        let settings = &world.settings;
        Self {
            seconds: settings.step_time(),
            gravity: settings.effective_gravity(),
            tolerances: settings.tolerances,
            budget: settings.budget,
            discrete: settings.detection == Detection::Discrete,
            substep,
            steps_done: world.ticks as f64 * f64::from(settings.substeps) + f64::from(substep),
        }
    }

    /// The world's time at a fraction of this step.
    pub fn time(&self, fraction: f64) -> f64 {
        (self.steps_done + fraction) * self.seconds
    }
}

/// What every thread may read during a step.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'w, D: Dim> {
    pub env: &'w Env<D>,
    pub bodies: &'w [Body<D>],
    pub indexes: &'w Indexes<D>,
    pub drives: &'w drives::Drives<D>,
    pub hooks: &'w dyn Hooks<D>,
}

impl<'w, D: Dim> Stage<'w, D> {
    #[inline(always)]
    pub fn body(&self, slot: u32) -> &'w Body<D> {
        &self.bodies[slot as usize]
    }

    pub fn walls(&self) -> Walls<'w, D> {
        Walls {
            drives: &self.drives.legs,
            halts: &self.drives.halts,
            ..still_walls(self.bodies, self.indexes, self.hooks)
        }
    }
}

/// The walls as they are between steps.
pub(crate) fn still_walls<'w, D: Dim>(
    bodies: &'w [Body<D>],
    indexes: &'w Indexes<D>,
    hooks: &'w dyn Hooks<D>,
) -> Walls<'w, D> {
    Walls {
        bodies,
        fixed: &indexes.fixed,
        epoch: indexes.epoch,
        driven: &indexes.driven,
        standing_in: None,
        drives: &[],
        halts: &[],
        hooks,
        nearby: RefCell::default(),
        keeping: Cell::new(0.0),
        underfoot: RefCell::default(),
        dropping: Cell::new(false),
        passing: Cell::new(None),
        met_drive: Cell::new(false),
        met_hooks: Cell::new(false),
    }
}

/// The working memory of a step. It is kept only to save allocations: nothing in it affects a later step.
///
/// The awake bodies are numbered in order of id, and most lists here go by that *rank*.
#[derive(Debug, Default)]
pub(crate) struct Scratch<D: Dim> {
    drives: drives::Drives<D>,
    /// By slot.
    coasting: Vec<coasting::Outcome>,
    plans: plan::Plans<D>,
    contacts: contacts::Contacts,
    solver: solver::Solver<D>,
    paths: path::Paths<D>,
    meetings: meetings::Agenda<D>,
    blocks: Vec<(u32, path::Block<D>)>,
    /// The slots of bodies that were hit in their sleep or crushed, and which of the two.
    roused: Vec<(u32, bool)>,
    hits: Vec<crate::CharacterHit<D>>,
    pushes: Vec<Option<jams::Push<D>>>,
    records: report::Records<D>,
    groups: islands::Groups,
    watch: sensors::Watch<D>,
    pub arena: strikes::Arena<D>,
    pub frames: history::FramePool<D>,
    pub workers: workers::Workers<D>,
}

impl<D: Dim> Scratch<D> {
    /// Calls `visit` with the legs of any body in the step whose paths are made but not yet committed. They cover the
    /// step without gaps, or end where the body was crushed.
    pub fn with_legs<R>(&self, slot: u32, body: &Body<D>, visit: impl FnOnce(&[path::Stretch<D>]) -> R) -> R {
        if let Some(rank) = self.plans.rank(slot) {
            return visit(self.paths.stretches(rank));
        }
        match self.drives.leg(slot) {
            Some(leg) if leg.span()[1] < 1.0 => visit(&[*leg, leg.then_resting()].map(path::Stretch::passive)),
            Some(leg) => visit(&[path::Stretch::passive(*leg)]),
            None => visit(&[path::Stretch::passive(Leg::resting(body))]),
        }
    }
}
