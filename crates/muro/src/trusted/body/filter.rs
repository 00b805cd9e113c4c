//! The one answer to "do these two bodies meet?". No other code compares layers, or asks [`Hooks::meets`].

use super::Body;
use super::hooks::Hooks;
use muro_geometry::Dim;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layers {
    pub own: u64,
    pub collides_with: u64,
}

/// What the filter reads of a body before it asks the game. It is small, so that loops over many pairs can keep it
/// at hand and need not fetch the bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PairKey {
    layers: Layers,
    hooks: bool,
}

impl PairKey {
    /// Whether the two meet, unless a hook says otherwise. This is for checks outside a step, where there are no hooks,
    /// and for what is kept from step to step, while their answers may change.
    #[inline(always)]
    pub fn may_meet(self, other: Self) -> bool {
        self.layers.own & other.layers.collides_with != 0 && other.layers.own & self.layers.collides_with != 0
    }

    /// Whether the game's hooks have a say in the pair.
    #[inline(always)]
    pub fn asks_hooks(self, other: Self) -> bool {
        self.hooks || other.hooks
    }

    /// Whether the two meet in this step. `bodies` is called only if the hooks must be asked.
    #[inline(always)]
    pub fn meets<'a, D: Dim>(
        self,
        other: Self,
        hooks: &dyn Hooks<D>,
        bodies: impl FnOnce() -> [&'a Body<D>; 2],
    ) -> bool {
        self.may_meet(other) && (!self.asks_hooks(other) || ask_hooks(hooks, bodies()))
    }

    /// A key that may meet whatever either of the two may.
    pub fn union(self, other: Self) -> Self {
        let own = self.layers.own | other.layers.own;
        let collides_with = self.layers.collides_with | other.layers.collides_with;
        Self { layers: Layers { own, collides_with }, hooks: self.hooks || other.hooks }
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
        PairKey { layers: self.layers, hooks: self.hooks }
    }

    /// See [`PairKey::may_meet`].
    #[inline(always)]
    pub(crate) fn may_meet(&self, other: &Self) -> bool {
        self.pair_key().may_meet(other.pair_key())
    }

    /// Whether it meets `other` in this step.
    #[inline(always)]
    pub(crate) fn meets(&self, other: &Self, hooks: &dyn Hooks<D>) -> bool {
        self.pair_key().meets(other.pair_key(), hooks, || [self, other])
    }
}
