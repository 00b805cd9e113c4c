//! The tables of the manual's page, in Markdown.

use super::contests::CONTESTS;
use super::figures::{Entry, Figures, Row};

const NONE: &str = "–";

/// The workloads without a peer, and their targets.
const ALONE: [(&str, &str); 6] = [
    ("break", "under 1 ms"),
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
pub fn all(tuned: &Figures, plain: &Figures) -> [(&'static str, String); 7] {
    [
        ("races", races(tuned, plain)),
        ("alone", alone(tuned, plain)),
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
            let target = contest.target.filter(|_| index == 0).map(|target| {
                let is_met = row.ratio().is_some_and(|ratio| ratio >= target);
                format!("{target}×{}", if is_met { "" } else { ", not met" })
            });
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
                target.unwrap_or_default(),
                plain_row.map_or(NONE.into(), ratio),
            ]);
        }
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

fn heading(names: &[&str]) -> String {
    format!("| {} |\n|{}\n", names.join(" | "), "---|".repeat(names.len()))
}

fn line(cells: &[String]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

pub fn ratio(row: &Row) -> String {
    row.ratio().map_or("failed".into(), |ratio| format!("{}×", three_digits(ratio)))
}

fn duration(seconds: Option<f64>) -> String {
    let Some(seconds) = seconds else { return NONE.into() };
    let (scale, unit) = if seconds < 1e-3 { (1e6, "µs") } else { (1e3, "ms") };
    format!("{} {unit}", three_digits(seconds * scale))
}

fn three_digits(number: f64) -> String {
    let decimals = [100.0, 10.0].iter().filter(|&&limit| number < limit).count();
    format!("{number:.decimals$}")
}
