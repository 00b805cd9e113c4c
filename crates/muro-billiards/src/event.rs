//! What happens during a shot.

use crate::ball::Phase;

/// Something that happens at one moment of a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Seconds since the shot began.
    pub time: f64,
    /// The ball it happens to. Of two balls, the one that moves faster towards the other.
    pub ball: usize,
    /// What happens.
    pub kind: EventKind,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// The ball hits another.
    #[non_exhaustive]
    BallHit {
        /// The ball that is hit.
        other: usize,
        /// The closing speed in metres a second, which suits the loudness of a sound.
        speed: f64,
    },
    /// The ball hits a cushion or a jaw.
    #[non_exhaustive]
    CushionHit {
        /// The edge of the table's outline, which runs from the corner of this index to the next. For a jaw, the
        /// edge that begins at it.
        cushion: usize,
        /// Whether it hit a corner that juts into the table, rather than a straight edge.
        jaw: bool,
        /// The closing speed in metres a second.
        speed: f64,
    },
    /// The ball drops.
    #[non_exhaustive]
    Potted {
        /// The index in [`Table::pockets`](crate::Table::pockets).
        pocket: usize,
    },
    /// The cloth has brought the ball into this phase.
    PhaseChange(Phase),
    /// The ball is wedged with no room to rebound. It loses its motion towards what it hit, or all its motion if it
    /// is wedged again straight away.
    Jammed,
}
