//! The findings as plain data: the JSON report, from which the text and the page are made.

use glam::DVec3;
use muro::Aabb;
use muro_audit::{Limit, Report, Route};
use muro_cli::Failure;
use muro_scene::SceneDim;
use serde::Serialize;

use super::allow::Allowance;
use super::arguments::Moves;
use super::baseline::{Baseline, Entry};
use super::replay::Replays;
use super::subject::Place;
use super::{Probe, list};

#[derive(Serialize)]
pub struct Summary {
    pub level: String,
    pub moves: Moves,
    pub radius: f64,
    pub height: Option<f64>,
    pub start: Vec<f64>,
    pub bounds: [Vec<f64>; 2],
    pub region: Option<[Vec<f64>; 2]>,
    pub resolution: f64,
    pub sure_width: f64,
    pub complete: bool,
    pub unexplored: Option<Unexplored>,
    pub floor_reached: Option<f64>,
    pub indoor_floor_reached: Option<f64>,
    /// Whether next to nothing was reached under the open sky, where the floor is then the tops of roofs.
    #[serde(skip)]
    pub stayed_indoors: bool,
    pub named_points: usize,
    pub points_missed: Vec<Missed>,
    pub warnings: Vec<String>,
    pub leaks: Vec<Finding>,
    pub traps: Vec<Finding>,
    pub allowed: Vec<Allowed>,
    pub unproven: Vec<Vec<f64>>,
    pub thin_walls: Vec<ThinWall>,
    pub corners: Vec<Corner>,
}

#[derive(Serialize)]
pub struct Missed {
    pub name: String,
    pub position: Vec<f64>,
}

#[derive(Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub entry: Entry,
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
    entry: Entry,
    route: &'r Route<D>,
}

pub fn candidates<D: SceneDim>(report: &Report<D>, radius: f64) -> Vec<Candidate<'_, D>> {
    let leaks = report.leaks.iter().map(|leak| Candidate {
        kind: "leak",
        entry: Entry {
            position: list(leak.position),
            width: leak.width,
            openings: leak.openings,
            walls: leak.walls.clone(),
        },
        route: &leak.route,
    });
    let traps = report.traps.iter().map(|trap| {
        let width = 2.0 * (D::lift(trap.extent.half()).with_y(0.0).max_element() + radius);
        let entry = Entry { position: list(trap.position), width, openings: 1, walls: trap.walls.clone() };
        Candidate { kind: "trap", entry, route: &trap.route }
    });
    leaks.chain(traps).collect()
}

impl Summary {
    /// The question and the warnings of the search.
    pub fn new<D: SceneDim>(level: String, probe: &Probe, start: D::Vector, report: &Report<D>) -> Self {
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
            region: None,
            resolution: report.resolution,
            sure_width: report.sure_width,
            complete: unexplored.is_none(),
            unexplored,
            floor_reached: None,
            indoor_floor_reached: None,
            stayed_indoors: false,
            named_points: 0,
            points_missed: Vec::new(),
            warnings: Vec::new(),
            leaks: Vec::new(),
            traps: Vec::new(),
            allowed: Vec::new(),
            unproven: report.unproven.iter().map(|&position| list(position)).collect(),
            thin_walls: thin_walls.collect(),
            corners: sharp.collect(),
        }
    }

    pub fn add_coverage<D: SceneDim>(&mut self, report: &Report<D>, places: &[Place<D>]) {
        let Some(coverage) = &report.coverage else { return };
        (self.floor_reached, self.indoor_floor_reached) = (coverage.floor_reached(), coverage.indoor_floor_reached());
        let reached = coverage.floor.iter().filter(|sample| sample.is_reached);
        self.stayed_indoors = 20 * reached.clone().filter(|sample| !sample.is_indoors).count() < reached.count();
        self.named_points = places.len();
        let missed = coverage.missed.iter().map(|&index| &places[index]);
        self.points_missed =
            missed.map(|place| Missed { name: place.name.clone(), position: list(place.position) }).collect();
    }

    /// Files the candidates that are allowed or accepted, and returns the others.
    pub fn sift<'r, D: SceneDim>(
        &mut self,
        candidates: Vec<Candidate<'r, D>>,
        allowances: &[Allowance],
        baseline: &Baseline,
    ) -> Vec<Candidate<'r, D>> {
        let entries: Vec<_> = candidates.iter().map(|own| (own.kind, &own.entry)).collect();
        let accepted = baseline.accepts(&entries, self.radius, self.complete);
        let mut others = Vec::new();
        for (own, is_accepted) in candidates.into_iter().zip(accepted) {
            let allowance = allowances.iter().find(|allowance| allowance.covers(&own.entry.position, &own.entry.walls));
            match allowance.map(|allowance| allowance.text.as_str()).or(is_accepted.then_some("baseline")) {
                Some(by) => self.allowed.push(Allowed { kind: own.kind, position: own.entry.position, by: by.into() }),
                None => others.push(own),
            }
        }
        others
    }

    /// Files a candidate as a finding, or as unproven.
    pub fn add<D: SceneDim>(&mut self, candidate: Candidate<D>, replays: &Replays) -> Result<(), Failure> {
        let Candidate { kind, entry, route } = candidate;
        let findings = if kind == "leak" { &mut self.leaks } else { &mut self.traps };
        let file = replays.path(kind, findings.len() + 1);
        if replays.write_and_check(&file, format!("The way to a {kind} at {}.", point(&entry.position)), route)? {
            let path = route.path.iter().map(|&point| D::lift(point)).collect();
            findings.push(Finding { entry, replay: file.display().to_string(), path });
        } else {
            self.unproven.push(entry.position);
        }
        Ok(())
    }

    pub fn is_clean(&self) -> bool {
        self.complete && self.leaks.is_empty() && self.traps.is_empty()
    }
}

pub fn corners<D: SceneDim>(bounds: Aabb<D>) -> [Vec<f64>; 2] {
    [list(bounds.min), list(bounds.max)]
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
