//! The solver: proposes how touching bodies move. It is the soft step (Catto, "Solver2D", 2024): several substeps,
//! each with one pass of springy contacts and one that takes their excess speed out again.
//!
//! Contacts are coloured so that no two of a colour share a dynamic body, and eight of a colour are solved at once.
//! A body's motion is kept as a shift and a turn from the start of the step, and gaps follow those linearly, which is
//! exact for rolling balls. Bounces never come here: the sweeps find them at their exact time.

mod batch;
mod blocks;
mod lanes;
mod passes;
mod problem;

use super::{Env, Scratch};
use crate::body::Coast;
use crate::{Dim, World};
use batch::Softness;
use blocks::Blocks;
use problem::{Inputs, Problem};

/// Substeps a second. Contacts are springs of an eighth of this frequency, and of a quarter against walls.
const SUBSTEP_RATE: f64 = 240.0;
const MOST_SUBSTEPS: f64 = 16.0;
const DAMPING_RATIO: f64 = 10.0;

#[derive(Debug, Default)]
pub(crate) struct Solver<D: Dim> {
    blocks: Blocks,
    /// One for each block that is being solved at the same time.
    problems: Vec<Problem>,
    /// By rank.
    proposals: Vec<Option<Coast<D>>>,
}

impl<D: Dim> Solver<D> {
    /// How the solver would have a body move, if it has contacts.
    #[inline(always)]
    pub fn proposal(&self, rank: usize) -> Option<Coast<D>> {
        *self.proposals.get(rank)?
    }
}

#[derive(Clone, Copy, Debug)]
struct Pace {
    substeps: u32,
    substep: f64,
    /// Between bodies, and against walls.
    softness: [Softness; 2],
    push_out: f32,
}

impl Pace {
    fn of<D: Dim>(env: &Env<D>) -> Self {
        let substeps = (env.seconds * SUBSTEP_RATE - 1e-6).ceil().clamp(2.0, MOST_SUBSTEPS);
        let substep = env.seconds / substeps;
        Self {
            substeps: substeps as u32,
            substep,
            softness: [0.125, 0.25].map(|cycles| Softness::new(cycles, DAMPING_RATIO, substep)),
            push_out: env.tolerances.push_out() as f32,
        }
    }
}

#[inline(never)]
pub(super) fn propose<D: Dim>(world: &mut World<D>, env: &Env<D>) {
    let Scratch { solver: Solver { blocks, problems, proposals }, plans, contacts, drives, workers, .. } =
        &mut world.scratch;
    proposals.clear();
    if contacts.list.is_empty() {
        return;
    }
    proposals.resize(plans.list.len(), None);
    blocks.divide(plans, contacts);
    problems.resize_with(workers.team.threads(), Problem::default);
    let pace = &Pace::of(env);
    for first in (0..blocks.count()).step_by(problems.len()) {
        let count = problems.len().min(blocks.count() - first);
        let inputs = Inputs { env, pace, bodies: &world.bodies, plans, contacts, drives, blocks };
        workers.team.each(&mut problems[..count], |index, problem| problem.solve(&inputs, first + index));
        for (problem, block) in problems[..count].iter_mut().zip(first..) {
            problem.store::<D>(&mut contacts.list);
            for (place, &rank) in blocks.ranks(block).iter().enumerate() {
                proposals[rank as usize] = problem.proposal(place, env);
            }
        }
    }
}
