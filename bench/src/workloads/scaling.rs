//! Scenes repeated ten times side by side, against one of each.

use super::bullets::Bullets;
use super::{characters, pile};
use crate::load::Load;
use crate::race::{Entry, Evidence, Results, Setup, Stopwatch, Work};
use anyhow::Result;

pub fn run(setup: &Setup) -> Result<Results> {
    let scene = Bullets::new(&setup.level, false)?;
    let bullets = |load, watch: &mut Stopwatch| scene.muro(load, watch);
    let bullets = compare(setup, 3, ["Muro, bullets × 10", "Muro, bullets"], &bullets)?;
    let scene = pile::scene();
    let pile = |load, watch: &mut Stopwatch| pile::muro(&scene, load, watch);
    let pile = compare(setup, 1, ["Muro, pile × 10", "Muro, pile"], &pile)?;
    let scene = characters::Scene::new(&setup.level)?;
    let characters = |load, watch: &mut Stopwatch| characters::muro(&scene, load, watch);
    let characters = compare(setup, 3, ["Muro, characters × 10", "Muro, characters"], &characters)?;
    Results::join("a tick", [bullets, pile, characters])
}

/// Worlds this large are slow to run, so they get at most `rounds`.
fn compare(
    setup: &Setup,
    rounds: usize,
    names: [&'static str; 2],
    run: &dyn Fn(Load, &mut Stopwatch) -> Work,
) -> Result<Results> {
    let with = |copies, watch: &mut Stopwatch| {
        let mut work = Ok(Vec::new());
        let peak = allocation_counter::measure(|| work = run(Load { copies, ..Load::PLAIN }, watch)).bytes_max;
        let mut evidence = work?;
        evidence.insert(0, Evidence::shown("peak MB", peak as f64 / 1e6));
        Ok(evidence)
    };
    let entries: [Entry; 2] = [(names[0], &|watch| with(10, watch)), (names[1], &|watch| with(1, watch))];
    let mut results = setup.race_for(rounds.min(setup.rounds.unwrap_or(rounds)), "a tick", 1, &entries)?;
    if let [ten, one] = &mut results.finishes[..] {
        let memory = ten.evidence[0].value / one.evidence[0].value;
        ten.evidence.extend([
            Evidence::shown("times the time", ten.seconds / one.seconds),
            Evidence::shown("times the memory", memory),
        ]);
    }
    Ok(results)
}
