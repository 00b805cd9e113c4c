//! Eight contacts at once, for bodies with `N` linear and `A` angular degrees of freedom.
//!
//! A batch is a run of rows: one for each point along the normal, then friction at the points' middle along each
//! tangent, and in 3D, if there are several points, friction about the normal. Last come the rows against rolling, if any.

use super::Pace;
use super::lanes::each;
use super::lanes::side_by_side;
use super::lanes::{Wide, cross, dot, load, stored};
use super::problem::{Member, SoftLink, quad};
use super::schedule::Lot;
use crate::base::tolerance::LEAST_YIELD;
use crate::contact::Contact;
use muro_geometry::raw::simd::*;
use std::f64::consts::TAU;

pub const ZERO: Lanes = Lanes([0.0; 8]);

/// A damped spring, as the solver applies it in one substep.
#[derive(Clone, Copy, Debug)]
pub struct Softness {
    /// The share of an overlap that is pushed out in a second.
    rate: f32,
    /// With s for this, a spring applies s / (1 + s) of a rigid contact's impulse.
    pub stiffness: f32,
}

impl Softness {
    pub fn new(cycles_a_substep: f64, damping_ratio: f64, substep: f64) -> Self {
        let phase = TAU * cycles_a_substep;
        let stiffness = phase * (2.0 * damping_ratio + phase);
        Self { rate: (phase / (2.0 * damping_ratio + phase) / substep) as f32, stiffness: stiffness as f32 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row<const A: usize> {
    /// For each body, the torque of a unit impulse, and the spin that it gives.
    pub lever: [[Lanes; A]; 2],
    pub spin: [[Lanes; A]; 2],
    pub mass: Lanes,
    pub impulse: Lanes,
    /// Along the normal: the gap at the start of the step, and now. Along a tangent: the belt's speed. About the
    /// normal: the points' mean distance from their middle. Against rolling: the lever of its resistance.
    pub start: Lanes,
    pub now: Lanes,
}

#[derive(Clone, Copy, Debug)]
pub struct Batch<const N: usize> {
    /// Where the twists of each side's members begin.
    pub places: [[u32; 8]; 2],
    pub inverse_mass: [[Lanes; N]; 2],
    /// The normal, and then the tangents.
    pub axes: [[Lanes; N]; N],
    pub friction: Lanes,
    pub rate: Lanes,
    pub share: Lanes,
    pub total_normal_impulse: Lanes,
    pub first_link: u32,
    pub links: u32,
    pub first_row: u32,
    pub points: u32,
    /// Some of its contacts resist rolling.
    pub rolls: bool,
}

impl<const N: usize> Batch<N> {
    /// The batch of a lot of the sorted `links`. Its rows are added to `rows`. Spare lanes repeat
    /// the first contact between two fixed members, where it moves nothing.
    #[inline(always)]
    pub fn new<S: Simd, const A: usize>(
        simd: S,
        lot: &Lot,
        links: &[SoftLink],
        contacts: &[Contact],
        members: &[Member],
        pace: &Pace,
        rows: &mut Vec<Row<A>>,
    ) -> Self {
        let links = &links[lot.links.clone()];
        let place = |member: u32| (if member == 0 { lot.ground } else { member }) * (N as u32 - 1);
        let spare = SoftLink { members: [0; 2], ..links[0] };
        let own = each!(lane < 8 => links.get(lane).unwrap_or(&spare));
        let contacts = each!(lane < 8 => &contacts[own[lane].contact as usize]);
        let members = each!(side < 2 => each!(lane < 8 => &members[own[lane].members[side] as usize]));
        let normal = side_by_side!(simd, lane => quad(contacts[lane].normal, contacts[lane].friction));
        let yields = each!(side < 2 => side_by_side!(simd, lane => members[side][lane].linear));
        let [rate, stiffness, yielding, count] = side_by_side!(simd, lane => {
            let Softness { rate, stiffness } = pace.softness[usize::from(contacts[lane].with_wall)];
            [rate, stiffness, own[lane].yielding, contacts[lane].count.into()]
        });
        let axis = each!(i < N => normal[i]);
        let friction = normal[3];
        let tangents = tangents(simd, &axis);
        let [friction, rate, share] = stored([friction, rate, stiffness / (yielding + stiffness)]);
        let batch = Self {
            places: each!(side < 2 => each!(lane < 8 => place(own[lane].members[side]))),
            inverse_mass: each!(side < 2 => stored(each!(i < N => yields[side][i]))),
            axes: each!(i < N => stored(if i == 0 { axis } else { tangents[(i + 1) % 2] })),
            friction,
            rate,
            share,
            total_normal_impulse: ZERO,
            first_link: lot.links.start as u32,
            links: links.len() as u32,
            first_row: rows.len() as u32,
            points: u32::from(lot.group % 4) + 1,
            rolls: contacts.iter().any(|contact| contact.rolling_lever > 0.0),
        };
        let inverse_inertia = each!(side < 2 => each!(column < A => {
            let numbers = match A {
                1 => [yields[side][3]; 4],
                _ => side_by_side!(simd, lane => members[side][lane].angular[column]),
            };
            each!(i < A => numbers[i])
        }));
        let between = side_by_side!(simd, lane => {
            let offset = quad((members[0][lane].centre - members[1][lane].centre).as_vec3(), 0.0);
            if own[lane].members[1] == 0 { [0.0; 4] } else { offset }
        });
        let between = each!(i < N => between[i]);
        RowMaker { simd, batch: &batch, inverse_inertia, between }.add_rows(
            &contacts,
            count,
            1.0 / pace.substeps as f32,
            rows,
        );
        batch
    }

    #[inline(always)]
    pub fn twists(&self) -> bool {
        N == 3 && self.points > 1
    }

    /// The rows along the normal, and those of friction.
    #[inline(always)]
    pub fn rows<'a, const A: usize>(&self, rows: &'a mut [Row<A>]) -> (&'a mut [Row<A>], &'a mut [Row<A>]) {
        let count = self.points as usize + N - 1 + usize::from(self.twists()) + A * usize::from(self.rolls);
        rows[self.first_row as usize..][..count].split_at_mut(self.points as usize)
    }
}

/// Makes a batch's rows.
struct RowMaker<'a, S: Simd, const N: usize, const A: usize> {
    simd: S,
    batch: &'a Batch<N>,
    inverse_inertia: [[Wide<S, A>; A]; 2],
    /// From the second body's centre to the first's.
    between: Wide<S, N>,
}

impl<S: Simd, const N: usize, const A: usize> RowMaker<'_, S, N, A> {
    /// A row with these levers. `linear` is how much the bodies yield along its direction without turning.
    #[inline(always)]
    fn row(&self, lever: [Wide<S, A>; 2], linear: f32x8<S>, present: f32x8<S>) -> Row<A> {
        let spin = each!(side < 2 => each!(axis < A => dot(&self.inverse_inertia[side][axis], &lever[side])));
        let yields = linear + dot(&lever[0], &spin[0]) + dot(&lever[1], &spin[1]);
        let mass = yields.simd_gt(LEAST_YIELD).select(present / yields, f32x8::splat(self.simd, 0.0));
        let lever = each!(side < 2 => stored(lever[side]));
        let spin = each!(side < 2 => stored(spin[side]));
        Row { lever, spin, mass: Lanes(mass.to_array()), impulse: ZERO, start: ZERO, now: ZERO }
    }

    #[inline(always)]
    fn row_at(&self, arm: &Wide<S, N>, axis: usize, present: f32x8<S>) -> Row<A> {
        let simd = self.simd;
        let [own, other] = &self.batch.inverse_mass;
        let direction = load(simd, &self.batch.axes[axis]);
        let other_arm = each!(i < N => arm[i] + self.between[i]);
        let yields = each!(i < N => (own[i].load(simd) + other[i].load(simd)) * direction[i]);
        self.row([cross(arm, &direction), cross(&other_arm, &direction)], dot(&yields, &direction), present)
    }

    /// `count` is each contact's number of points. Those beyond it are zero. `substep` is the share of the step
    /// that one substep takes, and so of its impulses.
    #[inline(always)]
    fn add_rows(&self, contacts: &[&Contact; 8], count: f32x8<S>, substep: f32, rows: &mut Vec<Row<A>>) {
        let simd = self.simd;
        let batch = self.batch;
        let zero = f32x8::splat(simd, 0.0);
        let one = f32x8::splat(simd, 1.0);
        let impulses = side_by_side!(simd, lane => {
            each!(i < 4 => if i < 2 * N - 2 { contacts[lane].points[i].impulse } else { 0.0 })
        });
        let mut arms = [[zero; N]; 4];
        let mut sum = [zero; N];
        for (index, arm) in arms.iter_mut().enumerate().take(batch.points as usize) {
            let point = side_by_side!(simd, lane => {
                let point = &contacts[lane].points[index];
                quad(point.arm, point.gap)
            });
            *arm = each!(i < N => point[i]);
            let [impulse, gap] = stored([impulses[index] * substep, point[3]]);
            let row = self.row_at(arm, 0, count.simd_gt(index as f32).select(one, zero));
            rows.push(Row { impulse, start: gap, now: gap, ..row });
            sum = each!(i < N => sum[i] + arm[i]);
        }
        let each_point = one / count;
        let middle = each!(i < N => sum[i] * each_point);
        let friction_impulse =
            side_by_side!(simd, lane => quad(contacts[lane].friction_impulse, contacts[lane].twist_impulse));
        let surface_velocity = side_by_side!(simd, lane => quad(contacts[lane].surface_velocity, contacts[lane].time));
        for axis in 1..N {
            let tangent = load(simd, &batch.axes[axis]);
            let [impulse, start] = stored([
                dot(&each!(i < N => friction_impulse[i]), &tangent) * substep,
                dot(&each!(i < N => surface_velocity[i]), &tangent),
            ]);
            rows.push(Row { impulse, start, ..self.row_at(&middle, axis, one) });
        }
        if let (3, [.., first, second]) = (N, &mut rows[..]) {
            // With a mass of its own along each tangent, friction would not oppose the slip, and a box would veer.
            let a = first.mass.load(simd);
            let b = second.mass.load(simd);
            first.mass.store((a.simd_eq(0.0) | (b.simd_gt(0.0) & b.simd_lt(a))).select(b, a));
            second.mass = first.mass;
        }
        if batch.twists() {
            let normal = load(simd, &batch.axes[0]);
            let mut radius = zero;
            for (index, arm) in arms.iter().enumerate().take(batch.points as usize) {
                let offset = each!(i < N => arm[i] - middle[i]);
                radius += count.simd_gt(index as f32).select(dot(&offset, &offset).sqrt() * each_point, zero);
            }
            let [impulse, start] = stored([friction_impulse[3] * substep, radius]);
            rows.push(Row { impulse, start, ..self.row([each!(i < A => normal[i % N]); 2], zero, one) });
        }
        if batch.rolls {
            self.add_rolling_rows(contacts, rows);
        }
    }

    /// One row about each axis. They share the least of their masses, so that the torque opposes the roll.
    #[inline(always)]
    fn add_rolling_rows(&self, contacts: &[&Contact; 8], rows: &mut Vec<Row<A>>) {
        let zero = f32x8::splat(self.simd, 0.0);
        let one = f32x8::splat(self.simd, 1.0);
        let own = each!(axis < A => self.row([each!(i < A => if i == axis { one } else { zero }); 2], zero, one));
        let mut mass = zero;
        for row in &own {
            let other = row.mass.load(self.simd);
            mass = (mass.simd_eq(0.0) | (other.simd_gt(0.0) & other.simd_lt(mass))).select(other, mass);
        }
        let start = Lanes(contacts.map(|contact| contact.rolling_lever));
        rows.extend(own.map(|row| Row { mass: Lanes(mass.to_array()), start, ..row }));
    }
}

/// Unit vectors across a unit normal; in 3D after Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
#[inline(always)]
fn tangents<S: Simd, const N: usize>(simd: S, normal: &Wide<S, N>) -> [Wide<S, N>; 2] {
    let x = normal[0];
    let y = normal[1];
    let z = normal[N - 1];
    if N == 2 {
        return [each!(i < N => if i == 0 { -y } else { x }); 2];
    }
    let sign = f32x8::splat(simd, 1.0).copysign(z);
    let scale = f32x8::splat(simd, -1.0) / (sign + z);
    let mixed = x * y * scale;
    let both = [[sign * x * x * scale + 1.0, sign * mixed, -sign * x], [mixed, sign + y * y * scale, -y]];
    each!(which < 2 => each!(i < N => both[which][i]))
}
