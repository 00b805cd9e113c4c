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

use batch::Softness;
use blocks::Blocks;
use problem::{Inputs, Problem};

use crate::base::tolerance::{CONTACT_CYCLES, DAMPING_RATIO, MOST_SUBSTEPS, SUBSTEP_RATE, SUBSTEP_ROUNDING};
use crate::base::{StepContext, Threads};
use crate::body::Coast;
use crate::contact::{Contacts, Plans};
use crate::guard::StepView;
use crate::island::Islands;
use muro_geometry::Dim;

#[derive(Debug, Default)]
pub(crate) struct Solver {
    blocks: Blocks,
    /// One for each block that is being solved at the same time.
    problems: Vec<Problem>,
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
    fn of<D: Dim>(context: &StepContext<D>) -> Self {
        let substeps = (context.seconds * SUBSTEP_RATE - SUBSTEP_ROUNDING).ceil().clamp(2.0, MOST_SUBSTEPS);
        let substep = context.seconds / substeps;
        Self {
            substeps: substeps as u32,
            substep,
            softness: CONTACT_CYCLES.map(|cycles| Softness::new(cycles, DAMPING_RATIO, substep)),
            push_out: context.tolerances.push_out() as f32,
        }
    }
}

impl Solver {
    /// Fills `proposals`, by rank, with how each body that has contacts should move, and notes their impulses.
    #[inline(never)]
    pub fn propose<D: Dim>(
        &mut self,
        view: StepView<D>,
        threads: &Threads,
        plans: &Plans<D>,
        islands: &Islands,
        contacts: &mut Contacts,
        proposals: &mut Vec<Option<Coast<D>>>,
    ) {
        let Self { blocks, problems } = self;
        let StepView { context, bodies, drives, .. } = view;
        proposals.clear();
        if contacts.list.is_empty() {
            return;
        }
        proposals.resize(plans.list.len(), None);
        blocks.divide(plans, contacts, islands);
        problems.resize_with(threads.count(), Problem::default);
        let pace = &Pace::of(context);
        for first in (0..blocks.count()).step_by(problems.len()) {
            let count = problems.len().min(blocks.count() - first);
            let inputs = Inputs { context, pace, bodies, plans, contacts, drives, blocks };
            threads.each(&mut problems[..count], |index, problem| problem.solve(&inputs, first + index));
            for (problem, block) in problems[..count].iter_mut().zip(first..) {
                problem.store::<D>(&mut contacts.list);
                for (place, &rank) in blocks.ranks(block).iter().enumerate() {
                    proposals[rank as usize] = problem.proposal(place, context);
                }
            }
        }
    }
}
