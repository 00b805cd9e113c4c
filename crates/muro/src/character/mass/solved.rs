//! Turns the solver's result into a character's momentum, its drift and the bodies that hold it.

use muro_geometry::{Dim, Vector};

use crate::base::tolerance::{BEARING, LITTER, STILL_BEARING, UPRIGHT};
use crate::base::{Constraint, project};
use crate::body::{Body, BodyKind, Character, Coast, WalkRules};
use crate::character::company::{Bump, BumpRole};
use crate::character::treading::{is_litter, is_low};
use crate::contact::{Contact, Contacts};
use crate::guard::StepView;

use super::{Bearing, Pressure, Touching, at_most};

/// A character after the solve.
pub(super) struct Solved<'a, D: Dim> {
    pub view: StepView<'a, D>,
    pub body: &'a Body<D>,
    pub character: &'a Character<D>,
    pub rules: WalkRules<D>,
    pub own: &'a [Touching],
    pub contacts: &'a Contacts,
    pub pull: D::Vector,
}

impl<D: Dim> Solved<'_, D> {
    /// Its contacts, each with its normal and the speed that it has given.
    fn loads(&self) -> impl Iterator<Item = (&Touching, &Contact, D::Vector, f64)> {
        self.own.iter().map(|one| {
            let contact = &self.contacts.list[one.number as usize];
            (one, contact, one.normal::<D>(contact), f64::from(contact.total_normal_impulse) / self.body.inertia.mass)
        })
    }

    pub fn apply(
        &self,
        course: Option<Coast<D>>,
        pressure: &mut Pressure<D>,
        bumps: &mut Vec<Bump<D>>,
        constraints: &mut Vec<Constraint<D::Vector>>,
    ) {
        let Self { view, body, character, ref rules, .. } = *self;
        let context = view.context;
        let up = rules.up;
        let weight = -character.fall(context, body, Vector::ZERO).dot(up) * context.seconds;
        let push = character.thrust(context, body) * context.seconds;
        let support: f64 = self.loads().map(|(_, _, normal, load)| load * f64::max(-normal.dot(up), 0.0)).sum();
        let is_ground = |other: &&Body<D>| {
            other.kind == BodyKind::Dynamic && character.stance.ground.is_some_and(|ground| ground.body == other.id)
        };
        let mount = self.own.iter().map(|one| view.body(one.other)).find(is_ground);
        let is_on_body = mount.is_some();
        // The planks of a bridge whip, but do not fall away.
        let is_thrown =
            course.is_some_and(|course| course.end.linear.dot(up) > 2.0 * context.tolerances.resting_speed());
        pressure.rides = is_on_body;
        pressure.loses_ground =
            mount.is_some_and(|mount| is_thrown || !mount.is_tied) && support < STILL_BEARING * weight;
        let presses =
            |contact: &Contact| !contact.with_wall && (contact.total_normal_impulse > 0.0 || contact.least_gap() < 0.0);
        // One without strength stops at a body before it puts any load on it.
        let holds_back =
            |one: &Touching| push == 0.0 && one.bearing == Bearing::Body && pressure.achieved != pressure.walk;
        let gentle = context.tolerances.least_bounce();
        let is_drawn = |course: &Coast<D>| {
            self.pull != Vector::ZERO || (body.is_tied && (course.mean - course.end).linear.length() > gentle)
        };
        let course = course.filter(|course| {
            is_drawn(course) || self.loads().any(|(one, contact, ..)| presses(contact) || holds_back(one))
        });
        pressure.is_pressed = course.is_some();
        let mean = course.map_or(Vector::ZERO, |course| course.mean.linear);
        let gained = course.map_or(Vector::ZERO, |course| course.end.linear - pressure.before);
        constraints.clear();
        for (one, contact, normal, load) in self.loads() {
            let other = view.body(one.other);
            let is_low = || is_low(context, rules, [body, other], [&body.pose, &other.pose]);
            let bears = || weight > 0.0 && load > BEARING * weight && (-normal.dot(up) > UPRIGHT || is_low());
            // What lies on its head goes along, and makes no wedge with the floor.
            let is_carried = || {
                character.stance.ground.is_some()
                    && normal.across(up).length() < f64::from(contact.friction) * normal.dot(up)
            };
            let role = match one.bearing {
                Bearing::Foot if contact.with_wall => continue,
                Bearing::Step => Some(BumpRole::Footing),
                Bearing::Foot if character.stance.ground.is_some() && !pressure.loses_ground => Some(BumpRole::Footing),
                Bearing::Foot | Bearing::Body if bears() => Some(BumpRole::Footing),
                Bearing::Body if is_carried() => None,
                Bearing::Body if load > LITTER * push || push == 0.0 => course.map(|_| BumpRole::Held(mean)),
                Bearing::Neighbour if load > 0.0 => course.map(|_| BumpRole::Held(mean)),
                _ => None,
            };
            if matches!(one.bearing, Bearing::Wall | Bearing::Body | Bearing::Neighbour) && load > 0.0 {
                let holds = role.is_some() || one.bearing == Bearing::Wall;
                // It has taken no more from the walk than its load, whatever the other contacts have done along its normal.
                let left = f64::max(gained.dot(normal), pressure.achieved.dot(normal) - load);
                constraints.extend(holds.then(|| at_most(normal, left.max(0.0))));
            }
            bumps.extend(role.map(|role| {
                let owner = if one.sign > 0.0 { body } else { other };
                let point = owner.centre_of_mass() + contact.load_arm::<D>();
                let part = contact.parts[usize::from(one.sign > 0.0)];
                Bump { slot: one.other, part, point, normal: -normal, role, kick: Vector::ZERO }
            }));
        }
        let Some(course) = course else { return };
        let mut walked = pressure.walk;
        project(constraints, &mut walked);
        // A rope that holds its walk back is no plane, so that part is taken off as a drift.
        let unroped = walked;
        let stands = character.stance.ground.is_some() || (pressure.has_grip && support > STILL_BEARING * weight);
        let back = if stands { self.pull.across(up) } else { self.pull };
        constraints.extend((-back).unit().map(|along| at_most(along, gained.dot(along).max(0.0))));
        project(constraints, &mut walked);
        let is_light = |one: &Touching| is_litter(body, view.body(one.other));
        let is_trodden = |one: &Touching| matches!(one.bearing, Bearing::Foot | Bearing::Step) && is_light(one);
        let only_treads = self.pull == Vector::ZERO
            && self.loads().all(|(one, contact, _, load)| load == 0.0 || contact.with_wall || is_light(one))
            && self.own.iter().any(is_trodden);
        pressure.rides &= !only_treads;
        pressure.has_grip &= !only_treads;
        let felt = |velocity: D::Vector| if only_treads { up * velocity.dot(up) } else { velocity };
        let change = felt(gained - walked);
        let is_knocked = self.pull != Vector::ZERO
            || self
                .loads()
                .any(|(one, contact, _, load)| load > 0.0 && !contact.with_wall && one.bearing != Bearing::Neighbour);
        // A walk that it has not got up to is no blow.
        let lag = walked - pressure.achieved;
        let ahead = lag.unit().filter(|_| lag.dot(pressure.walk) > 0.0).unwrap_or(Vector::ZERO);
        let kept = if is_knocked {
            change + ahead * (-change.dot(ahead)).clamp(0.0, lag.length())
        } else {
            up * change.dot(up)
        };
        pressure.momentum = pressure.before + kept;
        let sliding = (pressure.walk - character.stance.walk - character.stance.lean).across(up);
        pressure.drift = change - kept + felt((course.mean - course.end).linear) + sliding + (walked - unroped);
        if character.controller.immovable && self.pull == Vector::ZERO {
            // It still falls, and goes with what it stands on.
            pressure.is_pressed = is_on_body;
            pressure.drift = Vector::ZERO;
        }
        if let Some(ground) = character.stance.ground.filter(|_| !is_on_body && pressure.is_pressed) {
            pressure.is_hoisted = is_drawn(&course) && (mean - pressure.before).dot(ground.normal) > gentle;
            pressure.loses_ground = pressure.is_hoisted
                || (is_knocked && support <= STILL_BEARING * weight.max(0.0) && change.dot(ground.normal) > 0.0);
        }
    }
}
