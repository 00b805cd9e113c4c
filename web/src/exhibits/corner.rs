//! A walker pressed into an acute corner.

use muro::D2;
use muro::d2::{BodyDef, BodyId, DVec2, Shape};

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, values};
use crate::naive::{MARKER, Mover, disc_against_segment};
use crate::panel::{Panel, STAGE, Tone};
use crate::sketch::{Sketch, Trail};
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "corner",
    title: "The acute corner",
    story: "Pushing a player out of one wall at a time pushes them into the other, and in a sharp corner right through \
         it. Muro solves both walls together, so the corner holds still and lets go at once.",
    stick: Some("Run"),
    knobs: &[Knob::new("Angle", "°", [14.0, 90.0, 1.0], 24.0), Knob::new("Speed", "m/s", [1.0, 60.0, 1.0], 12.0)],
    ..About::MUSEUM
};

const RADIUS: f64 = 0.3;
const APEX: DVec2 = DVec2::new(7.0, 2.25);
const START: DVec2 = DVec2::new(1.1, 2.4);
const DEMO_TICKS: u64 = 240;

#[derive(Clone)]
struct Corner {
    speed: f64,
    /// Anticlockwise round the room.
    walls: [[DVec2; 2]; 5],
    engine: Engine<D2>,
    hero: BodyId,
    mover: Mover,
    facing: DVec2,
    trails: [Trail; 2],
}

pub fn open(knobs: &[f64]) -> Result<Box<dyn Exhibit>> {
    let [angle, speed] = values(knobs)?;
    let slope = libm::tan(angle.to_radians() / 2.0);
    let half_width = f64::min(1.8, 6.0 * slope);
    let side = |x: f64, sign: f64| DVec2::new(x, APEX.y + sign * half_width);
    let mouth = APEX.x - half_width / slope;
    let corners = [side(mouth, -1.0), APEX, side(mouth, 1.0), side(0.4, 1.0), side(0.4, -1.0)];
    let mut engine = Engine::weightless()?;
    engine.add_wall(Shape::polyline(corners, true)?)?;
    let hero = engine.add(BodyDef::character(Shape::ball(RADIUS)?).at(START).report_contacts(true))?;
    let walls = std::array::from_fn(|index| [corners[index], corners[(index + 1) % 5]]);
    let (mover, facing, trails) = (Mover::at(START), DVec2::X, Default::default());
    Ok(Box::new(Corner { speed, walls, engine, hero, mover, facing, trails }))
}

impl Corner {
    /// Walks up to the corner, leans ever harder into it, and backs out.
    fn demo(&mut self) -> Result<DVec2> {
        let tick = self.engine.ticks() % DEMO_TICKS;
        if tick == 0 {
            self.engine.teleport(self.hero, START)?;
            (self.mover, self.trails) = (Mover::at(START), Default::default());
        }
        let walk = f64::min(1.0, 4.0 / self.speed);
        Ok(DVec2::X * if tick < 200 { ((tick as f64 - 60.0) / 50.0).clamp(walk, 1.0) } else { -walk })
    }

    fn draw(&self, panel: &mut Panel, position: DVec2, trail: &Trail) {
        let outside = self.walls.iter().any(|&[a, b]| (b - a).perp_dot(position - a) < 0.0);
        let depths = self.walls.map(|wall| disc_against_segment(position, RADIUS, wall).depth);
        let depth = depths.into_iter().fold(0.0, f64::max);
        match depths {
            _ if outside => panel.verdict(Tone::Bad, "Out of the level"),
            _ if depth > 0.02 => panel.verdict(Tone::Bad, "Sinking into the wall"),
            [lower, upper, ..] if lower.min(upper) > -0.02 => panel.verdict(Tone::Good, "The corner holds"),
            _ => panel.verdict(Tone::Plain, "Inside"),
        }
        panel.figure("Depth in the wall", 100.0 * depth, "cm");
        panel.follow("Player", position);
        let ink = ink::HERO.unless(outside || depth > 0.02);
        trail.draw(&mut panel.sketch, ink);
        panel.sketch.hero(position, RADIUS, self.facing, ink);
    }
}

impl Exhibit for Corner {
    fn step(&mut self, input: &Input) -> Result {
        let stick = if input.demo { self.demo()? } else { input.stick() };
        self.facing = stick.normalize_or(self.facing);
        self.engine.walk(self.hero, stick * self.speed)?;
        self.engine.step();

        self.mover.velocity = stick * self.speed;
        self.mover.advance(1.0 / self.tick_rate());
        for wall in self.walls {
            self.mover.push_out(disc_against_segment(self.mover.position, RADIUS, wall), DVec2::ZERO);
        }
        // One who has got out stays in sight.
        self.mover.position = self.mover.position.clamp(DVec2::ZERO, DVec2::from(STAGE) - RADIUS - 0.1);

        self.trails[0].extend(self.mover.position);
        self.trails[1].extend(self.engine.position(self.hero)?);
        Ok(())
    }

    fn scenery(&self, _: &View) -> Sketch {
        let mut sketch = Sketch::default();
        sketch.fan(&self.walls.map(|wall| wall[0]), ink::FLOOR);
        self.walls.iter().for_each(|&[a, b]| sketch.capsule(a, b, 0.02, ink::WALL));
        sketch
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let (mut naive, mut muro) = (Panel::naive("One wall at a time"), Panel::muro("All walls together"));
        let hero = self.engine.body(self.hero)?;
        self.draw(&mut naive, self.mover.position, &self.trails[0]);
        self.draw(&mut muro, hero.position(), &self.trails[1]);
        self.mover.debug(&mut naive.sketch, hero.shape(), view.layers);
        muro.sketch.debug(&self.engine, view.layers, MARKER);
        Ok(vec![naive, muro])
    }
}
