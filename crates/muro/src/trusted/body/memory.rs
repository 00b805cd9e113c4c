//! What a step remembers of a body for the next one.

use crate::base::Twist;
use muro_geometry::Dim;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Memory<D: Dim> {
    /// The contacts that it owns, in the world's list.
    pub contacts: Range<u32>,
    /// How its centre of mass moved and turned.
    pub moved: Twist<D>,
    /// Seconds for which it has been at or near rest. Its trend counts only while this is above zero.
    pub resting: f64,
    /// The island with which it sleeps.
    pub island: Option<u32>,
    /// It may be touching a wall. Otherwise only its sweep looks for walls.
    pub near_walls: bool,
    /// It was touching another dynamic body.
    pub crowded: bool,
    /// The game has changed it, so nothing that was worked out for its contacts holds.
    pub edited: bool,
    /// It may be deeper than its skin in a wall, by force or by a hook's leave.
    pub overlaps_wall: bool,
    /// It bore a load from another mover.
    pub loaded: bool,
    /// How its island was solved.
    pub firmness: Firmness,
}

/// How an island is solved: softly, with 1, 2 or 4 times the least substeps, or rigidly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Firmness(u8);

impl Firmness {
    pub const COUNT: usize = 4;
    pub const FIRMEST_SOFT: Self = Self(2);
    pub const RIGID: Self = Self(3);
    pub const SOFT: [Self; 3] = [Self(0), Self(1), Self::FIRMEST_SOFT];
    pub const ALL: [Self; Self::COUNT] = [Self(0), Self(1), Self::FIRMEST_SOFT, Self::RIGID];

    /// Its place in [`Self::ALL`].
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Of the substeps, for a soft one.
    pub fn multiple(self) -> u32 {
        1 << self.0
    }
}

/// What a body has done since it came near rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Trend<D: Dim> {
    /// Seconds for which it has been slow enough to sleep.
    pub still: f64,
    /// How far it is from where it began to linger, and the seconds since.
    pub shift: D::Vector,
    pub lingering: f64,
    /// The way in which it has lately been accelerating.
    pub direction: D::Vector,
    /// For how long it has kept to that direction.
    pub seconds: f64,
}
