//! Fast balls against a thin wall.

use muro::D2;
use muro::d2::{BodyDef, BodyId, DVec2, Settings, Shape};

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, scattered, values};
use crate::naive::{MARKER, Mover, Rect, disc_against_box};
use crate::panel::{Panel, STAGE, Tone};
use crate::sketch::Sketch;
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "wall",
    title: "The thin wall",
    story: "A game that looks only at where each tick ends never sees a wall that lies between two of those places. \
         Muro checks the whole path, so no speed is too fast and no wall too thin.",
    action: Some("Fire"),
    knobs: &[
        Knob::new("Speed", "m/s", [2.0, 600.0, 1.0], 45.0),
        Knob::new("Thickness", "cm", [1.0, 150.0, 1.0], 6.0),
        Knob::new("Tick rate", "Hz", [10.0, 240.0, 5.0], 60.0),
    ],
    ..About::MUSEUM
};

const RADIUS: f64 = 0.14;
const LANES: usize = 5;
const FACE: f64 = 5.0;
/// A ball that has got through is left here, in sight.
const PARKED: f64 = 7.7;

/// One side's shots.
#[derive(Clone, Default)]
struct Range {
    /// For each lane, where its ball was at each tick of this volley.
    places: [Vec<DVec2>; LANES],
    /// Of earlier volleys.
    through: usize,
    stopped: usize,
}

impl Range {
    fn balls(&self) -> impl Iterator<Item = DVec2> {
        self.places.iter().filter_map(|places| places.last().copied())
    }

    fn through(&self) -> usize {
        self.balls().filter(|ball| ball.x > FACE).count()
    }

    fn stopped(&self) -> usize {
        self.balls().filter(|ball| (ball.x + RADIUS - FACE).abs() < 0.011).count()
    }

    fn clear(&mut self) {
        let (through, stopped) = (self.through + self.through(), self.stopped + self.stopped());
        *self = Self { through, stopped, ..Self::default() };
    }

    fn record(&mut self, lane: usize, place: DVec2) {
        if self.places[lane].last().is_none_or(|last| last.distance(place) > 1e-3) {
            self.places[lane].push(place);
        }
    }

    fn draw(&self, panel: &mut Panel) {
        let parked = |place: DVec2| place.with_x(place.x.min(PARKED));
        for places in &self.places {
            let Some((&ball, before)) = places.split_last() else { continue };
            panel.sketch.line(places[0].with_x(0.0), parked(ball), ink::NOTE.faded(0.25));
            before
                .iter()
                .for_each(|&place| panel.sketch.ball(place, RADIUS, ink::HERO.unless(place.x > FACE).faded(0.22)));
            panel.sketch.ball(parked(ball), RADIUS, ink::HERO.unless(ball.x > FACE));
        }
        match (self.through(), self.stopped()) {
            (0, LANES) => panel.verdict(Tone::Good, "All stopped"),
            (0, _) => panel.verdict(Tone::Plain, "In flight"),
            (through, _) => panel.verdict(Tone::Bad, format!("{through} of {LANES} went through")),
        }
        panel.count("Through", self.through + self.through());
        panel.count("Stopped", self.stopped + self.stopped());
        panel.follow("Leading ball", self.balls().max_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or_default());
    }
}

#[derive(Clone)]
struct ThinWall {
    speed: f64,
    wall: Rect,
    ball: Shape,
    engine: Engine<D2>,
    bodies: Vec<BodyId>,
    movers: Vec<Mover>,
    naive: Range,
    muro: Range,
    shots: u64,
    /// Ticks since the volley.
    age: f64,
}

pub fn open(knobs: &[f64]) -> Result<Box<dyn Exhibit>> {
    let [speed, thickness, tick_rate] = values(knobs)?;
    let wall = Rect::new([FACE, -1.0], [FACE + thickness / 100.0, STAGE[1] + 1.0]);
    let mut engine = Engine::new(Settings::new().gravity([0.0, 0.0]).tick_rate(tick_rate))?;
    engine.add_wall(wall.shape()?)?;
    let (ball, bodies, movers, naive, muro) =
        (Shape::ball(RADIUS)?, vec![], vec![], Range::default(), Range::default());
    let mut exhibit = ThinWall { speed, wall, ball, engine, bodies, movers, naive, muro, shots: 0, age: 0.0 };
    exhibit.fire()?;
    Ok(Box::new(exhibit))
}

impl ThinWall {
    fn stride(&self) -> f64 {
        self.speed / self.tick_rate()
    }

    fn fire(&mut self) -> Result {
        for body in self.bodies.drain(..) {
            self.engine.remove(body)?;
        }
        self.movers.clear();
        self.naive.clear();
        self.muro.clear();
        for lane in 0..LANES {
            // Whether the naive way sees the wall is luck, so each shot starts at another part of a stride.
            let start = DVec2::new(0.7 - scattered(self.shots) * self.stride(), 0.55 + 0.85 * lane as f64);
            let def = BodyDef::dynamic(self.ball.clone()).at(start).velocity([self.speed, 0.0]);
            self.bodies.push(self.engine.add(def.report_contacts(true))?);
            self.movers.push(Mover::at(start));
            self.movers[lane].velocity.x = self.speed;
            self.naive.record(lane, start);
            self.muro.record(lane, start);
            self.shots += 1;
        }
        self.age = 0.0;
        Ok(())
    }
}

impl Exhibit for ThinWall {
    fn step(&mut self, input: &Input) -> Result {
        let landed_a_while = self.age > STAGE[0] / self.stride() + 1.5 * self.pace();
        if input.pressed || input.demo && landed_a_while {
            return self.fire();
        }
        self.age += 1.0;
        self.engine.step();
        for (lane, mover) in self.movers.iter_mut().enumerate() {
            if mover.position.x < PARKED {
                mover.advance(1.0 / self.engine.tick_rate());
                mover.push_out(disc_against_box(mover.position, RADIUS, self.wall), DVec2::ZERO);
            }
            self.naive.record(lane, mover.position);
            self.muro.record(lane, self.engine.position(self.bodies[lane])?);
        }
        Ok(())
    }

    fn scenery(&self, view: &View) -> Sketch {
        Sketch::of_walls(&self.engine, view)
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let (mut naive, mut muro) = (Panel::naive("Tests where each tick ends"), Panel::muro("Sweeps the whole path"));
        for (range, panel) in [(&self.naive, &mut naive), (&self.muro, &mut muro)] {
            range.draw(panel);
            panel.figure("Each tick", self.stride(), "m");
        }
        self.movers.iter().for_each(|mover| mover.debug(&mut naive.sketch, &self.ball, view.layers));
        muro.sketch.debug(&self.engine, view.layers, MARKER);
        Ok(vec![naive, muro])
    }

    fn tick_rate(&self) -> f64 {
        self.engine.tick_rate()
    }

    fn pace(&self) -> f64 {
        (6.0 / self.stride()).clamp(3.0, self.tick_rate())
    }
}
