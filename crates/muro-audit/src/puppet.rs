//! The probe as one of the engine's characters, in a world of the level.

use muro::{BodyDef, BodyHit, BodyId, Controller, Dim, Filter, Ground, Pose, Settings, Shape, Vector, World};

use crate::error::Result;
use crate::{Audit, Command, Route};

const PROBE: BodyId = BodyId(0);
/// The controller sweeps every move, so long ticks lose nothing but the curve of a jump, and they save time.
pub const TICK_RATE: f64 = 20.0;

pub struct Puppet<D: Dim> {
    world: World<D>,
    shape: Shape<D>,
    character: BodyDef<D>,
    /// All since it was last placed.
    route: Route<D>,
}

impl<D: Dim> Puppet<D> {
    pub fn new(audit: &Audit<D>) -> Result<Self> {
        let gravity = D::Vector::axis(1) * -audit.gait.map_or(0.0, |gait| gait.gravity);
        let settings = Settings::new().tick_rate(TICK_RATE).units_per_metre(audit.metre).gravity(gravity);
        let mut world = World::with_settings(settings.sleeping(false))?;
        let controller = audit.gait.map_or_else(Controller::new, |gait| {
            Controller::new().max_slope(gait.max_slope).step_height(gait.step_height).snap(gait.step_height)
        });
        let shape = audit.shape()?;
        let character = BodyDef::character(shape.clone()).controller(controller).id(PROBE);
        world.add(character.clone())?;
        world.remove(PROBE)?;
        for wall in audit.walls {
            world.add(wall.body())?;
        }
        let route = Route { tick_rate: TICK_RATE, commands: Vec::new(), path: Vec::new() };
        Ok(Self { world, shape, character, route })
    }

    /// Starts afresh, at rest. A new body keeps no memory of what the thread did before.
    pub fn place(&mut self, position: D::Vector) -> Result<()> {
        if self.world.body(PROBE).is_ok() {
            self.world.remove(PROBE)?;
        }
        self.route.commands.clear();
        self.route.path.clear();
        self.route.path.push(position);
        self.world.add(self.character.clone().at(position))?;
        Ok(())
    }

    pub fn tick(&mut self, walk: D::Vector, jump: Option<f64>) -> Result<()> {
        let is_news = |last: &Command<D>| (last.walk - walk).length() > 1e-9 * walk.length();
        if jump.is_some() || self.route.commands.last().is_none_or(is_news) {
            self.route.commands.push(Command { tick: self.route.path.len() as u64 - 1, walk, jump });
            self.world.walk(PROBE, walk)?;
            jump.map(|speed| self.world.jump(PROBE, speed)).transpose()?;
        }
        self.world.step();
        self.route.path.push(self.world.body(PROBE)?.position());
        Ok(())
    }

    pub fn position(&self) -> D::Vector {
        self.route.path.last().copied().unwrap_or_default()
    }

    pub fn ground(&self) -> Option<Ground<D>> {
        self.world.body(PROBE).ok()?.character()?.ground()
    }

    pub fn route(&self) -> &Route<D> {
        &self.route
    }

    /// What the probe's shape would meet first. One-way walls count from both sides.
    pub fn cast(&self, from: D::Vector, direction: D::Vector) -> Option<BodyHit<D>> {
        let others = Filter::new().except(PROBE);
        self.world.cast_shape(&self.shape, Pose::<D>::at(from), direction, f64::INFINITY, others).ok().flatten()
    }

    /// Whether a point has a floor under it and walls on all sides of it, whatever is above.
    pub fn is_in_yard(&self, point: D::Vector) -> bool {
        let sides = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];
        let sides = sides.iter().take(if D::N == 2 { 2 } else { 8 });
        let sides = sides.map(|&[x, z]| D::Vector::from_fn(|axis| f64::from([x, 0, z][axis])));
        std::iter::once(-D::Vector::axis(1)).chain(sides).all(|way| self.ray(point, way, f64::INFINITY).is_some())
    }

    /// What a ray meets first within `reach`.
    pub fn ray(&self, from: D::Vector, direction: D::Vector, reach: f64) -> Option<BodyHit<D>> {
        self.world.cast_ray(from, direction, reach, Filter::new().except(PROBE)).ok().flatten()
    }

    /// Whether no wall lies between two points, other than within `slack` of the second.
    pub fn sees(&self, from: D::Vector, to: D::Vector, slack: f64) -> bool {
        let reach = (to - from).length() - slack;
        reach <= 0.0 || self.ray(from, to - from, reach).is_none()
    }

    /// What is straight under the probe at `from`, however far.
    pub fn beneath(&self, from: D::Vector) -> Option<BodyHit<D>> {
        self.cast(from, -D::Vector::axis(1))
    }
}
