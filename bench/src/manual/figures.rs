//! The measurements of one build, as they are stored.

use crate::race::{Finish, Results};
use crate::score::{Outcome, Score, Times};
use crate::workloads::ordinary;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::process::Command;

#[derive(Default, Serialize, Deserialize)]
pub struct Figures {
    /// The processor, system and compilers.
    pub machine: String,
    pub rows: Vec<Row>,
}

/// One workload in one level.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub workload: String,
    pub level: Option<String>,
    /// The engine that Muro's first entry is compared with.
    pub peer: Option<String>,
    /// Why the run failed, if it did.
    pub problem: Option<String>,
    pub entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub engine: String,
    pub seconds: Option<f64>,
    pub worst_seconds: Option<f64>,
    pub evidence: Vec<(String, Option<f64>)>,
}

impl Figures {
    /// No figures, if there is no file yet.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || anyhow::Ok(serde_json::from_str(&std::fs::read_to_string(path)?)?);
        if path.exists() { read().with_context(|| path.display().to_string()) } else { Ok(Self::default()) }
    }

    pub fn rows_of(&self, workload: &str) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(move |row| row.workload == workload)
    }

    /// Over the ordinary scenes.
    pub fn score(&self) -> Option<Score<'_>> {
        Score::of(self.rows.iter().filter(|row| row.workload.starts_with(ordinary::ID)).filter_map(Row::outcome))
    }
}

impl Row {
    pub fn new(workload: &str, level: Option<String>, results: Option<&Results>, problem: Option<String>) -> Self {
        let finite = |number: f64| number.is_finite().then_some(number);
        let entry = |finish: &Finish| Entry {
            engine: finish.engine.into(),
            seconds: finite(finish.seconds),
            worst_seconds: finish.worst_seconds,
            evidence: finish.evidence.iter().map(|one| (one.name.into(), finite(one.value))).collect(),
        };
        let peer = results.and_then(Results::fastest_peer).map(|peer| peer.engine.into());
        let entries = results.iter().flat_map(|results| &results.finishes).map(entry).collect();
        Self { workload: workload.into(), level, peer, problem, entries }
    }

    /// Muro and the fastest peer, unless the run failed.
    pub fn rivals(&self) -> Option<[&Entry; 2]> {
        let peer = self.entries.iter().find(|entry| self.peer.as_ref() == Some(&entry.engine))?;
        self.problem.is_none().then_some([self.entries.first()?, peer])
    }

    pub fn outcome(&self) -> Option<Outcome<'_>> {
        let times = self.entries.iter().filter_map(|entry| {
            Some(Times { engine: &entry.engine, mean: entry.seconds?, worst: entry.worst_seconds? })
        });
        Outcome::of(&self.workload, &times.collect::<Vec<_>>())
    }

    pub fn ratio(&self) -> Option<f64> {
        self.rivals().and_then(|[muro, peer]| Some(peer.seconds? / muro.seconds?))
    }
}

impl Entry {
    /// The engine's name, without the way in which it was run.
    pub fn family(&self) -> &str {
        self.engine.split([' ', ',']).next().unwrap_or_default()
    }

    pub fn value(&self, name: &str) -> Option<f64> {
        self.evidence.iter().find(|(known, _)| known == name)?.1
    }
}

pub fn describe_machine() -> String {
    let first_line = |program: &str, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).lines().next()?.to_owned())
    };
    let listing = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name| Some(listing.lines().find(|line| line.starts_with(name))?.split_once(':')?.1.trim().to_owned());
    let facts = [
        field("model name").or_else(|| first_line("sysctl", &["-n", "machdep.cpu.brand_string"])),
        field("cpu family").zip(field("model\t")).map(|(family, model)| format!("family {family}, model {model}")),
        field("cpu MHz").and_then(|rate| rate.parse::<f64>().ok()).map(|rate| format!("{:.1} GHz", rate / 1e3)),
        std::thread::available_parallelism().ok().map(|threads| format!("{threads} hardware threads")),
        first_line("uname", &["-sm"]),
        first_line("rustc", &["--version"]),
        first_line("cc", &["--version"]),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
