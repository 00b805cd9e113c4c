//! Prints a workload's results, for a person or for a program.

use crate::race::{Finish, Results};
use crate::score::Score;

pub fn print_json(workload: &str, results: &Results) {
    let peer = results.fastest_peer();
    let line = serde_json::json!({
        "workload": workload,
        "muro_seconds": results.muro().filter(|_| results.is_timed()).map(|muro| muro.seconds),
        "peer": peer.map(|peer| peer.engine),
        "peer_seconds": peer.map(|peer| peer.seconds),
        "ratio": results.ratio(),
    });
    println!("{line}");
}

/// The times are geometric means over the scenes, in each of which the fastest peer counts.
pub fn print_score_json(workload: &str, score: &Score) {
    let line = serde_json::json!({
        "workload": workload,
        "muro_seconds": score.mean(|outcome| outcome.muro_seconds),
        "peer": "the fastest in each scene",
        "peer_seconds": score.mean(|outcome| outcome.peer_seconds),
        "ratio": score.mean(|outcome| outcome.ratio),
        "scenes": score.outcomes().len(),
        "worst_tick_ratio": score.mean(|outcome| outcome.worst_ratio),
        "slowest_scene": score.slowest().scene,
        "slowest_ratio": score.slowest().ratio,
    });
    println!("{line}");
}

pub fn print_score(workload: &str, score: &Score) {
    println!("{workload}, Muro's speed as a multiple of the fastest peer's");
    for outcome in score.outcomes() {
        let (ratio, worst) = (outcome.ratio, outcome.worst_ratio);
        println!("  {:<32} {ratio:5.2}× {:<7} worst tick {worst:5.2}×", outcome.scene, outcome.peer);
    }
    println!(
        "{} scenes: {:.2}× the fastest peer, worst ticks {:.2}×, least {:.2}× in {}",
        score.outcomes().len(),
        score.mean(|outcome| outcome.ratio),
        score.mean(|outcome| outcome.worst_ratio),
        score.slowest().ratio,
        score.slowest().scene,
    );
}

pub fn print_table(workload: &str, results: &Results) {
    if !results.is_timed() {
        return print_counts(workload, results);
    }
    let verdict = results.ratio().zip(results.fastest_peer());
    let verdict = verdict.map(|(ratio, peer)| format!(": Muro runs at {ratio:.2}× the speed of {}", peer.engine));
    println!("{workload}, time for {}{}", results.item, verdict.unwrap_or_default());
    for finish in &results.finishes {
        let worst = finish.worst_seconds.map(|worst| format!("  worst {:>10}", duration(worst))).unwrap_or_default();
        let evidence = finish.evidence.iter().map(|one| format!("{} {}", one.name, (one.value * 1e4).round() / 1e4));
        let evidence = evidence.collect::<Vec<_>>().join(", ");
        println!("  {:<26} {:>10}{worst}  {evidence}", finish.engine, duration(finish.seconds));
    }
}

/// A column for each engine.
fn print_counts(workload: &str, results: &Results) {
    let line = |name: &str, cell: &dyn Fn(&Finish) -> String| {
        let cell = |finish: &Finish| format!("  {:>1$}", cell(finish), finish.engine.len());
        println!("{name:<74}{}", results.finishes.iter().map(cell).collect::<String>());
    };
    line(workload, &|finish| finish.engine.into());
    for (index, evidence) in results.finishes[0].evidence.iter().enumerate() {
        let cell = |finish: &Finish| finish.evidence.get(index).map_or("–".into(), |own| own.value.to_string());
        line(&format!("  {}", evidence.name), &cell);
    }
}

fn duration(seconds: f64) -> String {
    if seconds < 1e-4 { format!("{:.3} µs", seconds * 1e6) } else { format!("{:.3} ms", seconds * 1e3) }
}
