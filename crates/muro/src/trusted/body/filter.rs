//! The one answer to "do these two bodies meet?". No other code compares layers, or asks [`Hooks::meets`].

use std::sync::Arc;

use muro_geometry::Dim;

use super::Body;
use super::hooks::Hooks;
use crate::base::{BodyId, JointId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layers {
    pub own: u64,
    pub collides_with: u64,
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
}

impl PairKey {
    /// Whether the two meet, unless a hook or a joint says otherwise. This is for checks outside a step, where there are no hooks,
    /// and for what is kept from step to step, while their answers may change.
    #[inline(always)]
    pub fn may_meet(self, other: Self) -> bool {
        self.layers.own & other.layers.collides_with != 0
            && other.layers.own & self.layers.collides_with != 0
            && (self.group == 0 || self.group != other.group)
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
            && !(self.is_tied && other.is_tied && are_spared(bodies()))
            && (!self.asks_hooks(other) || ask_hooks(hooks, bodies()))
    }

    /// A key that may meet whatever either of the two may.
    pub fn union(self, other: Self) -> Self {
        let own = self.layers.own | other.layers.own;
        let collides_with = self.layers.collides_with | other.layers.collides_with;
        Self { layers: Layers { own, collides_with }, hooks: self.hooks || other.hooks, is_tied: false, group: 0 }
    }
}

/// Whether a joint keeps the two from meeting. A level may have very many, so the shorter list is searched.
fn are_spared<D: Dim>([a, b]: [&Body<D>; 2]) -> bool {
    let (own, other) = if a.ties().len() <= b.ties().len() { (a, b) } else { (b, a) };
    own.ties().iter().any(|tie| tie.spares && tie.other == other.id)
}

/// A wall comes second, and otherwise the higher id, so that a pair gets one answer whoever asks.
fn ask_hooks<D: Dim>(hooks: &dyn Hooks<D>, [a, b]: [&Body<D>; 2]) -> bool {
    let order = |body: &Body<D>| (!body.is_mover(), body.id);
    if order(a) < order(b) { hooks.meets(a, b) } else { hooks.meets(b, a) }
}

impl<D: Dim> Body<D> {
    #[inline(always)]
    pub(crate) fn pair_key(&self) -> PairKey {
        PairKey { layers: self.layers, group: self.group, hooks: self.hooks, is_tied: self.is_tied }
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
        self.pair_key().may_meet(other.pair_key()) && !(self.is_tied && other.is_tied && are_spared([self, other]))
    }

    /// Whether it meets `other` in this step.
    #[inline(always)]
    pub(crate) fn meets(&self, other: &Self, hooks: &dyn Hooks<D>) -> bool {
        self.pair_key().meets(other.pair_key(), hooks, || [self, other])
    }
}
