//! The contacts that the solver works on: pairs that touch, and in a crowd those that are about to.
//!
//! Everything else is left to the sweeps, which find the exact moment and so never hit what they would miss. So is
//! every bounce.

use super::near::{Near, gather, wall_velocity};
use super::pair_sweep::{for_part_pairs, leeway, unwatched_room};
use super::plan::{Plan, Plans};
use super::workers::Tools;
use super::{Env, Stage};
use crate::body::Twist;
use crate::glam::Vec3;
use crate::guard::Walls;
use crate::hooks::{Surface, surface};
use crate::tolerance::INTERVALS;
use crate::{Body, BodyId, Dim, Hooks, Vector, World};
use muro_geometry::raw::simd::prefetch;
use muro_geometry::raw::{Manifold, Motion, Moving, Piece, Separation, first_within, gap, manifold, separation};
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Point {
    /// From the owner's centre of mass.
    pub arm: Vec3,
    pub gap: f32,
    /// The impulse along the normal in the solver's last substep.
    pub impulse: f32,
}

/// Two pieces that bear on each other. It is owned by the mover if the other is a wall, and else by the lower id.
#[derive(Clone, Copy, Debug, PartialEq)]
// The solver loads each vector together with the number after it.
#[repr(C)]
pub(crate) struct Contact {
    pub other: BodyId,
    pub parts: [u64; 2],
    pub other_slot: u32,
    pub with_wall: bool,
    /// The two really touch, and are not just about to.
    pub touching: bool,
    pub count: u8,
    /// From the owner to the other.
    pub normal: Vec3,
    pub friction: f32,
    pub belt: Vec3,
    /// The fraction of the step at which the two are expected to touch.
    pub time: f32,
    /// The impulses of friction along the surface and about the normal, in the solver's last substep.
    pub rub: Vec3,
    pub twist: f32,
    /// The impulse along the normal in the whole step.
    pub borne: f32,
    /// How far the two have moved since the points were found.
    pub drift: f32,
    pub points: [Point; 4],
}

impl Contact {
    #[inline(always)]
    pub fn points(&self) -> &[Point] {
        &self.points[..usize::from(self.count)]
    }

    #[inline]
    pub fn least_gap(&self) -> f64 {
        self.points().iter().fold(f32::MAX, |least, point| least.min(point.gap)).into()
    }
}

/// The contact with `other` between these parts.
#[inline]
pub(crate) fn find(contacts: &[Contact], other: BodyId, parts: [u64; 2]) -> Option<&Contact> {
    contacts.iter().find(|contact| contact.other == other && contact.parts == parts)
}

#[inline(always)]
pub(crate) fn narrow<D: Dim>(vector: D::Vector) -> Vec3 {
    D::lift(vector).as_vec3()
}

#[inline(always)]
pub(crate) fn widen<D: Dim>(vector: Vec3) -> D::Vector {
    D::lower(vector.as_dvec3())
}

/// How much nearer two bodies can come before they need a sweep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    distance: f32,
    /// The direction of the gap; zero if any motion counts.
    normal: Vec3,
}

impl Room {
    #[inline(always)]
    fn new<D: Dim>(distance: f64, normal: D::Vector) -> Self {
        // Rounded down, so that it stays a lower bound.
        Self { distance: (distance * 0.999) as f32, normal: narrow::<D>(normal) }
    }

    #[inline(always)]
    fn widened(self, by: f64) -> Self {
        Self { distance: self.distance + by as f32, ..self }
    }

    /// Given how far the first body shifts relative to the second, and how far their turns take them besides.
    #[inline(always)]
    pub fn is_used_up<D: Dim>(&self, shift: D::Vector, stray: f64) -> bool {
        let closing = match self.normal == Vec3::ZERO {
            true => shift.length(),
            false => f64::max(shift.dot(widen::<D>(self.normal)), 0.0) + 1e-6 * shift.abs().max_element(),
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
    pub room: Vec<Room>,
    /// The candidate pairs that have a contact.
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

#[inline(always)]
pub(crate) fn slice<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

#[inline(never)]
pub(super) fn collect<D: Dim>(world: &mut World<D>, env: &Env<D>, hooks: &dyn Hooks<D>) {
    let scratch = &mut world.scratch;
    let stage = Stage { env, bodies: &world.bodies, indexes: &world.indexes, drives: &scratch.drives, hooks };
    let (plans, old, all) = (&scratch.plans, &world.contacts, &mut scratch.contacts);
    std::mem::swap(all, &mut scratch.workers.lead().contacts);
    let workers = scratch.workers.run(plans.list.len(), |ranks, worker| {
        let out = &mut worker.contacts;
        Tools::lend(&mut worker.tools, |tools| collect_share(&stage, plans, old, ranks, &mut tools.near, out));
    });
    std::mem::swap(all, &mut workers[0].contacts);
    for Contacts { list, ends, room, joined } in workers[1..].iter().map(|worker| &worker.contacts) {
        let before = all.list.len() as u32;
        all.ends.extend(ends.iter().map(|end| before + end));
        all.list.extend_from_slice(list);
        all.room.extend_from_slice(room);
        all.joined.extend_from_slice(joined);
    }
    all.joined.as_flattened().iter().for_each(|&rank| scratch.plans.list[rank as usize].crowded = true);
}

fn collect_share<'w, D: Dim>(
    stage: &Stage<'w, D>,
    plans: &Plans<D>,
    old: &[Contact],
    ranks: Range<usize>,
    near: &mut Vec<Near<'w, D>>,
    out: &mut Contacts,
) {
    out.list.clear();
    out.ends.clear();
    out.room.clear();
    out.joined.clear();
    let (walls, margin) = (stage.walls(), 2.0 * stage.env.tolerances.skin(f64::INFINITY));
    let first = plans.candidates.partition_point(|pair| (pair[0] as usize) < ranks.start);
    let mut candidates = plans.candidates[first..].iter().peekable();
    for rank in ranks {
        let plan = &plans.list[rank];
        if plan.social || plan.near_walls {
            plans.prefetch_body(stage.bodies, rank, Body::<D>::SHAPE_END);
        }
        let body = stage.body(plan.slot);
        let old = if plan.social || plan.near_walls { slice(old, &body.memory.contacts) } else { &[] };
        while let Some(&pair) = candidates.next_if(|pair| pair[0] as usize == rank) {
            let ahead = plans.candidates.get(first + out.room.len() + 6).map(|pair| pair[1] as usize);
            prefetch(ahead.map(|rank| &plans.list[rank]), usize::MAX);
            prefetch(ahead.map(|rank| stage.body(plans.busy[rank])), Body::<D>::SHAPE_END);
            let other = &plans.list[pair[1] as usize];
            let (square, extents) = ((other.centre - plan.centre).length_squared(), plan.extent + other.extent);
            let gap = || square.sqrt() - plan.extent - other.extent;
            // The broad phase's boxes are roomier than the plans', by an amount that must not decide anything.
            let near = plan.bounds.overlaps(&other.bounds)
                && (square < extents * extents || gap() < plan.closing(other) + margin);
            if !near {
                out.room.push(Room::new::<D>(gap(), Vector::ZERO));
            } else if let Some(room) = carry_over([body, stage.body(other.slot)], [plan, other], old, &mut out.list) {
                out.room.push(Room::new::<D>(room, Vector::ZERO));
                out.joined.push(pair);
            } else {
                let before = out.list.len();
                let room = Maker { stage, body, old, out: &mut out.list }.afresh(other.slot, [plan, other]);
                out.room.push(room);
                out.joined.extend((out.list.len() > before).then_some(pair));
            }
        }
        if plan.near_walls {
            Maker { stage, body, old, out: &mut out.list }.with_walls(&walls, near);
        }
        out.ends.push(out.list.len() as u32);
    }
}

/// Keeps last step's contact, with its gaps brought up to date, if the two have barely moved. Returns their room.
#[inline(always)]
fn carry_over<D: Dim>(
    bodies: [&Body<D>; 2],
    plans: [&Plan<D>; 2],
    old: &[Contact],
    out: &mut Vec<Contact>,
) -> Option<f64> {
    let ([body, other], [own_plan, other_plan]) = (bodies, plans);
    let (own, theirs) = (body.memory.moved, other.memory.moved);
    let moved = (theirs.linear - own.linear).length() + (own_plan.turned + other_plan.turned);
    let most = 0.5 * if own_plan.spare < other_plan.spare { own_plan.spare } else { other_plan.spare };
    let old = old.iter().find(|contact| contact.other == other.id)?;
    let drift = old.drift + moved as f32;
    // A contact that bears nothing may be about to bounce, or to touch for the first time.
    if (f64::from(drift) > most) | ((old.borne == 0.0) & (own_plan.bouncy | other_plan.bouncy | !old.touching)) {
        return None;
    }
    let (normal, between) = (widen::<D>(old.normal), own_plan.centre - other_plan.centre);
    out.extend_from_slice(std::slice::from_ref(old));
    let (contact, mut least) = (out.last_mut()?, f32::MAX);
    (contact.drift, contact.time) = (drift, 0.0);
    for (point, old) in contact.points.iter_mut().zip(old.points()).take(2 * D::N - 2) {
        let arm = widen::<D>(old.arm);
        point.gap = old.gap + (theirs.at(arm + between) - own.at(arm)).dot(normal) as f32;
        least = if point.gap < least { point.gap } else { least };
    }
    Some(unwatched_room(bodies, least.into()))
}

/// The approach speed up to which a contact does not bounce: what gravity adds in two steps. Bounces below that
/// would be over within a step, and never end.
#[inline]
pub(super) fn bounce_threshold<D: Dim>(env: &Env<D>, normal: D::Vector, crowded: bool) -> f64 {
    let pull = if crowded { env.gravity.length() } else { env.gravity.dot(normal).abs() };
    2.0 * pull * env.seconds + env.tolerances.least_bounce()
}

/// Makes one body's contacts.
struct Maker<'a, 'w, D: Dim> {
    stage: &'a Stage<'w, D>,
    body: &'w Body<D>,
    old: &'a [Contact],
    out: &'a mut Vec<Contact>,
}

/// What is known of a contact before its points are.
struct Draft<'a, D: Dim> {
    other_slot: u32,
    parts: [u64; 2],
    apart: Separation<D>,
    surface: Surface<D>,
    old: Option<&'a Contact>,
    time: f64,
}

impl<'w, D: Dim> Maker<'_, 'w, D> {
    fn with_walls(&mut self, walls: &Walls<'w, D>, near: &mut Vec<Near<'w, D>>) {
        let (body, env) = (self.body, self.stage.env);
        let (touch, skin) = (env.tolerances.touch(), body.collider.skin);
        let was_resting = self.old.iter().any(|contact| contact.with_wall);
        gather((walls, env), body, &body.pose, 0.0, if was_resting { skin.max(touch) } else { touch }, near);
        for one in near.iter() {
            let (other_slot, parts) = (one.wall.slot, [one.part as u64, one.wall.found.part]);
            let old = find(self.old, walls.body(other_slot).id, parts);
            if one.apart.distance <= touch || old.is_some() {
                let points = one.manifold(body, &body.pose, f64::max(2.0 * skin, touch));
                let draft = Draft { other_slot, parts, apart: one.apart, surface: one.surface, old, time: 0.0 };
                self.add(&draft, &points, |point| wall_velocity(walls, env, other_slot, point, 0.0));
            }
        }
    }

    #[inline(never)]
    fn afresh(&mut self, other_slot: u32, plans: [&Plan<D>; 2]) -> Room {
        let (body, other, closing) = (self.body, self.stage.body(other_slot), plans[0].closing(plans[1]));
        let reach = closing + 2.0 * body.collider.skin.min(other.collider.skin);
        let ([own], [theirs]) = (body.collider.solid().parts(), other.collider.solid().parts()) else {
            let before = self.out.len();
            for_part_pairs([body, other], [&body.pose, &other.pose], reach, &mut |parts, own, theirs| {
                self.with_piece(other_slot, parts, [own, theirs], plans, closing);
            });
            self.out[before..].sort_unstable_by_key(|contact| contact.parts);
            return Room::default();
        };
        let before = self.out.len();
        let room = self.with_piece(other_slot, [0, 0], [&own.at(&body.pose), &theirs.at(&other.pose)], plans, closing);
        if self.out.len() == before {
            return room.widened(leeway([body, other], self.stage.env));
        }
        Room::new::<D>(unwatched_room([body, other], self.out[before].least_gap()), Vector::ZERO)
    }

    fn with_piece(
        &mut self,
        other_slot: u32,
        parts: [u64; 2],
        [a, b]: [&Piece<D>; 2],
        plans: [&Plan<D>; 2],
        closing: f64,
    ) -> Room {
        let (body, other, env) = (self.body, self.stage.body(other_slot), self.stage.env);
        let (mut apart, mut time) = (separation(a, b), 0.0);
        let (distance, margin) = (apart.distance, 2.0 * body.collider.skin.min(other.collider.skin));
        let room = Room::new::<D>(distance, apart.normal);
        if distance > f64::max(closing + margin, env.tolerances.touch()) {
            return room;
        }
        let old = find(self.old, other.id, parts);
        let rigid = body.character.is_none() && other.character.is_none();
        let crowded = rigid && !env.discrete && (body.memory.crowded || other.memory.crowded);
        // Over so short a way, a flat stand-in for the surfaces is true to well within a touch.
        let creeping = distance < margin && closing < margin && (crowded || old.is_some());
        if distance > env.tolerances.touch() && !creeping {
            let motion = |body: &Body<D>, shift| Motion {
                pivot: body.centre_of_mass(),
                shift,
                turn: body.velocity.angular * env.seconds,
            };
            let motions = [motion(body, plans[0].shift), motion(other, plans[1].shift)];
            let sweep = || {
                first_within(
                    &Moving::new(a, &motions[0]),
                    &Moving::new(b, &motions[1]),
                    apart.normal,
                    [0.0, env.tolerances.touch()],
                    1.0,
                    INTERVALS,
                )
            };
            let Some(touch) = (crowded
                && room.is_used_up::<D>(plans[0].shift - plans[1].shift, plans[0].arc + plans[1].arc))
            .then(sweep)
            .flatten() else {
                return room;
            };
            (apart, time) = (Separation { distance: gap(a, b, touch.normal), normal: touch.normal }, touch.fraction);
            if apart.distance < 0.0 {
                return room;
            }
        }
        if let Some(surface) = surface(self.stage.hooks, [body, other], parts, apart.normal) {
            let points = manifold(a, b, &apart, apart.distance.max(0.0) + margin);
            let (theirs, centre) =
                (if other.character.is_some() { Twist::ZERO } else { other.velocity }, other.centre_of_mass());
            self.add(&Draft { other_slot, parts, apart, surface, old, time }, &points, |point| {
                theirs.at(point - centre)
            });
        }
        room
    }

    /// Adds a contact, unless it is about to bounce.
    fn add(&mut self, draft: &Draft<D>, points: &Manifold<D>, other_velocity: impl Fn(D::Vector) -> D::Vector) {
        let (body, other, env) = (self.body, self.stage.body(draft.other_slot), self.stage.env);
        let (normal, centre) = (draft.apart.normal, body.centre_of_mass());
        if draft.surface.material.restitution > 0.0 {
            let mut threshold = bounce_threshold(env, normal, body.memory.crowded || other.memory.crowded);
            if draft.old.is_some_and(|old| old.borne > 0.0) {
                threshold = threshold.max(env.tolerances.loaded_bounce());
            }
            let approach = |point: D::Vector| (body.velocity.at(point - centre) - other_velocity(point)).dot(normal);
            if points.iter().any(|point| approach(point.position) > threshold) {
                return;
            }
        }
        if points.is_empty() {
            return;
        }
        // Contacts end at a wider gap than they begin, or a resting body would flicker.
        let held = draft.old.is_some_and(|old| old.touching) && draft.apart.distance < 0.5 * body.collider.skin;
        let warm = draft.old.filter(|old| old.normal.dot(narrow::<D>(normal)) > 0.9);
        let mut contact = Contact {
            other: other.id,
            parts: draft.parts,
            other_slot: draft.other_slot,
            with_wall: !other.is_mover(),
            touching: held || draft.apart.distance <= env.tolerances.touch(),
            count: points.len() as u8,
            points: [Point::default(); 4],
            normal: narrow::<D>(normal),
            friction: draft.surface.material.friction as f32,
            belt: narrow::<D>(draft.surface.belt),
            rub: warm.map_or(Vec3::ZERO, |old| old.rub),
            twist: warm.map_or(0.0, |old| old.twist),
            borne: 0.0,
            time: draft.time as f32,
            drift: 0.0,
        };
        for (point, found) in contact.points.iter_mut().zip(points) {
            *point = Point { arm: narrow::<D>(found.position - centre), gap: found.gap as f32, impulse: 0.0 };
        }
        // Each old point hands its impulse to the nearest new one, so the load carries over when points come and go.
        for old in warm.map_or(&[][..], Contact::points) {
            let away = |index: usize| contact.points[index].arm.distance_squared(old.arm);
            let nearest = (1..points.len()).fold(0, |best, index| if away(index) < away(best) { index } else { best });
            contact.points[nearest].impulse += old.impulse;
        }
        self.out.push(contact);
    }
}
