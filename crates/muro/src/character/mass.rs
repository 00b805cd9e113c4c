//! A character among loose bodies. It enters the solver as a body that cannot turn, and the result becomes part of its walk.
//!
//! Its feet are belts that run at the speed of its walk, and grip with its strength. So its weight and its push go into what it
//! stands on. Where it has no ground, it is pushed on by that force instead.

use std::ops::Range;

use muro_geometry::{Dim, Vector};

use super::company::{Bump, BumpRole};
use super::treading::{Tread, is_litter, is_low, tread};
use crate::base::tolerance::{
    BEARING, HEAD_SLIDE, IMMOVABLE_YIELD, JOSTLE_TIME, LITTER, STEEPEST_LOOK, STILL_BEARING, TINY, UPRIGHT,
};
use crate::base::{Constraint, StepContext, project, slice};
use crate::body::{Body, BodyKind, Character, Coast, Ground, Stance, WalkRules};
use crate::contact::{Contact, Contacts, Launch, Plans, narrow, wall_velocity, widen};
use crate::guard::{StepView, Walls};

/// One of a character's contacts, from its own side.
#[derive(Clone, Copy, Debug)]
struct Touching {
    rank: u32,
    number: u32,
    /// The other body's slot.
    other: u32,
    /// 1 if the character owns the contact, and otherwise −1.
    sign: f32,
    bearing: Bearing,
}

/// What a contact is to a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bearing {
    /// Something to stand on.
    Foot,
    /// A body that it is about to step onto. That may push it, but is not pushed by its walk.
    Step,
    Wall,
    Body,
    /// Another character that jostles.
    Neighbour,
}

/// What the solver has done to a character.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pressure<D: Dim> {
    /// Its walk as the solver took it, the part of that which it had at once, and its momentum before and after.
    walk: D::Vector,
    achieved: D::Vector,
    before: D::Vector,
    pub(super) momentum: D::Vector,
    /// A velocity for this step alone, from jostling and from overlaps that are parted.
    pub(super) drift: D::Vector,
    /// The step's forces are in that momentum. Otherwise no body has pressed on it, and it walks as if alone.
    pub(super) is_pressed: bool,
    /// The solver has done its braking.
    pub(super) has_grip: bool,
    /// It stands on a loose body, whose velocity only the solver can give it.
    pub(super) rides: bool,
    pub(super) loses_ground: bool,
    /// A joint is raising it.
    pub(super) is_hoisted: bool,
    bumps: Range<u32>,
}

/// A character that has been solved together with joints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker<D: Dim> {
    pub rank: u32,
    pub course: Coast<D>,
    /// The impulse of its own joints.
    pub pull: D::Vector,
}

/// The characters that the solver moves in a step.
#[derive(Debug, Default)]
pub(crate) struct Pressures<D: Dim> {
    /// In order of rank.
    touching: Vec<Touching>,
    /// By rank.
    list: Vec<Pressure<D>>,
    bumps: Vec<Bump<D>>,
    constraints: Vec<Constraint<D::Vector>>,
}

/// The demand that a velocity go no faster than `speed` along `direction`.
fn at_most<V: Vector>(direction: V, speed: f64) -> Constraint<V> {
    Constraint::new(-direction, -direction, -speed)
}

impl<D: Dim> Pressures<D> {
    pub(super) fn of(&self, rank: usize) -> Option<(&Pressure<D>, &[Bump<D>])> {
        self.list.get(rank).map(|own| (own, slice(&self.bumps, &own.bumps)))
    }

    /// The bodies that press on a character.
    pub(super) fn bumps(&self, rank: usize) -> &[Bump<D>] {
        self.of(rank).map_or(&[], |(_, bumps)| bumps)
    }

    /// Readies the contacts of the characters that the solver is to move, and gives each its launch.
    #[inline(never)]
    pub fn brace(&mut self, view: StepView<D>, plans: &mut Plans<D>, contacts: &mut Contacts) {
        self.list.clear();
        self.touching.clear();
        if contacts.joined.is_empty() || !plans.list.iter().any(|plan| plan.is_character && plan.crowded) {
            return;
        }
        self.list_contacts(plans, contacts);
        self.list.resize(plans.list.len(), Pressure::default());
        plans.launches.resize(plans.list.len(), Launch::default());
        let walls = view.walls();
        let mut rest = &mut self.touching[..];
        for (rank, plan) in plans.list.iter().enumerate().filter(|(_, plan)| plan.is_character && plan.crowded) {
            let count = rest.iter().take_while(|one| one.rank as usize == rank).count();
            let own;
            (own, rest) = rest.split_at_mut(count);
            let body = view.body(plan.slot);
            let Some(character) = &body.character else { continue };
            let rules = character.controller.rules(view.context);
            let bracing = Bracing { walls: &walls, context: view.context, body, character, rules };
            own.iter_mut().for_each(|one| one.bearing = bracing.classify(one, &mut contacts.list[one.number as usize]));
            (plans.launches[rank], self.list[rank]) = bracing.launch(own, &mut contacts.list, &mut self.constraints);
        }
    }

    fn list_contacts(&mut self, plans: &Plans<D>, contacts: &Contacts) {
        for (plan, rank) in plans.list.iter().zip(0..).filter(|(plan, _)| plan.crowded) {
            for number in contacts.range(rank as usize) {
                let other = contacts.list[number as usize].other_slot;
                let theirs = plans.rank(other);
                if theirs.is_some_and(|theirs| plan.blocks(&plans.list[theirs])) {
                    continue;
                }
                let own = Touching { rank, number, other, sign: 1.0, bearing: Bearing::Wall };
                self.touching.extend(plan.is_character.then_some(own));
                let theirs = theirs.filter(|&theirs| plans.list[theirs].is_character);
                self.touching.extend(theirs.map(|rank| Touching {
                    rank: rank as u32,
                    other: plan.slot,
                    sign: -1.0,
                    ..own
                }));
            }
        }
        self.touching.sort_unstable_by_key(|one| u64::from(one.rank) << 32 | u64::from(one.number));
    }

    /// Turns what the solver has proposed for each character into its momentum and the planes that hold it.
    #[inline(never)]
    pub fn take_results(
        &mut self,
        view: StepView<D>,
        plans: &Plans<D>,
        contacts: &Contacts,
        proposals: &[Option<Coast<D>>],
        walkers: &[Walker<D>],
    ) {
        self.bumps.clear();
        let mut rest = &self.touching[..];
        for (rank, pressure) in self.list.iter_mut().enumerate() {
            let plan = &plans.list[rank];
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|one| one.rank as usize == rank).count());
            let body = view.body(plan.slot);
            let Some(character) = body.character().filter(|_| plan.is_character && plan.crowded) else { continue };
            let first = self.bumps.len() as u32;
            let walker =
                walkers.binary_search_by_key(&(rank as u32), |walker| walker.rank).ok().map(|index| walkers[index]);
            let course = walker.map(|walker| walker.course).or(proposals
                .get(rank)
                .copied()
                .flatten()
                .filter(|_| !plan.squeezed));
            let pull = walker.map_or(Vector::ZERO, |walker| walker.pull);
            let outcome =
                Solved { view, body, character, rules: character.controller.rules(view.context), own, contacts, pull };
            outcome.apply(course, pressure, &mut self.bumps, &mut self.constraints);
            pressure.bumps = first..self.bumps.len() as u32;
        }
    }
}

impl Touching {
    /// From the character to the other body.
    fn normal<D: Dim>(&self, contact: &Contact) -> D::Vector {
        widen::<D>(contact.normal * self.sign)
    }
}

/// A character before the solve.
struct Bracing<'a, 'w, D: Dim> {
    walls: &'a Walls<'w, D>,
    context: &'a StepContext<D>,
    body: &'a Body<D>,
    character: &'a Character<D>,
    rules: WalkRules<D>,
}

impl<D: Dim> Bracing<'_, '_, D> {
    /// Also takes the friction from its sides, and turns the normals that are to act level or upright.
    fn classify(&self, one: &Touching, contact: &mut Contact) -> Bearing {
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
            let is_here =
                |ground: Ground<D>| (ground.body, ground.part, ground.normal) == (other.id, contact.parts[1], rules.up);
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

    fn launch(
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

/// A character after the solve.
struct Solved<'a, D: Dim> {
    view: StepView<'a, D>,
    body: &'a Body<D>,
    character: &'a Character<D>,
    rules: WalkRules<D>,
    own: &'a [Touching],
    contacts: &'a Contacts,
    pull: D::Vector,
}

impl<D: Dim> Solved<'_, D> {
    /// Its contacts, each with its normal and the speed that it has given.
    fn loads(&self) -> impl Iterator<Item = (&Touching, &Contact, D::Vector, f64)> {
        self.own.iter().map(|one| {
            let contact = &self.contacts.list[one.number as usize];
            (one, contact, one.normal::<D>(contact), f64::from(contact.total_normal_impulse) / self.body.inertia.mass)
        })
    }

    fn apply(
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
        let gentle = context.tolerances.least_bounce();
        let is_drawn = |course: &Coast<D>| {
            self.pull != Vector::ZERO || (body.is_tied && (course.mean - course.end).linear.length() > gentle)
        };
        let course = course.filter(|course| is_drawn(course) || self.loads().any(|(_, contact, ..)| presses(contact)));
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
                constraints.extend(holds.then(|| at_most(normal, gained.dot(normal).max(0.0))));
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
        let back = if character.stance.ground.is_some() { self.pull.across(up) } else { self.pull };
        constraints.extend((-back).unit().map(|along| at_most(along, gained.dot(along).max(0.0))));
        project(constraints, &mut walked);
        let is_trodden = |one: &Touching| {
            matches!(one.bearing, Bearing::Foot | Bearing::Step) && is_litter(body, view.body(one.other))
        };
        let only_treads = self.pull == Vector::ZERO
            && self.loads().all(|(one, contact, _, load)| load == 0.0 || contact.with_wall || is_trodden(one))
            && self.own.iter().any(is_trodden);
        pressure.rides &= !only_treads;
        pressure.has_grip &= !only_treads;
        let change = if only_treads { up * (gained - walked).dot(up) } else { gained - walked };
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
        pressure.drift = change - kept + (course.mean - course.end).linear + sliding + (walked - unroped);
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
