//! The way in: checks the input and runs shots.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::ball::Ball;
use crate::engine::Engine;
use crate::error::{Error, check_range};
use crate::game::Game;
use crate::physics::Physics;
use crate::shot::Shot;
use crate::strike::Strike;
use crate::table::Table;
use crate::tolerance::{MAX_SPEED, MAX_TIME, TOUCH};

/// A table and its physics. It holds no balls, so one simulator serves any number of shots and threads.
#[derive(Clone, Debug)]
pub struct Simulator {
    table: Table,
    physics: Physics,
    time_limit: Option<f64>,
}

impl Simulator {
    /// Fails if a constant is out of its range.
    pub fn new(table: Table, physics: Physics) -> Result<Self, Error> {
        physics.check()?;
        Ok(Self { table, physics, time_limit: None })
    }

    /// Cuts every shot short after this many seconds. A table without friction needs it.
    pub fn with_time_limit(self, seconds: f64) -> Result<Self, Error> {
        check_range("time_limit", seconds, 0.0, MAX_TIME)?;
        Ok(Self { time_limit: Some(seconds), ..self })
    }

    /// The table.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The physics.
    pub fn physics(&self) -> &Physics {
        &self.physics
    }

    /// A game's opening position on this table, in the order of [`Game::ball_names`].
    ///
    /// Neighbours in the rack are `gap` metres apart on average, and `seed` varies each gap as a real rack does. A gap
    /// of zero gives a perfect frozen rack. Fails if the rack does not fit.
    pub fn rack(&self, game: Game, gap: f64, seed: u64) -> Result<Vec<Ball>, Error> {
        check_range("gap", gap, 0.0, self.physics.radius)?;
        let balls = game.rack(&self.table, self.physics.radius, gap, seed);
        self.check(&balls)?;
        Ok(balls)
    }

    /// The ball just after the cue has hit it. Any motion it had is replaced.
    pub fn strike(&self, ball: Ball, strike: Strike) -> Result<Ball, Error> {
        strike.apply(ball, &self.physics)
    }

    /// Checks that balls could start a shot: on the cloth, not overlapping, and with usable numbers. Touching is
    /// fine. Every shot does this first; call it yourself to test a place for the ball in hand.
    pub fn check(&self, balls: &[Ball]) -> Result<(), Error> {
        let radius = self.physics.radius;
        for (index, ball) in balls.iter().enumerate() {
            if let Some(reason) = fault(ball, radius) {
                return Err(Error::BadBall { ball: index, reason });
            }
            if ball.potted {
                continue;
            }
            self.table.check_place(index, ball.position, radius)?;
            for (first, other) in balls[..index].iter().enumerate().filter(|(_, other)| !other.potted) {
                let depth = 2.0 * radius - ball.position.distance(other.position);
                if depth > TOUCH {
                    return Err(Error::BallsOverlap { first, second: index, depth });
                }
            }
        }
        Ok(())
    }

    /// Runs a shot until every ball rests.
    pub fn simulate(&self, balls: &[Ball]) -> Result<Shot, Error> {
        self.preview(balls, usize::MAX)
    }

    /// Runs a shot only until just after its first `impacts` impacts or pots, for an aiming guide. Impacts that spread
    /// through touching balls count as one.
    ///
    /// It is exactly the beginning of what [`Simulator::simulate`] gives. With one impact, [`Shot::path`] is the line
    /// of aim, and [`Shot::final_balls`] has the ghost ball and the velocities with which the balls part.
    pub fn preview(&self, balls: &[Ball], impacts: usize) -> Result<Shot, Error> {
        self.check(balls)?;
        Engine::new(&self.table, &self.physics, balls, self.time_limit).run(balls, impacts)
    }

    /// Plays each strike on the ball `cue` from the same position, and gives what `judge` makes of each shot, in the
    /// order of `strikes`.
    ///
    /// It uses up to `threads` threads, counting the caller's, and the results are the same for any number. Where
    /// threads cannot be started, as on the web, the caller's does all the work.
    pub fn try_strikes<T: Send>(
        &self,
        balls: &[Ball],
        cue: usize,
        strikes: &[Strike],
        threads: usize,
        judge: impl Fn(Shot) -> T + Sync,
    ) -> Vec<Result<T, Error>> {
        let play = |strike: Strike| {
            let mut balls = balls.to_vec();
            let ball = balls.get_mut(cue).ok_or(Error::NoBallToStrike)?;
            *ball = self.strike(*ball, strike)?;
            self.simulate(&balls).map(&judge)
        };
        // Shots differ widely in cost, so each thread takes the next one as it comes free.
        let next = AtomicUsize::new(0);
        let work = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            indices.map_while(|index| Some((index, play(*strikes.get(index)?)))).collect::<Vec<_>>()
        };
        let mut results = thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let workers: Vec<_> = (1..threads.min(strikes.len())).map_while(spawn).collect();
            let mut results = work();
            for worker in workers {
                results.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

fn fault(ball: &Ball, radius: f64) -> Option<&'static str> {
    if !(ball.position.is_finite() && ball.velocity.is_finite() && ball.spin.is_finite()) {
        Some("has a position, velocity or spin that is not finite")
    } else if ball.velocity.length().max(ball.spin.length() * radius) > MAX_SPEED {
        Some("moves or spins faster than 1000 m/s")
    } else if !ball.orientation.is_normalized() {
        Some("has an orientation that is not a unit quaternion")
    } else {
        None
    }
}
