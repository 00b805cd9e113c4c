//! Keeps the measurements of both builds in `results/`, and writes the tables of the manual and the README.

mod chart;
mod contests;
mod figures;
mod headlines;
mod markdown;
mod tables;

use crate::race::{Results, Setup};
use anyhow::{Context, Result};
pub use contests::runs_in_each_level;
use figures::Figures;
pub use figures::Row;
use std::path::{Path, PathBuf};

const TUNED: &str = "results/x86-64-v3.json";
const PLAIN: &str = "results/plain.json";
const PAGE: &str = "../docs/performance.md";
const README: &str = "../README.md";
const CHART: &str = "../docs/images/performance.svg";

pub struct Manual {
    tuned: Figures,
    plain: Figures,
    /// The workloads whose earlier rows this run has dropped.
    renewed: Vec<String>,
    machine: String,
}

impl Manual {
    pub fn open() -> Result<Self> {
        let (tuned, plain) = (Figures::read(&path(TUNED))?, Figures::read(&path(PLAIN))?);
        let manual = Self { tuned, plain, renewed: Vec::new(), machine: figures::describe_machine() };
        // A page that has lost a marker is better found before the run.
        manual.pages().map(|_| manual)
    }

    /// Writes everything after each row, so that a run that is cut short loses nothing.
    pub fn record(
        &mut self,
        workload: &str,
        setup: &Setup,
        results: Option<&Results>,
        problem: Option<String>,
    ) -> Result<()> {
        let (figures, file) =
            if cfg!(target_feature = "avx2") { (&mut self.tuned, TUNED) } else { (&mut self.plain, PLAIN) };
        if !self.renewed.iter().any(|renewed| renewed == workload) {
            figures.rows.retain(|row| row.workload != workload);
            self.renewed.push(workload.into());
        }
        let level = runs_in_each_level(workload).then(|| setup.level.name.clone());
        figures.rows.push(Row::new(workload, level, results, problem));
        figures.machine.clone_from(&self.machine);
        write(file, &(serde_json::to_string_pretty(figures)? + "\n"))?;
        self.publish()
    }

    fn publish(&self) -> Result<()> {
        self.pages()?.iter().try_for_each(|(file, text)| write(file, text))
    }

    /// Each file that shows figures, as it should be.
    fn pages(&self) -> Result<[(&'static str, String); 3]> {
        let fill = |file: &'static str, parts: &[(&str, String)]| {
            let page = std::fs::read_to_string(path(file)).context(file)?;
            let page = parts.iter().try_fold(page, |page, (marker, text)| splice(&page, marker, text)).context(file)?;
            anyhow::Ok((file, page))
        };
        Ok([
            fill(PAGE, &tables::all(&self.tuned, &self.plain))?,
            fill(README, &[("speed", headlines::table(&self.tuned))])?,
            (CHART, chart::draw(&self.tuned)),
        ])
    }
}

fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(file)
}

fn write(file: &'static str, text: &str) -> Result<()> {
    path(file).parent().map(std::fs::create_dir_all).transpose().context(file)?;
    std::fs::write(path(file), text).context(file)
}

/// Replaces what stands between `<!-- marker -->` and `<!-- /marker -->`.
fn splice(page: &str, marker: &str, text: &str) -> Result<String> {
    let (open, close) = (format!("<!-- {marker} -->"), format!("<!-- /{marker} -->"));
    let parts = page.split_once(&open).and_then(|(before, rest)| Some((before, rest.split_once(&close)?.1)));
    let (before, after) = parts.with_context(|| format!("it lacks {open} or {close}"))?;
    Ok(format!("{before}{open}\n\n{text}\n{close}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splicing_replaces_only_the_marked_part() {
        let page = splice("a <!-- x -->old<!-- /x --> b", "x", "new\n").unwrap();
        assert_eq!(page, "a <!-- x -->\n\nnew\n\n<!-- /x --> b");
        assert!(splice("a <!-- x --> b", "x", "new").is_err());
    }

    #[test]
    fn the_pages_show_the_stored_figures() {
        for (file, text) in Manual::open().unwrap().pages().unwrap() {
            assert_eq!(std::fs::read_to_string(path(file)).unwrap(), text, "{file}");
        }
    }
}
