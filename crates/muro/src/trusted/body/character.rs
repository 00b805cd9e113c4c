//! What a character carries with it, and what it is to the bodies that it touches.

use super::Body;
use super::controller::Controller;
use crate::base::tolerance::{HARDEST_PUSH, PUSH_AT_PACE, TINY, YIELDING};
use crate::base::{BodyId, StepContext};
use muro_geometry::{Dim, Vector};

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground<D: Dim> {
    /// The body underfoot.
    pub body: BodyId,
    /// Its part, triangle, segment or tile.
    pub part: u64,
    /// Where the two touch.
    pub point: D::Vector,
    /// The ground's unit normal. On the edge of a step it is the up direction.
    pub normal: D::Vector,
    /// The ground's velocity under the character.
    pub velocity: D::Vector,
}

/// Something that a character ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterHit<D: Dim> {
    /// The body that it hit.
    pub body: BodyId,
    /// That body's part, triangle, segment or tile.
    pub part: u64,
    /// Where they touch.
    pub point: D::Vector,
    /// The unit normal of the surface, towards the character.
    pub normal: D::Vector,
}

/// What a character carries from one step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stance<D: Dim> {
    /// The velocity that the game wants.
    pub walk: D::Vector,
    /// The velocity that it has besides: from falling, jumping, or the ground that it is on or has left.
    pub momentum: D::Vector,
    pub ground: Option<Ground<D>>,
    pub wall: Option<D::Vector>,
    pub on_ceiling: bool,
    /// It is falling through one-way surfaces, until it is in none's skin.
    pub dropping: bool,
    /// The game has given it momentum, which the ground takes away by braking and not at once.
    pub knocked: bool,
}

impl<D: Dim> Stance<D> {
    /// How fast a knock is taking it over its ground.
    pub fn skid(&self, up: D::Vector) -> D::Vector {
        let ground = self.ground.filter(|_| self.knocked);
        ground.map_or(Vector::ZERO, |ground| (self.momentum - ground.velocity).across(up))
    }

    /// Takes up to `speed` off its skid.
    pub fn brake(&mut self, up: D::Vector, speed: f64) {
        if let Some(ground) = self.ground.filter(|_| self.knocked) {
            let skid = self.skid(up);
            self.knocked = skid.length() > speed;
            self.momentum = ground.velocity + skid * if self.knocked { 1.0 - speed / skid.length() } else { 0.0 };
        }
    }
}

/// The state of a character, from [`Body::character`](crate::Body::character).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character<D: Dim> {
    pub(crate) controller: Controller<D>,
    pub(crate) stance: Stance<D>,
}

impl<D: Dim> Character<D> {
    pub(crate) fn new(controller: Controller<D>, momentum: D::Vector) -> Self {
        Self { controller, stance: Stance { momentum, knocked: momentum != Vector::ZERO, ..Stance::default() } }
    }

    pub(crate) fn knock(&mut self, momentum: D::Vector) {
        if momentum != self.stance.momentum {
            self.stance = Stance { momentum, ground: None, knocked: true, ..self.stance };
        }
    }

    /// How it walks.
    pub fn controller(&self) -> Controller<D> {
        self.controller
    }

    /// The velocity that it is trying to walk at.
    pub fn walk(&self) -> D::Vector {
        self.stance.walk
    }

    /// The velocity that it has besides its walk: from falling, jumping, a knock, or the ground that it is on or has
    /// left. [`World::set_velocity`](crate::World::set_velocity) sets it.
    pub fn free_velocity(&self) -> D::Vector {
        self.stance.momentum
    }

    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.stance.ground.is_some()
    }

    /// What it stands on.
    pub fn ground(&self) -> Option<Ground<D>> {
        self.stance.ground
    }

    /// The normal of a wall that it touches: a surface that is neither ground nor ceiling.
    pub fn wall_normal(&self) -> Option<D::Vector> {
        self.stance.wall
    }

    /// Whether it touched a ceiling in its last move.
    pub fn is_on_ceiling(&self) -> bool {
        self.stance.on_ceiling
    }

    pub(crate) fn can_stand_on(&self, context: &StepContext<D>, normal: D::Vector) -> bool {
        self.controller.rules(context).is_walkable(normal)
    }

    /// Whether it is stronger than the friction that holds a body in place.
    pub(crate) fn can_push(&self, context: &StepContext<D>, own: &Body<D>, other: &Body<D>) -> bool {
        let earth = context.tolerances.gravity();
        let grip =
            other.material.friction * (context.gravity * other.gravity_scale).length() + other.drag.ground * earth;
        other.inertia.mass * grip < self.controller.strength * own.inertia.mass * earth
    }

    /// How many times more easily it yields than its mass would, when it walks at `speed` into a body. It can keep up
    /// no more than its own strength.
    pub(crate) fn give(&self, context: &StepContext<D>, speed: f64) -> f64 {
        let gain = self.controller.strength * context.tolerances.gravity() * context.seconds;
        (speed / gain.max(TINY)).clamp(YIELDING[0], YIELDING[1])
    }
}

/// The velocity that a body's ground gives it, if it is a character that stands on anything but `other`.
pub(crate) fn carried<D: Dim>(body: &Body<D>, other: &Body<D>) -> D::Vector {
    let ground = body.character.as_ref().and_then(|own| own.stance.ground);
    ground.filter(|ground| ground.body != other.id).map_or(Vector::ZERO, |ground| ground.velocity)
}

/// What a character is to the solver at one contact.
pub(crate) struct Solid<D: Dim> {
    pub velocity: D::Vector,
    pub acceleration: D::Vector,
    pub inverse_mass: f64,
}

/// A character at a contact with `other`, which lies in the direction `towards`. It is a wall that goes along with its
/// ground, or else it pushes with a force that fades as the body reaches its pace.
///
/// `None` if the solver is to leave the pair alone. As a wall, a character would pin down what it stands on.
pub(crate) fn as_solid<D: Dim>(
    context: &StepContext<D>,
    body: &Body<D>,
    other: &Body<D>,
    towards: D::Vector,
) -> Option<Solid<D>> {
    let character = body.character.as_ref().filter(|_| other.character.is_none())?;
    let rules = character.controller.rules(context);
    let stance = &character.stance;
    let level = body.feet(&body.pose, rules.up) + body.collider.skin;
    let below = rules.up != Vector::ZERO && other.top(&other.pose, rules.up) <= level;
    if below || rules.is_walkable(-towards) || stance.ground.is_some_and(|ground| ground.body == other.id) {
        return None;
    }
    let idle = carried(body, other);
    let speed = stance.walk.dot(towards);
    if speed <= context.tolerances.least_bounce() || !character.can_push(context, body, other) {
        return Some(Solid { velocity: idle, acceleration: Vector::ZERO, inverse_mass: 0.0 });
    }
    let pace = (other.velocity.linear - idle).dot(towards).clamp(0.0, speed);
    // A body that gives way is not being squeezed against a wall, and may have a heavy row to push in its turn.
    let most = HARDEST_PUSH * (1.0 + PUSH_AT_PACE * pace / speed) * other.inertia.mass * context.tolerances.gravity();
    Some(Solid {
        velocity: idle + towards * pace,
        acceleration: towards * ((speed - pace) / context.seconds),
        inverse_mass: f64::max(
            character.give(context, speed) / body.inertia.mass,
            (speed - pace) / (most * context.seconds),
        ),
    })
}
