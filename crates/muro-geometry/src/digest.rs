//! A fast 64-bit hash of exact bits, the same on every platform. It finds accidents, not forgeries.
//!
//! Snapshot files name their level by this hash, so the mixing here must never change.

use crate::{Dim, Pose, Rotation, Vector};

/// 2⁶⁴ over the golden ratio, which is odd.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// A hash in the making. Every step can be undone, so two inputs that differ in one word never collide.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Digest(u64);

impl Digest {
    pub const NEW: Self = Self(GOLDEN);

    #[inline(always)]
    pub fn word(self, word: u64) -> Self {
        let product = (self.0 ^ word).wrapping_mul(GOLDEN);
        Self(product ^ product >> 29)
    }

    #[inline(always)]
    pub fn number(self, number: f64) -> Self {
        self.word(number.to_bits())
    }

    #[inline(always)]
    pub fn vector<V: Vector>(self, vector: V) -> Self {
        (0..V::LEN).fold(self, |digest, axis| digest.number(vector.at(axis)))
    }

    #[inline]
    pub fn vectors<V: Vector>(self, vectors: &[V]) -> Self {
        vectors.iter().fold(self.word(vectors.len() as u64), |digest, &vector| digest.vector(vector))
    }

    #[inline(always)]
    pub fn optional<V: Vector>(self, vector: Option<V>) -> Self {
        vector.map_or(self.word(0), |vector| self.word(1).vector(vector))
    }

    #[inline(always)]
    pub fn flags<const COUNT: usize>(self, flags: [bool; COUNT]) -> Self {
        self.word(flags.into_iter().fold(0, |bits, flag| bits << 1 | u64::from(flag)))
    }

    #[inline(always)]
    pub fn pose<D: Dim>(self, pose: &Pose<D>) -> Self {
        pose.rotation.to_numbers().into_iter().fold(self.vector(pose.position), Self::number)
    }

    /// Takes in the members of a set, in any order.
    #[inline]
    pub fn set(self, members: impl IntoIterator<Item = Self>) -> Self {
        self.word(members.into_iter().fold(0, |sum, member| sum.wrapping_add(member.finish())))
    }

    /// The hash, mixed well enough that sums of them make a hash of a set.
    #[inline(always)]
    pub fn finish(self) -> u64 {
        self.word(1).word(2).0
    }
}
