//! Readies a character's contacts for the solver, and works out the velocity that it enters with.

use muro_geometry::{Dim, Vector};

use crate::base::tolerance::{HEAD_SLIDE, IMMOVABLE_YIELD, JOSTLE_TIME, LITTER, STEEPEST_LOOK, TINY, UPRIGHT};
use crate::base::{Constraint, StepContext, project};
use crate::body::{Body, Character, Ground, Stance, WalkRules};
use crate::character::treading::{Tread, tread};
use crate::contact::{Contact, Launch, narrow, wall_velocity, widen};
use crate::guard::Walls;

use super::{Bearing, Pressure, Touching, at_most};

/// A character before the solve.
pub(super) struct Bracing<'a, 'w, D: Dim> {
    pub walls: &'a Walls<'w, D>,
    pub context: &'a StepContext<D>,
    pub body: &'a Body<D>,
    pub character: &'a Character<D>,
    pub rules: WalkRules<D>,
}

impl<D: Dim> Bracing<'_, '_, D> {
    /// Also takes the friction from its sides, and turns the normals that are to act level or upright.
    pub fn classify(&self, one: &Touching, contact: &mut Contact) -> Bearing {
        let Self { context, body, ref rules, .. } = *self;
        let other = self.walls.body(one.other);
        let normal = one.normal::<D>(contact);
        let ground = self.character.stance.ground;
        if other.character.is_some() {
            // Nobody is to be lifted on another's shoulders.
            let level =
                normal.across(rules.up).unit().filter(|_| !rules.is_walkable(normal) && !rules.is_walkable(-normal));
            contact.normal = level.map_or(contact.normal, |level| narrow::<D>(level) * one.sign);
            contact.friction = 0.0;
            return Bearing::Neighbour;
        }
        let is_ledge = || {
            let is_here = |ground: Ground<D>| {
                (ground.collider, ground.part) == other.name_part(contact.parts[1]) && ground.normal == rules.up
            };
            ground.is_some_and(is_here) && -normal.dot(rules.up) > UPRIGHT
        };
        let (bearing, normal) = match contact.with_wall {
            true if self.character.controller.flying => (Bearing::Wall, normal),
            true if rules.is_walkable(-normal) => (Bearing::Foot, normal),
            true if is_ledge() => (Bearing::Foot, -rules.up),
            true => (Bearing::Wall, normal),
            false => match tread(context, [body, other], [&body.pose, &other.pose], normal, ground.is_some()) {
                (Tread::On, normal) => (Bearing::Foot, normal),
                (Tread::Onto, normal) => (Bearing::Step, normal),
                (Tread::Against, normal) => (Bearing::Body, normal),
            },
        };
        contact.normal = narrow::<D>(normal) * one.sign;
        // Its feet get their grip later, and what lies on its head is carried along.
        if contact.with_wall || !rules.is_ceiling(-normal) {
            contact.friction = 0.0;
        }
        bearing
    }

    pub fn launch(
        &self,
        own: &[Touching],
        contacts: &mut [Contact],
        constraints: &mut Vec<Constraint<D::Vector>>,
    ) -> (Launch<D>, Pressure<D>) {
        let Self { context, body, character, ref rules, .. } = *self;
        let walk = self.walk(own, contacts);
        let momentum = self.momentum(own, contacts);
        let thrust = character.thrust(context, body);
        let achieved = self.achieved(walk, own, contacts, constraints);
        let has = |bearing: Bearing| own.iter().any(|one| one.bearing == bearing);
        let mut acceleration = character.fall(context, body, rules.up);
        let weight = -acceleration.dot(rules.up);
        let only_jostles =
            own.iter().all(|one| one.bearing == Bearing::Neighbour || contacts[one.number as usize].with_wall);
        let has_grip = has(Bearing::Foot) && weight > 0.0 && !(only_jostles && has(Bearing::Neighbour));
        let lag = walk - achieved;
        if has(Bearing::Neighbour) {
            acceleration += lag / JOSTLE_TIME.max(context.seconds);
        } else if !has_grip {
            acceleration += lag * f64::min(thrust / lag.length().max(TINY), 1.0 / context.seconds);
        }
        if !has_grip && has(Bearing::Foot) && weight > 0.0 {
            // Without grip, its weight would have it slide down slopes.
            acceleration += rules.up * weight;
        }
        let is_skidding = character.stance.skid(rules.up).length() > rules.braking * context.seconds;
        let grip = if is_skidding || walk == Vector::ZERO { rules.braking } else { thrust };
        for one in own.iter().filter(|one| matches!(one.bearing, Bearing::Foot | Bearing::Step)) {
            let contact = &mut contacts[one.number as usize];
            let normal = one.normal::<D>(contact);
            // The walk takes it over whatever rises ahead.
            let closing = f64::max(2.0 * achieved.dot(normal) * context.seconds, 0.0) as f32;
            contact.points.iter_mut().take(contact.count.into()).for_each(|point| point.gap += closing);
            if one.bearing == Bearing::Foot {
                let slope = normal.across(rules.up).length();
                contact.friction =
                    if has_grip { ((grip / weight + slope) / -normal.dot(rules.up)) as f32 } else { 0.0 };
                contact.surface_velocity += narrow::<D>(walk) * one.sign;
            }
        }
        let approaches = |one: &Touching| {
            let other = self.walls.body(one.other);
            let closing = (momentum - other.velocity.linear).dot(one.normal::<D>(&contacts[one.number as usize]));
            one.bearing == Bearing::Neighbour || (other.is_mover() && one.bearing != Bearing::Foot && closing > 0.0)
        };
        let stands_firm = character.controller.immovable && own.iter().any(approaches);
        let yielding = if stands_firm { IMMOVABLE_YIELD } else { 1.0 };
        let velocity = momentum + if stands_firm && has(Bearing::Neighbour) { walk } else { achieved };
        let launch = Launch { velocity, acceleration: acceleration * yielding, yielding };
        (launch, Pressure { walk, achieved, before: momentum, has_grip, ..Pressure::default() })
    }

    /// Its walk along the ground, and off any head that it is on.
    fn walk(&self, own: &[Touching], contacts: &[Contact]) -> D::Vector {
        let up = self.rules.up;
        let Stance { walk, lean, ground, .. } = self.character.stance;
        let mut walk = walk + lean.across(up);
        let is_head = |one: &&Touching| {
            one.bearing == Bearing::Neighbour
                && self.rules.is_walkable(-one.normal::<D>(&contacts[one.number as usize]))
        };
        if let Some(head) = own.iter().find(is_head) {
            let offset = (self.body.centre_of_mass() - self.walls.body(head.other).centre_of_mass()).across(up);
            walk +=
                offset.unit().unwrap_or_else(|| D::perpendicular(up)) * (HEAD_SLIDE * self.context.tolerances.metre);
        }
        let mut feet = own.iter().filter(|one| one.bearing == Bearing::Foot).map(|one| &contacts[one.number as usize]);
        let is_on_wall =
            feet.any(|contact| contact.with_wall && ground.is_some_and(|ground| ground.body == contact.other));
        match ground.filter(|_| !self.character.controller.flying) {
            Some(_) if !is_on_wall => walk.across(up),
            Some(ground) => {
                walk.across(up) - up * (walk.across(up).dot(ground.normal) / up.dot(ground.normal).max(STEEPEST_LOOK))
            }
            None => walk,
        }
    }

    /// A wall underfoot carries it whatever the friction.
    fn momentum(&self, own: &[Touching], contacts: &[Contact]) -> D::Vector {
        let stance = &self.character.stance;
        let carrier = stance.ground.and_then(|ground| {
            let mut feet =
                own.iter().filter(|one| one.bearing == Bearing::Foot).map(|one| &contacts[one.number as usize]);
            let contact = feet.find(|contact| contact.with_wall && contact.other == ground.body)?;
            let belt = widen::<D>(contact.surface_velocity).across(ground.normal);
            Some(wall_velocity(self.walls, contact.other_slot, ground.point, 0.0) + belt)
        });
        carrier.map_or(stance.momentum, |velocity| velocity + stance.skid(self.rules.up))
    }

    /// The part of its walk that it has at once. Towards what resists, it keeps its last speed, and must work for more.
    fn achieved(
        &self,
        mut walk: D::Vector,
        own: &[Touching],
        contacts: &[Contact],
        constraints: &mut Vec<Constraint<D::Vector>>,
    ) -> D::Vector {
        let Self { context, body, character, .. } = *self;
        let by_hand = character.stance.moved.unwrap_or(Vector::ZERO) / context.tick_seconds();
        let last = body.velocity.linear + by_hand - character.stance.momentum;
        let push = character.thrust(context, body) * context.seconds * body.inertia.mass;
        constraints.clear();
        for one in own {
            let contact = &contacts[one.number as usize];
            let normal = one.normal::<D>(contact);
            let is_heavy = || self.walls.body(one.other).inertia.mass > LITTER * body.inertia.mass;
            let speed = match one.bearing {
                Bearing::Neighbour if contact.touching => last.dot(normal),
                Bearing::Body if push == 0.0 => 0.0,
                // It has kept pace with what it pressed on. That is more exact than its own last mean.
                Bearing::Body if contact.last_load() > 0.0 && is_heavy() => {
                    let other = self.walls.body(one.other);
                    let point = if one.sign > 0.0 { body } else { other }.centre_of_mass() + contact.load_arm::<D>();
                    let velocity =
                        other.velocity.linear + D::swing(other.velocity.angular, point - other.centre_of_mass());
                    (velocity - character.stance.momentum).dot(normal).max(0.0)
                }
                Bearing::Body if f64::from(contact.last_load()) > LITTER * push || is_heavy() => {
                    last.dot(normal).max(0.0)
                }
                _ => continue,
            };
            constraints.push(at_most(normal, speed));
        }
        // So it does on a leash, which would else be jerked anew in every step.
        constraints.extend(walk.unit().filter(|_| body.is_tied).map(|ahead| at_most(ahead, last.dot(ahead).max(0.0))));
        let wanted = walk;
        let is_sound =
            project(constraints, &mut walk) == 0.0 && (walk - wanted).length() <= wanted.length() + last.length();
        if is_sound { walk } else { last }
    }
}
