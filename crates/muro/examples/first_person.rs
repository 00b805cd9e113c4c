//! A first-person game without graphics: a script walks a corridor, and checks each move. See `docs/first-person.md`.

use muro::Rotation;
use muro::d3::{BodyDef, BodyId, DQuat, DVec3, Error, Filter, Shape, World};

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
    lift: BodyId,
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

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World::new();
        add_level(&mut world)?;
        let lift = world.add(BodyDef::kinematic(Shape::cuboid([2.0, 0.2, 2.0])?).at([0.0, 0.9, -13.0]))?;
        let parcel = world.add(BodyDef::dynamic(Shape::cuboid([1.9, 0.8, 1.2])?).at([0.0, 4.4, -17.0]).mass(15.0))?;
        let shapes = [Shape::capsule(RADIUS, 1.8)?, Shape::capsule(RADIUS, 1.1)?];
        let player = world.add(BodyDef::character(shapes[0].clone()).at([0.0, 0.9, 0.0]).mass(80.0))?;
        Ok(Self { world, player, lift, parcel, shapes, crouching: false })
    }

    fn tick(&mut self, input: Input) -> Result<(), Error> {
        if input.crouch != self.crouching {
            match self.world.set_shape(self.player, self.shapes[usize::from(input.crouch)].clone()) {
                Ok(()) => self.crouching = input.crouch,
                Err(Error::NoRoom { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        let facing = DQuat::from_radians(DVec3::Y * input.yaw) * DVec3::NEG_Z;
        let speed = if self.crouching { 0.5 * WALK_SPEED } else { WALK_SPEED };
        self.world.walk(self.player, facing * input.forward * speed)?;
        let ground = self.world.body(self.player)?.character().and_then(|character| character.ground());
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

    let feet = game.hold("climbed the stairs, along the wall", Input { yaw: 0.3, ..ahead }, 2.0)?;
    assert!(feet.distance(DVec3::new(RADIUS - 1.0, 1.0, RADIUS - 6.0)) < 0.01);

    game.hold("crouched into the duct", Input { crouch: true, ..ahead }, 0.5)?;
    game.hold("found no room to stand", ahead, 0.5)?;
    assert!(game.crouching);

    game.hold("stood up beyond it", ahead, 1.5)?;
    assert!(!game.crouching);

    let feet = game.hold("rode the lift and pushed the parcel", ahead, 6.0)?;
    assert!((feet.y - 4.0).abs() < 0.01 && game.world.body(game.parcel)?.position().z < -23.3);

    let seen = game.world.cast_ray(game.eye()?, [0.0, -1.0, -1.0], 2.0, Filter::new().except(game.player))?;
    assert_eq!(seen.map(|hit| hit.body), Some(game.parcel));

    game.tick(Input { jump: true, ..ahead })?;
    let feet = game.hold("jumped onto it", ahead, 1.5)?;
    assert!((feet.y - 4.8).abs() < 0.02);
    Ok(())
}
