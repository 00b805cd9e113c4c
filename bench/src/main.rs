//! Times Muro and other collision engines on identical, seeded workloads. See docs/performance.md.

mod box2d;
mod box3d;
mod convert;
#[cfg(feature = "jolt")]
mod jolt;
mod level;
mod load;
mod manual;
mod race;
mod random;
mod report;
mod score;
mod stage;
mod workloads;

use anyhow::{Context, Result, bail};
use level::Level;
use lexopt::prelude::*;
use manual::{Manual, Row};
use race::{Results, Setup};
use score::Score;
use std::process::ExitCode;
use workloads::ordinary::{self, Ordinary};
use workloads::{ALL, Workload};

const USAGE: &str =
    "usage: muro-bench [--json] [--manual] [--level PATH[:SCALE]]... [--rounds N] [--only ENGINE] [WORKLOAD ...]

  --json     print one line of JSON for each workload
  --manual   also run in the terrain, and write the figures into docs/performance.md and README.md
  --level    an OBJ, glTF or GLB file; without it, a generated terrain. It may be repeated
  --rounds   how many times each engine runs; its fastest round counts (default 3, and 1 in ordinary scenes)
  --only     run only the engine of this name, as for profiling

Without a workload it runs them all:";

struct Request {
    json: bool,
    manual: bool,
    /// One for each level.
    setups: Vec<Setup>,
    jobs: Vec<Job>,
}

enum Job {
    Single(&'static Workload),
    /// Ordinary scenes, with the id that selected them.
    Scenes(String, Vec<Ordinary>),
}

impl Job {
    fn named(id: &str) -> Result<Self> {
        let scenes = ordinary::select(id);
        match ALL.iter().find(|(known, _)| id == *known) {
            Some(workload) => Ok(Self::Single(workload)),
            None if scenes.is_empty() => bail!("there is no workload {id:?}; there are {}", names()),
            None => Ok(Self::Scenes(id.into(), scenes)),
        }
    }
}

fn main() -> ExitCode {
    match parse().and_then(|request| request.map(run).transpose()) {
        Ok(Some(code)) => code,
        Ok(None) => {
            println!("{USAGE} {}", names());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn names() -> String {
    let workloads = ALL.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    let scenes = ordinary::names().collect::<Vec<_>>().join(", ");
    format!(
        "{workloads} and ordinary.\n\nOf the ordinary scenes, ordinary/NAME/2d or ordinary/NAME/3d runs one, \
         ordinary/NAME both, and ordinary/2d or ordinary/3d half. Their names are {scenes}."
    )
}

/// Gives `None` when help is asked for.
fn parse() -> Result<Option<Request>> {
    let (mut json, mut manual, mut rounds, mut only) = (false, false, None, None);
    let (mut levels, mut jobs) = (Vec::new(), Vec::new());
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("json") => json = true,
            Long("manual") => manual = true,
            Long("level") => levels.push(Level::load(&parser.value()?.string()?)?),
            Long("rounds") => rounds = Some(parser.value()?.parse().context("--rounds")?),
            Long("only") => only = Some(parser.value()?.string()?),
            Long("help") | Short('h') => return Ok(None),
            Value(id) => jobs.push(Job::named(&id.string()?)?),
            _ => return Err(argument.unexpected().into()),
        }
    }
    if rounds == Some(0) {
        bail!("--rounds must be at least 1");
    }
    if jobs.is_empty() {
        jobs.extend(ALL.iter().map(Job::Single).chain([Job::named(ordinary::ID)?]));
    }
    if manual && cfg!(target_feature = "avx2") && !cfg!(feature = "jolt") {
        bail!("--manual needs every engine, so build it with --features jolt");
    }
    if manual && only.is_some() {
        bail!("--manual needs every engine, so it cannot go with --only");
    }
    if manual || levels.is_empty() {
        levels.push(Level::terrain());
    }
    let setups = levels.into_iter().map(|level| Setup { level, rounds, only: only.clone() }).collect();
    Ok(Some(Request { json, manual, setups, jobs }))
}

fn run(request: Request) -> Result<ExitCode> {
    let Request { json, manual, setups, jobs } = request;
    let mut output = Output { json, manual: manual.then(Manual::open).transpose()?, code: ExitCode::SUCCESS };
    for job in &jobs {
        match job {
            Job::Single((id, workload)) => {
                let levels = if manual::runs_in_each_level(id) { &setups[..] } else { &setups[..1] };
                for setup in levels {
                    let title = if levels.len() > 1 { format!("{id} in {}", setup.level.name) } else { id.to_string() };
                    output.report(id, &title, setup, &workload(setup))?;
                }
            }
            Job::Scenes(id, scenes) => run_scenes(id, scenes, &setups[0], &mut output)?,
        }
    }
    Ok(output.code)
}

fn run_scenes(id: &str, scenes: &[Ordinary], setup: &Setup, output: &mut Output) -> Result<()> {
    let mut rows = Vec::new();
    for scene in scenes {
        let results = scene.run(setup);
        output.report(&scene.id, &scene.id, setup, &results)?;
        rows.push(Row::new(&scene.id, None, results.as_ref().ok(), None));
    }
    match Score::of(rows.iter().filter_map(Row::outcome)).filter(|_| scenes.len() > 1) {
        Some(score) if output.json => report::print_score_json(id, &score),
        Some(score) => report::print_score(id, &score),
        None => {}
    }
    Ok(())
}

/// Where results go.
struct Output {
    json: bool,
    manual: Option<Manual>,
    code: ExitCode,
}

impl Output {
    fn report(&mut self, id: &str, title: &str, setup: &Setup, results: &Result<Results>) -> Result<()> {
        match results {
            Ok(results) if self.json => report::print_json(id, results),
            Ok(results) => report::print_table(title, results),
            Err(_) => {}
        }
        let problem = match results {
            Ok(results) => results.check_same_work().err().map(|error| format!("{error:#}")),
            Err(error) => Some(format!("{error:#}")),
        };
        if let Some(problem) = &problem {
            eprintln!("error: {title}: {problem}");
            self.code = ExitCode::FAILURE;
        }
        self.manual.iter_mut().try_for_each(|manual| manual.record(id, setup, results.as_ref().ok(), problem.clone()))
    }
}
