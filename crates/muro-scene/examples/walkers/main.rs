//! Lets characters loose in levels, and counts those that cross a wall or get stuck. It fails if any does.
//!
//! ```sh
//! cargo run --release -p muro-scene --example walkers -- [--seed N] [--crowded] LEVEL[:SCALE] ...
//! ```
//!
//! A 3D level is in metres after scaling. In a 2D map, a tile of the first grid is a metre tall, or else 32 pixels. With
//! `--crowded` the walkers meet each other, in mobs and among loose props.

mod herd;
mod judge;

use herd::{Herd, Tally};
use muro::{d2, d3};
use muro_levels::{Level, Loader};
use std::error::Error;
use std::process::ExitCode;

const USAGE: &str = "usage: walkers [--seed N] [--crowded] LEVEL[:SCALE] ...";

fn main() -> ExitCode {
    let mut levels: Vec<String> = std::env::args().skip(1).collect();
    let seed = match levels.iter().position(|argument| argument == "--seed") {
        Some(place) => levels.drain(place..levels.len().min(place + 2)).nth(1).and_then(|seed| seed.parse().ok()),
        None => Some(1),
    };
    let is_crowded = levels.extract_if(.., |argument| argument == "--crowded").count() > 0;
    let Some(seed) = seed.filter(|_| !levels.is_empty()) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    let mut status = 0;
    println!("walkers      ticks        km  crossed  sunk  stuck  hemmed  stalls  level");
    for level in &levels {
        match walk(level, seed, is_crowded) {
            Ok(Tally { walkers, ticks, metres, crossed, sunk, stuck, hemmed, stalls }) => {
                let km = metres / 1000.0;
                println!(
                    "{walkers:7} {ticks:10} {km:9.1} {crossed:8} {sunk:5} {stuck:6} {hemmed:7} {stalls:7}  {level}"
                );
                status = status.max(u8::from(crossed + sunk + stuck > 0));
            }
            Err(error) => {
                eprintln!("error: {error}");
                status = 2;
            }
        }
    }
    ExitCode::from(status)
}

fn walk(argument: &str, seed: u64, is_crowded: bool) -> Result<Tally, Box<dyn Error>> {
    let scaled = argument.rsplit_once(':').and_then(|(path, scale)| Some((path, scale.parse().ok()?)));
    let (path, scale) = scaled.unwrap_or((argument, 1.0));
    let tally = match Loader::new().scale(scale).load(path)? {
        Level::Model(model) => {
            let mut world = d3::World::new();
            world.add(d3::BodyDef::fixed(model.shape()?))?;
            Herd::new(world, judge::triangles_of_model(&model), seed, is_crowded)?.run()?
        }
        Level::Map(map) => {
            let grid = map.layers().iter().find_map(|layer| layer.grid.as_ref());
            let metre = grid.map_or(32.0 * scale, |grid| grid.cell_size().y);
            let mut world = d2::World::with_settings(d2::Settings::new().units_per_metre(metre))?;
            for collider in map.colliders()? {
                let wall = d2::BodyDef::fixed(collider.shape).at(collider.position);
                world.add(collider.one_way.into_iter().fold(wall, d2::BodyDef::one_way))?;
            }
            Herd::new(world, judge::triangles_of_map(&map), seed, is_crowded)?.run()?
        }
    };
    if tally.walkers == 0 { Err(format!("{path} has no floor with room to stand").into()) } else { Ok(tally) }
}
