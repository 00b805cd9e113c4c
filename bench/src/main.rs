//! Times Muro and other collision engines on identical, seeded workloads. See docs/performance.md.

mod box3d;
mod level;
mod race;
mod random;
mod report;
mod workloads;

use anyhow::{Context, Result, bail};
use lexopt::prelude::*;
use race::Setup;
use std::process::ExitCode;
use workloads::{ALL, Workload};

const USAGE: &str = "usage: muro-bench [--json] [--level PATH[:SCALE]] [--rounds N] [--only ENGINE] [WORKLOAD ...]

  --json     print one line of JSON for each workload
  --level    an OBJ, glTF or GLB file; without it, a generated terrain
  --rounds   how many times each engine runs; its fastest round counts (default 5)
  --only     run only the engine of this name, as for profiling

Without a workload it runs them all:";

struct Request {
    json: bool,
    setup: Setup,
    workloads: Vec<&'static Workload>,
}

fn main() -> ExitCode {
    match parse() {
        Ok(Some(request)) => run(&request),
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
    let (mut json, mut level, mut rounds, mut only, mut workloads) = (false, None, 5, None, Vec::new());
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("json") => json = true,
            Long("level") => level = Some(parser.value()?.string()?),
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
    let level = level.map_or_else(|| Ok(level::Level::terrain()), |argument| level::Level::load(&argument))?;
    Ok(Some(Request { json, setup: Setup { level, rounds, only }, workloads }))
}

fn run(request: &Request) -> ExitCode {
    let mut code = ExitCode::SUCCESS;
    for (name, workload) in &request.workloads {
        let checked = workload(&request.setup).and_then(|results| {
            if request.json {
                report::print_json(name, &results)
            } else {
                report::print_table(name, &results)
            }
            results.check_same_work()
        });
        if let Err(error) = checked {
            eprintln!("error: {name}: {error:#}");
            code = ExitCode::FAILURE;
        }
    }
    code
}
