//! Makes one body's contacts afresh, with walls and with other movers.

use muro_geometry::raw::{Manifold, Motion, Moving, Piece, Separation, manifold};
use muro_geometry::{Dim, Vector};

use super::collect::{Clearance, relative_way};
use super::foresight::{Approach, foresee};
use super::near::{Near, gather_again, wall_velocity};
use super::pairs::{for_part_pairs, is_with_character, pair_separation, pair_skin, unwatched_clearance};
use super::plan::Plan;
use super::record::{Contact, ContactDraft, find_contact};
use crate::base::StepContext;
use crate::base::tolerance::{BOUNCE_STEPS, CLEARANCE_ROUNDING, PARTING_GAP, WARM_ALIGNMENT};
use crate::body::{Body, BodyKind, mixed_surface};
use crate::guard::{Leg, StepView, Walls};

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
pub(super) struct ContactMaker<'a, 'w, D: Dim> {
    pub view: &'a StepView<'w, D>,
    pub walls: &'a Walls<'w, D>,
    pub body: &'w Body<D>,
    pub old: &'a [Contact],
    pub out: &'a mut Vec<Contact>,
}

impl<'w, D: Dim> ContactMaker<'_, 'w, D> {
    pub(super) fn with_walls(&mut self, near: &mut Vec<Near<'w, D>>) {
        let Self { walls, body, .. } = *self;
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
    pub(super) fn afresh(&mut self, other_slot: u32, plans: [&Plan<D>; 2]) -> Clearance {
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
            let may_meet =
                crowded && clearance.is_used_up::<D>(plans[0].shift - plans[1].shift, plans[0].arc + plans[1].arc);
            let Some(ahead) = may_meet.then(|| self.foresee([body, other], parts, [a, b], plans, &apart)).flatten()
            else {
                return clearance;
            };
            (apart, time) = ahead;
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

    /// [`foresee`] for the bodies' plans.
    fn foresee(
        &self,
        bodies: [&Body<D>; 2],
        parts: [u64; 2],
        pieces: [&Piece<D>; 2],
        plans: [&Plan<D>; 2],
        apart: &Separation<D>,
    ) -> Option<(Separation<D>, f64)> {
        let motions = [0, 1].map(|side| Motion {
            pivot: bodies[side].centre_of_mass(),
            shift: plans[side].shift,
            turn: bodies[side].velocity.angular * self.view.context.seconds,
        });
        let approach = |side: usize| {
            let moving = Moving::new(pieces[side], &motions[side]);
            Approach { body: bodies[side], pose: &bodies[side].pose, part: parts[side], moving }
        };
        foresee(self.walls, [approach(0), approach(1)], apart.normal, 0.0)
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
