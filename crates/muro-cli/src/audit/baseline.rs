//! The findings that a team has accepted, so that only new ones fail.

use std::path::Path;

use muro_cli::Failure;
use muro_cli::output::{warn, write_file};
use muro_scene::document::Document;
use serde::{Deserialize, Serialize};

use super::summary::{Finding, Summary, point};

/// In radii: how far a small finding may move and still be the same. A wide one may move by its width.
const DRIFT: f64 = 4.0;
/// A finding whose width grows by more than this factor and a radius is new.
const GROWTH: f64 = 1.25;

/// It has the keys of a report, so a report will do for one.
#[derive(Default, Deserialize, Serialize)]
pub struct Baseline {
    leaks: Vec<Entry>,
    #[serde(default)]
    traps: Vec<Entry>,
}

/// What tells one finding from another.
#[derive(Clone, Deserialize, Serialize)]
pub struct Entry {
    pub position: Vec<f64>,
    pub width: f64,
    #[serde(default = "one")]
    pub openings: usize,
    /// For the reader. A wall may be renamed without a finding becoming new.
    #[serde(default)]
    pub walls: Vec<String>,
}

fn one() -> usize {
    1
}

impl Baseline {
    pub fn read(path: &Path, dimensions: usize) -> Result<Self, Failure> {
        if !path.exists() {
            return Err(Failure::new(format!(
                "{}: there is no such baseline: write it with --update-baseline",
                path.display()
            )));
        }
        let document = Document::open(path)?;
        let baseline: Self = document.parse()?;
        for (key, entries) in [("leaks", &baseline.leaks), ("traps", &baseline.traps)] {
            if let Some(index) = entries.iter().position(|entry| entry.position.len() != dimensions) {
                return Err(document
                    .error_at(&format!("{key}[{index}].position"), format!("needs {dimensions} numbers"))
                    .into());
            }
        }
        Ok(baseline)
    }

    /// Rounded and in order of position, so that it changes little under version control.
    pub fn write(path: &Path, summary: &Summary) -> Result<(), Failure> {
        let rounded = |number: f64| (number * 1e4).round() / 1e4 + 0.0;
        let entries = |findings: &[Finding]| {
            let mut entries: Vec<_> = findings.iter().map(|finding| finding.entry.clone()).collect();
            for entry in &mut entries {
                entry.position.iter_mut().chain([&mut entry.width]).for_each(|number| *number = rounded(*number));
            }
            entries.sort_by(|a, b| a.position.partial_cmp(&b.position).unwrap_or(std::cmp::Ordering::Equal));
            entries
        };
        let baseline = Self { leaks: entries(&summary.leaks), traps: entries(&summary.traps) };
        Ok(write_file(path, (serde_json::to_string_pretty(&baseline)? + "\n").as_bytes())?)
    }

    /// For each finding, given with its kind, whether it is accepted. One entry accepts one finding, the nearest, so that a
    /// new hole beside an old one is still new.
    pub fn accepts(&self, findings: &[(&str, &Entry)], radius: f64, is_complete: bool) -> Vec<bool> {
        let leaks = self.leaks.iter().map(|entry| ("leak", entry));
        let entries: Vec<_> = leaks.chain(self.traps.iter().map(|entry| ("trap", entry))).collect();
        let mut pairs = Vec::new();
        for (old, (kind, entry)) in entries.iter().enumerate() {
            for (new, (_, finding)) in findings.iter().enumerate().filter(|(_, finding)| finding.0 == *kind) {
                let squares = entry.position.iter().zip(&finding.position).map(|(a, b)| (a - b) * (a - b));
                let distance = squares.sum::<f64>().sqrt();
                let has_grown = finding.width > GROWTH * entry.width + radius || finding.openings > entry.openings;
                if !has_grown && distance <= f64::max(DRIFT * radius, entry.width.min(finding.width)) {
                    pairs.push((distance, old, new));
                }
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut is_used, mut is_accepted) = (vec![false; entries.len()], vec![false; findings.len()]);
        for (_, old, new) in pairs {
            if !(is_used[old] || is_accepted[new]) {
                (is_used[old], is_accepted[new]) = (true, true);
            }
        }
        for ((kind, entry), _) in entries.iter().zip(is_used).filter(|(_, is_used)| is_complete && !is_used) {
            warn(format_args!("the baseline's {kind} at {} is gone or has changed", point(&entry.position)));
        }
        is_accepted
    }
}
