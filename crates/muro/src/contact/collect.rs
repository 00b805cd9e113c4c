//! The contacts that the solver works on: pairs that touch, and in a crowd those that are about to.
//!
//! Everything else is left to the sweeps, which find the exact moment and so never hit what they would miss. So is
//! every bounce, unless a body bears a load.

use std::ops::Range;

use muro_geometry::glam::Vec3;
use muro_geometry::{Dim, Vector};

use super::maker::ContactMaker;
use super::near::{Near, recycled};
use super::pairs::unwatched_clearance;
use super::plan::{Plan, Plans};
use super::record::{Contact, narrow, widen};
use crate::base::tolerance::{CLEARANCE_ROUNDING, LEAST_SHARE, MOST_DRIFT, NORMAL_ROUNDING, POINT_DRIFT};
use crate::base::{StepContext, Threads, slice};
use crate::body::Body;
use crate::guard::StepView;

/// How much nearer two bodies can come before they need a sweep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clearance {
    pub(super) distance: f32,
    /// The direction of the gap; zero if any motion counts.
    normal: Vec3,
}

impl Clearance {
    #[inline(always)]
    pub(super) fn new<D: Dim>(distance: f64, normal: D::Vector) -> Self {
        // Rounded down, so that it stays a lower bound.
        Self { distance: (distance * CLEARANCE_ROUNDING) as f32, normal: narrow::<D>(normal) }
    }

    /// Given how far the first body shifts relative to the second, and how far their turns take them besides.
    #[inline(always)]
    pub fn is_used_up<D: Dim>(&self, shift: D::Vector, stray: f64) -> bool {
        let closing = match self.normal == Vec3::ZERO {
            true => shift.length(),
            false => f64::max(shift.dot(widen::<D>(self.normal)), 0.0) + NORMAL_ROUNDING * shift.abs().max_element(),
        };
        closing + stray >= f64::from(self.distance)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    pub list: Vec<Contact>,
    /// Where each rank's contacts end.
    ends: Vec<u32>,
    /// For each candidate pair.
    pub clearance: Vec<Clearance>,
    /// The pairs that have a contact for the solver, or a joint. A body that is joined only to walls is paired with itself.
    pub joined: Vec<[u32; 2]>,
}

impl Contacts {
    #[inline(always)]
    pub fn range(&self, rank: usize) -> Range<u32> {
        let Some(&end) = self.ends.get(rank) else { return 0..0 };
        if rank == 0 { 0..end } else { self.ends[rank - 1]..end }
    }

    #[inline(always)]
    pub fn of(&self, rank: usize) -> &[Contact] {
        slice(&self.list, &self.range(rank))
    }
}

/// One thread's lists.
#[derive(Debug, Default)]
struct Share<D: Dim> {
    near: Vec<Near<'static, D>>,
    contacts: Contacts,
}

/// The working memory for making contacts.
#[derive(Debug, Default)]
pub(crate) struct Collector<D: Dim> {
    shares: Vec<Share<D>>,
}

impl<D: Dim> Collector<D> {
    /// Fills `all` with this step's contacts, given the last one's, and marks the plans of bodies that touch movers.
    #[inline(never)]
    pub fn collect(
        &mut self,
        view: StepView<D>,
        threads: &Threads,
        old: &[Contact],
        plans: &mut Plans<D>,
        all: &mut Contacts,
    ) {
        self.shares.resize_with(self.shares.len().max(1), Share::default);
        std::mem::swap(all, &mut self.shares[0].contacts);
        let shares = threads.share(&mut self.shares, plans.list.len(), LEAST_SHARE, |ranks, share| {
            let mut near = recycled(std::mem::take(&mut share.near));
            collect_share(&view, plans, old, ranks, &mut near, &mut share.contacts);
            share.near = recycled(near);
        });
        std::mem::swap(all, &mut shares[0].contacts);
        for Contacts { list, ends, clearance, joined } in shares[1..].iter().map(|share| &share.contacts) {
            let before = all.list.len() as u32;
            all.ends.extend(ends.iter().map(|end| before + end));
            all.list.extend_from_slice(list);
            all.clearance.extend_from_slice(clearance);
            all.joined.extend_from_slice(joined);
        }
        for (plan, rank) in plans.list.iter().zip(0..).take_while(|_| plans.any_tied).filter(|(plan, _)| plan.is_tied) {
            let others = plans.tied_ranks(view.body(plan.slot)).map(|other| other as u32);
            all.joined.extend(others.chain([rank]).map(|other| [rank, other]));
        }
        all.joined.as_flattened().iter().for_each(|&rank| plans.list[rank as usize].crowded = true);
    }
}

fn collect_share<'w, D: Dim>(
    view: &StepView<'w, D>,
    plans: &Plans<D>,
    old: &[Contact],
    ranks: Range<usize>,
    near: &mut Vec<Near<'w, D>>,
    out: &mut Contacts,
) {
    out.list.clear();
    out.ends.clear();
    out.clearance.clear();
    out.joined.clear();
    let walls = view.walls();
    let margin = 2.0 * view.context.tolerances.skin(f64::INFINITY);
    let first = plans.candidates.partition_point(|pair| (pair[0] as usize) < ranks.start);
    let mut candidates = plans.candidates[first..].iter().peekable();
    for rank in ranks {
        let plan = &plans.list[rank];
        if plan.near_movers || plan.near_walls {
            plans.prefetch_body(view.bodies, rank, Body::<D>::SHAPE_END);
        }
        let body = view.body(plan.slot);
        let old = if plan.near_movers || plan.near_walls { slice(old, &body.memory.contacts) } else { &[] };
        while let Some(&pair) = candidates.next_if(|pair| pair[0] as usize == rank) {
            plans.prefetch_candidate(view.bodies, first + out.clearance.len());
            let other = &plans.list[pair[1] as usize];
            let square = (other.centre - plan.centre).length_squared();
            let extents = plan.extent + other.extent;
            let gap = || square.sqrt() - plan.extent - other.extent;
            // The broad phase's boxes are roomier than the plans', by an amount that must not decide anything.
            let near = plan.bounds.overlaps(&other.bounds)
                && (square < extents * extents || gap() < plan.closing(other) + margin);
            if !near {
                out.clearance.push(Clearance::new::<D>(gap(), Vector::ZERO));
            } else if let Some(clearance) =
                carry_over(view.context, [body, view.body(other.slot)], [plan, other], old, &mut out.list)
            {
                out.clearance.push(Clearance::new::<D>(clearance, Vector::ZERO));
                out.joined.push(pair);
            } else {
                let before = out.list.len();
                let clearance = ContactMaker { view, walls: &walls, body, old, out: &mut out.list }
                    .afresh(other.slot, [plan, other]);
                out.clearance.push(clearance);
                out.joined.extend((out.list.len() > before && !plan.blocks(other)).then_some(pair));
            }
        }
        if plan.near_walls {
            ContactMaker { view, walls: &walls, body, old, out: &mut out.list }.with_walls(near);
        }
        out.ends.push(out.list.len() as u32);
    }
}

/// How far two bodies have moved against each other in the last step, at most. Infinite if that is not known.
#[inline(always)]
pub(super) fn relative_way<D: Dim>(bodies: [&Body<D>; 2], plans: [&Plan<D>; 2]) -> f64 {
    (bodies[1].memory.moved.linear - bodies[0].memory.moved.linear).length() + (plans[0].turned + plans[1].turned)
}

/// Keeps two bodies' contacts from the last step, with their gaps brought up to date, if they have barely moved. Returns their room.
#[inline(always)]
fn carry_over<D: Dim>(
    context: &StepContext<D>,
    bodies: [&Body<D>; 2],
    plans: [&Plan<D>; 2],
    old: &[Contact],
    out: &mut Vec<Contact>,
) -> Option<f64> {
    let [body, other] = bodies;
    let old = &old[old.iter().position(|contact| contact.other == other.id)?..];
    let (own, theirs) = (body.memory.moved, other.memory.moved);
    let moved = relative_way(bodies, plans) as f32;
    let skin = context.tolerances.skin(Vector::min(plans[0].inradius, plans[1].inradius));
    let between = plans[0].centre - plans[1].centre;
    let before = out.len();
    // The parts that have no contact were at least a margin apart.
    let mut room = if plans[0].is_compound || plans[1].is_compound {
        2.0 * skin - f64::from(old[0].drift + moved)
    } else {
        f64::MAX
    };
    for old in old.iter().take_while(|contact| contact.other == other.id) {
        let drift = old.drift + moved;
        let is_idle = old.total_normal_impulse == 0.0;
        let most = MOST_DRIFT * skin * if old.count == 1 { POINT_DRIFT } else { 1.0 };
        // A contact that bears nothing may be about to bounce.
        if (f64::from(drift) > most) | (is_idle & (plans[0].bouncy | plans[1].bouncy)) {
            out.truncate(before);
            return None;
        }
        let normal = widen::<D>(old.normal);
        out.extend_from_slice(std::slice::from_ref(old));
        let contact = out.last_mut()?;
        let mut least = f32::MAX;
        contact.drift = drift;
        contact.time = 0.0;
        contact.restitution = 0.0;
        for (point, old) in contact.points.iter_mut().zip(old.points()).take(2 * D::N - 2) {
            let arm = widen::<D>(old.arm);
            point.gap = old.gap + (theirs.at(arm + between) - own.at(arm)).dot(normal) as f32;
            least = if point.gap < least { point.gap } else { least };
        }
        // Only a new one can tell whether the two have come to touch.
        if is_idle & !old.touching & (f64::from(least) <= context.tolerances.touch()) {
            out.truncate(before);
            return None;
        }
        room = Vector::min(room, unwatched_clearance(bodies, old.parts, least.into()));
    }
    Some(room)
}
