//! Prints a workload's results, for a person or for a program.

use crate::race::{Finish, Results};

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
        line(&format!("  {}", evidence.name), &|finish| finish.evidence[index].value.to_string());
    }
}

fn duration(seconds: f64) -> String {
    if seconds < 1e-4 { format!("{:.3} µs", seconds * 1e6) } else { format!("{:.3} ms", seconds * 1e3) }
}
