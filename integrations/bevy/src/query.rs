//! Rays, shape casts and overlaps, in terms of entities.

use crate::components::stretch::split;
use crate::sync::tree::affine;
use crate::{Collider, Convert, Dim, MuroWorld};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;
use muro::{BodyHit, ColliderId, Error, Filter, Moment, Pose, Shape, Targets};

/// Asks about the world as the last tick left it. Input that is not valid, such as a direction that is not finite, is an error.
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
    leaves_overlaps: bool,
    passes_one_way: bool,
    skips_touching: bool,
}

impl Default for SpatialQueryFilter {
    fn default() -> Self {
        Self {
            mask: u64::MAX,
            sensors: false,
            hurtboxes: false,
            tick: None,
            excluded: Vec::new(),
            leaves_overlaps: false,
            passes_one_way: false,
            skips_touching: false,
        }
    }
}

impl SpatialQueryFilter {
    /// Only bodies on one of these layers.
    pub fn with_mask(self, mask: u64) -> Self {
        Self { mask, ..self }
    }

    /// Not these bodies, nor their child colliders. A child collider alone can be left out if it is a sensor, a kind of tile or
    /// a static body's.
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

    /// Lets a cast leave what it starts in, which is otherwise hit at distance zero. A shape leaves only what it goes no
    /// deeper into.
    #[doc(alias = "ignore_origin_penetration")]
    pub fn leave_overlaps(self) -> Self {
        Self { leaves_overlaps: true, ..self }
    }

    /// Has a cast meet a [`OneWay`](crate::OneWay) surface only from its solid side, as a body does.
    pub fn pass_one_way(self) -> Self {
        Self { passes_one_way: true, ..self }
    }

    /// Has a search for intersections leave out what only touches: what overlaps by no more than a resting body may.
    pub fn skip_touching(self) -> Self {
        Self { skips_touching: true, ..self }
    }

    pub(crate) fn check_present(&self) -> Result<(), Error> {
        match self.hurtboxes || self.tick.is_some() {
            true => Err(Error::Invalid("this query sees neither hurtboxes nor past ticks")),
            false => Ok(()),
        }
    }

    /// The engine's filter, but for the excluded entities.
    pub(crate) fn plain(&self) -> Filter<'static> {
        let filter = Filter::new().layers(self.mask).sensors(self.sensors).leave_overlaps(self.leaves_overlaps);
        filter.pass_one_way(self.passes_one_way).skip_touching(self.skips_touching)
    }

    pub(crate) fn sees_body<D: Dim>(&self, world: &MuroWorld<D>, id: muro::BodyId) -> bool {
        let entity = world.name(id);
        let anchor = world.anchor_of(entity);
        !self.excluded.iter().any(|&excluded| excluded == entity || Some(excluded) == anchor)
    }

    /// The engine's colliders that the excluded entities are.
    pub(crate) fn excluded_colliders<D: Dim>(&self, world: &MuroWorld<D>) -> Vec<ColliderId> {
        let id = |&entity: &Entity| {
            let link = world.link_of(entity)?;
            Some(ColliderId { body: link.id, number: link.fitting(entity)?.number })
        };
        self.excluded.iter().filter_map(id).collect()
    }

    /// The engine's bodies that the excluded entities are.
    pub(crate) fn excluded_bodies<D: Dim>(&self, world: &MuroWorld<D>) -> Vec<muro::BodyId> {
        self.excluded.iter().filter_map(|entity| Some(world.links.get(entity)?.id)).collect()
    }
}

/// What a ray, a cast shape or a projected point met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit<D: Dim> {
    /// The body, or a child collider that is a [`Sensor`](crate::Sensor).
    pub entity: Entity,
    /// The entity of the collider or hurtbox: the body or one of its descendants.
    pub collider: Entity,
    /// The part, triangle, segment or tile of the shape, as the engine numbers them. See [`MuroWorld::tile`].
    pub part: u64,
    /// How far the ray or shape went. Zero if it started inside.
    pub distance: f32,
    /// Where they touch.
    pub point: D::Vec,
    /// The unit normal of the surface that was met.
    pub normal: D::Vec,
}

impl<D: Dim> SpatialQuery<'_, D> {
    /// The first thing on a ray. `direction` may have any length, and `max_distance` may be infinite. A ray of
    /// no length meets nothing.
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
        let (shape, direction, reach) = (shape.stretched(stretch)?, direction.into().to_engine(), max_distance.into());
        let hit = self.ask(filter, |moment, filter| moment.cast_shape(&shape, pose, direction, reach, filter))?;
        Ok(hit.map(|hit| self.named(hit)))
    }

    /// Where a shape first meets each body on its way, the nearest first. It sees neither hurtboxes nor past ticks.
    pub fn shape_hits(
        &self,
        shape: &Collider<D>,
        start: Transform,
        direction: impl Into<D::Vec>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<CastHit<D>>, Error> {
        let (pose, stretch) = split(affine(&start))?;
        let (shape, direction, reach) = (shape.stretched(stretch)?, direction.into().to_engine(), max_distance.into());
        let hits =
            self.ask_present(filter, |world, filter| world.cast_shape_all(&shape, pose, direction, reach, filter))?;
        Ok(hits.into_iter().map(|hit| self.named(hit)).collect())
    }

    /// The bodies that touch or overlap a shape, the oldest first.
    pub fn shape_intersections(
        &self,
        shape: &Collider<D>,
        at: Transform,
        filter: &SpatialQueryFilter,
    ) -> Result<Vec<Entity>, Error> {
        let (pose, stretch) = split(affine(&at))?;
        self.overlapping(&shape.stretched(stretch)?, pose, filter)
    }

    /// The bodies that hold a point, the oldest first.
    pub fn point_intersections(&self, point: D::Vec, filter: &SpatialQueryFilter) -> Result<Vec<Entity>, Error> {
        self.overlapping(&Shape::point(), Pose::at(point.to_engine()), filter)
    }

    fn overlapping(&self, shape: &Shape<D>, pose: Pose<D>, filter: &SpatialQueryFilter) -> Result<Vec<Entity>, Error> {
        let found = self.ask(filter, |moment, filter| moment.overlapping(shape, pose, filter))?;
        let mut seen = std::collections::HashSet::new();
        let named = found.iter().map(|overlap| (overlap.body, self.entity_of(overlap.collider)));
        Ok(named.filter(|&named| seen.insert(named)).map(|(_, entity)| entity).collect())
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
        filter.check_present()?;
        self.filtered(filter, |bodies| question(&self.world.engine, bodies))
    }

    fn filtered<T>(&self, filter: &SpatialQueryFilter, question: impl FnOnce(Filter) -> T) -> T {
        if filter.excluded.is_empty() {
            return question(filter.plain());
        }
        let world = &*self.world;
        let excluded = filter.excluded_colliders(world);
        question(filter.plain().only(&|id| filter.sees_body(world, id)).only_colliders(&|id| !excluded.contains(&id)))
    }

    fn entity_of(&self, id: ColliderId) -> Entity {
        let (body, collider) = (self.world.name(id.body), self.world.name_collider(id, 0));
        let voice = self.world.links.get(&body).and_then(|link| link.voices.get(&collider));
        if id.number != 0 && voice.is_some_and(|voice| voice.is_sensor) { collider } else { body }
    }

    fn named(&self, hit: BodyHit<D>) -> CastHit<D> {
        let entity = self.entity_of(hit.collider);
        let collider = match hit.hurtbox {
            Some(hurtbox) => self.world.name_box(hurtbox),
            None => self.world.name_collider(hit.collider, hit.part),
        };
        let (point, normal) = (Convert::from_engine(hit.point), Convert::from_engine(hit.normal));
        CastHit { entity, collider, part: hit.part, distance: hit.distance as f32, point, normal }
    }
}
