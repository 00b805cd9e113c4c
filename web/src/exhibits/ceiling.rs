//! A player who stands up under a low ceiling.

use muro::D2;
use muro::d2::{BodyDef, BodyId, DVec2, Error, Settings, Shape};

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, values};
use crate::naive::{MARKER, Mover, Rect, box_against_box};
use crate::panel::{Panel, Tone};
use crate::sketch::Sketch;
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "ceiling",
    title: "The low ceiling",
    story: "Stand up in a crawlway and your collider grows into the ceiling, from where the shortest way out may be up. \
         Muro refuses a shape that has no room, so you stay down until there is some.",
    stick: Some("Walk"),
    action: Some("Crouch"),
    knobs: &[Knob::new("Headroom", "cm", [75.0, 200.0, 5.0], 75.0)],
    ..About::MUSEUM
};

const STANDING: DVec2 = DVec2::new(0.55, 1.8);
const CROUCHING: DVec2 = DVec2::new(0.55, 0.7);
const GROUND: f64 = 0.5;
const SPEED: f64 = 2.2;
const START: DVec2 = DVec2::new(1.5, GROUND + STANDING.y / 2.0);
const DEMO_TICKS: u64 = 290;

#[derive(Clone)]
struct Ceiling {
    /// The ceiling comes first.
    walls: [Rect; 6],
    engine: Engine<D2>,
    hero: BodyId,
    refused: bool,
    mover: Mover,
    naive_size: DVec2,
    facing: f64,
}

pub fn open(knobs: &[f64]) -> Result<Box<dyn Exhibit>> {
    let [headroom] = values(knobs)?;
    let under = GROUND + headroom / 100.0;
    let walls = [
        Rect::new([2.7, under], [5.7, under + 0.1]),
        Rect::new([2.7, under + 0.1], [2.85, 9.0]),
        Rect::new([5.55, under + 0.1], [5.7, 9.0]),
        Rect::new([-9.0, GROUND], [0.1, 9.0]),
        Rect::new([7.9, GROUND], [17.0, 9.0]),
        Rect::new([-9.0, -9.0], [17.0, GROUND]),
    ];
    let mut engine = Engine::new(Settings::new())?;
    for wall in walls {
        engine.add_wall(wall.shape()?)?;
    }
    let hero = engine.add(BodyDef::character(Shape::cuboid(STANDING)?).at(START).report_contacts(true))?;
    let mover = Mover::at(START);
    Ok(Box::new(Ceiling { walls, engine, hero, refused: false, mover, naive_size: STANDING, facing: 1.0 }))
}

impl Ceiling {
    /// Crawls halfway, lets go of the button, and walks on. Gives the stick and whether to crouch.
    fn demo(&mut self) -> Result<(f64, bool)> {
        let tick = self.engine.ticks() % DEMO_TICKS;
        if tick == 0 {
            self.engine.teleport(self.hero, START)?;
            (self.mover, self.naive_size) = (Mover::at(START), STANDING);
        }
        Ok((f64::from(matches!(tick, 0..74 | 170..240)), matches!(tick, 12..90)))
    }

    fn step_naive(&mut self, walk: f64, size: DVec2) {
        self.mover.position.y += (size.y - self.naive_size.y) / 2.0;
        self.naive_size = size;
        self.mover.velocity = DVec2::new(walk, self.mover.velocity.y + self.engine.gravity().y / self.tick_rate());
        self.mover.advance(1.0 / self.engine.tick_rate());
        for wall in self.walls {
            self.mover.push_out(box_against_box(Rect::around(self.mover.position, size), wall), DVec2::ZERO);
        }
    }

    fn draw(&self, panel: &mut Panel, body: Rect, refused: bool) {
        let (ceiling, centre) = (self.walls[0], body.min.midpoint(body.max));
        let above = body.min.y > ceiling.min.y && (ceiling.min.x..ceiling.max.x).contains(&centre.x);
        let inside = box_against_box(body, ceiling).depth > 0.02;
        match () {
            () if above => panel.verdict(Tone::Bad, "Through the ceiling"),
            () if inside => panel.verdict(Tone::Bad, "Inside the ceiling"),
            () if refused => panel.verdict(Tone::Good, "No room: stays down"),
            () => panel.verdict(Tone::Plain, if body.max.y - body.min.y < 1.0 { "Crouching" } else { "Standing" }),
        }
        panel.figure("Height", body.max.y - body.min.y, "m");
        panel.follow("Feet", centre.with_y(body.min.y));
        if refused {
            panel.sketch.rectangle(body.min, body.min + STANDING, ink::HERO.faded(0.15));
        }
        let ink = ink::HERO.unless(above || inside);
        panel.sketch.rectangle(body.min, body.max, ink);
        for (ahead, radius, ink) in [(0.06, 0.085, ink::WHITE), (0.09, 0.04, ink::WALL)] {
            for eye in [-0.1, 0.1] {
                panel.sketch.ball([centre.x + self.facing * ahead + eye, body.max.y - 0.22], radius, ink);
            }
        }
    }
}

impl Exhibit for Ceiling {
    fn step(&mut self, input: &Input) -> Result {
        let (stick, crouch) = match input.demo {
            true => self.demo()?,
            false => (input.stick().x, input.held || input.stick().y < -0.5),
        };
        self.facing = if stick == 0.0 { self.facing } else { stick.signum() };
        let size = if crouch { CROUCHING } else { STANDING };
        self.refused = false;
        if (2.0 * self.engine.body(self.hero)?.bounds().half().y - size.y).abs() > 0.1 {
            match self.engine.set_shape(self.hero, Shape::cuboid(size)?) {
                Err(Error::NoRoom { .. }) => self.refused = true,
                other => other?,
            }
        }
        self.engine.walk(self.hero, [stick * SPEED, 0.0])?;
        self.engine.step();
        self.step_naive(stick * SPEED, size);
        Ok(())
    }

    fn scenery(&self, view: &View) -> Sketch {
        let mut sketch = Sketch::of_walls(&self.engine, view);
        sketch.rectangle([2.85, self.walls[0].max.y], [5.55, 9.0], ink::PROP.faded(0.14));
        sketch.label([4.2, 4.1], "locked vault", 0.25, ink::NOTE);
        sketch
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let (mut naive, mut muro) = (Panel::naive("Grows, then pushes out"), Panel::muro("Checks for room first"));
        let bounds = self.engine.body(self.hero)?.bounds();
        self.draw(&mut naive, Rect::around(self.mover.position, self.naive_size), false);
        self.draw(&mut muro, Rect { min: bounds.min, max: bounds.max }, self.refused);
        self.mover.debug(&mut naive.sketch, &Shape::cuboid(self.naive_size)?, view.layers);
        muro.sketch.debug(&self.engine, view.layers, MARKER);
        Ok(vec![naive, muro])
    }
}
