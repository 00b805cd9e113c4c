//! A run in a few lines.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use muro::{Body, BodyKind, Vector};
use muro_cli::Failure;
use muro_scene::{Runner, SceneDim};

/// Longer lists of bodies and answers are for the trace.
const MOST_LISTED: usize = 12;
const LONGEST_ANSWER: usize = 160;

#[derive(Default)]
pub struct Summary {
    events: BTreeMap<&'static str, u64>,
    answers: Vec<String>,
    answer_count: usize,
    steps: u32,
    stepping: Duration,
}

impl Summary {
    /// Takes in the ticks that are done.
    pub fn record<D: SceneDim>(&mut self, runner: &Runner<D>) -> Result<(), Failure> {
        runner.events().for_each(|event| *self.events.entry(event.r#type).or_default() += 1);
        for (name, answer) in runner.answers().iter().take(MOST_LISTED - self.answers.len()) {
            let mut text = serde_json::to_string(answer)?;
            if let Some((cut, _)) = text.char_indices().nth(LONGEST_ANSWER) {
                text.replace_range(cut.., "...");
            }
            self.answers.push(format!("{name} at tick {}: {text}", runner.world().ticks()));
        }
        self.answer_count += runner.answers().len();
        Ok(())
    }

    pub fn time_step(&mut self, took: Duration) {
        if let Some(steps) = self.steps.checked_add(1) {
            (self.steps, self.stepping) = (steps, self.stepping + took);
        }
    }

    pub fn write<D: SceneDim>(&self, out: &mut impl Write, title: &str, runner: &Runner<D>) -> Result<(), Failure> {
        let world = runner.world();
        write!(out, "{title}: {}D, {} ticks, {} s", D::N, world.ticks(), short(world.time()))?;
        if let Some(each) = self.stepping.checked_div(self.steps) {
            write!(out, " ({:.3} ms a tick)", each.as_secs_f64() * 1e3)?;
        }
        let mut kinds = BTreeMap::new();
        world.bodies().for_each(|body| *kinds.entry(format!("{:?}", body.kind()).to_lowercase()).or_insert(0) += 1);
        writeln!(out, "\nbodies  {}", counted(&kinds))?;
        if world.joints().len() > 0 {
            writeln!(out, "joints  {}", world.joints().len())?;
        }
        writeln!(out, "events  {}", counted(&self.events))?;
        writeln!(out, "hash    {:016x}", world.state_hash())?;
        let moving: Vec<_> = world.bodies().filter(|body| body.kind() != BodyKind::Static).collect();
        if moving.len() <= MOST_LISTED {
            let name = |body: &Body<D>| runner.name_of(body.id()).unwrap_or_default();
            let width = moving.iter().map(|body| name(body).chars().count()).max().unwrap_or(0);
            moving.iter().try_for_each(|body| writeln!(out, "  {:width$}  {}", name(body), state(body)))?;
        }
        self.answers.iter().try_for_each(|answer| writeln!(out, "query   {answer}"))?;
        if self.answer_count > self.answers.len() {
            writeln!(out, "query   and {} more, which --trace shows", self.answer_count - self.answers.len())?;
        }
        Ok(())
    }
}

fn counted(counts: &BTreeMap<impl std::fmt::Display, u64>) -> String {
    let each: Vec<_> = counts.iter().map(|(what, count)| format!("{count} {what}")).collect();
    if each.is_empty() { "none".into() } else { each.join(", ") }
}

fn state<D: SceneDim>(body: &Body<D>) -> String {
    let position: Vec<_> = (0..D::N).map(|axis| short(body.position().at(axis))).collect();
    let motion = match body.character() {
        _ if !body.is_enabled() => "disabled".into(),
        _ if body.is_sleeping() => "asleep".into(),
        Some(character) if character.is_grounded() => format!("speed {}, grounded", short(body.velocity().length())),
        _ => format!("speed {}", short(body.velocity().length())),
    };
    format!("at ({}), {motion}", position.join(", "))
}

/// To three decimals, without trailing zeros.
pub fn short(number: f64) -> String {
    ((number * 1e3).round() / 1e3 + 0.0).to_string()
}
