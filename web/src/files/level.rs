//! Puts a walker into a level file.

use muro::glam::DVec3;
use muro::{Aabb, Body, BodyDef, D2, D3, Dim, Filter, Settings, Vector};
use muro_levels::{Level, Loader, Map, Model};

use super::{Files, MEMORY_LIMIT, Opened};
use crate::Result;
use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, values};
use crate::panel::Panel;
use crate::sketch::Sketch;
use crate::walker::{HEIGHT, Walker};

const SPEED: Knob = Knob::new("Speed", "m/s", [1.0, 300.0, 1.0], 8.0).live();
const SIZE: Knob = Knob::new("Walker's size", "%", [10.0, 500.0, 5.0], 100.0);
const GRAVITY: Knob = Knob::new("Gravity", "", [0.0, 1.0, 1.0], 1.0);
/// Words in the name of an object that marks the start.
const STARTS: [&str; 4] = ["player", "spawn", "start", "hero"];

pub fn open(name: &str, contents: &[u8], files: &Files, knobs: Option<Vec<f64>>) -> Result<Opened> {
    let level = Loader::new().memory_limit(MEMORY_LIMIT).load_bytes(name, contents, |path| files.find(path))?;
    let about = About {
        id: "own",
        title: name,
        story: "Walk about your level, and try to get out of it. A walker who falls off the edge starts again.",
        stick: Some("Walk"),
        action: Some("Jump"),
        demo: false,
        knobs: if level.as_map().is_some() { &[SPEED, SIZE, GRAVITY] } else { &[SPEED, SIZE] },
        ..About::GALLERY
    };
    let knobs = knobs.unwrap_or_else(|| about.knobs.iter().map(|knob| knob.start).collect());
    about.check(&knobs)?;
    let exhibit: Box<dyn Exhibit> = match &level {
        Level::Map(map) => Box::new(in_map(map, values(&knobs)?)?),
        Level::Model(model) => Box::new(in_model(model, values(&knobs)?)?),
    };
    Ok((serde_json::json!(about), exhibit))
}

fn marks_start(name: &str) -> bool {
    STARTS.iter().any(|word| name.to_lowercase().contains(word))
}

fn in_map(map: &Map, [_, size, gravity]: [f64; 3]) -> Result<Visit<D2>> {
    let [min, max] = map.bounds();
    let tile = map.layers().iter().find_map(|layer| layer.grid.as_ref()).map(|grid| grid.cell_size().min_element());
    // The walker is a little under one tile tall.
    let metre = tile.unwrap_or((max - min).max_element() / 30.0) / 2.0 * size / 100.0;
    let mut engine = Engine::new(Settings::new().units_per_metre(metre).gravity([0.0, -40.0 * metre * gravity]))?;
    for collider in map.colliders()? {
        let def = BodyDef::fixed(collider.shape).at(collider.position);
        engine.add(collider.one_way.into_iter().fold(def, BodyDef::one_way))?;
    }
    let marked = map.objects().filter(|object| marks_start(&object.name) || marks_start(&object.class));
    Visit::new(engine, marked.map(|object| object.centre()).collect())
}

fn in_model(model: &Model, [_, size]: [f64; 2]) -> Result<Visit<D3>> {
    let [min, max] = model.bounds();
    // A level of 10 to 300 units is taken to be in metres. Any other is made to seem of about that size.
    let extent = (max - min).max_element();
    let metre = if extent > 300.0 { extent / 100.0 } else { (extent / 10.0).min(1.0) };
    let shape = model.shape()?;
    let mut engine = Engine::new(Settings::new().units_per_metre(metre * size / 100.0))?;
    engine.add_wall(shape)?;
    let marked = model.markers().iter().filter(|marker| marks_start(&marker.name));
    let lift = DVec3::Y * engine.units_per_metre() * HEIGHT / 2.0;
    Visit::new(engine, marked.map(|marker| marker.position + lift).collect())
}

#[derive(Clone)]
struct Visit<D: Dim> {
    engine: Engine<D>,
    bounds: Aabb<D>,
    walker: Walker<D>,
    start: D::Vector,
    falls: usize,
}

impl<D: Dim> Visit<D> {
    /// Starts at the first place with room: one that is marked, a floor near the middle, or above it all.
    fn new(mut engine: Engine<D>, marked: Vec<D::Vector>) -> Result<Self> {
        let bounds = engine.bodies().map(Body::bounds).fold(Aabb::empty(), |all, own| all.union(&own));
        let (up, height) = (D::Vector::axis(1), HEIGHT * engine.units_per_metre());
        let mut floors = Vec::new();
        for point in lattice(&bounds.swept(up * height)) {
            let hit = engine.cast_ray(point, -up, f64::INFINITY, Filter::new())?;
            let floor = hit.filter(|hit| hit.distance > 0.0 && hit.normal.at(1) > 0.75);
            floors.extend(floor.map(|floor| floor.point + up * (0.6 * height)));
        }
        let above = bounds.centre() + up * (bounds.half().at(1) + height);
        let mut places = marked.into_iter().chain(floors).chain([above]);
        let entered = places.find_map(|place| Some((Walker::enter(&mut engine, place).ok()?, place)));
        let (walker, start) = entered.ok_or("there is no room for a walker in this level")?;
        Ok(Self { engine, bounds, walker, start, falls: 0 })
    }
}

/// Points all over a box, those nearest its middle first.
fn lattice<D: Dim>(bounds: &Aabb<D>) -> Vec<D::Vector> {
    const SIDE: usize = 11;
    let share = |index: usize, axis: usize| (index / SIDE.pow(axis as u32) % SIDE) as f64 / (SIDE / 2) as f64 - 1.0;
    let mut offsets: Vec<_> =
        (0..SIDE.pow(D::N as u32)).map(|index| D::Vector::from_fn(|axis| share(index, axis))).collect();
    offsets.sort_by(|a, b| a.length().total_cmp(&b.length()));
    offsets.into_iter().map(|offset| bounds.centre() + bounds.half() * offset * 0.95).collect()
}

impl<D: Dim> Exhibit for Visit<D> {
    fn step(&mut self, input: &Input) -> Result {
        let (speed, id) = (input.knobs.first().ok_or("the speed is missing")?, self.walker.id);
        let from_above = self.engine.gravity() == Vector::ZERO;
        let heading = match D::N {
            2 if from_above => input.stick().extend(0.0),
            2 => DVec3::X * input.stick().x,
            _ => input.heading(),
        };
        if D::N == 2 && !from_above && input.stick().y < -0.7 {
            self.engine.drop_through(id)?;
        }
        self.walker.drive(&mut self.engine, D::lower(heading * *speed), input.pressed)?;
        self.engine.step();
        let bottom = self.bounds.min.at(1) - 10.0 * self.engine.units_per_metre();
        if self.engine.position(id)?.at(1) < bottom {
            self.engine.teleport(id, self.start)?;
            self.engine.set_velocity(id, D::Vector::ZERO)?;
            self.falls += 1;
        }
        Ok(())
    }

    fn scenery(&self, view: &View) -> Sketch {
        Sketch::of_walls(&self.engine, view)
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let far = 4.0 * self.bounds.half().length() + 100.0 * self.engine.units_per_metre();
        let mut panel = self.walker.panel(&self.engine, &format!("A level in {}D", D::N), far, view)?;
        panel.count("Falls off the edge", self.falls);
        Ok(vec![panel])
    }
}
