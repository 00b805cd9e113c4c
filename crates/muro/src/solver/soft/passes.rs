//! The solver's passes over a block's batches.

use super::Pace;
use super::batch::{Batch, Row, ZERO};
use super::lanes::each;
use super::lanes::{Source, Twists, dot, load, stored};
use super::problem::{Member, Quad, SoftLink};
use super::schedule::Turn;
use crate::base::tolerance::AHEAD;
use crate::contact::Contact;
use muro_geometry::glam::Vec3;
use muro_geometry::raw::simd::*;
use std::cell::Cell;
use std::ops::Range;

/// The most batches in a run.
const RUN: usize = 4;

/// Those of one thread.
#[derive(Debug, Default)]
pub struct Batches<const N: usize, const A: usize> {
    batches: Vec<Batch<N>>,
    rows: Vec<Row<A>>,
    /// Batches of one colour and one number of points. A batch's rows wait for one another, so the processor is given
    /// the same row of each batch of a run in turn.
    runs: Vec<Range<usize>>,
    /// By stage: its runs.
    stages: Vec<Range<usize>>,
}

/// Both sides of a batch, while its rows are being solved.
#[derive(Clone, Copy)]
struct BatchSides<S: Simd, const N: usize, const A: usize> {
    simd: S,
    twists: [Twists<S, N, A>; 2],
}

impl<S: Simd, const N: usize, const A: usize> BatchSides<S, N, A> {
    #[inline(always)]
    fn run(simd: S) -> [Self; RUN] {
        [Self { simd, twists: [Twists::zero(simd); 2] }; RUN]
    }

    #[inline(always)]
    fn gather(simd: S, batch: &Batch<N>, quads: &[impl Source]) -> Self {
        Self {
            simd,
            twists: [Twists::gather(simd, quads, &batch.places[0]), Twists::gather(simd, quads, &batch.places[1])],
        }
    }

    #[inline(always)]
    fn scatter(&self, batch: &Batch<N>, quads: &[Cell<Quad>]) {
        self.twists[0].scatter(quads, &batch.places[0]);
        self.twists[1].scatter(quads, &batch.places[1]);
    }

    /// How fast the second body's centre leaves the first's along one of the batch's axes.
    #[inline(always)]
    fn sliding(&self, batch: &Batch<N>, axis: usize) -> f32x8<S> {
        let [a, b] = &self.twists;
        dot(&each!(i < N => b.linear[i] - a.linear[i]), &load(self.simd, &batch.axes[axis]))
    }

    /// What the bodies' spins add to that along a row.
    #[inline(always)]
    fn turning(&self, row: &Row<A>) -> f32x8<S> {
        let [a, b] = &self.twists;
        dot(&load(self.simd, &row.lever[1]), &b.angular) - dot(&load(self.simd, &row.lever[0]), &a.angular)
    }

    /// The whole impulse with which a row along one of the batch's axes would close at the speed `bias`.
    #[inline(always)]
    fn wanted(&self, batch: &Batch<N>, axis: usize, row: &Row<A>, bias: f32x8<S>) -> f32x8<S> {
        let excess = self.sliding(batch, axis) + self.turning(row) + bias;
        row.impulse.load(self.simd) - row.mass.load(self.simd) * excess
    }

    #[inline(always)]
    fn shove(&mut self, batch: &Batch<N>, axis: usize, impulse: f32x8<S>) {
        for i in 0..N {
            let along = batch.axes[axis][i].load(self.simd) * impulse;
            self.twists[0].linear[i] -= batch.inverse_mass[0][i].load(self.simd) * along;
            self.twists[1].linear[i] += batch.inverse_mass[1][i].load(self.simd) * along;
        }
    }

    #[inline(always)]
    fn turn(&mut self, row: &Row<A>, impulse: f32x8<S>) {
        for i in 0..A {
            self.twists[0].angular[i] -= row.spin[0][i].load(self.simd) * impulse;
            self.twists[1].angular[i] += row.spin[1][i].load(self.simd) * impulse;
        }
    }

    /// Makes `total` the row's impulse, and applies the change; along `axis` too, unless the row only turns.
    #[inline(always)]
    fn settle(&mut self, batch: &Batch<N>, axis: Option<usize>, row: &mut Row<A>, total: f32x8<S>) {
        let change = total - row.impulse.load(self.simd);
        row.impulse.store(total);
        self.turn(row, change);
        if let Some(axis) = axis {
            self.shove(batch, axis, change);
        }
    }

    /// Applies the last substep's impulses again.
    #[inline(always)]
    fn warm_start(&mut self, batch: &Batch<N>, rows: &mut [Row<A>]) {
        let (points, friction) = batch.rows(rows);
        let simd = self.simd;
        let mut pressure = f32x8::splat(simd, 0.0);
        for row in points {
            self.turn(row, row.impulse.load(simd));
            pressure += row.impulse.load(simd);
        }
        self.shove(batch, 0, pressure);
        for (index, row) in friction.iter().enumerate() {
            self.turn(row, row.impulse.load(simd));
            if index + 1 < N {
                self.shove(batch, index + 1, row.impulse.load(simd));
            }
        }
    }

    /// A torque against the bodies' turning, of at most the lever times `pressure`.
    #[inline(always)]
    fn resist_rolling(&mut self, batch: &Batch<N>, rows: &mut [Row<A>], pressure: f32x8<S>) {
        let simd = self.simd;
        let limit = rows[0].start.load(simd) * pressure;
        let wanted =
            each!(axis < A => rows[axis].impulse.load(simd) - rows[axis].mass.load(simd) * self.turning(&rows[axis]));
        let size = dot(&wanted, &wanted).sqrt();
        let scale = size.simd_gt(limit).select(limit / size, f32x8::splat(simd, 1.0));
        for (row, wanted) in rows.iter_mut().zip(wanted) {
            self.settle(batch, None, row, wanted * scale);
        }
    }

    /// Coulomb friction, for a contact that bears `pressure`.
    #[inline(always)]
    fn apply_friction(&mut self, batch: &Batch<N>, rows: &mut [Row<A>], pressure: f32x8<S>) {
        let simd = self.simd;
        let limit = batch.friction.load(self.simd) * pressure;
        let mut wanted = [f32x8::splat(simd, 0.0); 2];
        for axis in 1..N {
            wanted[axis - 1] = self.wanted(batch, axis, &rows[axis - 1], rows[axis - 1].start.load(simd));
        }
        let size = if N == 2 { wanted[0].abs() } else { dot(&wanted, &wanted).sqrt() };
        let scale = size.simd_gt(limit).select(limit / size, f32x8::splat(simd, 1.0));
        for axis in 1..N {
            self.settle(batch, Some(axis), &mut rows[axis - 1], wanted[axis - 1] * scale);
        }
        if batch.rolls {
            let first = rows.len() - A;
            self.resist_rolling(batch, &mut rows[first..], pressure);
        }
        if let Some(row) = rows.get_mut(N - 1).filter(|_| batch.twists()) {
            let wanted = row.impulse.load(simd) - row.mass.load(simd) * self.turning(row);
            let most = limit * row.start.load(simd);
            self.settle(batch, None, row, wanted.abs().simd_gt(most).select(most.copysign(wanted), wanted));
        }
    }
}

/// Links of one colour lie scattered among the contacts.
#[inline(always)]
fn prefetch_contact(links: &[SoftLink], contacts: &[Contact], link: usize) {
    prefetch(links.get(link + 2 * AHEAD).map(|link| &contacts[link.contact as usize]), usize::MAX);
}

/// `max(value, 0)`, with the same bits on every processor for −0 and NaN.
#[inline(always)]
fn positive_part<S: Simd>(simd: S, value: f32x8<S>) -> f32x8<S> {
    value.simd_gt(0.0).select(value, f32x8::splat(simd, 0.0))
}

impl<const N: usize, const A: usize> Batches<N, A> {
    pub(super) fn clear(&mut self) {
        self.batches.clear();
        self.rows.clear();
        self.runs.clear();
        self.stages.clear();
    }

    /// Makes the batches of a turn, and starts the members off with their last impulses.
    #[inline(always)]
    pub(super) fn prepare<S: Simd>(
        &mut self,
        simd: S,
        turn: Turn,
        (links, contacts, members): (&[SoftLink], &[Contact], &[Member]),
        velocities: &[Cell<Quad>],
        pace: &Pace,
    ) {
        let first_run = self.runs.len();
        for run in turn.runs(RUN) {
            self.runs.push(self.batches.len()..self.batches.len() + run.len());
            for lot in run {
                lot.links.clone().for_each(|link| prefetch_contact(links, contacts, link));
                let batch = Batch::new(simd, lot, links, contacts, members, pace, &mut self.rows);
                let mut sides = BatchSides::<S, N, A>::gather(simd, &batch, velocities);
                sides.warm_start(&batch, &mut self.rows);
                sides.scatter(&batch, velocities);
                self.batches.push(batch);
            }
        }
        self.stages.resize(turn.stage, 0..0);
        self.stages.push(first_run..self.runs.len());
    }

    /// Stops approaches, and pushes overlaps out as a spring would.
    #[inline(always)]
    pub(super) fn push<S: Simd>(&mut self, simd: S, stage: usize, velocities: &[Cell<Quad>], pace: &Pace) {
        let one = f32x8::splat(simd, 1.0);
        let fastest = f32x8::splat(simd, -pace.push_out);
        let (mut all, rows, rate) = (BatchSides::<S, N, A>::run(simd), &mut self.rows[..], 1.0 / pace.substep as f32);
        for run in &self.runs[self.stages[stage].clone()] {
            let batches = &self.batches[run.clone()];
            for (sides, batch) in all.iter_mut().zip(batches) {
                *sides = BatchSides::gather(simd, batch, velocities);
            }
            // In space the points are gone through forward and back: one way only would keep a tall stack rocking.
            let last = batches[0].points as usize - 1;
            for turn in 0..if N == 3 { 2 * last + 1 } else { last + 1 } {
                for (sides, batch) in all.iter_mut().zip(batches) {
                    let row = &mut rows[batch.first_row as usize + last - last.abs_diff(turn)];
                    let gap = row.now.load(simd);
                    let open = gap.simd_gt(0.0);
                    let spring = gap * batch.rate.load(simd);
                    let bias = open.select(gap * rate, spring.simd_lt(fastest).select(fastest, spring));
                    let total = open.select(one, batch.share.load(simd)) * sides.wanted(batch, 0, row, bias);
                    sides.settle(batch, Some(0), row, positive_part(simd, total));
                }
            }
            for (sides, batch) in all.iter().zip(batches) {
                sides.scatter(batch, velocities);
            }
        }
    }

    /// Brings the gaps up to date, takes out the speed that pushing put in, and applies friction.
    #[inline(always)]
    pub(super) fn relax<S: Simd>(
        &mut self,
        simd: S,
        stage: usize,
        velocities: &[Cell<Quad>],
        moved: &[Quad],
        pace: &Pace,
    ) {
        let (mut all, rows, rate) = (BatchSides::<S, N, A>::run(simd), &mut self.rows[..], 1.0 / pace.substep as f32);
        for run in &self.runs[self.stages[stage].clone()] {
            let batches = &mut self.batches[run.clone()];
            for (sides, batch) in all.iter_mut().zip(&*batches) {
                let moved = BatchSides::<S, N, A>::gather(simd, batch, moved);
                let parted = moved.sliding(batch, 0);
                for row in batch.rows(rows).0 {
                    row.now.store(row.start.load(simd) + parted + moved.turning(row));
                }
                *sides = BatchSides::gather(simd, batch, velocities);
            }
            let mut pressures = [f32x8::splat(simd, 0.0); RUN];
            for point in 0..batches[0].points as usize {
                for ((sides, pressure), batch) in all.iter_mut().zip(&mut pressures).zip(&*batches) {
                    let row = &mut rows[batch.first_row as usize + point];
                    let bias = positive_part(simd, row.now.load(simd)) * rate;
                    let total = positive_part(simd, sides.wanted(batch, 0, row, bias));
                    sides.settle(batch, Some(0), row, total);
                    *pressure += total;
                }
            }
            for ((sides, &pressure), batch) in all.iter_mut().zip(&pressures).zip(&mut *batches) {
                sides.apply_friction(batch, batch.rows(rows).1, pressure);
                batch.total_normal_impulse.store(batch.total_normal_impulse.load(simd) + pressure);
            }
            for (sides, batch) in all.iter().zip(&*batches) {
                sides.scatter(batch, velocities);
            }
        }
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, simd: S, links: &[SoftLink], substeps: f32, contacts: &mut [Contact]) {
        let zero = f32x8::splat(simd, 0.0);
        for batch in &self.batches {
            let (points, friction) = batch.rows(&mut self.rows);
            let sound = batch.total_normal_impulse.load(simd).is_finite();
            let mut impulses = [ZERO; 4];
            let mut friction_impulse = [zero; N];
            for (lanes, row) in impulses.iter_mut().zip(points) {
                lanes.store(sound.select(row.impulse.load(simd) * substeps, zero));
            }
            for axis in 1..N {
                let tangent = load(simd, &batch.axes[axis]);
                let impulse = friction[axis - 1].impulse.load(simd);
                friction_impulse =
                    each!(i < N => friction_impulse[i] + sound.select(tangent[i] * impulse * substeps, zero));
            }
            let twist = if batch.twists() { friction[N - 1].impulse.load(simd) * substeps } else { zero };
            let friction_impulse = stored(friction_impulse);
            let [twist, total_normal_impulse] =
                stored([sound.select(twist, zero), sound.select(batch.total_normal_impulse.load(simd), zero)]);
            for (link, lane) in links[batch.first_link as usize..][..batch.links as usize].iter().zip(0..8) {
                prefetch_contact(links, contacts, batch.first_link as usize + lane);
                let contact = &mut contacts[link.contact as usize];
                for (point, impulse) in contact.points.iter_mut().zip(&impulses).take(2 * N - 2) {
                    point.impulse = impulse.0[lane];
                }
                contact.friction_impulse = Vec3::new(
                    friction_impulse[0].0[lane],
                    friction_impulse[1].0[lane],
                    if N == 3 { friction_impulse[N - 1].0[lane] } else { 0.0 },
                );
                contact.twist_impulse = twist.0[lane];
                contact.total_normal_impulse = total_normal_impulse.0[lane];
                contact.touching |= contact.total_normal_impulse > 0.0;
            }
        }
    }
}
