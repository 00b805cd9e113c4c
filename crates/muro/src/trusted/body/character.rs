//! What a character carries with it, and what it is to the bodies that it touches.

use muro_geometry::{Dim, Vector};

use super::Body;
use super::controller::Controller;
use crate::base::{BodyId, ColliderId, StepContext, Twist};

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground<D: Dim> {
    /// The body underfoot.
    pub body: BodyId,
    /// Which of its shapes.
    pub collider: ColliderId,
    /// That shape's part, triangle, segment or tile.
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
    /// Which of that body's shapes.
    pub collider: ColliderId,
    /// That shape's part, triangle, segment or tile.
    pub part: u64,
    /// Where they touch.
    pub point: D::Vector,
    /// The unit normal of the surface, towards the character.
    pub normal: D::Vector,
}

impl<D: Dim> CharacterHit<D> {
    /// A hit on a part of a body's solid.
    pub(crate) fn on(body: &Body<D>, part: u64, point: D::Vector, normal: D::Vector) -> Self {
        let (collider, part) = body.name_part(part);
        Self { body: body.id, collider, part, point, normal }
    }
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
    /// It has been given momentum, which the ground takes away by braking and not at once.
    pub knocked: bool,
    /// Only dynamic bodies have given that, and not the game. It then wears off even where there is no ground.
    pub shoved: bool,
    /// The angular velocity that the game wants.
    pub spin: D::Angular,
    /// How far the game has moved it by hand since the last step, if at all.
    pub moved: Option<D::Vector>,
    /// The velocity at which it was moved by hand into a body that it is to push.
    pub lean: D::Vector,
}

impl<D: Dim> Stance<D> {
    /// How fast a knock is taking it over its ground.
    pub fn skid(&self, up: D::Vector) -> D::Vector {
        let ground = self.ground.filter(|_| self.knocked);
        ground.map_or(Vector::ZERO, |ground| (self.momentum - ground.velocity).across(up))
    }

    /// Adds what a dynamic body has done to its momentum.
    pub fn shove(&mut self, change: D::Vector) {
        if change != Vector::ZERO {
            self.shoved |= !self.knocked;
            self.knocked = true;
            self.momentum += change;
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
    pub(crate) fn new(controller: Controller<D>, velocity: Twist<D>) -> Self {
        let Twist { linear: momentum, angular: spin } = velocity;
        Self { controller, stance: Stance { momentum, spin, knocked: momentum != Vector::ZERO, ..Stance::default() } }
    }

    pub(crate) fn knock(&mut self, momentum: D::Vector) {
        if momentum != self.stance.momentum {
            self.stance = Stance { momentum, ground: None, knocked: true, shoved: false, ..self.stance };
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

    /// The angular velocity that it is trying to turn at.
    pub fn spin(&self) -> D::Angular {
        self.stance.spin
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

    /// All that the game has asked of it for the next tick, and its momentum.
    pub(crate) fn whole_velocity(&self, tick_rate: f64) -> D::Vector {
        self.stance.momentum + self.stance.walk + self.stance.moved.unwrap_or(Vector::ZERO) * tick_rate
    }

    pub(crate) fn can_stand_on(&self, context: &StepContext<D>, normal: D::Vector) -> bool {
        self.controller.rules(context).is_walkable(normal)
    }

    /// The greatest acceleration that its push could give its own mass.
    pub(crate) fn thrust(&self, context: &StepContext<D>, own: &Body<D>) -> f64 {
        self.controller.strength * context.heaviest_gravity().max((context.gravity * own.gravity_scale).length())
    }

    /// Its acceleration off the ground, from gravity and forces.
    #[inline]
    pub(crate) fn fall(&self, context: &StepContext<D>, own: &Body<D>, up: D::Vector) -> D::Vector {
        let fall = own.acceleration(if self.controller.flying { Vector::ZERO } else { context.gravity }).linear;
        self.controller.max_fall_speed.map_or(fall, |most| {
            let allowed = f64::max(most + self.stance.momentum.dot(up), 0.0) / context.seconds;
            fall + up * f64::max(-fall.dot(up) - allowed, 0.0)
        })
    }
}

impl<D: Dim> Body<D> {
    #[inline(always)]
    pub(crate) fn jostles(&self) -> bool {
        self.character.as_ref().is_some_and(|own| own.controller.jostles)
    }

    /// Whether the two are characters that only block each other. The solver leaves such a pair alone.
    #[inline(always)]
    pub(crate) fn blocks(&self, other: &Self) -> bool {
        self.character.is_some() && other.character.is_some() && !(self.jostles() && other.jostles())
    }

    /// Whether it is a character that stands still, and so lets what it touches sleep.
    pub(crate) fn is_idle(&self, context: &StepContext<D>) -> bool {
        self.character.as_ref().is_some_and(|own| {
            let Stance { walk, momentum, spin, lean, dropping, .. } = own.stance;
            let speed = momentum.length().max(self.velocity.linear.length());
            let has_orders = walk != Vector::ZERO || lean != Vector::ZERO || spin != Vector::ZERO || dropping;
            speed < context.tolerances.sleep_speed(false) && !has_orders && self.applied_acceleration == Twist::ZERO
        })
    }
}

/// The velocity that a body's ground gives it, if it is a character that stands on anything but `other`.
pub(crate) fn carried<D: Dim>(body: &Body<D>, other: &Body<D>) -> D::Vector {
    let ground = body.character.as_ref().and_then(|own| own.stance.ground);
    ground.filter(|ground| ground.body != other.id).map_or(Vector::ZERO, |ground| ground.velocity)
}
