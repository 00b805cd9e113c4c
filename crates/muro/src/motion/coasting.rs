//! The short way through a step, for bodies that fly alone down a known corridor: they are moved at once, in one pass
//! over their memory. Only sensors and hitboxes see them after that, by their trails. The result has the same bits as the long way.

use super::flight::Flight;
use crate::base::tolerance::{AHEAD, MOSTLY_AWAKE};
use crate::base::{StepContext, Threads, Twist};
use crate::body::{Body, PairKey};
use crate::guard::{Corridor, Drives, Leg, StepView, Walls};
use crate::index::Indexes;
use muro_geometry::raw::simd::prefetch;
use muro_geometry::{Aabb, Dim, Vector};

/// What this stage made of the body in a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Coasted {
    /// It is not awake, or it takes the long way.
    #[default]
    Left,
    Waiting,
    Moved,
}

/// The way that a body has just coasted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trail<D: Dim> {
    pub leg: Leg<D>,
    /// How far the body extends from the leg's pivot.
    extent: f64,
}

impl<D: Dim> Trail<D> {
    /// A box that holds the body throughout.
    pub fn bounds(&self) -> Aabb<D> {
        let motion = self.leg.motion();
        Aabb::<D>::around(motion.pivot, Vector::splat(self.extent)).swept(motion.shift)
    }
}

/// What is kept of a body that has coasted. A world without sensors and hitboxes does not pay for trails.
trait Trace<D: Dim>: Copy + Default + Send {
    const IS_WATCHED: bool;

    fn of(leg: &Leg<D>, body: &Body<D>) -> Self;
}

impl<D: Dim> Trace<D> for () {
    const IS_WATCHED: bool = false;

    fn of(_: &Leg<D>, _: &Body<D>) {}
}

impl<D: Dim> Trace<D> for Option<Trail<D>> {
    const IS_WATCHED: bool = true;

    fn of(leg: &Leg<D>, body: &Body<D>) -> Self {
        Some(Trail { leg: *leg, extent: body.form.extent })
    }
}

/// The corridors that bodies remember, and the working memory for going down them.
#[derive(Debug, Default)]
pub(crate) struct Coasting<D: Dim> {
    /// By slot, as are the marks.
    pub corridors: Vec<Corridor<D>>,
    plain_marks: Vec<(Coasted, ())>,
    watched_marks: Vec<(Coasted, Option<Trail<D>>)>,
    /// The slots that have a trail in this step.
    trailed: Vec<u32>,
    is_watched: bool,
}

impl<D: Dim> Coasting<D> {
    /// Moves those of the `awake` bodies that can coast. [`Self::has_moved`] must then be asked of each.
    #[inline(never)]
    pub fn move_loners(
        &mut self,
        context: &StepContext<D>,
        threads: &Threads,
        indexes: &Indexes<D>,
        (awake, bodies): (&[u32], &mut [Body<D>]),
        is_watched: bool,
    ) {
        let Self { corridors, plain_marks, watched_marks, trailed, .. } = self;
        trailed.drain(..).for_each(|slot| watched_marks[slot as usize].1 = None);
        // A corridor reads no body but the one that goes down it.
        let view = StepView { context, bodies: &[], indexes, drives: &Drives::default(), hooks: &() };
        match is_watched {
            true => move_all(view, corridors, threads, awake, bodies, watched_marks),
            false => move_all(view, corridors, threads, awake, bodies, plain_marks),
        }
        self.is_watched = is_watched;
    }

    /// Whether the body in `slot` has just coasted. It answers once.
    #[inline(always)]
    pub fn has_moved(&mut self, slot: u32) -> bool {
        if !self.is_watched {
            return std::mem::take(&mut self.plain_marks[slot as usize].0) == Coasted::Moved;
        }
        let has_moved = std::mem::take(&mut self.watched_marks[slot as usize].0) == Coasted::Moved;
        self.trailed.extend(has_moved.then_some(slot));
        has_moved
    }

    /// The trail of the body in `slot`, if it has coasted in this step and anything watches.
    pub fn trail(&self, slot: u32) -> Option<&Trail<D>> {
        self.watched_marks.get(slot as usize)?.1.as_ref()
    }

    /// All of those, with their slots.
    pub fn trails(&self) -> impl Iterator<Item = (u32, &Trail<D>)> {
        self.trailed.iter().filter_map(|&slot| Some((slot, self.trail(slot)?)))
    }
}

#[inline(always)]
fn move_all<D: Dim, T: Trace<D>>(
    view: StepView<D>,
    corridors: &[Corridor<D>],
    threads: &Threads,
    awake: &[u32],
    bodies: &mut [Body<D>],
    marks: &mut Vec<(Coasted, T)>,
) {
    marks.resize(bodies.len(), Default::default());
    if !(threads.would_split(awake.len()) && MOSTLY_AWAKE * awake.len() > bodies.len()) {
        let mut coaster = Coaster::new(view, corridors);
        for (index, &slot) in awake.iter().enumerate() {
            coaster.prefetch(awake.get(index + AHEAD).map(|&slot| &bodies[slot as usize]));
            let (mark, trace) = &mut marks[slot as usize];
            *mark = coaster.try_body(slot as usize, &mut bodies[slot as usize], trace);
        }
        return;
    }
    awake.iter().for_each(|&slot| marks[slot as usize].0 = Coasted::Waiting);
    threads.edit(bodies, marks, |first, bodies, marks| {
        let mut coaster = Coaster::new(view, corridors);
        for (index, (mark, trace)) in marks.iter_mut().enumerate().filter(|(_, own)| own.0 == Coasted::Waiting) {
            coaster.prefetch(bodies.get(index + AHEAD));
            *mark = coaster.try_body(first + index, &mut bodies[index], trace);
        }
    });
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
    fn try_body<T: Trace<D>>(&mut self, slot: usize, body: &mut Body<D>, trace: &mut T) -> Coasted {
        let alone = !(body.pair_key().may_meet(self.any_mover)
            || body.memory.near_walls
            || body.memory.overlaps_wall
            || body.is_tied
            || body.character.is_some()
            || (T::IS_WATCHED && body.has_sensors()));
        self.wanted = if alone { Body::<D>::MOTION_END } else { Body::<D>::FLAGS_END };
        let Some(corridor) = self.corridors.get(slot).filter(|_| alone) else { return Coasted::Left };
        let context = self.walls.context();
        let flight = Flight::free(&self.walls, body, *body.pose, body.starting_velocity(context));
        let velocity = flight.course.end;
        // A slow body may be about to fall asleep.
        let fast = velocity.linear.abs().max_element() > 2.0 * context.tolerances.sleep_speed(false);
        let Some(cleared) = flight.through_corridor(corridor).filter(|_| fast) else { return Coasted::Left };
        body.conclude_step(context, velocity, Twist::ZERO + cleared.leg().displacement());
        *trace = T::of(cleared.leg(), body);
        cleared.arrive(body);
        body.finish_spin(context);
        body.memory.resting = 0.0;
        body.memory.contacts = 0..0;
        Coasted::Moved
    }
}
