//! Queries about bodies and hurtboxes at one moment.

use super::World;
use super::dim::Dim;
use super::filter::Filter;
use super::query::{BodyHit, for_targets, padded};
use super::target::{Share, Sight, Target};
use crate::base::{BodyId, ColliderId, Error, HitboxId, Registry};
use crate::body::BodyKind;
use crate::observe::{Attached, BodyRecord, Frame, Role, WallChange, bounds_at, boxes_of};
use muro_geometry::raw::{Caster, Course, check};
use muro_geometry::{Aabb, IntoVector, Pose, Shape, Vector};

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
    /// Which of the body's shapes. For a hurtbox it is the body's own.
    pub collider: ColliderId,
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
    sight: &'s Sight<'s>,
    visit: &'s mut dyn FnMut(&Target<D>),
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
        self.cast(caster, direction.into_vector(), max_distance, filter)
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
        self.cast(Caster::Shape(&shape.at(pose)?), direction.into_vector(), max_distance, filter)
    }

    /// Each shape, collider and hurtbox that touches or overlaps `shape` at `pose`, in order of id.
    pub fn overlapping(
        &self,
        shape: &Shape<D>,
        pose: impl Into<Pose<D>>,
        filter: Filter,
    ) -> Result<Vec<Overlapping>, Error> {
        let placed = shape.at(pose)?;
        let mut found = Vec::new();
        let visit = &mut |target: &Target<D>| {
            target.for_overlapping(&placed, |collider| {
                found.push(Overlapping { body: collider.body, hurtbox: target.hurtbox, collider })
            });
        };
        let sight = &self.world.sight(filter);
        self.search(&mut MomentSearch { bounds: padded(placed.bounds()), shift: Vector::ZERO, sight, visit })?;
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    fn cast(
        &self,
        caster: Caster<D>,
        direction: D::Vector,
        most: f64,
        filter: Filter,
    ) -> Result<Option<BodyHit<D>>, Error> {
        let Some(course) = &Course::of(caster, direction, most)? else { return Ok(None) };
        let (bounds, sight) = (padded(caster.bounds()), &self.world.sight(filter));
        let mut left = Vec::new();
        if let (Caster::Shape(shape), true) = (caster, filter.leaves_overlaps) {
            let visit = &mut |target: &Target<D>| target.find_left(shape, course, &mut left);
            self.search(&mut MomentSearch { bounds, shift: Vector::ZERO, sight, visit })?;
        }
        let mut best = None;
        let visit = &mut |target: &Target<D>| _ = target.cast(caster, course, &left).map(|hit| hit.improve(&mut best));
        self.search(&mut MomentSearch { bounds, shift: course.direction * course.length, sight, visit })?;
        Ok(best)
    }

    fn boxes(&self) -> &Registry<Attached<D>> {
        self.frame.map_or(&self.world.state.hitboxes.list, |frame| &frame.hurtboxes)
    }

    fn search(&self, search: &mut MomentSearch<D>) -> Result<(), Error> {
        self.search_indexes(search);
        if let Some(frame) = self.frame {
            let history = &self.world.state.history;
            let is_first = |change: &&WallChange<D>| {
                history.change_since(change.id, frame.tick).is_some_and(|first| first.tick == change.tick)
            };
            let walls = history.wall_changes.iter().filter(is_first).filter_map(|change| change.before.as_ref());
            for record in frame.bodies.iter().chain(walls) {
                if search.reaches(&record.bounds) && self.meets_shapes_of(record.id) {
                    let body = (record.makeup(), self.pose_of(record), record.one_way);
                    Target::for_each(body, Share::All, search.sight, &mut search.visit);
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
        let others = (self.frame.is_none() || search.sight.filter.sensors).then(|| world.indexes.others(&world.bodies));
        let others = others.as_ref().map(|others| (&others.index, false));
        for (index, is_fixed) in std::iter::once((&world.indexes.fixed, true)).chain(others) {
            index.along(&bounds, search.shift, |slot| {
                let body = &world.bodies[slot as usize];
                let is_same = |frame: &Frame<D>| {
                    body.kind == BodyKind::Static && world.state.history.change_since(body.id, frame.tick).is_none()
                };
                if self.frame.is_none_or(is_same) && self.meets_shapes_of(body.id) {
                    for_targets(body, is_fixed, search.sight, &mut search.visit);
                }
                1.0
            });
        }
    }

    fn meets_shapes_of(&self, body: BodyId) -> bool {
        self.targets != Targets::Hurtboxes || !boxes_of(self.boxes(), body).any(|own| own.rules.role == Role::Hurt)
    }

    fn offer_hurtbox(&self, search: &mut MomentSearch<D>, own: &Attached<D>) -> Result<(), Error> {
        let body = own.id.body;
        let Some((carrier, layers)) = self.carrier(body) else { return Ok(()) };
        let seen = own.seen(&carrier, self.tick, self.frame.map_or(self.world.state.tempo.rate, |frame| frame.rate));
        if seen.active
            && search.reaches(&bounds_at(seen.shape, &seen.pose, seen.scale))
            && search.sight.filter.sees_layers(layers)
            && search.sight.filter.sees_body(body)
        {
            let shape = if seen.scale == 1.0 { seen.shape.clone() } else { seen.shape.scaled(seen.scale)? };
            (search.visit)(&Target::of_hurtbox(own.id, shape.at_unchecked(seen.pose), search.sight));
        }
        Ok(())
    }

    /// The pose and layers of a body that carries hurtboxes, if it was enabled.
    fn carrier(&self, id: BodyId) -> Option<(Pose<D>, u64)> {
        let Some(frame) = self.frame else {
            return self.world.body(id).ok().filter(|body| body.enabled).map(|body| (*body.pose, body.layers()));
        };
        let record = &frame.bodies[frame.bodies.binary_search_by_key(&id, |record| record.id).ok()?];
        Some((self.pose_of(record), record.makeup().own().layers.own))
    }

    fn pose_of(&self, record: &BodyRecord<D>) -> Pose<D> {
        let [from, to] = &record.poses;
        let fraction = self.tick - self.tick.floor();
        if fraction == 0.0 || from == to { *to } else { from.interpolate(to, fraction) }
    }
}
