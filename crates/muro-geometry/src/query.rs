//! Questions about shapes, without a world.

use crate::cast::query_touch;
use crate::certificate::{Motion, Moving};
use crate::convex::{Core, Piece};
use crate::error::{LARGEST, check};
use crate::separation::{Separation, closest, separation, touch_point};
use crate::shape::probe::{Found, GO_ON, Probe, STOP};
use crate::sweep::{Touch, probe_of, search_moving};
use crate::{Aabb, Dim, GeometryError, IntoVector, Pose, Shape, Vector};

/// A shape at a pose, ready for questions. [`Shape::at`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a, D: Dim> {
    shape: &'a Shape<D>,
    pose: Pose<D>,
}

/// How two shapes lie to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proximity<D: Dim> {
    /// The distance between the shapes. When they overlap it is negative: minus the depth of the deepest two parts.
    pub distance: f64,
    /// The unit vector from the first shape to the second. Moving the second along it parts them fastest.
    pub normal: D::Vector,
    /// The point of each shape that is nearest to the other, or deepest in it.
    pub points: [D::Vector; 2],
    /// The part, triangle, segment or tile of each shape.
    pub parts: [u64; 2],
}

/// What a ray or a cast shape met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<D: Dim> {
    /// How far it went. Zero if it started inside.
    pub distance: f64,
    /// Where they touch.
    pub point: D::Vector,
    /// The unit normal of the surface that was met, towards what met it.
    pub normal: D::Vector,
    /// The part, triangle, segment or tile that was met.
    pub part: u64,
}

/// The first touch of two moving shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<D: Dim> {
    /// How much of both motions has passed, from 0 to 1.
    pub fraction: f64,
    /// Where they touch.
    pub point: D::Vector,
    /// The unit vector from the first shape to the second.
    pub normal: D::Vector,
    /// The part, triangle, segment or tile of each shape.
    pub parts: [u64; 2],
}

/// A shape that moves in a straight line while it turns evenly about its origin. [`Placed::moving`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a, D: Dim> {
    start: Placed<'a, D>,
    motion: Motion<D>,
}

impl<D: Dim> Shape<D> {
    /// This shape at a pose or position.
    #[inline]
    pub fn at(&self, pose: impl Into<Pose<D>>) -> Result<Placed<'_, D>, GeometryError> {
        Ok(self.at_unchecked(check::pose(pose.into())?))
    }

    #[doc(hidden)]
    #[inline]
    pub fn at_unchecked(&self, pose: Pose<D>) -> Placed<'_, D> {
        Placed { shape: self, pose }
    }
}

impl<'a, D: Dim> Placed<'a, D> {
    /// The shape.
    pub fn shape(&self) -> &'a Shape<D> {
        self.shape
    }

    /// Where it is.
    pub fn pose(&self) -> Pose<D> {
        self.pose
    }

    /// A box around it.
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        self.shape.bounds_at(&self.pose)
    }

    /// Whether the two share a point. Shapes that just touch do.
    pub fn overlaps(&self, other: &Placed<D>) -> bool {
        D::overlaps(self, other)
    }

    /// Whether `point` is in or on the shape. Meshes and polylines have no inside.
    pub fn contains(&self, point: impl IntoVector<D::Vector>) -> bool {
        let (point, mut inside) = (point.into_vector(), false);
        let piece = Piece::from(Core::Point(point));
        if point.is_finite() {
            self.shape.search(&self.pose, &Probe::of(&piece, Vector::ZERO), GO_ON, &mut |found| {
                inside |= touches(&piece, &found.piece);
                if inside { STOP } else { GO_ON }
            });
        }
        inside
    }

    /// The distance and the closest points, or the depth and the deepest ones. `None` only for a grid without tiles.
    pub fn proximity(&self, other: &Placed<D>) -> Option<Proximity<D>> {
        let (own, others) = (self.bounds(), other.bounds());
        let across = 2.0 * own.union(&others).half().length();
        let mut reach = (own.min - others.max).max(others.min - own.max).max_element().max(across / 4096.0);
        loop {
            let found = D::nearest_within(self, other, reach);
            if found.is_some() || reach >= across {
                return found;
            }
            reach *= 2.0;
        }
    }

    /// Like [`Self::proximity`], but only if the shapes touch or overlap, which is quicker to rule out.
    pub fn contact(&self, other: &Placed<D>) -> Option<Proximity<D>> {
        D::nearest_within(self, other, 0.0)
    }

    /// Where a ray first meets this shape. `direction` may have any length, and `max_distance` may be infinite.
    /// No ray slips between two triangles that share an edge.
    #[inline]
    pub fn cast_ray(
        &self,
        origin: impl IntoVector<D::Vector>,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
    ) -> Result<Option<Hit<D>>, GeometryError> {
        let origin = check::finite("origin", origin.into_vector())?;
        Ok(D::cast(Caster::Ray(origin), &Course::new(direction.into_vector(), max_distance)?, self))
    }

    /// Where this shape, moved along `direction`, first meets `target`. A shape that touches the target at the start
    /// meets it only by moving into it.
    #[inline]
    pub fn cast(
        &self,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
        target: &Placed<D>,
    ) -> Result<Option<Hit<D>>, GeometryError> {
        Ok(D::cast(Caster::Shape(self), &Course::new(direction.into_vector(), max_distance)?, target))
    }

    /// This shape as it moves by `shift` and turns by `turn` radians about its origin, which may be many revolutions.
    pub fn moving(
        &self,
        shift: impl IntoVector<D::Vector>,
        turn: impl IntoVector<D::Angular>,
    ) -> Result<Sweep<'a, D>, GeometryError> {
        let (shift, turn) = (check::finite("shift", shift.into_vector())?, check::finite("turn", turn.into_vector())?);
        Ok(Sweep { start: *self, motion: Motion { pivot: self.pose.position, shift, turn } })
    }

    /// Whether it is quicker to go through the other shape's pieces and search this one.
    fn is_better_searched_than(&self, other: &Placed<D>) -> bool {
        let count = |placed: &Placed<D>| placed.shape.parts().len().wrapping_sub(1);
        let size = |placed: &Placed<D>| placed.shape.bounds().half().length_squared();
        count(self) > count(other)
            || (count(self) == usize::MAX && count(other) == usize::MAX && size(self) > size(other))
    }
}

impl<D: Dim> Sweep<'_, D> {
    /// The first touch of the two motions, which take the same time.
    ///
    /// A search that has not ended after 100,000 intervals reports the point that it reached as a touch, never a miss.
    pub fn time_of_impact(&self, other: &Sweep<D>) -> Option<Impact<D>> {
        D::time_of_impact(self, other)
    }
}

/// What is cast.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Caster<'a, D: Dim> {
    Ray(D::Vector),
    Shape(&'a Placed<'a, D>),
}

#[doc(hidden)]
impl<D: Dim> Caster<'_, D> {
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        match self {
            &Caster::Ray(origin) => Aabb { min: origin, max: origin },
            Caster::Shape(placed) => placed.bounds(),
        }
    }
}

/// A checked direction and length.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Course<D: Dim> {
    pub direction: D::Vector,
    pub length: f64,
}

#[doc(hidden)]
impl<D: Dim> Course<D> {
    #[inline]
    pub fn new(direction: D::Vector, max_distance: f64) -> Result<Self, GeometryError> {
        let length = check::not_negative("max distance", if max_distance > LARGEST { LARGEST } else { max_distance })?;
        Ok(Self { direction: check::direction("direction", direction)?, length })
    }
}

#[inline]
fn slack<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> f64 {
    1e-14 * (a.magnitude() + b.magnitude())
}

#[inline]
fn touches<D: Dim>(a: &Piece<D>, b: &Piece<D>) -> bool {
    separation(a, b).distance <= slack(a, b)
}

/// Calls `visit` with pairs of pieces, the first from `a`, until it returns false. Every pair within `reach` is seen.
fn for_pairs<D: Dim>(a: &Placed<D>, b: &Placed<D>, reach: f64, visit: &mut dyn FnMut(&Found<D>, &Found<D>) -> bool) {
    if a.is_better_searched_than(b) {
        return for_pairs(b, a, reach, &mut |of_b, of_a| visit(of_a, of_b));
    }
    let mut limit = GO_ON;
    a.shape.search(&a.pose, &Probe::covering(&b.bounds()).grown(reach), GO_ON, &mut |of_a| {
        b.shape.search(&b.pose, &Probe::of(&of_a.piece, Vector::ZERO).grown(reach), GO_ON, &mut |of_b| {
            limit = if visit(of_a, of_b) { limit } else { STOP };
            limit
        });
        limit
    });
}

fn overlaps<D: Dim>(a: &Placed<D>, b: &Placed<D>) -> bool {
    if let ([first], [second]) = (a.shape.parts(), b.shape.parts()) {
        return touches(&first.at(&a.pose), &second.at(&b.pose));
    }
    let mut found = false;
    for_pairs(a, b, 0.0, &mut |a, b| {
        found |= touches(&a.piece, &b.piece);
        !found
    });
    found
}

fn nearest_within<D: Dim>(a: &Placed<D>, b: &Placed<D>, reach: f64) -> Option<Proximity<D>> {
    let mut best: Option<Proximity<D>> = None;
    for_pairs(a, b, reach, &mut |a, b| {
        let (parts, most) = ([a.part, b.part], best.map_or(reach, |best| best.distance) + slack(&a.piece, &b.piece));
        if separation(&a.piece, &b.piece).distance <= most {
            let (Separation { distance, normal }, points) = closest(&a.piece, &b.piece);
            if best.map_or(distance <= most || reach == 0.0, |best| (distance, parts) < (best.distance, best.parts)) {
                best = Some(Proximity { distance, normal, points, parts });
            }
        }
        true
    });
    best
}

/// The earliest touch so far, with the pieces as they are at that moment.
type Earliest<'a, D> = Option<(Touch<D>, [u64; 2], Piece<'a, D>, Piece<'a, D>)>;

/// Sweeps one piece against a whole shape.
#[inline]
fn sweep_piece<'a, D: Dim>(
    piece: &Piece<'a, D>,
    part: u64,
    own: &Motion<D>,
    other: &Sweep<'a, D>,
    best: &mut Earliest<'a, D>,
) {
    let mover = Moving::new(piece, own);
    let mut limit = best.as_ref().map_or(GO_ON, |best| best.0.fraction);
    search_moving(other.start.shape, &other.start.pose, &other.motion, &probe_of(&mover), limit, &mut |found| {
        if let Some(touch) = query_touch(&mover, &Moving::new(&found.piece, &other.motion), limit) {
            let parts = [part, found.part];
            if best.as_ref().is_none_or(|best| (touch.fraction, parts) < (best.0.fraction, best.1)) {
                (limit, *best) = (touch.fraction, Some((touch, parts, *piece, found.piece)));
            }
        }
        limit
    });
}

#[inline]
fn impact<D: Dim>(best: &Earliest<D>, motions: [&Motion<D>; 2]) -> Option<Impact<D>> {
    let (Touch { fraction, normal, .. }, parts, a, b) = best.as_ref()?;
    let (a, b) = (Moving::new(a, motions[0]).at(*fraction), Moving::new(b, motions[1]).at(*fraction));
    let point = touch_point(&a, &b, &Separation { distance: 0.0, normal: *normal });
    Some(Impact { fraction: *fraction, point, normal: *normal, parts: *parts })
}

fn time_of_impact<'a, D: Dim>(a: &Sweep<'a, D>, b: &Sweep<'a, D>) -> Option<Impact<D>> {
    if a.start.is_better_searched_than(&b.start) {
        let found = time_of_impact(b, a)?;
        return Some(Impact { normal: -found.normal, parts: [found.parts[1], found.parts[0]], ..found });
    }
    let mut best = None;
    a.start
        .shape
        .for_each_piece(&a.start.pose, &mut |found| sweep_piece(&found.piece, found.part, &a.motion, b, &mut best));
    impact(&best, [&a.motion, &b.motion])
}

#[inline(always)]
fn cast_ray<D: Dim>(origin: D::Vector, motion: &Motion<D>, target: &Placed<D>) -> Option<Impact<D>> {
    let (point, mut best) = (Piece::from(Core::Point(origin)), None::<(Touch<D>, u64)>);
    let (mut limit, still) = (GO_ON, Motion::STILL);
    target.shape.search(&target.pose, &Probe::ball(origin, 0.0, motion.shift), limit, &mut |found| {
        let (ray, wall) = (Moving { piece: &point, motion, swing: 0.0 }, Moving::new(&found.piece, &still));
        if let Some(touch) = query_touch(&ray, &wall, limit)
            && best.is_none_or(|(best, part)| (touch.fraction, found.part) < (best.fraction, part))
        {
            (limit, best) = (touch.fraction, Some((touch, found.part)));
        }
        limit
    });
    let (Touch { fraction, normal, .. }, part) = best?;
    Some(Impact { fraction, point: origin + motion.shift * fraction, normal, parts: [0, part] })
}

fn cast<D: Dim>(caster: Caster<D>, course: &Course<D>, target: &Placed<D>) -> Option<Hit<D>> {
    // Nothing lies beyond the target's box, and a shorter way is measured more finely.
    let (own, other) = (caster.bounds(), target.bounds());
    let beyond = (other.centre() - own.centre()).dot(course.direction) + (other.half() + own.half()).length();
    // The way is a little longer than asked, so that a touch at its very end counts.
    let length = f64::min(course.length, f64::max(2.0 * beyond, 0.0)) * (1.0 + 1e-12);
    let (motion, still) =
        (Motion::straight(course.direction * length), Sweep { start: *target, motion: Motion::STILL });
    let found = match caster {
        Caster::Ray(origin) => cast_ray(origin, &motion, target),
        Caster::Shape(placed) => time_of_impact(&Sweep { start: *placed, motion }, &still),
    }?;
    let distance = f64::min(found.fraction * length, course.length);
    Some(Hit { distance, point: found.point, normal: -found.normal, part: found.parts[1] })
}

/// The queries, compiled once for each dimension in this crate, so that they run at its optimisation level and not
/// at the caller's.
pub trait Compiled<D: Dim> {
    #[doc(hidden)]
    fn overlaps(a: &Placed<D>, b: &Placed<D>) -> bool;
    #[doc(hidden)]
    fn nearest_within(a: &Placed<D>, b: &Placed<D>, reach: f64) -> Option<Proximity<D>>;
    #[doc(hidden)]
    fn time_of_impact(a: &Sweep<D>, b: &Sweep<D>) -> Option<Impact<D>>;
    #[doc(hidden)]
    fn cast(caster: Caster<D>, course: &Course<D>, target: &Placed<D>) -> Option<Hit<D>>;
}

macro_rules! compile {
    ($($dim:ty),+) => {
        $(impl Compiled<$dim> for $dim {
            #[inline(never)]
            fn overlaps(a: &Placed<Self>, b: &Placed<Self>) -> bool {
                overlaps(a, b)
            }

            #[inline(never)]
            fn nearest_within(a: &Placed<Self>, b: &Placed<Self>, reach: f64) -> Option<Proximity<Self>> {
                nearest_within(a, b, reach)
            }

            #[inline(never)]
            fn time_of_impact(a: &Sweep<Self>, b: &Sweep<Self>) -> Option<Impact<Self>> {
                time_of_impact(a, b)
            }

            #[inline(never)]
            fn cast(caster: Caster<Self>, course: &Course<Self>, target: &Placed<Self>) -> Option<Hit<Self>> {
                cast(caster, course, target)
            }
        })+
    };
}

compile!(crate::D2, crate::D3);
