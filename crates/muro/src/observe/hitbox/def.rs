//! The description of a hitbox before it is attached.

use super::animation::{Animation, Keyframe, Timeline};
use super::{Attached, HitRules, Role};
use crate::base::{BodyId, Error, HitboxId};
use muro_geometry::{Dim, Pose, Shape};

/// The description of a hitbox or a hurtbox, for [`World::add_hitbox`](crate::World::add_hitbox), which checks it.
///
/// ```
/// use muro::d2::{Animation, BodyDef, BodyKind, EventKind, HitboxDef, Keyframe, Shape, World};
///
/// let mut world = World::new();
/// let knight = world.add(BodyDef::shapeless(BodyKind::Kinematic))?;
/// let dummy = world.add(BodyDef::shapeless(BodyKind::Static).at([1.2, 0.0]))?;
/// let slash = Animation::new([Keyframe::new(0.0).rotation(-1.0), Keyframe::new(0.01).rotation(1.0)])?;
/// let blade = Shape::capsule_between([0.0, 0.0], [1.5, 0.0], 0.02)?;
/// world.add_hitbox(knight, HitboxDef::hit(blade).animation(slash))?;
/// world.add_hitbox(dummy, HitboxDef::hurt(Shape::ball(0.05)?))?;
/// world.step();
/// assert!(matches!(world.events()[0].kind, EventKind::Hit { .. }));
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct HitboxDef<D: Dim> {
    shape: Shape<D>,
    rules: HitRules,
    timeline: Timeline<D>,
    active: bool,
    user_data: u64,
}

impl<D: Dim> HitboxDef<D> {
    /// A box of a convex shape or a compound, at its body's origin and active.
    pub fn new(role: Role, shape: Shape<D>) -> Self {
        let rules = HitRules { role, team: None, owner: None, clashes: false, stops_on_clash: false, blocked_by: 0 };
        Self { shape, rules, timeline: Timeline::Posed([Keyframe::new(0.0); 2]), active: true, user_data: 0 }
    }

    /// A hitbox, which deals hits.
    pub fn hit(shape: Shape<D>) -> Self {
        Self::new(Role::Hit, shape)
    }

    /// A hurtbox, which takes them.
    pub fn hurt(shape: Shape<D>) -> Self {
        Self::new(Role::Hurt, shape)
    }

    /// Where it is in its body's frame, in place of an animation.
    pub fn pose(self, pose: impl Into<Pose<D>>) -> Self {
        Self { timeline: Timeline::Posed([Keyframe::new(0.0).pose(pose); 2]), ..self }
    }

    /// An animation that starts when the box is attached, in place of a pose.
    pub fn animation(self, animation: Animation<D>) -> Self {
        Self { timeline: Timeline::Played(animation), ..self }
    }

    /// Whether it is switched on; see [`World::set_hitbox_active`](crate::World::set_hitbox_active).
    pub fn active(self, active: bool) -> Self {
        Self { active, ..self }
    }

    /// Boxes of one team never meet. A box without a team meets those of any.
    pub fn team(self, team: u32) -> Self {
        Self { rules: HitRules { team: Some(team), ..self.rules }, ..self }
    }

    /// Counts it as another body's, such as an arrow's as the archer's. Boxes of one owner never meet.
    pub fn owner(self, owner: BodyId) -> Self {
        Self { rules: HitRules { owner: Some(owner), ..self.rules }, ..self }
    }

    /// Whether a hitbox meets other hitboxes that clash, and reports [`Clash`](crate::EventKind::Clash).
    pub fn clashes(self, clashes: bool) -> Self {
        Self { rules: HitRules { clashes, ..self.rules }, ..self }
    }

    /// Whether a clash ends its swing, so that a parried blade hits nothing later in the same tick. It implies
    /// [`clashes`](Self::clashes).
    pub fn stops_on_clash(self, stops_on_clash: bool) -> Self {
        Self { rules: HitRules { stops_on_clash, ..self.rules }, ..self }
    }

    /// The layers whose walls block a hitbox: none by default. Touching such a wall ends its swing and reports
    /// [`Blocked`](crate::EventKind::Blocked), and it hits nothing that one hides from the middle of its body.
    pub fn blocked_by(self, layers: u64) -> Self {
        Self { rules: HitRules { blocked_by: layers, ..self.rules }, ..self }
    }

    /// A number for the game's own use.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    pub(crate) fn build(self, id: HitboxId, started: u64) -> Result<Attached<D>, Error> {
        let Self { shape, mut rules, timeline, active, user_data } = self;
        rules.clashes |= rules.stops_on_clash;
        if shape.parts().is_empty() {
            return Err(Error::HITBOX_NOT_CONVEX);
        }
        if rules.role == Role::Hurt && (rules.clashes || rules.blocked_by != 0) {
            return Err(Error::HURTBOX_WITH_HIT_RULES);
        }
        let timeline = match timeline {
            Timeline::Posed([key, _]) => Timeline::Posed([key.checked()?; 2]),
            played => played,
        };
        Ok(Attached { id, shape, rules, timeline, started, head_start: 0.0, active, user_data })
    }
}
