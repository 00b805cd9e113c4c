//! A first-person game without graphics: a script walks a corridor, and checks each move. See `docs/first-person.md`.

use muro::Rotation;
use muro::d3::{BodyDef, BodyId, Controller, DQuat, DVec3, Error, Filter, JointDef, JointId, Shape, Spring, World};

const RADIUS: f64 = 0.3;
const WALK_SPEED: f64 = 4.0;

/// The controls in one tick.
#[derive(Clone, Copy, Default)]
struct Input {
    forward: f64,
    /// Radians anticlockwise from above. At zero the player faces −z.
    yaw: f64,
    crouch: bool,
    jump: bool,
}

struct Game {
    world: World,
    player: BodyId,
    guard: BodyId,
    lift: BodyId,
    door: JointId,
    parcel: BodyId,
    /// Standing, then crouching.
    shapes: [Shape; 2],
    crouching: bool,
}

/// A corridor along −z: five stairs, a low duct, and a lift up to a landing.
fn add_level(world: &mut World) -> Result<(), Error> {
    world.add_bounds([-1.0, 0.0, -24.0], [1.0, 8.0, 1.0])?;
    let mut block = |[near, far]: [f64; 2], [bottom, top]: [f64; 2]| {
        world.add(BodyDef::fixed(Shape::aabb([-1.0, bottom, -far], [1.0, top, -near])?)).map(drop)
    };
    for stair in (1..=5).map(f64::from) {
        block([2.0 + 0.3 * stair, 12.0], [0.2 * (stair - 1.0), 0.2 * stair])?;
    }
    block([6.0, 9.0], [2.2, 8.0])?;
    block([14.0, 24.0], [0.0, 4.0])
}

/// A swing door on the landing, which closes by itself.
fn add_door(world: &mut World) -> Result<JointId, Error> {
    let post = world.add(BodyDef::fixed(Shape::cuboid([0.1, 2.4, 0.1])?).at([-0.95, 5.2, -15.0]))?;
    let leaf = world.add(BodyDef::dynamic(Shape::cuboid([1.8, 2.2, 0.05])?).at([0.0, 5.15, -15.0]).mass(25.0))?;
    let hinge = JointDef::hinge(post, leaf, [-0.9, 5.15, -15.0]).axis(DVec3::Y);
    world.add_joint(hinge.limits(-1.55, 1.55).sprung(Spring::new(0.5, 1.0)))
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World::new();
        add_level(&mut world)?;
        let lift = world.add(BodyDef::kinematic(Shape::cuboid([2.0, 0.2, 2.0])?).at([0.0, 0.9, -13.0]))?;
        let door = add_door(&mut world)?;
        let parcel = world.add(BodyDef::dynamic(Shape::cuboid([1.9, 1.3, 2.0])?).at([0.0, 4.65, -19.0]).mass(15.0))?;
        let shapes = [Shape::capsule(RADIUS, 1.8)?, Shape::capsule(RADIUS, 1.1)?];
        let person = BodyDef::character(shapes[0].clone()).mass(80.0).controller(Controller::new().jostles(true));
        let player = world.add(person.clone().at([0.0, 0.9, 0.0]))?;
        let guard = world.add(person.at([0.0, 0.9, -1.0]))?;
        Ok(Self { world, player, guard, lift, door, parcel, shapes, crouching: false })
    }

    fn tick(&mut self, input: Input) -> Result<(), Error> {
        let ground = self.world.body(self.player)?.character().and_then(|character| character.ground());
        if input.crouch != self.crouching {
            // On the ground the head comes down, and in the air the feet go up.
            let change = if ground.is_some() { World::set_shape } else { World::set_shape_from_top };
            match change(&mut self.world, self.player, self.shapes[usize::from(input.crouch)].clone()) {
                Ok(()) => self.crouching = input.crouch,
                Err(Error::NoRoom { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        let facing = DQuat::from_radians(DVec3::Y * input.yaw) * DVec3::NEG_Z;
        let speed = if self.crouching { 0.5 * WALK_SPEED } else { WALK_SPEED };
        self.world.walk(self.player, facing * input.forward * speed)?;
        if input.jump && ground.is_some() {
            self.world.jump(self.player, 4.5)?;
        }
        if ground.is_some_and(|ground| ground.body == self.lift) {
            let height = f64::min(self.world.body(self.lift)?.position().y + 2.0 / self.world.tick_rate(), 3.9);
            self.world.set_target_position(self.lift, [0.0, height, -13.0])?;
        }
        self.world.step();
        Ok(())
    }

    fn eye(&self) -> Result<DVec3, Error> {
        let body = self.world.body(self.player)?;
        Ok(body.position().with_y(body.bounds().max.y - 0.15))
    }

    /// Holds the controls for some seconds, and returns where the player's feet are then.
    fn hold(&mut self, what: &str, input: Input, seconds: f64) -> Result<DVec3, Error> {
        for _ in 0..(seconds * self.world.tick_rate()) as u32 {
            self.tick(input)?;
        }
        let body = self.world.body(self.player)?;
        let feet = body.position().with_y(body.bounds().min.y);
        println!("{:5.2} s  {what:36} feet at {feet:.2}", self.world.time());
        Ok(feet)
    }
}

fn main() -> Result<(), Error> {
    let (mut game, idle) = (Game::new()?, Input::default());
    let ahead = Input { forward: 1.0, ..idle };

    let feet = game.hold("shouldered past, and up the stairs", Input { yaw: 0.3, ..ahead }, 2.0)?;
    assert!(feet.distance(DVec3::new(RADIUS - 1.0, 1.0, RADIUS - 6.0)) < 0.01);

    assert!(game.world.body(game.guard)?.position().distance(DVec3::new(0.0, 0.9, -1.0)) > 0.02);

    game.hold("crouched into the duct", Input { crouch: true, ..ahead }, 0.5)?;
    game.hold("found no room to stand", ahead, 0.5)?;
    assert!(game.crouching);

    game.hold("stood up beyond it", ahead, 1.5)?;
    assert!(!game.crouching);

    let feet = game.hold("took the lift, the door, the parcel", ahead, 8.0)?;
    assert!((feet.y - 4.0).abs() < 0.01 && game.world.body(game.parcel)?.position().z < -22.9);
    assert!(game.world.joint(game.door)?.position().abs() < 0.05);

    let seen = game.world.cast_ray(game.eye()?, [0.0, -1.0, -1.0], 2.0, Filter::new().except(game.player))?;
    assert_eq!(seen.map(|hit| hit.body), Some(game.parcel));

    game.tick(Input { jump: true, ..ahead })?;
    game.hold("jumped", ahead, 0.2)?;
    game.hold("tucked its feet up", Input { crouch: true, ..ahead }, 0.5)?;
    let feet = game.hold("landed on it", Input { crouch: true, ..idle }, 1.0)?;
    assert!((feet.y - 5.3).abs() < 0.02);
    Ok(())
}
