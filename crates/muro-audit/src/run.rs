//! Runs an audit: checks its settings, searches, and adds the warnings.

use std::ops::ControlFlow;

use muro::geometry::raw::check;
use muro::{Dim, IntoVector, Vector};

use crate::crew::Crew;
use crate::error::{Result, ensure};
use crate::field::Field;
use crate::puppet::Puppet;
use crate::{Audit, AuditError, Gait, Progress, Report, fly, start, walk, warnings};

impl<'a, D: Dim> Audit<'a, D> {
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
}
