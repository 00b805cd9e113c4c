//! `muro audit`: finds the holes in a level.

mod allow;
mod arguments;
mod blocking;
mod page;
mod replay;
mod scale;
mod subject;
mod summary;
mod text;
mod view;

use std::io::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use muro::{D2, D3, Vector};
use muro_audit::{Audit, AuditError, Gait};
use muro_cli::output::{Output, note, write_file};
use muro_cli::{Failure, Outcome};
use muro_scene::SceneDim;

use allow::Allowance;
pub use arguments::Arguments;
use arguments::Moves;
use replay::Replays;
use subject::{Subject, Walls};
use summary::{Summary, point};

/// The probe, with the defaults filled in.
struct Probe {
    radius: f64,
    height: Option<f64>,
    gait: Option<Gait>,
    units_per_metre: f64,
}

pub fn run(arguments: &Arguments) -> Result<Outcome, Failure> {
    if arguments.time_limit.is_some_and(|seconds| !(seconds >= 0.0 && seconds.is_finite())) {
        return Err(Failure::new("--time-limit must be a finite number of seconds, zero or more"));
    }
    let (began, subject) = (Instant::now(), Subject::open(arguments)?);
    let audit = if subject.file.scene().dimensions == 2 { audit::<D2> } else { audit::<D3> };
    let summary = audit(arguments, subject, began)?;
    let json = serde_json::to_string_pretty(&summary)? + "\n";
    write_file(&arguments.out.join("report.json"), json.as_bytes())?;
    let mut output = Output::stdout();
    let printed = match arguments.json {
        true => output.write_all(json.as_bytes()),
        false => text::write(&mut output, &summary, &arguments.out.join("report.html")),
    };
    // A reader that has seen enough must not turn a leak into a pass.
    match printed.and_then(|()| output.finish()).map_err(Failure::from) {
        Ok(()) | Err(Failure::ClosedPipe) => Ok(if summary.is_clean() { Outcome::Done } else { Outcome::Found }),
        Err(failure) => Err(failure),
    }
}

fn audit<D: SceneDim>(arguments: &Arguments, mut subject: Subject, began: Instant) -> Result<Summary, Failure> {
    let (level, allowances) = (subject.build::<D>()?, Allowance::list(arguments, D::N)?);
    let probe = Probe::new(arguments, &subject)?;
    let audit = question(arguments, &probe, &level);
    let start = start(arguments, &audit, &level)?;
    let replays = Replays::new(&arguments.out, &subject, &probe)?;

    let style = ProgressStyle::with_template("{msg:16} {wide_bar} {human_pos}/{human_len} {elapsed}")?;
    let bar = ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear);
    let show = |stage, done: usize, known: usize| {
        bar.set_length(known as u64);
        bar.set_position(done as u64);
        bar.set_message(stage);
    };
    let report = audit.run_watched(start, |progress| {
        show(progress.stage, progress.done, progress.known);
        let is_late = arguments.time_limit.is_some_and(|seconds| began.elapsed().as_secs_f64() >= seconds);
        if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let report = report.map_err(|error| explain(arguments, &audit, error))?;

    let name = arguments.file.file_name().unwrap_or_default().to_string_lossy().into();
    let (mut summary, candidates) =
        (Summary::new(name, &probe, start, &report), summary::candidates(&report, probe.radius));
    let count = candidates.len();
    for (index, candidate) in candidates.into_iter().enumerate() {
        show("checking replays", index, count);
        summary.add(candidate, &allowances, &replays)?;
    }
    bar.finish_and_clear();
    replays.remove_from("leak", summary.leaks.len() + 1);
    replays.remove_from("trap", summary.traps.len() + 1);
    for unused in allowances.iter().filter(|own| !summary.allowed.iter().any(|allowed| allowed.by == own.text)) {
        note(format_args!("warning: nothing was allowed by `{}`", unused.text));
    }
    write_file(&arguments.out.join("report.html"), page::make(&level.walls, &report, &summary)?.as_bytes())?;
    Ok(summary)
}

impl Probe {
    fn new(arguments: &Arguments, subject: &Subject) -> Result<Self, Failure> {
        let world = subject.world();
        let units_per_metre = arguments.units_per_metre.or(world.units_per_metre).unwrap_or(1.0);
        let mut gait = Gait::human(units_per_metre);
        let pull = world.gravity.filter(|pull| pull.iter().any(|&part| part != 0.0));
        if let Some(pull) = pull.filter(|_| arguments.moves == Moves::Walk && arguments.gravity.is_none()) {
            if pull.iter().map(|part| part.abs()).sum::<f64>() != -pull[1] {
                return Err(Failure::new("a walking audit needs gravity along -y: give its strength with --gravity"));
            }
            gait.gravity = -pull[1];
        }
        let flags = [
            (arguments.speed, &mut gait.speed),
            (arguments.jump_height, &mut gait.jump_height),
            (arguments.step_height, &mut gait.step_height),
            (arguments.max_slope.map(f64::to_radians), &mut gait.max_slope),
            (arguments.gravity, &mut gait.gravity),
        ];
        if arguments.moves == Moves::Fly && flags.iter().any(|flag| flag.0.is_some()) {
            let flags = "--speed, --jump-height, --step-height, --max-slope and --gravity";
            return Err(Failure::new(format!("{flags} need `--moves walk`")));
        }
        flags.into_iter().for_each(|(given, setting)| *setting = given.unwrap_or(*setting));
        let gait = (arguments.moves == Moves::Walk).then_some(gait);
        Ok(Self { radius: arguments.radius, height: arguments.height, gait, units_per_metre })
    }
}

fn question<'a, D: SceneDim>(arguments: &Arguments, probe: &Probe, level: &'a Walls<D>) -> Audit<'a, D> {
    let mut audit = Audit::new(&level.walls, probe.radius).units_per_metre(probe.units_per_metre);
    audit = probe.height.into_iter().fold(audit, Audit::height);
    audit = probe.gait.into_iter().fold(audit, Audit::walking);
    audit = arguments.top_speed.into_iter().fold(audit, |audit, speed| audit.tunnelling(speed, arguments.tick_rate));
    audit = arguments.corner_angle.map(f64::to_radians).into_iter().fold(audit, Audit::corners);
    audit.threads(arguments.threads).memory_limit(arguments.memory_limit.saturating_mul(1 << 20))
}

fn start<D: SceneDim>(arguments: &Arguments, audit: &Audit<D>, level: &Walls<D>) -> Result<D::Vector, Failure> {
    if let Some(text) = &arguments.start {
        let given = arguments::numbers(text).filter(|numbers| numbers.len() == D::N);
        let wrong = || Failure::new(format!("--start `{text}`: a {0}D level needs {0} finite numbers", D::N));
        return given.map(|numbers| Vector::from_fn(|axis| numbers[axis])).ok_or_else(wrong);
    }
    for (name, place) in &level.spawns {
        if let Some(start) = audit.start_near(*place).map_err(|error| explain(arguments, audit, error))? {
            note(format_args!("starting at the spawn point {name:?}"));
            return Ok(start);
        }
    }
    let guess = audit.suggest_start().map_err(|error| explain(arguments, audit, error))?;
    let lack = if level.spawns.is_empty() { "there is no spawn point" } else { "the probe fits at no spawn point" };
    Err(Failure::new(format!("{}: {lack}, so --start is needed{}", arguments.file.display(), suggestion(guess))))
}

fn explain<D: SceneDim>(arguments: &Arguments, audit: &Audit<D>, error: AuditError) -> Failure {
    let is_about_start = matches!(error, AuditError::StartInWall { .. } | AuditError::StartOutside);
    let advice = suggestion(is_about_start.then(|| audit.suggest_start().ok()?).flatten());
    Failure::new(format!("{}: {error}{advice}", arguments.file.display()).replace(char::is_control, " "))
}

fn suggestion<V: Vector>(start: Option<V>) -> String {
    start.map(|start| format!("; try --start {}", point(&list(start)))).unwrap_or_default()
}

fn list<V: Vector>(vector: V) -> Vec<f64> {
    (0..V::LEN).map(|axis| vector.at(axis)).collect()
}
