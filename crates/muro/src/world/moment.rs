//! Queries about bodies and hurtboxes at one moment.

use super::World;
use super::dim::Dim;
use super::query::{BodyHit, Filter, padded};
use crate::base::{BodyId, Error, HitboxId};
use crate::body::BodyKind;
use crate::observe::{Attached, BodyRecord, Frame, Role, bounds_at};
use muro_geometry::raw::{Caster, Course, check};
use muro_geometry::{Aabb, IntoVector, Placed, Pose, Shape, Vector};

/// What the queries of a [`Moment`] meet. A [`Filter`] goes by the body in any case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Targets {
    /// Bodies' own shapes, and active hurtboxes.
    #[default]
    All,
    /// Only bodies' own shapes.
    Shapes,
    /// Active hurtboxes, and the shapes of bodies that have no hurtbox. So walls stop a shot, but the capsule that a
    /// player walks with does not.
    Hurtboxes,
}

/// A world at one moment, for queries. It borrows the world, and changes nothing in it.
///
/// ```
/// use muro::d2::{BodyDef, Filter, Settings, Shape, World};
///
/// let mut world = World::with_settings(Settings::new().history(30))?;
/// let runner = world.add(BodyDef::kinematic(Shape::ball(0.5)?).at([0.0, 10.0]).velocity([12.0, 0.0]))?;
/// for _ in 0..20 {
///     world.step();
/// }
/// let hit = world.rewind(10.5)?.cast_ray([2.1, 0.0], [0.0, 1.0], 100.0, Filter::new())?;
/// assert_eq!(hit.map(|hit| hit.body), Some(runner));
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Moment<'w, D: Dim> {
    world: &'w World<D>,
    /// `None` for the present.
    frame: Option<&'w Frame<D>>,
    tick: f64,
    targets: Targets,
}

/// A shape or a hurtbox that a query overlaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Overlapping {
    /// The body.
    pub body: BodyId,
    /// The hurtbox, or `None` for the body's own shape.
    pub hurtbox: Option<HitboxId>,
}

impl<D: Dim> World<D> {
    /// The world as it was when `tick` ticks were done, before any change that the game then made. A fraction lies on
    /// the straight way and the shorter arc between a tick's two ends, and a teleport is not smeared.
    ///
    /// A tick outside [`Self::history_range`] is an error.
    pub fn rewind(&self, tick: f64) -> Result<Moment<'_, D>, Error> {
        let (oldest, newest) = self.history_range().into_inner();
        if !(oldest as f64..=newest as f64).contains(&tick) {
            return Err(Error::OutsideHistory { tick, oldest, newest });
        }
        let frame = self.state.history.frames.get((tick.ceil() as u64 - oldest) as usize).map(|frame| &**frame);
        Ok(Moment { frame, tick, ..self.present() })
    }

    /// The world as it is now, for queries that meet hurtboxes too. It needs no history.
    pub fn present(&self) -> Moment<'_, D> {
        Moment { world: self, frame: None, tick: self.state.ticks as f64, targets: Targets::All }
    }

    /// Forgets the past: the world as it is now becomes the oldest moment that can be rewound to.
    pub fn restart_history(&mut self) {
        self.state.history.frames.clear();
        self.state.history.wall_changes.clear();
        self.state.record(&self.bodies, &mut self.scratch.frames);
    }

    /// The ticks that can be rewound to: the present one, and up to [`Settings::history`](crate::Settings::history)
    /// before it.
    pub fn history_range(&self) -> std::ops::RangeInclusive<u64> {
        self.state.history.frames.front().map_or(self.state.ticks, |frame| frame.tick)..=self.state.ticks
    }
}

/// What is to be searched, and who is told about each thing that may lie there.
struct MomentSearch<'s, D: Dim> {
    bounds: Aabb<D>,
    shift: D::Vector,
    filter: Filter<'s>,
    visit: &'s mut dyn FnMut(Overlapping, &Placed<D>),
}

impl<D: Dim> MomentSearch<'_, D> {
    fn reaches(&self, target: &Aabb<D>) -> bool {
        let grown = Aabb::around(target.centre(), target.half() + self.bounds.half());
        padded::<D>(grown).clip(self.bounds.centre(), self.shift, 1.0).is_some()
    }
}

impl<D: Dim> Moment<'_, D> {
    /// Chooses between shapes and hurtboxes.
    pub fn targets(self, targets: Targets) -> Self {
        Self { targets, ..self }
    }

    /// The first thing on a ray, as in [`World::cast_ray`].
    pub fn cast_ray(
        &self,
        origin: impl IntoVector<D::Vector>,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
        filter: Filter,
    ) -> Result<Option<BodyHit<D>>, Error> {
        let caster = Caster::Ray(check::finite("origin", origin.into_vector())?);
        self.cast(caster, &Course::new(direction.into_vector(), max_distance)?, filter)
    }

    /// The first thing that `shape` meets, moved from `pose` along `direction`.
    pub fn cast_shape(
        &self,
        shape: &Shape<D>,
        pose: impl Into<Pose<D>>,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
        filter: Filter,
    ) -> Result<Option<BodyHit<D>>, Error> {
        self.cast(Caster::Shape(&shape.at(pose)?), &Course::new(direction.into_vector(), max_distance)?, filter)
    }

    /// What touches or overlaps `shape` at `pose`, in order of id.
    pub fn overlapping(
        &self,
        shape: &Shape<D>,
        pose: impl Into<Pose<D>>,
        filter: Filter,
    ) -> Result<Vec<Overlapping>, Error> {
        let placed = shape.at(pose)?;
        let mut found = Vec::new();
        let visit = &mut |what, target: &Placed<D>| found.extend(placed.overlaps(target).then_some(what));
        self.search(&mut MomentSearch { bounds: padded(placed.bounds()), shift: Vector::ZERO, filter, visit })?;
        found.sort_unstable();
        Ok(found)
    }

    fn cast(&self, caster: Caster<D>, course: &Course<D>, filter: Filter) -> Result<Option<BodyHit<D>>, Error> {
        let mut best = None::<BodyHit<D>>;
        // Of a hurtbox and its body's shape at one distance, the hurtbox says more.
        let rank = |hit: &BodyHit<D>| (hit.distance, hit.body, hit.hurtbox.is_none(), hit.hurtbox);
        let visit = &mut |Overlapping { body, hurtbox }, target: &Placed<D>| {
            let Some(hit) = D::cast(caster, course, target) else { return };
            let part = hit.part;
            let distance = hit.distance;
            let point = hit.point;
            let normal = hit.normal;
            let hit = BodyHit { body, hurtbox, part, distance, point, normal };
            best = best.filter(|best| rank(best) < rank(&hit)).or(Some(hit));
        };
        let bounds = padded(caster.bounds());
        let shift = course.direction * course.length;
        self.search(&mut MomentSearch { bounds, shift, filter, visit })?;
        Ok(best)
    }

    fn boxes(&self) -> &[Attached<D>] {
        self.frame.map_or(&self.world.state.hitboxes.list, |frame| &frame.hurtboxes)
    }

    fn search(&self, search: &mut MomentSearch<D>) -> Result<(), Error> {
        self.search_indexes(search);
        if let Some(frame) = self.frame {
            let changes = self.world.state.history.wall_changes.chunk_by(|a, b| a.id == b.id);
            let walls = changes.filter_map(|own| own.iter().find(|change| change.tick >= frame.tick)?.before.as_ref());
            for record in frame.bodies.iter().chain(walls) {
                if let Some(shape) = &record.shape
                    && search.reaches(&record.bounds)
                    && search.filter.lets_through(record.id, record.layers, record.sensor)
                {
                    self.offer_shape(search, record.id, &shape.at_unchecked(self.pose_of(record)));
                }
            }
        }
        let hurtboxes = self.boxes().iter().filter(|own| own.rules.role == Role::Hurt && own.active);
        hurtboxes.filter(|_| self.targets != Targets::Shapes).try_for_each(|own| self.offer_hurtbox(search, own))
    }

    /// Searches the bodies that are now as they were at this moment.
    fn search_indexes(&self, search: &mut MomentSearch<D>) {
        let world = self.world;
        let bounds = search.bounds;
        // Besides bodies that move, the second index holds only sensors.
        let others =
            (self.frame.is_none() || search.filter.sees_sensors()).then(|| world.indexes.others(&world.bodies));
        let changed_since = |id, frame: &Frame<D>| {
            let changes = &world.state.history.wall_changes;
            let next = changes.partition_point(|change| (change.id, change.tick) < (id, frame.tick));
            changes.get(next).is_some_and(|change| change.id == id)
        };
        for index in std::iter::once(&world.indexes.fixed).chain(others.as_ref().map(|others| &others.index)) {
            index.along(&bounds, search.shift, |slot| {
                let body = &world.bodies[slot as usize];
                let is_same = |frame| body.kind == BodyKind::Static && !changed_since(body.id, frame);
                if self.frame.is_none_or(is_same) && search.filter.sees(body) {
                    self.offer_shape(search, body.id, &body.placed());
                }
                1.0
            });
        }
    }

    fn offer_shape(&self, search: &mut MomentSearch<D>, body: BodyId, placed: &Placed<D>) {
        let from_first = &self.boxes()[self.boxes().partition_point(|own| own.id.body < body)..];
        let mut own = from_first.iter().take_while(|own| own.id.body == body);
        if self.targets != Targets::Hurtboxes || !own.any(|own| own.rules.role == Role::Hurt) {
            (search.visit)(Overlapping { body, hurtbox: None }, placed);
        }
    }

    fn offer_hurtbox(&self, search: &mut MomentSearch<D>, own: &Attached<D>) -> Result<(), Error> {
        let body = own.id.body;
        let Some((carrier, layers)) = self.carrier(body) else { return Ok(()) };
        let seen = own.seen(&carrier, self.tick, self.world.state.settings.tick_rate);
        if seen.active
            && search.reaches(&bounds_at(seen.shape, &seen.pose, seen.scale))
            && search.filter.lets_through(body, layers, false)
        {
            let shape = if seen.scale == 1.0 { seen.shape.clone() } else { seen.shape.scaled(seen.scale)? };
            (search.visit)(Overlapping { body, hurtbox: Some(own.id) }, &shape.at_unchecked(seen.pose));
        }
        Ok(())
    }

    /// The pose and layers of a body that carries hurtboxes, if it was enabled.
    fn carrier(&self, id: BodyId) -> Option<(Pose<D>, u64)> {
        let Some(frame) = self.frame else {
            return self.world.body(id).ok().filter(|body| body.enabled).map(|body| (*body.pose, body.layers.own));
        };
        let record = &frame.bodies[frame.bodies.binary_search_by_key(&id, |record| record.id).ok()?];
        Some((self.pose_of(record), record.layers))
    }

    fn pose_of(&self, record: &BodyRecord<D>) -> Pose<D> {
        let [from, to] = &record.poses;
        let fraction = self.tick - self.tick.floor();
        if fraction == 0.0 || from == to { *to } else { from.interpolate(to, fraction) }
    }
}
