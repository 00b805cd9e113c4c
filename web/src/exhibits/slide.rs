//! Two of a character's responses to a wall, given the same input.

use muro::D2;
use muro::d2::{BodyDef, BodyId, Controller, DVec2, Response, Shape};

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, values};
use crate::naive::MARKER;
use crate::panel::{Panel, Tone};
use crate::sketch::{Sketch, Trail};
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "slide",
    title: "Slide or stop",
    story: "Both characters are Muro's and get the same keys, but one stops dead at a wall while the other keeps the \
         part of its move that runs along it. One setting of the controller chooses.",
    stick: Some("Walk"),
    knobs: &[Knob::new("Speed", "m/s", [1.0, 100.0, 1.0], 3.0).live()],
    ..About::GALLERY
};

const RADIUS: f64 = 0.3;
const START: DVec2 = DVec2::new(0.8, 0.7);
const DEMO_TICKS: u64 = 330;

#[derive(Clone)]
struct Course {
    engine: Engine<D2>,
    hero: BodyId,
    trail: Trail,
    walked: f64,
    last_stride: f64,
}

impl Course {
    fn new(response: Response) -> Result<Self> {
        let mut engine = Engine::weightless()?;
        engine.add_bounds([0.15, 0.15], [7.85, 4.35])?;
        engine.add_wall(Shape::hull([[1.6, 0.15], [4.0, 1.7], [4.4, 0.15]])?)?;
        engine.add_wall(Shape::hull([[2.2, 4.35], [3.4, 3.3], [5.4, 4.35]])?)?;
        engine.add(BodyDef::fixed(Shape::ball(0.6)?).at([5.8, 1.7]))?;
        engine.add(BodyDef::fixed(Shape::cuboid([1.2, 0.15])?).at([1.3, 2.7]).rotation(0.5))?;
        let hero = BodyDef::character(Shape::ball(RADIUS)?).at(START).report_contacts(true);
        let hero = engine.add(hero.controller(Controller::new().response(response)))?;
        Ok(Self { engine, hero, trail: Trail::default(), walked: 0.0, last_stride: 0.0 })
    }

    fn step(&mut self, velocity: DVec2) -> Result {
        let before = self.engine.position(self.hero)?;
        self.engine.walk(self.hero, velocity)?;
        self.engine.step();
        let after = self.engine.position(self.hero)?;
        self.last_stride = after.distance(before);
        self.walked += self.last_stride;
        self.trail.extend(after);
        Ok(())
    }

    fn draw(&self, title: &str, facing: DVec2, view: &View) -> Result<Panel> {
        let (mut panel, hero) = (Panel::muro(title), self.engine.body(self.hero)?);
        match hero.character().and_then(|character| character.wall_normal()) {
            Some(_) if self.last_stride > 1e-4 => panel.verdict(Tone::Good, "Sliding along"),
            Some(_) => panel.verdict(Tone::Plain, "Stopped at a wall"),
            None => panel.verdict(Tone::Plain, "In the open"),
        }
        panel.figure("Walked", self.walked, "m");
        panel.follow("Player", hero.position());
        self.trail.draw(&mut panel.sketch, ink::HERO);
        panel.sketch.hero(hero.position(), RADIUS, facing, ink::HERO);
        panel.sketch.debug(&self.engine, view.layers, MARKER);
        Ok(panel)
    }
}

#[derive(Clone)]
struct SlideOrStop {
    courses: [Course; 2],
    facing: DVec2,
}

pub fn open(_: &[f64]) -> Result<Box<dyn Exhibit>> {
    Ok(Box::new(SlideOrStop {
        courses: [Course::new(Response::Stop)?, Course::new(Response::Slide)?],
        facing: DVec2::X,
    }))
}

impl Exhibit for SlideOrStop {
    fn step(&mut self, input: &Input) -> Result {
        let [speed] = values(&input.knobs)?;
        let tick = self.courses[0].engine.ticks() % DEMO_TICKS;
        let stick = match tick {
            _ if !input.demo => input.stick(),
            0..150 => DVec2::X,
            _ => DVec2::new(-0.8, 0.6),
        };
        self.facing = stick.normalize_or(self.facing);
        for course in &mut self.courses {
            if input.demo && tick == 0 {
                course.engine.teleport(course.hero, START)?;
                (course.trail, course.walked) = Default::default();
            }
            course.step(stick * speed)?;
        }
        Ok(())
    }

    fn scenery(&self, view: &View) -> Sketch {
        Sketch::of_walls(&self.courses[0].engine, view)
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let titles = ["Response::Stop", "Response::Slide"];
        self.courses.iter().zip(titles).map(|(course, title)| course.draw(title, self.facing, view)).collect()
    }
}
