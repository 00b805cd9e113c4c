//! The contacts that the solver works on: pairs that touch, and in a crowd those that are about to.
//!
//! Everything else is left to the sweeps, which find the exact moment and so never hit what they would miss. So is
//! every bounce, unless a body bears a load.

use std::ops::Range;

use muro_geometry::glam::Vec3;
use muro_geometry::raw::{Manifold, Motion, Moving, Piece, Separation, first_within, gap, manifold};
use muro_geometry::{Dim, Vector};

use super::near::{Near, gather_again, recycled, wall_velocity};
use super::pairs::{for_part_pairs, is_with_character, pair_separation, pair_skin, unwatched_clearance};
use super::plan::{Plan, Plans};
use super::record::{Contact, ContactDraft, find_contact, narrow, widen};
use crate::base::tolerance::{
    BOUNCE_STEPS, CLEARANCE_ROUNDING, INTERVALS, LEAST_SHARE, MOST_DRIFT, NORMAL_ROUNDING, PARTING_GAP, POINT_DRIFT,
    WARM_ALIGNMENT,
};
use crate::base::{StepContext, Threads, slice};
use crate::body::{Body, BodyKind, mixed_surface};
use crate::guard::{Leg, StepView, Walls};

/// How much nearer two bodies can come before they need a sweep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clearance {
    distance: f32,
    /// The direction of the gap; zero if any motion counts.
    normal: Vec3,
}

impl Clearance {
    #[inline(always)]
    fn new<D: Dim>(distance: f64, normal: D::Vector) -> Self {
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
                let clearance = ContactMaker { view, body, old, out: &mut out.list }.afresh(other.slot, [plan, other]);
                out.clearance.push(clearance);
                out.joined.extend((out.list.len() > before && !plan.blocks(other)).then_some(pair));
            }
        }
        if plan.near_walls {
            ContactMaker { view, body, old, out: &mut out.list }.with_walls(&walls, near);
        }
        out.ends.push(out.list.len() as u32);
    }
}

/// How far two bodies have moved against each other in the last step, at most. Infinite if that is not known.
#[inline(always)]
fn relative_way<D: Dim>(bodies: [&Body<D>; 2], plans: [&Plan<D>; 2]) -> f64 {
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

/// The approach speed up to which a contact does not bounce: what gravity adds in two steps. Bounces below that
/// would be over within a step, and never end.
#[inline]
pub(crate) fn bounce_threshold<D: Dim>(context: &StepContext<D>, normal: D::Vector, crowded: bool) -> f64 {
    let pull = if crowded { context.gravity.length() } else { context.gravity.dot(normal).abs() };
    BOUNCE_STEPS * pull * context.seconds + context.tolerances.least_bounce()
}

/// What a wall that turns adds to that, where it moves at `velocity`: it presses on what it carries round.
#[inline]
pub(crate) fn turning_threshold<D: Dim>(context: &StepContext<D>, leg: Option<&Leg<D>>, velocity: D::Vector) -> f64 {
    let swerve = |leg: &Leg<D>| D::swing(leg.rate(context.seconds).angular, velocity).length() * context.seconds;
    leg.map_or(0.0, |leg| BOUNCE_STEPS * swerve(leg))
}

/// Makes one body's contacts.
struct ContactMaker<'a, 'w, D: Dim> {
    view: &'a StepView<'w, D>,
    body: &'w Body<D>,
    old: &'a [Contact],
    out: &'a mut Vec<Contact>,
}

impl<'w, D: Dim> ContactMaker<'_, 'w, D> {
    fn with_walls(&mut self, walls: &Walls<'w, D>, near: &mut Vec<Near<'w, D>>) {
        let body = self.body;
        let context = self.view.context;
        let touch = context.tolerances.touch();
        let skin = body.form.skin;
        let was_resting = self.old.iter().any(|contact| contact.with_wall);
        let lasting_reach = if was_resting { skin.max(touch) } else { touch };
        gather_again(walls, body, (&body.pose, 0.0), [touch, lasting_reach], self.old, near);
        for one in near.iter() {
            let other_slot = one.wall.slot;
            let parts = [one.part as u64, one.wall.found.part];
            let old = find_contact(self.old, walls.body(other_slot).id, parts);
            if one.apart.distance <= touch || old.is_some() {
                let points = one.manifold(body, &body.pose, f64::max(2.0 * body.form.skin_of(one.part), touch));
                let bodies = [body, walls.body(other_slot)];
                let draft = ContactDraft { bodies, other_slot, parts, apart: one.apart, surface: one.surface };
                self.add(&draft, &points, old, 0.0, |point| wall_velocity(walls, other_slot, point, 0.0));
            }
        }
    }

    #[inline(never)]
    fn afresh(&mut self, other_slot: u32, plans: [&Plan<D>; 2]) -> Clearance {
        let body = self.body;
        let other = self.view.body(other_slot);
        let closing = plans[0].closing(plans[1]);
        let ([own], [theirs]) = (body.form.true_parts(), other.form.true_parts()) else {
            return self.with_compound(other_slot, plans, closing);
        };
        self.with_piece(other_slot, [0, 0], [&own.at(&body.pose), &theirs.at(&other.pose)], plans, closing)
    }

    fn with_compound(&mut self, other_slot: u32, plans: [&Plan<D>; 2], closing: f64) -> Clearance {
        let bodies = [self.body, self.view.body(other_slot)];
        let skin = f64::min(plans[0].spare, plans[1].spare);
        let reach = closing + 2.0 * skin;
        let first = self.out.len();
        let mut least = Clearance::new::<D>(reach, Vector::ZERO);
        let mut may_last = true;
        for_part_pairs(bodies, bodies.map(|body| &*body.pose), reach, &mut |parts, own, theirs| {
            let before = self.out.len();
            let distance = self.with_piece(other_slot, parts, [own, theirs], plans, closing).distance;

            least.distance = least.distance.min(distance);
            may_last &=
                self.out.len() > before || f64::from(distance) > CLEARANCE_ROUNDING * 2.0 * pair_skin(bodies, parts);
        });
        let made = &mut self.out[first..];
        made.sort_unstable_by_key(|contact| contact.parts);
        made.iter_mut().filter(|_| !may_last).for_each(|contact| contact.drift = skin as f32);
        least
    }

    /// Makes the contact of two parts, if they are to have one. Returns their room.
    fn with_piece(
        &mut self,
        other_slot: u32,
        parts: [u64; 2],
        [a, b]: [&Piece<D>; 2],
        plans: [&Plan<D>; 2],
        closing: f64,
    ) -> Clearance {
        let body = self.body;
        let other = self.view.body(other_slot);
        let context = self.view.context;
        let skin = pair_skin([body, other], parts);
        let margin = 2.0 * skin;
        let within = f64::max(closing + margin, context.tolerances.touch());
        let old = find_contact(self.old, other.id, parts);
        let mut apart = pair_separation([a, b], skin, within, old);
        let mut time = 0.0;
        let distance = apart.distance;
        let clearance = Clearance::new::<D>(distance, apart.normal);
        if distance > within {
            return clearance;
        }
        // Only the solver has two characters push each other, so it must know of their meeting in advance.
        let is_crowd = body.memory.crowded || other.memory.crowded || (plans[0].is_character && plans[1].is_character);
        let crowded = is_crowd && !plans[0].blocks(plans[1]) && !context.discrete;
        // Over so short a way, a flat stand-in for the surfaces is true to well within a touch.
        let creeping = distance < margin && closing < margin && (crowded || old.is_some());
        if distance > context.tolerances.touch() && !creeping {
            let motion = |body: &Body<D>, shift| Motion {
                pivot: body.centre_of_mass(),
                shift,
                turn: body.velocity.angular * context.seconds,
            };
            let motions = [motion(body, plans[0].shift), motion(other, plans[1].shift)];
            let sweep = || {
                first_within(
                    &Moving::new(a, &motions[0]),
                    &Moving::new(b, &motions[1]),
                    apart.normal,
                    [0.0, context.tolerances.touch()],
                    1.0,
                    INTERVALS,
                )
            };
            let Some(touch) = (crowded
                && clearance.is_used_up::<D>(plans[0].shift - plans[1].shift, plans[0].arc + plans[1].arc))
            .then(sweep)
            .flatten() else {
                return clearance;
            };
            apart = Separation { distance: gap(a, b, touch.normal), normal: touch.normal };
            time = touch.fraction;
            if apart.distance < 0.0 {
                return clearance;
            }
        }
        if let Some(surface) = mixed_surface(self.view.hooks, [body, other], parts, apart.normal) {
            let points = manifold(a, b, &apart, apart.distance.max(0.0) + margin);

            let centre = other.centre_of_mass();
            let draft = ContactDraft { bodies: [body, other], other_slot, parts, apart, surface };
            let before = self.out.len();
            self.add(&draft, &points, old, time, |point| other.velocity.at(point - centre));
            if let (Some(contact), Some(old)) = (self.out.get_mut(before), old) {
                let way = f64::from(old.drift) + relative_way([body, other], plans);
                contact.steady(old, (way / plans[0].inradius.min(plans[1].inradius)) as f32);
            }
            if let Some(contact) = self.out.get(before).filter(|_| !plans[0].blocks(plans[1])) {
                return Clearance::new::<D>(
                    unwatched_clearance([body, other], parts, contact.least_gap()),
                    Vector::ZERO,
                );
            }
        }
        clearance
    }

    /// Adds a contact that is expected to touch at the step's fraction `time`, unless it is about to bounce freely.
    fn add(
        &mut self,
        draft: &ContactDraft<D>,
        points: &Manifold<D>,
        old: Option<&Contact>,
        time: f64,
        other_velocity: impl Fn(D::Vector) -> D::Vector,
    ) {
        let [body, other] = draft.bodies;
        let context = self.view.context;
        let normal = draft.apart.normal;
        let centre = body.centre_of_mass();
        let Some(first) = points.first() else { return };
        let mut contact = Contact::new(draft, points, centre, context.tolerances.touch());
        // A character does not bounce off walls, nor off its like.
        if draft.surface.material.restitution > 0.0 && draft.bodies.iter().any(|own| own.kind == BodyKind::Dynamic) {
            // Only the solver parts an overlap.
            let is_deep = other.is_mover() && draft.apart.distance < -pair_skin(draft.bodies, draft.parts);
            let loaded = body.memory.loaded || other.memory.loaded || is_deep;
            let mut threshold = bounce_threshold(context, normal, body.memory.crowded || other.memory.crowded)
                + turning_threshold(context, self.view.drives.leg(draft.other_slot), other_velocity(first.position));
            if loaded || old.is_some_and(|old| old.total_normal_impulse > 0.0) {
                threshold = threshold.max(context.tolerances.loaded_bounce());
            }
            let approach = |point: D::Vector| (body.velocity.at(point - centre) - other_velocity(point)).dot(normal);
            match points.iter().any(|point| approach(point.position) > threshold) {
                true if loaded && !is_with_character(draft.bodies) => {
                    contact.restitution = draft.surface.material.restitution as f32
                }
                true => return,
                false => {}
            }
        }
        contact.time = time as f32;
        // Contacts end at a wider gap than they begin, or a resting body would flicker.
        contact.touching |= old.is_some_and(|old| old.touching)
            && draft.apart.distance < PARTING_GAP * body.form.skin_of(draft.parts[0] as usize);
        if let Some(old) = old.filter(|old| old.normal.dot(contact.normal) > WARM_ALIGNMENT) {
            contact.inherit(old);
        }
        self.out.push(contact);
    }
}
