//! Joints in a soft heap. They are solved between the passes over the contacts, so that those bear the right loads. A convoy then
//! closes each assembly exactly, and starts from what its joints have borne here.

use muro_geometry::Dim;
use muro_geometry::glam::DVec3;

use super::problem::{Member, Quad, set_twist, twist_of};
use crate::base::Twist;
use crate::base::tolerance::TINY;
use crate::body::Tie;
use crate::solver::assembly::{Assembly, BondLaw};
use crate::solver::job::Inputs;
use crate::solver::linkage::{Coupling, Linkage};

/// What a substep is at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// The last step's impulses are applied.
    Start,
    Push,
    /// The last of a substep.
    Relax,
}

/// A bond, in the terms of one substep.
#[derive(Clone, Copy, Debug)]
struct Row<D: Dim> {
    /// Among the problem's members.
    members: [usize; 2],
    measures: [Twist<D>; 2],
    /// The velocity that a unit of its impulse gives each.
    responses: [Twist<D>; 2],
    mass: f64,
    offset: f64,
    softness: f64,
    law: BondLaw,
    impulse: f64,
    /// Over the substeps so far.
    total: f64,
}

#[derive(Debug, Default)]
pub(in crate::solver) struct Tethers<D: Dim> {
    /// The problem's members that have joints, in order. They are the assembly's bodies.
    tied: Vec<u32>,
    assembly: Assembly<D>,
    linkage: Linkage<D>,
    /// By bond.
    rows: Vec<Row<D>>,
}

impl<D: Dim> Tethers<D> {
    /// Makes the rows of the joints among `ranks`, and stiffens the members that they hold taut.
    pub(super) fn prepare(&mut self, inputs: &Inputs<D>, ranks: &[u32], substeps: u32, members: &mut [Member]) {
        self.rows.clear();
        self.linkage.couplings.clear();
        if !inputs.plans.any_tied {
            return;
        }
        self.couple(inputs, ranks);
        let Self { tied, assembly, linkage, rows } = self;
        linkage.draft(inputs.context, inputs.joints.list.as_slice(), assembly);
        for (body, &member) in assembly.bodies.iter().zip(&*tied) {
            members[member as usize].set_angular(body.mobility.angular.as_mat3());
        }
        let substeps = f64::from(substeps);
        rows.extend(assembly.bonds.iter().map(|bond| {
            let body = |side: usize| assembly.bodies.get(bond.members[side] as usize);
            let responses =
                [0, 1].map(|side| body(side).map_or(Twist::ZERO, |body| body.mobility.respond(bond.measures[side])));
            let yields = bond.measures[0].dot(&responses[0]) + bond.measures[1].dot(&responses[1]);
            let softness = bond.softness * substeps;
            Row {
                members: bond.members.map(|member| tied.get(member as usize).map_or(0, |&own| own as usize)),
                measures: bond.measures,
                responses,
                mass: if yields > 0.0 { 1.0 / (yields + softness) } else { 0.0 },
                offset: bond.offset + bond.closing,
                softness,
                law: if let BondLaw::Bounded(limit) = bond.law { BondLaw::Bounded(limit / substeps) } else { bond.law },
                impulse: bond.impulse / substeps,
                total: 0.0,
            }
        }));
    }

    fn couple(&mut self, inputs: &Inputs<D>, ranks: &[u32]) {
        let Inputs { context, bodies, plans, islands, drives, joints, .. } = *inputs;
        let Self { tied, assembly, linkage, .. } = self;
        let is_tied = |rank: u32| plans.list[rank as usize].is_tied && !plans.list[rank as usize].crushed;
        tied.clear();
        tied.extend(ranks.iter().zip(1..).filter(|&(&rank, _)| is_tied(rank)).map(|(_, member)| member));
        assembly.begin(context.seconds, 0);
        linkage.poses.clear();
        for (&member, own) in tied.iter().zip(0..) {
            let rank = ranks[member as usize - 1];
            let (body, first_of_island) = (inputs.body(rank), member - islands.place(rank as usize));
            assembly.bodies.push(inputs.assembly_body(rank, true));
            linkage.poses.push(*body.pose);
            let place = |tie: &Tie| {
                let other = plans.rank(tie.other_slot)?;
                tied.binary_search(&(first_of_island + islands.place(other))).ok()
            };
            for mut coupling in Coupling::all_of(joints, bodies, body, own, place) {
                coupling.follow_wall(bodies, drives, [0.0, 1.0]);
                linkage.couplings.push(coupling);
            }
        }
    }

    pub(super) fn solve(&mut self, velocities: &mut [Quad], pass: Pass) {
        for group in self.rows.split_inclusive_mut(|row| row.law != BondLaw::WithNext) {
            let members = group[0].members;
            let mut twists: [Twist<D>; 2] = members.map(|member| twist_of(velocities, member));
            let mut wanted = [0.0; 3];
            for (row, wanted) in group.iter().zip(&mut wanted) {
                let speed = row.offset + row.measures[0].dot(&twists[0]) + row.measures[1].dot(&twists[1]);
                let change = if pass == Pass::Start { 0.0 } else { row.mass * (speed + row.softness * row.impulse) };
                *wanted = row.impulse - change;
            }
            let share = match group[group.len() - 1].law {
                BondLaw::Bounded(limit) => f64::min(limit / DVec3::from(wanted).length().max(TINY), 1.0),
                BondLaw::Push if wanted[0] < 0.0 => 0.0,
                _ => 1.0,
            };
            for (row, wanted) in group.iter_mut().zip(wanted) {
                let change = wanted * share - if pass == Pass::Start { 0.0 } else { row.impulse };
                twists = [0, 1].map(|side| twists[side] + row.responses[side] * change);
                row.impulse = wanted * share;
                row.total += if pass == Pass::Relax { row.impulse } else { 0.0 };
            }
            members.into_iter().zip(twists).for_each(|(member, twist)| set_twist(velocities, member, twist));
        }
    }

    /// The joints, with what they have borne.
    pub fn finish(&mut self) -> &[Coupling<D>] {
        if !self.linkage.couplings.is_empty() {
            for (bond, row) in self.assembly.bonds.iter_mut().zip(&self.rows) {
                bond.impulse = if row.total.is_finite() { row.total } else { 0.0 };
            }
            self.linkage.settle(&mut self.assembly);
        }
        &self.linkage.couplings
    }
}
