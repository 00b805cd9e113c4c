//! A plate, pressed to a wall, that makes more contacts than a buffer holds.

use muro::D2;
use muro::d2::{BodyDef, BodyId, DVec2, Shape};

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, values};
use crate::naive::buffer::Buffered;
use crate::naive::{MARKER, Mover, Rect};
use crate::panel::{Panel, STAGE, Tone};
use crate::sketch::Sketch;
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "plate",
    title: "The plate trick",
    story: "Press a knobbly plate to a wall and its contacts fill a buffer of fixed size, which leaves no room for the \
         one that should stop you. Muro has no such buffer, and never drops a wall.",
    stick: Some("Walk"),
    knobs: &[
        Knob::new("Pieces in the plate", "", [6.0, 40.0, 1.0], 18.0),
        Knob::new("Naive buffer", "contacts", [4.0, 64.0, 1.0], 16.0),
    ],
    ..About::MUSEUM
};

const RADIUS: f64 = 0.35;
const PIECE_RADIUS: f64 = 0.08;
const PLATE_HALF: f64 = 1.0;
const SPEED: f64 = 2.5;
const WALL: Rect = Rect::new([5.3, -1.0], [5.7, 5.5]);
const PLAYER_START: DVec2 = DVec2::new(1.8, 2.25);
const PLATE_START: DVec2 = DVec2::new(3.2, 2.25);
const DEMO_TICKS: u64 = 230;

#[derive(Clone)]
struct Plate {
    engine: Engine<D2>,
    hero: BodyId,
    plate: BodyId,
    naive: Buffered,
    facing: DVec2,
}

pub fn open(knobs: &[f64]) -> Result<Box<dyn Exhibit>> {
    let [count, capacity] = values(knobs)?;
    Ok(Box::new(Plate::new(count as u32, capacity as usize)?))
}

impl Plate {
    fn new(count: u32, capacity: usize) -> Result<Self> {
        let offset = |index| DVec2::Y * PLATE_HALF * (2.0 * f64::from(index) / f64::from(count - 1) - 1.0);
        let pieces: Vec<_> = (0..count).map(offset).collect();
        let piece = Shape::ball(PIECE_RADIUS)?;
        let shape = Shape::compound(pieces.iter().map(|&offset| (piece.clone(), offset)))?;

        let mut engine = Engine::weightless()?;
        engine.add_wall(WALL.shape()?)?;
        engine.add_bounds([0.0, 0.0], STAGE)?;
        let hero = BodyDef::character(Shape::ball(RADIUS)?).at(PLAYER_START).mass(80.0).report_contacts(true);
        let plate =
            BodyDef::dynamic(shape).at(PLATE_START).mass(4.0).lock_rotation().ground_friction(2.0).can_sleep(false);
        let (hero, plate) = (engine.add(hero)?, engine.add(plate)?);

        let naive = Buffered {
            player: Mover::at(PLAYER_START),
            player_radius: RADIUS,
            plate: Mover::at(PLATE_START),
            pieces,
            piece_radius: PIECE_RADIUS,
            wall: WALL,
            capacity,
            found: Vec::new(),
        };
        Ok(Self { engine, hero, plate, naive, facing: DVec2::X })
    }

    fn demo(&mut self) -> Result<DVec2> {
        // A teleport could be refused, since the visitor may have left the plate anywhere.
        if self.engine.ticks() >= DEMO_TICKS {
            *self = Self::new(self.naive.pieces.len() as u32, self.naive.capacity)?;
        }
        Ok(DVec2::X * if self.engine.ticks() < 80 { 1.0 } else { 0.4 })
    }

    fn draw(&self, panel: &mut Panel, player: DVec2, plate: DVec2) {
        let glitch = player.x + RADIUS > WALL.min.x + 0.02;
        match player.x {
            x if x > WALL.max.x => panel.verdict(Tone::Bad, "Through the wall"),
            _ if glitch => panel.verdict(Tone::Bad, "Inside the wall"),
            x if x + RADIUS + 2.0 * PIECE_RADIUS > WALL.min.x - 0.02 => panel.verdict(Tone::Good, "The wall holds"),
            _ => panel.verdict(Tone::Plain, "Walking"),
        }
        panel.follow("Player", player);
        self.naive.pieces.iter().for_each(|&piece| panel.sketch.ball(plate + piece, PIECE_RADIUS, ink::PROP));
        panel.sketch.hero(player, RADIUS, self.facing, ink::HERO.unless(glitch));
    }

    /// The buffer's slots, and after them the contacts that did not fit.
    fn draw_buffer(&self, sketch: &mut Sketch) {
        const ROW: usize = 16;
        let (found, capacity) = (self.naive.found.len(), self.naive.capacity);
        for slot in 0..found.max(capacity) {
            let corner = DVec2::new(0.3 + 0.25 * (slot % ROW) as f64, 3.75 - 0.25 * (slot / ROW) as f64);
            let ink = if slot >= found { ink::FLOOR } else { ink::PROP.unless(slot >= capacity) };
            sketch.rectangle(corner, corner + 0.2, ink);
        }
        let (text, ink) = if found > capacity {
            ("buffer full: the red are dropped", ink::BAD)
        } else {
            ("contact buffer", ink::NOTE)
        };
        sketch.label([2.28, 4.18], text, 0.25, ink);
    }
}

impl Exhibit for Plate {
    fn step(&mut self, input: &Input) -> Result {
        let stick = if input.demo { self.demo()? } else { input.stick() };
        self.facing = stick.normalize_or(self.facing);
        self.engine.walk(self.hero, stick * SPEED)?;
        self.engine.step();

        self.naive.player.velocity = stick * SPEED;
        self.naive.step(1.0 / self.engine.tick_rate());
        let on_stage = |mover: &mut Mover, half| mover.position = mover.position.clamp(half, DVec2::from(STAGE) - half);
        on_stage(&mut self.naive.player, DVec2::splat(RADIUS));
        on_stage(&mut self.naive.plate, DVec2::Y * PLATE_HALF + PIECE_RADIUS);
        Ok(())
    }

    fn scenery(&self, _: &View) -> Sketch {
        let mut sketch = Sketch::default();
        sketch.rectangle(WALL.min, WALL.max, ink::WALL);
        sketch
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let (hero, plate, state) = (self.engine.body(self.hero)?, self.engine.body(self.plate)?, &self.naive);
        let mut naive = Panel::naive(format!("Keeps {} contacts", state.capacity));
        self.draw_buffer(&mut naive.sketch);
        self.draw(&mut naive, state.player.position, state.plate.position);
        naive.count("Contacts", state.found.len());
        naive.count("Dropped", state.found.len().saturating_sub(state.capacity));
        state.player.debug(&mut naive.sketch, hero.shape(), view.layers);
        state.plate.debug(&mut naive.sketch, plate.shape(), view.layers);
        for contact in state.found.iter().take(state.capacity) {
            naive.sketch.contact(contact.point, contact.normal, view.layers, MARKER);
        }

        let mut muro = Panel::muro("Keeps every contact");
        self.draw(&mut muro, hero.position(), plate.position());
        muro.figure("From the wall", 100.0 * (WALL.min.x - hero.bounds().max.x), "cm");
        muro.sketch.debug(&self.engine, view.layers, MARKER);
        Ok(vec![naive, muro])
    }
}
