//! Hundreds of agents among voxels, filed in a grid.

use std::f64::consts::TAU;

use muro::d3::{Aabb, BodyDef, BodyId, Controller, DVec3, Response, Settings, Shape, TileKind, Tiles};
use muro::geometry::BroadPhase;
use muro::{BroadPhaseKind, D3, GridOptions};

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, Layers, View, scattered, values};
use crate::ink::Ink;
use crate::panel::{Camera, Panel, Side, Tone};
use crate::sketch::{Sketch, direction};
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "crowd",
    title: "A crowd in a grid",
    story: "Testing every agent against every other takes work that grows with the square of the crowd. A grid files \
         each one by cell and tests only neighbours, and also tells you who is near the beacon.",
    stick: Some("Move the beacon"),
    action: Some("Call"),
    knobs: &[Knob::new("Agents", "", [50.0, 1000.0, 50.0], 300.0), Knob::new("Cell size", "m", [1.0, 8.0, 1.0], 2.0)],
    layers: &["cells", "outlines", "contacts", "normals", "paths"],
    layers_on: &["cells"],
    ..About::GALLERY
};

const YARD: DVec3 = DVec3::new(48.0, 8.0, 32.0);
const VOXEL: DVec3 = DVec3::new(2.0, 1.0, 2.0);
/// Each column's height in voxels.
const HEIGHTS: [&str; 14] = [
    "........................",
    "........................",
    "..2321......11....1221..",
    "..1221......12....1231..",
    "..11..............1111..",
    "........................",
    "........................",
    ".........112211.........",
    "..........1321..........",
    "........................",
    "....................11..",
    "..1121..............21..",
    "..1232....11......1221..",
    "..1111....21......1111..",
];
const SPEED: f64 = 2.5;
const EARSHOT: f64 = 10.0;
/// An agent picks a new heading once in this many ticks.
const WHIM: u64 = 180;

#[derive(Clone)]
struct Crowd {
    grid: BroadPhaseKind,
    cell_size: f64,
    engine: Engine<D3>,
    agents: Vec<BodyId>,
    beacon: DVec3,
    calling: bool,
}

fn voxels() -> Result<Shape> {
    let mut voxels = Tiles::new(VOXEL)?;
    for (row, z) in HEIGHTS.iter().zip(0..) {
        for (height, x) in row.chars().zip(0..) {
            for y in 0..height.to_digit(10).unwrap_or(0) as i32 {
                voxels.set([x, y, z], TileKind::SOLID)?;
            }
        }
    }
    Ok(voxels.into())
}

fn wander(seed: u64) -> DVec3 {
    let heading = direction(TAU * scattered(seed)) * SPEED;
    DVec3::new(heading.x, 0.0, heading.y)
}

pub fn open(knobs: &[f64]) -> Result<Box<dyn Exhibit>> {
    let [count, cell_size] = values(knobs)?;
    let grid = BroadPhaseKind::Grid(GridOptions::new().cell_size(cell_size).ignore_axis(1));
    let mut engine = Engine::new(Settings::new().broad_phase(grid))?;
    engine.add_bounds(DVec3::ZERO, YARD)?;
    engine.add_wall(voxels()?)?;
    let agent = BodyDef::character(Shape::capsule(0.3, 1.6)?).report_contacts(true);
    let agent = agent.controller(Controller::new().response(Response::Bounce(1.0)));
    let mut agents = Vec::new();
    let mut squares: Vec<usize> = (0..48 * 32).collect();
    // Squaring the index breaks up the stripes that an even spread would make.
    squares.sort_by_key(|&square| scattered((square * square) as u64).to_bits());
    for square in squares {
        let (x, z) = (square % 48, square / 48);
        let is_free = HEIGHTS.get(z / 2).is_none_or(|row| row.as_bytes()[x / 2] == b'.');
        if is_free && agents.len() < count as usize {
            let id = engine.add(agent.clone().at([x as f64 + 0.5, 0.8, z as f64 + 0.5]))?;
            engine.walk(id, wander(id.0))?;
            agents.push(id);
        }
    }
    Ok(Box::new(Crowd { grid, cell_size, engine, agents, beacon: DVec3::new(33.0, 0.0, 21.0), calling: false }))
}

fn tile(sketch: &mut Sketch, area: Aabb, height: f64, ink: Ink) {
    let (min, max) = (area.min.with_y(height), area.max.with_y(height));
    sketch.fan(&[min, min.with_x(max.x), max, min.with_z(max.z)], ink);
}

impl Crowd {
    /// How many box tests a grid like the world's needs to find every pair from scratch.
    fn box_tests(&self) -> Result<usize> {
        let mut grid = BroadPhase::<D3>::new(self.grid)?;
        for (&agent, key) in self.agents.iter().zip(0..) {
            grid.set(key, self.engine.body(agent)?.bounds())?;
        }
        grid.pairs();
        Ok(grid.box_tests() as usize)
    }
}

impl Exhibit for Crowd {
    fn step(&mut self, input: &Input) -> Result {
        let tick = self.engine.ticks();
        let circling = direction(tick as f64 / 150.0 + 2.0) * 0.4;
        let heading = if input.demo { DVec3::new(circling.x, 0.0, circling.y) } else { input.heading() };
        self.beacon = (self.beacon + heading * 12.0 / self.tick_rate()).clamp(DVec3::ZERO, YARD);
        let was_calling = std::mem::replace(&mut self.calling, input.held);
        for &agent in &self.agents {
            let to_beacon = (self.beacon - self.engine.position(agent)?).with_y(0.0);
            if self.calling && to_beacon.length() < EARSHOT {
                self.engine.walk(agent, to_beacon.clamp_length_max(SPEED))?;
            } else if was_calling && !self.calling || (tick + agent.0).is_multiple_of(WHIM) {
                self.engine.walk(agent, wander(agent.0 * 7 + tick))?;
            }
        }
        self.engine.step();
        Ok(())
    }

    fn scenery(&self, view: &View) -> Sketch {
        let ink_of = |body: &muro::d3::Body| ink::STONE.faded(f64::from(body.shape().tiles().is_some()));
        let mut sketch = Sketch::of_walls_in(&self.engine, view, ink_of);
        tile(&mut sketch, Aabb::new(DVec3::ZERO, YARD), 0.0, ink::WHITE);
        sketch
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let centre = DVec3::new(YARD.x / 2.0, -3.0, YARD.z / 2.0);
        let camera = Camera::orbit(centre, 26.0, self.cell_size, view);
        let mut panel = Panel::new(Side::Muro, "Occupied cells are yellow", camera);
        let cells = self.engine.occupied_cells();
        for (_, area) in cells.iter().filter(|_| view.layers.cells) {
            tile(&mut panel.sketch, *area, 0.03, ink::PROP.faded(0.4));
        }
        let cell = self.engine.cell_at(self.beacon).ok_or("the world has no grid")?;
        let middle = (DVec3::from(cell.map(f64::from)) + 0.5) * self.cell_size;
        tile(&mut panel.sketch, Aabb::around(middle, DVec3::splat(1.5 * self.cell_size)), 0.06, ink::GOOD.faded(0.4));
        panel.sketch.capsule(self.beacon, self.beacon.with_y(5.0), 0.08, ink::GOOD);
        panel.sketch.ball(self.beacon.with_y(5.0), if self.calling { 0.9 } else { 0.5 }, ink::GOOD);
        let near = self.engine.bodies_around_cell(cell);
        for (is_near, ink) in [(false, ink::HERO), (true, ink::GOOD)] {
            for &agent in self.agents.iter().filter(|agent| near.contains(agent) == is_near) {
                let body = self.engine.body(agent)?;
                panel.sketch.shape(body.shape(), body.pose(), ink);
            }
        }
        panel.sketch.debug(&self.engine, Layers { cells: false, ..view.layers }, 0.5);

        let (tests, every_pair) = (self.box_tests()?, self.agents.len() * (self.agents.len() - 1) / 2);
        let saved = every_pair.saturating_sub(tests);
        panel.verdict(Tone::Good, format!("{:.1}% of tests saved", 100.0 * saved as f64 / every_pair as f64));
        panel.count("Every pair", every_pair);
        panel.count("With the grid", tests);
        panel.count("Saved", saved);
        panel.count("Occupied cells", cells.len());
        panel.count("Near the beacon", near.len());
        panel.follow("Beacon", self.beacon);
        Ok(vec![panel])
    }
}
