//! A car without graphics: a script drives it over a kerb, across a mesh and round a bend, and checks the ride. See
//! `docs/joints.md`.

use muro::d3::{BodyDef, BodyId, DVec3, Error, JointDef, JointId, Motor, Shape, Spring, World};

const WHEEL_RADIUS: f64 = 0.4;
const WHEELBASE: f64 = 2.6;
/// In metres a second.
const TOP_SPEED: f64 = 20.0;
/// Of each wheel, in newton metres.
const ENGINE_TORQUE: f64 = 450.0;
const BRAKE_TORQUE: f64 = 750.0;
const STEERING_TORQUE: f64 = 5000.0;

/// The controls in one tick.
#[derive(Clone, Copy, Default)]
struct Input {
    /// From −1 to 1.
    throttle: f64,
    /// Radians to the left.
    steering: f64,
    brake: bool,
}

struct Wheel {
    body: BodyId,
    axle: JointId,
    is_steered: bool,
}

/// It faces +x.
struct Car {
    chassis: BodyId,
    wheels: Vec<Wheel>,
}

impl Car {
    fn new(world: &mut World, at: DVec3) -> Result<Self, Error> {
        let chassis = BodyDef::dynamic(Shape::cuboid([4.0, 0.5, 1.6])?).at(at + DVec3::Y * 0.8).mass(1000.0);
        let chassis = world.add(chassis)?;
        let mut wheels = Vec::new();
        for [x, z] in [[-0.5, -0.9], [-0.5, 0.9], [0.5, -0.9], [0.5, 0.9]] {
            let hub = at + DVec3::new(x * WHEELBASE, WHEEL_RADIUS, z);
            let body = world.add(BodyDef::dynamic(Shape::ball(WHEEL_RADIUS)?).at(hub).mass(20.0).friction(1.0))?;
            // A spring's frequency is that of the wheel alone against the chassis. The chassis swings at about 1.7 Hz.
            let axle = JointDef::wheel(chassis, body, hub, DVec3::Y).axle(DVec3::Z);
            let axle = world.add_joint(axle.sprung(Spring::new(6.0, 2.0)).limits(-0.2, 0.25))?;
            wheels.push(Wheel { body, axle, is_steered: x > 0.0 });
        }
        Ok(Self { chassis, wheels })
    }

    fn drive(&self, world: &mut World, input: Input) -> Result<(), Error> {
        // A wheel that rolls towards +x turns about −z.
        let motor = match input.brake {
            true => Motor::speed(0.0, BRAKE_TORQUE),
            false => Motor::speed(-input.throttle * TOP_SPEED / WHEEL_RADIUS, input.throttle.abs() * ENGINE_TORQUE),
        };
        for wheel in &self.wheels {
            world.edit_joint(wheel.axle, |def| match wheel.is_steered {
                true => def.motor(motor).steer(input.steering, STEERING_TORQUE),
                false => def.motor(motor),
            })?;
        }
        Ok(())
    }
}

/// How some seconds of driving went.
struct Ride {
    speed: f64,
    /// Radians a second to the left, at the end.
    turning: f64,
    /// The greatest, in degrees.
    tilt: f64,
    /// The highest that any wheel was above the road.
    hop: f64,
}

fn hold(world: &mut World, car: &Car, what: &str, input: Input, seconds: u32) -> Result<Ride, Error> {
    let [mut tilt, mut hop] = [0.0; 2];
    for _ in 0..60 * seconds {
        car.drive(world, input)?;
        world.step();
        tilt = f64::max(tilt, (world.body(car.chassis)?.rotation() * DVec3::Y).angle_between(DVec3::Y).to_degrees());
        for wheel in &car.wheels {
            hop = f64::max(hop, world.body(wheel.body)?.position().y - WHEEL_RADIUS);
        }
    }
    let chassis = world.body(car.chassis)?;
    let (at, speed) = (chassis.position(), chassis.velocity().length());
    println!("{:3.0} s  {what:20} at {at:.1} and {speed:4.1} m/s, tilted by up to {tilt:.1}°", world.time());
    Ok(Ride { speed, turning: chassis.angular_velocity().y, tilt, hop })
}

/// A level mesh with a seam every 2 m, and a kerb 12 cm high under the car's right wheels.
fn add_road(world: &mut World) -> Result<(), Error> {
    let road = Shape::height_field(&[0.0; 150 * 60], 150, [2.0, 2.0])?;
    world.add(BodyDef::fixed(road).at([-20.0, 0.0, -80.0]).friction(1.0))?;
    world.add(BodyDef::fixed(Shape::aabb([6.0, -0.1, 0.0], [14.0, 0.12, 5.0])?).friction(1.0)).map(drop)
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    add_road(&mut world)?;
    let car = Car::new(&mut world, DVec3::ZERO)?;
    let ahead = Input { throttle: 1.0, ..Input::default() };

    let ride = hold(&mut world, &car, "crossed the kerb", ahead, 4)?;
    assert!(ride.speed > 13.0 && ride.tilt < 8.0);

    let ride = hold(&mut world, &car, "crossed the seams", ahead, 4)?;
    assert!((ride.speed - TOP_SPEED).abs() < 0.3 && ride.hop < 0.002);

    hold(&mut world, &car, "slowed down", Input { throttle: 0.4, ..ahead }, 8)?;
    let ride = hold(&mut world, &car, "took a bend", Input { throttle: 0.4, steering: 0.15, ..ahead }, 5)?;
    assert!((ride.turning * WHEELBASE / ride.speed - 0.15).abs() < 0.03 && ride.tilt < 5.0);

    let ride = hold(&mut world, &car, "braked", Input { brake: true, ..ahead }, 6)?;
    assert!(ride.speed == 0.0 && world.body(car.chassis)?.is_sleeping());
    Ok(())
}
