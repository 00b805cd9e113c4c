//! A top-down shooter: one survivor holds a walled yard against 300 zombies, with a rifle that pierces, grenades and a magnet
//! for their loot. The last seconds run in slow motion.

use muro::d2::*;
use std::collections::{BTreeMap, BTreeSet};

const WALLS: u64 = 1;
const ZOMBIES: u64 = 2;
const HERO: u64 = 4;
const LOOT: u64 = 8;
const SHOTS: u64 = 16;

/// The user data of a zombie's head.
const HEAD: u64 = 1;
const HORDE: usize = 300;
/// How many zombies one bullet goes through.
const PIERCE: u32 = 3;

/// The yard's tiles are 1 m. The bunker in the north-east is closed, and a hostage waits in it.
const YARD: f64 = 40.0;
const BUNKER: [[i32; 2]; 2] = [[24, 24], [28, 28]];

#[derive(Default)]
struct Score {
    spawned: usize,
    killed: usize,
    headshots: usize,
    pierced: usize,
    blown_up: usize,
    collected: usize,
}

struct Game {
    world: World,
    hero: BodyId,
    magnet: ColliderId,
    /// Each zombie's health, and for each bullet the zombies that it has been through.
    zombies: BTreeMap<BodyId, f64>,
    bullets: BTreeMap<BodyId, BTreeSet<BodyId>>,
    score: Score,
}

fn main() -> Result<(), Error> {
    let mut game = Game::new()?;
    let hostage = game.world.add(BodyDef::character(Shape::ball(0.3)?).at([26.5, 26.5]).layers(ZOMBIES))?;
    while game.score.killed < HORDE {
        assert!(game.world.time() < 120.0, "only {} zombies are dead", game.score.killed);
        game.spawn()?;
        game.chase()?;
        game.fire()?;
        let time_scale = if game.score.killed + 5 > HORDE { 0.2 } else { 1.0 };
        game.world.step_by(time_scale / 60.0)?;
        game.settle_hits()?;
        game.collect()?;
    }
    let Score { killed, headshots, pierced, blown_up, collected, .. } = game.score;
    println!(
        "{killed} zombies in {:.1} s: {headshots} headshots, {pierced} hit behind another, {blown_up} blown up",
        game.world.time()
    );
    println!("{collected} coins collected");
    assert!(headshots > 20 && pierced > 20 && blown_up > 20 && collected > 20);
    assert_eq!(game.world.body(hostage)?.position(), DVec2::splat(26.5), "the bunker let a blast in");
    Ok(())
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World::with_settings(Settings::new().gravity([0.0, 0.0]))?;
        let mut tiles = Tiles::new([1.0, 1.0])?;
        for [low, high] in [[[-1, -1], [YARD as i32; 2]], BUNKER, [[8, 9], [9, 14]], [[28, 8], [33, 9]]] {
            for (x, y) in (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |y| (x, y))) {
                if [low[0], high[0]].contains(&x) || [low[1], high[1]].contains(&y) {
                    tiles.set([x, y], TileKind::SOLID)?;
                }
            }
        }
        world.add(BodyDef::fixed(tiles.into()).layers(WALLS))?;
        let hero = BodyDef::character(Shape::ball(0.4)?).at([20.0, 20.0]).layers(HERO);
        let hero = world.add(hero.controller(Controller::new().jostles(true).immovable(true)))?;
        let magnet = world.add_collider(hero, ColliderDef::new(Shape::ball(9.0)?).sensor(true).collides_with(LOOT))?;
        Ok(Self { world, hero, magnet, zombies: BTreeMap::new(), bullets: BTreeMap::new(), score: Score::default() })
    }

    fn centre(&self) -> Result<DVec2, Error> {
        Ok(self.world.body(self.hero)?.position())
    }

    /// Zombies climb in wherever a ray from the hero ends, which is right on a wall.
    fn spawn(&mut self) -> Result<(), Error> {
        if self.score.spawned == HORDE {
            return Ok(());
        }
        let direction = DVec2::from_angle(2.4 * self.score.spawned as f64);
        let wall = self.world.cast_ray(self.centre()?, direction, 2.0 * YARD, Filter::new().layers(WALLS))?;
        let head = ColliderDef::new(Shape::ball(0.12)?).sensor(true).collides_with(SHOTS).user_data(HEAD);
        let zombie = BodyDef::character(Shape::ball(0.35)?).mass(70.0).layers(ZOMBIES).collider(head);
        let zombie = zombie.at(wall.expect("the yard is closed").point).controller(Controller::new().jostles(true));
        self.zombies.insert(self.world.add_near(zombie.ground_friction(2.0), 3.0)?, 100.0);
        self.score.spawned += 1;
        Ok(())
    }

    fn chase(&mut self) -> Result<(), Error> {
        let centre = self.centre()?;
        for &zombie in self.zombies.keys() {
            let way = centre - self.world.body(zombie)?.position();
            self.world.walk(zombie, way.normalize_or_zero() * 2.5)?;
        }
        Ok(())
    }

    fn fire(&mut self) -> Result<(), Error> {
        let (centre, ticks) = (self.centre()?, self.world.ticks());
        let is_zombie = |id| self.zombies.contains_key(&id);
        let Some(target) = self.world.nearest(centre, YARD, Filter::new().only(&is_zombie))? else { return Ok(()) };
        if ticks % 6 == 0 {
            // The bullet itself meets only walls. Its sensor tells whom it passes.
            let probe = ColliderDef::new(Shape::point()).sensor(true).collides_with(ZOMBIES);
            let bullet = BodyDef::dynamic(Shape::point()).at(centre).layers(SHOTS).collides_with(WALLS | HERO);
            let aim =
                DVec2::from_angle(0.03 * DVec2::from_angle(ticks as f64).y).rotate((target.point - centre).normalize());
            let bullet = bullet.collider(probe).ignore(self.hero).velocity(aim * 700.0).report_contacts(true);
            self.bullets.insert(self.world.add(bullet)?, BTreeSet::new());
        }
        if ticks % 90 == 0 {
            // Every other grenade lands against the bunker.
            let spot = if ticks % 180 == 0 { DVec2::new(24.0, 24.5) } else { target.point };
            let grenade = Explosion::new(spot, 6.0, 600.0).core(1.0);
            for blast in self.world.explode(grenade, Filter::new().layers(ZOMBIES))? {
                self.score.blown_up += usize::from(self.hurt(blast.body, 250.0 * blast.strength)?);
            }
        }
        Ok(())
    }

    fn settle_hits(&mut self) -> Result<(), Error> {
        for event in self.world.events().to_vec() {
            let Some(side) = event.bodies.iter().position(|id| self.bullets.contains_key(id)) else { continue };
            let (bullet, other) = (event.bodies[side], event.bodies[1 - side]);
            let victims = self.bullets.get_mut(&bullet).expect("it is listed");
            let is_spent = match event.kind {
                EventKind::ContactBegin => true,
                EventKind::SensorEnter if event.collider_data[1 - side] == HEAD => {
                    self.score.headshots += usize::from(self.hurt(other, 100.0)?);
                    false
                }
                EventKind::SensorEnter if victims.insert(other) => {
                    let count = victims.len() as u32;
                    self.score.pierced += usize::from(count > 1);
                    self.hurt(other, 40.0)?;
                    count == PIERCE
                }
                _ => false,
            };
            if is_spent {
                self.bullets.remove(&bullet);
                self.world.remove(bullet)?;
            }
        }
        Ok(())
    }

    /// True if that kills it. It then leaves a coin.
    fn hurt(&mut self, zombie: BodyId, damage: f64) -> Result<bool, Error> {
        let Some(health) = self.zombies.get_mut(&zombie) else { return Ok(false) };
        *health -= damage;
        if *health > 0.0 {
            return Ok(false);
        }
        let coin = BodyDef::dynamic(Shape::ball(0.1)?).at(self.world.body(zombie)?.position());
        self.world.add(coin.layers(LOOT).collides_with(WALLS | HERO).report_contacts(true))?;
        self.world.remove(zombie)?;
        self.zombies.remove(&zombie);
        self.score.killed += 1;
        Ok(true)
    }

    /// The magnet draws coins in, and those that touch the hero are picked up.
    fn collect(&mut self) -> Result<(), Error> {
        for contact in self.world.contacts(self.hero)? {
            if self.world.body(contact.other)?.layers() == LOOT {
                self.world.remove(contact.other)?;
                self.score.collected += 1;
            }
        }
        let centre = self.centre()?;
        let coins: Vec<_> = self.world.bodies_in_collider(self.magnet)?.collect();
        let pulls = self.world.poses(&coins)?.into_iter().map(|pose| ((centre - pose.position).normalize() * 6.0, 0.0));
        self.world.set_velocities(&coins.iter().copied().zip(pulls).collect::<Vec<_>>())
    }
}
