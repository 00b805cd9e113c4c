//! The bullets and the pile on two threads, against one.

use super::bullets::Bullets;
use super::pile;
use crate::load::Load;
use crate::race::{Evidence, Results, Setup, Stopwatch, Work};
use anyhow::{Result, ensure};

pub fn run(setup: &Setup) -> Result<Results> {
    let scene = Bullets::new(&setup.level, false)?;
    let bullets = |load, watch: &mut Stopwatch| scene.muro(load, watch);
    let bullets = compare(setup, ["Muro, bullets, 2 threads", "Muro, bullets, 1 thread"], &bullets)?;
    let scene = pile::scene();
    let pile = |load, watch: &mut Stopwatch| pile::muro(&scene, load, watch);
    let pile = compare(setup, ["Muro, pile, 2 threads", "Muro, pile, 1 thread"], &pile)?;
    Results::join("a tick", [bullets, pile])
}

fn compare(setup: &Setup, names: [&'static str; 2], run: &dyn Fn(Load, &mut Stopwatch) -> Work) -> Result<Results> {
    let on = |threads, watch: &mut Stopwatch| {
        watch.by_wall_clock = true;
        run(Load { threads, ..Load::PLAIN }, watch)
    };
    let mut results =
        setup.race("a tick", 1, &[(names[0], &|watch| on(2, watch)), (names[1], &|watch| on(1, watch))])?;
    if let [two, one] = &mut results.finishes[..] {
        let is_same = two.evidence.iter().zip(&one.evidence).all(|(a, b)| a.value == b.value);
        ensure!(is_same, "{} and {} ended differently", two.engine, one.engine);
        two.evidence.push(Evidence::shown("speed-up", one.seconds / two.seconds));
    }
    Ok(results)
}
