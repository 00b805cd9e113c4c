//! Walkers that run, jump and fly about a level, and the count of what went wrong.

use crate::judge::{Judge, Triangle, normal};
use muro::glam::DVec3;
use muro::{BodyDef, BodyId, BodyKind, Controller, Dim, Error, EventKind, Pose, Shape, Vector, World};

const WALKERS: usize = 120;
/// Alone, and in a crowd, whose ticks cost far more.
const ROUNDS: [usize; 2] = [10, 2];
/// A round is this many headings of 20 ticks each, and then a test of who can still move.
const HEADINGS: usize = 12;
/// In metres a second.
const SPEEDS: [f64; 8] = [0.5, 2.0, 4.0, 4.0, 7.0, 15.0, 60.0, 1000.0];
/// In metres.
const RADIUS: f64 = 0.3;

/// In a crowded level: the walkers that start together, and the props around them.
const MOB: usize = 6;
const PROPS: usize = 12;
/// The sides of a prop in metres, and its mass: a crate, a safe, a plank, a can and a splinter.
const PROP_KINDS: [([f64; 3], f64); 5] = [
    ([0.6; 3], 20.0),
    ([0.8; 3], 500.0),
    ([1.5, 0.05, 0.3], 5.0),
    ([0.07, 0.12, 0.07], 0.02),
    ([0.2, 0.01, 0.02], 0.01),
];

#[derive(Default)]
pub struct Tally {
    pub walkers: usize,
    pub ticks: usize,
    pub metres: f64,
    /// Legs on which a prop's middle, or a walker's middle, head or foot went through a wall.
    pub crossed: usize,
    /// Ticks that a walker ended more than a skin deep in a wall.
    pub sunk: usize,
    /// Rounds after which a walker could neither walk nor jump 5 cm in any direction.
    pub stuck: usize,
    /// The same for one that other movers were next to, which may rightly hold it.
    pub hemmed: usize,
    pub stalls: usize,
}

#[derive(Clone, Copy)]
struct Walker<D: Dim> {
    id: BodyId,
    home: D::Vector,
    /// From its middle to the middle of its head.
    neck: DVec3,
    flies: bool,
    /// How far it has been from `mark`.
    range: f64,
    mark: D::Vector,
}

pub struct Herd<D: Dim> {
    world: World<D>,
    judge: Judge,
    walkers: Vec<Walker<D>>,
    /// Each with its home.
    props: Vec<(BodyId, D::Vector)>,
    is_crowded: bool,
    seed: u64,
    tally: Tally,
}

/// `None` in place of a want of room.
fn if_room<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::NoRoom { .. }) => Ok(None),
        other => other.map(Some),
    }
}

impl<D: Dim> Herd<D> {
    /// Puts walkers on random floors of the level that `world` holds and `triangles` describes.
    pub fn new(world: World<D>, triangles: Vec<Triangle>, seed: u64, is_crowded: bool) -> Result<Self, Error> {
        let floors: Vec<_> = triangles.iter().copied().filter(|triangle| normal(triangle).y.abs() > 0.7).collect();
        let mut herd = Self {
            world,
            judge: Judge::new(triangles),
            walkers: Vec::new(),
            props: Vec::new(),
            is_crowded,
            seed,
            tally: Tally::default(),
        };
        for _ in 0..100 * WALKERS {
            if herd.walkers.len() < WALKERS && !floors.is_empty() {
                let [a, b, c] = floors[(herd.random() * floors.len() as f64) as usize];
                let spot = a.lerp(b, herd.random()).lerp(c, herd.random());
                if is_crowded { herd.spawn_mob(spot)? } else { herd.spawn(spot)? }
            }
        }
        Ok(herd)
    }

    fn spawn_mob(&mut self, spot: DVec3) -> Result<(), Error> {
        let (metre, before) = (self.world.units_per_metre(), self.walkers.len());
        let near = |herd: &mut Self| {
            spot + DVec3::new(herd.random() - 0.5, 0.25 * herd.random(), herd.random() - 0.5) * 4.0 * metre
        };
        for _ in 0..MOB.min(WALKERS - before) {
            let spot = near(self);
            self.spawn(spot)?;
        }
        for index in 0..PROPS * (self.walkers.len() - before) / MOB {
            let (sides, mass) = PROP_KINDS[(self.props.len() + index) % PROP_KINDS.len()];
            let home = D::lower(near(self) + DVec3::Y * metre);
            let prop = BodyDef::dynamic(Shape::cuboid(D::lower(DVec3::from(sides) * metre))?).at(home).mass(mass);
            self.props.extend(if_room(self.world.add(prop))?.map(|id| (id, home)));
        }
        Ok(())
    }

    /// Capsules, boxes and balls take turns, and every fourth has no gravity. In a crowd, all but every fifth jostle.
    fn spawn(&mut self, spot: DVec3) -> Result<(), Error> {
        let (metre, index) = (self.world.units_per_metre(), self.walkers.len());
        let radius = RADIUS * metre;
        let height = if index % 3 == 2 { 2.0 * radius } else { metre * if D::N == 2 { 0.95 } else { 1.7 } };
        let shape = match index % 3 {
            0 => Shape::capsule(radius, height)?,
            1 => Shape::cuboid(D::lower(DVec3::new(2.0 * radius, height, 2.0 * radius)))?,
            _ => Shape::ball(radius)?,
        };
        let (home, flies) = (D::lower(spot + DVec3::Y * (0.5 * height + radius)), index % 4 == 3);
        let controller = Controller::new().jostles(self.is_crowded && index % 5 != 0);
        let def = BodyDef::character(shape).at(home).mass(80.0).controller(controller);
        let def = if self.is_crowded { def } else { def.layers(2).collides_with(1) };
        let def = if flies { def.gravity_scale(0.0).controller(controller.up(D::Vector::ZERO)) } else { def };
        let neck = DVec3::Y * (0.5 * height - radius);
        let walker = |id: BodyId| Walker { id, home, neck, flies, range: 0.0, mark: home };
        self.walkers.extend(if_room(self.world.add(def))?.map(walker));
        Ok(())
    }

    pub fn run(mut self) -> Result<Tally, Error> {
        let metre = self.world.units_per_metre();
        for _ in 0..ROUNDS[usize::from(self.is_crowded)] {
            for _ in 0..HEADINGS {
                for index in 0..self.walkers.len() {
                    let heading = D::Vector::from_fn(|_| self.random() - 0.5);
                    let (speed, jumps) = (SPEEDS[(self.random() * 8.0) as usize], self.random() < 0.2);
                    self.order(index, heading, speed * metre, jumps)?;
                }
                self.advance(20)?;
            }
            self.find_the_stuck()?;
        }
        Ok(Tally { walkers: self.walkers.len(), ..self.tally })
    }

    fn find_the_stuck(&mut self) -> Result<(), Error> {
        let metre = self.world.units_per_metre();
        for walker in &mut self.walkers {
            (walker.mark, walker.range) = (self.world.body(walker.id)?.position(), 0.0);
        }
        for code in 0..if D::N == 2 { 9 } else { 27 } {
            let heading = D::Vector::from_fn(|axis| f64::from(code / [1, 3, 9][axis] % 3 - 1));
            for index in 0..self.walkers.len() {
                self.order(index, heading, 4.0 * metre, heading.at(1) > 0.0)?;
            }
            self.advance(3)?;
        }
        for walker in self.walkers.iter().filter(|walker| walker.range < 0.05 * metre) {
            let around = self.world.body(walker.id)?.bounds().grown(0.05 * metre);
            let mut others =
                self.world.bodies().filter(|other| other.id() != walker.id && other.kind() != BodyKind::Static);
            if self.is_crowded && others.any(|other| other.bounds().overlaps(&around)) {
                self.tally.hemmed += 1;
            } else {
                eprintln!("walker {} is stuck at {:?}", walker.id, walker.mark);
                self.tally.stuck += 1;
            }
        }
        Ok(())
    }

    fn order(&mut self, index: usize, heading: D::Vector, speed: f64, jumps: bool) -> Result<(), Error> {
        let Walker { id, flies, .. } = self.walkers[index];
        let heading = if flies { heading } else { heading.across(Vector::axis(1)) };
        self.world.walk(id, heading.unit().unwrap_or(Vector::ZERO) * speed)?;
        if jumps && self.world.body(id)?.character().is_some_and(|own| own.is_grounded()) {
            self.world.jump(id, 5.0 * self.world.units_per_metre())?;
        }
        Ok(())
    }

    fn advance(&mut self, ticks: usize) -> Result<(), Error> {
        for _ in 0..ticks {
            self.world.step();
            for event in self.world.events().iter().filter(|event| event.kind == EventKind::Stall) {
                eprintln!("body {} stalled at {:?}", event.bodies[0], event.point);
                self.tally.stalls += 1;
            }
            (0..self.walkers.len()).try_for_each(|index| self.inspect(index))?;
            for (id, home) in self.props.clone() {
                self.follow(id, &[DVec3::ZERO])?;
                self.bring_back(id, home)?;
            }
        }
        Ok(())
    }

    /// Judges a walker's last tick.
    fn inspect(&mut self, index: usize) -> Result<(), Error> {
        let (Walker { id, home, neck, mark, range, .. }, metre) = (self.walkers[index], self.world.units_per_metre());
        let (spine, end) = ([-neck, DVec3::ZERO, neck], self.world.body(id)?.position());
        self.tally.metres += self.follow(id, &spine)? / metre;
        self.tally.ticks += 1;
        let is_sunk = |&offset: &DVec3| self.judge.is_within((RADIUS - 0.01) * metre, D::lift(end) + offset);
        self.tally.sunk += usize::from(spine.iter().any(is_sunk));
        self.walkers[index].range = range.max((end - mark).length());
        self.bring_back(id, home)
    }

    /// Judges the route of some points around a body's middle in the last tick, and returns its length.
    fn follow(&mut self, id: BodyId, offsets: &[DVec3]) -> Result<f64, Error> {
        let body = self.world.body(id)?;
        let (mut from, mut length) = (D::lift(body.interpolated_pose(0.0).position), 0.0);
        for to in self.world.waypoints(id).into_iter().flatten().chain([body.position()]).map(D::lift) {
            if offsets.iter().any(|&offset| self.judge.is_crossed(from + offset, to + offset)) {
                eprintln!("body {id} crossed a wall from {from} to {to}");
                self.tally.crossed += 1;
            }
            length += from.distance(to);
            from = to;
        }
        Ok(length)
    }

    /// Puts a body at its home if it has left an open level, once there is room.
    fn bring_back(&mut self, id: BodyId, home: D::Vector) -> Result<(), Error> {
        let is_lost =
            self.judge.is_outside(D::lift(self.world.body(id)?.position()), 3.0 * self.world.units_per_metre());
        if is_lost && if_room(self.world.set_pose(id, Pose::at(home)))?.is_some() {
            self.world.set_velocity(id, D::Vector::ZERO)?;
        }
        Ok(())
    }

    /// From 0 to below 1.
    fn random(&mut self) -> f64 {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 11) as f64 / (1u64 << 53) as f64
    }
}
