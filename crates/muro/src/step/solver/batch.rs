//! Eight contacts at once, for bodies with `N` linear and `A` angular degrees of freedom.
//!
//! A batch is a run of rows: one for each point along the normal, then friction at the points' middle along each
//! tangent, and in 3D, if there are several points, friction about the normal.

use super::Pace;
use super::lanes::{Twists, Wide, cross, dot, each, load, stored};
use super::problem::{COLOURS, Link, Member, Quad};
use crate::glam::Vec3;
use crate::step::contacts::Contact;
use muro_geometry::raw::simd::*;
use std::f64::consts::TAU;
use std::ops::Range;

/// A damped spring, as the solver applies it in one substep.
#[derive(Clone, Copy, Debug)]
pub struct Softness {
    /// The share of an overlap that is pushed out in a second.
    rate: f32,
    /// With s for this, a spring applies s / (1 + s) of a rigid contact's impulse.
    stiffness: f32,
}

impl Softness {
    pub fn new(cycles_a_substep: f64, damping_ratio: f64, substep: f64) -> Self {
        let phase = TAU * cycles_a_substep;
        let stiffness = phase * (2.0 * damping_ratio + phase);
        Self { rate: (phase / (2.0 * damping_ratio + phase) / substep) as f32, stiffness: stiffness as f32 }
    }
}

#[derive(Clone, Copy, Debug)]
struct Row<const A: usize> {
    /// For each body, the torque of a unit impulse, and the spin that it gives.
    lever: [[Lanes; A]; 2],
    spin: [[Lanes; A]; 2],
    mass: Lanes,
    impulse: Lanes,
    /// Along the normal: the gap at the start of the step, and now. Along a tangent: the belt's speed. About the
    /// normal: the points' mean distance from their middle.
    start: Lanes,
    now: Lanes,
}

#[derive(Clone, Copy, Debug)]
struct Batch<const N: usize> {
    /// Where the twists of each side's members begin.
    places: [[u32; 8]; 2],
    inverse_mass: [[Lanes; N]; 2],
    /// The normal, and then the tangents.
    axes: [[Lanes; N]; N],
    friction: Lanes,
    rate: Lanes,
    share: Lanes,
    borne: Lanes,
    first_link: u32,
    links: u32,
    first_row: u32,
    points: u32,
}

/// The links of the first batch: up to eight of one colour, or one that has none.
#[inline(always)]
fn next_batch(links: &[Link]) -> &[Link] {
    let colour = links.first().map_or(COLOURS, Link::colour);
    let width = if colour == COLOURS { 1 } else { 8 };
    &links[..links.iter().take(width).take_while(|link| link.colour() == colour).count()]
}

impl<const N: usize> Batch<N> {
    /// A batch for `links`, which begin at `first_link`.
    #[inline(always)]
    fn empty(first_link: usize, links: &[Link]) -> Self {
        Self {
            places: [[0; 8]; 2],
            inverse_mass: [[ZERO; N]; 2],
            axes: [[ZERO; N]; N],
            friction: ZERO,
            rate: ZERO,
            share: ZERO,
            borne: ZERO,
            first_link: first_link as u32,
            links: links.len() as u32,
            first_row: 0,
            points: links.last().map_or(0, |link| u32::from(link.group % 4) + 1),
        }
    }

    #[inline(always)]
    fn twists(&self) -> bool {
        N == 3 && self.points > 1
    }

    /// The rows along the normal, and those of friction.
    #[inline(always)]
    fn rows<'a, const A: usize>(&self, rows: &'a mut [Row<A>]) -> (&'a mut [Row<A>], &'a mut [Row<A>]) {
        let count = self.points as usize + N - 1 + usize::from(self.twists());
        rows[self.first_row as usize..][..count].split_at_mut(self.points as usize)
    }
}

#[derive(Debug, Default)]
pub struct Batches<const N: usize, const A: usize> {
    batches: Vec<Batch<N>>,
    rows: Vec<Row<A>>,
    /// Batches of one colour and one number of points. A batch's rows wait for one another, so the processor is given
    /// the same row of each batch of a run in turn.
    runs: Vec<Range<usize>>,
}

/// The most batches in a run.
const RUN: usize = 4;

/// A batch's contacts and bodies, turned into lanes.
struct Inputs<const N: usize, const A: usize> {
    inverse_inertia: [[[Lanes; A]; A]; 2],
    /// From the second body's centre to the first's.
    between: [Lanes; N],
    arms: [[Lanes; N]; 4],
    gaps: [Lanes; 4],
    impulses: [Lanes; 4],
    /// One where the point exists.
    present: [Lanes; 4],
    belt: [Lanes; N],
    rub: [Lanes; N],
    twist: Lanes,
    siblings: Lanes,
}

const ZERO: Lanes = Lanes([0.0; 8]);

#[inline(always)]
fn set_lane<const N: usize>(lanes: &mut [Lanes; N], lane: usize, vector: Vec3) {
    for (axis, lanes) in lanes.iter_mut().enumerate() {
        lanes.0[lane] = vector[if N == 1 { 2 } else { axis }];
    }
}

impl<const N: usize, const A: usize> Inputs<N, A> {
    const EMPTY: Self = Self {
        inverse_inertia: [[[ZERO; A]; A]; 2],
        between: [ZERO; N],
        arms: [[ZERO; N]; 4],
        gaps: [ZERO; 4],
        impulses: [ZERO; 4],
        present: [ZERO; 4],
        belt: [ZERO; N],
        rub: [ZERO; N],
        twist: ZERO,
        siblings: Lanes([1.0; 8]),
    };

    #[inline(always)]
    fn fill(
        &mut self,
        batch: &mut Batch<N>,
        lane: usize,
        link: &Link,
        contact: &Contact,
        members: &[Member],
        pace: &Pace,
    ) {
        let both = link.members.map(|member| &members[member as usize]);
        for (side, member) in both.into_iter().enumerate() {
            batch.places[side][lane] = link.members[side] * (N as u32 - 1);
            set_lane(&mut batch.inverse_mass[side], lane, member.linear);
            for (column, lanes) in self.inverse_inertia[side].iter_mut().enumerate() {
                set_lane(lanes, lane, member.angular.col(if A == 1 { 2 } else { column }));
            }
        }
        let between = (both[0].centre - both[1].centre).as_vec3();
        set_lane(&mut self.between, lane, if link.members[1] == 0 { Vec3::ZERO } else { between });
        // Points beyond the contact's count are zero.
        for (index, point) in contact.points.iter().enumerate().take(if N == 2 { 2 } else { batch.points as usize }) {
            set_lane(&mut self.arms[index], lane, point.arm);
            (self.gaps[index].0[lane], self.impulses[index].0[lane]) = (point.gap, point.impulse);
            self.present[index].0[lane] = f32::from(index < contact.count.into());
        }
        set_lane(&mut batch.axes[0], lane, contact.normal);
        set_lane(&mut self.belt, lane, contact.belt);
        set_lane(&mut self.rub, lane, contact.rub);
        let softness = pace.softness[usize::from(contact.with_wall)];
        (batch.rate.0[lane], batch.share.0[lane]) = (softness.rate, softness.stiffness);
        self.siblings.0[lane] = link.siblings.into();
        (batch.friction.0[lane], self.twist.0[lane]) = (contact.friction, contact.twist);
    }

    /// A row with these levers. `linear` is how much the bodies yield along its direction without turning.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, lever: [Wide<S, A>; 2], linear: f32x8<S>, present: f32x8<S>) -> Row<A> {
        let spin =
            each!(side < 2 => each!(axis < A => dot(&load(simd, &self.inverse_inertia[side][axis]), &lever[side])));
        let yields = linear + dot(&lever[0], &spin[0]) + dot(&lever[1], &spin[1]);
        let mass = yields.simd_gt(1e-30).select(present / yields, f32x8::splat(simd, 0.0));
        let (lever, spin) = (each!(side < 2 => stored(lever[side])), each!(side < 2 => stored(spin[side])));
        Row { lever, spin, mass: Lanes(mass.to_array()), impulse: ZERO, start: ZERO, now: ZERO }
    }

    #[inline(always)]
    fn row_at<S: Simd>(&self, simd: S, batch: &Batch<N>, arm: &Wide<S, N>, axis: usize, present: f32x8<S>) -> Row<A> {
        let direction = load(simd, &batch.axes[axis]);
        let other_arm = each!(i < N => arm[i] + self.between[i].load(simd));
        let yields =
            each!(i < N => (batch.inverse_mass[0][i].load(simd) + batch.inverse_mass[1][i].load(simd)) * direction[i]);
        self.row(simd, [cross(arm, &direction), cross(&other_arm, &direction)], dot(&yields, &direction), present)
    }

    #[inline(always)]
    fn write_rows<S: Simd>(&self, simd: S, batch: &mut Batch<N>, rows: &mut Vec<Row<A>>) {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        batch.first_row = rows.len() as u32;
        let (normal, stiffness) = (load(simd, &batch.axes[0]), batch.share.load(simd));
        batch.share.store(stiffness / (self.siblings.load(simd).sqrt() + stiffness));
        for (index, tangent) in tangents(simd, &normal).into_iter().enumerate().take(N - 1) {
            batch.axes[index + 1] = stored(tangent);
        }
        let (mut sum, mut count) = ([zero; N], zero);
        for point in 0..batch.points as usize {
            let (arm, present) = (load(simd, &self.arms[point]), self.present[point].load(simd));
            let row = self.row_at(simd, batch, &arm, 0, present);
            rows.push(Row { impulse: self.impulses[point], start: self.gaps[point], now: self.gaps[point], ..row });
            (sum, count) = (each!(i < N => sum[i] + arm[i]), count + present);
        }
        let each_point = one / count.max(one);
        let middle = each!(i < N => sum[i] * each_point);
        for axis in 1..N {
            let tangent = load(simd, &batch.axes[axis]);
            let [impulse, start] =
                stored([dot(&load(simd, &self.rub), &tangent), dot(&load(simd, &self.belt), &tangent)]);
            rows.push(Row { impulse, start, ..self.row_at(simd, batch, &middle, axis, one) });
        }
        if let (3, [.., first, second]) = (N, &mut rows[..]) {
            // With a mass of its own along each tangent, friction would not oppose the slip, and a box would veer.
            let (a, b) = (first.mass.load(simd), second.mass.load(simd));
            first.mass.store((a.simd_eq(0.0) | (b.simd_gt(0.0) & b.simd_lt(a))).select(b, a));
            second.mass = first.mass;
        }
        if batch.twists() {
            let mut radius = zero;
            for point in 0..batch.points as usize {
                let offset = each!(i < N => self.arms[point][i].load(simd) - middle[i]);
                radius += dot(&offset, &offset).sqrt() * self.present[point].load(simd) * each_point;
            }
            let row = self.row(simd, [each!(i < A => normal[i % N]); 2], zero, one);
            rows.push(Row { impulse: self.twist, start: Lanes(radius.to_array()), ..row });
        }
    }
}

/// Unit vectors across a unit normal; in 3D after Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
#[inline(always)]
fn tangents<S: Simd, const N: usize>(simd: S, normal: &Wide<S, N>) -> [Wide<S, N>; 2] {
    let (x, y, z) = (normal[0], normal[1], normal[N - 1]);
    if N == 2 {
        return [each!(i < N => if i == 0 { -y } else { x }); 2];
    }
    let sign = f32x8::splat(simd, 1.0).copysign(z);
    let scale = f32x8::splat(simd, -1.0) / (sign + z);
    let mixed = x * y * scale;
    let both = [[sign * x * x * scale + 1.0, sign * mixed, -sign * x], [mixed, sign + y * y * scale, -y]];
    each!(which < 2 => each!(i < N => both[which][i]))
}

/// Both sides of a batch, while its rows are being solved.
#[derive(Clone, Copy)]
struct Sides<S: Simd, const N: usize, const A: usize> {
    simd: S,
    twists: [Twists<S, N, A>; 2],
}

impl<S: Simd, const N: usize, const A: usize> Sides<S, N, A> {
    #[inline(always)]
    fn run(simd: S) -> [Self; RUN] {
        [Self { simd, twists: [Twists::zero(simd); 2] }; RUN]
    }

    #[inline(always)]
    fn gather(simd: S, batch: &Batch<N>, quads: &[Quad]) -> Self {
        Self {
            simd,
            twists: [Twists::gather(simd, quads, &batch.places[0]), Twists::gather(simd, quads, &batch.places[1])],
        }
    }

    #[inline(always)]
    fn scatter(&self, batch: &Batch<N>, quads: &mut [Quad]) {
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

    /// Coulomb friction, for a contact that bears `pressure`.
    #[inline(always)]
    fn rub(&mut self, batch: &Batch<N>, rows: &mut [Row<A>], pressure: f32x8<S>) {
        let (simd, limit) = (self.simd, batch.friction.load(self.simd) * pressure);
        let mut wanted = [f32x8::splat(simd, 0.0); 2];
        for axis in 1..N {
            wanted[axis - 1] = self.wanted(batch, axis, &rows[axis - 1], rows[axis - 1].start.load(simd));
        }
        let size = if N == 2 { wanted[0].abs() } else { dot(&wanted, &wanted).sqrt() };
        let scale = size.simd_gt(limit).select(limit / size, f32x8::splat(simd, 1.0));
        for axis in 1..N {
            self.settle(batch, Some(axis), &mut rows[axis - 1], wanted[axis - 1] * scale);
        }
        if let Some(row) = rows.get_mut(N - 1) {
            let (wanted, most) =
                (row.impulse.load(simd) - row.mass.load(simd) * self.turning(row), limit * row.start.load(simd));
            self.settle(batch, None, row, wanted.abs().simd_gt(most).select(most.copysign(wanted), wanted));
        }
    }
}

/// Links of one colour lie scattered among the contacts.
#[inline(always)]
fn prefetch_contact(links: &[Link], contacts: &[Contact], link: usize) {
    prefetch(links.get(link + 16).map(|link| &contacts[link.contact as usize]), usize::MAX);
}

/// `max(value, 0)`, with the same bits on every processor for −0 and NaN.
#[inline(always)]
fn positive_part<S: Simd>(simd: S, value: f32x8<S>) -> f32x8<S> {
    value.simd_gt(0.0).select(value, f32x8::splat(simd, 0.0))
}

impl<const N: usize, const A: usize> Batches<N, A> {
    #[inline(always)]
    pub(super) fn prepare<S: Simd>(
        &mut self,
        simd: S,
        links: &[Link],
        contacts: &[Contact],
        members: &[Member],
        pace: &Pace,
    ) {
        self.batches.clear();
        self.rows.clear();
        self.runs.clear();
        let (mut first, mut inputs) = (0, [Inputs::<N, A>::EMPTY; RUN]);
        while first < links.len() {
            let start = self.batches.len();
            for inputs in &mut inputs {
                let own = next_batch(&links[first..]);
                let index = self.batches.len();
                let goes_on = |last: &Link| last.group == links[first - 1].group && last.colour() < COLOURS;
                if index > start && !own.last().is_some_and(goes_on) {
                    break;
                }
                self.batches.push(Batch::empty(first, own));
                let batch = &mut self.batches[index];
                if own.len() < 8 {
                    *inputs = Inputs::EMPTY;
                }
                for (link, lane) in own.iter().zip(0..8) {
                    prefetch_contact(links, contacts, first + lane);
                    inputs.fill(batch, lane, link, &contacts[link.contact as usize], members, pace);
                }
                first += own.len();
            }
            for (inputs, batch) in inputs.iter().zip(&mut self.batches[start..]) {
                inputs.write_rows(simd, batch, &mut self.rows);
            }
            self.runs.push(start..self.batches.len());
        }
    }

    /// Applies the last substep's impulses again.
    #[inline(always)]
    pub(super) fn warm_start<S: Simd>(&mut self, simd: S, velocities: &mut [Quad]) {
        for batch in &self.batches {
            let mut sides = Sides::<S, N, A>::gather(simd, batch, velocities);
            let (points, friction) = batch.rows(&mut self.rows);
            let mut pressure = f32x8::splat(simd, 0.0);
            for row in points {
                sides.turn(row, row.impulse.load(simd));
                pressure += row.impulse.load(simd);
            }
            sides.shove(batch, 0, pressure);
            for (index, row) in friction.iter().enumerate() {
                sides.turn(row, row.impulse.load(simd));
                if index + 1 < N {
                    sides.shove(batch, index + 1, row.impulse.load(simd));
                }
            }
            sides.scatter(batch, velocities);
        }
    }

    /// Stops approaches, and pushes overlaps out as a spring would.
    #[inline(always)]
    pub(super) fn push<S: Simd>(&mut self, simd: S, velocities: &mut [Quad], pace: &Pace) {
        let (one, fastest) = (f32x8::splat(simd, 1.0), f32x8::splat(simd, -pace.push_out));
        let (mut all, rows, rate) = (Sides::<S, N, A>::run(simd), &mut self.rows[..], 1.0 / pace.substep as f32);
        for run in &self.runs {
            let batches = &self.batches[run.clone()];
            for (sides, batch) in all.iter_mut().zip(batches) {
                *sides = Sides::gather(simd, batch, velocities);
            }
            // In space the points are gone through forward and back: one way only would keep a tall stack rocking.
            let last = batches[0].points as usize - 1;
            for turn in 0..if N == 3 { 2 * last + 1 } else { last + 1 } {
                for (sides, batch) in all.iter_mut().zip(batches) {
                    let row = &mut rows[batch.first_row as usize + last - last.abs_diff(turn)];
                    let gap = row.now.load(simd);
                    let (open, spring) = (gap.simd_gt(0.0), gap * batch.rate.load(simd));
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
    pub(super) fn relax<S: Simd>(&mut self, simd: S, velocities: &mut [Quad], moved: &[Quad], pace: &Pace) {
        let (mut all, rows, rate) = (Sides::<S, N, A>::run(simd), &mut self.rows[..], 1.0 / pace.substep as f32);
        for run in &self.runs {
            let batches = &mut self.batches[run.clone()];
            for (sides, batch) in all.iter_mut().zip(&*batches) {
                let moved = Sides::<S, N, A>::gather(simd, batch, moved);
                let parted = moved.sliding(batch, 0);
                for row in batch.rows(rows).0 {
                    row.now.store(row.start.load(simd) + parted + moved.turning(row));
                }
                *sides = Sides::gather(simd, batch, velocities);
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
                sides.rub(batch, batch.rows(rows).1, pressure);
                batch.borne.store(batch.borne.load(simd) + pressure);
            }
            for (sides, batch) in all.iter().zip(&*batches) {
                sides.scatter(batch, velocities);
            }
        }
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, simd: S, links: &[Link], contacts: &mut [Contact]) {
        let zero = f32x8::splat(simd, 0.0);
        for batch in &self.batches {
            let (points, friction) = batch.rows(&mut self.rows);
            let sound = batch.borne.load(simd).is_finite();
            let (mut impulses, mut rub) = ([ZERO; 4], [zero; N]);
            for (lanes, row) in impulses.iter_mut().zip(points) {
                lanes.store(sound.select(row.impulse.load(simd), zero));
            }
            for axis in 1..N {
                let (tangent, impulse) = (load(simd, &batch.axes[axis]), friction[axis - 1].impulse.load(simd));
                rub = each!(i < N => rub[i] + sound.select(tangent[i] * impulse, zero));
            }
            let twist = if let Some(row) = friction.get(N - 1) { row.impulse.load(simd) } else { zero };
            let (rub, [twist, borne]) =
                (stored(rub), stored([sound.select(twist, zero), sound.select(batch.borne.load(simd), zero)]));
            for (link, lane) in links[batch.first_link as usize..][..batch.links as usize].iter().zip(0..8) {
                prefetch_contact(links, contacts, batch.first_link as usize + lane);
                let contact = &mut contacts[link.contact as usize];
                for (point, impulse) in contact.points.iter_mut().zip(&impulses).take(2 * N - 2) {
                    point.impulse = impulse.0[lane];
                }
                contact.rub = Vec3::new(rub[0].0[lane], rub[1].0[lane], if N == 3 { rub[N - 1].0[lane] } else { 0.0 });
                (contact.twist, contact.borne) = (twist.0[lane], borne.0[lane]);
                contact.touching |= contact.borne > 0.0;
            }
        }
    }
}
