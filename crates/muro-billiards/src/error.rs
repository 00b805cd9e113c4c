//! Why an input was refused.

/// Why a table, a set of balls or a shot was refused. Balls are named by their index.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is not finite or is outside its range.
    #[error("{name} is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The field or argument.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least value allowed.
        min: f64,
        /// The greatest value allowed.
        max: f64,
    },
    /// The cushions do not enclose a table.
    #[error("the table's outline {reason}")]
    BadOutline {
        /// What is wrong with it.
        reason: &'static str,
    },
    /// A ball's position, velocity, spin or orientation is unusable.
    #[error("ball {ball} {reason}")]
    BadBall {
        /// The ball.
        ball: usize,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// Two balls overlap by more than a nanometre.
    #[error("balls {first} and {second} overlap by {depth:.3e} m")]
    BallsOverlap {
        /// The ball with the lower index.
        first: usize,
        /// The other ball.
        second: usize,
        /// In metres.
        depth: f64,
    },
    /// A ball's centre is outside the cushions.
    #[error("ball {ball} is off the table")]
    OffTable {
        /// The ball.
        ball: usize,
    },
    /// A ball overlaps a cushion by more than a nanometre.
    #[error("ball {ball} is {depth:.3e} m into a cushion")]
    InCushion {
        /// The ball.
        ball: usize,
        /// In metres.
        depth: f64,
    },
    /// A ball that is not marked as potted has its centre over a pocket.
    #[error("ball {ball} is in pocket {pocket}")]
    InPocket {
        /// The ball.
        ball: usize,
        /// The index in [`Table::pockets`](crate::Table::pockets).
        pocket: usize,
    },
    /// The ball to strike does not exist or is potted.
    #[error("the ball to strike is not on the table")]
    NoBallToStrike,
    /// A strike's direction is zero or not finite.
    #[error("the strike's direction must be finite and not zero")]
    NoDirection,
    /// The balls still move after 100,000 seconds or a million events.
    #[error("the balls still move after {seconds:.0} s and {events} events: add friction or set a time limit")]
    NeverRests {
        /// How long the shot had run.
        seconds: f64,
        /// How many events it had.
        events: usize,
    },
}

/// Refuses a value outside `min..=max`, which includes NaN.
pub(crate) fn check_range(name: &'static str, value: f64, min: f64, max: f64) -> Result<(), Error> {
    if (min..=max).contains(&value) { Ok(()) } else { Err(Error::OutOfRange { name, value, min, max }) }
}
