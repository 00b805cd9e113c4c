//! What a game tells a character, and what it learns back.

use crate::{Convert, Dim, RigidBody};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use muro::{Controller, Response};

/// Makes an entity a character: it walks, climbs steps, rides platforms and pushes crates, and gravity acts on it.
///
/// Lengths that are given are in the world's units; the defaults are in metres.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, type_path = false)]
#[require(RigidBody = RigidBody::Character, CharacterState<D>)]
#[must_use]
pub struct CharacterController<D: Dim> {
    /// The velocity that it tries to walk at, until the game sets another.
    pub walk: D::Vec,
    pub(crate) settings: Tuning<D>,
    pub(crate) jump: Option<f32>,
    pub(crate) drop_through: bool,
}

/// The engine's settings, which reflection cannot look into.
#[derive(Clone, Copy, Debug, Default, Reflect)]
#[reflect(opaque, Clone, Debug, type_path = false)]
pub(crate) struct Tuning<D: Dim>(pub Controller<D>);

impl<D: Dim> CharacterController<D> {
    /// Sends it upward at `speed` in the next tick. It works in the air too, so that the game decides about double
    /// jumps and late ones: see [`CharacterState::is_grounded`].
    pub fn jump(&mut self, speed: f32) {
        self.jump = Some(speed);
    }

    /// Lets it fall through the one-way surface that it stands on.
    pub fn drop_through(&mut self) {
        self.drop_through = true;
    }

    /// The velocity that it walks at from the start.
    pub fn with_walk(self, walk: D::Vec) -> Self {
        Self { walk, ..self }
    }

    /// Which way is up: against gravity by default. With zero there is no ground, and every surface is a wall.
    pub fn with_up(self, up: D::Vec) -> Self {
        Self { settings: Tuning(self.settings.0.up(up.to_engine())), ..self }
    }

    /// The steepest ground that it can stand on and walk up, in radians: 45° by default.
    pub fn with_max_slope(self, radians: f32) -> Self {
        Self { settings: Tuning(self.settings.0.max_slope(radians.into())), ..self }
    }

    /// The highest step that it climbs without a jump: 0.3 m by default.
    pub fn with_step_height(self, height: f32) -> Self {
        Self { settings: Tuning(self.settings.0.step_height(height.into())), ..self }
    }

    /// How far it reaches down to stay on the ground: 0.3 m by default.
    pub fn with_snap(self, distance: f32) -> Self {
        Self { settings: Tuning(self.settings.0.snap(distance.into())), ..self }
    }

    /// How hard it pushes dynamic bodies, as a multiple of its own weight on Earth: 1 by default.
    pub fn with_strength(self, strength: f32) -> Self {
        Self { settings: Tuning(self.settings.0.strength(strength.into())), ..self }
    }

    /// How much speed a knock loses in each second on the ground: 20 m/s by default.
    pub fn with_braking(self, deceleration: f32) -> Self {
        Self { settings: Tuning(self.settings.0.braking(deceleration.into())), ..self }
    }

    /// The speed beyond which gravity does not make it fall. There is none by default.
    pub fn with_max_fall_speed(self, speed: f32) -> Self {
        Self { settings: Tuning(self.settings.0.max_fall_speed(speed.into())), ..self }
    }

    /// How much speed a knock loses in each second off the ground: none by default. A fall is not slowed.
    pub fn with_air_braking(self, deceleration: f32) -> Self {
        Self { settings: Tuning(self.settings.0.air_braking(deceleration.into())), ..self }
    }

    /// How far it may be moved aside in the air, to get past a corner or onto a ledge: zero by default.
    pub fn with_corner_correction(self, distance: f32) -> Self {
        Self { settings: Tuning(self.settings.0.corner_correction(distance.into())), ..self }
    }

    /// Whether it pushes and is pushed by other characters that jostle. By default it does not.
    pub fn with_jostling(self, jostles: bool) -> Self {
        Self { settings: Tuning(self.settings.0.jostles(jostles)), ..self }
    }

    /// Whether no dynamic body and no other character can move it. By default they can.
    pub fn with_immovable(self, immovable: bool) -> Self {
        Self { settings: Tuning(self.settings.0.immovable(immovable)), ..self }
    }

    /// Whether its walk also goes up and down and gravity does not act on it, for ladders, swimming and flying.
    pub fn with_flying(self, flying: bool) -> Self {
        Self { settings: Tuning(self.settings.0.flying(flying)), ..self }
    }

    /// Whether it pushes the dynamic bodies that block the engine's [`move_character`](muro::World::move_character).
    pub fn with_pushing_by_hand(self, pushes: bool) -> Self {
        Self { settings: Tuning(self.settings.0.pushes_by_hand(pushes)), ..self }
    }

    /// What it does about walls: it slides by default.
    pub fn with_response(self, response: Response<D>) -> Self {
        Self { settings: Tuning(self.settings.0.response(response)), ..self }
    }
}

/// What a character touched in the last tick. The plugin writes it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, type_path = false)]
#[non_exhaustive]
pub struct CharacterState<D: Dim> {
    /// What it stands on.
    #[entities]
    pub ground: Option<Ground<D>>,
    /// The normal of a wall that it touches: a surface that is neither ground nor ceiling.
    pub wall_normal: Option<D::Vec>,
    /// Whether it touched a ceiling.
    pub on_ceiling: bool,
}

impl<D: Dim> CharacterState<D> {
    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq, MapEntities, Reflect)]
#[reflect(Clone, type_path = false)]
#[non_exhaustive]
pub struct Ground<D: Dim> {
    /// The body underfoot.
    #[entities]
    pub entity: Entity,
    /// The entity of its collider: the body or one of its descendants.
    #[entities]
    pub collider: Entity,
    /// The part, triangle, segment or tile of that shape.
    pub part: u64,
    /// Where the two touch.
    pub point: D::Vec,
    /// The ground's unit normal.
    pub normal: D::Vec,
    /// The ground's velocity under the character.
    pub velocity: D::Vec,
}
