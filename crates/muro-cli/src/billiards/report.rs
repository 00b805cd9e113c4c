//! A shot as JSON, or as a summary for people.

use std::io::Write;

use muro_billiards::{Event, EventKind, Phase, Shot};
use muro_cli::Failure;
use serde::{Serialize, Serializer};

use super::setup::Setup;

/// The summary lists this many impacts. Pots and jams are always listed.
const LISTED_IMPACTS: usize = 20;

#[derive(Serialize)]
struct Report<'a> {
    events: Vec<EventReport<'a>>,
    #[serde(rename = "final")]
    last: Positions<'a>,
    potted: Vec<&'a str>,
    duration: f64,
    finished: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    frames: Option<Frames<'a>>,
}

#[derive(Default, Serialize)]
struct EventReport<'a> {
    #[serde(rename = "type")]
    kind: &'static str,
    time: f64,
    balls: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cushion: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    jaw: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pocket: Option<usize>,
}

impl<'a> EventReport<'a> {
    fn new(event: &Event, names: &'a [String]) -> Option<Self> {
        let plain = |kind| Self { kind, time: event.time, balls: vec![&names[event.ball]], ..Self::default() };
        Some(match event.kind {
            EventKind::BallHit { other, speed, .. } => {
                Self { balls: vec![&names[event.ball], &names[other]], speed: Some(speed), ..plain("ball_ball") }
            }
            EventKind::CushionHit { cushion, jaw, speed, .. } => {
                Self { speed: Some(speed), cushion: Some(cushion), jaw: Some(jaw), ..plain("ball_cushion") }
            }
            EventKind::Potted { pocket, .. } => Self { pocket: Some(pocket), ..plain("ball_pocket") },
            EventKind::PhaseChange(Phase::Rolling) => plain("rolling"),
            EventKind::PhaseChange(Phase::Spinning) => plain("spinning"),
            EventKind::PhaseChange(Phase::Resting) => plain("resting"),
            EventKind::Jammed => plain("jammed"),
            _ => return None,
        })
    }
}

/// The balls that are on the table at a time, by name.
#[derive(Clone, Copy)]
struct Positions<'a> {
    names: &'a [String],
    shot: &'a Shot,
    time: f64,
}

impl Serialize for Positions<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entry = |(ball, name)| Some((name, self.shot.position_at(ball, self.time)?.to_array()));
        serializer.collect_map(self.names.iter().enumerate().filter_map(entry))
    }
}

/// Worked out while they are written, so that memory does not grow with their number.
struct Frames<'a> {
    last: Positions<'a>,
    rate: f64,
}

impl Serialize for Frames<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let frames = 0..=(self.last.time * self.rate) as u32;
        serializer.collect_seq(frames.map(|frame| Positions { time: f64::from(frame) / self.rate, ..self.last }))
    }
}

pub fn write_json(output: &mut impl Write, setup: &Setup, shot: &Shot, rate: Option<f64>) -> Result<(), Failure> {
    let names = &setup.names;
    let last = Positions { names, shot, time: shot.duration() };
    let report = Report {
        events: shot.events().iter().filter_map(|event| EventReport::new(event, names)).collect(),
        last,
        potted: shot.potted().map(|(ball, _)| names[ball].as_str()).collect(),
        duration: shot.duration(),
        finished: shot.is_finished(),
        frames: rate.map(|rate| Frames { last, rate }),
    };
    serde_json::to_writer(&mut *output, &report)?;
    Ok(writeln!(output)?)
}

pub fn write_summary(output: &mut impl Write, setup: &Setup, shot: &Shot) -> Result<(), Failure> {
    let names = &setup.names;
    let ending = if shot.is_finished() { "The balls rest after" } else { "The time limit ends the shot after" };
    writeln!(output, "{ending} {:.3} s.", shot.duration())?;
    let potted: Vec<&str> = shot.potted().map(|(ball, _)| names[ball].as_str()).collect();
    if !setup.simulator.table().pockets().is_empty() {
        writeln!(output, "Potted: {}.", if potted.is_empty() { "none".to_owned() } else { potted.join(", ") })?;
    }
    write_events(output, names, shot)?;

    let width = names.iter().map(|name| name.chars().count()).fold(4, usize::max);
    writeln!(output, "\n{:width$}  {:>8} {:>8}", "ball", "x (m)", "y (m)")?;
    for (ball, name) in names.iter().enumerate() {
        match shot.position_at(ball, shot.duration()) {
            Some(position) => writeln!(output, "{name:width$}  {:8.4} {:8.4}", position.x, position.y)?,
            None => writeln!(output, "{name:width$}  {:>8}", "potted")?,
        }
    }
    Ok(())
}

fn write_events(output: &mut impl Write, names: &[String], shot: &Shot) -> Result<(), Failure> {
    let (mut impacts, mut lines) = (0, Vec::new());
    for event in shot.events() {
        let is_impact = matches!(event.kind, EventKind::BallHit { .. } | EventKind::CushionHit { .. });
        impacts += usize::from(is_impact);
        let deed = match event.kind {
            _ if is_impact && impacts > LISTED_IMPACTS => continue,
            EventKind::BallHit { other, speed, .. } => format!("hits {} at {speed:.3} m/s", names[other]),
            EventKind::CushionHit { jaw, speed, .. } => {
                format!("hits a {} at {speed:.3} m/s", if jaw { "jaw" } else { "cushion" })
            }
            EventKind::Potted { pocket, .. } => format!("drops into pocket {pocket}"),
            EventKind::Jammed => "is wedged".to_owned(),
            _ => continue,
        };
        lines.push(format!("{:8.3} s  {} {deed}", event.time, names[event.ball]));
    }
    if impacts > LISTED_IMPACTS {
        lines.push(format!("The first {LISTED_IMPACTS} of {impacts} impacts are shown; --json lists them all."));
    }
    if !lines.is_empty() {
        writeln!(output, "\n{}", lines.join("\n"))?;
    }
    Ok(())
}
