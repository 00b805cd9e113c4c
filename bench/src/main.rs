//! Times Muro and other collision engines on identical, seeded workloads. See docs/performance.md.

mod box2d;
mod box3d;
mod convert;
mod level;
mod manual;
mod race;
mod random;
mod report;
mod stage;
mod workloads;

use anyhow::{Context, Result, bail};
use level::Level;
use lexopt::prelude::*;
use manual::Manual;
use race::Setup;
use std::process::ExitCode;
use workloads::{ALL, Workload};

const USAGE: &str =
    "usage: muro-bench [--json] [--manual] [--level PATH[:SCALE]]... [--rounds N] [--only ENGINE] [WORKLOAD ...]

  --json     print one line of JSON for each workload
  --manual   also run in the terrain, and write the figures into docs/performance.md
  --level    an OBJ, glTF or GLB file; without it, a generated terrain. It may be repeated
  --rounds   how many times each engine runs; its fastest round counts (default 3)
  --only     run only the engine of this name, as for profiling

Without a workload it runs them all:";

struct Request {
    json: bool,
    manual: bool,
    /// One for each level.
    setups: Vec<Setup>,
    workloads: Vec<&'static Workload>,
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
    ALL.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

/// Gives `None` when help is asked for.
fn parse() -> Result<Option<Request>> {
    let (mut json, mut manual, mut rounds, mut only) = (false, false, 3, None);
    let (mut levels, mut workloads) = (Vec::new(), Vec::new());
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("json") => json = true,
            Long("manual") => manual = true,
            Long("level") => levels.push(Level::load(&parser.value()?.string()?)?),
            Long("rounds") => rounds = parser.value()?.parse().context("--rounds")?,
            Long("only") => only = Some(parser.value()?.string()?),
            Long("help") | Short('h') => return Ok(None),
            Value(name) => match ALL.iter().find(|(known, _)| name == *known) {
                Some(workload) => workloads.push(workload),
                None => bail!("there is no workload {name:?}; there are {}", names()),
            },
            _ => return Err(argument.unexpected().into()),
        }
    }
    if rounds == 0 {
        bail!("--rounds must be at least 1");
    }
    if workloads.is_empty() {
        workloads.extend(ALL);
    }
    if manual && only.is_some() {
        bail!("--manual needs every engine, so it cannot go with --only");
    }
    if manual || levels.is_empty() {
        levels.push(Level::terrain());
    }
    let setups = levels.into_iter().map(|level| Setup { level, rounds, only: only.clone() }).collect();
    Ok(Some(Request { json, manual, setups, workloads }))
}

fn run(request: Request) -> Result<ExitCode> {
    let Request { json, manual, setups, workloads } = request;
    let mut manual = manual.then(Manual::open).transpose()?;
    let mut code = ExitCode::SUCCESS;
    for (name, workload) in workloads {
        let levels = if manual::runs_in_each_level(name) { &setups[..] } else { &setups[..1] };
        for setup in levels {
            let title = if levels.len() > 1 { format!("{name} in {}", setup.level.name) } else { name.to_string() };
            let results = workload(setup);
            match &results {
                Ok(results) if json => report::print_json(name, results),
                Ok(results) => report::print_table(&title, results),
                Err(_) => {}
            }
            let problem = match &results {
                Ok(results) => results.check_same_work().err().map(|error| format!("{error:#}")),
                Err(error) => Some(format!("{error:#}")),
            };
            if let Some(problem) = &problem {
                eprintln!("error: {title}: {problem}");
                code = ExitCode::FAILURE;
            }
            if let Some(manual) = &mut manual {
                manual.record(name, setup, results.as_ref().ok(), problem)?;
            }
        }
    }
    Ok(code)
}
