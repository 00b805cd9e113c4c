//! Questions about a world. They use the exact shapes, change nothing, and may be asked from several threads at once.

use crate::{Aabb, Body, BodyId, BodyKind, Dim, Error, HitboxId, IntoVector, Pose, Shape, Vector, World};
use muro_geometry::raw::{Caster, Course, check};
use muro_geometry::{BroadPhase, Placed};

/// Which bodies a query sees. By default, every enabled body that is not a sensor.
#[derive(Clone, Copy)]
#[must_use]
pub struct Filter<'a> {
    layers: u64,
    sensors: bool,
    except: Option<BodyId>,
    test: Option<&'a dyn Fn(BodyId) -> bool>,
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
        Self { layers: u64::MAX, sensors: false, except: None, test: None }
    }

    /// Only bodies on one of these layers.
    pub fn layers(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    /// Sensors too.
    pub fn sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Not this body, such as the one that shoots.
    pub fn except(self, id: BodyId) -> Self {
        Self { except: Some(id), ..self }
    }

    /// Only bodies that pass a test.
    pub fn only(self, test: &'a dyn Fn(BodyId) -> bool) -> Self {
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

impl<D: Dim> Body<D> {
    /// Its shape where it is, for questions about this body alone.
    pub fn placed(&self) -> Placed<'_, D> {
        self.collider.shape.at_unchecked(self.pose)
    }
}

impl<D: Dim> World<D> {
    /// The first body on a ray. `direction` may have any length, and `max_distance` may be infinite. One-way
    /// surfaces are met from both sides.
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

    /// The first body that `shape` meets, moved from `pose` along `direction`.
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
        let (placed, mut found) = (shape.at(pose)?, Vec::new());
        for index in [&self.indexes.fixed, &self.indexes.others(&self.bodies).index] {
            index.overlapping(&padded(placed.bounds()), |slot| {
                let body = &self.bodies[slot as usize];
                found.extend((filter.sees(body) && placed.overlaps(&body.placed())).then_some(body.id));
            });
        }
        found.sort_unstable();
        Ok(found)
    }

    /// Every pair of bodies that touch or overlap, are not static, and are on layers that meet. Each pair has the
    /// lower id first, and the list is in order.
    pub fn overlapping_pairs(&mut self, filter: Filter) -> Vec<[BodyId; 2]> {
        let seen = |body: &&Body<D>| body.kind != BodyKind::Static && filter.sees(body);
        let candidates = self.indexes.synced_others(&self.bodies).pairs().iter().filter_map(|slots| {
            let [a, b] = slots.map(|slot| Some(&self.bodies[slot as usize]).filter(seen));
            a.zip(b).map(|(a, b)| if a.id < b.id { (a, b) } else { (b, a) })
        });
        let touching = candidates.filter(|(a, b)| a.layers.accepts(b.layers) && a.placed().overlaps(&b.placed()));
        let mut found: Vec<_> = touching.map(|(a, b)| [a.id, b.id]).collect();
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

    fn cast(&self, caster: Caster<D>, course: &Course<D>, filter: &Filter) -> Option<BodyHit<D>> {
        let (bounds, mut best) = (padded(caster.bounds()), None::<BodyHit<D>>);
        let limit = |best: &Option<BodyHit<D>>| {
            best.map_or(1.0, |best| f64::min(best.distance / course.length * (1.0 + 1e-9), 1.0))
        };
        for index in [&self.indexes.fixed, &self.indexes.others(&self.bodies).index] {
            index.along(&bounds, course.direction * course.length, |slot| {
                let body = &self.bodies[slot as usize];
                if let Some(hit) = filter.sees(body).then(|| D::cast(caster, course, &body.placed())).flatten()
                    && best.is_none_or(|best| (hit.distance, body.id) < (best.distance, best.body))
                {
                    let (part, distance, point, normal) = (hit.part, hit.distance, hit.point, hit.normal);
                    best = Some(BodyHit { body: body.id, hurtbox: None, part, distance, point, normal });
                }
                limit(&best)
            });
        }
        best
    }
}

/// With room for the rounding within which shapes count as touching.
pub(crate) fn padded<D: Dim>(bounds: Aabb<D>) -> Aabb<D> {
    bounds.grown(1e-9 * (1.0 + bounds.min.abs().max(bounds.max.abs()).max_element()))
}
