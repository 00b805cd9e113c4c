//! A break of eight-ball at 8 m/s, until all 16 balls rest.

use crate::race::{Evidence, MURO, Results, Setup, Stopwatch, Work};
use anyhow::{Result, ensure};
use muro_billiards::{DVec2, Game, Physics, Simulator, Strike};

const RACKS: u64 = 100;

pub fn run(setup: &Setup) -> Result<Results> {
    setup.race("a break", 1, &[(MURO, &muro)])
}

fn muro(watch: &mut Stopwatch) -> Work {
    let (simulator, mut events) = (Simulator::new(Game::EightBall.table(), Physics::pool())?, 0);
    for seed in 0..RACKS {
        let mut balls = simulator.rack(Game::EightBall, 1e-4, seed)?;
        balls[0] = simulator.strike(balls[0], Strike::new(8.0, DVec2::Y))?;
        let shot = watch.time(|| simulator.simulate(&balls))?;
        ensure!(shot.is_finished() && shot.first_hit(0).is_some(), "rack {seed} was missed, or did not come to rest");
        events += shot.events().len();
    }
    Ok(vec![Evidence::shown("events", (events as f64 / RACKS as f64).round())])
}
