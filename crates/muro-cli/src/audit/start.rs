//! Where the probe starts.

use muro::Vector;
use muro_audit::{Audit, AuditError, Doubt};
use muro_cli::Failure;
use muro_cli::output::note;
use muro_levels::name_matches;
use muro_scene::SceneDim;

use super::arguments::{Arguments, is_numeric, numbers};
use super::list;
use super::subject::Place;
use super::summary::point;

/// How many of the level's names an error lists.
const NAMES_SHOWN: usize = 20;

pub fn find<D: SceneDim>(arguments: &Arguments, audit: &Audit<D>, places: &[Place<D>]) -> Result<D::Vector, Failure> {
    let wanted = arguments.start.as_deref();
    if let Some(text) = wanted.filter(|text| is_numeric(text)) {
        let given = numbers(text).filter(|numbers| numbers.len() == D::N);
        let wrong = || Failure::new(format!("--start `{text}`: a {0}D level needs {0} finite numbers", D::N));
        return given.map(|numbers| Vector::from_fn(|axis| numbers[axis])).ok_or_else(wrong);
    }
    let is_wanted = |place: &&Place<D>| {
        wanted.map_or(place.is_start, |name| name_matches(name, &place.name) || name_matches(name, &place.class))
    };
    for place in places.iter().filter(is_wanted) {
        if let Some(start) = audit.start_near(place.position).map_err(|error| explain(arguments, audit, error))? {
            note(format_args!("starting at the point `{}`", place.name));
            return Ok(start);
        }
    }
    let mut names: Vec<_> = places.iter().map(|place| place.name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    names.truncate(NAMES_SHOWN);
    let names =
        if names.is_empty() { String::new() } else { format!(" (its named points include: {})", names.join(", ")) };
    let lack = match (wanted, places.iter().any(|place| is_wanted(&place))) {
        (None, false) => format!("there is no spawn point for the player{names}, so --start is needed"),
        (None, true) => "the probe fits at no spawn point, so --start is needed".into(),
        (Some(name), false) => format!("--start `{name}`: no point has that name{names}"),
        (Some(name), true) => format!("--start `{name}`: the probe does not fit there"),
    };
    let advice = advice(audit).map_err(|error| explain(arguments, audit, error))?;
    Err(Failure::new(format!("{}: {lack}{advice}", arguments.file.display())))
}

pub fn explain<D: SceneDim>(arguments: &Arguments, audit: &Audit<D>, error: AuditError) -> Failure {
    let is_about_start = !matches!(error, AuditError::Invalid(_) | AuditError::Empty);
    let advice = is_about_start.then(|| advice(audit).ok()).flatten().unwrap_or_default();
    Failure::new(format!("{}: {error}{advice}", arguments.file.display()))
}

/// A doubt, with what to do about it.
pub fn in_words<D: SceneDim>(doubt: &Doubt, audit: &Audit<D>) -> String {
    match doubt {
        Doubt::StartInsideSolid { .. } => format!("{doubt}{}", suggestion(audit.suggest_start().ok().flatten())),
        _ => format!("{doubt}: check --scale, --radius and --height"),
    }
}

fn advice<D: SceneDim>(audit: &Audit<D>) -> Result<String, AuditError> {
    let doubts: String = audit.doubts(None)?.iter().map(|doubt| format!("; {}", in_words(doubt, audit))).collect();
    Ok(doubts + &suggestion(audit.suggest_start()?))
}

fn suggestion<V: Vector>(start: Option<V>) -> String {
    start.map(|start| format!("; try --start {}", point(&list(start)))).unwrap_or_default()
}
