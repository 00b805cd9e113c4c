//! The question that an audit asks.

use std::ops::ControlFlow;

use muro::geometry::raw::check;
use muro::{Dim, IntoVector, Shape, Vector};

use crate::crew::Crew;
use crate::error::{Result, ensure};
use crate::field::Field;
use crate::puppet::Puppet;
use crate::{AuditError, Gait, Progress, Report, Wall, fly, start, walk, warnings};

/// How much wider than the probe an opening must be, to be found for certain.
pub(crate) const SURE_WIDTH: f64 = 1.15;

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
    threads: usize,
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

    /// Worker threads, up to 256; 0 is one for each core. It changes the speed, never the report.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// About how many bytes the search may take: 800 MiB by default. One that needs more ends early, and says what
    /// it left [`unexplored`](Report::unexplored).
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Searches from `start`, the probe's centre.
    pub fn run(&self, start: impl IntoVector<D::Vector>) -> Result<Report<D>> {
        self.run_watched(start, |_| ControlFlow::Continue(()))
    }

    /// The same, telling `watcher` of its progress. If that breaks, the search ends; what it has found by then is
    /// still proved and reported.
    pub fn run_watched(
        &self,
        start: impl IntoVector<D::Vector>,
        mut watcher: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Report<D>> {
        let (field, start) = (self.field()?, check::finite("start", start.into_vector())?);
        let near = field.nearest(start);
        let depth = self.radius - near.clearance;
        if depth > self.touch() {
            return Err(AuditError::StartInWall { wall: field.name(near.piece).into(), depth });
        }
        let crew = Crew::new(self.threads, &mut watcher);
        let (mut report, visited) = match &self.gait {
            None => fly::search(self, &field, start, &crew)?,
            Some(gait) => walk::search(self, gait, &field, start, &crew)?,
        };
        report.leaks.sort_by(|a, b| b.width.total_cmp(&a.width));
        warnings::add(self, &field, &visited, &crew, &mut report);
        Ok(report)
    }

    /// A start close to `point`, such as a spawn point at a character's feet, if the probe has room there.
    pub fn start_near(&self, point: impl IntoVector<D::Vector>) -> Result<Option<D::Vector>> {
        Ok(start::near(&self.field()?, check::finite("point", point.into_vector())?))
    }

    /// A guess at a start, for a level without a spawn point: a roomy place above a floor, with walls around it.
    pub fn suggest_start(&self) -> Result<Option<D::Vector>> {
        Ok(start::suggest(&self.field()?, &Puppet::new(self)?))
    }

    /// Checks the settings, and indexes the walls that are solid from all sides.
    fn field(&self) -> Result<Field<'a, D>> {
        check::positive("radius", self.radius)?;
        check::positive("height", self.height)?;
        ensure(self.height >= 2.0 * self.radius, "the height must be at least twice the radius")?;
        ensure(self.threads <= 256, "there can be at most 256 threads")?;
        self.gait.as_ref().map(Gait::check).transpose()?;
        if let Some([top_speed, tick_rate]) = self.tunnelling {
            check::positive("top speed", top_speed)?;
            check::positive("tick rate", tick_rate)?;
        }
        let is_angle = |angle| angle > 0.0 && angle < std::f64::consts::PI;
        ensure(self.corner_angle.is_none_or(is_angle), "the corner angle must lie between 0° and 180°")?;
        Puppet::new(self)?;
        let field = Field::new(self.walls, self.radius, self.height, false);
        if !field.bounds.half().is_finite() {
            return Err(AuditError::Empty);
        }
        let size = field.limits().half().max_element();
        ensure(size <= 1e7 * self.radius, "the level must be at most 10 million times as wide as the probe")?;
        Ok(field)
    }

    pub(crate) fn shape(&self) -> Result<Shape<D>> {
        let is_ball = self.height == 2.0 * self.radius;
        Ok(if is_ball { Shape::ball(self.radius)? } else { Shape::capsule(self.radius, self.height)? })
    }

    /// An overlap that still counts as a touch. It is less than the engine's skin.
    pub(crate) fn touch(&self) -> f64 {
        f64::min(0.005 * self.metre, 0.02 * self.radius)
    }
}
