//! Puts a walker into a level file.

use std::collections::BTreeSet;

use muro::glam::DVec3;
use muro::{Aabb, Body, BodyDef, D2, D3, Dim, Settings, Vector};
use muro_audit::Wall;
use muro_levels::{Level, Loader, Map, Model, Piece, Warning};

use super::{Files, MEMORY_LIMIT, Opened, Wishes, start};
use crate::Result;
use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, values};
use crate::panel::Panel;
use crate::sketch::Sketch;
use crate::walker::{HEIGHT, Walker};

const SPEED: Knob = Knob::new("Speed", "m/s", [1.0, 300.0, 1.0], 8.0).live();
const SIZE: Knob = Knob::new("Walker's size", "%", [10.0, 500.0, 5.0], 100.0);
const GRAVITY: Knob = Knob::new("Gravity", "", [0.0, 1.0, 1.0], 1.0);
const NO_GRAVITY: Knob = Knob::new("Gravity", "", [0.0, 1.0, 1.0], 0.0);
/// Words in the name of a layer that is walked over, if it is passable.
const FLOOR_WORDS: [&str; 4] = ["floor", "ground", "terrain", "grass"];

pub fn open(name: &str, contents: &[u8], files: &Files, wishes: Wishes) -> Result<Opened> {
    let level = Loader::new().memory_limit(MEMORY_LIMIT).load_bytes(name, contents, |path| files.find(path))?;
    let about = About {
        id: "own",
        title: name,
        story: "Walk about your level, and try to get out of it. A walker who falls off the edge starts again.",
        stick: Some("Walk"),
        action: Some("Jump"),
        demo: false,
        knobs: match level.as_map() {
            Some(map) if is_seen_from_above(map) => &[SPEED, SIZE, NO_GRAVITY],
            Some(_) => &[SPEED, SIZE, GRAVITY],
            None => &[SPEED, SIZE],
        },
        ..About::GALLERY
    };
    let knobs = wishes.knobs.unwrap_or_else(|| about.knobs.iter().map(|knob| knob.start).collect());
    about.check(&knobs)?;
    let (is_obj, wish) = (name.to_lowercase().ends_with(".obj"), wishes.start.as_deref());
    match &level {
        Level::Map(map) => visit(in_map(map, values(&knobs)?)?, &level, wish, &about),
        Level::Model(model) => visit(in_model(model, is_obj, values(&knobs)?)?, &level, wish, &about),
    }
}

/// Its cells are diamonds or hexagons, or it has a floor that is passable; and it has no one-way platforms.
fn is_seen_from_above(map: &Map) -> bool {
    let grids = || map.layers().iter().filter_map(|layer| Some((layer.name.to_lowercase(), layer.grid.as_ref()?)));
    let pieces = grids().flat_map(|(_, grid)| grid.tiles()).flat_map(|tile| &tile.pieces);
    let has_platforms =
        pieces.chain(map.objects().flat_map(|object| &object.pieces)).any(|piece: &Piece| piece.one_way);
    let shows_it = grids().any(|(name, grid)| {
        let is_slanted = !grid.outline([0, 0].into()).contains(&grid.corner([0, 0].into()));
        let name = name.replace("background", "").replace("foreground", "");
        let is_floor = FLOOR_WORDS.iter().any(|word| name.contains(word)) && !grid.cells().is_empty();
        is_slanted || (is_floor && grid.tiles().iter().all(|tile| tile.pieces.is_empty()))
    });
    shows_it && !has_platforms
}

/// A world of the level, and its walls as the audit takes them.
type Built<D> = (Engine<D>, Vec<Wall<D>>);

fn in_map(map: &Map, [_, size, gravity]: [f64; 3]) -> Result<Built<D2>> {
    let [min, max] = map.bounds();
    let tile = map.layers().iter().find_map(|layer| layer.grid.as_ref()).map(|grid| grid.cell_size().min_element());
    // The walker is a little under one tile tall.
    let metre = tile.unwrap_or((max - min).max_element() / 30.0) / 2.0 * size / 100.0;
    let mut engine = Engine::new(Settings::new().units_per_metre(metre).gravity([0.0, -40.0 * metre * gravity]))?;
    let mut walls = Vec::new();
    for collider in map.colliders()? {
        let def = BodyDef::fixed(collider.shape.clone()).at(collider.position);
        engine.add(collider.one_way.into_iter().fold(def, BodyDef::one_way))?;
        let wall = Wall::new(collider.name, collider.shape).at(collider.position);
        walls.push(collider.one_way.into_iter().fold(wall, Wall::one_way));
    }
    Ok((engine, walls))
}

fn in_model(model: &Model, is_obj: bool, [_, size]: [f64; 2]) -> Result<Built<D3>> {
    let [min, max] = model.bounds();
    // glTF is in metres. OBJ has no unit: one of 10 to 300 is taken to be in metres, and any other is made to seem so.
    let metre = match (max - min).max_element() {
        _ if !is_obj => 1.0,
        extent if extent > 300.0 => extent / 100.0,
        extent => (extent / 10.0).min(1.0),
    };
    let shape = model.shape()?;
    let mut engine = Engine::new(Settings::new().units_per_metre(metre * size / 100.0))?;
    engine.add_wall(shape.clone())?;
    let named =
        |wall: Wall<D3>, part: &muro_levels::Part| wall.name_parts_from(part.triangles.start as u64, &part.name);
    Ok((engine, vec![model.parts().iter().fold(Wall::new("level", shape), named)]))
}

fn visit<D: Dim>((mut engine, walls): Built<D>, level: &Level, wish: Option<&str>, about: &About) -> Result<Opened> {
    let (landmarks, mut warnings) = (level.landmarks(), level.warnings().iter().map(Warning::to_string).collect());
    let bounds = engine.bodies().map(Body::bounds).fold(Aabb::empty(), |all, own| all.union(&own));
    let above = bounds.centre() + D::Vector::axis(1) * (bounds.half().at(1) + HEIGHT * engine.units_per_metre());
    let start = start::find(&engine, &walls, &landmarks, wish, &mut warnings)?.unwrap_or(above);
    let walker = Walker::enter(&mut engine, start)?;
    let names: BTreeSet<_> = landmarks.into_iter().map(|landmark| landmark.name).collect();
    Ok(Opened {
        about: serde_json::json!(about),
        warnings,
        start: Some(((0..D::N).map(|axis| start.at(axis)).collect(), names.into_iter().collect())),
        exhibit: Box::new(Visit { engine, bounds, walker, start, falls: 0 }),
    })
}

#[derive(Clone)]
struct Visit<D: Dim> {
    engine: Engine<D>,
    bounds: Aabb<D>,
    walker: Walker<D>,
    start: D::Vector,
    falls: usize,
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
