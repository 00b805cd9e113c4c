//! The table of the README, in Markdown.

use super::contests::CONTESTS;
use super::figures::{Figures, Row};
use super::markdown::{NONE, duration, heading, line, times};

/// Each workload, what it does, and what its time is for.
const HEADLINES: [(&str, &str, &str); 6] = [
    ("bullets", "10,000 bullets in a shipped level", " a tick"),
    ("capsule-cast-long", "A 20 m capsule cast there", ""),
    ("characters", "A walking character there", " a tick"),
    ("boxes-on-level", "400 boxes dropped there", " a tick"),
    ("pile-3d", "A pile of 5,000 boxes and balls", " a tick"),
    ("pyramid-2d", "A 2D pyramid of 5,050 boxes", " a tick"),
];

pub fn table(figures: &Figures) -> String {
    let mut text = heading(&["Work", "Muro", "Times as fast"]);
    for (workload, work, unit) in HEADLINES {
        text.extend(figures.rows_of(workload).next().map(|row| headline(work, row, unit)));
    }
    let score = figures.score();
    if let Some(score) = &score {
        let work = format!("{} ordinary scenes of stacks, heaps and machines, geometric mean", score.outcomes().len());
        let time = duration(Some(score.mean(|outcome| outcome.muro_seconds))) + " a tick";
        text += &line(&[work, time, verdict(score.mean(|outcome| outcome.ratio), "the fastest in each")]);
    }
    let contests = CONTESTS.iter().map(|contest| contest.workload);
    let workloads = contests.chain(score.iter().map(|score| score.slowest().scene));
    let rows = workloads.flat_map(|workload| figures.rows_of(workload)).filter_map(|row| Some((row.ratio()?, row)));
    if let Some((_, row)) = rows.min_by(|a, b| a.0.total_cmp(&b.0)) {
        let level = row.level.as_ref().map(|level| format!(" in {level}")).unwrap_or_default();
        text += &headline(&format!("The worst row, `{}`{level}", row.workload), row, "");
    }
    text
}

fn headline(work: &str, row: &Row, unit: &str) -> String {
    match row.rivals().zip(row.ratio()) {
        Some(([muro, peer], ratio)) => {
            line(&[work.into(), duration(muro.seconds) + unit, verdict(ratio, peer.family())])
        }
        None => line(&[work.into(), NONE.into(), "failed".into()]),
    }
}

fn verdict(ratio: f64, peer: &str) -> String {
    format!("{} {peer}{}", times(ratio), if ratio < 1.0 { ": slower" } else { "" })
}
