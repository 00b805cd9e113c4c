//! Runs an audit: checks its settings, searches, and adds the warnings.

use std::ops::ControlFlow;

use muro::geometry::raw::check;
use muro::{Dim, IntoVector, Vector};

use crate::crew::Crew;
use crate::error::{Result, ensure};
use crate::field::{DEADLY_REACH, Field};
use crate::puppet::Puppet;
use crate::survey::Survey;
use crate::{Audit, AuditError, Doubt, Gait, Progress, Report, doubt, fly, start, walk, warnings};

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
        if !self.searches(start) {
            return Err(AuditError::StartOutsideRegion);
        }
        let deadly = self.deadly();
        if deadly.as_ref().is_some_and(|deadly| deadly.clearance(start) < DEADLY_REACH * self.radius) {
            return Err(AuditError::StartIsDeadly);
        }
        let crew = Crew::new(self.threads, &mut watcher);
        let (mut report, visited) = match &self.gait {
            None => fly::search(self, &field, start, &crew)?,
            Some(gait) => walk::search(self, gait, &field, deadly.as_ref(), start, &crew)?,
        };
        report.leaks.sort_by(|a, b| b.width.total_cmp(&a.width));
        warnings::add(self, &field, &visited, &crew, &mut report);
        Ok(report)
    }

    /// A start close to `point`, such as a spawn point at a character's feet, if the probe has room there.
    pub fn start_near(&self, point: impl IntoVector<D::Vector>) -> Result<Option<D::Vector>> {
        Ok(start::near(&self.field()?, check::finite("point", point.into_vector())?))
    }

    /// A guess at a start, for a level without a spawn point: a place in the main part of the level, on a floor that
    /// faces it, and not inside a solid.
    pub fn suggest_start(&self) -> Result<Option<D::Vector>> {
        let (field, puppet, deadly) = (self.field()?, Puppet::new(self)?, self.deadly());
        let is_safe = |place| deadly.as_ref().is_none_or(|deadly| deadly.clearance(place) >= 2.0 * self.radius);
        Ok(start::suggest(&Survey::new(self, &field, &puppet), is_safe))
    }

    /// Reasons to distrust an audit from `start`, if one is given: a start inside a solid, and a probe that is absurd for
    /// the level's scale.
    pub fn doubts(&self, start: Option<D::Vector>) -> Result<Vec<Doubt>> {
        let (field, puppet) = (self.field()?, Puppet::new(self)?);
        let survey = Survey::new(self, &field, &puppet);
        let start = start.map(|start| check::finite("start", start)).transpose()?;
        let buried =
            start.and_then(|start| survey.buried_in(start)).map(|wall| Doubt::StartInsideSolid { wall: wall.into() });
        Ok(buried.into_iter().chain(doubt::about_scale(&survey)).collect())
    }

    /// Indexes the kill volumes, if they have any geometry.
    fn deadly(&self) -> Option<Field<'a, D>> {
        Some(Field::new(self.kill_volumes, self.radius, self.height, true))
            .filter(|field| field.bounds.half().is_finite())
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
        if let Some(region) = self.region {
            let size = check::finite("region", region.max - region.min)?;
            ensure(size.min_element() > 0.0, "the region must have a size above zero along each axis")?;
        }
        self.landmarks.into_iter().flatten().try_for_each(|&point| check::finite("landmarks", point).map(drop))?;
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
