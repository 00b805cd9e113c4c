//! Crates on a platform that rises fast.

use muro::D2;
use muro::d2::{BodyDef, BodyId, DVec2, Pose, Settings, Shape};

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, scattered, values};
use crate::naive::{MARKER, Mover, Rect, box_against_box};
use crate::panel::{Panel, Tone};
use crate::sketch::Sketch;
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "lift",
    title: "The moving platform",
    story: "A platform that is simply put in its new place each tick can jump past the middle of a crate, which is then \
         pushed out underneath. Muro sweeps the platform too, so it catches and carries everything.",
    stick: Some("Raise and lower"),
    action: Some("Drop"),
    knobs: &[Knob::new("Platform speed", "m/s", [0.0, 40.0, 1.0], 7.0)],
    ..About::MUSEUM
};

const CRATES: usize = 9;
const CRATE: DVec2 = DVec2::splat(0.28);
const PLATFORM: DVec2 = DVec2::new(7.4, 0.06);
const LOWEST: f64 = 1.1;
const HIGHEST: f64 = 2.3;
const WALLS: [Rect; 4] = [
    Rect::new([-9.0, -9.0], [17.0, 0.25]),
    Rect::new([-9.0, 4.4], [17.0, 12.0]),
    Rect::new([-9.0, 0.25], [0.3, 4.4]),
    Rect::new([7.7, 0.25], [17.0, 4.4]),
];
const DEMO_TICKS: u64 = 420;
/// Ticks between the demo's changes of direction.
const BEAT: u64 = 17;

#[derive(Clone)]
struct Lift {
    speed: f64,
    shape: Shape,
    engine: Engine<D2>,
    platform: BodyId,
    bodies: Vec<BodyId>,
    naive_platform: DVec2,
    movers: Vec<Mover>,
    dropped: u64,
}

pub fn open(knobs: &[f64]) -> Result<Box<dyn Exhibit>> {
    let [speed] = values(knobs)?;
    let mut engine = Engine::new(Settings::new())?;
    for wall in WALLS {
        engine.add_wall(wall.shape()?)?;
    }
    let naive_platform = DVec2::new(4.0, LOWEST);
    let platform = engine.add(BodyDef::kinematic(Shape::cuboid(PLATFORM)?).at(naive_platform))?;
    let shape = Shape::cuboid(CRATE)?;
    let mut lift = Lift { speed, shape, engine, platform, bodies: vec![], naive_platform, movers: vec![], dropped: 0 };
    lift.drop_crates()?;
    Ok(Box::new(lift))
}

impl Lift {
    fn drop_crates(&mut self) -> Result {
        for body in self.bodies.drain(..) {
            self.engine.remove(body)?;
        }
        self.movers.clear();
        for lane in 0..CRATES {
            let start = DVec2::new(0.8 + 0.8 * lane as f64, 2.8 + 1.4 * scattered(self.dropped));
            self.bodies.push(self.engine.add(BodyDef::dynamic(self.shape.clone()).at(start).report_contacts(true))?);
            self.movers.push(Mover::at(start));
            self.dropped += 1;
        }
        Ok(())
    }

    fn step_naive(&mut self, platform: DVec2) {
        let seconds = 1.0 / self.tick_rate();
        let platform_velocity = (platform - self.naive_platform) / seconds;
        self.naive_platform = platform;
        for mover in &mut self.movers {
            mover.velocity += self.engine.gravity() * seconds;
            mover.advance(seconds);
            let walls = WALLS.map(|wall| (wall, DVec2::ZERO));
            for (wall, velocity) in [(Rect::around(platform, PLATFORM), platform_velocity)].into_iter().chain(walls) {
                mover.push_out(box_against_box(Rect::around(mover.position, CRATE), wall), velocity);
            }
        }
    }

    fn draw(&self, panel: &mut Panel, platform: DVec2, crates: &[Pose]) {
        panel.sketch.rectangle([3.9, 0.25], [4.1, platform.y], ink::MOVER.faded(0.2));
        panel.sketch.rectangle(platform - PLATFORM / 2.0, platform + PLATFORM / 2.0, ink::MOVER);
        let heights = crates.iter().map(|pose| pose.position.y - platform.y);
        for (pose, height) in crates.iter().zip(heights.clone()) {
            panel.sketch.shape(&self.shape, *pose, ink::PROP.unless(height < 0.0));
        }
        let lost = heights.filter(|&height| height < 0.0).count();
        match lost {
            0 => panel.verdict(Tone::Good, "All aboard"),
            _ => panel.verdict(Tone::Bad, format!("{lost} of {CRATES} fell through")),
        }
        panel.count("Fell through", lost);
        panel.figure("Platform at", platform.y, "m");
        let lowest = crates.iter().map(|pose| pose.position).min_by(|a, b| a.y.total_cmp(&b.y));
        panel.follow("Lowest crate", lowest.unwrap_or_default());
    }
}

impl Exhibit for Lift {
    fn step(&mut self, input: &Input) -> Result {
        let tick = self.engine.ticks();
        if input.pressed || input.demo && tick % DEMO_TICKS == DEMO_TICKS - 1 {
            self.drop_crates()?;
        }
        let stick = if input.demo { [-1.0, 1.0][(tick / BEAT % 2) as usize] } else { input.stick().y };
        let rise = stick * self.speed / self.tick_rate();
        let moved = |platform: DVec2| platform.with_y((platform.y + rise).clamp(LOWEST, HIGHEST));
        let target = moved(self.engine.position(self.platform)?);
        self.engine.set_target_position(self.platform, target)?;
        self.engine.step();
        self.step_naive(moved(self.naive_platform));
        Ok(())
    }

    fn scenery(&self, view: &View) -> Sketch {
        Sketch::of_walls(&self.engine, view)
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let (mut naive, mut muro) = (Panel::naive("Teleports the platform"), Panel::muro("Sweeps the platform"));
        let poses: Vec<_> = self.movers.iter().map(|mover| Pose::at(mover.position)).collect();
        self.draw(&mut naive, self.naive_platform, &poses);
        let poses: Result<Vec<_>> = self.bodies.iter().map(|&id| Ok(self.engine.body(id)?.pose())).collect();
        self.draw(&mut muro, self.engine.position(self.platform)?, &poses?);
        self.movers.iter().for_each(|mover| mover.debug(&mut naive.sketch, &self.shape, view.layers));
        muro.sketch.debug(&self.engine, view.layers, MARKER);
        Ok(vec![naive, muro])
    }
}
