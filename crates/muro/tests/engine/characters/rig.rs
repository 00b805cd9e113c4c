//! A world with one character in it, described in metres whatever its units.

use muro::glam::{DVec2, DVec3};
use muro::{BodyDef, BodyId, Character, Controller, D2, D3, Dim, EventKind, Settings, Shape, Vector, World};

/// What the tests need of a dimension.
pub trait Space: Dim {
    /// A wall without thickness along a profile in x and y, from z = −`depth` to `depth`.
    fn sheet(profile: &[[f64; 2]], depth: f64) -> Shape<Self>;
    fn cell(x: i32, y: i32) -> Self::Cell;
}

impl Space for D2 {
    fn sheet(profile: &[[f64; 2]], _: f64) -> Shape<Self> {
        Shape::polyline(profile.iter().map(|&point| DVec2::from(point)), false).unwrap()
    }

    fn cell(x: i32, y: i32) -> [i32; 2] {
        [x, y]
    }
}

impl Space for D3 {
    fn sheet(profile: &[[f64; 2]], depth: f64) -> Shape<Self> {
        let vertices = profile.iter().flat_map(|&[x, y]| [DVec3::new(x, y, -depth), DVec3::new(x, y, depth)]);
        let quads = (0..profile.len() as u32 - 1).map(|index| 2 * index);
        Shape::mesh(vertices, quads.flat_map(|i| [[i, i + 1, i + 2], [i + 2, i + 1, i + 3]])).unwrap()
    }

    fn cell(x: i32, y: i32) -> [i32; 3] {
        [x, y, 0]
    }
}

pub fn xyz<D: Dim>(x: f64, y: f64, z: f64) -> D::Vector {
    Vector::from_fn(|axis| [x, y, z][axis])
}

pub fn slope(degrees: f64) -> f64 {
    libm::tan(degrees.to_radians())
}

#[track_caller]
pub fn near(value: f64, wanted: f64, tolerance: f64) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not within {tolerance} of {wanted}");
}

/// Each is 0.8 m wide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Capsule,
    Box,
    Ball,
}

pub const FIGURES: [Figure; 3] = [Figure::Capsule, Figure::Box, Figure::Ball];

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub rate: f64,
    pub metre: f64,
    pub figure: Figure,
}

pub const USUAL: Setup = Setup { rate: 60.0, metre: 1.0, figure: Figure::Capsule };
pub const BOX: Setup = Setup { figure: Figure::Box, ..USUAL };

/// Every figure at 30, 60 and 300 Hz, and in pixels. Each is printed, so that a failure shows its own.
pub fn setups() -> impl Iterator<Item = Setup> {
    let units = [(30.0, 1.0), (60.0, 1.0), (300.0, 1.0), (60.0, 16.0), (144.0, 100.0)];
    let all = FIGURES.into_iter().flat_map(move |figure| units.map(|(rate, metre)| Setup { rate, metre, figure }));
    all.inspect(|setup| println!("{setup:?}"))
}

pub struct Rig<D: Dim> {
    pub world: World<D>,
    pub hero: BodyId,
    pub setup: Setup,
    /// Stalls and crushes so far.
    pub troubles: Vec<muro::Event<D>>,
}

impl<D: Space> Rig<D> {
    pub fn new(setup: Setup, gravity: f64) -> Self {
        let settings = Settings::new().tick_rate(setup.rate).units_per_metre(setup.metre);
        let world = World::with_settings(settings.gravity(xyz::<D>(0.0, -gravity * setup.metre, 0.0))).unwrap();
        Self { world, hero: BodyId(u64::MAX), setup, troubles: Vec::new() }
    }

    /// Under a gravity of 10, with a floor whose top is at y = 0.
    pub fn with_floor(setup: Setup) -> Self {
        let mut rig = Self::new(setup, 10.0);
        rig.block([-100.0, 100.0], [-1.0, 0.0]);
        rig
    }

    pub fn xy(&self, x: f64, y: f64) -> D::Vector {
        xyz::<D>(x, y, 0.0) * self.setup.metre
    }

    pub fn add(&mut self, def: BodyDef<D>) -> BodyId {
        self.world.add(def).unwrap()
    }

    /// A box between these x and y, 40 m deep.
    pub fn slab(&self, x: [f64; 2], y: [f64; 2]) -> Shape<D> {
        let metre = self.setup.metre;
        Shape::aabb(xyz::<D>(x[0], y[0], -20.0) * metre, xyz::<D>(x[1], y[1], 20.0) * metre).unwrap()
    }

    pub fn cuboid(&self, width: f64, height: f64) -> Shape<D> {
        Shape::cuboid(xyz::<D>(width, height, width) * self.setup.metre).unwrap()
    }

    pub fn block(&mut self, x: [f64; 2], y: [f64; 2]) -> BodyId {
        self.add(BodyDef::fixed(self.slab(x, y)))
    }

    pub fn sheet(&mut self, profile: &[[f64; 2]]) -> BodyId {
        let scaled: Vec<_> = profile.iter().map(|point| point.map(|value| value * self.setup.metre)).collect();
        self.add(BodyDef::fixed(D::sheet(&scaled, 20.0 * self.setup.metre)))
    }

    pub fn mover(&self, x: [f64; 2], y: [f64; 2], [across, up]: [f64; 2]) -> BodyDef<D> {
        BodyDef::kinematic(self.slab(x, y)).velocity(self.xy(across, up))
    }

    pub fn height(&self) -> f64 {
        if self.setup.figure == Figure::Ball { 0.8 } else { 1.8 }
    }

    /// A character of the setup's figure and of 80 kg, with its feet here.
    pub fn person(&self, x: f64, feet: f64) -> BodyDef<D> {
        let shape = match self.setup.figure {
            Figure::Capsule => Shape::capsule(0.4 * self.setup.metre, 1.8 * self.setup.metre).unwrap(),
            Figure::Box => self.cuboid(0.8, 1.8),
            Figure::Ball => Shape::ball(0.4 * self.setup.metre).unwrap(),
        };
        BodyDef::character(shape).at(self.xy(x, feet + self.height() / 2.0)).mass(80.0)
    }

    pub fn spawn(&mut self, x: f64, feet: f64) {
        self.hero = self.add(self.person(x, feet));
    }

    pub fn spawn_shape(&mut self, shape: Shape<D>, x: f64, y: f64) {
        self.hero = self.add(BodyDef::character(shape).at(self.xy(x, y)));
    }

    pub fn control(&mut self, controller: Controller<D>) {
        self.world.set_controller(self.hero, controller).unwrap();
    }

    pub fn walk(&mut self, x: f64, y: f64) {
        self.world.walk(self.hero, self.xy(x, y)).unwrap();
    }

    pub fn jump(&mut self, speed: f64) {
        self.world.jump(self.hero, speed * self.setup.metre).unwrap();
    }

    pub fn set_velocity(&mut self, id: BodyId, x: f64, y: f64) {
        self.world.set_velocity(id, self.xy(x, y)).unwrap();
    }

    /// The bodies that a move by hand hits.
    pub fn shove(&mut self, x: f64, y: f64) -> Vec<BodyId> {
        let by = self.xy(x, y);
        self.world.move_character(self.hero, by).unwrap().iter().map(|hit| hit.body).collect()
    }

    pub fn tick(&mut self) {
        self.world.step();
        let trouble = |event: &&muro::Event<D>| matches!(event.kind, EventKind::Stall | EventKind::Crush { .. });
        self.troubles.extend(self.world.events().iter().filter(trouble));
    }

    /// Steps for some seconds, in which nothing may stall or be crushed, and calls `check` after every tick.
    #[track_caller]
    pub fn watch(&mut self, seconds: f64, mut check: impl FnMut(&Self)) {
        for _ in 0..(seconds * self.setup.rate).round() as u32 {
            self.tick();
            assert!(self.troubles.is_empty(), "{:?}", self.troubles);
            check(self);
        }
    }

    #[track_caller]
    pub fn run(&mut self, seconds: f64) {
        self.watch(seconds, |_| {});
    }

    /// [`Self::run`], with the hero on the ground after every tick.
    #[track_caller]
    pub fn run_grounded(&mut self, seconds: f64) {
        let mut lost = None;
        self.watch(seconds, |rig| lost = lost.or((!rig.grounded()).then(|| (rig.world.ticks(), rig.x(), rig.feet()))));
        assert_eq!(lost, None, "it lost the ground");
    }

    pub fn at(&self, id: BodyId) -> D::Vector {
        self.world.body(id).unwrap().position() / self.setup.metre
    }

    pub fn x(&self) -> f64 {
        self.at(self.hero).at(0)
    }

    pub fn y(&self) -> f64 {
        self.at(self.hero).at(1)
    }

    pub fn feet(&self) -> f64 {
        self.world.body(self.hero).unwrap().bounds().min.at(1) / self.setup.metre
    }

    pub fn state(&self) -> &Character<D> {
        self.world.body(self.hero).unwrap().character().unwrap()
    }

    pub fn grounded(&self) -> bool {
        self.state().is_grounded()
    }

    pub fn ground(&self) -> Option<BodyId> {
        self.state().ground().map(|ground| ground.body)
    }
}

/// A seeded linear congruential generator.
pub struct Random(pub u64);

impl Random {
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        low + (high - low) * (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn log_range(&mut self, low: f64, high: f64) -> f64 {
        libm::exp(self.range(libm::log(low), libm::log(high)))
    }
}
