//! Plays random shots and breaks, and checks each for overlap, energy gain and errors.
//!
//! `cargo run --release -p muro-billiards --example soak -- [SHOTS] [FIRST_SEED]`

mod referee;
mod shots;

use std::process::ExitCode;
use std::time::{Duration, Instant};

fn main() -> ExitCode {
    let number = |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse::<u32>());
    let (Ok(count @ 1..), Ok(first)) = (number(1, 100_000), number(2, 0)) else {
        eprintln!("usage: soak [SHOTS] [FIRST_SEED]");
        return ExitCode::from(2);
    };
    let (mut faults, mut jams, mut pots, mut events, mut simulating) = (0, 0, 0, Vec::new(), Duration::ZERO);
    for seed in (u64::from(first)..).take(count as usize) {
        let (simulator, balls) = shots::random_shot(seed);
        let start = Instant::now();
        let shot = simulator.simulate(&balls);
        simulating += start.elapsed();
        let verdict = shot.map_err(|error| error.to_string()).and_then(|shot| {
            if referee::jammed(&shot) {
                jams += 1;
                println!("seed {seed}: a ball was wedged");
            }
            pots += shot.potted().count();
            events.push((shot.events().len(), seed));
            referee::judge(&simulator, &balls, &shot)
        });
        if let Err(fault) = verdict {
            faults += 1;
            println!("seed {seed}: {fault}");
        }
    }
    println!("{count} shots: {faults} faults, {jams} with a jam, {pots} balls potted");
    events.sort_unstable();
    if let Some((most, seed)) = events.last() {
        println!("events a shot: median {}, most {most} (seed {seed})", events[events.len() / 2].0);
    }
    println!("simulation: {:.0?} a shot on average", simulating / count);
    ExitCode::from(u8::from(faults > 0))
}
