//! A car of a chassis and two driven wheels.

use std::f64::consts::TAU;

use muro::d2::{BodyDef, BodyId, DVec2, Error, JointDef, JointId, Motor, Pose, Shape, Spring, World};

use crate::sketch::{Sketch, direction};
use crate::{Result, ink};

const CHASSIS_MASS: f64 = 1200.0;
const WHEEL_MASS: f64 = 40.0;
const WHEEL_RADIUS: f64 = 0.4;
/// The rear and the front hub against the chassis, with the springs unloaded.
const HUBS: [DVec2; 2] = [DVec2::new(-1.3, -0.45), DVec2::new(1.3, -0.45)];
/// How far a hub goes down and up from there.
const TRAVEL: [f64; 2] = [-0.05, 0.32];
const DAMPING_RATIO: f64 = 0.5;
/// At each wheel, in N·m.
const DRIVE_TORQUE: f64 = 1100.0;
const BRAKE_TORQUE: f64 = 2500.0;
const COASTING_TORQUE: f64 = 60.0;
/// After this many ticks on its roof or its end, it is put back on its wheels.
const PATIENCE: u32 = 120;

/// What the driver asks of the wheels.
#[derive(Clone, Copy)]
pub enum Pedal {
    /// At this speed along the road.
    Drive(f64),
    Coast,
    Brake,
}

#[derive(Clone)]
pub struct Vehicle {
    pub chassis: BodyId,
    /// The rear one, and the front one.
    pub suspensions: [JointId; 2],
    ticks_overturned: u32,
}

/// The spring on which the chassis bounces at this frequency.
fn spring(hertz: f64) -> Spring {
    // A spring's frequency is that of its two bodies alone, where the light wheel does nearly all the moving. On the
    // road the wheel stands still and half of the chassis moves.
    let alone = 1.0 / (1.0 / WHEEL_MASS + 1.0 / CHASSIS_MASS);
    let scale = (CHASSIS_MASS / 2.0 / alone).sqrt();
    Spring::new(hertz * scale, DAMPING_RATIO * scale)
}

impl Vehicle {
    /// Adds one with its wheels on the road at this point.
    pub fn enter(world: &mut World, road: DVec2, hertz: f64) -> Result<Self> {
        let middle = road + DVec2::Y * (WHEEL_RADIUS - HUBS[0].y);
        let body = Shape::hull([[-1.8, -0.25], [1.8, -0.25], [2.0, 0.0], [1.9, 0.25], [-1.95, 0.3], [-2.0, 0.0]])?;
        let cabin = Shape::hull([[-1.5, 0.25], [0.9, 0.25], [0.35, 0.85], [-1.1, 0.85]])?;
        let shape = Shape::compound([(body, DVec2::ZERO), (cabin, DVec2::ZERO)])?;
        let def = BodyDef::dynamic(shape).at(middle).mass(CHASSIS_MASS).centre_of_mass([0.0, -0.1]);
        let chassis = world.add(def.report_contacts(true))?;
        let tyre = BodyDef::dynamic(Shape::ball(WHEEL_RADIUS)?).mass(WHEEL_MASS).friction(1.5).report_contacts(true);
        let [rear, front] = HUBS.map(|hub| {
            let wheel = world.add(tyre.clone().at(middle + hub))?;
            let def = JointDef::wheel(chassis, wheel, middle + hub, DVec2::Y);
            world.add_joint(def.sprung(spring(hertz)).limits(TRAVEL[0], TRAVEL[1]))
        });
        Ok(Self { chassis, suspensions: [rear?, front?], ticks_overturned: 0 })
    }

    /// Gives the orders for the next tick.
    pub fn drive(&mut self, world: &mut World, pedal: Pedal) -> Result {
        let motor = match pedal {
            // A wheel that rolls to the right turns clockwise.
            Pedal::Drive(speed) => Motor::speed(-speed / WHEEL_RADIUS, DRIVE_TORQUE),
            Pedal::Coast => Motor::speed(0.0, COASTING_TORQUE),
            Pedal::Brake => Motor::speed(0.0, BRAKE_TORQUE),
        };
        for suspension in self.suspensions {
            world.edit_joint(suspension, |wheel| wheel.motor(motor))?;
        }
        self.ticks_overturned = if self.is_overturned(world)? { self.ticks_overturned + 1 } else { 0 };
        if self.ticks_overturned > PATIENCE {
            let above = Pose::at(world.body(self.chassis)?.position() + DVec2::Y);
            match world.teleport_assembly(self.chassis, above) {
                Err(Error::NoRoom { .. }) => {}
                other => other?,
            }
        }
        Ok(())
    }

    pub fn is_overturned(&self, world: &World) -> Result<bool> {
        let pose = world.body(self.chassis)?.pose();
        Ok((pose.apply(DVec2::Y) - pose.position).y < 0.3)
    }

    pub fn draw(&self, world: &World, sketch: &mut Sketch) -> Result {
        let chassis = world.body(self.chassis)?;
        sketch.shape(chassis.shape(), chassis.pose(), ink::HERO);
        let window = [[-1.25, 0.35], [0.62, 0.35], [0.28, 0.74], [-1.0, 0.74]];
        sketch.fan(&window.map(|corner| chassis.pose().apply(corner.into())), ink::FLOOR);
        for suspension in self.suspensions {
            let wheel = world.body(world.joint(suspension)?.bodies()[1])?.pose();
            sketch.ball(wheel.position, WHEEL_RADIUS, ink::WALL);
            sketch.ball(wheel.position, 0.6 * WHEEL_RADIUS, ink::STONE);
            for spoke in (0..3).map(|spoke| direction(TAU * f64::from(spoke) / 3.0) * 0.55 * WHEEL_RADIUS) {
                sketch.capsule(wheel.position, wheel.apply(spoke), 0.035, ink::WALL);
            }
        }
        Ok(())
    }
}
