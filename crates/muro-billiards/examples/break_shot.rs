//! Plays eight-ball breaks, and prints how long one takes to simulate.
//!
//! `cargo run --release -p muro-billiards --example break_shot`

use std::time::Instant;

use muro_billiards::{DVec2, Error, Game, Simulator, Strike};

fn main() -> Result<(), Error> {
    let game = Game::EightBall;
    let simulator = Simulator::new(game.table(), game.physics())?;
    for gap in [0.0, 1e-6, 1e-4] {
        let (mut times, mut events) = (Vec::new(), Vec::new());
        for seed in 0..1001 {
            let mut balls = simulator.rack(game, gap, seed)?;
            let aim = DVec2::new((seed as f64 - 500.0) * 2e-5, 1.0);
            balls[0] = simulator.strike(balls[0], Strike::new(8.0, aim))?;
            let start = Instant::now();
            let shot = simulator.simulate(&balls)?;
            times.push(start.elapsed());
            events.push(shot.events().len());
        }
        times.sort_unstable();
        events.sort_unstable();
        println!(
            "gap {gap:e} m: median {:.0?}, 99th percentile {:.0?}, {} events",
            times[500], times[990], events[500]
        );
    }
    Ok(())
}
