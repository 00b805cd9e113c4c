//! A side-on car without graphics: a script drives it over hills and a kerb, and checks the ride. See `docs/joints.md`.

use muro::Rotation;
use muro::d2::{BodyDef, BodyId, DVec2, Error, JointDef, JointId, Motor, Shape, Spring, World};

const WHEEL_RADIUS: f64 = 0.4;
/// In metres a second.
const TOP_SPEED: f64 = 20.0;
/// Of each wheel, in newton metres.
const ENGINE_TORQUE: f64 = 900.0;
const BRAKE_TORQUE: f64 = 1500.0;

/// The controls in one tick.
#[derive(Clone, Copy, Default)]
struct Input {
    /// From −1 to 1.
    throttle: f64,
    brake: bool,
}

struct Car {
    chassis: BodyId,
    wheels: Vec<BodyId>,
    axles: Vec<JointId>,
}

impl Car {
    fn new(world: &mut World, at: DVec2) -> Result<Self, Error> {
        let chassis = world.add(BodyDef::dynamic(Shape::cuboid([4.0, 0.5])?).at(at + DVec2::Y * 0.9).mass(1000.0))?;
        let mut car = Self { chassis, wheels: Vec::new(), axles: Vec::new() };
        for x in [-1.3, 1.3] {
            let hub = at + DVec2::new(x, WHEEL_RADIUS);
            let wheel = world.add(BodyDef::dynamic(Shape::ball(WHEEL_RADIUS)?).at(hub).mass(40.0).friction(1.0))?;
            // A spring's frequency is that of the wheel alone against the chassis. The chassis swings at about 1.7 Hz.
            let axle = JointDef::wheel(chassis, wheel, hub, DVec2::Y).sprung(Spring::new(6.0, 2.0)).limits(-0.2, 0.25);
            car.axles.push(world.add_joint(axle)?);
            car.wheels.push(wheel);
        }
        Ok(car)
    }

    fn drive(&self, world: &mut World, input: Input) -> Result<(), Error> {
        // A wheel that rolls to the right turns clockwise.
        let motor = match input.brake {
            true => Motor::speed(0.0, BRAKE_TORQUE),
            false => Motor::speed(-input.throttle * TOP_SPEED / WHEEL_RADIUS, input.throttle.abs() * ENGINE_TORQUE),
        };
        self.axles.iter().try_for_each(|&axle| world.edit_joint(axle, |def| def.motor(motor)))
    }
}

/// A road with a seam in every metre: a kerb 12 cm high from 6 m to 14 m, level up to 120 m, and then hills.
fn add_road(world: &mut World) -> Result<(), Error> {
    let height = |x: f64| if x < 120.0 { 0.0 } else { 1.0 - libm::cos((x - 120.0) / 10.0) };
    let points = (-20..500).map(f64::from).map(|x| [x, height(x)]);
    world.add(BodyDef::fixed(Shape::polyline(points, false)?).friction(1.0))?;
    world.add(BodyDef::fixed(Shape::aabb([6.0, -0.1], [14.0, 0.12])?).friction(1.0)).map(drop)
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    add_road(&mut world)?;
    let car = Car::new(&mut world, DVec2::ZERO)?;
    let (ahead, stop) = (Input { throttle: 1.0, brake: false }, Input { throttle: 0.0, brake: true });

    // Holds the controls, and gives the car's speed, its greatest tilt and the highest that a wheel has been.
    let mut hold = |what: &str, input: Input, seconds: u32| -> Result<[f64; 3], Error> {
        let [mut tilt, mut highest] = [0.0, f64::MIN];
        for _ in 0..60 * seconds {
            car.drive(&mut world, input)?;
            world.step();
            tilt = f64::max(tilt, world.body(car.chassis)?.rotation().to_radians().abs().to_degrees());
            for &wheel in &car.wheels {
                highest = highest.max(world.body(wheel)?.position().y - WHEEL_RADIUS);
            }
        }
        let chassis = world.body(car.chassis)?;
        let [x, speed] = [chassis.position().x, chassis.velocity().length()];
        println!("{:3.0} s  {what:20} at {x:5.1} m and {speed:4.1} m/s, tilted by up to {tilt:.1}°", world.time());
        Ok([speed, tilt, highest])
    };

    let [speed, tilt, _] = hold("crossed the kerb", ahead, 4)?;
    assert!(speed > 13.0 && tilt < 8.0);

    let [speed, _, highest] = hold("crossed the seams", ahead, 4)?;
    assert!((speed - TOP_SPEED).abs() < 0.3 && highest < 0.002);

    let [speed, tilt, _] = hold("crossed the hills", ahead, 10)?;
    assert!(speed > 17.0 && tilt < 12.0);

    let [speed, ..] = hold("braked", stop, 8)?;
    assert!(speed == 0.0 && world.body(car.chassis)?.is_sleeping());
    Ok(())
}
