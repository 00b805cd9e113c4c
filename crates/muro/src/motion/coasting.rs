//! The short way through a step, for bodies that fly alone down a known corridor: they are moved at once, in one pass
//! over their memory, and the other stages never see them. The result has the same bits as the long way.

use super::flight::Flight;
use crate::base::tolerance::{AHEAD, MOSTLY_AWAKE};
use crate::base::{StepContext, Threads, Twist};
use crate::body::{Body, PairKey};
use crate::guard::{Corridor, Drives, StepView, Walls};
use crate::index::Indexes;
use muro_geometry::raw::simd::prefetch;
use muro_geometry::{Dim, Vector};

/// What this stage made of the body in a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Coasted {
    /// It is not awake, or it takes the long way.
    #[default]
    Left,
    Waiting,
    Moved,
}

/// The corridors that bodies remember, and the working memory for going down them. Both are by slot.
#[derive(Debug, Default)]
pub(crate) struct Coasting<D: Dim> {
    pub corridors: Vec<Corridor<D>>,
    marks: Vec<Coasted>,
}

impl<D: Dim> Coasting<D> {
    /// Moves those of the `awake` bodies that can coast. [`Self::has_moved`] must then be asked of each.
    #[inline(never)]
    pub fn move_loners(
        &mut self,
        context: &StepContext<D>,
        threads: &Threads,
        indexes: &Indexes<D>,
        awake: &[u32],
        bodies: &mut [Body<D>],
    ) {
        let Self { corridors, marks } = self;
        // A corridor reads no body but the one that goes down it.
        let view = StepView { context, bodies: &[], indexes, drives: &Drives::default(), hooks: &() };
        marks.resize(bodies.len(), Coasted::Left);
        if !(threads.would_split(awake.len()) && MOSTLY_AWAKE * awake.len() > bodies.len()) {
            let mut coaster = Coaster::new(view, corridors);
            for (index, &slot) in awake.iter().enumerate() {
                coaster.prefetch(awake.get(index + AHEAD).map(|&slot| &bodies[slot as usize]));
                marks[slot as usize] = coaster.try_body(slot as usize, &mut bodies[slot as usize]);
            }
            return;
        }
        awake.iter().for_each(|&slot| marks[slot as usize] = Coasted::Waiting);
        threads.edit(bodies, marks, |first, bodies, marks| {
            let mut coaster = Coaster::new(view, corridors);
            for (index, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| **mark == Coasted::Waiting) {
                coaster.prefetch(bodies.get(index + AHEAD));
                *mark = coaster.try_body(first + index, &mut bodies[index]);
            }
        });
    }

    /// Whether the body in `slot` has just coasted. It answers once.
    #[inline(always)]
    pub fn has_moved(&mut self, slot: u32) -> bool {
        std::mem::take(&mut self.marks[slot as usize]) == Coasted::Moved
    }
}

struct Coaster<'a, D: Dim> {
    walls: Walls<'a, D>,
    any_mover: PairKey,
    corridors: &'a [Corridor<D>],
    /// How much of the last body was read, as a guess for the next.
    wanted: usize,
}

impl<'a, D: Dim> Coaster<'a, D> {
    fn new(view: StepView<'a, D>, corridors: &'a [Corridor<D>]) -> Self {
        Self { walls: view.walls(), any_mover: view.indexes.any_mover, corridors, wanted: Body::<D>::MOTION_END }
    }

    #[inline(always)]
    fn prefetch(&self, body: Option<&Body<D>>) {
        prefetch(body, self.wanted);
    }

    #[inline(always)]
    fn try_body(&mut self, slot: usize, body: &mut Body<D>) -> Coasted {
        let alone = !(body.pair_key().may_meet(self.any_mover)
            || body.memory.near_walls
            || body.memory.overlaps_wall
            || body.is_tied
            || body.character.is_some());
        self.wanted = if alone { Body::<D>::MOTION_END } else { Body::<D>::FLAGS_END };
        let Some(corridor) = self.corridors.get(slot).filter(|_| alone) else { return Coasted::Left };
        let context = self.walls.context();
        let flight = Flight::free(&self.walls, body, *body.pose, body.starting_velocity(context));
        let velocity = flight.course.end;
        // A slow body may be about to fall asleep.
        let fast = velocity.linear.abs().max_element() > 2.0 * context.tolerances.sleep_speed(false);
        let Some(cleared) = flight.through_corridor(corridor).filter(|_| fast) else { return Coasted::Left };
        body.conclude_step(context, velocity, Twist::ZERO + cleared.leg().displacement());
        cleared.arrive(body);
        body.finish_spin(context);
        body.memory.resting = 0.0;
        body.memory.contacts = 0..0;
        Coasted::Moved
    }
}
