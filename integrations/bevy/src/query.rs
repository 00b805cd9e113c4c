//! Rays, shape casts and overlaps, in terms of entities.

use crate::components::stretch::split;
use crate::sync::tree::affine;
use crate::{Collider, Convert, Dim, MuroWorld};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;
use muro::{BodyHit, BodyId, Error, Filter, Moment, Pose, Shape, Targets};

/// Asks about the world as the last tick left it. Input that is not valid, such as a direction of zero, is an error.
#[derive(SystemParam)]
pub struct SpatialQuery<'w, D: Dim> {
    world: Res<'w, MuroWorld<D>>,
}

/// What a query sees. By default, every enabled body that is not a sensor.
#[derive(Clone, Debug)]
#[must_use]
pub struct SpatialQueryFilter {
    mask: u64,
    sensors: bool,
    hurtboxes: bool,
    tick: Option<f64>,
    excluded: Vec<Entity>,
}

impl Default for SpatialQueryFilter {
    fn default() -> Self {
        Self { mask: u64::MAX, sensors: false, hurtboxes: false, tick: None, excluded: Vec::new() }
    }
}

impl SpatialQueryFilter {
    /// Only bodies on one of these layers.
    pub fn with_mask(self, mask: u64) -> Self {
        Self { mask, ..self }
    }

    /// Not these bodies, nor their child colliders.
    pub fn with_excluded_entities(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.excluded.extend(entities);
        self
    }

    /// Sensors too.
    pub fn with_sensors(self) -> Self {
        Self { sensors: true, ..self }
    }

    /// For shots: a body that has hurtboxes is met at those, and not at its collider.
    pub fn with_hurtboxes(self) -> Self {
        Self { hurtboxes: true, ..self }
    }

    /// The world as it was when so many ticks were done, which needs [`Settings::history`](muro::Settings::history).
    pub fn at_tick(self, tick: f64) -> Self {
        Self { tick: Some(tick), ..self }
    }
}

/// What a ray, a cast shape or a projected point met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit<D: Dim> {
    /// The body.
    pub entity: Entity,
    /// The entity of the collider or hurtbox: the body or one of its descendants.
    pub collider: Entity,
    /// The part, triangle, segment or tile of the body's shape, as the engine numbers them.
    pub part: u64,
    /// How far the ray or shape went. Zero if it started inside.
    pub distance: f32,
    /// Where they touch.
    pub point: D::Vec,
    /// The unit normal of the surface that was met.
    pub normal: D::Vec,
}

impl<D: Dim> SpatialQuery<'_, D> {
    /// The first thing on a ray. `direction` may have any length, and `max_distance` may be infinite.
    pub fn cast_ray(
        &self,
        origin: D::Vec,
        direction: impl Into<D::Vec>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Result<Option<CastHit<D>>, Error> {
        let (origin, direction) = (origin.to_engine(), direction.into().to_engine());
        let hit = self.ask(filter, |moment, filter| moment.cast_ray(origin, direction, max_distance.into(), filter))?;
        Ok(hit.map(|hit| self.named(hit)))
    }

    /// Where a ray first meets each body on it, the nearest first. It sees neither hurtboxes nor past ticks.
    pub fn ray_hits(
        &self,
        origin: D::Vec,
        direction: impl Into<D::Vec>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<CastHit<D>>, Error> {
        let (origin, direction, reach) = (origin.to_engine(), direction.into().to_engine(), max_distance.into());
        let hits = self.ask_present(filter, |world, filter| world.cast_ray_all(origin, direction, reach, filter))?;
        Ok(hits.into_iter().map(|hit| self.named(hit)).collect())
    }

    /// The nearest point of any body, within `max_distance`. It sees neither hurtboxes nor past ticks.
    pub fn project_point(
        &self,
        point: D::Vec,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Result<Option<CastHit<D>>, Error> {
        let (point, reach) = (point.to_engine(), max_distance.into());
        Ok(self.ask_present(filter, |world, filter| world.nearest(point, reach, filter))?.map(|hit| self.named(hit)))
    }

    /// The first thing that a shape meets, moved from `start` along `direction`.
    pub fn cast_shape(
        &self,
        shape: &Collider<D>,
        start: Transform,
        direction: impl Into<D::Vec>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Result<Option<CastHit<D>>, Error> {
        let (pose, stretch) = split(affine(&start))?;
        let (shape, direction, reach) =
            (shape.0.stretched(stretch)?, direction.into().to_engine(), max_distance.into());
        let hit = self.ask(filter, |moment, filter| moment.cast_shape(&shape, pose, direction, reach, filter))?;
        Ok(hit.map(|hit| self.named(hit)))
    }

    /// The bodies that touch or overlap a shape, the oldest first.
    pub fn shape_intersections(
        &self,
        shape: &Collider<D>,
        at: Transform,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<Entity>, Error> {
        let (pose, stretch) = split(affine(&at))?;
        self.overlapping(&shape.0.stretched(stretch)?, pose, filter)
    }

    /// The bodies that hold a point, the oldest first.
    pub fn point_intersections(&self, point: D::Vec, filter: &SpatialQueryFilter) -> Result<Vec<Entity>, Error> {
        self.overlapping(&Shape::point(), Pose::at(point.to_engine()), filter)
    }

    fn overlapping(&self, shape: &Shape<D>, pose: Pose<D>, filter: &SpatialQueryFilter) -> Result<Vec<Entity>, Error> {
        let mut found = self.ask(filter, |moment, filter| moment.overlapping(shape, pose, filter))?;
        found.dedup_by_key(|overlap| overlap.body);
        Ok(found.iter().map(|overlap| self.world.name(overlap.body)).collect())
    }

    fn ask<T>(
        &self,
        filter: &SpatialQueryFilter,
        question: impl FnOnce(Moment<D>, Filter) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let engine = &self.world.engine;
        let moment = filter.tick.map_or_else(|| Ok(engine.present()), |tick| engine.rewind(tick))?;
        let targets = if filter.hurtboxes { Targets::Hurtboxes } else { Targets::Shapes };
        self.filtered(filter, |bodies| question(moment.targets(targets), bodies))
    }

    fn ask_present<T>(
        &self,
        filter: &SpatialQueryFilter,
        question: impl FnOnce(&muro::World<D>, Filter) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if filter.hurtboxes || filter.tick.is_some() {
            return Err(Error::Invalid("this query sees neither hurtboxes nor past ticks"));
        }
        self.filtered(filter, |bodies| question(&self.world.engine, bodies))
    }

    fn filtered<T>(&self, filter: &SpatialQueryFilter, question: impl FnOnce(Filter) -> T) -> T {
        let world = &*self.world;
        let is_wanted = |id: BodyId| {
            let entity = world.name(id);
            let anchor = world.anchor_of(entity);
            !filter.excluded.iter().any(|&excluded| excluded == entity || Some(excluded) == anchor)
        };
        let bodies = Filter::new().layers(filter.mask).sensors(filter.sensors);
        question(if filter.excluded.is_empty() { bodies } else { bodies.only(&is_wanted) })
    }

    fn named(&self, hit: BodyHit<D>) -> CastHit<D> {
        let entity = self.world.name(hit.body);
        let collider = match hit.hurtbox {
            Some(hurtbox) => self.world.name_box(hurtbox),
            None => self.world.name_part(hit.body, hit.part),
        };
        let (point, normal) = (Convert::from_engine(hit.point), Convert::from_engine(hit.normal));
        CastHit { entity, collider, part: hit.part, distance: hit.distance as f32, point, normal }
    }
}
