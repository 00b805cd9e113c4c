//! Questions about a world. They use the exact shapes, change nothing, and may be asked from several threads at once.

use super::World;
use super::dim::Dim;
use super::filter::Filter;
use super::target::{Left, Share, Sight, Target};
use crate::base::tolerance::QUERY_ROUNDING;
use crate::base::{BodyId, ColliderId, Error, HitboxId};
use crate::body::{Body, BodyKind};
use muro_geometry::raw::{Caster, Course, check};
use muro_geometry::{Aabb, BroadPhase, IntoVector, Pose, Shape, Vector};

/// The first body that a ray or a cast shape met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyHit<D: Dim> {
    /// The body.
    pub body: BodyId,
    /// Which of its shapes. For a hurtbox it is the body's own.
    pub collider: ColliderId,
    /// The hurtbox, if a query of a [`Moment`](crate::Moment) met one and not the body's own shape.
    pub hurtbox: Option<HitboxId>,
    /// That shape's part, triangle, segment or tile.
    pub part: u64,
    /// How far the ray or shape went. Zero if it started inside.
    pub distance: f64,
    /// Where they touch.
    pub point: D::Vector,
    /// The unit normal of the body's surface.
    pub normal: D::Vector,
}

impl<D: Dim> World<D> {
    /// The first body on a ray. `direction` may have any length, and `max_distance` may be infinite. A ray
    /// of no length meets nothing. One-way surfaces are met from both sides, unless the filter [passes](Filter::pass_one_way) them.
    #[doc(alias("raycast"))]
    pub fn cast_ray(
        &self,
        origin: impl IntoVector<D::Vector>,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
        filter: Filter,
    ) -> Result<Option<BodyHit<D>>, Error> {
        let caster = Caster::Ray(check::finite("origin", origin.into_vector())?);
        self.cast(caster, direction.into_vector(), max_distance, filter)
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
        self.cast_all(caster, direction.into_vector(), max_distance, filter)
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
        self.for_targets_in(&placed.bounds().grown(reach), &self.sight(filter), |target| {
            if let Some(hit) = target.nearest(&placed).filter(|hit| hit.distance <= reach) {
                hit.improve(&mut best);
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
        self.cast(Caster::Shape(&shape.at(pose)?), direction.into_vector(), max_distance, filter)
    }

    /// Where `shape` first meets each body on its way, nearest first.
    pub fn cast_shape_all(
        &self,
        shape: &Shape<D>,
        pose: impl Into<Pose<D>>,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
        filter: Filter,
    ) -> Result<Vec<BodyHit<D>>, Error> {
        self.cast_all(Caster::Shape(&shape.at(pose)?), direction.into_vector(), max_distance, filter)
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
        self.for_targets_in(&placed.bounds(), &self.sight(filter), |target| {
            target.for_overlapping(&placed, |collider| found.push(collider.body));
        });
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    /// Every pair of bodies that touch or overlap, are on layers that meet, and are not both static. Each pair has the
    /// lower id first, and the list is in order.
    pub fn overlapping_pairs(&mut self, filter: Filter) -> Vec<[BodyId; 2]> {
        let mut found = Vec::new();
        let sight = &self.sight(filter);
        let mut examine = |slots: [u32; 2]| {
            let mut pair = slots.map(|slot| &self.bodies[slot as usize]);
            pair.sort_unstable_by_key(|body| body.id);
            let wanted = pair.iter().any(|body| body.kind != BodyKind::Static);
            found.extend((wanted && bodies_overlap(pair, sight)).then_some(pair.map(Body::id)));
        };
        self.indexes.fixed.refresh();
        self.indexes.synced_others(&self.bodies).pairs().iter().copied().for_each(&mut examine);
        for slot in self.bodies.slots().filter(|_| !self.indexes.fixed.is_empty()) {
            let body = &self.bodies[slot as usize];
            if body.kind != BodyKind::Static && body.enabled {
                self.indexes.fixed.overlapping(&padded(body.outer_bounds()), |wall| examine([slot, wall]));
            }
        }
        found.sort_unstable();
        found.dedup();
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

    pub(super) fn sight<'a>(&self, filter: Filter<'a>) -> Sight<'a> {
        Sight { filter, tolerances: self.state.settings.tolerances }
    }

    fn for_targets_in(&self, bounds: &Aabb<D>, sight: &Sight, mut visit: impl FnMut(&Target<D>)) {
        for (index, is_fixed) in [(&self.indexes.fixed, true), (&self.indexes.others(&self.bodies).index, false)] {
            index.overlapping(&padded(*bounds), |slot| {
                for_targets(&self.bodies[slot as usize], is_fixed, sight, &mut visit)
            });
        }
    }

    fn cast(
        &self,
        caster: Caster<D>,
        direction: D::Vector,
        most: f64,
        filter: Filter,
    ) -> Result<Option<BodyHit<D>>, Error> {
        let mut best = None;
        if let Some(course) = Course::of(caster, direction, most)? {
            self.for_hits(caster, &course, &self.sight(filter), |hit| hit.improve(&mut best));
        }
        Ok(best)
    }

    fn cast_all(
        &self,
        caster: Caster<D>,
        direction: D::Vector,
        most: f64,
        filter: Filter,
    ) -> Result<Vec<BodyHit<D>>, Error> {
        let mut hits = Vec::new();
        if let Some(course) = Course::of(caster, direction, most)? {
            self.for_hits(caster, &course, &self.sight(filter), |hit| {
                hits.push(hit);
                f64::INFINITY
            });
        }
        hits.sort_unstable_by(|a, b| a.body.cmp(&b.body).then(a.order(b)));
        hits.dedup_by_key(|hit| hit.body);
        hits.sort_unstable_by(BodyHit::order);
        Ok(hits)
    }

    /// Visits each target's first hit, as far as the distance that `visit` returns.
    fn for_hits(&self, caster: Caster<D>, course: &Course<D>, sight: &Sight, mut visit: impl FnMut(BodyHit<D>) -> f64) {
        let bounds = padded(caster.bounds());
        let mut left = Vec::<Left<D>>::new();
        if let (Caster::Shape(shape), true) = (caster, sight.filter.leaves_overlaps) {
            self.for_targets_in(&bounds, sight, |target| target.find_left(shape, course, &mut left));
        }
        let mut limit = 1.0;
        for (index, is_fixed) in [(&self.indexes.fixed, true), (&self.indexes.others(&self.bodies).index, false)] {
            index.along(&bounds, course.direction * course.length, |slot| {
                for_targets(&self.bodies[slot as usize], is_fixed, sight, &mut |target| {
                    if let Some(hit) = target.cast(caster, course, &left) {
                        limit = f64::min(visit(hit) / course.length * (1.0 + QUERY_ROUNDING), 1.0);
                    }
                });
                limit
            });
        }
    }
}

/// Visits the targets of a body that was found in the index of static walls, or else in the other.
#[inline(always)]
pub(super) fn for_targets<D: Dim>(body: &Body<D>, is_fixed: bool, sight: &Sight, visit: &mut impl FnMut(&Target<D>)) {
    let share = match is_fixed {
        true => Share::Whole,
        false if body.kind == BodyKind::Static && body.is_solid() => Share::Loose,
        false => Share::All,
    };
    Target::for_each((body.makeup(), *body.pose, body.one_way), share, sight, visit);
}

/// Whether a shape of one body overlaps a shape of the other that is on a layer which it meets.
fn bodies_overlap<D: Dim>([a, b]: [&Body<D>; 2], sight: &Sight) -> bool {
    let layers =
        |body: &Body<D>, id: ColliderId| body.makeup().numbered(id.number).map_or(body.layers, |own| own.layers);
    let mut overlap = false;
    Target::for_each((a.makeup(), *a.pose, None), Share::All, sight, &mut |own| {
        Target::for_each((b.makeup(), *b.pose, None), Share::All, sight, &mut |theirs| {
            own.for_overlaps(theirs, &mut |parts| {
                overlap |= a.may_meet_as(b, [layers(a, own.name(parts[0]).0), layers(b, theirs.name(parts[1]).0)]);
                !overlap
            });
        });
    });
    overlap
}

impl<D: Dim> BodyHit<D> {
    /// By distance, and then by id. Of a hurtbox and its body's shape at one distance, the hurtbox says more.
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        let rank = |hit: &Self| (hit.body, hit.hurtbox.is_none(), hit.hurtbox, hit.collider);
        (self.distance + 0.0).total_cmp(&(other.distance + 0.0)).then_with(|| rank(self).cmp(&rank(other)))
    }

    /// Takes the place of `best` if it comes first. Returns the distance of the winner.
    pub(super) fn improve(self, best: &mut Option<Self>) -> f64 {
        best.take_if(|best| self.order(best).is_lt());
        best.get_or_insert(self).distance
    }
}

/// With room for the rounding within which shapes count as touching.
pub(crate) fn padded<D: Dim>(bounds: Aabb<D>) -> Aabb<D> {
    bounds.grown(QUERY_ROUNDING * (1.0 + bounds.min.abs().max(bounds.max.abs()).max_element()))
}
