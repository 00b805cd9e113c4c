//! A car to drive over seams, kerbs and a rope bridge.

mod course;
mod vehicle;

use muro::D2;
use muro::d2::{DVec2, Settings};

use self::course::{Course, ROAD};
use self::vehicle::{Pedal, Vehicle};
use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, values};
use crate::panel::{Camera, Panel, Side, Tone};
use crate::sketch::Sketch;
use crate::{Result, joints};

pub static ABOUT: About = About {
    id: "car",
    title: "A car to drive",
    story: "Each wheel is one joint, with a spring, limits to its travel and a motor. Drive over slabs whose seams the \
         wheels do not feel, up the kerbs, and across planks of 15 kg that carry a car of 1,280 kg.",
    stick: Some("Drive"),
    action: Some("Brake"),
    knobs: &[
        Knob::new("Top speed", "m/s", [2.0, 40.0, 1.0], 8.0).live(),
        Knob::new("Springs", "Hz", [1.2, 4.0, 0.1], 1.6),
    ],
    layers: &["outlines", "joints", "contacts", "normals", "paths"],
    ..About::GALLERY
};

/// Half of what the camera shows, and how high it looks.
const SIGHT: DVec2 = DVec2::new(8.0, 3.6);
const SIGHT_HEIGHT: f64 = 1.2;
/// The demo turns back this far from each end of the road.
const TURNING_ROOM: f64 = 14.0;

#[derive(Clone)]
struct Drive {
    engine: Engine<D2>,
    course: Course,
    vehicle: Vehicle,
    /// Which way the demo drives: 1 or −1.
    heading: f64,
    widest_gap: f64,
}

pub fn open(knobs: &[f64]) -> Result<Box<dyn Exhibit>> {
    let [_, hertz] = values(knobs)?;
    let mut engine = Engine::new(Settings::new())?;
    let course = Course::build(&mut engine)?;
    let vehicle = Vehicle::enter(&mut engine, DVec2::ZERO, hertz)?;
    Ok(Box::new(Drive { engine, course, vehicle, heading: 1.0, widest_gap: 0.0 }))
}

impl Drive {
    fn demo(&mut self) -> Result<f64> {
        match self.engine.position(self.vehicle.chassis)?.x {
            x if x > ROAD.end - TURNING_ROOM => self.heading = -1.0,
            x if x < ROAD.start + TURNING_ROOM => self.heading = 1.0,
            _ => {}
        }
        Ok(self.heading)
    }
}

impl Exhibit for Drive {
    fn step(&mut self, input: &Input) -> Result {
        let [top_speed, _] = values(&input.knobs)?;
        let stick = if input.demo { self.demo()? } else { input.stick().x };
        let pedal = match stick {
            _ if input.held => Pedal::Brake,
            0.0 => Pedal::Coast,
            _ => Pedal::Drive(stick * top_speed),
        };
        self.vehicle.drive(&mut self.engine, pedal)?;
        self.engine.step();
        self.widest_gap = joints::widest_gap(&self.engine)?.max(self.widest_gap);
        Ok(())
    }

    fn scenery(&self, view: &View) -> Sketch {
        let mut sketch = Sketch::of_walls(&self.engine, view);
        course::label(&mut sketch);
        sketch
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let chassis = self.engine.body(self.vehicle.chassis)?;
        let position = chassis.position();
        let centre = position.with_y(SIGHT_HEIGHT.max(position.y - SIGHT.y / 2.0));
        let camera = Camera::Flat { min: (centre - SIGHT).into(), max: (centre + SIGHT).into() };
        let mut panel = Panel::new(Side::Muro, "Two wheel joints and seventeen ropes", camera);
        self.course.draw_bridge(&self.engine, &mut panel.sketch)?;
        self.vehicle.draw(&self.engine, &mut panel.sketch)?;
        panel.sketch.debug(&self.engine, view.layers, 0.18);

        let place = if self.vehicle.is_overturned(&self.engine)? { "Overturned" } else { course::name_at(position.x) };
        let (tone, verdict) = joints::trouble(&self.engine).unwrap_or((Tone::Plain, place));
        panel.verdict(tone, verdict);
        panel.figure("Speed", chassis.velocity().x, "m/s");
        for (label, suspension) in ["Rear spring", "Front spring"].into_iter().zip(self.vehicle.suspensions) {
            panel.figure(label, 100.0 * self.engine.joint(suspension)?.position(), "cm");
        }
        panel.figure("Rope tension", self.course.tension(&self.engine)? / 1000.0, "kN");
        panel.figure("Widest gap so far", 1000.0 * self.widest_gap, "mm");
        panel.follow("Car", position);
        Ok(vec![panel])
    }
}
