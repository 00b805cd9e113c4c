//! Questions about a world. They use the exact shapes, change nothing, and may be asked from several threads at once.

use super::World;
use super::dim::Dim;
use crate::base::tolerance::QUERY_ROUNDING;
use crate::base::{BodyId, Error, HitboxId};
use crate::body::{Body, BodyKind};
use muro_geometry::raw::{Caster, Course, check};
use muro_geometry::{Aabb, BroadPhase, IntoVector, Pose, Shape, Vector};

/// Which bodies a query sees. By default, every enabled body that is not a sensor. Each method replaces what an
/// earlier call of it set.
///
/// ```
/// use muro::d2::{BodyDef, Filter, Shape, World};
///
/// let mut world = World::new();
/// let shooter = world.add(BodyDef::character(Shape::ball(0.5)?))?;
/// let target = world.add(BodyDef::fixed(Shape::ball(0.5)?).at([9.0, 0.0]))?;
/// let hit = world.cast_ray([0.0, 0.0], [1.0, 0.0], 100.0, Filter::new().except(shooter))?;
/// assert_eq!(hit.map(|hit| hit.body), Some(target));
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Filter<'a> {
    layers: u64,
    sensors: bool,
    except: Option<BodyId>,
    except_all: &'a [BodyId],
    test: Option<&'a (dyn Fn(BodyId) -> bool + Sync)>,
}

impl std::fmt::Debug for Filter<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Filter");
        fields.field("layers", &self.layers).field("sensors", &self.sensors).field("except", &self.except);
        fields.finish_non_exhaustive()
    }
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Filter<'a> {
    /// Every enabled body that is not a sensor.
    pub const fn new() -> Self {
        Self { layers: u64::MAX, sensors: false, except: None, except_all: &[], test: None }
    }

    /// Only bodies on one of these layers.
    pub fn layers(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    /// Sensors too.
    pub fn sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Not this body, such as the one that shoots. For several, see [`Self::except_all`].
    pub fn except(self, id: BodyId) -> Self {
        Self { except: Some(id), ..self }
    }

    /// None of these bodies.
    pub fn except_all(self, ids: &'a [BodyId]) -> Self {
        Self { except_all: ids, ..self }
    }

    /// Only bodies that pass a test.
    pub fn only(self, test: &'a (dyn Fn(BodyId) -> bool + Sync)) -> Self {
        Self { test: Some(test), ..self }
    }

    pub(crate) fn sees<D: Dim>(&self, body: &Body<D>) -> bool {
        self.lets_through(body.id, body.layers.own, body.sensor)
    }

    pub(crate) fn sees_sensors(&self) -> bool {
        self.sensors
    }

    pub(crate) fn lets_through(&self, id: BodyId, layers: u64, is_sensor: bool) -> bool {
        (self.layers == u64::MAX || layers & self.layers != 0)
            && (self.sensors || !is_sensor)
            && self.except != Some(id)
            && !self.except_all.contains(&id)
            && self.test.is_none_or(|test| test(id))
    }
}

/// The first body that a ray or a cast shape met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyHit<D: Dim> {
    /// The body.
    pub body: BodyId,
    /// The hurtbox, if a query of a [`Moment`](crate::Moment) met one and not the body's own shape.
    pub hurtbox: Option<HitboxId>,
    /// Its part, triangle, segment or tile.
    pub part: u64,
    /// How far the ray or shape went. Zero if it started inside.
    pub distance: f64,
    /// Where they touch.
    pub point: D::Vector,
    /// The unit normal of the body's surface.
    pub normal: D::Vector,
}

impl<D: Dim> World<D> {
    /// The first body on a ray. `direction` may have any length, and `max_distance` may be infinite. One-way
    /// surfaces are met from both sides.
    #[doc(alias("raycast"))]
    pub fn cast_ray(
        &self,
        origin: impl IntoVector<D::Vector>,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
        filter: Filter,
    ) -> Result<Option<BodyHit<D>>, Error> {
        let caster = Caster::Ray(check::finite("origin", origin.into_vector())?);
        Ok(self.cast(caster, &Course::new(direction.into_vector(), max_distance)?, &filter))
    }

    /// Where a ray first meets each body on it, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: impl IntoVector<D::Vector>,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
        filter: Filter,
    ) -> Result<Vec<BodyHit<D>>, Error> {
        let caster = Caster::Ray(check::finite("origin", origin.into_vector())?);
        let mut hits = Vec::new();
        self.for_hits(caster, &Course::new(direction.into_vector(), max_distance)?, &filter, |hit| {
            hits.push(hit);
            f64::INFINITY
        });
        hits.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.body.cmp(&b.body)));
        Ok(hits)
    }

    /// The body that is nearest to a point, within `max_distance`, and the nearest point of its surface. The distance is
    /// zero inside a solid.
    #[doc(alias = "project_point")]
    pub fn nearest(
        &self,
        point: impl IntoVector<D::Vector>,
        max_distance: f64,
        filter: Filter,
    ) -> Result<Option<BodyHit<D>>, Error> {
        let shape = Shape::point();
        let reach = Course::<D>::new(Vector::axis(0), max_distance)?.length;
        let placed = shape.at(Pose::at(point))?;
        let mut best = None::<BodyHit<D>>;
        self.for_bodies_in(&placed.bounds().grown(reach), &filter, |body| {
            if let Some(apart) = body.placed().proximity(&placed).filter(|apart| apart.distance <= reach) {
                let part = apart.parts[0];
                let point = apart.points[0];
                let distance = apart.distance.max(0.0);
                BodyHit { body: body.id, hurtbox: None, part, distance, point, normal: apart.normal }
                    .improve(&mut best);
            }
        });
        Ok(best)
    }

    /// The first body that `shape` meets, moved from `pose` along `direction`.
    #[doc(alias("shapecast", "sweep"))]
    pub fn cast_shape(
        &self,
        shape: &Shape<D>,
        pose: impl Into<Pose<D>>,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
        filter: Filter,
    ) -> Result<Option<BodyHit<D>>, Error> {
        Ok(self.cast(Caster::Shape(&shape.at(pose)?), &Course::new(direction.into_vector(), max_distance)?, &filter))
    }

    /// The bodies that touch or overlap `shape` at `pose`, in order of id.
    pub fn overlapping(
        &self,
        shape: &Shape<D>,
        pose: impl Into<Pose<D>>,
        filter: Filter,
    ) -> Result<Vec<BodyId>, Error> {
        let placed = shape.at(pose)?;
        let mut found = Vec::new();
        self.for_bodies_in(&placed.bounds(), &filter, |body| {
            found.extend(placed.overlaps(&body.placed()).then_some(body.id));
        });
        found.sort_unstable();
        Ok(found)
    }

    /// Every pair of bodies that touch or overlap, are on layers that meet, and are not both static. Each pair has the
    /// lower id first, and the list is in order.
    pub fn overlapping_pairs(&mut self, filter: Filter) -> Vec<[BodyId; 2]> {
        let mut found = Vec::new();
        let mut examine = |slots: [u32; 2]| {
            let mut pair = slots.map(|slot| &self.bodies[slot as usize]);
            pair.sort_unstable_by_key(|body| body.id);
            let wanted =
                pair.iter().all(|body| filter.sees(body)) && pair.iter().any(|body| body.kind != BodyKind::Static);
            let [a, b] = pair;
            found.extend((wanted && a.may_meet(b) && a.placed().overlaps(&b.placed())).then_some([a.id, b.id]));
        };
        self.indexes.fixed.refresh();
        self.indexes.synced_others(&self.bodies).pairs().iter().copied().for_each(&mut examine);
        for slot in self.bodies.slots().filter(|_| !self.indexes.fixed.is_empty()) {
            let body = &self.bodies[slot as usize];
            if body.kind != BodyKind::Static && body.enabled && !body.shapeless {
                self.indexes.fixed.overlapping(&padded(body.bounds()), |wall| examine([slot, wall]));
            }
        }
        found.sort_unstable();
        found
    }

    /// The grid cell that holds a position, if the world's broad phase is a grid.
    pub fn cell_at(&self, position: impl IntoVector<D::Vector>) -> Option<D::Cell> {
        self.indexes.others(&self.bodies).index.cell_at(position)
    }

    /// The bodies, other than static walls, whose boxes reach into a cell of the grid, in order of id.
    pub fn bodies_in_cell(&self, cell: D::Cell) -> Vec<BodyId> {
        self.ids_of(|index| index.keys_in_cell(cell))
    }

    /// The same for a cell and all its neighbours.
    pub fn bodies_around_cell(&self, cell: D::Cell) -> Vec<BodyId> {
        self.ids_of(|index| index.keys_around_cell(cell))
    }

    /// The cells of the grid that hold a body, each with its box.
    pub fn occupied_cells(&self) -> Vec<(D::Cell, Aabb<D>)> {
        self.indexes.others(&self.bodies).index.occupied_cells()
    }

    fn ids_of(&self, slots: impl FnOnce(&BroadPhase<D>) -> Vec<u32>) -> Vec<BodyId> {
        let slots = slots(&self.indexes.others(&self.bodies).index);
        let mut ids: Vec<_> = slots.into_iter().map(|slot| self.bodies[slot as usize].id).collect();
        ids.sort_unstable();
        ids
    }

    fn for_bodies_in(&self, bounds: &Aabb<D>, filter: &Filter, mut visit: impl FnMut(&Body<D>)) {
        for index in [&self.indexes.fixed, &self.indexes.others(&self.bodies).index] {
            index.overlapping(&padded(*bounds), |slot| {
                let body = &self.bodies[slot as usize];
                if filter.sees(body) {
                    visit(body);
                }
            });
        }
    }

    fn cast(&self, caster: Caster<D>, course: &Course<D>, filter: &Filter) -> Option<BodyHit<D>> {
        let mut best = None;
        self.for_hits(caster, course, filter, |hit| hit.improve(&mut best));
        best
    }

    /// Visits each body's first hit, as far as the distance that `visit` returns.
    fn for_hits(
        &self,
        caster: Caster<D>,
        course: &Course<D>,
        filter: &Filter,
        mut visit: impl FnMut(BodyHit<D>) -> f64,
    ) {
        let bounds = padded(caster.bounds());
        let mut limit = 1.0;
        for index in [&self.indexes.fixed, &self.indexes.others(&self.bodies).index] {
            index.along(&bounds, course.direction * course.length, |slot| {
                let body = &self.bodies[slot as usize];
                if let Some(hit) = filter.sees(body).then(|| D::cast(caster, course, &body.placed())).flatten() {
                    let part = hit.part;
                    let distance = hit.distance;
                    let point = hit.point;
                    let normal = hit.normal;
                    let reach = visit(BodyHit { body: body.id, hurtbox: None, part, distance, point, normal });
                    limit = f64::min(reach / course.length * (1.0 + QUERY_ROUNDING), 1.0);
                }
                limit
            });
        }
    }
}

impl<D: Dim> BodyHit<D> {
    /// Takes the place of `best` if it is nearer, or as near with a lower id. Returns the distance of the winner.
    fn improve(self, best: &mut Option<Self>) -> f64 {
        best.take_if(|best| (self.distance, self.body) < (best.distance, best.body));
        best.get_or_insert(self).distance
    }
}

/// With room for the rounding within which shapes count as touching.
pub(crate) fn padded<D: Dim>(bounds: Aabb<D>) -> Aabb<D> {
    bounds.grown(QUERY_ROUNDING * (1.0 + bounds.min.abs().max(bounds.max.abs()).max_element()))
}
