//! Hitboxes and hurtboxes.

use crate::{Collider, Dim};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use muro::Role;

/// A hitbox, which deals [`Hit`](crate::Hit)s, or a hurtbox, which takes them. It blocks nothing.
///
/// Put it on a body or on any descendant, such as a bone. In each tick it sweeps from where its entity was to where
/// it is, so a blade skips no target between two poses. A hitbox hits each body once in a swing, and never its own.
/// With no [`RigidBody`](crate::RigidBody) on or above it, it is a body of its own.
///
/// Its origin sweeps in a straight line while it turns, so a fast swing is truest with the origin at the joint.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, type_path = false)]
#[require(Transform)]
#[must_use]
pub struct Hitbox<D: Dim> {
    /// Whether it is switched on. A tick that finds it switched back on begins a new swing.
    pub active: bool,
    /// Boxes of one team never meet. A box without a team meets those of any.
    pub team: Option<u32>,
    pub(crate) shape: Collider<D>,
    #[entities]
    pub(crate) rules: Rules,
    pub(crate) swing: u32,
}

/// What the engine cannot change in a box that it has.
#[derive(Clone, Copy, Debug, PartialEq, MapEntities, Reflect)]
#[reflect(opaque, Clone, Debug, PartialEq, no_auto_register)]
pub(crate) struct Rules {
    pub role: Role,
    #[entities]
    pub owner: Option<Entity>,
    pub clashes: bool,
    pub stops_on_clash: bool,
    pub blocked_by: u64,
}

impl<D: Dim> Hitbox<D> {
    /// A hitbox of a convex shape or a compound, switched on.
    pub fn hit(shape: Collider<D>) -> Self {
        Self::new(Role::Hit, shape)
    }

    /// A hurtbox of a convex shape or a compound, switched on.
    pub fn hurt(shape: Collider<D>) -> Self {
        Self::new(Role::Hurt, shape)
    }

    fn new(role: Role, shape: Collider<D>) -> Self {
        let rules = Rules { role, owner: None, clashes: false, stops_on_clash: false, blocked_by: 0 };
        Self { active: true, team: None, shape, rules, swing: 0 }
    }

    /// Begins a new swing: it may hit every target again, even if it was blocked or parried.
    pub fn rearm(&mut self) {
        self.swing = self.swing.wrapping_add(1);
    }

    /// Whether it starts switched on.
    pub fn with_active(self, active: bool) -> Self {
        Self { active, ..self }
    }

    /// Its team.
    pub fn with_team(self, team: u32) -> Self {
        Self { team: Some(team), ..self }
    }

    /// Counts it as another body's, such as an arrow's as the archer's. Boxes of one owner never meet.
    pub fn with_owner(self, owner: Entity) -> Self {
        Self { rules: Rules { owner: Some(owner), ..self.rules }, ..self }
    }

    /// Whether a hitbox meets other hitboxes that clash, and reports [`Clash`](crate::Clash).
    pub fn with_clashes(self, clashes: bool) -> Self {
        Self { rules: Rules { clashes, ..self.rules }, ..self }
    }

    /// Whether a hitbox clashes, and a clash ends its swing.
    pub fn with_stop_on_clash(self, stops_on_clash: bool) -> Self {
        Self { rules: Rules { stops_on_clash, ..self.rules }, ..self }
    }

    /// The layers whose walls end a hitbox's swing, and report [`Blocked`](crate::Blocked): none by default.
    pub fn with_blocked_by(self, blocked_by: u64) -> Self {
        Self { rules: Rules { blocked_by, ..self.rules }, ..self }
    }
}
