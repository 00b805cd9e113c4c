use muro::d2::*;

const MAP: [&str; 10] = [
    "########################",
    "#                      #",
    "#                      #",
    "#                    o #",
    "#                      #",
    "#       o           /###",
    "#      ###     #########",
    "# Poc  ###     #########",
    "##########~~~~~#########",
    "########################",
];
const LEVEL: BodyId = BodyId(1);

/// The cells that hold a symbol. Rows are counted from the bottom, because y points up.
fn cells(symbol: char) -> Vec<[i32; 2]> {
    let mut found = Vec::new();
    for (y, row) in MAP.iter().rev().enumerate() {
        found.extend(row.match_indices(symbol).map(|(x, _)| [x as i32, y as i32]));
    }
    found
}

fn add_level(world: &mut World) -> Result<(), Error> {
    let mut tiles = Tiles::new([1.0, 1.0])?;
    let ramp = tiles.add_kind(&Shape::hull([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]])?)?;
    for (symbol, kind) in [('#', TileKind::SOLID), ('/', ramp)] {
        for cell in cells(symbol) {
            tiles.set(cell, kind)?;
        }
    }
    world.add(BodyDef::fixed(tiles.into()).id(LEVEL))?;
    Ok(())
}

fn picture(world: &World) -> String {
    let mut svg = String::from("<svg xmlns='http://www.w3.org/2000/svg' viewBox='-0.2 -10.2 24.4 10.4'>\n");
    svg += "<rect x='-1' y='-11' width='26' height='12' fill='white'/><g stroke-width='0.06' stroke-linecap='round'>\n";
    for line in world.debug_lines(muro::debug::Options::new()) {
        let ([red, green, blue], from, to) = (line.kind.colour(), line.from, line.to);
        let path = format!("M{:.2} {:.2} {:.2} {:.2}", from.x, -from.y, to.x, -to.y);
        svg += &format!("<path d='{path}' stroke='#{red:02x}{green:02x}{blue:02x}'/>\n");
    }
    svg + "</g></svg>\n"
}

const PLAYER: BodyId = BodyId(2);

struct Input {
    run: f64, // From -1 for left to 1 for right.
    jump: bool,
    fire: bool,
}

fn middle([x, y]: [i32; 2]) -> DVec2 {
    DVec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5)
}

fn start() -> DVec2 {
    middle(cells('P')[0]) + DVec2::new(0.0, 0.3)
}

fn add_player(world: &mut World) -> Result<(), Error> {
    world.add(BodyDef::character(Shape::capsule(0.35, 1.6)?).id(PLAYER).at(start()).mass(70.0))?;
    Ok(())
}

fn steer(world: &mut World, input: &Input) -> Result<(), Error> {
    world.walk(PLAYER, [5.0 * input.run, 0.0])?;
    let is_grounded = world.body(PLAYER)?.character().is_some_and(|state| state.is_grounded());
    if input.jump && is_grounded {
        world.jump(PLAYER, 9.0)?;
    }
    Ok(())
}

fn add_crates(world: &mut World) -> Result<(), Error> {
    for cell in cells('c') {
        world.add(BodyDef::dynamic(Shape::cuboid([1.0, 1.0])?).at(middle(cell)).mass(20.0))?;
    }
    Ok(())
}

const PEG: u64 = 1;
const DECK_LAYER: u64 = 1 << 1;

fn add_drawbridge(world: &mut World) -> Result<(), Error> {
    let (pivot, angle) = (DVec2::new(15.0, 4.1), 120f64.to_radians());
    let along = DVec2::from_angle(angle);

    let deck = BodyDef::dynamic(Shape::cuboid([5.4, 0.2])?).at(pivot + 2.7 * along).rotation(angle);
    let deck = world.add(deck.mass(100.0).layers(DECK_LAYER))?;
    world.add_joint(JointDef::hinge(LEVEL, deck, pivot).collide(true))?;

    let under_the_deck = pivot + along + 0.35 * along.perp();
    world.add(BodyDef::fixed(Shape::ball(0.25)?).at(under_the_deck).user_data(PEG))?;
    Ok(())
}

const COIN: u64 = 2;
const LAVA: u64 = 3;

fn add_sensors(world: &mut World) -> Result<(), Error> {
    for (symbol, shape, tag) in [('o', Shape::ball(0.25)?, COIN), ('~', Shape::cuboid([1.0, 0.8])?, LAVA)] {
        for cell in cells(symbol) {
            world.add(BodyDef::fixed(shape.clone()).at(middle(cell)).sensor(true).user_data(tag))?;
        }
    }
    Ok(())
}

fn coins_left(world: &World) -> usize {
    world.bodies().filter(|body| body.user_data() == COIN).count()
}

fn answer_sensors(world: &mut World) -> Result<(), Error> {
    for event in world.events().to_vec() {
        let [visitor, sensor] = event.bodies;
        if event.kind == EventKind::SensorEnter && visitor == PLAYER {
            match event.user_data[1] {
                COIN if world.body(sensor).is_ok() => world.remove(sensor)?,
                LAVA => world.teleport(PLAYER, start())?,
                _ => {}
            }
        }
    }
    Ok(())
}

const BULLET: u64 = 4;

fn fire(world: &mut World) -> Result<(), Error> {
    let muzzle = world.body(PLAYER)?.position();
    let bullet = BodyDef::dynamic(Shape::ball(0.05)?).at(muzzle).velocity([400.0, 0.0]).mass(0.01);
    world.add(bullet.ignore(PLAYER).collides_with(!DECK_LAYER).report_contacts(true).user_data(BULLET))?;
    Ok(())
}

fn answer_hits(world: &mut World) -> Result<(), Error> {
    for event in world.events().to_vec() {
        if event.kind == EventKind::ContactBegin {
            for (body, tag) in event.bodies.into_iter().zip(event.user_data) {
                if matches!(tag, BULLET | PEG) && world.body(body).is_ok() {
                    world.remove(body)?;
                }
            }
        }
    }
    Ok(())
}

fn build() -> Result<World, Error> {
    let mut world = World::with_settings(Settings::new().gravity([0.0, -25.0]))?;
    add_level(&mut world)?;
    add_player(&mut world)?;
    add_crates(&mut world)?;
    add_drawbridge(&mut world)?;
    add_sensors(&mut world)?;
    Ok(world)
}

fn tick(world: &mut World, input: &Input) -> Result<(), Error> {
    steer(world, input)?;
    if input.fire {
        fire(world)?;
    }
    world.step();
    answer_sensors(world)?;
    answer_hits(world)?;
    Ok(())
}

/// Stands in for a keyboard.
fn script(tick: u64) -> Input {
    let is_waiting = (145..260).contains(&tick);
    Input { run: if is_waiting { 0.0 } else { 1.0 }, jump: tick == 70 || tick == 110, fire: tick == 170 }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = build()?;
    let ticks = std::env::args().nth(1).map_or(Ok(480), |word| word.parse())?;
    for number in 0..ticks {
        tick(&mut world, &script(number))?;
    }
    println!("The player is at {:.2}.", world.body(PLAYER)?.position());
    println!("Coins left: {}.", coins_left(&world));
    std::fs::write("game.svg", picture(&world))?;
    Ok(())
}
