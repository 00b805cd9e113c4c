//! The tables of the manual's page, in Markdown.

use super::contests::{CONTESTS, ORDINARY_TARGETS};
use super::figures::{Entry, Figures, Row};
use super::markdown::{NONE, duration, heading, line, three_digits, times, without_last_column};
use crate::score::Score;

/// The workloads without a peer, and their targets.
const ALONE: [(&str, &str); 6] = [
    ("break", "under 0.2 ms"),
    ("sleeping", "microseconds"),
    ("crowd-2d", "at most 2× the time"),
    ("rollback", "a restore under a tick"),
    ("threads", "1.6× as fast"),
    ("scaling", "13× the time, 11× the memory"),
];

/// The evidence that is a result in itself, and how it reads.
const FINDINGS: [(&str, &str); 4] = [
    ("speed-up", "× as fast"),
    ("times the time", "× the time"),
    ("times the memory", "× the memory"),
    ("share of a tick", " of a tick"),
];

/// Each marker of the page, and what belongs there.
pub fn all(tuned: &Figures, plain: &Figures) -> [(&'static str, String); 9] {
    // The last column of these is for a plain build, if one has been measured.
    let measured = |table: String| if plain.rows.is_empty() { without_last_column(&table) } else { table };
    [
        ("races", measured(races(tuned, plain))),
        ("ordinary", measured(ordinary(tuned, plain))),
        ("scenes", scenes(tuned)),
        ("alone", measured(alone(tuned, plain))),
        ("memory", counts(tuned, "memory", "Heap", |_| true)),
        ("glitches", counts(tuned, "glitches", "Glitches", |index| index % 2 == 0)),
        ("stalls", counts(tuned, "glitches", "Stalls", |index| index % 2 == 1)),
        ("machine", machine(tuned, plain)),
        ("failures", failures(tuned, plain)),
    ]
}

fn races(tuned: &Figures, plain: &Figures) -> String {
    let mut text = heading(&[
        "Workload",
        "Level",
        "Muro",
        "Its worst tick",
        "Fastest peer",
        "Its time",
        "Its worst tick",
        "Ratio",
        "Target",
        "Ratio, plain build",
    ]);
    for contest in CONTESTS {
        for (index, row) in tuned.rows_of(contest.workload).enumerate() {
            let [muro, peer] = [0, 1].map(|side| row.rivals().map(|rivals| rivals[side]));
            let goal = contest.target.filter(|_| index == 0).map(|goal| target(goal, row.ratio()));
            let plain_row = plain.rows_of(contest.workload).find(|other| other.level == row.level);
            text += &line(&[
                if index == 0 { format!("`{}`", row.workload) } else { String::new() },
                row.level.clone().unwrap_or_default(),
                duration(muro.and_then(|muro| muro.seconds)),
                duration(muro.and_then(|muro| muro.worst_seconds)),
                peer.map_or(NONE.into(), |peer| peer.engine.clone()),
                duration(peer.and_then(|peer| peer.seconds)),
                duration(peer.and_then(|peer| peer.worst_seconds)),
                format!("**{}**", ratio(row)),
                goal.unwrap_or_default(),
                plain_row.map_or(NONE.into(), ratio),
            ]);
        }
    }
    text
}

fn ordinary(tuned: &Figures, plain: &Figures) -> String {
    let Some(score) = tuned.score() else { return "The ordinary scenes have not been measured.\n".into() };
    let ratios = |score: &Score| {
        [score.mean(|outcome| outcome.ratio), score.mean(|outcome| outcome.worst_ratio), score.slowest().ratio]
    };
    let names = [
        "Mean ticks, geometric mean".into(),
        "Worst ticks, geometric mean".into(),
        format!("Mean ticks in the slowest scene, `{}`", score.slowest().scene),
    ];
    let (own, plain) = (ratios(&score), plain.score().as_ref().map(ratios));
    let title = format!("Over {} scenes", score.outcomes().len());
    let mut text = heading(&[&title, "Ratio", "Target", "Ratio, plain build"]);
    for (index, name) in names.into_iter().enumerate() {
        text += &line(&[
            name,
            format!("**{}**", times(own[index])),
            target(ORDINARY_TARGETS[index], Some(own[index])),
            plain.map_or(NONE.into(), |plain| times(plain[index])),
        ]);
    }
    text
}

fn scenes(figures: &Figures) -> String {
    let mut text = heading(&["Scene", "Muro", "Fastest peer", "Its time", "Ratio", "Ratio of the worst ticks"]);
    for outcome in figures.score().iter().flat_map(Score::outcomes) {
        text += &line(&[
            format!("`{}`", outcome.scene),
            duration(Some(outcome.muro_seconds)),
            outcome.peer.into(),
            duration(Some(outcome.peer_seconds)),
            format!("**{}**", times(outcome.ratio)),
            times(outcome.worst_ratio),
        ]);
    }
    text
}

fn alone(tuned: &Figures, plain: &Figures) -> String {
    let mut text = heading(&["Workload", "Case", "Mean", "Worst", "Result", "Target", "Mean, plain build"]);
    for (workload, target) in ALONE {
        for (index, entry) in entries(tuned, workload).enumerate() {
            let finding = |&(name, words): &(&str, &str)| Some(format!("{}{words}", three_digits(entry.value(name)?)));
            let plain_entry = entries(plain, workload).find(|other| other.engine == entry.engine);
            text += &line(&[
                if index == 0 { format!("`{workload}`") } else { String::new() },
                entry.engine.strip_prefix("Muro, ").unwrap_or_default().into(),
                duration(entry.seconds),
                duration(entry.worst_seconds),
                FINDINGS.iter().filter_map(finding).collect::<Vec<_>>().join(", "),
                if index == 0 { target.into() } else { String::new() },
                duration(plain_entry.and_then(|entry| entry.seconds)),
            ]);
        }
    }
    text
}

/// A column for each engine, and a row for each piece of evidence whose index is `wanted`.
fn counts(figures: &Figures, workload: &str, title: &str, wanted: fn(usize) -> bool) -> String {
    let entries: Vec<_> = entries(figures, workload).collect();
    let mut text = heading(&[title].into_iter().chain(entries.iter().map(|entry| &*entry.engine)).collect::<Vec<_>>());
    let evidence = entries.first().into_iter().flat_map(|entry| &entry.evidence).enumerate();
    for (_, (name, _)) in evidence.filter(|&(index, _)| wanted(index)) {
        let cells = entries.iter().map(|entry| entry.value(name).map_or(NONE.into(), |value| value.to_string()));
        text += &line(&[name.clone()].into_iter().chain(cells).collect::<Vec<_>>());
    }
    text
}

fn machine(tuned: &Figures, plain: &Figures) -> String {
    let mut text = format!("Measured on: {}.\n", tuned.machine);
    if !plain.rows.is_empty() && plain.machine != tuned.machine {
        text += &format!("The plain build: {}.\n", plain.machine);
    }
    text
}

fn failures(tuned: &Figures, plain: &Figures) -> String {
    let describe = |row: &Row, build: &str| {
        let level = row.level.as_ref().map(|level| format!(" in {level}")).unwrap_or_default();
        Some(format!("- `{}`{level} failed in the {build} build: {}.\n", row.workload, row.problem.as_ref()?))
    };
    let builds = [(tuned, "x86-64-v3"), (plain, "plain")];
    let text: String =
        builds.iter().flat_map(|(figures, build)| figures.rows.iter().filter_map(|row| describe(row, build))).collect();
    if text.is_empty() { "Every row on this page passed these checks.\n".into() } else { text }
}

fn entries<'a>(figures: &'a Figures, workload: &str) -> impl Iterator<Item = &'a Entry> {
    figures.rows_of(workload).flat_map(|row| &row.entries)
}

pub fn ratio(row: &Row) -> String {
    row.ratio().map_or("failed".into(), times)
}

fn target(target: f64, ratio: Option<f64>) -> String {
    format!("{target}×{}", if ratio.is_some_and(|ratio| ratio >= target) { "" } else { ", not met" })
}
