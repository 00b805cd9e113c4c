//! The question that an audit asks.

use muro::{Aabb, Dim, Shape};

use crate::error::Result;
use crate::{Gait, Wall};

/// A level and a probe. The settings are checked when it is run.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Audit<'a, D: Dim> {
    pub(crate) walls: &'a [Wall<D>],
    pub(crate) radius: f64,
    pub(crate) height: f64,
    pub(crate) gait: Option<Gait>,
    pub(crate) metre: f64,
    pub(crate) memory_limit: usize,
    /// The top speed and the tick rate.
    pub(crate) tunnelling: Option<[f64; 2]>,
    pub(crate) corner_angle: Option<f64>,
    pub(crate) threads: usize,
    pub(crate) region: Option<Aabb<D>>,
    pub(crate) kill_volumes: &'a [Wall<D>],
    /// `None` if coverage is not to be measured.
    pub(crate) landmarks: Option<&'a [D::Vector]>,
}

impl<'a, D: Dim> Audit<'a, D> {
    /// Asks whether a ball can fly out of a level that is measured in metres.
    pub fn new(walls: &'a [Wall<D>], radius: f64) -> Self {
        Self {
            walls,
            radius,
            height: 2.0 * radius,
            gait: None,
            metre: 1.0,
            memory_limit: 800 << 20,
            tunnelling: None,
            corner_angle: None,
            threads: 1,
            region: None,
            kill_volumes: &[],
            landmarks: None,
        }
    }

    /// Makes the probe an upright capsule of this overall height.
    pub fn height(self, height: f64) -> Self {
        Self { height, ..self }
    }

    /// Has the probe walk and jump under gravity, and not fly.
    pub fn walking(self, gait: Gait) -> Self {
        Self { gait: Some(gait), ..self }
    }

    /// See [`muro::Settings::units_per_metre`].
    pub fn units_per_metre(self, metre: f64) -> Self {
        Self { metre, ..self }
    }

    /// Also lists the reachable walls that an engine with discrete detection would let the probe through.
    pub fn tunnelling(self, top_speed: f64, tick_rate: f64) -> Self {
        Self { tunnelling: Some([top_speed, tick_rate]), ..self }
    }

    /// Also lists the reachable corners that are sharper than this, in radians.
    pub fn corners(self, sharper_than: f64) -> Self {
        Self { corner_angle: Some(sharper_than), ..self }
    }

    /// Keeps the search to where the probe's centre is within a box. To leave the box is no leak.
    pub fn region(self, region: Aabb<D>) -> Self {
        Self { region: Some(region), ..self }
    }

    /// Shapes that kill the probe at a touch, as lava or a plane under the level does. A way that touches one is no
    /// leak, and a pit that holds one is no trap.
    pub fn kill_volumes(self, kill_volumes: &'a [Wall<D>]) -> Self {
        Self { kill_volumes, ..self }
    }

    /// Also measures [how much was reached](crate::Coverage): of the floor, and of these places, which may be none.
    pub fn coverage(self, landmarks: &'a [D::Vector]) -> Self {
        Self { landmarks: Some(landmarks), ..self }
    }

    /// Worker threads, up to 256; 0 is one for each core. It changes the speed, never the report.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// About how many bytes the search may take: 800 MiB by default. One that needs more ends early, and says what
    /// it left [`unexplored`](crate::Report::unexplored).
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    pub(crate) fn shape(&self) -> Result<Shape<D>> {
        let is_ball = self.height == 2.0 * self.radius;
        Ok(if is_ball { Shape::ball(self.radius)? } else { Shape::capsule(self.radius, self.height)? })
    }

    pub(crate) fn searches(&self, point: D::Vector) -> bool {
        self.region.is_none_or(|region| crate::field::contains(&region, point))
    }

    /// An overlap that still counts as a touch. It is less than the engine's skin.
    pub(crate) fn touch(&self) -> f64 {
        f64::min(0.005 * self.metre, 0.02 * self.radius)
    }
}
