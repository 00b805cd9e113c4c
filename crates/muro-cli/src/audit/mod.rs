//! `muro audit`: finds the holes in a level.

mod allow;
mod arguments;
mod baseline;
mod blocking;
mod kill;
mod page;
mod replay;
mod scale;
mod section;
mod start;
mod storeys;
mod subject;
mod summary;
mod text;
mod view;

use std::io::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use muro::{D2, D3, Vector};
use muro_audit::{Audit, AuditError, Doubt, Gait};
use muro_cli::output::{Output, note, warn, write_file};
use muro_cli::{Failure, Outcome};
use muro_scene::SceneDim;

use allow::Allowance;
pub use arguments::Arguments;
use arguments::Moves;
use baseline::Baseline;
use replay::Replays;
use subject::{Subject, Walls};
use summary::Summary;

/// In probe heights. A map with larger tiles is probably in pixels, and the probe in metres.
const LARGEST_TILE: f64 = 4.0;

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
    let update = arguments.baseline.as_deref().filter(|_| arguments.update_baseline);
    if let Some(path) = update.filter(|_| summary.complete) {
        Baseline::write(path, &summary)?;
        note(format_args!("wrote the baseline {}", path.display()));
    } else if update.is_some() {
        warn("the baseline is left as it was, since the search did not finish");
    }
    let passes = if update.is_some() { summary.complete } else { summary.is_clean() };
    let mut output = Output::stdout();
    let printed = match arguments.json {
        true => output.write_all(json.as_bytes()),
        false => text::write(&mut output, &summary, &arguments.out.join("report.html")),
    };
    // A reader that has seen enough must not turn a leak into a pass.
    match printed.and_then(|()| output.finish()).map_err(Failure::from) {
        Ok(()) | Err(Failure::ClosedPipe) => Ok(if passes { Outcome::Done } else { Outcome::Found }),
        Err(failure) => Err(failure),
    }
}

fn audit<D: SceneDim>(arguments: &Arguments, mut subject: Subject, began: Instant) -> Result<Summary, Failure> {
    let whole = (!arguments.kill.is_empty()).then(|| subject.clone());
    let (level, allowances) = (subject.build::<D>()?, Allowance::list(arguments, D::N)?);
    level.warnings.iter().for_each(warn);
    let baseline = arguments.baseline.as_deref().filter(|_| !arguments.update_baseline);
    let baseline = baseline.map(|path| Baseline::read(path, D::N)).transpose()?.unwrap_or_default();
    let probe = Probe::new(arguments, &subject)?;
    let mut deadly = whole.map(|whole| kill::volumes(arguments, &whole)).transpose()?.unwrap_or_default();
    deadly.extend(
        arguments.kill_below.map(|height| kill::below(height, &level.walls, probe.units_per_metre)).transpose()?,
    );
    let region = arguments.region.as_deref().map(|text| arguments::corners("--region", text)).transpose()?;
    let landmarks: Vec<_> = level.places.iter().map(|place| place.position).collect();
    let audit = question(arguments, &probe, &level).kill_volumes(&deadly).coverage(&landmarks);
    let audit = region.into_iter().fold(audit, Audit::region);
    let start = start::find(arguments, &audit, &level.places)?;
    let doubts = doubts(&audit, start, &probe, &level).map_err(|error| start::explain(arguments, &audit, error))?;
    doubts.iter().for_each(warn);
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
    let report = report.map_err(|error| start::explain(arguments, &audit, error))?;

    let name = arguments.file.file_name().unwrap_or_default().to_string_lossy().into();
    let (mut summary, candidates) =
        (Summary::new(name, &probe, start, &report), summary::candidates(&report, probe.radius));
    summary.add_coverage(&report, &level.places);
    summary.region = region.map(summary::corners);
    summary.warnings = [&level.warnings[..], &doubts].concat();
    let candidates = summary.sift(candidates, &allowances, &baseline);
    let count = candidates.len();
    for (index, candidate) in candidates.into_iter().enumerate() {
        show("checking replays", index, count);
        summary.add(candidate, &replays)?;
    }
    bar.finish_and_clear();
    replays.remove_from("leak", summary.leaks.len() + 1);
    replays.remove_from("trap", summary.traps.len() + 1);
    for unused in allowances.iter().filter(|own| !summary.allowed.iter().any(|allowed| allowed.by == own.text)) {
        warn(format_args!("nothing was allowed by `{}`", unused.text));
    }
    let drawing = view::Drawing { walls: &level.walls, report: &report, summary: &summary };
    write_file(&arguments.out.join("report.html"), page::make(&drawing, probe.units_per_metre)?.as_bytes())?;
    Ok(summary)
}

/// The library's doubts in words. A map's tiles tell its scale more surely than its rooms do.
fn doubts<D: SceneDim>(
    audit: &Audit<D>,
    start: D::Vector,
    probe: &Probe,
    level: &Walls<D>,
) -> Result<Vec<String>, AuditError> {
    let mut doubts = audit.doubts(Some(start))?;
    let height = probe.height.unwrap_or(2.0 * probe.radius);
    if level.tile_size.is_some_and(|size| size > LARGEST_TILE * height) && !doubts.contains(&Doubt::ProbeTooSmall) {
        doubts.push(Doubt::ProbeTooSmall);
    }
    Ok(doubts.iter().map(|doubt| start::in_words(doubt, audit)).collect())
}

impl Probe {
    fn new(arguments: &Arguments, subject: &Subject) -> Result<Self, Failure> {
        let world = subject.world();
        let units_per_metre = arguments.units_per_metre.or(world.units_per_metre).unwrap_or(1.0);
        if arguments.moves == Moves::Walk && arguments.level.shape().y_down.is_some() {
            return Err(Failure::new("a walking audit needs y to point up: leave out --y-down"));
        }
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

fn list<V: Vector>(vector: V) -> Vec<f64> {
    (0..V::LEN).map(|axis| vector.at(axis)).collect()
}
