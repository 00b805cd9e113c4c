//! The findings as plain data: the JSON report, from which the text and the page are made.

use glam::DVec3;
use muro::Aabb;
use muro_audit::{Limit, Report, Route};
use muro_cli::Failure;
use muro_scene::SceneDim;
use serde::Serialize;

use super::allow::Allowance;
use super::arguments::Moves;
use super::replay::Replays;
use super::{Probe, list};

#[derive(Serialize)]
pub struct Summary {
    pub level: String,
    pub moves: Moves,
    pub radius: f64,
    pub height: Option<f64>,
    pub start: Vec<f64>,
    pub bounds: [Vec<f64>; 2],
    pub resolution: f64,
    pub sure_width: f64,
    pub complete: bool,
    pub unexplored: Option<Unexplored>,
    pub leaks: Vec<Finding>,
    pub traps: Vec<Finding>,
    pub allowed: Vec<Allowed>,
    pub unproven: Vec<Vec<f64>>,
    pub thin_walls: Vec<ThinWall>,
    pub corners: Vec<Corner>,
}

#[derive(Serialize)]
pub struct Finding {
    pub position: Vec<f64>,
    pub width: f64,
    pub walls: Vec<String>,
    pub replay: String,
    #[serde(skip)]
    pub path: Vec<DVec3>,
}

#[derive(Serialize)]
pub struct Allowed {
    pub kind: &'static str,
    pub position: Vec<f64>,
    pub by: String,
}

#[derive(Serialize)]
pub struct Unexplored {
    pub limit: &'static str,
    pub cells: usize,
    pub bounds: Option<[Vec<f64>; 2]>,
}

#[derive(Serialize)]
pub struct ThinWall {
    pub position: Vec<f64>,
    pub wall: String,
    pub thickness: f64,
    pub safe_speed: f64,
}

#[derive(Serialize)]
pub struct Corner {
    pub position: Vec<f64>,
    pub walls: [String; 2],
    pub degrees: f64,
}

/// A leak or a trap whose replay has yet to be checked.
pub struct Candidate<'r, D: SceneDim> {
    kind: &'static str,
    position: Vec<f64>,
    width: f64,
    walls: &'r [String],
    route: &'r Route<D>,
}

pub fn candidates<D: SceneDim>(report: &Report<D>, radius: f64) -> Vec<Candidate<'_, D>> {
    let leaks = report.leaks.iter().map(|leak| ("leak", leak.position, leak.width, &leak.walls, &leak.route));
    let traps = report.traps.iter().map(|trap| {
        let width = 2.0 * (D::lift(trap.extent.half()).with_y(0.0).max_element() + radius);
        ("trap", trap.position, width, &trap.walls, &trap.route)
    });
    let all = leaks.chain(traps);
    all.map(|(kind, at, width, walls, route)| Candidate { kind, position: list(at), width, walls, route }).collect()
}

impl Summary {
    /// Everything but the leaks and traps.
    pub fn new<D: SceneDim>(level: String, probe: &Probe, start: D::Vector, report: &Report<D>) -> Self {
        let corners = |bounds: Aabb<D>| [list(bounds.min), list(bounds.max)];
        let unexplored = report.unexplored.as_ref().map(|left| Unexplored {
            limit: if left.limit == Limit::Memory { "memory" } else { "time" },
            cells: left.cells.len(),
            bounds: left.cells.iter().copied().reduce(|all, cell| all.union(&cell)).map(corners),
        });
        let thin_walls = report.thin_walls.iter().map(|own| ThinWall {
            position: list(own.position),
            wall: own.wall.clone(),
            thickness: own.thickness,
            safe_speed: own.safe_speed,
        });
        let sharp = report.corners.iter().map(|own| Corner {
            position: list(own.position),
            walls: own.walls.clone(),
            degrees: own.angle.to_degrees(),
        });
        Self {
            level,
            moves: if probe.gait.is_some() { Moves::Walk } else { Moves::Fly },
            radius: probe.radius,
            height: probe.height,
            start: list(start),
            bounds: corners(report.bounds),
            resolution: report.resolution,
            sure_width: report.sure_width,
            complete: unexplored.is_none(),
            unexplored,
            leaks: Vec::new(),
            traps: Vec::new(),
            allowed: Vec::new(),
            unproven: report.unproven.iter().map(|&position| list(position)).collect(),
            thin_walls: thin_walls.collect(),
            corners: sharp.collect(),
        }
    }

    /// Files a candidate as allowed, as a finding, or as unproven.
    pub fn add<D: SceneDim>(
        &mut self,
        candidate: Candidate<D>,
        allowances: &[Allowance],
        replays: &Replays,
    ) -> Result<(), Failure> {
        let Candidate { kind, position, width, walls, route } = candidate;
        if let Some(allowance) = allowances.iter().find(|allowance| allowance.covers(&position, walls)) {
            self.allowed.push(Allowed { kind, position, by: allowance.text.clone() });
            return Ok(());
        }
        let findings = if kind == "leak" { &mut self.leaks } else { &mut self.traps };
        let file = replays.path(kind, findings.len() + 1);
        if replays.write_and_check(&file, format!("The way to a {kind} at {}.", point(&position)), route)? {
            let path = route.path.iter().map(|&point| D::lift(point)).collect();
            findings.push(Finding { position, width, walls: walls.to_vec(), replay: file.display().to_string(), path });
        } else {
            self.unproven.push(position);
        }
        Ok(())
    }

    pub fn is_clean(&self) -> bool {
        self.complete && self.leaks.is_empty() && self.traps.is_empty()
    }
}

/// To three decimals, or to five if it is small.
pub fn number(value: f64) -> String {
    let text = if value.abs() < 0.1 { format!("{value:.5}") } else { format!("{value:.3}") };
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        short => short.into(),
    }
}

/// As `--start` and `--allow` take it.
pub fn point(position: &[f64]) -> String {
    position.iter().map(|&value| number(value)).collect::<Vec<_>>().join(",")
}
