//! The one answer to "do these two bodies meet?". No other code compares layers, or asks [`Hooks::meets`].

use std::sync::Arc;

use muro_geometry::Dim;

use super::hooks::Hooks;
use super::{Body, Member};
use crate::base::{BodyId, JointId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layers {
    pub own: u64,
    pub collides_with: u64,
}

impl Layers {
    /// Whether each is on a layer that the other meets.
    #[inline(always)]
    pub fn meet(self, other: Self) -> bool {
        self.own & other.collides_with != 0 && other.own & self.collides_with != 0
    }

    /// Layers that meet whatever either of the two does.
    pub fn union(self, other: Self) -> Self {
        Self { own: self.own | other.own, collides_with: self.collides_with | other.collides_with }
    }
}

/// A joint, as one of its bodies knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tie {
    pub joint: JointId,
    /// The other body. For a grab it is this one.
    pub other: BodyId,
    pub other_slot: u32,
    /// The two do not meet.
    pub spares: bool,
}

/// What the filter reads of a body before it asks the game. It is small, so that loops over many pairs can keep it
/// at hand and need not fetch the bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PairKey {
    layers: Layers,
    group: u32,
    hooks: bool,
    is_tied: bool,
    ignores: bool,
}

impl PairKey {
    /// Whether the two meet, unless a hook or a joint says otherwise. This is for checks outside a step, where there are no hooks,
    /// and for what is kept from step to step, while their answers may change.
    #[inline(always)]
    pub fn may_meet(self, other: Self) -> bool {
        self.layers.meet(other.layers) && (self.group == 0 || self.group != other.group)
    }

    /// Whether the game's hooks have a say in the pair.
    #[inline(always)]
    pub fn asks_hooks(self, other: Self) -> bool {
        self.hooks || other.hooks
    }

    /// Whether the two meet in this step. `bodies` is called only if hooks or joints have a say.
    #[inline(always)]
    pub fn meets<'a, D: Dim>(self, other: Self, hooks: &dyn Hooks<D>, bodies: impl Fn() -> [&'a Body<D>; 2]) -> bool {
        self.may_meet(other)
            && !(self.may_be_spared(other) && are_spared(bodies()))
            && (!self.asks_hooks(other) || ask_hooks(hooks, bodies()))
    }

    /// Whether a joint, or a body's list of those that it ignores, may keep the two from meeting.
    #[inline(always)]
    fn may_be_spared(self, other: Self) -> bool {
        (self.is_tied & other.is_tied) | self.ignores | other.ignores
    }

    /// A key that may meet whatever either of the two may.
    pub fn union(self, other: Self) -> Self {
        Self { layers: self.layers.union(other.layers), hooks: self.hooks || other.hooks, ..Self::default() }
    }
}

/// Whether one does. A level may have very many joints, so the shorter list is searched.
fn are_spared<D: Dim>([a, b]: [&Body<D>; 2]) -> bool {
    let (own, other) = if a.ties().len() <= b.ties().len() { (a, b) } else { (b, a) };
    let ignores = |one: &Body<D>, id: BodyId| one.ignored().binary_search(&id).is_ok();
    ignores(a, b.id) || ignores(b, a.id) || own.ties().iter().any(|tie| tie.spares && tie.other == other.id)
}

/// For two bodies that meet, whether these parts of their solids do. Colliders have layers of their own.
#[inline(always)]
pub(crate) fn parts_meet<D: Dim>([a, b]: [&Body<D>; 2], parts: [u64; 2]) -> bool {
    (a.colliders.is_none() && b.colliders.is_none()) || a.locate(parts[0]).0.blocks(&b.locate(parts[1]).0)
}

impl<D: Dim> Member<'_, D> {
    /// Whether the two are solid to each other, if their bodies meet.
    pub fn blocks(&self, other: &Self) -> bool {
        !(self.sensor || other.sensor) && self.layers.meet(other.layers)
    }
}

/// A wall comes second, and otherwise the higher id, so that a pair gets one answer whoever asks.
fn ask_hooks<D: Dim>(hooks: &dyn Hooks<D>, [a, b]: [&Body<D>; 2]) -> bool {
    let order = |body: &Body<D>| (!body.is_mover(), body.id);
    if order(a) < order(b) { hooks.meets(a, b) } else { hooks.meets(b, a) }
}

impl<D: Dim> Body<D> {
    #[inline(always)]
    pub(crate) fn pair_key(&self) -> PairKey {
        PairKey {
            layers: self.layers,
            group: self.group,
            hooks: self.hooks,
            is_tied: self.is_tied,
            ignores: self.ignores,
        }
    }

    #[inline(always)]
    pub(crate) fn ties(&self) -> &[Tie] {
        self.ties.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Replaces what it knows of a joint.
    pub(crate) fn set_tie(&mut self, joint: JointId, tie: Option<Tie>) {
        let ties = Arc::make_mut(self.ties.get_or_insert_default());
        let place = ties.partition_point(|old| old.joint < joint);
        let is_known = ties.get(place).is_some_and(|old| old.joint == joint);
        ties.splice(place..place + usize::from(is_known), tie);
        self.is_tied = !ties.is_empty();
    }

    /// Whether the two meet, unless a hook says otherwise.
    #[inline(always)]
    pub(crate) fn may_meet(&self, other: &Self) -> bool {
        self.may_meet_as(other, [self.layers, other.layers])
    }

    /// The same for two of their members, which have these layers.
    #[inline(always)]
    pub(crate) fn may_meet_as(&self, other: &Self, layers: [Layers; 2]) -> bool {
        let own = PairKey { layers: layers[0], ..self.pair_key() };
        let theirs = PairKey { layers: layers[1], ..other.pair_key() };
        own.may_meet(theirs) && !(own.may_be_spared(theirs) && are_spared([self, other]))
    }

    /// For a wall that a mover meets, whether some part of that mover may meet this part.
    #[inline(always)]
    pub(crate) fn is_solid_at(&self, part: u64, mover: &Self) -> bool {
        let is_solid = |member: Member<D>| !member.sensor && member.layers.meet(mover.layers);
        self.colliders.is_none() || is_solid(self.locate(part).0)
    }

    pub(crate) fn set_ignored(&mut self, mut bodies: Vec<BodyId>) {
        bodies.sort_unstable();
        bodies.dedup();
        self.ignores = !bodies.is_empty();
        self.ignored = self.ignores.then(|| Arc::new(bodies));
    }

    /// Whether it meets `other` in this step.
    #[inline(always)]
    pub(crate) fn meets(&self, other: &Self, hooks: &dyn Hooks<D>) -> bool {
        self.pair_key().meets(other.pair_key(), hooks, || [self, other])
    }
}
