//! The names by which a game knows things.

/// The name of a body. A world never hands out the same one twice, so a stale id is an error and not another body,
/// unless the game chooses that id again or [restores](crate::World::restore) an earlier state.
///
/// Wherever order matters, it goes by id. Worlds with the same bodies under the same ids give the same bits, in
/// whatever order those were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u64);

impl std::fmt::Display for BodyId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The name of a hitbox or a hurtbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HitboxId {
    /// The body that carries it.
    pub body: BodyId,
    /// A body's boxes are numbered from 0 as they are added, and no number is used twice.
    pub number: u32,
}

impl std::fmt::Display for HitboxId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} of body {}", self.number, self.body)
    }
}

/// The name of a joint. As with a [`BodyId`], a world never hands out the same one twice, and order goes by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId(pub u64);

impl std::fmt::Display for JointId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The name of one of a body's shapes: its own, or a [`Collider`](crate::Collider).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderId {
    /// The body that carries it.
    pub body: BodyId,
    /// The body's own shape has 0. Its colliders are numbered from 1 as they are added, and no number is used twice.
    pub number: u32,
}

/// The body's own shape.
impl From<BodyId> for ColliderId {
    fn from(body: BodyId) -> Self {
        Self { body, number: 0 }
    }
}

impl std::fmt::Display for ColliderId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} of body {}", self.number, self.body)
    }
}
