//! A platformer without graphics: a script plays one level, and checks each move. See `docs/platformer.md`.

use muro::d2::{BodyDef, BodyId, Controller, DVec2, Error, Settings, Shape, TileKind, Tiles, World};

const TILE: f64 = 16.0;
const RUN_SPEED: f64 = 120.0;
const JUMP_SPEED: f64 = 270.0;
/// A jump still works for this many ticks after running off an edge.
const LATE_JUMP_TICKS: u32 = 6;
const CLIMB_SPEED: f64 = 60.0;
/// The speed at which a wall jump leaves the wall. It wears off in the air, so the player lands without a skid.
const KICK_SPEED: f64 = 150.0;
const FERRY_SPEED: f64 = 40.0;

const MAP: [&str; 11] = [
    "#..........................................#",
    "#..........................................#",
    "#..........................................#",
    "#....................................H###..#",
    "#....................................H###..#",
    "#.....................#..............H###..#",
    "#........................=====.......H###..#",
    "#....................................H###..#",
    "#....../####.......######################..#",
    "#...../#####.......#########################",
    "############.......#########################",
];

/// The buttons that are down in one tick.
#[derive(Clone, Copy, Default)]
struct Input {
    run: f64,
    jump: bool,
    up: bool,
    down: bool,
}

struct Game {
    world: World,
    map: BodyId,
    ferry: BodyId,
    chest: BodyId,
    player: BodyId,
    is_climbing: bool,
    ticks_in_the_air: u32,
}

fn tiles() -> Result<Tiles, Error> {
    let mut tiles = Tiles::new([TILE, TILE])?;
    let ramp = tiles.add_kind(&Shape::hull([[0.0, 0.0], [TILE, 0.0], [TILE, TILE]])?)?;
    let plank = tiles.add_one_way_kind(&Shape::aabb([0.0, 12.0], [TILE, TILE])?, [0.0, 1.0])?;
    for (row, y) in MAP.iter().rev().zip(0..) {
        for (letter, x) in row.chars().zip(0..) {
            let kind = match letter {
                '#' => TileKind::SOLID,
                '/' => ramp,
                '=' => plank,
                _ => TileKind::EMPTY,
            };
            tiles.set([x, y], kind)?;
        }
    }
    Ok(tiles)
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World::with_settings(Settings::new().units_per_metre(TILE).gravity([0.0, -900.0]))?;
        let map = world.add(BodyDef::fixed(tiles()?.into()))?;
        let ferry = BodyDef::kinematic(Shape::cuboid([32.0, 4.0])?).at([250.0, 46.0]).velocity([FERRY_SPEED, 0.0]);
        let ferry = world.add(ferry)?;
        let chest = world.add(BodyDef::dynamic(Shape::cuboid([16.0, 12.0])?).at([520.0, 54.0]).mass(60.0))?;
        let player = BodyDef::character(Shape::cuboid([12.0, 14.0])?).at([32.0, 23.0]).mass(60.0);
        let player = world.add(player)?;
        Ok(Self { world, map, ferry, chest, player, is_climbing: false, ticks_in_the_air: 0 })
    }

    fn tick(&mut self, input: Input) -> Result<(), Error> {
        self.is_climbing = self.is_at_a_ladder()? && (self.is_climbing || input.up) && !input.jump;
        let controller = Controller::new().step_height(4.0).snap(6.0).corner_correction(4.0).air_braking(600.0);
        self.world.set_controller(self.player, controller.flying(self.is_climbing))?;
        let climb = if self.is_climbing { f64::from(i8::from(input.up) - i8::from(input.down)) } else { 0.0 };
        self.world.walk(self.player, [input.run * RUN_SPEED, climb * CLIMB_SPEED])?;
        if self.is_climbing {
            self.world.set_velocity(self.player, DVec2::ZERO)?;
        } else if input.down {
            self.world.drop_through(self.player)?;
        } else if input.jump && self.ticks_in_the_air < LATE_JUMP_TICKS {
            self.world.jump(self.player, JUMP_SPEED)?;
            self.ticks_in_the_air = LATE_JUMP_TICKS;
        } else if let Some(normal) = self.wall().filter(|_| input.jump) {
            self.world.set_velocity(self.player, normal * KICK_SPEED + DVec2::Y * JUMP_SPEED)?;
        }
        match self.x_of(self.ferry) {
            ..=208.0 => self.world.set_velocity(self.ferry, [FERRY_SPEED, 0.0])?,
            288.0.. => self.world.set_velocity(self.ferry, [-FERRY_SPEED, 0.0])?,
            _ => {}
        }
        self.world.step();
        self.ticks_in_the_air = if self.ground().is_some() { 0 } else { self.ticks_in_the_air + 1 };
        Ok(())
    }

    fn x_of(&self, id: BodyId) -> f64 {
        self.world.body(id).map_or(f64::NAN, |body| body.position().x)
    }

    fn ground(&self) -> Option<BodyId> {
        Some(self.world.body(self.player).ok()?.character()?.ground()?.body)
    }

    fn wall(&self) -> Option<DVec2> {
        self.world.body(self.player).ok()?.character()?.wall_normal()
    }

    /// Whether the player's feet are in a cell with an `H`.
    fn is_at_a_ladder(&self) -> Result<bool, Error> {
        let body = self.world.body(self.player)?;
        let [x, y] = [body.position().x, body.bounds().min.y].map(|own| (own / TILE) as usize);
        Ok(MAP.iter().rev().nth(y).and_then(|row| row.chars().nth(x)) == Some('H'))
    }

    /// Holds some buttons until `done`, which must be within ten seconds.
    fn hold(&mut self, input: Input, done: impl Fn(&Self) -> bool) -> Result<(), Error> {
        for _ in 0..600 {
            self.tick(input)?;
            if done(self) {
                return Ok(());
            }
        }
        panic!("the player got no further than x = {}", self.x_of(self.player));
    }

    fn expect(&self, what: &str, ground: BodyId, height: f64) -> Result<(), Error> {
        let body = self.world.body(self.player)?;
        let feet = DVec2::new(body.position().x, body.bounds().min.y);
        println!("{:5.2} s  {what:32} feet at {feet:.1}", self.world.time());
        assert!(self.ground() == Some(ground) && (feet.y - height).abs() < 0.05);
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let (mut game, idle) = (Game::new()?, Input::default());
    let (right, landed) = (Input { run: 1.0, ..idle }, |game: &Game| game.ground().is_some());

    game.hold(right, |game| game.x_of(game.player) > 184.0)?;
    game.expect("ran up the ramp", game.map, 48.0)?;

    game.hold(idle, |game| game.x_of(game.ferry) < 210.0)?;
    game.hold(right, |game| game.x_of(game.player) > game.x_of(game.ferry))?;
    game.hold(idle, |game| game.x_of(game.ferry) > 284.0)?;
    game.expect("rode the ferry", game.ferry, 48.0)?;

    // The player's head overlaps the block above by a few pixels.
    game.hold(right, |game| game.x_of(game.player) > 370.0)?;
    game.tick(Input { jump: true, ..idle })?;
    game.hold(idle, landed)?;
    game.expect("slipped past a corner", game.map, 48.0)?;
    assert!((game.x_of(game.player) - 374.0).abs() < 0.01);

    game.hold(right, |game| game.x_of(game.player) > 439.0)?;
    game.tick(Input { jump: true, ..idle })?;
    game.hold(idle, landed)?;
    game.expect("jumped up through the planks", game.map, 80.0)?;

    game.tick(Input { down: true, ..idle })?;
    game.hold(idle, landed)?;
    game.expect("dropped through them", game.map, 48.0)?;

    game.world.set_tile(game.map, [27, 2], TileKind::EMPTY)?;
    game.hold(idle, landed)?;
    game.expect("dug out the tile underfoot", game.map, 32.0)?;

    game.tick(Input { jump: true, ..right })?;
    game.hold(right, |game| game.x_of(game.chest) > 599.9)?;
    game.expect("pushed a chest to the wall", game.map, 48.0)?;

    game.tick(Input { jump: true, ..right })?;
    game.hold(right, landed)?;
    game.expect("jumped onto it", game.chest, 60.0)?;

    game.hold(Input { up: true, ..right }, |game| game.x_of(game.player) > 630.0 && landed(game))?;
    game.expect("climbed the ladder", game.map, 128.0)?;

    game.hold(right, |game| game.x_of(game.player) > 681.0 && landed(game))?;
    game.expect("fell down the shaft", game.map, 32.0)?;

    let is_out = |game: &Game| game.x_of(game.player) < 655.0;
    for run in [-1.0, 1.0].into_iter().cycle().take(9) {
        if !is_out(&game) {
            game.tick(Input { jump: true, run, ..idle })?;
            game.hold(Input { run, ..idle }, |game| game.wall().is_some() || is_out(game))?;
        }
    }
    game.hold(idle, landed)?;
    game.expect("jumped out from wall to wall", game.map, 128.0)
}
